/* The viewer's life and its loop. */
#include "apps/viewer/state.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Steps get this share of the time that drawing took, within these limits, before the clock slows.
 */
static const double MIN_STEP_BUDGET_S = 1.0 / 30, MAX_STEP_BUDGET_S = 0.15, STEPPING_SHARE = 0.15;

/* How long to sleep when there is nothing to draw. */
static const double IDLE_S = 1.0 / 60;

/* Where a picture takes longer than this, the panel gets as long again to itself while it is in
 * use. */
static const double SLOW_PICTURE_S = 0.08, IN_USE_S = 0.25;

/* Tooltips, and times that count up, need the panel drawn again without an event. */
static const double TICK_S = 0.2;

static const double USUAL_FILM_FPS = 30;

/* Times on the wall clock. */
typedef struct Loop {
    double advanced_s, resting_until_s, shown_s, titled_s;
    bool is_idle, has_said_slowed;
} Loop;

int viewer_open(const ViewerOptions *options, Viewer **viewer)
{
    Viewer *made = *viewer = calloc(1, sizeof *made);
    if (!made) {
        say("out of host memory");
        return EXIT_FAILED;
    }
    made->options = options;
    made->pace = (Pace){.speed = options->speed, .is_paused = options->starts_paused};
    made->outputs.film_fps = options->fps > 0 ? options->fps : USUAL_FILM_FPS;
    made->outputs.screenshots = json_array();
    made->looks = json_object();
    made->waiting.edits = json_object();
    made->panel.is_hidden = options->hides_panel;
    speaker_prepare();
    return window_create(made);
}

void viewer_close(Viewer *viewer, int status)
{
    if (!viewer)
        return;
    cancel_opening(viewer);
    speaker_close(viewer->listening.speaker);
    track_stop_listening(&viewer->listening.track);
    if ((viewer->load && !viewer->load->is_done) ||
        (viewer->abandoned && !viewer->abandoned->is_done))
        _exit(fflush(stdout) == 0 ? status : EXIT_FAILED);
    load_destroy(viewer->load);
    load_destroy(viewer->abandoned);
    ui_stop();
    picture_stop(&viewer->picture);
    glfwTerminate();
    session_close(&viewer->session);
    measures_clear(&viewer->measures);
    ombro_scene_destroy(viewer->waiting.scene);
    json_decref(viewer->waiting.edits);
    json_decref(viewer->looks);
    json_decref(viewer->outputs.screenshots);
    free(viewer);
}

static ombro_status start(Viewer *viewer, ombro_error *error)
{
    const char *camera = viewer->options->camera;
    ombro_world *world = viewer->session.world;
    ombro_view view = {.size = sizeof view};
    ombro_status status = ombro_view_from_camera(world, camera, &view, error);
    status = status ? status : picture_start(viewer, world, error);
    if (status != OMBRO_OK)
        return status;
    /* The renderer has found that it works. */
    glewInit();
    if (!ui_start(viewer->window))
        return FAIL_MEMORY(error);
    forget_waiting(viewer);
    begin_session(viewer, false);
    go_to_camera(viewer, (size_t)view.camera - 1);
    collect_notes(viewer, true);
    listening_mute(viewer, viewer->options->starts_muted);
    input_attach(viewer);
    window_show(viewer);
    panel_lay_out(viewer, NULL);
    return picture_update(viewer, error);
}

static void say_slowed(Viewer *viewer)
{
    size_t drops = 0;
    ombro_world_read(viewer->session.world, "glass_drops.id", NULL, 0, &drops, NULL);
    tell(viewer, TONE_ASIDE,
         "this machine cannot keep up, so the clock runs slower; a smaller window or a lower "
         "sim.max_particles%s is faster",
         drops > 0 ? " or glass.max_particles" : "");
}

/* A picture or a plot that fails pauses the world, so that its cause can be mended in the panel. */
static void look(Viewer *viewer, double elapsed_s)
{
    ombro_error error;
    follow_move_camera(viewer, elapsed_s);
    ombro_status status = picture_update(viewer, &error);
    if (status != OMBRO_OK)
        stop_film(viewer);
    else if (!viewer->is_minimised)
        status = measures_take(&viewer->measures, viewer->session.world, viewer->picture.renderer,
                               viewer->pace.is_paused, &viewer->is_panel_stale, &error);
    viewer->pace.is_paused |= !succeeds(viewer, status, &error);
}

