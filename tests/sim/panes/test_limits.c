/* More glass than a scene can wet, and glass that is no surface at all. */
#include "tests/sim/panes/glazier.h"

#include <stdlib.h>

static double total_area_m2(const Glazed *glazed)
{
    double area_m2 = 0;
    for (uint32_t i = 0; i < glazed->count; i++)
        area_m2 += glazed->panes[i].area_m2;
    return area_m2;
}

static void too_long_a_sheet_is_dry(void **state)
{
    (void)state;
    Glazed glazed = glaze("objects: [{name: ground, shape: plane, material: glass}, {name: a, "
                          "shape: plane, size_m: [101, 1], material: glass},"
                          "{name: b, shape: plane, size_m: [100, 1], material: glass}]");
    assert_true(glazed.wet_count == 1 && glazed.count == 3);
    assert_string_equal(glazed.panes[0].name, "b/1");
    assert_true(has_note(&glazed, "over 100 m on a side"));
    glazed_free(&glazed);
}

static void past_the_area_the_smaller_sheets_come_second(void **state)
{
    (void)state;
    Glazed glazed = glaze("objects: [{name: a, shape: plane, size_m: [60, 60], material: glass}, "
                          "{name: b, shape: plane, size_m: [95, 95], material: glass},"
                          "{name: c, shape: plane, size_m: [50, 50], material: glass}]");
    assert_int_equal(glazed.wet_count, 2);
    assert_string_equal(glazed.panes[2].name, "a/dry");
    assert_true(has_note(&glazed, "1 of the objects' panes hold no drops"));
    glazed_free(&glazed);
}

/* Triangles, so that each needs a lattice. Only the last row is in the domain. */
static void past_the_count_the_panes_in_the_domain_come_first(void **state)
{
    (void)state;
    Bytes obj = {0};
    for (int row = 0; row < 50; row++)
        for (int column = 0; column < 100; column++)
            add_polygon(&obj,
                        (Vec3d[]){{column, row, 0}, {column + 0.5, row, 0}, {column, row + 0.5, 0}},
                        3);
    save("tower.obj", obj);
    Glazed glazed = glaze("domain: {min_m: [0, 48.9, -1], max_m: [100, 52, 1]}\n"
                          "objects: [{name: o, model: tower.obj}]\npanes: [{name: o/1}]");
    assert_true(glazed.count == MAX_PANES && glazed.wet_count == MAX_PANES - 1);
    assert_string_equal(glazed.panes[1].name, "o/1+");
    assert_string_equal(glazed.panes[MAX_PANES - 101].name, "o/4901");
    assert_near(total_area_m2(&glazed), 1 + 5000 * 0.125, 1e-3);
    assert_between((double)glazed.panes[1].node_count[0] * glazed.panes[1].node_count[1] *
                       MAX_PANES,
                   1e6, 2e6);
    assert_true(has_note(&glazed, "906 of the objects' panes hold no drops"));
    glazed_free(&glazed);
}

static void objects_past_the_count_stay_opaque(void **state)
{
    (void)state;
    Bytes list = {0};
    for (int i = 0; i < MAX_PANES + 2; i++)
        add_text(&list, "- {shape: plane, size_m: [1, 1], material: glass}\n");
    Glazed glazed = glaze("objects:\n%s", (const char *)list.data);
    assert_int_equal(glazed.wet_count, MAX_PANES);
    assert_true(placed_is_glass(&glazed.scenery.objects[MAX_PANES - 1], 0) &&
                !placed_is_glass(&glazed.scenery.objects[MAX_PANES], 0));
    assert_true(has_note(&glazed, "last 2 objects stays opaque"));
    free(list.data);
    glazed_free(&glazed);
}

static Vec3d one_sided_band(double u, double v)
{
    const double angle = 2 * M_PI * u, radius = 3 + (v - 0.5) * cos(angle / 2);
    return (Vec3d){radius * cos(angle), (v - 0.5) * sin(angle / 2), radius * sin(angle)};
}

static Vec3d spiral_ramp(double u, double v)
{
    return (Vec3d){(3 + v) * cos(4 * M_PI * u), 2 * u, (3 + v) * sin(4 * M_PI * u)};
}

static void bands_that_fit_no_chart_are_divided(void **state)
{
    (void)state;
    static const struct {
        Vec3d (*surface)(double u, double v);
        double area_m2;
    } cases[] = {{one_sided_band, 6 * M_PI}, {spiral_ramp, 14 * M_PI}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Bytes obj = {0};
        add_quads(&obj, cases[i].surface, 200, 4);
        Glazed glazed = glaze_obj(obj, "");
        assert_in_range(glazed.wet_count, 2, 30);
        assert_near(total_area_m2(&glazed), cases[i].area_m2, 0.01 * cases[i].area_m2);
        glazed_free(&glazed);
    }
}

static void glass_without_area_makes_no_pane(void **state)
{
    (void)state;
    Bytes obj = {0};
    add_polygon(&obj, (Vec3d[]){{0, 0, 0}, {1, 1, 1}, {3, 3, 3}}, 3);
    add_polygon(&obj, (Vec3d[]){{1, 0, 0}, {1, 0, 0}, {1, 0, 0}}, 3);
    Glazed glazed = glaze_obj(obj, "");
    assert_true(glazed.count == 0 && glazed.notes.count == 0 &&
                !placed_is_glass(&glazed.scenery.objects[0], 0));
    glazed_free(&glazed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(too_long_a_sheet_is_dry),
        cmocka_unit_test(past_the_area_the_smaller_sheets_come_second),
        cmocka_unit_test(past_the_count_the_panes_in_the_domain_come_first),
        cmocka_unit_test(objects_past_the_count_stay_opaque),
        cmocka_unit_test(bands_that_fit_no_chart_are_divided),
        cmocka_unit_test(glass_without_area_makes_no_pane),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
