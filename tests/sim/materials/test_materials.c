/* The table of materials, and which of them each look of a model or shape becomes. */
#include "tests/sim/model/fixture.h"

#include "sim/grid/collision.h"
#include "sim/model/names.h"
#include "sim/scene/look_materials.h"
#include "sim/scene/resolve.h"

#include <stdlib.h>

#define HOUSE "{name: house, model: house.obj}"
#define ODD_NAME "Façade, v1.2: old"

typedef struct Resolved {
    ombro_scene *scene;
    Scenery scenery;
    Notes notes;
} Resolved;

/* One square of 1 m for each material, side by side along x. */
static int write_house(void **state)
{
    static const char *const names[] = {"Brick_01", ODD_NAME, "Window_glass", "Gravel.001"};
    const int status = enter_folder(state);
    Bytes obj = {0}, mtl = {0};
    add_text(&obj, "mtllib house.mtl\n");
    for (int i = 0; i < (int)COUNT_OF(names); i++) {
        add_text(&mtl, "newmtl %s\nKd 0.5\n", names[i]);
        add_text(&obj, "usemtl %s\nv %d 0 0\nv %d 0 0\nv %d 1 0\nv %d 1 0\nf -4 -3 -2 -1\n",
                 names[i], 2 * i, 2 * i + 1, 2 * i + 1, 2 * i);
    }
    save("house.mtl", mtl);
    save("house.obj", obj);
    return status;
}

static ombro_status try_resolve(const char *yaml, Resolved *resolved, ombro_error *error)
{
    *resolved = (Resolved){0};
    TRY(ombro_scene_parse(yaml, &resolved->scene, error));
    return scene_resolve(resolved->scene, &resolved->scenery, &resolved->notes, error);
}

static Resolved resolve(const char *yaml)
{
    Resolved resolved;
    assert_ok(try_resolve(yaml, &resolved, &error));
    return resolved;
}

static void release(Resolved *resolved)
{
    scenery_free(&resolved->scenery);
    notes_free(&resolved->notes);
    ombro_scene_destroy(resolved->scene);
}

static const char *material_of(const Resolved *resolved, uint32_t object, const char *look)
{
    const PlacedObject *placed = &resolved->scenery.objects[object];
    for (uint32_t i = 0; i < placed->model->look_count; i++)
        if (strcmp(placed->model->looks[i].name, look) == 0)
            return resolved->scenery.material_names[placed->look_materials[i]];
    return "no such look";
}

static void built_ins_are_ordered_as_real_materials_are(void **state)
{
    (void)state;
    Resolved resolved = resolve("{}");
    const Material *table = resolved.scenery.materials;
    assert_int_equal(resolved.scenery.material_count, 11);
    for (int i = 0; i < 11; i++) {
        assert_between(table[i].receding_deg, 0, table[i].advancing_deg);
        assert_int_equal(table[i].is_open_water, i == MATERIAL_WATER);
        if (i == MATERIAL_METAL || i == MATERIAL_PLASTIC || i == MATERIAL_GLASS)
            assert_true(table[i].porosity == 0 && table[i].infiltration_m_s == 0);
    }
    assert_between(table[MATERIAL_ASPHALT].infiltration_m_s, 0, 1e-3 / 3600);
    assert_between(table[MATERIAL_CONCRETE].infiltration_m_s, 0, 1e-3 / 3600);
    assert_between(table[MATERIAL_SOIL].infiltration_m_s, 5e-3 / 3600, 50e-3 / 3600);
    release(&resolved);
}

static void a_new_material_takes_the_rest_from_what_it_is_like(void **state)
{
    (void)state;
    Resolved resolved =
        resolve("materials:\n"
                "- {name: pea gravel, like: gravel, roughness_um: 4000}\n"
                "- {name: gravel, like: Soil, infiltration_mm_h: 360}\n"
                "- {name: soil, porosity: 0.25}\n"
                "objects: [{shape: box, material: pea gravel}, {shape: box, material: soil}]");
    const Scenery *scenery = &resolved.scenery;
    assert_int_equal(scenery->material_count, 13);
    const Material *pea = &scenery->materials[scenery->objects[0].look_materials[0]];
    assert_near(pea->roughness_m, 0.004, 1e-9);
    assert_near(pea->infiltration_m_s, 1e-4, 1e-10);
    assert_near(pea->porosity, 0.25, 0);
    assert_near(pea->manning_n, scenery->materials[MATERIAL_SOIL].manning_n, 0);
    assert_near(scenery->materials[MATERIAL_SOIL].roughness_m, 300e-6, 1e-9);
    assert_ptr_equal(scenery->objects[0].model, scenery->objects[1].model);
    release(&resolved);
}

