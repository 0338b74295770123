/* Following one drop. */
#include "apps/viewer/rig.h"
#include "apps/viewer/state.h"
#include "sim/base/triples.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const float PICK_RADIUS = 6;
static const double TURNING_S = 0.4;

/* A raindrop would be gone before it is seen, so the clock slows to this. */
static const double FOLLOWING_SPEED = 0.05;

/* A drop speeds up within its last step, so its path is cast further than its velocity reaches. */
static const double REACH_STEPS = 1.5, GRAVITY_M_S2 = 9.81;

static const double DOMAIN_SLACK_M = 1e-3;

/* Of the diameter: a smaller drop in the place of one on glass is only a neighbour or a remnant. */
static const double MIN_HEIR_SHARE = 0.7;

/* The camera sinks only once it looks down this steeply, so that it ends above where the drop does.
 */
static const double SINKING_SLOPE = 0.2;

void follow_position(const Viewer *viewer, double position_m[3])
{
    const Follower *follower = &viewer->follower;
    const double lag_s = follower->is_present && follower->drop.kind != OMBRO_KIND_GLASS
                             ? ombro_world_time_s(viewer->session.world) - clock_shown_s(viewer)
                             : 0;
    for (int i = 0; i < 3; i++)
        position_m[i] = follower->drop.position_m[i] - lag_s * follower->drop.velocity_m_s[i];
}

/* A trace can go back in time. A full trail keeps every second point. */
static void extend_trail(Follower *follower, double time_s)
{
    TrailPoint *trail = follower->trail;
    while (follower->trail_count > 0 && trail[follower->trail_count - 1].time_s >= time_s)
        follower->trail_count--;
    if (follower->trail_count == MAX_TRAIL) {
        follower->trail_count /= 2;
        for (int i = 0; i < follower->trail_count; i++)
            trail[i] = trail[2 * i];
    }
    TrailPoint *point = &trail[follower->trail_count++];
    *point = (TrailPoint){.time_s = time_s, .speed_m_s = length3(follower->drop.velocity_m_s)};
    memcpy(point->position_m, follower->drop.position_m, sizeof point->position_m);
}

void follow_set_camera(Viewer *viewer, bool moves_camera)
{
    Follower *follower = &viewer->follower;
    follower->moves_camera = moves_camera;
    follower->turning_s = moves_camera ? TURNING_S : 0;
    follow_position(viewer, follower->aim_m);
}

static void slow_for_drop(Viewer *viewer)
{
    if (viewer->follower.drop.kind == OMBRO_KIND_GLASS || viewer->pace.speed <= FOLLOWING_SPEED)
        return;
    viewer->follower.usual_speed = viewer->pace.speed;
    viewer->pace.speed = FOLLOWING_SPEED;
}

void follow_end(Viewer *viewer)
{
    Follower *follower = &viewer->follower;
    if (follower->usual_speed > 0 && viewer->pace.speed == FOLLOWING_SPEED)
        viewer->pace.speed = follower->usual_speed;
    memset(follower, 0, sizeof *follower);
}

void follow_pick(Viewer *viewer, Point place)
{
    const ombro_view *view = &viewer->picture.drawn;
    const Box box = viewer->picture.place;
    ombro_pick pick = {.size = sizeof pick,
                       .spread =
                           2 * tan(view->fov_y_deg * M_PI / 360) * ui_px(PICK_RADIUS) / box.height,
                       .lag_s = view->lag_s,
                       .exposure_s = view->exposure_s};
    memcpy(pick.apex_m, view->position_m, sizeof pick.apex_m);
    rig_ray(view, (place.x + 0.5 - box.x - box.width / 2) / box.height,
            (box.y + box.height / 2 - place.y - 0.5) / box.height, pick.direction);
    ombro_drop drop = {.size = sizeof drop};
    ombro_error error;
    if (!succeeds(viewer, ombro_world_pick(viewer->session.world, &pick, &drop, &error), &error) ||
        !drop.id)
        return;
    Follower *follower = &viewer->follower;
    follow_end(viewer);
    follower->drop = drop;
    follower->is_present = true;
    extend_trail(follower, ombro_world_time_s(viewer->session.world));
    follow_set_camera(viewer, !viewer->panel.keeps_camera_still);
    slow_for_drop(viewer);
    viewer->panel.tab = TAB_DROP;
}

static bool is_in_domain(const ombro_world *world, const double point_m[3], double slack_m)
{
    double low_m[3] = {0}, high_m[3] = {0};
    ombro_scene_get_numbers(ombro_world_scene(world), "domain.min_m", low_m, 3, NULL);
    ombro_scene_get_numbers(ombro_world_scene(world), "domain.max_m", high_m, 3, NULL);
    bool is_inside = true;
    for (int i = 0; i < 3; i++)
        is_inside &= point_m[i] >= low_m[i] - slack_m && point_m[i] <= high_m[i] + slack_m;
    return is_inside;
}

/* Water on glass goes on under other ids, so this takes up the drop that lies at the same place. */
static ombro_status take_up_heir(Viewer *viewer, const double towards[3], ombro_error *error)
{
    Follower *follower = &viewer->follower;
    const double distance_m = 4 * follower->drop.diameter_m / length3(towards);
    ombro_pick pick = {.size = sizeof pick, .spread = 0.25};
    for (int i = 0; i < 3; i++) {
        pick.apex_m[i] = follower->drop.position_m[i] + distance_m * towards[i];
        pick.direction[i] = -towards[i];
    }
    ombro_drop heir = {.size = sizeof heir};
    const ombro_status status = ombro_world_pick(viewer->session.world, &pick, &heir, error);
    double apart_m[3];
    for (int i = 0; i < 3; i++)
        apart_m[i] = heir.position_m[i] - follower->drop.position_m[i];
    const bool is_heir = follower->drop.kind != OMBRO_KIND_GLASS
                             ? heir.kind == OMBRO_KIND_GLASS
                             : (heir.kind == OMBRO_KIND_GLASS || heir.kind == OMBRO_KIND_DRIP) &&
                                   heir.diameter_m > MIN_HEIR_SHARE * follower->drop.diameter_m;
    follower->is_present =
        heir.id && is_heir && length3(apart_m) < 2 * (heir.diameter_m + follower->drop.diameter_m);
    if (follower->is_present)
        follower->drop = heir;
    return status;
}

