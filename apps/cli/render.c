/* ombro render: pictures without a display. */
#include "apps/cli/film.h"
#include "apps/cli/timing.h"
#include "apps/cli/track.h"
#include "apps/vision/set.h"

#include <stdio.h>

enum { PIXELS_OF_ANY_DRIVER = 3840 * 2160 };

/* Of the film's time, for which the sound is run in. */
static const double LISTENING_LEAD_S = 0.2;

typedef struct Shoot {
    Film film;
    Track track;
    const char *sound_path; /* or NULL */
    ombro_view view;
    const char *camera;
    Timing timing;
    uint64_t first_step;
    ombro_world *world;
    ombro_renderer *renderer;
    size_t notes_said;
    Progress progress;
} Shoot;

static int file_count(const Film *film, int frames)
{
    return film->is_video ? 1 : frames;
}

static bool read_out(const Arguments *arguments, Shoot *shoot)
{
    const char *out = option_text(arguments, "--out");
    ombro_error error;
    if (film_plan(out, shoot->timing.frame_count > 1, &shoot->film, &error) != OMBRO_OK) {
        say("%s%s", out ? "--out " : "render needs --out; ", error.message);
        return false;
    }
    if (shoot->film.is_video && !option_text(arguments, "--frames") &&
        !option_text(arguments, "--duration")) {
        say("--out %s is a video; give its length with --duration or --frames", out);
        return false;
    }
    for (int frame = 0; frame < file_count(&shoot->film, shoot->timing.frame_count); frame++)
        if (!may_write(picture_path(&shoot->film.paths, frame).text, write_flags(arguments)))
            return false;
    return true;
}

static bool may_write_sound(const Arguments *arguments, const char *path)
{
    if (!is_same_file(path, option_text(arguments, "--save-scene")))
        return may_write(path, write_flags(arguments));
    say("%s: is also the scene; give the sound another name", path);
    return false;
}

static bool read_options(const Arguments *arguments, Shoot *shoot)
{
    if (option_text(arguments, "--depth-scale")) {
        say("--depth-scale is for the label depth; ask for that with --labels");
        return false;
    }
    return option_size(arguments, "--size", &shoot->view.width, &shoot->view.height) &&
           read_timing(arguments, &shoot->timing) && read_out(arguments, shoot) &&
           (!shoot->sound_path || may_write_sound(arguments, shoot->sound_path));
}

static int begin_film(const Arguments *arguments, Shoot *shoot)
{
    const Timing *timing = &shoot->timing;
    const uint32_t flags = write_flags(arguments);
    ombro_error error;
    ombro_status status =
        film_begin(&shoot->film, shoot->view.width, shoot->view.height, timing->fps, flags, &error);
    if (!status && shoot->film.is_video && !option_text(arguments, "--mute"))
        status = video_begin_sound(shoot->film.video, &shoot->track.raw, &error);
    if (!status && shoot->sound_path)
        status = wav_open(shoot->sound_path, timing->frame_count / timing->fps, flags,
                          &shoot->track.wav, &error);
    return exit_status(status, &error);
}

/* The count of frames, and so the files, may follow from it. */
static int take_usual_speed(const Arguments *arguments, const ombro_scene *scene, Shoot *shoot)
{
    if (usual_speed(scene) == shoot->timing.speed)
        return EXIT_DONE;
    shoot->timing.speed = usual_speed(scene);
    return read_options(arguments, shoot) ? EXIT_DONE : EXIT_BAD_INPUT;
}

/* A film that cannot be begun should be found before the wait for the world, but a video needs its
 * size, which may be the camera's. */
static int set_up(const Arguments *arguments, Shoot *shoot)
{
    const bool begins_late = shoot->film.is_video && shoot->view.width == 0;
    ombro_scene *scene = NULL;
    ombro_error error;
    int status = open_scene(arguments, &scene);
    status = status ? status : take_usual_speed(arguments, scene, shoot);
    status = status || begins_late ? status : begin_film(arguments, shoot);
    status = status ? status : create_world(arguments, scene, &shoot->world);
    ombro_scene_destroy(scene);
    if (status != EXIT_DONE)
        return status;
    if (!settle_start(&shoot->timing, shoot->world, operand(arguments, 0)))
        return EXIT_BAD_INPUT;
    shoot->first_step = ombro_world_steps(shoot->world);
    status = exit_status(ombro_view_from_camera(shoot->world, shoot->camera, &shoot->view, &error),
                         &error);
    status = status ? status
                    : exit_status(ombro_view_geometry(&shoot->view, NULL, NULL, &error), &error);
    status = status || !begins_late ? status : begin_film(arguments, shoot);
    status = status ? status
                    : create_renderer(shoot->world, renderer_flags(arguments), &shoot->renderer);
    say_renderer_notes(shoot->renderer, &shoot->notes_said);
    if (status != EXIT_DONE ||
        (int64_t)shoot->view.width * shoot->view.height <= PIXELS_OF_ANY_DRIVER)
        return status;
    /* A size that is too large should not be found only after the wait for the first frame. */
    return exit_status(ombro_renderer_draw(shoot->renderer, &shoot->view, &error), &error);
}

