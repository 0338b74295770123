/* What the picture keeps of ripples and crowns. */
#pragma once

#include "render/layout.h"
#include "render/shaders/ripple_tables.h"
#include "render/storage.h"
#include "sim/ripples/picture.h"

#include <jansson.h>
#include <ombro/render.h>

typedef struct RipplePicture {
    size_t shared_bytes; /* of the buffer SHARED_RIPPLES; zero for none */
    RippleRequest request;
    bool has_records; /* otherwise this picture has no rings and no crowns */
    struct RippleFrame frame;
    GLuint frame_buffer;

    GLuint ring_table, ring_facts, near_rings; /* made for the first ring */
    Table exposures;
    bool has_exposures; /* they are found for the first wind */
    GLuint water_map;

    /* These follow the picture's size. */
    GLuint ring_lines, far_rings;
    GLuint field, notes; /* see ripples.glsl */
} RipplePicture;

/* Only where the ground has water. It comes before the shared buffers are made. */
ombro_status ripples_create(ombro_renderer *renderer, ombro_error *error);
void ripples_destroy(RipplePicture *ripples);

/* For each picture, once its frame and targets are ready: reads settings and fits its own. */
ombro_status ripples_fit(ombro_renderer *renderer, const ombro_view *view, ombro_error *error);

/* Fills the shared buffer. `on_device` is as for streaks. */
ombro_status ripples_pack(const RipplePicture *ripples, ombro_world *world,
                          const StreakRequest *request, void *buffer, bool on_device,
                          ombro_error *error);

/* How much of a buffer on the host that has filled. */
size_t ripples_packed_bytes(const void *buffer);

/* Binds what ripples.glsl reads. */
void bind_ripples(const ombro_renderer *renderer);

/* Adds the last picture's counts to an object, as integers. */
ombro_status ripples_report(ombro_renderer *renderer, json_t *counts, ombro_error *error);

/* Rows and columns of tiles in the field. */
static inline uint32_t ring_line_count(const struct RippleFrame *frame)
{
    return (uint32_t)((frame->width + TILE_SIZE - 1) / TILE_SIZE +
                      (frame->height + TILE_SIZE - 1) / TILE_SIZE);
}

/* A header of four words, and one for each texel; a multiple of 16. */
static inline size_t far_ring_bytes(const struct RippleFrame *frame)
{
    return 16 * (2 + (size_t)frame->width * (size_t)frame->height / 4);
}

/* ripple_wind.c: the waves of the wind, and the normal map under them, at a picture's time. */
ombro_status ripples_load_map(ombro_renderer *renderer, ombro_error *error);
ombro_status ripples_aim_wind(ombro_renderer *renderer, const float wind_m_s[3], double time_s,
                              ombro_error *error);
