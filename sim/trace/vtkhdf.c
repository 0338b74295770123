/* A frame is committed by appending it and flushing, and then adding its time, rewriting NSteps and
 * flushing again. Nothing is compressed, since a kill can then damage frames already committed.
 *
 * HDF5 cannot recover from a failed write, so room on the disk is reserved before each batch. */
#include "sim/trace/vtkhdf.h"

#include "sim/base/file.h"
#include "sim/base/text.h"
#include "sim/trace/output.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum { FRAME_CHUNK_ROWS = 128, METADATA_BYTES = 1 << 19 };

/* In the order of `Columns`. */
static const ColumnLayout point_layout[] = {
    {"id", "1", INT64, 0, 0, NULL},           {"Points", "m", FLOAT32, 3, 0, NULL},
    {"velocity", "m/s", FLOAT32, 3, 0, NULL}, {"diameter", "m", FLOAT32, 0, 0, NULL},
    {"weight", "1", FLOAT32, 0, 0, NULL},     {"kind", "1", UINT8, 0, 0, "rain splash drip"}};
enum { POINT_COLUMNS = COUNT_OF(point_layout), POSITION_COLUMN = 1 };

/* VTK wants all four kinds of cell, of which only the vertices are used. */
static const char *const topology_names[] = {"Vertices", "Lines", "Polygons", "Strips"};

typedef struct Topology {
    Dataset cells, ids, offsets, connectivity;
} Topology;

struct TraceFile {
    Hdf5 hdf5;
    char *path;
    int descriptor; /* our own, for reserving room */
    hsize_t point_chunk_rows;
    int64_t frames;

    Dataset points[POINT_COLUMNS], point_offsets[POINT_COLUMNS], point_counts;
    Topology topologies[COUNT_OF(topology_names)];
    Dataset times, part_offsets, part_counts, cell_offsets, id_offsets, hashes;
    Table tables[TABLE_COUNT];
    ColumnBlock block;
};

/* ---- Layout ---- */

static Dataset create_index(TraceFile *file, const char *group, const char *name, hsize_t width,
                            hsize_t chunk_rows)
{
    char path[96];
    text_print(path, sizeof path, "/VTKHDF/%s%s%s", group, group[0] ? "/" : "", name);
    return dataset_create(&file->hdf5, path, H5T_NATIVE_INT64, width, chunk_rows, NULL);
}

static hsize_t chunk_rows_for(double rows_per_frame)
{
    return (hsize_t)fmin(fmax(rows_per_frame, 1 << 10), 1 << 17);
}

/* VTK 9.3 overruns a buffer if there are more times than NSteps, so a kill must not come between
 * the two. Made in this order, the length of the one lies next to the other at the start of the
 * file, and HDF5 stores both with one write. */
static void create_clock(TraceFile *file)
{
    Hdf5 *hdf5 = &file->hdf5;
    group_create(hdf5, "/VTKHDF");
    group_create(hdf5, "/VTKHDF/Steps");
    file->times = dataset_create(hdf5, NULL, H5T_NATIVE_DOUBLE, 0, FRAME_CHUNK_ROWS, NULL);
    write_attribute(hdf5, "/VTKHDF/Steps", "NSteps", H5T_NATIVE_INT64, &file->frames, 0);
    dataset_name(hdf5, &file->times, "/VTKHDF/Steps/Values", "s");
    /* HDF5 gives a dataset its index of chunks only once it has had a row. */
    dataset_append(hdf5, &file->times, &(double){0}, 1);
    file->times.rows = 0;
    H5Dset_extent(file->times.id, &file->times.rows);
}

