/* results.csv. Runs may differ in which figures they have, so their outcomes are read twice: for
 * the columns, and for the rows. */
#include "apps/cli/keys.h"
#include "apps/sweep/sweep.h"
#include "sim/base/csv.h"
#include "sim/base/text.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_COMPONENTS = 3 };

typedef enum RowStatus { ROW_DONE, ROW_FAILED, ROW_PENDING } RowStatus;

static const char *const status_names[] = {"done", "failed", "pending"};

typedef struct Table {
    const Sweep *sweep;
    json_t *rows;    /* by name: the place in the grid, or null for a run from outside it */
    json_t *columns; /* the figures' names, as keys */
    ombro_status *status;
    ombro_error *error;
} Table;

Path table_path(const Sweep *sweep)
{
    return path_in(sweep->folder.text, "results", "csv");
}

/* What tells of the machine stays in the run's report. */
static bool is_figure(const char *name, const json_t *value)
{
    static const char *const others[] = {"ombro_version", "backend",    "device",
                                         "driver",        "threads",    "memory_bytes",
                                         "seed",          "state_hash", "edits"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (strcmp(name, others[i]) == 0)
            return false;
    return json_is_object(value) ||
           (!text_ends_with(name, "wall_s") && json_array_size(value) <= MAX_COMPONENTS);
}

/* Under the names that ombro_world_measure takes. */
static void add_figures(const char *name, json_t *value, json_t *figures)
{
    char inner[1024];
    const char *key;
    json_t *member;
    if (!value || !is_figure(name, value))
        return;
    json_object_foreach(value, key, member)
    {
        text_print(inner, sizeof inner, "%s%s%s", name, name[0] ? "." : "", key);
        add_figures(inner, member, figures);
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        text_print(inner, sizeof inner, "%s.%zu", name, i);
        add_figures(inner, json_array_get(value, i), figures);
    }
    if (name[0] && !json_is_object(value) && !json_is_array(value))
        json_object_set(figures, name, value);
}

/* A run from outside the grid is asked for no files. `cause` gets NULL unless it has failed. */
static RowStatus status_of_row(const Table *table, const char *name, const json_t *place,
                               const json_t *outcome, const char **cause)
{
    const unsigned missing =
        json_is_integer(place) ? missing_files(table->sweep, name, outcome) : 0;
    *cause = cause_of_failure(outcome, missing);
    return !missing ? ROW_DONE : *cause ? ROW_FAILED : ROW_PENDING;
}

/* Consumes the place. A run from outside the grid counts only if it is done. */
static ombro_status add_row(Table *table, const char *name, json_t *place, Tally *tally)
{
    json_t *outcome;
    const ombro_status status = outcome_read(table->sweep, name, &outcome, table->error);
    const char *cause;
    const RowStatus row = status_of_row(table, name, place, outcome, &cause);
    if (json_is_integer(place)) {
        tally->done += row == ROW_DONE;
        tally->failed += row == ROW_FAILED;
        tally->pending += row == ROW_PENDING;
    }
    if (json_is_integer(place) || is_done(outcome))
        json_object_set(table->rows, name, place);
    add_figures("", json_object_get(outcome, "report"), table->columns);
    json_decref(outcome);
    json_decref(place);
    return status;
}

static ombro_status list_rows(Table *table, Tally *tally)
{
    const json_t *manifest = table->sweep->manifest;
    for (size_t i = 0; i < (size_t)grid_size(manifest); i++) {
        const GridRun run = grid_run(manifest, i);
        json_decref(run.values);
        TRY(add_row(table, run.name, json_integer((json_int_t)i), tally));
    }
    struct dirent **entries = NULL;
    const int count = scandir(runs_folder(table->sweep).text, &entries, NULL, versionsort);
    ombro_status status = OMBRO_OK;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (status == OMBRO_OK && is_run_name(name) && !json_object_get(table->rows, name))
            status = add_row(table, name, json_null(), tally);
        free(entries[i]);
    }
    free(entries);
    return status;
}