static void names_say_only_what_is_plain(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"Brick_01", "brick"},
                                           {"asphalt.001", "asphalt"},
                                           {"oldWOOD", "wood"},
                                           {"M_Steel2", "metal"},
                                           {"Lake surface", "water"},
                                           {"wood-look vinyl", "plastic"},
                                           {"Water_tank", ""},
                                           {"WaterBottle", ""},
                                           {"Hollywood", ""},
                                           {"Metallic", ""},
                                           {"environment", ""},
                                           {"", ""},
                                           {"pond_concrete", "concrete"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *found = material_of_name(cases[i][0]);
        assert_string_equal(found ? found : "", cases[i][1]);
    }
}

static void the_narrowest_word_decides(void **state)
{
    (void)state;
    Resolved resolved = resolve("materials: [{name: gravel, like: soil}]\n"
                                "objects:\n- " HOUSE "\n"
                                "- {name: tin, model: house.obj, material: metal}\n"
                                "- {name: hut, model: house.obj}\n"
                                "model_materials:\n"
                                "- {object: hut, model_material: '" ODD_NAME "', material: grass}\n"
                                "- {name: '" ODD_NAME "', material: wood}\n");
    static const char *const looks[] = {"Brick_01", ODD_NAME, "Window_glass", "Gravel.001"};
    static const char *const expected[][4] = {{"brick", "wood", "glass", "gravel"},
                                              {"metal", "wood", "glass", "metal"},
                                              {"brick", "grass", "glass", "gravel"}};
    for (uint32_t object = 0; object < 3; object++)
        for (int look = 0; look < 4; look++)
            assert_string_equal(material_of(&resolved, object, looks[look]),
                                expected[object][look]);
    assert_contains(resolved.notes.lines[0],
                    "'Brick_01' of object 'house' counts as brick by its name, and 3 more");
    release(&resolved);
}

static void props_know_what_their_parts_are(void **state)
{
    (void)state;
    Resolved resolved = resolve("objects: [{shape: road}, {shape: bench}, {shape: shelter}, "
                                "{shape: bench, material: concrete}]\n"
                                "model_materials: [{name: marking, material: plastic}]");
    assert_string_equal(material_of(&resolved, 0, "road"), "asphalt");
    assert_string_equal(material_of(&resolved, 0, "marking"), "plastic");
    assert_string_equal(material_of(&resolved, 0, "cast-iron"), "metal");
    assert_string_equal(material_of(&resolved, 1, "wood"), "wood");
    assert_string_equal(material_of(&resolved, 1, "iron"), "metal");
    assert_string_equal(material_of(&resolved, 2, "clear-glass"), "glass");
    assert_string_equal(material_of(&resolved, 3, "iron"), "concrete");
    assert_int_equal(resolved.scenery.panes.count, 0);
    assert_int_equal(resolved.notes.count, 0);
    release(&resolved);
}

static void glass_by_any_name_becomes_panes_and_nothing_else_does(void **state)
{
    (void)state;
    Resolved resolved = resolve("materials: [{name: waxed, like: glass, advancing_deg: 105}]\n"
                                "objects: [" HOUSE "]\n"
                                "model_materials: [{name: Brick_01, material: waxed}, "
                                "{name: Window_glass, material: plastic}]");
    const Scenery *scenery = &resolved.scenery;
    assert_int_equal(scenery->panes.count, 1);
    assert_near(scenery->panes.items[0].origin_m[0], 0.5, 1e-6);
    assert_near(scenery->panes.items[0].advancing_deg, 105, 0);
    assert_near(scenery->panes.items[0].receding_deg, 40, 0);

    HostGrid host;
    assert_ok(collect_triangles(scenery, (double[]){0, 0, 0}, (Box){{-1, -1, -1}, {9, 2, 1}}, false,
                                &host, &error));
    static const char *const along_x[] = {"waxed", "concrete", "plastic", "concrete"};
    assert_int_equal(host.grid.triangle_count, 8);
    for (int i = 0; i < 8; i++) {
        const Triangle *triangle = &host.grid.triangles[i];
        const int square = (int)(triangle->a.x / 2 + 0.1f);
        assert_string_equal(scenery->material_names[triangle->material], along_x[square]);
        assert_int_equal(triangle->object, square == 0);
    }
    grid_free(&host);
    release(&resolved);
}

static void a_model_of_water_looks_like_a_plane_of_it(void **state)
{
    (void)state;
    Resolved resolved = resolve("objects: [{model: house.obj, material: water, roughness: 0.3}, "
                                "{shape: plane, material: water}]");
    const PlacedObject *objects = resolved.scenery.objects;
    assert_memory_equal(objects[0].color, objects[1].model->looks[0].base_color,
                        sizeof objects->color);
    assert_near(objects[0].roughness, 0.3, 1e-6);
    release(&resolved);
}

