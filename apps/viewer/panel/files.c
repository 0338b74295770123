/* Opening, saving and recording. */
#include "apps/viewer/state.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { BUTTON_WIDTH = 70 };

static const Range FILM_RATES = {.minimum = 1, .maximum = 240, .is_whole = true, .is_even = true};

static const struct {
    const char *name, *ending, *action;
    void (*begin)(Viewer *viewer, const char *path, uint32_t flags);
} files[FILE_KINDS] = {[FILE_SCENE] = {"scene", ".yaml", "Save", save_scene},
                       [FILE_SNAPSHOT] = {"snapshot", ".h5", "Save", save_snapshot},
                       [FILE_TRACE] = {"trace", ".vtkhdf", "Start", start_trace},
                       [FILE_FILM] = {"film", ".mp4", "Record", start_film}};

void suggest_paths(Viewer *viewer)
{
    Panel *panel = &viewer->panel;
    snprintf(panel->source, sizeof panel->source, "%s", viewer->session.name);
    for (FileKind kind = 0; kind < FILE_KINDS; kind++)
        if (!panel->paths[kind][0])
            snprintf(panel->paths[kind], PATH_MAX, "%s", free_name(files[kind].ending).text);
}

/* No shell has expanded it. */
static PicturePath from_home(const char *typed)
{
    PicturePath path;
    const char *home = strncmp(typed, "~/", 2) == 0 ? getenv("HOME") : NULL;
    snprintf(path.text, sizeof path.text, "%s%s", home ? home : "", typed + (home != NULL));
    return path;
}

/* Returns whether the button or Enter was pressed. */
static bool path_row(const char *name, char *path, const char *action, bool *is_typed_in)
{
    const float button = ui_px(BUTTON_WIDTH);
    const Typing typing =
        ui_field(line_of("%s.path", name).text, ui_room().width - button - ui_spacing(),
                 "File name", path, PATH_MAX, false);
    *is_typed_in = typing == TYPING_ON;
    ui_beside();
    ui_begin_disabled(!path[0]);
    const bool is_pressed = ui_button(line_of("%s.go", name).text, action, button, false);
    ui_end_disabled();
    return path[0] && (is_pressed || typing == TYPING_ENTERED);
}

static bool is_taken(FileKind kind, const char *path)
{
    Film film;
    struct stat facts;
    if (kind != FILE_FILM)
        return lstat(path, &facts) == 0;
    return film_plan(path, true, &film, NULL) == OMBRO_OK &&
           lstat(picture_path(&film.paths, 0).text, &facts) == 0;
}

static void lay_out_question(Viewer *viewer, FileKind kind)
{
    const char *name = files[kind].name;
    const float button = ui_px(BUTTON_WIDTH);
    const Grip grip = ui_grip(line_of("%s.question", name).text,
                              ui_room().width - 2 * (button + ui_spacing()), ui_room().height, "");
    ui_label(grip.box, 0, WARNING, false, "It already exists.");
    ui_beside();
    const bool replaces = ui_button(line_of("%s.replace", name).text, "Replace", button, false);
    ui_beside();
    if (ui_button(line_of("%s.keep", name).text, "Keep", button, true) || replaces)
        viewer->panel.asks_to_replace[kind] = false;
    if (replaces)
        files[kind].begin(viewer, from_home(viewer->panel.paths[kind]).text, OMBRO_REPLACE);
}

static void lay_out_writing(Viewer *viewer, FileKind kind)
{
    Panel *panel = &viewer->panel;
    bool is_typed_in;
    if (path_row(files[kind].name, panel->paths[kind], files[kind].action, &is_typed_in)) {
        const PicturePath path = from_home(panel->paths[kind]);
        panel->asks_to_replace[kind] = is_taken(kind, path.text);
        if (!panel->asks_to_replace[kind])
            files[kind].begin(viewer, path.text, 0);
    }
    panel->asks_to_replace[kind] &= !is_typed_in;
    if (panel->asks_to_replace[kind])
        lay_out_question(viewer, kind);
}

