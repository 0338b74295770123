/* One box in every form of file. */
#include "tests/sim/model/fixture.h"

#include <stdlib.h>

const char *const form_paths[FORM_COUNT] = {"box.obj", "text.stl",   "text.ply", "box.gltf",
                                            "box.stl", "little.ply", "big.ply",  "box.glb"};

static const double box_size[3] = {1.2345, 2, 3};

/* Bit 0 of a corner is x, bit 1 is y and bit 2 is z. */
static const int32_t quads[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};

static double coordinate(const double low[3], int corner, int axis)
{
    return low[axis] + (corner >> axis & 1) * box_size[axis];
}

static int triangle_corner(int place)
{
    static const int order[6] = {0, 1, 2, 0, 2, 3};
    return quads[place / 6][order[place % 6]];
}

static void add_point(Bytes *file, const char *key, const double low[3], int corner)
{
    add_text(file, "%s%.4f %.4f %.4f\n", key, coordinate(low, corner, 0),
             coordinate(low, corner, 1), coordinate(low, corner, 2));
}

static void add_floats(Bytes *file, const double low[3], int corner)
{
    for (int axis = 0; axis < 3; axis++)
        add_bytes(file, &(float){(float)coordinate(low, corner, axis)}, sizeof(float));
}

static void add_ordered(Bytes *file, const void *number, size_t size, bool big_endian)
{
    for (size_t i = 0; i < size; i++)
        add_bytes(file, (const char *)number + (big_endian ? size - 1 - i : i), 1);
}

static void add_obj(Bytes *file, const double low[3])
{
    add_text(file, "# café\no box\n");
    for (int corner = 0; corner < 8; corner++)
        add_point(file, "v ", low, corner);
    for (int i = 0; i < 6; i++)
        add_text(file, "f %d %d %d %d\n", quads[i][0] + 1, quads[i][1] + 1, quads[i][2] + 1,
                 quads[i][3] + 1);
}

static void add_text_stl(Bytes *file, const double low[3])
{
    add_text(file, "solid café\n");
    for (int triangle = 0; triangle < 12; triangle++) {
        add_text(file, "facet normal 0 0 0\n outer loop\n");
        for (int i = 0; i < 3; i++)
            add_point(file, "  vertex ", low, triangle_corner(3 * triangle + i));
        add_text(file, " endloop\nendfacet\n");
    }
    add_text(file, "endsolid\n");
}

static void add_binary_stl(Bytes *file, const double low[3])
{
    add_text(file, "%-80s", "solid, as many a binary file starts");
    add_bytes(file, &(uint32_t){12}, 4);
    for (int triangle = 0; triangle < 12; triangle++) {
        add_bytes(file, (float[3]){0}, 12);
        for (int i = 0; i < 3; i++)
            add_floats(file, low, triangle_corner(3 * triangle + i));
        add_bytes(file, &(uint16_t){0}, 2);
    }
}

static void add_ply(Bytes *file, const double low[3], Form form)
{
    const bool is_text = form == FORM_PLY_TEXT, big_endian = form == FORM_PLY_BIG;
    add_text(file,
             "ply\nformat %s 1.0\ncomment café\nelement vertex 8\nproperty double x\n"
             "property double y\nproperty double z\nelement face 6\n"
             "property list uchar int vertex_indices\nend_header\n",
             is_text      ? "ascii"
             : big_endian ? "binary_big_endian"
                          : "binary_little_endian");
    for (int corner = 0; corner < 8; corner++) {
        if (is_text)
            add_point(file, "", low, corner);
        for (int axis = 0; axis < 3 && !is_text; axis++)
            add_ordered(file, &(double){coordinate(low, corner, axis)}, 8, big_endian);
    }
    for (int i = 0; i < 6; i++) {
        if (is_text) {
            add_text(file, "4 %d %d %d %d\n", quads[i][0], quads[i][1], quads[i][2], quads[i][3]);
            continue;
        }
        add_bytes(file, "\4", 1);
        for (int corner = 0; corner < 4; corner++)
            add_ordered(file, &quads[i][corner], 4, big_endian);
    }
}