static void mistakes_are_named_with_their_remedy(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"objects: [{name: a, shape: box, material: asfalt}]",
         "scene:1: objects.a.material is 'asfalt', which names no material; did you mean "
         "'asphalt'?"},
        {"objects: [{shape: box, material: cheese}]", "choose one of: asphalt, concrete, brick"},
        {"materials: [{name: asphlat, porosity: 0.2}]", "or did you mean 'asphalt'?"},
        {"materials: [{name: a, like: b}, {name: b, like: a}]", "is 'b', which leads back to 'a'"},
        {"materials: [{name: a, like: a}]", "leads back to 'a'"},
        {"materials: [{name: a, like: sol}]", "did you mean 'soil'?"},
        {"materials: [{name: soil, like: grass}]", "'soil' is built in"},
        {"materials: [{name: soil}, {name: Soil}]", "changes the same material as materials.soil"},
        {"materials: [{name: auto, like: soil}]", "choose another"},
        {"materials: [{name: wood, receding_deg: 90}]", "is 90, above the advancing angle of 70"},
        {"materials: [{name: a, like: wood, advancing_deg: 10}]", "below the receding angle of 30"},
        {"materials: [{name: a, like: glass, advancing_deg: 150}]", "from 5 to 120 deg"},
        {"materials: [{name: soil, porosity: 40}]", "from 0 to 1"},
        {"objects: [" HOUSE "]\nmodel_materials: [{name: Brick_01}]", "material is missing"},
        {"objects: [" HOUSE "]\nmodel_materials: [{name: brick_01, material: wood}]",
         "no material of any object; did you mean 'Brick_01'?"},
        {"objects: [" HOUSE "]\nmodel_materials: [{name: Roof, object: house, material: wood}]",
         "of object 'house'; choose one of: Brick_01, " ODD_NAME ", Window_glass, Gravel.001"},
        {"objects: [" HOUSE "]\nmodel_materials: [{name: Brick_01, object: mouse, material: wood}]",
         "did you mean 'house'?"},
        {"objects: [" HOUSE "]\nmodel_materials: [{name: Brick_01, material: wood}, "
         "{model_material: Brick_01, material: soil}]",
         "for the same objects as model_materials.Brick_01"},
        {"objects: [{shape: sign, text: 'Café'}]", "the letters A to Z"},
        {"objects: [{shape: box, text: A}]", "only for the shape 'sign'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Resolved resolved;
        assert_fails(try_resolve(cases[i][0], &resolved, &error), OMBRO_BAD_INPUT, cases[i][1]);
        release(&resolved);
    }
}

static void settings_survive_saving(void **state)
{
    (void)state;
    ombro_scene *scene;
    char *text;
    assert_ok(ombro_scene_parse("objects: [" HOUSE "]", &scene, &error));
    assert_ok(ombro_scene_set(scene, "materials.asphalt.porosity", "0.2", &error));
    assert_ok(ombro_scene_set(scene, "materials.tar 1.5.like", "asphalt", &error));
    assert_ok(ombro_scene_set(scene, "model_materials." ODD_NAME ".material", "tar 1.5", &error));
    assert_ok(scene_write_yaml(scene, NULL, &text, &error));
    Resolved resolved = resolve(text);
    assert_string_equal(material_of(&resolved, 0, ODD_NAME), "tar 1.5");
    assert_string_equal(material_of(&resolved, 0, "Brick_01"), "brick");
    assert_near(resolved.scenery.materials[BUILT_IN_MATERIALS].porosity, 0.2, 1e-7);
    release(&resolved);
    free(text);
    ombro_scene_destroy(scene);
}

static void drains_and_ponds_widen_the_domain_or_are_noted(void **state)
{
    (void)state;
    Resolved resolved = resolve("objects: [{shape: box}]\ndrains: [{center_m: [30, 0, 0]}]\n"
                                "ponds: [{center_m: [0, 0, -20], size_m: [2, 6]}]");
    const Bounds domain = scene_domain(resolved.scene);
    assert_true(domain.max[0] > 30.2 && domain.min[2] < -23);
    assert_int_equal(resolved.notes.count, 0);
    release(&resolved);
    resolved = resolve("base: gauge\ndrains: [{name: far, center_m: [30, 0, 0]}]");
    assert_contains(resolved.notes.lines[0], "drains.far lies outside the domain");
    release(&resolved);
    resolved = resolve("ground: {water: false}\nponds: [{name: a}]");
    assert_contains(resolved.notes.lines[0], "ponds have no effect");
    release(&resolved);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(built_ins_are_ordered_as_real_materials_are),
        cmocka_unit_test(a_new_material_takes_the_rest_from_what_it_is_like),
        cmocka_unit_test(names_say_only_what_is_plain),
        cmocka_unit_test(the_narrowest_word_decides),
        cmocka_unit_test(props_know_what_their_parts_are),
        cmocka_unit_test(glass_by_any_name_becomes_panes_and_nothing_else_does),
        cmocka_unit_test(a_model_of_water_looks_like_a_plane_of_it),
        cmocka_unit_test(mistakes_are_named_with_their_remedy),
        cmocka_unit_test(settings_survive_saving),
        cmocka_unit_test(drains_and_ponds_widen_the_domain_or_are_noted),
    };
    return cmocka_run_group_tests(tests, write_house, leave_folder);
}
