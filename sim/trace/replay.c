/* Makes a trace's run again: from its first scene, with its edits as a script. */
#include "sim/base/text.h"
#include "sim/trace/reader.h"
#include "sim/world/saved_run.h"

static ombro_status first_scene_of(ombro_trace_reader *reader, const SavedRun *run,
                                   ombro_scene **scene)
{
    *scene = NULL;
    if (reader->frames == 0)
        return FAIL(
            run->error, OMBRO_BAD_INPUT,
            "%s: has no frames, since its run ended before the first; there is nothing to replay",
            reader->path);
    const double end_s = fmin(frame_time_s(reader, reader->frames - 1),
                              parameter_of(SIM_DURATION)->described.maximum);
    TRY(read_saved_scene(run, reader->header.first_scene_yaml, reader->header.folder, scene));
    const ombro_status status = item_set_numbers(&(*scene)->own, SIM_DURATION, &end_s, run->error);
    if (status != OMBRO_OK) {
        ombro_scene_destroy(*scene);
        *scene = NULL;
    }
    return status;
}

ombro_status ombro_trace_reader_scene(ombro_trace_reader *reader, ombro_scene **scene,
                                      ombro_error *error)
{
    REQUIRE(reader && scene, error);
    return first_scene_of(reader, &(SavedRun){reader->path, "trace", NULL, error}, scene);
}

static ombro_status write_script(ombro_trace_reader *reader, Script *script, ombro_error *error)
{
    const size_t frames = reader->frames;
    script->path = strdup(reader->path);
    script->checkpoints = calloc(frames + 1, sizeof *script->checkpoints);
    if (!script->path || !script->checkpoints)
        return FAIL_MEMORY(error);
    TRY(read_log(reader, &script->log, error));
    for (size_t i = 0; i < frames; i++)
        script->checkpoints[i] = (Checkpoint){frame_step(reader, i), frame_hash(reader, i),
                                              rows_before(reader, EDIT_TABLE, i + 1)};
    script->progress = (ombro_replay_progress){
        .frames = frames, .last_step = frame_step(reader, frames - 1), .difference_s = -1};
    if (strcmp(reader->version, ombro_version()) != 0)
        text_print(script->suspicion, sizeof script->suspicion,
                   "Ombro %s wrote it and this is %s, and a run repeats to the bit only within a "
                   "release. Replay it with %s",
                   reader->version, ombro_version(), reader->version);
    else
        text_print(script->suspicion, sizeof script->suspicion,
                   "the trace or this run has been edited, or one of them comes from a build with "
                   "other laws, or the trace's run went on from another release's snapshot");
    return reader_status(reader, error);
}

/* Changes are made in two scenes, as a snapshot has them; here the second is only a twin. */
static ombro_status remake(ombro_trace_reader *reader, const SavedRun *run, ombro_scene *first,
                           ombro_scene *twin, const ombro_scene *wanted,
                           const ombro_world_options *options, ombro_world **world)
{
    const TraceHeader *header = &reader->header;
    if (item_number(&first->own, SIM_DT) != header->step_s)
        return BROKEN(reader, run->error, "its scene has another sim.dt_s than its frames");
    if (wanted)
        TRY(take_harmless_changes(run, wanted, first, twin));
    TRY(remake_world(run, first, options, "A replay's", world));
    TRY(check_weather_matches(
        run, *world,
        (WeatherPrints){header->weather_fingerprints[0], header->weather_fingerprints[1]}));
    TRY(check_models_match(run, *world, header->fingerprints,
                           header->object_count - header->pane_count));
    return wanted ? make_live_changes(*world, first, wanted, run->error) : OMBRO_OK;
}

ombro_status ombro_trace_reader_replay(ombro_trace_reader *reader, const ombro_scene *scene,
                                       const ombro_world_options *options, ombro_world **world,
                                       ombro_error *error)
{
    REQUIRE(reader && world, error);
    ombro_scene *first = NULL, *twin = NULL;
    ombro_world *made = NULL;
    Script *script = calloc(1, sizeof *script);
    *world = NULL;
    if (!script)
        return FAIL_MEMORY(error);
    script->pinned = json_object();
    const SavedRun run = {reader->path, "trace", script->pinned, error};
    ombro_status status =
        script->pinned ? first_scene_of(reader, &run, &first) : FAIL_MEMORY(error);
    status = status ? status : scene_copy(first, &twin, error);
    status = status ? status : write_script(reader, script, error);
    status = status ? status : remake(reader, &run, first, twin, scene, options, &made);
    if (status == OMBRO_OK)
        made->script = script;
    else
        script_free(script);
    status = status ? status : script_arrive(made, error);
    if (status == OMBRO_OK)
        *world = made;
    else
        ombro_world_destroy(made);
    ombro_scene_destroy(first);
    ombro_scene_destroy(twin);
    return status;
}
