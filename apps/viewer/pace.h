/* The viewer's clock. It only decides when the world's fixed steps are taken, so the world is the
 * same at any frame rate. Where steps take too long, the clock slows. */
#pragma once

#include <ombro/ombro.h>

#include <stdbool.h>

typedef struct Pace {
    double time_s; /* of the picture; the world is at most one step ahead */
    bool is_paused;
    int steps_asked; /* single steps still to take */

    double speed, frames_per_s; /* over the last second or so; speed 1 is real time */
    struct {
        double wall_s, simulated_s;
        int frames;
    } counted;
} Pace;

/* Moves on by `elapsed_s`, but not past `end_s`, and stops stepping after about `budget_s`. */
ombro_status pace_advance(Pace *pace, ombro_world *world, double elapsed_s, double budget_s,
                          double end_s, ombro_error *error);

bool pace_is_slowed(const Pace *pace);
