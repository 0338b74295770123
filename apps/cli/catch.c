#include "apps/catch/picture.h"
#include "apps/cli/cli.h"
#include "apps/cli/folder.h"
#include "sim/base/csv.h"
#include "sim/base/text.h"

#include <stdlib.h>
#include <string.h>

enum { SHOWN_FACES = 20 };

static const char *const endings[] = {"csv", "vtp", "png"};

typedef struct Job {
    const Arguments *arguments;
    const char *folder;
    double most_ratio;
    ombro_catch *map;
    json_t *reports;
    size_t notes_said;
} Job;

/* ---- Before the work ---- */

static bool set_case(ombro_scene *scene, const char *name, const char *key, const char *value)
{
    ombro_error error;
    char whole[200];
    text_print(whole, sizeof whole, "wind_cases.%s.%s", name, key);
    if (ombro_scene_set(scene, whole, value, &error) == OMBRO_OK)
        return true;
    say("--winds: %s; write SPEED@FROM or SPEED, as in 5@270,10@225", error.message);
    return false;
}

static bool add_winds(const Arguments *arguments, ombro_scene *scene)
{
    const char *text = option_text(arguments, "--winds");
    if (text && ombro_scene_item_name(scene, "wind_cases", 0)) {
        say("--winds is given as well as the scene's wind_cases; use one of them");
        return false;
    }
    for (; text; text = strchr(text, ',') ? strchr(text, ',') + 1 : NULL) {
        char speed[40], name[100];
        text += strspn(text, " ");
        text_print(speed, sizeof speed, "%.*s", (int)strcspn(text, ","), text);
        char *from = strchr(speed, '@');
        if (from)
            *from++ = '\0';
        text_print(name, sizeof name, "wind_%s%s%s", speed, from ? "_from_" : "", from ? from : "");
        if (!set_case(scene, name, "speed_m_s", speed) ||
            (from && !set_case(scene, name, "from_deg", from)))
            return false;
    }
    return true;
}

/* A name cannot lead out of the folder, nor hide its files. */
static Path case_path(const Job *job, const char *name, const char *ending)
{
    char plain[256];
    text_print(plain, sizeof plain, "%s", name);
    for (char *letter = plain; *letter; letter++)
        if (strchr("/\\", *letter) || (letter == plain && *letter == '.'))
            *letter = '_';
    return path_in(job->folder, plain, ending);
}

static bool may_write_result(const Job *job, const ombro_scene *scene, const char *path)
{
    if (!is_same_file(path, option_text(job->arguments, "--save-scene")))
        return spares_inputs(scene, path) &&
               may_write(path, write_flags(job->arguments) & OMBRO_REPLACE);
    say("%s: is also a result's file; give the scene another name", path);
    return false;
}

static bool may_write_cases(const Job *job, const ombro_scene *scene)
{
    json_t *taken = json_pack("{sb}", "summary.csv", true);
    const Path summary = path_in(job->folder, "summary", "csv");
    bool is_free = spares_inputs(scene, option_text(job->arguments, "--save-scene")) &&
                   may_write_result(job, scene, summary.text);
    for (size_t i = 0; is_free && (i == 0 || ombro_scene_item_name(scene, "wind_cases", i)); i++) {
        const char *listed = ombro_scene_item_name(scene, "wind_cases", i),
                   *name = listed ? listed : "catch";
        for (size_t k = 0; is_free && k < COUNT_OF(endings); k++) {
            const Path path = case_path(job, name, endings[k]);
            const char *file = path.text + strlen(job->folder) + 1;
            if (json_object_get(taken, file))
                say("%s: is also another result's file; give the case '%s' another name", path.text,
                    name);
            is_free = !json_object_get(taken, file) && may_write_result(job, scene, path.text);
            json_object_set_new_nocheck(taken, file, json_true());
        }
    }
    json_decref(taken);
    return is_free;
}

static void say_new_notes(Job *job)
{
    for (; ombro_catch_note(job->map, job->notes_said); job->notes_said++)
        say("%s", ombro_catch_note(job->map, job->notes_said));
}

