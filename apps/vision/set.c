/* From the options of `ombro render`, or from a manifest, to a set. */
#include "apps/vision/set.h"

#include "apps/cli/video.h"
#include "sim/base/text.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FOLDER_NAME_BYTES = 200 };

bool is_set_asked_for(const Arguments *arguments)
{
    Path path;
    return option_text(arguments, "--labels") || option_text(arguments, "--format") ||
           is_manifest(&set_format, operand(arguments, 0), &path);
}

/* FORMAT_COUNT and LABEL_COUNT stand for any. */
static bool has_output(const Outputs *outputs, Label label, Format format)
{
    for (int i = 0; i < outputs->count; i++)
        if ((label == LABEL_COUNT || outputs->items[i].label == label) &&
            (format == FORMAT_COUNT || outputs->items[i].format == format))
            return true;
    return false;
}

static int refuse_idle_options(const Set *set, Format format)
{
    if (!has_output(&set->outputs, LABEL_COUNT, format))
        say("--format: none of these labels can be %s, or each has an ending of its own; leave it "
            "out",
            format_name(format));
    else if (option_text(set->arguments, "--depth-scale") &&
             !has_output(&set->outputs, LABEL_DEPTH, PNG))
        say("--depth-scale is for depth as a PNG; ask for depth.png with --labels, or leave it "
            "out");
    else
        return EXIT_DONE;
    return EXIT_BAD_INPUT;
}

static int read_outputs(Set *set)
{
    const char *list = option_text(set->arguments, "--labels");
    int format = FORMAT_COUNT;
    ombro_error error;
    if (!option_choice(set->arguments, "--format", FORMAT_NAMES, &format) ||
        !option_number(set->arguments, "--depth-scale", MIN_DEPTH_SCALE, MAX_DEPTH_SCALE,
                       &set->outputs.depth_scale))
        return EXIT_BAD_INPUT;
    if (!list && format == FORMAT_COUNT)
        return refuse_idle_options(set, FORMAT_COUNT);
    if (!list && set->recipe) {
        say("--format needs --labels, since the manifest's labels have their formats");
        return EXIT_BAD_INPUT;
    }
    set->outputs.count = 0;
    const ombro_status status =
        outputs_parse(list ? list : "rainy", (Format)format, false, &set->outputs, &error);
    return status ? exit_status(status, &error) : refuse_idle_options(set, (Format)format);
}

static bool read_folder(Set *set, Path manifest)
{
    const char *out = option_text(set->arguments, "--out");
    if (!out && !set->recipe) {
        say("render needs --out; name a folder for the set");
        return false;
    }
    if (out && (is_video_path(out) || text_ends_with(out, ".png") || text_ends_with(out, ".exr") ||
                strlen(out) > PATH_MAX - 3 * NAME_MAX)) {
        say("--out %s: a set is a folder; name one, and give the formats with --labels or --format",
            out);
        return false;
    }
    text_print(set->folder.text, sizeof set->folder.text, "%s", out ? out : dirname(manifest.text));
    return make_folder(set->folder.text);
}

/* A scene, with the manifest's settings or the usual ones under those of the options. */
static int read_plan(Set *set, Path *source, ombro_scene **scene)
{
    const Arguments *arguments = set->arguments;
    const char *given = operand(arguments, 0);
    Path manifest = {""};
    ombro_error error;
    int status = EXIT_DONE;
    if (is_manifest(&set_format, given, &manifest)) {
        status =
            exit_status(manifest_read(&set_format, manifest.text, &set->recipe, &error), &error);
        status =
            status ? status : exit_status(recipe_follow(set, manifest.text, scene, &error), &error);
        status = status ? status : apply_settings(arguments, *scene);
    } else {
        status = open_scene(arguments, scene);
        if (status == EXIT_DONE)
            set->timing.speed = usual_speed(*scene);
        if (ombro_source_of(given) != OMBRO_SOURCE_SCENE)
            set->source = realpath(given, source->text);
    }
    status = status ? status : read_outputs(set);
    if (status == EXIT_DONE &&
        !(option_size(arguments, "--size", &set->width, &set->height) &&
          read_timing(arguments, &set->timing) && read_folder(set, manifest)))
        return EXIT_BAD_INPUT;
    return status;
}

/* Letters of any script, digits, '-' and '_' stay, and any other byte becomes %XX, so that no name
 * can lead out of the set. */
static void name_folder(SetCamera *camera)
{
    size_t used = 0;
    for (const char *letter = camera->name; *letter && used < FOLDER_NAME_BYTES; letter++) {
        const bool is_plain =
            (unsigned char)*letter > 0x7f ||
            strchr("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_", *letter);
        used += (size_t)snprintf(camera->folder + used, 4, is_plain ? "%c" : "%%%02X",
                                 (unsigned char)*letter);
    }
    if (used >= FOLDER_NAME_BYTES)
        text_print(camera->folder, sizeof camera->folder, "%%camera%lld",
                   (long long)camera->view.camera);
}

static ombro_status add_camera(Set *set, const char *name, ombro_error *error)
{
    SetCamera camera = {
        .view = {.size = sizeof(ombro_view), .width = set->width, .height = set->height}};
    TRY(ombro_view_at(set->world, name, set->timing.start_s, &camera.view, error));
    if (ombro_view_geometry(&camera.view, NULL, NULL, error) != OMBRO_OK)
        return FAIL(error, OMBRO_BAD_INPUT, "camera '%s': %s", name, error->message);
    camera.name = ombro_scene_item_name(ombro_world_scene(set->world), "cameras",
                                        (size_t)camera.view.camera - 1);
    name_folder(&camera);
    for (size_t i = 0; i < set->camera_count; i++)
        if (set->cameras[i].name == camera.name)
            return OMBRO_OK;
    set->cameras[set->camera_count++] = camera;
    return OMBRO_OK;
}

