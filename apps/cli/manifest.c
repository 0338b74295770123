#include "apps/cli/manifest.h"

#include "sim/base/abi.h"
#include "sim/base/file.h"
#include "sim/base/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_MANIFEST_BYTES = 256 << 20 };

Path manifest_in(const char *folder)
{
    return path_in(folder, "manifest", "json");
}

bool is_manifest(const ManifestFormat *format, const char *source, Path *path)
{
    struct stat facts;
    if (!source || stat(source, &facts) != 0 || strlen(source) >= PATH_MAX - NAME_MAX)
        return false;
    /* A folder that is named as a built-in scene must not hide that. */
    ombro_scene *scene = NULL;
    const bool is_folder = S_ISDIR(facts.st_mode),
               is_built_in = is_folder && ombro_scene_open(source, &scene, NULL) == OMBRO_OK;
    ombro_scene_destroy(scene);
    text_print(path->text, sizeof path->text, "%s", is_folder ? manifest_in(source).text : source);
    if (is_built_in || !text_ends_with(path->text, ".json"))
        return false;
    if (is_folder)
        return true;
    char mark[64];
    text_print(mark, sizeof mark, "\"%s\"", format->mark);
    Bytes bytes = {0};
    const bool is_marked = file_read(path->text, MAX_MANIFEST_BYTES, &bytes, NULL) == OMBRO_OK &&
                           file_decode_text(path->text, &bytes, NULL) == OMBRO_OK &&
                           strstr(bytes.data, mark);
    free(bytes.data);
    return is_marked;
}

json_t *manifest_new(const ManifestFormat *format)
{
    return json_pack("{ss si ss}", "format", format->mark, "format_version", format->version,
                     "ombro_version", ombro_version());
}

ombro_status manifest_read(const ManifestFormat *format, const char *path, json_t **manifest,
                           ombro_error *error)
{
    Bytes bytes = {0};
    json_error_t fault = {0};
    ombro_status status = file_read(path, MAX_MANIFEST_BYTES, &bytes, error);
    status = status ? status : file_decode_text(path, &bytes, error);
    *manifest = status ? NULL : json_loadb(bytes.data, bytes.size, 0, &fault);
    free(bytes.data);
    TRY(status);
    if (!*manifest)
        return FAIL(error, OMBRO_BAD_INPUT, "%s:%d: the manifest is damaged (%s); copy it again",
                    path, fault.line, fault.text);
    const double version = number_in(*manifest, "format_version");
    if (strcmp(text_in(*manifest, "format"), format->mark) != 0 || version < 1)
        return FAIL(error, OMBRO_BAD_INPUT, "%s: is no manifest of a %s; choose another folder",
                    path, format->work);
    return check_format_version(path, version, format->version, error);
}

bool manifest_may_replace(const ManifestFormat *format, const char *path, json_t **readable)
{
    json_t *old;
    ombro_error error;
    const ombro_status status = manifest_read(format, path, &old, &error);
    const bool may = !old || strcmp(text_in(old, "format"), format->mark) == 0;
    if (readable)
        *readable = status == OMBRO_OK ? json_incref(old) : NULL;
    json_decref(old);
    if (!may)
        say("%s", error.message);
    return may;
}

typedef struct Printed {
    const json_t *manifest;
    int digits;
} Printed;

static void print_manifest(FILE *stream, const void *content)
{
    const Printed *printed = content;
    json_dumpf(printed->manifest, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(printed->digits));
    fputc('\n', stream);
    if (fflush(stream) == 0)
        fsync(fileno(stream));
}

ombro_status manifest_write(const char *path, const json_t *manifest, int digits,
                            ombro_error *error)
{
    return file_print(path, print_manifest, &(Printed){manifest, digits}, OMBRO_REPLACE, error);
}
