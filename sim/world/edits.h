/* The log of all that a caller has done to a world. With the first scene it repeats the run.
 *
 * It is five tables, as traces and snapshots store them: the list of edits, and for each kind of
 * edit the arguments of its calls, to the bit. */
#pragma once

#include "sim/base/rows.h"
#include "sim/scene/scene.h"

#include <jansson.h>

typedef enum EditKind { SET_KEY, ADD_DROPS, ADD_GLASS_DROPS, DISTURB, EDIT_KINDS } EditKind;

/* A kind is also the number of its table. */
enum { EDIT_LIST = EDIT_KINDS, LOG_TABLES };

typedef struct Edit {
    uint64_t step;
    uint64_t first, count; /* rows of its kind's table; for SET_KEY, bytes of "key\tvalue\n" */
    uint8_t kind;
} Edit;

typedef struct AddedDrop {
    double position_m[3], velocity_m_s[3], diameter_m;
} AddedDrop;

typedef struct AddedGlassDrop {
    double chart_m[2], volume_m3, radius_m;
    int32_t pane;
    uint8_t side;
} AddedGlassDrop;

typedef struct DisturbedPoint {
    double point_m[3], radius_m, amplitude_m, spacing_m, duration_s;
    uint8_t shape;
} DisturbedPoint;

typedef struct EditLog {
    Rows tables[LOG_TABLES];
    size_t firm; /* the edits before this one can no longer be overruled within their step */
} EditLog;

extern const TableLayout log_tables[LOG_TABLES];

static inline size_t edit_count(const EditLog *log)
{
    return log->tables[EDIT_LIST].count;
}

static inline Edit *edit_at(const EditLog *log, size_t index)
{
    return (Edit *)log->tables[EDIT_LIST].items + index;
}

static inline void *edit_rows(const EditLog *log, const Edit *edit)
{
    return (char *)log->tables[edit->kind].items + edit->first * log_tables[edit->kind].row_bytes;
}

typedef struct Words {
    char text[MAX_NAME_BYTES + 128];
} Words;

/* A live key and its value, as ombro_world_set takes them. */
typedef struct LiveSetting {
    Words key, value;
} LiveSetting;

/* ---- log.c ---- */

/* Room comes first, so that an edit that has been made cannot fail to be logged. */
ombro_status log_reserve(EditLog *log, EditKind kind, size_t count, ombro_error *error);

/* Returns the rows, for the caller to fill. No earlier edit can be overruled after it. */
void *log_append(EditLog *log, uint64_t step, EditKind kind, size_t count);

/* Takes the place of the same key's edit, if that is of this step and not firm. */
void log_setting(EditLog *log, uint64_t step, const LiveSetting *setting);
bool edit_sets(const EditLog *log, size_t index, const char *key);
LiveSetting setting_of(const EditLog *log, const Edit *edit);

/* Of a log from a file: NULL, or what is wrong with it. Its edits become firm. */
const char *log_fault(EditLog *log, uint64_t last_step);
json_t *describe_edits(const EditLog *log, uint64_t first, uint64_t count, double step_s);
void log_free(EditLog *log);

/* ---- edits.c ---- */

/* Whether the key is for the picture or a file, so that water does not feel it. A model under
 * another path is still held to its fingerprint. */
bool is_harmless(Key key);

Words whole_key(const Item *item, Key key);

/* As a scene file has it. Numbers read back to the same bits, and are kept in `room`. */
const char *value_text(const Item *item, Key key, Words *room);
bool values_differ(const Item *a, const Item *b, Key key);

/* Before adding water or ripples: refuses a world that shows a frame, and reserves the log. */
ombro_status world_begin_edit(ombro_world *world, EditKind kind, size_t count, ombro_error *error);

/* ombro_world_set, as a log has it: a value that is there already is taken again, and keys that
 * water does not feel are left for the caller to check against each other. */
ombro_status world_repeat_setting(ombro_world *world, const LiveSetting *setting,
                                  ombro_error *error);

/* Before a step, and not at each edit, since a key and the choice that reads it come in any order.
 */
void world_note_idle_edits(ombro_world *world);

/* Makes the air, the rain and the ripples follow keys that were set behind the world's back. */
ombro_status world_follow_scene(ombro_world *world, ombro_error *error);

/* The item of a live key. */
ombro_status find_live_item(const ombro_scene *scene, const char *whole_key, Item **item, Key *key,
                            ombro_error *error);

/* The latest few. */
json_t *report_edits(const ombro_world *world);
