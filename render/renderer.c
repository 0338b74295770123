/* A renderer's life, and what it tells of itself. */
#include "render/renderer.h"
#include "sim/base/abi.h"

#include <jansson.h>
#include <stdlib.h>

enum { KNOWN_FLAGS = OMBRO_RENDER_CURRENT_CONTEXT | OMBRO_RENDER_NO_INTEROP | OMBRO_RENDER_DEBUG };

static uint32_t streak_capacity(ombro_renderer *renderer, const PictureSource *source)
{
    const Settings settings = {.scene = ombro_world_scene(renderer->world)};
    const double wanted =
        fmin(settings_number(settings, "render.max_streaks"),
             draws_open_rain(renderer) ? INFINITY : (double)source->particle_capacity);
    const int64_t most = (renderer->context.max_storage_bytes - STREAK_HEADER_BYTES) /
                         (int64_t)(sizeof(struct Streak) + STREAK_ID_BYTES);
    if (wanted <= (double)most)
        return (uint32_t)wanted;
    notes_add(&renderer->notes, "this OpenGL holds %lld streaks, fewer than render.max_streaks",
              (long long)most);
    return (uint32_t)most;
}

static ombro_status create_buffers(ombro_renderer *renderer, ombro_error *error)
{
    const size_t queue_bytes =
        STREAK_DISPATCHES * sizeof(struct Dispatch) +
        2 * (STREAK_BINS + (size_t)renderer->shared.streak_capacity) * sizeof(uint);
    glCreateBuffers(1, &renderer->frame_buffer);
    glCreateBuffers(1, &renderer->setup_buffer);
    glCreateBuffers(1, &renderer->cluster_buffer);
    glCreateBuffers(1, &renderer->queue_buffer);
    glNamedBufferStorage(renderer->frame_buffer, sizeof renderer->frame, NULL,
                         GL_DYNAMIC_STORAGE_BIT);
    glNamedBufferStorage(renderer->setup_buffer, sizeof renderer->setup, NULL,
                         GL_DYNAMIC_STORAGE_BIT);
    renderer->gain = texture_of(GL_TEXTURE_2D, GL_R32F, 1, 1, 1, 1);
    glNamedBufferStorage(renderer->cluster_buffer, sizeof(uint[CLUSTER_COUNT][CLUSTER_WORDS]), NULL,
                         0);
    glNamedBufferStorage(renderer->queue_buffer, (GLsizeiptr)queue_bytes, NULL, 0);
    glCreateQueries(GL_TIMESTAMP, MAX_TIMESTAMPS, renderer->timestamps.queries);
    return context_check("starting the renderer", "lower render.max_streaks", error);
}

static ombro_status load(ombro_renderer *renderer, uint32_t flags, ombro_error *error)
{
    const PictureSource source = ombro_private_picture_source(renderer->world);
    Context *context = &renderer->context;
    if (flags & OMBRO_RENDER_DEBUG)
        context_watch(context, &renderer->notes);
    if (context->is_software)
        notes_add(&renderer->notes, "OpenGL runs in software here (%s), so drawing is slow%s",
                  (const char *)glGetString(GL_RENDERER),
                  *settings_text(settings_of(renderer), "render.quality")
                      ? ""
                      : " and render.quality is low; set it to high for the full picture");
    renderer->programs = programs_create();
    renderer->tally = calloc(1, sizeof *renderer->tally);
    renderer->open_rain = calloc(1, sizeof *renderer->open_rain);
    if (!renderer->programs || !renderer->tally || !renderer->open_rain)
        return FAIL_MEMORY(error);
    TRY(sky_create(&renderer->sky, ombro_world_scene(renderer->world), error));
    TRY(geometry_create(&renderer->geometry, ombro_world_scene(renderer->world), &source, error));
    TRY(motion_create(renderer, error));
    TRY(plants_create(renderer, error));
    TRY(glass_create(&renderer->glass, context, &source, error));
    if (has_panes(renderer))
        probe_create(&renderer->probe);
    TRY(ground_create(&renderer->ground, renderer->world, error));
    if (renderer->ground.has_water)
        TRY(ripples_create(renderer, error));
    resolved_create(renderer);
    renderer->shared = (SharedBuffers){.streak_capacity = streak_capacity(renderer, &source),
                                       .cell_count = renderer->ground.cell_count,
                                       .ripples = &renderer->ripples};
    TRY(shared_buffers_create(&renderer->shared, &source, !(flags & OMBRO_RENDER_NO_INTEROP),
                              &renderer->notes, error));
    return create_buffers(renderer, error);
}

