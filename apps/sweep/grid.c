/* The runs of a manifest: their values, names and scenes. */
#include "apps/sweep/sweep.h"
#include "sim/base/checksum.h"
#include "sim/base/text.h"

#include <inttypes.h>
#include <string.h>

double grid_size(const json_t *manifest)
{
    const json_t *axes = json_object_get(manifest, "vary");
    double size = number_in(manifest, "seeds");
    for (size_t i = 0; i < json_array_size(axes); i++)
        size *= (double)json_array_size(json_object_get(json_array_get(axes, i), "values"));
    return size;
}

size_t find_axis(const json_t *axes, const char *key)
{
    size_t place = 0;
    while (place < json_array_size(axes) &&
           strcmp(text_in(json_array_get(axes, place), "key"), key) != 0)
        place++;
    return place;
}

/* Part of the format. Each byte is scrambled with all before it, which their sum would not do. */
static uint64_t with_text(uint64_t hash, const char *text)
{
    do
        hash = scrambled(hash, (unsigned char)*text);
    while (*text++);
    return hash;
}

GridRun grid_run(const json_t *manifest, size_t index)
{
    const json_t *axes = json_object_get(manifest, "vary");
    const size_t seeds = (size_t)number_in(manifest, "seeds");
    GridRun run = {.values = json_object(),
                   .seed = (json_int_t)number_in(manifest, "seed") + (json_int_t)(index % seeds)};
    size_t stride = (size_t)grid_size(manifest);
    uint64_t hash = 0;
    for (size_t i = 0; i < json_array_size(axes); i++) {
        const json_t *axis = json_array_get(axes, i), *values = json_object_get(axis, "values");
        stride /= json_array_size(values);
        json_t *value = json_array_get(values, index / stride % json_array_size(values));
        json_object_set(run.values, text_in(axis, "key"), value);
        hash += with_text(with_text(0, text_in(axis, "key")), json_string_value(value));
    }
    text_print(run.name, sizeof run.name, "%016" PRIx64 "-%lld", hash, run.seed);
    return run;
}

bool is_run_name(const char *name)
{
    return strspn(name, "0123456789abcdef") == 16 && name[16] == '-' && name[17] &&
           !name[17 + strspn(name + 17, "0123456789")];
}

void describe_values(json_t *values, ombro_error *text)
{
    const char *key;
    json_t *value;
    text->message[0] = '\0';
    json_object_foreach(values, key, value)
    {
        error_write(text, "%s%s%s=%s", text->message, text->message[0] ? " " : "", key,
                    json_string_value(value));
    }
}

ombro_status note_scene(json_t *manifest, const ombro_scene *scene, ombro_error *error)
{
    char *text;
    TRY(ombro_scene_text(scene, OMBRO_OMIT_DEFAULTS, &text, error));
    json_object_set_new(manifest, "scene", json_string(text));
    ombro_free(text);
    return OMBRO_OK;
}

ombro_status scene_with(const Sweep *sweep, json_t *values, ombro_scene **scene, ombro_error *error)
{
    const char *key;
    json_t *value;
    TRY(ombro_scene_copy(sweep->scene, scene, error));
    json_object_foreach(values, key, value)
    {
        const char *text = json_string_value(value),
                   *path = varied_path(json_object_get(sweep->manifest, "files"), key, text);
        TRY(ombro_scene_set(*scene, key, path ? path : text, error));
    }
    return OMBRO_OK;
}

Path runs_folder(const Sweep *sweep)
{
    Path path;
    text_print(path.text, sizeof path.text, "%s/runs", sweep->folder.text);
    return path;
}

Path run_folder(const Sweep *sweep, const char *name)
{
    Path path;
    text_print(path.text, sizeof path.text, "%s/%s", runs_folder(sweep).text, name);
    return path;
}
