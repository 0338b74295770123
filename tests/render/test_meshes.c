/* Levels of detail, culling, billboards, parallax and the filtering of textures. */
#include "tests/render/studio.h"

#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>

static float kept[HEIGHT][WIDTH][3];

/* In pixels, of black things before the sky. */
static double hidden_px(Studio *studio)
{
    studio_shoot(studio);
    return PIXELS * (1 - studio_mean(studio, 0, 0, WIDTH, HEIGHT) / 600);
}

static void a_far_ball_has_few_triangles_and_keeps_its_outline(void **state)
{
    (void)state;
    Studio *studio =
        studio_open(EVEN_SKY "objects: [{name: ball, shape: sphere, size_m: [4, 4, 4], position_m: "
                             "[0, 0, -50], material: metal, color: [0, 0, 0]}]");
    const double radius_px = sqrt(hidden_px(studio) / M_PI),
                 whole = studio_count(studio, "triangles");
    studio_set(studio, "render.mesh_error_px", "0.5");
    assert_near(sqrt(hidden_px(studio) / M_PI), radius_px, 0.5);
    assert_between(studio_count(studio, "triangles"), 20, whole / 5);
    studio_look(studio, POINT(0, 0, -47.8), POINT(0, 0, -50));
    studio_shoot(studio);
    assert_int_equal(studio_count(studio, "triangles"), whole);
    studio_close(studio);
}

static void culling_leaves_out_instances_and_changes_no_pixel(void **state)
{
    (void)state;
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    fputs(EVEN_SKY "lights: [{name: sun, type: sun, direction: [1, -0.3, -0.4]}]\nobjects:\n", out);
    for (int i = 0; i < 120; i++)
        fprintf(out,
                "  - {name: b%d, shape: box, position_m: [%f, %f, %f], material: plastic, color: "
                "[%f, 0.5, 0.5]}\n",
                i, 9 * sin(i), 5 * sin(3.3 * i), 9 * cos(i), i / 120.0);
    fclose(out);
    Studio *studio = studio_open(text);
    free(text);
    studio_set(studio, "render.cascades", "3");
    studio_shoot(studio);
    memcpy(kept, studio->luminance, sizeof kept);
    assert_between(studio_count(studio, "triangles"), 12 * 10, 12 * 30);
    studio_set(studio, "render.culling", "false");
    studio_set(studio, "render.shadow_size", "128");
    studio_shoot(studio);
    studio_set(studio, "render.shadow_size", "null");
    studio_shoot(studio);
    assert_int_equal(studio_count(studio, "triangles"), 12 * 120);
    assert_memory_equal(kept, studio->luminance, sizeof kept);
    studio_close(studio);
}

static void a_far_tree_is_a_billboard_that_hides_as_much(void **state)
{
    (void)state;
    Studio *studio = studio_open(
        EVEN_SKY
        "objects: [{name: tree, shape: tree, position_m: [0, -5, 0], rotation_deg: [0, 20, 0]}]");
    static const double eyes[][3] = {{0, 0, 40}, {-35, 0, 20}, {5, 38, 10}};
    studio_set(studio, "render.antialias", "true");
    studio_set(studio, "render.warm_up", "7");
    for (int i = 0; i < 3; i++) {
        studio_look(studio, eyes[i], POINT(0, 0, 0));
        studio_set(studio, "render.billboard_px", "0");
        const double whole_px = hidden_px(studio), triangles = studio_count(studio, "triangles");
        studio_set(studio, "render.billboard_px", "60");
        assert_near(hidden_px(studio), whole_px, 0.15 * whole_px);
        assert_between(triangles - studio_count(studio, "triangles"), 10000, triangles);
    }
    studio_close(studio);
}

