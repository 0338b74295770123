#include "render/targets.h"

enum { RAIN_BYTES_PER_PIXEL = 16, MAX_SAMPLE_COUNTS = 16 };

int shading_tiles(int picture_side)
{
    return (picture_side - 1) / SHADING_TILE_SIZE + 1;
}

int blur_side(int picture_side, int level)
{
    return ((picture_side - 1) >> level) + 1;
}

int glare_side(int picture_side, int level)
{
    return blur_side(picture_side, level + 1);
}

size_t rain_layer_bytes(int width, int height)
{
    return (size_t)width * (size_t)height * RAIN_BYTES_PER_PIXEL;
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
    if (samples == 1)
        return texture_of(GL_TEXTURE_2D, format, width, height, 1, 1);
    GLuint texture = 0;
    glCreateTextures(GL_TEXTURE_2D_MULTISAMPLE, 1, &texture);
    glTextureStorage2DMultisample(texture, samples, format, width, height, GL_TRUE);
    return texture;
}

static GLuint new_layers(GLenum format, int width, int height, int layers)
{
    return texture_of(GL_TEXTURE_2D_ARRAY, format, width, height, layers, 1);
}

static GLuint new_pyramid(int width, int height)
{
    return texture_of(GL_TEXTURE_2D, GL_RGBA16F, width, height, 1,
                      pyramid_levels(width > height ? width : height));
}

static GLuint new_buffer(size_t bytes)
{
    GLuint buffer = 0;
    glCreateBuffers(1, &buffer);
    glNamedBufferStorage(buffer, (GLsizeiptr)bytes, NULL, 0);
    return buffer;
}

static GLuint new_rain_layer(int width, int height)
{
    return new_buffer(rain_layer_bytes(width, height));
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

static void make_surface_targets(Targets *targets, size_t part_bytes)
{
    const int width = targets->width, height = targets->height, samples = targets->samples;
    targets->sample_numbers = new_texture(GL_R32UI, width, height, samples);
    targets->sample_depths =
        new_texture(part_bytes ? GL_R32F : GL_DEPTH_COMPONENT32F, width, height, samples);
    targets->prepass_framebuffer =
        new_framebuffer(targets->sample_numbers, part_bytes ? 0 : targets->sample_depths);
    if (part_bytes) {
        targets->raster_parts = new_buffer(part_bytes);
        targets->sample_words =
            new_buffer((size_t)width * (size_t)height * (size_t)samples * sizeof(uint[2]));
        glClearNamedBufferData(targets->sample_words, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT,
                               NULL);
    }
    targets->sample_places[0][0] = targets->sample_places[0][1] = 0.5f;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, targets->prepass_framebuffer);
    for (int i = 0; samples > 1 && i < samples; i++)
        glGetMultisamplefv(GL_SAMPLE_POSITION, (GLuint)i, targets->sample_places[i]);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    targets->shaded = new_texture(GL_RGBA32F, width, height, 1);
    const size_t list_bytes =
        sizeof(struct Dispatch) + sizeof(uint) * shading_tiles(width) * shading_tiles(height);
    targets->tiles = new_buffer(TILE_LISTS * list_bytes);
}

static ombro_status check_made(Targets *targets, ombro_error *error)
{
    const ombro_status status = context_check(
        "making room for the picture", "choose a smaller size or lower render.samples", error);
    if (status != OMBRO_OK)
        targets_destroy(targets);
    return status;
}

ombro_status targets_fit(Targets *targets, const Context *context, int width, int height,
                         int samples, size_t part_bytes, ombro_error *error)
{
    samples = usable_samples(samples);
    if (width == targets->width && height == targets->height && samples == targets->samples &&
        !part_bytes == !targets->raster_parts)
        return OMBRO_OK;
    TRY(check_size(context, width, height, error));
    targets_destroy(targets);
    *targets = (Targets){.width = width, .height = height, .samples = samples};
    make_surface_targets(targets, part_bytes);
    targets->light = new_texture(GL_RGBA16F, width, height, 1);
    targets->depth_ranges = new_texture(GL_RG32UI, width, height, 1);
    for (int i = 0; i < GLARE_LEVELS; i++)
        targets->glare[i] = new_texture(GL_RGBA16F, glare_side(width, i), glare_side(height, i), 1);
    targets->picture = new_texture(GL_RGBA8, width, height, 1);
    targets->picture_framebuffer = new_framebuffer(targets->picture, 0);
    targets->rain = new_rain_layer(width, height);
    return check_made(targets, error);
}

ombro_status targets_wet(Targets *targets, ombro_error *error)
{
    if (targets->wetness)
        return OMBRO_OK;
    const int width = targets->width, height = targets->height;
    targets->wetness = new_layers(GL_RGBA32UI, width, height, targets->samples > 1 ? 2 : 1);
    targets->standing = new_texture(GL_RGBA32F, width, height, 1);
    targets->coats = new_texture(GL_RGBA32UI, width, height, 1);
    targets->bare = new_texture(GL_RGBA16F, width, height, 1);
    targets->mirrored = new_pyramid(width, height);
    return check_made(targets, error);
}

