/* Puts fog and distant rain before the surfaces and the sky. */
#include "render/renderer.h"

void air_pass(const ombro_renderer *renderer)
{
    const Targets *targets = &renderer->targets;
    glBindTextureUnit(DEPTH_UNIT, targets->depth_ranges);
    if (renderer->parts.is_wanted && !renderer->frame.is_side_view) {
        use_program(renderer, "transmittance.comp");
        bind_image(TARGET_IMAGE, renderer->parts.transmittances, 0, GL_R32F);
        dispatch_pixels(targets->width, targets->height);
    }
    if (!has_feature(renderer, "HAS_HAZE"))
        return;
    use_program(renderer, "air.comp");
    bind_image(TARGET_IMAGE, targets->light, 0, GL_RGBA16F);
    dispatch_pixels(targets->width, targets->height);
}
