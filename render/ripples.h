/* What the picture keeps of ripples and crowns. */
#pragma once

#include "render/layout.h"
#include "render/storage.h"
#include "sim/world/picture_source.h"

#include <jansson.h>
#include <ombro/render.h>

typedef struct RipplePicture {
    size_t shared_bytes; /* of the buffer SHARED_RIPPLES; zero for none */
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
size_t ripples_packed_bytes(const RipplePicture *ripples, const void *buffer);

/* Binds what ripples.glsl reads. */
void bind_ripples(const ombro_renderer *renderer);

/* Adds the last picture's counts to an object, as integers. */
ombro_status ripples_report(ombro_renderer *renderer, json_t *counts, ombro_error *error);
