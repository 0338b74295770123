/* From the scene's keys to a picture's setup and features. */
#include "render/raster.h"
#include "render/renderer.h"

/* Past this exposure a falling drop is a streak, however near. */
static const float SHARP_EXPOSURE_S = 0.002f;

static void read_streaks(ombro_renderer *renderer)
{
    const Style *style = &renderer->style;
    renderer->setup.streaks =
        (StreakSetup){.color = {(float)style->streak_color[0], (float)style->streak_color[1],
                                (float)style->streak_color[2]},
                      .glow = (float)style->streak_glow[0],
                      .width = (float)style->streak_width[0],
                      .opacity = (float)style->streak_opacity[0],
                      .share = (float)(style->streak_share[0] *
                                       settings_number(settings_of(renderer), "render.streaks")),
                      .highlights = (float)renderer->quality.streak_highlights,
                      .shape = (int)style->streak_shape[0]};
    set_feature(renderer, "HAS_SCREEN_HIGHLIGHTS", renderer->quality.streak_highlights > 0);
    set_feature(renderer, "HAS_SCREEN_TAPER", renderer->setup.streaks.shape != 0);
}

ombro_status begin_picture(ombro_renderer *renderer, double lag_s, Backing backing,
                           ombro_error *error)
{
    const Settings settings = settings_of(renderer);
    renderer->features = 0;
    renderer->setup = (struct Setup){0};
    renderer->has_open_rain = renderer->parts.is_wanted = false;
    renderer->seen_drops.capacity = 0;
    renderer->seen_drops.is_read = false;
    set_feature(renderer, "HAS_PHOTO", backing == OVER_PHOTO);
    renderer->time_s = ombro_world_time_s(renderer->world) - lag_s;
    renderer->quality = quality_of(settings.scene, renderer->context.is_software);
    renderer->style = style_of(settings.scene);
    renderer->is_culling = settings_number(settings, "render.culling") != 0;
    renderer->frame.is_clustered = settings_number(settings, "render.clusters") != 0;
    /* llvmpipe's anisotropic filter has no bound on its samples, and can take minutes. */
    maps_filter(&renderer->geometry.maps,
                renderer->context.is_software ? 1 : (float)renderer->quality.anisotropy);
    read_streaks(renderer);
    motion_begin(renderer);
    sky_expose(renderer);
    TRY(lighting_read(renderer, backing == OVER_SCENERY, error));
    lightning_aim(renderer);
    return sky_fit(renderer, error);
}

ombro_status begin_view(ombro_renderer *renderer, const ombro_view *view, Backing backing,
                        ombro_error *error)
{
    const Settings settings = settings_of(renderer);
    const PictureSource source = ombro_private_picture_source(renderer->world);
    const bool is_picture =
        backing == OVER_PHOTO || settings_choice(settings, "render.view") == VIEW_PICTURE;
    if (!is_picture && (view->flags & (OMBRO_VIEW_LAYERS | OMBRO_VIEW_DROPS)))
        return FAIL(error, OMBRO_BAD_INPUT,
                    "a debug view has no layers or drops; set render.view to picture");
    TRY(camera_aim(&renderer->frame, view, source.origin_m, is_picture, &renderer->sensor, error));
    if (renderer->sensor.has_blind_pixels)
        notes_add(&renderer->notes,
                  "the rim of the picture lies more than 75 degrees from the axis, or where the "
                  "lens's distortion folds over, so nothing is drawn there");
    if (settings_number(settings, "render.defocus") == 0)
        renderer->frame.blur_px_m = 0;
    renderer->pose = camera_pose(view);
    subject_fit(renderer);
    TRY(begin_picture(renderer, view->lag_s, backing, error));
    renderer->setup.sensor = renderer->sensor.setup;
    camera_move(&renderer->setup.streaks, view);
    set_feature(renderer, "HAS_SCREEN_WARP", renderer->sensor.is_warped);
    return OMBRO_OK;
}

static void read_finish(ombro_renderer *renderer)
{
    const Style *style = &renderer->style;
    FinishSetup *finish = &renderer->setup.finish;
    *finish = (FinishSetup){.contrast = (float)style->contrast[0],
                            .saturation = (float)style->saturation[0],
                            .vignette = (float)style->vignette[0],
                            .outline = (float)style->outline[0],
                            .band_stops = (float)style->band_stops[0],
                            .adaptation =
                                (float)settings_number(settings_of(renderer), "render.adaptation")};
    for (int i = 0; i < 3; i++) {
        finish->tint[i] = (float)style->tint[i];
        finish->lift[i] = (float)style->lift[i];
    }
    renderer->frame.glare = (float)style->glare[0];
    set_feature(renderer, "HAS_SCREEN_ADAPTATION", finish->adaptation > 0);
}

