/* The keys that render.quality and render.style stand in for while they are absent. A preset does
 * nothing else, so a scene that gives all of them has no need of it. */
#pragma once

#include "render/settings.h"

#include <jansson.h>

/* render.NAME for the qualities plain, low, medium, high and ultra. */
#define QUALITY_KEYS(KEY)                          \
    KEY(antialias, 0, 1, 1, 1, 1)                  \
    KEY(warm_up, 3, 3, 3, 7, 15)                   \
    KEY(upscaling, 1, 2, 1, 1, 1)                  \
    KEY(samples, 4, 1, 1, 2, 4)                    \
    KEY(anisotropy, 1, 1, 4, 8, 16)                \
    KEY(parallax, 0, 0, 1, 1, 1)                   \
    KEY(mesh_error_px, 0, 1, 1, 0.5, 0.25)         \
    KEY(billboard_px, 0, 48, 48, 32, 0)            \
    KEY(max_lights, 1e6, 32, 1e6, 1e6, 1e6)        \
    KEY(shadow_lights, 0, 0, 24, 48, 96)           \
    KEY(moving_shadow_lights, 0, 0, 2, 4, 8)       \
    KEY(shadow_size, 256, 192, 256, 512, 768)      \
    KEY(cascades, 0, 2, 3, 5, 8)                   \
    KEY(occlusion, 0, 0, 1, 1, 1)                  \
    KEY(capsule_occlusion, 0, 1, 1, 1, 1)          \
    KEY(sky_rays, 0, 0, 32, 128, 256)              \
    KEY(probes, 0, 0, 1, 1, 1)                     \
    KEY(sheen, 0, 0, 1, 1, 1)                      \
    KEY(haze, 0, 1, 1, 1, 1)                       \
    KEY(froxels, 0, 18, 45, 90, 135)               \
    KEY(rainbow, 0, 1, 1, 1, 1)                    \
    KEY(streak_distance_m, 1e6, 10, 1e6, 1e6, 1e6) \
    KEY(streak_highlights, 0, 1, 1, 1, 1)          \
    KEY(close_drops, 0, 0, 1, 1, 1)                \
    KEY(resolved_rays, 24, 9, 16, 32, 48)

/* A key, its count of numbers (0 for a choice, which is given by its place), and its values for the
 * styles realistic, cartoon and dream. */
#define STYLE_KEYS(KEY)                                                                      \
    KEY(glare, "render.glare", 1, {0.04}, {0.02}, {0.3})                                     \
    KEY(tint, "render.tint", 3, {1, 1, 1}, {1.8, 1.8, 1.8}, {1.3, 1.15, 1.55})               \
    KEY(lift, "render.lift", 3, {0, 0, 0}, {0.006, 0.008, 0.022}, {0.006, 0.004, 0.022})     \
    KEY(contrast, "render.contrast", 1, {1}, {0.85}, {0.85})                                 \
    KEY(saturation, "render.saturation", 1, {1}, {1.35}, {1.15})                             \
    KEY(vignette, "render.vignette", 1, {0}, {0}, {0.5})                                     \
    KEY(outline, "render.outline", 1, {0}, {0.9}, {0})                                       \
    KEY(band_stops, "render.band_stops", 1, {0}, {1.25}, {0})                                \
    KEY(streak_color, "render.streak_color", 3, {1, 1, 1}, {0.1, 0.13, 0.16}, {1.5, 1.2, 2}) \
    KEY(streak_glow, "render.streak_glow", 1, {0}, {0.5}, {0.3})                             \
    KEY(streak_width, "render.streak_width", 1, {1}, {5}, {4})                               \
    KEY(streak_opacity, "render.streak_opacity", 1, {1}, {10}, {3})                          \
    KEY(streak_share, "render.streak_share", 1, {1}, {0.008}, {0.02})                        \
    KEY(streak_shape, "render.streak_shape", 0, {0}, {1}, {2})                               \
    KEY(streak_distance_m, "render.streak_distance_m", 1, {1e6}, {7}, {12})                  \
    KEY(fog_form, "fog.form", 0, {0}, {2}, {1})

#define QUALITY_FIELD(name, ...) double name;
#define STYLE_FIELD(name, ...) double name[3];

typedef struct Quality {
    QUALITY_KEYS(QUALITY_FIELD)
} Quality;

typedef struct Style {
    STYLE_KEYS(STYLE_FIELD)
} Style;

/* Each key's value in the scene, or else the preset's. */
Quality quality_of(const ombro_scene *scene, bool is_software);
Style style_of(const ombro_scene *scene);

/* An object of them all, by key. */
json_t *presets_report(const ombro_scene *scene, bool is_software);
