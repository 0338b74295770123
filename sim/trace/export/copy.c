/* A compressed copy of a trace, or of a part of it, which is a trace again.
 *
 * Columns are copied in whole chunks, so that none is packed twice; then the frames are indexed. */
#include "sim/trace/export/export.h"
#include "sim/trace/output.h"
#include "sim/world/saved_run.h"

#include <math.h>

/* What indexing a frame takes, on the disk at most, and in time as bytes that are copied. */
static const double frame_bytes = 1000, frame_work = 5e4;

/* A reader unpacks a whole chunk for one row, and larger ones pack little better. */
enum { CHUNK_ROWS = BLOCK_ROWS / 4 };

typedef struct Copy {
    Export *export;
    TraceHeader header;
    uint64_t first[ALL_TABLES], end[ALL_TABLES]; /* rows */
    Output output;
    Layout layout;
    char *scenes[2], *folder; /* that the header points to, if it names files */
    double done, all;
} Copy;

/* The copy begins as a trace begun at its first frame would: without earlier events, but with all
 * edits since time zero. */
static void plan_table(Copy *copy, TableId id)
{
    const Export *export = copy->export;
    ombro_trace_reader *reader = export->reader;
    TraceHeader *header = &copy->header;
    const TableLayout *table = table_layout(id);
    const bool is_wanted = is_log_table(id) || !export->options.table || id == export->table;
    const size_t first_frame =
        is_log_table(id) ? 0
                         : export->first_frame + (is_event_table(id) && export->first_frame > 0);
    header->has_table[id] &= is_wanted || id == DROP_TABLE;
    for (size_t i = 0; id == export->table && i < table->column_count; i++)
        if (!(chosen_columns(export) >> i & 1) && !is_needed_column(id, i))
            header->left_out[id] |= 1u << i;
    if (is_wanted) {
        copy->first[id] = rows_before(reader, id, first_frame);
        copy->end[id] = export->end_frame == reader->frames
                            ? reader->tables[id].rows
                            : rows_before(reader, id, export->end_frame);
    }
    const double rows = (double)(copy->end[id] - copy->first[id]);
    header->chunk_rows[id] = (hsize_t)fmin(fmax(rows, 1024), CHUNK_ROWS);
    for (size_t i = 0; i < table->column_count; i++)
        copy->all +=
            header->left_out[id] >> i & 1 ? 0 : rows * (double)column_bytes(&table->columns[i]);
}

/* A trace looks for its models as seen from where it was written, so the copy names them where they
 * are now. A scene that this build cannot read, for lack of someone's law, stays as it is. */
static ombro_status rehome_scenes(Copy *copy)
{
    TraceHeader *header = &copy->header;
    ombro_error *error = copy->export->error;
    const SavedRun run = {copy->export->reader->path, "trace", NULL, error};
    const char *const texts[] = {header->first_scene_yaml, header->scene_yaml};
    if (strcmp(header->folder, "/") == 0)
        return OMBRO_OK;
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        ombro_scene *scene;
        ombro_status status = read_saved_scene(&run, texts[i], header->folder, &scene);
        if (status != OMBRO_OK)
            return status == OMBRO_BAD_INPUT ? OMBRO_OK : status;
        status = scene_write_yaml(scene, NULL, &copy->scenes[i], error);
        if (!copy->folder)
            copy->folder = folder_to_save(copy->output.draft.draft_path, scene);
        ombro_scene_destroy(scene);
        TRY(status);
    }
    header->first_scene_yaml = copy->scenes[0];
    header->scene_yaml = copy->scenes[1];
    header->folder = copy->folder;
    return copy->folder ? OMBRO_OK : FAIL_MEMORY(error);
}

static ombro_status advance(Copy *copy, double work, double next_bytes)
{
    copy->done += work;
    TRY(report_progress(copy->export, copy->done, copy->all));
    /* The flush makes the file as long as HDF5 takes it to be. */
    TRY(output_flush(&copy->output, copy->export->error));
    return output_reserve(&copy->output, next_bytes, copy->export->error);
}

