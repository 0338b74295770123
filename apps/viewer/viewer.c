/* The window and its loop. */
#include "apps/viewer/state.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WIDTH = 1280, HEIGHT = 720, SOFTWARE_WIDTH = 800, SOFTWARE_HEIGHT = 450 };

/* Steps get as long as drawing took, within these limits, before the clock slows. */
static const double MIN_STEP_BUDGET_S = 1.0 / 30, MAX_STEP_BUDGET_S = 0.15;

/* Software OpenGL that takes longer than this for a picture draws moving ones at half the size. */
static const double MAX_FULL_DRAWING_S = 0.5;

/* How long to sleep when there is nothing to draw. */
static const double IDLE_S = 1.0 / 30;

static const double TITLE_INTERVAL_S = 0.2;

static int refuse_window(const char *cause, const char *remedy)
{
    const char *detail = NULL;
    glfwGetError(&detail);
    say("%s (%s); %s, or write a picture with `ombro render --out rain.png`", cause,
        detail ? detail : "GLFW gave no reason", remedy);
    return EXIT_BAD_INPUT;
}

int viewer_open(const ViewerOptions *options, Viewer **viewer)
{
    Viewer *made = *viewer = calloc(1, sizeof *made);
    if (!made) {
        say("out of host memory");
        return EXIT_FAILED;
    }
    *made = (Viewer){.options = options,
                     .pace.is_paused = options->starts_paused,
                     .screenshots = json_array(),
                     .is_stale = true};
    if (!glfwInit())
        return refuse_window("there is no display to open a window on", "run it on a desktop");
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_DEBUG_CONTEXT, (options->renderer_flags & OMBRO_RENDER_DEBUG) != 0);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_ALPHA_BITS, 0);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    made->window =
        glfwCreateWindow(options->width ? options->width : WIDTH,
                         options->height ? options->height : HEIGHT, "Ombro", NULL, NULL);
    if (!made->window)
        return refuse_window("this display has no OpenGL 4.5", "install the GPU's graphics driver");
    glfwMakeContextCurrent(made->window);
    glfwSwapInterval(1);
    return EXIT_DONE;
}

void viewer_close(Viewer *viewer)
{
    if (!viewer)
        return;
    help_card_destroy(&viewer->help);
    ombro_renderer_destroy(viewer->renderer);
    glfwTerminate();
    json_decref(viewer->screenshots);
    free(viewer);
}

/* Only where the user has not chosen. */
static void spare_software(Viewer *viewer)
{
    viewer->may_coarsen = !viewer->options->width;
    if (!viewer->options->width)
        glfwSetWindowSize(viewer->window, SOFTWARE_WIDTH, SOFTWARE_HEIGHT);
    double samples = 0;
    if (ombro_scene_get_numbers(ombro_world_scene(viewer->world), "render.samples", &samples, 1,
                                NULL) != OMBRO_OK)
        ombro_world_set(viewer->world, "render.samples", "1", NULL);
}

static int start(Viewer *viewer)
{
    const ViewerOptions *options = viewer->options;
    ombro_error error;
    viewer->view.size = sizeof viewer->view;
    int status = exit_status(
        ombro_view_from_camera(viewer->world, options->camera, &viewer->view, &error), &error);
    status = status ? status
                    : create_renderer(viewer->world,
                                      options->renderer_flags | OMBRO_RENDER_CURRENT_CONTEXT,
                                      &viewer->renderer);
    if (status != EXIT_DONE)
        return status;
    const ombro_scene *scene = ombro_world_scene(viewer->world);
    while (options->camera &&
           strcmp(options->camera, ombro_scene_item_name(scene, "cameras", viewer->camera_index)) !=
               0)
        viewer->camera_index++;
    json_t *report = renderer_report(viewer->renderer);
    if (json_is_true(json_object_get(report, "software")))
        spare_software(viewer);
    json_decref(report);
    /* For the help card. The renderer has found that it works. */
    glewInit();
    controls_attach(viewer);
    glfwShowWindow(viewer->window);
    return EXIT_DONE;
}