/* After a comma. */
static void print_text(const Table *table, FILE *stream, const char *text)
{
    char *field = csv_text_field(text);
    if (!field)
        *table->status = FAIL_MEMORY(table->error);
    fprintf(stream, ",%s", field ? field : "");
    free(field);
}

/* A negative number is no formula. */
static void print_value(const Table *table, FILE *stream, const char *key, const char *text)
{
    if (number_count(parameter_of_key(key)) == 1 && !text[strspn(text, "0123456789+-.e")])
        fprintf(stream, ",%s", text);
    else
        print_text(table, stream, text);
}

static void print_figure(const Table *table, FILE *stream, const json_t *figure)
{
    if (json_is_integer(figure))
        fprintf(stream, ",%lld", json_integer_value(figure));
    else if (json_is_real(figure))
        csv_print_number(stream, json_real_value(figure), 15);
    else if (json_is_boolean(figure))
        print_text(table, stream, json_is_true(figure) ? "true" : "false");
    else
        print_text(table, stream, json_is_string(figure) ? json_string_value(figure) : "");
}

static void print_header(const Table *table, FILE *stream, json_t *values)
{
    const char *name;
    json_t *unused;
    fputs("run", stream);
    json_object_foreach(values, name, unused)
    {
        print_text(table, stream, name);
    }
    fputs(",seed,status,error,state_hash", stream);
    json_object_foreach(table->columns, name, unused)
    {
        char distinct[1040];
        text_print(distinct, sizeof distinct, "%s%s",
                   json_object_get(values, name) ? "report." : "", name);
        print_text(table, stream, distinct);
    }
    fputc('\n', stream);
}

static void print_row(const Table *table, FILE *stream, const char *name, const json_t *place)
{
    json_t *outcome = NULL, *figures = json_object(), *value;
    const char *key;
    if (*table->status == OMBRO_OK)
        *table->status = outcome_read(table->sweep, name, &outcome, table->error);
    const GridRun run = grid_run(table->sweep->manifest, (size_t)json_integer_value(place));
    const bool is_in_grid = json_is_integer(place);
    json_t *report = json_object_get(outcome, "report");
    const char *cause;
    const RowStatus row = status_of_row(table, name, place, outcome, &cause);
    fputs(name, stream);
    json_object_foreach(run.values, key, value)
    {
        print_value(table, stream, key,
                    text_in(is_in_grid ? run.values : json_object_get(outcome, "values"), key));
    }
    fprintf(stream, ",%lld,%s",
            is_in_grid ? run.seed : json_integer_value(json_object_get(outcome, "seed")),
            status_names[row]);
    print_text(table, stream, cause ? cause : "");
    print_text(table, stream, text_in(report, "state_hash"));
    add_figures("", report, figures);
    json_object_foreach(table->columns, key, value)
    {
        print_figure(table, stream, json_object_get(figures, key));
    }
    fputc('\n', stream);
    json_decref(run.values);
    json_decref(figures);
    json_decref(outcome);
}

static void print_table(FILE *stream, const void *content)
{
    const Table *table = content;
    const GridRun first = grid_run(table->sweep->manifest, 0);
    const char *name;
    json_t *place;
    print_header(table, stream, first.values);
    json_decref(first.values);
    json_object_foreach(table->rows, name, place)
    {
        print_row(table, stream, name, place);
    }
}

ombro_status table_write(const Sweep *sweep, Tally *tally, ombro_error *error)
{
    ombro_status printed = OMBRO_OK;
    Table table = {sweep, json_object(), json_object(), &printed, error};
    *tally = (Tally){0};
    ombro_status status = list_rows(&table, tally);
    status = status ? status
                    : file_print(table_path(sweep).text, print_table, &table, OMBRO_REPLACE, error);
    json_decref(table.rows);
    json_decref(table.columns);
    return status ? status : printed;
}
