/* Only arithmetic and square roots are used, so that the plan has the same bits on every machine.
 */
#include "sim/resolved/plan.h"

enum { LEAST_ACROSS = 4, FAIR_ACROSS = 10, MAX_SUBSTEPS = 10000 };

/* The default number of particles across the largest drop: on the CPU and on a GPU, usually and at
 * most, for a film that needs them. */
static const double usual_across[2] = {16, 48}, most_across[2] = {24, 128};

/* Of the longest stable substep. Forces and moves are rounded to fixed shares of a spacing in each
 * substep, so a much shorter one loses them: a drop's energy is 1% off at 0.1, and 40% at 0.01. */
static const double least_substep_share = 0.1;

static double cube_root(double value)
{
    double root = pow_f((float)value, 1.0f / 3);
    for (int i = 0; i < 3; i++)
        root += (value / (root * root) - root) / 3;
    return root;
}

static double viscosity_m2_s(const ombro_world *world)
{
    return item_number(&world->scene->own, RESOLVED_VISCOSITY) * WATER_VISCOSITY_PA_S /
           WATER_DENSITY_KG_M3;
}

/* The mean depth of a drop at its widest, by Laan et al. 2014; infinite if it does not land. */
static double film_m(const ombro_world *world, const Item *drop)
{
    const ResolvedPicture *picture = &world->resolved.picture;
    const Vec3d normal = d3_from_array(picture->normal);
    const double diameter_m = 2 * drop_radius_m(drop),
                 toward_m_s = fmax(-d3_dot(item_vector(drop, RESOLVED_DROP_VELOCITY), normal), 0),
                 gap_m = d3_dot(d3_sub(item_vector(drop, RESOLVED_DROP_POSITION),
                                       d3_from_array(picture->origin_m)),
                                normal) -
                         diameter_m / 2,
                 speed2 = toward_m_s * toward_m_s +
                          2 * resolved_gravity_m_s2(world) * fmax(normal.y * gap_m, 0);
    if (!picture->has_surface || speed2 < 1e-6 || is_resting(drop))
        return INFINITY;
    const double reynolds = sqrt(speed2) * diameter_m / fmax(viscosity_m2_s(world), 1e-12),
                 viscous = pow_f((float)reynolds, 0.2f),
                 capillary = sqrt(WATER_DENSITY_KG_M3 * speed2 * diameter_m / WATER_TENSION_N_M),
                 spread = capillary * viscous / (1.24 * viscous + capillary);
    return 2 * diameter_m / (3 * spread * spread);
}

static ombro_status choose_spacing(ombro_world *world, ombro_error *error)
{
    const List *drops = &world->scene->lists[IN_RESOLVED_DROPS];
    Item *own = &world->scene->own;
    double largest_um = 0, smallest_um = INFINITY, thinnest_um = INFINITY;
    for (const Item *drop = drops->items; drop < drops->items + drops->count; drop++) {
        largest_um = fmax(largest_um, 2e6 * drop_radius_m(drop));
        smallest_um = fmin(smallest_um, 2e6 * drop_radius_m(drop));
        thinnest_um = fmin(thinnest_um, 1e6 * film_m(world, drop));
    }
    if (!item_given(own, RESOLVED_SPACING)) {
        const bool is_gpu = world->backend->cuda_device >= 0;
        const double wanted_um = fmin(largest_um / usual_across[is_gpu],
                                      fmin(smallest_um / FAIR_ACROSS, thinnest_um / 3)),
                     spacing_um = fmax(
                         round(10 * fmax(wanted_um, largest_um / most_across[is_gpu])) / 10, 10);
        TRY(item_set_numbers(own, RESOLVED_SPACING, &spacing_um, error));
    }
    if (thinnest_um < 2 * item_number(own, RESOLVED_SPACING))
        notes_add(&world->notes,
                  "a resolved drop will spread into a film of about %.0f um, which tears too soon "
                  "unless resolved.spacing_um is under half of that; it is %g",
                  thinnest_um, item_number(own, RESOLVED_SPACING));
    const double side = item_number(own, RESOLVED_SPACING) / 10;
    Resolved *resolved = &world->resolved.resolved;
    resolved->volume_pl = (uint32_t)round(side * side * side);
    world->resolved.picture.spacing_m = 1e-5 * cube_root(resolved->volume_pl);
    resolved->spacing_m = (float)world->resolved.picture.spacing_m;
    return OMBRO_OK;
}

