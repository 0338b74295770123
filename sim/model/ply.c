/* PLY, from its numbers to a mesh. Assimp 5.2 has no part in it: it rounds doubles to floats, and
 * crashes on a sound binary file whose first byte of data is a line feed. */
#include "sim/model/ply.h"

#include "sim/base/text.h"
#include "sim/model/companions.h"
#include "sim/model/polygon.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { X, Y, Z, NX, NY, NZ, U, V, RED, GREEN, BLUE, INDICES, CORNER_UVS, UNUSED, ROLE_COUNT };

typedef struct PlyMesh {
    PlyFile file;
    size_t vertex_count;           /* as declared */
    List points, vertices;         /* of Point and of Vertex */
    List sizes, indices, face_uvs; /* uint32_t a face; uint32_t and two floats a corner */
    List corners;
    size_t triangle_count, color_count;
    double color_sum[3];
    Vertex polygon[MAX_POLYGON_CORNERS];
} PlyMesh;

static int role_of(const PlyProperty *property)
{
    static const char *const names[UNUSED][3] = {{"x"},
                                                 {"y"},
                                                 {"z"},
                                                 {"nx"},
                                                 {"ny"},
                                                 {"nz"},
                                                 {"s", "u", "texture_u"},
                                                 {"t", "v", "texture_v"},
                                                 {"red", "diffuse_red"},
                                                 {"green", "diffuse_green"},
                                                 {"blue", "diffuse_blue"},
                                                 {"vertex_indices", "vertex_index"},
                                                 {"texcoord"}};
    for (int role = 0; role < UNUSED; role++)
        for (int i = 0; i < 3 && names[role][i]; i++)
            if (text_equal_any_case(property->name, names[role][i]))
                return property->is_list == (role >= INDICES) ? role : UNUSED;
    return UNUSED;
}

static ombro_status add_index(PlyMesh *mesh, double value)
{
    if (!(value >= 0 && value < (double)mesh->vertex_count) || value != floor(value))
        return REFUSE(mesh->file.reader, ply_line(&mesh->file),
                      "a face uses vertex %.15g, but the file has %zu, counted from 0; correct it "
                      "or " EXPORT_AGAIN,
                      value, mesh->vertex_count);
    const uint32_t index = (uint32_t)value;
    return list_append(&mesh->indices, &index, 1, sizeof index, mesh->file.reader->error);
}

static ombro_status read_list(PlyMesh *mesh, const PlyElement *element, const PlyProperty *property,
                              int role)
{
    const Reader *reader = mesh->file.reader;
    double value = 0;
    TRY(ply_next_number(&mesh->file, element, property->count_type, &value));
    if (!(value >= 0 && value <= UINT32_MAX) || value != floor(value))
        return REFUSE(reader, ply_line(&mesh->file),
                      "a list has the length %g; check the header's counts or " EXPORT_AGAIN,
                      value);
    const uint32_t size = (uint32_t)value;
    if (role == INDICES) {
        mesh->triangle_count += size > 2 ? size - 2 : 0;
        TRY(polygon_check_size(reader, ply_line(&mesh->file), size));
        TRY(reader_check_triangle_count(reader, (double)mesh->triangle_count));
        TRY(list_append(&mesh->sizes, &size, 1, sizeof size, reader->error));
    }
    for (uint32_t i = 0; i < size; i++) {
        TRY(ply_next_number(&mesh->file, element, property->type, &value));
        const float number = float_or_zero(value);
        if (role == INDICES)
            TRY(add_index(mesh, value));
        else if (role == CORNER_UVS)
            TRY(list_append(&mesh->face_uvs, &number, 1, sizeof number, reader->error));
    }
    return OMBRO_OK;
}

static ombro_status add_vertex(PlyMesh *mesh, const double values[ROLE_COUNT])
{
    const Reader *reader = mesh->file.reader;
    if (!is_coordinate(values[X]) || !is_coordinate(values[Y]) || !is_coordinate(values[Z]))
        return REFUSE(reader, ply_line(&mesh->file),
                      "vertex %zu lacks an x, y and z that are finite numbers within %g; correct "
                      "it or " EXPORT_AGAIN,
                      mesh->points.count, MAX_COORDINATE);
    const Point point = {{values[X], values[Y], values[Z]}};
    const Vertex vertex = {
        .normal = {float_or_zero(values[NX]), float_or_zero(values[NY]), float_or_zero(values[NZ])},
        .uv = {float_or_zero(values[U]), 1 - float_or_zero(values[V])}};
    TRY(list_append(&mesh->points, &point, 1, sizeof point, reader->error));
    return list_append(&mesh->vertices, &vertex, 1, sizeof vertex, reader->error);
}

