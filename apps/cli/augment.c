/* ombro augment: rain over the user's own photos. */
#include "apps/cli/graphics.h"
#include "apps/cli/keys.h"
#include "apps/vision/photos.h"
#include "sim/base/text.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_SCENE_BYTES = 16 << 20 };

typedef struct Augmenting {
    const Arguments *arguments;
    PhotoList list;
    PhotoRun run;
    Progress progress;
    size_t notes_said;
    bool has_noted_scale;
    Draft draft; /* of the table of results, which a list has */
    FILE *results;
} Augmenting;

static bool read_path(const Arguments *arguments, const char *name, Path *path)
{
    const char *text = option_text(arguments, name);
    const bool fits = !text || (*text && strlen(text) < PATH_MAX - NAME_MAX);
    text_print(path->text, sizeof path->text, "%s", text ? text : "");
    if (!fits)
        say("%s needs a path, of fewer than %d bytes", name, PATH_MAX - NAME_MAX);
    return fits;
}

static bool read_pose(const Arguments *arguments, PhotoRow *usual)
{
    const char *text = option_text(arguments, "--pose"), *fault = NULL;
    Pose pose;
    if (text && (fault = pose_from_text(text, &pose)))
        say("--pose: %s", fault);
    else if (text)
        photo_row_pose(usual, &pose);
    return !fault && option_choice(arguments, "--up-axis", "y z -y", &usual->photo.up_axis) &&
           option_number(arguments, "--time", -OMBRO_PHOTO_MAX_TIME_S, OMBRO_PHOTO_MAX_TIME_S,
                         &usual->photo.time_s);
}

/* What is missing or out of place; or NULL. */
static const char *find_fault(const Arguments *arguments, const PhotoList *list)
{
    const PhotoRow *usual = &list->usual;
    if (!operand(arguments, 0))
        return "augment needs a photo, or a CSV list of photos";
    if (option_text(arguments, "--resume") && write_flags(arguments))
        return "--resume keeps the files that --force would replace; give one of them";
    if (list->path)
        return !usual->out.text[0] || is_image_name(usual->out.text)
                   ? "a list needs --out, with a folder for its photos"
                   : NULL;
    if (!usual->depth.text[0])
        return "augment needs --depth, with the photo's depth map";
    return is_image_name(usual->out.text) ? NULL
                                          : "augment needs --out, with a file such as rainy.png";
}

static bool read_options(const Arguments *arguments, Augmenting *augmenting)
{
    PhotoList *list = &augmenting->list;
    PhotoRow *usual = &list->usual;
    const char *source = operand(arguments, 0), *entry = option_text(arguments, "--entry"),
               *labels = option_text(arguments, "--labels");
    const bool is_photo = source && (is_image_name(source) || (option_text(arguments, "--depth") &&
                                                               !text_ends_with(source, ".csv") &&
                                                               !text_ends_with(source, ".txt")));
    list->path = is_photo ? NULL : source;
    list->out_folder = option_text(arguments, "--out");
    text_print(usual->image.text, sizeof usual->image.text, "%s", is_photo ? source : "");
    text_print(usual->entry, sizeof usual->entry, "%s", entry ? entry : "");
    if (!read_path(arguments, "--depth", &usual->depth) ||
        !read_path(arguments, "--out", &usual->out) ||
        !read_path(arguments, "--calibration", &usual->calibration) ||
        !read_pose(arguments, usual) ||
        !option_number(arguments, "--depth-scale", MIN_DEPTH_SCALE, MAX_DEPTH_SCALE,
                       &usual->depth_scale))
        return false;
    const char *fault = find_fault(arguments, list);
    ombro_error error;
    if (fault)
        say("%s; see `ombro augment --help`", fault);
    return !fault && (!labels || !exit_status(outputs_parse(labels, FORMAT_COUNT, true,
                                                            &augmenting->run.outputs, &error),
                                              &error));
}

