/* The water on surfaces as temporal VTKHDF. All frames share the quads and what else never changes.
 * docs/traces.md has the layout. */
#include "sim/base/text.h"
#include "sim/trace/input.h"
#include "sim/trace/output.h"
#include "sim/trace/quads.h"
#include "sim/trace/vtkhdf.h"

enum { FRAME_CHUNK_ROWS = 128 };

static const ColumnLayout cell_columns[] = {
    {"depth", "m", FLOAT32, 0, offsetof(GroundRow, depth_m), NULL},
    {"wetness", "1", FLOAT32, 0, offsetof(GroundRow, wetness), NULL},
    {"deposited", "m", FLOAT32, 0, offsetof(GroundRow, deposited_m), NULL},
    {"soaked", "m", FLOAT32, 0, offsetof(GroundRow, soaked_m), NULL},
    {"velocity", "m/s", FLOAT32, 3, offsetof(GroundRow, velocity_m_s), NULL},
    {"area", "m2", FLOAT32, 0, offsetof(GroundRow, area_m2), NULL},
    {"material", "1", INT32, 0, offsetof(GroundRow, material), NULL},
    {"is_column", "1", UINT8, 0, offsetof(GroundRow, is_column), "patch column"}};
enum { CELL_COLUMNS = COUNT_OF(cell_columns), CHANGING_COLUMNS = 5 };

static const TableLayout cell_table = {"cells", cell_columns, CELL_COLUMNS, sizeof(GroundRow)};

/* Those that are the same in every frame. */
static const struct {
    const char *name;
    hsize_t width;
    int64_t value;
} step_indexes[] = {{"PartOffsets", 0, 0},
                    {"NumberOfParts", 0, 1},
                    {"PointOffsets", 0, 0},
                    {"CellOffsets", 4, 0},
                    {"ConnectivityIdOffsets", 4, 0}};

struct ombro_fields {
    bool is_idle; /* another rank writes them, and needs this one only for the state hash */
    Output output;
    const ombro_world *world; /* only to know it again */
    uint32_t cell_count;
    hsize_t chunk_rows;
    int64_t frames;
    uint64_t last_step;
    Dataset columns[CELL_COLUMNS], offsets[CELL_COLUMNS], indexes[COUNT_OF(step_indexes)];
    Dataset times, hashes;
    GroundRow rows[BLOCK_ROWS];
    ColumnBlock block;
};

/* ---- What all frames share ---- */

static Dataset create_in(ombro_fields *fields, const char *group, const char *name, hid_t type,
                         hsize_t width, hsize_t chunk_rows)
{
    char path[96];
    text_print(path, sizeof path, "/VTKHDF%s/%s", group, name);
    return dataset_create(&fields->output.hdf5, path, type, width, chunk_rows, NULL);
}

static void write_count(ombro_fields *fields, const char *group, const char *name, int64_t count)
{
    Dataset dataset = create_in(fields, group, name, H5T_NATIVE_INT64, 0, 1);
    dataset_append(&fields->output.hdf5, &dataset, &count, 1);
}

/* 0, stride, twice that and so on. The limit on cells keeps them within 32 bits. */
static void write_series(ombro_fields *fields, const char *group, const char *name, size_t count,
                         size_t stride)
{
    Dataset dataset = create_in(fields, group, name, H5T_NATIVE_INT32, 0,
                                count > fields->chunk_rows ? fields->chunk_rows : count + 1);
    int32_t *numbers = (int32_t *)fields->block;
    for (size_t first = 0; first < count; first += BLOCK_ROWS) {
        const size_t length = count - first < BLOCK_ROWS ? count - first : BLOCK_ROWS;
        for (size_t i = 0; i < length; i++)
            numbers[i] = (int32_t)((first + i) * stride);
        dataset_append(&fields->output.hdf5, &dataset, numbers, length);
    }
}

/* VTK wants all four kinds of cell. */
static void write_topology(ombro_fields *fields)
{
    static const char *const groups[] = {"/Polygons", "/Vertices", "/Lines", "/Strips"};
    write_count(fields, "", "NumberOfPoints", 4 * (int64_t)fields->cell_count);
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        const size_t cells = i == 0 ? fields->cell_count : 0;
        write_count(fields, groups[i], "NumberOfCells", (int64_t)cells);
        write_count(fields, groups[i], "NumberOfConnectivityIds", 4 * (int64_t)cells);
        write_series(fields, groups[i], "Offsets", cells + 1, 4);
        write_series(fields, groups[i], "Connectivity", 4 * cells, 1);
    }
}

static bool is_far(const ombro_world *world)
{
    return world->origin_m[0] != 0 || world->origin_m[1] != 0 || world->origin_m[2] != 0;
}

