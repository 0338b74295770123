/* Films, spots, shores and cracks. */
#include "tests/render/wet.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define SCENE_START                               \
    "render: {ev100: 10, glare: 0, samples: 1}\n" \
    "materials: [{name: chalk, like: plastic, porosity: 0.1, roughness_um: 300}]\n"

/* The ground goes on far beyond the domain. A roof covers x < -0.4, and sheds its water outside the
 * domain. */
static Studio *open_yard(double rain_s)
{
    char scene[1024];
    snprintf(scene, sizeof scene,
             SCENE_START
             "ground: {cell_m: 0.2}\nrain: {rate_mm_h: 60}\nsplash: {model: none}\n"
             "sim: {max_particles: 20000, spin_up_s: %g}\n"
             "domain: {min_m: [-2.4, -1.1, -4], max_m: [2.4, 0.3, 0]}\n"
             "lights: [{name: sun, type: sun, illuminance_lx: 2000}]\n"
             "objects:\n"
             "- {name: ground, shape: plane, size_m: [60, 60], position_m: [0, -1, 0], material: "
             "chalk, roughness: 0.1, color: [0.5, 0, 0]}\n"
             "- {name: roof, shape: plane, size_m: [2.5, 5], position_m: [-1.65, 0.1, -2], "
             "rotation_deg: [0, 0, 3], material: metal}\n",
             rain_s);
    Studio *studio = studio_open(scene);
    studio_set(studio, "rain.rate_mm_h", "0");
    studio->view.exposure_s = 1e-9;
    pitch_down(studio, 25);
    return studio;
}

/* Highlights are alike in red and green, so their difference is the diffuse light. */
static double albedo_at(const Studio *studio, int x, int y)
{
    const float *light = studio->luminance[y][x];
    return (light[0] - light[1]) * M_PI / 2000;
}

static void porous_ground_darkens_in_the_open_and_stays_dry_under_a_roof(void **state)
{
    (void)state;
    Studio *studio = open_yard(30);
    studio_shoot(studio);
    int counts[3] = {0};
    for (int y = 30; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            double point_m[3], ray[3];
            ground_point(studio, x, y, -1, point_m);
            sight_ray(studio, x, y, ray);
            const double passed = (1 - fresnel(acos(-ray[1]), 1, WATER)) / (1 - DIFFUSE_OUTSIDE);
            if (studio->opacity[y][x] > 0.002)
                continue;
            if (point_m[0] < -1.1 && point_m[0] > -2.2 && point_m[2] > -3.5) {
                assert_true(studio->wetness[y][x][0] == 0);
                assert_near(albedo_at(studio, x, y), 0.5 * 0.96, 0.005);
                counts[0]++;
            } else if (point_m[0] > 0 && point_m[2] > -3.5) {
                assert_near(studio->wetness[y][x][1], 1, 0.01);
                assert_near(albedo_at(studio, x, y), wet_albedo(0.5) * passed, 0.006);
                counts[1]++;
            } else if (point_m[0] > 0) {
                /* Across the domain's edge and beyond. */
                assert_between(studio->wetness[y][x][0], 0.7, 1);
                counts[2]++;
            }
        }
    }
    for (int i = 0; i < 3; i++)
        assert_between(counts[i], 500, PIXELS);
    studio_close(studio);
}

static double simulated_cover(Studio *studio)
{
    size_t count = 0;
    assert_ok(ombro_world_read(studio->world, "ground.wetness", NULL, 0, &count, &error));
    float *covers = calloc(count, sizeof *covers);
    uint8_t *are_columns = calloc(count, 1);
    assert_ok(
        ombro_world_read(studio->world, "ground.is_column", are_columns, count, &count, &error));
    float(*places_m)[3] = calloc(count, sizeof *places_m);
    double sum = 0, found = 0;
    assert_ok(ombro_world_read(studio->world, "ground.wetness", covers, count * sizeof *covers,
                               &count, &error));
    assert_ok(ombro_world_read(studio->world, "ground.position", places_m, count * sizeof *places_m,
                               &count, &error));
    for (size_t i = 0; i < count; i++) {
        const float *place_m = places_m[i];
        const bool is_open = place_m[0] > 0 && place_m[0] < 2 && place_m[2] > -3 && place_m[2] < -1;
        if (is_open && are_columns[i])
            sum += covers[i], found += 1;
    }
    free(covers);
    free(are_columns);
    free(places_m);
    return sum / found;
}

