#include "render/sensor.h"

#include "sim/base/lens.h"

#include <tgmath.h>

#include "render/shaders/distortion.h"

enum { BORDER_POINTS = 64, COEFFICIENTS = 8, FISHEYE_COEFFICIENTS = 4 };

/* The frame is so much finer than the sensor's middle, so that warping does not soften the picture,
 * unless it would then have more than so many times its pixels. */
static const float FINENESS = 1.5f, MOST_PIXELS = 6, MOST_SIDE_PX = 16000;

/* 75 degrees from the axis. One flat frame cannot hold much more. */
static const float WIDEST_SLOPE = 3.732f;

static const float BORDER_PX = 2, NEGLIGIBLE_PX = 0.02f;

static ombro_status check_lens(const ombro_lens *lens, ombro_error *error)
{
    const int known = lens->model == OMBRO_LENS_FISHEYE ? FISHEYE_COEFFICIENTS : COEFFICIENTS;
    bool is_sound = (lens->model == OMBRO_LENS_BROWN || lens->model == OMBRO_LENS_FISHEYE) &&
                    !lens->reserved && lens->width >= 0 && lens->height >= 0 &&
                    !lens->width == !lens->height;
    for (int i = 0; i < 2; i++)
        is_sound &=
            lens->focal_px[i] >= 1 && lens->focal_px[i] <= 1e7 && fabs(lens->center_px[i]) <= 1e7;
    for (int i = 0; i < (int)COUNT_OF(lens->distortion); i++)
        is_sound &= fabs(lens->distortion[i]) <= (i < known ? 1e6 : 0);
    return is_sound ? OMBRO_OK
                    : FAIL(error, OMBRO_BAD_INPUT,
                           "the lens needs a known model, focal lengths from 1 to 1e7 px, a finite "
                           "centre, and no more coefficients of distortion than its model has");
}

ombro_status sensor_lens(const ombro_view *view, ombro_lens *lens, ombro_error *error)
{
    const int32_t size[2] = {view->width, view->height};
    *lens = view->lens;
    if (lens->focal_px[0] == 0 && lens->focal_px[1] == 0) {
        const double focal_px = 0.5 * view->height / tan(view->fov_y_deg * M_PI / 360);
        *lens = (ombro_lens){.width = size[0],
                             .height = size[1],
                             .focal_px = {focal_px, focal_px},
                             .center_px = {(size[0] - 1) / 2.0, (size[1] - 1) / 2.0}};
        return OMBRO_OK;
    }
    TRY(check_lens(lens, error));
    return lens_resize(lens, size[0], size[1], error);
}

/* A fitted polynomial holds only until it stops rising. */
static float most_slope(Distortion lens)
{
    enum { STEPS = 1000 };
    float before = 0;
    lens.p1 = lens.p2 = 0;
    for (int i = 1; i <= STEPS; i++) {
        const float step = WIDEST_SLOPE / STEPS,
                    seen = distorted(lens, (Slopes){(float)i * step, 0}).x;
        if (!(seen - before > 0.02f * step && seen - before < 50 * step))
            return (float)(i > 1 ? i - 1 : 1) * step;
        before = seen;
    }
    return WIDEST_SLOPE;
}

static Distortion distortion_of(const ombro_lens *lens)
{
    float k[COEFFICIENTS];
    for (int i = 0; i < COEFFICIENTS; i++)
        k[i] = (float)lens->distortion[i];
    Distortion distortion = {.k1 = k[0], .k2 = k[1], .k3 = k[2], .k4 = k[3], .is_fisheye = true};
    if (lens->model == OMBRO_LENS_BROWN)
        distortion = (Distortion){k[0], k[1], k[4], k[5], k[6], k[7], k[2], k[3], false, 0, 0, 0};
    distortion.most_slope = most_slope(distortion);
    return distortion;
}

static bool is_plain(const ombro_lens *lens)
{
    const double reach_px = fabs(lens->center_px[0]) + fabs(lens->width - lens->center_px[0]);
    bool is_same = lens->model == OMBRO_LENS_BROWN &&
                   fabs(lens->focal_px[0] / lens->focal_px[1] - 1) * reach_px < NEGLIGIBLE_PX;
    for (int i = 0; i < COEFFICIENTS; i++)
        is_same &= lens->distortion[i] == 0;
    return is_same;
}

/* The frame holds the rays of the sensor's border. */
static void fit_warp(Sensor *sensor, struct Frame *frame)
{
    const SensorSetup *own = &sensor->setup;
    vec2 low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (int i = 0; i < 4 * (BORDER_POINTS + 1); i++) {
        const int point = i / 4;
        const float along = (float)point / BORDER_POINTS, side = (float)(i & 1);
        const Slopes seen = {
            ((i & 2 ? along : side) * (float)own->width - own->center_px[0]) / own->focal_px[0],
            ((i & 2 ? side : along) * (float)own->height - own->center_px[1]) / own->focal_px[1]};
        const Slopes ray = undistorted(own->distortion, seen),
                     back = distorted(own->distortion, ray);
        glm_vec2_minv(low, (vec2){ray.x, ray.y}, low);
        glm_vec2_maxv(high, (vec2){ray.x, ray.y}, high);
        sensor->has_blind_pixels |= hypot(back.x - seen.x, back.y - seen.y) * own->focal_px[0] > 1;
    }
    const vec2 span = {fmax(high[0] - low[0], 1e-7f), fmax(high[1] - low[1], 1e-7f)};
    frame->focal_px =
        fmin(fmin(FINENESS * fmax(own->focal_px[0], own->focal_px[1]),
                  sqrt(MOST_PIXELS * (float)own->width * (float)own->height / (span[0] * span[1]))),
             MOST_SIDE_PX / fmax(span[0], span[1]));
    frame->width = (int)ceil(span[0] * frame->focal_px + 2 * BORDER_PX);
    frame->height = (int)ceil(span[1] * frame->focal_px + 2 * BORDER_PX);
    for (int i = 0; i < 2; i++)
        frame->center_px[i] = BORDER_PX - low[i] * frame->focal_px;
}

Sensor sensor_fit(const ombro_lens *lens, bool may_warp, struct Frame *frame)
{
    Sensor sensor = {.setup = {.distortion.most_slope = 1e6f,
                               .focal_px = {(float)lens->focal_px[1], (float)lens->focal_px[1]},
                               .center_px = {(float)(lens->center_px[0] + 0.5),
                                             (float)(lens->center_px[1] + 0.5)},
                               .width = lens->width,
                               .height = lens->height},
                     .is_warped = may_warp && !is_plain(lens)};
    frame->width = lens->width;
    frame->height = lens->height;
    frame->focal_px = sensor.setup.focal_px[1];
    glm_vec2_copy(sensor.setup.center_px, frame->center_px);
    if (sensor.is_warped) {
        sensor.setup.focal_px[0] = (float)lens->focal_px[0];
        sensor.setup.distortion = distortion_of(lens);
        fit_warp(&sensor, frame);
    }
    glm_vec2_copy(frame->center_px, sensor.frame_center_px);
    return sensor;
}
