/* A frame's drops follow each other rank by rank, and its impacts are merged into the order that
 * one rank gives them. Rows are read through a window, which says whose each is. */
#include "sim/trace/parts.h"

#include "kernels/stages/sim.h"
#include "sim/base/text.h"

#include <unistd.h>

enum { KEY_ROWS = 2048, IMPACT_TIME = 0, IMPACT_ID = 1 };

typedef struct Part {
    ombro_trace_reader *file;
    uint64_t first, end; /* its rows in the window */
    uint64_t frame_end;  /* of the frame in which the window ends */
    size_t next;         /* in the block, while rows are dealt from that */

    uint64_t first_key, key_count;
    double times_s[KEY_ROWS];
    uint64_t ids[KEY_ROWS];
} Part;

struct Parts {
    uint32_t count;
    Part *items;

    TableId table; /* ALL_TABLES while there is no window */
    uint64_t first, end;
    size_t frame; /* in which it ends */
    uint16_t owners[BLOCK_ROWS];
    ColumnBlock block;
};

/* ---- Names ---- */

ombro_status ombro_trace_part_path(const char *path, uint32_t rank, char **part_path,
                                   ombro_error *error)
{
    REQUIRE(path && part_path, error);
    const size_t stem = has_hdf5_ending(path) ? (size_t)(strrchr(path, '.') - path) : strlen(path),
                 room = strlen(path) + sizeof ".rank4294967295";
    if (!(*part_path = malloc(room)))
        return FAIL_MEMORY(error);
    if (rank == 0)
        text_print(*part_path, room, "%s", path);
    else
        text_print(*part_path, room, "%.*s.rank%u%s", (int)stem, path, rank, path + stem);
    return OMBRO_OK;
}

/* ---- Opening ---- */

static bool is_of_same_run(ombro_trace_reader *first, ombro_trace_reader *part)
{
    const TraceHeader *a = &first->header, *b = &part->header;
    bool is_same = a->rank_count == b->rank_count && a->fraction == b->fraction &&
                   a->has_table[IMPACT_TABLE] == b->has_table[IMPACT_TABLE] &&
                   strcmp(a->version, b->version) == 0 && strcmp(a->scene_yaml, b->scene_yaml) == 0;
    for (size_t frame = 0; is_same && frame < first->frames && frame < part->frames; frame++)
        is_same = frame_step(first, frame) == frame_step(part, frame) &&
                  frame_hash(first, frame) == frame_hash(part, frame);
    return is_same;
}

static ombro_status open_part(ombro_trace_reader *whole, const char *path, uint32_t rank,
                              ombro_error *error)
{
    Part *parts = whole->parts->items;
    if (access(path, F_OK) != 0)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s: was written by %u ranks, but the part of rank %u, %s, is missing; copy "
                    "or rename all parts together",
                    whole->path, whole->parts->count, rank, path);
    TRY(open_trace_file(path, true, &parts[rank].file, error));
    ombro_trace_reader *part = parts[rank].file;
    if (part->header.rank != rank || !is_of_same_run(parts[0].file, part))
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s: should be the part of rank %u of %s, but is of another run or rank; copy "
                    "all parts again, or repeat the run",
                    path, rank, whole->path);
    whole->frames = part->frames < whole->frames ? part->frames : whole->frames;
    return OMBRO_OK;
}

ombro_status parts_open(ombro_trace_reader *reader, ombro_error *error)
{
    TraceHeader *header = &reader->header;
    if (header->rank > 0)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s: is only the part of rank %u of a trace that %u ranks wrote; open the "
                    "first, which has no .rank%u in its name",
                    reader->path, header->rank, header->rank_count, header->rank);
    Parts *parts = reader->parts = calloc(1, sizeof *parts);
    if (!parts || !(parts->items = calloc(header->rank_count, sizeof *parts->items)))
        return FAIL_MEMORY(error);
    parts->count = header->rank_count;
    parts->table = ALL_TABLES;
    header->rank_count = 1;
    for (uint32_t rank = 0; rank < parts->count; rank++) {
        char *path;
        TRY(ombro_trace_part_path(reader->path, rank, &path, error));
        const ombro_status status = open_part(reader, path, rank, error);
        free(path);
        TRY(status);
    }
    return OMBRO_OK;
}

void parts_close(Parts *parts)
{
    if (!parts)
        return;
    for (uint32_t rank = 0; rank < parts->count; rank++)
        ombro_trace_reader_close(parts->items[rank].file);
    free(parts->items);
    free(parts);
}

uint32_t part_count(const ombro_trace_reader *reader)
{
    return reader->parts ? reader->parts->count : 1;
}

bool is_file_of(const ombro_trace_reader *reader, const struct stat *file)
{
    for (uint32_t rank = 0; rank < part_count(reader); rank++) {
        const struct stat *own = rank ? &reader->parts->items[rank].file->file : &reader->file;
        if (own->st_dev == file->st_dev && own->st_ino == file->st_ino)
            return true;
    }
    return false;
}

uint64_t rows_before_in_parts(ombro_trace_reader *reader, TableId id, size_t frame)
{
    uint64_t rows = 0;
    for (uint32_t rank = 0; rank < reader->parts->count; rank++) {
        ombro_trace_reader *part = reader->parts->items[rank].file;
        rows += rows_before(part, id, frame);
        reader->input.has_failed |= part->input.has_failed;
    }
    return rows;
}

/* ---- The window ---- */

