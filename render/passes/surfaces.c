/* Forward shading of the surfaces. */
#include "render/renderer.h"

static void shade_batches(const ombro_renderer *renderer, bool is_mapped)
{
    use_program(renderer, is_mapped ? PROGRAM_SURFACES_MAPPED : PROGRAM_SURFACES);
    for (size_t i = 0; i < renderer->geometry.batch_count; i++) {
        const Batch *batch = &renderer->geometry.batches[i];
        if (batch->is_mapped != is_mapped)
            continue;
        if (is_mapped)
            glBindTextures(0, MAP_COUNT, batch->maps);
        batch_draw(batch);
    }
}

void surfaces_pass(const ombro_renderer *renderer)
{
    glDepthMask(GL_FALSE);
    glDepthFunc(GL_EQUAL);
    glClearNamedFramebufferfv(renderer->targets.surface_framebuffer, GL_COLOR, 0, (GLfloat[4]){0});
    shade_batches(renderer, false);
    shade_batches(renderer, true);
}