static int open_list(PhotoList *list)
{
    Notes notes = {0};
    ombro_error error;
    const ombro_status status = photo_list_open(list, &notes, &error);
    for (size_t i = 0; i < notes.count; i++)
        say("%s", notes.lines[i]);
    notes_free(&notes);
    return exit_status(status, &error);
}

static void note_camera(const Augmenting *augmenting)
{
    const PhotoList *list = &augmenting->list;
    if (!list->usual.calibration.text[0] &&
        (!list->path || list->columns[COLUMN_CALIBRATION] < 0) &&
        !option_text(augmenting->arguments, "--scene"))
        say("there is no calibration, so the scene's camera stands in; --calibration gives the "
            "streaks their true size");
}

static int create_augmenter(Augmenting *augmenting)
{
    const Arguments *arguments = augmenting->arguments;
    const char *source = option_text(arguments, "--scene"),
               *saved = option_text(arguments, "--save-scene");
    const ombro_renderer_options drawing = {sizeof drawing, renderer_flags(arguments)};
    ombro_augmenter **augmenter = &augmenting->run.augmenter;
    ombro_world_options options;
    ombro_scene *scene = NULL;
    ombro_error error;
    int status = read_world_options(arguments, &options);
    status = status ? status : open_scene_from(arguments, source ? source : "photo", &scene);
    status = status
                 ? status
                 : exit_status(ombro_augmenter_create(scene, &options, &drawing, augmenter, &error),
                               &error);
    ombro_scene_destroy(scene);
    if (status != EXIT_DONE)
        return status;
    ombro_photo *photo = &augmenting->list.usual.photo, usual = {.size = sizeof usual};
    ombro_augmenter_defaults(*augmenter, &usual, NULL);
    photo->rate_mm_h = usual.rate_mm_h;
    photo->exposure_s = usual.exposure_s;
    photo->seed = usual.seed;
    augmenting->run.threads = options.threads;
    note_camera(augmenting);
    return saved ? exit_status(ombro_scene_save(ombro_augmenter_scene(*augmenter), saved,
                                                write_flags(arguments), &error),
                               &error)
                 : EXIT_DONE;
}

/* The folder keeps the scene, so that a resumed run cannot be another. */
static ombro_status keep_scene(const Augmenting *augmenting, ombro_error *error)
{
    const PhotoRun *run = &augmenting->run;
    const Path path = path_in(augmenting->list.out_folder, "augmented", "yaml");
    char *text = NULL;
    Bytes old = {0};
    TRY(ombro_scene_text(ombro_augmenter_scene(run->augmenter), 0, &text, error));
    ombro_status status = OMBRO_OK;
    if (file_read(path.text, MAX_SCENE_BYTES, &old, NULL) != OMBRO_OK || run->flags)
        status = file_write(path.text, text, strlen(text), run->flags, error);
    else if (!is_same_scene(old.data, text))
        status = FAIL(error, OMBRO_BAD_INPUT,
                      "%s: the photos there have other rain than this; give the same options or "
                      "--scene with this file, choose another folder, or replace them with --force",
                      path.text);
    free(old.data);
    ombro_free(text);
    return status;
}

static int begin_results(Augmenting *augmenting)
{
    const PhotoRun *run = &augmenting->run;
    ombro_error error;
    if (!make_folder(augmenting->list.out_folder))
        return EXIT_BAD_INPUT;
    const Path path = path_in(augmenting->list.out_folder, "augmented", "csv");
    if (is_same_file(path.text, augmenting->list.path)) {
        say("%s: is also the list; choose another folder", path.text);
        return EXIT_BAD_INPUT;
    }
    if (draft_begin(&augmenting->draft, path.text, run->resumes ? OMBRO_REPLACE : run->flags,
                    &error) != OMBRO_OK) {
        say("%s, or go on with --resume", error.message);
        return EXIT_BAD_INPUT;
    }
    const int status = exit_status(keep_scene(augmenting, &error), &error);
    if (status != EXIT_DONE)
        return status;
    if (!(augmenting->results = fopen(augmenting->draft.draft_path, "we")))
        return exit_status(FAIL(&error, OMBRO_IO_ERROR, "%s: cannot write it", path.text), &error);
    fputs("line,image,out,time_s,rate_mm_h,seed,status\n", augmenting->results);
    return EXIT_DONE;
}