static void create_vtk_group(TraceFile *file)
{
    Hdf5 *hdf5 = &file->hdf5;
    create_clock(file);
    /* Datasets from here on index their chunks in arrays that only grow. The older B-trees move
     * committed entries when they split, which a kill can catch halfway. Asking for this when the
     * file is made would also mark it as open, and readers would refuse it after a kill. */
    H5Fset_libver_bounds(hdf5->file, H5F_LIBVER_V110, H5F_LIBVER_V110);
    file->point_counts = create_index(file, "", "NumberOfPoints", 0, FRAME_CHUNK_ROWS);
    for (size_t i = 0; i < POINT_COLUMNS; i++) {
        const bool is_position = i == POSITION_COLUMN;
        file->points[i] = column_create(hdf5, is_position ? "/VTKHDF" : "/VTKHDF/PointData",
                                        &point_layout[i], file->point_chunk_rows);
        file->point_offsets[i] =
            create_index(file, is_position ? "Steps" : "Steps/PointDataOffsets",
                         is_position ? "PointOffsets" : point_layout[i].name, 0, FRAME_CHUNK_ROWS);
    }
    for (size_t i = 0; i < COUNT_OF(topology_names); i++) {
        const char *name = topology_names[i];
        file->topologies[i] =
            (Topology){create_index(file, name, "NumberOfCells", 0, FRAME_CHUNK_ROWS),
                       create_index(file, name, "NumberOfConnectivityIds", 0, FRAME_CHUNK_ROWS),
                       create_index(file, name, "Offsets", 0, FRAME_CHUNK_ROWS),
                       create_index(file, name, "Connectivity", 0, file->point_chunk_rows)};
    }

    file->part_offsets = create_index(file, "Steps", "PartOffsets", 0, FRAME_CHUNK_ROWS);
    file->part_counts = create_index(file, "Steps", "NumberOfParts", 0, FRAME_CHUNK_ROWS);
    file->cell_offsets = create_index(file, "Steps", "CellOffsets", 4, FRAME_CHUNK_ROWS);
    file->id_offsets = create_index(file, "Steps", "ConnectivityIdOffsets", 4, FRAME_CHUNK_ROWS);
    write_attribute(hdf5, "/VTKHDF", "Version", H5T_NATIVE_INT64, (int64_t[]){2, 0}, 2);
    write_text_attribute(hdf5, "/VTKHDF", "Type", "PolyData");
}

static void create_own_group(TraceFile *file, const TraceHeader *header)
{
    Hdf5 *hdf5 = &file->hdf5;
    write_texts(hdf5, "/ombro/scene", &header->scene_yaml, SIZE_MAX);
    write_texts(hdf5, "/ombro/object_names", header->object_names, header->object_count);
    file->hashes =
        dataset_create(hdf5, "/ombro/state_hash", H5T_NATIVE_UINT64, 0, FRAME_CHUNK_ROWS, NULL);
    write_attribute(hdf5, "/ombro", "format_version", H5T_NATIVE_INT64, (int64_t[]){TRACE_VERSION},
                    0);
    write_text_attribute(hdf5, "/ombro", "ombro_version", ombro_version());
    write_attribute(hdf5, "/ombro", "seed", H5T_NATIVE_INT64, &header->seed, 0);
    write_attribute(hdf5, "/ombro", "fraction", H5T_NATIVE_DOUBLE, &header->fraction, 0);
    write_attribute(hdf5, "/ombro", "origin_m", H5T_NATIVE_DOUBLE, header->origin_m, 3);
    for (TableId id = 0; id < TABLE_COUNT; id++)
        if (header->has_table[id])
            table_create(hdf5, &file->tables[id], id, chunk_rows_for(header->rows_per_frame[id]),
                         FRAME_CHUNK_ROWS);
    if (header->pane_count > 0)
        write_texts(hdf5, "/ombro/pane_names",
                    header->object_names + (header->object_count - header->pane_count),
                    header->pane_count);
    if (header->has_table[GLASS_DROP_TABLE])
        write_attribute(hdf5, "/ombro", "glass_min_volume_m3", H5T_NATIVE_DOUBLE,
                        &header->least_glass_m3, 0);
}

/* ---- Room on the disk ---- */

static ombro_status refuse_full(const TraceFile *file, int cause, ombro_error *error)
{
    char kept[96] = "";
    if (file->hdf5.file > 0)
        text_print(kept, sizeof kept, "; the trace ends after %lld whole frames, and can be read",
                   (long long)file->frames);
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
                (long long)file->frames);
}

/* ---- Writing ---- */

static void append_number(TraceFile *file, Dataset *dataset, int64_t number)
{
    dataset_append(&file->hdf5, dataset, &number, 1);
}

/* A frame is one cell of `count` vertices, and all frames share the list 0, 1, 2 and so on. An
 * empty frame has no cell but keeps a cell's room, or VTK 9.5 and later would misread the next
 * frame. */
static void append_cells(TraceFile *file, Topology *topology, bool is_used, int64_t count)
{
    append_number(file, &topology->cells, count > 0);
    append_number(file, &topology->ids, count);
    dataset_append(&file->hdf5, &topology->offsets, (int64_t[]){0, count}, is_used ? 2 : 1);
    for (int64_t first = (int64_t)topology->connectivity.rows; first < count; first += BLOCK_ROWS) {
        const int64_t length = count - first < BLOCK_ROWS ? count - first : BLOCK_ROWS;
        for (int64_t i = 0; i < length; i++)
            file->block[i] = first + i;
        dataset_append(&file->hdf5, &topology->connectivity, file->block, (hsize_t)length);
    }
}

