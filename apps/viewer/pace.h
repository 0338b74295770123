/* The viewer's clock. It only decides when the world's fixed steps are taken, so the world is the
 * same at any frame rate. Where steps take too long, the clock slows. */
#pragma once

#include <stdbool.h>

typedef struct Pace {
    double time_s;      /* of the picture; the world is at most one step ahead */
    double goal_s;      /* of the next picture */
    double speed;       /* simulated seconds in a second */
    double usual_speed; /* of the open scene */
    bool is_paused, is_step_asked;

    struct {
        double start_s, frames, fps, speed;
    } beat; /* of pictures at a fixed rate, whose times are not sums so that they do not drift */

    double reached_speed, frames_per_s; /* over the last second or so */
    struct {
        double wall_s, simulated_s;
        int frames;
    } counted;
} Pace;

/* Starts afresh from a time. */
void pace_jump(Pace *pace, double time_s);

/* Sets the goal: by the wall clock if `fps` is 0, and else once the last one is reached. */
void pace_aim(Pace *pace, double elapsed_s, double fps);

/* Notes how far the world has come in that time. */
void pace_reach(Pace *pace, double time_s, double elapsed_s);

bool pace_is_slowed(const Pace *pace);
