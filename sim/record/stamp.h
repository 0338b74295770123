/* Dates and times as loggers and spreadsheets write them. */
#pragma once

#include "sim/record/record.h"

typedef enum StampForm {
    STAMP_CLOCK,   /* a time of day alone */
    STAMP_ELAPSED, /* seconds from the start */
    STAMP_EPOCH,   /* seconds from 1970 */
    STAMP_DATED,   /* year, month and day */
    STAMP_OPEN,    /* 03/04/2024 */
    STAMP_SHORT    /* 03/04/24 */
} StampForm;

typedef struct Stamp {
    double seconds; /* of the day, if it has one */
    int32_t zone_s;
    int16_t parts[3];
    uint8_t form;
    bool has_zone : 1, has_clock : 1;
    bool has_half : 1;  /* AM or PM */
    bool is_dotted : 1; /* where dates have dots, the month never comes first */
} Stamp;

/* False unless the whole text is a date, a time, or both. The date may not exist. */
bool stamp_parse(const char *text, Stamp *stamp);

/* On its own clock. False if there is no such date in that order. */
bool stamp_time(const Stamp *stamp, DateOrder order, double *time_s);

/* For one whose `hours` were read from a clock of twelve. Returns whether they can have been. */
bool stamp_set_half_of_day(Stamp *stamp, int hours, bool is_pm);