/* From high above 2 m of ground pixels hold many spots, and from close by they resolve them. */
static void spots_have_the_simulations_mean_at_any_distance(void **state)
{
    (void)state;
    Studio *studio = open_yard(14);
    const double cover = simulated_cover(studio);
    assert_between(cover, 0.1, 0.5);
    memcpy(studio->view.look_at_m, (double[]){1, -1, -2}, sizeof(double[3]));
    memcpy(studio->view.position_m, (double[]){1, 9, -1.9}, sizeof(double[3]));
    const double sides_m[2] = {0.008, 0.001};
    for (int i = 0; i < 2; i++) {
        double sums[2] = {0};
        const int shots = i == 0 ? 1 : 6;
        studio_zoom(studio, 10 / sides_m[i]);
        for (int shot = 0; shot < shots; shot++) {
            studio->view.look_at_m[0] = i == 0 ? 1 : 0.3 + 0.28 * shot;
            studio_shoot(studio);
            for (int j = 0; j < PIXELS; j++) {
                const double share = studio->wetness[j / WIDTH][j % WIDTH][1];
                sums[0] += share / (PIXELS * shots), sums[1] += share * share / (PIXELS * shots);
            }
        }
        assert_near(sums[0], cover, 0.1 * cover);
        /* As a share of the variance of a picture that is only black and white. */
        const double contrast = (sums[1] - sums[0] * sums[0]) / (sums[0] * (1 - sums[0]));
        assert_between(contrast, i == 0 ? 0 : 0.3, i == 0 ? 0.15 : 1);
    }
    studio_close(studio);
}

/* The bank rises at 10 degrees, and the shore crosses 40 cm cells at an angle. */
static void a_shore_lies_where_the_level_meets_the_ground(void **state)
{
    (void)state;
    Studio *studio = studio_open(
        SCENE_START
        "ground: {cell_m: 0.4}\ndomain: {min_m: [-2, -2, -4], max_m: [2, 0, 0]}\n"
        "ponds: [{name: pond, center_m: [0, -1, -2]}]\n"
        "objects: [{name: bank, shape: plane, size_m: [9, 9], position_m: [0, -1, -1.5], "
        "rotation_deg: [10, 25, 0], material: plastic}]\n");
    pitch_down(studio, 45);
    studio_shoot(studio);
    const double tilt = 10 * M_PI / 180, turn = 25 * M_PI / 180;
    const double normal[3] = {sin(tilt) * sin(turn), cos(tilt), sin(tilt) * cos(turn)};
    int counts[2] = {0};
    for (int j = 0; j < PIXELS; j++) {
        const int x = j % WIDTH, y = j / WIDTH;
        double ray[3];
        sight_ray(studio, x, y, ray);
        const double way_m = (-normal[1] - 1.5 * normal[2]) /
                             (normal[0] * ray[0] + normal[1] * ray[1] + normal[2] * ray[2]);
        const double under_m = -1 - way_m * ray[1];
        assert_near(studio->water_depth[y][x], fmax(under_m, 0), 1e-3);
        if (fabs(under_m - 1e-3) > 1.5e-3) {
            assert_near(studio->wetness[y][x][2], under_m > 0, 0.01);
            counts[under_m > 0]++;
        }
    }
    assert_between(counts[0], 5000, PIXELS);
    assert_between(counts[1], 5000, PIXELS);
    studio_close(studio);
}

/* ---- Cracks ---- */

enum { TEXELS = 64 };
#define GROOVE_M 0.02

/* Over a metre: a V from 3/8 to 5/8. Water fills it at a mean depth of GROOVE_M / 8. */
static double groove_m(double u)
{
    return GROOVE_M * fmin(8 * fabs(u - floor(u) - 0.5) - 1, 0);
}

static void write_map(const char *path, bool is_normal)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    const uint8_t header[18] = {[2] = 2, [12] = TEXELS, [14] = TEXELS, [16] = 24};
    fwrite(header, 1, sizeof header, file);
    for (int i = 0; i < TEXELS * TEXELS; i++) {
        const double u = (i % TEXELS + 0.5) / TEXELS;
        const double lean = -atan((groove_m(u + 1e-3) - groove_m(u - 1e-3)) / 2e-3);
        const double grey = 255 * (1 + groove_m(u) / GROOVE_M);
        fputc((int)lround(is_normal ? 127.5 * (1 + cos(lean)) : grey), file);
        fputc((int)lround(is_normal ? 127.5 : grey), file);
        fputc((int)lround(is_normal ? 127.5 * (1 + sin(lean)) : grey), file);
    }
    fclose(file);
}

