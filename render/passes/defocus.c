/* Blurs the picture as a thin lens does. blur_levels.glsl has the method. Streaks that have a blur
 * of their own go over the result. */
#include "render/renderer.h"

static void dispatch_level(const ombro_renderer *renderer, int level, int planes)
{
    glUniform1i(ARGUMENT_LOCATION, level);
    dispatch_layers(blur_side(renderer->targets.width, level),
                    blur_side(renderer->targets.height, level), planes);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
}

static void find_sources(const ombro_renderer *renderer, const char *variant)
{
    const Targets *targets = &renderer->targets;
    use_variant(renderer, "blur_sources.comp", variant);
    glBindTextureUnit(SOURCE_UNIT, targets->light);
    glBindTextureUnit(SHEETS_UNIT, targets->sheets);
    glBindTextureUnit(SHEET_BLURS_UNIT, targets->sheet_blurs);
    bind_image(TARGET_IMAGE, targets->backdrop, 0, GL_RGBA16F);
    bind_image(SOURCES_IMAGE, targets->blur_sources[0], 0, GL_RGBA32UI);
    dispatch_level(renderer, 0, 1);
    use_program(renderer, "blur_sources.comp");
    for (int level = 1; level < BLUR_LEVELS; level++) {
        glBindTextureUnit(SOURCE_UNIT, targets->blur_sources[level - 1]);
        bind_image(SOURCES_IMAGE, targets->blur_sources[level], 0, GL_RGBA32UI);
        dispatch_level(renderer, level, renderer->frame.plane_count);
    }
}

static void sum_level(const ombro_renderer *renderer, int level)
{
    const Targets *targets = &renderer->targets;
    use_variant(renderer, "blur.comp", level > 0 ? "" : "LAST");
    glBindTextureUnit(SOURCE_UNIT, targets->blur_sources[level]);
    /* The coarsest reads no sums, but needs some bound. */
    glBindTextureUnit(DETAIL_UNIT, targets->blur_sums[level + 1 < BLUR_LEVELS ? level + 1 : 1]);
    bind_image(TARGET_IMAGE, level > 0 ? targets->blur_sums[level] : targets->light, 0, GL_RGBA16F);
    dispatch_level(renderer, level, level > 0 ? renderer->frame.plane_count : 1);
}

void blur_planes(const ombro_renderer *renderer, const char *variant)
{
    const Targets *targets = &renderer->targets;
    glClearNamedBufferData(targets->blur_reaches, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, REACHES_BINDING, targets->blur_reaches);
    glBindTextureUnit(DEPTH_UNIT, targets->depth_ranges);
    glBindTextureUnit(PANE_DEPTH_UNIT, has_panes(renderer) ? targets->pane_depths : targets->light);
    find_sources(renderer, variant);
    fill_levels(renderer, targets->backdrop);
    glBindTextureUnit(BACKDROP_UNIT, targets->backdrop);
    for (int level = BLUR_LEVELS - 1; level >= 0; level--)
        sum_level(renderer, level);
}

void defocus_pass(const ombro_renderer *renderer)
{
    const Targets *targets = &renderer->targets;
    if (renderer->frame.plane_count == 0)
        return;
    blur_planes(renderer, "FIRST");
    resolved_outline(renderer);
    use_variant(renderer, "composite.comp", "LENS");
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, LENS_RAIN_BINDING, targets->lens_rain);
    dispatch_pixels(targets->width, targets->height);
}