static ombro_status copy_table(Copy *copy, TableId id)
{
    Export *export = copy->export;
    Table *table = &copy->layout.tables[id];
    for (size_t i = 0; table->layout && i < table->layout->column_count; i++) {
        const ColumnLayout *column = &table->layout->columns[i];
        if (id == export->table && table->columns[i].id)
            json_array_append_new(export->columns, json_string(column->name));
        for (uint64_t row = copy->first[id]; table->columns[i].id && row < copy->end[id];
             row += BLOCK_ROWS) {
            const size_t count =
                copy->end[id] - row < BLOCK_ROWS ? copy->end[id] - row : BLOCK_ROWS;
            TRY(advance(copy, (double)(count * column_bytes(column)), sizeof(ColumnBlock)));
            TRY(read_stored(export->reader, id, i, row, count, copy->layout.block, export->error));
            dataset_append(&copy->output.hdf5, &table->columns[i], copy->layout.block, count);
        }
    }
    export->rows += is_log_table(id) ? 0 : copy->end[id] - copy->first[id];
    return OMBRO_OK;
}

static Frame frame_in_copy(const Copy *copy, size_t frame)
{
    ombro_trace_reader *reader = copy->export->reader;
    Frame copied = {.time_s = frame_time_s(reader, frame), .state_hash = frame_hash(reader, frame)};
    for (TableId id = 0; id <= DROP_TABLE; id++)
        if (copy->end[id] > copy->first[id])
            copied.ends[id] = rows_before(reader, id, frame + 1) - copy->first[id];
    return copied;
}

static ombro_status index_frames(Copy *copy)
{
    const Export *export = copy->export;
    Layout *layout = &copy->layout;
    uint64_t most = 0, before = 0;
    for (size_t frame = export->first_frame; frame < export->end_frame; frame++) {
        const uint64_t end = frame_in_copy(copy, frame).ends[DROP_TABLE];
        most = end - before > most ? end - before : most;
        before = end;
    }
    for (uint64_t listed = 0; listed < most; listed += BLOCK_ROWS) {
        TRY(advance(copy, 0, sizeof(ColumnBlock)));
        layout_list_vertices(layout,
                             (int64_t)(most - listed < BLOCK_ROWS ? most : listed + BLOCK_ROWS));
    }
    for (size_t frame = export->first_frame; frame < export->end_frame; frame++, layout->frames++) {
        const Frame copied = frame_in_copy(copy, frame);
        if (layout->frames % 64 == 0)
            TRY(advance(copy, frame_work * fmin(64, (double)(export->end_frame - frame)),
                        128 * frame_bytes));
        layout_add_frame(layout, &copied);
        layout_commit_frame(layout, copied.time_s);
    }
    layout_commit_edits(layout);
    return reader_status(export->reader, export->error);
}

static ombro_status write_copy(Copy *copy)
{
    Export *export = copy->export;
    struct stat facts;
    copy->header = export->reader->header;
    copy->all = frame_work * (double)(export->end_frame - export->first_frame);
    for (TableId id = 0; id <= DROP_TABLE; id++)
        plan_table(copy, id);
    TRY(output_begin(&copy->output, export->path, export->options.flags, export->error));
    TRY(rehome_scenes(copy));
    TRY(output_reserve(&copy->output, header_bytes(&copy->header), export->error));
    copy->output.hdf5.deflates = true;
    layout_create(&copy->layout, &copy->output.hdf5, &copy->header);
    for (TableId id = 0; id <= DROP_TABLE; id++)
        TRY(copy_table(copy, id));
    TRY(index_frames(copy));
    TRY(output_publish(&copy->output, export->error));
    export->files = 1;
    export->rows += export->table == FRAME_TABLE ? export->end_frame - export->first_frame : 0;
    export->bytes = stat(export->path, &facts) == 0 ? (uint64_t)facts.st_size : 0;
    return OMBRO_OK;
}

ombro_status export_copy(Export *export, Stream *stream)
{
    (void)stream;
    Copy *copy = calloc(1, sizeof *copy);
    if (!copy)
        return FAIL_MEMORY(export->error);
    copy->export = export;
    const Hush hush = hdf5_hush();
    const ombro_status status = write_copy(copy);
    output_end(&copy->output);
    hdf5_unhush(hush);
    free(copy->scenes[0]);
    free(copy->scenes[1]);
    free(copy->folder);
    free(copy);
    return status;
}
