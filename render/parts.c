#include "render/renderer.h"

void parts_destroy(Parts *parts)
{
    const GLuint textures[] = {parts->scenery,      parts->transmittances, parts->clear_air,
                               parts->hazy_air,     parts->rainy_air,      parts->mattes,
                               parts->clear_picture};
    glDeleteTextures(COUNT_OF(textures), textures);
    *parts = (Parts){0};
}

static GLuint sized_texture(GLenum format, const int size[2])
{
    return texture_of(GL_TEXTURE_2D, format, size[0], size[1], 1, 1);
}

ombro_status parts_fit(ombro_renderer *renderer, ombro_error *error)
{
    Parts *parts = &renderer->parts;
    const int sizes[4] = {renderer->frame.width, renderer->frame.height,
                          renderer->sensor.setup.width, renderer->sensor.setup.height};
    if (memcmp(sizes, parts->sizes, sizeof sizes) != 0) {
        parts_destroy(parts);
        *parts = (Parts){.scenery = sized_texture(GL_RGBA16F, sizes),
                         .transmittances = sized_texture(GL_R32F, sizes),
                         .clear_air = sized_texture(GL_RGBA16F, sizes + 2),
                         .hazy_air = sized_texture(GL_RGBA16F, sizes + 2),
                         .rainy_air = sized_texture(GL_RGBA16F, sizes + 2),
                         .mattes = sized_texture(GL_RGBA16F, sizes + 2),
                         .clear_picture = sized_texture(GL_RGBA8, sizes + 2)};
        TRY(context_check("making room for the layers", "choose a smaller size", error));
        memcpy(parts->sizes, sizes, sizeof sizes);
    }
    parts->is_wanted = true;
    return OMBRO_OK;
}

#define RUN(name) name##_pass(renderer);

/* Over the scenery that the targets have, with a dry lens. */
static void draw_part(ombro_renderer *renderer, bool has_streaks, GLuint part)
{
    const float share = renderer->setup.streaks.share;
    renderer->setup.streaks.share = has_streaks ? share : 0;
    renderer->frame.is_lens_dry = true;
    upload_frame(renderer);
    RAIN_PASSES(RUN)
    warp_texture(renderer, renderer->targets.light, part);
    renderer->setup.streaks.share = share;
    renderer->frame.is_lens_dry = false;
}

void parts_draw_clear(ombro_renderer *renderer, const ombro_view *view)
{
    const float rain_per_m = renderer->setup.air.rain_per_m;
    renderer->setup.air.rain_per_m = 0;
    draw_scenery(renderer, view, renderer->history.turns);
    resolved_pass(renderer);
    draw_part(renderer, false, renderer->parts.clear_air);
    renderer->setup.air.rain_per_m = rain_per_m;
    history_begin(renderer, view);
}

void parts_draw_air(ombro_renderer *renderer)
{
    const Parts *parts = &renderer->parts;
    copy_texture(renderer, renderer->targets.light, parts->scenery);
    for (int has_streaks = 0; has_streaks < 2; has_streaks++) {
        draw_part(renderer, has_streaks, has_streaks ? parts->rainy_air : parts->hazy_air);
        copy_texture(renderer, parts->scenery, renderer->targets.light);
    }
    upload_frame(renderer);
}

/* With the exposure that the rainy picture has found. */
void parts_finish(ombro_renderer *drawer)
{
    drawer->targets.light = drawer->parts.clear_air;
    drawer->targets.picture = drawer->parts.clear_picture;
    glare_pass(drawer);
    tone_pass(drawer);
}

static void run_mattes(const ombro_renderer *drawer, const char *variant)
{
    use_variant(drawer, "mattes.comp", variant);
    bind_streaks(drawer);
    glBindTextureUnit(SOURCE_UNIT, drawer->parts.transmittances);
    bind_image(TARGET_IMAGE, drawer->targets.light, 0, GL_RGBA16F);
    dispatch_pixels(drawer->targets.width, drawer->targets.height);
}

void parts_draw_mattes(const ombro_renderer *renderer)
{
    ombro_renderer drawer = *renderer;
    drawer.targets.light = renderer->parts.scenery;
    run_mattes(&drawer, "");
    if (renderer->frame.plane_count > 0) {
        blur_planes(&drawer, "FIRST+MATTES");
        run_mattes(&drawer, "LAST");
    }
    warp_texture(&drawer, drawer.targets.light, renderer->parts.mattes);
}
