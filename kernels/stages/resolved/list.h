/* The stages of resolved drops, as in stages.h. */
#pragma once

#define RESOLVED_STAGES(ONCE, EACH, MARK, SCAN) \
    EACH(AUDIT_MOTES, audit_mote, mote_count)   \
    EACH(PACK_MOTES, pack_mote, mote_count)     \
    ONCE(FINISH_MOTES, finish_motes)

#define FIRST_RESOLVED_STAGE STAGE_AUDIT_MOTES
#define IS_HEAVY_IN_3D(stage) false
