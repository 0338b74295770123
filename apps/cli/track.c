#include "apps/cli/track.h"

#include <errno.h>
#include <math.h>
#include <string.h>

enum { PAIRS_AT_ONCE = 7680 };

ombro_status track_listen(Track *track, ombro_world *world, const char *camera, ombro_error *error)
{
    track->heard_s = ombro_world_time_s(world);
    return ombro_sound_open(world, camera, &track->sound, error);
}

void track_stop_listening(Track *track)
{
    ombro_sound_close(track->sound);
    track->sound = NULL;
}

ombro_status track_read(Track *track, double until_s, float *samples, size_t count,
                        ombro_error *error)
{
    track->heard_s = fmax(track->heard_s, until_s);
    return track->sound ? ombro_sound_read(track->sound, track->heard_s, samples, count, error)
                        : OMBRO_OK;
}

ombro_status track_run_in(Track *track, double until_s, double speed, ombro_error *error)
{
    float samples[PAIRS_AT_ONCE * OMBRO_SOUND_CHANNELS];
    const double pairs_per_s = OMBRO_SOUND_RATE_HZ / speed;
    const ombro_status status =
        track_read(track, until_s - PAIRS_AT_ONCE / pairs_per_s, NULL, 0, error);
    const double count = fmin(fmax((until_s - track->heard_s) * pairs_per_s, 0), PAIRS_AT_ONCE);
    return status ? status : track_read(track, until_s, samples, (size_t)round(count), error);
}

static ombro_status write_samples(const Track *track, const float *samples, size_t count,
                                  ombro_error *error)
{
    if (track->raw &&
        fwrite(samples, OMBRO_SOUND_CHANNELS * sizeof *samples, count, track->raw) != count)
        return FAIL(error, OMBRO_IO_ERROR,
                    "the video's sound cannot be written: %s; check the disk's space",
                    strerror(errno));
    return track->wav ? wav_add(track->wav, samples, count, error) : OMBRO_OK;
}

ombro_status track_extend(Track *track, double until_s, double length_s, ombro_error *error)
{
    const uint64_t end = (uint64_t)round(length_s * OMBRO_SOUND_RATE_HZ);
    float samples[PAIRS_AT_ONCE * OMBRO_SOUND_CHANNELS];
    ombro_status status = OMBRO_OK;
    while (!status && track->sound && track->count < end) {
        const uint64_t left = end - track->count,
                       count = left < PAIRS_AT_ONCE ? left : PAIRS_AT_ONCE;
        const double short_s = (until_s - track->heard_s) * (double)(left - count) / (double)left;
        status = track_read(track, until_s - short_s, samples, count, error);
        status = status ? status : write_samples(track, samples, count, error);
        track->count += count;
    }
    return status;
}

ombro_status track_end(Track *track, ombro_error *error)
{
    track_stop_listening(track);
    const ombro_status status = wav_close(track->wav, error);
    *track = (Track){0};
    return status;
}
