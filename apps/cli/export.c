#include "apps/cli/cli.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static int show_progress(void *progress, double share_done)
{
    progress_update(progress, share_done);
    return was_interrupted();
}

static bool read_options(const Arguments *arguments, bool is_piped, double range_s[2],
                         ombro_export *options)
{
    const char *up = option_text(arguments, "--up-axis");
    *options = (ombro_export){.size = sizeof *options,
                              .flags = write_flags(arguments),
                              .format = option_text(arguments, "--format"),
                              .table = option_text(arguments, "--table"),
                              .columns = option_text(arguments, "--columns"),
                              .range_s = range_s,
                              .is_z_up = up && strcmp(up, "z") == 0,
                              .descriptor = STDOUT_FILENO,
                              .progress = show_progress};
    if (up && !options->is_z_up && strcmp(up, "y") != 0)
        say("--up-axis is '%s'; choose y or z", up);
    else if (is_piped && option_text(arguments, "--json"))
        say("the CSV and --json cannot share the standard output; give --out a file");
    else
        return option_number(arguments, "--start", 0, 1e12, &range_s[0]) &&
               option_number(arguments, "--end", 0, 1e12, &range_s[1]);
    return false;
}

static void print_result(const json_t *result)
{
    const double files = number_in(result, "files");
    const char *table = text_in(result, "table");
    printf("%s", text_in(result, "path"));
    if (files > 1)
        printf(" and %.0f more file%s", files - 1, files > 2 ? "s" : "");
    printf(": %s rows%s%s, %s\n", count_text(number_in(result, "rows")).text,
           table[0] ? " of " : "", table, bytes_text(number_in(result, "bytes")).text);
}

static int export_trace(const Arguments *arguments)
{
    const char *out = option_text(arguments, "--out");
    if (!operand(arguments, 0) || !out) {
        say("export needs a trace and --out, as in `ombro export shower.vtkhdf --out drops.csv`");
        return EXIT_BAD_INPUT;
    }
    const bool is_piped = strcmp(out, "-") == 0 || strcmp(out, "/dev/stdout") == 0;
    double range_s[2] = {0, INFINITY};
    ombro_export options;
    ombro_trace_reader *reader;
    ombro_error error;
    char *text = NULL;
    if (!read_options(arguments, is_piped, range_s, &options))
        return EXIT_BAD_INPUT;
    Progress progress = progress_begin("exporting");
    progress.is_visible &= !is_piped;
    options.context = &progress;
    ombro_status status = ombro_trace_reader_open(operand(arguments, 0), &reader, &error);
    if (!is_piped)
        hold_interrupts();
    status =
        status ? status
               : ombro_trace_reader_export(reader, is_piped ? NULL : out, &options, &text, &error);
    ombro_trace_reader_close(reader);
    progress_end(&progress);
    if (status != OMBRO_OK)
        return exit_status(status, &error);
    json_t *result = adopt_json(text), *notes = json_object_get(result, "notes");
    for (size_t i = 0; i < json_array_size(notes); i++)
        say("%s", json_string_value(json_array_get(notes, i)));
    if (option_text(arguments, "--json"))
        print_json(json_incref(result));
    else if (!is_piped)
        print_result(result);
    json_decref(result);
    return EXIT_DONE;
}

static const Option options[] = {
    {"--out", "PATH", "a .csv, .ply or .vtkhdf file, a folder for PLY, or - to pipe CSV", NULL},
    {"--format", "NAME", "csv, ply or vtkhdf (default: as the path says)", NULL},
    {"--table", "NAME",
     "drops (the default), impacts, collisions, glass_drops, glass_particles, glass_events, "
     "resolved_particles or frames",
     NULL},
    {"--columns", "LIST", "such as time,id,position (default: all)", NULL},
    {"--start", "SECONDS", "leave out what is earlier", NULL},
    {"--end", "SECONDS", "leave out what is later", NULL},
    {"--up-axis", "AXIS", "of a PLY: y (the default), or z for Blender", NULL},
    {"--force", NULL, "replace files that exist", NULL},
    {0},
};

const Command export_command = {
    .name = "export",
    .operands = "TRACE",
    .summary = "Turn a trace into CSV, a PLY file for each frame, or a compressed copy",
    .details = "Examples:\n"
               "  ombro export shower.vtkhdf --out drops.csv --start 1 --end 2\n"
               "  ombro export shower.vtkhdf --out - --table impacts --columns "
               "time,diameter,object | head\n"
               "  ombro export shower.vtkhdf --out frames/rain_%04d.ply --up-axis z\n"
               "  ombro export shower.vtkhdf --out small.vtkhdf\n",
    .options = options,
    .max_operands = 1,
    .run = export_trace,
};
