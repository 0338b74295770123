/* Collects a trace from a world. The back end filters; only the chosen rows reach the host. */
#include "sim/trace/collisions.h"
#include "sim/trace/glass.h"
#include "sim/trace/header.h"
#include "sim/trace/output.h"
#include "sim/trace/resolved.h"
#include "sim/trace/writer.h"

#include <stdlib.h>

/* Events are written without waiting for a frame once there are this many. */
enum { EVENTS_PER_BATCH = 1 << 19 };

enum { USUAL_IMPACT_ROWS = 1 << 21 };

/* Frames of these sizes are worth pinning, and leave the host enough. */
enum { LEAST_PINNED_BYTES = 1 << 20, MOST_PINNED_BYTES = 1 << 29 };

typedef struct Buffer {
    TraceBatch batch;
    char *points;
    size_t point_room;
    bool is_pinned;
} Buffer;

struct ombro_trace {
    ombro_world *world; /* NULL once the file is finished */
    Forecast forecast;
    TraceWriter *writer;
    Buffer buffers[2]; /* one fills while the other is written */
    int filling;
    uint64_t opening_step, framed_step;
    uint64_t impacts_step; /* at which impacts were last taken */
    double impacts_per_step;
    size_t logged[LOG_TABLES]; /* rows of the world's log that it has taken */
    bool has_frame;
    ombro_status status; /* the first failure, after which nothing more is recorded */
    ombro_error error;
};

/* Keeps room in the back end for several times the impacts that a step is likely to have. */
static ombro_status reserve_impact_rows(ombro_trace *trace, double per_step, ombro_error *error)
{
    Sim *sim = &trace->world->sim;
    Memory *memory = &trace->world->memory;
    const uint32_t wanted =
        (uint32_t)fmin(sim->pool.capacity, fmax(4 * per_step, USUAL_IMPACT_ROWS));
    if (sim->impact_rows &&
        (wanted <= sim->impact_row_capacity || 2 * per_step <= sim->impact_row_capacity))
        return OMBRO_OK;
    memory_release(memory, sim->impact_rows);
    world_seat_newborns(trace->world);
    if (!sim->pool.parent_id)
        sim->pool.parent_id = memory_allocate(memory, divide_up(sim->pool.capacity, CHUNK_BITS),
                                              CHUNK_BITS * sizeof(uint64_t));
    sim->impact_rows = memory_allocate(memory, wanted, sizeof(ImpactRow));
    sim->impact_row_capacity = wanted;
    sim->impact_sample = trace->forecast.sample;
    trace->world->sim_changed = true;
    if (memory_ran_out(memory))
        return FAIL(error, OMBRO_NO_MEMORY,
                    "%s has no memory left for the table of impacts; lower sim.max_particles or "
                    "trace.fraction, or set trace.impacts to false",
                    trace->world->backend->device_name);
    return OMBRO_OK;
}

/* Taking impacts makes the back end wait. In rain that nobody has changed they come evenly, and can
 * stay there for some steps if they would fit many times over. */
static bool may_leave_impacts(const ombro_trace *trace)
{
    enum { MOST_STEPS = 16, SPARE = 16 };
    const ombro_world *world = trace->world;
    const uint32_t room = world->sim.impact_row_capacity;
    return edit_count(&world->log) == 0 && world->steps - trace->impacts_step < MOST_STEPS &&
           room >= USUAL_IMPACT_ROWS && SPARE * MOST_STEPS * trace->impacts_per_step <= room;
}

static ombro_status collect_impacts(ombro_trace *trace, Buffer *buffer, ombro_error *error)
{
    ombro_world *world = trace->world;
    uint32_t count = 0, *counter = &world->sim.state->impact_row_count;
    if (!world->sim.impact_rows)
        return OMBRO_OK;
    world_copy(world, &count, counter, sizeof count);
    const double per_step = count / fmax((double)(world->steps - trace->impacts_step), 1);
    trace->impacts_step = world->steps;
    trace->impacts_per_step = fmax(trace->impacts_per_step, per_step);
    if (count == 0)
        return world_status(world, error);
    if (count > world->sim.impact_row_capacity)
        return FAIL(error, OMBRO_NO_MEMORY,
                    "%u impacts came at once, and the trace has room for %u; record after every "
                    "step, or lower trace.fraction",
                    count, world->sim.impact_row_capacity);
    Rows *rows = &buffer->batch.tables[IMPACT_TABLE];
    TRY(rows_reserve(rows, count, sizeof(ImpactRow), error));
    world_copy(world, (ImpactRow *)rows->items + rows->count, world->sim.impact_rows,
               count * sizeof(ImpactRow));
    world_copy(world, counter, &(uint32_t){0}, sizeof count);
    TRY(world_status(world, error));
    for (ImpactRow *row = (ImpactRow *)rows->items + rows->count, *end = row + count; row < end;
         row++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.*): a copy that fails has returned above */
        const int32_t pane = row->object - (int32_t)world->scenery.object_count;
        row->contact_angle_deg = mean_angle_deg(&world->scenery, pane, row->material);
    }
    rows->count += count;
    return reserve_impact_rows(trace, per_step, error);
}

