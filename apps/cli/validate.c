/* ombro validate: the physics against published values. apps/validate has the checks. */
#include "apps/validate/folder.h"
#include "apps/validate/trial.h"

#include <stdlib.h>
#include <string.h>

typedef struct Validation {
    const Arguments *arguments;
    ombro_world_options options;
    json_t *machine; /* the report of an empty world */
    Result *results;
    size_t count, verdicts[VERDICT_COUNT];
} Validation;

static bool is_named(const char *name, const Field *field, const Check *check)
{
    return strcmp(name, field->name) == 0 || strcmp(name, check->name) == 0;
}

static bool is_chosen(const Arguments *arguments, const Field *field, const Check *check)
{
    bool is_found = !operand(arguments, 0);
    for (int i = 0; operand(arguments, i); i++)
        is_found |= is_named(operand(arguments, i), field, check);
    return is_found;
}

static int choose_checks(Validation *run)
{
    for (const Field *const *field = fields; *field; field++) {
        for (const Check *check = (*field)->checks; check->name; check++) {
            if (!is_chosen(run->arguments, *field, check))
                continue;
            Result *results = realloc(run->results, (run->count + 1) * sizeof *results);
            if (!results) {
                say("there is not enough memory");
                return EXIT_FAILED;
            }
            run->results = results;
            results[run->count++] = (Result){.field = *field, .check = check};
        }
    }
    const char *name;
    for (int i = 0; (name = operand(run->arguments, i)); i++) {
        bool is_known = false;
        for (size_t k = 0; k < run->count; k++)
            is_known |= is_named(name, run->results[k].field, run->results[k].check);
        if (!is_known) {
            say("no check or field is named '%s'; `ombro validate --list` names them", name);
            return EXIT_BAD_INPUT;
        }
    }
    return EXIT_DONE;
}

static void list_checks(const Validation *run)
{
    json_t *list = option_text(run->arguments, "--json") ? json_array() : NULL;
    for (const Result *result = run->results; result < run->results + run->count; result++) {
        const Check *check = result->check;
        if (list) {
            json_array_append_new(list, describe_check(result->field, check));
            continue;
        }
        if (result == run->results || result[-1].field != result->field)
            printf("%s: %s\n", result->field->name, result->field->title);
        printf("  %-17s %-12s %s\n", check->name, kind_name(check->kind), check->title);
    }
    if (list)
        print_json(json_pack("{so}", "checks", list));
}

/* Settles the back end once, so that a missing GPU is one message. */
static int find_machine(Validation *run)
{
    ombro_error error;
    ombro_scene *scene = NULL;
    ombro_world *world = NULL;
    char *report = NULL;
    ombro_status status =
        ombro_scene_parse("{rain: {rate_mm_h: 0}, sim: {max_particles: 1000}}", &scene, &error);
    if (status == OMBRO_OK)
        status = ombro_world_create(scene, &run->options, &world, &error);
    for (size_t i = 0; ombro_world_note(world, i); i++)
        say("%s", ombro_world_note(world, i));
    if (status == OMBRO_OK)
        status = ombro_world_report(world, &report, &error);
    ombro_world_destroy(world);
    ombro_scene_destroy(scene);
    if (status == OMBRO_OK) {
        run->machine = adopt_json(report);
        const bool is_cuda = strcmp(text_in(run->machine, "backend"), "cuda") == 0;
        run->options.backend = is_cuda ? OMBRO_BACKEND_CUDA : OMBRO_BACKEND_CPU;
    }
    return exit_status(status, &error);
}

static void run_checks(Validation *run)
{
    const bool is_text = !option_text(run->arguments, "--json");
    Progress progress = is_text ? (Progress){0} : progress_begin("checking");
    if (is_text)
        print_heading(stdout);
    for (size_t i = 0; i < run->count; i++) {
        Result *result = &run->results[i];
        run_check(run->arguments, run->options, result);
        run->verdicts[result_verdict(result)]++;
        progress_update(&progress, (double)(i + 1) / (double)run->count);
        if (is_text) {
            print_check(stdout, result);
            fflush(stdout);
        }
    }
    progress_end(&progress);
}

