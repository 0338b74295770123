/* What a world that replays a trace has yet to do: the edits, and the hashes to compare. */
#pragma once

#include "sim/world/edits.h"

#include <ombro/trace_reader.h>

/* A frame of the trace. */
typedef struct Checkpoint {
    uint64_t step, hash;
    uint64_t edits; /* that had been made when it was recorded */
} Checkpoint;

typedef struct Script {
    EditLog log;
    size_t next; /* the edits before it have been made */
    Checkpoint *checkpoints;
    ombro_replay_progress progress;
    json_t *pinned; /* an object of the keys whose edits are passed over */
    char *path;
    char suspicion[400]; /* why a hash may differ */

    /* For showing frames, and made for the first: by edit, its key's number from 1 on, or 0. */
    uint32_t *key_numbers, key_count;
} Script;

/* At time zero and after each step: brings a replay to where its trace has it. */
ombro_status script_arrive(ombro_world *world, ombro_error *error);

/* Gives the live keys the values that they had after so many edits, in either direction. */
ombro_status script_seek(ombro_world *world, size_t edits, ombro_error *error);

void script_free(Script *script);
