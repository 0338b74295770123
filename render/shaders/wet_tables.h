/* What the host and the shaders share about wet surfaces, by the rules of shared_layout.h. */
#ifndef OMBRO_WET_TABLES_H
#define OMBRO_WET_TABLES_H

/* Texture units, from the prepass until the panes, and again for debug views and layers. */
#define WITNESSES_UNIT 0
#define COATS_UNIT 0
#define MIRRORED_UNIT 1
#define GRID_NODES_UNIT 1
#define GRID_CELLS_UNIT 2
#define WETNESS_UNIT 5
#define STANDING_UNIT 3 /* but while surfaces are shaded */
#define SQUARES_UNIT 10
#define BEDS_UNIT 11
#define PATCHES_UNIT 12
#define CELLS_UNIT 13
#define FIRST_RIPPLE_UNIT 14 /* and the next */

#define COATS_IMAGE 2
#define MEANS_BINDING 4
#define TALLIES_BINDING 4
#define FLOODS_LOCATION SECOND_ARGUMENT_LOCATION /* of a Relief's floods */

/* Beside the bits of a set's units: its floods are in metres. */
#define FLOODS_IN_METRES (1u << MAP_COUNT)

/* Water that is deeper is a pond, and not a puddle. */
#define DEEP_WATER_M 0.02f

/* Surfaces beyond the domain take their wetness from so many cells for each way they may look. */
#define FACINGS 6
#define FACING_UP 2 /* of +x, -x, +y and so on */
#define WITNESSES 256

#define RIPPLE_FRAME_BINDING 1 /* of uniform blocks */

/* GroundMap's column_flags: walls between a column and the next, and whether it is open water. */
#define WALL_PLUS_X 1u
#define WALL_PLUS_Z 2u
#define COLUMN_IS_OPEN 4u

/* The values of render.view, in the order of its choices. */
#define VIEW_PICTURE 0
#define VIEW_WETNESS 1
#define VIEW_DEPTH 2
#define VIEW_FLOW 3
#define VIEW_RIPPLE_HEIGHT 4
#define VIEW_RIPPLE_NORMAL 5
#define VIEW_RIPPLE_BLEND 6
#define VIEW_RIPPLE_AGE 7
#define VIEW_RIPPLE_RADIUS 8
#define VIEW_GRID 9
#define VIEW_IMPACTS 10
#define VIEW_CLUSTERS 11
#define VIEW_COUNT 12

/* Red, green and blue in sRGB, of stick, rebound, spread and splash. */
#define IMPACT_COLORS 0x4c9be8, 0xf2d43d, 0x3dbf6e, 0xf0503c

/* Ramps, likewise. */
#define RAMP_STOPS 5
#define RISING_COLORS 0x2d1e6b, 0x2a72b5, 0x26b59a, 0xd8d03a, 0xe8452c
#define SIGNED_COLORS 0x10308f, 0x4f9be0, 0xe6e6e6, 0xf09550, 0xa81616
#define WET_COLORS 0xe3cf9f, 0xb0a868, 0x5c9a62, 0x338fa3, 0x2558c9

#define GRID_NODE_WORDS 16

/* Over the pixels that show a surface. A pixel adds up to TALLY_UNIT to `wet` and `covered`. */
#define TALLY_UNIT 16u
struct ViewTallies {
    uint surfaces, wet, covered, standing;
    uint deepest_m, fastest_m_s; /* the bits of floats */
    uint most_triangles, most_lights;
};

#endif
