/* The debug views of render.view, and their legends. */
#pragma once

#include "render/layout.h"
#include "render/storage.h"

#include <jansson.h>
#include <ombro/render.h>

typedef struct Views {
    GLuint tallies;               /* a ViewTallies; zero until a view is wanted */
    Table grid_nodes, grid_cells; /* likewise; the root is the first node */
    size_t grid_node_count, grid_cell_count;
} Views;

/* Sets the frame's view, and makes what that needs. */
ombro_status views_fit(ombro_renderer *renderer, ombro_error *error);
void views_destroy(Views *views);

/* Adds the last picture's counts to an object: those of ripples, and of a debug view. */
ombro_status views_report(ombro_renderer *renderer, json_t *counts, ombro_error *error);

/* Writes the legend of a debug view into the picture. It waits for the counts. */
ombro_status legend_draw(ombro_renderer *renderer, ombro_error *error);
