/* The renderer as the commands use it, and its part in `doctor` and `bench`. */
#include "apps/cli/graphics.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WARM_UP_FRAMES = 3 };

bool read_film_rate(const Arguments *arguments, double *fps, double *speed)
{
    return option_number(arguments, "--fps", MIN_FPS, MAX_FPS, fps) &&
           option_number(arguments, "--speed", MIN_SPEED, MAX_SPEED, speed);
}

uint32_t renderer_flags(const Arguments *arguments)
{
    return (option_text(arguments, "--no-interop") ? OMBRO_RENDER_NO_INTEROP : 0) |
           (option_text(arguments, "--gl-debug") ? OMBRO_RENDER_DEBUG : 0);
}

int create_renderer(ombro_world *world, uint32_t flags, ombro_renderer **renderer)
{
    const ombro_renderer_options options = {sizeof options, flags};
    ombro_error error;
    return exit_status(ombro_renderer_create(world, &options, renderer, &error), &error);
}

void say_renderer_notes(const ombro_renderer *renderer, size_t *said)
{
    for (const char *note = NULL; (note = ombro_renderer_note(renderer, *said)); ++*said)
        say("%s", note);
}

json_t *renderer_report(ombro_renderer *renderer)
{
    ombro_error error;
    char *text = NULL;
    if (exit_status(ombro_renderer_report(renderer, &text, &error), &error) != EXIT_DONE)
        return NULL;
    return adopt_json(text);
}

uint64_t steps_for_time(const ombro_world *world, double time_s)
{
    /* 0.07 / 0.01 is just over 7. */
    const double rounding = 1e-7;
    return (uint64_t)fmax(ceil(time_s / world_number(world, "sim.dt_s") - rounding), 0);
}

/* ---- doctor ---- */

/* Draws a small shower, so that the answer is what `render` would get. */
static ombro_status try_drawing(const ombro_world_options *options, char **report, bool *has_cuda,
                                ombro_error *error)
{
    static const char text[] = "domain: {min_m: [-1, 0, -1], max_m: [1, 1, 1]}\n"
                               "sim: {max_particles: 20000}\n";
    ombro_scene *scene = NULL;
    ombro_world *world = NULL;
    ombro_renderer *renderer = NULL;
    ombro_view view = {.size = sizeof view, .width = 64, .height = 64};
    char *facts = NULL;
    ombro_status status = ombro_scene_parse(text, &scene, error);
    status = status ? status : ombro_world_create(scene, options, &world, error);
    status = status ? status : ombro_world_report(world, &facts, error);
    status = status ? status : ombro_renderer_create(world, NULL, &renderer, error);
    status = status ? status : ombro_view_from_camera(world, NULL, &view, error);
    status = status ? status : ombro_renderer_draw(renderer, &view, error);
    status = status ? status : ombro_renderer_report(renderer, report, error);
    if (facts) {
        json_t *parsed = adopt_json(facts);
        const char *backend = json_string_value(json_object_get(parsed, "backend"));
        *has_cuda = backend && strcmp(backend, "cuda") == 0;
        json_decref(parsed);
    }
    ombro_renderer_destroy(renderer);
    ombro_world_destroy(world);
    ombro_scene_destroy(scene);
    return status;
}

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);
    return value && value[0];
}

static void advise(json_t *graphics, const char *sentence)
{
    json_array_append_new(json_object_get(graphics, "advice"), json_string(sentence));
}

json_t *describe_graphics(const Arguments *arguments)
{
    ombro_world_options options = {.size = sizeof options};
    read_world_options(arguments, &options);
    ombro_error error;
    char *report = NULL;
    bool has_cuda = false;
    const bool is_available = try_drawing(&options, &report, &has_cuda, &error) == OMBRO_OK;
    const bool has_display = is_set("DISPLAY") || is_set("WAYLAND_DISPLAY");
    json_t *graphics =
        json_pack("{sb ss ss sb sb sb s[]}", "available", is_available, "renderer", "", "version",
                  "", "software", false, "interop", false, "display", has_display, "advice");
    if (!is_available) {
        advise(graphics, error.message);
        return graphics;
    }
    json_t *found = adopt_json(report);
    json_object_update_existing(graphics, found);
    json_decref(found);
    if (is_so(graphics, "software"))
        advise(graphics, "OpenGL runs in software. If the machine has a GPU, install its graphics "
                         "driver; in a container, set NVIDIA_DRIVER_CAPABILITIES=all.");
    if (has_cuda && !is_so(graphics, "interop"))
        advise(graphics, "Drops reach OpenGL through the host, which is slower. Interop needs "
                         "NVIDIA's OpenGL on the GPU that runs CUDA; WSL2 has none.");
    if (!has_display)
        advise(graphics,
               "There is no display, so `ombro view` cannot open; `ombro render` needs none.");
    return graphics;
}

