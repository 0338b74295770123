/* glTF's features and flaws, each as a change to one small file. */
#include "tests/sim/model/fixture.h"

#include <jansson.h>
#include <stdlib.h>

#define PATH "square.gltf"
#define PRIMITIVE(members) "'meshes': [{'primitives': [{" members "}]}]"
#define INSTANCED(attributes) \
    "'mesh': 0, 'extensions': {'EXT_mesh_gpu_instancing': {'attributes': {" attributes "}}}"

typedef struct Data {
    float positions[4][3]; /* a unit square, in the order of a strip */
    uint16_t uvs[4][2];
    uint8_t indices[8];
    float translations[2][3];
    int16_t rotations[2][4];
    float not_finite[4][3];
} Data;

static const Data data = {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}},
                          {{0, 0}, {65535, 0}, {0, 65535}, {65535, 65535}},
                          {0, 1, 2, 2, 1, 3, 0, 9},
                          {{10, 0, 0}, {0, 0, 5}},
                          {{0, 0, 0, 32767}, {0, 0, 23170, 23170}},
                          {{0, 0, 0}, {NAN, 0, 0}, {0, INFINITY, 0}}};

static const char square[] =
    "'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0}],"
    "'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'TEXCOORD_0': 1}, 'indices': 2,"
    " 'material': 0}]}], 'materials': [{}], 'textures': [{'source': 0}],"
    "'images': [{'uri': 'the%20map.png'}], 'buffers': [{'uri': 'the%20data.bin', 'byteLength': "
    "160}],"
    "'bufferViews': [{'buffer': 0, 'byteLength': 160}], 'accessors': ["
    "{'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC3'},"
    "{'bufferView': 0, 'byteOffset': 48, 'componentType': 5123, 'normalized': true, 'count': 4, "
    "'type': 'VEC2'},"
    "{'bufferView': 0, 'byteOffset': 64, 'componentType': 5121, 'count': 6, 'type': 'SCALAR'},"
    "{'bufferView': 0, 'byteOffset': 72, 'componentType': 5126, 'count': 2, 'type': 'VEC3'},"
    "{'bufferView': 0, 'byteOffset': 96, 'componentType': 5122, 'normalized': true, 'count': 2, "
    "'type': 'VEC4'},"
    "{'bufferView': 0, 'byteOffset': 112, 'componentType': 5126, 'count': 4, 'type': 'VEC3'},"
    "{'bufferView': 0, 'byteOffset': 69, 'componentType': 5121, 'count': 3, 'type': 'SCALAR'},"
    "{'bufferView': 0, 'componentType': 5126, 'count': 25000001, 'type': 'VEC3'},"
    "{'bufferView': 0, 'byteOffset': 63, 'componentType': 5121, 'count': 3, 'type': 'VEC3'},"
    "{'componentType': 5126, 'count': 4, 'type': 'VEC3', 'sparse': {'count': 2,"
    " 'indices': {'bufferView': 0, 'byteOffset': 65, 'componentType': 5121},"
    " 'values': {'bufferView': 0, 'byteOffset': 72}}}]";

static json_t *parse_members(const char *members)
{
    Bytes text = {0};
    add_text(&text, "{%s}", members);
    use_double_quotes(text.data);
    json_t *object = json_loads(text.data, 0, NULL);
    assert_non_null(object);
    free(text.data);
    return object;
}

/* `changes` replaces top-level members of the square. */
static void write_square(const char *changes)
{
    write_bytes("the data.bin", &data, sizeof data);
    save("the map.png", two_pixel_png());
    json_t *root = parse_members(square), *changed = parse_members(changes);
    json_object_update(root, changed);
    assert_int_equal(json_dump_file(root, PATH, JSON_INDENT(1)), 0);
    json_decref(root);
    json_decref(changed);
}

static Model load_square(const char *changes)
{
    write_square(changes);
    return load(PATH);
}

static void check_bounds(const char *changes, Bounds expected)
{
    Model model = load_square(changes);
    assert_int_equal(model.mesh_count, 1);
    const Bounds bounds = bounds_of(&model);
    for (int axis = 0; axis < 3; axis++) {
        assert_near(bounds.min[axis], expected.min[axis], 1e-6);
        assert_near(bounds.max[axis], expected.max[axis], 1e-6);
    }
    model_free(&model);
}

