/* The ways out for a finished picture: to memory, to a file, to a framebuffer. */
#include "render/images/bitmap.h"
#include "render/renderer.h"
#include "sim/base/text.h"

#define MEMORY_REMEDY "choose a smaller size"

static const struct Layer {
    const char *name;
    size_t pixel_bytes;
} layers[] = {[LAYER_COLOR] = {"color", 4},
              [LAYER_LUMINANCE] = {"luminance", 12},
              [LAYER_DEPTH] = {"depth", 4},
              [LAYER_RAIN_OPACITY] = {"rain_opacity", 4},
              [LAYER_GLASS_WATER] = {"glass_water", 4},
              [LAYER_WETNESS] = {"wetness", 12},
              [LAYER_WATER_DEPTH] = {"water_depth", 4},
              [LAYER_RIPPLE_HEIGHT] = {"ripple_height", 4},
              [LAYER_RIPPLE_SLOPE] = {"ripple_slope", 8},
              [LAYER_RIPPLE_VARIANCE] = {"ripple_variance", 4},
              [LAYER_OBJECT] = {"object", 4},
              [LAYER_GLASS_DROP] = {"glass_drop", 4},
              [LAYER_NO_STREAKS] = {"no_streaks", 12},
              [LAYER_NO_STREAKS_COLOR] = {"no_streaks_color", 4},
              [LAYER_HAZE] = {"haze", 16},
              [LAYER_RAIN] = {"rain", 16},
              [LAYER_GLASS_COVER] = {"glass_cover", 4}};

/* Reading a buffer directly would make the driver move it to the host's memory for good. */
ombro_status read_buffer(ombro_renderer *renderer, GLuint buffer, size_t size, void *values,
                         ombro_error *error)
{
    if (size > renderer->readback_bytes) {
        renderer->readback_bytes = 0;
        glDeleteBuffers(1, &renderer->readback_buffer);
        glCreateBuffers(1, &renderer->readback_buffer);
        glNamedBufferStorage(renderer->readback_buffer, (GLsizeiptr)size, NULL,
                             GL_MAP_READ_BIT | GL_CLIENT_STORAGE_BIT);
        TRY(context_check("reading the picture", MEMORY_REMEDY, error));
        renderer->readback_bytes = size;
    }
    glCopyNamedBufferSubData(buffer, renderer->readback_buffer, 0, 0, (GLsizeiptr)size);
    glFinish();
    glGetNamedBufferSubData(renderer->readback_buffer, 0, (GLsizeiptr)size, values);
    return context_check("reading the picture", MEMORY_REMEDY, error);
}

ombro_status size_layer(const ombro_renderer *renderer, const char *name, size_t pixel_bytes,
                        const void *values, size_t capacity_bytes, size_t *bytes,
                        ombro_error *error)
{
    *bytes =
        (size_t)renderer->sensor.setup.width * (size_t)renderer->sensor.setup.height * pixel_bytes;
    if (!values || capacity_bytes < *bytes)
        return FAIL(error, OMBRO_BAD_INPUT, "the layer '%s' needs room for %zu bytes", name,
                    *bytes);
    return OMBRO_OK;
}

ombro_status export_layer(ombro_renderer *renderer, int layer, size_t bytes, void *values,
                          ombro_error *error)
{
    TRY(table_grow(&renderer->exported, GL_R32UI, sizeof(uint), bytes, error));
    bind_image(TARGET_IMAGE, renderer->exported.table.texture, 0, GL_R32UI);
    if (layer != LAYER_GLASS_DROP)
        glUniform1i(ARGUMENT_LOCATION, layer);
    dispatch_pixels(renderer->sensor.setup.width, renderer->sensor.setup.height);
    return read_buffer(renderer, renderer->exported.table.buffer, bytes, values, error);
}

