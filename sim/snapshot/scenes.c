/* A snapshot holds its scene, but only the paths of its models and a fingerprint of each.
 *
 * It is resumed from the scene as it first was, since a live edit leaves some things where they
 * were: cover glass does not follow its camera. */
#include "sim/base/text.h"
#include "sim/snapshot/parts.h"

#include <stdlib.h>
#include <unistd.h>

static const SavedColumn object_columns[] = {
    {"fingerprint", "1", AS_U64, 0, sizeof(uint64_t), ANY_VALUE}};
static const SavedTable object_table = SAVED_TABLE("objects", object_columns, uint64_t);

/* ---- Saving ---- */

static uint64_t chain(uint64_t sum, const void *numbers, size_t number_bytes, size_t count)
{
    return checksum_of(&sum, sizeof sum, 0, 1) + checksum_of(numbers, number_bytes, 1, count);
}

/* Of what water can feel: the triangles, and their materials' names. Colours may change. */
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
    }
    return sum;
}

/* By object, and zero for a shape. For free(); NULL without memory. */
static uint64_t *take_fingerprints(const ombro_world *world)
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

static ombro_status save_scene(Archive *archive, const char *name, const ombro_scene *scene)
{
    char *yaml;
    TRY(scene_write_yaml(scene, NULL, &yaml, archive->error));
    const ombro_status status = save_text(archive, name, yaml);
    free(yaml);
    return status;
}

ombro_status save_scenes(Archive *archive)
{
    const ombro_world *world = archive->world;
    TRY(save_scene(archive, FIRST_SCENE, world->first_scene ? world->first_scene : world->scene));
    TRY(save_scene(archive, LAST_SCENE, world->scene));
    char *folder = folder_of(archive->output->draft.draft_path),
         *with_slash = folder ? text_new("%s/", folder) : NULL;
    uint64_t *prints = take_fingerprints(world);
    ombro_status status = with_slash && prints ? save_text(archive, "folder", with_slash)
                                               : FAIL_MEMORY(archive->error);
    if (status == OMBRO_OK)
        status = save_array(archive, &object_table, world->scenery.object_count, prints);
    free(folder);
    free(with_slash);
    free(prints);
    return status;
}

/* ---- Finding the files ---- */

/* Where `path` is if it has moved along with the snapshot. For free(). */
static char *moved_along(const char *path, const char *old_folder, const char *folder)
{
    size_t shared = 0;
    for (size_t i = 0; old_folder[i] && old_folder[i] == path[i]; i++)
        shared = path[i] == '/' ? i + 1 : shared;
    size_t length = strlen(folder);
    for (const char *slash = old_folder + shared; (slash = strchr(slash, '/')); slash++)
        while (length > 0 && folder[--length] != '/')
            continue;
    return text_new("%.*s/%s", (int)length, folder, path + shared);
}

/* It looks as far from the snapshot as the file was, where it was, and beside the snapshot. */
static void find_file(Value *value, const char *old_folder, const char *folder)
{
    char *places[] = {moved_along(value->text, old_folder, folder), strdup(value->text),
                      text_new("%s%s", folder, strrchr(value->text, '/'))};
    bool is_found = false;
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const bool is_first = !is_found && places[i] && access(places[i], F_OK) == 0;
        free(is_first ? value->text : places[i]);
        value->text = is_first ? places[i] : value->text;
        is_found |= is_first;
    }
}

static void find_files(Item *item, const char *old_folder, const char *folder)
{
    for (Value *value = item->values; value < item->values + item->value_count; value++)
        if (parameter_of(value->key)->type == TYPE_PATH && strchr(value->text, '/'))
            find_file(value, old_folder, folder);
}

ombro_status load_scene(Archive *archive, const char *name, ombro_scene **scene)
{
    char *yaml = NULL, *old_folder = NULL, *folder = folder_of(archive->input->path);
    *scene = calloc(1, sizeof **scene);
    ombro_status status =
        *scene && folder ? load_text(archive, name, &yaml) : FAIL_MEMORY(archive->error);
    status = status ? status : load_text(archive, "folder", &old_folder);
    if (status == OMBRO_OK)
        status =
            scene_read_yaml(*scene, yaml, strlen(yaml), archive->input->path, 0, archive->error);
    if (status == OMBRO_OK) {
        find_files(&(*scene)->own, old_folder, folder);
        for (Section section = 0; section < SECTION_COUNT; section++)
            for (size_t i = 0; i < (*scene)->lists[section].count; i++)
                find_files(&(*scene)->lists[section].items[i], old_folder, folder);
    } else {
        ombro_scene_destroy(*scene);
        *scene = NULL;
    }
    free(yaml);
    free(old_folder);
    free(folder);
    return status;
}

/* ---- Checking them ---- */

ombro_status check_models_exist(const Archive *archive, const ombro_scene *scene)
{
    const List *objects = &scene->lists[IN_OBJECTS];
    for (const Item *object = objects->items; object < objects->items + objects->count; object++)
        if (item_given(object, OBJECT_MODEL) && access(item_text(object, OBJECT_MODEL), F_OK) != 0)
            return FAIL(archive->error, OMBRO_BAD_INPUT,
                        "%s: needs the model %s, which is missing; put it beside the snapshot, or "
                        "set objects.%s.model to where it is",
                        archive->input->path, item_text(object, OBJECT_MODEL), object->name);
    return OMBRO_OK;
}

ombro_status check_models_match(Archive *archive)
{
    const List *objects = &archive->world->scene->lists[IN_OBJECTS];
    uint64_t *prints = take_fingerprints(archive->world),
             *saved = calloc(objects->count + 1, sizeof *saved);
    ombro_status status = prints && saved
                              ? load_array(archive, &object_table, objects->count, saved)
                              : FAIL_MEMORY(archive->error);
    for (size_t i = 0; status == OMBRO_OK && i < objects->count; i++)
        if (prints[i] != saved[i])
            status = FAIL(archive->error, OMBRO_BAD_INPUT,
                          "%s: was saved with other triangles or materials than %s has now; put "
                          "the old model back with the files that it names, or set "
                          "objects.%s.model to where it is",
                          archive->input->path, item_text(&objects->items[i], OBJECT_MODEL),
                          objects->items[i].name);
    free(prints);
    free(saved);
    return status;
}