static void free_points(Backend *backend, Buffer *buffer)
{
    if (buffer->is_pinned)
        backend->call->pin(backend, buffer->points, 0);
    free(buffer->points);
}

static void make_room_for_points(Backend *backend, Buffer *buffer, size_t count)
{
    free_points(backend, buffer);
    buffer->point_room = count + count / 8 + 1;
    const size_t bytes = buffer->point_room * BYTES_PER_POINT;
    buffer->points = malloc(bytes);
    buffer->is_pinned = buffer->points && bytes >= LEAST_PINNED_BYTES && bytes <= MOST_PINNED_BYTES;
    if (buffer->is_pinned)
        backend->call->pin(backend, buffer->points, bytes);
}

static ombro_status collect_frame(ombro_trace *trace, Buffer *buffer, ombro_error *error)
{
    TraceBatch *batch = &buffer->batch;
    uint32_t count;
    TRY(world_mark_sample(trace->world, trace->forecast.sample, &count, error));
    if (!buffer->points || count > buffer->point_room) {
        make_room_for_points(trace->world->backend, buffer, count);
        if (!buffer->points)
            return FAIL(error, OMBRO_NO_MEMORY,
                        "a frame of %u drops does not fit in host memory; lower trace.fraction",
                        count);
    }
    Columns *points = &batch->points;
    points->id = (uint64_t *)buffer->points;
    points->position_m = (Vec3 *)(points->id + count);
    points->velocity_m_s = points->position_m + count;
    points->diameter_m = (float *)(points->velocity_m_s + count);
    points->weight = points->diameter_m + count;
    points->kind = (uint8_t *)(points->weight + count);
    batch->point_count = count;
    batch->time_s = ombro_world_time_s(trace->world);
    trace->has_frame = true;
    trace->framed_step = trace->world->steps;
    TRY(world_start_gathering(trace->world, count, *points, error));
    const ombro_status hashed = ombro_world_hash(trace->world, &batch->state_hash, error);
    TRY(world_finish_gathering(trace->world, error));
    TRY(hashed);
    TRY(collect_resolved_frame(trace->world, &trace->forecast, &batch->tables[RESOLVED_TABLE],
                               error));
    return collect_glass_frame(trace->world, &trace->forecast, batch->tables, error);
}

/* Later edits of this step must not overrule these, which a frame has seen. */
static ombro_status collect_edits(ombro_trace *trace, Rows tables[TABLE_COUNT], ombro_error *error)
{
    EditLog *log = &trace->world->log;
    log->firm = edit_count(log);
    for (size_t i = 0; i < LOG_TABLES; i++) {
        Rows *rows = &tables[FIRST_LOG_TABLE + i];
        const size_t bytes = log_tables[i].row_bytes,
                     count = log->tables[i].count - trace->logged[i];
        if (count == 0)
            continue;
        TRY(rows_reserve(rows, count, bytes, error));
        memcpy(rows->items, (char *)log->tables[i].items + trace->logged[i] * bytes, count * bytes);
        rows->count = count;
        trace->logged[i] += count;
    }
    return OMBRO_OK;
}

static void forget_events(ombro_world *world)
{
    world_copy(world, &world->sim.state->impact_row_count, &(uint32_t){0}, sizeof(uint32_t));
    forget_collisions(world);
    glass_forget_events(world);
}

static ombro_status collect(ombro_trace *trace, bool is_last, ombro_error *error)
{
    const Forecast *forecast = &trace->forecast;
    const uint64_t step = trace->world->steps, first = forecast->first_step,
                   interval = forecast->steps_per_frame;
    Buffer *buffer = &trace->buffers[trace->filling];
    Rows *tables = buffer->batch.tables;
    if (step < first || (trace->has_frame && trace->framed_step >= forecast->last_step))
        return OMBRO_OK;
    if (!trace->has_frame && first > trace->opening_step)
        forget_events(trace->world);
    buffer->batch.is_frame = !trace->has_frame || step >= forecast->last_step ||
                             (step - first) / interval > (trace->framed_step - first) / interval ||
                             (is_last && step > trace->framed_step);
    if (buffer->batch.is_frame || is_last || !may_leave_impacts(trace))
        TRY(collect_impacts(trace, buffer, error));
    TRY(collect_collisions(trace->world, &tables[COLLISION_TABLE], error));
    TRY(collect_glass_events(trace->world, forecast, &tables[GLASS_EVENT_TABLE], error));
    if (buffer->batch.is_frame)
        TRY(collect_frame(trace, buffer, error));
    if (buffer->batch.is_frame || is_last)
        TRY(collect_edits(trace, tables, error));
    if (!buffer->batch.is_frame && tables[EDIT_TABLE].count == 0 &&
        tables[IMPACT_TABLE].count + tables[COLLISION_TABLE].count +
                tables[GLASS_EVENT_TABLE].count <
            EVENTS_PER_BATCH)
        return OMBRO_OK;
    TRY(trace_writer_submit(trace->writer, &buffer->batch, error));
    trace->filling = !trace->filling;
    TraceBatch *next = &trace->buffers[trace->filling].batch;
    next->point_count = 0;
    for (TableId id = 0; id < TABLE_COUNT; id++)
        next->tables[id].count = 0;
    return OMBRO_OK;
}

