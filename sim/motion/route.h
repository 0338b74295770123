/* Where an object is at a time. Its *frame* is its position and rotation, without its scale. The
 * same bits on every machine. */
#pragma once

#include "sim/base/spline.h"
#include "sim/model/model.h"
#include "sim/scene/scene.h"

enum { NO_PARENT = -1, DRIVEN_POSES = 3, DRIVEN_NUMBERS = 8 };

/* Anything faster has been put there. */
#define JUMPING_M_S 340.0

/* Where a knot has them. */
enum { ROTATION = 3, WAY = 6 };

typedef enum Interpolation { CUBIC, LINEAR, STEPPED } Interpolation;

typedef struct Route {
    /* In order. Each has a position, a rotation in degrees, and the x and z of the way on. There is
     * at least one. */
    Knot *knots;
    uint32_t knot_count;
    Interpolation interpolation;
    double rates[6]; /* of a steady motion from the one knot at time 0 */
    double loop_s;   /* or 0 */
    int32_t parent;
    bool steers, is_driven;
    bool moves; /* against its parent */

    /* If it is driven: its position, its quaternion and how far it has gone along its own x, at the
     * ends of the last steps, the latest last. */
    double driven[DRIVEN_POSES][DRIVEN_NUMBERS], driven_end_s, driven_step_s;
} Route;

/* One for each object, for routes_free, after a failure too. */
ombro_status routes_plan(const ombro_scene *scene, Route **routes, Notes *notes,
                         ombro_error *error);
void routes_free(Route *routes, uint32_t count);

/* Takes the object's frame to the world's. `object` may be NO_PARENT, which is the world. */
Transform route_frame(const Route *routes, int32_t object, double time_s);

/* Whether it or what carries it moves. */
bool route_moves(const Route *routes, int32_t object);

/* Whether it or what carries it jumps after one time, and by a later one. */
bool route_jumps(const Route *routes, int32_t object, double from_s, double to_s);

/* Of all the places that it takes a box to, which is given in the world as it is at time 0. A
 * steady motion counts up to its loop, or else for `duration_s`. */
Bounds route_sweep(const Route *routes, int32_t object, const Bounds *box, double duration_s);

/* Of a driven object. */
double route_mileage_m(const Route *route, double time_s);

/* After which it repeats, stands still or goes on steadily; 0 if it does the last from the start.
 */
double route_span_s(const Route *route);

/* Makes the pose that the scene gives it the end of the step that ends at `end_s`. */
void route_drive(Route *route, const Item *object, double end_s);

/* The object that a key of the item names, or NO_PARENT. */
int32_t parent_of(const ombro_scene *scene, const Item *item, Key key);
