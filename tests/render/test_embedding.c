/* Rain over someone else's picture, against Ombro's own pictures and the pinhole's formula. */
#include "tests/render/host.h"

#include <stdlib.h>

#define SHOWER                                                                          \
    "rain: {rate_mm_h: 200}\nsky: {luminance_cd_m2: [900, 600, 300]}\n"                 \
    "sim: {max_particles: 9000}\ndomain: {min_m: [-1, -0.5, -2], max_m: [1, 0.5, 0]}\n" \
    "lights: [{name: lamp, position_m: [0.2, 0, -2.5], intensity_cd: 200}]\n"

static const double WHITE_CD_M2 = 1.2 * 1024;

/* With a dark sky a drop only hides the white canvas. */
static double hidden_near(const Host *host, double x_px, double y_px, double middle_px[2])
{
    double sum = 0, moments[2] = {0};
    for (int y = (int)y_px - 5; y <= (int)y_px + 5; y++)
        for (int x = (int)x_px - 5; x <= (int)x_px + 5; x++) {
            const double cover = 1 - host->pixels[y][x][0];
            sum += cover, moments[0] += cover * (x + 0.5), moments[1] += cover * (y + 0.5);
        }
    for (int i = 0; middle_px && i < 2; i++)
        middle_px[i] = moments[i] / sum;
    return sum;
}

static void add_at_pixel(Host *host, double x_px, double y_px, double depth_m)
{
    const double scale = depth_m / FOCAL_PX;
    studio_add_drop(
        host->studio,
        (double[]){(x_px - WIDTH / 2.0) * scale, (HEIGHT / 2.0 - y_px) * scale, -depth_m},
        (double[3]){0}, 0.006);
}

static void the_overlay_is_the_rain_of_our_own_picture(void **state)
{
    (void)state;
    Host *host = host_open(SHOWER);
    Studio *studio = host->studio;
    studio_set(studio, "sky.luminance_cd_m2", "0 0 0");
    host->overlay.exposure_s = studio->view.exposure_s = 0.01;
    host->overlay.lag_s = studio->view.lag_s = 0.003;
    studio_shoot(studio);
    assert_true(studio_covered_area(studio) > 50);
    static float lit[HEIGHT][WIDTH][4];
    host_aim(host, -1, -0.02);
    host_clear(host, 0, 1);
    host_overlay(host);
    memcpy(lit, host->pixels, sizeof lit);
    host_clear(host, 1, 1);
    host_overlay(host);
    assert_true(studio_total_luminance(studio, 0) > 1000);
    for (int i = 0; i < PIXELS; i++) {
        const int x = i % WIDTH, y = i / WIDTH;
        const double opacity = studio->opacity[y][x];
        assert_near(1 - (host->pixels[y][x][0] - lit[y][x][0]), opacity, 1e-4 + 0.01 * opacity);
        assert_true(host->pixels[y][x][3] == 0);
        const double expected = studio->luminance[y][x][0];
        assert_near(lit[y][x][0] * WHITE_CD_M2, expected, 0.1 + 0.01 * expected);
    }

    host->overlay.white_cd_m2 = WHITE_CD_M2 / 4;
    host_clear(host, 0, 1);
    host_overlay(host);
    for (int x = 0; x < WIDTH; x++)
        assert_near(host->pixels[9][x][1], 4 * lit[9][x][1], 1e-3);
    host_close(host);
}

/* The wall is z = -2 - y / 2. Drops stand 2 cm before and behind it, and one beyond the far plane.
 */