static void write_text(const char *name, const char *text)
{
    FILE *file = fopen(scratch_path(name), "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static void the_floor_of_a_relief_shifts_by_its_depth(void **state)
{
    (void)state;
    /* All of it lies 0.1 m deep, and the right half is white. */
    uint8_t heights[16] = {0}, colors[16];
    for (int i = 0; i < 16; i++)
        colors[i] = i < 8 ? 0 : 255;
    assert_true(stbi_write_png(scratch_path("heights.png"), 16, 1, 1, heights, 16));
    assert_true(stbi_write_png(scratch_path("colors.png"), 16, 1, 1, colors, 16));
    write_text("tile.mtl", "newmtl tile\nKd 1 1 1\nmap_Kd colors.png\ndisp -bm 20 heights.png\n");
    write_text("tile.obj", "mtllib tile.mtl\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 "
                           "0\nvt 1 1\nvt 0 1\nusemtl tile\nf 1/1 2/2 3/3 4/4\n");
    Studio *studio =
        studio_openf(EVEN_SKY "objects: [{name: tile, model: %s}]", scratch_path("tile.obj"));
    studio_look(studio, POINT(2, 0, 2), POINT(0, 0, 0));
    double edges_px[2];
    for (int i = 0; i < 2; i++) {
        studio_set(studio, "render.parallax", i ? "true" : "false");
        studio_shoot(studio);
        const double black = studio->luminance[MID_Y][MID_X - 15][1],
                     white = studio->luminance[MID_Y][MID_X + 25][1];
        edges_px[i] =
            40 * (white - studio_mean(studio, MID_X - 15, MID_Y, 40, 1)) / (white - black);
    }
    const double aside_m = 0.1 * M_SQRT1_2;
    assert_near(edges_px[1] - edges_px[0], aside_m * FOCAL_PX / (sqrt(8) + aside_m), 0.4);
    studio_close(studio);
}

/* Michelson's, along the middle row. */
static double contrast_with(Studio *studio, int anisotropy)
{
    double least = INFINITY, most = 0;
    studio_set(studio, "render.anisotropy", "%d", anisotropy);
    studio_shoot(studio);
    for (int x = MID_X - 32; x < MID_X + 32; x++) {
        least = fmin(least, studio->luminance[MID_Y][x][1]);
        most = fmax(most, studio->luminance[MID_Y][x][1]);
    }
    return (most - least) / (most + least);
}

/* A pixel covers one texel across the stripes and twelve along them, as at a slant of 85 degrees. A
 * round filter then spans more than their period of eight. */
static void anisotropy_keeps_stripes_that_a_round_filter_loses(void **state)
{
    (void)state;
    static uint8_t stripes[256 * 256];
    for (int i = 0; i < 256 * 256; i++)
        stripes[i] = i % 8 < 4 ? 0 : 255;
    assert_true(stbi_write_png(scratch_path("stripes.png"), 256, 256, 1, stripes, 256));
    write_text("road.mtl", "newmtl road\nKd 1 1 1\nmap_Kd stripes.png\n");
    write_text("road.obj", "mtllib road.mtl\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 "
                           "0\nvt 1 12\nvt 0 12\nusemtl road\nf 1/1 2/2 3/3 4/4\n");
    Studio *studio =
        studio_openf(EVEN_SKY "objects: [{name: road, model: %s}]", scratch_path("road.obj"));
    studio_look(studio, POINT(0, 0, 2 * FOCAL_PX / 256), POINT(0, 0, 0));
    assert_between(contrast_with(studio, 1), 0, 0.02);
    if (studio_is_software(studio))
        assert_between(contrast_with(studio, 16), 0, 0.02);
    else
        assert_between(contrast_with(studio, 16), 0.8, 1);
    assert_between(contrast_with(studio, 1), 0, 0.02);
    studio_close(studio);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_far_ball_has_few_triangles_and_keeps_its_outline),
        cmocka_unit_test(culling_leaves_out_instances_and_changes_no_pixel),
        cmocka_unit_test(a_far_tree_is_a_billboard_that_hides_as_much),
        cmocka_unit_test(the_floor_of_a_relief_shifts_by_its_depth),
        cmocka_unit_test(anisotropy_keeps_stripes_that_a_round_filter_loses),
    };
    return can_draw() ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
