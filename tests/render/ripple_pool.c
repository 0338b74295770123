#include "tests/render/ripple_pool.h"

#include <jansson.h>
#include <stdio.h>

Studio *pool_open(const char *more)
{
    char scene[2048];
    snprintf(
        scene, sizeof scene,
        "domain: {min_m: [-2.3, 0, -0.3], max_m: [4, 1, 0.3]}\n"
        "ground: {cell_m: 0.04}\n"
        "sky: {luminance_cd_m2: [600, 600, 600]}\n"
        "materials: [{name: slick, like: plastic, advancing_deg: 170, receding_deg: 170}]\n"
        "objects:\n"
        "  - {name: lake, shape: plane, material: water}\n"
        "  - {name: roof, shape: plane, size_m: [8, 8], position_m: [6, 0.6, 0]}\n"
        "  - {name: trays, shape: plane, size_m: [0.96, 2], position_m: [-2.02, 0.1, 0], "
        "material: slick}\n"
        "  - {name: ridge, shape: box, size_m: [0.06, 0.006, 2], position_m: [-2.03, 0.103, 0],"
        " material: slick}\n"
        "ponds: [{name: trays, center_m: [-2.02, 0.103, 0], size_m: [0.96, 2]}]\n"
        "render: {ev100: 10, glare: 0, samples: 1%s}",
        more);
    return studio_open(scene);
}

void look_down(Studio *studio, double x_m, double y_m, double z_m, double pixel_m)
{
    const double height_m = fmax(0.45, 100 * pixel_m);
    memcpy(studio->view.position_m, (double[]){x_m, y_m + height_m, z_m + 2e-4 * height_m},
           sizeof(double[3]));
    memcpy(studio->view.look_at_m, (double[]){x_m, y_m, z_m}, sizeof(double[3]));
    studio_zoom(studio, height_m / pixel_m);
}

const Field *shoot_field(Studio *studio)
{
    static Field field;
    ombro_renderer *renderer = studio->renderer;
    assert_ok(ombro_renderer_draw(renderer, &studio->view, &error));
    assert_ok(
        ombro_renderer_read(renderer, "ripple_height", field.height, sizeof field.height, &error));
    assert_ok(
        ombro_renderer_read(renderer, "ripple_slope", field.slope, sizeof field.slope, &error));
    assert_ok(ombro_renderer_read(renderer, "ripple_variance", field.variance,
                                  sizeof field.variance, &error));
    return &field;
}

void dent(Studio *studio, double x_m, double y_m, double z_m, double radius_m, double amplitude_m)
{
    const ombro_disturbance point = {
        sizeof point, OMBRO_DISTURB_POINTS, 1, (double[]){x_m, y_m, z_m},
        radius_m,     amplitude_m,          0, 0};
    uint64_t started = 0;
    assert_ok(ombro_world_disturb(studio->world, &point, &started, &error));
    assert_int_equal(started, 1);
}

void wait_s(Studio *studio, double time_s)
{
    for (long step = lround(time_s / 0.01); step > 0; step--)
        assert_ok(ombro_world_step(studio->world, &error));
}

double picture_count(Studio *studio, const char *name)
{
    char *text = NULL;
    assert_ok(ombro_renderer_report(studio->renderer, &text, &error));
    json_t *report = json_loads(text, 0, NULL);
    assert_true(json_is_integer(json_object_get(report, name)));
    const double count = json_number_value(json_object_get(report, name));
    json_decref(report);
    ombro_free(text);
    return count;
}

Studio *calm_pool(void **state)
{
    Studio *studio = *state;
    for (double live = 1; live > 0; wait_s(studio, 0.1))
        assert_ok(ombro_world_measure(studio->world, "ripples.live", &live, &error));
    studio->view.lag_s = studio->view.exposure_s = 0;
    look_down(studio, MID_X * PIXEL_M, 0, 0, PIXEL_M);
    return studio;
}

double mean_square(const Field *field, int first_x, int end_x, double *resolved)
{
    double sums[2] = {0};
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = first_x; x < end_x; x++) {
            sums[0] += pow(field->slope[y][x][0], 2) + pow(field->slope[y][x][1], 2);
            sums[1] += field->variance[y][x];
        }
    }
    if (resolved)
        *resolved = sums[0] / (sums[0] + sums[1]);
    return (sums[0] + sums[1]) / (HEIGHT * (end_x - first_x));
}

enum { WAVENUMBERS = 200 };

/* What is left of a standing wave, by the dispersion relation and the damping of docs/ripples.md.
 */
static double swing(double k, double depth_m, double age_s)
{
    const double viscosity = 1.002e-3 / 998.2, kh = fmin(k * depth_m, 50);
    const double frequency = sqrt((9.80665 * k + 0.0728 / 998.2 * k * k * k) * tanh(kh));
    const double damping = 2 * viscosity * k * k + k * sqrt(viscosity * frequency / 2) *
                                                       (0.25 / tanh(kh) + 1 / sinh(2 * kh));
    return cos(frequency * age_s) * exp(-damping * age_s);
}

Profile expected_profile(Hollow hollow, double step_m)
{
    /* The start is a sum of products of g = exp(-u^2) and u^2 g along x and z. */
    const double a = hollow.radius_m, step_k = 7.5 / a / WAVENUMBERS;
    double plain[WAVENUMBERS] = {0}, squared[WAVENUMBERS] = {0};
    for (int i = 0; i < WAVENUMBERS; i++) {
        for (int n = -50; n <= 50; n++) {
            const double u = 0.1 * n,
                         part = exp(-u * u) * cos((i + 0.5) * step_k * a * u) * 0.1 * a;
            plain[i] += part;
            squared[i] += part * u * u;
        }
    }
    Profile profile = {0};
    const double cell = step_k * step_k / (M_PI * M_PI);
    for (int i = 0; i < WAVENUMBERS; i++) {
        const double along = (i + 0.5) * step_k;
        double sum = 0;
        for (int j = 0; j < WAVENUMBERS; j++) {
            const double k = hypot(along, (j + 0.5) * step_k);
            const double size =
                hollow.amplitude_m * swing(k, hollow.depth_m, hollow.age_s) *
                (squared[i] * plain[j] + plain[i] * squared[j] - plain[i] * plain[j]);
            sum += size * exp(-0.5 * pow(k * hollow.blur_m, 2)) * cell;
            profile.slope_area_m2 += size * size * k * k * cell;
        }
        for (int x = 0; x < WIDTH; x++) {
            profile.height[x] += sum * cos(along * x * step_m);
            profile.slope[x] -= sum * along * sin(along * x * step_m);
        }
    }
    return profile;
}
