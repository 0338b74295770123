/* One small world for the pictures of ripples, and what rings should look like. */
#pragma once

#include "tests/render/studio.h"

/* A lake at y = 0, of which x > 2 lies under a roof. In it stand two trays of water, 3 mm deep with
 * their floors at y = 0.1, that a dry ridge parts from x = -2.06 to -2. */
#define TRAY_Y_M 0.1
#define TRAY_DEPTH_M 0.003

#define PIXEL_M 1e-3

typedef struct Field {
    float height[HEIGHT][WIDTH], slope[HEIGHT][WIDTH][2], variance[HEIGHT][WIDTH];
} Field;

/* `more` goes on the end of the render section's keys. */
Studio *pool_open(const char *more);

/* The tests' shared studio once its ripples have died, with the origin at the left of the view. */
Studio *calm_pool(void **state);

/* Straight down on a point, with x to the right and z downwards. */
void look_down(Studio *studio, double x_m, double y_m, double z_m, double pixel_m);

/* Draws. The field lasts until the next call. */
const Field *shoot_field(Studio *studio);

/* Of the slopes in some columns, with their variance. `resolved`, unless NULL, gets their share. */
double mean_square(const Field *field, int first_x, int end_x, double *resolved);

void dent(Studio *studio, double x_m, double y_m, double z_m, double radius_m, double amplitude_m);
void wait_s(Studio *studio, double time_s);
double picture_count(Studio *studio, const char *name);

typedef struct Hollow {
    double radius_m, amplitude_m, depth_m, age_s;
    double blur_m; /* the deviation of a Gaussian */
} Hollow;

typedef struct Profile {
    double height[WIDTH], slope[WIDTH];
    double slope_area_m2; /* the integral of the slope squared, without the blur */
} Profile;

/* At whole multiples of `step_m` from the centre. It sums plane waves over a square lattice of
 * wavenumbers, and shares no code with the renderer's integral over Bessel functions. */
Profile expected_profile(Hollow hollow, double step_m);

/* The tests in ripple_weather.c. */
void wind_roughens_open_water_by_cox_and_munk(void **state);
void a_splash_raises_a_crown_and_then_a_jet(void **state);
void rain_roughens_water_beyond_the_domain_alike(void **state);
void odd_views_give_a_finite_field(void **state);
void a_normal_map_tiles_and_its_faults_are_named(void **state);
