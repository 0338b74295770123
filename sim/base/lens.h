/* Fitting a calibration to a picture's size. */
#pragma once

#include "sim/base/error.h"

/* Scales a lens that has a size, unless the shapes differ. */
ombro_status lens_resize(ombro_lens *lens, int32_t width, int32_t height, ombro_error *error);

/* A lens without a size is refused if its principal point says that it is another picture's. */
ombro_status lens_check_center(const ombro_lens *lens, int32_t width, int32_t height,
                               ombro_error *error);
