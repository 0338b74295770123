/* What the readers of all formats share: the model under construction, and ways to refuse a file.
 *
 * Assimp answers damaged files with partial models, crashes and endless loops, so it sees only a
 * clean copy, in memory, of a file that has been checked to its end. */
#pragma once

#include "sim/base/file.h"
#include "sim/model/model.h"

#define MAX_FILE_BYTES ((size_t)8 << 30)

/* In the file's units. Far beyond any survey, and small enough that areas stay finite. */
#define MAX_COORDINATE 1e15

/* glTF and MTL emission of 1 is a display's white. */
#define EMISSIVE_UNIT_CD_M2 100.0f

#define COPY_AGAIN "copy or export it again"
#define MESH_THE_POINTS                                                                           \
    "convert it to a mesh in CloudCompare or MeshLab (Poisson reconstruction), and save that as " \
    "PLY"
#define EXPORT_AGAIN "export the model again"

/* `return REFUSE(reader, line, "cause; remedy");` A line of 0 is left out. */
#define REFUSE(reader, ...) (reader_complain(reader, __VA_ARGS__), OMBRO_BAD_INPUT)

/* A growing array. All zeros is an empty one. */
typedef struct List {
    void *items; /* for free() */
    size_t count, room;
} List;

typedef struct Reader {
    const char *path;
    Notes *notes;
    ombro_error *error;
    List meshes, instances, looks, images, lamps, cameras;
    struct json_t *image_by_name; /* an object of indices, so that each is decoded once */
    uint64_t pixel_count;
    struct Rig *rig;
    uint32_t link_count;
    Notes parts, textures;
    const char *stated_unit;
} Reader;

/* Adds `count` items and returns the first, or NULL without memory. */
void *list_extend(List *list, size_t count, size_t item_size);
ombro_status list_append(List *list, const void *items, size_t count, size_t item_size,
                         ombro_error *error);

void reader_complain(const Reader *reader, size_t line, const char *format, ...) PRINTF_LIKE(3, 4);
ombro_status reader_check_triangle_count(const Reader *reader, double count);
bool is_coordinate(double value);
bool is_placement(const Transform *map); /* all of its numbers are coordinates */

ombro_status reader_add_look(Reader *reader, const Look *look, uint32_t *index);

/* `corners` holds three vertices a triangle; a normal of zero is generated. */
ombro_status reader_add_mesh(Reader *reader, const List *corners, uint32_t look);

/* The same with an Influence for each corner. It appends an array of them by vertex, for free(), to
 * `by_mesh`. */
ombro_status reader_add_skinned_mesh(Reader *reader, const List *corners, const List *influences,
                                     uint32_t look, List *by_mesh);

/* Gives each mesh one instance, at `origin`. */
ombro_status reader_place_meshes(Reader *reader, const double origin[3]);

/* Moves what was read into `model`, and frees the rest. */
void reader_finish(Reader *reader, Model *model);

/* One for each format. They may change `file`. */
ombro_status read_gltf(Reader *reader, Bytes *file);
ombro_status read_obj(Reader *reader, Bytes *file);
ombro_status read_ply(Reader *reader, Bytes *file);
ombro_status read_stl(Reader *reader, Bytes *file);
