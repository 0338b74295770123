#include "tests/sim/panes/glazier.h"

#include <stdlib.h>

Vec3d world_vertex(const Pane *pane, uint32_t vertex)
{
    return d3_add_scaled(d3_from_array(pane->origin_m),
                         d3_from_v3(pane->vertices[vertex].position_m), 1);
}

ChartNode read_lattice(const Pane *pane, double x, double y)
{
    const uint32_t columns = pane->node_count[0], rows = pane->node_count[1];
    x *= (columns - 1) / (double)pane->size_m[0];
    y *= (rows - 1) / (double)pane->size_m[1];
    const uint32_t column = min_u((uint32_t)x, columns - 2), row = min_u((uint32_t)y, rows - 2);
    ChartNode read = pane->nodes[(uint32_t)lround(y) * columns + (uint32_t)lround(x)];
    read.position_m = v3(0, 0, 0);
    read.inside_m = 0;
    for (uint32_t corner = 0; corner < 4; corner++) {
        const ChartNode *node = &pane->nodes[(row + corner / 2) * columns + column + corner % 2];
        const float weight = (float)((corner % 2 ? x - column : 1 + column - x) *
                                     (corner / 2 ? y - row : 1 + row - y));
        read.position_m = v3_add_scaled(read.position_m, node->position_m, weight);
        read.inside_m += node->inside_m * weight;
    }
    return read;
}

double worst_strain(const Pane *pane)
{
    double worst = 0;
    for (uint32_t i = 0; i < 3 * pane->triangle_count; i++) {
        const PaneVertex *a = &pane->vertices[pane->indices[i]],
                         *b = &pane->vertices[pane->indices[i / 3 * 3 + (i + 1) % 3]];
        const double laid_m = hypotf(a->chart_m[0] - b->chart_m[0], a->chart_m[1] - b->chart_m[1]);
        const double strain = fabs(laid_m / v3_length(v3_sub(a->position_m, b->position_m)) - 1);
        worst = strain <= worst ? worst : strain;
    }
    return worst;
}

static void assert_chart_fits_triangle(const Pane *pane, const PaneVertex *const corners[3],
                                       Vec3 normal)
{
    double x = 0, y = 0;
    Vec3 middle = v3(0, 0, 0);
    for (int k = 0; k < 3; k++) {
        assert_between(corners[k]->chart_m[0], 0, pane->size_m[0]);
        assert_between(corners[k]->chart_m[1], 0, pane->size_m[1]);
        x += corners[k]->chart_m[0] / 3.0;
        y += corners[k]->chart_m[1] / 3.0;
        middle = v3_add_scaled(middle, corners[k]->position_m, 1.0f / 3);
    }
    const ChartNode read = read_lattice(pane, x, y);
    const double side_m = max_f(pane->size_m[0], pane->size_m[1]);
    assert_near(v3_length(v3_sub(read.position_m, middle)), 0, 4e-4 * fmax(side_m, 1));
    assert_between(v3_dot(v3_cross(read.across, read.up), normal), 0.95, 1.0001);
    assert_between(read.inside_m, -0.005 * fmax(side_m, 1), FAR_INSIDE_M + 1);
}

static void assert_pane_is_sound(const Pane *pane)
{
    double area_m2 = 0;
    for (size_t i = 0; i < pane->triangle_count; i++) {
        const PaneVertex *corners[3];
        for (size_t k = 0; k < 3; k++) {
            assert_in_range(pane->indices[3 * i + k], 0, pane->vertex_count - 1);
            corners[k] = &pane->vertices[pane->indices[3 * i + k]];
            assert_near(v3_length(corners[k]->normal), 1, 1e-5);
        }
        const Vec3 facing = v3_cross(v3_sub(corners[1]->position_m, corners[0]->position_m),
                                     v3_sub(corners[2]->position_m, corners[0]->position_m));
        area_m2 += v3_length(facing) / 2;
        assert_between(v3_dot(v3_normalize(facing), corners[0]->normal), 0.7, 1.0001);
        if (pane->holds_water)
            assert_chart_fits_triangle(pane, corners, v3_normalize(facing));
    }
    assert_near(pane->area_m2, area_m2, 1e-4 * area_m2);
    assert_true(pane->triangle_count > 0 && !pane->nodes == !pane->holds_water);
    assert_true(pane->node_count[0] <= 129 && pane->node_count[1] <= 129);
    for (uint32_t i = 0; pane->nodes && i < pane->node_count[0] * pane->node_count[1]; i++) {
        const ChartNode *node = &pane->nodes[i];
        assert_near(v3_length(node->across) * v3_length(node->up), 1, 1e-5);
        assert_near(v3_dot(node->across, node->up), 0, 1e-5);
        assert_true(isfinite(v3_length(node->position_m) + node->inside_m));
    }
}

Glazed glaze(const char *format, ...)
{
    static char text[1 << 20];
    va_list arguments;
    va_start(arguments, format);
    text_print_list(text, sizeof text, format, arguments);
    va_end(arguments);
    Glazed glazed = {0};
    assert_ok(ombro_scene_parse(text, &glazed.scene, &error));
    assert_ok(scene_resolve(glazed.scene, &glazed.scenery, &glazed.notes, &error));
    glazed.panes = glazed.scenery.panes.items;
    glazed.count = glazed.scenery.panes.count;
    glazed.wet_count = glazed.scenery.panes.wet_count;
    for (uint32_t i = 0; i < glazed.count; i++) {
        assert_int_equal(glazed.panes[i].holds_water, i < glazed.wet_count);
        assert_pane_is_sound(&glazed.panes[i]);
    }
    return glazed;
}

Glazed glaze_obj(Bytes obj, const char *keys)
{
    save("glass.obj", obj);
    return glaze("objects: [{name: o, model: glass.obj, %s}]", keys);
}

void glazed_free(Glazed *glazed)
{
    scenery_free(&glazed->scenery);
    notes_free(&glazed->notes);
    ombro_scene_destroy(glazed->scene);
}

bool has_note(const Glazed *glazed, const char *part)
{
    for (size_t i = 0; i < glazed->notes.count; i++)
        if (strstr(glazed->notes.lines[i], part))
            return true;
    return false;
}

void add_polygon(Bytes *obj, const Vec3d *corners, int count)
{
    if (obj->size == 0)
        add_text(obj, "usemtl glass\n");
    for (int i = 0; i < count; i++)
        add_text(obj, "v %.7f %.7f %.7f\n", corners[i].x, corners[i].y, corners[i].z);
    add_text(obj, "f");
    for (int i = 0; i < count; i++)
        add_text(obj, " %d", i - count);
    add_text(obj, "\n");
}

void add_quads(Bytes *obj, Vec3d (*surface)(double u, double v), int columns, int rows)
{
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            const double left = (double)column / columns, right = (column + 1.0) / columns,
                         low = (double)row / rows, high = (row + 1.0) / rows;
            add_polygon(obj,
                        (Vec3d[]){surface(left, low), surface(right, low), surface(right, high),
                                  surface(left, high)},
                        4);
        }
    }
}
