#include "sim/base/lens.h"

#include <math.h>

ombro_status lens_resize(ombro_lens *lens, int32_t width, int32_t height, ombro_error *error)
{
    const double scales[2] = {lens->width ? (double)width / lens->width : 1,
                              lens->height ? (double)height / lens->height : 1};
    /* Either side may have been rounded. */
    if (fabs(scales[0] / scales[1] - 1) > 1.0 / width + 1.0 / height)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "the calibration is for %d x %d pixels, and a picture of %d x %d has another "
                    "shape; give the calibration that goes with it, or a size of that shape",
                    lens->width, lens->height, width, height);
    for (int i = 0; i < 2; i++) {
        lens->focal_px[i] *= scales[i];
        lens->center_px[i] += (lens->center_px[i] + 0.5) * (scales[i] - 1);
    }
    lens->width = width;
    lens->height = height;
    return OMBRO_OK;
}

/* Driving sets often have their sky cut off, so the height may be anywhere in the picture. */
ombro_status lens_check_center(const ombro_lens *lens, int32_t width, int32_t height,
                               ombro_error *error)
{
    const double *center = lens->center_px;
    if (lens->width > 0 || !(lens->focal_px[0] > 0) ||
        (center[0] > 0.25 * width && center[0] < 0.75 * width && center[1] > -0.5 &&
         center[1] < height))
        return OMBRO_OK;
    return FAIL(
        error, OMBRO_BAD_INPUT,
        "the calibration has no size, and its principal point (%.1f, %.1f) is far from the "
        "middle of a picture of %d x %d; give the one that goes with it, or one with a size",
        center[0], center[1], width, height);
}
