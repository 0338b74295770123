/* A camera's path from a file of poses: a table with a header, TUM's rows of a time and 7 numbers,
 * or KITTI's rows of 12. */
#include "sim/base/pose_columns.h"
#include "sim/base/text.h"
#include "sim/camera/camera.h"

#include <math.h>
#include <string.h>

enum { MAX_FILE_BYTES = 64 << 20, TUM_NUMBERS = 8, KITTI_NUMBERS = 12 };

typedef struct PathReader {
    ombro_scene *scene;
    const Item *camera;
    const char *path;
    bool has_header, is_tum; /* TUM's files often name their columns in a comment */
    int time_column;
    double time_unit_s;
    PoseColumns columns;
    UpAxis up;
    size_t count;
    double first_s, last_s;
} PathReader;

/* Unix time in seconds is below the first, and is above the second only in nanoseconds. Between
 * them it may be in milliseconds or microseconds, or count nanoseconds from a boot. */
static const double most_seconds = 1e11, least_nanoseconds = 1e17;

#define TIMES_IN(unit) " time_" unit " timestamp_" unit " stamp_" unit " t_" unit

static const char *read_time(const PathReader *reader, const CsvRow *row, int column,
                             double *time_s)
{
    *time_s = (double)reader->count / item_number(reader->camera, CAMERA_PATH_RATE);
    if (column < 0)
        return NULL;
    if (!csv_number(row, column, time_s))
        return "the time must be a number of seconds";
    *time_s *= *time_s > least_nanoseconds ? 1e-9 : reader->time_unit_s;
    return *time_s < most_seconds
               ? NULL
               : "the time is too large for seconds; name its unit in a first row, as in "
                 "time_ms tx ty tz qx qy qz qw, or with time_us or time_ns";
}

static const char *read_bare_row(const PathReader *reader, const CsvRow *row, double *time_s,
                                 Pose *pose)
{
    double numbers[KITTI_NUMBERS];
    bool is_read = row->count == TUM_NUMBERS || row->count == KITTI_NUMBERS;
    for (int i = 0; is_read && i < row->count; i++)
        is_read = csv_number(row, i, &numbers[i]);
    if (!is_read)
        return "without a header, a row must be 8 numbers (time tx ty tz qx qy qz qw) or the 12 of "
               "a matrix";
    const bool has_time = row->count == TUM_NUMBERS;
    return pose_from_numbers(numbers + has_time, (size_t)row->count - has_time, pose)
               ? read_time(reader, row, has_time ? 0 : -1, time_s)
               : NO_ROTATION;
}

static const char *read_pose(const PathReader *reader, const CsvRow *row, double *time_s,
                             Pose *pose)
{
    if (row->fault || !reader->has_header)
        return row->fault ? row->fault : read_bare_row(reader, row, time_s, pose);
    const char *fault = read_time(reader, row, reader->time_column, time_s);
    return fault ? fault : pose_from_row(&reader->columns, row, pose);
}

static ombro_status add_keyframe(PathReader *reader, size_t line, double time_s, Pose pose,
                                 ombro_error *error)
{
    double shift_m[3], look_at_m[3];
    item_numbers(reader->camera, CAMERA_PATH_SHIFT, shift_m);
    pose = pose_upright(pose, reader->up);
    for (int i = 0; i < 3; i++)
        pose.position_m[i] += shift_m[i];
    pose_point(&pose, (const double[]){0, 0, USUAL_REACH_M}, look_at_m);
    time_s = time_s - reader->first_s + item_number(reader->camera, CAMERA_PATH_START);
    if (fmax(fmax(fabs(look_at_m[0]), fabs(look_at_m[1])), fabs(look_at_m[2])) + USUAL_REACH_M >
            parameter_of(KEYFRAME_POSITION)->described.maximum ||
        time_s > parameter_of(KEYFRAME_TIME)->described.maximum)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s:%zu: the pose is too far off or too late; give metres and seconds",
                    reader->path, line);
    /* Rounding can move the aim of one that looks straight down, and with it what upright means. */
    const Pose upright = pose_looking(pose.position_m, look_at_m, NULL);
    memcpy(pose.axes[POSE_FORWARD], upright.axes[POSE_FORWARD], sizeof pose.axes[0]);

    char name[MAX_NAME_BYTES + 1], where[1024];
    text_print(name, sizeof name, "%zu %s", reader->count, reader->camera->name);
    text_print(where, sizeof where, "%s:%zu", reader->path, line);
    Item *item;
    TRY(scene_find_or_add(reader->scene, IN_KEYFRAMES, name, where, &item, error));
    TRY(item_set_literally(item, KEYFRAME_CAMERA, reader->camera->name, NULL, NULL, error));
    TRY(item_set_numbers(item, KEYFRAME_TIME, &time_s, error));
    TRY(item_set_numbers(item, KEYFRAME_POSITION, pose.position_m, error));
    TRY(item_set_numbers(item, KEYFRAME_LOOK_AT, look_at_m, error));
    return item_set_numbers(item, KEYFRAME_ROLL, (const double[]){pose_roll_deg(&pose)}, error);
}