static void their_depth_hides_drops_however_it_is_laid_out(void **state)
{
    (void)state;
    static const struct {
        GLenum format, depth_mode;
        int samples;
        double z_scale, z_shift, z_by_y, range[2], far;
    } layouts[] = {
        {GL_DEPTH_COMPONENT24, GL_NEGATIVE_ONE_TO_ONE, 0, -10.1 / 9.9, -2 / 9.9, 0, {0, 1}, 1},
        {GL_DEPTH24_STENCIL8, GL_NEGATIVE_ONE_TO_ONE, 4, -1, -0.2, 0, {0, 1}, 1},
        {GL_DEPTH_COMPONENT16, GL_ZERO_TO_ONE, 0, -10 / 9.5, -5 / 9.5, 0, {0, 1}, 1},
        {GL_DEPTH_COMPONENT32F, GL_ZERO_TO_ONE, 0, 0, 0.1, 0, {0, 1}, 0},
        {GL_DEPTH32F_STENCIL8, GL_NEGATIVE_ONE_TO_ONE, 0, -1, -0.2, 0, {0.75, 0.25}, 0.25},
        {GL_DEPTH_COMPONENT24, GL_NEGATIVE_ONE_TO_ONE, 0, -0.9, -0.4, 0.2, {0, 1}, 1}};
    Host *host = host_open("");
    for (int row = 30; row < 150; row += 50) {
        const double wall_m = 2 / (1 - 0.5 * (HEIGHT / 2.0 - row) / FOCAL_PX);
        add_at_pixel(host, 40, row, wall_m - 0.02);
        add_at_pixel(host, 80, row, wall_m + 0.02);
        add_at_pixel(host, 160, row, 11);
    }
    for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++) {
        host_set_canvas(host, GL_RGBA32F, layouts[i].format, layouts[i].samples);
        host_aim(host, layouts[i].z_scale, layouts[i].z_shift);
        host->overlay.clip_from_world[6] = layouts[i].z_by_y;
        glClipControl(GL_LOWER_LEFT, layouts[i].depth_mode);
        glDepthRange(layouts[i].range[0], layouts[i].range[1]);
        host_clear(host, 1, (float)layouts[i].far);
        host_draw_wall(host, layouts[i].far == 1 ? GL_LESS : GL_GREATER);
        host_overlay(host);
        for (int row = 30; row < 150; row += 50) {
            assert_true(hidden_near(host, 40, row, NULL) > 0.15);
            assert_true(hidden_near(host, 80, row, NULL) == 0);
            assert_true(hidden_near(host, 160, row, NULL) > 0.005);
        }
    }
    host_set_canvas(host, GL_RGBA32F, 0, 0);
    host_clear(host, 1, 1);
    host_overlay(host);
    assert_true(hidden_near(host, 80, 80, NULL) > 0.15);
    host_close(host);
}

