/* The light from all round: skies, probes, occlusion, and what glossy surfaces mirror. */
#include "render/images/bitmap.h"
#include "tests/render/studio.h"

#include <stb_image_write.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define MATT "material: plastic, color: [1, 1, 1], roughness: 1"

enum { SKY_WIDTH = 128, SKY_HEIGHT = 64 };

/* As a .hdr or an .exr. Green is 1 everywhere. Red is 1 within 45 degrees of +x, and blue above the
 * horizon. */
static const char *write_sky(const char *name)
{
    static float texels[SKY_HEIGHT][SKY_WIDTH][3];
    for (int i = 0; i < SKY_WIDTH * SKY_HEIGHT; i++) {
        const int x = i % SKY_WIDTH, y = i / SKY_WIDTH;
        const double along_x =
            sin(M_PI * (y + 0.5) / SKY_HEIGHT) * sin(2 * M_PI * ((x + 0.5) / SKY_WIDTH - 0.5));
        memcpy(texels[y][x],
               (float[]){along_x > M_SQRT1_2 ? 1.0f : 0, 1, y < SKY_HEIGHT / 2 ? 1.0f : 0},
               sizeof(float[3]));
    }
    const char *path = scratch_path(name);
    const Bitmap bitmap = {SKY_WIDTH, SKY_HEIGHT, 3, SAMPLE_FLOAT32, texels};
    assert_true(strstr(name, ".exr")
                    ? bitmap_save_exr(&bitmap, NULL, path, OMBRO_REPLACE, NULL) == OMBRO_OK
                    : stbi_write_hdr(path, SKY_WIDTH, SKY_HEIGHT, 3, texels[0][0]));
    return path;
}

static void an_image_is_seen_and_lights_as_its_integrals_say(void **state)
{
    (void)state;
    for (int i = 0; i < 2; i++) {
        Studio *studio = studio_openf("sky: {image: %s, image_cd_m2: 500}\nobjects: [{name: ball, "
                                      "shape: sphere, position_m: [0, 0, -3], " MATT "}]",
                                      write_sky(i ? "sky.exr" : "sky é.hdr"));
        studio_look(studio, POINT(0, 0, 0), POINT(1, 0.2, 0));
        assert_near(studio_middle(studio), 500, 1);
        assert_near(studio->luminance[MID_Y][MID_X][0], 500, 1);
        assert_near(studio->luminance[HEIGHT - 1][MID_X][2], 0, 0);
        /* A cap of 45 degrees gives sin^2 of the whole, and the upper half gives an upright face
         * half. */
        studio_look(studio, POINT(3, 0, -3), POINT(0, 0, -3));
        assert_near(studio_middle(studio), 500, 10);
        assert_near(studio->luminance[MID_Y][MID_X][0], 250, 12);
        assert_near(studio->luminance[MID_Y][MID_X][2], 250, 12);
        /* A quarter turn about y takes +x to -z. */
        studio_set(studio, "sky.rotation_deg", "90");
        studio_look(studio, POINT(0, 2, 0), POINT(0, 2, -1));
        studio_shoot(studio);
        assert_near(studio->luminance[MID_Y][MID_X][0], 500, 1);
        studio_close(studio);
    }
}

static void check_refused_image(const char *path, const char *cause)
{
    ombro_scene *scene = NULL;
    ombro_world *world = NULL;
    ombro_renderer *renderer = NULL;
    assert_ok(
        ombro_scene_parse("{rain: {rate_mm_h: 0}, sim: {max_particles: 1000}}", &scene, &error));
    assert_ok(ombro_scene_set(scene, "sky.image", path, &error));
    assert_ok(ombro_world_create(scene, NULL, &world, &error));
    assert_fails(ombro_renderer_create(world, NULL, &renderer, &error), OMBRO_BAD_INPUT, cause);
    ombro_world_destroy(world);
    ombro_scene_destroy(scene);
}

