/* A PLY file: the elements that its header declares, and the numbers that follow. */
#pragma once

#include "sim/model/number.h"
#include "sim/model/words.h"

enum { MAX_PLY_ELEMENTS = 32, MAX_PLY_PROPERTIES = 128 };

typedef struct PlyProperty {
    const char *name;
    NumberType type, count_type;
    bool is_list;
} PlyProperty;

typedef struct PlyElement {
    const char *name;
    size_t count, property_count;
    PlyProperty properties[MAX_PLY_PROPERTIES];
} PlyElement;

typedef struct PlyFile {
    Reader *reader;
    PlyElement elements[MAX_PLY_ELEMENTS];
    size_t element_count;
    const char *texture;
    bool is_text, is_big_endian;
    Words words;            /* the header, and the rest of a text file */
    const char *next, *end; /* the rest of a binary file */
} PlyFile;

/* `ply` starts as all zeros, and its names point into `file`. */
ombro_status ply_read_header(Reader *reader, Bytes *file, PlyFile *ply);

/* Where the last number stood; 0 in a binary file. */
size_t ply_line(const PlyFile *ply);

ombro_status ply_next_number(PlyFile *ply, const PlyElement *element, NumberType type,
                             double *value);

/* Refuses data that the header does not declare. */
ombro_status ply_check_end(PlyFile *ply);
