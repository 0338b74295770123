/* One picture, from the view to the last pass. */
#include "render/renderer.h"

#define MEMORY_REMEDY "choose a smaller size or lower render.max_streaks"

/* A picture whose scenery is upscaled has room for so many times fewer streaks. */
enum { UPSCALED_THINNING = 20 };

/* Times are sums of steps, so a lag may miss its range by rounding. */
static const double LAG_TOLERANCE = 1e-6;

void set_feature(ombro_renderer *renderer, const char *name, bool is_on)
{
    const Features feature = programs_features(renderer->programs, name, true);
    renderer->features = is_on ? renderer->features | feature : renderer->features & ~feature;
}

static ombro_status prepare_frame(ombro_renderer *renderer, const ombro_view *view,
                                  GlassSight *sight, ombro_error *error)
{
    const Settings settings = settings_of(renderer);
    struct Frame *frame = &renderer->frame;
    *frame = ground_frame(&renderer->ground, renderer->world);
    frame->is_continued = (view->flags & OMBRO_VIEW_CONTINUED) && renderer->history.is_whole;
    TRY(begin_view(renderer, view, OVER_SCENERY, error));
    if (draws_open_rain(renderer))
        TRY(air_open(renderer,
                     (OpenWeather){(uint64_t)settings_number(settings, "sim.seed"),
                                   settings_number(settings, "rain.rate_mm_h"), renderer->time_s},
                     error));
    TRY(fit_passes(renderer, view, error));
    *sight = glass_aim(&renderer->glass, view, renderer->motion.moves, frame);
    if (frame->blur_px_m > 0) {
        frame->plane_count = sight->has_cover      ? PLANE_COUNT
                             : has_panes(renderer) ? PLANE_COVER
                                                   : PLANE_FAR_GLASS;
    }
    return targets_extend(&renderer->targets, has_panes(renderer), frame->plane_count, error);
}

ombro_status pack_drops(ombro_renderer *renderer, double lag_s, Packing packing, ombro_error *error)
{
    const Settings settings = {.scene = ombro_world_scene(renderer->world)};
    const double dt_s = settings_number(settings, "sim.dt_s");
    if (!(lag_s >= -LAG_TOLERANCE * dt_s && lag_s <= (1 + LAG_TOLERANCE) * dt_s))
        return FAIL(error, OMBRO_BAD_INPUT, "lag_s must be from 0 to sim.dt_s");
    StreakRequest request = camera_streak_request(&renderer->frame);
    request.lag_s = (float)fmin(fmax(lag_s, 0), dt_s);
    request.capacity = (renderer->shared.streak_capacity - 1) /
                           (renderer->frame.upscaling > 1 ? UPSCALED_THINNING : 1) +
                       1;
    if (has_feature(renderer, "HAS_HAZE"))
        request.planes[5][3] = renderer->setup.air.faded_m +
                               glm_vec3_dot(renderer->frame.forward, renderer->frame.eye_m);
    camera_sweep(&request, &renderer->setup.streaks);
    request.open_rain = renderer->has_open_rain ? renderer->open_rain : NULL;
    request.wants_ids = packing == PACK_ALL_WITH_IDS;
    renderer->seen_drops.capacity = request.wants_ids ? request.capacity : 0;
    SharedBuffers wanted = renderer->shared;
    for (int i = 0; i < SHARED_COUNT; i++)
        wanted.is_filled[i] &= packing != PACK_AIR || i == SHARED_STREAKS;
    return shared_buffers_fill(&wanted, renderer->world, &request, error);
}

