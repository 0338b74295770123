/* Puts a frame of a trace into a world, for the picture and for queries. Nothing in the frame may
 * lead a stage out of its arrays. */
#include "kernels/stages/caps.h"
#include "kernels/stages/pool.h"
#include "sim/glass/rows.h"
#include "sim/resolved/rows.h"
#include "sim/trace/reader.h"

typedef struct Showing {
    ombro_trace_reader *reader;
    ombro_world *world;
    size_t frame;
    ombro_error *error;
} Showing;

static ombro_status refuse_row(const Showing *showing, TableId id)
{
    return BROKEN(showing->reader, showing->error, "frame %zu has %s that cannot be in its scene",
                  showing->frame, table_layout(id)->name);
}

static bool is_speed(Vec3 velocity_m_s)
{
    return v3_length(velocity_m_s) <= 1e4f;
}

/* ---- The air ---- */

typedef struct DropBlock {
    uint64_t id[BLOCK_ROWS];
    Vec3 position_m[BLOCK_ROWS], velocity_m_s[BLOCK_ROWS];
    float diameter_m[BLOCK_ROWS], weight[BLOCK_ROWS];
    float axes[6][BLOCK_ROWS];
    uint32_t volume_pl[BLOCK_ROWS], whole_weight[BLOCK_ROWS];
} DropBlock;

static ombro_status show_block(const Showing *showing, DropBlock *block, uint64_t first_row,
                               uint32_t slot, uint32_t count)
{
    ombro_world *world = showing->world;
    const Pool *pool = &world->sim.pool;
    const Box reach_m = box_grown(world->sim.domain_m, 200);
    void *const columns[] = {block->id, block->position_m, block->velocity_m_s, block->diameter_m,
                             block->weight};
    float *const axes[] = {pool->x, pool->y, pool->z, pool->vx, pool->vy, pool->vz};
    const Pool host = {.x = block->axes[0],
                       .y = block->axes[1],
                       .z = block->axes[2],
                       .vx = block->axes[3],
                       .vy = block->axes[4],
                       .vz = block->axes[5]};
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        TRY(read_stored(showing->reader, DROP_TABLE, i, first_row, count, columns[i],
                        showing->error));
    for (uint32_t i = 0; i < count; i++) {
        if (kind_of(block->id[i]) >= AIRBORNE_KINDS ||
            !box_contains(reach_m, block->position_m[i]) || !is_speed(block->velocity_m_s[i]) ||
            !(block->diameter_m[i] > 0 && block->diameter_m[i] < 0.0159f) ||
            !(block->weight[i] > 0))
            return refuse_row(showing, DROP_TABLE);
        store_motion(&host, i, (Motion){block->position_m[i], block->velocity_m_s[i]});
        block->volume_pl[i] = max_u(volume_of(block->diameter_m[i]), 1);
        block->whole_weight[i] = (uint32_t)clamp_f(roundf(block->weight[i]), 1, 0x1p31f);
    }
    for (size_t i = 0; i < COUNT_OF(axes); i++)
        world_copy(world, axes[i] + slot, block->axes[i], count * sizeof(float));
    world_copy(world, pool->id + slot, block->id, count * sizeof *block->id);
    world_copy(world, pool->volume_pl + slot, block->volume_pl, count * sizeof(uint32_t));
    world_copy(world, pool->weight + slot, block->whole_weight, count * sizeof(uint32_t));
    return OMBRO_OK;
}

/* After a failure the pool has the drops up to there. */
static ombro_status show_air(const Showing *showing, DropBlock *block)
{
    ombro_world *world = showing->world;
    const uint64_t first = rows_before(showing->reader, DROP_TABLE, showing->frame),
                   count = rows_before(showing->reader, DROP_TABLE, showing->frame + 1) - first;
    State state = {.has_weights = true};
    world_seat_newborns(world);
    ombro_status status =
        count <= world->sim.pool.capacity ? OMBRO_OK : refuse_row(showing, DROP_TABLE);
    uint32_t done = 0;
    while (status == OMBRO_OK && done < count) {
        const uint32_t length = min_u((uint32_t)count - done, BLOCK_ROWS);
        status = show_block(showing, block, first + done, done, length);
        done += status ? 0 : length;
    }
    world_copy(world, &state, world->sim.state, sizeof state);
    memset(block->volume_pl, 0, sizeof block->volume_pl);
    for (uint32_t slot = done, end = state.chunks_in_use * CHUNK_BITS; slot < end;
         slot += BLOCK_ROWS)
        world_copy(world, world->sim.pool.volume_pl + slot, block->volume_pl,
                   min_u(end - slot, BLOCK_ROWS) * sizeof(uint32_t));
    state.step = world->steps;
    state.wind_m_s = reference_wind(&world->sim.wind, world->steps);
    state.chunks_in_use = divide_up(done, CHUNK_BITS);
    world_copy(world, world->sim.state, &state, sizeof state);
    return status;
}

