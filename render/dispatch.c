/* Small jobs on the GPU that passes share. */
#include "render/renderer.h"

enum { CLEAR_GROUPS = 1024 };

void dispatch_pixels(int width, int height)
{
    dispatch_layers(width, height, 1);
}

void dispatch_small_tiles(int width, int height)
{
    const int scale = TILE_SIZE / SHADING_TILE_SIZE;
    dispatch_pixels(scale * width, scale * height);
}

void dispatch_layers(int width, int height, int layers)
{
    glDispatchCompute((GLuint)(width + TILE_SIZE - 1) / TILE_SIZE,
                      (GLuint)(height + TILE_SIZE - 1) / TILE_SIZE, (GLuint)layers);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |
                    GL_FRAMEBUFFER_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
}

void clear_buffer(const ombro_renderer *renderer, GLuint buffer, size_t bytes)
{
    if (renderer->context.is_software) {
        glClearNamedBufferSubData(buffer, GL_R32UI, 0, (GLsizeiptr)bytes, GL_RED_INTEGER,
                                  GL_UNSIGNED_INT, NULL);
        return;
    }
    use_program(renderer, "clear.comp");
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, CLEARED_BINDING, buffer);
    glUniform1ui(ARGUMENT_LOCATION, (GLuint)(bytes / sizeof(uint[4])));
    glDispatchCompute(CLEAR_GROUPS, 1, 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
}

void fill_pyramid(const ombro_renderer *renderer, GLuint pyramid, int width, int height)
{
    use_program(renderer, "pyramid.comp");
    glBindTextureUnit(SOURCE_UNIT, pyramid);
    for (int level = 1; width >> level || height >> level; level++) {
        glUniform1i(ARGUMENT_LOCATION, level - 1);
        bind_image(TARGET_IMAGE, pyramid, level, GL_RGBA16F);
        dispatch_pixels(blur_side(width, level), blur_side(height, level));
    }
}

void fill_levels(const ombro_renderer *renderer, GLuint pyramid)
{
    fill_pyramid(renderer, pyramid, renderer->targets.width, renderer->targets.height);
}

void copy_texture(const ombro_renderer *renderer, GLuint source, GLuint target)
{
    use_variant(renderer, "pyramid.comp", "COPY");
    glBindTextureUnit(SOURCE_UNIT, source);
    bind_image(TARGET_IMAGE, target, 0, GL_RGBA16F);
    dispatch_pixels(renderer->targets.width, renderer->targets.height);
}

void copy_to_backdrop(const ombro_renderer *renderer)
{
    const Targets *targets = &renderer->targets;
    copy_texture(renderer, targets->light, targets->backdrop);
    fill_levels(renderer, targets->backdrop);
    glBindTextureUnit(SOURCE_UNIT, targets->backdrop);
}
