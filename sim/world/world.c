/* Making and destroying a world. */
#include "sim/world/world.h"

#include "sim/arrays/lender.h"
#include "sim/base/abi.h"
#include "sim/base/text.h"
#include "sim/wakes/wakes.h"
#include "sim/world/weather_tables.h"

#include <stdlib.h>

const char *ombro_version(void)
{
    return OMBRO_VERSION;
}
void ombro_free(void *text)
{
    free(text);
}

ombro_status world_status(const ombro_world *world, ombro_error *error)
{
    if (!world->backend->failure[0])
        return world->ranks.status
                   ? FAIL(error, world->ranks.status, "%s", world->ranks.error.message)
                   : OMBRO_OK;
    if (world->backend->is_out_of_memory)
        return FAIL(error, OMBRO_NO_MEMORY,
                    "%s has run out of memory; lower sim.max_particles, or end what else uses it",
                    world->backend->device_name);
    return FAIL(error, OMBRO_DEVICE_ERROR, "%s failed: %s; `ombro doctor` checks the device",
                world->backend->device_name, world->backend->failure);
}

ombro_status world_refuse_shown(const ombro_world *world, const char *deed, ombro_error *error)
{
    return world->is_shown ? FAIL(error, OMBRO_BAD_INPUT,
                                  "a world that shows a frame of a trace cannot %s; replay the "
                                  "trace in a new one",
                                  deed)
                           : OMBRO_OK;
}

Vec3 world_local_point(const ombro_world *world, const double point_m[3])
{
    const double *origin_m = world->origin_m;
    return v3((float)(point_m[0] - origin_m[0]), (float)(point_m[1] - origin_m[1]),
              (float)(point_m[2] - origin_m[2]));
}

static ombro_status read_options(const ombro_world_options *given, ombro_world_options *options,
                                 ombro_error *error)
{
    *options = (ombro_world_options){0};
    if (!given)
        return OMBRO_OK;
    TRY(CHECK_SIZE(given, ombro_world_options, error));
    *options = *given;
    if (options->backend < OMBRO_BACKEND_AUTO || options->backend > OMBRO_BACKEND_CPU ||
        options->device < 0 || options->threads < 0 || options->threads > MAX_CPU_THREADS)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "options need an ombro_backend, a device from 0 up, and 0 to %d threads",
                    MAX_CPU_THREADS);
    return OMBRO_OK;
}

static ombro_status start_backend(ombro_world *world, ombro_world_options options,
                                  ombro_error *error)
{
    char reason[256];
    if (options.backend != OMBRO_BACKEND_CPU) {
        world->backend = cuda_backend_create(options.device, reason);
        /* Whoever names a device other than the first does not want the CPU instead. */
        if (!world->backend && (options.backend == OMBRO_BACKEND_CUDA || options.device != 0))
            return FAIL(error, OMBRO_UNAVAILABLE,
                        "CUDA cannot be used: %s. Use --backend cpu, or see `ombro doctor`",
                        reason);
        if (!world->backend)
            notes_add(&world->notes, "running on the CPU: %s", reason);
    }
    if (!world->backend)
        world->backend = cpu_backend_create(options.threads);
    world->memory.backend = world->backend;
    return world->backend ? OMBRO_OK : FAIL_MEMORY(error);
}

/* Positions are floats, so a domain far from zero gets an origin of its own. */
static ombro_status place_domain(ombro_world *world, ombro_error *error)
{
    const Item *own = &world->scene->own;
    const Bounds domain = scene_domain(world->scene);
    double farthest_m = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double middle = (domain.min[axis] + domain.max[axis]) / 2,
                     size = domain.max[axis] - domain.min[axis];
        world->origin_m[axis] = fabs(middle) > fmax(64, size) ? 16 * round(middle / 16) : 0;
        farthest_m = fmax(farthest_m, fabs(middle - world->origin_m[axis]) + size / 2);
    }
    world->sim.domain_m =
        (Box){world_local_point(world, domain.min), world_local_point(world, domain.max)};
    const double resolution_m = ldexp(1, ilogb(farthest_m) - 23),
                 slow_step_m = 1 * world->sim.step_s;
    world->sim.closed_domain_m = box_grown(world->sim.domain_m, (float)(1e-5 + 4 * resolution_m));
    if (slow_step_m < 4 * resolution_m)
        return REFUSE(error, own, item_given(own, SIM_DT) ? SIM_DT : DOMAIN_MAX,
                      "leaves a drop at 1 m/s moving %.2g m a step, where positions are rounded to "
                      "%.2g m; make sim.dt_s at least %.1g s, or the domain smaller",
                      slow_step_m, resolution_m, 50 * resolution_m);
    const bool is_fixed = strcmp(item_text(own, RAIN_DISTRIBUTION), "fixed") == 0;
    const float smallest_m =
        1e-3f * (float)item_number(own, is_fixed ? RAIN_DIAMETER : RAIN_MIN_DIAMETER);
    const double slowest_step_m =
        slow_step_m * min_f(1, beard_speed(smallest_m, air_at(101325, 293.15f)));
    if (slowest_step_m < 50 * resolution_m)
        notes_add(&world->notes,
                  "positions are rounded to %.2g m in this domain, which can change the slowest "
                  "drops' speed by %.0f%%; a longer sim.dt_s or a smaller domain avoids that",
                  resolution_m, fmin(100, 50 * resolution_m / slowest_step_m));
    return OMBRO_OK;
}