/* ---- Glass ---- */

typedef struct Water {
    Rows drops, particles; /* as they are read */
    Cap *caps;
    Flow *flows;
    Speck *specks;
    GlassState state;
} Water;

typedef struct OnFace {
    uint32_t face;
    Spot spot;
    Vec2 velocity_m_s;
} OnFace;

static bool put_on_face(const Glass *host, GlassPlace place, Vec3 velocity_m_s, double volume_m3,
                        OnFace *put)
{
    put->face = 2 * (uint32_t)place.pane + place.side;
    if (place.pane < 0 || place.side > 1 || put->face >= host->face_count ||
        !is_speed(velocity_m_s) || !(volume_m3 > 0 && volume_m3 < 1e6))
        return false;
    const Face *face = &host->faces[put->face];
    const Vec2 at_m = place.chart_m;
    if (!(at_m.x >= -MAX_OVERHANG_M && at_m.x <= face->size_m.x + MAX_OVERHANG_M &&
          at_m.y >= -MAX_OVERHANG_M && at_m.y <= face->size_m.y + MAX_OVERHANG_M))
        return false;
    put->spot = spot_moved(face->corner, at_m);
    put->velocity_m_s =
        vector_in_chart(nearest_node(patch_at(host, face, put->spot)), velocity_m_s);
    return true;
}

static uint32_t cap_picolitres(double volume_m3)
{
    return (uint32_t)fmin(fmax(round(volume_m3 / PICOLITRE_M3), 1), MAX_CAP_PL);
}

/* Without its particles, a running drop is shown as a cap of its area. Flows come in order of id.
 */
static bool lay_drops(const Glass *host, Water *water)
{
    const GlassDropRow *rows = water->drops.items;
    for (const GlassDropRow *row = rows; row < rows + water->drops.count; row++) {
        OnFace put;
        if (!put_on_face(host, row->place, row->velocity_m_s, row->volume_m3, &put) ||
            !(row->area_m2 >= 0))
            return false;
        if (row->particles > 0 && water->particles.count > 0)
            water->flows[water->state.flow_count++] =
                (Flow){.id = row->id,
                       .volume_pl = (uint64_t)round(row->volume_m3 / PICOLITRE_M3),
                       .spot = put.spot,
                       .velocity_m_s = put.velocity_m_s,
                       .area_m2 = row->area_m2,
                       .face = put.face,
                       .specks = (uint32_t)row->particles};
        else
            water->caps[water->state.loose_caps++] =
                (Cap){.spot = put.spot,
                      .radius_m = clamp_f(sqrtf(row->area_m2 / PI_F), 1e-6f, MAX_CAP_RADIUS_M),
                      .volume_pl = cap_picolitres(row->volume_m3),
                      .id = row->id,
                      .face = (uint16_t)put.face};
    }
    return true;
}

/* The particles of a drop that the trace has left out are left out too. */
static bool lay_particles(const Glass *host, Water *water)
{
    const GlassParticleRow *rows = water->particles.items;
    for (const GlassParticleRow *row = rows; row < rows + water->particles.count; row++) {
        const Flow *flow = bsearch(&(Flow){.id = row->drop_id}, water->flows,
                                   water->state.flow_count, sizeof *flow, order_flows);
        OnFace put;
        if (!put_on_face(host, row->place, row->velocity_m_s, row->volume_m3, &put) ||
            (flow && flow->face != put.face))
            return false;
        if (flow)
            water->specks[water->state.loose_specks++] = (Speck){put.spot,
                                                                 cap_picolitres(row->volume_m3),
                                                                 (uint32_t)(flow - water->flows),
                                                                 put.velocity_m_s,
                                                                 put.face,
                                                                 (uint32_t)row->id};
    }
    return true;
}

static ombro_status read_frame(const Showing *showing, TableId id, size_t room, Rows *rows)
{
    const uint64_t first = rows_before(showing->reader, id, showing->frame),
                   count = rows_before(showing->reader, id, showing->frame + 1) - first;
    return count <= room ? read_table(showing->reader, id, first, count, rows, showing->error)
                         : refuse_row(showing, id);
}

