/* From the common options to a world. */
#include "apps/cli/keys.h"
#include "apps/cli/ranks.h"

#include <dlfcn.h>
#include <errno.h>
#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool is_resumed(const Arguments *arguments)
{
    return ombro_source_of(operand(arguments, 0)) == OMBRO_SOURCE_SNAPSHOT;
}

bool is_replayed(const Arguments *arguments)
{
    return ombro_source_of(operand(arguments, 0)) == OMBRO_SOURCE_TRACE;
}

static ombro_status read_scene(const char *source, ombro_scene **scene, ombro_error *error)
{
    const ombro_source kind = ombro_source_of(source);
    ombro_trace_reader *reader;
    if (kind == OMBRO_SOURCE_SCENE)
        return ombro_scene_open(source ? source : "street", scene, error);
    if (kind == OMBRO_SOURCE_SNAPSHOT)
        return ombro_snapshot_scene(source, scene, error);
    ombro_status status = ombro_trace_reader_open(source, &reader, error);
    status = status ? status : ombro_trace_reader_scene(reader, scene, error);
    ombro_trace_reader_close(reader);
    return status;
}

int open_scene(const Arguments *arguments, ombro_scene **scene)
{
    return open_scene_from(arguments, operand(arguments, 0), scene);
}

int open_scene_from(const Arguments *arguments, const char *source, ombro_scene **scene)
{
    ombro_error error;
    *scene = NULL;
    int status = exit_status(read_scene(source, scene, &error), &error);
    if (status == EXIT_DONE)
        status = apply_settings(arguments, *scene);
    if (status != EXIT_DONE) {
        ombro_scene_destroy(*scene);
        *scene = NULL;
    }
    return status;
}

const char *library_path(void)
{
    Dl_info library = {.dli_fname = ""};
    dladdr(ombro_version(), &library);
    return library.dli_fname;
}

/* A launcher may have bound this rank to cores of its own, or left all to all. */
int share_of_cores(int jobs)
{
    cpu_set_t cores;
    const int allowed = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    const int share = (int)sysconf(_SC_NPROCESSORS_ONLN) / local_rank_count();
    const int each = (share < allowed ? share : allowed) / jobs;
    return getenv("OMP_NUM_THREADS") ? 0 : each < 1 ? 1 : each;
}

/* The ranks of a machine take its cards in turn, and share its cores. */
static void place_rank(const Arguments *arguments, ombro_world_options *options)
{
    if (options->backend != OMBRO_BACKEND_CPU) {
        const int32_t device =
            ombro_take_device(option_text(arguments, "--device") ? options->device : local_rank());
        options->device =
            option_text(arguments, "--device") || device < 0 ? options->device : device;
    }
    if (options->threads == 0)
        options->threads = share_of_cores(1);
}

int read_world_options(const Arguments *arguments, ombro_world_options *options)
{
    static const char *const backends[] = {
        [OMBRO_BACKEND_AUTO] = "auto", [OMBRO_BACKEND_CUDA] = "cuda", [OMBRO_BACKEND_CPU] = "cpu"};
    const char *name = option_text(arguments, "--backend");
    *options = (ombro_world_options){.size = sizeof *options};
    while (name && strcmp(name, backends[options->backend]) != 0) {
        if (++options->backend > OMBRO_BACKEND_CPU) {
            say("--backend is '%s'; choose auto, cuda or cpu", name);
            return EXIT_BAD_INPUT;
        }
    }
    if (!option_integer(arguments, "--device", 0, MAX_DEVICE, &options->device) ||
        !option_integer(arguments, "--threads", 1, MAX_THREADS, &options->threads))
        return EXIT_BAD_INPUT;
    if (rank_count() > 1)
        place_rank(arguments, options);
    return EXIT_DONE;
}