/* Bounds how fast water moves and meets: each drop after its fall, and any two against each other.
 */
static double fastest_m_s(const ombro_world *world)
{
    const List *drops = &world->scene->lists[IN_RESOLVED_DROPS];
    const ResolvedPicture *picture = &world->resolved.picture;
    const double floor_m = picture->has_surface && picture->normal[1] > 0.999
                               ? picture->origin_m[1]
                               : scene_domain(world->scene).min[1];
    double fastest = 0;
    for (const Item *drop = drops->items; drop < drops->items + drops->count; drop++) {
        const Vec3d velocity = item_vector(drop, RESOLVED_DROP_VELOCITY);
        const double fall_m =
            fmax(item_vector(drop, RESOLVED_DROP_POSITION).y - floor_m, 0) + drop_radius_m(drop);
        fastest = fmax(
            fastest, sqrt(d3_dot(velocity, velocity) + 2 * resolved_gravity_m_s2(world) * fall_m));
        for (const Item *other = drops->items; other < drop; other++)
            fastest = fmax(fastest,
                           d3_length(d3_sub(velocity, item_vector(other, RESOLVED_DROP_VELOCITY))));
    }
    return fastest;
}

static double cosine_of(double angle_deg)
{
    return sincos_turns((float)(angle_deg / 360)).cos;
}

/* Sound is slowed to eight times the flow, and to five times the shortest capillary waves. */
static ombro_status choose_substep(ombro_world *world, ombro_error *error)
{
    const Item *own = &world->scene->own;
    Resolved *resolved = &world->resolved.resolved;
    const double spacing_m = world->resolved.picture.spacing_m,
                 capillary_m_s = sqrt(WATER_TENSION_N_M / (WATER_DENSITY_KG_M3 * spacing_m)),
                 sound_m_s = fmax(5 * capillary_m_s, 8 * fastest_m_s(world));
    const double longest_s = 1 / (sound_m_s / (0.8 * spacing_m) +
                                  viscosity_m2_s(world) / (0.2 * spacing_m * spacing_m)),
                 substeps =
                     SUBSTEPS_PER_LIST * ceil(world->sim.step_s / longest_s / SUBSTEPS_PER_LIST);
    if (substeps > MAX_SUBSTEPS)
        return REFUSE(
            error, own, SIM_DT,
            "is %g s, in which resolved drops would take %.0f steps of their own, and the "
            "limit is %d; a step of 0.0001 s or less suits them",
            world->sim.step_s, substeps, MAX_SUBSTEPS);
    const double substep_s = world->sim.step_s / substeps, per_m_s = substep_s / spacing_m,
                 tension = capillary_m_s * capillary_m_s * per_m_s * per_m_s;
    if (substep_s < least_substep_share * longest_s)
        notes_add(
            &world->notes,
            "sim.dt_s cuts the resolved drops' steps to %.2g of what they could be, and rounding "
            "then spoils their motion; make it at least %.2g s, or lower resolved.spacing_um",
            substep_s / longest_s, 1.05 * least_substep_share * longest_s * SUBSTEPS_PER_LIST);
    world->sim.mote_substeps = (uint32_t)substeps;
    resolved->substep_s = (float)substep_s;
    resolved->liquid = (Liquid){
        .sound_speed = (float)(sound_m_s * per_m_s),
        .viscosity = (float)(viscosity_m2_s(world) * per_m_s / spacing_m),
        .tension = (float)tension,
        .wall_tension = (float)(-tension * cosine_of(world->resolved.picture.contact_angle_deg)),
        .gravity = v3_from_d3(
            in_frame(resolved, (Vec3d){0, -resolved_gravity_m_s2(world) * substep_s * per_m_s, 0})),
        .kept_velocity = 1};
    return OMBRO_OK;
}