/* With "./" before it, a spreadsheet takes no path for a formula or a number. */
static void print_path(FILE *stream, const char *path)
{
    fputs(*path && *path != '/' && *path != '.' ? ",\"./" : ",\"", stream);
    for (; *path; path++)
        fputs(*path == '"' ? "\"\"" : (char[]){*path, '\0'}, stream);
    fputc('"', stream);
}

static void report(PhotoRun *run, const PhotoRow *row, const char *outcome)
{
    Augmenting *augmenting = run->context;
    const PhotoList *list = run->list;
    const bool has_failed = row->fault.message[0];
    for (const char *note; (note = ombro_augmenter_note(run->augmenter, augmenting->notes_said));
         augmenting->notes_said++)
        say("%s", note);
    if (row->has_depth_in_metres && row->depth_scale > 0 && row->depth_scale != 1 &&
        !augmenting->has_noted_scale) {
        say("%s is OpenEXR, and so is read as metres; the depth scale of %g holds only for PNGs",
            row->depth.text, row->depth_scale);
        augmenting->has_noted_scale = true;
    }
    if (!list->path) {
        if (has_failed)
            say("%s", row->fault.message);
        return;
    }
    if (has_failed)
        say("%s:%zu: %s", list->path, row->line, row->fault.message);
    fprintf(augmenting->results, "%zu", row->line);
    print_path(augmenting->results, row->image.text);
    print_path(augmenting->results, has_failed ? "" : row->out.text + strlen(list->out_folder) + 1);
    char time[32], rate[32];
    text_from_number(time, row->photo.time_s);
    text_from_number(rate, row->photo.rate_mm_h);
    fprintf(augmenting->results, ",%s,%s,%llu,%s\n", time, rate,
            (unsigned long long)row->photo.seed, outcome);
    progress_update(&augmenting->progress, photo_list_share_read(list));
}

static ombro_status end_results(Augmenting *augmenting, ombro_error *error)
{
    if (!augmenting->results)
        return OMBRO_OK;
    bool is_whole = !ferror(augmenting->results);
    is_whole &= fclose(augmenting->results) == 0;
    return is_whole ? draft_publish(&augmenting->draft, error)
                    : FAIL(error, OMBRO_IO_ERROR, "%s: cannot write it; make room",
                           augmenting->draft.path);
}

static int augment(Augmenting *augmenting)
{
    PhotoRun *run = &augmenting->run;
    const PhotoList *list = run->list;
    ombro_error error;
    const double started_s = clock_s();
    catch_interrupts();
    augmenting->progress = progress_begin("augmenting");
    ombro_status status = run_photos(run, &error);
    progress_end(&augmenting->progress);
    const ombro_status ended = end_results(augmenting, status ? NULL : &error);
    status = status ? status : ended;
    if (status || was_interrupted()) {
        exit_status(status, &error);
        say("%s with %zu written; --resume goes on from here", status ? "stopped" : "interrupted",
            run->written);
        return EXIT_FAILED;
    }
    if (!list->path && run->failed)
        return EXIT_BAD_INPUT;
    if (option_text(augmenting->arguments, "--json"))
        print_json(json_pack("{sI sI sI sf}", "written", (json_int_t)run->written, "kept",
                             (json_int_t)run->kept, "failed", (json_int_t)run->failed, "wall_s",
                             clock_s() - started_s));
    else if (list->path)
        printf("%zu written, %zu kept and %zu failed, in %s\n", run->written, run->kept,
               run->failed, list->out_folder);
    else
        printf("%s %s\n", run->kept ? "kept" : "wrote", list->usual.out.text);
    return run->failed ? EXIT_FAILED : EXIT_DONE;
}