static void show_progress(Shoot *shoot)
{
    progress_update(&shoot->progress, share_shot(&shoot->timing, shoot->world, shoot->first_step,
                                                 shoot->film.frames));
}

/* While a picture is shown, one hears the time since the picture before, whose impacts it is the
 * first to show. Listening starts a little earlier still, for the sound that is on its way. */
static ombro_status listen_ahead(Shoot *shoot, ombro_error *error)
{
    Track *track = &shoot->track;
    const double from_s = frame_time_s(&shoot->timing, -1) - LISTENING_LEAD_S * shoot->timing.speed;
    if (!track->sound && (track->wav || track->raw) &&
        ombro_world_steps(shoot->world) + 1 >= steps_for_time(shoot->world, from_s))
        return track_listen(track, shoot->world, shoot->camera, error);
    return OMBRO_OK;
}

static ombro_status add_sound(Shoot *shoot, ombro_error *error)
{
    const Timing *timing = &shoot->timing;
    const int frames = shoot->film.frames;
    const ombro_status status =
        frames == 1 ? track_run_in(&shoot->track, frame_time_s(timing, -1), timing->speed, error)
                    : OMBRO_OK;
    return status ? status
                  : track_extend(&shoot->track, frame_time_s(timing, frames - 1),
                                 frames / timing->fps, error);
}

/* An interrupt ends it early, without a picture and without an error. */
static ombro_status take_frame(Shoot *shoot, ombro_error *error)
{
    const double time_s = frame_time_s(&shoot->timing, shoot->film.frames);
    ombro_status status = OMBRO_OK;
    for (bool has_arrived = false; !status && !has_arrived && !was_interrupted();) {
        status = listen_ahead(shoot, error);
        status = status ? status : step_towards(shoot->world, time_s, &has_arrived, error);
        show_progress(shoot);
    }
    if (status || was_interrupted())
        return status;
    status = aim_view(shoot->world, shoot->camera, time_s, &shoot->view, error);
    status = status ? status : ombro_renderer_draw(shoot->renderer, &shoot->view, error);
    status = status ? status : film_add(&shoot->film, shoot->renderer, error);
    status = status ? status : add_sound(shoot, error);
    show_progress(shoot);
    return status;
}

static int take_frames(Shoot *shoot)
{
    ombro_error error;
    ombro_status status = OMBRO_OK;
    catch_interrupts();
    shoot->progress = progress_begin("rendering");
    while (!status && shoot->film.frames < shoot->timing.frame_count && !was_interrupted())
        status = take_frame(shoot, &error);
    progress_end(&shoot->progress);
    const ombro_status ended = film_end(&shoot->film, status ? NULL : &error);
    status = status ? status : ended;
    if (shoot->film.frames > 0) {
        const ombro_status sounded = track_end(&shoot->track, status ? NULL : &error);
        status = status ? status : sounded;
    }
    if (status == OMBRO_OK && shoot->film.frames == shoot->timing.frame_count)
        return EXIT_DONE;
    exit_status(status, &error);
    say("%s with %d of %d pictures written", status ? "stopped" : "interrupted", shoot->film.frames,
        shoot->timing.frame_count);
    return EXIT_FAILED;
}

static int print_result(const Shoot *shoot)
{
    json_t *result = renderer_report(shoot->renderer);
    if (!result)
        return EXIT_FAILED;
    json_t *files = json_array();
    for (int frame = 0; frame < file_count(&shoot->film, shoot->film.frames); frame++)
        json_array_append_new(files, json_string(picture_path(&shoot->film.paths, frame).text));
    json_object_update_new(result,
                           json_pack("{si si si sf sf sf so}", "width", shoot->view.width, "height",
                                     shoot->view.height, "frames", shoot->film.frames, "start_s",
                                     shoot->timing.start_s, "fps", shoot->timing.fps, "speed",
                                     shoot->timing.speed, "files", files));
    if (shoot->sound_path)
        json_object_set_new(result, "sound", json_string(shoot->sound_path));
    print_json(result);
    return EXIT_DONE;
}

