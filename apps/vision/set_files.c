/* A set's folder: whose it is, and which of its files are there. */
#include "apps/cli/video.h"
#include "apps/vision/set.h"
#include "sim/base/pose.h"
#include "sim/base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Without an output, the camera's own. */
static Path folder_of(const Set *set, const SetCamera *camera, const Output *output)
{
    Path path;
    const bool is_hidden = output && is_video(output->format);
    text_print(path.text, sizeof path.text, "%s/%s%s%s%s%s", set->folder.text, camera->folder,
               !output     ? ""
               : is_hidden ? "/."
                           : "/",
               output ? label_name(output->label) : "", is_hidden ? "." : "",
               is_hidden ? format_name(output->format) : "");
    return path;
}

Path frame_path(const Set *set, const SetCamera *camera, Output output, int frame)
{
    char number[16];
    text_print(number, sizeof number, "%06d", frame);
    return path_in(folder_of(set, camera, &output).text, number,
                   format_name(is_video(output.format) ? PNG : output.format));
}

static Path video_path(const Set *set, const SetCamera *camera, Output output)
{
    return path_in(folder_of(set, camera, NULL).text, label_name(output.label),
                   format_name(output.format));
}

bool is_written(const Set *set, const SetCamera *camera, Output output, int frame)
{
    return path_exists(frame_path(set, camera, output, frame)) ||
           (is_video(output.format) && path_exists(video_path(set, camera, output)));
}

static bool clear_camera(const Set *set, const SetCamera *camera)
{
    const bool may_replace = write_flags(set->arguments);
    bool is_clear =
        clear_away(path_in(folder_of(set, camera, NULL).text, "poses", "csv"), may_replace);
    for (const Output *output = set->outputs.items;
         output < set->outputs.items + set->outputs.count; output++) {
        is_clear = is_clear && (!is_video(output->format) ||
                                clear_away(video_path(set, camera, *output), may_replace));
        for (int frame = 0; is_clear && frame < set->timing.frame_count; frame++)
            is_clear = clear_away(frame_path(set, camera, *output, frame), may_replace);
    }
    return is_clear;
}

/* Whatever an earlier set's manifest lists, and the folders that this leaves empty. */
static bool clear_old_set(const Set *set, const json_t *manifest)
{
    Set old = {.arguments = set->arguments, .folder = set->folder};
    const json_t *labels = json_object_get(manifest, "labels"),
                 *cameras = json_object_get(manifest, "cameras");
    old.timing.frame_count = (int)fmin(fmax(number_in(manifest, "frames"), 0), MAX_FRAMES);
    for (size_t i = 0; i < json_array_size(labels); i++)
        if (json_is_string(json_array_get(labels, i)))
            outputs_parse(json_string_value(json_array_get(labels, i)), FORMAT_COUNT, false,
                          &old.outputs, NULL);
    for (size_t i = 0; i < json_array_size(cameras); i++) {
        SetCamera camera = {0};
        text_print(camera.folder, sizeof camera.folder, "%s",
                   text_in(json_array_get(cameras, i), "folder"));
        if (!camera.folder[0] || strpbrk(camera.folder, "./"))
            continue;
        if (!clear_camera(&old, &camera))
            return false;
        for (int output = 0; output < old.outputs.count; output++)
            rmdir(folder_of(&old, &camera, &old.outputs.items[output]).text);
        rmdir(folder_of(&old, &camera, NULL).text);
    }
    return true;
}

typedef struct Poses {
    const Set *set;
    const SetCamera *camera;
} Poses;

static void print_poses(FILE *stream, const void *content)
{
    const Poses *poses = content;
    ombro_view view = poses->camera->view;
    fputs("frame,time_s,tx,ty,tz,qx,qy,qz,qw\n", stream);
    for (int frame = 0; frame < poses->set->timing.frame_count; frame++) {
        double numbers[8] = {frame_time_s(&poses->set->timing, frame)};
        ombro_view_at(poses->set->world, poses->camera->name, numbers[0], &view, NULL);
        const Pose pose = pose_looking(view.position_m, view.look_at_m, view.up);
        pose_to_numbers(&pose, numbers + 1);
        fprintf(stream, "%d", frame);
        for (size_t i = 0; i < COUNT_OF(numbers); i++)
            fprintf(stream, ",%.15g", numbers[i] + 0.0);
        fputc('\n', stream);
    }
}