static void enter_frame(Parts *parts, size_t frame)
{
    parts->frame = frame;
    for (Part *part = parts->items; part < parts->items + parts->count; part++)
        part->frame_end = rows_before(part->file, parts->table, frame + 1);
}

/* The window then ends where the frame of that row begins. */
static void go_before(ombro_trace_reader *reader, TableId id, uint64_t row)
{
    Parts *parts = reader->parts;
    size_t frame = 0;
    for (size_t count = reader->frames; count > 1; count -= count / 2)
        if (rows_before(reader, id, frame + count / 2) <= row)
            frame += count / 2;
    const uint64_t first = rows_before(reader, id, frame);
    if (parts->table == id && parts->end >= first && parts->end <= row)
        return;
    parts->table = id;
    parts->end = first;
    for (Part *part = parts->items; part < parts->items + parts->count; part++)
        part->end = rows_before(part->file, id, frame);
    enter_frame(parts, frame);
}

static ombro_status load_keys(Part *part, ombro_error *error)
{
    const uint64_t left = part->file->tables[IMPACT_TABLE].rows - part->end,
                   count = left < KEY_ROWS ? left : KEY_ROWS;
    if (part->end - part->first_key < part->key_count)
        return OMBRO_OK;
    part->key_count = 0;
    TRY(read_stored(part->file, IMPACT_TABLE, IMPACT_TIME, part->end, count, part->times_s, error));
    TRY(read_stored(part->file, IMPACT_TABLE, IMPACT_ID, part->end, count, part->ids, error));
    part->first_key = part->end;
    part->key_count = count;
    return OMBRO_OK;
}

static bool lands_before(const Part *first, const Part *second)
{
    const uint64_t i = first->end - first->first_key, k = second->end - second->first_key;
    const ImpactRow a = {.time_s = first->times_s[i], .id = first->ids[i]},
                    b = {.time_s = second->times_s[k], .id = second->ids[k]};
    return order_impacts(&a, &b) < 0;
}

/* The part that has the next row of the frame, or NULL. */
static ombro_status find_next(Parts *parts, Part **next, ombro_error *error)
{
    *next = NULL;
    for (Part *part = parts->items; part < parts->items + parts->count; part++) {
        if (part->end >= part->frame_end)
            continue;
        if (parts->table == IMPACT_TABLE)
            TRY(load_keys(part, error));
        if (!*next || (parts->table == IMPACT_TABLE && lands_before(part, *next)))
            *next = part;
    }
    return OMBRO_OK;
}

/* Moves the window's end on to a row, and notes the owners on the way unless that is NULL. */
static ombro_status extend(ombro_trace_reader *reader, uint64_t end, uint16_t *owners,
                           ombro_error *error)
{
    Parts *parts = reader->parts;
    while (parts->end < end) {
        Part *part;
        TRY(find_next(parts, &part, error));
        if (!part && parts->frame + 1 >= reader->frames)
            return BROKEN(reader, error, "one of its parts cannot be read");
        if (!part) {
            enter_frame(parts, parts->frame + 1);
            continue;
        }
        const uint64_t left = parts->table == IMPACT_TABLE ? 1 : part->frame_end - part->end,
                       run = left < end - parts->end ? left : end - parts->end;
        for (uint64_t i = 0; owners && i < run; i++)
            *owners++ = (uint16_t)(part - parts->items);
        part->end += run;
        parts->end += run;
    }
    return OMBRO_OK;
}

static ombro_status move_window(ombro_trace_reader *reader, TableId id, uint64_t first,
                                uint64_t end, ombro_error *error)
{
    Parts *parts = reader->parts;
    if (parts->table == id && parts->first == first && parts->end == end)
        return OMBRO_OK;
    go_before(reader, id, first);
    ombro_status status = extend(reader, first, NULL, error);
    parts->first = first;
    for (Part *part = parts->items; part < parts->items + parts->count; part++)
        part->first = part->end;
    status = status ? status : extend(reader, end, parts->owners, error);
    if (status != OMBRO_OK)
        parts->table = ALL_TABLES;
    return status;
}

static ombro_status read_window(Parts *parts, size_t column, size_t bytes, char *values,
                                ombro_error *error)
{
    char *block = (char *)parts->block;
    size_t filled = 0;
    for (Part *part = parts->items; part < parts->items + parts->count; part++) {
        TRY(read_stored(part->file, parts->table, column, part->first, part->end - part->first,
                        block + filled * bytes, error));
        part->next = filled;
        filled += part->end - part->first;
    }
    for (size_t row = 0, run; row < filled; row += run) {
        Part *part = &parts->items[parts->owners[row]];
        for (run = 1; row + run < filled && parts->owners[row + run] == parts->owners[row];)
            run++;
        memcpy(values + row * bytes, block + part->next * bytes, run * bytes);
        part->next += run;
    }
    return OMBRO_OK;
}

ombro_status read_from_parts(ombro_trace_reader *reader, TableId id, size_t column, uint64_t first,
                             uint64_t count, void *values, ombro_error *error)
{
    const size_t bytes = column_bytes(&table_layout(id)->columns[column]);
    for (uint64_t done = 0; done < count; done += BLOCK_ROWS) {
        const uint64_t end = count - done < BLOCK_ROWS ? count : done + BLOCK_ROWS;
        TRY(move_window(reader, id, first + done, first + end, error));
        TRY(read_window(reader->parts, column, bytes, (char *)values + done * bytes, error));
    }
    return OMBRO_OK;
}
