/* Everything whose size follows the picture's. */
#pragma once

#include "render/layout.h"
#include "render/storage.h"

enum { GLARE_LEVELS = 7 };

typedef struct Targets {
    int width, height, samples; /* all zero if there are none */
    GLuint sample_numbers, sample_depths, prepass_framebuffer;
    GLuint sample_words,
        raster_parts; /* buffers, if the prepass runs in compute: see raster.comp */
    vec4 sample_places[MAX_SAMPLES];
    GLuint tiles;               /* a buffer: see tile_lists.glsl */
    GLuint shaded;              /* weighted sums over the samples that show a surface */
    GLuint light;               /* linear; surfaces and sky, then rain too */
    GLuint depth_ranges;        /* see depth_range.glsl */
    GLuint rain;                /* a buffer: see rain.glsl */
    GLuint glare[GLARE_LEVELS]; /* from half the picture's size down */
    GLuint picture, picture_framebuffer;

    GLuint wetness, standing, coats; /* see wetness.glsl, standing.glsl and coat.glsl */
    GLuint bare;                     /* as `light`, before the water's own surface is shaded */
    GLuint mirrored;                 /* a pyramid: see mirror_trace.comp */

    GLuint backdrop; /* a pyramid of the picture: for sheen, close drops, panes and then the lens */

    GLuint occlusion[2]; /* as it is found, and smoothed */
    GLuint sheens;       /* see sheen.glsl */
    GLuint averages[2];  /* by turn: see antialias.comp */
    GLuint outlines;     /* see resolved_outlines.comp */
    GLuint lens_rain;    /* as `rain`, for streaks that are blurred on their own */

    GLuint pane_hits, specks; /* layers: see panes.glsl */
    GLuint pane_depths; /* the nearest pane's inverse depth, and the share that water covers */
    GLuint front_rain;  /* as `rain` */

    int plane_count;            /* of the lens's targets: see blur_levels.glsl */
    GLuint sheets, sheet_blurs; /* what lies on glass, and its radii of blur */
    GLuint blur_sources[BLUR_LEVELS], blur_sums[BLUR_LEVELS], blur_reaches;
} Targets;

/* Makes them anew unless they fit already. `samples` may be lowered to what the driver has.
 * `part_bytes` is zero unless the prepass runs in compute. */
ombro_status targets_fit(Targets *targets, const Context *context, int width, int height,
                         int samples, size_t part_bytes, ombro_error *error);

/* Adds those for water on surfaces, unless they are there already. */
ombro_status targets_wet(Targets *targets, ombro_error *error);

/* Which of the further ones a picture needs. */
typedef struct Extras {
    bool occlusion, sheens, averages, lens_rain, backdrop, outlines;
} Extras;

ombro_status targets_add(Targets *targets, Extras extras, ombro_error *error);

/* Adds those for panes and for a lens, unless they are there already. */
ombro_status targets_extend(Targets *targets, bool has_panes, int plane_count, ombro_error *error);
void targets_destroy(Targets *targets);

/* Along one side of the picture. */
int shading_tiles(int picture_side);

/* Of glare[level], given the picture's. */
int glare_side(int picture_side, int level);

/* Of a level of the lens's targets. */
int blur_side(int picture_side, int level);

size_t rain_layer_bytes(int width, int height);
