/* The plane on which resolved drops land: that of a triangle which one of them meets. */
#include "sim/resolved/way.h"
#include "sim/scene/materials.h"

/* Its gap is a quarter of its diameter, across which the default particles do not feel the surface.
 */
static ombro_status place_drop(ombro_world *world, Item *drop, ombro_error *error)
{
    const Bounds domain = scene_domain(world->scene);
    Vec3d place_m = d3_scale(d3_add(d3_from_array(domain.min), d3_from_array(domain.max)), 0.5);
    ombro_hit hit;
    TRY(cast_down(world, (Vec3d){place_m.x, domain.max[1], place_m.z}, &hit, error));
    if (hit.object)
        place_m = d3_add_scaled(d3_from_array(hit.position_m), d3_from_array(hit.normal),
                                half_extent_m(drop, hit.normal[1]) + drop_radius_m(drop) / 2);
    return item_set_numbers(drop, RESOLVED_DROP_POSITION,
                            (double[]){place_m.x, place_m.y, place_m.z}, error);
}

/* The plane is that of the first drop with the best claim. */
static ombro_status choose_plane(ombro_world *world, ombro_hit *plane, ombro_error *error)
{
    const List *drops = &world->scene->lists[IN_RESOLVED_DROPS];
    Meeting meetings[MAX_RESOLVED_DROPS], best = {0};
    for (size_t i = 0; i < drops->count; i++) {
        Item *drop = &drops->items[i];
        if (!item_given(drop, RESOLVED_DROP_POSITION))
            TRY(place_drop(world, drop, error));
        if (!is_in_domain(world, item_vector(drop, RESOLVED_DROP_POSITION)))
            return REFUSE(error, drop, RESOLVED_DROP_POSITION,
                          "is outside the domain; move the drop, or domain.min_m and domain.max_m");
        TRY(find_meeting(world, drop, &meetings[i], error));
        if (meetings[i].claim > best.claim)
            best = meetings[i];
    }
    *plane = best.hit;
    for (size_t i = 0; i < drops->count; i++)
        if (meetings[i].claim >= FLIES_AT_IT &&
            fabs(height_over_m(plane, d3_from_array(meetings[i].hit.position_m))) >
                drop_radius_m(&drops->items[i]) / 2)
            notes_add(
                &world->notes,
                "the resolved drop %s does not feel %s where it would meet it, since all drops "
                "share one plane of %s; give it a scene of its own",
                drops->items[i].name, meetings[i].hit.object, plane->object);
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
    ombro_hit hit;
    TRY(choose_plane(world, &hit, error));
    const Vec3d first_m = item_vector(drops->items, RESOLVED_DROP_POSITION), up = {0, 1, 0},
                normal = hit.object ? d3_unit_or(d3_from_array(hit.normal), up) : up,
                origin_m = hit.object
                               ? d3_add_scaled(first_m, normal, -height_over_m(&hit, first_m))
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
