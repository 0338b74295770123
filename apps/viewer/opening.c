/* Going from one world to the next. The open one runs until the next is ready, and goes on if that
 * fails. */
#include "apps/viewer/state.h"

void cancel_opening(Viewer *viewer)
{
    if (viewer->load)
        viewer->load->is_cancelled = true;
    load_destroy(viewer->next_load);
    viewer->next_load = NULL;
    viewer->is_panel_stale = true;
}

static void queue(Viewer *viewer, LoadKind kind, const char *name, ombro_scene *scene)
{
    cancel_opening(viewer);
    viewer->shows_message = false;
    viewer->next_load = load_create(kind, name, scene, &viewer->options->world,
                                    ombro_world_steps(viewer->session.world));
    if (!viewer->next_load)
        tell(viewer, TONE_FAILURE, "out of host memory");
}

void open_source(Viewer *viewer, const char *name)
{
    queue(viewer, LOAD_OPEN, name, NULL);
}

void restart(Viewer *viewer)
{
    ombro_error error;
    ombro_scene *scene = NULL;
    /* A snapshot's or trace's scene is resolved anyway, and only the world knows a replay's edits.
     */
    if (succeeds(viewer,
                 edited_scene(viewer, viewer->session.source != OMBRO_SOURCE_SCENE, &scene, &error),
                 &error))
        queue(viewer, LOAD_RESTART, viewer->session.name, scene);
}

void run_on(Viewer *viewer)
{
    ombro_error error;
    ombro_scene *scene = NULL;
    clock_pause(viewer, true);
    if (succeeds(viewer, ombro_scene_copy(viewer->session.scene, &scene, &error), &error))
        queue(viewer, LOAD_RUN_ON, viewer->session.name, scene);
}

const Load *opening(const Viewer *viewer)
{
    return viewer->next_load                             ? viewer->next_load
           : viewer->load && !viewer->load->is_cancelled ? viewer->load
                                                         : NULL;
}

void begin_session(Viewer *viewer, bool keeps_view)
{
    ombro_world *world = viewer->session.world;
    viewer->notes_said = viewer->frame = 0;
    json_object_clear(viewer->looks);
    follow_end(viewer);
    track_stop_listening(&viewer->listening.track);
    measures_clear(&viewer->measures);
    pace_jump(&viewer->pace, ombro_world_time_s(world));

    /* A speed that the user has chosen stays among scenes that run alike. */
    const double usual_speed = world_number(world, "render.speed");
    if (usual_speed != viewer->pace.usual_speed && viewer->options->speed == 0)
        viewer->pace.speed = usual_speed;
    viewer->pace.usual_speed = usual_speed;

    if (keeps_view)
        take_lens(viewer);
    else
        go_to_camera(viewer, 0);
    suggest_paths(viewer);
}

static ombro_status adopt(Viewer *viewer, Load *load, ombro_error *error)
{
    if (!succeeds(viewer, picture_start(viewer, load->session.world, error), error))
        return picture_start(viewer, viewer->session.world, error);
    stop_trace(viewer);
    stop_film(viewer);
    const Session before = viewer->session;
    viewer->session = load->session;
    load->session = before;
    forget_waiting(viewer);
    begin_session(viewer, load->kind != LOAD_OPEN);
    const ombro_replay_progress *replay = ombro_world_replay_progress(viewer->session.world);
    if (load->kind == LOAD_RUN_ON && replay->difference_s >= 0)
        tell(viewer, TONE_FAILURE,
             "this run has differed from the trace since %g s; its models or Ombro's version have "
             "changed",
             replay->difference_s);
    else if (load->kind == LOAD_RUN_ON)
        tell(viewer, TONE_NEWS, "the run is made again up to %g s, and matches the trace",
             viewer->pace.time_s);
    return OMBRO_OK;
}

ombro_status finish_opening(Viewer *viewer, ombro_error *error)
{
    Load *load = viewer->load;
    ombro_status status = OMBRO_OK;
    if (load && load->is_done) {
        if (!load->is_cancelled && succeeds(viewer, load->status, &load->error))
            status = adopt(viewer, load, error);
        load_destroy(load);
        viewer->load = NULL;
        viewer->is_panel_stale = true;
    }
    if (viewer->abandoned && viewer->abandoned->is_done) {
        load_destroy(viewer->abandoned);
        viewer->abandoned = NULL;
    }
    /* For the sake of memory, no more than two worlds are being made. */
    if (viewer->load && viewer->load->is_cancelled && !viewer->abandoned) {
        viewer->abandoned = viewer->load;
        viewer->load = NULL;
    }
    if (!viewer->load && viewer->next_load) {
        viewer->load = viewer->next_load;
        viewer->next_load = NULL;
        load_start(viewer->load);
    }
    return status;
}