ombro_status targets_add(Targets *targets, Extras extras, ombro_error *error)
{
    const int width = targets->width, height = targets->height;
    for (int i = 0; i < 2; i++) {
        if (extras.occlusion && !targets->occlusion[i])
            targets->occlusion[i] = new_texture(GL_RG32F, width, height, 1);
        if (extras.averages && !targets->averages[i])
            targets->averages[i] = new_texture(GL_RGBA16F, width, height, 1);
    }
    if (extras.sheens && !targets->sheens)
        targets->sheens = new_texture(GL_RGBA32UI, width, height, 1);
    if (extras.lens_rain && !targets->lens_rain)
        targets->lens_rain = new_rain_layer(width, height);
    if (extras.outlines && !targets->outlines)
        targets->outlines = new_texture(GL_RGBA16F, width, height, 1);
    if (extras.backdrop && !targets->backdrop)
        targets->backdrop = new_pyramid(width, height);
    return check_made(targets, error);
}

static void make_pane_targets(Targets *targets)
{
    const int width = targets->width, height = targets->height;
    targets->pane_hits = new_layers(GL_RG32UI, width, height, PANE_LAYERS);
    targets->specks = new_layers(GL_R32UI, width, height, 2 * PANE_LAYERS);
    targets->pane_depths = new_texture(GL_RG32F, width, height, 1);
    targets->front_rain = new_rain_layer(width, height);
}

static void destroy_lens_targets(Targets *targets)
{
    glDeleteTextures(1, &targets->sheets);
    glDeleteTextures(1, &targets->sheet_blurs);
    glDeleteTextures(BLUR_LEVELS, targets->blur_sources);
    glDeleteTextures(BLUR_LEVELS, targets->blur_sums);
    glDeleteBuffers(1, &targets->blur_reaches);
}

/* Shaders need sheets bound even where there are none, so those are then one texel. */
static void make_lens_targets(Targets *targets, int plane_count)
{
    const int width = targets->width, height = targets->height;
    const bool has_sheets = plane_count > PLANE_FAR_GLASS;
    targets->plane_count = plane_count;
    targets->sheets =
        new_layers(GL_RGBA16F, has_sheets ? width : 1, has_sheets ? height : 1, SHEET_COUNT);
    targets->sheet_blurs =
        new_texture(GL_RGBA16F, has_sheets ? width : 1, has_sheets ? height : 1, 1);
    if (plane_count == 0)
        return;
    for (int i = 0; i < BLUR_LEVELS; i++) {
        const int across = blur_side(width, i), down = blur_side(height, i);
        targets->blur_sources[i] = new_layers(GL_RGBA32UI, across, down, plane_count);
        targets->blur_sums[i] = i > 0 ? new_layers(GL_RGBA16F, across, down, plane_count) : 0;
    }
    const size_t tiles = (size_t)((width - 1) / TILE_SIZE + 1) * ((height - 1) / TILE_SIZE + 1);
    targets->blur_reaches = buffer_of(tiles, sizeof(uint[BLUR_LEVELS][PLANE_COUNT]), NULL);
}

ombro_status targets_extend(Targets *targets, bool has_panes, int plane_count, ombro_error *error)
{
    if (!has_panes && plane_count == 0)
        return OMBRO_OK;
    if (!targets->backdrop)
        targets->backdrop = new_pyramid(targets->width, targets->height);
    if (has_panes && !targets->pane_hits)
        make_pane_targets(targets);
    if (!targets->sheets || plane_count > targets->plane_count) {
        destroy_lens_targets(targets);
        make_lens_targets(targets, plane_count);
    }
    return check_made(targets, error);
}

void targets_destroy(Targets *targets)
{
    const GLuint framebuffers[] = {targets->prepass_framebuffer, targets->picture_framebuffer};
    const GLuint textures[] = {
        targets->sample_numbers, targets->shaded,      targets->sample_depths, targets->light,
        targets->depth_ranges,   targets->picture,     targets->backdrop,      targets->pane_hits,
        targets->specks,         targets->pane_depths, targets->standing,      targets->wetness,
        targets->coats,          targets->bare,        targets->mirrored,      targets->sheens};
    const GLuint buffers[] = {targets->tiles,     targets->rain,         targets->front_rain,
                              targets->lens_rain, targets->sample_words, targets->raster_parts};
    glDeleteFramebuffers(COUNT_OF(framebuffers), framebuffers);
    glDeleteTextures(COUNT_OF(textures), textures);
    glDeleteTextures(1, &targets->outlines);
    glDeleteTextures(2, targets->occlusion);
    glDeleteTextures(2, targets->averages);
    glDeleteTextures(GLARE_LEVELS, targets->glare);
    glDeleteBuffers(COUNT_OF(buffers), buffers);
    destroy_lens_targets(targets);
    *targets = (Targets){0};
}
