/* The particles of resolved drops. Their frame and spacing follow from the scene. */
#include "sim/snapshot/parts.h"

static const SavedColumn columns[] = {
    SAVED(Mote, id, "id", "1", AS_U32, ANY_VALUE),
    SAVED(Mote, x, "x", "spacing/65536", AS_I32, ANY_VALUE),
    SAVED(Mote, y, "y", "spacing/65536", AS_I32, ANY_VALUE),
    SAVED(Mote, z, "z", "spacing/65536", AS_I32, ANY_VALUE),
    SAVED(Mote, velocity, "velocity", "spacing/substep", AS_F32, -1, 1),
    SAVED(Mote, pressure, "pressure", "density (spacing/substep)^2", AS_F32, -2, 2)};
static const SavedTable table = SAVED_TABLE("resolved_particles", columns, Mote);

typedef struct Solver {
    float substep_s;
    uint64_t neighbours;
} Solver;

static const SavedColumn solver_columns[] = {
    SAVED(Solver, substep_s, "substep_s", "s", AS_F32, 1e-12, 1),
    SAVED(Solver, neighbours, "neighbors", "1", AS_U64, ANY_VALUE)};
static const SavedTable solver_table = SAVED_TABLE("resolved", solver_columns, Solver);

ombro_status save_resolved(Archive *archive)
{
    const Resolved *resolved = &archive->world->resolved.resolved;
    uint32_t count = 0;
    world_copy(archive->world, &count, resolved->count, sizeof count);
    const Solver solver = {resolved->substep_s, resolved_neighbours(archive->world)};
    TRY(save_array(archive, &solver_table, 1, &solver));
    return save_array(archive, &table, count, resolved->motes);
}

ombro_status load_resolved(Archive *archive)
{
    ombro_world *world = archive->world;
    uint32_t count;
    Solver saved = {0};
    TRY(load_array(archive, &solver_table, 1, &saved));
    world->resolved.resumed_neighbours = saved.neighbours;
    world->resolved.resumed_step = world->steps;
    TRY(count_rows(archive, &table, world->sim.mote_capacity, &count));
    Mote *motes = calloc((size_t)count + 1, sizeof *motes);
    if (!motes)
        return FAIL_MEMORY(archive->error);
    ombro_status status = load_array(archive, &table, count, motes);
    /* Another release may choose another substep. */
    const float ratio = world->resolved.resolved.substep_s / saved.substep_s;
    for (Mote *mote = motes; mote < motes + count; mote++) {
        mote->velocity = v3_scale(mote->velocity, ratio);
        mote->pressure *= ratio * ratio;
        if (status == OMBRO_OK && !(v3_length(mote->velocity) <= 1))
            status = DAMAGED(archive, "a resolved particle is faster than its sound");
    }
    if (status == OMBRO_OK && !resolved_replace(world, motes, count))
        status = DAMAGED(archive, "two of its resolved particles have one id");
    free(motes);
    return status;
}
