/* What the viewer's files share. */
#pragma once

#include <GL/glew.h>

#include "apps/cli/graphics.h"
#include "apps/viewer/pace.h"
#include "apps/viewer/viewer.h"

#include <GLFW/glfw3.h>

/* The table of keys, drawn once into a framebuffer. */
typedef struct HelpCard {
    GLuint texture, framebuffer;
    int height;
} HelpCard;

struct Viewer {
    const ViewerOptions *options;
    GLFWwindow *window;
    ombro_world *world;
    ombro_renderer *renderer;
    ombro_view view;
    size_t camera_index, notes_said;
    Pace pace;
    HelpCard help;
    double cursor[2];
    enum { DRAG_NONE, DRAG_ORBIT, DRAG_LOOK, DRAG_PAN } drag;
    uint64_t frames;
    json_t *screenshots;
    bool is_stale; /* whether the window needs a new picture even if time stands still */
    bool may_coarsen, is_coarse; /* whether moving pictures may be, and are, of half the size */
    bool shows_help, wants_screenshot;
};

/* ---- controls.c ---- */

typedef struct KeyHelp {
    const char *keys, *action;
} KeyHelp;

/* Ends with NULL keys. */
extern const KeyHelp key_help[];

void controls_attach(Viewer *viewer);

/* Flies by the keys that are held. */
void controls_fly(Viewer *viewer, double elapsed_s);

/* ---- help_card.c ---- */

void help_card_draw(HelpCard *card, int window_width, int window_height);
void help_card_destroy(HelpCard *card);
