#include "sim/trace/layout.h"

#include "sim/base/text.h"
#include "sim/trace/input.h"

enum { FRAME_CHUNK_ROWS = 128 };

static Dataset create_index(Layout *layout, const char *group, const char *name, hsize_t width,
                            hsize_t chunk_rows)
{
    char path[96];
    text_print(path, sizeof path, "/VTKHDF/%s%s%s", group, group[0] ? "/" : "", name);
    return dataset_create(layout->hdf5, path, H5T_NATIVE_INT64, width, chunk_rows, NULL);
}

/* VTK 9.3 overruns a buffer if there are more times than NSteps, so a kill must not come between
 * the two. Made in this order, the length of the one lies next to the other at the start of the
 * file, and HDF5 stores both with one write. */
static void create_clock(Layout *layout)
{
    Hdf5 *hdf5 = layout->hdf5;
    group_create(hdf5, "/VTKHDF");
    group_create(hdf5, "/VTKHDF/Steps");
    layout->times = dataset_create(hdf5, NULL, H5T_NATIVE_DOUBLE, 0, FRAME_CHUNK_ROWS, NULL);
    write_attribute(hdf5, "/VTKHDF/Steps", "NSteps", H5T_NATIVE_INT64, &layout->frames, 0);
    dataset_name(hdf5, &layout->times, "/VTKHDF/Steps/Values", "s");
    /* HDF5 gives a dataset its index of chunks only once it has had a row. */
    dataset_append(hdf5, &layout->times, &(double){0}, 1);
    layout->times.rows = 0;
    H5Dset_extent(layout->times.id, &layout->times.rows);
}

static void create_vtk_group(Layout *layout, const TraceHeader *header)
{
    static const char *const topology_names[] = {"Vertices", "Lines", "Polygons", "Strips"};
    Hdf5 *hdf5 = layout->hdf5;
    Table *drops = &layout->tables[DROP_TABLE];
    create_clock(layout);
    /* Datasets from here on index their chunks in arrays that only grow. The older B-trees move
     * committed entries when they split, which a kill can catch halfway. Asking for this when the
     * file is made would also mark it as open, and readers would refuse it after a kill. */
    H5Fset_libver_bounds(hdf5->file, H5F_LIBVER_V110, H5F_LIBVER_V110);
    layout->point_counts = create_index(layout, "", "NumberOfPoints", 0, FRAME_CHUNK_ROWS);
    group_create(hdf5, "/VTKHDF/PointData");
    group_create(hdf5, "/VTKHDF/Steps/PointDataOffsets");
    table_create(hdf5, drops, DROP_TABLE, header->left_out[DROP_TABLE],
                 header->chunk_rows[DROP_TABLE]);
    for (size_t i = 0; i < DROP_COLUMNS; i++)
        if (drops->columns[i].id)
            layout->point_offsets[i] =
                i == DROP_POSITION
                    ? create_index(layout, "Steps", "PointOffsets", 0, FRAME_CHUNK_ROWS)
                    : create_index(layout, "Steps/PointDataOffsets", drops->layout->columns[i].name,
                                   0, FRAME_CHUNK_ROWS);
    for (size_t i = 0; i < COUNT_OF(topology_names); i++) {
        const char *name = topology_names[i];
        layout->topologies[i] =
            (Topology){create_index(layout, name, "NumberOfCells", 0, FRAME_CHUNK_ROWS),
                       create_index(layout, name, "NumberOfConnectivityIds", 0, FRAME_CHUNK_ROWS),
                       create_index(layout, name, "Offsets", 0, FRAME_CHUNK_ROWS),
                       create_index(layout, name, "Connectivity", 0, drops->chunk_rows)};
    }

    layout->part_offsets = create_index(layout, "Steps", "PartOffsets", 0, FRAME_CHUNK_ROWS);
    layout->part_counts = create_index(layout, "Steps", "NumberOfParts", 0, FRAME_CHUNK_ROWS);
    layout->cell_offsets = create_index(layout, "Steps", "CellOffsets", 4, FRAME_CHUNK_ROWS);
    layout->id_offsets =
        create_index(layout, "Steps", "ConnectivityIdOffsets", 4, FRAME_CHUNK_ROWS);
    write_attribute(hdf5, "/VTKHDF", "Version", H5T_NATIVE_INT64, (int64_t[]){2, 0}, 2);
    write_text_attribute(hdf5, "/VTKHDF", "Type", "PolyData");
}

