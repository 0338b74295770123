/* What libombro gives libombro_render beyond the public API. The two are built and shipped
 * together, so this is exported but not installed, and carries no promise. */
#pragma once

#include "kernels/streak_layout.h"
#include "sim/scene/scenery.h"

/* A byte for each square of a pane's chart, row by row from (0, 0): 0 where water has just wiped
 * the mist off, 255 where it is whole. A pane without mist has a width of zero. */
typedef struct MistMap {
    uint32_t first_byte, width, height;
    float texel_m;
} MistMap;

/* Drops that are resolved in 3D. Each particle holds the cube of the spacing in water. */
typedef struct ResolvedPicture {
    uint32_t capacity; /* in particles; 0 without such drops */
    double spacing_m;
    double origin_m[3]; /* in the world; it lies in the surface, if there is one */
    bool has_surface;   /* a plane on which they land, and which they do not cross */
    double normal[3], contact_angle_deg;
} ResolvedPicture;

typedef struct PictureSource {
    const Scenery *scenery;
    double origin_m[3]; /* subtract it from world coordinates before rounding them to floats */
    uint32_t particle_capacity;
    uint32_t blob_capacity;   /* the most caps and SPH particles that the panes can hold */
    const MistMap *mist_maps; /* by pane that holds water */
    uint32_t mist_bytes;      /* of all the maps; a multiple of four */
    int cuda_device;          /* -1 on the CPU back end */
    void *cuda_stream;        /* the cudaStream_t on which the world works */
    float rain_cover_per_m;   /* the cross-sections of undisturbed rain's drops in a cubic metre */
    const Wind *wind;         /* from the origin; its nodes are the back end's */
    const ResolvedPicture *resolved;
} PictureSource;

/* What the rain outside the domain is to be, where it may differ from the world's own. */
typedef struct OpenWeather {
    uint64_t seed;
    double rate_mm_h, time_s;
} OpenWeather;

enum { OPEN_CLASSES = 64 };

/* Undisturbed drops that share a velocity. */
typedef struct OpenClass {
    double diameters_m[2], drops_per_m3;
    double velocity_m_s[3], travelled_m[3]; /* since time 0 */
} OpenClass;

/* See kernels/stages/open_rain.h. */
typedef struct OpenRain {
    uint64_t seed;
    OpenClass classes[OPEN_CLASSES];
    double cover_per_m; /* as in PictureSource */
    double origin_m[3]; /* the point of its space that the packed positions are from */
    float reach_m;      /* from the eye */
    bool is_everywhere; /* it takes the place of the world's drops, and nothing shelters it */
} OpenRain;

typedef struct StreakRequest {
    /* Relative to the origin. A point is in view where a x + b y + c z + d >= 0 for every plane;
     * (a, b, c) has length one. They are left, right, top, bottom, near and far. */
    float planes[6][4];
    float opening_planes[6][4]; /* where they were as the shutter opened */
    float sweep_m, sweep_rad;   /* how far the camera has moved and turned since */
    float eye_m[3];
    float lag_s; /* how long before the world's time the exposure ends: 0 to sim.dt_s */
    float exposure_s;
    uint32_t capacity; /* in streaks */
    bool wants_ids;
    const OpenRain *open_rain; /* or NULL */
} StreakRequest;

static inline size_t streak_ids_offset(size_t capacity)
{
    return STREAK_HEADER_BYTES + capacity * sizeof(struct Streak);
}

OMBRO_API PictureSource ombro_private_picture_source(const ombro_world *world);

/* The scene's lights, then those of its objects, in the world's own coordinates, at rest and
 * with the scenery's links. Returns how many
 * there are, and writes as many as fit. */
OMBRO_API size_t ombro_private_lamps(const ombro_world *world, Lamp *lamps, size_t room);

/* The wind's nodes, as the host's copies, for free(); NULL where it has none. */
OMBRO_API ombro_status ombro_private_airflow(ombro_world *world, AirNode **field, AirNode **eddies,
                                             ombro_error *error);

/* Sets all but the reach and whether it is everywhere. */
OMBRO_API ombro_status ombro_private_open_rain(const ombro_world *world, OpenWeather weather,
                                               OpenRain *rain, ombro_error *error);

/* Fills `buffer` (kernels/streak_layout.h) with the drops whose streaks may be in view. If they
 * outnumber the capacity, those that cover least of the picture are thinned by id and the rest
 * of them weigh more. Every back end packs the same, in an order of its own.
 *
 * With `on_device`, `buffer` is CUDA memory and the work is only queued on the world's stream.
 * Otherwise it is host memory and is complete on return. */
OMBRO_API ombro_status ombro_private_pack_streaks(ombro_world *world, const StreakRequest *request,
                                                  void *buffer, bool on_device, ombro_error *error);

/* Fills `blobs` (kernels/glass_layout.h), which has room for blob_capacity, with the water on the
 * panes as it was `lag_s` ago, and `mist` with the mist maps. `on_device` is as above. */
OMBRO_API ombro_status ombro_private_pack_glass(ombro_world *world, float lag_s, void *blobs,
                                                uint8_t *mist, bool on_device, ombro_error *error);

/* Fills `buffer` (kernels/resolved_layout.h), which has room for ResolvedPicture's capacity, with
 * the particles as they were `lag_s` ago. `on_device` is as above. */
OMBRO_API ombro_status ombro_private_pack_resolved(ombro_world *world, float lag_s, void *buffer,
                                                   bool on_device, ombro_error *error);