static int run(const Arguments *arguments)
{
    Augmenting augmenting = {.arguments = arguments, .list.usual.photo.size = sizeof(ombro_photo)};
    augmenting.run = (PhotoRun){.list = &augmenting.list,
                                .flags = write_flags(arguments),
                                .resumes = option_text(arguments, "--resume"),
                                .report = report,
                                .context = &augmenting};
    int status =
        read_options(arguments, &augmenting) ? open_list(&augmenting.list) : EXIT_BAD_INPUT;
    status = status ? status : create_augmenter(&augmenting);
    status = status || !augmenting.list.path ? status : begin_results(&augmenting);
    status = status ? status : augment(&augmenting);
    draft_end(&augmenting.draft);
    ombro_augmenter_destroy(augmenting.run.augmenter);
    photo_list_close(&augmenting.list);
    return status;
}

static const Option options[] = {
    {"--out", "PATH", "needed: the rainy photo, or a folder for those of a list", NULL},
    {"--depth", "FILE", "the photo's depths along the optical axis: 16-bit PNG or OpenEXR", NULL},
    {"--depth-scale", "N", "a PNG's values a metre: 5000 for TUM, 256 for KITTI", NULL},
    {"--holes", "far|fill", "pixels without a depth are far off, or as their neighbours (default)",
     "photo.holes"},
    {"--calibration", "FILE", "OpenCV's, ROS's, KITTI's or Kalibr's", NULL},
    {"--entry", "NAME", "which of its matrices or cameras, such as P3", NULL},
    {"--rate", "MM_H", "rain rate (default 25)", "rain.rate_mm_h"},
    {"--exposure", "SECONDS", "how long the shutter was open (default 0.005)",
     "cameras.main.exposure_s"},
    {"--lens-wet", "SECONDS", "how long rain has fallen on the lens; 0 keeps it dry (default 1)",
     "photo.lens_wet_s"},
    {"--pose", "NUMBERS", "tx,ty,tz,qx,qy,qz,qw or a matrix, camera to world (default: level)",
     NULL},
    {"--up-axis", "y|z|-y", "of the poses' world: z for TUM, -y for KITTI (default y)", NULL},
    {"--time", "SECONDS", "in the shower (default 0)", NULL},
    {"--labels", "LIST", "also write all, or some of: rain, haze, glass, glass_drop, depth", NULL},
    {"--scene", "FILE", "other weather or optics: a scene with `base: photo`", NULL},
    {"--resume", NULL, "skip the photos that are written already", NULL},
    {"--duration", NULL, NULL, NULL},
    INTEROP_OPTIONS,
    {0},
};

const Command augment_command = {
    .name = "augment",
    .operands = "PHOTO|LIST",
    .summary = "Put rain, its haze and drops on the lens over your own photos",
    .details =
        "A photo is a PNG, JPEG or OpenEXR file. A list is a CSV with the columns image and "
        "depth,\n"
        "and any of calibration, entry, depth_scale, pose (or tx, ty, tz, qx, qy, qz, qw), time,\n"
        "rate, seed, exposure, camera and out. Its paths start from its folder, and the options "
        "stand in\n"
        "for what a row leaves open. Rows with times are one shower; others each get their own.\n"
        "A bad row is reported and the rest go on, after which the exit status is 1.\n\n"
        "Examples:\n"
        "  ombro augment rgb.png --depth depth.png --depth-scale 5000 --calibration camera.yaml "
        "\\\n"
        "      --rate 50 --out rainy.png\n"
        "  ombro augment drive.csv --depth-scale 256 --up-axis=-y --out rainy/\n",
    .options = options,
    .max_operands = 1,
    .makes_world = true,
    .run = run,
};