/* Rolled, mirrored, off centre and stretched, in centimetres, and in part of the canvas. */
static void a_drop_lies_where_their_matrix_puts_it(void **state)
{
    (void)state;
    Host *host = host_open("");
    const double drop_m[4] = {3.3, 1.2, -5, 1}, eye_m[3] = {2.5, 1.1, -5.1};
    const double axes[3][3] = {{0, 0.6, 0.8}, {0, 0.8, -0.6}, {1, 0, 0}};
    studio_add_drop(host->studio, drop_m, (double[3]){0}, 0.008);
    ombro_overlay *overlay = &host->overlay;
    overlay->x = 30, overlay->y = 11, overlay->width = 200, overlay->height = 140;
    for (int round = 0; round < 4; round++) {
        const double scales[2] = {round == 1 ? 3.1 : round == 2 ? -1.3 : 2.1, 3};
        const double projection[4][4] = {
            {scales[0], 0, -0.3, 0}, {0, scales[1], 0.4, 0}, {0, 0, 1, -0.1}, {0, 0, 1, 0}};
        double clip[4] = {0}, *matrix = overlay->clip_from_world;
        for (int row = 0; row < 4; row++) {
            matrix[12 + row] = 100 * projection[row][3];
            for (int i = 0; i < 3; i++) {
                matrix[4 * i + row] = 0;
                for (int k = 0; k < 3; k++)
                    matrix[4 * i + row] += 100 * projection[row][k] * axes[k][i];
                matrix[12 + row] -= matrix[4 * i + row] * eye_m[i];
            }
            for (int i = 0; i < 4; i++)
                clip[row] += matrix[4 * i + row] * drop_m[i];
        }
        glClipControl(round == 3 ? GL_UPPER_LEFT : GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
        const double x_px = 30 + 100 * (1 + clip[0] / clip[3]),
                     y_px = HEIGHT - 11 - 70 * (1 + (round == 3 ? -1 : 1) * clip[1] / clip[3]);
        host_clear(host, 1, 1);
        host_overlay(host);
        double middle_px[2];
        const double area_px = M_PI * pow(0.004 / 0.8, 2) * 100 * fabs(scales[0]) * 70 * scales[1];
        assert_near(hidden_near(host, x_px, y_px, middle_px), area_px, 0.04 * area_px);
        assert_near(middle_px[0], x_px, 0.1);
        assert_near(middle_px[1], y_px, 0.1);
    }
    host_close(host);
}

static double srgb(double light)
{
    return light < 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055;
}

/* A grey of 128 in 255 is 21.6% of white. */
static void bytes_are_blended_as_light_and_dry_pixels_keep_theirs(void **state)
{
    (void)state;
    static float over_grey[HEIGHT][WIDTH][4];
    Host *host = host_open(SHOWER);
    host->overlay.exposure_s = 0.01;
    host_clear(host, 0.21586f, 1);
    host_overlay(host);
    memcpy(over_grey, host->pixels, sizeof over_grey);
    const GLenum formats[] = {GL_RGBA8, GL_SRGB8_ALPHA8, GL_RGBA8};
    for (int i = 0; i < 3; i++) {
        host_set_canvas(host, formats[i], GL_DEPTH24_STENCIL8, i == 2 ? 4 : 0);
        host_clear(host, 128 / 255.0f, 1);
        host_overlay(host);
        double bias = 0;
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++) {
                const double level = 255 * host->pixels[y][x][0],
                             expected = 255 * srgb(fmin(over_grey[y][x][0], 1));
                assert_near(level, expected, over_grey[y][x][0] == 0.21586f ? 0.01 : 1.01);
                bias += (level - expected) / PIXELS;
            }
        assert_near(bias, 0, 0.01);
    }
    host_set_canvas(host, GL_RGBA16, 0, 0);
    host->overlay.flags = OMBRO_OVERLAY_LINEAR;
    host_clear(host, 0.21586f, 1);
    host_overlay(host);
    for (int x = 0; x < WIDTH; x++)
        assert_near(host->pixels[9][x][0], fmin(over_grey[9][x][0], 1), 1e-4);
    host_close(host);
}

