/* `ombro catch` on a building in a wind field, for each of several winds. */
#include "apps/bench/bench.h"
#include "sim/base/text.h"

#include <math.h>
#include <ombro/catch.h>
#include <stdlib.h>
#include <string.h>

typedef struct Column {
    double *values;
    size_t count;
} Column;

static ombro_status read_column(ombro_catch *map, const char *name, size_t width, Column *column,
                                ombro_error *error)
{
    TRY(ombro_catch_read(map, name, NULL, 0, &column->count, error));
    column->values = calloc(column->count, width * sizeof(double));
    return column->values
               ? ombro_catch_read(map, name, column->values, column->count * width * sizeof(double),
                                  &column->count, error)
               : FAIL_MEMORY(error);
}

static ombro_status refine_to_end(ombro_catch *map, ombro_error *error)
{
    for (double share = 0; share < 1;)
        TRY(ombro_catch_refine(map, &share, error));
    return OMBRO_OK;
}

/* A coarse map here and on one CPU thread. */
static ombro_status check_against_cpu(const Trial *trial, const ombro_scene *scene,
                                      ombro_error *error)
{
    const ombro_world_options options[2] = {
        trial->bench->options, {sizeof(ombro_world_options), OMBRO_BACKEND_CPU, 0, 1, NULL}};
    Column ratios[2] = {{0}, {0}};
    ombro_scene *coarse;
    TRY(ombro_scene_copy(scene, &coarse, error));
    set_numbers(coarse, "catch.cell_m", "%g", 10, 0);
    set_numbers(coarse, "catch.target_error", "%g", 0.2, 0);
    ombro_status status = OMBRO_OK;
    for (int i = 0; i < 2 && status == OMBRO_OK; i++) {
        ombro_catch *map;
        status = ombro_catch_create(coarse, &options[i], &map, error);
        status = status ? status : ombro_catch_begin(map, 0, error);
        status = status ? status : refine_to_end(map, error);
        status = status ? status : read_column(map, "ratio", 1, &ratios[i], error);
        ombro_catch_destroy(map);
    }
    bool is_same = status == OMBRO_OK && ratios[0].count == ratios[1].count;
    for (size_t i = 0; is_same && i < ratios[0].count; i++)
        is_same = ratios[0].values[i] == ratios[1].values[i];
    add_check(json_object_get(trial->result, "checks"), "reference", is_same,
              is_same ? "a coarse map equals one CPU thread's"
                      : "a coarse map differs from one CPU thread's");
    free(ratios[0].values);
    free(ratios[1].values);
    ombro_scene_destroy(coarse);
    return status;
}

/* The wall at x = -10 m: its highest relative error, and the mean ratios of its lowest and highest
 * quarter. Its errors are those of every cell, however dry. */
static ombro_status survey_wall(ombro_catch *map, json_t *wind, ombro_error *error)
{
    Column places = {0}, ratios = {0}, errors = {0};
    ombro_status status = read_column(map, "position", 3, &places, error);
    status = status ? status : read_column(map, "ratio", 1, &ratios, error);
    status = status ? status : read_column(map, "error", 1, &errors, error);
    double worst = 0, squares = 0, cells = 0, sums[2] = {0, 0}, counts[2] = {0, 0};
    for (size_t i = 0; status == OMBRO_OK && i < places.count; i++) {
        const double *place = places.values + 3 * i,
                     relative = ratios.values[i] > 0 ? errors.values[i] / ratios.values[i] : 1;
        if (fabs(place[0] + 10) > 1e-3 || place[1] < 1e-3 || fabs(place[2]) > 10)
            continue;
        worst = fmax(worst, relative);
        squares += relative * relative;
        cells += 1;
        sums[place[1] > 10] += fabs(place[1] - 10) >= 5 ? ratios.values[i] : 0;
        counts[place[1] > 10] += fabs(place[1] - 10) >= 5;
    }
    json_object_update_new(
        wind, json_pack("{sf sf sf sf sf}", "windward_cells", cells, "windward_worst_error", worst,
                        "windward_rms_error", sqrt(squares / fmax(cells, 1)), "foot_ratio",
                        sums[0] / fmax(counts[0], 1), "top_ratio", sums[1] / fmax(counts[1], 1)));
    free(places.values);
    free(ratios.values);
    free(errors.values);
    return status;
}

static double windward_error(const json_t *report)
{
    const json_t *faces = json_object_get(report, "faces");
    for (size_t i = 0; i < json_array_size(faces); i++)
        if (strcmp(text_in(json_array_get(faces, i), "facing"), "west") == 0)
            return number_in(json_array_get(faces, i), "cell_error");
    return 0;
}

