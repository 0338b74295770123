/* Where a camera is and how it is turned, in doubles. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { POSE_RIGHT, POSE_DOWN, POSE_FORWARD };

/* The axes are OpenCV's. */
typedef struct Pose {
    double position_m[3], axes[3][3];
} Pose;

/* The axis of another's world that points up, as the scene's keys list them. */
typedef enum UpAxis { UP_Y, UP_Z, UP_MINUS_Y } UpAxis;

/* `up` may be NULL, or zero, for y. Looking straight along it, x goes to the right, as on a map. */
Pose pose_looking(const double position_m[3], const double look_at_m[3], const double up[3]);

/* From a position and a quaternion x, y, z, w (7 numbers), or a matrix from the camera to the world
 * by rows (12 or 16). False unless they hold a rotation, within what rounding explains. */
bool pose_from_numbers(const double *numbers, size_t count, Pose *pose);

/* Back to the 7, and to the 12. */
void pose_to_numbers(const Pose *pose, double numbers[7]);
void pose_to_matrix(const Pose *pose, double rows[12]);

/* In our world, whose y is up. */
void turn_upright(UpAxis up, double vector[3]);
Pose pose_upright(Pose pose, UpAxis up);

/* About an axis of the world, by its length in radians. */
Pose pose_turned(Pose pose, const double turn[3]);

/* About one of its own axes. */
Pose pose_turned_about(Pose pose, int axis, double angle_deg);

/* How far it is turned about its forward axis from upright: clockwise, as seen from behind. */
double pose_roll_deg(const Pose *pose);

/* The point that is so far along each of its axes. */
void pose_point(const Pose *pose, const double offset_m[3], double point_m[3]);

/* The steady motion that leads from one to the other in a time. */
void pose_motion(const Pose *from, const Pose *to, double span_s, double velocity_m_s[3],
                 double spin_rad_s[3]);