static void write_header(Hdf5 *hdf5, const TraceHeader *header)
{
    const size_t objects = header->object_count - header->pane_count;
    int64_t is_excerpt = 0;
    for (TableId id = 0; id < ALL_TABLES; id++)
        is_excerpt |= header->left_out[id] != 0;
    write_texts(hdf5, "/ombro/scene", &header->scene_yaml, SIZE_MAX);
    write_texts(hdf5, "/ombro/first_scene", &header->first_scene_yaml, SIZE_MAX);
    write_texts(hdf5, "/ombro/folder", &header->folder, SIZE_MAX);
    write_texts(hdf5, "/ombro/object_names", header->object_names, header->object_count);
    if (header->pane_count > 0)
        write_texts(hdf5, "/ombro/pane_names", header->object_names + objects, header->pane_count);
    if (header->resolved_drop_count > 0)
        write_texts(hdf5, "/ombro/resolved_drop_names", header->resolved_drop_names,
                    header->resolved_drop_count);
    Dataset prints =
        dataset_create(hdf5, "/ombro/fingerprints", H5T_NATIVE_UINT64, 0, objects + 1, NULL);
    dataset_append(hdf5, &prints, header->fingerprints, objects);
    write_attribute(hdf5, "/ombro", "format_version", H5T_NATIVE_INT64, (int64_t[]){TRACE_VERSION},
                    0);
    write_text_attribute(hdf5, "/ombro", "ombro_version", header->version);
    write_attribute(hdf5, "/ombro", "weather_fingerprints", H5T_NATIVE_UINT64,
                    header->weather_fingerprints, 2);
    write_attribute(hdf5, "/ombro", "seed", H5T_NATIVE_INT64, &header->seed, 0);
    write_attribute(hdf5, "/ombro", "dt_s", H5T_NATIVE_DOUBLE, &header->step_s, 0);
    write_attribute(hdf5, "/ombro", "fraction", H5T_NATIVE_DOUBLE, &header->fraction, 0);
    write_attribute(hdf5, "/ombro", "origin_m", H5T_NATIVE_DOUBLE, header->origin_m, 3);
    if (header->has_table[GLASS_DROP_TABLE] || header->has_table[GLASS_EVENT_TABLE])
        write_attribute(hdf5, "/ombro", "glass_min_volume_m3", H5T_NATIVE_DOUBLE,
                        &header->least_glass_m3, 0);
    if (header->has_table[RESOLVED_TABLE])
        write_attribute(hdf5, "/ombro", "resolved_fraction", H5T_NATIVE_DOUBLE,
                        &header->resolved_fraction, 0);
    if (header->rank_count > 1) {
        write_attribute(hdf5, "/ombro", "rank", H5T_NATIVE_INT64, (int64_t[]){header->rank}, 0);
        write_attribute(hdf5, "/ombro", "rank_count", H5T_NATIVE_INT64,
                        (int64_t[]){header->rank_count}, 0);
    }
    if (is_excerpt)
        write_attribute(hdf5, "/ombro", "lacks_columns", H5T_NATIVE_INT64, &is_excerpt, 0);
}

double header_bytes(const TraceHeader *header)
{
    return (double)(strlen(header->scene_yaml) + strlen(header->first_scene_yaml) +
                    strlen(header->folder)) +
           1e3 * (double)(header->object_count + header->pane_count + header->resolved_drop_count);
}

