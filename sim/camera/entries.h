/* A calibration file, whatever its syntax, as named lists of numbers. */
#pragma once

#include "sim/base/error.h"

#include <stdbool.h>

enum { MAX_ENTRIES = 512, MAX_ENTRY_NUMBERS = 16 };

typedef struct Entry {
    char name[96]; /* after those of the mappings that hold it, with dots between */
    char word[32]; /* its first value that is no number, or "" */
    size_t line, count;
    double numbers[MAX_ENTRY_NUMBERS]; /* the first ones */
} Entry;

typedef struct Entries {
    Entry items[MAX_ENTRIES];
    size_t count;
} Entries;

/* Of YAML, JSON, OpenCV's XML, or KITTI's lines of a name and numbers. */
ombro_status entries_read(const char *path, Entries *entries, ombro_error *error);
