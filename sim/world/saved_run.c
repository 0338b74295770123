#include "sim/world/saved_run.h"

#include "sim/base/checksum.h"
#include "sim/base/file.h"
#include "sim/base/text.h"
#include "sim/model/rig.h"

#include <unistd.h>

/* ---- Saving ---- */

static uint64_t chain(uint64_t sum, const void *numbers, size_t number_bytes, size_t count)
{
    return checksum_of(&sum, sizeof sum, 0, 1) + checksum_of(numbers, number_bytes, 1, count);
}

static uint64_t with_floats(uint64_t sum, const float *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        sum = chain(sum, &(uint32_t){float_bits(values[i])}, sizeof(uint32_t), 1);
    return sum;
}

static uint64_t with_clips(uint64_t sum, const Rig *rig)
{
    for (const Clip *clip = rig->clips; clip < rig->clips + rig->clip_count; clip++) {
        for (uint32_t i = 0; i < clip->channel_count; i++) {
            const Channel *keys = &clip->channels[i];
            sum = with_floats(sum + keys->node + ((uint64_t)keys->blend << 32), keys->times_s,
                              keys->key_count);
            sum = with_floats(sum, keys->values,
                              keys->key_count * pose_part_width(keys->part) *
                                  (keys->blend == KEYS_CUBIC ? 3 : 1));
        }
    }
    return sum;
}

/* Of what water can feel: the triangles, their motion and their materials' names. Colours may
 * change. */
static uint64_t fingerprint_of(const Model *model)
{
    uint64_t sum = 0;
    for (const Mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        const Look *look = &model->looks[mesh->look];
        for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
            uint32_t bits[3];
            memcpy(bits, mesh->vertices[mesh->indices[i]].position, sizeof bits);
            sum = chain(sum, bits, sizeof *bits, COUNT_OF(bits));
        }
        sum = chain(sum + look->is_glass, look->name, 1, strlen(look->name));
    }
    for (uint32_t i = 0; i < model->instance_count; i++) {
        uint64_t bits[12];
        memcpy(bits, &model->instances[i].model_from_mesh, sizeof bits);
        sum = chain(sum + model->instances[i].mesh, bits, sizeof *bits, COUNT_OF(bits));
        const Influence *influences = model->instances[i].influences;
        for (uint32_t j = 0; influences && j < model->meshes[model->instances[i].mesh].vertex_count;
             j++)
            sum = chain(sum, influences[j].links, sizeof(uint16_t), 1);
    }
    return model->rig ? with_clips(sum, model->rig) : sum;
}

uint64_t *take_fingerprints(const ombro_world *world)
{
    const Scenery *scenery = &world->scenery;
    uint64_t *prints = calloc(scenery->object_count + scenery->model_count + 1, sizeof *prints);
    for (uint32_t i = 0; prints && i < scenery->object_count; i++) {
        const Model *model = scenery->objects[i].model;
        uint64_t *of_model = &prints[scenery->object_count + (model - scenery->models)];
        if (item_given(&world->scene->lists[IN_OBJECTS].items[i], OBJECT_MODEL))
            prints[i] = *of_model = *of_model ? *of_model : fingerprint_of(model);
    }
    return prints;
}

/* Where the file really lies, without a slash at the end. For free(). */
static char *folder_of(const char *path)
{
    char *folder = realpath(path, NULL);
    if (folder)
        *strrchr(folder, '/') = '\0';
    return folder;
}

static bool is_file(const Value *value)
{
    return parameter_of(value->key)->type == TYPE_PATH && strchr(value->text, '/');
}

static bool names_files(const ombro_scene *scene)
{
    for (Section section = 0; section < SECTION_COUNT; section++)
        for (size_t i = 0; i < item_count(scene, section); i++)
            for (size_t k = 0; k < item_at(scene, section, i)->value_count; k++)
                if (is_file(&item_at(scene, section, i)->values[k]))
                    return true;
    return false;
}

char *folder_to_save(const char *path, const ombro_scene *scene)
{
    char *folder = names_files(scene) ? folder_of(path) : strdup(""),
         *with_slash = folder ? text_new("%s/", folder) : NULL;
    free(folder);
    return with_slash;
}

/* ---- Finding the files ---- */

/* It looks as far from the saved run as the file was, where it was, and beside the saved run. */
static void find_file(Value *value, const char *old_folder, const char *folder)
{
    char *places[] = {file_moved_along(value->text, old_folder, folder), strdup(value->text),
                      text_new("%s%s", folder, strrchr(value->text, '/'))};
    bool is_found = false;
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const bool is_first = !is_found && places[i] && access(places[i], F_OK) == 0;
        free(is_first ? value->text : places[i]);
        value->text = is_first ? places[i] : value->text;
        is_found |= is_first;
    }
}