static UpAxis up_axis_of(const PathReader *reader, const CsvRow *row)
{
    if (item_given(reader->camera, CAMERA_PATH_UP_AXIS))
        return (UpAxis)item_number(reader->camera, CAMERA_PATH_UP_AXIS);
    if (reader->has_header)
        return reader->is_tum ? UP_Z : UP_Y;
    return row->count == TUM_NUMBERS ? UP_Z : UP_MINUS_Y;
}

/* Times under another name must not give way to the usual rate unless that is asked for. */
static ombro_status find_times(PathReader *reader, const CsvRow *header, ombro_error *error)
{
    static const struct {
        const char *names;
        double unit_s;
    } units[] = {{TIME_COLUMN_NAMES " stamp seconds" TIMES_IN("s") TIMES_IN("sec"), 1},
                 {"millis" TIMES_IN("ms"), 1e-3},
                 {"micros" TIMES_IN("us"), 1e-6},
                 {"nanos" TIMES_IN("ns"), 1e-9}};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        reader->time_column = csv_column(header, units[i].names);
        reader->time_unit_s = units[i].unit_s;
        if (reader->time_column >= 0)
            return OMBRO_OK;
    }
    for (int i = 0; i < header->count && !item_given(reader->camera, CAMERA_PATH_RATE); i++) {
        const char *name = csv_field(header, i);
        if (strcasestr(name, "time") || strcasestr(name, "stamp") ||
            text_is_among(name, "sec secs ts zeit zeit_s"))
            return FAIL(error, OMBRO_BAD_INPUT,
                        "%s:%zu: the column '%.60s' is not read as the time; name it time_s, "
                        "time_ms, time_us or time_ns, or give the camera a path_rate_hz",
                        reader->path, header->line, name);
    }
    return OMBRO_OK;
}

static ombro_status read_header(PathReader *reader, Csv *csv, ombro_error *error)
{
    CsvRow row;
    Csv ahead = *csv;
    /* Between blanks, "pose" without a time is a word of a comment. */
    reader->has_header = csv_find_header(&ahead, "qx qw", &row) ||
                         (csv_find_header(&ahead, "pose", &row) &&
                          (row.separator != ' ' || csv_column(&row, TIME_COLUMN_NAMES) >= 0));
    if (reader->has_header) {
        *csv = ahead;
        TRY(find_times(reader, &row, error));
        reader->is_tum =
            row.separator == ' ' && row.count == TUM_NUMBERS && reader->time_column == 0;
        return pose_columns_find(reader->path, &row, &reader->columns, error);
    }
    const char *scalars = "q0 quat_w orientation_w rot_w";
    ahead = *csv;
    if (csv_find_header(&ahead, scalars, &row) && csv_column(&row, scalars) == row.count - 4)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s:%zu: the quaternion's scalar comes first, unlike TUM's; name the columns "
                    "time tx ty tz qw qx qy qz",
                    reader->path, row.line);
    if (csv->separator == '\t')
        csv->separator = ' ';
    return OMBRO_OK;
}

static ombro_status read_rows(PathReader *reader, Csv *csv, ombro_error *error)
{
    CsvRow row;
    TRY(read_header(reader, csv, error));
    for (; csv_next(csv, &row); reader->count++) {
        double time_s = 0;
        Pose pose;
        const char *fault = read_pose(reader, &row, &time_s, &pose);
        if (!fault && reader->count > 0 && time_s <= reader->last_s)
            fault = "the time is no later than that of the row before; sort the rows, and remove "
                    "those that repeat";
        if (fault)
            return FAIL(error, OMBRO_BAD_INPUT, "%s:%zu: %s", reader->path, row.line, fault);
        reader->up = up_axis_of(reader, &row);
        reader->first_s = reader->count > 0 ? reader->first_s : time_s;
        reader->last_s = time_s;
        TRY(add_keyframe(reader, row.line, time_s, pose, error));
    }
    if (reader->count == 0)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s: holds no pose; give rows of time tx ty tz qx qy qz qw", reader->path);
    return OMBRO_OK;
}

ombro_status camera_read_path(ombro_scene *scene, const Item *camera, ombro_error *error)
{
    PathReader reader = {
        .scene = scene, .camera = camera, .path = item_text(camera, CAMERA_PATH), .time_unit_s = 1};
    Csv csv;
    ombro_status status = csv_open(reader.path, MAX_FILE_BYTES, &csv, error);
    status = status ? status : read_rows(&reader, &csv, error);
    csv_close(&csv);
    return status;
}