static void bad_images_are_refused_with_their_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "is empty"},
        {"\x89PNG\r\n", "another kind"},
        {"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 64 +X 64\n", "twice as wide"},
        {"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 20000 +X 40000\n", "past the limit"},
        {"#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 4 +X 8\n", "cannot be read"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        FILE *file = fopen(scratch_path("bad.hdr"), "w");
        assert_non_null(file);
        fputs(cases[i][0], file);
        fclose(file);
        check_refused_image(scratch_path("bad.hdr"), cases[i][1]);
    }
    check_refused_image(scratch_path("none.hdr"), "none.hdr");
    for (int i = 0; i < 4; i++) {
        struct stat facts;
        const char *path = write_sky(i % 2 ? "cut.exr" : "cut.hdr");
        assert_int_equal(stat(path, &facts) || truncate(path, i < 2 ? facts.st_size / 2 : 40), 0);
        check_refused_image(path, "copy it again");
    }
}

static void a_white_furnace_gains_no_energy_with_every_pass(void **state)
{
    (void)state;
    for (int has_image = 0; has_image < 2; has_image++) {
        Studio *studio =
            studio_openf("sky: {%s%s}\nprobes: [{name: all, min_m: [-3, -3, -6], max_m: [0, 3, 0], "
                         "position_m: [-1.5, 2, -3]}]\nobjects:\n"
                         "  - {name: matt, shape: sphere, position_m: [-1, 0, -3], " MATT "}\n"
                         "  - {name: glossy, shape: sphere, position_m: [0, 0, -3], material: "
                         "plastic, color: [1, 1, 1], roughness: 0.1}\n"
                         "  - {name: mirror, shape: sphere, position_m: [1, 0, -3], material: "
                         "metal, color: [1, 1, 1], roughness: 0.05}\n"
                         "  - {name: brushed, shape: box, size_m: [3, 0.1, 2], position_m: [0, "
                         "-0.55, -3], material: metal, color: [1, 1, 1], roughness: 0.4}\n",
                         has_image ? "image_cd_m2: 600, image: "
                                   : "luminance_cd_m2: [600, 600, 600], horizon_cd_m2: [600, 600, "
                                     "600], ground_albedo: 1",
                         has_image ? write_sky("sky.hdr") : "");
        studio_set(studio, "render.quality", "medium");
        studio_set(studio, "render.warm_up", "0");
        studio_shoot(studio);
        for (int i = 0; i < PIXELS; i++)
            assert_between(studio->luminance[i / WIDTH][i % WIDTH][1], 0, 603);
        /* The top of each is open to the whole furnace. */
        for (int ball = -1; ball <= 1; ball++)
            assert_between(studio->luminance[MID_Y - 28][MID_X + 67 * ball][1], 500, 603);
        studio_close(studio);
    }
}

static void painted_skies_have_clouds_round_their_luminance(void **state)
{
    (void)state;
    Studio *studio = studio_open("sky: {model: overcast, luminance_cd_m2: [900, 900, 900]}");
    studio_look(studio, POINT(0, 0, 0), POINT(0, 1, 0));
    studio_zoom(studio, 100);
    studio_shoot(studio);
    double expected = 0, spread = 0, ray[3];
    for (int i = 0; i < PIXELS; i++) {
        pixel_ray(i % WIDTH, i / WIDTH, ray);
        const double cie = 900 * (1 + 2 / sqrt(1 + 4 * (ray[0] * ray[0] + ray[1] * ray[1]))) / 3;
        expected += cie / PIXELS;
        spread += fabs(studio->luminance[i / WIDTH][i % WIDTH][1] / cie - 1) / PIXELS;
    }
    assert_near(studio_mean(studio, 0, 0, WIDTH, HEIGHT), expected, 0.15 * expected);
    assert_between(spread, 0.05, 0.3);
    studio_set(studio, "sky.model", "dusk");
    for (int side = -1; side <= 1; side += 2) {
        studio_look(studio, POINT(0, 0, 0), POINT(0, 0.03, side));
        studio_shoot(studio);
        const float *color = studio->luminance[MID_Y][MID_X];
        assert_true((color[0] > 2 * color[2]) == (side < 0));
    }
    studio_close(studio);
}