/* A case runs on until its other faces are as exact as the windward one. */
static ombro_status reach_windward_target(ombro_catch *map, size_t index, ombro_error *error)
{
    TRY(ombro_catch_begin(map, index, error));
    for (double share = 0; share < 1;) {
        char *text;
        TRY(ombro_catch_refine(map, &share, error));
        TRY(ombro_catch_report(map, &text, error));
        json_t *report = adopt_json(text);
        const double reached = windward_error(report);
        share = reached > 0 && reached <= number_in(report, "target_error") ? 1 : share;
        json_decref(report);
    }
    return OMBRO_OK;
}

static ombro_status time_wind(ombro_catch *map, size_t index, const Path *folder, json_t *winds,
                              ombro_error *error)
{
    char *text;
    const double started_s = clock_s();
    TRY(reach_windward_target(map, index, error));
    const double windward_s = clock_s() - started_s;
    TRY(refine_to_end(map, error));
    TRY(ombro_catch_save(map, path_in(folder->text, "map", "csv").text, OMBRO_REPLACE, error));
    TRY(ombro_catch_save(map, path_in(folder->text, "map", "vtp").text, OMBRO_REPLACE, error));
    const double case_s = clock_s() - started_s;
    TRY(ombro_catch_report(map, &text, error));
    json_t *report = adopt_json(text),
           *wind = json_pack("{sO sf sO sO}", "name", json_object_get(report, "case"), "case_s",
                             case_s, "drops", json_object_get(report, "drops"), "cells",
                             json_object_get(report, "cells"));
    put_number(wind, "windward_error", windward_error(report));
    put_number(wind, "windward_s", windward_s);
    json_array_append_new(winds, wind);
    json_decref(report);
    return survey_wall(map, wind, error);
}

static void put_figures(json_t *result, const json_t *winds)
{
    json_t *times_s = json_array();
    double slowest_s = 0, windward_s = 0, worst = 0;
    bool is_top_wetter = true;
    for (size_t i = 0; i < json_array_size(winds); i++) {
        const json_t *wind = json_array_get(winds, i);
        json_array_append(times_s, json_object_get(wind, "case_s"));
        slowest_s = fmax(slowest_s, number_in(wind, "case_s"));
        windward_s = fmax(windward_s, number_in(wind, "windward_s"));
        worst = fmax(worst, number_in(wind, "windward_error"));
        is_top_wetter &= number_in(wind, "top_ratio") > number_in(wind, "foot_ratio") &&
                         number_in(wind, "foot_ratio") > 0;
    }
    json_object_set_new(result, "wind_case", summarise(times_s));
    put_number(result, "slowest_case_s", slowest_s);
    put_number(result, "slowest_windward_s", windward_s);
    put_number(result, "windward_error", worst);
    add_check(json_object_get(result, "checks"), "pattern", is_top_wetter,
              is_top_wetter ? "the windward wall is wettest at its top"
                            : "the windward wall is not wettest at its top");
}

static ombro_status time_winds(const Trial *trial, const ombro_scene *scene, const Path *folder,
                               ombro_error *error)
{
    ombro_catch *map;
    TRY(check_against_cpu(trial, scene, error));
    const double started_s = clock_s();
    TRY(ombro_catch_create(scene, &trial->bench->options, &map, error));
    put_number(trial->result, "making_s", clock_s() - started_s);
    json_t *winds = json_array();
    json_object_set_new(trial->result, "winds", winds);
    ombro_status status = OMBRO_OK;
    for (size_t i = 0; status == OMBRO_OK && ombro_catch_case_name(map, i); i++)
        status = time_wind(map, i, folder, winds, error);
    ombro_catch_destroy(map);
    put_figures(trial->result, winds);
    return status;
}

int measure_catching(const Trial *trial)
{
    /* The wall stays a whole number of cells, and of the field's spacings. */
    const double cell_m = 10 / fmax(round(10 / trial->sizes.cell_m), 1),
                 spacing_m = 10 / fmax(round(5 / cell_m), 2);
    Path folder;
    if (!make_scratch(&folder))
        return EXIT_FAILED;
    const Path field = path_in(folder.text, "cube", "vtk");
    ombro_scene *scene = NULL;
    ombro_error error;
    int status = exit_status(write_cube_flow(field.text, fmax(spacing_m, 0.25), &error), &error);
    status = status ? status
                    : exit_status(ombro_scene_parse(trial->chosen->scene, &scene, &error), &error);
    status = status ? status
                    : exit_status(ombro_scene_set(scene, "wind.field", field.text, &error), &error);
    if (status == EXIT_DONE)
        set_numbers(scene, "catch.cell_m", "%.17g", cell_m, 0);
    put_number(trial->result, "cell_m", cell_m);
    status = status ? status : apply_settings(trial->bench->arguments, scene);
    status = status ? status : exit_status(time_winds(trial, scene, &folder, &error), &error);
    ombro_scene_destroy(scene);
    remove_scratch(&folder);
    return status || checks_passed(trial->chosen->name, json_object_get(trial->result, "checks"))
               ? status
               : EXIT_FAILED;
}
