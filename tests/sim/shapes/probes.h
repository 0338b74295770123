/* Measurements of a generated model, in double precision and by brute force. */
#pragma once

#include "sim/model/model.h"

typedef struct RayHit {
    double distance; /* in lengths of the direction; infinite for a miss */
    bool is_from_front;
} RayHit;

/* Fails the test unless indices are in range, numbers finite, and normals of unit length and on
 * the side from which their triangle is anticlockwise. */
void assert_sound(const Model *model);

/* Whether each edge, by the bits of its ends, is run along as often one way as the other. */
bool is_closed(const Model *model);

/* Negative if the triangles face inwards. */
double enclosed_volume(const Model *model);

RayHit cast_ray(const Model *model, const double origin[3], const double direction[3]);

/* Of the corners' positions, in order. */
uint64_t geometry_hash(const Model *model);
