#include "apps/cli/timing.h"

#include "apps/cli/film.h"

#include <math.h>

/* Roughly how many steps take as long as a picture, for the progress bar. */
static const double STEPS_PER_PICTURE = 10;

static bool read_frame_count(const Arguments *arguments, Timing *timing)
{
    if (!option_text(arguments, "--duration"))
        return option_integer(arguments, "--frames", 1, MAX_FRAMES, &timing->frame_count);
    double duration_s = 0;
    if (option_text(arguments, "--frames")) {
        say("--frames and --duration both give the number of pictures; keep one");
        return false;
    }
    if (!option_number(arguments, "--duration", 0, MAX_FRAMES * timing->speed / timing->fps,
                       &duration_s))
        return false;
    timing->frame_count = (int)fmax(round(duration_s * timing->fps / timing->speed), 1);
    return true;
}

bool read_timing(const Arguments *arguments, Timing *timing)
{
    timing->has_start |= option_text(arguments, "--start") != NULL;
    return option_number(arguments, "--start", 0, MAX_START_S, &timing->start_s) &&
           read_film_rate(arguments, &timing->fps, &timing->speed) &&
           read_frame_count(arguments, timing);
}

double usual_speed(const ombro_scene *scene)
{
    double speed = 1;
    ombro_scene_get_numbers(scene, "render.speed", &speed, 1, NULL);
    return speed;
}

/* A picture can look back within the last step, but no further. */
bool settle_start(Timing *timing, const ombro_world *world, const char *source)
{
    const double now_s = ombro_world_time_s(world);
    if (!timing->has_start)
        timing->start_s = ombro_source_of(source) == OMBRO_SOURCE_SNAPSHOT
                              ? now_s
                              : world_number(world, "render.start_s");
    if (steps_for_time(world, timing->start_s) >= ombro_world_steps(world) || !timing->has_start)
        return true;
    say("--start is %g s, but %s was saved at %.10g s; give that time or a later one",
        timing->start_s, source, now_s);
    return false;
}

double frame_time_s(const Timing *timing, int frame)
{
    return film_time_s(timing->start_s, frame, timing->fps, timing->speed);
}

double share_shot(const Timing *timing, const ombro_world *world, uint64_t first_step, int frames)
{
    const uint64_t last_step = steps_for_time(world, frame_time_s(timing, timing->frame_count - 1));
    return ((double)(ombro_world_steps(world) - first_step) + STEPS_PER_PICTURE * frames) /
           ((double)(last_step - first_step) + STEPS_PER_PICTURE * timing->frame_count);
}

ombro_status step_towards(ombro_world *world, double time_s, bool *has_arrived, ombro_error *error)
{
    *has_arrived = ombro_world_steps(world) >= steps_for_time(world, time_s);
    if (*has_arrived)
        return OMBRO_OK;
    const ombro_status status = ombro_world_step(world, error);
    return status ? status : ombro_world_wait(world, error);
}

ombro_status aim_view(const ombro_world *world, const char *camera, double time_s, ombro_view *view,
                      ombro_error *error)
{
    view->lag_s = fmax(ombro_world_time_s(world) - time_s, 0);
    return ombro_view_at(world, camera, time_s, view, error);
}