static ombro_status outcome(const ombro_trace *trace, ombro_error *error)
{
    return trace->status == OMBRO_OK ? OMBRO_OK
                                     : FAIL(error, trace->status, "%s", trace->error.message);
}

static ombro_status record(ombro_trace *trace, bool is_last, ombro_error *error)
{
    if (trace->status == OMBRO_OK)
        trace->status = collect(trace, is_last, &trace->error);
    return outcome(trace, error);
}

ombro_status ombro_trace_record(ombro_trace *trace, ombro_error *error)
{
    REQUIRE(trace, error);
    if (!trace->world)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "this trace's world has been destroyed; close the trace");
    return record(trace, false, error);
}

static ombro_status start(ombro_trace *trace, const char *path, uint32_t flags, ombro_error *error)
{
    ombro_world *world = trace->world;
    const Forecast *forecast = &trace->forecast;
    TraceFile *file;
    char *own_path;
    TRY(forecast_trace(world, &trace->forecast, error));
    trace->impacts_step = world->steps;
    trace->impacts_per_step =
        forecast->rows_per_frame[IMPACT_TABLE] / (double)forecast->steps_per_frame;
    if (forecast->has_table[IMPACT_TABLE])
        TRY(reserve_impact_rows(trace, trace->impacts_per_step, error));
    TRY(collision_trace_start(world, forecast, error));
    TRY(glass_trace_start(world, forecast, error));
    TRY(ombro_trace_part_path(path, world->sim.ranks.rank, &own_path, error));
    const ombro_status status = create_trace_of(world, forecast, own_path, flags, &file, error);
    free(own_path);
    return status ? status : trace_writer_start(file, &trace->writer, error);
}

void trace_rest(ombro_trace *trace)
{
    if (trace)
        trace_writer_rest(trace->writer);
}

void trace_detach(ombro_trace *trace)
{
    ombro_world *world = trace->world;
    if (trace->writer) {
        const bool is_sound = record(trace, true, NULL) == OMBRO_OK;
        const ombro_status finished =
            trace_writer_finish(trace->writer, is_sound ? &trace->error : NULL);
        trace->status = is_sound ? finished : trace->status;
    }
    forget_events(world);
    memory_release(&world->memory, world->sim.impact_rows);
    memory_release(&world->memory, world->sim.pool.parent_id);
    world->sim.impact_rows = NULL;
    world->sim.pool.parent_id = NULL;
    collision_trace_stop(world);
    glass_trace_stop(world);
    world->sim_changed = true;
    world->trace = NULL;
    trace->world = NULL;
    for (int i = 0; i < 2; i++) {
        free_points(world->backend, &trace->buffers[i]);
        for (TableId id = 0; id < TABLE_COUNT; id++)
            free(trace->buffers[i].batch.tables[id].items);
    }
}

ombro_status ombro_trace_open(ombro_world *world, const char *path, uint32_t flags,
                              ombro_trace **trace, ombro_error *error)
{
    REQUIRE(world && path && trace, error);
    *trace = NULL;
    TRY(world_refuse_shown(world, "be traced", error));
    if (world->trace)
        return FAIL(error, OMBRO_BAD_INPUT, "this world already has a trace; close that first");
    ombro_trace *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY(error);
    made->world = world;
    made->opening_step = world->steps;
    world->trace = made;
    const ombro_status status = start(made, path, flags, error);
    if (status == OMBRO_OK)
        *trace = made;
    else
        ombro_trace_close(made, NULL);
    return status;
}

double ombro_trace_fraction(const ombro_trace *trace)
{
    return trace ? trace->forecast.fraction : 0;
}
double ombro_trace_expected_bytes(const ombro_trace *trace)
{
    return trace ? trace->forecast.bytes : 0;
}

ombro_status ombro_trace_close(ombro_trace *trace, ombro_error *error)
{
    if (!trace)
        return OMBRO_OK;
    if (trace->world)
        trace_detach(trace);
    const ombro_status status = outcome(trace, error);
    free(trace);
    return status;
}
