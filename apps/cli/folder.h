/* The folder that --out names, and its files. Each function prints its failure. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct Path {
    char text[PATH_MAX];
} Path;

Path path_in(const char *folder, const char *name, const char *ending);

/* With its parents, unless it is there and may be written to. */
bool make_folder(const char *folder);

/* Under another name until it is whole. */
bool write_whole(const char *path, bool (*write)(FILE *stream, const void *content),
                 const void *content);