/* ---- bench ---- */

static int check_rain_shows(ombro_renderer *renderer, const ombro_view *view)
{
    const size_t count = (size_t)view->width * (size_t)view->height;
    float *opacity = calloc(count, sizeof *opacity);
    ombro_error error;
    int status = exit_status(
        ombro_renderer_read(renderer, "rain_opacity", opacity, count * sizeof *opacity, &error),
        &error);
    double sum = 0;
    for (size_t i = 0; status == EXIT_DONE && i < count; i++)
        sum += opacity[i];
    free(opacity);
    if (status == EXIT_DONE && !(sum > 0)) {
        say("the picture shows no rain, so its time would mean nothing; aim the camera at the "
            "rain");
        status = EXIT_FAILED;
    }
    return status;
}

static int draw_and_wait(ombro_renderer *renderer, const ombro_view *view)
{
    ombro_error error;
    const ombro_status status = ombro_renderer_draw(renderer, view, &error);
    return exit_status(status ? status : ombro_renderer_wait(renderer, &error), &error);
}

static int step_to(ombro_world *world, double time_s, ombro_view *view)
{
    ombro_error error;
    ombro_status status = OMBRO_OK;
    while (status == OMBRO_OK && ombro_world_steps(world) < steps_for_time(world, time_s))
        status = ombro_world_step(world, &error);
    view->lag_s = fmax(ombro_world_time_s(world) - time_s, 0);
    status = status ? status : ombro_view_from_camera(world, NULL, view, &error);
    return exit_status(status, &error);
}

static int time_frame(ombro_world *world, double due_s, ombro_renderer *renderer, ombro_view *view,
                      json_t *result)
{
    const double started_s = clock_s();
    int status = step_to(world, due_s, view);
    status = status ? status : draw_and_wait(renderer, view);
    if (status != EXIT_DONE)
        return status;
    json_array_append_new(json_object_get(result, "frame_s"), json_real(clock_s() - started_s));
    json_t *report = renderer_report(renderer);
    if (!report)
        return EXIT_FAILED;
    json_t *lists = json_object_get(result, "passes_s"), *time_s = NULL;
    const char *pass = NULL;
    json_object_foreach(json_object_get(report, "passes_s"), pass, time_s)
    {
        if (!json_object_get(lists, pass))
            json_object_set_new(lists, pass, json_array());
        json_array_append(json_object_get(lists, pass), time_s);
    }
    json_object_del(report, "passes_s");
    json_object_del(report, "presets");
    json_object_update(result, report);
    json_decref(report);
    return EXIT_DONE;
}

int time_drawing(ombro_world *world, int width, int height, double interval_s, int count,
                 json_t **result)
{
    const double start_s = ombro_world_time_s(world);
    ombro_view view = {
        .size = sizeof view, .flags = OMBRO_VIEW_CONTINUED, .width = width, .height = height};
    ombro_renderer *renderer = NULL;
    ombro_error error;
    int status = exit_status(ombro_view_from_camera(world, NULL, &view, &error), &error);
    status = status ? status : create_renderer(world, 0, &renderer);
    for (int i = 0; i < WARM_UP_FRAMES && status == EXIT_DONE; i++)
        status = draw_and_wait(renderer, &view);
    status = status ? status : check_rain_shows(renderer, &view);
    *result = json_pack("{s[] s{}}", "frame_s", "passes_s");
    for (int i = 0; i < count && status == EXIT_DONE; i++)
        status = time_frame(world, start_s + (i + 1) * interval_s, renderer, &view, *result);
    ombro_renderer_destroy(renderer);
    if (status != EXIT_DONE) {
        json_decref(*result);
        *result = NULL;
    }
    return status;
}
