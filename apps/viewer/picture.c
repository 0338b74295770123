/* The world's picture, and its place beside the panel. */
#include "apps/viewer/rig.h"
#include "apps/viewer/state.h"

#include <math.h>

/* Software OpenGL that takes longer than this for a picture draws moving ones at half the size. */
static const double MAX_FULL_DRAWING_S = 0.5;

/* The first pictures include compiling the shaders. */
enum { WARM_UP_PICTURES = 2 };

ombro_status picture_start(Viewer *viewer, ombro_world *world, ombro_error *error)
{
    Picture *picture = &viewer->picture;
    const ombro_renderer_options options = {sizeof options, viewer->options->renderer_flags |
                                                                OMBRO_RENDER_CURRENT_CONTEXT};
    ombro_renderer_destroy(picture->renderer);
    picture->notes_said = 0;
    const ombro_status status = ombro_renderer_create(world, &options, &picture->renderer, error);
    if (status != OMBRO_OK)
        return status;
    json_t *report = renderer_report(picture->renderer);
    picture->is_software = is_so(report, "software");
    json_decref(report);
    picture->view.size = sizeof picture->view;
    picture->may_coarsen = picture->is_software && !viewer->options->width;
    picture->is_coarse = false;
    picture->is_stale = true;
    picture->first = picture->count;
    return OMBRO_OK;
}

static void drop_kept(Picture *picture)
{
    if (!picture->texture)
        return;
    glDeleteFramebuffers(1, &picture->framebuffer);
    glDeleteTextures(1, &picture->texture);
}

void picture_stop(Picture *picture)
{
    drop_kept(picture);
    ombro_renderer_destroy(picture->renderer);
}

/* A film's picture keeps its shape, with bars beside it. */
static Box place_for(const ombro_view *view, float width, float height)
{
    const float fit = fminf(width / (float)view->width, height / (float)view->height);
    const float across = fmaxf(roundf(fit * (float)view->width), 1),
                down = fmaxf(roundf(fit * (float)view->height), 1);
    return (Box){floorf((width - across) / 2), floorf((height - down) / 2), across, down};
}

static ombro_status keep(Picture *picture, ombro_error *error)
{
    const int width = (int)picture->place.width, height = (int)picture->place.height;
    if (width != picture->kept_size[0] || height != picture->kept_size[1]) {
        drop_kept(picture);
        glCreateTextures(GL_TEXTURE_2D, 1, &picture->texture);
        glTextureStorage2D(picture->texture, 1, GL_RGBA8, width, height);
        glCreateFramebuffers(1, &picture->framebuffer);
        glNamedFramebufferTexture(picture->framebuffer, GL_COLOR_ATTACHMENT0, picture->texture, 0);
        picture->kept_size[0] = width;
        picture->kept_size[1] = height;
    }
    return ombro_renderer_present(picture->renderer, picture->framebuffer, width, height, error);
}

static bool is_moving(const Viewer *viewer)
{
    const Drag drag = viewer->controls.drag;
    return !viewer->pace.is_paused || (drag != DRAG_NONE && drag != DRAG_UNDECIDED) ||
           viewer->follower.turning_s > 0;
}

static ombro_status draw(Viewer *viewer, ombro_error *error)
{
    Picture *picture = &viewer->picture;
    ombro_view view = picture->drawn = picture->view;
    if (picture->is_coarse && is_moving(viewer) && !picture->wants_screenshot &&
        !viewer->outputs.is_filming) {
        view.width = (view.width + 1) / 2;
        view.height = (view.height + 1) / 2;
    }
    /* A picture that is kept, or that stays on the screen, is the one that `render` would make. */
    const bool is_passing =
        is_moving(viewer) && !picture->wants_screenshot && !viewer->outputs.is_frame_due;
    view.flags = is_passing ? OMBRO_VIEW_CONTINUED : 0;
    const double started_s = clock_s();
    ombro_status status = ombro_renderer_draw(picture->renderer, &view, error);
    status = status ? status : keep(picture, error);
    picture->drawing_s = clock_s() - started_s;
    picture->count += status == OMBRO_OK;
    viewer->measures.is_current[PLOT_PICTURE] = false;
    if (picture->may_coarsen && !picture->is_coarse && is_passing &&
        picture->count > picture->first + WARM_UP_PICTURES &&
        picture->drawing_s > MAX_FULL_DRAWING_S) {
        picture->is_coarse = true;
        tell(viewer, TONE_ASIDE,
             "drawing is slow, so moving pictures have half the size; pause for a sharp one, or "
             "give --size");
    }
    return status;
}