ombro_status make_world(const ombro_scene *scene, const ombro_world_options *options,
                        ombro_world **world, ombro_error *error)
{
    const double spin_up_s = number_of_key(scene, "sim.spin_up_s");
    Excuse excuse = {0};
    if (spin_up_s > 0 && number_of_key(scene, "ground.water") != 0)
        excuse_begin(&excuse,
                     "making the world, and soaking it in %g s of rain; --set sim.spin_up_s=0 "
                     "starts it dry",
                     spin_up_s);
    const ombro_status status = ombro_world_create(scene, options, world, error);
    excuse_end(&excuse);
    return status;
}

static ombro_status replay(const char *path, const ombro_scene *scene,
                           const ombro_world_options *options, ombro_world **world,
                           ombro_error *error)
{
    ombro_trace_reader *reader;
    ombro_status status = ombro_trace_reader_open(path, &reader, error);
    status = status ? status : ombro_trace_reader_replay(reader, scene, options, world, error);
    ombro_trace_reader_close(reader);
    return status;
}

static ombro_status make_or_resume(const char *source, const ombro_scene *scene,
                                   const ombro_world_options *options, ombro_world **world,
                                   ombro_error *error)
{
    const ombro_source kind = ombro_source_of(source);
    if (kind == OMBRO_SOURCE_SCENE)
        return make_world(scene, options, world, error);
    Excuse excuse;
    excuse_begin(&excuse, kind == OMBRO_SOURCE_TRACE ? "making the world of the trace"
                                                     : "reading the snapshot");
    const ombro_status status = kind == OMBRO_SOURCE_TRACE
                                    ? replay(source, scene, options, world, error)
                                    : ombro_snapshot_resume(source, scene, options, world, error);
    excuse_end(&excuse);
    return status;
}

int create_world(const Arguments *arguments, const ombro_scene *scene, ombro_world **world)
{
    return create_world_from(arguments, operand(arguments, 0), scene, world);
}

static bool spares_file(const ombro_scene *scene, const char *key, const char *what,
                        const char *path)
{
    const char *source = NULL;
    ombro_scene_get_text(scene, key, &source, NULL);
    if (!source || !*source || !is_same_file(path, source))
        return true;
    say("%s: is also the %s; give the output another name", path, what);
    return false;
}

bool spares_inputs(const ombro_scene *scene, const char *path)
{
    static const struct {
        const char *list, *key, *what;
    } files[] = {{NULL, "rain.record", "rain record"},
                 {NULL, "wind.field", "wind field"},
                 {NULL, "sky.image", "sky's image"},
                 {NULL, "render.water_normal_map", "water's normal map"},
                 {"wind_cases", "field", "wind field of a case"},
                 {"resolved_drops", "trace", "trace of an impact"},
                 {"objects", "model", "model"},
                 {"cameras", "calibration", "calibration"},
                 {"cameras", "path", "camera's path"}};
    bool is_spared = true;
    for (size_t i = 0; path && is_spared && i < sizeof files / sizeof *files; i++) {
        const char *list = files[i].list;
        is_spared = list || spares_file(scene, files[i].key, files[i].what, path);
        for (size_t k = 0; list && is_spared && ombro_scene_item_name(scene, list, k); k++) {
            char key[512];
            snprintf(key, sizeof key, "%s.%s.%s", list, ombro_scene_item_name(scene, list, k),
                     files[i].key);
            is_spared = spares_file(scene, key, files[i].what, path);
        }
    }
    return is_spared;
}