static void nodes_scale_then_turn_then_move(void **state)
{
    (void)state;
    check_bounds("'nodes': [{'mesh': 0, 'scale': [2, 3, 1], 'translation': [0, 0, 4],"
                 " 'rotation': [0, 0, 0.70710678, 0.70710678]}]",
                 (Bounds){{-3, 0, 4}, {0, 2, 4}});
    check_bounds("'nodes': [{'children': [1], 'matrix': [0,1,0,0, -1,0,0,0, 0,0,1,0, 7,0,0,1]},"
                 " {'mesh': 0, 'translation': [1, 0, 0]}]",
                 (Bounds){{6, 1, 0}, {7, 2, 0}});
}

static void only_the_chosen_scene_is_read(void **state)
{
    (void)state;
    check_bounds("'scene': 1, 'scenes': [{'nodes': [0]}, {'nodes': [1]}],"
                 "'nodes': [{'mesh': 0}, {'mesh': 0, 'translation': [5, 0, 0]}]",
                 (Bounds){{5, 0, 0}, {6, 1, 0}});
    check_bounds(
        "'scenes': [], 'nodes': [{'mesh': 0}, {'children': [0], 'translation': [5, 0, 0]}]",
        (Bounds){{5, 0, 0}, {6, 1, 0}});
}

static void instances_are_placed_within_their_node(void **state)
{
    (void)state;
    check_bounds(
        "'nodes': [{'scale': [2, 2, 2], " INSTANCED("'TRANSLATION': 3, 'ROTATION': 4") "}]",
        (Bounds){{-2, 0, 0}, {22, 2, 10}});
}

static void accessors_may_be_sparse_or_quantised(void **state)
{
    (void)state;
    check_bounds(PRIMITIVE("'attributes': {'POSITION': 9}, 'indices': 2"),
                 (Bounds){{0, 0, 0}, {10, 0, 5}});
    check_bounds("'extensionsRequired': ['KHR_mesh_quantization']," PRIMITIVE(
                     "'attributes': {'POSITION': 8}"),
                 (Bounds){{2, 0, 1}, {255, 2, 9}});
}

static void strips_and_fans_keep_their_winding(void **state)
{
    (void)state;
    Model model =
        load_square("'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'mode': 1},"
                    " {'attributes': {'POSITION': 0}, 'mode': 5},"
                    " {'attributes': {'POSITION': 0}, 'mode': 6}]}]");
    assert_int_equal(model_triangle_count(&model), 4);
    assert_near(area_of(&model), 2, 1e-6);
    for (uint32_t corner = 0; corner < 6; corner++) {
        assert_near(corner_of(&model, 0, corner)->normal[2], 1, 0);
        /* In this order, the fan's second triangle folds back. */
        assert_near(corner_of(&model, 1, corner)->normal[2], corner < 3 ? 1 : -1, 0);
    }
    model_free(&model);
}

static void normals_that_are_zero_or_not_finite_are_generated(void **state)
{
    (void)state;
    Model model =
        load_square(PRIMITIVE("'attributes': {'POSITION': 0, 'NORMAL': 5}, 'indices': 2"));
    assert_int_equal(model.meshes[0].vertex_count, 4);
    for (uint32_t corner = 0; corner < 6; corner++)
        assert_near(corner_of(&model, 0, corner)->normal[2], 1, 0);
    model_free(&model);
}

static void factors_are_read(void **state)
{
    (void)state;
    Model model = load_square(
        "'materials': [{'pbrMetallicRoughness': {'baseColorFactor': [0.1, 0.2, 0.3, 0.4],"
        " 'metallicFactor': 0.5, 'roughnessFactor': 0.7}, 'emissiveFactor': [1, 0.5, 0],"
        " 'extensions': {'KHR_materials_emissive_strength': {'emissiveStrength': 8}}}]");
    const Look *look = look_of(&model, 0);
    assert_near(look->base_color[2], 0.3, 1e-6);
    assert_near(look->metallic, 0.5, 0);
    assert_near(look->roughness, 0.7, 1e-6);
    assert_near(look->emissive_cd_m2[1], 400, 0);
    assert_near(look->alpha_cutoff, 0, 0);
    model_free(&model);

    model = load_square("'materials': [{'extensions': {'KHR_materials_pbrSpecularGlossiness':"
                        " {'diffuseTexture': {'index': 0}, 'glossinessFactor': 0.25}}}]");
    assert_two_pixels(&model, look_of(&model, 0)->base_color_image);
    assert_near(look_of(&model, 0)->roughness, 0.75, 0);
    assert_near(look_of(&model, 0)->metallic, 0, 0);
    model_free(&model);

    model = load_square(
        PRIMITIVE("'attributes': {'POSITION': 0, 'COLOR_0': 0}, 'indices': 2, 'material': 0"));
    assert_near(look_of(&model, 0)->base_color[0], 0.5, 0);
    assert_near(look_of(&model, 0)->base_color[2], 0, 0);
    model_free(&model);
}

