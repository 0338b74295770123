/* The parts of a surface that hang together without a crease. */
#pragma once

#include "sim/panes/surface.h"

typedef struct Region {
    uint32_t first, count; /* among the members */
    bool is_back;          /* of two-sided glass, whose front is another region */
} Region;

/* Regions are in the order of their first triangles in the model. */
typedef struct Regions {
    Region *items;
    uint32_t count;
    uint32_t *members;     /* facets, region by region */
    uint32_t *places;      /* of each facet among the members, or NO_ELEMENT */
    uint32_t *point_marks; /* scratch: all zeros between calls */
} Regions;

/* Marks the facets that are flipped, and gives slivers their normals. The regions must be freed
 * after a failure too. */
ombro_status regions_find(Surface *surface, Regions *regions, ombro_error *error);
void regions_free(Regions *regions);

/* backs.c */
ombro_status regions_mark_backs(const Surface *surface, Regions *regions, ombro_error *error);

/* A region as a surface of its own, in which every triangle faces as most of the area did. */
ombro_status regions_extract(const Surface *surface, Regions *regions, uint32_t index,
                             Surface *part, ombro_error *error);
