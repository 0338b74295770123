/* A world's listener: where it is, and the steps that it has heard but not yet played. */
#include "sim/base/rows.h"
#include "sim/base/vector.h"
#include "sim/motion/picture.h"
#include "sim/sound/mixer.h"
#include "sim/sound/tones.h"
#include "sim/world/world.h"

/* Times that are meant to be whole steps miss them by less than this share of one. */
#define STEP_ROUNDING 1e-6

enum { NO_CAMERA = -1 };

struct ombro_sound {
    ombro_world *world; /* NULL once that has gone */
    ptrdiff_t camera;
    Hearing hearing; /* a copy of the back end's */
    Mixer *mixer;
    Rows heard;              /* of HeardStep: those up to `fetched` that the mixer has not had */
    uint64_t fetched, begun; /* steps since time zero: on the host, and given to the mixer */
    double played;           /* likewise */
};

void hear_step(Backend *backend, const Sim *sim)
{
    if (sim->hearing)
        RUN(STAGE_KEEP_HEARD);
}

/* A copy waits for the back end, which a listener that stands still never does. */
static void place(ombro_sound *sound, const Pose *pose)
{
    ombro_world *world = sound->world;
    const double *right = pose->axes[POSE_RIGHT];
    const Listener listener = {world_local_point(world, pose->position_m),
                               v3((float)right[0], (float)right[1], (float)right[2])};
    Listener *own = &sound->hearing.listener;
    if (v3_length(v3_sub(listener.position_m, own->position_m)) == 0 &&
        v3_length(v3_sub(listener.right, own->right)) == 0)
        return;
    *own = listener;
    world_copy(world, (void *)&world->sim.hearing->listener, own, sizeof *own);
}

/* Impacts on things that move are placed as the step ends, so the listener is too. */
static void follow_camera(ombro_sound *sound)
{
    if (sound->camera == NO_CAMERA)
        return;
    const ombro_world *world = sound->world;
    const CameraPlace coming = ombro_private_carried_camera(
        world, (size_t)sound->camera, (double)(world->steps + 1) * world->sim.step_s);
    place(sound, &coming.pose);
}

static ombro_status fetch(ombro_sound *sound, ombro_error *error)
{
    ombro_world *world = sound->world;
    TRY(rows_reserve(&sound->heard, world->steps - sound->fetched, sizeof(HeardStep), error));
    while (sound->fetched < world->steps) {
        const uint64_t first = sound->fetched % KEPT_STEPS, left = world->steps - sound->fetched,
                       count = left < KEPT_STEPS - first ? left : KEPT_STEPS - first;
        world_copy(world, (HeardStep *)sound->heard.items + sound->heard.count,
                   sound->hearing.steps + first, count * sizeof(HeardStep));
        sound->heard.count += count;
        sound->fetched += count;
    }
    return world_status(world, error);
}

ombro_status sound_follow_step(ombro_world *world, ombro_error *error)
{
    ombro_sound *sound = world->sound;
    if (!sound)
        return OMBRO_OK;
    follow_camera(sound);
    return world->steps - sound->fetched >= KEPT_STEPS ? fetch(sound, error) : OMBRO_OK;
}

void sound_detach(ombro_world *world)
{
    if (!world->sound)
        return;
    const Hearing *hearing = &world->sound->hearing;
    const void *blocks[] = {hearing->sums,  hearing->bids,    hearing->bars,
                            hearing->steps, hearing->timbres, world->sim.hearing};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        memory_release(&world->memory, blocks[i]);
    world->sound->world = NULL;
    world->sound = NULL;
    world->sim.hearing = NULL;
    world->sim_changed = true;
}

static ombro_status find_camera(const ombro_scene *scene, const char *name, ptrdiff_t *camera,
                                ombro_error *error)
{
    const List *cameras = &scene->lists[IN_CAMERAS];
    *camera = 0;
    if (!name)
        return OMBRO_OK;
    const Item *found = scene_find(scene, IN_CAMERAS, name);
    if (!found)
        return FAIL(
            error, OMBRO_BAD_INPUT,
            "the scene has no camera '%s' to listen from; name one that it has, such as '%s'", name,
            cameras->items[0].name);
    *camera = found - cameras->items;
    return OMBRO_OK;
}

static ombro_status attach(ombro_sound *sound, ombro_error *error)
{
    ombro_world *world = sound->world;
    Memory *memory = &world->memory;
    Hearing *hearing = &sound->hearing;
    world->sound = sound;
    world->sim_changed = true;
    hearing->sums = memory_allocate(memory, SOUND_SUM_ROWS, SOUND_SUMS * sizeof *hearing->sums);
    hearing->bids = memory_allocate(memory, VOICE_SEATS, sizeof *hearing->bids);
    hearing->bars = memory_allocate(memory, VOICE_SEATS, sizeof *hearing->bars);
    hearing->steps = memory_allocate(memory, KEPT_STEPS, sizeof *hearing->steps);
    hearing->timbres = memory_upload(memory, world->scenery.material_kinds,
                                     world->scenery.material_count, sizeof *hearing->timbres);
    tones_describe(hearing);
    world->sim.hearing = memory_upload(memory, hearing, 1, sizeof *hearing);
    if (memory_ran_out(memory))
        return FAIL(error, OMBRO_NO_MEMORY,
                    "there is no memory left to listen with; lower sim.max_particles");
    sound->mixer = mixer_create(world->sim.seed, world->sim.step_s);
    if (!sound->mixer)
        return FAIL_MEMORY(error);
    follow_camera(sound);
    return world_status(world, error);
}