static ombro_status build(ombro_world *world, const ombro_scene *scene, ombro_world_options options,
                          bool is_unspun, ombro_error *error)
{
    TRY(scene_copy(scene, &world->scene, error));
    TRY(scene_check(world->scene, error));
    TRY(ranks_join(world, options.ranks, error));
    TRY(start_backend(world, options, error));
    TRY(scene_resolve(world->scene, &world->scenery, &world->notes, error));
    TRY(frame_for_backend(world->scene, world->backend->cuda_device >= 0, error));
    world->sim.seed = (uint64_t)item_number(&world->scene->own, SIM_SEED);
    world->sim.step_s = item_number(&world->scene->own, SIM_DT);
    world->sim.dt_s = (float)world->sim.step_s;
    world->sim.gravity_m_s2 = gravity_of(&world->scene->own);
    if (has_record(&world->scenery.rain)) {
        TRY(measured_rain_admit(&world->scene->own, &world->scenery.rain, &world->notes, error));
        measured_rain_note_length(&world->scene->own, &world->scenery.rain, &world->notes);
    }
    TRY(world_find_spell(world, error));
    TRY(place_domain(world, error));
    TRY(world_size_pool(world, error));
    TRY(world_place_details(world, error));
    TRY(world_build_geometry(world, error));

    TRY(glass_start(world, error));
    TRY(world_allocate_pool(world, error));
    TRY(ground_start(world, error));
    TRY(ranks_compare_worlds(world, error));
    TRY(ranks_allocate_mail(world, error));
    moving_send(world, 1);
    TRY(world_start_weather(world, error));
    moving_recall(world, false);
    ground_set_air(world);
    if (!is_unspun)
        TRY(ground_spin_up(world, error));
    TRY(ripples_start(world, error));
    TRY(wakes_start(world, error));
    TRY(resolved_start(world, is_unspun, error));
    TRY(collisions_start(world, error));
    TRY(scene_copy(world->scene, &world->first_scene, error));
    return ombro_world_wait(world, error);
}

ombro_status world_create(const ombro_scene *scene, const ombro_world_options *options,
                          bool is_unspun, ombro_world **world, ombro_error *error)
{
    REQUIRE(scene && world, error);
    ombro_world_options whole;
    *world = NULL;
    TRY(read_options(options, &whole, error));
    if (is_unspun && whole.ranks && whole.ranks->count > 1)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "ranks cannot share a snapshot, since it holds one pool, slot by slot; resume "
                    "it with one rank, or replay a trace");
    ombro_world *made = calloc(1, sizeof *made);
    const ombro_status status =
        made ? build(made, scene, whole, is_unspun, error) : FAIL_MEMORY(error);
    if (status == OMBRO_OK)
        *world = made;
    else
        ombro_world_destroy(made);
    return status;
}

ombro_status ombro_world_create(const ombro_scene *scene, const ombro_world_options *options,
                                ombro_world **world, ombro_error *error)
{
    return world_create(scene, options, false, world, error);
}

void ombro_world_destroy(ombro_world *world)
{
    if (!world)
        return;
    if (world->trace)
        trace_detach(world->trace);
    sound_detach(world);
    ranks_free(world);
    world_release_backend(world);
    ombro_scene_destroy(world->scene);
    ombro_scene_destroy(world->first_scene);
    scenery_free(&world->scenery);
    glass_free(&world->glass);
    moving_free(&world->moving);
    notes_free(&world->notes);
    log_free(&world->log);
    script_free(world->script);
    free(world->audit.totals);
    free(world->audit.drop_sums);
    free(world->audit.caught);
    free(world);
}

const ombro_scene *ombro_world_scene(const ombro_world *world)
{
    return world ? world->scene : NULL;
}

const char *ombro_world_note(const ombro_world *world, size_t index)
{
    return world && index < world->notes.count ? world->notes.lines[index] : NULL;
}
