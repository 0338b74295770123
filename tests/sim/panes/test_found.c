/* Panes cut from models, against surfaces whose flat form is known. */
#include "tests/sim/panes/glazier.h"

#include <stdlib.h>

/* A rectangle that stands in the plane z = 0 and faces +z. */
static void add_rectangle(Bytes *obj, double left, double low, double right, double high)
{
    add_polygon(obj, (Vec3d[]){{left, low, 0}, {right, low, 0}, {right, high, 0}, {left, high, 0}},
                4);
}

static Vec3d upright(double u, double v)
{
    return (Vec3d){2 * u, v, 0};
}

static void a_tilted_rectangle_fills_its_chart(void **state)
{
    (void)state;
    Bytes obj = {0};
    add_quads(&obj, upright, 7, 5);
    Glazed glazed = glaze_obj(obj, "rotation_deg: [-30, 90, 0], position_m: [0, 3, 0]");
    const Pane *pane = glazed.panes;
    assert_int_equal(glazed.count, 1);
    assert_string_equal(pane->name, "o/1");
    assert_true(pane->object == 0 && pane->vertex_count == 8 * 6 &&
                pane->node_count[0] * pane->node_count[1] == 4);
    assert_near(pane->size_m[0], 2, 1e-5);
    assert_near(pane->size_m[1], 1, 1e-5);
    assert_vector(pane->nodes[0].across, 0, 0, -1, 1e-5);
    assert_vector(pane->nodes[0].up, -0.5, sqrt(0.75), 0, 1e-5);
    assert_vector(
        d3_add_scaled(d3_from_array(pane->origin_m), d3_from_v3(pane->nodes[0].position_m), 1), 0,
        3, 0, 1e-5);
    assert_true(pane->nodes[0].inside_m >= 100 && placed_is_glass(&glazed.scenery.objects[0], 0));
    assert_true(has_note(&glazed, "--set objects.o.panes=false"));
    glazed_free(&glazed);
}

static void a_level_pane_has_the_axes_of_a_level_gauge(void **state)
{
    (void)state;
    Glazed glazed = glaze("objects: [{shape: plane, size_m: [3, 2], material: glass, rotation_deg: "
                          "[0.001, 0, 0.002]}]");
    assert_near(glazed.panes->size_m[0], 3, 1e-5);
    assert_vector(glazed.panes->nodes[0].across, 1, 0, 0, 1e-4);
    assert_vector(glazed.panes->nodes[0].up, 0, 0, -1, 1e-4);
    assert_int_equal(glazed.notes.count, 0);
    glazed_free(&glazed);
}

/* Half of a cylinder of radius 0.6. */
static Vec3d wrap_around(double u, double v)
{
    return (Vec3d){-0.6 * cos(M_PI * u), v, 0.6 * sin(M_PI * u)};
}

static void a_cylinder_unrolls(void **state)
{
    (void)state;
    Bytes obj = {0};
    add_quads(&obj, wrap_around, 60, 3);
    Glazed glazed = glaze_obj(obj, "");
    const Pane *pane = glazed.panes;
    const double width_m = 60 * 2 * 0.6 * sin(M_PI / 120);
    assert_int_equal(glazed.count, 1);
    assert_near(pane->size_m[0], width_m, 1e-5);
    for (uint32_t i = 0; i < pane->vertex_count; i++) {
        const Vec3d at = world_vertex(pane, i);
        assert_near(pane->vertices[i].chart_m[0], atan2(fabs(at.z), -at.x) / M_PI * width_m, 1e-5);
        assert_near(pane->vertices[i].chart_m[1], at.y, 1e-5);
    }
    assert_true(pane->node_count[0] == 129 && pane->node_count[1] >= 101);
    for (uint32_t i = 0; i < pane->node_count[0] * pane->node_count[1]; i++) {
        const double angle = M_PI * (i % 129) / 128;
        assert_vector(pane->nodes[i].across, sin(angle), 0, cos(angle),
                      M_PI / 119); /* half a facet */
        assert_vector(pane->nodes[i].up, 0, 1, 0, 1e-4);
    }
    glazed_free(&glazed);
}

