/* Moving through time: by a world's steps, or by a trace's frames. */
#include "apps/viewer/state.h"

#include <math.h>

/* A film has a fixed rate, whatever --fps says. */
static double fixed_fps(const Viewer *viewer)
{
    return viewer->outputs.is_filming ? viewer->outputs.film_fps : viewer->options->fps;
}

static size_t last_frame(const Viewer *viewer)
{
    return ombro_trace_reader_frames(viewer->session.reader) - 1;
}

/* A damaged frame pauses the trace, and leaves the others to be shown. */
static void show_frame(Viewer *viewer, size_t frame)
{
    if (frame == viewer->frame)
        return;
    ombro_error error;
    const char *key;
    json_t *value;
    ombro_world *world = viewer->session.world;
    ombro_status status = ombro_trace_reader_show(viewer->session.reader, frame, world, &error);
    json_object_foreach(viewer->looks, key, value)
    {
        status = status ? status : ombro_world_set(world, key, json_string_value(value), &error);
    }
    viewer->frame = frame;
    viewer->picture.is_stale = true;
    measures_outdate(&viewer->measures);
    if (!succeeds(viewer, status ? status : follow_update(viewer, &error), &error))
        viewer->pace.is_paused = true;
}

void clock_seek(Viewer *viewer, size_t frame)
{
    show_frame(viewer, frame);
    pace_jump(&viewer->pace, ombro_world_time_s(viewer->session.world));
}

void clock_pause(Viewer *viewer, bool is_paused)
{
    if (!is_paused && viewer->session.reader && viewer->frame == last_frame(viewer))
        clock_seek(viewer, 0);
    viewer->pace.is_paused = is_paused;
    viewer->picture.is_stale = true;
}

void clock_step(Viewer *viewer, int direction)
{
    clock_pause(viewer, true);
    if (!viewer->session.reader)
        viewer->pace.is_step_asked = direction > 0;
    else if (viewer->frame != (direction > 0 ? last_frame(viewer) : 0))
        clock_seek(viewer, direction > 0 ? viewer->frame + 1 : viewer->frame - 1);
}

/* Waiting for each step keeps a GPU's queue from growing without bound. */
static ombro_status step_to(Viewer *viewer, uint64_t steps, double budget_s, ombro_error *error)
{
    ombro_world *world = viewer->session.world;
    const double deadline_s = clock_s() + budget_s;
    ombro_status status = OMBRO_OK;
    while (!status && ombro_world_steps(world) < steps) {
        const double started_s = clock_s();
        status = listening_prepare_step(viewer, error);
        status = status ? status : measures_step(&viewer->measures, world, error);
        status = status ? status : ombro_world_wait(world, error);
        status = status ? status : follow_update(viewer, error);
        if (status == OMBRO_OK)
            record_trace(viewer);
        /* The next step would take about as long. */
        if (2 * clock_s() - started_s > deadline_s || viewer->pace.is_paused)
            break;
    }
    return status;
}

ombro_status clock_take_step(Viewer *viewer, ombro_error *error)
{
    ombro_world *world = viewer->session.world;
    viewer->pace.is_step_asked = false;
    const ombro_status status = step_to(viewer, ombro_world_steps(world) + 1, 0, error);
    pace_jump(&viewer->pace, ombro_world_time_s(world));
    viewer->picture.is_stale = true;
    return status;
}

static void play(Viewer *viewer, double elapsed_s)
{
    Pace *pace = &viewer->pace;
    /* Frames lie at whole steps, which a sum of times may just miss. */
    const double rounding_s = 1e-7 * world_number(viewer->session.world, "sim.dt_s");
    show_frame(viewer,
               ombro_trace_reader_frame_at(viewer->session.reader, pace->goal_s + rounding_s));
    pace_reach(pace, pace->goal_s, elapsed_s);
    if (viewer->frame != last_frame(viewer))
        return;
    pace->is_paused = true;
    if (isfinite(viewer->options->end_s))
        glfwSetWindowShouldClose(viewer->window, GLFW_TRUE);
}

ombro_status clock_advance(Viewer *viewer, double elapsed_s, double budget_s, ombro_error *error)
{
    Pace *pace = &viewer->pace;
    ombro_world *world = viewer->session.world;

    if (pace->is_paused || viewer->outputs.is_frame_due)
        return OMBRO_OK;
    pace_aim(pace, elapsed_s, fixed_fps(viewer));
    pace->goal_s = fmin(pace->goal_s, viewer->options->end_s);
    ombro_status status = OMBRO_OK;
    if (viewer->session.reader) {
        play(viewer, elapsed_s);
    } else {
        const uint64_t steps = steps_for_time(world, pace->goal_s);
        status = step_to(viewer, steps, budget_s, error);
        pace_reach(pace,
                   ombro_world_steps(world) < steps ? ombro_world_time_s(world) : pace->goal_s,
                   elapsed_s);
        viewer->picture.is_stale |= !clock_is_behind(viewer);
    }
    viewer->outputs.is_frame_due = viewer->outputs.is_filming && pace->time_s >= pace->goal_s;
    viewer->is_panel_stale = true;
    return status;
}

bool clock_is_behind(const Viewer *viewer)
{
    return fixed_fps(viewer) > 0 && !viewer->pace.is_paused &&
           viewer->pace.time_s < viewer->pace.goal_s;
}

double clock_shown_s(const Viewer *viewer)
{
    return viewer->session.reader ? ombro_world_time_s(viewer->session.world) : viewer->pace.time_s;
}

Line clock_time_text(const Viewer *viewer)
{
    const double tick_s =
        fmin(world_number(viewer->session.world, "sim.dt_s"), 0.1 * viewer->pace.speed);
    return line_of("%.*f s", (int)fmax(2, ceil(-log10(tick_s) - 1e-9)), clock_shown_s(viewer));
}

Line clock_state_text(const Viewer *viewer)
{
    const Pace *pace = &viewer->pace;
    if (pace->is_paused)
        return line_of("paused");
    if (pace_is_slowed(pace))
        return line_of("%.1f fps, slowed to %.2g x", pace->frames_per_s, pace->reached_speed);
    return pace->frames_per_s > 0 ? line_of("%.0f fps", pace->frames_per_s) : line_of("running");
}
