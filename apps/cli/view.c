/* ombro view: the interactive window. */
#include "apps/cli/graphics.h"
#include "apps/viewer/viewer.h"

#include <math.h>
#include <stdio.h>

static bool read_options(const Arguments *arguments, ViewerOptions *options)
{
    *options = (ViewerOptions){.camera = option_text(arguments, "--camera"),
                               .renderer_flags = renderer_flags(arguments),
                               .end_s = INFINITY,
                               .starts_paused = option_text(arguments, "--paused") != NULL,
                               .starts_muted = option_text(arguments, "--mute") != NULL,
                               .hides_panel = option_text(arguments, "--no-panel") != NULL,
                               .prints_json = option_text(arguments, "--json") != NULL,
                               .describes = option_text(arguments, "--describe") != NULL};
    return option_size(arguments, "--size", &options->width, &options->height) &&
           option_number(arguments, "--scale", MIN_SCALE, MAX_SCALE, &options->scale) &&
           read_film_rate(arguments, &options->fps, &options->speed) &&
           read_world_options(arguments, &options->world) == EXIT_DONE;
}

static int run(const Arguments *arguments)
{
    ViewerOptions options;
    if (!read_options(arguments, &options))
        return EXIT_BAD_INPUT;
    Session session = {0};
    snprintf(session.name, sizeof session.name, "%s",
             operand(arguments, 0) ? operand(arguments, 0) : "street");
    session.source = ombro_source_of(session.name);
    Viewer *viewer = NULL;
    ombro_error error;
    /* The window comes before the world, which takes longer to make than a display to miss. */
    int status = open_scene(arguments, &session.scene);
    status = status ? status : viewer_open(&options, &viewer);
    status = status ? status : create_world(arguments, session.scene, &session.world);
    if (status == EXIT_DONE && session.source == OMBRO_SOURCE_TRACE)
        status = exit_status(session_show_trace(&session, &error), &error);
    if (status == EXIT_DONE && option_text(arguments, "--duration"))
        options.end_s =
            ombro_world_time_s(session.world) + world_number(session.world, "sim.duration_s");
    status = status ? status : viewer_run(viewer, &session);
    viewer_close(viewer, status);
    session_close(&session);
    return status;
}

static const Option options[] = {
    {"--size", "WxH", "of the picture (default 1280x720, or 800x450 where OpenGL is software)",
     NULL},
    {"--paused", NULL, "start paused", NULL},
    {"--mute", NULL, "start without sound", NULL},
    {"--speed", "FACTOR",
     "simulated seconds in a second; 0.1 is slow motion (default render.speed)", NULL},
    {"--fps", "N", "count a second as N pictures, however long they take", NULL},
    {"--no-panel", NULL, "start with the panel hidden", NULL},
    {"--scale", "FACTOR", "size of the panel and its text (default: the display's)", NULL},
    {"--describe", NULL, "print a line of JSON for each frame: the state and every control", NULL},
    DRAWING_OPTIONS,
    {0},
};

const Command view_command = {
    .name = "view",
    .operands = "[SCENE]",
    .summary = "Open an interactive window",
    .details =
        "H shows the keys, and Tab hides the panel. A trace is played, frame by frame.\n"
        "With --duration the window closes after that simulated time.\n\n"
        "Examples:\n"
        "  ombro view\n"
        "  ombro view house.glb --set rain.rate_mm_h=80 --set 'wind.velocity_m_s=[5, 0, 0]'\n"
        "  ombro view pond --speed 0.05\n"
        "  ombro view shelter.vtkhdf\n",
    .options = options,
    .max_operands = 1,
    .makes_world = true,
    .run = run,
};