static void alpha_becomes_a_cutoff(void **state)
{
    (void)state;
    static const struct {
        const char *changes;
        double cutoff;
    } cases[] = {
        {"'materials': [{'alphaMode': 'MASK'}]", 0.5},
        {"'materials': [{'alphaMode': 'MASK', 'alphaCutoff': 0.25}]", 0.25},
        {"'materials': [{'alphaMode': 'BLEND'}]", 0.5},
        {"'materials': [{'alphaMode': 'BLEND', 'pbrMetallicRoughness': {'baseColorFactor': [1, 1, "
         "1, 0.2]}}]",
         0.1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Model model = load_square(cases[i].changes);
        assert_near(look_of(&model, 0)->alpha_cutoff, cases[i].cutoff, 1e-6);
        model_free(&model);
    }
}

static void textures_are_decoded_once_from_a_file_a_uri_or_a_view(void **state)
{
    (void)state;
    Bytes png = two_pixel_png(), changes = {0};
    add_text(&changes,
             "'materials': [{'pbrMetallicRoughness': {'baseColorTexture': {'index': 0},"
             " 'metallicRoughnessTexture': {'index': 1}}, 'normalTexture': {'index': 2},"
             " 'emissiveTexture': {'index': 0}}], 'textures': [{'source': 0}, {'source': 1}, "
             "{'source': 2}],"
             "'buffers': [{'uri': 'the data.bin'}, {'uri': 'the map.png'}],"
             "'bufferViews': [{'buffer': 0, 'byteLength': 160}, {'buffer': 1, 'byteLength': %zu}],"
             "'images': [{'uri': 'THE%%20MAP.PNG'}, {'bufferView': 1}, {'uri': '",
             png.size);
    add_data_uri(&changes, png.data, png.size);
    add_text(&changes, "'}]");
    Model model = load_square(changes.data);
    const Look *look = look_of(&model, 0);
    assert_int_equal(model.image_count, 3);
    assert_two_pixels(&model, look->base_color_image);
    assert_two_pixels(&model, look->metallic_roughness_image);
    assert_two_pixels(&model, look->normal_image);
    assert_int_equal(look->emissive_image, look->base_color_image);
    assert_near(corner_of(&model, 0, 2)->uv[1], 1, 0);
    model_free(&model);
    free(png.data);
    free(changes.data);
}

static void a_missing_texture_makes_no_lamp(void **state)
{
    (void)state;
    write_square("'images': [{'uri': 'absent.png'}],"
                 "'materials': [{'emissiveFactor': [1, 1, 1], 'emissiveTexture': {'index': 0}}]");
    Model model = load_noting(PATH, "'absent.png' is missing");
    assert_near(look_of(&model, 0)->emissive_cd_m2[0], 0, 0);
    model_free(&model);
}

/* The extension's own example, which shows the lower left quarter of an image, turned. */
static void the_texture_transform_goes_into_the_coordinates(void **state)
{
    (void)state;
    Model model = load_square(
        "'materials': [{'pbrMetallicRoughness': {'baseColorTexture': {'index': 0, 'texCoord': 1,"
        " 'extensions': {'KHR_texture_transform': {'offset': [0, 1], 'rotation': 1.57079632679,"
        " 'scale': [0.5, 0.5], 'texCoord': 0}}}}}]");
    static const double expected[3][2] = {{0, 1}, {0, 0.5}, {0.5, 1}};
    for (uint32_t corner = 0; corner < 3; corner++)
        for (int i = 0; i < 2; i++)
            assert_near(corner_of(&model, 0, corner)->uv[i], expected[corner][i], 1e-6);
    model_free(&model);
}

static void flaws_are_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"'asset': {'version': '1.0'}", "glTF 2.0"},
        {"'extensionsRequired': ['KHR_draco_mesh_compression']", "gltf-transform copy"},
        {"'extensionsRequired': ['EXT_meshopt_compression']", "gltf-transform copy"},
        {"'extensionsRequired': ['ACME_nurbs']", "requires the extension ACME_nurbs"},
        {"'buffers': [{'uri': 'absent.bin'}]", "'absent.bin' is missing"},
        {"'buffers': [{'uri': 'pointer.bin'}]", "git lfs pull"},
        {"'buffers': [{'uri': 'the data.bin', 'byteLength': 200}]", "160 of its 200 bytes"},
        {"'buffers': [{'uri': 'data:;base64,AA?A'}]", "damaged base64"},
        {"'bufferViews': [{'buffer': 0, 'byteOffset': 4, 'byteLength': 160}]", "past its buffer"},
        {"'bufferViews': [{'buffer': 0, 'byteLength': 47}]", "accessors[0] declares more"},
        {"'nodes': [{'mesh': 0, 'children': [0]}]", "cycle"},
        {"'nodes': [{'children': [1]}, {'mesh': 0, 'children': [2]}, {'children': [1]}]", "cycle"},
        {"'nodes': [{'mesh': 3}]", "meshes[3]"},
        {"'nodes': [{'mesh': -1}]", "'meshes'"},
        {"'nodes': [{'mesh': 0, 'scale': [1, 1]}]", "transform of nodes[0]"},
        {"'nodes': [{'mesh': 0, 'translation': [1e300, 0, 0]}]", "transform of nodes[0]"},
        {"'nodes': [{" INSTANCED("'TRANSLATION': 5") "}]", "transform of nodes[0]"},
        {"'nodes': [{" INSTANCED("'TRANSLATION': 3, 'SCALE': 0") "}]", "transform of nodes[0]"},
        {"'nodes': [{" INSTANCED("'TRANSLATION': 7") "}]", "50000002 triangles, past the limit"},
        {"'nodes': [{'mesh': 0, 'children': 1}, {'mesh': 0}]", "'children' that is not an array"},
        {"'nodes': [{}]", "no triangles"},
        {PRIMITIVE("'attributes': {'POSITION': 0}, 'mode': 0"), "no triangles"},
        {PRIMITIVE("'attributes': {'POSITION': 0}"), "no multiple of 3"},
        {PRIMITIVE("'attributes': {'POSITION': 0}, 'indices': 6"), "vertex 9, but its mesh has 4"},
        {PRIMITIVE("'attributes': {'POSITION': 5}, 'indices': 2"), "not a finite number"},
        {PRIMITIVE("'attributes': {'POSITION': 1}, 'indices': 2"), "wrong type"},
        {PRIMITIVE("'attributes': {'POSITION': 0, 'NORMAL': 3}, 'indices': 2"), "fewer NORMAL"},
    };
    write_text("pointer.bin", "version https://git-lfs.github.com/spec/v1\n");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_square(cases[i][0]);
        assert_refused(PATH, cases[i][1]);
    }
    assert_text_refused("syntax.gltf", "{\n\"asset\": {},\n}\n", "syntax.gltf:3: ");
}

