#include "apps/vision/photo_list.h"

#include "apps/vision/labels.h"
#include "sim/base/checksum.h"
#include "sim/base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_LIST_BYTES = 1 << 30 };

static const char *const COLUMN_NAMES[COLUMN_COUNT] = {"image photo rgb image_path",
                                                       "depth depth_path",
                                                       "calibration calib calibration_path",
                                                       "calibration_entry entry",
                                                       "depth_scale",
                                                       TIME_COLUMN_NAMES,
                                                       "rate rate_mm_h",
                                                       "seed",
                                                       "exposure_s exposure",
                                                       "out output",
                                                       "camera"};

/* A seed that we choose has no more digits than a spreadsheet keeps. */
static const uint64_t MAX_SEED = (1ull << 53) - 1, CHOSEN_SEEDS = 1000000000000000;

static void note_strangers(const PhotoList *list, const CsvRow *header, Notes *notes)
{
    for (int column = 0; column < header->count; column++) {
        bool is_known = column == list->pose_columns.whole || !*csv_field(header, column);
        for (int i = 0; i < COLUMN_COUNT; i++)
            is_known |= column == list->columns[i];
        for (int i = 0; i < 7; i++)
            is_known |= column == list->pose_columns.parts[i];
        if (!is_known)
            notes_add(notes,
                      "%s:%zu: the column '%.80s' is not used; `ombro augment --help` lists those "
                      "that are",
                      list->path, header->line, csv_field(header, column));
    }
}

static ombro_status find_columns(PhotoList *list, Notes *notes, ombro_error *error)
{
    CsvRow row;
    Csv ahead = list->csv;
    const bool has_row = csv_next(&ahead, &row);
    if (has_row && is_image_name(csv_field(&row, 0))) {
        memcpy(list->columns, (int[COLUMN_COUNT]){0, 1, 2, -1, -1, 4, 5, 6, -1, -1, -1},
               sizeof list->columns);
        list->pose_columns = (PoseColumns){3, {-1, -1, -1, -1, -1, -1, -1}};
        return OMBRO_OK;
    }
    if (!csv_find_header(&list->csv, COLUMN_NAMES[COLUMN_IMAGE], &row))
        return FAIL(
            error, OMBRO_BAD_INPUT,
            "%s: %s; give a photo as PNG, JPEG or OpenEXR, or a CSV list whose first row is "
            "image,depth,calibration",
            list->path, has_row ? "has no columns image and depth" : "is empty");
    list->width = row.count;
    for (int i = 0; i < COLUMN_COUNT; i++)
        list->columns[i] = csv_column(&row, COLUMN_NAMES[i]);
    TRY(pose_columns_find(list->path, &row, &list->pose_columns, error));
    note_strangers(list, &row, notes);
    if (list->columns[COLUMN_DEPTH] < 0 && !list->usual.depth.text[0])
        return FAIL(error, OMBRO_BAD_INPUT, "%s:%zu: has no column depth; add one", list->path,
                    row.line);
    ahead = list->csv;
    return csv_next(&ahead, &row)
               ? OMBRO_OK
               : FAIL(error, OMBRO_BAD_INPUT, "%s: lists no photo; add a row for each", list->path);
}

/* From the list's folder. One that was written on Windows has backslashes. */
static ombro_status read_path(const PhotoList *list, const char *field, Path *path,
                              ombro_error *error)
{
    if (!*field)
        return OMBRO_OK;
    char *whole = file_beside(list->path, field);
    if (!whole)
        return FAIL_MEMORY(error);
    if (access(whole, F_OK) != 0)
        straighten_path(whole + strlen(whole) - strlen(field));
    const size_t length = strlen(whole);
    text_print(path->text, sizeof path->text, "%s", whole);
    free(whole);
    return length < sizeof path->text ? OMBRO_OK
                                      : FAIL(error, OMBRO_BAD_INPUT, "a path is too long");
}

/* A first pass, for the names. */
static ombro_status survey(PhotoList *list, ombro_error *error)
{
    size_t lines = 1;
    for (const char *end = list->csv.text.data; (end = strchr(end, '\n')); end++)
        lines++;
    TRY(photo_names_open(&list->names, lines, error));
    CsvRow fields;
    for (Csv ahead = list->csv; csv_next(&ahead, &fields);) {
        photo_names_expect(&list->names, csv_field(&fields, list->columns[COLUMN_IMAGE]));
        for (int column = COLUMN_IMAGE; column <= COLUMN_DEPTH; column++) {
            Path path = column == COLUMN_DEPTH ? list->usual.depth : list->usual.image;
            if (read_path(list, csv_field(&fields, list->columns[column]), &path, NULL) == OMBRO_OK)
                photo_names_protect(&list->names, path.text);
        }
    }
    return OMBRO_OK;
}

ombro_status photo_list_open(PhotoList *list, Notes *notes, ombro_error *error)
{
    if (!list->path)
        return OMBRO_OK;
    TRY(csv_open(list->path, MAX_LIST_BYTES, &list->csv, error));
    TRY(find_columns(list, notes, error));
    return survey(list, error);
}

void photo_list_close(PhotoList *list)
{
    csv_close(&list->csv);
    photo_names_close(&list->names);
}