ombro_status export_glass_drops(ombro_renderer *renderer, void *values, ombro_error *error)
{
    size_t bytes;
    TRY(size_layer(renderer, "glass_drop", sizeof(uint), values, SIZE_MAX, &bytes, error));
    memset(values, 0, bytes);
    if (renderer->frame.group_count == 0)
        return OMBRO_OK;
    use_program(renderer, "export_glass.comp");
    bind_panes(&renderer->glass);
    glBindTextureUnit(BLOBS_UNIT, renderer->shared.tables[SHARED_BLOBS].texture);
    glBindTextureUnit(PANE_HITS_UNIT, renderer->targets.pane_hits);
    return export_layer(renderer, LAYER_GLASS_DROP, bytes, values, error);
}

static void bind_surfaces(const ombro_renderer *renderer)
{
    use_program(renderer, "export_surfaces.comp");
    bind_triangles(&renderer->geometry);
    glBindTextureUnit(OWNERS_UNIT, renderer->geometry.owner_table.texture);
    glBindTextureUnit(SOURCE_UNIT, renderer->targets.sample_numbers);
    glBindTextureUnit(STANDING_UNIT, renderer->targets.standing);
    if (has_resolved(renderer))
        bind_resolved(&renderer->resolved);
}

static void bind_lights(const ombro_renderer *renderer, int layer)
{
    const Targets *sensor = sensor_targets(renderer);
    const Parts *parts = &renderer->parts;
    const bool is_clear = layer == LAYER_NO_STREAKS || layer == LAYER_NO_STREAKS_COLOR;
    use_program(renderer, "export.comp");
    bind_streaks(renderer);
    glBindTextureUnit(SOURCE_UNIT, is_clear ? parts->clear_air : sensor->light);
    glBindTextureUnit(DETAIL_UNIT, is_clear ? parts->clear_picture : sensor->picture);
    /* In the order of their units. Without them the shader reads none, but needs some bound. */
    const GLuint textures[] = {parts->clear_air, parts->hazy_air, parts->rainy_air, parts->mattes};
    for (GLuint i = 0; i < COUNT_OF(textures); i++)
        glBindTextureUnit(CLEAR_AIR_UNIT + i, parts->is_wanted ? textures[i] : sensor->light);
}

static ombro_status refuse_upscaled(const ombro_renderer *renderer, const char *name,
                                    ombro_error *error)
{
    return renderer->frame.upscaling > 1
               ? FAIL(error, OMBRO_BAD_INPUT,
                      "upscaled scenery has no layer '%s'; draw without OMBRO_VIEW_CONTINUED, or "
                      "set render.upscaling to 1",
                      name)
               : OMBRO_OK;
}

static ombro_status read_layer(ombro_renderer *renderer, int layer, size_t bytes, void *values,
                               ombro_error *error)
{
    const bool is_water = layer >= LAYER_WETNESS && layer <= LAYER_RIPPLE_VARIANCE;
    if (is_water && !has_water(renderer)) {
        memset(values, 0, bytes);
        return OMBRO_OK;
    }
    if (layer >= LAYER_NO_STREAKS && !renderer->parts.is_wanted)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "the last picture has no layer '%s'; draw it with OMBRO_VIEW_LAYERS",
                    layers[layer].name);
    if (layer >= LAYER_WETNESS)
        TRY(refuse_upscaled(renderer, layers[layer].name, error));
    bind_shared_buffers(renderer);
    if (layer == LAYER_GLASS_DROP)
        return export_glass_drops(renderer, values, error);
    if (is_water) {
        bind_wetness(renderer);
        use_program(renderer, "export_water.comp");
    } else if (layer == LAYER_OBJECT || (layer == LAYER_DEPTH && renderer->frame.upscaling <= 1)) {
        bind_surfaces(renderer);
    } else {
        bind_lights(renderer, layer);
    }
    return export_layer(renderer, layer, bytes, values, error);
}

static ombro_status read_named(ombro_renderer *renderer, const char *layer, void *values,
                               size_t capacity_bytes, ombro_error *error)
{
    char names[400] = "";
    for (int i = 0; i < (int)COUNT_OF(layers); i++) {
        size_t bytes = 0;
        text_add_item(names, sizeof names, "%s", layers[i].name);
        if (!layer || strcmp(layer, layers[i].name) != 0)
            continue;
        TRY(size_layer(renderer, layer, layers[i].pixel_bytes, values, capacity_bytes, &bytes,
                       error));
        return read_layer(renderer, i, bytes, values, error);
    }
    return FAIL(error, OMBRO_BAD_INPUT, "a picture has no layer '%s'; it has %s",
                layer ? layer : "", names);
}