/* Returns whether it is to stop. */
static bool progress_row(FileKind kind, const char *path, const char *progress)
{
    const float button = ui_px(BUTTON_WIDTH);
    const Line text = line_of("%s in %.200s", progress, basename(path)[0] ? basename(path) : path);
    const Grip grip = ui_grip(line_of("%s.progress", files[kind].name).text,
                              ui_room().width - button - ui_spacing(), ui_room().height, text.text);
    ui_label(grip.box, 0, FAILURE, false, text.text);
    ui_beside();
    return ui_button(line_of("%s.stop", files[kind].name).text, "Stop", button, true);
}

static void lay_out_trace(Viewer *viewer)
{
    static const char *const keys[] = {"trace.interval_s", "trace.fraction"};
    const Outputs *outputs = &viewer->outputs;
    heading("Trace", "The drops and their impacts as VTKHDF, with every edit, so that the run can "
                     "be made again. The rest of its settings are under Parameters, in trace.");
    if (!outputs->trace) {
        lay_out_writing(viewer, FILE_TRACE);
    } else {
        struct stat facts;
        const double bytes = stat(outputs->trace_path, &facts) == 0 ? (double)facts.st_size : 0;
        if (progress_row(FILE_TRACE, outputs->trace_path, bytes_text(bytes).text))
            stop_trace(viewer);
    }
    ui_begin_disabled(outputs->trace);
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
        parameter_row(viewer, parameter_of_key(keys[i]), keys[i]);
    ui_end_disabled();
}

static void lay_out_film_format(Viewer *viewer)
{
    static const char *const names[] = {"as shown", "1280x720", "1920x1080", "3840x2160"};
    static const int sizes[][2] = {{0, 0}, {1280, 720}, {1920, 1080}, {3840, 2160}};
    Outputs *outputs = &viewer->outputs;
    const Line shown = outputs->film_size[0]
                           ? line_of("%dx%d", outputs->film_size[0], outputs->film_size[1])
                           : line_of("%s", names[0]);
    const int chosen = ui_choice("film.size", shared_width(2), "size", shown.text, names,
                                 sizeof names / sizeof *names);
    if (chosen >= 0)
        memcpy(outputs->film_size, sizes[chosen], sizeof outputs->film_size);
    ui_beside();
    const char *typed = value_box(&viewer->panel.editing, "film.fps", ui_room().width,
                                  line_of("%g", outputs->film_fps).text, "frames/s", &FILM_RATES);
    if (typed)
        take_number(viewer, "the frame rate", typed, MIN_FPS, MAX_FPS, &outputs->film_fps);
}

static void lay_out_film(Viewer *viewer)
{
    const Outputs *outputs = &viewer->outputs;
    heading("Video or pictures",
            "Name a video (.mp4, .mkv, .mov, .webm), a pattern such as rain_%04d.png, or a folder. "
            "Frames are evenly spaced in simulated time, however long they take; the speed above "
            "makes slow motion.");
    if (!outputs->is_filming)
        lay_out_writing(viewer, FILE_FILM);
    else if (progress_row(FILE_FILM, outputs->film_path,
                          line_of("%d frames", outputs->film.frames).text))
        stop_film(viewer);
    ui_begin_disabled(outputs->is_filming);
    lay_out_film_format(viewer);
    ui_end_disabled();
    if (ui_button("screenshot", "Screenshot", ui_room().width, false))
        viewer->picture.wants_screenshot = true;
    explain_item("The picture without the panel, under the first free name (P)");
}

void lay_out_files(Viewer *viewer)
{
    bool is_typed_in;
    heading("Open", "A scene, model, snapshot or trace, or a built-in scene's name");
    if (path_row("open", viewer->panel.source, "Open", &is_typed_in))
        open_source(viewer, from_home(viewer->panel.source).text);
    ui_text(NULL, FAINT_INK, "Or drop a file on the window.");
    heading("Settings, as a scene",
            "Every parameter as the panel has it, and this view as the camera");
    lay_out_writing(viewer, FILE_SCENE);
    if (!viewer->session.reader)
        lay_out_trace(viewer);
    lay_out_film(viewer);
    if (viewer->session.reader)
        return;
    heading("Snapshot", "The whole world, from which a run can go on");
    lay_out_writing(viewer, FILE_SNAPSHOT);
}
