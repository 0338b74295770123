/* Manifests: JSON files that say how a folder's content is made, so that the work can be resumed
 * or repeated. */
#pragma once

#include "apps/cli/cli.h"
#include "apps/cli/folder.h"
#include "sim/base/error.h"

typedef struct ManifestFormat {
    const char *mark; /* its member "format" */
    int version;      /* the one that is written */
    const char *work; /* what it describes, in messages */
} ManifestFormat;

Path manifest_in(const char *folder);

/* Whether the source is such a manifest, or a folder that has one. `path` gets the file's. */
bool is_manifest(const ManifestFormat *format, const char *source, Path *path);

/* Only "format", "format_version" and "ombro_version". */
json_t *manifest_new(const ManifestFormat *format);

/* `manifest` must be released after a failure too. */
ombro_status manifest_read(const ManifestFormat *format, const char *path, json_t **manifest,
                           ombro_error *error);

/* For --force. Complains, and returns false, if the file is JSON of another format.
 * `readable`, unless NULL, gets the manifest if this release can read it, and otherwise NULL. */
bool manifest_may_replace(const ManifestFormat *format, const char *path, json_t **readable);

/* Replaces the file, once the new one is on the disk. `digits` is 0 to keep every bit of numbers.
 */
ombro_status manifest_write(const char *path, const json_t *manifest, int digits,
                            ombro_error *error);

/* Gives `files` a member `key` with the file's "path", "bytes" and "checksum". It fails if
 * `before`, which may be NULL, has that member with the same path, and the file or one of its parts
 * has changed. */
ombro_status manifest_add_file(const char *key, const char *path, const json_t *before,
                               json_t *files, ombro_error *error);

/* The same for each file that the scene names. */
ombro_status manifest_add_files(const ombro_scene *scene, const json_t *before, json_t *files,
                                ombro_error *error);

/* Loads the scene's models, and gives their members in `files` the "parts" that they were read
 * from: buffers, material libraries and, if asked, textures. */
ombro_status manifest_add_parts(const ombro_scene *scene, bool with_textures, json_t *files,
                                ombro_error *error);
