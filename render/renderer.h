/* The renderer: forward-plus, with everything after the prepass in compute shaders.
 *
 * A picture is a fixed list of passes, one file each in passes/. The frame's constants and the
 * buffers that passes share stay bound throughout; a pass binds its own textures and images. */
#pragma once

#include "render/air.h"
#include "render/ambient.h"
#include "render/caller_state.h"
#include "render/camera.h"
#include "render/capsules.h"
#include "render/digest.h"
#include "render/geometry.h"
#include "render/glass.h"
#include "render/ground.h"
#include "render/history.h"
#include "render/interop.h"
#include "render/lighting.h"
#include "render/meshes.h"
#include "render/motion.h"
#include "render/overlay.h"
#include "render/parts.h"
#include "render/photo.h"
#include "render/plants.h"
#include "render/presets.h"
#include "render/probe.h"
#include "render/programs.h"
#include "render/resolved.h"
#include "render/shadows.h"
#include "render/sky.h"
#include "render/targets.h"
#include "render/views.h"
#include "sim/base/rows.h"

#include <ombro/render.h>

/* In order. NAME is drawn by NAME_pass. Those of the scenery, and antialias, run in every
 * turn: see history.h. */
/* clang-format off */
#define SEEING_PASSES(PASS) PASS(depth) PASS(wetness)
#define SHADING_PASSES(PASS) \
    PASS(clusters) PASS(ripples) PASS(occlusion) PASS(surfaces) PASS(resolve) PASS(froxels) \
    PASS(reflections) PASS(sheen) PASS(ink) PASS(air)
#define RAIN_PASSES(PASS) \
    PASS(crowns) PASS(views) PASS(panes) PASS(streaks) PASS(drops) PASS(composite) PASS(water) \
    PASS(glass) PASS(defocus)
#define SENSOR_PASSES(PASS) PASS(glare) PASS(exposure) PASS(tone)
#define SCENERY_PASSES(PASS) SEEING_PASSES(PASS) SHADING_PASSES(PASS)
#define PASSES(PASS) \
    SCENERY_PASSES(PASS) PASS(antialias) RAIN_PASSES(PASS) PASS(warp) SENSOR_PASSES(PASS)
/* clang-format on */

enum { MAX_TIMESTAMPS = 48 };

/* When each part of the last picture ended. */
typedef struct Timestamps {
    GLuint queries[MAX_TIMESTAMPS];
    const char *names[MAX_TIMESTAMPS];
    int count;
} Timestamps;

/* What passes count, though they may not change the renderer. */
typedef struct Counts {
    uint64_t triangles;
} Counts;

/* The table of the last picture's drops, once it has been read. */
typedef struct SeenDrops {
    Rows rows;
    uint32_t capacity; /* of its streaks, if they have ids; else 0 */
    bool is_read;
} SeenDrops;

struct ombro_renderer {
    struct Frame frame;
    struct Setup setup;
    Quality quality;
    Style style;
    Sky sky;
    Shadows shadows;
    Ambient ambient;
    Atmosphere air;
    History history;
    Targets targets;
    Targets coarse_targets; /* for the scenery, if that is upscaled */
    Targets sensor_targets; /* for SENSOR_PASSES, if the frame is warped */
    Sensor sensor;
    Pose pose; /* of the last picture */
    Parts parts;
    PhotoTargets photo;
    SeenDrops seen_drops;
    OpenRain *open_rain;
    GroundTables ground;
    RipplePicture ripples;
    Probe probe;
    Resolved resolved;
    ombro_world *world;
    Notes notes;
    Context context;
    CallerState caller; /* during a public function, if the context is the caller's */
    OverlayCopies overlay;
    Geometry geometry;
    Motion motion;
    Plants plants;
    Capsules capsules;
    Glass glass;
    Views views;
    SharedBuffers shared;
    Lights lights;
    GrowingTable light_table, exported;
    size_t readback_bytes;
    Programs *programs;
    Features features;
    Counts *tally;
    double time_s; /* at which the exposure ends */
    GLuint gain;   /* one texel: see exposure.comp */
    GLuint frame_buffer, setup_buffer, cluster_buffer, queue_buffer;
    GLuint readback_buffer;
    Timestamps timestamps;
    uint32_t shown_link; /* as a Sight's, for the prepass */
    bool has_picture, is_culling, has_open_rain;
};

#define PASS_DECLARATION(name) void name##_pass(const ombro_renderer *renderer);
PASSES(PASS_DECLARATION)

static inline Settings settings_of(const ombro_renderer *renderer)
{
    return (Settings){.scene = ombro_world_scene(renderer->world)};
}

static inline bool draws_open_rain(const ombro_renderer *renderer)
{
    return strcmp(settings_text(settings_of(renderer), "domain.outside"), "drops") == 0;
}

/* What the rain is drawn over. Only the world's own scenery casts shadows. */
typedef enum Backing { OVER_SCENERY, OVER_FRAMEBUFFER, OVER_PHOTO } Backing;

/* setup.c: starts a picture, once the frame has its camera. It sets the time and the presets,
 * clears the features, and reads the lights, the sky and the look of streaks. */
ombro_status begin_picture(ombro_renderer *renderer, double lag_s, Backing backing,
                           ombro_error *error);

/* Aims the frame, whose other members it leaves alone, and begins the picture. */
ombro_status begin_view(ombro_renderer *renderer, const ombro_view *view, Backing backing,
                        ombro_error *error);

/* subject.c: finds the geometry's subject for the frame's eye. */
void subject_fit(ombro_renderer *renderer);