/* A camera's own name goes before a list, in case it has a comma. */
static ombro_status choose_cameras(Set *set, ombro_error *error)
{
    const ombro_scene *scene = ombro_world_scene(set->world);
    const char *list = option_text(set->arguments, "--camera");
    const json_t *recorded = list ? NULL : json_object_get(set->recipe, "cameras");
    size_t count = 0;
    while (ombro_scene_item_name(scene, "cameras", count))
        count++;
    if (!(set->cameras = calloc(count + 1, sizeof *set->cameras)))
        return FAIL_MEMORY(error);
    for (size_t i = 0; !list && i < (recorded ? json_array_size(recorded) : count); i++)
        TRY(add_camera(set,
                       recorded ? text_in(json_array_get(recorded, i), "name")
                                : ombro_scene_item_name(scene, "cameras", i),
                       error));
    if (!list || add_camera(set, list, error) == OMBRO_OK)
        return OMBRO_OK;
    do {
        char name[256];
        list += strspn(list, " ");
        const size_t length = strcspn(list, ",");
        text_print(name, sizeof name, "%.*s", (int)length, list);
        TRY(add_camera(set, name, error));
        list += length + (list[length] == ',');
    } while (*list);
    return OMBRO_OK;
}

/* Left open, it would follow the machine. */
static ombro_status settle_quality(Set *set, ombro_error *error)
{
    const char *quality = "";
    char *text = NULL;
    if (ombro_scene_get_text(ombro_world_scene(set->world), "render.quality", &quality, NULL) ==
        OMBRO_OK)
        return OMBRO_OK;
    TRY(ombro_renderer_report(set->renderer, &text, error));
    json_t *report = adopt_json(text);
    const bool is_software = is_so(report, "software");
    json_decref(report);
    return ombro_world_set(set->world, "render.quality", is_software ? "low" : "high", error);
}

/* The encoder is needed only at the end, which is too late to find that it is missing. */
static ombro_status try_encoder(const Set *set, Format format, ombro_error *error)
{
    Video *video = NULL;
    TRY(video_open(path_in(set->folder.text, "video", format_name(format)).text, 2, 2, 1, 0, &video,
                   error));
    video_abandon(video);
    return OMBRO_OK;
}

static ombro_status set_up(Set *set, const ombro_world_options *options, json_t **manifest,
                           ombro_error *error)
{
    const ombro_renderer_options drawing = {sizeof drawing, renderer_flags(set->arguments)};
    TRY(choose_cameras(set, error));
    TRY(ombro_renderer_create(set->world, &drawing, &set->renderer, error));
    say_renderer_notes(set->renderer, &set->notes_said);
    TRY(settle_quality(set, error));
    for (const Output *output = set->outputs.items;
         output < set->outputs.items + set->outputs.count; output++) {
        if (output->label == LABEL_DRY && !set->dry_world)
            TRY(make_dry_world(set, options, error));
        if (is_video(output->format))
            TRY(try_encoder(set, output->format, error));
    }
    return recipe_make(set, manifest, error);
}

static int write_set(Set *set, int threads)
{
    const Path manifest = manifest_in(set->folder.text);
    ombro_error error;
    catch_interrupts();
    ombro_status status = shoot_set(set, threads, &error);
    status = status || was_interrupted() ? status : finish_videos(set, &error);
    say_renderer_notes(set->renderer, &set->notes_said);
    if (status || was_interrupted()) {
        exit_status(status, &error);
        say("%s; the same command, or `ombro render` with %s, goes on from here",
            status ? "stopped" : "interrupted", manifest.text);
        return EXIT_FAILED;
    }
    warn_of_shortages(set->world);
    if (option_text(set->arguments, "--json"))
        print_json(json_pack(
            "{ss* si sI sI sI}", "manifest",
            text_is_utf8(manifest.text, strlen(manifest.text)) ? manifest.text : NULL, "frames",
            set->timing.frame_count, "cameras", (json_int_t)set->camera_count, "files_written",
            (json_int_t)set->files_written, "files_kept", (json_int_t)set->files_kept));
    else
        printf("wrote %zu files and kept %zu in %s (frames: %d, cameras: %zu, labels: %d)\n",
               set->files_written, set->files_kept, set->folder.text, set->timing.frame_count,
               set->camera_count, set->outputs.count);
    return EXIT_DONE;
}

int render_set(const Arguments *arguments)
{
    Set set = {
        .arguments = arguments, .timing = USUAL_TIMING, .outputs.depth_scale = USUAL_DEPTH_SCALE};
    ombro_world_options options;
    ombro_scene *scene = NULL;
    json_t *manifest = NULL;
    ombro_error error;
    Path source;
    int lock = -1, status = read_world_options(arguments, &options);
    status = status ? status : read_plan(&set, &source, &scene);
    status = status ? status : create_world_from(arguments, set.source, scene, &set.world);
    if (status == EXIT_DONE && !settle_start(&set.timing, set.world, set.source))
        status = EXIT_BAD_INPUT;
    status = status ? status : exit_status(set_up(&set, &options, &manifest, &error), &error);
    status = status ? status : claim_folder(&set, manifest, &lock);
    status = status ? status : write_set(&set, options.threads);
    if (lock >= 0)
        close(lock);
    ombro_renderer_destroy(set.dry_renderer);
    ombro_renderer_destroy(set.renderer);
    ombro_world_destroy(set.dry_world);
    ombro_world_destroy(set.world);
    ombro_scene_destroy(scene);
    json_decref(manifest);
    json_decref(set.recipe);
    free(set.cameras);
    return status;
}
