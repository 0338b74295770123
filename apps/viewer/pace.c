#include "apps/viewer/pace.h"

#include "apps/cli/graphics.h"

#include <math.h>
#include <string.h>

static const double COUNTING_S = 1;
static const double SLOWED_SPEED = 0.9;

/* After a stall, such as a dragged window's, the rain goes on rather than jumps. */
static const double MAX_ADVANCE_S = 0.5;

static void count_frame(Pace *pace, double wall_s, double simulated_s)
{
    pace->counted.wall_s += wall_s;
    pace->counted.simulated_s += simulated_s;
    pace->counted.frames += 1;
    if (pace->counted.wall_s < COUNTING_S)
        return;
    pace->speed = pace->counted.simulated_s / pace->counted.wall_s;
    pace->frames_per_s = pace->counted.frames / pace->counted.wall_s;
    memset(&pace->counted, 0, sizeof pace->counted);
}

/* Waiting for each step keeps a GPU's queue from growing without bound. */
static ombro_status step_to(Pace *pace, ombro_world *world, double time_s, double budget_s,
                            ombro_error *error)
{
    const double deadline_s = clock_s() + budget_s;
    const uint64_t steps = steps_for_time(world, time_s);
    ombro_status status = OMBRO_OK;
    while (!status && ombro_world_steps(world) < steps) {
        status = ombro_world_step(world, error);
        status = status ? status : ombro_world_wait(world, error);
        if (clock_s() > deadline_s)
            break;
    }
    pace->time_s = ombro_world_steps(world) < steps ? ombro_world_time_s(world) : time_s;
    return status;
}

ombro_status pace_advance(Pace *pace, ombro_world *world, double elapsed_s, double budget_s,
                          double end_s, ombro_error *error)
{
    const double before_s = pace->time_s;
    if (pace->is_paused) {
        const double time_s =
            ombro_world_time_s(world) + pace->steps_asked * world_number(world, "sim.dt_s");
        const bool is_asked = pace->steps_asked > 0;
        pace->steps_asked = 0;
        return is_asked ? step_to(pace, world, fmin(time_s, end_s), INFINITY, error) : OMBRO_OK;
    }
    const double time_s = fmin(before_s + fmin(elapsed_s, MAX_ADVANCE_S), end_s);
    const ombro_status status = step_to(pace, world, time_s, budget_s, error);
    count_frame(pace, elapsed_s, pace->time_s - before_s);
    return status;
}

bool pace_is_slowed(const Pace *pace)
{
    return pace->frames_per_s > 0 && pace->speed < SLOWED_SPEED;
}