static void read_wind(const Viewer *viewer, double wind_m_s[3])
{
    ombro_scene_get_numbers(ombro_world_scene(viewer->world), "wind.velocity_m_s", wind_m_s, 3,
                            NULL);
}

static void show_title(const Viewer *viewer)
{
    const Pace *pace = &viewer->pace;
    const char *slash = strrchr(viewer->options->name, '/');
    double wind_m_s[3] = {0};
    read_wind(viewer, wind_m_s);
    char state[64] = "starting", title[512];
    if (pace->is_paused)
        snprintf(state, sizeof state, "paused");
    else if (pace_is_slowed(pace))
        snprintf(state, sizeof state, "%.1f fps, slowed to %.2g x", pace->frames_per_s,
                 pace->speed);
    else if (pace->frames_per_s > 0)
        snprintf(state, sizeof state, "%.0f fps", pace->frames_per_s);
    const int decimals = (int)fmax(2, ceil(-log10(world_number(viewer->world, "sim.dt_s")) - 1e-9));
    snprintf(title, sizeof title,
             "Ombro: %.255s | %.*f s | %g mm/h | wind %g, %g, %g m/s | %s | H for keys",
             slash ? slash + 1 : viewer->options->name, decimals, pace->time_s,
             world_number(viewer->world, "rain.rate_mm_h"), wind_m_s[0], wind_m_s[1], wind_m_s[2],
             state);
    glfwSetWindowTitle(viewer->window, title);
}

/* Takes the first free name. A failure leaves the window open. */
static void save_screenshot(Viewer *viewer)
{
    char path[32];
    int number = 0;
    do
        snprintf(path, sizeof path, "ombro_%04d.png", ++number);
    while (access(path, F_OK) == 0);
    ombro_error error;
    if (exit_status(ombro_renderer_save(viewer->renderer, path, 0, &error), &error) != EXIT_DONE)
        return;
    say("wrote %s", path);
    json_array_append_new(viewer->screenshots, json_string(path));
}

static ombro_status draw(Viewer *viewer, ombro_error *error)
{
    ombro_view *view = &viewer->view;
    view->lag_s = fmax(ombro_world_time_s(viewer->world) - viewer->pace.time_s, 0);
    ombro_view drawn = *view;
    if (viewer->is_coarse && !viewer->wants_screenshot &&
        (!viewer->pace.is_paused || viewer->drag != DRAG_NONE)) {
        drawn.width = (view->width + 1) / 2;
        drawn.height = (view->height + 1) / 2;
    }
    ombro_status status = ombro_renderer_draw(viewer->renderer, &drawn, error);
    status = status ? status
                    : ombro_renderer_present(viewer->renderer, 0, view->width, view->height, error);
    if (status != OMBRO_OK)
        return status;
    if (viewer->shows_help)
        help_card_draw(&viewer->help, view->width, view->height);
    glfwSwapBuffers(viewer->window);
    if (viewer->wants_screenshot)
        save_screenshot(viewer);
    viewer->frames += 1;
    viewer->is_stale = viewer->wants_screenshot = false;
    return OMBRO_OK;
}

/* Follows the window's size. False while there is nothing to draw on. */
static bool fit_view(Viewer *viewer)
{
    int width = 0, height = 0;
    glfwGetFramebufferSize(viewer->window, &width, &height);
    viewer->is_stale |= width != viewer->view.width || height != viewer->view.height;
    viewer->view.width = width;
    viewer->view.height = height;
    return width > 0 && height > 0 && !glfwGetWindowAttrib(viewer->window, GLFW_ICONIFIED);
}

static bool is_over(const Viewer *viewer)
{
    return glfwWindowShouldClose(viewer->window) || was_interrupted() ||
           viewer->pace.time_s >= viewer->options->end_s;
}