static void a_deep_tree_needs_no_stack(void **state)
{
    (void)state;
    enum { DEPTH = 50000 };
    write_square("'nodes': []");
    json_t *root = json_load_file(PATH, 0, NULL), *nodes = json_object_get(root, "nodes");
    for (int i = 1; i <= DEPTH; i++)
        json_array_append_new(nodes,
                              json_pack("{s[i]s[iii]}", "children", i, "translation", 1, 0, 0));
    json_array_append_new(nodes, json_pack("{si}", "mesh", 0));
    assert_int_equal(json_dump_file(root, PATH, 0), 0);
    json_decref(root);
    Model model = load(PATH);
    assert_near(bounds_of(&model).min[0], DEPTH, 0);
    model_free(&model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_scale_then_turn_then_move),
        cmocka_unit_test(only_the_chosen_scene_is_read),
        cmocka_unit_test(instances_are_placed_within_their_node),
        cmocka_unit_test(accessors_may_be_sparse_or_quantised),
        cmocka_unit_test(strips_and_fans_keep_their_winding),
        cmocka_unit_test(normals_that_are_zero_or_not_finite_are_generated),
        cmocka_unit_test(factors_are_read),
        cmocka_unit_test(alpha_becomes_a_cutoff),
        cmocka_unit_test(textures_are_decoded_once_from_a_file_a_uri_or_a_view),
        cmocka_unit_test(a_missing_texture_makes_no_lamp),
        cmocka_unit_test(the_texture_transform_goes_into_the_coordinates),
        cmocka_unit_test(flaws_are_named),
        cmocka_unit_test(a_deep_tree_needs_no_stack),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
