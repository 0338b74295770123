/* What a world's report says of its resolved drops. */
#include "kernels/stages/resolved/query.h"
#include "sim/base/vector.h"
#include "sim/world/totals.h"

void resolved_run_audit(ombro_world *world)
{
    if (world->sim.resolved)
        world_run(world, STAGE_AUDIT_MOTES);
}

uint64_t hash_with_resolved(const ombro_world *world, uint64_t hash)
{
    return world->sim.resolved ? hash_with(hash, found(world, AUDIT_MOTE_HASH)) : hash;
}

uint64_t resolved_water_pl(const ombro_world *world)
{
    return found(world, AUDIT_MOTE_COUNT) * world->resolved.resolved.volume_pl;
}

uint64_t resolved_neighbours(const ombro_world *world)
{
    const HostResolved *host = &world->resolved;
    return host->resumed_neighbours && host->resumed_step == world->steps
               ? host->resumed_neighbours
               : found(world, AUDIT_MOTE_NEIGHBOURS);
}

static double found_signed(const ombro_world *world, uint32_t counter, double unit)
{
    return (double)(int64_t)found(world, counter) * unit;
}

/* From three counters in the motes' frame; null without motes. */
static json_t *found_mean(const ombro_world *world, uint32_t counter, double unit,
                          const double from[3])
{
    const double count = (double)found(world, AUDIT_MOTE_COUNT);
    if (count == 0)
        return json_null();
    Vec3d sum = d3_from_array(from);
    for (uint32_t axis = 0; axis < 3; axis++)
        sum = d3_add_scaled(sum, d3_from_v3(world->resolved.resolved.axes[axis]),
                            found_signed(world, counter + axis, unit / count));
    return json_vector((double[]){sum.x, sum.y, sum.z});
}

static json_t *report_surface(const ombro_world *world)
{
    const ResolvedPicture *picture = &world->resolved.picture;
    if (!picture->has_surface)
        return json_null();
    const double area_m2 = found_signed(world, AUDIT_MOTE_WETTED,
                                        picture->spacing_m * picture->spacing_m / AUDIT_FINE);
    return json_pack("{ss so so sf sf sf}", "object", world->resolved.surface, "point_m",
                     json_vector(picture->origin_m), "normal", json_vector(picture->normal),
                     "contact_angle_deg", picture->contact_angle_deg, "wetted_m2", area_m2,
                     "wetted_diameter_m", sqrt(4 / M_PI * area_m2));
}

json_t *report_resolved(ombro_world *world)
{
    if (!world->sim.resolved)
        return NULL;
    const Resolved *resolved = &world->resolved.resolved;
    const ResolvedPicture *picture = &world->resolved.picture;
    const uint64_t count = found(world, AUDIT_MOTE_COUNT);
    const double substep_s = world->sim.step_s / world->sim.mote_substeps,
                 sound_m_s = resolved->liquid.sound_speed * picture->spacing_m / substep_s,
                 each = count ? 1 / (double)count : 0,
                 mass_kg = WATER_DENSITY_KG_M3 * cubic_metres(resolved->volume_pl);
    return json_pack(
        "{sI sf sf sI sf sf sI sI so so sf so}", "particles", (json_int_t)count, "spacing_m",
        picture->spacing_m, "substep_s", substep_s, "substeps",
        (json_int_t)world->sim.mote_substeps, "sound_speed_m_s", sound_m_s, "mean_neighbors",
        (double)resolved_neighbours(world) * each, "crowded", count_of(world, MOTES_CROWDED),
        "out_of_reach", count_of(world, MOTES_OUT_OF_REACH), "center_m",
        found_mean(world, AUDIT_MOTE_PLACE, picture->spacing_m / SPACING_UNITS, picture->origin_m),
        "velocity_m_s",
        found_mean(world, AUDIT_MOTE_VELOCITY, sound_m_s / AUDIT_FINE, (double[3]){0}),
        "kinetic_energy_j",
        found_signed(world, AUDIT_MOTE_SPEED2, mass_kg / 2 * sound_m_s * sound_m_s / AUDIT_FINE),
        "surface", report_surface(world));
}
