/* The frames, rows and edits of a trace that is open. */
#include "sim/base/json.h"
#include "sim/base/text.h"
#include "sim/trace/parts.h"
#include "sim/world/world.h"

/* ---- Frames ---- */

uint64_t index_at(ombro_trace_reader *reader, Index *index, size_t frame)
{
    const size_t page = frame / PAGE_FRAMES + 1, first = frame - frame % PAGE_FRAMES,
                 left = reader->frames - first;
    if (index->page != page) {
        const Hush hush = hdf5_hush();
        const bool is_read = read_rows(index->dataset, index->type, first,
                                       left < PAGE_FRAMES ? left : PAGE_FRAMES, 0, index->values);
        hdf5_unhush(hush);
        reader->input.has_failed |= !is_read;
        index->page = is_read ? page : 0;
    }
    return index->page ? index->values[frame - first] : 0;
}

ombro_status reader_status(ombro_trace_reader *reader, ombro_error *error)
{
    return reader->input.has_failed ? BROKEN(reader, error, "a part of it cannot be read")
                                    : OMBRO_OK;
}

double frame_time_s(ombro_trace_reader *reader, size_t frame)
{
    const uint64_t bits = index_at(reader, &reader->times, frame);
    double time_s;
    memcpy(&time_s, &bits, sizeof time_s);
    return time_s;
}

uint64_t frame_hash(ombro_trace_reader *reader, size_t frame)
{
    return index_at(reader, &reader->hashes, frame);
}

uint64_t frame_step(ombro_trace_reader *reader, size_t frame)
{
    return (uint64_t)llround(frame_time_s(reader, frame) / reader->header.step_s);
}

uint64_t rows_before(ombro_trace_reader *reader, TableId id, size_t frame)
{
    if (frame == 0 || !reader->header.has_table[id])
        return 0;
    if (id == FRAME_TABLE)
        return frame;
    if (is_in_parts(reader, id))
        return rows_before_in_parts(reader, id, frame);
    return index_at(reader, &reader->tables[id].ends, frame - 1) +
           (id == DROP_TABLE ? index_at(reader, &reader->point_counts, frame - 1) : 0);
}

double time_slack_s(double time_s)
{
    return 1e-13 * fmin(fabs(time_s), 1e9);
}

size_t ombro_trace_reader_frames(const ombro_trace_reader *reader)
{
    return reader ? reader->frames : 0;
}

double ombro_trace_reader_time_s(ombro_trace_reader *reader, size_t frame)
{
    return frame < ombro_trace_reader_frames(reader) ? frame_time_s(reader, frame) : NAN;
}

size_t ombro_trace_reader_frame_at(ombro_trace_reader *reader, double time_s)
{
    size_t frame = 0;
    for (size_t count = ombro_trace_reader_frames(reader); count > 1; count -= count / 2)
        if (frame_time_s(reader, frame + count / 2) <= time_s + time_slack_s(time_s))
            frame += count / 2;
    return frame;
}

ombro_status check_frame(const ombro_trace_reader *reader, size_t frame, ombro_error *error)
{
    return frame < reader->frames
               ? OMBRO_OK
               : FAIL(error, OMBRO_BAD_INPUT, "%s: has no frame %zu, but %zu that count from 0",
                      reader->path, frame, reader->frames);
}

/* ---- Names ---- */

static void add_to_list(Words *list, const char *word)
{
    text_add_item(list->text, sizeof list->text, "%s", word);
}

ombro_status find_table(const ombro_trace_reader *reader, const char *name, TableId *id,
                        ombro_error *error)
{
    Words present = {""};
    for (size_t i = 0; i < ALL_TABLES; i++) {
        *id = (TableId)((i + DROP_TABLE) % ALL_TABLES);
        if (is_log_table(*id) || !reader->header.has_table[*id])
            continue;
        if (strcmp(table_layout(*id)->name, name) == 0)
            return OMBRO_OK;
        add_to_list(&present, table_layout(*id)->name);
    }
    return FAIL(error, OMBRO_BAD_INPUT, "%s: has no table '%.100s'; choose one of %s", reader->path,
                name, present.text);
}

ombro_status refuse_column(const ombro_trace_reader *reader, TableId id, const char *name,
                           ombro_error *error)
{
    const TableLayout *table = table_layout(id);
    Words present = {""};
    for (size_t i = 0; i < table->column_count; i++)
        if (reader->tables[id].columns[i])
            add_to_list(&present, table->columns[i].name);
    return FAIL(error, OMBRO_BAD_INPUT, "%s: its table %s has no column '%.100s'; choose among %s",
                reader->path, table->name, name, present.text);
}

/* ---- Rows ---- */

ombro_status ombro_trace_reader_rows(ombro_trace_reader *reader, const char *table, size_t frame,
                                     uint64_t *first, uint64_t *count, ombro_error *error)
{
    REQUIRE(reader && table && first && count, error);
    TableId id;
    TRY(find_table(reader, table, &id, error));
    TRY(check_frame(reader, frame, error));
    *first = rows_before(reader, id, frame);
    *count = rows_before(reader, id, frame + 1) - *first;
    return reader_status(reader, error);
}

