/* Bends the frame's light onto the sensor, as a calibrated lens does. */
#include "render/renderer.h"

void warp_texture(const ombro_renderer *renderer, GLuint source, GLuint target)
{
    use_program(renderer, "warp.comp");
    glBindTextureUnit(SOURCE_UNIT, source);
    bind_image(TARGET_IMAGE, target, 0, GL_RGBA16F);
    dispatch_pixels(renderer->sensor.setup.width, renderer->sensor.setup.height);
}

void warp_pass(const ombro_renderer *renderer)
{
    if (renderer->sensor.is_warped)
        warp_texture(renderer, renderer->targets.light, renderer->sensor_targets.light);
}
