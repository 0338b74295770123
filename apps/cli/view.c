/* ombro view: the interactive window. */
#include "apps/cli/graphics.h"
#include "apps/viewer/viewer.h"

#include <math.h>

static int run(const Arguments *arguments)
{
    ViewerOptions options = {.name = operand(arguments, 0) ? operand(arguments, 0) : "street",
                             .camera = option_text(arguments, "--camera"),
                             .renderer_flags = renderer_flags(arguments),
                             .end_s = INFINITY,
                             .starts_paused = option_text(arguments, "--paused") != NULL,
                             .prints_json = option_text(arguments, "--json") != NULL};
    if (!option_size(arguments, "--size", &options.width, &options.height))
        return EXIT_BAD_INPUT;
    ombro_scene *scene = NULL;
    ombro_world *world = NULL;
    Viewer *viewer = NULL;
    /* The window comes before the world, which takes longer to make than a display to miss. */
    int status = open_scene(arguments, &scene);
    status = status ? status : viewer_open(&options, &viewer);
    status = status ? status : create_world(arguments, scene, &world);
    ombro_scene_destroy(scene);
    if (status == EXIT_DONE && option_text(arguments, "--duration"))
        options.end_s = ombro_world_time_s(world) + world_number(world, "sim.duration_s");
    status = status ? status : viewer_run(viewer, world);
    if (status == EXIT_DONE)
        warn_of_shortages(world);
    viewer_close(viewer);
    ombro_world_destroy(world);
    return status;
}

static const Option options[] = {
    {"--size", "WxH", "of the window (default 1280x720, or 800x450 where OpenGL is software)",
     NULL},
    {"--paused", NULL, "start paused", NULL},
    DRAWING_OPTIONS,
    {0},
};

const Command view_command = {
    .name = "view",
    .operands = "[SCENE]",
    .summary = "interactive window",
    .details =
        "H shows the keys. With --duration the window closes after that simulated time.\n\n"
        "Examples:\n"
        "  ombro view\n"
        "  ombro view house.glb --set rain.rate_mm_h=80 --set 'wind.velocity_m_s=[5, 0, 0]'\n",
    .options = options,
    .max_operands = 1,
    .makes_world = true,
    .run = run,
};
