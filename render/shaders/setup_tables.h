/* How a picture is lit and finished, for C and GLSL. See shared_layout.h; but positions here are
 * from the world's origin, so that every view of one picture can share them. */
#ifndef OMBRO_SETUP_TABLES_H
#define OMBRO_SETUP_TABLES_H

#define MAX_CASCADES 8
#define SHADOW_SUNS 2
#define MAX_PROBES 16
#define BOLT_SEGMENTS 112
#define BOLT_TRUNK_SEGMENTS 64
#define BOW_TEXELS 2048

/* A filtered cube has a level for each quarter of roughness, and the last is diffuse light. */
#define CUBE_LEVELS 5

/* Froxels deepen by this many doublings, from the eye to the last. */
#define FROXEL_OCTAVES 6.0f

/* The values of fog.form and render.streak_shape. */
#define FOG_SQUARED 1
#define FOG_LINEAR 2

/* The optical depth that leaves 5% of a contrast, by which visibility is defined. */
#define VISIBILITY_DEPTH 2.9957323
#define STREAK_TEARDROP 1
#define STREAK_SPINDLE 2

struct SkySetup {
    float scale;     /* from the panorama's values to light */
    float turn;      /* about y, in turns */
    uint has_ground; /* whether the frame's ground takes the place of the lower half */
    uint unused;
};

/* A parallel projection onto a square map, to u and v, and a depth that rises towards the light.
 * All run from 0 to 1. */
struct Cascade {
    vec4 rows[3];
    float texel_m, side_m, depth_m, unused;
};

struct ShadowSetup {
    Cascade cascades[SHADOW_SUNS * MAX_CASCADES];
    vec4 moving_areas[SHADOW_SUNS * MAX_CASCADES]; /* by layer: the least and most u and v */
    uvec4 moving_cubes[3];                         /* a bit for each that holds something moving */
    vec2 cloud_shift;                              /* in widths of a cloud */
    float cloud_threshold, clouds_per_m;
    int cascade_count;
    float lamp_texel;   /* a texel's width, a metre from its lamp */
    float mesh_error;   /* in pixels */
    int capsule_texels; /* see capsules.glsl */
};

struct ProbeBox {
    vec3 low_m;
    float fade_m;
    vec3 high_m;
    float unused_a;
    vec3 position_m;
    float unused_b;
};

struct AmbientSetup {
    ProbeBox probes[MAX_PROBES]; /* from small to large */
    vec3 volume_min_m;
    float voxel_m;
    vec3 volume_size_m;
    int probe_count;
};

struct AirSetup {
    float fog_per_m, ground_fog_per_m, ground_fog_m, ground_fog_height_m;
    vec3 albedo;
    float anisotropy;
    vec3 streaks_min_m; /* the box in which streaks carry the rain's cross-sections */
    float rain_per_m;   /* those cross-sections: half of its extinction */
    vec3 streaks_max_m;
    float rain_top_m;
    float fading_m, faded_m; /* the distances between which haze takes over from streaks */
    float froxels_far_m;
    int form;
};

/* A bolt lies in the plane a unit away along `ahead`, and `heading` is its cloud's direction. */
struct BoltSetup {
    vec4 segments[BOLT_SEGMENTS]; /* two ends, across and up */
    vec3 ahead;
    float half_width;
    vec3 heading;
    float unused;
};

struct StreakSetup {
    vec3 color;
    float glow;
    float width, opacity, share, highlights;
    int shape;
    uint unused_a, unused_b, unused_c;
    vec3 eye_travel_m; /* during the exposure */
    float unused_d;
    vec4 eye_turn; /* likewise, as a quaternion */
};

/* OpenCV's coefficients. See distortion.h. */
struct Distortion {
    float k1, k2, k3, k4, k5, k6, p1, p2;
    uint is_fisheye;
    float most_slope; /* of the rays for which they hold */
    uint unused_a, unused_b;
};

/* The camera's own pixels. Where they are not those of the frame, see sensor.glsl. */
struct SensorSetup {
    Distortion distortion;
    vec2 focal_px, center_px;
    int width, height;
    uint unused_a, unused_b;
};

struct PhotoSetup {
    int channels;
    float levels; /* of a sample; 0 for floats */
    float highlights, far_m;
    float sky;
    uint fills_holes, unused_a, unused_b;
};

struct FinishSetup {
    vec3 tint;
    float contrast;
    vec3 lift;
    float saturation;
    float vignette, outline, band_stops, adaptation;
};

struct Setup {
    SkySetup sky;
    ShadowSetup shadows;
    AmbientSetup ambient;
    AirSetup air;
    BoltSetup bolt;
    StreakSetup streaks;
    FinishSetup finish;
    SensorSetup sensor;
    PhotoSetup photo;
};

#endif