/* Those that have the finished picture. */
static inline const Targets *sensor_targets(const ombro_renderer *renderer)
{
    return renderer->sensor.is_warped ? &renderer->sensor_targets : &renderer->targets;
}

/* draw.c: the turns of a picture that stands alone, without timing them. */
void draw_scenery(ombro_renderer *renderer, const ombro_view *view, int turns);

/* Starts the list of timestamps if `name` is empty, and adds to it. */
void mark_time(ombro_renderer *renderer, const char *name);

/* A copy of the renderer for SENSOR_PASSES. If it is warped, its frame must be uploaded. */
ombro_renderer sensor_drawer(const ombro_renderer *renderer);

/* passes/warp.c: from a texture of the frame's size to one of the sensor's. */
void warp_texture(const ombro_renderer *renderer, GLuint source, GLuint target);

/* passes/defocus.c: blurs the targets' light alone. `variant` is one of blur_sources.comp's. */
void blur_planes(const ombro_renderer *renderer, const char *variant);

/* passes/streaks.c: what splat.glsl reads. */
void bind_streaks(const ombro_renderer *renderer);

/* Those in which the scenery is drawn. */
static inline const Targets *scenery_targets(const ombro_renderer *renderer)
{
    return renderer->frame.upscaling > 1 ? &renderer->coarse_targets : &renderer->targets;
}

/* The frame that goes with them. */
struct Frame scenery_frame(const struct Frame *frame);

/* Then the rest of a picture's keys, and the targets that they need. */
ombro_status fit_passes(ombro_renderer *renderer, const ombro_view *view, ombro_error *error);

/* Starts a public function: makes the context current and plain, and checks that there is what the
 * function needs. Unless that fails, `renderer_leave` must end it, and passes its status on. */
ombro_status renderer_enter(ombro_renderer *renderer, bool needs_picture, ombro_error *error);
ombro_status renderer_leave(const ombro_renderer *renderer, ombro_status status,
                            ombro_error *error);

/* Has the world fill the shared buffers for the frame: all of them, or that of the streaks. */
typedef enum Packing { PACK_ALL, PACK_ALL_WITH_IDS, PACK_AIR } Packing;
ombro_status pack_drops(ombro_renderer *renderer, double lag_s, Packing packing,
                        ombro_error *error);

/* The frame, the setup and the lights, with the bindings that passes expect. */
void upload_frame(ombro_renderer *renderer);

void bind_shared_buffers(const ombro_renderer *renderer);

static inline bool has_panes(const ombro_renderer *renderer)
{
    return renderer->glass.group_count > 0;
}

static inline bool has_resolved(const ombro_renderer *renderer)
{
    return renderer->resolved.source;
}

static inline bool has_water(const ombro_renderer *renderer)
{
    return renderer->frame.has_water;
}

/* What ground.glsl and standing.glsl read. */
void bind_ground(const ombro_renderer *renderer);

/* What wetness.glsl and mirror.glsl read. */
void bind_wetness(const ombro_renderer *renderer);

/* Whether programs are compiled with a word HAS_... defined, for the rest of this picture. */
void set_feature(ombro_renderer *renderer, const char *name, bool is_on);

static inline bool has_feature(const ombro_renderer *renderer, const char *name)
{
    return renderer->features & programs_features(renderer->programs, name, true);
}

/* See programs_find. */
static inline void use_variant(const ombro_renderer *renderer, const char *file,
                               const char *variant)
{
    glUseProgram(programs_find(renderer->programs, file, variant, renderer->features));
}

static inline void use_program(const ombro_renderer *renderer, const char *file)
{
    use_variant(renderer, file, "");
}

/* Runs the current program with a thread for each pixel, and lets what follows see the result. */
void dispatch_pixels(int width, int height);
void dispatch_layers(int width, int height, int layers);

/* The same in work groups of SHADING_TILE_SIZE, for threads that differ much. */
void dispatch_small_tiles(int width, int height);

/* Zeroes the start of a buffer, a multiple of 16 bytes. It changes the program and a binding. */
void clear_buffer(const ombro_renderer *renderer, GLuint buffer, size_t bytes);

/* Of a pyramid of the picture's size, or of any, from its first level. */
void fill_levels(const ombro_renderer *renderer, GLuint pyramid);
void fill_pyramid(const ombro_renderer *renderer, GLuint pyramid, int width, int height);

/* Of the picture's size, with an alpha of 1. */
void copy_texture(const ombro_renderer *renderer, GLuint source, GLuint target);

/* Makes the backdrop a pyramid of the light so far, and binds it. */
void copy_to_backdrop(const ombro_renderer *renderer);

/* Copies the start of a buffer to the host, after all that is queued. */
ombro_status read_buffer(ombro_renderer *renderer, GLuint buffer, size_t size, void *values,
                         ombro_error *error);

/* output.c: runs a program that includes export.glsl, whose other inputs are bound, and copies
 * the layer to the host. */
ombro_status export_layer(ombro_renderer *renderer, int layer, size_t bytes, void *values,
                          ombro_error *error);

/* The same for the layer "glass_drop". */
ombro_status export_glass_drops(ombro_renderer *renderer, void *values, ombro_error *error);

/* Of the sensor, at so many bytes a pixel; it fails unless `values` have room for that. */
ombro_status size_layer(const ombro_renderer *renderer, const char *name, size_t pixel_bytes,
                        const void *values, size_t capacity_bytes, size_t *bytes,
                        ombro_error *error);

/* passes/antialias.c: puts the average of the frame's turn into the picture. */
void recall_average(const ombro_renderer *renderer);