ombro_status ombro_sound_open(ombro_world *world, const char *camera, ombro_sound **sound,
                              ombro_error *error)
{
    REQUIRE(world && sound, error);
    *sound = NULL;
    TRY(world_refuse_shown(world, "be listened to", error));
    TRY(world_refuse_shared(world, "be listened to", "each hears only its own drops", error));
    if (world->sound)
        return FAIL(error, OMBRO_BAD_INPUT, "the world already has a listener; close that first");
    ptrdiff_t index;
    TRY(find_camera(world->scene, camera, &index, error));
    ombro_sound *made = malloc(sizeof *made);
    if (!made)
        return FAIL_MEMORY(error);
    *made = (ombro_sound){.world = world,
                          .camera = index,
                          .fetched = world->steps,
                          .begun = world->steps,
                          .played = (double)world->steps};
    const ombro_status status = attach(made, error);
    if (status == OMBRO_OK)
        *sound = made;
    else
        ombro_sound_close(made);
    return status;
}

static ombro_status require_world(const ombro_sound *sound, ombro_error *error)
{
    return sound->world ? OMBRO_OK
                        : FAIL(error, OMBRO_BAD_INPUT,
                               "the sound's world has been destroyed; read the sound before that");
}

static bool is_place(const double vector[3])
{
    return fabs(vector[0]) + fabs(vector[1]) + fabs(vector[2]) <= 1e9;
}

ombro_status ombro_sound_place(ombro_sound *sound, const double position_m[3],
                               const double look_at_m[3], const double up[3], ombro_error *error)
{
    REQUIRE(sound && position_m && look_at_m, error);
    TRY(require_world(sound, error));
    if (!is_place(position_m) || !is_place(look_at_m) || (up && !is_place(up)) ||
        d3_length(d3_sub(d3_from_array(look_at_m), d3_from_array(position_m))) == 0)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "the listener cannot be placed so; give finite coordinates within 1e9 m, and a "
                    "look_at_m apart from position_m");
    const Pose pose = pose_looking(position_m, look_at_m, up);
    sound->camera = NO_CAMERA;
    place(sound, &pose);
    return world_status(sound->world, error);
}

/* `until` is in steps since time zero. */
static void play(ombro_sound *sound, double until, float *samples, size_t count)
{
    const float gain_per_pa =
        pow_f(10, (float)item_number(&sound->world->scene->own, SOUND_GAIN) / 20);
    const double start = sound->played;
    HeardStep *heard = sound->heard.items;
    size_t done = 0, taken = 0;
    while (sound->played < until) {
        if (sound->played == (double)sound->begun) {
            mixer_begin_step(sound->mixer, &heard[taken++]);
            sound->begun += 1;
        }
        const double step = (double)(sound->begun - 1), end = fmin(step + 1, until);
        const size_t reached = (size_t)round((end - start) / (until - start) * (double)count);
        if (count > 0)
            mixer_play(sound->mixer, sound->played - step, end - step, gain_per_pa,
                       samples + EARS * done, reached - done);
        sound->played = end;
        done = reached;
    }
    if (done < count) /* Time stands still, and what rings dies away. */
        mixer_play(sound->mixer, 0, 0, gain_per_pa, samples, count);
    sound->heard.count -= taken;
    memmove(heard, heard + taken, sound->heard.count * sizeof *heard);
}

ombro_status ombro_sound_read(ombro_sound *sound, double until_s, float *samples, size_t count,
                              ombro_error *error)
{
    REQUIRE(sound && (samples || count == 0), error);
    TRY(require_world(sound, error));
    const ombro_world *world = sound->world;
    const double step_s = world->sim.step_s, steps = until_s / step_s,
                 until = fabs(steps - round(steps)) < STEP_ROUNDING ? round(steps) : steps;
    if (!(until >= sound->played - STEP_ROUNDING && until <= (double)world->steps))
        return FAIL(error, OMBRO_BAD_INPUT,
                    "the sound cannot be read until %.10g s; give a time from %.10g s, where the "
                    "last reading ended, to the world's %.10g s",
                    until_s, sound->played * step_s, ombro_world_time_s(world));
    TRY(fetch(sound, error));
    play(sound, until, samples, count);
    return OMBRO_OK;
}

void ombro_sound_close(ombro_sound *sound)
{
    if (!sound)
        return;
    if (sound->world)
        sound_detach(sound->world);
    free(sound->mixer);
    free(sound->heard.items);
    free(sound);
}
