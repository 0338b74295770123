#include "apps/cli/video.h"

#include "apps/cli/graphics.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Players take untagged pictures for either BT.601 or BT.709, so the video says which. */
#define FILTERS \
    "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv,format=yuv420p"

struct Video {
    char path[PATH_MAX], draft[PATH_MAX + 64];
    uint32_t flags;
    pid_t encoder;  /* 0 once it has ended */
    int input, log; /* the encoder's standard input and error */
    bool has_picture, has_failed;
    size_t picture_bytes;
    uint8_t picture[];
};

bool is_video_path(const char *path)
{
    static const char *const endings[] = {".mp4", ".mkv", ".mov", ".webm"};
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < sizeof endings / sizeof *endings; i++)
        if (strcasecmp(ending, endings[i]) == 0)
            return true;
    return false;
}

/* Returns an errno. In a process group of its own, Ctrl-C leaves it to finish the file. */
static int spawn_encoder(Video *video, int input, int width, int height, double fps)
{
    char size[32], rate[32], output[sizeof video->draft + 8];
    snprintf(size, sizeof size, "%dx%d", width, height);
    snprintf(rate, sizeof rate, "%.10g", fps);
    /* Without this, ffmpeg reads a leading '-' as an option and a ':' as a protocol. */
    snprintf(output, sizeof output, "file:%s", video->draft);
    /* clang-format off */
    char *const words[] = {
        "ffmpeg", "-loglevel", "error", "-xerror", "-y",
        "-f", "rawvideo", "-pixel_format", "rgba", "-video_size", size, "-framerate", rate,
        "-i", "pipe:0",
        "-vf", FILTERS, "-colorspace", "bt709", "-color_primaries", "bt709",
        "-color_trc", "iec61966-2-1", "-crf", "16", "-b:v", "0",
        "-fflags", "+bitexact", "-flags:v", "+bitexact", output, NULL};
    /* clang-format on */
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, video->log, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, video->log, STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const int cause =
        posix_spawnp(&video->encoder, words[0], &actions, &attributes, words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static ombro_status start_encoder(Video *video, int width, int height, double fps,
                                  ombro_error *error)
{
    /* Unlike a pipe, a socket can be written to without SIGPIPE. */
    int ends[2] = {-1, -1};
    video->log = memfd_create("ffmpeg", MFD_CLOEXEC);
    int cause =
        video->log < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0 ? errno : 0;
    if (!cause) {
        video->input = ends[0];
        cause = spawn_encoder(video, ends[1], width, height, fps);
        close(ends[1]);
    }
    if (!cause)
        return OMBRO_OK;
    video->encoder = 0;
    return REFUSE(error, OMBRO_UNAVAILABLE,
                  "%s: video needs the program ffmpeg, which cannot be started: %s; install it "
                  "(apt-get install ffmpeg), or name a folder for PNG files",
                  video->path, strerror(cause));
}

/* Creates an empty file, and fails if there is one. */
static bool claim(const char *path)
{
    const int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return file >= 0 && close(file) == 0;
}

static ombro_status make_draft(Video *video, ombro_error *error)
{
    const char *path = video->path, *slash = strrchr(path, '/');
    for (int number = 0;; number++) {
        snprintf(video->draft, sizeof video->draft, "%.*s.ombro-%d-%d%s",
                 slash ? (int)(slash + 1 - path) : 0, path, (int)getpid(), number,
                 strrchr(path, '.'));
        if (claim(video->draft))
            return OMBRO_OK;
        if (errno != EEXIST)
            break;
    }
    video->draft[0] = '\0';
    return REFUSE(error, OMBRO_BAD_INPUT,
                  "%s: cannot write it: %s; choose a folder that exists and is writable", path,
                  strerror(errno));
}

ombro_status video_open(const char *path, int width, int height, double fps, uint32_t flags,
                        Video **video, ombro_error *error)
{
    const size_t bytes = 4 * (size_t)width * (size_t)height;
    Video *made = calloc(1, sizeof *made + bytes);
    *video = NULL;
    if (!made)
        return REFUSE(error, OMBRO_NO_MEMORY, "out of host memory; choose a smaller size");
    *made = (Video){.flags = flags, .input = -1, .log = -1, .picture_bytes = bytes};
    snprintf(made->path, sizeof made->path, "%s", path);
    ombro_status status = make_draft(made, error);
    status = status ? status : start_encoder(made, width, height, fps, error);
    if (status == OMBRO_OK)
        *video = made;
    else
        video_close(made, NULL);
    return status;
}

static ombro_status finish_encoder(Video *video, ombro_error *error)
{
    int ending = 0;
    shutdown(video->input, SHUT_WR);
    while (waitpid(video->encoder, &ending, 0) < 0 && errno == EINTR)
        continue;
    video->encoder = 0;
    char said[400] = "";
    const bool has_said = pread(video->log, said, sizeof said - 1, 0) > 0;
    video->has_failed |= ending != 0;
    said[strcspn(said, "\n")] = '\0';
    if (!video->has_failed)
        return OMBRO_OK;
    return REFUSE(error, OMBRO_IO_ERROR,
                  "%s: ffmpeg could not write it (%s); check the disk's space, or name a folder "
                  "for PNG files",
                  video->path, has_said ? said : "it gave no reason");
}

static ombro_status send_picture(Video *video, ombro_error *error)
{
    for (size_t sent = 0; sent < video->picture_bytes;) {
        const ssize_t count =
            send(video->input, video->picture + sent, video->picture_bytes - sent, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR) {
            video->has_failed = true;
            return finish_encoder(video, error);
        }
        sent += count > 0 ? (size_t)count : 0;
    }
    video->has_picture = true;
    return OMBRO_OK;
}

ombro_status video_add(Video *video, ombro_renderer *renderer, ombro_error *error)
{
    const ombro_status status =
        ombro_renderer_read(renderer, "color", video->picture, video->picture_bytes, error);
    return status ? status : send_picture(video, error);
}

ombro_status video_add_rgb(Video *video, const uint8_t *pixels, ombro_error *error)
{
    for (size_t i = 0; i < video->picture_bytes; i++)
        video->picture[i] = i % 4 < 3 ? pixels[i - i / 4] : UINT8_MAX;
    return send_picture(video, error);
}

void video_abandon(Video *video)
{
    if (video)
        video->has_failed = true;
    video_close(video, NULL);
}

static ombro_status publish(const Video *video, ombro_error *error)
{
    if ((video->flags & OMBRO_REPLACE || claim(video->path)) &&
        rename(video->draft, video->path) == 0)
        return OMBRO_OK;
    return REFUSE(error, OMBRO_IO_ERROR, "%s: cannot take that name: %s; the video is kept as %s",
                  video->path, strerror(errno), video->draft);
}

ombro_status video_close(Video *video, ombro_error *error)
{
    if (!video)
        return OMBRO_OK;
    ombro_status status = OMBRO_OK;
    if (video->encoder && video->has_picture)
        status = finish_encoder(video, error);
    else if (video->encoder)
        finish_encoder(video, NULL);
    if (video->has_picture && !video->has_failed)
        status = publish(video, error);
    else if (video->draft[0])
        unlink(video->draft);
    close(video->input);
    close(video->log);
    free(video);
    return status;
}
