/* Which materials are glass. */
#include "tests/sim/model/fixture.h"

#include <stdlib.h>

typedef struct Case {
    const char *text;
    bool is_glass;
} Case;

static void assert_verdict(Model model, const Case *test)
{
    if (look_of(&model, 0)->is_glass != test->is_glass)
        fail_msg("'%s' is %s for glass", test->text, test->is_glass ? "not taken" : "taken");
    model_free(&model);
}

static Model load_obj(const char *name, const char *keys)
{
    Bytes library = {0}, obj = {0};
    add_text(&library, "newmtl %s\n%s\n", name, keys);
    add_text(&obj, "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl %s\nf 1 2 3\n", name);
    save("m.mtl", library);
    save("m.obj", obj);
    return load("m.obj");
}

static void names_count_by_whole_words(void **state)
{
    (void)state;
    static const Case cases[] = {{"glass", true},
                                 {"Glass.001", true},
                                 {"GLASS_TINTED", true},
                                 {"frontWindscreen", true},
                                 {"UVGlass2", true},
                                 {"car:WindShield", true},
                                 {"Translucent Glass Gray", true},
                                 {"M_Glazing", true},
                                 {"fiberglass", false},
                                 {"FiberGlass", false},
                                 {"hourglass", false},
                                 {"Glasses", false},
                                 {"Glasgow", false},
                                 {"glass_frame", false},
                                 {"WindshieldWiper", false},
                                 {"window", false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_verdict(load_obj(cases[i].text, "Kd 1 1 1"), &cases[i]);
}

static void mtl_keys_count_as_exporters_mean_them(void **state)
{
    (void)state;
    save("map.png", two_pixel_png());
    static const Case cases[] = {{"d 0.3", true},
                                 {"d -halo 0,5", true},
                                 {"Tr 0.7", true},
                                 {"Tr 0.2", true},
                                 {"d 0.25\nTr 0.25", true},
                                 {"illum 7\nd 1", true},
                                 {"illum 4\nTf 0.2 0.2 0.2", true},
                                 {"d 1", false},
                                 {"d 0", false},
                                 {"Tr 1", false},
                                 {"d 1\nTr 0.5", false},
                                 {"d 0.95\nillum 9", false},
                                 {"illum 4\nTf 1 1 1", false},
                                 {"illum 4", false},
                                 {"illum 2\nTf 0.5", false},
                                 {"d 0.5\nmap_Kd map.png", false},
                                 {"d 0.5\nKe 1 1 0", false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_verdict(load_obj("m", cases[i].text), &cases[i]);
}

/* Two triangles: one on the texture's red pixel, and one on its blue. */
static Model load_gltf(const char *material)
{
    static const float data[] = {0, 0, 0, 1, 0, 0, 0, 1, 0,    0, 0,    5, 1,    0, 5,
                                 0, 1, 5, 0, 0, 1, 0, 0, 0.4f, 0, 0.6f, 1, 0.6f, 0, 1};
    Bytes json = {0};
    add_text(
        &json,
        "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0}], "
        "'materials': [{%s}],"
        "'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'TEXCOORD_0': 1}, 'material': "
        "0}]}],"
        "'textures': [{'source': 0}], 'images': [{'uri': 'map.png'}],"
        "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 6, 'type': 'VEC3'},"
        "{'bufferView': 0, 'byteOffset': 72, 'componentType': 5126, 'count': 6, 'type': 'VEC2'}],"
        "'bufferViews': [{'buffer': 0, 'byteLength': 120}], 'buffers': [{'byteLength': 120}]}",
        material);
    use_double_quotes(json.data);
    save("map.png", two_pixel_png());
    save("m.glb", glb_file(json.data, data, sizeof data));
    free(json.data);
    return load("m.glb");
}

#define TRANSMITS(keys) "'extensions': {'KHR_materials_transmission': {" keys "}}"
#define ALPHA(alpha, more) \
    "'pbrMetallicRoughness': {'baseColorFactor': [1, 1, 1, " alpha "]" more "}"
#define TEXTURED ", 'baseColorTexture': {'index': 0}"

static void gltf_glass_transmits_or_is_faint(void **state)
{
    (void)state;
    static const Case cases[] = {
        {TRANSMITS("'transmissionFactor': 0.3"), true},
        {TRANSMITS("'transmissionFactor': 1") ", " ALPHA("1", TEXTURED), true},
        {"'alphaMode': 'BLEND', " ALPHA("0.25", ""), true},
        {"'name': 'Windscreen'", true},
        {TRANSMITS(""), false},
        {TRANSMITS("'transmissionFactor': 0.3") ", " ALPHA("1", TEXTURED), false},
        {TRANSMITS("'transmissionFactor': 1") ", 'name': 'PoolWater'", false},
        {ALPHA("0.25", ""), false},
        {"'alphaMode': 'BLEND', " ALPHA("0.9", ""), false},
        {"'alphaMode': 'BLEND', " ALPHA("0", ""), false},
        {"'alphaMode': 'BLEND', " ALPHA("0.25", TEXTURED), false},
        {"'name': 'LampGlass', 'emissiveFactor': [1, 1, 0]", false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_verdict(load_gltf(cases[i].text), &cases[i]);
}

static void a_transmission_texture_parts_the_glass_from_the_rest(void **state)
{
    (void)state;
    static const char *const materials[] = {
        TRANSMITS("'transmissionFactor': 1, 'transmissionTexture': {'index': 0}"),
        TRANSMITS("'transmissionFactor': 1, 'transmissionTexture': {'index': 0, 'extensions': "
                  "{'KHR_texture_transform': {'offset': [0, -0.5]}}}") ", " ALPHA("1", TEXTURED)};
    for (size_t i = 0; i < COUNT_OF(materials); i++) {
        Model model = load_gltf(materials[i]);
        assert_true(model.mesh_count == 2 && model_triangle_count(&model) == 2);
        for (uint32_t mesh = 0; mesh < 2; mesh++)
            assert_int_equal(look_of(&model, mesh)->is_glass,
                             corner_of(&model, mesh, 0)->position[2] == (i ? 5 : 0));
        model_free(&model);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_count_by_whole_words),
        cmocka_unit_test(mtl_keys_count_as_exporters_mean_them),
        cmocka_unit_test(gltf_glass_transmits_or_is_faint),
        cmocka_unit_test(a_transmission_texture_parts_the_glass_from_the_rest),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
