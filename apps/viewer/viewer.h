/* The interactive window. Each function prints its failure and returns an exit status. */
#pragma once

#include <ombro/render.h>

#include <stdbool.h>

typedef struct ViewerOptions {
    const char *name;   /* of the scene, for the title */
    const char *camera; /* NULL for the first */
    int width, height;  /* 0 for what suits the machine */
    uint32_t renderer_flags;
    double end_s; /* the simulated time at which the window closes */
    bool starts_paused, prints_json;
} ViewerOptions;

typedef struct Viewer Viewer;

/* Makes the window, still hidden. `options` must last as long as the viewer. */
int viewer_open(const ViewerOptions *options, Viewer **viewer);

/* Shows the world until the window closes. */
int viewer_run(Viewer *viewer, ombro_world *world);

/* Call it before the world is destroyed. Accepts NULL. */
void viewer_close(Viewer *viewer);
