/* Cards and cores for the runs. Only children touch a card, so that it stays whole for them, and
 * may be one that admits a single process. */
#include "apps/cli/keys.h"
#include "apps/cli/ranks.h"
#include "apps/sweep/sweep.h"

#include <stdlib.h>
#include <string.h>

static bool read_devices(const char *list, Machine *machine)
{
    char *end = NULL;
    for (const char *text = list; text; text = *end ? end + 1 : NULL) {
        const long device = strtol(text, &end, 10);
        if (end == text || (*end && *end != ',') || device < 0 || device > MAX_DEVICE ||
            machine->device_count == MAX_JOBS) {
            say("--device is '%s'; give up to %d numbers from 0 to %d, as in 0,1", list, MAX_JOBS,
                MAX_DEVICE);
            return false;
        }
        machine->devices[machine->device_count++] = (int)device;
    }
    return true;
}

int read_machine(const Arguments *arguments, Machine *machine)
{
    *machine = (Machine){0};
    if (!read_devices(option_text(arguments, "--device"), machine))
        return EXIT_BAD_INPUT;
    if (rank_count() > 1 && machine->device_count > 1) {
        machine->devices[0] = machine->devices[local_rank() % machine->device_count];
        machine->device_count = 1;
    }
    machine->device_count += machine->device_count == 0;
    machine->jobs = machine->device_count;
    if (!option_integer(arguments, "--jobs", 1, MAX_JOBS, &machine->jobs) ||
        !option_integer(arguments, "--threads", 1, MAX_THREADS, &machine->threads))
        return EXIT_BAD_INPUT;
    if (machine->threads == 0 && (machine->jobs > 1 || rank_count() > 1))
        machine->threads = share_of_cores(machine->jobs);
    return EXIT_DONE;
}

void add_machine(Words *words, const Machine *machine, const char *backend, int device)
{
    if (backend)
        add_option(words, "--backend", backend);
    add_number(words, "--device", device);
    if (machine->threads)
        add_number(words, "--threads", machine->threads);
}

/* What the default pool follows, beside the back end: drops that collide take more memory each. */
static const struct {
    const char *key;
    bool is_for_cpu;
} pool_keys[] = {{"sim.cpu_particles", true}, {"collisions.enabled", false}};

static ombro_status make_empty_scene(const Sweep *sweep, ombro_scene **scene, ombro_error *error)
{
    TRY(ombro_scene_parse("{rain: {rate_mm_h: 0}, sim: {duration_s: 0}}", scene, error));
    for (size_t i = 0; i < COUNT_OF(pool_keys); i++) {
        const double value = number_of_key(sweep->scene, pool_keys[i].key);
        TRY(ombro_scene_set(*scene, pool_keys[i].key, vector_text(&value, 1).text, error));
    }
    return OMBRO_OK;
}

/* Makes an empty world there. `result` may be NULL, and is left alone if no child could start. */
static ombro_status probe(const Sweep *sweep, const char *backend, int device, json_t **result,
                          ombro_error *error)
{
    ombro_scene *scene = NULL;
    Words words = {0};
    Child child;
    add_machine(&words, &sweep->machine, backend, device);
    ombro_status status = make_empty_scene(sweep, &scene, error);
    status = status ? status : child_start(&child, scene, &words, error);
    ombro_scene_destroy(scene);
    TRY(status);
    child_has_ended(&child, true);
    json_t *found = child_result(&child);
    if (!is_done(found))
        status = FAIL(error, OMBRO_UNAVAILABLE, "%s", text_in(found, "error"));
    if (result)
        *result = found;
    else
        json_decref(found);
    return status;
}

