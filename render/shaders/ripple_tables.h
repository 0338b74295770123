/* What the host and the shaders share about ripples, by the rules of shared_layout.h. */
#ifndef OMBRO_RIPPLE_TABLES_H
#define OMBRO_RIPPLE_TABLES_H

/* The table of rings. Its layers are the hollows, each sqrt(2) wider than the last, for one depth
 * after another. Depths double, and the last is deep. A row's age goes with its number squared.
 * Columns move out with the rings, so that neighbouring rows are in phase. */
#define RING_COLUMNS 768
#define RING_ROWS 96
#define RING_HOLLOWS 10
#define RING_DEPTHS 6
#define RING_COLUMN_M 0.0006f
#define RING_MIDDLE_COLUMN 368 /* at age zero, the centre */
#define RING_FIRST_HOLLOW_M 0.002f
#define RING_FIRST_DEPTH_M 0.00075f
#define RING_LAST_AGE_S 2.0f

#define WIND_WAVES 48

/* Texture units of the passes ripples and crowns. */
#define RING_TABLE_UNIT 0
#define RING_FACTS_UNIT 1
#define WATER_MAP_UNIT 2
#define PACKED_RIPPLES_UNIT 4
#define EXPOSURES_UNIT 5

#define RING_LINES_BINDING 4
#define NEAR_RINGS_BINDING 5
#define FAR_RINGS_BINDING 7

#define RIPPLE_GROUP_SIZE 64

struct RippleFrame {
    int width, height; /* of the field */
    float texel_px;
    uint line_words; /* of each row's and each column's bits, one for each ring */
    float age_scale, ring_scale, visibility;
    float blur_m2; /* the variance of how far a crest moves during the exposure */
    vec2 map_start;
    float map_per_m, map_strength;
    uint wave_count;
    float outside_variance; /* of the slopes that rain gives to water beyond the domain */
    float gust_phase_a, gust_phase_b;
    vec4 column_speeds_m_s[RING_DEPTHS]; /* in x */
    vec4 waves[WIND_WAVES];              /* wavenumbers along x and z, phase at the eye, slope */
};

/* A ring as one picture needs it. Lengths are times the ring scale, but for the first four. */
struct NearRing {
    vec3 center_m;
    float reach_m;
    float hollow_m2, height_m, row, first_column;
    float slope_area_m2;   /* the integral of the slope squared */
    float wavenumber_m2;   /* its mean square, by that measure */
    float mean_m, width_m; /* where it lies */
    float first_layer, age_s;
    uint columns, rows; /* of tiles: the first in the low half, the last in the high */
    uint shore_a, shore_b, shore_c, shore_d;
};

#endif