static void the_volume_knows_a_roof_that_is_out_of_view(void **state)
{
    (void)state;
    Studio *studio = studio_open(
        EVEN_SKY "domain: {min_m: [-4, -1, -4], max_m: [4, 3, 4]}\nobjects: [{name: ground, shape: "
                 "plane, size_m: [200, 200], position_m: [0, -1, 0], " MATT "},"
                 " {name: roof, shape: cylinder, size_m: [8, 0.1, 8], position_m: [0, 1.05, 0]}]");
    studio_look(studio, POINT(0, 0, 0), POINT(0, -1, 0));
    const double open = studio_middle(studio);
    studio_set(studio, "render.sky_rays", "48");
    /* A disc of twice its height in radius leaves a fifth of the cosine lobe; some light bounces.
     */
    assert_between(studio_middle(studio) / open, 0.15, 0.38);
    studio_look(studio, POINT(20, 0, 0), POINT(20, -1, 0));
    assert_near(studio_middle(studio), open, 0.01 * open);
    studio_close(studio);
}

static void the_foot_of_a_wall_sees_half_the_sky(void **state)
{
    (void)state;
    Studio *studio = studio_open(
        EVEN_SKY
        "objects: [{name: ground, shape: plane, size_m: [200, 200], position_m: [0, -2, 0], " MATT
        "},"
        " {name: wall, shape: box, size_m: [40, 40, 0.2], position_m: [0, 0, -3.1], " MATT "}]");
    studio_look(studio, POINT(0, 0, 0), POINT(0, -2, -2.96));
    const double open = studio_middle(studio);
    studio_set(studio, "render.occlusion", "true");
    studio_set(studio, "render.occlusion_radius_m", "0.6");
    studio_shoot(studio);
    assert_between(studio_mean(studio, MID_X - 20, MID_Y, 40, 1) / open, 0.45, 0.75);
    assert_near(studio_mean(studio, 0, HEIGHT - 20, WIDTH, 20) / open, 1, 0.02);
    assert_near(studio_mean(studio, 0, 0, WIDTH, 20) / open, 1, 0.02);
    studio_close(studio);
}

static void a_probe_gives_a_rooms_light_and_fades_to_the_skys(void **state)
{
    (void)state;
    Studio *studio = studio_open(
        EVEN_SKY
        "probes: [{name: room, min_m: [-2, -2, -2], max_m: [2, 2, 2], position_m: [0, 1, 0], "
        "fade_m: 0.05}]\nobjects:\n"
        "  - {name: room, shape: box, size_m: [4, 4, 4], color: [0, 0, 0], material: metal, "
        "luminance_cd_m2: [200, 50, 0]}\n"
        "  - {name: inside, shape: sphere, size_m: [0.2, 0.2, 0.2], position_m: [0, 0, -1], " MATT
        "}\n"
        "  - {name: outside, shape: sphere, size_m: [0.2, 0.2, 0.2], position_m: [3, 0, -1], " MATT
        "}\n");
    assert_near(studio_middle(studio), 600, 12);
    studio_set(studio, "render.probes", "true");
    const double inside = studio_middle(studio);
    assert_between(inside, 49, 90);
    assert_near(studio->luminance[MID_Y][MID_X][0] - inside, 150, 5);
    studio_look(studio, POINT(3, 0, 0), POINT(3, 0, -1));
    assert_near(studio_middle(studio), 600, 12);
    studio_close(studio);
}

