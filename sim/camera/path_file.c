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
    bool has_header;
    int time_column;
    PoseColumns columns;
    UpAxis up;
    size_t count;
    double first_s, last_s;
} PathReader;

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
    *time_s = has_time ? numbers[0]
                       : (double)reader->count / item_number(reader->camera, CAMERA_PATH_RATE);
    return pose_from_numbers(numbers + has_time, (size_t)row->count - has_time, pose) ? NULL
                                                                                      : NO_ROTATION;
}

static const char *read_pose(const PathReader *reader, const CsvRow *row, double *time_s,
                             Pose *pose)
{
    if (row->fault || !reader->has_header)
        return row->fault ? row->fault : read_bare_row(reader, row, time_s, pose);
    *time_s = (double)reader->count / item_number(reader->camera, CAMERA_PATH_RATE);
    if (reader->time_column >= 0 && !csv_number(row, reader->time_column, time_s))
        return "the time must be a number of seconds";
    return pose_from_row(&reader->columns, row, pose);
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
    return reader->has_header ? UP_Y : row->count == TUM_NUMBERS ? UP_Z : UP_MINUS_Y;
}

static ombro_status read_rows(PathReader *reader, Csv *csv, ombro_error *error)
{
    CsvRow row;
    reader->has_header = csv_find_header(csv, "qx qw pose", &row);
    if (reader->has_header) {
        reader->time_column = csv_column(&row, TIME_COLUMN_NAMES);
        TRY(pose_columns_find(reader->path, &row, &reader->columns, error));
    } else if (csv->separator == '\t') {
        csv->separator = ' ';
    }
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
    PathReader reader = {.scene = scene, .camera = camera, .path = item_text(camera, CAMERA_PATH)};
    Csv csv;
    ombro_status status = csv_open(reader.path, MAX_FILE_BYTES, &csv, error);
    status = status ? status : read_rows(&reader, &csv, error);
    csv_close(&csv);
    return status;
}
