#include "tests/render/wet.h"

void pitch_down(Studio *studio, double angle_deg)
{
    studio->view.look_at_m[1] = -sin(angle_deg * M_PI / 180);
    studio->view.look_at_m[2] = -cos(angle_deg * M_PI / 180);
}

void sight_ray(const Studio *studio, int x, int y, double ray[3])
{
    const double *ahead = studio->view.look_at_m;
    double level[3];
    pixel_ray(x, y, level);
    const double size = hypot(hypot(level[0], level[1]), 1);
    ray[0] = level[0] / size;
    ray[1] = (ahead[1] - level[1] * ahead[2]) / size;
    ray[2] = (ahead[2] + level[1] * ahead[1]) / size;
}

void place_of(const Studio *studio, const double point_m[3], double place[2])
{
    const double *ahead = studio->view.look_at_m;
    const double depth_m = point_m[1] * ahead[1] + point_m[2] * ahead[2];
    place[0] = MID_X + FOCAL_PX * point_m[0] / depth_m;
    place[1] = MID_Y + FOCAL_PX * (point_m[1] * ahead[2] - point_m[2] * ahead[1]) / depth_m;
}

void ground_point(const Studio *studio, int x, int y, double level_m, double point_m[3])
{
    double ray[3];
    sight_ray(studio, x, y, ray);
    for (int i = 0; i < 3; i++)
        point_m[i] = ray[i] * level_m / ray[1];
}

int close_studio(void **state)
{
    studio_close(*state);
    return 0;
}

int main(void)
{
    return can_draw() ? test_ponds() + test_wet_surfaces() + test_views() : EXIT_SKIPPED;
}
