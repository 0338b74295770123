/* When the pictures of `ombro render` are taken. */
#pragma once

#include "apps/cli/graphics.h"

enum { MAX_FRAMES = 1000000 };

#define MAX_START_S 1e7

typedef struct Timing {
    double start_s, fps, speed;
    int frame_count;
    bool has_start;
} Timing;

#define USUAL_TIMING ((Timing){.fps = 30, .speed = 1, .frame_count = 1})

/* Both complain, and return false, if an option is bad. The first changes only what is given. */
bool read_timing(const Arguments *arguments, Timing *timing);

/* The scene's render.speed, which --speed overrules. */
double usual_speed(const ombro_scene *scene);

/* `source` is what the world came from. */
bool settle_start(Timing *timing, const ombro_world *world, const char *source);

double frame_time_s(const Timing *timing, int frame);

/* How far a shoot has come with so many pictures, counting the steps from `first_step`. */
double share_shot(const Timing *timing, const ombro_world *world, uint64_t first_step, int frames);

/* Takes one step and waits for it, if a picture at that time needs one more. */
ombro_status step_towards(ombro_world *world, double time_s, bool *has_arrived, ombro_error *error);

/* For a world that has arrived. It keeps the view's flags and, unless that is 0, its size. */
ombro_status aim_view(const ombro_world *world, const char *camera, double time_s, ombro_view *view,
                      ombro_error *error);
