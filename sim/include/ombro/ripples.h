/* Ripples that the caller starts. */
#ifndef OMBRO_RIPPLES_H
#define OMBRO_RIPPLES_H

#include <ombro/ombro.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum ombro_disturbance_shape {
    OMBRO_DISTURB_POINTS = 0, /* a ripple at each point, one after another */
    OMBRO_DISTURB_REGION = 1, /* at random places and times in the polygon, seen from above */
    OMBRO_DISTURB_PATH = 2    /* evenly along the line through the points, from first to last */
} ombro_disturbance_shape;

/* Hollows in standing water, each of which spreads as rings. They move no water. */
typedef struct ombro_disturbance {
    uint32_t size;  /* sizeof(ombro_disturbance) */
    uint32_t shape; /* an ombro_disturbance_shape */
    uint64_t point_count;
    const double *points_m; /* three for each, within 0.25 m above or below the water */
    double radius_m;        /* of a hollow: 0.002 to 0.045. A 2 mm raindrop makes 0.009 */
    double amplitude_m;     /* its depth, up to the radius; negative for a hump */
    double spacing_m;       /* between hollows in a region or on a path; 0 for the radius */
    double duration_s;      /* over which they start, from now on; up to 60 */
} ombro_disturbance;

/* `started`, unless NULL, gets the number of hollows that found water. A failure adds none. */
OMBRO_API ombro_status ombro_world_disturb(ombro_world *world, const ombro_disturbance *disturbance,
                                           uint64_t *started, ombro_error *error);

#ifdef __cplusplus
}
#endif
#endif
