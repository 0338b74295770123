/* The files that the viewer writes. A failure is told, and leaves the window open. */
#include "apps/viewer/state.h"

#include <stdio.h>
#include <sys/stat.h>

Line free_name(const char *ending)
{
    struct stat facts;
    for (int number = 1;; number++) {
        const Line name = line_of("ombro_%04d%s", number, ending);
        if (lstat(name.text, &facts) != 0)
            return name;
    }
}

void save_screenshot(Viewer *viewer)
{
    ombro_error error;
    const Line path = free_name(".png");
    if (!succeeds(viewer, ombro_renderer_save(viewer->picture.renderer, path.text, 0, &error),
                  &error))
        return;
    tell(viewer, TONE_NEWS, "wrote %s", path.text);
    json_array_append_new(viewer->outputs.screenshots, json_string(path.text));
}

/* The view is in the world's frame, so the camera leaves what carried it. */
static ombro_status put_camera(ombro_scene *scene, const char *camera, const ombro_view *view,
                               ombro_error *error)
{
    const struct {
        const char *key;
        Line value;
    } settings[] = {{"position_m", line_of("%s", vector_text(view->position_m, 3).text)},
                    {"look_at_m", line_of("%s", vector_text(view->look_at_m, 3).text)},
                    {"parent", line_of("null")}};
    ombro_status status = OMBRO_OK;
    for (size_t i = 0; !status && i < sizeof settings / sizeof *settings; i++)
        status = ombro_scene_set(scene, line_of("cameras.%s.%s", camera, settings[i].key).text,
                                 settings[i].value.text, error);
    return status;
}

void save_scene(Viewer *viewer, const char *path, uint32_t flags)
{
    const Picture *picture = &viewer->picture;
    const char *camera =
        ombro_scene_item_name(ombro_world_scene(viewer->session.world), "cameras", picture->camera);
    ombro_error error;
    ombro_scene *scene = NULL;
    ombro_status status = edited_scene(viewer, true, &scene, &error);
    if (status == OMBRO_OK && !picture_is_seated(picture))
        status = put_camera(scene, camera, &picture->view, &error);
    status = status ? status : ombro_scene_save(scene, path, flags, &error);
    ombro_scene_destroy(scene);
    if (succeeds(viewer, status, &error))
        tell(viewer, TONE_NEWS, "wrote %s, with this view as its camera '%s'", path, camera);
}

void save_snapshot(Viewer *viewer, const char *path, uint32_t flags)
{
    ombro_error error;
    if (succeeds(viewer, ombro_snapshot_save(viewer->session.world, path, flags, &error), &error))
        tell(viewer, TONE_NEWS, "wrote %s, from which the run goes on at %g s", path,
             ombro_world_time_s(viewer->session.world));
}

/* ---- Traces ---- */

void start_trace(Viewer *viewer, const char *path, uint32_t flags)
{
    Outputs *outputs = &viewer->outputs;
    ombro_error error;
    if (!succeeds(viewer,
                  ombro_trace_open(viewer->session.world, path, flags, &outputs->trace, &error),
                  &error))
        return;
    snprintf(outputs->trace_path, sizeof outputs->trace_path, "%s", path);
    tell(viewer, TONE_NEWS, "%s holds %.3g%% of the drops, and will take about %s for %g s", path,
         100 * ombro_trace_fraction(outputs->trace),
         bytes_text(ombro_trace_expected_bytes(outputs->trace)).text,
         world_number(viewer->session.world, "sim.duration_s"));
    record_trace(viewer);
}

/* Closing gives the failure again. */
void record_trace(Viewer *viewer)
{
    if (viewer->outputs.trace && ombro_trace_record(viewer->outputs.trace, NULL) != OMBRO_OK)
        stop_trace(viewer);
}

void stop_trace(Viewer *viewer)
{
    Outputs *outputs = &viewer->outputs;
    ombro_error error;
    if (!outputs->trace)
        return;
    if (succeeds(viewer, ombro_trace_close(outputs->trace, &error), &error))
        tell(viewer, TONE_NEWS, "wrote %s, up to %g s", outputs->trace_path,
             ombro_world_time_s(viewer->session.world));
    else
        outputs->has_failed = true;
    outputs->trace = NULL;
}

/* ---- Films ---- */

void start_film(Viewer *viewer, const char *path, uint32_t flags)
{
    Outputs *outputs = &viewer->outputs;
    int *size = outputs->filmed_size;
    size[0] = outputs->film_size[0] ? outputs->film_size[0] : viewer->picture.view.width;
    size[1] = outputs->film_size[1] ? outputs->film_size[1] : viewer->picture.view.height;
    ombro_error error;
    ombro_status status = film_plan(path, true, &outputs->film, &error);
    status = status
                 ? status
                 : film_begin(&outputs->film, size[0], size[1], outputs->film_fps, flags, &error);
    status = status ? status : listening_begin_film(viewer, &error);
    if (!succeeds(viewer, status, &error)) {
        viewer->listening.track.raw = NULL;
        film_end(&outputs->film, NULL);
        return;
    }
    snprintf(outputs->film_path, sizeof outputs->film_path, "%s", path);
    outputs->is_filming = outputs->is_frame_due = true;
    viewer->shows_message = false;
    pace_jump(&viewer->pace, viewer->pace.time_s);
}

static void end_film(Viewer *viewer, ombro_status status, ombro_error *error)
{
    Outputs *outputs = &viewer->outputs;
    const ombro_status ended = film_end(&outputs->film, status ? NULL : error);
    outputs->is_filming = outputs->is_frame_due = false;
    viewer->listening.track.raw = NULL;
    if (status == OMBRO_OK && ended == OMBRO_OK) {
        tell(viewer, TONE_NEWS, "wrote %d frames to %s", outputs->film.frames, outputs->film_path);
        return;
    }
    tell(viewer, TONE_FAILURE, "%s. The recording has stopped with %d frames", error->message,
         outputs->film.frames);
    outputs->has_failed = true;
}

void record_film(Viewer *viewer)
{
    ombro_error error;
    ombro_status status = film_add(&viewer->outputs.film, viewer->picture.renderer, &error);
    status = status ? status : listening_add_to_film(viewer, &error);
    if (status != OMBRO_OK)
        end_film(viewer, status, &error);
}

void stop_film(Viewer *viewer)
{
    ombro_error error;
    if (viewer->outputs.is_filming)
        end_film(viewer, OMBRO_OK, &error);
}
