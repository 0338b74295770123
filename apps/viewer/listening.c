/* The rain's sound at the viewer's eye, for the speaker or for a video.
 *
 * The speaker is given as much sound as the wall clock has moved on, made of as much simulated time
 * as the picture has. So it plays without gaps at any speed, and where the clock slows. */
#include "apps/viewer/state.h"

#include <math.h>
#include <stdlib.h>

/* What is kept in the speaker's queue: a margin, and so many of the recent times between pictures.
 */
static const double LEAST_LEAD_S = 0.05, LEAD_IN_GAPS = 1.5, LONGEST_GAP_S = 1;

/* In which the queue is brought to that length, and in which the simulated time is evened out. A
 * clock that slows goes by whole steps, which would make the sound flutter. */
static const double SETTLING_S = 1, EVENING_S = 0.04;

void listening_mute(Viewer *viewer, bool is_muted)
{
    Listening *listening = &viewer->listening;
    ombro_error error;
    if (!is_muted && !listening->speaker && speaker_open(&listening->speaker, &error) != OMBRO_OK)
        tell(viewer, listening->was_tried ? TONE_NEWS : TONE_LOGGED, "%s", error.message);
    listening->was_tried = true;
    listening->is_muted = is_muted;
    viewer->is_panel_stale = true;
    if (is_muted)
        speaker_hush(listening->speaker);
}

bool listening_is_audible(const Viewer *viewer)
{
    return viewer->listening.speaker && !viewer->listening.is_muted;
}

ombro_status listening_prepare_step(Viewer *viewer, ombro_error *error)
{
    Track *track = &viewer->listening.track;
    ombro_world *world = viewer->session.world;
    if (!track->raw && !listening_is_audible(viewer)) {
        track_stop_listening(track);
        return OMBRO_OK;
    }
    const ombro_status status = track->sound ? OMBRO_OK : track_listen(track, world, NULL, error);
    if (status != OMBRO_OK)
        return status;
    const ombro_view view =
        picture_view_at(viewer, ombro_world_time_s(world) + world_number(world, "sim.dt_s"));
    /* A view that cannot be listened from cannot be drawn either, which is what the user hears of.
     */
    ombro_sound_place(track->sound, view.position_m, view.look_at_m, NULL, NULL);
    return OMBRO_OK;
}

/* 0 if the speaker is not taking what it has. */
static double length_to_play(Listening *listening, double elapsed_s)
{
    listening->gap_s += (elapsed_s - listening->gap_s) * (elapsed_s > listening->gap_s ? 0.5 : 0.1);
    const double queued_s = speaker_queued_s(listening->speaker),
                 lead_s = LEAST_LEAD_S + LEAD_IN_GAPS * listening->gap_s;
    if (queued_s <= 0)
        return fmax(lead_s, elapsed_s);
    const double length_s =
        elapsed_s + (lead_s - queued_s - elapsed_s) * elapsed_s / (elapsed_s + SETTLING_S);
    return length_s < elapsed_s / 4 ? 0 : length_s;
}

ombro_status listening_play(Viewer *viewer, double elapsed_s, ombro_error *error)
{
    Listening *listening = &viewer->listening;
    Track *track = &listening->track;
    const double shown_s = viewer->pace.time_s;
    if (!track->sound || (track->raw && !viewer->pace.is_paused))
        return OMBRO_OK;
    if (viewer->pace.is_paused || !listening_is_audible(viewer)) {
        speaker_hush(listening->speaker);
        return shown_s > track->heard_s ? track_read(track, shown_s, NULL, 0, error) : OMBRO_OK;
    }
    const size_t count = (size_t)round(length_to_play(listening, fmin(elapsed_s, LONGEST_GAP_S)) *
                                       OMBRO_SOUND_RATE_HZ);
    float *samples = malloc((count + 1) * OMBRO_SOUND_CHANNELS * sizeof *samples);
    if (!samples)
        return FAIL_MEMORY(error);
    const double behind_s = (shown_s - track->heard_s) * exp(-elapsed_s / EVENING_S);
    const ombro_status status = track_read(track, shown_s - behind_s, samples, count, error);
    if (status == OMBRO_OK && count > 0)
        speaker_play(listening->speaker, samples, count);
    free(samples);
    return status;
}

ombro_status listening_begin_film(Viewer *viewer, ombro_error *error)
{
    Track *track = &viewer->listening.track;
    if (!viewer->outputs.film.is_video || viewer->listening.is_muted || viewer->session.reader)
        return OMBRO_OK;
    track->count = 0;
    ombro_status status = video_begin_sound(viewer->outputs.film.video, &track->raw, error);
    status = status ? status : listening_prepare_step(viewer, error);
    return status ? status : track_read(track, viewer->pace.time_s, NULL, 0, error);
}

ombro_status listening_add_to_film(Viewer *viewer, ombro_error *error)
{
    const Outputs *outputs = &viewer->outputs;
    Track *track = &viewer->listening.track;
    return track->raw ? track_extend(track, viewer->pace.time_s,
                                     outputs->film.frames / outputs->film_fps, error)
                      : OMBRO_OK;
}
