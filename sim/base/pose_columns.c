#include "sim/base/pose_columns.h"

#include "sim/base/text.h"

#include <string.h>

static const char *const PART_NAMES[7] = {"tx x x_m", "ty y y_m", "tz z z_m", "qx",
                                          "qy",       "qz",       "qw"};

ombro_status pose_columns_find(const char *path, const CsvRow *header, PoseColumns *columns,
                               ombro_error *error)
{
    int found = 0;
    columns->whole = csv_column(header, "pose");
    for (int i = 0; i < 7; i++)
        found += (columns->parts[i] = csv_column(header, PART_NAMES[i])) >= 0;
    for (int i = 0; i < 7 && found > 0; i++)
        if (columns->parts[i] < 0)
            return FAIL(error, OMBRO_BAD_INPUT,
                        "%s:%zu: has no column %.2s; a pose takes tx, ty, tz, qx, qy, qz and qw",
                        path, header->line, PART_NAMES[i]);
    return OMBRO_OK;
}

bool pose_is_given(const PoseColumns *columns, const CsvRow *row)
{
    bool is_given = *csv_field(row, columns->whole);
    for (int i = 0; i < 7; i++)
        is_given |= *csv_field(row, columns->parts[i]) != '\0';
    return is_given;
}

const char *pose_from_text(const char *text, Pose *pose)
{
    static const char gaps[] = " \t\n,;[]()";
    double numbers[16];
    size_t count = 0;
    for (char *end; *(text += strspn(text, gaps)) && count < COUNT_OF(numbers); text = end) {
        numbers[count++] = text_to_number(text, &end);
        if (end == text)
            break;
    }
    if (*text || (count != 7 && count != 12 && count != 16))
        return "the pose must be 7 numbers (tx ty tz qx qy qz qw), or the 12 or 16 of a matrix, "
               "with decimal points";
    return pose_from_numbers(numbers, count, pose) ? NULL : NO_ROTATION;
}

const char *pose_from_row(const PoseColumns *columns, const CsvRow *row, Pose *pose)
{
    if (*csv_field(row, columns->whole))
        return pose_from_text(csv_field(row, columns->whole), pose);
    double numbers[7];
    for (int i = 0; i < 7; i++)
        if (!csv_number(row, columns->parts[i], &numbers[i]))
            return "each of tx, ty, tz, qx, qy, qz and qw must be a number, written as 1200.5";
    return pose_from_numbers(numbers, 7, pose) ? NULL : NO_ROTATION;
}