ombro_status read_stored(ombro_trace_reader *reader, TableId id, size_t column, uint64_t first,
                         uint64_t count, void *values, ombro_error *error)
{
    const ColumnLayout *layout = &table_layout(id)->columns[column];
    const hid_t dataset = reader->tables[id].columns[column];
    if (!dataset)
        return refuse_column(reader, id, layout->name, error);
    if (is_in_parts(reader, id))
        return read_from_parts(reader, id, column, first, count, values, error);
    const Hush hush = hdf5_hush();
    const bool is_read = count == 0 || read_rows(dataset, number_type(layout->number), first, count,
                                                 layout->width, values);
    hdf5_unhush(hush);
    reader->input.has_failed |= !is_read;
    return is_read ? OMBRO_OK
                   : BROKEN(reader, error, "%s cannot be read from row %llu on",
                            column_path(id, layout->name).text, (unsigned long long)first);
}

ombro_status ombro_trace_reader_read(ombro_trace_reader *reader, const char *column, uint64_t first,
                                     uint64_t count, void *values, size_t capacity_bytes,
                                     ombro_error *error)
{
    REQUIRE(reader && column && (values || count == 0), error);
    const size_t length = strcspn(column, ".");
    char name[104];
    TableId id;
    text_print(name, sizeof name, "%.*s", (int)fmin((double)length, 100), column);
    TRY(find_table(reader, name, &id, error));
    const ColumnLayout *layout = find_column(table_layout(id), column);
    const uint64_t rows = reader->tables[id].rows;
    if (!layout)
        return refuse_column(reader, id, column + length + (column[length] != '\0'), error);
    if (first > rows || count > rows - first)
        return FAIL(error, OMBRO_BAD_INPUT, "%s: %s has %llu rows, so not %llu from row %llu on",
                    reader->path, column, (unsigned long long)rows, (unsigned long long)count,
                    (unsigned long long)first);
    TRY(check_column_room(column, count * column_bytes(layout), capacity_bytes, error));
    return read_stored(reader, id, (size_t)(layout - table_layout(id)->columns), first, count,
                       values, error);
}

ombro_status read_table(ombro_trace_reader *reader, TableId id, uint64_t first, uint64_t count,
                        Rows *rows, ombro_error *error)
{
    const TableLayout *table = table_layout(id);
    rows->count = 0;
    TRY(rows_reserve(rows, count, table->row_bytes, error));
    void *block = malloc(sizeof(ColumnBlock));
    ombro_status status = block ? OMBRO_OK : FAIL_MEMORY(error);
    while (status == OMBRO_OK && rows->count < count) {
        const size_t length = count - rows->count < BLOCK_ROWS ? count - rows->count : BLOCK_ROWS;
        for (size_t i = 0; status == OMBRO_OK && i < table->column_count; i++) {
            status = read_stored(reader, id, i, first + rows->count, length, block, error);
            scatter_column(table, &table->columns[i], block, status ? 0 : length,
                           (char *)rows->items + rows->count * table->row_bytes);
        }
        rows->count += length;
    }
    free(block);
    return status;
}

/* ---- Edits ---- */

ombro_status read_log(ombro_trace_reader *reader, EditLog *log, ombro_error *error)
{
    for (TableId id = FIRST_LOG_TABLE; id <= EDIT_TABLE; id++)
        TRY(read_table(reader, id, 0, reader->tables[id].rows, &log->tables[id - FIRST_LOG_TABLE],
                       error));
    const char *fault = log_fault(log, reader->frames ? frame_step(reader, reader->frames - 1) : 0);
    return fault ? BROKEN(reader, error, "%s", fault) : OMBRO_OK;
}

/* The first that has seen the edit, or the number of frames. */
static size_t frame_of_edit(ombro_trace_reader *reader, uint64_t edit)
{
    size_t frame = 0;
    for (size_t end = reader->frames; frame < end;) {
        const size_t middle = frame + (end - frame) / 2;
        if (rows_before(reader, EDIT_TABLE, middle + 1) <= edit)
            frame = middle + 1;
        else
            end = middle;
    }
    return frame;
}

ombro_status ombro_trace_reader_edits(ombro_trace_reader *reader, uint64_t first, uint64_t count,
                                      char **json, ombro_error *error)
{
    REQUIRE(reader && json, error);
    if (!reader->has_log) {
        log_free(&reader->log);
        TRY(read_log(reader, &reader->log, error));
        reader->has_log = true;
    }
    json_t *edits = describe_edits(&reader->log, first, count, reader->header.step_s);
    for (size_t i = 0; i < json_array_size(edits); i++)
        json_object_set_new(json_array_get(edits, i), "frame",
                            json_integer((json_int_t)frame_of_edit(reader, first + i)));
    return json_finish(edits, json, error);
}
