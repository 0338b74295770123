#include "apps/cli/video.h"

#include "sim/base/file.h"

#include <ombro/sound.h>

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
    Draft file;
    FILE *sound;    /* nameless, beside the video; or NULL */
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

/* Without this, ffmpeg reads a leading '-' as an option and a ':' as a protocol. */
typedef struct Address {
    char text[PATH_MAX + 8];
} Address;

static Address address_of(const Draft *file)
{
    Address address;
    snprintf(address.text, sizeof address.text, "file:%s", file->draft_path);
    return address;
}

/* Returns an errno. In a process group of its own, Ctrl-C leaves it to finish the file. */
static int spawn_ffmpeg(Video *video, int input, char *const *words)
{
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
    video->encoder = cause ? 0 : video->encoder;
    return cause;
}

static int spawn_encoder(Video *video, int input, int width, int height, double fps)
{
    char size[32], rate[32];
    Address output = address_of(&video->file);
    snprintf(size, sizeof size, "%dx%d", width, height);
    snprintf(rate, sizeof rate, "%.10g", fps);
    /* clang-format off */
    char *const words[] = {
        "ffmpeg", "-loglevel", "error", "-xerror", "-y",
        "-f", "rawvideo", "-pixel_format", "rgba", "-video_size", size, "-framerate", rate,
        "-i", "pipe:0",
        "-vf", FILTERS, "-colorspace", "bt709", "-color_primaries", "bt709",
        "-color_trc", "iec61966-2-1", "-crf", "16", "-b:v", "0",
        "-fflags", "+bitexact", "-flags:v", "+bitexact", output.text, NULL};
    /* clang-format on */
    return spawn_ffmpeg(video, input, words);
}

/* It copies the pictures as they are. Two pipes into one ffmpeg could each wait for the other. */
static int spawn_dubber(Video *video, const Draft *dubbed)
{
    _Static_assert(OMBRO_SOUND_RATE_HZ == 48000 && OMBRO_SOUND_CHANNELS == 2, "as the words say");
    Address input = address_of(&video->file), output = address_of(dubbed);
    /* clang-format off */
    char *const words[] = {
        "ffmpeg", "-loglevel", "error", "-xerror", "-y", "-i", input.text,
        "-f", "f32le", "-ar", "48000", "-ac", "2", "-i", "pipe:0",
        "-c:v", "copy", "-b:a", "256k",
        "-fflags", "+bitexact", "-flags:a", "+bitexact", output.text, NULL};
    /* clang-format on */
    return fseek(video->sound, 0, SEEK_SET) != 0 ? errno
                                                 : spawn_ffmpeg(video, fileno(video->sound), words);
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
    return FAIL(error, OMBRO_UNAVAILABLE,
                "%s: video needs the program ffmpeg, which cannot be started: %s; install it "
                "(apt-get install ffmpeg), or name a folder for PNG files",
                video->file.path, strerror(cause));
}

ombro_status video_open(const char *path, int width, int height, double fps, uint32_t flags,
                        Video **video, ombro_error *error)
{
    const size_t bytes = 4 * (size_t)width * (size_t)height;
    Video *made = calloc(1, sizeof *made + bytes);
    *video = NULL;
    if (!made)
        return FAIL(error, OMBRO_NO_MEMORY, "out of host memory; choose a smaller size");
    *made = (Video){.input = -1, .log = -1, .picture_bytes = bytes};
    ombro_status status = draft_begin_with_ending(&made->file, path, flags, error);
    status = status ? status : start_encoder(made, width, height, fps, error);
    if (status == OMBRO_OK)
        *video = made;
    else
        video_close(made, NULL);
    return status;
}

ombro_status video_begin_sound(Video *video, FILE **samples, ombro_error *error)
{
    Draft scratch;
    const ombro_status status = draft_begin(&scratch, video->file.path, OMBRO_REPLACE, error);
    if (status != OMBRO_OK)
        return status;
    *samples = video->sound = fopen(scratch.draft_path, "w+e");
    if (!video->sound)
        error_write(error, "%s: cannot write its sound: %s", video->file.path, strerror(errno));
    draft_end(&scratch);
    return video->sound ? OMBRO_OK : OMBRO_IO_ERROR;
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
    return FAIL(error, OMBRO_IO_ERROR,
                "%s: ffmpeg could not write it (%s); check the disk's space, or name a folder "
                "for PNG files",
                video->file.path, has_said ? said : "it gave no reason");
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

/* Replaces the draft by one with sound. */
static ombro_status dub(Video *video, ombro_error *error)
{
    Draft dubbed;
    ombro_status status =
        draft_begin_with_ending(&dubbed, video->file.draft_path, OMBRO_REPLACE, error);
    const int cause = status ? 0 : spawn_dubber(video, &dubbed);
    if (cause)
        error_write(error, "%s: %s", video->file.path, strerror(cause));
    status = status ? status : cause ? OMBRO_IO_ERROR : finish_encoder(video, error);
    status = status ? status : draft_publish(&dubbed, error);
    draft_end(&dubbed);
    return status ? OMBRO_IO_ERROR : OMBRO_OK;
}

/* A sound track that fails leaves the pictures, which took far longer to make. */
static ombro_status publish(Video *video, ombro_error *error)
{
    const bool is_silent = video->sound && ftell(video->sound) > 0 && dub(video, error) != OMBRO_OK;
    if (!is_silent && draft_publish(&video->file, error) == OMBRO_OK)
        return OMBRO_OK;
    draft_keep(&video->file, is_silent ? "without its sound, the video" : "the video", error);
    return OMBRO_IO_ERROR;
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
    draft_end(&video->file);
    if (video->sound)
        fclose(video->sound);
    close(video->input);
    close(video->log);
    free(video);
    return status;
}
