/* Shades the water's own surface, over the bare surfaces. */
#include "render/renderer.h"

void reflections_pass(const ombro_renderer *renderer)
{
    const Targets *targets = &renderer->targets;
    if (!has_water(renderer))
        return;
    use_program(renderer, PROGRAM_MIRROR_TRACE);
    bind_wetness(renderer);
    glBindTextureUnit(SOURCE_UNIT, targets->bare);
    glBindTextureUnit(DEPTH_UNIT, targets->depth_ranges);
    bind_image(TARGET_IMAGE, targets->mirrored, 0, GL_RGBA16F);
    dispatch_small_tiles(targets->width, targets->height);
    fill_levels(renderer, targets->mirrored);

    use_program(renderer, PROGRAM_REFLECTIONS);
    glBindTextureUnit(SOURCE_UNIT, targets->bare);
    glBindTextureUnit(LIGHT_TABLE_UNIT, renderer->light_table);
    glBindTextureUnit(MIRRORED_UNIT, targets->mirrored);
    bind_image(TARGET_IMAGE, targets->light, 0, GL_RGBA16F);
    dispatch_small_tiles(targets->width, targets->height);
}