static ombro_status start(ombro_renderer *renderer, uint32_t flags, ombro_error *error)
{
    const int cuda_device = ombro_private_picture_source(renderer->world).cuda_device;
    if (flags & OMBRO_RENDER_CURRENT_CONTEXT)
        TRY(context_adopt_current(&renderer->context, error));
    else
        TRY(context_create(&renderer->context, cuda_device, flags & OMBRO_RENDER_DEBUG, error));
    TRY(renderer_enter(renderer, false, error));
    return renderer_leave(renderer, load(renderer, flags, error), error);
}

ombro_status ombro_renderer_create(ombro_world *world, const ombro_renderer_options *options,
                                   ombro_renderer **renderer, ombro_error *error)
{
    if (!world || !renderer)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "ombro_renderer_create needs a world and a place for the renderer");
    *renderer = NULL;
    /* The two libraries share private structs. */
    if (strcmp(ombro_version(), OMBRO_VERSION) != 0)
        return FAIL(error, OMBRO_UNAVAILABLE,
                    "libombro_render is of release %s, but libombro of %s; install both of one",
                    OMBRO_VERSION, ombro_version());
    if (options) {
        TRY(CHECK_SIZE(options, ombro_renderer_options, error));
        TRY(check_flags(options->flags, KNOWN_FLAGS, "the renderer's options", error));
    }
    ombro_renderer *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY(error);
    made->world = world;
    made->shown_link = ALL_LINKS;
    const ombro_status status = start(made, options ? options->flags : 0, error);
    if (status == OMBRO_OK)
        *renderer = made;
    else
        ombro_renderer_destroy(made);
    return status;
}

void ombro_renderer_destroy(ombro_renderer *renderer)
{
    if (!renderer)
        return;
    if (renderer->context.is_ready && context_enter(&renderer->context, NULL) == OMBRO_OK) {
        const GLuint buffers[] = {renderer->frame_buffer, renderer->cluster_buffer,
                                  renderer->queue_buffer, renderer->readback_buffer,
                                  renderer->setup_buffer};
        glFinish();
        glDeleteBuffers(COUNT_OF(buffers), buffers);
        table_destroy(&renderer->light_table.table);
        glDeleteQueries(MAX_TIMESTAMPS, renderer->timestamps.queries);
        targets_destroy(&renderer->targets);
        targets_destroy(&renderer->coarse_targets);
        targets_destroy(&renderer->sensor_targets);
        parts_destroy(&renderer->parts);
        photo_destroy(&renderer->photo);
        table_destroy(&renderer->exported.table);
        overlay_copies_destroy(&renderer->overlay);
        shared_buffers_destroy(&renderer->shared);
        ripples_destroy(&renderer->ripples);
        views_destroy(&renderer->views);
        ground_destroy(&renderer->ground);
        resolved_destroy(&renderer->resolved);
        probe_destroy(&renderer->probe);
        glass_destroy(&renderer->glass);
        capsules_destroy(&renderer->capsules);
        plants_destroy(&renderer->plants);
        motion_destroy(&renderer->motion);
        geometry_destroy(&renderer->geometry);
        sky_destroy(&renderer->sky);
        shadows_destroy(&renderer->shadows);
        ambient_destroy(&renderer->ambient);
        air_destroy(&renderer->air);
        glDeleteTextures(1, &renderer->gain);
        programs_destroy(renderer->programs);
    }
    context_destroy(&renderer->context);
    notes_free(&renderer->notes);
    lighting_destroy(&renderer->lights);
    free(renderer->tally);
    free(renderer->open_rain);
    free(renderer->seen_drops.rows.items);
    free(renderer);
}