/* In the world's own coordinates, which take doubles if the domain lies far from zero. */
static void write_points(ombro_fields *fields, const ombro_world *world, const Quad *quads)
{
    Hdf5 *hdf5 = &fields->output.hdf5;
    Dataset points =
        dataset_create(hdf5, "/VTKHDF/Points", is_far(world) ? H5T_NATIVE_DOUBLE : H5T_NATIVE_FLOAT,
                       3, fields->chunk_rows, "m");
    points.type = H5T_NATIVE_DOUBLE;
    double span[256][4][3];
    for (uint32_t first = 0; first < fields->cell_count; first += COUNT_OF(span)) {
        const size_t count = min_u(fields->cell_count - first, COUNT_OF(span));
        for (size_t i = 0; i < 4 * count; i++) {
            const Vec3 corner = quads[first + i / 4].corners_m[i % 4];
            const float local_m[3] = {corner.x, corner.y, corner.z};
            for (int axis = 0; axis < 3; axis++)
                span[i / 4][i % 4][axis] = world->origin_m[axis] + local_m[axis];
        }
        dataset_append(hdf5, &points, span, 4 * count);
    }
}

static void append_columns(ombro_fields *fields, size_t first_column, size_t end_column,
                           const GroundRow *rows, size_t count)
{
    for (size_t i = first_column; i < end_column; i++) {
        gather_column(&cell_table, &cell_columns[i], rows, count, fields->block);
        dataset_append(&fields->output.hdf5, &fields->columns[i], fields->block, count);
    }
}

static void create_layout(ombro_fields *fields, const ombro_world *world, const char *scene_yaml)
{
    Hdf5 *hdf5 = &fields->output.hdf5;
    for (size_t i = 0; i < CELL_COLUMNS; i++) {
        char path[96];
        text_print(path, sizeof path, "/VTKHDF/CellData/%s", cell_columns[i].name);
        fields->columns[i] = column_create(hdf5, path, &cell_columns[i], fields->chunk_rows);
        fields->offsets[i] = create_in(fields, "/Steps/CellDataOffsets", cell_columns[i].name,
                                       H5T_NATIVE_INT64, 0, FRAME_CHUNK_ROWS);
    }
    for (size_t i = 0; i < COUNT_OF(step_indexes); i++)
        fields->indexes[i] = create_in(fields, "/Steps", step_indexes[i].name, H5T_NATIVE_INT64,
                                       step_indexes[i].width, FRAME_CHUNK_ROWS);
    fields->times =
        dataset_create(hdf5, "/VTKHDF/Steps/Values", H5T_NATIVE_DOUBLE, 0, FRAME_CHUNK_ROWS, "s");
    fields->hashes = dataset_create(hdf5, FIELDS_GROUP "/state_hash", H5T_NATIVE_UINT64, 0,
                                    FRAME_CHUNK_ROWS, NULL);
    write_attribute(hdf5, "/VTKHDF", "Version", H5T_NATIVE_INT64, (int64_t[]){2, 0}, 2);
    write_text_attribute(hdf5, "/VTKHDF", "Type", "PolyData");
    write_attribute(hdf5, FIELDS_GROUP, "format_version", H5T_NATIVE_INT64,
                    (int64_t[]){FIELDS_VERSION}, 0);
    write_text_attribute(hdf5, FIELDS_GROUP, "ombro_version", ombro_version());
    write_texts(hdf5, FIELDS_GROUP "/scene", &scene_yaml, SIZE_MAX);
    write_texts(hdf5, FIELDS_GROUP "/material_names",
                (const char *const *)world->scenery.material_names, world->scenery.material_count);
}

static double frame_bytes(const ombro_fields *fields)
{
    double bytes = 0;
    for (size_t i = 0; i < CHANGING_COLUMNS; i++)
        bytes += (double)column_bytes(&cell_columns[i]);
    return bytes * (double)(fields->cell_count + fields->chunk_rows);
}

/* Also reserves room for a frame, so that a disk that is too small shows before the run. */
static ombro_status write_shared(ombro_fields *fields, ombro_world *world, ombro_error *error)
{
    const size_t cells = fields->cell_count;
    /* Four points, five indexes, and the columns that never change. */
    const double bytes_per_cell = 4 * (is_far(world) ? 24 : 12) + 5 * 4 + 9;
    GroundRow *rows = calloc(cells, sizeof *rows);
    Quad *quads = NULL;
    char *yaml = NULL;
    ombro_status status =
        rows ? scene_write_yaml(world->scene, NULL, &yaml, error) : FAIL_MEMORY(error);
    if (status == OMBRO_OK)
        status = output_reserve(&fields->output,
                                bytes_per_cell * (double)(cells + fields->chunk_rows) +
                                    frame_bytes(fields) + 2.0 * (double)strlen(yaml) +
                                    300.0 * world->scenery.material_count,
                                error);
    status = status ? status : ground_read_rows(world, 0, fields->cell_count, rows, error);
    status = status ? status : lay_quads(world, rows, &quads, error);
    if (status == OMBRO_OK) {
        create_layout(fields, world, yaml);
        write_topology(fields);
        write_points(fields, world, quads);
        for (uint32_t first = 0; first < cells; first += BLOCK_ROWS)
            append_columns(fields, CHANGING_COLUMNS, CELL_COLUMNS, rows + first,
                           min_u(fields->cell_count - first, BLOCK_ROWS));
    }
    free(rows);
    free(quads);
    free(yaml);
    return status ? status : output_flush(&fields->output, error);
}