void bind_shared_buffers(const ombro_renderer *renderer)
{
    glBindBufferBase(GL_UNIFORM_BUFFER, FRAME_BINDING, renderer->frame_buffer);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, LIGHTS_BINDING, renderer->light_table.table.buffer);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, CLUSTERS_BINDING, renderer->cluster_buffer);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, LOOKS_BINDING, renderer->geometry.looks);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, RAIN_BINDING, renderer->targets.rain);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, FRONT_RAIN_BINDING, renderer->targets.front_rain);
    glBindBufferBase(GL_UNIFORM_BUFFER, SETUP_BINDING, renderer->setup_buffer);
    glBindTextureUnit(PANORAMA_UNIT, has_feature(renderer, "HAS_PHOTO") ? renderer->photo.pyramid
                                                                        : renderer->sky.sharp);
    glBindTextureUnit(PHOTO_LIGHT_UNIT, renderer->photo.harmonics);
    glBindTextureUnit(CUBES_UNIT, renderer->ambient.cubes);
    glBindTextureUnit(CASCADES_UNIT, renderer->shadows.cascades);
    glBindTextureUnit(LAMP_SHADOWS_UNIT, renderer->shadows.cubes);
    glBindTextureUnit(OPENNESS_UNIT, renderer->ambient.openness);
    glBindTextureUnit(OCCLUSION_UNIT, renderer->targets.occlusion[1]);
    glBindTextureUnit(FROXELS_UNIT, renderer->air.sums);
    glBindTextureUnit(LIGHT_TABLE_UNIT, renderer->light_table.table.texture);
    glBindTextureUnit(BOWS_UNIT, renderer->air.bows);
    const Motion *motion = &renderer->motion;
    glBindTextureUnit(RESTS_UNIT, motion->rest_table.texture);
    glBindTextureUnit(OTHERS_UNIT, motion->other_table.texture);
    /* Without skins the shaders read none, but need something bound. */
    glBindTextureUnit(INFLUENCES_UNIT, motion->skins.count > 0 ? motion->skins.influences.texture
                                                               : motion->rest_table.texture);
    glBindTextureUnit(CAPSULES_UNIT, renderer->capsules.table.table.texture);
    glBindTextureUnit(MOVING_CASCADES_UNIT, renderer->shadows.moving_cascades);
    glBindTextureUnit(MOVING_LAMP_SHADOWS_UNIT, renderer->shadows.moving_cubes);
}

void bind_ground(const ombro_renderer *renderer)
{
    glBindTextureUnit(STANDING_UNIT, scenery_targets(renderer)->standing);
    glBindTextureUnit(SQUARES_UNIT, renderer->ground.squares.texture);
    glBindTextureUnit(BEDS_UNIT, renderer->ground.beds.texture);
    glBindTextureUnit(PATCHES_UNIT, renderer->ground.patches.texture);
    glBindTextureUnit(CELLS_UNIT, renderer->shared.tables[SHARED_CELLS].texture);
}

void bind_wetness(const ombro_renderer *renderer)
{
    bind_ripples(renderer);
    glBindTextureUnit(STANDING_UNIT, renderer->targets.standing);
    glBindTextureUnit(WETNESS_UNIT, renderer->targets.wetness);
    glBindTextureUnit(COATS_UNIT, renderer->targets.coats);
}

void upload_frame(ombro_renderer *renderer)
{
    lighting_place(&renderer->lights, renderer->shown_link != 0, &renderer->frame);
    glNamedBufferSubData(renderer->frame_buffer, 0, sizeof renderer->frame, &renderer->frame);
    glNamedBufferSubData(renderer->setup_buffer, 0, sizeof renderer->setup, &renderer->setup);
    table_write(&renderer->light_table.table, renderer->lights.capacity * sizeof(struct Light),
                renderer->lights.seen);
    bind_shared_buffers(renderer);
}

void mark_time(ombro_renderer *renderer, const char *name)
{
    Timestamps *timestamps = &renderer->timestamps;
    timestamps->count = *name ? timestamps->count : 0;
    timestamps->names[timestamps->count] = name;
    glQueryCounter(timestamps->queries[timestamps->count++], GL_TIMESTAMP);
    /* In software this costs nothing, and keeps deferred work out of the time of the next pass. */
    if (renderer->context.is_software)
        glFinish();
}

/* What is kept from picture to picture, and drawn again only when it has to be. */
static ombro_status fit_light(ombro_renderer *renderer, const ombro_view *view,
                              const GlassSight *sight, ombro_error *error)
{
    TRY(shadows_fit(renderer, error));
    mark_time(renderer, "shadows");
    TRY(openness_fit(renderer, error));
    TRY(air_fit(renderer, error));
    TRY(cubes_fit(renderer, true, error));
    if (sight->shows_water)
        TRY(probe_update(renderer, view, sight, error));
    if (has_resolved(renderer))
        TRY(resolved_stage_fit(renderer, error));
    mark_time(renderer, "probes");
    return OMBRO_OK;
}