struct Frame scenery_frame(const struct Frame *frame)
{
    struct Frame coarse = *frame;
    if (frame->upscaling <= 1)
        return coarse;
    coarse.width = (frame->width - 1) / frame->upscaling + 1;
    coarse.height = (frame->height - 1) / frame->upscaling + 1;
    coarse.focal_px /= (float)frame->upscaling;
    for (int i = 0; i < 2; i++)
        coarse.center_px[i] =
            (frame->center_px[i] - frame->jitter_px[i]) / (float)frame->upscaling +
            frame->jitter_px[i];
    return coarse;
}

static ombro_status fit_scenery(ombro_renderer *renderer, const ombro_view *view,
                                ombro_error *error)
{
    const Quality *quality = &renderer->quality;
    struct Frame *frame = &renderer->frame;
    const bool may_upscale = (view->flags & OMBRO_VIEW_CONTINUED) && quality->antialias != 0 &&
                             frame->view == VIEW_PICTURE;
    frame->upscaling = may_upscale ? (int)quality->upscaling : 1;
    const struct Frame scenery = scenery_frame(frame);
    Targets *targets = (Targets *)scenery_targets(renderer);
    const size_t part_bytes = raster_is_wanted(renderer) ? raster_part_bytes(renderer) : 0;
    TRY(targets_fit(&renderer->targets, &renderer->context, frame->width, frame->height,
                    (int)quality->samples, part_bytes, error));
    TRY(targets_fit(targets, &renderer->context, scenery.width, scenery.height,
                    (int)quality->samples, part_bytes, error));
    frame->samples = targets->samples;
    memcpy(frame->sample_places, targets->sample_places, sizeof frame->sample_places);
    frame->occlusion_m = (float)settings_number(settings_of(renderer), "render.occlusion_radius_m");
    set_feature(renderer, "HAS_SAMPLES", targets->samples > 1);
    set_feature(renderer, "HAS_WATER", has_water(renderer));
    set_feature(renderer, "HAS_PARALLAX", quality->parallax != 0);
    set_feature(renderer, "HAS_SCREEN_UPSCALING", frame->upscaling > 1);
    set_feature(renderer, "HAS_SCREEN_OCCLUSION", quality->occlusion != 0);
    set_feature(renderer, "HAS_SCREEN_SHEEN", quality->sheen != 0);
    set_feature(renderer, "HAS_SCREEN_MIRRORS",
                settings_number(settings_of(renderer), "render.reflections") != 0);
    if (has_water(renderer)) {
        TRY(targets_wet(targets, error));
        TRY(ripples_fit(renderer, view, error));
    }
    return targets_add(targets,
                       (Extras){.occlusion = quality->occlusion != 0,
                                .sheens = quality->sheen != 0,
                                .backdrop = quality->sheen != 0},
                       error);
}

ombro_status fit_passes(ombro_renderer *renderer, const ombro_view *view, ombro_error *error)
{
    const Quality *quality = &renderer->quality;
    const struct Frame *frame = &renderer->frame;
    const Extras extras = {.averages = quality->antialias != 0,
                           .lens_rain = frame->blur_px_m > 0,
                           .outlines = has_resolved(renderer),
                           .backdrop =
                               quality->close_drops != 0 && frame->exposure_s <= SHARP_EXPOSURE_S};
    read_finish(renderer);
    TRY(views_fit(renderer, error));
    TRY(fit_scenery(renderer, view, error));
    set_feature(renderer, "HAS_PANES", has_panes(renderer));
    set_feature(renderer, "HAS_SCREEN_RESOLVED", has_resolved(renderer));
    set_feature(renderer, "HAS_SCREEN_LENS", extras.lens_rain);
    set_feature(renderer, "HAS_SCREEN_DROPS", extras.backdrop);
    if (renderer->sensor.is_warped)
        TRY(targets_fit(&renderer->sensor_targets, &renderer->context, view->width, view->height, 1,
                        0, error));
    if (view->flags & OMBRO_VIEW_LAYERS)
        TRY(parts_fit(renderer, error));
    return targets_add(&renderer->targets, extras, error);
}