ombro_status ombro_fields_open(ombro_world *world, const char *path, uint32_t flags,
                               ombro_fields **fields, ombro_error *error)
{
    REQUIRE(world && path && fields, error);
    *fields = NULL;
    const uint32_t cells = world->sim.ground.cell_count;
    if (cells == 0)
        return FAIL(error, OMBRO_BAD_INPUT, "%s: there are no fields to write, since %s", path,
                    item_number(&world->scene->own, GROUND_WATER) == 0
                        ? "ground.water is false; set it to true"
                        : "the domain holds no surface; add an object");
    ombro_fields *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY(error);
    made->world = world;
    made->cell_count = cells;
    made->is_idle = world->sim.ranks.rank > 0;
    if (made->is_idle) {
        *fields = made;
        return OMBRO_OK;
    }
    made->chunk_rows = divide_up(cells, divide_up(cells, BLOCK_ROWS));
    trace_rest(world->trace);
    const Hush hush = hdf5_hush();
    ombro_status status = output_begin(&made->output, path, flags, error);
    status = status ? status : write_shared(made, world, error);
    if (status == OMBRO_OK) {
        *fields = made;
    } else {
        output_end(&made->output);
        free(made);
    }
    hdf5_unhush(hush);
    return status;
}

/* ---- Frames ---- */

static ombro_status write_frame(ombro_fields *fields, ombro_world *world, ombro_error *error)
{
    Hdf5 *hdf5 = &fields->output.hdf5;
    const int64_t first_row = (int64_t)fields->columns[0].rows;
    uint64_t hash;
    TRY(ombro_world_hash(world, &hash, error));
    TRY(output_reserve(&fields->output, frame_bytes(fields), error));
    for (uint32_t first = 0; first < fields->cell_count; first += BLOCK_ROWS) {
        const uint32_t count = min_u(fields->cell_count - first, BLOCK_ROWS);
        TRY(ground_read_rows(world, first, count, fields->rows, error));
        append_columns(fields, 0, CHANGING_COLUMNS, fields->rows, count);
    }
    for (size_t i = 0; i < CELL_COLUMNS; i++)
        dataset_append(hdf5, &fields->offsets[i], &(int64_t){i < CHANGING_COLUMNS ? first_row : 0},
                       1);
    for (size_t i = 0; i < COUNT_OF(step_indexes); i++)
        dataset_append(hdf5, &fields->indexes[i], (int64_t[4]){step_indexes[i].value}, 1);
    dataset_append(hdf5, &fields->times, &(double){ombro_world_time_s(world)}, 1);
    dataset_append(hdf5, &fields->hashes, &hash, 1);
    fields->frames += 1;
    fields->last_step = world->steps;
    write_attribute(hdf5, "/VTKHDF/Steps", "NSteps", H5T_NATIVE_INT64, &fields->frames, 0);
    return output_flush(&fields->output, error);
}

ombro_status ombro_fields_record(ombro_fields *fields, ombro_world *world, ombro_error *error)
{
    REQUIRE(fields && world, error);
    if (world != fields->world || world->sim.ground.cell_count != fields->cell_count)
        return FAIL(error, OMBRO_BAD_INPUT, "%s: was opened for another world; open another file",
                    fields->is_idle ? "the file of fields" : fields->output.path);
    if (fields->frames > 0 && world->steps == fields->last_step)
        return OMBRO_OK;
    if (fields->is_idle) {
        fields->frames += 1;
        fields->last_step = world->steps;
        return world_audit(world, error);
    }
    trace_rest(world->trace);
    const Hush hush = hdf5_hush();
    const ombro_status status = write_frame(fields, world, error);
    hdf5_unhush(hush);
    return status;
}

ombro_status ombro_fields_close(ombro_fields *fields, ombro_error *error)
{
    if (!fields || fields->is_idle) {
        free(fields);
        return OMBRO_OK;
    }
    const Hush hush = hdf5_hush();
    const ombro_status status =
        fields->frames > 0
            ? output_publish(&fields->output, error)
            : FAIL(error, OMBRO_BAD_INPUT,
                   "%s: is not written, as it has no frame; record one before closing",
                   fields->output.path);
    output_end(&fields->output);
    hdf5_unhush(hush);
    free(fields);
    return status;
}
