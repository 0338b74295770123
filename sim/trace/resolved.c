#include "sim/trace/resolved.h"

#include "sim/resolved/rows.h"

double plan_resolved_table(ombro_world *world, double frames, double usual_bytes,
                           Forecast *forecast)
{
    const Item *own = &world->scene->own;
    if (!world->sim.resolved)
        return 0;
    const double bytes =
        frames * world->sim.mote_capacity * (double)stored_row_bytes(&resolved_table);
    forecast->resolved_fraction = item_given(own, TRACE_RESOLVED) ? item_number(own, TRACE_RESOLVED)
                                                                  : fmin(1, usual_bytes / bytes);
    if (!item_given(own, TRACE_RESOLVED) && forecast->resolved_fraction < 1)
        notes_add(
            &world->notes,
            "the trace keeps only %.3g%% of the resolved drops' particles, to stay near 1 GB, "
            "and so cannot show them; trace.resolved_fraction sets that",
            100 * forecast->resolved_fraction);
    forecast->has_table[RESOLVED_TABLE] = forecast->resolved_fraction > 0;
    forecast->rows_per_frame[RESOLVED_TABLE] =
        forecast->resolved_fraction * world->sim.mote_capacity;
    return forecast->resolved_fraction * bytes;
}

ombro_status collect_resolved_frame(ombro_world *world, const Forecast *forecast, Rows *rows,
                                    ombro_error *error)
{
    if (!forecast->has_table[RESOLVED_TABLE])
        return OMBRO_OK;
    TRY(resolved_read_rows(world, forecast->resolved_fraction, rows, error));
    ResolvedRow *items = rows->items;
    const size_t count = rows->count;
    rows->count = 0;
    for (size_t i = 0; i < count; i++)
        if (box_contains(forecast->sample.region_m, items[i].position_m))
            items[rows->count++] = items[i];
    return OMBRO_OK;
}