/* The first pictures include compiling the shaders. */
static void consider_coarsening(Viewer *viewer, double drawing_s)
{
    if (!viewer->may_coarsen || viewer->is_coarse || viewer->frames <= 2 ||
        drawing_s <= MAX_FULL_DRAWING_S)
        return;
    viewer->is_coarse = true;
    say("drawing is slow, so moving pictures have half the size; pause for a sharp one, or give "
        "--size");
}

static void say_slowed(const Viewer *viewer)
{
    size_t drops = 0;
    ombro_world_read(viewer->world, "glass_drops.id", NULL, 0, &drops, NULL);
    say("this machine cannot keep up, so the clock runs slower, as the title shows; a smaller "
        "window or a lower sim.max_particles%s is faster",
        drops > 0 ? " or glass.max_particles" : "");
}

static ombro_status loop(Viewer *viewer, ombro_error *error)
{
    Pace *pace = &viewer->pace;
    double previous_s = clock_s(), drawing_s = 0, titled_s = -INFINITY;
    bool has_said_slowed = false, is_idle = false;
    ombro_status status = OMBRO_OK;
    do {
        if (is_idle)
            glfwWaitEventsTimeout(IDLE_S);
        else
            glfwPollEvents();
        const double now_s = clock_s(), elapsed_s = now_s - previous_s;
        previous_s = now_s;
        controls_fly(viewer, elapsed_s);
        const double budget_s = fmin(fmax(drawing_s, MIN_STEP_BUDGET_S), MAX_STEP_BUDGET_S);
        status =
            pace_advance(pace, viewer->world, elapsed_s, budget_s, viewer->options->end_s, error);
        is_idle = !fit_view(viewer) || (pace->is_paused && !viewer->is_stale);
        const bool needs_title =
            viewer->is_stale || (!pace->is_paused && now_s > titled_s + TITLE_INTERVAL_S);
        if (status == OMBRO_OK && !is_idle) {
            const double started_s = clock_s();
            status = draw(viewer, error);
            drawing_s = clock_s() - started_s;
            consider_coarsening(viewer, drawing_s);
        }
        if (needs_title) {
            show_title(viewer);
            titled_s = now_s;
        }
        say_renderer_notes(viewer->renderer, &viewer->notes_said);
        if (pace_is_slowed(pace) && !has_said_slowed) {
            say_slowed(viewer);
            has_said_slowed = true;
        }
    } while (status == OMBRO_OK && !is_over(viewer));
    return status;
}

static json_t *vector_json(const double vector[3])
{
    return json_pack("[fff]", vector[0], vector[1], vector[2]);
}

static int print_result(Viewer *viewer)
{
    ombro_error error;
    char *text = NULL;
    const int status = exit_status(ombro_world_report(viewer->world, &text, &error), &error);
    if (status != EXIT_DONE)
        return status;
    json_t *result = adopt_json(text);
    const ombro_view *view = &viewer->view;
    json_object_set_new(
        result, "viewer",
        json_pack("{sI sO si si so so so?}", "frames", (json_int_t)viewer->frames, "screenshots",
                  viewer->screenshots, "width", view->width, "height", view->height, "position_m",
                  vector_json(view->position_m), "look_at_m", vector_json(view->look_at_m),
                  "graphics", renderer_report(viewer->renderer)));
    print_json(result);
    return EXIT_DONE;
}

int viewer_run(Viewer *viewer, ombro_world *world)
{
    viewer->world = world;
    viewer->pace.time_s = ombro_world_time_s(world);
    int status = start(viewer);
    if (status != EXIT_DONE)
        return status;
    catch_interrupts();
    ombro_error error;
    status = exit_status(loop(viewer, &error), &error);
    return status == EXIT_DONE && viewer->options->prints_json ? print_result(viewer) : status;
}
