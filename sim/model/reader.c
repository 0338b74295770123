#include "sim/model/reader.h"

#include "sim/base/text.h"
#include "sim/model/corners.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void *list_extend(List *list, size_t count, size_t item_size)
{
    if (!list->items || list->count + count > list->room) {
        const size_t room = list->count + list->count / 2 + count + 4;
        void *items = reallocarray(list->items, room, item_size);
        if (!items)
            return NULL;
        list->items = items;
        list->room = room;
    }
    list->count += count;
    return (char *)list->items + (list->count - count) * item_size;
}

ombro_status list_append(List *list, const void *items, size_t count, size_t item_size,
                         ombro_error *error)
{
    void *place = list_extend(list, count, item_size);
    if (!place)
        return FAIL_MEMORY(error);
    memcpy(place, items, count * item_size);
    return OMBRO_OK;
}

void reader_complain(const Reader *reader, size_t line, const char *format, ...)
{
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    text_print_list(cause, sizeof cause, format, arguments);
    va_end(arguments);
    /* A message may quote a damaged file, whose bytes must not reach a terminal or a JSON text. */
    const bool is_text = text_is_utf8(cause, strlen(cause));
    for (char *letter = cause; *letter; letter++)
        if ((unsigned char)*letter < ' ' || (!is_text && (unsigned char)*letter > '~'))
            *letter = '?';
    if (line)
        error_write(reader->error, "%s:%zu: %s", reader->path, line, cause);
    else
        error_write(reader->error, "%s: %s", reader->path, cause);
}

ombro_status reader_check_triangle_count(const Reader *reader, double count)
{
    if (count <= MAX_TRIANGLES)
        return OMBRO_OK;
    return REFUSE(reader, 0,
                  "has at least %.0f triangles, past the limit of %d; crop the model, or simplify "
                  "it with Blender's Decimate or in MeshLab",
                  count, MAX_TRIANGLES);
}

bool is_coordinate(double value)
{
    return fabs(value) <= MAX_COORDINATE;
}

bool is_placement(const Transform *map)
{
    bool is_sound = true;
    for (int i = 0; i < 12; i++)
        is_sound &= is_coordinate(map->row[i / 4][i % 4]);
    return is_sound;
}

ombro_status reader_add_look(Reader *reader, const Look *look, uint32_t *index)
{
    *index = (uint32_t)reader->looks.count;
    return list_append(&reader->looks, look, 1, sizeof *look, reader->error);
}

static ombro_status add_mesh(Reader *reader, const List *corners, const Influence *by_corner,
                             uint32_t look, Influence **by_vertex)
{
    Mesh *mesh = list_extend(&reader->meshes, 1, sizeof *mesh);
    if (!mesh)
        return FAIL_MEMORY(reader->error);
    *mesh = (Mesh){.look = look};
    return mesh_from_corners(corners->items, by_corner, (uint32_t)(corners->count / 3), mesh,
                             by_vertex, reader->error);
}

ombro_status reader_add_mesh(Reader *reader, const List *corners, uint32_t look)
{
    return corners->count == 0 ? OMBRO_OK : add_mesh(reader, corners, NULL, look, NULL);
}

ombro_status reader_add_skinned_mesh(Reader *reader, const List *corners, const List *influences,
                                     uint32_t look, List *by_mesh)
{
    if (corners->count == 0)
        return OMBRO_OK;
    Influence **by_vertex = list_extend(by_mesh, 1, sizeof(Influence *));
    if (!by_vertex)
        return FAIL_MEMORY(reader->error);
    *by_vertex = NULL;
    return add_mesh(reader, corners, influences->items, look, by_vertex);
}

ombro_status reader_place_meshes(Reader *reader, const double origin[3])
{
    Instance instance = {.model_from_mesh = transform_identity()};
    for (int axis = 0; axis < 3; axis++)
        instance.model_from_mesh.row[axis][3] = origin[axis];
    for (; instance.mesh < reader->meshes.count; instance.mesh++)
        TRY(list_append(&reader->instances, &instance, 1, sizeof instance, reader->error));
    return OMBRO_OK;
}

void reader_finish(Reader *reader, Model *model)
{
    *model = (Model){.meshes = reader->meshes.items,
                     .instances = reader->instances.items,
                     .looks = reader->looks.items,
                     .images = reader->images.items,
                     .mesh_count = (uint32_t)reader->meshes.count,
                     .instance_count = (uint32_t)reader->instances.count,
                     .look_count = (uint32_t)reader->looks.count,
                     .image_count = (uint32_t)reader->images.count,
                     .lamps = reader->lamps.items,
                     .cameras = reader->cameras.items,
                     .lamp_count = (uint32_t)reader->lamps.count,
                     .camera_count = (uint32_t)reader->cameras.count,
                     .link_count = reader->link_count,
                     .rig = reader->rig,
                     .parts = reader->parts,
                     .textures = reader->textures,
                     .stated_unit = reader->stated_unit};
    json_decref(reader->image_by_name);
    *reader = (Reader){0};
}