static int create_map(Job *job, ombro_scene *scene)
{
    const Arguments *arguments = job->arguments;
    const char *path = option_text(arguments, "--save-scene");
    ombro_world_options options;
    ombro_error error;
    Excuse excuse;
    if (!add_winds(arguments, scene) || !may_write_cases(job, scene) ||
        read_world_options(arguments, &options) != EXIT_DONE)
        return EXIT_BAD_INPUT;
    excuse_begin(&excuse, "cutting the surfaces into cells, and reading the winds");
    ombro_status status = ombro_catch_create(scene, &options, &job->map, &error);
    excuse_end(&excuse);
    say_new_notes(job);
    catch_interrupts();
    if (status == OMBRO_OK && !make_folder(job->folder))
        return EXIT_BAD_INPUT;
    if (status == OMBRO_OK && path)
        status =
            ombro_scene_save(ombro_catch_scene(job->map), path, write_flags(arguments), &error);
    return exit_status(status, &error);
}

/* ---- Results ---- */

static void print_field(FILE *stream, const char *text, const char *after)
{
    char *field = csv_text_field(text);
    fprintf(stream, "%s%s", field ? field : "", after);
    free(field);
}

static void print_summary(FILE *stream, const void *content)
{
    static const char *const figures[] = {"area_m2", "ratio", "error", "max_ratio", "cell_error"};
    fputs("case,object,facing,area_m2,ratio,error,max_ratio,cell_error\n", stream);
    for (size_t i = 0; i < json_array_size(content); i++) {
        const json_t *report = json_array_get(content, i),
                     *faces = json_object_get(report, "faces");
        for (size_t k = 0; k < json_array_size(faces); k++) {
            const json_t *face = json_array_get(faces, k);
            print_field(stream, text_in(report, "case"), ",");
            print_field(stream, text_in(face, "object"), ",");
            print_field(stream, text_in(face, "facing"), "");
            for (size_t figure = 0; figure < COUNT_OF(figures); figure++)
                csv_print_number(stream, number_in(face, figures[figure]), 6);
            fputc('\n', stream);
        }
    }
}

static void print_case(const json_t *report)
{
    const json_t *faces = json_object_get(report, "faces");
    size_t shown = 0, dry = 0;
    printf("%s: %s cells of %g m, with errors of %.2g%% after %s drops, in %.3g s on %s\n",
           text_in(report, "case"), count_text(number_in(report, "cells")).text,
           number_in(report, "cell_m"), 100 * number_in(report, "cell_error"),
           count_text(number_in(report, "drops")).text, number_in(report, "wall_s"),
           text_in(report, "device"));
    printf("  %-16s %-7s %10s %11s %9s %9s\n", "object", "facing", "area m2", "mean ratio", "error",
           "highest");
    for (size_t i = 0; i < json_array_size(faces); i++) {
        const json_t *face = json_array_get(faces, i);
        if (number_in(face, "ratio") == 0)
            dry++;
        else if (shown++ < SHOWN_FACES)
            printf("  %-16s %-7s %10.5g %11.3f %9.1g %9.2f\n", text_in(face, "object"),
                   text_in(face, "facing"), number_in(face, "area_m2"), number_in(face, "ratio"),
                   number_in(face, "error"), number_in(face, "max_ratio"));
    }
    if (shown > SHOWN_FACES)
        printf("  and %zu more, which summary.csv lists\n", shown - SHOWN_FACES);
    if (dry > 0)
        printf("  %zu %s dry\n", dry, dry > 1 ? "faces stay" : "face stays");
    fflush(stdout);
}

static ombro_status save_case(Job *job, const char *name, ombro_error *error)
{
    const uint32_t flags = write_flags(job->arguments);
    char *text;
    TRY(ombro_catch_report(job->map, &text, error));
    json_t *report = adopt_json(text);
    json_array_append_new(job->reports, report);
    if (!option_text(job->arguments, "--json"))
        print_case(report);
    TRY(ombro_catch_save(job->map, case_path(job, name, "csv").text, flags, error));
    TRY(ombro_catch_save(job->map, case_path(job, name, "vtp").text, flags, error));
    TRY(save_map_picture(job->map, report, job->most_ratio, case_path(job, name, "png").text, flags,
                         error));
    return file_print(path_in(job->folder, "summary", "csv").text, print_summary, job->reports,
                      json_array_size(job->reports) > 1 ? OMBRO_REPLACE : flags, error);
}

