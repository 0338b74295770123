/* The photos that `ombro augment` is to work on: one, or the rows of a table. */
#pragma once

#include "apps/vision/photo_names.h"
#include "sim/base/pose_columns.h"

#include <ombro/augment.h>

/* The cameras that a list names get numbers from here on. */
#define FIRST_NAMED_CAMERA (1u << 31)

typedef struct PhotoRow {
    size_t line; /* in the list */
    Path image, depth, calibration, out;
    char entry[96];
    double depth_scale; /* 0 if none is given */
    ombro_photo photo;  /* without its pixels and its motion */
    Pose pose;
    bool has_pose, has_time;
    bool has_depth_in_metres; /* known once it is loaded */
    ombro_error fault;        /* "" unless the row is bad */
} PhotoRow;

enum {
    COLUMN_IMAGE,
    COLUMN_DEPTH,
    COLUMN_CALIBRATION,
    COLUMN_ENTRY,
    COLUMN_DEPTH_SCALE,
    COLUMN_TIME,
    COLUMN_RATE,
    COLUMN_SEED,
    COLUMN_EXPOSURE,
    COLUMN_OUT,
    COLUMN_CAMERA,
    COLUMN_COUNT
};

typedef struct PhotoList {
    const char *path; /* NULL if `usual` is the only row */
    const char *out_folder;
    PhotoRow usual; /* what a row leaves open */
    Csv csv;
    int columns[COLUMN_COUNT];
    int width; /* of the header; 0 without one */
    PoseColumns pose_columns;
    size_t count; /* of the rows so far */
    PhotoNames names;
} PhotoList;

/* Set `path`, `out_folder` and `usual` first. `notes` get the columns that mean nothing to it. The
 * list must be closed after a failure too. */
ombro_status photo_list_open(PhotoList *list, Notes *notes, ombro_error *error);
void photo_list_close(PhotoList *list);

/* False at the end. The row has no lens yet. */
bool photo_list_next(PhotoList *list, PhotoRow *row);

/* From 0 to 1. */
double photo_list_share_read(const PhotoList *list);

/* Sets the row's pose, and its photo's. */
void photo_row_pose(PhotoRow *row, const Pose *pose);