ombro_status ombro_renderer_read(ombro_renderer *renderer, const char *layer, void *values,
                                 size_t capacity_bytes, ombro_error *error)
{
    TRY(renderer_enter(renderer, true, error));
    return renderer_leave(renderer, read_named(renderer, layer, values, capacity_bytes, error),
                          error);
}

/* From this view's space to the next's, by rows. */
static void aim_flow(const Pose *now, const Pose *next)
{
    vec4 rows[3] = {{0}};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            double sum = 0;
            for (int i = 0; i < 3; i++)
                sum += next->axes[row][i] * (column < 3 ? now->axes[column][i]
                                                        : now->position_m[i] - next->position_m[i]);
            rows[row][column] = (float)sum;
        }
    }
    glUniformMatrix3x4fv(SECOND_ARGUMENT_LOCATION, 1, GL_FALSE, rows[0]);
}

static ombro_status read_flow(ombro_renderer *renderer, const ombro_view *next, float *values,
                              size_t capacity_bytes, ombro_error *error)
{
    size_t bytes;
    TRY(check_view_pose(next, error));
    TRY(size_layer(renderer, "flow", sizeof(float[2]), values, capacity_bytes, &bytes, error));
    TRY(refuse_upscaled(renderer, "flow", error));
    if (!isfinite(next->lag_s))
        return FAIL(error, OMBRO_BAD_INPUT, "the next view's lag_s must be finite");
    const Pose pose = camera_pose(next);
    TRY(motion_foresee(renderer, ombro_world_time_s(renderer->world) - next->lag_s, error));
    bind_shared_buffers(renderer);
    bind_surfaces(renderer);
    aim_flow(&renderer->pose, &pose);
    return export_layer(renderer, LAYER_FLOW, bytes, values, error);
}

ombro_status ombro_renderer_read_flow(ombro_renderer *renderer, const ombro_view *next,
                                      float *values, size_t capacity_bytes, ombro_error *error)
{
    TRY(renderer_enter(renderer, true, error));
    return renderer_leave(renderer, read_flow(renderer, next, values, capacity_bytes, error),
                          error);
}

static ombro_status save(ombro_renderer *renderer, const char *path, uint32_t flags,
                         ombro_error *error)
{
    if (!path)
        return FAIL(error, OMBRO_BAD_INPUT, "ombro_renderer_save needs a path");
    Bitmap image = {renderer->sensor.setup.width, renderer->sensor.setup.height, 4, SAMPLE_UINT8,
                    NULL};
    TRY(bitmap_allocate(&image, error));
    ombro_status status = read_named(renderer, "color", image.samples, bitmap_bytes(&image), error);
    if (status == OMBRO_OK) {
        bitmap_keep_channels(&image, 3);
        status = bitmap_save_png(&image, path, flags, error);
    }
    free(image.samples);
    return status;
}

ombro_status ombro_renderer_save(ombro_renderer *renderer, const char *path, uint32_t flags,
                                 ombro_error *error)
{
    TRY(renderer_enter(renderer, true, error));
    return renderer_leave(renderer, save(renderer, path, flags, error), error);
}

ombro_status ombro_renderer_present(ombro_renderer *renderer, uint32_t framebuffer, int32_t width,
                                    int32_t height, ombro_error *error)
{
    TRY(renderer_enter(renderer, true, error));
    if (renderer->context.egl_context)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "only a renderer made with OMBRO_RENDER_CURRENT_CONTEXT can present a picture");
    const Targets *targets = sensor_targets(renderer);
    glBlitNamedFramebuffer(targets->picture_framebuffer, framebuffer, 0, 0, targets->width,
                           targets->height, 0, height, width, 0, GL_COLOR_BUFFER_BIT, GL_LINEAR);
    return renderer_leave(renderer, context_check("presenting the picture", MEMORY_REMEDY, error),
                          error);
}
