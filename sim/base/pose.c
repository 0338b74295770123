#include "sim/base/pose.h"

#include "sim/base/triples.h"

#include <math.h>
#include <string.h>

/* Four decimals, as pose files often have, stay well within this. */
static const double TOLERANCE = 0.02;

static void cross(const double a[3], const double b[3], double product[3])
{
    for (int i = 0; i < 3; i++)
        product[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

/* Returns the length that it had. */
static double normalize(double vector[3])
{
    const double length = length3(vector);
    for (int i = 0; i < 3 && length > 0; i++)
        vector[i] /= length;
    return length;
}

static Pose pose_along(const double position_m[3], const double ahead[3], const double up[3])
{
    Pose pose;
    double *right = pose.axes[POSE_RIGHT], *forward = pose.axes[POSE_FORWARD];
    memcpy(pose.position_m, position_m, sizeof pose.position_m);
    memcpy(forward, ahead, sizeof pose.axes[0]);
    normalize(forward);
    cross(forward, up && dot3(up, up) > 0 ? up : (const double[]){0, 1, 0}, right);
    if (normalize(right) == 0)
        cross(forward, (const double[]){0, 1, 0}, right);
    if (normalize(right) == 0)
        right[0] = 1;
    cross(forward, right, pose.axes[POSE_DOWN]);
    return pose;
}

Pose pose_looking(const double position_m[3], const double look_at_m[3], const double up[3])
{
    const double ahead[3] = {look_at_m[0] - position_m[0], look_at_m[1] - position_m[1],
                             look_at_m[2] - position_m[2]};
    return pose_along(position_m, ahead, up);
}

static bool from_quaternion(const double numbers[7], Pose *pose)
{
    const double *vector = numbers + 3, real = numbers[6],
                 norm = dot3(vector, vector) + real * real;
    if (!(fabs(norm - 1) <= 2 * TOLERANCE))
        return false;
    memcpy(pose->position_m, numbers, sizeof pose->position_m);
    for (int axis = 0; axis < 3; axis++) {
        double unit[3] = {0}, once[3], twice[3];
        unit[axis] = 1;
        cross(vector, unit, once);
        cross(vector, once, twice);
        for (int i = 0; i < 3; i++)
            pose->axes[axis][i] = unit[i] + 2 * (real * once[i] + twice[i]) / norm;
    }
    return true;
}

static bool from_matrix(const double rows[12], Pose *pose)
{
    *pose = pose_along((const double[]){rows[3], rows[7], rows[11]},
                       (const double[]){rows[2], rows[6], rows[10]},
                       (const double[]){-rows[1], -rows[5], -rows[9]});
    bool is_rotation = dot3(pose->axes[POSE_FORWARD], pose->axes[POSE_FORWARD]) > 0;
    for (int i = 0; i < 9; i++)
        is_rotation &= fabs(pose->axes[i % 3][i / 3] - rows[i / 3 * 4 + i % 3]) <= TOLERANCE;
    return is_rotation;
}

bool pose_from_numbers(const double *numbers, size_t count, Pose *pose)
{
    if (count == 16 && !(dot3(numbers + 12, numbers + 12) + fabs(numbers[15] - 1) <= 1e-6))
        return false;
    const bool is_read = count == 7 ? from_quaternion(numbers, pose)
                                    : (count == 12 || count == 16) && from_matrix(numbers, pose);
    return is_read && isfinite(dot3(pose->position_m, pose->position_m));
}

/* Shepperd's (1978) method: from the largest component, which is never small. */
static void quaternion_of(const double axes[3][3], double quaternion[4])
{
    const double trace = axes[0][0] + axes[1][1] + axes[2][2];
    double products[4][4];
    int largest = 3;
    products[3][3] = 1 + trace;
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        products[i][i] = 1 + 2 * axes[i][i] - trace;
        products[i][j] = products[j][i] = axes[i][j] + axes[j][i];
        products[i][3] = products[3][i] = axes[j][k] - axes[k][j];
        largest = products[i][i] > products[largest][largest] ? i : largest;
    }
    const double scale = copysign(0.5 / sqrt(products[largest][largest]), products[largest][3]);
    for (int i = 0; i < 4; i++)
        quaternion[i] = scale * products[largest][i];
}

void pose_to_numbers(const Pose *pose, double numbers[7])
{
    memcpy(numbers, pose->position_m, sizeof pose->position_m);
    quaternion_of(pose->axes, numbers + 3);
}

void pose_to_matrix(const Pose *pose, double rows[12])
{
    for (int i = 0; i < 12; i++)
        rows[i] = i % 4 == 3 ? pose->position_m[i / 4] : pose->axes[i % 4][i / 4];
}

void turn_upright(UpAxis up, double vector[3])
{
    const double y = vector[1], z = vector[2];
    vector[1] = up == UP_Y ? y : up == UP_Z ? z : -y;
    vector[2] = up == UP_Y ? z : up == UP_Z ? -y : -z;
}

Pose pose_upright(Pose pose, UpAxis up)
{
    turn_upright(up, pose.position_m);
    for (int axis = 0; axis < 3; axis++)
        turn_upright(up, pose.axes[axis]);
    return pose;
}

/* Rodrigues's formula. */
Pose pose_turned(Pose pose, const double turn[3])
{
    double unit[3] = {turn[0], turn[1], turn[2]};
    const double angle = normalize(unit);
    for (int axis = 0; axis < 3 && angle > 0; axis++) {
        double once[3], twice[3];
        cross(unit, pose.axes[axis], once);
        cross(unit, once, twice);
        for (int i = 0; i < 3; i++)
            pose.axes[axis][i] += sin(angle) * once[i] + (1 - cos(angle)) * twice[i];
    }
    return pose;
}

Pose pose_turned_about(Pose pose, int axis, double angle_deg)
{
    const double *unit = pose.axes[axis], angle = angle_deg * M_PI / 180;
    return pose_turned(pose, (const double[]){angle * unit[0], angle * unit[1], angle * unit[2]});
}

double pose_roll_deg(const Pose *pose)
{
    const Pose upright = pose_along(pose->position_m, pose->axes[POSE_FORWARD], NULL);
    const double *right = pose->axes[POSE_RIGHT];
    return atan2(dot3(right, upright.axes[POSE_DOWN]), dot3(right, upright.axes[POSE_RIGHT])) *
           180 / M_PI;
}

void pose_point(const Pose *pose, const double offset_m[3], double point_m[3])
{
    for (int i = 0; i < 3; i++)
        point_m[i] = pose->position_m[i] + offset_m[0] * pose->axes[0][i] +
                     offset_m[1] * pose->axes[1][i] + offset_m[2] * pose->axes[2][i];
}

void pose_motion(const Pose *from, const Pose *to, double span_s, double velocity_m_s[3],
                 double spin_rad_s[3])
{
    Pose turn = {{0}, {{0}}};
    double numbers[7];
    for (int i = 0; i < 27; i++)
        turn.axes[i / 9][i / 3 % 3] += from->axes[i % 3][i / 9] * to->axes[i % 3][i / 3 % 3];
    pose_to_numbers(&turn, numbers);
    const double angle = 2 * atan2(normalize(numbers + 3), numbers[6]);
    for (int i = 0; i < 3; i++) {
        velocity_m_s[i] = (to->position_m[i] - from->position_m[i]) / span_s;
        spin_rad_s[i] = angle * numbers[3 + i] / span_s;
    }
}
