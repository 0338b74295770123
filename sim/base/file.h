/* Reading whole files, and writing files so that a failure loses nothing. */
#pragma once

#include "sim/base/error.h"

#include <stdbool.h>
#include <stdio.h>

typedef struct Bytes {
    char *data; /* for free(); a NUL follows the last byte */
    size_t size;
} Bytes;

/* A missing or unreadable file, a folder, or more than `limit_bytes` is OMBRO_BAD_INPUT. */
ombro_status file_read(const char *path, size_t limit_bytes, Bytes *bytes, ombro_error *error);

/* Turns text as editors save it into UTF-8 with LF line ends and no byte-order mark. It takes
 * UTF-8, UTF-16 with a mark, and otherwise Windows-1252. */
ombro_status file_decode_text(const char *path, Bytes *bytes, ombro_error *error);

/* `path` as seen from the folder that holds `file`. A new string for free(). */
char *file_beside(const char *file, const char *path);

/* What lies to `folder` as `path` did to `old_folder`, which ends in a slash as `folder` does not.
 * A new string for free(). */
char *file_moved_along(const char *path, const char *old_folder, const char *folder);

/* Refuses what is no ordinary file, and without OMBRO_REPLACE one that exists. */
ombro_status file_may_write(const char *path, uint32_t flags, ombro_error *error);

/* How the name of every draft begins. */
#define DRAFT_MARK ".ombro-"

/* A file that is written under `draft_path` and takes its name only when published. */
typedef struct Draft {
    char *path, *draft_path;
    uint32_t flags; /* OMBRO_REPLACE */
} Draft;

/* Checks that `path` may be written, and creates the empty draft beside it. */
ombro_status draft_begin(Draft *draft, const char *path, uint32_t flags, ombro_error *error);

/* The same for a writer that tells the format by the name: the draft's ends as `path` does. */
ombro_status draft_begin_with_ending(Draft *draft, const char *path, uint32_t flags,
                                     ombro_error *error);

ombro_status draft_publish(Draft *draft, ombro_error *error);

/* After a failure, leaves what took long to make under the draft's name, and adds that to the
 * error: "...; WHAT is kept as ...". */
void draft_keep(Draft *draft, const char *what, ombro_error *error);

/* Frees the draft, and removes its file unless it was published. */
void draft_end(Draft *draft);

/* Writes a whole file through a draft. */
ombro_status file_write(const char *path, const void *data, size_t size, uint32_t flags,
                        ombro_error *error);

/* The same with what a function prints. */
ombro_status file_print(const char *path, void (*print)(FILE *stream, const void *content),
                        const void *content, uint32_t flags, ombro_error *error);
