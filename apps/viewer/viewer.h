/* The interactive window. Each function prints its failure and returns an exit status. */
#pragma once

#include "apps/viewer/session.h"

#include <ombro/render.h>

#define MIN_SCALE 0.5f
#define MAX_SCALE 4.0f

typedef struct ViewerOptions {
    const char *camera; /* NULL for the first */
    int width, height;  /* of the picture; 0 for what suits the machine */
    double scale;       /* of the panel; 0 for the display's */
    double fps;         /* 0 to follow the wall clock */
    double speed;       /* 0 for the scene's */
    uint32_t renderer_flags;
    ombro_world_options world; /* for the worlds that are opened later */
    double end_s;              /* the simulated time at which the window closes */
    bool starts_paused, starts_muted, hides_panel, prints_json, describes;
} ViewerOptions;

typedef struct Viewer Viewer;

/* Makes the window, still hidden. `options` must last as long as the viewer. */
int viewer_open(const ViewerOptions *options, Viewer **viewer);

/* Takes over the session, and shows it until the window closes. */
int viewer_run(Viewer *viewer, Session *session);

/* Accepts NULL. If a world is still being made, this ends the program with `status`, since that
 * cannot be interrupted. */
void viewer_close(Viewer *viewer, int status);