static void write_text(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

/* The slab's near half has the normal map and its far half the height map. It has three grooves,
 * each in its own depth of water. */
static Studio *open_slab(void)
{
    static const char *const files[] = {"slab.obj", "slab.mtl", "normal.tga", "height.tga"};
    char folder[] = "/tmp/ombro-slab-XXXXXX", paths[4][64], scene[1024];
    assert_non_null(mkdtemp(folder));
    for (int i = 0; i < 4; i++)
        snprintf(paths[i], sizeof paths[i], "%s/%s", folder, files[i]);
    write_text(paths[0], "mtllib slab.mtl\nv -1.5 0 0\nv 1.5 0 0\nv 1.5 0 1\nv -1.5 0 1\n"
                         "v 1.5 0 -1\nv -1.5 0 -1\nvt 0 1\nvt 3 1\nvt 3 0\nvt 0 0\n"
                         "usemtl a\nf 4/4 3/3 2/2 1/1\nusemtl b\nf 1/4 2/3 5/2 6/1\n");
    write_text(paths[1], "newmtl a\nnorm normal.tga\nnewmtl b\ndisp -bm 4 height.tga\n");
    write_map(paths[2], true);
    write_map(paths[3], false);
    snprintf(scene, sizeof scene,
             SCENE_START "ground: {cell_m: 0.1}\n"
                         "domain: {min_m: [-1.5, -1, -1], max_m: [1.5, 1, 1]}\n"
                         "ponds:\n- {name: a, center_m: [0, 0.0012, 0], size_m: [1, 2]}\n"
                         "- {name: b, center_m: [1, 0.008, 0], size_m: [1, 2]}\n"
                         "objects: [{name: slab, model: %s, material: plastic}]\n",
             paths[0]);
    Studio *studio = studio_open(scene);
    for (int i = 0; i < 4; i++)
        unlink(paths[i]);
    rmdir(folder);
    return studio;
}

static void water_fills_the_cracks_of_a_normal_or_height_map_first(void **state)
{
    (void)state;
    Studio *studio = open_slab();
    memcpy(studio->view.look_at_m, (double[]){0, 0, 0}, sizeof(double[3]));
    memcpy(studio->view.position_m, (double[]){0, 10, 0.1}, sizeof(double[3]));
    studio_zoom(studio, 800);
    studio_shoot(studio);
    for (int y = MID_Y - 40; y <= MID_Y + 40; y += 80) {
        double widths_m[3] = {0};
        for (int x = 0; x < WIDTH - 1; x++)
            widths_m[x / 80] += x % 80 >= 8 && x % 80 < 72 ? studio->wetness[y][x][2] / 80 : 0;
        assert_true(widths_m[0] == 0);
        assert_near(studio->wetness[y][MID_X][2], 1, 0.01);
        assert_near(studio->wetness[y][MID_X + 20][2], 0, 0.01);
        /* By its volume, 1.2 mm fills this much of the groove's 25 cm. Its grain takes a little. */
        const double full_m = 0.25 * sqrt(1.2e-3 / (GROOVE_M / 8));
        assert_between(widths_m[1], 0.6 * full_m, 1.1 * full_m);
        assert_near(widths_m[2], 0.8, 0.01);
    }
    studio_close(studio);
}

static void open_water_is_deep_at_its_own_triangles(void **state)
{
    (void)state;
    Studio *studio = studio_open(
        SCENE_START
        "ground: {cell_m: 0.5}\ndomain: {min_m: [-1, -2, -3], max_m: [1, 0, -1]}\n"
        "sky: {luminance_cd_m2: [900, 900, 900], horizon_cd_m2: [900, 900, 900]}\n"
        "objects: [{name: lake, shape: plane, size_m: [90, 90], position_m: [0, -1, 0], "
        "material: water, color: [0, 0, 0]}]\n");
    pitch_down(studio, 25);
    studio_shoot(studio);
    for (int y = 0; y < HEIGHT; y++) {
        double ray[3];
        sight_ray(studio, MID_X, y, ray);
        const double expected = 900 * fresnel(acos(-ray[1]), 1, WATER);
        assert_near(studio->luminance[y][MID_X][0], expected, 0.005 * expected);
        assert_near(studio->depth[y][MID_X] * ray[1] * hypot(1, (y - MID_Y) / FOCAL_PX), -1, 1e-3);
        assert_true(studio->water_depth[y][MID_X] == 1);
    }
    studio_close(studio);
}

int test_wet_surfaces(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(porous_ground_darkens_in_the_open_and_stays_dry_under_a_roof),
        cmocka_unit_test(spots_have_the_simulations_mean_at_any_distance),
        cmocka_unit_test(a_shore_lies_where_the_level_meets_the_ground),
        cmocka_unit_test(water_fills_the_cracks_of_a_normal_or_height_map_first),
        cmocka_unit_test(open_water_is_deep_at_its_own_triangles)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