void add_data_uri(Bytes *text, const void *data, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    add_text(text, "data:application/octet-stream;base64,");
    for (size_t i = 0; i < size; i += 3) {
        uint32_t bits = 0;
        for (size_t j = i; j < i + 3; j++)
            bits = bits << 8 | (j < size ? ((const uint8_t *)data)[j] : 0);
        for (size_t j = 0; j < 4; j++)
            add_bytes(text, i + j <= size ? &digits[bits >> (18 - 6 * j) & 63] : "=", 1);
    }
}

Bytes glb_file(const char *json, const void *data, size_t size)
{
    const uint32_t json_size = (uint32_t)(strlen(json) + 3) / 4 * 4;
    const uint32_t data_size = (uint32_t)(size + 3) / 4 * 4;
    Bytes file = {0};
    add_text(&file, "glTF");
    add_bytes(&file, (uint32_t[]){2, 28 + json_size + data_size, json_size}, 12);
    add_text(&file, "JSON%-*s", (int)json_size, json);
    add_bytes(&file, &data_size, 4);
    add_bytes(&file, "BIN", 4);
    add_bytes(&file, data, size);
    add_bytes(&file, "\0\0\0", data_size - size);
    return file;
}

static Bytes gltf_box(const double low[3], Form form)
{
    Bytes data = {0}, json = {0};
    for (int corner = 0; corner < 8; corner++)
        add_floats(&data, (double[3]){0}, corner);
    for (int place = 0; place < 36; place++)
        add_bytes(&data, &(uint16_t){(uint16_t)triangle_corner(place)}, 2);
    add_text(&json,
             "{'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [0]}],\n"
             "'nodes': [{'name': 'café', 'translation': [%.4f, %.4f, 0], 'children': [1]},\n"
             " {'matrix': [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,%.4f,1], 'mesh': 0}],\n"
             "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1}]}],\n"
             "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 8, 'type': 'VEC3'},\n"
             " {'bufferView': 1, 'componentType': 5123, 'count': 36, 'type': 'SCALAR'}],\n"
             "'bufferViews': [{'buffer': 0, 'byteLength': 96, 'byteStride': 12},\n"
             " {'buffer': 0, 'byteOffset': 96, 'byteLength': 72}],\n"
             "'buffers': [{'byteLength': 168",
             low[0], low[1], low[2]);
    if (form == FORM_GLTF) {
        add_text(&json, ", 'uri': '");
        add_data_uri(&json, data.data, data.size);
        add_text(&json, "'");
    }
    add_text(&json, "}]}\n");
    use_double_quotes(json.data);
    if (form == FORM_GLB) {
        const Bytes file = glb_file(json.data, data.data, data.size);
        free(json.data);
        json = file;
    }
    free(data.data);
    return json;
}

Bytes box_file(Form form, const double low[3])
{
    Bytes file = {0};
    if (form == FORM_OBJ)
        add_obj(&file, low);
    else if (form == FORM_STL_TEXT)
        add_text_stl(&file, low);
    else if (form == FORM_STL_BINARY)
        add_binary_stl(&file, low);
    else if (form == FORM_GLTF || form == FORM_GLB)
        file = gltf_box(low, form);
    else
        add_ply(&file, low, form);
    return file;
}

void assert_box(const Model *model, const double low[3], double tolerance)
{
    assert_int_equal(model->instance_count, 1);
    assert_int_equal(model_triangle_count(model), 12);
    const Bounds bounds = bounds_of(model);
    for (int axis = 0; axis < 3; axis++) {
        assert_near(bounds.min[axis], low[axis], tolerance);
        assert_near(bounds.max[axis], low[axis] + box_size[axis], tolerance);
    }
    assert_closed(model);
    for (uint32_t corner = 0; corner < 36; corner++) {
        const Vertex *vertex = corner_of(model, 0, corner);
        double point[3], outwards = 0, length = 0;
        transform_point(&model->instances[0].model_from_mesh, vertex->position, point);
        for (int axis = 0; axis < 3; axis++) {
            outwards += vertex->normal[axis] * (point[axis] - low[axis] - box_size[axis] / 2);
            length += fabsf(vertex->normal[axis]);
        }
        assert_true(outwards > 0);
        assert_near(length, 1, 1e-6); /* along one axis: the edges stay sharp */
    }
}
