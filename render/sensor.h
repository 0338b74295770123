/* The camera's own pixels, and the frame that is drawn for them: sensor.glsl has the method. */
#pragma once

#include "render/layout.h"
#include "sim/base/error.h"

#include <ombro/render.h>

typedef struct Sensor {
    SensorSetup setup;
    vec2 frame_center_px; /* without jitter */
    bool is_warped;
    bool has_blind_pixels; /* through which the lens shows nothing */
} Sensor;

/* The view's lens at its size, which for fov_y_deg is a plain one. */
ombro_status sensor_lens(const ombro_view *view, ombro_lens *lens, ombro_error *error);

/* Sets the frame's size, focal length and centre. Unless it `may_warp`, it leaves out the
 * distortion and makes the pixels square. */
Sensor sensor_fit(const ombro_lens *lens, bool may_warp, struct Frame *frame);
