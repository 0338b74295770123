/* What the renderer gets of ripples. Exported, but not installed. */
#pragma once

#include "kernels/ripple_layout.h"
#include "sim/world/picture_source.h"

typedef struct RippleRequest {
    StreakRequest view; /* its capacity is in rings */
    float focal_px, speed_scale, ring_scale;
    bool wants_crowns, wants_impacts; /* impacts take the place of crowns */
} RippleRequest;

typedef struct RippleFacts {
    uint32_t capacity; /* zero if there are no ripples */
    bool is_empty;     /* whether there is known to be none now; a GPU is not asked */
    float wind_m_s[3]; /* at the reference height, in the last step */
} RippleFacts;

static inline size_t packed_ripple_bytes(uint32_t rings)
{
    return RIPPLE_HEADER_WORDS * sizeof(uint32_t) + MAX_PACKED_CROWNS * sizeof(struct PackedCrown) +
           rings * sizeof(struct PackedRing);
}

OMBRO_API RippleFacts ombro_private_ripple_facts(const ombro_world *world);

/* Fills `buffer` (kernels/ripple_layout.h) with what may be in view. `on_device` is as for streaks.
 * The content is the same on every back end, but not its order. On the device the work goes on
 * beside that of ombro_private_pack_streaks, which must follow. */
OMBRO_API ombro_status ombro_private_pack_ripples(ombro_world *world, const RippleRequest *request,
                                                  void *buffer, bool on_device, ombro_error *error);

/* For each column, which are the first cells, in host memory: from 0 where no wind can reach to 1
 * in the open. */
OMBRO_API ombro_status ombro_private_wind_exposures(ombro_world *world, float *exposures,
                                                    ombro_error *error);