static ombro_status show_glass(const Showing *showing, Water *water)
{
    ombro_world *world = showing->world;
    const Glass host = host_view(world);
    const uint32_t nodes = host.max_caps + host.max_specks;
    GlassState *state = &water->state, before = {0};
    TRY(read_frame(showing, GLASS_DROP_TABLE, nodes, &water->drops));
    TRY(read_frame(showing, GLASS_PARTICLE_TABLE, host.max_specks, &water->particles));
    water->caps = calloc(water->drops.count + 1, sizeof(Cap));
    water->flows = calloc(water->drops.count + 1, sizeof(Flow));
    water->specks = calloc(water->particles.count + 1, sizeof(Speck));
    if (!water->caps || !water->flows || !water->specks)
        return FAIL_MEMORY(showing->error);
    if (!lay_drops(&host, water) || !lay_particles(&host, water) ||
        state->flow_count > host.max_specks || state->loose_caps + state->loose_specks > nodes)
        return refuse_row(showing, GLASS_DROP_TABLE);
    world_copy(world, &before, host.state, sizeof before);
    state->tick = before.tick;
    state->cap_buckets = buckets_for(state->loose_caps);
    state->speck_buckets = host.max_specks > 0 ? buckets_for(state->loose_specks) : 0;
    world_copy(world, host.caps, water->caps, state->loose_caps * sizeof(Cap));
    world_copy(world, host.flows, water->flows, state->flow_count * sizeof(Flow));
    world_copy(world, host.loose_specks, water->specks, state->loose_specks * sizeof(Speck));
    glass_sort_again(world, state);
    return OMBRO_OK;
}

/* ---- Resolved drops ---- */

/* A sample of their particles has no surface to draw. */
static ombro_status show_resolved(const Showing *showing)
{
    Rows rows = {0};
    bool is_sound = true;
    ombro_status status =
        showing->reader->header.resolved_fraction == 1
            ? read_frame(showing, RESOLVED_TABLE, showing->world->sim.mote_capacity, &rows)
            : OMBRO_OK;
    status = status ? status : resolved_show_rows(showing->world, &rows, &is_sound, showing->error);
    free(rows.items);
    return is_sound ? status : refuse_row(showing, RESOLVED_TABLE);
}

/* ---- The whole ---- */

static ombro_status check_world(ombro_trace_reader *reader, const ombro_world *world,
                                ombro_error *error)
{
    const Script *script = world->script;
    const size_t last = reader->frames - 1;
    if (!script || script->progress.frames != reader->frames ||
        script->checkpoints[last].hash != frame_hash(reader, last))
        return FAIL(
            error, OMBRO_BAD_INPUT,
            "%s: can be shown only in a world that ombro_trace_reader_replay has made of it",
            reader->path);
    if (world->trace)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "a world that is being traced cannot show a frame; close its trace first");
    return OMBRO_OK;
}

ombro_status ombro_trace_reader_show(ombro_trace_reader *reader, size_t frame, ombro_world *world,
                                     ombro_error *error)
{
    REQUIRE(reader && world, error);
    TRY(check_frame(reader, frame, error));
    TRY(check_world(reader, world, error));
    TRY(world_refuse_shared(world, "show a frame", "a picture needs all of its drops", error));
    const Showing showing = {reader, world, frame, error};
    const Checkpoint *checkpoint = &world->script->checkpoints[frame];
    world->is_shown = true;
    world->steps = checkpoint->step;
    world->audit.is_current = false;
    TRY(script_seek(world, checkpoint->edits, error));
    moving_recall(world, true);
    TRY(world_follow_record(world, error));
    TRY(ripples_restore(world, NULL, 0, error));
    DropBlock *block = malloc(sizeof *block);
    Water water = {0};
    ombro_status status = block ? show_air(&showing, block) : FAIL_MEMORY(error);
    if (status == OMBRO_OK && has_glass(&world->sim))
        status = show_glass(&showing, &water);
    if (status == OMBRO_OK && world->sim.resolved)
        status = show_resolved(&showing);
    void *const used[] = {block,      water.drops.items, water.particles.items,
                          water.caps, water.flows,       water.specks};
    for (size_t i = 0; i < COUNT_OF(used); i++)
        free(used[i]);
    TRY(status);
    TRY(reader_status(reader, error));
    return world_status(world, error);
}
