/* A binary PLY file of points for each frame.
 *
 * PLY has no 64-bit integers, and Blender makes a float of every property, so an id is cut into
 * three parts that a float holds exactly. Old VTK refuses a file that declares no faces. */
#include "sim/base/text.h"
#include "sim/trace/export/export.h"

#include <errno.h>
#include <math.h>

enum { MAX_PROPERTIES = 3 * MAX_TABLE_COLUMNS, ID_PART_BITS = 24, MAX_DIGITS = 12 };

typedef enum Making { COPIED, NEGATED, ID_PART, HALVED, RADIUS_OF_AREA } Making;

typedef struct Property {
    size_t column, offset, stride, bytes; /* in a block, and in the file */
    Making making;
    unsigned shift;
} Property;

typedef struct Ply {
    Stream *stream;
    Property properties[MAX_PROPERTIES];
    size_t count, row_bytes;
    uint32_t columns;
    char declarations[64 * MAX_PROPERTIES];
    char *before, *after; /* the frame's number in a path */
    int digits;           /* at least; 0 for a path without one */
} Ply;

/* ---- Properties ---- */

static void declare(Ply *ply, const char *type, const char *name, const char *ending,
                    Property property)
{
    const size_t length = strlen(ply->declarations);
    char whole[48];
    text_print(whole, sizeof whole, "%s%s", name, ending);
    text_print(ply->declarations + length, sizeof ply->declarations - length, "property %s %s\n",
               type, whole);
    json_array_append_new(ply->stream->export->columns, json_string(whole));
    ply->properties[ply->count++] = property;
    ply->row_bytes += property.bytes;
}

/* With z up, (x, y, z) becomes (x, -z, y). */
static void declare_vector(Ply *ply, size_t column, const char *name)
{
    const bool is_turned = ply->stream->export->options.is_z_up;
    for (size_t axis = 0; axis < 3; axis++)
        declare(ply, "float", name, (const char *[]){"x", "y", "z"}[axis],
                (Property){column, 4 * (is_turned ? (3 - axis) % 3 : axis), 12, 4,
                           is_turned && axis == 1 ? NEGATED : COPIED, 0});
}

static void declare_column(Ply *ply, size_t column)
{
    static const char *const types[] = {
        [FLOAT32] = "float", [FLOAT64] = "double", [INT32] = "int", [UINT8] = "uchar"};
    const ColumnLayout *layout = layout_of(ply->stream->export, column);
    const char *name = layout->name;
    const size_t bytes = column_bytes(layout);
    if (ply->columns >> column & 1)
        return;
    ply->columns |= 1u << column;
    if (layout->width == 3)
        declare_vector(ply, column, strcmp(name, "position") == 0 ? "" : (char[]){name[0], '\0'});
    for (size_t i = 0; layout->width == 2 && i < 2; i++)
        declare(ply, "float", name, i ? "_up" : "_across",
                (Property){column, 4 * i, 8, 4, COPIED, 0});
    for (unsigned i = 0; layout->number == INT64 && i < 3; i++)
        declare(ply, "int", name, (const char *[]){"_low", "_middle", "_high"}[i],
                (Property){column, 0, 8, 4, ID_PART, ID_PART_BITS * i});
    if (layout->width == 0 && layout->number != INT64)
        declare(ply, types[layout->number], name, "",
                (Property){column, 0, bytes, bytes, COPIED, 0});
    if (strcmp(name, "diameter") == 0 || strcmp(name, "area") == 0)
        declare(ply, "float", "radius", "",
                (Property){column, 0, 4, 4, name[0] == 'd' ? HALVED : RADIUS_OF_AREA, 0});
}