static void print_summary(const Shoot *shoot)
{
    printf("wrote %s", picture_path(&shoot->film.paths, 0).text);
    if (shoot->film.is_video)
        printf(" with %d frames", shoot->film.frames);
    else if (shoot->film.frames > 1)
        printf(" to %s", picture_path(&shoot->film.paths, shoot->film.frames - 1).text);
    printf(" (%d x %d)", shoot->view.width, shoot->view.height);
    if (shoot->sound_path)
        printf(", and %s", shoot->sound_path);
    putchar('\n');
}

static int run(const Arguments *arguments)
{
    if (is_set_asked_for(arguments) && option_text(arguments, "--sound")) {
        say("a set has no sound; leave out --sound, or write it with `ombro run`");
        return EXIT_BAD_INPUT;
    }
    if (is_set_asked_for(arguments))
        return render_set(arguments);
    Shoot shoot = {.view.size = sizeof(ombro_view),
                   .camera = option_text(arguments, "--camera"),
                   .sound_path = option_text(arguments, "--sound"),
                   .timing = USUAL_TIMING};
    int status = read_options(arguments, &shoot) ? set_up(arguments, &shoot) : EXIT_BAD_INPUT;
    status = status ? status : take_frames(&shoot);
    if (status == EXIT_DONE && option_text(arguments, "--json"))
        status = print_result(&shoot);
    else if (status == EXIT_DONE)
        print_summary(&shoot);
    say_renderer_notes(shoot.renderer, &shoot.notes_said);
    if (status == EXIT_DONE)
        warn_of_shortages(shoot.world);
    film_end(&shoot.film, NULL);
    track_stop_listening(&shoot.track);
    wav_abandon(shoot.track.wav);
    ombro_renderer_destroy(shoot.renderer);
    ombro_world_destroy(shoot.world);
    return status;
}

static const Option options[] = {
    {"--out", "PATH",
     "needed: a PNG file, a pattern such as rain_%04d.png, a folder, or a video (.mp4)", NULL},
    {"--size", "WxH", "pixels (default: the camera's size_px, or 1920x1080)", NULL},
    {"--start", "SECONDS", "time of the first picture (default render.start_s, or a snapshot's)",
     NULL},
    {"--frames", "N", "how many pictures (default 1, or as many as fill --duration)", NULL},
    {"--fps", "N", "pictures a second (default 30)", NULL},
    {"--speed", "FACTOR",
     "simulated seconds in such a second; 0.1 is slow motion (default render.speed)", NULL},
    {"--sound", "FILE", "write what the camera hears during the pictures as WAV", NULL},
    {"--mute", NULL, "give a video no sound track", NULL},
    {"--labels", "LIST", "write a set into the folder --out: all, or some of those below", NULL},
    {"--format", "NAME", "of the labels that can have it: png, exr, mp4, mkv, mov or webm", NULL},
    {"--depth-scale", "N", "values a metre, of depth as a 16-bit PNG (default 256)", NULL},
    DRAWING_OPTIONS,
    {0},
};

const Command render_command = {
    .name = "render",
    .operands = "[SCENE]",
    .summary = "Draw pictures, a video or a labelled set without a display",
    .details =
        "A picture at time t shows the exposure that ends at t. Frames count from 0.\n"
        "A video (.mp4, .mkv, .mov or .webm) needs ffmpeg, and has the sound of the rain.\n\n"
        "A set has each label of each frame for every camera, or for those that --camera\n"
        "lists, and a manifest. An ending picks a label's format, as in rainy.exr:\n"
        "  rainy, no_streaks, dry    pictures: png, exr or video\n"
        "  rain, haze                linear light, with opacity or transmittance: exr\n"
        "  glass_drop, glass_cover   ids of the drops on glass, and their cover: png or exr\n"
        "  depth, flow               exr, or png as KITTI has them\n"
        "  object                    ids: png or exr\n"
        "  drops                     the visible drops: csv\n"
        "The same command resumes a set. So does its manifest as SCENE, which with another\n"
        "--out makes it again.\n\n"
        "Examples:\n"
        "  ombro render --out street.png\n"
        "  ombro render window --camera close --out drops.png\n"
        "  ombro render house.glb --set rain.rate_mm_h=80 --size 1280x720 --out house.png\n"
        "  ombro render shelter --frames 90 --fps 30 --out frames/\n"
        "  ombro render pond --duration 0.5 --speed 0.1 --out slow.mp4\n"
        "  ombro render drive.yaml --frames 100 --fps 10 --labels rainy,dry,depth --out set\n",
    .options = options,
    .max_operands = 1,
    .makes_world = true,
    .run = run,
};
