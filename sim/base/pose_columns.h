/* The columns in which a table gives a camera's pose. */
#pragma once

#include "sim/base/csv.h"
#include "sim/base/pose.h"

#define TIME_COLUMN_NAMES "time_s time timestamp t"
#define NO_ROTATION \
    "the pose holds no rotation; give a quaternion of length 1, or a matrix by rows without scale"

/* Each is -1 if the table lacks it. */
typedef struct PoseColumns {
    int whole;    /* one field with the 7, 12 or 16 numbers of `pose_from_numbers` */
    int parts[7]; /* or a field for each of the 7 */
} PoseColumns;

/* Fails if the header has some of the parts but not all. `path` is for the message. */
ombro_status pose_columns_find(const char *path, const CsvRow *header, PoseColumns *columns,
                               ombro_error *error);

bool pose_is_given(const PoseColumns *columns, const CsvRow *row);

/* These give NULL, or what is wrong. In text, blanks, commas, semicolons and brackets separate the
 * numbers. */
const char *pose_from_row(const PoseColumns *columns, const CsvRow *row, Pose *pose);
const char *pose_from_text(const char *text, Pose *pose);
