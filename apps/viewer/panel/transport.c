/* The top of the panel: the clock, a trace's timeline, the view, the camera and the sound. */
#include "apps/viewer/state.h"

#include <math.h>
#include <string.h>

static const Range SPEEDS = {.minimum = 1e-4, .maximum = 10};

static void lay_out_title(const Viewer *viewer)
{
    const bool is_writing = viewer->outputs.trace || viewer->outputs.is_filming;
    const Line state = clock_state_text(viewer);
    Box box = ui_grip("scene", ui_room().width, ui_px(18), basename(viewer->session.name)).box;
    explain_item(viewer->session.name);
    ui_label(box, 1, FAINT_INK, true, state.text);
    box.width -= ui_label_width(true, state.text) + ui_px(8);
    if (is_writing) {
        const char *text = viewer->outputs.is_filming ? "recording" : "tracing";
        ui_label(box, 1, FAILURE, true, text);
        box.width -= ui_label_width(true, text) + ui_px(16);
        ui_circle((Point){box.x + box.width + ui_px(9), box.y + box.height / 2}, ui_px(3), FAILURE,
                  0);
    }
    ui_label(box, 0, INK, false, basename(viewer->session.name));
}

static void lay_out_speed(Viewer *viewer)
{
    const char *typed = value_box(&viewer->panel.editing, "speed", ui_room().width,
                                  line_of("%g", viewer->pace.speed).text, "× real time", &SPEEDS);
    explain_item("Simulated seconds in a second. Drag it, or click to type.");
    if (typed)
        take_number(viewer, "the speed", typed, MIN_SPEED, MAX_SPEED, &viewer->pace.speed);
}

static void lay_out_clock(Viewer *viewer)
{
    const bool is_paused = viewer->pace.is_paused, is_trace = viewer->session.reader;
    const float speed_width = ui_room().width - shared_width(2) - ui_spacing();
    if (!is_trace && icon_button("restart", ICON_RESET, FIELD, "Restart from time zero"))
        restart(viewer);
    if (is_trace && icon_button("back", ICON_BACK, FIELD, "The frame before (B)"))
        clock_step(viewer, -1);
    ui_beside();
    if (icon_button(is_paused ? "play" : "pause", is_paused ? ICON_PLAY : ICON_PAUSE, FILLED,
                    is_paused ? "Play (Space)" : "Pause (Space)"))
        clock_pause(viewer, !is_paused);
    ui_beside();
    if (icon_button("step", ICON_STEP, FIELD, is_trace ? "The next frame (N)" : "One step (N)"))
        clock_step(viewer, 1);
    ui_beside();
    const Line time = clock_time_text(viewer);
    const float width = ui_room().width - speed_width - ui_spacing();
    ui_label(ui_grip("time", width, ui_room().height, time.text).box, 0.8f, INK, false, time.text);
    ui_beside();
    lay_out_speed(viewer);
}

static void lay_out_timeline(Viewer *viewer)
{
    const size_t frames = ombro_trace_reader_frames(viewer->session.reader);
    const Line text = line_of("frame %zu of %zu", viewer->frame + 1, frames);
    const float button = ui_px(76), knob = ui_px(4);
    const Grip grip =
        ui_grip("timeline", ui_room().width - button - ui_spacing(), ui_room().height, text.text);
    const Box box = grip.box;
    if (grip.is_held) {
        const double share =
            fmin(fmax((grip.pointer.x - box.x - knob / 2) / (box.width - knob), 0), 1);
        clock_pause(viewer, true);
        clock_seek(viewer, (size_t)round(share * (double)(frames - 1)));
    }
    const float reach = (box.width - knob) * (float)viewer->frame / fmaxf((float)(frames - 1), 1);
    ui_fill(box, grip.is_hovered ? HOVERED : FIELD, ui_px(3));
    ui_fill((Box){box.x, box.y, reach + knob, box.height}, FILLED, ui_px(3));
    ui_fill((Box){box.x + reach, box.y, knob, box.height}, ACCENT, ui_px(2));
    ui_label(box, 0.5f, INK, true, text.text);
    ui_beside();
    if (ui_button("run_on", "Run on", button, false))
        run_on(viewer);
    explain_item(
        "Simulate the run again up to this frame, with all of its water, and go on from there");
}

static void lay_out_sound(Viewer *viewer)
{
    const bool is_muted = viewer->listening.is_muted, is_audible = listening_is_audible(viewer);
    if (icon_button(is_muted ? "unmute" : "mute", is_audible ? ICON_SOUND : ICON_MUTED, FIELD,
                    is_muted     ? "Sound on (M)"
                    : is_audible ? "Mute (M). The volume is sound.gain_db"
                                 : "No sound device was found. Mute, to record without sound (M)"))
        listening_mute(viewer, !is_muted);
}

static void lay_out_views(Viewer *viewer)
{
    Choices views;
    list_choices(parameter_of_key("render.view"), &views);
    const int view = ui_choice("view", shared_width(2), "view",
                               value_of(viewer, "render.view").text, views.names, views.count);
    if (view >= 0)
        edit(viewer, "render.view", views.names[view]);
    ui_beside();
    const ombro_scene *scene = ombro_world_scene(viewer->session.world);
    const char *cameras[MAX_CHOICES];
    int count = 0;
    while (count < MAX_CHOICES &&
           (cameras[count] = ombro_scene_item_name(scene, "cameras", (size_t)count)))
        count++;
    const int camera =
        ui_choice("camera", ui_room().width - ui_room().height - ui_spacing(), "camera",
                  ombro_scene_item_name(scene, "cameras", viewer->picture.camera), cameras, count);
    if (camera >= 0)
        go_to_camera(viewer, (size_t)camera);
    ui_beside();
    lay_out_sound(viewer);
}

void lay_out_transport(Viewer *viewer)
{
    lay_out_title(viewer);
    lay_out_clock(viewer);
    if (viewer->session.reader)
        lay_out_timeline(viewer);
    lay_out_views(viewer);
}