ombro_status renderer_enter(ombro_renderer *renderer, bool needs_picture, ombro_error *error)
{
    if (!renderer)
        return FAIL(error, OMBRO_BAD_INPUT, "the renderer is NULL");
    if (needs_picture && !renderer->has_picture)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "there is no picture yet; call ombro_renderer_draw first");
    TRY(context_enter(&renderer->context, error));
    context_clear_errors();
    if (!renderer->context.egl_context)
        caller_state_save(&renderer->caller);
    set_plain_state();
    return OMBRO_OK;
}

ombro_status renderer_leave(const ombro_renderer *renderer, ombro_status status, ombro_error *error)
{
    if (!renderer->context.egl_context)
        caller_state_restore(&renderer->caller);
    /* A shader that was refused is the cause of whatever else went wrong. */
    if (renderer->programs)
        TRY(programs_check(renderer->programs, error));
    return status;
}

const char *ombro_renderer_note(const ombro_renderer *renderer, size_t index)
{
    return renderer && index < renderer->notes.count ? renderer->notes.lines[index] : NULL;
}

static json_t *pass_times(const ombro_renderer *renderer)
{
    const Timestamps *timestamps = &renderer->timestamps;
    GLuint64 times_ns[MAX_TIMESTAMPS] = {0};
    for (int i = 0; i < timestamps->count; i++)
        glGetQueryObjectui64v(timestamps->queries[i], GL_QUERY_RESULT, &times_ns[i]);
    json_t *times = json_object();
    for (int i = 1; i < timestamps->count; i++) {
        const char *name = timestamps->names[i];
        const double earlier_s = json_real_value(json_object_get(times, name));
        json_object_set_new(
            times, name,
            json_real(earlier_s + 1e-9 * fdim((double)times_ns[i], (double)times_ns[i - 1])));
    }
    return times;
}

static ombro_status make_report(ombro_renderer *renderer, char **json, ombro_error *error)
{
    if (!json)
        return FAIL(error, OMBRO_BAD_INPUT, "ombro_renderer_report needs a place for the text");
    uint32_t streak_count = 0;
    if (renderer->has_picture)
        TRY(read_buffer(renderer, renderer->shared.tables[SHARED_STREAKS].buffer,
                        sizeof streak_count, &streak_count, error));
    json_t *report = json_pack("{ss ss sb sb}", "renderer", glGetString(GL_RENDERER), "version",
                               glGetString(GL_VERSION), "software", renderer->context.is_software,
                               "interop", renderer->shared.has_interop);
    json_object_set_new(
        report, "presets",
        presets_report(ombro_world_scene(renderer->world), renderer->context.is_software));
    if (renderer->has_picture) {
        json_object_set_new(report, "triangles",
                            json_integer((json_int_t)renderer->tally->triangles));
        json_object_set_new(report, "lights", json_integer(renderer->frame.light_count));
        json_object_set_new(report, "shadow_maps_drawn",
                            json_integer(renderer->shadows.maps_drawn));
        json_object_set_new(report, "moving_shadow_triangles",
                            json_integer((json_int_t)renderer->shadows.moving_triangles));
        json_object_set_new(report, "streaks", json_integer(streak_count));
        json_object_set_new(report, "passes_s", pass_times(renderer));
    }
    const ombro_status status =
        renderer->has_picture ? views_report(renderer, report, error) : OMBRO_OK;
    *json = status == OMBRO_OK ? json_dumps(report, 0) : NULL;
    json_decref(report);
    TRY(status);
    return *json ? OMBRO_OK : FAIL_MEMORY(error);
}

ombro_status ombro_renderer_report(ombro_renderer *renderer, char **json, ombro_error *error)
{
    TRY(renderer_enter(renderer, false, error));
    return renderer_leave(renderer, make_report(renderer, json, error), error);
}
