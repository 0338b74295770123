/* The plane on which resolved drops land: that of the first triangle in the way of one of them. */
#include "sim/resolved/plan.h"
#include "sim/scene/materials.h"

#include <ombro/query.h>

static const Vec3d down = {0, -1, 0};

static ombro_status cast_along(ombro_world *world, Vec3d from_m, Vec3d way, ombro_hit *hit,
                               ombro_error *error)
{
    const Bounds domain = scene_domain(world->scene);
    const Vec3d to_m = d3_add_scaled(
        from_m, way, d3_length(d3_sub(d3_from_array(domain.max), d3_from_array(domain.min))) + 1);
    *hit = (ombro_hit){.size = sizeof *hit};
    TRY(ombro_world_cast(world, (const double[]){from_m.x, from_m.y, from_m.z},
                         (const double[]){to_m.x, to_m.y, to_m.z}, hit, error));
    if (hit->object &&
        !box_contains(world->sim.closed_domain_m, world_local_point(world, hit->position_m)))
        hit->object = NULL;
    return OMBRO_OK;
}

static double half_height_m(const Item *drop)
{
    const double stretch = item_number(drop, RESOLVED_DROP_STRETCH);
    return drop_radius_m(drop) * pow_f((float)stretch, 2.0f / 3);
}

/* Its gap is a quarter of its diameter, across which the default particles do not feel the surface.
 */
static ombro_status place_drop(ombro_world *world, Item *drop, ombro_error *error)
{
    const Bounds domain = scene_domain(world->scene);
    Vec3d place_m = d3_scale(d3_add(d3_from_array(domain.min), d3_from_array(domain.max)), 0.5);
    ombro_hit hit;
    TRY(cast_along(world, (Vec3d){place_m.x, domain.max[1], place_m.z}, down, &hit, error));
    if (hit.object)
        place_m = d3_add_scaled(d3_from_array(hit.position_m), d3_from_array(hit.normal),
                                half_height_m(drop) + drop_radius_m(drop) / 2);
    return item_set_numbers(drop, RESOLVED_DROP_POSITION,
                            (double[]){place_m.x, place_m.y, place_m.z}, error);
}

/* A drop may begin sunk into the surface, so the search starts from its back. */
static ombro_status cast_from_drop(ombro_world *world, const Item *drop, ombro_hit *hit,
                                   ombro_error *error)
{
    const Vec3d ways[2] = {d3_unit_or(item_vector(drop, RESOLVED_DROP_VELOCITY), down), down};
    for (int i = 0; i < 2 && !hit->object; i++)
        TRY(cast_along(world,
                       d3_add_scaled(item_vector(drop, RESOLVED_DROP_POSITION), ways[i],
                                     -2 * drop_radius_m(drop)),
                       ways[i], hit, error));
    return OMBRO_OK;
}

static ombro_status find_angle(ombro_world *world, const ombro_hit *hit, ombro_error *error)
{
    Item *own = &world->scene->own;
    const Scenery *scenery = &world->scenery;
    double *angle_deg = &world->resolved.picture.contact_angle_deg;
    *angle_deg = item_given(own, RESOLVED_ANGLE)
                     ? item_number(own, RESOLVED_ANGLE)
                     : mean_angle_deg(scenery, hit->pane, material_find(scenery, hit->material));
    const ombro_parameter *range = &parameter_of(RESOLVED_ANGLE)->described;
    if (*angle_deg < range->minimum || *angle_deg > range->maximum)
        return REFUSE(
            error, own, RESOLVED_ANGLE,
            "is missing, and the drops land on %s, whose %s has %g degrees; give %g to %g",
            hit->object, hit->material, *angle_deg, range->minimum, range->maximum);
    return OMBRO_OK;
}

/* On level ground they are the world's. */
static void lay_axes(Vec3d normal, Vec3 axes[3])
{
    const Vec3d toward = fabs(normal.x) < 0.9 ? (Vec3d){1, 0, 0} : (Vec3d){0, -1, 0},
                across = d3_unit_or(d3_cross(toward, normal), toward);
    axes[0] = v3_from_d3(d3_cross(normal, across));
    axes[1] = v3_from_d3(normal);
    axes[2] = v3_from_d3(across);
}

ombro_status find_landing(ombro_world *world, ombro_error *error)
{
    const List *drops = &world->scene->lists[IN_RESOLVED_DROPS];
    HostResolved *host = &world->resolved;
    ombro_hit hit = {0};
    for (Item *drop = drops->items; drop < drops->items + drops->count; drop++) {
        if (!item_given(drop, RESOLVED_DROP_POSITION))
            TRY(place_drop(world, drop, error));
        if (!box_contains(
                world->sim.closed_domain_m,
                world_local_point(world, item_given(drop, RESOLVED_DROP_POSITION)->numbers)))
            return REFUSE(error, drop, RESOLVED_DROP_POSITION,
                          "is outside the domain; move the drop, or domain.min_m and domain.max_m");
        TRY(cast_from_drop(world, drop, &hit, error));
    }
    const Vec3d first_m = item_vector(drops->items, RESOLVED_DROP_POSITION),
                normal =
                    hit.object ? d3_unit_or(d3_from_array(hit.normal), down) : (Vec3d){0, 1, 0};
    const Vec3d origin_m =
        hit.object ? d3_add_scaled(first_m, normal,
                                   d3_dot(d3_sub(d3_from_array(hit.position_m), first_m), normal))
                   : first_m;
    host->surface = hit.object;
    host->picture = (ResolvedPicture){.origin_m = {origin_m.x, origin_m.y, origin_m.z},
                                      .has_surface = hit.object,
                                      .normal = {normal.x, normal.y, normal.z}};
    host->resolved.has_surface = hit.object;
    lay_axes(normal, host->resolved.axes);
    const Bounds domain = scene_domain(world->scene);
    host->resolved.domain_m =
        box_grown((Box){v3_from_d3(d3_sub(d3_from_array(domain.min), origin_m)),
                        v3_from_d3(d3_sub(d3_from_array(domain.max), origin_m))},
                  1e-5f);
    if (!hit.object && item_given(&world->scene->own, RESOLVED_ANGLE))
        notes_add(&world->notes,
                  "resolved.contact_angle_deg has no effect, since no surface in the "
                  "domain lies in the way of the resolved drops, or under them");
    return hit.object ? find_angle(world, &hit, error) : OMBRO_OK;
}