static ombro_status declare_properties(Ply *ply, const Export *export)
{
    for (size_t i = 0; i < MAX_TABLE_COLUMNS; i++)
        if (export->reader->tables[export->table].columns[i] &&
            strcmp(layout_of(export, i)->name, "position") == 0)
            declare_column(ply, i);
    if (ply->count == 0)
        return FAIL(export->error, OMBRO_BAD_INPUT,
                    "%s: its table %s has no positions, which PLY needs; export it as CSV",
                    export->reader->path, table_layout(export->table)->name);
    for (size_t i = 0; i < export->field_count; i++)
        if (export->fields[i].column < TIME_OF_FRAME)
            declare_column(ply, export->fields[i].column);
    return OMBRO_OK;
}

static void put_property(const Property *property, const char *from, char *to)
{
    float number;
    uint64_t id;
    if (property->making == COPIED) {
        memcpy(to, from, property->bytes);
    } else if (property->making == ID_PART) {
        memcpy(&id, from, sizeof id);
        memcpy(to, &(int32_t){(int32_t)(id >> property->shift & ((1 << ID_PART_BITS) - 1))}, 4);
    } else {
        memcpy(&number, from, sizeof number);
        number = property->making == NEGATED  ? -number
                 : property->making == HALVED ? number / 2
                                              : sqrtf(number / (float)M_PI);
        memcpy(to, &number, sizeof number);
    }
}

/* ---- Paths ---- */

bool names_folder(const char *path)
{
    const char *slash = strrchr(path, '/');
    struct stat facts;
    return stat(path, &facts) == 0 ? S_ISDIR(facts.st_mode)
                                   : path[0] && !strpbrk(slash ? slash + 1 : path, ".%");
}

/* The path never reaches printf as a format. */
static ombro_status read_pattern(Ply *ply, const Export *export)
{
    const char *path = export->path, *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path,
               *number = strrchr(name, '%'),
               *letter = number ? number + 1 + strspn(number + 1, "0123456789") : "",
               *ending = strrchr(name, '.') ? strrchr(name, '.') : strchr(name, '\0');
    ply->digits = (int)fmax(4, floor(log10((double)export->end_frame - 0.5)) + 1);
    if (names_folder(path)) {
        ply->before =
            text_new("%s%s%s_", path, name[0] ? "/" : "", table_layout(export->table)->name);
        ply->after = strdup(".ply");
    } else if (*letter == 'd') {
        ply->digits = (int)fmin(fmax((double)strtol(number + 1, NULL, 10), 1), MAX_DIGITS);
        ply->before = strndup(path, (size_t)(number - path));
        ply->after = strdup(letter + 1);
    } else {
        ply->digits *= export->end_frame - export->first_frame > 1;
        ply->before = text_new("%.*s%s", (int)(ending - path), path, ply->digits ? "_" : "");
        ply->after = strdup(ending);
    }
    return ply->before && ply->after ? OMBRO_OK : FAIL_MEMORY(export->error);
}

/* For free(). */
static char *path_of(const Ply *ply, size_t frame)
{
    return ply->digits ? text_new("%s%0*zu%s", ply->before, ply->digits, frame, ply->after)
                       : text_new("%s%s", ply->before, ply->after);
}