static ombro_status read_record(PlyMesh *mesh, const PlyElement *element, const int *roles,
                                double values[ROLE_COUNT])
{
    for (size_t i = 0; i < element->property_count; i++) {
        const PlyProperty *property = &element->properties[i];
        if (property->is_list) {
            TRY(read_list(mesh, element, property, roles[i]));
            continue;
        }
        TRY(ply_next_number(&mesh->file, element, property->type, &values[roles[i]]));
        if (roles[i] >= RED && roles[i] <= BLUE) {
            const double unit = property->type == NUMBER_INT32 || property->type == NUMBER_INT64
                                    ? 255
                                    : number_unit(property->type);
            mesh->color_sum[roles[i] - RED] += clamp_fraction(values[roles[i]] / unit);
            mesh->color_count += roles[i] == RED;
        }
    }
    return OMBRO_OK;
}

static ombro_status read_element(PlyMesh *mesh, const PlyElement *element)
{
    const bool is_vertex = text_equal_any_case(element->name, "vertex");
    const bool is_face = text_equal_any_case(element->name, "face");
    int roles[MAX_PLY_PROPERTIES] = {0};
    for (size_t i = 0; i < element->property_count; i++) {
        const int role = role_of(&element->properties[i]);
        roles[i] = (is_vertex && role < INDICES) || (is_face && role >= RED) ? role : UNUSED;
    }
    for (size_t i = 0; i < element->count && (is_vertex || element->property_count > 0); i++) {
        double values[ROLE_COUNT] = {NAN, NAN, NAN};
        TRY(read_record(mesh, element, roles, values));
        if (is_vertex)
            TRY(add_vertex(mesh, values));
    }
    return OMBRO_OK;
}

static ombro_status cut_faces(PlyMesh *mesh, const Point *origin)
{
    const uint32_t *sizes = mesh->sizes.items, *indices = mesh->indices.items;
    const float *uvs =
        mesh->face_uvs.count == 2 * mesh->indices.count ? mesh->face_uvs.items : NULL;
    for (size_t face = 0, corner = 0; face < mesh->sizes.count; face++) {
        for (Vertex *out = mesh->polygon; out < mesh->polygon + sizes[face]; out++, corner++) {
            *out = ((const Vertex *)mesh->vertices.items)[indices[corner]];
            origin_subtract(origin, (const Point *)mesh->points.items + indices[corner],
                            out->position);
            if (uvs) {
                out->uv[0] = uvs[2 * corner];
                out->uv[1] = 1 - uvs[2 * corner + 1];
            }
        }
        TRY(polygon_cut(mesh->polygon, sizes[face], &mesh->corners, mesh->file.reader->error));
    }
    return OMBRO_OK;
}

static ombro_status add_look(const PlyMesh *mesh, uint32_t *index)
{
    Reader *reader = mesh->file.reader;
    Look look = look_default();
    if (mesh->file.texture)
        TRY(image_from_file(reader, reader->path, mesh->file.texture, &look.base_color_image));
    for (int i = 0; i < 3; i++) {
        if (look.base_color_image != NO_IMAGE)
            look.base_color[i] = 1;
        else if (mesh->color_count > 0)
            look.base_color[i] =
                linear_from_srgb(clamp_fraction(mesh->color_sum[i] / (double)mesh->color_count));
    }
    return reader_add_look(reader, &look, index);
}

static size_t count_of(const PlyFile *ply, const char *name)
{
    for (size_t i = 0; i < ply->element_count; i++)
        if (text_equal_any_case(ply->elements[i].name, name))
            return ply->elements[i].count;
    return 0;
}

static ombro_status check_counts(PlyMesh *mesh)
{
    const PlyFile *ply = &mesh->file;
    const size_t vertex_count = count_of(ply, "vertex");
    mesh->vertex_count = vertex_count < UINT32_MAX ? vertex_count : UINT32_MAX;
    if (count_of(ply, "tristrips") > 0)
        return REFUSE(ply->reader, 0,
                      "holds triangle strips; open it in MeshLab and save it again as PLY");
    if (count_of(ply, "face") == 0)
        return REFUSE(ply->reader, 0, "is a point cloud, with no triangles; " MESH_THE_POINTS);
    return reader_check_triangle_count(ply->reader, (double)count_of(ply, "face"));
}

static ombro_status read_mesh(Reader *reader, Bytes *file, PlyMesh *mesh)
{
    PlyFile *ply = &mesh->file;
    TRY(ply_read_header(reader, file, ply));
    TRY(check_counts(mesh));
    for (size_t i = 0; i < ply->element_count; i++)
        TRY(read_element(mesh, &ply->elements[i]));
    TRY(ply_check_end(ply));
    const Point origin = origin_of(mesh->points.items, mesh->points.count);
    uint32_t look;
    TRY(cut_faces(mesh, &origin));
    TRY(add_look(mesh, &look));
    TRY(reader_add_mesh(reader, &mesh->corners, look));
    return reader_place_meshes(reader, origin.at);
}

ombro_status read_ply(Reader *reader, Bytes *file)
{
    PlyMesh *mesh = calloc(1, sizeof *mesh);
    if (!mesh)
        return FAIL_MEMORY(reader->error);
    const ombro_status status = read_mesh(reader, file, mesh);
    free(mesh->points.items);
    free(mesh->vertices.items);
    free(mesh->sizes.items);
    free(mesh->indices.items);
    free(mesh->face_uvs.items);
    free(mesh->corners.items);
    free(mesh);
    return status;
}
