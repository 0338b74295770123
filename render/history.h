/* Time in the renderer. A turn draws the scenery once, and may use what the turn before has left. A
 * continued view takes one turn a picture. Any other starts afresh and takes a fixed number, all of
 * the same world, so that it does not depend on earlier pictures. Upscaled scenery is for slow
 * machines: while its view stands still, three pictures share a turn, and each has its own rain. */
#pragma once

#include "render/layout.h"
#include "render/storage.h"

#include <ombro/render.h>

typedef struct History {
    struct Frame frame; /* of the turn before */
    double eye_m[3];
    uint64_t digest;
    bool is_whole;
    int turns;         /* of this picture */
    bool sees, shades; /* whether it takes the first half of a turn, and the second; or neither */
} History;

/* Sets how many turns this picture takes, and the frame's flags, once it has its features. */
void history_begin(ombro_renderer *renderer, const ombro_view *view);

/* Sets the frame for a turn of this picture, counted from 0. */
void history_turn(ombro_renderer *renderer, const ombro_view *view, int turn);

/* Takes the jitter out of the frame, for the passes that follow the scenery's. */
void history_settle(ombro_renderer *renderer);
