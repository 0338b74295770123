/* The twin of a set's world, for the label `dry`. */
#include "apps/cli/keys.h"
#include "apps/vision/set.h"
#include "sim/base/text.h"

#include <stdio.h>
#include <string.h>

typedef struct ObjectKey {
    char text[320];
} ObjectKey;

static ObjectKey key_of(const char *object, const char *key)
{
    ObjectKey whole;
    snprintf(whole.text, sizeof whole.text, "objects.%s.%s", object, key);
    return whole;
}

/* The live keys that move an object; NULL if it has none. */
static const char *const *steering_keys(const ombro_scene *scene, const char *object)
{
    static const char *const driven[] = {"position_m", "rotation_deg", NULL};
    static const char *const wiper[] = {"wipe_period_s", "wipe_pause_s", "wipe_start_s",
                                        "wipe_stop_s", NULL};
    const char *shape = "";
    const bool is_driven = number_of_key(scene, key_of(object, "driven").text) != 0;
    ombro_scene_get_text(scene, key_of(object, "shape").text, &shape, NULL);
    return strcmp(shape, "wiper") == 0 ? wiper : is_driven ? driven : NULL;
}

ombro_status make_dry_world(Set *set, const ombro_world_options *options, ombro_error *error)
{
    static const char *const settings[][2] = {
        {"rain.record", "null"},        {"rain.rate_mm_h", "0"},    {"sim.spin_up_s", "0"},
        {"sim.max_particles", "10000"}, {"wakes.enabled", "false"}, {"render.max_streaks", "1"}};
    const ombro_renderer_options drawing = {sizeof drawing, renderer_flags(set->arguments)};
    ombro_scene *scene = NULL;
    ombro_status status = ombro_scene_copy(ombro_world_scene(set->world), &scene, error);
    for (size_t i = 0; i < COUNT_OF(settings) && status == OMBRO_OK; i++)
        status = ombro_scene_set(scene, settings[i][0], settings[i][1], error);
    const char *object;
    for (size_t i = 0; (object = ombro_scene_item_name(scene, "objects", i)); i++)
        set->has_steered_objects |= steering_keys(scene, object) != NULL;
    if (status == OMBRO_OK && !set->has_steered_objects)
        status = ombro_scene_set(scene, "sim.dt_s", "0.1", error);
    status = status ? status : ombro_world_create(scene, options, &set->dry_world, error);
    ombro_scene_destroy(scene);
    return status ? status
                  : ombro_renderer_create(set->dry_world, &drawing, &set->dry_renderer, error);
}

/* Counts it in `copied` if it differed. */
static ombro_status copy_key(const Set *set, const ombro_parameter *parameter, const char *key,
                             size_t *copied, ombro_error *error)
{
    VectorText rooms[2];
    const char *now = value_of_key(ombro_world_scene(set->world), parameter, key, &rooms[0]),
               *before = value_of_key(ombro_world_scene(set->dry_world), parameter, key, &rooms[1]);
    if (now && before ? strcmp(now, before) == 0 : now == before)
        return OMBRO_OK;
    if (now && strcmp(parameter->type, "boolean") == 0)
        now = *now == '1' ? "true" : "false";
    TRY(ombro_world_set(set->dry_world, key, now ? now : "null", error));
    ++*copied;
    return OMBRO_OK;
}

/* What a trace's edits have done to anything but the rain. One may need another first. */
static ombro_status copy_edits(const Set *set, ombro_error *error)
{
    ombro_status status;
    size_t copied;
    do {
        status = OMBRO_OK;
        copied = 0;
        for (KeyWalk walk = {.scene = ombro_world_scene(set->world)}; next_key(&walk);) {
            if (!walk.parameter->is_live || text_starts_with(walk.key, "rain."))
                continue;
            const ombro_status own = copy_key(set, walk.parameter, walk.key, &copied, error);
            status = own ? own : status;
        }
    } while (status != OMBRO_OK && copied > 0);
    return status;
}

static ombro_status step_both(const Set *set, ombro_error *error)
{
    const ombro_scene *scene = ombro_world_scene(set->world);
    const char *object;
    size_t copied = 0;
    TRY(ombro_world_finish_edits(set->world, error));
    for (size_t i = 0; (object = ombro_scene_item_name(scene, "objects", i)); i++)
        for (const char *const *key = steering_keys(scene, object); key && *key; key++) {
            const ObjectKey whole = key_of(object, *key);
            TRY(copy_key(set, parameter_of_key(whole.text), whole.text, &copied, error));
        }
    TRY(ombro_world_step(set->dry_world, error));
    return ombro_world_steps(set->dry_world) > ombro_world_steps(set->world)
               ? ombro_world_step(set->world, error)
               : OMBRO_OK;
}

/* Only the rainy world makes a trace's edits, so it goes first. */
static ombro_status step_apart(const Set *set, bool is_dry, double time_s, bool *has_arrived,
                               ombro_error *error)
{
    *has_arrived = true;
    if (!is_dry || ombro_world_replay_progress(set->world))
        TRY(step_towards(set->world, time_s, has_arrived, error));
    return is_dry && *has_arrived ? step_towards(set->dry_world, time_s, has_arrived, error)
                                  : OMBRO_OK;
}

ombro_status step_set(const Set *set, bool is_dry, double time_s, bool *has_arrived,
                      ombro_error *error)
{
    if (set->has_steered_objects) {
        *has_arrived = ombro_world_steps(set->dry_world) >= steps_for_time(set->dry_world, time_s);
        TRY(*has_arrived ? OMBRO_OK : step_both(set, error));
    } else {
        TRY(step_apart(set, is_dry, time_s, has_arrived, error));
    }
    return is_dry && *has_arrived && ombro_world_replay_progress(set->world)
               ? copy_edits(set, error)
               : OMBRO_OK;
}
