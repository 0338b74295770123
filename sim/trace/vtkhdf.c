/* A frame is committed by appending it and flushing, and then adding its time, rewriting NSteps and
 * flushing again. Nothing is compressed, since a kill can then damage frames already committed.
 *
 * HDF5 cannot recover from a failed write, so room on the disk is reserved before each batch. */
#include "sim/trace/vtkhdf.h"

#include "sim/base/text.h"
#include "sim/trace/output.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { METADATA_BYTES = 1 << 19 };

struct TraceFile {
    Hdf5 hdf5;
    char *path;
    int descriptor; /* our own, for reserving room */
    Layout layout;
};

/* ---- Room on the disk ---- */

static ombro_status refuse_full(const TraceFile *file, int cause, ombro_error *error)
{
    char kept[96] = "";
    if (file->hdf5.file > 0)
        text_print(kept, sizeof kept, "; the trace ends after %lld whole frames, and can be read",
                   (long long)file->layout.frames);
    return FAIL(error, OMBRO_IO_ERROR,
                "%s: the disk is full (%s)%s. Make room, or lower trace.fraction", file->path,
                strerror(cause), kept);
}

static ombro_status flush(TraceFile *file, ombro_error *error)
{
    if (!file->hdf5.failed && H5Fflush(file->hdf5.file, H5F_SCOPE_LOCAL) >= 0)
        return OMBRO_OK;
    file->hdf5.failed = true;
    return FAIL(error, OMBRO_IO_ERROR,
                "%s: HDF5 could not write to it after %lld frames; check the disk", file->path,
                (long long)file->layout.frames);
}

/* ---- Writing ---- */

/* The rows may lie partly in chunks that are allotted but unwritten, and may open new ones. */
static double room_for(const Layout *layout, const TraceBatch *batch)
{
    const double listed = (double)layout->topologies[0].connectivity.rows,
                 points = (double)batch->point_count,
                 chunk_rows = (double)layout->tables[DROP_TABLE].chunk_rows;
    double rows =
        (points + chunk_rows) * BYTES_PER_POINT + (fmax(points - listed, 0) + chunk_rows) * 8;
    for (TableId id = 0; id < TABLE_COUNT; id++)
        if (batch->tables[id].count > 0)
            rows += (double)(batch->tables[id].count + layout->tables[id].chunk_rows) *
                    (double)stored_row_bytes(table_layout(id));
    return 1.01 * rows + METADATA_BYTES;
}

static void append_points(Layout *layout, const TraceBatch *batch)
{
    const Columns *points = &batch->points;
    const void *const columns[DROP_COLUMNS] = {points->id,           points->position_m,
                                               points->velocity_m_s, points->diameter_m,
                                               points->weight,       points->kind};
    for (size_t i = 0; i < DROP_COLUMNS; i++)
        dataset_append(layout->hdf5, &layout->tables[DROP_TABLE].columns[i], columns[i],
                       batch->point_count);
}

static void append_frame(Layout *layout, const TraceBatch *batch)
{
    Frame frame = {.time_s = batch->time_s, .state_hash = batch->state_hash};
    for (TableId id = 0; id <= DROP_TABLE; id++)
        frame.ends[id] = layout->tables[id].columns[0].rows;
    layout_add_frame(layout, &frame);
}

static void *sort_tables(void *tables)
{
    for (TableId id = 0; id < TABLE_COUNT; id++)
        table_sort(id, (Rows *)tables + id);
    return NULL;
}

static ombro_status write_batch(TraceFile *file, TraceBatch *batch, ombro_error *error)
{
    Layout *layout = &file->layout;
    const int cause = disk_reserve(file->descriptor, room_for(layout, batch));
    if (cause)
        return refuse_full(file, cause, error);
    pthread_t sorter;
    const bool has_sorter = pthread_create(&sorter, NULL, sort_tables, batch->tables) == 0;
    if (batch->is_frame)
        append_points(layout, batch);
    if (has_sorter)
        pthread_join(sorter, NULL);
    else
        sort_tables(batch->tables);
    for (TableId id = 0; id < TABLE_COUNT; id++)
        table_append(&file->hdf5, &layout->tables[id], &batch->tables[id], layout->block);
    if (batch->is_frame)
        append_frame(layout, batch);
    TRY(flush(file, error));
    if (batch->is_frame)
        layout_commit_frame(layout, batch->time_s);
    else if (batch->tables[EDIT_TABLE].count > 0)
        layout_commit_edits(layout);
    TRY(flush(file, error));
    layout->frames += batch->is_frame;
    return OMBRO_OK;
}

ombro_status trace_file_write(TraceFile *file, TraceBatch *batch, ombro_error *error)
{
    const Hush hush = hdf5_hush();
    const ombro_status status = write_batch(file, batch, error);
    hdf5_unhush(hush);
    return status;
}

static ombro_status start_file(TraceFile *file, Draft *draft, const TraceHeader *header,
                               ombro_error *error)
{
    file->descriptor = open(draft->draft_path, O_WRONLY | O_CLOEXEC);
    const int cause = disk_reserve(file->descriptor, METADATA_BYTES + header_bytes(header));
    if (cause)
        return refuse_full(file, cause, error);
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fclose_degree(access, H5F_CLOSE_STRONG);
    H5Pset_meta_block_size(access, 1 << 14);
    file->hdf5.file = H5Fcreate(draft->draft_path, H5F_ACC_TRUNC, H5P_DEFAULT, access);
    H5Pclose(access);
    file->hdf5.failed = file->hdf5.file < 0;
    keep_from_children(file->hdf5.file);
    layout_create(&file->layout, &file->hdf5, header);
    TRY(flush(file, error));
    return draft_publish(draft, error);
}

ombro_status trace_file_create(const char *path, Draft *draft, const TraceHeader *header,
                               TraceFile **file, ombro_error *error)
{
    TraceFile *made = calloc(1, sizeof *made);
    ombro_status status = FAIL_MEMORY(error);
    if (made) {
        made->descriptor = -1;
        made->path = strdup(path);
        const Hush hush = hdf5_hush();
        status = made->path ? start_file(made, draft, header, error) : status;
        hdf5_unhush(hush);
    }
    if (status != OMBRO_OK)
        trace_file_close(made, NULL);
    *file = status == OMBRO_OK ? made : NULL;
    return status;
}

ombro_status trace_file_close(TraceFile *file, ombro_error *error)
{
    if (!file)
        return OMBRO_OK;
    const Hush hush = hdf5_hush();
    bool is_closed = file->hdf5.file <= 0 || H5Fclose(file->hdf5.file) >= 0;
    hdf5_unhush(hush);
    if (file->descriptor >= 0) {
        /* Gives back the room that was reserved past the end. */
        is_closed =
            ftruncate(file->descriptor, lseek(file->descriptor, 0, SEEK_END)) == 0 && is_closed;
        is_closed = close(file->descriptor) == 0 && is_closed;
    }
    const ombro_status status =
        is_closed
            ? OMBRO_OK
            : FAIL(error, OMBRO_IO_ERROR, "%s: could not be closed; check the disk", file->path);
    free(file->path);
    free(file);
    return status;
}