/* Gives the manifest the "backend" that this one leads to, and the "max_particles" there. */
static ombro_status probe_machine(const Sweep *sweep, const char *backend, ombro_error *error)
{
    json_t *result = NULL;
    const ombro_status status = probe(sweep, backend, sweep->machine.devices[0], &result, error);
    const json_t *messages = json_object_get(result, "messages"),
                 *report = json_object_get(result, "report");
    for (size_t i = 0; status == OMBRO_OK && i < json_array_size(messages); i++)
        say("%s", json_string_value(json_array_get(messages, i)));
    json_object_set(sweep->manifest, "backend", json_object_get(report, "backend"));
    json_object_set(sweep->manifest, "max_particles",
                    json_object_get(json_object_get(report, "particles"), "capacity"));
    json_decref(result);
    return status;
}

static bool has_same_pool_keys(const Sweep *sweep, const json_t *recipe)
{
    const bool is_cpu = strcmp(text_in(recipe, "backend"), "cpu") == 0;
    ombro_scene *old = NULL;
    bool is_same = ombro_scene_parse(text_in(recipe, "scene"), &old, NULL) == OMBRO_OK;
    for (size_t i = 0; is_same && i < COUNT_OF(pool_keys); i++)
        is_same =
            (pool_keys[i].is_for_cpu && !is_cpu) ||
            number_of_key(old, pool_keys[i].key) == number_of_key(sweep->scene, pool_keys[i].key);
    ombro_scene_destroy(old);
    return is_same;
}

/* The default pool follows the memory that is free, and the results follow the pool. */
static void inherit_pool(const Sweep *sweep, const json_t *recipe)
{
    const char *old = text_in(recipe, "backend"), *backend = text_in(sweep->manifest, "backend");
    if (strcmp(old, backend) != 0)
        say("the sweep was made on %s; on %s its default budgets are settled anew, so results may "
            "differ (default sim.max_particles: %.0f, before: %.0f)",
            old, backend, number_in(sweep->manifest, "max_particles"),
            number_in(recipe, "max_particles"));
    else if (has_same_pool_keys(sweep, recipe))
        json_object_set(sweep->manifest, "max_particles", json_object_get(recipe, "max_particles"));
}

int settle_backend(const Sweep *sweep, const json_t *recipe)
{
    ombro_error error;
    json_t *held = held_manifest(sweep);
    const char *asked = option_text(sweep->arguments, "--backend"),
               *begun = text_in(held, "backend"), *folder = sweep->folder.text;
    const bool follows = *begun && (!asked || strcmp(asked, "auto") == 0);
    const ombro_status status = probe_machine(sweep, follows ? begun : asked, &error);
    if (status != OMBRO_OK && follows)
        error_write(&error,
                    "%s was begun with --backend %s; resume it where that works, or choose another "
                    "--out. %s",
                    folder, begun, error.message);
    if (status == OMBRO_OK && recipe && !held)
        inherit_pool(sweep, recipe);
    json_decref(held);
    return exit_status(status, &error);
}

/* The ranks of a machine take its cards in turn. A launcher may show each rank only its own. */
static ombro_status take_turn(Sweep *sweep, ombro_error *error)
{
    int *device = &sweep->machine.devices[0], count = 0;
    *device = local_rank();
    if (probe(sweep, "cuda", *device, NULL, error) == OMBRO_OK)
        return OMBRO_OK;
    while (count < local_rank() && probe(sweep, "cuda", count, NULL, error) == OMBRO_OK)
        count++;
    *device = count ? local_rank() % count : 0;
    return count ? OMBRO_OK : OMBRO_UNAVAILABLE;
}

int settle_devices(Sweep *sweep)
{
    ombro_error error;
    ombro_status status = OMBRO_OK;
    if (strcmp(text_in(sweep->manifest, "backend"), "cuda") != 0)
        return EXIT_DONE;
    if (own_rank() > 0 && !option_text(sweep->arguments, "--device"))
        return exit_status(take_turn(sweep, &error), &error);
    /* Rank 0 has tried its first. */
    for (int i = own_rank() == 0; status == OMBRO_OK && i < sweep->machine.device_count; i++)
        status = probe(sweep, "cuda", sweep->machine.devices[i], NULL, &error);
    return exit_status(status, &error);
}
