/* From the options of `ombro sweep`, or from a manifest and those, to a manifest. */
#include "apps/cli/keys.h"
#include "apps/sweep/sweep.h"
#include "sim/base/text.h"

#include <libgen.h>
#include <math.h>
#include <string.h>

const ManifestFormat sweep_format = {"ombro-sweep", 1, "sweep"};

typedef struct Plan {
    Sweep *sweep;
    Path recipe_path;
    json_t *recipe; /* the manifest that it is made from; or NULL */
    json_t *axes, *files;
    ombro_scene *trial;
} Plan;

static ombro_status follow_recipe(Plan *plan, ombro_error *error)
{
    const char *path = plan->recipe_path.text;
    TRY(manifest_read(&sweep_format, path, &plan->recipe, error));
    const double seed = number_in(plan->recipe, "seed"), seeds = number_in(plan->recipe, "seeds");
    if (!*text_in(plan->recipe, "scene") || !json_is_array(json_object_get(plan->recipe, "vary")) ||
        !json_is_number(json_object_get(plan->recipe, "seed")) || seeds < 1 || seeds > MAX_RUNS ||
        seeds != floor(seeds))
        return FAIL(error, OMBRO_BAD_INPUT, "%s: lacks its scene, values or seeds; copy it again",
                    path);
    TRY(follow_files(plan->recipe, path, NULL, error));
    ombro_scene **scene = &plan->sweep->scene;
    ombro_status status = ombro_scene_parse(text_in(plan->recipe, "scene"), scene, error);
    status =
        status ? status : ombro_scene_set(*scene, "sim.seed", vector_text(&seed, 1).text, error);
    return status ? FAIL(error, status, "%s: %s", path, error->message) : OMBRO_OK;
}

static int read_scene(Plan *plan)
{
    const Arguments *arguments = plan->sweep->arguments;
    const char *source = operand(arguments, 0);
    ombro_error error;
    if (is_manifest(&sweep_format, source, &plan->recipe_path)) {
        const int status = exit_status(follow_recipe(plan, &error), &error);
        return status ? status : apply_settings(arguments, plan->sweep->scene);
    }
    if (ombro_source_of(source) == OMBRO_SOURCE_SCENE)
        return open_scene(arguments, &plan->sweep->scene);
    say("%s: a sweep's runs start from a scene, not from a snapshot or a trace; `ombro run` with "
        "--save-scene writes this one's",
        source);
    return EXIT_BAD_INPUT;
}

static int read_folder(Plan *plan)
{
    const char *out = option_text(plan->sweep->arguments, "--out");
    Path manifest = plan->recipe_path;
    const char *source = operand(plan->sweep->arguments, 0);
    const bool has_own_grid = out && option_text(plan->sweep->arguments, "--vary");
    if (!plan->recipe && !has_own_grid && source && path_exists(manifest_in(source)))
        say("%s is taken as the built-in scene; to resume the sweep in the folder of that name, or "
            "make it again, write `ombro sweep ./%s`",
            source, source);
    if (!out && !plan->recipe) {
        say("sweep needs --out; name a folder for the table and the runs");
        return EXIT_BAD_INPUT;
    }
    if (out && (text_ends_with(out, ".csv") || strlen(out) > PATH_MAX - 2 * NAME_MAX)) {
        say("--out %s: a sweep is a folder, which gets the table as results.csv; name one", out);
        return EXIT_BAD_INPUT;
    }
    text_print(plan->sweep->folder.text, sizeof(Path), "%s", out ? out : dirname(manifest.text));
    return EXIT_DONE;
}

/* The first KEY=... that the option has for this key; or NULL. */
static const char *given_for(const Arguments *arguments, const char *option, const char *key)
{
    const char *text;
    for (int i = 0; (text = option_text_at(arguments, option, i)); i++)
        if (text_starts_with(text, key) && text[strlen(key)] == '=')
            break;
    return text;
}

/* The option that gives the key one value for all runs; or NULL. */
static const char *setter_of(const Arguments *arguments, const char *key)
{
    for (const Option *option = sweep_command.options; option->name; option++)
        if (option->key && strcmp(option->key, key) == 0 && option_text(arguments, option->name))
            return option->name;
    return given_for(arguments, "--set", key) ? "--set" : NULL;
}