static int create_among(const ombro_ranks *ranks, const Arguments *arguments, const char *source,
                        const ombro_scene *scene, ombro_world **world)
{
    ombro_error error;
    ombro_world_options options;
    const char *path = option_text(arguments, "--save-scene");
    *world = NULL;
    if (path && ombro_source_of(source) != OMBRO_SOURCE_SCENE &&
        (is_same_file(path, source) || is_part_of_trace(path, source))) {
        say("%s: is also %sthe file that the run comes from; give the scene another name", path,
            is_same_file(path, source) ? "" : "a rank's part of ");
        return EXIT_BAD_INPUT;
    }
    int status =
        spares_inputs(scene, path) ? read_world_options(arguments, &options) : EXIT_BAD_INPUT;
    options.ranks = ranks;
    if (status == EXIT_DONE)
        status = exit_status(make_or_resume(source, scene, &options, world, &error), &error);
    for (size_t i = 0; ombro_world_note(*world, i); i++)
        say("%s", ombro_world_note(*world, i));
    if (status == EXIT_DONE && path && (!ranks || ranks->rank == 0))
        status = exit_status(
            ombro_scene_save(ombro_world_scene(*world), path, write_flags(arguments), &error),
            &error);
    if (status != EXIT_DONE) {
        ombro_world_destroy(*world);
        *world = NULL;
    }
    return status;
}

int create_world_from(const Arguments *arguments, const char *source, const ombro_scene *scene,
                      ombro_world **world)
{
    return create_among(NULL, arguments, source, scene, world);
}

int open_world(const Arguments *arguments, ombro_world **world)
{
    ombro_scene *scene;
    *world = NULL;
    int status = open_scene(arguments, &scene);
    if (status == EXIT_DONE)
        status = create_among(ranks_group(), arguments, operand(arguments, 0), scene, world);
    ombro_scene_destroy(scene);
    return status;
}

double world_number(const ombro_world *world, const char *key)
{
    return number_of_key(ombro_world_scene(world), key);
}

double steps_in(const ombro_world *world, double time_s)
{
    const double steps = time_s / world_number(world, "sim.dt_s");
    return steps > 0 ? fmax(1, round(steps)) : 0;
}

double steps_in_duration(const ombro_world *world)
{
    return steps_in(world, world_number(world, "sim.duration_s"));
}

bool may_write(const char *path, bool may_replace)
{
    struct stat facts;
    if (stat(path, &facts) != 0) {
        if (errno == ENOENT)
            return true;
        say("%s: cannot write it: %s; choose another name", path, strerror(errno));
    } else if (!S_ISREG(facts.st_mode)) {
        say("%s: is not an ordinary file; choose another name", path);
    } else if (!may_replace) {
        say("%s: already exists; choose another name, or replace it with --force", path);
    } else {
        return true;
    }
    return false;
}

void warn_of_shortages(ombro_world *world)
{
    static const struct {
        const char *measurement, *warning;
    } shortages[] = {
        {"particles.splashes_refused",
         "splashes found no room, and left their water where it landed; raise sim.max_particles"},
        {"particles.rain_refused",
         "raindrops found no room and were not made; raise sim.max_particles"},
        {"collisions.events_refused", "collisions came too many at once, and did not happen; raise "
                                      "sim.max_particles, or shorten sim.dt_s"},
        {"collisions.coarse", "collisions were of thinned particles, which keeps their mean number "
                              "but blurs their sizes and places; raise sim.max_particles"},
        {"resolved.out_of_reach", "resolved particles went farther than their positions reach, and "
                                  "count as having left the domain; raise resolved.spacing_um"},
        {"ripples.impacts_refused",
         "impacts came too many at once to start ripples; raise sim.max_particles"},
        {"glass.landings_refused",
         "impacts found no room for a drop on glass; raise glass.max_drops"},
        {"glass.wakes_refused", "drops on glass found no SPH particles, and ran as caps or "
                                "spilled; raise glass.max_particles"},
        {"glass.particles_braked",
         "times an SPH particle was too fast for its step, and was slowed; lower glass.dt_s"}};
    for (size_t i = 0; i < sizeof shortages / sizeof shortages[0]; i++) {
        double count = 0;
        ombro_world_measure(world, shortages[i].measurement, &count, NULL);
        if (count > 0)
            say("%s %s", count_text(count).text, shortages[i].warning);
    }
}