static ombro_status move_on(Viewer *viewer, Loop *loop, ombro_error *error)
{
    const double now_s = clock_s(), elapsed_s = now_s - loop->advanced_s;
    const double drawing_s = viewer->picture.drawing_s;
    const uint64_t pictures = viewer->picture.count;
    loop->is_idle =
        now_s < loop->resting_until_s && now_s < viewer->controls.last_in_panel_s + IN_USE_S;
    if (loop->is_idle)
        return OMBRO_OK;
    loop->advanced_s = now_s;
    controls_fly(viewer, elapsed_s);
    ombro_status status = clock_advance(
        viewer, elapsed_s,
        fmin(fmax(STEPPING_SHARE * drawing_s, MIN_STEP_BUDGET_S), MAX_STEP_BUDGET_S), error);
    status = status ? status : listening_play(viewer, elapsed_s, error);
    if (status != OMBRO_OK)
        return status;
    look(viewer, elapsed_s);
    const double taken_s = clock_s() - now_s;
    loop->resting_until_s = taken_s > SLOW_PICTURE_S ? now_s + 2 * taken_s : 0;
    loop->is_idle = viewer->picture.count == pictures && !clock_is_behind(viewer) &&
                    viewer->controls.count == 0 && taken_s < IDLE_S;
    if (pace_is_slowed(&viewer->pace) && viewer->pace.beat.fps == 0 && !viewer->pace.is_paused &&
        !loop->has_said_slowed) {
        say_slowed(viewer);
        loop->has_said_slowed = true;
    }
    return OMBRO_OK;
}

static bool needs_tick(const Viewer *viewer, const Loop *loop)
{
    const bool is_waiting = opening(viewer) || viewer->panel.has_passing_message ||
                            loop->shown_s < viewer->controls.last_s + UI_TIP_DELAY_S;
    return is_waiting && clock_s() > loop->shown_s + TICK_S;
}

static void show(Viewer *viewer, Loop *loop)
{
    collect_notes(viewer, false);
    if (!viewer->is_panel_stale && !needs_tick(viewer, loop))
        return;
    /* Whatever fits itself to its contents takes a layout to find their size. */
    if (viewer->pace.is_paused)
        panel_lay_out(viewer, NULL);
    json_t *items = viewer->options->describes ? json_object() : NULL;
    viewer->is_panel_stale = false;
    loop->shown_s = clock_s();
    panel_lay_out(viewer, items);
    if (!viewer->is_minimised) {
        picture_show(viewer);
        ui_render();
        glfwSwapBuffers(viewer->window);
    }
    if (viewer->pace.is_paused || loop->shown_s > loop->titled_s + TICK_S) {
        window_show_title(viewer);
        loop->titled_s = loop->shown_s;
    }
    if (items)
        print_description(viewer, items);
}

static bool is_over(const Viewer *viewer)
{
    return glfwWindowShouldClose(viewer->window) || was_interrupted() ||
           viewer->pace.time_s >= viewer->options->end_s;
}

static ombro_status run(Viewer *viewer, ombro_error *error)
{
    Loop loop = {.advanced_s = clock_s()};
    ombro_status status = OMBRO_OK;
    do {
        if (loop.is_idle)
            glfwWaitEventsTimeout(IDLE_S);
        else
            glfwPollEvents();
        window_measure(viewer);
        status = input_take(viewer, error);
        status = status ? status : finish_opening(viewer, error);
        status = status ? status : move_on(viewer, &loop, error);
        if (status == OMBRO_OK)
            show(viewer, &loop);
    } while (status == OMBRO_OK && !is_over(viewer));
    return status;
}

int viewer_run(Viewer *viewer, Session *session)
{
    viewer->session = *session;
    *session = (Session){0};
    ombro_error error;
    ombro_status status = start(viewer, &error);
    catch_interrupts();
    status = status ? status : run(viewer, &error);
    hold_interrupts();
    stop_trace(viewer);
    stop_film(viewer);
    if (status != OMBRO_OK)
        return exit_status(status, &error);
    warn_of_shortages(viewer->session.world);
    const int printed = viewer->options->prints_json ? print_result(viewer) : EXIT_DONE;
    return viewer->outputs.has_failed ? EXIT_FAILED : printed;
}
