/* What a trace costs the simulation, and whether the disk is the reason. Files lose their names
 * once they are open, so that a run that is killed leaves nothing behind. */
#include "apps/bench/bench.h"
#include "apps/cli/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* The first frames make the buffers, and the next ones wait for them to be written. */
enum { BLOCK_BYTES = 8 << 20, UNTIMED_FRAMES = 3, RESTED_FRAMES = 5 };

/* Up to where the disk has it all. Returns an errno. */
static int write_plainly(const char *path, double bytes, double *wall_s)
{
    char *block = malloc(BLOCK_BYTES);
    const int file = block ? open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666) : -1;
    int cause = file < 0 ? errno : 0;
    if (file >= 0) {
        unlink(path);
        memset(block, 'x', BLOCK_BYTES);
    }
    const double started_s = clock_s();
    for (size_t left = (size_t)bytes; !cause && left > 0;) {
        const ssize_t written = write(file, block, left < BLOCK_BYTES ? left : BLOCK_BYTES);
        cause = written < 0 ? errno : 0;
        left -= (size_t)written;
    }
    if (!cause && fsync(file) != 0 && errno != EINVAL)
        cause = errno;
    *wall_s = clock_s() - started_s;
    if (file >= 0)
        close(file);
    free(block);
    return cause;
}

typedef struct Tracing {
    int frames, steps;    /* for each frame */
    double rest_s;        /* before each frame's steps, which lets the writer finish the last */
    double bytes, wall_s; /* of the timed frames */
} Tracing;

static ombro_status trace_frames(const Trial *trial, const char *path, const char *key,
                                 Tracing *tracing, ombro_error *error)
{
    const struct timespec rest = {(time_t)tracing->rest_s, (long)(1e9 * fmod(tracing->rest_s, 1))};
    ombro_trace *trace = NULL;
    ombro_status status = ombro_trace_open(trial->world, path, 0, &trace, error);
    const int file = status == OMBRO_OK ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file >= 0)
        unlink(path);
    json_t *times_s = json_array();
    status = status ? status : ombro_trace_record(trace, error);
    for (int i = -UNTIMED_FRAMES; status == OMBRO_OK && i < tracing->frames; i++) {
        double wall_s = 0;
        nanosleep(&rest, NULL);
        status = time_run(trial->world, trace, tracing->steps, &wall_s, error);
        if (i >= 0)
            json_array_append_new(times_s, json_real(wall_s));
        tracing->wall_s += i >= 0 ? wall_s : 0;
    }
    const ombro_status closed = ombro_trace_close(trace, status ? NULL : error);
    json_object_set_new(trial->result, key, summarise(times_s));
    tracing->bytes =
        (double)lseek(file, 0, SEEK_END) * tracing->frames / (tracing->frames + UNTIMED_FRAMES + 1);
    if (file >= 0) {
        fsync(file);
        close(file);
    }
    return status ? status : closed;
}

int measure_tracing(const Trial *trial)
{
    ombro_world *world = trial->world;
    json_t *result = trial->result;
    const char *folder = option_text(trial->bench->arguments, "--out");
    char name[48];
    snprintf(name, sizeof name, "ombro-bench-%d", (int)getpid());
    const Path path = path_in(folder ? folder : ".", name, "vtkhdf");
    Tracing busy = {.frames = trial->bench->repeats,
                    .steps =
                        (int)fmax(1, steps_in(world, world_number(world, "trace.interval_s")))};
    ombro_error error;
    double untraced_s = 0, plain_s = 0;
    ombro_status status = time_run(world, NULL, busy.frames * busy.steps, &untraced_s, &error);
    status = status ? status : trace_frames(trial, path.text, "traced_interval", &busy, &error);
    Tracing rested = {RESTED_FRAMES, busy.steps, .rest_s = 2 * busy.wall_s / busy.frames};
    status = status ? status : trace_frames(trial, path.text, "rested_interval", &rested, &error);
    if (status != OMBRO_OK)
        return exit_status(status, &error);
    const int cause = write_plainly(path.text, busy.bytes, &plain_s);
    if (cause) {
        say("%s: cannot write it: %s; make room, or choose another folder with --out", path.text,
            strerror(cause));
        return EXIT_FAILED;
    }
    put_number(result, "untraced_interval_s", untraced_s / busy.frames);
    put_number(result, "trace_bytes", busy.bytes);
    put_number(result, "trace_bytes_per_s", busy.bytes / busy.wall_s);
    put_number(result, "disk_bytes_per_s", busy.bytes / plain_s);
    put_number(result, "speed_disk_allows", untraced_s / plain_s);
    put_number(result, "speed_kept", untraced_s / busy.wall_s);
    put_number(result, "speed_kept_rested",
               untraced_s / busy.frames / figure_at(result, "rested_interval.median_s"));
    return EXIT_DONE;
}