/* The sign's image lies as far below the floor as the sign is above it. */
static double mirrored_sign(const char *floor, const char *key, double *edge_px)
{
    Studio *studio =
        studio_openf("ground: {water: true}\nobjects: [{name: floor, shape: plane, size_m: [60, "
                     "60], position_m: [0, -1, 0], %s},"
                     " {name: sign, shape: box, size_m: [2, 1, 0.1], position_m: [0, 0, -8], "
                     "material: metal, color: [0, 0, 0], luminance_cd_m2: [500, 500, 500]}]",
                     floor);
    studio_set(studio, key, "false");
    studio_shoot(studio);
    const int row = MID_Y + 50;
    assert_near(studio->luminance[row][MID_X][1], 0, 0);
    studio_set(studio, key, "true");
    studio_shoot(studio);
    const double middle = studio->luminance[row][MID_X][1];
    assert_near(studio_mean(studio, 0, row, WIDTH, 1) * WIDTH / middle, 50, 8);
    *edge_px = 0;
    for (int x = 0; x < WIDTH; x++)
        *edge_px += fabs(studio->luminance[row][x][1] / middle - 0.5) < 0.4;
    studio_close(studio);
    return middle / 500;
}

static void glossy_surfaces_mirror_the_picture_and_rough_ones_blur_it(void **state)
{
    (void)state;
    double sharp_px, blurred_px;
    assert_near(mirrored_sign("material: metal, color: [0.9, 0.9, 0.9], roughness: 0.05",
                              "render.sheen", &sharp_px),
                0.92, 0.05);
    assert_between(mirrored_sign("material: metal, color: [0.9, 0.9, 0.9], roughness: 0.18",
                                 "render.sheen", &blurred_px),
                   0.6, 0.95);
    assert_true(blurred_px > sharp_px + 3);
    /* Fresnel's reflectance of water at 76 degrees. */
    assert_near(mirrored_sign("material: water", "render.reflections", &sharp_px), 0.235, 0.03);
}

/* The water and the metal share the light between them, so the sign's image is as bright as it. */
static void a_wet_mirror_shows_the_picture_once(void **state)
{
    (void)state;
    Studio *studio = studio_open(
        EVEN_SKY "rain: {rate_mm_h: 20}\nground: {water: true, cell_m: 0.5}\n"
                 "sim: {max_particles: 20000, spin_up_s: 300}\n"
                 "render: {ev100: 10, glare: 0, sheen: true, reflections: true}\n"
                 "domain: {min_m: [-2, -1.1, -6], max_m: [2, -0.9, -2]}\n"
                 "objects: [{name: floor, shape: plane, size_m: [60, 60], position_m: [0, -1, 0], "
                 "material: metal, color: [1, 1, 1], roughness: 0.05},"
                 " {name: sign, shape: box, size_m: [2, 1, 0.1], position_m: [0, 0, -8], "
                 "material: metal, color: [0, 0, 0], luminance_cd_m2: [300, 300, 300]}]");
    studio_shoot(studio);
    assert_near(studio->wetness[MID_Y + 50][MID_X][0], 1, 0.01);
    assert_near(studio_mean(studio, MID_X - 5, MID_Y + 48, 10, 4) / studio_middle(studio), 1, 0.12);
    studio_close(studio);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_image_is_seen_and_lights_as_its_integrals_say),
        cmocka_unit_test(bad_images_are_refused_with_their_cause),
        cmocka_unit_test(a_white_furnace_gains_no_energy_with_every_pass),
        cmocka_unit_test(painted_skies_have_clouds_round_their_luminance),
        cmocka_unit_test(the_volume_knows_a_roof_that_is_out_of_view),
        cmocka_unit_test(the_foot_of_a_wall_sees_half_the_sky),
        cmocka_unit_test(a_probe_gives_a_rooms_light_and_fades_to_the_skys),
        cmocka_unit_test(glossy_surfaces_mirror_the_picture_and_rough_ones_blur_it),
        cmocka_unit_test(a_wet_mirror_shows_the_picture_once),
    };
    return can_draw() ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
