/* Cuts triangles into patches. */
#pragma once

#include "kernels/stages/grid.h"
#include "kernels/stages/ground/state.h"
#include "sim/base/rows.h"
#include "sim/grid/polygon.h"

/* The surface in one cube that has one dominant axis. Each of its sides is a patch. */
typedef struct Sheet {
    Vec3 point_m, normal; /* of its largest piece; the normal looks along the axis */
    Vec3 ends_m[2];       /* the middles of the first and the last piece along the axis */
    float area_m2, largest_m2;
    uint16_t material, link;
} Sheet;

/* The table's entries give twice a sheet's place. */
typedef struct Sheets {
    Box domain_m;
    Vec3 min_m;
    float side_m;
    uint32_t link, first_cube[3]; /* of a body, and its lattice's cube at `min_m` */
    Rows rows;
    struct PatchEntry *table;
    uint32_t mask;
    void (*see)(void *context, uint32_t sheet, const Polygon *piece); /* unless NULL */
    void *context;
} Sheets;

/* Of one side of the triangles. */
double area_inside_m2(const Triangle *triangles, size_t count, Box domain_m);

/* Given the domain and the lattice. */
ombro_status sheets_cut(Sheets *sheets, const Triangle *triangles, size_t count,
                        ombro_error *error);

/* Goes on with those of the bodies. */
ombro_status sheets_cut_carried(Sheets *sheets, ombro_world *world, ombro_error *error);
void sheets_free(Sheets *sheets);
