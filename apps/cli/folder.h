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

/* Keeps other runs out until the descriptor in `lock` is closed. `work` is what they would write.
 */
bool lock_folder(const char *folder, const char *work, int *lock);

/* The files that a killed run was writing. */
void remove_drafts(const char *folder);

/* Removes a file, if there is one, that is in the way of new work and would later pass for its own.
 */
bool clear_away(Path path, bool may_replace);

bool path_exists(Path path);

/* Under another name until it is whole. */
bool write_whole(const char *path, bool (*write)(FILE *stream, const void *content),
                 const void *content);