#define RUN(name) name##_pass(drawer);
#define RUN_TIMED(name) \
    if (is_due) {       \
        RUN(name)       \
    }                   \
    mark_time(renderer, #name);

/* Upscaled scenery is drawn by a copy of the renderer, with the coarse frame and targets. */
static void draw_last_turn(ombro_renderer *renderer)
{
    ombro_renderer coarse = *renderer, *drawer = renderer->frame.upscaling > 1 ? &coarse : renderer;
    coarse.frame = scenery_frame(&renderer->frame);
    coarse.targets = renderer->coarse_targets;
    upload_frame(drawer);
    bool is_due = renderer->history.sees;
    SEEING_PASSES(RUN_TIMED)
    is_due = renderer->history.shades;
    SHADING_PASSES(RUN_TIMED)
    if (drawer != renderer)
        upload_frame(drawer = renderer);
    RUN_TIMED(antialias)
    if (!is_due) {
        renderer->frame.turn--;
        recall_average(renderer);
    }
    is_due = true;
    if (renderer->frame.is_continued) {
        history_settle(renderer);
        upload_frame(renderer);
    }
    if (has_resolved(renderer)) {
        RUN_TIMED(resolved)
    }
    if (renderer->parts.is_wanted)
        parts_draw_air(renderer);
    RAIN_PASSES(RUN_TIMED)
    RUN_TIMED(warp)
}

ombro_renderer sensor_drawer(const ombro_renderer *renderer)
{
    ombro_renderer drawer = *renderer;
    drawer.targets = *sensor_targets(renderer);
    drawer.frame.width = renderer->sensor.setup.width;
    drawer.frame.height = renderer->sensor.setup.height;
    return drawer;
}

static void finish(ombro_renderer *renderer)
{
    ombro_renderer finisher = sensor_drawer(renderer), *drawer = &finisher;
    const bool is_due = true;
    if (renderer->sensor.is_warped)
        upload_frame(drawer);
    SENSOR_PASSES(RUN_TIMED)
    if (renderer->parts.is_wanted)
        parts_finish(drawer);
    if (renderer->sensor.is_warped)
        upload_frame(renderer);
    if (renderer->parts.is_wanted)
        parts_draw_mattes(renderer);
}

void draw_scenery(ombro_renderer *renderer, const ombro_view *view, int turns)
{
    const ombro_renderer *drawer = renderer;
    for (int turn = 0; turn < turns; turn++) {
        history_turn(renderer, view, turn);
        upload_frame(renderer);
        SCENERY_PASSES(RUN)
        RUN(antialias)
    }
}

static void draw_turns(ombro_renderer *renderer, const ombro_view *view)
{
    const int last = renderer->history.turns - 1;
    if (renderer->parts.is_wanted)
        parts_draw_clear(renderer, view);
    draw_scenery(renderer, view, last);
    mark_time(renderer, "warm_up");
    history_turn(renderer, view, last);
    draw_last_turn(renderer);
    finish(renderer);
}

static ombro_status draw(ombro_renderer *renderer, const ombro_view *view, ombro_error *error)
{
    TRY(camera_check(ombro_world_scene(renderer->world), view, error));
    renderer->has_picture = false;
    GlassSight sight;
    TRY(prepare_frame(renderer, view, &sight, error));
    mark_time(renderer, "");
    TRY(motion_pose(renderer, error));
    TRY(capsules_fit(renderer, error));
    mark_time(renderer, "motion");
    TRY(fit_light(renderer, view, &sight, error));
    history_begin(renderer, view);
    TRY(motion_show(renderer, error));
    mark_time(renderer, "motion");
    glFlush();
    TRY(pack_drops(renderer, view->lag_s,
                   view->flags & OMBRO_VIEW_DROPS ? PACK_ALL_WITH_IDS : PACK_ALL, error));
    mark_time(renderer, "pack");
    if (has_resolved(renderer)) {
        TRY(resolved_fit(renderer, view, error));
        mark_time(renderer, "resolved_field");
    }
    draw_turns(renderer, view);
    TRY(legend_draw(renderer, error));
    glFlush();
    TRY(context_check("drawing", MEMORY_REMEDY, error));
    renderer->has_picture = renderer->history.is_whole = true;
    return OMBRO_OK;
}

ombro_status ombro_renderer_draw(ombro_renderer *renderer, const ombro_view *view,
                                 ombro_error *error)
{
    TRY(renderer_enter(renderer, false, error));
    const ombro_status status = renderer_leave(renderer, draw(renderer, view, error), error);
    renderer->history.is_whole &= status == OMBRO_OK;
    return status;
}

ombro_status ombro_renderer_wait(ombro_renderer *renderer, ombro_error *error)
{
    TRY(renderer_enter(renderer, false, error));
    glFinish();
    return renderer_leave(renderer, context_check("drawing", MEMORY_REMEDY, error), error);
}