static void find_files(const Item *item, const char *old_folder, const char *folder)
{
    for (Value *value = item->values; value < item->values + item->value_count; value++)
        if (is_file(value))
            find_file(value, old_folder, folder);
}

ombro_status read_saved_scene(const SavedRun *run, const char *yaml, const char *old_folder,
                              ombro_scene **scene)
{
    char *folder = folder_of(run->path);
    *scene = calloc(1, sizeof **scene);
    const ombro_status status =
        *scene ? scene_read_yaml(*scene, yaml, strlen(yaml), run->path, 0, run->error)
               : FAIL_MEMORY(run->error);
    for (Section section = 0; status == OMBRO_OK && folder && section < SECTION_COUNT; section++)
        for (size_t i = 0; i < item_count(*scene, section); i++)
            find_files(item_at(*scene, section, i), old_folder, folder);
    if (status != OMBRO_OK) {
        ombro_scene_destroy(*scene);
        *scene = NULL;
    }
    free(folder);
    return status;
}

/* ---- Making the world again ---- */

static ombro_status check_files_exist(const SavedRun *run, const ombro_scene *scene)
{
    const List *objects = &scene->lists[IN_OBJECTS];
    for (const Item *object = objects->items; object < objects->items + objects->count; object++)
        if (item_given(object, OBJECT_MODEL) && access(item_text(object, OBJECT_MODEL), F_OK) != 0)
            return FAIL(run->error, OMBRO_BAD_INPUT,
                        "%s: needs the model %s, which is missing; put it beside the %s, or set "
                        "objects.%s.model to where it is",
                        run->path, item_text(object, OBJECT_MODEL), run->noun, object->name);
    static const Key keys[] = {RAIN_RECORD, WIND_FIELD};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (item_given(&scene->own, keys[i]) && access(item_text(&scene->own, keys[i]), F_OK) != 0)
            return FAIL(
                run->error, OMBRO_BAD_INPUT,
                "%s: needs %s, which is missing; put it beside the %s, or set %s to where it is",
                run->path, item_text(&scene->own, keys[i]), run->noun, parameter_of(keys[i])->key);
    return OMBRO_OK;
}

/* A new world's advice for too little memory is to lower a budget, which would change the run. */
ombro_status remake_world(const SavedRun *run, const ombro_scene *first,
                          const ombro_world_options *options, const char *size, ombro_world **world)
{
    ombro_error cause;
    TRY(check_files_exist(run, first));
    const ombro_status status = world_create(first, options, !run->pinned, world, &cause);
    if (status == OMBRO_OK)
        return OMBRO_OK;
    const bool is_short = status == OMBRO_NO_MEMORY ||
                          (status == OMBRO_BAD_INPUT && strstr(cause.message, " memory "));
    if (!is_short)
        return FAIL(run->error, status, "%s", cause.message);
    const char *advice = strrchr(cause.message, ';');
    return FAIL(run->error, OMBRO_NO_MEMORY,
                "%.*s. %s budgets cannot change; free some memory, or %s it on another back end "
                "or a larger machine",
                advice ? (int)(advice - cause.message) : (int)sizeof cause.message, cause.message,
                size, run->pinned ? "replay" : "resume");
}

ombro_status check_models_match(const SavedRun *run, const ombro_world *world,
                                const uint64_t *saved, size_t count)
{
    const List *objects = &world->scene->lists[IN_OBJECTS];
    uint64_t *prints = take_fingerprints(world);
    ombro_status status = prints ? OMBRO_OK : FAIL_MEMORY(run->error);
    for (size_t i = 0; status == OMBRO_OK && i < objects->count; i++)
        if (i >= count || prints[i] != saved[i])
            status = FAIL(run->error, OMBRO_BAD_INPUT,
                          "%s: was saved with other triangles or materials than %s has now; put "
                          "the old model back with the files that it names, or set "
                          "objects.%s.model to where it is",
                          run->path, item_text(&objects->items[i], OBJECT_MODEL),
                          objects->items[i].name);
    free(prints);
    return status;
}

ombro_status check_weather_matches(const SavedRun *run, const ombro_world *world,
                                   WeatherPrints saved)
{
    const WeatherPrints now = weather_prints(world);
    const bool is_rain = now.record != saved.record;
    if (!is_rain && now.field == saved.field)
        return OMBRO_OK;
    const char *key = parameter_of(is_rain ? RAIN_RECORD : WIND_FIELD)->key;
    if ((is_rain ? saved.record : saved.field) == 0)
        return FAIL(run->error, OMBRO_BAD_INPUT,
                    "%s: was saved without %s, which cannot be added; start a new run", run->path,
                    key);
    return FAIL(run->error, OMBRO_BAD_INPUT,
                "%s: was saved with other %s than %s has now; put the old file back, or set it to "
                "where that is",
                run->path, is_rain ? "rain" : "wind", key);
}