/* ---- The work ---- */

static ombro_status run_case(Job *job, size_t index, ombro_error *error)
{
    const char *name = ombro_catch_case_name(job->map, index);
    ombro_status status = ombro_catch_begin(job->map, index, error);
    say_new_notes(job);
    Progress progress = progress_begin(name);
    for (double share = 0; status == OMBRO_OK && share < 1 && (share == 0 || !was_interrupted());) {
        status = ombro_catch_refine(job->map, &share, error);
        progress_update(&progress, share);
    }
    progress_end(&progress);
    say_new_notes(job);
    hold_interrupts();
    status = status ? status : save_case(job, name, error);
    catch_interrupts();
    return status;
}

static int run_cases(Job *job)
{
    ombro_error error;
    ombro_status status = OMBRO_OK;
    size_t done = 0;
    for (; status == OMBRO_OK && ombro_catch_case_name(job->map, done) && !was_interrupted();
         done++)
        status = run_case(job, done, &error);
    if (status != OMBRO_OK)
        return exit_status(status, &error);
    if (option_text(job->arguments, "--json"))
        print_json(json_pack("{sO}", "cases", job->reports));
    if (was_interrupted())
        say("interrupted; the files of %zu case%s have what was counted so far, with its errors",
            done, done == 1 ? "" : "s");
    return was_interrupted() ? EXIT_FAILED : EXIT_DONE;
}

static int map_rain(const Arguments *arguments)
{
    const char *folder = option_text(arguments, "--out");
    Job job = {.arguments = arguments, .folder = folder ? folder : "catch"};
    if (!operand(arguments, 0)) {
        say("catch needs a model or a scene; see `ombro catch --help`");
        return EXIT_BAD_INPUT;
    }
    if (!option_number(arguments, "--legend-max", 1e-3, 1e3, &job.most_ratio))
        return EXIT_BAD_INPUT;
    ombro_scene *scene;
    int status = open_scene(arguments, &scene);
    status = status ? status : create_map(&job, scene);
    job.reports = json_array();
    status = status ? status : run_cases(&job);
    json_decref(job.reports);
    ombro_catch_destroy(job.map);
    ombro_scene_destroy(scene);
    return status;
}

static const Option options[] = {
    {"--out", "FOLDER", "for each case's .vtp, .csv and .png, and summary.csv (default: catch)",
     NULL},
    {"--cell-m", "METRES", "side of a cell (default: a sixtieth of the objects)", "catch.cell_m"},
    {"--target-error", "SHARE", "relative error of the cells at which to stop (default 0.05)",
     "catch.target_error"},
    {"--winds", "SPEED@FROM,...", "wind cases in m/s and degrees; 270 blows along +x", NULL},
    {"--legend-max", "RATIO", "top of the pictures' legend, to compare cases", NULL},
    {"--duration", NULL, NULL, NULL},
    {0},
};

const Command catch_command = {
    .name = "catch",
    .operands = "SCENE",
    .summary = "Map the wind-driven rain on a building, as catch ratios",
    .details =
        "A catch ratio is the falling rain that a surface takes, over what open ground takes.\n"
        "Without a wind field, the wind blows straight through the building. With one,\n"
        "--winds gives speeds alone, to which the field is scaled.\n\n"
        "Examples:\n"
        "  ombro catch house.glb --winds 5@270,10@225 --set rain.rate_mm_h=2\n"
        "  ombro catch tower.stl --set objects.model.up_axis=z --set wind.field=west.vti \\\n"
        "      --set wind.up_axis=z --winds 3,6,10 --cell-m 0.25 --target-error 0.02\n",
    .options = options,
    .max_operands = 1,
    .makes_world = true,
    .run = map_rain,
};
