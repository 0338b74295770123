/* A picture taken apart, for OMBRO_VIEW_LAYERS. It is drawn several times under the same light,
 * with less and less of the rain, and export.comp takes the differences. */
#pragma once

#include "render/storage.h"

#include <ombro/render.h>

typedef struct Parts {
    int sizes[4];                          /* of the frame, and of the sensor */
    GLuint scenery, transmittances;        /* of the frame's size */
    GLuint clear_air, hazy_air, rainy_air; /* see CLEAR_AIR_UNIT; of the sensor's size */
    GLuint mattes, clear_picture;          /* likewise */
    bool is_wanted;                        /* by this picture */
} Parts;

ombro_status parts_fit(ombro_renderer *renderer, ombro_error *error);
void parts_destroy(Parts *parts);

/* In this order: before the picture's turns; before its RAIN_PASSES; with the drawer of its
 * SENSOR_PASSES, after them; and at the end. */
void parts_draw_clear(ombro_renderer *renderer, const ombro_view *view);
void parts_draw_air(ombro_renderer *renderer);
void parts_finish(ombro_renderer *drawer);
void parts_draw_mattes(const ombro_renderer *renderer);