static void fit(Viewer *viewer)
{
    Picture *picture = &viewer->picture;
    const Outputs *outputs = &viewer->outputs;
    const float width = (float)viewer->size[0] - panel_width(viewer);
    const int size[2] = {outputs->is_filming ? outputs->filmed_size[0] : (int)width,
                         outputs->is_filming ? outputs->filmed_size[1] : viewer->size[1]};
    picture->is_stale |= size[0] != picture->view.width || size[1] != picture->view.height;
    picture->view.width = size[0];
    picture->view.height = size[1];
    const Box place = place_for(&picture->view, width, (float)viewer->size[1]);
    picture->is_stale |=
        place.width != picture->place.width || place.height != picture->place.height;
    picture->place = place;
}

bool picture_is_seated(const Picture *picture)
{
    bool is_seated = true;
    for (int i = 0; i < 3; i++)
        is_seated &= picture->view.position_m[i] == picture->seat.position_m[i] &&
                     picture->view.look_at_m[i] == picture->seat.look_at_m[i];
    return is_seated;
}

ombro_view picture_view_at(const Viewer *viewer, double time_s)
{
    const Picture *picture = &viewer->picture;
    const ombro_world *world = viewer->session.world;
    const char *name = ombro_scene_item_name(ombro_world_scene(world), "cameras", picture->camera);
    ombro_view view = picture->view, carried = view;
    rig_take(&view);
    if (!picture_is_seated(picture) || ombro_view_at(world, name, time_s, &carried, NULL))
        return view;
    for (int i = 0; i < 3; i++) {
        view.position_m[i] = carried.position_m[i];
        view.look_at_m[i] = carried.look_at_m[i];
        view.velocity_m_s[i] = carried.velocity_m_s[i];
        view.spin_rad_s[i] = carried.spin_rad_s[i];
    }
    return view;
}

ombro_status picture_update(Viewer *viewer, ombro_error *error)
{
    Picture *picture = &viewer->picture;
    fit(viewer);
    const bool is_seated = picture_is_seated(picture);
    picture->view = picture_view_at(viewer, clock_shown_s(viewer));
    if (is_seated)
        picture->seat = picture->view;
    picture->view.lag_s =
        fmax(ombro_world_time_s(viewer->session.world) - clock_shown_s(viewer), 0);
    if (!picture->wants_screenshot && !viewer->outputs.is_frame_due &&
        (!picture->is_stale || viewer->is_minimised))
        return OMBRO_OK;
    const ombro_status status = draw(viewer, error);
    if (status == OMBRO_OK && picture->wants_screenshot)
        save_screenshot(viewer);
    if (status == OMBRO_OK && viewer->outputs.is_frame_due)
        record_film(viewer);
    picture->is_stale = picture->wants_screenshot = viewer->outputs.is_frame_due = false;
    viewer->is_panel_stale = true;
    return status;
}

void picture_show(const Viewer *viewer)
{
    const Picture *picture = &viewer->picture;
    const int left = (int)picture->place.x, width = picture->kept_size[0],
              height = picture->kept_size[1];
    const int bottom = viewer->size[1] - (int)picture->place.y - height;
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    if (picture->texture)
        glBlitNamedFramebuffer(picture->framebuffer, 0, 0, 0, width, height, left, bottom,
                               left + width, bottom + height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}
