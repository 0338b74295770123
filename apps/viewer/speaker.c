#include "apps/viewer/speaker.h"

#include "apps/cli/library.h"

#include <ombro/sound.h>

#include <al.h>
#include <alc.h>
#include <alext.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* clang-format off */
#define OPENAL_FUNCTIONS(FUNCTION)                                                             \
    FUNCTION(alcOpenDevice) FUNCTION(alcCloseDevice) FUNCTION(alcCreateContext)                \
    FUNCTION(alcMakeContextCurrent) FUNCTION(alcDestroyContext) FUNCTION(alGenSources)         \
    FUNCTION(alDeleteSources) FUNCTION(alSourcei) FUNCTION(alGetSourcei) FUNCTION(alSourcePlay) \
    FUNCTION(alSourceStop) FUNCTION(alSourceQueueBuffers) FUNCTION(alSourceUnqueueBuffers)     \
    FUNCTION(alGenBuffers) FUNCTION(alDeleteBuffers) FUNCTION(alBufferData) FUNCTION(alGetBufferi)
/* clang-format on */

enum { PAIR_BYTES = OMBRO_SOUND_CHANNELS * sizeof(float) };

struct Speaker {
    struct {
        OPENAL_FUNCTIONS(LIBRARY_POINTER)
    } call;
    ALCdevice *device;
    ALCcontext *context;
    ALuint source;
    int64_t queued; /* pairs of samples in the source's buffers */
};

void speaker_prepare(void)
{
    setenv("ALSOFT_LOGLEVEL", "0", 0);
}

/* ALSA and JACK print about each device that they lack. */
static ALCdevice *open_quietly(const Speaker *speaker)
{
    const char *level = getenv("ALSOFT_LOGLEVEL");
    const int kept = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0),
              nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (kept >= 0 && nowhere >= 0 && (!level || strcmp(level, "0") == 0))
        dup2(nowhere, STDERR_FILENO);
    ALCdevice *device = speaker->call.alcOpenDevice(NULL);
    if (kept >= 0) {
        dup2(kept, STDERR_FILENO);
        close(kept);
    }
    if (nowhere >= 0)
        close(nowhere);
    return device;
}

static ombro_status begin(Speaker *speaker, ombro_error *error)
{
    static const char *const names[] = {OPENAL_FUNCTIONS(LIBRARY_NAME) NULL};
    static const ALCint wishes[] = {ALC_FREQUENCY, OMBRO_SOUND_RATE_HZ, 0};
    if (!load_library("libopenal.so.1", names, &speaker->call))
        return FAIL(error, OMBRO_UNAVAILABLE,
                    "OpenAL cannot be loaded, so the rain is silent; install it (apt-get install "
                    "libopenal1), or give --mute");
    speaker->device = open_quietly(speaker);
    if (speaker->device)
        speaker->context = speaker->call.alcCreateContext(speaker->device, wishes);
    if (!speaker->context || !speaker->call.alcMakeContextCurrent(speaker->context))
        return FAIL(error, OMBRO_UNAVAILABLE,
                    "no sound device was found, so the rain is silent; --mute looks for none");
    speaker->call.alGenSources(1, &speaker->source);
    /* The channels are already two ears. */
    speaker->call.alSourcei(speaker->source, AL_DIRECT_CHANNELS_SOFT, AL_TRUE);
    return OMBRO_OK;
}

ombro_status speaker_open(Speaker **speaker, ombro_error *error)
{
    Speaker *made = calloc(1, sizeof *made);
    const ombro_status status = made ? begin(made, error) : FAIL_MEMORY(error);
    *speaker = status == OMBRO_OK ? made : NULL;
    if (status != OMBRO_OK)
        speaker_close(made);
    return status;
}

static ALint ask(const Speaker *speaker, ALenum what)
{
    ALint value = 0;
    speaker->call.alGetSourcei(speaker->source, what, &value);
    return value;
}

static void drop_played(Speaker *speaker)
{
    for (ALint played = ask(speaker, AL_BUFFERS_PROCESSED); played > 0; played--) {
        ALuint buffer = 0;
        ALint bytes = 0;
        speaker->call.alSourceUnqueueBuffers(speaker->source, 1, &buffer);
        speaker->call.alGetBufferi(buffer, AL_SIZE, &bytes);
        speaker->call.alDeleteBuffers(1, &buffer);
        speaker->queued -= bytes / PAIR_BYTES;
    }
}

double speaker_queued_s(Speaker *speaker)
{
    drop_played(speaker);
    return (double)(speaker->queued - ask(speaker, AL_SAMPLE_OFFSET)) / OMBRO_SOUND_RATE_HZ;
}

/* A source that has run dry has stopped, and would start again with the buffers that it holds. */
void speaker_play(Speaker *speaker, const float *samples, size_t count)
{
    const bool is_playing = ask(speaker, AL_SOURCE_STATE) == AL_PLAYING;
    drop_played(speaker);
    ALuint buffer = 0;
    speaker->call.alGenBuffers(1, &buffer);
    speaker->call.alBufferData(buffer, AL_FORMAT_STEREO_FLOAT32, samples,
                               (ALsizei)(count * PAIR_BYTES), OMBRO_SOUND_RATE_HZ);
    speaker->call.alSourceQueueBuffers(speaker->source, 1, &buffer);
    speaker->queued += (int64_t)count;
    if (!is_playing)
        speaker->call.alSourcePlay(speaker->source);
}

void speaker_hush(Speaker *speaker)
{
    if (!speaker || speaker->queued == 0)
        return;
    speaker->call.alSourceStop(speaker->source);
    drop_played(speaker);
}

void speaker_close(Speaker *speaker)
{
    if (!speaker)
        return;
    speaker_hush(speaker);
    if (speaker->source)
        speaker->call.alDeleteSources(1, &speaker->source);
    if (speaker->context) {
        speaker->call.alcMakeContextCurrent(NULL);
        speaker->call.alcDestroyContext(speaker->context);
    }
    if (speaker->device)
        speaker->call.alcCloseDevice(speaker->device);
    free(speaker);
}