static void append_frame(TraceFile *file, const TraceBatch *batch)
{
    Hdf5 *hdf5 = &file->hdf5;
    const Columns *points = &batch->points;
    const void *const columns[POINT_COLUMNS] = {points->id,           points->position_m,
                                                points->velocity_m_s, points->diameter_m,
                                                points->weight,       points->kind};
    const int64_t count = (int64_t)batch->point_count;
    for (size_t i = 0; i < POINT_COLUMNS; i++) {
        append_number(file, &file->point_offsets[i], (int64_t)file->points[i].rows);
        dataset_append(hdf5, &file->points[i], columns[i], batch->point_count);
    }
    append_number(file, &file->point_counts, count);
    for (size_t i = 0; i < COUNT_OF(topology_names); i++)
        append_cells(file, &file->topologies[i], i == 0, i == 0 ? count : 0);
    /* The times' next chunk is allotted now, while their length still hides it. */
    if (file->frames % FRAME_CHUNK_ROWS == 0) {
        const double times_s[FRAME_CHUNK_ROWS] = {batch->time_s};
        H5Dwrite_chunk(file->times.id, H5P_DEFAULT, 0, &file->times.rows, sizeof times_s, times_s);
    }
    append_number(file, &file->part_offsets, file->frames);
    append_number(file, &file->part_counts, 1);
    dataset_append(hdf5, &file->cell_offsets, (int64_t[]){file->frames, 0, 0, 0}, 1);
    dataset_append(hdf5, &file->id_offsets, (int64_t[]){0, 0, 0, 0}, 1);
    dataset_append(hdf5, &file->hashes, &batch->state_hash, 1);
    for (TableId id = 0; id < TABLE_COUNT; id++)
        table_commit(hdf5, &file->tables[id]);
}

/* The rows may lie partly in chunks that are allotted but unwritten, and may open new ones. */
static double room_for(const TraceFile *file, const TraceBatch *batch)
{
    const double listed = (double)file->topologies[0].connectivity.rows,
                 points = (double)batch->point_count;
    double rows = (points + (double)file->point_chunk_rows) * BYTES_PER_POINT +
                  (fmax(points - listed, 0) + (double)file->point_chunk_rows) * 8;
    for (TableId id = 0; id < TABLE_COUNT; id++)
        rows += (double)(batch->tables[id].count + file->tables[id].chunk_rows) *
                (double)stored_row_bytes(table_layout(id));
    return 1.01 * rows + METADATA_BYTES;
}

static ombro_status write_batch(TraceFile *file, const TraceBatch *batch, ombro_error *error)
{
    const int cause = disk_reserve(file->descriptor, room_for(file, batch));
    if (cause)
        return refuse_full(file, cause, error);
    for (TableId id = 0; id < TABLE_COUNT; id++)
        table_append(&file->hdf5, &file->tables[id], &batch->tables[id], file->block);
    if (batch->is_frame)
        append_frame(file, batch);
    TRY(flush(file, error));
    if (!batch->is_frame)
        return OMBRO_OK;
    dataset_append(&file->hdf5, &file->times, &batch->time_s, 1);
    write_attribute(&file->hdf5, "/VTKHDF/Steps", "NSteps", H5T_NATIVE_INT64,
                    (int64_t[]){file->frames + 1}, 0);
    TRY(flush(file, error));
    file->frames += 1;
    return OMBRO_OK;
}

ombro_status trace_file_write(TraceFile *file, const TraceBatch *batch, ombro_error *error)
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
    const int cause =
        disk_reserve(file->descriptor, METADATA_BYTES + 2.0 * (double)strlen(header->scene_yaml) +
                                           1e3 * (double)header->pane_count);
    if (cause)
        return refuse_full(file, cause, error);
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fclose_degree(access, H5F_CLOSE_STRONG);
    H5Pset_meta_block_size(access, 1 << 14);
    file->hdf5.file = H5Fcreate(draft->draft_path, H5F_ACC_TRUNC, H5P_DEFAULT, access);
    H5Pclose(access);
    file->hdf5.failed = file->hdf5.file < 0;
    create_vtk_group(file);
    create_own_group(file, header);
    TRY(flush(file, error));
    return draft_publish(draft, error);
}

ombro_status trace_file_create(const char *path, uint32_t flags, const TraceHeader *header,
                               TraceFile **file, ombro_error *error)
{
    Draft draft;
    TRY(draft_begin(&draft, path, flags, error));
    TraceFile *made = calloc(1, sizeof *made);
    ombro_status status = FAIL_MEMORY(error);
    if (made) {
        made->descriptor = -1;
        made->path = strdup(path);
        made->point_chunk_rows = chunk_rows_for(header->points_per_frame);
        const Hush hush = hdf5_hush();
        status = made->path ? start_file(made, &draft, header, error) : status;
        hdf5_unhush(hush);
    }
    if (status != OMBRO_OK)
        trace_file_close(made, NULL);
    *file = status == OMBRO_OK ? made : NULL;
    draft_end(&draft);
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