static ombro_status end_on_glass(Viewer *viewer, Line *fate, ombro_error *error)
{
    Follower *follower = &viewer->follower;
    double towards[3];
    for (int i = 0; i < 3; i++)
        towards[i] = viewer->picture.view.position_m[i] - follower->drop.position_m[i];
    const ombro_status status = take_up_heir(viewer, towards, error);
    *fate = line_of("%s", !follower->is_present
                              ? "it was gone: dried, run off the glass, or swept up by another"
                          : follower->drop.kind == OMBRO_KIND_DRIP
                              ? "it dripped off, and the drip is followed"
                              : "it merged, and the drop in its place is followed");
    if (follower->is_present)
        slow_for_drop(viewer);
    return status;
}

static ombro_status end_in_air(Viewer *viewer, Line *fate, ombro_error *error)
{
    ombro_world *world = viewer->session.world;
    ombro_drop *drop = &viewer->follower.drop;
    const double reach_s = REACH_STEPS * world_number(world, "sim.dt_s");
    double end_m[3], inward_m_s = 0;
    for (int i = 0; i < 3; i++)
        end_m[i] = drop->position_m[i] + reach_s * drop->velocity_m_s[i];
    ombro_hit hit = {.size = sizeof hit};
    ombro_status status = ombro_world_cast(world, drop->position_m, end_m, &hit, error);
    end_m[1] -= GRAVITY_M_S2 * reach_s * reach_s / 2;
    if (status == OMBRO_OK && !hit.object)
        status = ombro_world_cast(world, drop->position_m, end_m, &hit, error);
    if (status != OMBRO_OK || !hit.object || !is_in_domain(world, hit.position_m, DOMAIN_SLACK_M)) {
        *fate = line_of("%s", is_in_domain(world, end_m, 0) ? "it grazed a surface"
                                                            : "it left the domain");
        return status;
    }
    for (int i = 0; i < 3; i++)
        inward_m_s -= hit.normal[i] * drop->velocity_m_s[i];
    const double speed_m_s = length3(drop->velocity_m_s);
    const double angle_deg = acos(fmin(inward_m_s / fmax(speed_m_s, 1e-9), 1)) * 180 / M_PI;
    memcpy(drop->position_m, hit.position_m, sizeof hit.position_m);
    status = hit.pane >= 0 ? take_up_heir(viewer, hit.normal, error) : OMBRO_OK;
    *fate =
        line_of("it struck '%s' (%s) at %.3g m/s, %.0f° from the normal%s", hit.object,
                hit.material, speed_m_s, angle_deg,
                viewer->follower.is_present ? ", and the drop on the glass there is followed" : "");
    return status;
}

ombro_status follow_update(Viewer *viewer, ombro_error *error)
{
    Follower *follower = &viewer->follower;
    const bool is_trace = viewer->session.reader;
    if (!follower->drop.id || !(follower->is_present || is_trace))
        return OMBRO_OK;
    const double time_s = ombro_world_time_s(viewer->session.world);
    ombro_drop drop = {.size = sizeof drop};
    ombro_status status = ombro_world_find(viewer->session.world, follower->drop.id, &drop, error);
    follower->is_present = drop.id;
    if (drop.id)
        follower->drop = drop;
    if (is_trace) {
        snprintf(follower->fate, sizeof follower->fate, "%s",
                 drop.id ? "" : "This frame does not hold it.");
    } else if (status == OMBRO_OK && !drop.id) {
        Line fate;
        status = follower->drop.kind == OMBRO_KIND_GLASS ? end_on_glass(viewer, &fate, error)
                                                         : end_in_air(viewer, &fate, error);
        snprintf(follower->fate, sizeof follower->fate, "By %.10g s %s.", time_s, fate.text);
    }
    if (drop.id || !is_trace)
        extend_trail(follower, time_s);
    return status;
}

void follow_move_camera(Viewer *viewer, double elapsed_s)
{
    Follower *follower = &viewer->follower;
    ombro_view *view = &viewer->picture.view;
    if (!follower->moves_camera) {
        follower->turning_s = 0;
        return;
    }
    double position_m[3];
    follow_position(viewer, position_m);
    const double turned = follower->turning_s > 0 ? fmin(elapsed_s / follower->turning_s, 1) : 0;
    follower->turning_s = fmax(follower->turning_s - elapsed_s, 0);
    const double height_m = view->position_m[1];
    for (int i = 0; i < 3; i++) {
        const double moved_m = position_m[i] - follower->aim_m[i];
        view->position_m[i] += moved_m;
        view->look_at_m[i] += moved_m;
        view->look_at_m[i] += turned * (position_m[i] - view->look_at_m[i]);
        viewer->picture.is_stale |= moved_m != 0 || turned > 0;
        follower->aim_m[i] = position_m[i];
    }
    const double away_m =
        hypot(view->position_m[0] - position_m[0], view->position_m[2] - position_m[2]);
    if (follower->drop.kind != OMBRO_KIND_GLASS)
        view->position_m[1] =
            fmax(view->position_m[1], fmin(height_m, position_m[1] + SINKING_SLOPE * away_m));
}
