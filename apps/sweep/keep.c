/* The files of --keep: which are asked for, and which a run can have. */
#include "apps/cli/keys.h"
#include "apps/sweep/sweep.h"
#include "sim/base/text.h"

#include <string.h>

#define NO_FILES "none"

const RunFile run_files[RUN_FILE_COUNT] = {
    [SCENE_FILE] = {"scene", "--save-scene", "yaml"},
    [TRACE_FILE] = {"trace", "--trace", "vtkhdf"},
    [FIELDS_FILE] = {"fields", "--fields", "vtkhdf"},
    [READINGS_FILE] = {"disdrometers", "--disdrometers", "csv"},
    [SNAPSHOT_FILE] = {"snapshot", "--snapshot", "h5"}};

/* 0 unless it is one that may be asked for. */
static unsigned file_named(const char *name)
{
    for (int i = SCENE_FILE + 1; name && i < RUN_FILE_COUNT; i++)
        if (strcmp(name, run_files[i].name) == 0)
            return 1u << i;
    return 0;
}

unsigned files_in(const json_t *object, const char *list)
{
    const json_t *names = json_object_get(object, list);
    unsigned files = 0;
    for (size_t i = 0; i < json_array_size(names); i++)
        files |= file_named(json_string_value(json_array_get(names, i)));
    return files;
}

json_t *names_of_files(unsigned files)
{
    json_t *names = json_array();
    for (int i = SCENE_FILE + 1; i < RUN_FILE_COUNT; i++)
        if (files >> i & 1)
            json_array_append_new(names, json_string(run_files[i].name));
    return names;
}

static ombro_status add_list(const char *list, unsigned *files, bool *has_none, ombro_error *error)
{
    do {
        char name[64];
        list += strspn(list, " ");
        const size_t length = strcspn(list, ",");
        text_print(name, sizeof name, "%.*s", (int)length, list);
        list += length;
        if (strcmp(name, NO_FILES) == 0)
            *has_none = true;
        else if (!file_named(name))
            return FAIL(error, OMBRO_BAD_INPUT,
                        "--keep has '%s'; choose among: trace, fields, disdrometers, snapshot; or "
                        "give " NO_FILES,
                        name);
        *files |= file_named(name);
    } while (*list++);
    return OMBRO_OK;
}

ombro_status read_kept(const Sweep *sweep, const json_t *recipe, ombro_error *error)
{
    unsigned files = option_text(sweep->arguments, "--keep") ? 0 : files_in(recipe, "keep");
    bool has_none = false;
    const char *list;
    for (int i = 0; (list = option_text_at(sweep->arguments, "--keep", i)); i++)
        TRY(add_list(list, &files, &has_none, error));
    if (has_none && files)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "--keep has both " NO_FILES " and files; give one or the other");
    json_object_set_new(sweep->manifest, "keep", names_of_files(files));
    return OMBRO_OK;
}

/* In any run. */
static bool has_ground_water(const Sweep *sweep)
{
    const json_t *axes = json_object_get(sweep->manifest, "vary"),
                 *values = json_object_get(json_array_get(axes, find_axis(axes, "ground.water")),
                                           "values");
    bool has_water = !values && number_of_key(sweep->scene, "ground.water") != 0;
    for (size_t i = 0; i < json_array_size(values); i++)
        has_water |= strcmp(json_string_value(json_array_get(values, i)), "false") != 0;
    return has_water;
}

/* No value adds to these lists, so the scene's items are those of every run. */
ombro_status check_kept(const Sweep *sweep, ombro_error *error)
{
    const struct {
        int file;
        bool is_possible;
        const char *otherwise;
    } needs[] = {{READINGS_FILE, ombro_scene_item_name(sweep->scene, "disdrometers", 0),
                  "the scene has none; add one, as with --set disdrometers.mast.center_m=0,1,0"},
                 {FIELDS_FILE, has_ground_water(sweep), "ground.water is false; set it to true"},
                 {FIELDS_FILE,
                  ombro_scene_item_name(sweep->scene, "objects", 0) ||
                      ombro_scene_item_name(sweep->scene, "panes", 0),
                  "the scene has no surface; add an object"}};
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        if (files_in(sweep->manifest, "keep") >> needs[i].file & 1 && !needs[i].is_possible)
            return FAIL(
                error, OMBRO_BAD_INPUT,
                "--keep: no run can write %s, since %s. Or give --keep other files, or " NO_FILES,
                run_files[needs[i].file].name, needs[i].otherwise);
    return OMBRO_OK;
}

unsigned files_wanted(const Sweep *sweep, const json_t *report)
{
    const json_t *ground = json_object_get(report, "ground");
    const bool lacks_cells =
        report && number_in(ground, "columns") + number_in(ground, "patches") == 0;
    return files_in(sweep->manifest, "keep") & ~((unsigned)lacks_cells << FIELDS_FILE);
}