void layout_create(Layout *layout, Hdf5 *hdf5, const TraceHeader *header)
{
    layout->hdf5 = hdf5;
    create_vtk_group(layout, header);
    write_header(hdf5, header);
    layout->hashes =
        dataset_create(hdf5, "/ombro/state_hash", H5T_NATIVE_UINT64, 0, FRAME_CHUNK_ROWS, NULL);
    for (TableId id = 0; id < TABLE_COUNT; id++) {
        if (!header->has_table[id])
            continue;
        table_create(hdf5, &layout->tables[id], id, header->left_out[id], header->chunk_rows[id]);
        layout->tables[id].committed = dataset_create(hdf5, column_path(id, "RowsCommitted").text,
                                                      H5T_NATIVE_INT64, 0, FRAME_CHUNK_ROWS, NULL);
    }
    layout_commit_edits(layout);
}

static void append_number(Layout *layout, Dataset *dataset, int64_t number)
{
    if (dataset->id)
        dataset_append(layout->hdf5, dataset, &number, 1);
}

void layout_list_vertices(Layout *layout, int64_t count)
{
    Dataset *list = &layout->topologies[0].connectivity;
    for (int64_t first = (int64_t)list->rows; first < count; first += BLOCK_ROWS) {
        const int64_t length = count - first < BLOCK_ROWS ? count - first : BLOCK_ROWS;
        for (int64_t i = 0; i < length; i++)
            layout->block[i] = first + i;
        dataset_append(layout->hdf5, list, layout->block, (hsize_t)length);
    }
}

/* A frame is one cell of `count` vertices, and all frames share the list 0, 1, 2 and so on. An
 * empty frame has no cell but keeps a cell's room, or VTK 9.5 and later would misread the next
 * frame. */
static void append_cells(Layout *layout, Topology *topology, bool is_used, int64_t count)
{
    append_number(layout, &topology->cells, count > 0);
    append_number(layout, &topology->ids, count);
    dataset_append(layout->hdf5, &topology->offsets, (int64_t[]){0, count}, is_used ? 2 : 1);
}

void layout_add_frame(Layout *layout, const Frame *frame)
{
    Hdf5 *hdf5 = layout->hdf5;
    const int64_t count = (int64_t)frame->ends[DROP_TABLE] - layout->points;
    for (size_t i = 0; i < DROP_COLUMNS; i++)
        append_number(layout, &layout->point_offsets[i], layout->points);
    layout->points += count;
    append_number(layout, &layout->point_counts, count);
    layout_list_vertices(layout, count);
    for (size_t i = 0; i < COUNT_OF(layout->topologies); i++)
        append_cells(layout, &layout->topologies[i], i == 0, i == 0 ? count : 0);
    /* The times' next chunk is allotted now, while their length still hides it. */
    if (layout->frames % FRAME_CHUNK_ROWS == 0) {
        const double times_s[FRAME_CHUNK_ROWS] = {frame->time_s};
        H5Dwrite_chunk(layout->times.id, H5P_DEFAULT, 0, &layout->times.rows, sizeof times_s,
                       times_s);
    }
    append_number(layout, &layout->part_offsets, layout->frames);
    append_number(layout, &layout->part_counts, 1);
    dataset_append(hdf5, &layout->cell_offsets, (int64_t[]){layout->frames, 0, 0, 0}, 1);
    dataset_append(hdf5, &layout->id_offsets, (int64_t[]){0, 0, 0, 0}, 1);
    dataset_append(hdf5, &layout->hashes, &frame->state_hash, 1);
    for (TableId id = 0; id < TABLE_COUNT; id++)
        append_number(layout, &layout->tables[id].committed, (int64_t)frame->ends[id]);
}

void layout_commit_frame(Layout *layout, double time_s)
{
    dataset_append(layout->hdf5, &layout->times, &time_s, 1);
    write_attribute(layout->hdf5, "/VTKHDF/Steps", "NSteps", H5T_NATIVE_INT64,
                    (int64_t[]){layout->frames + 1}, 0);
}

void layout_commit_edits(Layout *layout)
{
    write_attribute(layout->hdf5, "/ombro/edits", "RowsAtClose", H5T_NATIVE_INT64,
                    (int64_t[]){(int64_t)layout->tables[EDIT_TABLE].columns[0].rows}, 0);
}
