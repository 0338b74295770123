/* Water on glass for tests. Every scene's pane is named "p", and volumes are in microlitres. */
#pragma once

#include "tests/support/worlds.h"

/* No rain and no evaporation. The arguments are the insides of YAML maps, for the pane and `glass`.
 */
ombro_world *make_dry_pane(const char *pane, const char *glass);

/* Rain that the wind drives onto the front of an upright pane; the domain is little larger.
 * It is a format for the rate, and for the insides of `glass` and of the pane. */
#define DRIVEN(more)                                                               \
    "{rain: {rate_mm_h: %g}, wind: {velocity_m_s: [0, 0, -6]}, glass: {%s}, " more \
    " domain: {min_m: [-0.16, 0.7, -0.02], max_m: [0.16, 1.2, 0.1]}, panes: [{name: p, %s}]}"

/* The drops add up to the audit, the particles to their drops, and all lie on the pane. */
void assert_sound(ombro_world *world, double width_m, double height_m);

/* A radius of 0 for the cap's own. Returns the id. */
int64_t put_drop(ombro_world *world, double x_m, double y_m, double volume_ul, double radius_m);

/* The drops or the particles. Columns that the table lacks are NULL. */
typedef struct Water {
    size_t count;
    int64_t *id, *drop_id;
    double *volume;
    float (*chart)[2], (*position)[3], (*velocity)[3];
    float *area, *depth;
    int32_t *particles;
    uint8_t *side;
} Water;

Water read_glass_drops(ombro_world *world);
Water read_glass_particles(ombro_world *world);
void free_water(Water *water);

typedef struct GlassDrop {
    bool exists;
    double volume_ul, x_m, y_m, speed_m_s, area_m2;
    int particles;
} GlassDrop;

GlassDrop find_drop(ombro_world *world, int64_t id);

/* Of the sphere's cap that meets the glass at this angle. */
static inline double cap_footprint_m(double volume_ul, double angle_deg)
{
    const double cosine = cos(angle_deg * M_PI / 180);
    const double sphere_m =
        cbrt(3e-9 * volume_ul / (M_PI * (1 - cosine) * (1 - cosine) * (2 + cosine)));
    return sphere_m * sin(angle_deg * M_PI / 180);
}
