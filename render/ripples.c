#include "render/renderer.h"

ombro_status ripples_create(ombro_renderer *renderer, ombro_error *error)
{
    (void)renderer, (void)error;
    return OMBRO_OK;
}

void ripples_destroy(RipplePicture *ripples)
{
    (void)ripples;
}

ombro_status ripples_fit(ombro_renderer *renderer, const ombro_view *view, ombro_error *error)
{
    (void)renderer, (void)view, (void)error;
    return OMBRO_OK;
}

ombro_status ripples_pack(const RipplePicture *ripples, ombro_world *world,
                          const StreakRequest *request, void *buffer, bool on_device,
                          ombro_error *error)
{
    (void)ripples, (void)world, (void)request, (void)buffer, (void)on_device, (void)error;
    return OMBRO_OK;
}

size_t ripples_packed_bytes(const RipplePicture *ripples, const void *buffer)
{
    (void)buffer;
    return ripples->shared_bytes;
}

void bind_ripples(const ombro_renderer *renderer)
{
    (void)renderer;
}

ombro_status ripples_report(ombro_renderer *renderer, json_t *counts, ombro_error *error)
{
    (void)renderer, (void)counts, (void)error;
    return OMBRO_OK;
}
