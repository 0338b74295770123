/* The depth prepass, so that only what is seen gets shaded. Nearer is greater, and the sky is 0. */
#include "render/renderer.h"

static void draw_batches(const ombro_renderer *renderer, bool is_cut_out)
{
    use_program(renderer, is_cut_out ? PROGRAM_DEPTH_CUT_OUT : PROGRAM_DEPTH);
    for (size_t i = 0; i < renderer->geometry.batch_count; i++) {
        const Batch *batch = &renderer->geometry.batches[i];
        if (batch->is_cut_out != is_cut_out)
            continue;
        if (is_cut_out)
            glBindTextures(0, MAP_COUNT, batch->maps);
        batch_draw(batch);
    }
}

void depth_pass(const ombro_renderer *renderer)
{
    glDepthMask(GL_TRUE);
    glDepthFunc(GL_GREATER);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glClearNamedFramebufferfv(renderer->targets.surface_framebuffer, GL_DEPTH, 0, (GLfloat[]){0});
    draw_batches(renderer, false);
    draw_batches(renderer, true);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}
