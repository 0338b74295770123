/* The tests of wet surfaces. They share worlds, and one program, since shaders are slow to compile.
 */
#pragma once

#include "tests/render/optics.h"
#include "tests/render/studio.h"

int test_ponds(void);
int test_wet_surfaces(void);
int test_views(void);

/* Turns the camera, which stays at the origin, to look along -z and so far down. */
void pitch_down(Studio *studio, double angle_deg);

/* The unit vector through a pixel's centre of such a camera. */
void sight_ray(const Studio *studio, int x, int y, double ray[3]);

/* Where such a camera shows a point, counting from the centre of the first pixel. */
void place_of(const Studio *studio, const double point_m[3], double place[2]);

/* Where a pixel's ray meets a level plane. */
void ground_point(const Studio *studio, int x, int y, double level_m, double point_m[3]);

int close_studio(void **state);
