#include "sim/trace/export/export.h"

#include "sim/base/abi.h"
#include "sim/base/json.h"
#include "sim/base/text.h"
#include "sim/trace/parts.h"

#include <math.h>

typedef enum Format { AS_CSV, AS_PLY, AS_COPY, FORMATS } Format;

static const struct {
    const char *name;
    ombro_status (*write)(Export *export, Stream *stream);
} formats[] = {{"csv", export_csv}, {"ply", export_ply}, {"vtkhdf", export_copy}};

ombro_status report_progress(Export *export, double done, double all)
{
    const ombro_export *options = &export->options;
    TRY(reader_status(export->reader, export->error));
    if (options->progress && options->progress(options->context, all > 0 ? done / all : 1) != 0)
        return FAIL(export->error, OMBRO_STOPPED, "the export was stopped");
    return OMBRO_OK;
}

ombro_status check_not_input(const Export *export, const char *path)
{
    struct stat facts;
    if ((path ? stat(path, &facts) : fstat(export->options.descriptor, &facts)) == 0 &&
        is_file_of(export->reader, &facts))
        return FAIL(export->error, OMBRO_BAD_INPUT,
                    "%s: is the trace itself; give the export another name",
                    path ? path : "the output");
    return OMBRO_OK;
}

static Format format_by_path(const char *path)
{
    if (!path || text_ends_with(path, ".csv"))
        return AS_CSV;
    if (has_hdf5_ending(path))
        return AS_COPY;
    return text_ends_with(path, ".ply") || names_folder(path) ? AS_PLY : FORMATS;
}

static ombro_status choose_format(const Export *export, Format *format)
{
    const char *name = export->options.format;
    for (*format = name ? 0 : format_by_path(export->path); name && *format < FORMATS; ++*format)
        if (text_equal_any_case(name, formats[*format].name))
            break;
    if (*format == FORMATS && name)
        return FAIL(export->error, OMBRO_BAD_INPUT,
                    "the format is '%.100s'; choose csv, ply or vtkhdf", name);
    if (*format == FORMATS)
        return FAIL(
            export->error, OMBRO_BAD_INPUT,
            "'%s' does not say which format to write; end it with .csv, .ply or .vtkhdf, or "
            "with / for a folder of PLY files, or name the format",
            export->path);
    if (!export->path && *format != AS_CSV)
        return FAIL(export->error, OMBRO_BAD_INPUT,
                    "only CSV can go to a stream; give a path for %s", formats[*format].name);
    if (export->options.is_z_up && *format != AS_PLY)
        return FAIL(export->error, OMBRO_BAD_INPUT,
                    "only PLY files can be turned to have z up; leave that out");
    return OMBRO_OK;
}

/* Events have times of their own, so a CSV of them may lie between two frames. */
static ombro_status check_range(const Export *export, Format format)
{
    ombro_trace_reader *reader = export->reader;
    const size_t frames = reader->frames;
    if (frames == 0)
        return format == AS_PLY
                   ? FAIL(export->error, OMBRO_BAD_INPUT,
                          "%s: has no frames, since its run ended before the first", reader->path)
                   : OMBRO_OK;
    if (export->first_frame < export->end_frame ||
        (format == AS_CSV && is_event_table(export->table) &&
         export->first_frame<frames &&export->end_frame> 0))
        return OMBRO_OK;
    return FAIL(export->error, OMBRO_BAD_INPUT,
                "%s: has no frame in that range; its %zu frames run from %.10g to %.10g s",
                reader->path, frames, frame_time_s(reader, 0), frame_time_s(reader, frames - 1));
}

static json_t *describe(Export *export, Format format)
{
    const TraceHeader *header = &export->reader->header;
    const char *path = export->first_path ? export->first_path : export->path;
    json_t *notes = json_array();
    if (header->fraction < 1 && (export->table == DROP_TABLE || export->table == IMPACT_TABLE ||
                                 export->table == COLLISION_TABLE))
        notes_add(&export->notes,
                  "the trace is a sample of %.3g%% of the drops, so sum weights and not rows",
                  100 * header->fraction);
    for (size_t i = 0; i < export->notes.count; i++)
        json_array_append_new(notes, json_string(export->notes.lines[i]));
    return json_pack(
        "{ss ss? sO so? sI sI sI sI so so}", "format", formats[format].name, "table",
        format == AS_COPY && !export->options.table ? NULL : table_layout(export->table)->name,
        "columns", export->columns, "path", path ? json_string(path) : NULL, "files",
        (json_int_t) export->files, "frames", (json_int_t)(export->end_frame - export->first_frame),
        "rows", (json_int_t) export->rows, "bytes", (json_int_t) export->bytes, "origin_m",
        json_vector(header->origin_m), "notes", notes);
}

static ombro_status carry_out(Export *export, Stream *stream, char **json)
{
    Format format;
    TRY(check_not_input(export, export->path));
    TRY(choose_format(export, &format));
    TRY(choose_rows(export));
    TRY(check_range(export, format));
    stream->export = export;
    TRY(formats[format].write(export, stream));
    return json ? json_finish(describe(export, format), json, export->error) : OMBRO_OK;
}

ombro_status ombro_trace_reader_export(ombro_trace_reader *reader, const char *path,
                                       const ombro_export *options, char **json, ombro_error *error)
{
    REQUIRE(reader && (path || options), error);
    if (options) {
        TRY(CHECK_SIZE(options, ombro_export, error));
        TRY(check_flags(options->flags, OMBRO_REPLACE, "the export", error));
    }
    REQUIRE(path || options->descriptor > 0, error);
    const double *range_s =
        options && options->range_s ? options->range_s : (const double[]){0, INFINITY};
    ombro_error unheard;
    Export export = {.reader = reader,
                     .options = options ? *options : (ombro_export){0},
                     .start_s = range_s[0],
                     .end_s = range_s[1],
                     .path = path,
                     .error = error ? error : &unheard,
                     .columns = json_array()};
    Stream *stream = calloc(1, sizeof *stream);
    const ombro_status status =
        stream && export.columns ? carry_out(&export, stream, json) : FAIL_MEMORY(error);
    free(stream);
    free(export.first_path);
    json_decref(export.columns);
    notes_free(&export.notes);
    return status;
}
