/* Where `ombro render` puts its pictures. Each function prints its failure. */
#pragma once

#include <limits.h>
#include <stdbool.h>

/* A picture's path is `before`, its number if it has one, and `after`. */
typedef struct PicturePaths {
    char before[PATH_MAX], after[PATH_MAX];
    int digits; /* at least this many; 0 for a single file */
} PicturePaths;

typedef struct PicturePath {
    char text[2 * PATH_MAX + 32];
} PicturePath;

/* `out` names one file, a pattern such as rain_%04d.png, or a folder. */
bool picture_paths_parse(const char *out, int frame_count, PicturePaths *paths);

PicturePath picture_path(const PicturePaths *paths, int frame);

/* Whether every picture may take its name. */
bool picture_paths_are_free(const PicturePaths *paths, int frame_count, bool may_replace);

/* Makes the folder of numbered pictures, and checks that it can be written to. */
bool picture_paths_prepare_folder(const PicturePaths *paths);