/* The scene has a pond and a pane, and the view a lens, so that every kind of pass runs. */
static void no_call_changes_their_state_or_depends_on_it(void **state)
{
    (void)state;
    static GlState theirs;
    static float plain[HEIGHT][WIDTH][4];
    static uint8_t colors[HEIGHT][WIDTH][4];
    Host *host =
        host_open(SHOWER "ground: {water: true, cell_m: 0.25}\n"
                         "objects: [{name: floor, shape: plane, position_m: [0, -0.4, 0]}]\n"
                         "ponds: [{name: pond, center_m: [0, -0.38, -1]}]\n"
                         "panes: [{name: pane, center_m: [0, 0, -1], size_m: [0.1, 0.1]}]");
    Studio *studio = host->studio;
    studio->view.aperture_m = 0.01;
    assert_ok(ombro_world_step(studio->world, &error));
    studio_shoot(studio);
    host_aim(host, -1, -0.02);
    host_clear(host, 0.5f, 1);
    host_overlay(host);
    memcpy(plain, host->pixels, sizeof plain);
    ombro_renderer_destroy(host->renderer);

    host_clear(host, 0.5f, 1);
    glUseProgram(host->program);
    glBindVertexArray(host->vertex_array);
    glNamedFramebufferReadBuffer(host->framebuffer, GL_NONE);
    disturb_gl_state();
    read_gl_state(&theirs);
    const ombro_renderer_options options = {sizeof options, OMBRO_RENDER_CURRENT_CONTEXT};
    ombro_renderer *renderer;
    char *report;
    assert_ok(ombro_renderer_create(studio->world, &options, &renderer, &error));
    assert_gl_state(&theirs);
    assert_ok(ombro_renderer_overlay(renderer, &host->overlay, &error));
    assert_gl_state(&theirs);
    assert_ok(ombro_renderer_draw(renderer, &studio->view, &error));
    assert_ok(ombro_renderer_read(renderer, "color", colors, sizeof colors, &error));
    assert_ok(ombro_renderer_report(renderer, &report, &error));
    ombro_free(report);
    assert_memory_equal(colors, studio->color, sizeof colors);
    studio_set(studio, "render.view", "depth");
    assert_ok(ombro_renderer_draw(
        renderer, &(ombro_view){sizeof(ombro_view), 0, 300, 100, {0}, {0, -1, -1}, .fov_y_deg = 50},
        &error));
    assert_ok(ombro_renderer_present(renderer, host->framebuffer, 0, 0, &error));
    assert_gl_state(&theirs);
    host->overlay.lag_s = 1;
    assert_fails(ombro_renderer_overlay(renderer, &host->overlay, &error), OMBRO_BAD_INPUT,
                 "lag_s");
    ombro_renderer_destroy(renderer);
    assert_gl_state(&theirs);

    GLint read_buffer;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, host->framebuffer);
    glGetIntegerv(GL_READ_BUFFER, &read_buffer);
    assert_int_equal(read_buffer, GL_NONE);
    glReadBuffer(GL_COLOR_ATTACHMENT0);
    host_read(host);
    assert_memory_equal(host->pixels, plain, sizeof plain);
    host->renderer = NULL;
    host_close(host);
}

#define CHECK_REFUSED(member, value, part)                                                      \
    do {                                                                                        \
        ombro_overlay overlay = host->overlay;                                                  \
        overlay.member = value;                                                                 \
        assert_fails(ombro_renderer_overlay(host->renderer, &overlay, &error), OMBRO_BAD_INPUT, \
                     part);                                                                     \
    } while (0)

static void bad_overlays_are_refused(void **state)
{
    (void)state;
    Host *host = host_open("");
    CHECK_REFUSED(size, 8, "sizeof(ombro_overlay)");
    CHECK_REFUSED(flags, 3, "choose one");
    CHECK_REFUSED(flags, 4, "0x4, which this release does not know");
    CHECK_REFUSED(reserved, 1, "reserved");
    CHECK_REFUSED(height, 0, "has pixels");
    CHECK_REFUSED(framebuffer, 4711, "not a complete one");
    CHECK_REFUSED(exposure_s, NAN, "exposure_s");
    CHECK_REFUSED(white_cd_m2, -1, "white_cd_m2");
    CHECK_REFUSED(clip_from_world[11], 0, "Orthographic");
    CHECK_REFUSED(clip_from_world[4], 0.5, "shear");
    CHECK_REFUSED(clip_from_world[13], NAN, "perspective");
    CHECK_REFUSED(clip_from_world[0], 100, "aspect");
    CHECK_REFUSED(clip_from_world[14], 0, "near plane");
    assert_fails(ombro_renderer_overlay(host->studio->renderer, &host->overlay, &error),
                 OMBRO_BAD_INPUT, "CURRENT_CONTEXT");
    host_set_canvas(host, GL_RGBA8UI, 0, 0);
    CHECK_REFUSED(flags, 0, "must hold colours");
    host_close(host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_overlay_is_the_rain_of_our_own_picture),
        cmocka_unit_test(their_depth_hides_drops_however_it_is_laid_out),
        cmocka_unit_test(a_drop_lies_where_their_matrix_puts_it),
        cmocka_unit_test(bytes_are_blended_as_light_and_dry_pixels_keep_theirs),
        cmocka_unit_test(no_call_changes_their_state_or_depends_on_it),
        cmocka_unit_test(bad_overlays_are_refused)};
    return can_draw() ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
