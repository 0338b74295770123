/* The picture of drops that are resolved in 3D.
 *
 * Their particles become a smooth field on a sparse grid, and rays are traced through that. What
 * the rays then meet comes from a stage that is kept from picture to picture: a probe of all round,
 * and a map of the floor on which the drops land. */
#pragma once

#include "render/targets.h"
#include "sim/world/picture_source.h"

#include <ombro/render.h>

#include "render/shaders/resolved_tables.h"

typedef struct ResolvedField {
    GrowingTable bricks, sums; /* see resolved_grid.glsl; and for whatever is being counted */
    GLuint atlases[2];         /* the first has the field */
    uint64_t digest;           /* of what it was made from */
    int atlas_layers;          /* of bricks */
    vec3 box[2];               /* round the water, in grid space */
} ResolvedField;

typedef struct ResolvedStage {
    vec3 probe_m;              /* from the particles' origin, along the grid's axes */
    float reach_m, diameter_m; /* of the floor's map; of the largest drop */
    GLuint probe, floor;
    uint64_t digest; /* of what they were drawn from */
} ResolvedStage;

typedef struct Resolved {
    const ResolvedPicture *source; /* NULL without such drops */
    struct ResolvedFrame frame;
    ResolvedField field;
    ResolvedStage stage;
    GLuint frame_buffer, caustics;
} Resolved;

void resolved_create(ombro_renderer *renderer);
void resolved_destroy(Resolved *resolved);

/* Once the particles are packed: makes the field, and all that `resolved_pass` needs. */
ombro_status resolved_fit(ombro_renderer *renderer, const ombro_view *view, ombro_error *error);

/* What resolved_surface.glsl reads, with the frame as it is now. */
void bind_resolved(const Resolved *resolved);

/* From a vector in the world to one along the grid's axes, and back. */
void resolved_turn_in(const struct ResolvedFrame *frame, const float world[3], float grid[3]);
void resolved_turn_out(const struct ResolvedFrame *frame, const float grid[3], float world[3]);

/* resolved_field.c: makes it again if it is out of date. It sets the frame's grid, which has no
 * bricks if there is no water. */
ombro_status resolved_field_fit(ombro_renderer *renderer, ombro_error *error);

/* resolved_stage.c: draws it again if it is out of date. See side_view.h. */
ombro_status resolved_stage_fit(ombro_renderer *renderer, ombro_error *error);

/* passes/resolved.c: after the scenery's turns have been averaged. */
void resolved_pass(const ombro_renderer *renderer);

/* And after the lens has blurred the picture, if it does. */
void resolved_outline(const ombro_renderer *renderer);