/* Consumes the axis. */
static ombro_status add_axis(Plan *plan, json_t *axis, const json_t *known_files,
                             ombro_error *error)
{
    const char *key = text_in(axis, "key");
    const size_t count = json_array_size(plan->axes), place = find_axis(plan->axes, key);
    if (json_array_append_new(plan->axes, axis) != 0)
        return FAIL_MEMORY(error);
    if (place < count)
        return FAIL(error, OMBRO_BAD_INPUT, "%s comes twice; give all its values in one list", key);
    const char *setter = setter_of(plan->sweep->arguments, key);
    if (setter)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s is varied, so %s would have no effect on it; give all its values with "
                    "--vary",
                    key, setter);
    if (count == MAX_AXES)
        return FAIL(error, OMBRO_BAD_INPUT, "a sweep varies at most %d keys; fix some with --set",
                    MAX_AXES);
    const double size = grid_size(plan->sweep->manifest);
    if (size > MAX_RUNS)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "with %s the grid has %.0f runs, and a sweep may have %d; take fewer values or "
                    "seeds, or split it into several folders",
                    key, size, MAX_RUNS);
    return add_varied_files(axis, known_files, plan->trial, plan->files, error);
}

static ombro_status add_given_axis(Plan *plan, const char *text, ombro_error *error)
{
    json_t *axis;
    ombro_status status = axis_parse(text, plan->trial, &axis, error);
    status = status ? status : add_axis(plan, axis, NULL, error);
    return status ? FAIL(error, status, "--vary: %s", error->message) : OMBRO_OK;
}

static ombro_status add_recipe_axis(Plan *plan, const json_t *old, ombro_error *error)
{
    json_t *axis;
    ombro_status status = axis_copy(old, plan->trial, &axis, error);
    status = status ? status : add_axis(plan, axis, json_object_get(plan->recipe, "files"), error);
    return status ? FAIL(error, status, "%s: %s", plan->recipe_path.text, error->message)
                  : OMBRO_OK;
}

/* A recipe's come first, each with the values that the options give it, if they do. */
static ombro_status read_axes(Plan *plan, ombro_error *error)
{
    const Arguments *arguments = plan->sweep->arguments;
    const json_t *old_axes = json_object_get(plan->recipe, "vary");
    const char *text;
    TRY(ombro_scene_copy(plan->sweep->scene, &plan->trial, error));
    for (size_t i = 0; i < json_array_size(old_axes); i++) {
        const json_t *old = json_array_get(old_axes, i);
        text = given_for(arguments, "--vary", text_in(old, "key"));
        TRY(text ? add_given_axis(plan, text, error) : add_recipe_axis(plan, old, error));
    }
    for (int i = 0; (text = option_text_at(arguments, "--vary", i)); i++) {
        bool is_taken = false;
        for (size_t k = 0; k < json_array_size(old_axes); k++)
            is_taken |=
                text == given_for(arguments, "--vary", text_in(json_array_get(old_axes, k), "key"));
        if (!is_taken)
            TRY(add_given_axis(plan, text, error));
    }
    return OMBRO_OK;
}

/* The seed is taken out of the scene, so that other seeds extend a sweep. */
static ombro_status read_seeds(Plan *plan, int count, ombro_error *error)
{
    double first = 0;
    TRY(ombro_scene_get_numbers(plan->sweep->scene, "sim.seed", &first, 1, error));
    const double most = parameter_of_key("sim.seed")->maximum;
    if (first > most - (count - 1))
        return FAIL(error, OMBRO_BAD_INPUT, "the seeds would pass %.0f; lower --seed", most);
    json_object_update_new(plan->sweep->manifest,
                           json_pack("{sI si}", "seed", (json_int_t)first, "seeds", count));
    return ombro_scene_set(plan->sweep->scene, "sim.seed", "null", error);
}

static ombro_status describe_work(Plan *plan, int seeds, ombro_error *error)
{
    Sweep *sweep = plan->sweep;
    sweep->manifest = manifest_new(&sweep_format);
    json_object_set(sweep->manifest, "vary", plan->axes);
    TRY(read_seeds(plan, seeds, error));
    TRY(read_kept(sweep, plan->recipe, error));
    json_object_set(sweep->manifest, "files", plan->files);
    TRY(read_axes(plan, error));
    TRY(check_kept(sweep, error));
    TRY(manifest_add_files(sweep->scene, json_object_get(plan->recipe, "files"), plan->files,
                           error));
    TRY(note_scene(sweep->manifest, sweep->scene, error));
    return check_values(sweep, error);
}

int plan_sweep(Sweep *sweep)
{
    Plan plan = {.sweep = sweep, .axes = json_array(), .files = json_object()};
    ombro_error error;
    int status = read_scene(&plan);
    int seeds = plan.recipe && !status ? (int)number_in(plan.recipe, "seeds") : 1;
    status = status ? status : read_folder(&plan);
    if (status == EXIT_DONE && !option_integer(sweep->arguments, "--seeds", 1, MAX_RUNS, &seeds))
        status = EXIT_BAD_INPUT;
    status = status ? status : exit_status(describe_work(&plan, seeds, &error), &error);
    status = status ? status : settle_backend(sweep, plan.recipe);
    ombro_scene_destroy(plan.trial);
    json_decref(plan.recipe);
    json_decref(plan.axes);
    json_decref(plan.files);
    return status;
}
