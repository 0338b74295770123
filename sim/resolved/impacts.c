#include "sim/resolved/impacts.h"

#include "sim/base/vector.h"

#include <ombro/trace_reader.h>

typedef struct Impact {
    Vec3 velocity_m_s, normal, surface_velocity_m_s;
    float diameter_m, angle_deg;
} Impact;

static ombro_status read_impact(ombro_trace_reader *reader, uint64_t row, Impact *impact,
                                ombro_error *error)
{
    TRY(ombro_trace_reader_read(reader, "impacts.velocity", row, 1, &impact->velocity_m_s,
                                sizeof(Vec3), error));
    TRY(ombro_trace_reader_read(reader, "impacts.normal", row, 1, &impact->normal, sizeof(Vec3),
                                error));
    TRY(ombro_trace_reader_read(reader, "impacts.surface_velocity", row, 1,
                                &impact->surface_velocity_m_s, sizeof(Vec3), error));
    TRY(ombro_trace_reader_read(reader, "impacts.diameter", row, 1, &impact->diameter_m,
                                sizeof(float), error));
    return ombro_trace_reader_read(reader, "impacts.contact_angle", row, 1, &impact->angle_deg,
                                   sizeof(float), error);
}

static ombro_status fill_in(Item *item, Key key, const double *numbers, const Item *drop,
                            ombro_error *error)
{
    const ombro_parameter *range = &parameter_of(key)->described;
    if (item_given(item, key))
        return OMBRO_OK;
    for (size_t i = 0; i < component_count(parameter_of(key)->type); i++)
        if (!(numbers[i] >= range->minimum && numbers[i] <= range->maximum))
            return REFUSE(
                error, drop, RESOLVED_DROP_IMPACT,
                "would make %s %g, which is outside %g to %g; choose another row, or give that key",
                parameter_of(key)->key, numbers[i], range->minimum, range->maximum);
    return item_set_numbers(item, key, numbers, error);
}

/* The impact is seen from its surface, and turned so that this is level and it slides along x. */
static ombro_status take_impact(Item *own, Item *drop, ombro_error *error)
{
    ombro_trace_reader *reader = NULL;
    ombro_error cause;
    Impact impact = {0};
    ombro_status status =
        ombro_trace_reader_open(item_text(drop, RESOLVED_DROP_TRACE), &reader, &cause);
    const Key culprit = status ? RESOLVED_DROP_TRACE : RESOLVED_DROP_IMPACT;
    status = status ? status
                    : read_impact(reader, (uint64_t)item_number(drop, RESOLVED_DROP_IMPACT),
                                  &impact, &cause);
    ombro_trace_reader_close(reader);
    if (status != OMBRO_OK) {
        item_complain(error, drop, culprit, "cannot be read: %s", cause.message);
        return status;
    }
    const Vec3d velocity = d3_sub(d3_from_v3(impact.velocity_m_s),
                                  d3_from_v3(impact.surface_velocity_m_s)),
                normal = d3_from_v3(impact.normal);
    const double away_m_s = d3_dot(velocity, normal);
    if (away_m_s > 0 && !item_given(drop, RESOLVED_DROP_VELOCITY))
        return REFUSE(error, drop, RESOLVED_DROP_IMPACT,
                      "only grazes its surface, which it is leaving at %.2g m/s; choose another "
                      "row, or give velocity_m_s",
                      away_m_s);
    TRY(fill_in(drop, RESOLVED_DROP_DIAMETER, (double[]){1e3 * impact.diameter_m}, drop, error));
    TRY(fill_in(drop, RESOLVED_DROP_VELOCITY,
                (double[]){d3_length(d3_cross(velocity, normal)), away_m_s, 0}, drop, error));
    TRY(fill_in(own, RESOLVED_ANGLE, (double[]){impact.angle_deg}, drop, error));
    TRY(item_set(drop, RESOLVED_DROP_TRACE, "null", NULL, NULL, error));
    return item_set(drop, RESOLVED_DROP_IMPACT, "null", NULL, NULL, error);
}

ombro_status take_traced_impacts(ombro_scene *scene, ombro_error *error)
{
    const List *drops = &scene->lists[IN_RESOLVED_DROPS];
    for (Item *drop = drops->items; drop < drops->items + drops->count; drop++) {
        const bool has_trace = item_given(drop, RESOLVED_DROP_TRACE);
        if (has_trace != (item_given(drop, RESOLVED_DROP_IMPACT) != NULL))
            return REFUSE(error, drop, has_trace ? RESOLVED_DROP_IMPACT : RESOLVED_DROP_TRACE,
                          "is missing; give both a trace and the row of its impacts, or neither");
        if (has_trace)
            TRY(take_impact(&scene->own, drop, error));
    }
    return OMBRO_OK;
}
