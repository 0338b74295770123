#include "render/targets.h"

enum { RAIN_BYTES_PER_PIXEL = 16, MAX_SAMPLE_COUNTS = 16 };

int shading_tiles(int picture_side)
{
    return (picture_side - 1) / SHADING_TILE_SIZE + 1;
}

int glare_side(int picture_side, int level)
{
    return ((picture_side - 1) >> (level + 1)) + 1;
}

/* The most that the driver has, up to `wanted`. */
static int usable_samples(int wanted)
{
    GLint counts[MAX_SAMPLE_COUNTS] = {0};
    glGetInternalformativ(GL_TEXTURE_2D_MULTISAMPLE, GL_R32UI, GL_SAMPLES, MAX_SAMPLE_COUNTS,
                          counts);
    int best = 1;
    for (int i = 0; i < MAX_SAMPLE_COUNTS; i++)
        if (counts[i] <= wanted && counts[i] <= MAX_SAMPLES && counts[i] > best)
            best = counts[i];
    return best;
}

static GLuint new_texture(GLenum format, int width, int height, int samples)
{
    GLuint texture = 0;
    if (samples > 1) {
        glCreateTextures(GL_TEXTURE_2D_MULTISAMPLE, 1, &texture);
        glTextureStorage2DMultisample(texture, samples, format, width, height, GL_TRUE);
        return texture;
    }
    const GLint filter = format == GL_RGBA16F ? GL_LINEAR : GL_NEAREST;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, format, width, height);
    glTextureParameteri(texture, GL_TEXTURE_MIN_FILTER, filter);
    glTextureParameteri(texture, GL_TEXTURE_MAG_FILTER, filter);
    glTextureParameteri(texture, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTextureParameteri(texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

static GLuint new_framebuffer(GLuint color, GLuint depth)
{
    GLuint framebuffer = 0;
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, color, 0);
    glNamedFramebufferTexture(framebuffer, GL_DEPTH_ATTACHMENT, depth, 0);
    return framebuffer;
}

static ombro_status check_size(const Context *context, int width, int height, ombro_error *error)
{
    GLint max_side = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &max_side);
    const int64_t max_pixels = context->max_storage_bytes / RAIN_BYTES_PER_PIXEL;
    if (width <= max_side && height <= max_side && (int64_t)width * height <= max_pixels)
        return OMBRO_OK;
    return FAIL(error, OMBRO_BAD_INPUT,
                "a picture of %d x %d is too large for %s, which takes %d pixels a side and %lld "
                "in all; choose a smaller size",
                width, height, (const char *)glGetString(GL_RENDERER), max_side,
                (long long)max_pixels);
}

static void make_surface_targets(Targets *targets)
{
    const int width = targets->width, height = targets->height, samples = targets->samples;
    targets->sample_numbers = new_texture(GL_R32UI, width, height, samples);
    targets->sample_depths = new_texture(GL_DEPTH_COMPONENT32F, width, height, samples);
    targets->prepass_framebuffer = new_framebuffer(targets->sample_numbers, targets->sample_depths);
    targets->sample_places[0][0] = targets->sample_places[0][1] = 0.5f;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, targets->prepass_framebuffer);
    for (int i = 0; samples > 1 && i < samples; i++)
        glGetMultisamplefv(GL_SAMPLE_POSITION, (GLuint)i, targets->sample_places[i]);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    targets->shaded = new_texture(GL_RGBA32F, width, height, 1);
    const size_t list_bytes =
        sizeof(struct Dispatch) + sizeof(uint) * shading_tiles(width) * shading_tiles(height);
    glCreateBuffers(1, &targets->tiles);
    glNamedBufferStorage(targets->tiles, (GLsizeiptr)(TILE_LISTS * list_bytes), NULL, 0);
}

ombro_status targets_fit(Targets *targets, const Context *context, int width, int height,
                         int samples, ombro_error *error)
{
    samples = usable_samples(samples);
    if (width == targets->width && height == targets->height && samples == targets->samples)
        return OMBRO_OK;
    TRY(check_size(context, width, height, error));
    targets_destroy(targets);
    *targets = (Targets){.width = width, .height = height, .samples = samples};
    make_surface_targets(targets);
    targets->light = new_texture(GL_RGBA16F, width, height, 1);
    targets->depth_ranges = new_texture(GL_RG32UI, width, height, 1);
    for (int i = 0; i < GLARE_LEVELS; i++)
        targets->glare[i] = new_texture(GL_RGBA16F, glare_side(width, i), glare_side(height, i), 1);
    targets->picture = new_texture(GL_RGBA8, width, height, 1);
    targets->picture_framebuffer = new_framebuffer(targets->picture, 0);
    glCreateBuffers(1, &targets->rain);
    glNamedBufferStorage(targets->rain, (GLsizeiptr)width * height * RAIN_BYTES_PER_PIXEL, NULL, 0);
    const ombro_status status = context_check(
        "making room for the picture", "choose a smaller size or lower render.samples", error);
    if (status != OMBRO_OK)
        targets_destroy(targets);
    return status;
}

void targets_destroy(Targets *targets)
{
    const GLuint framebuffers[] = {targets->prepass_framebuffer, targets->picture_framebuffer};
    const GLuint textures[] = {targets->sample_numbers, targets->shaded,
                               targets->sample_depths,  targets->light,
                               targets->depth_ranges,   targets->picture};
    glDeleteFramebuffers(COUNT_OF(framebuffers), framebuffers);
    glDeleteTextures(COUNT_OF(textures), textures);
    glDeleteTextures(GLARE_LEVELS, targets->glare);
    glDeleteBuffers(1, &targets->tiles);
    glDeleteBuffers(1, &targets->rain);
    *targets = (Targets){0};
}