static ombro_status check_size(ombro_world *world, const Item *drop, double across, double total,
                               ombro_error *error)
{
    const double diameter_um = 2e6 * drop_radius_m(drop);
    if (across < LEAST_ACROSS - 0.05)
        return REFUSE(
            error, drop, RESOLVED_DROP_DIAMETER,
            "is only %.1f particles across, and needs %d; make resolved.spacing_um at most %.3g",
            across, LEAST_ACROSS, diameter_um / LEAST_ACROSS);
    if (total >= MAX_MOTES)
        return REFUSE(error, &world->scene->own, RESOLVED_SPACING,
                      "gives the drops more than the limit of %d particles; raise it", MAX_MOTES);
    if (across < FAIR_ACROSS - 0.05)
        notes_add(&world->notes,
                  "the resolved drop %s is only %.1f particles across, which leaves its shape "
                  "rough; lower resolved.spacing_um",
                  drop->name, across);
    return OMBRO_OK;
}

static ombro_status describe_drop(ombro_world *world, const Item *drop, Seed *seed,
                                  ombro_error *error)
{
    const Resolved *resolved = &world->resolved.resolved;
    const ResolvedPicture *picture = &world->resolved.picture;
    const Vec3d offset_m =
        d3_sub(item_vector(drop, RESOLVED_DROP_POSITION), d3_from_array(picture->origin_m));
    const double radius = drop_radius_m(drop) / picture->spacing_m;
    seed->center = d3_scale(in_frame(resolved, offset_m), 1 / picture->spacing_m);
    seed->velocity = d3_scale(in_frame(resolved, item_vector(drop, RESOLVED_DROP_VELOCITY)),
                              (double)resolved->substep_s / picture->spacing_m);
    seed->up = in_frame(resolved, (Vec3d){0, 1, 0});
    seed->stretch = item_number(drop, RESOLVED_DROP_STRETCH);
    if (picture->has_surface &&
        seed->center.y * picture->spacing_m < -half_extent_m(drop, picture->normal[1]))
        return REFUSE(
            error, drop, RESOLVED_DROP_POSITION,
            "lies behind the plane of %s, which is the one surface that all resolved drops "
            "share, and has no edges; move the drop in front of it",
            world->resolved.surface);
    if (!is_resting(drop))
        return OMBRO_OK;
    if (!picture->has_surface)
        return REFUSE(
            error, drop, RESOLVED_DROP_RESTING,
            "needs a surface in the domain under the drop; add an object, such as a plane");
    if (seed->stretch != 1)
        notes_add(&world->notes,
                  "resolved_drops.%s.stretch has no effect, since a resting drop begins as a "
                  "spherical cap",
                  drop->name);
    const double cosine = cosine_of(picture->contact_angle_deg);
    seed->center.y = -cosine * radius * cube_root(4 / ((1 - cosine) * (1 - cosine) * (2 + cosine)));
    seed->stretch = 1;
    return OMBRO_OK;
}

ombro_status plan_drops(ombro_world *world, Seed seeds[MAX_RESOLVED_DROPS], ombro_error *error)
{
    const List *drops = &world->scene->lists[IN_RESOLVED_DROPS];
    TRY(choose_spacing(world, error));
    TRY(choose_substep(world, error));
    double total = 0;
    for (uint32_t i = 0; i < drops->count; i++) {
        const double across =
                         2 * drop_radius_m(&drops->items[i]) / world->resolved.picture.spacing_m,
                     count = round(M_PI / 6 * across * across * across);
        total += count;
        TRY(check_size(world, &drops->items[i], across, total, error));
        seeds[i] = (Seed){.drop = i, .count = (uint32_t)count};
        TRY(describe_drop(world, &drops->items[i], &seeds[i], error));
    }
    world->resolved.picture.capacity = world->sim.mote_capacity = (uint32_t)total;
    return OMBRO_OK;
}