static void print_results(const Validation *run, json_t *settings)
{
    json_t *checks = json_array();
    for (size_t i = 0; i < run->count; i++)
        json_array_append_new(checks, describe_result(&run->results[i]));
    const size_t *verdicts = run->verdicts;
    print_json(json_pack("{ss ss ss sO s{sI sI sI sI} so}", "ombro_version", ombro_version(),
                         "backend", text_in(run->machine, "backend"), "device",
                         text_in(run->machine, "device"), "settings", settings, "counts", "passed",
                         (json_int_t)verdicts[PASSED], "known_misses",
                         (json_int_t)verdicts[KNOWN_MISS], "skipped", (json_int_t)verdicts[SKIPPED],
                         "failed", (json_int_t)verdicts[FAILED], "checks", checks));
}

static int report(const Validation *run, json_t *settings)
{
    const size_t *verdicts = run->verdicts;
    char summary[2048], *changes = json_dumps(settings, JSON_REAL_PRECISION(15));
    const bool has_changes = changes && json_object_size(settings) > 0;
    snprintf(summary, sizeof summary,
             "Ombro %s on %s (%s)%s%.1500s: %zu passed, %zu known %s, %zu skipped, %zu failed.",
             ombro_version(), text_in(run->machine, "device"), text_in(run->machine, "backend"),
             has_changes ? ", with " : "", has_changes ? changes : "", verdicts[PASSED],
             verdicts[KNOWN_MISS], verdicts[KNOWN_MISS] == 1 ? "miss" : "misses", verdicts[SKIPPED],
             verdicts[FAILED]);
    free(changes);
    if (option_text(run->arguments, "--json"))
        print_results(run, settings);
    else
        printf("\n%s\n", summary);
    fflush(stdout);

    if (verdicts[SKIPPED] == run->count) {
        say("nothing was checked: %s is skipped, as %s; leave that setting out, or choose other "
            "checks",
            run->results->check->name, result_note(run->results));
        return EXIT_BAD_INPUT;
    }
    if (verdicts[SKIPPED] > 0)
        say("%zu of the checks cannot run under these settings, and %s skipped", verdicts[SKIPPED],
            verdicts[SKIPPED] == 1 ? "was" : "were");
    const char *folder = option_text(run->arguments, "--out");
    hold_interrupts();
    if (folder && !fill_folder(folder, run->results, run->count, summary))
        return EXIT_FAILED;
    return verdicts[FAILED] > 0 ? EXIT_FAILED : EXIT_DONE;
}

static int validate(const Arguments *arguments)
{
    Validation run = {.arguments = arguments};
    const char *folder = option_text(arguments, "--out");
    json_t *settings = json_object();
    int status = choose_checks(&run);
    if (status == EXIT_DONE)
        status = read_world_options(arguments, &run.options);
    if (status == EXIT_DONE)
        status = vet_settings(arguments, settings);
    if (status == EXIT_DONE && option_text(arguments, "--list")) {
        list_checks(&run);
    } else if (status == EXIT_DONE && (status = find_machine(&run)) == EXIT_DONE) {
        if (!folder || prepare_folder(folder, run.results, run.count, write_flags(arguments))) {
            run_checks(&run);
            status = report(&run, settings);
        } else {
            status = EXIT_BAD_INPUT;
        }
    }
    for (size_t i = 0; i < run.count; i++)
        result_free(&run.results[i]);
    free(run.results);
    json_decref(run.machine);
    json_decref(settings);
    return status;
}

/* Not those of makes_world: each check has its own scene and duration. */
static const Option options[] = {
    {"--list", NULL, "name the checks, and run none", NULL},
    {"--out", "FOLDER", "write report.md and the figures there, as SVG", NULL},
    {"--set", "KEY=VALUE", "check another law or resolution; repeatable", NULL},
    {"--seed", "N", "seed of every random number; the checks hold for any", "sim.seed"},
    {"--backend", "NAME", "what to check: auto (the default), cuda or cpu", NULL},
    {"--device", "N", "which CUDA device", NULL},
    {"--threads", "N", "how many CPU threads (default: one per core)", NULL},
    {"--force", NULL, "replace files in the folder", NULL},
    {0},
};

const Command validate_command = {
    .name = "validate",
    .operands = "[CHECK...]",
    .summary = "Run the physics against published values, on this machine",
    .details =
        "CHECK is a check or a whole field; by default all, which takes a minute or two on two\n"
        "cores. The status is 1 if one fails. A known miss is a measurement that the default law\n"
        "itself misses, and does not fail. A check that cannot run under a --set is skipped.\n\n"
        "Examples:\n"
        "  ombro validate --out validation\n"
        "  ombro validate fall --set drag.model=stokes\n"
        "  ombro validate footprint --set glass.particle_volume_ul=0.1 --json\n",
    .options = options,
    .max_operands = 256,
    .run = validate,
};