/* A trapezium of 1.5 and 1.2 by 0.8 m, with radii of about 1.8 and 3 m. */
static Vec3d windscreen(double u, double v)
{
    const double x = (u - 0.5) * (1.5 - 0.3 * v), y = (v - 0.5) * 0.8;
    return (Vec3d){x, y, -x * x / 3.6 - y * y / 6};
}

static void a_windscreen_keeps_its_lengths(void **state)
{
    (void)state;
    static const int grids[][2] = {{8, 4}, {40, 20}, {150, 4}};
    for (size_t i = 0; i < COUNT_OF(grids); i++) {
        Bytes obj = {0};
        add_quads(&obj, windscreen, grids[i][0], grids[i][1]);
        Glazed glazed = glaze_obj(obj, "rotation_deg: [-60, 0, 0]");
        const Pane *pane = glazed.panes;
        assert_int_equal(glazed.count, 1);
        print_message("%d x %d: worst strain %.4f\n", grids[i][0], grids[i][1], worst_strain(pane));
        assert_between(worst_strain(pane), 0, 0.015);
        assert_vector(read_lattice(pane, pane->size_m[0] / 2, pane->size_m[1] / 2).up, 0, 0.5,
                      -sqrt(0.75), 0.02);
        assert_between(read_lattice(pane, 0, pane->size_m[1]).inside_m, -0.2, -0.1);
        glazed_free(&glazed);
    }
}

static double outside_box(double x, double y, double left, double low, double right, double high)
{
    const double across = fmax(left - x, x - right), up = fmax(low - y, y - high);
    return fmin(fmax(across, up), 0) + hypot(fmax(across, 0), fmax(up, 0));
}

/* A metre square, less a corner and a hole. */
static void the_outline_follows_holes_and_notches(void **state)
{
    (void)state;
    Bytes obj = {0};
    for (int row = 0; row < 5; row++)
        for (int column = 0; column < 5; column++)
            if (!(row == 1 && column == 1) && !(row >= 3 && column >= 3))
                add_rectangle(&obj, 0.2 * column, 0.2 * row, 0.2 * (column + 1), 0.2 * (row + 1));
    Glazed glazed = glaze_obj(obj, "");
    const Pane *pane = glazed.panes;
    assert_int_equal(glazed.count, 1);
    assert_near(pane->area_m2, 0.8, 1e-5);
    assert_in_range(pane->node_count[0], 101, 102);
    for (uint32_t i = 0; i < pane->node_count[0] * pane->node_count[1]; i++) {
        const uint32_t row = i / pane->node_count[0];
        const double x = i % pane->node_count[0] / (pane->node_count[0] - 1.0),
                     y = row / (pane->node_count[1] - 1.0);
        const double inside_m =
            fmin(-outside_box(x, y, 0, 0, 1, 1),
                 fmin(outside_box(x, y, 0.2, 0.2, 0.4, 0.4), outside_box(x, y, 0.6, 0.6, 9, 9)));
        assert_near(pane->nodes[i].inside_m, inside_m, 1e-5);
        assert_vector(pane->nodes[i].position_m, x - pane->origin_m[0], y - pane->origin_m[1], 0,
                      1e-5);
    }
    glazed_free(&glazed);
}

static void assert_one_rectangle(Bytes obj, const char *keys, double facing_z)
{
    Glazed glazed = glaze_obj(obj, keys);
    assert_int_equal(glazed.count, 1);
    assert_near(glazed.panes->area_m2, 2, 1e-4);
    assert_int_equal(glazed.panes->node_count[0] * glazed.panes->node_count[1], 4);
    assert_vector(glazed.panes->vertices[0].normal, 0, 0, facing_z, 1e-5);
    glazed_free(&glazed);
}

static Vec3d upright_from_behind(double u, double v)
{
    return upright(1 - u, v);
}

static void copies_and_backs_count_once(void **state)
{
    (void)state;
    static const char *const extras[] = {
        "f 1 2 3 4\n",        /* a repeat */
        "f 4 3 2 1\n",        /* a back for one cell, cut along its other diagonal */
        "f 3 2 1\nf 3 2 1\n", /* a back for one triangle, twice */
        "f 1 1 2\nf 1 2 6\n", /* without area */
    };
    for (size_t i = 0; i < COUNT_OF(extras); i++) {
        Bytes obj = {0};
        add_quads(&obj, upright, 4, 3);
        add_text(&obj, "%s", extras[i]);
        assert_one_rectangle(obj, "", 1);
    }
    Bytes obj = {0};
    add_quads(&obj, upright, 4, 3);
    add_quads(&obj, upright_from_behind, 4, 3);
    assert_one_rectangle(obj, "", 1);
}