static int prepare_camera(const Set *set, const SetCamera *camera)
{
    const Path folder = folder_of(set, camera, NULL), poses = path_in(folder.text, "poses", "csv");
    for (const Output *output = set->outputs.items;
         output < set->outputs.items + set->outputs.count; output++) {
        if (!make_folder(folder_of(set, camera, output).text))
            return EXIT_BAD_INPUT;
        remove_drafts(folder_of(set, camera, output).text);
    }
    remove_drafts(folder.text);
    ombro_error error;
    return path_exists(poses)
               ? EXIT_DONE
               : exit_status(file_print(poses.text, print_poses, &(Poses){set, camera}, 0, &error),
                             &error);
}

static int start_afresh(const Set *set, const json_t *manifest, Path path)
{
    ombro_error error;
    json_t *old;
    bool is_clear =
        manifest_may_replace(&set_format, path.text, &old) && (!old || clear_old_set(set, old));
    json_decref(old);
    is_clear = is_clear && clear_away(path, write_flags(set->arguments));
    for (size_t i = 0; is_clear && i < set->camera_count; i++)
        is_clear = clear_camera(set, &set->cameras[i]);
    return is_clear ? exit_status(manifest_write(path.text, manifest, 0, &error), &error)
                    : EXIT_BAD_INPUT;
}

static int check_same(const Set *set, const json_t *manifest, Path path)
{
    json_t *old = NULL;
    ombro_error error;
    int status = exit_status(manifest_read(&set_format, path.text, &old, &error), &error);
    const char *difference = status ? NULL : recipe_difference(old, manifest);
    if (difference) {
        say("%s holds another set, whose \"%s\" is different; choose another folder, replace it "
            "with "
            "--force, or resume it with `ombro render` and its manifest alone",
            set->folder.text, difference);
        status = EXIT_BAD_INPUT;
    }
    static const char *const makers[] = {"ombro_version", "renderer"};
    for (size_t i = 0; status == EXIT_DONE && i < COUNT_OF(makers); i++)
        if (strcmp(text_in(old, makers[i]), text_in(manifest, makers[i])) != 0)
            say("the set was begun with %s '%s' and goes on with '%s', so its pictures may differ "
                "a little",
                makers[i], text_in(old, makers[i]), text_in(manifest, makers[i]));
    json_decref(old);
    return status;
}

int claim_folder(const Set *set, const json_t *manifest, int *lock)
{
    const Path path = manifest_in(set->folder.text);
    if (!make_folder(set->folder.text) || !lock_folder(set->folder.text, "set", lock))
        return EXIT_BAD_INPUT;
    remove_drafts(set->folder.text);
    int status = path_exists(path) && !write_flags(set->arguments)
                     ? check_same(set, manifest, path)
                     : start_afresh(set, manifest, path);
    for (size_t i = 0; status == EXIT_DONE && i < set->camera_count; i++)
        status = prepare_camera(set, &set->cameras[i]);
    return status;
}

static ombro_status add_frame(const SetCamera *camera, Path path, Video *video, ombro_error *error)
{
    Bitmap picture;
    TRY(bitmap_load(path.text, &picture, error));
    const ombro_status status =
        picture.width == camera->view.width && picture.height == camera->view.height &&
                picture.channels == 3 && picture.type == SAMPLE_UINT8
            ? video_add_rgb(video, picture.samples, error)
            : FAIL(error, OMBRO_BAD_INPUT, "%s: is no frame of this set; remove it", path.text);
    free(picture.samples);
    return status;
}

static ombro_status encode(const Set *set, const SetCamera *camera, Output output,
                           ombro_error *error)
{
    Video *video = NULL;
    ombro_status status =
        video_open(video_path(set, camera, output).text, camera->view.width, camera->view.height,
                   set->timing.fps, OMBRO_REPLACE, &video, error);
    for (int frame = 0; !status && frame < set->timing.frame_count && !was_interrupted(); frame++)
        status = add_frame(camera, frame_path(set, camera, output, frame), video, error);
    if (status == OMBRO_OK && !was_interrupted())
        return video_close(video, error);
    video_abandon(video);
    return status;
}

ombro_status finish_videos(Set *set, ombro_error *error)
{
    for (size_t i = 0; i < set->camera_count * (size_t)set->outputs.count; i++) {
        const SetCamera *camera = &set->cameras[i / (size_t)set->outputs.count];
        const Output output = set->outputs.items[i % (size_t)set->outputs.count];
        if (!is_video(output.format))
            continue;
        const bool is_kept = path_exists(video_path(set, camera, output));
        if (!is_kept)
            TRY(encode(set, camera, output, error));
        if (!path_exists(video_path(set, camera, output)))
            return OMBRO_OK;
        ++*(is_kept ? &set->files_kept : &set->files_written);
        for (int frame = 0; frame < set->timing.frame_count; frame++)
            unlink(frame_path(set, camera, output, frame).text);
        rmdir(folder_of(set, camera, &output).text);
    }
    return OMBRO_OK;
}