/* No frame is written unless all may be. Numbered files get their folder made. */
static ombro_status prepare_paths(Ply *ply, Export *export)
{
    for (size_t frame = export->first_frame; frame < export->end_frame; frame++) {
        char *path = path_of(ply, frame);
        ombro_status status = path ? check_not_input(export, path) : FAIL_MEMORY(export->error);
        status = status ? status : file_may_write(path, export->options.flags, export->error);
        free(path);
        TRY(status);
    }
    for (char *slash = ply->before + 1;
         ply->digits && ply->before[0] && (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        if (mkdir(ply->before, 0777) != 0 && errno != EEXIST)
            return FAIL(export->error, OMBRO_BAD_INPUT,
                        "%s: cannot make that folder: %s; choose another place", ply->before,
                        strerror(errno));
    }
    export->first_path = path_of(ply, export->first_frame);
    return OMBRO_OK;
}

/* ---- Frames ---- */

static void put_header(Ply *ply, size_t frame, uint64_t count, const double origin_m[3])
{
    const Export *export = ply->stream->export;
    const bool is_little = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
    char header[sizeof ply->declarations + 512], time_s[32];
    text_from_number(time_s, frame_time_s(export->reader, frame));
    text_print(header, sizeof header,
               "ply\nformat binary_%s_endian 1.0\ncomment Ombro %s, in SI units with %c up\n"
               "comment frame %zu\ncomment time_s %s\ncomment origin_m %.17g %.17g %.17g\n"
               "element vertex %llu\n%selement face 0\nproperty list uchar int "
               "vertex_indices\nend_header\n",
               is_little ? "little" : "big", table_layout(export->table)->name,
               export->options.is_z_up ? 'z' : 'y', frame, time_s, origin_m[0], origin_m[1],
               origin_m[2], (unsigned long long)count, ply->declarations);
    stream_write(ply->stream, header, strlen(header));
}

static ombro_status put_frame(Ply *ply, size_t frame, const double origin_m[3], double all_work)
{
    Stream *stream = ply->stream;
    Export *export = stream->export;
    uint64_t row = rows_before(export->reader, export->table, frame);
    const uint64_t end = rows_before(export->reader, export->table, frame + 1);
    put_header(ply, frame, end - row, origin_m);
    do {
        const size_t count = end - row < STREAM_ROWS ? end - row : STREAM_ROWS;
        TRY(stream_read(stream, ply->columns, row, count));
        for (size_t i = 0; i < count; i++) {
            char *to = stream_room(stream, ply->row_bytes);
            for (const Property *each = ply->properties; each < ply->properties + ply->count;
                 to += each++->bytes)
                put_property(each,
                             (const char *)stream->values[each->column] + i * each->stride +
                                 each->offset,
                             to);
            stream->used += ply->row_bytes;
        }
        row += count;
        export->rows += count;
        TRY(stream_status(stream));
        TRY(report_progress(export, (double)(export->rows + export->files + 1), all_work));
    } while (row < end);
    return OMBRO_OK;
}

static ombro_status put_frames(Ply *ply, Export *export)
{
    const double *at_m = export->reader->header.origin_m;
    const bool is_turned = export->options.is_z_up;
    const double origin_m[3] = {at_m[0], is_turned ? 0 - at_m[2] : at_m[1],
                                at_m[is_turned ? 1 : 2]};
    const uint64_t rows = rows_before(export->reader, export->table, export->end_frame) -
                          rows_before(export->reader, export->table, export->first_frame);
    if (is_far(origin_m))
        notes_add(&export->notes,
                  "positions are relative to [%.10g, %.10g, %.10g] m, since readers of PLY keep "
                  "only floats",
                  origin_m[0], origin_m[1], origin_m[2]);
    for (size_t frame = export->first_frame; frame < export->end_frame; frame++) {
        char *path = path_of(ply, frame);
        ombro_status status = path ? stream_begin(ply->stream, path) : FAIL_MEMORY(export->error);
        status = status ? status
                        : put_frame(ply, frame, origin_m,
                                    (double)(rows + export->end_frame - export->first_frame));
        status = stream_end(ply->stream, status);
        free(path);
        if (status != OMBRO_OK)
            return export->files == 0
                       ? status
                       : FAIL(export->error, status, "%s. The files of frames %zu to %zu are whole",
                              export->error->message, export->first_frame, frame - 1);
    }
    return OMBRO_OK;
}

ombro_status export_ply(Export *export, Stream *stream)
{
    Ply ply = {.stream = stream};
    ombro_status status = declare_properties(&ply, export);
    status = status ? status : read_pattern(&ply, export);
    status = status ? status : prepare_paths(&ply, export);
    status = status ? status : put_frames(&ply, export);
    free(ply.before);
    free(ply.after);
    return status;
}