static void the_front_is_that_of_most_of_the_glass(void **state)
{
    (void)state;
    Bytes obj = {0};
    add_rectangle(&obj, 0, 0, 0.5, 1);
    add_rectangle(&obj, 2, 0, 0.5, 1);
    assert_one_rectangle(obj, "", -1);
}

static void cracks_and_seams_are_not_edges(void **state)
{
    (void)state;
    for (int is_filled = 0; is_filled < 2; is_filled++) {
        Bytes obj = {0};
        add_rectangle(&obj, 0, 0, 1, 0.6);
        add_rectangle(&obj, 1, 0, 2, 0.3);
        add_rectangle(&obj, 1, 0.3, 2, 0.6);
        add_rectangle(&obj, 0, 0.600004, 1, 1);
        add_rectangle(&obj, 1, 0.6, 2, 1);
        if (is_filled)
            add_polygon(&obj, (Vec3d[]){{1, 0, 0}, {1, 0.3, 0}, {1, 0.6, 0}}, 3);
        assert_one_rectangle(obj, "", 1);
    }
}

static Vec3d surveyed(double u, double v)
{
    return (Vec3d){5e8 + 2000 * u, 5.4e9, 3e5 + 1000 * v};
}

static void units_and_surveyed_coordinates_lose_nothing(void **state)
{
    (void)state;
    static const char *const keys[] = {"unit: mm, up_axis: z",
                                       "unit: mm, up_axis: z, origin_m: [500000, 5400000, 300]"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        Bytes obj = {0};
        add_quads(&obj, surveyed, 9, 7);
        assert_one_rectangle(obj, keys[i], 1);
    }
}

static void mirrored_halves_make_one_pane(void **state)
{
    (void)state;
    static const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0};
    static const char *const nodes[] = {"0, 1", "1"};
    for (size_t i = 0; i < COUNT_OF(nodes); i++) {
        Bytes json = {0};
        add_text(
            &json,
            "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [%s]}], 'nodes': [{'mesh': 0}, "
            "{'mesh': 0, 'scale': [-1, 1, 1]}],"
            "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'mode': 5, 'material': "
            "0}]}], 'materials': [{'name': 'Glass'}],"
            "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC3'}],"
            "'bufferViews': [{'buffer': 0, 'byteLength': 48}], 'buffers': [{'byteLength': 48}]}",
            nodes[i]);
        use_double_quotes(json.data);
        save("halves.glb", glb_file(json.data, corners, sizeof corners));
        free(json.data);
        Glazed glazed = glaze("objects: [{model: halves.glb}]");
        assert_int_equal(glazed.count, 1);
        assert_near(glazed.panes->size_m[0], 2.0 - (double)i, 1e-6);
        assert_vector(glazed.panes->vertices[0].normal, 0, 0, 1, 1e-6);
        glazed_free(&glazed);
    }
}

static void thick_glass_has_two_faces_and_a_dry_rim(void **state)
{
    (void)state;
    Glazed glazed = glaze("objects: [{name: slab, shape: box, size_m: [2, 1, 0.01], material: "
                          "glass, rotation_deg: [0, 33, 0]}]");
    assert_true(glazed.wet_count == 2 && glazed.count == 3);
    assert_string_equal(glazed.panes[2].name, "slab/dry");
    assert_near(glazed.panes[2].area_m2, 0.06, 1e-5);
    for (uint32_t i = 0; i < 2; i++) {
        const Pane *face = &glazed.panes[i];
        assert_near(face->area_m2, 2, 1e-5);
        assert_near(d3_dot(d3_from_array(face->origin_m), d3_from_v3(face->vertices[0].normal)),
                    0.005, 1e-5);
        for (uint32_t corner = 0; corner < 4; corner++) {
            int shared = 0;
            for (uint32_t k = 0; k < glazed.panes[2].vertex_count; k++)
                shared += d3_length(d3_sub(world_vertex(face, corner),
                                           world_vertex(&glazed.panes[2], k))) == 0;
            assert_int_equal(shared, 2);
        }
    }
    glazed_free(&glazed);
}

