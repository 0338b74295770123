/* A small world, a renderer and its last picture, for the renderer's tests. */
#pragma once

#include "apps/validate/probes/world.h"
#include "tests/support/check.h"

#include <ombro/render.h>
#include <stdbool.h>

/* The camera stands at the origin and looks along -z. */
enum { WIDTH = 241, HEIGHT = 161, PIXELS = WIDTH * HEIGHT, MID_X = WIDTH / 2, MID_Y = HEIGHT / 2 };
#define FOCAL_PX 200.0

/* 600 cd/m2 from every direction. */
#define EVEN_SKY \
    "sky: {luminance_cd_m2: [600, 600, 600], horizon_cd_m2: [600, 600, 600], ground_albedo: 1}\n"

typedef struct Studio {
    ombro_world *world;
    ombro_renderer *renderer;
    ombro_view view;
    uint8_t color[HEIGHT][WIDTH][4];
    float luminance[HEIGHT][WIDTH][3], depth[HEIGHT][WIDTH], opacity[HEIGHT][WIDTH];
    float water[HEIGHT][WIDTH];
    float wetness[HEIGHT][WIDTH][3], water_depth[HEIGHT][WIDTH];
} Studio;

/* `scene` is YAML. Where it is silent the world is dark and dry, with ground.water off and no
 * glare, in a box of 60 m, and 1200 cd/m2 is about white. render.quality is plain. */
Studio *studio_open(const char *scene);

/* The same, from a format. */
Studio *studio_openf(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The same, for a scene as it stands. Takes over the world. */
Studio *studio_for_world(ombro_world *world, uint32_t renderer_flags);

/* Fails if OpenGL has complained. */
void studio_close(Studio *studio);

void studio_set(Studio *studio, const char *key, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void studio_add_drop(Studio *studio, const double position_m[3], const double velocity_m_s[3],
                     double diameter_m);

/* A spherical cap on a face of a pane. */
void studio_add_cap(Studio *studio, const char *name, uint32_t side, double x_m, double y_m,
                    double radius_m, double angle_deg);

void studio_zoom(Studio *studio, double focal_px);

void studio_step(Studio *studio, int count);

/* Draws, and reads every layer. */
void studio_shoot(Studio *studio);

/* Draws, and gives the middle pixel's green luminance. */
double studio_middle(Studio *studio);

/* Over a rectangle, of green. */
double studio_mean(const Studio *studio, int left, int top, int width, int height);

/* A number in the renderer's report. */
double studio_count(const Studio *studio, const char *key);

bool studio_is_software(const Studio *studio);

void studio_look(Studio *studio, const double position_m[3], const double look_at_m[3]);

/* A path in a folder that goes when the program ends. It lasts until the next call. */
const char *scratch_path(const char *name);

/* In pixels. */
double studio_covered_area(const Studio *studio);
double studio_wet_area(const Studio *studio);

/* Of one channel, over the picture. */
double studio_total_luminance(const Studio *studio, int channel);

/* The direction through a pixel's centre, with z = -1. */
void pixel_ray(int x, int y, double ray[3]);

void skip_unless_slow(void);

/* Whether there is OpenGL to test; says why not. */
bool can_draw(void);
