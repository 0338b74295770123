/* Splats the packed drops into the rain layer, or into that before the panes. */
#include "render/renderer.h"

static void dispatch_streaks(int dispatch)
{
    glDispatchComputeIndirect((GLintptr)(dispatch * sizeof(struct Dispatch)));
}

/* The count is on the GPU, so these work groups stride over what there is. */
enum { SORTING_GROUPS = 1024, SOFTWARE_SORTING_GROUPS = 16 };

static void sort_streaks(const ombro_renderer *renderer)
{
    for (int round = 0; round < 2; round++) {
        use_variant(renderer, "streak_sort.comp", round ? "" : "COUNT");
        glDispatchCompute(renderer->context.is_software ? SOFTWARE_SORTING_GROUPS : SORTING_GROUPS,
                          1, 1);
        glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    }
}

void bind_streaks(const ombro_renderer *renderer)
{
    glBindTextureUnit(PANE_DEPTH_UNIT, renderer->targets.pane_depths);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, LENS_RAIN_BINDING, renderer->targets.lens_rain);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, STREAKS_BINDING,
                     renderer->shared.tables[SHARED_STREAKS].buffer);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, QUEUE_BINDING, renderer->queue_buffer);
    glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, renderer->queue_buffer);
    glBindTextureUnit(DETAIL_UNIT, renderer->air.drops[renderer->frame.turn % 2]);
    glBindTextureUnit(DEPTH_UNIT, renderer->targets.depth_ranges);
}

void streaks_pass(const ombro_renderer *renderer)
{
    const size_t bytes = rain_layer_bytes(renderer->targets.width, renderer->targets.height);
    clear_buffer(renderer, renderer->targets.rain, bytes);
    if (renderer->frame.group_count > 0)
        clear_buffer(renderer, renderer->targets.front_rain, bytes);
    if (has_feature(renderer, "HAS_SCREEN_LENS"))
        clear_buffer(renderer, renderer->targets.lens_rain, bytes);
    bind_streaks(renderer);

    use_program(renderer, "streak_setup.comp");
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT);

    if (!has_feature(renderer, "HAS_SCREEN_UPSCALING"))
        sort_streaks(renderer);
    use_program(renderer, "streaks.comp");
    dispatch_streaks(STREAKS_BY_THREAD);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT);

    use_variant(renderer, "streaks.comp", "QUEUED");
    for (int queue = STREAKS_BY_GROUP; queue <= STREAKS_BY_GROUPS; queue++) {
        glUniform1i(ARGUMENT_LOCATION, queue);
        dispatch_streaks(queue);
    }
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
}