/* A metre of 6 mm glass whose upper edge is rounded in steps of 22.5 degrees. */
static Vec3d polished_edge(double u, double v)
{
    const double step = round(10 * v), angle = M_PI * (step - 1) / 8;
    if (step == 0 || step == 10)
        return (Vec3d){u, 0, step ? -0.003 : 0.003};
    return (Vec3d){u, 1 + 0.003 * sin(angle), 0.003 * cos(angle)};
}

static void a_rounded_edge_does_not_join_the_faces(void **state)
{
    (void)state;
    Bytes obj = {0};
    add_quads(&obj, polished_edge, 1, 10);
    Glazed glazed = glaze_obj(obj, "");
    assert_true(glazed.wet_count == 2 && glazed.count == 3);
    for (int i = 0; i < 2; i++) {
        assert_near(glazed.panes[i].area_m2, 1, 0.002);
        assert_near(fabsf(read_lattice(&glazed.panes[i], 0.5, 0.5).up.y), 1, 1e-6);
    }
    glazed_free(&glazed);
}

static void small_round_things_are_dry_and_large_ones_are_divided(void **state)
{
    (void)state;
    Glazed glazed =
        glaze("objects:\n"
              "  - {name: ball, shape: sphere, material: glass}\n"
              "  - {name: rod, shape: cylinder, size_m: [0.04, 1, 0.04], material: glass}\n"
              "  - {name: dome, shape: sphere, size_m: [6, 6, 6], material: glass}\n");
    double dome_m2 = 0;
    for (uint32_t i = 0; i < glazed.wet_count; i++) {
        assert_int_equal(glazed.panes[i].object, 2);
        assert_between(worst_strain(&glazed.panes[i]), 0, 0.08);
        dome_m2 += glazed.panes[i].area_m2;
    }
    assert_in_range(glazed.wet_count, 8, 32);
    assert_near(dome_m2, 4 * M_PI * 9, 0.5);
    assert_string_equal(glazed.panes[glazed.wet_count].name, "ball/dry");
    assert_near(glazed.panes[glazed.wet_count].area_m2, M_PI, 0.01);
    assert_string_equal(glazed.panes[glazed.wet_count + 1].name, "rod/dry");
    glazed_free(&glazed);
}

static void every_format_can_be_glass(void **state)
{
    (void)state;
    for (Form form = 0; form < FORM_COUNT; form++) {
        save(form_paths[form], box_file(form, (double[]){1, 2, 3}));
        Glazed glazed = glaze("objects: [{model: '%s', material: glass}, {model: '%s'}]",
                              form_paths[form], form_paths[form]);
        double area_m2 = 0;
        for (uint32_t i = 0; i < glazed.wet_count; i++)
            area_m2 += glazed.panes[i].size_m[0] * glazed.panes[i].size_m[1];
        assert_int_equal(glazed.count, 6);
        assert_near(area_m2, 2 * (1.2345 * 5 + 6), 1e-4);
        assert_true(placed_is_glass(&glazed.scenery.objects[0], 0) &&
                    !placed_is_glass(&glazed.scenery.objects[1], 0));
        glazed_free(&glazed);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tilted_rectangle_fills_its_chart),
        cmocka_unit_test(a_level_pane_has_the_axes_of_a_level_gauge),
        cmocka_unit_test(a_cylinder_unrolls),
        cmocka_unit_test(a_windscreen_keeps_its_lengths),
        cmocka_unit_test(the_outline_follows_holes_and_notches),
        cmocka_unit_test(copies_and_backs_count_once),
        cmocka_unit_test(the_front_is_that_of_most_of_the_glass),
        cmocka_unit_test(cracks_and_seams_are_not_edges),
        cmocka_unit_test(units_and_surveyed_coordinates_lose_nothing),
        cmocka_unit_test(mirrored_halves_make_one_pane),
        cmocka_unit_test(thick_glass_has_two_faces_and_a_dry_rim),
        cmocka_unit_test(a_rounded_edge_does_not_join_the_faces),
        cmocka_unit_test(small_round_things_are_dry_and_large_ones_are_divided),
        cmocka_unit_test(every_format_can_be_glass),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