double photo_list_share_read(const PhotoList *list)
{
    return list->path ? (double)list->csv.place / (double)list->csv.text.size : 1;
}

void photo_row_pose(PhotoRow *row, const Pose *pose)
{
    row->has_pose = true;
    row->pose = *pose;
    pose_to_matrix(pose, row->photo.world_from_camera);
}

static ombro_status read_numbers(const PhotoList *list, const CsvRow *fields, const char *name,
                                 PhotoRow *row, ombro_error *error)
{
    row->has_time = *csv_field(fields, list->columns[COLUMN_TIME]);
    /* Photos that are no sequence each get a shower of their own, which no other row affects. */
    const uint64_t own_seed = scrambled(checksum_of(name, 1, 0, strlen(name)), row->photo.seed);
    double seed = (double)(row->has_time ? row->photo.seed : own_seed % CHOSEN_SEEDS);
    const struct {
        int column;
        double *value, least, most;
    } numbers[] = {
        {COLUMN_DEPTH_SCALE, &row->depth_scale, MIN_DEPTH_SCALE, MAX_DEPTH_SCALE},
        {COLUMN_TIME, &row->photo.time_s, -OMBRO_PHOTO_MAX_TIME_S, OMBRO_PHOTO_MAX_TIME_S},
        {COLUMN_RATE, &row->photo.rate_mm_h, 0, OMBRO_PHOTO_MAX_RATE_MM_H},
        {COLUMN_SEED, &seed, 0, (double)MAX_SEED},
        {COLUMN_EXPOSURE, &row->photo.exposure_s, 0, 1}};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        const char *field = csv_field(fields, list->columns[numbers[i].column]),
                   *names = COLUMN_NAMES[numbers[i].column];
        double *value = numbers[i].value;
        if (*field &&
            !(csv_number(fields, list->columns[numbers[i].column], value) &&
              *value >= numbers[i].least && *value <= numbers[i].most && seed == floor(seed)))
            return FAIL(
                error, OMBRO_BAD_INPUT, "%.*s is '%.60s'; give a %snumber from %.16g to %.16g%s",
                (int)strcspn(names, " "), names, field, value == &seed ? "whole " : "",
                numbers[i].least, numbers[i].most, strchr(field, ',') ? ", without a comma" : "");
    }
    row->photo.seed = (uint64_t)seed;
    return OMBRO_OK;
}

static ombro_status read_row(PhotoList *list, const CsvRow *fields, PhotoRow *row,
                             ombro_error *error)
{
    const char *entry = csv_field(fields, list->columns[COLUMN_ENTRY]),
               *camera = csv_field(fields, list->columns[COLUMN_CAMERA]);
    if (fields->fault)
        return FAIL(error, OMBRO_BAD_INPUT, "%s; mend it", fields->fault);
    TRY(read_path(list, csv_field(fields, list->columns[COLUMN_IMAGE]), &row->image, error));
    TRY(read_path(list, csv_field(fields, list->columns[COLUMN_DEPTH]), &row->depth, error));
    TRY(read_path(list, csv_field(fields, list->columns[COLUMN_CALIBRATION]), &row->calibration,
                  error));
    if (!row->image.text[0] || !row->depth.text[0])
        return FAIL(error, OMBRO_BAD_INPUT, "the row needs an image and a depth map; name both");
    /* A bad row takes its name too, so that mending it renames no other. */
    Path name;
    TRY(photo_names_take(&list->names, csv_field(fields, list->columns[COLUMN_OUT]),
                         csv_field(fields, list->columns[COLUMN_IMAGE]), list->count, &name,
                         error));
    if (strlen(name.text) + strlen(list->out_folder) + NAME_MAX >= PATH_MAX)
        return FAIL(error, OMBRO_BAD_INPUT, "a path is too long");
    text_print(row->out.text, sizeof row->out.text, "%s/%s", list->out_folder, name.text);
    if (fields->count > (list->width ? list->width : 7))
        return FAIL(error, OMBRO_BAD_INPUT,
                    "the row has more fields than the list has columns; put quotes round those "
                    "that hold a separator");
    if (*entry)
        text_print(row->entry, sizeof row->entry, "%s", entry);
    if (*camera)
        row->photo.camera =
            (uint32_t)checksum_of(camera, 1, 0, strlen(camera)) | FIRST_NAMED_CAMERA;
    TRY(read_numbers(list, fields, name.text, row, error));
    if (!pose_is_given(&list->pose_columns, fields))
        return OMBRO_OK;
    Pose pose;
    const char *fault = pose_from_row(&list->pose_columns, fields, &pose);
    if (fault)
        return FAIL(error, OMBRO_BAD_INPUT, "%s", fault);
    photo_row_pose(row, &pose);
    return OMBRO_OK;
}

bool photo_list_next(PhotoList *list, PhotoRow *row)
{
    CsvRow fields;
    if (list->path ? !csv_next(&list->csv, &fields) : list->count > 0)
        return false;
    list->count++;
    *row = list->usual;
    if (list->path) {
        row->line = fields.line;
        read_row(list, &fields, row, &row->fault);
    }
    return true;
}
