/* What the host and the shaders share about wet surfaces, by the rules of shared_layout.h. */
#ifndef OMBRO_WET_TABLES_H
#define OMBRO_WET_TABLES_H

/* Texture units, from the prepass until the panes, and again for debug views and layers. */
#define STANDING_UNIT 3 /* but while surfaces are shaded */
#define SQUARES_UNIT 10
#define BEDS_UNIT 11
#define PATCHES_UNIT 12
#define CELLS_UNIT 13
#define FIRST_RIPPLE_UNIT 14 /* and the next */

#define RIPPLE_FRAME_BINDING 1 /* of uniform blocks */

/* Bits of a column: walls between it and the next one, and whether it is open water. */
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
#define VIEW_COUNT 11

/* Red, green and blue in sRGB, of stick, rebound, spread and splash. */
#define IMPACT_COLORS 0x4c9be8, 0xf2d43d, 0x3dbf6e, 0xf0503c

#endif
