#include "apps/cli/wav.h"

#include "apps/cli/library.h"
#include "sim/base/file.h"

#include <ombro/sound.h>

#include <sndfile.h>
#include <stdlib.h>
#include <strings.h>

#define SNDFILE_FUNCTIONS(FUNCTION) \
    FUNCTION(sf_open) FUNCTION(sf_writef_float) FUNCTION(sf_strerror) FUNCTION(sf_close)

/* The format counts its bytes in 32 bits, which last for 6.2 hours. */
static const double LONGEST_S = 6 * 3600;

struct Wav {
    struct {
        SNDFILE_FUNCTIONS(LIBRARY_POINTER)
    } call;
    Draft draft;
    SNDFILE *file;
    bool has_failed;
};

static ombro_status fail(Wav *wav, const char *cause, ombro_error *error)
{
    wav->has_failed = true;
    return FAIL(error, OMBRO_IO_ERROR, "%s: cannot write it (%s); check the disk's space",
                wav->draft.path, cause);
}

static ombro_status begin(Wav *wav, const char *path, uint32_t flags, ombro_error *error)
{
    static const char *const names[] = {SNDFILE_FUNCTIONS(LIBRARY_NAME) NULL};
    if (!load_library("libsndfile.so.1", names, &wav->call))
        return FAIL(error, OMBRO_UNAVAILABLE,
                    "%s: a WAV file needs libsndfile, which cannot be loaded (%s); install it "
                    "(apt-get install libsndfile1)",
                    path, dlerror());
    const ombro_status status = draft_begin(&wav->draft, path, flags, error);
    if (status != OMBRO_OK)
        return status;
    SF_INFO format = {.samplerate = OMBRO_SOUND_RATE_HZ,
                      .channels = OMBRO_SOUND_CHANNELS,
                      .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    wav->file = wav->call.sf_open(wav->draft.draft_path, SFM_WRITE, &format);
    return wav->file ? OMBRO_OK : fail(wav, wav->call.sf_strerror(NULL), error);
}

ombro_status wav_open(const char *path, double length_s, uint32_t flags, Wav **wav,
                      ombro_error *error)
{
    const char *ending = strrchr(path, '.');
    *wav = NULL;
    if (!ending || strcasecmp(ending, ".wav") != 0)
        return FAIL(error, OMBRO_BAD_INPUT, "--sound is '%s'; give a name that ends with .wav",
                    path);
    if (length_s > LONGEST_S)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s: would last %.10g s, but a WAV file holds at most %g s; lower --duration",
                    path, length_s, LONGEST_S);
    Wav *made = calloc(1, sizeof *made);
    const ombro_status status = made ? begin(made, path, flags, error) : FAIL_MEMORY(error);
    if (status == OMBRO_OK)
        *wav = made;
    else
        wav_abandon(made);
    return status;
}

ombro_status wav_add(Wav *wav, const float *samples, size_t count, ombro_error *error)
{
    return wav->call.sf_writef_float(wav->file, samples, (sf_count_t)count) == (sf_count_t)count
               ? OMBRO_OK
               : fail(wav, wav->call.sf_strerror(wav->file), error);
}

void wav_abandon(Wav *wav)
{
    if (wav)
        wav->has_failed = true;
    wav_close(wav, NULL);
}

ombro_status wav_close(Wav *wav, ombro_error *error)
{
    if (!wav)
        return OMBRO_OK;
    ombro_status status = OMBRO_OK;
    if (wav->file && wav->call.sf_close(wav->file) != 0)
        status = fail(wav, "it could not be closed", error);
    if (!wav->has_failed && draft_publish(&wav->draft, error) != OMBRO_OK) {
        draft_keep(&wav->draft, "the sound", error);
        status = OMBRO_IO_ERROR;
    }
    draft_end(&wav->draft);
    free(wav);
    return status;
}
