/* The cases of a resolved drop, which is as large as the wanted particles make it. */
#include "apps/bench/bench.h"
#include "apps/cli/keys.h"

#include <math.h>

/* The particles keep their size, and so their time step. */
void size_resolved_drop(ombro_scene *scene, double particles)
{
    const double spacing_um = number_of_key(scene, "resolved.spacing_um");
    set_numbers(scene, "resolved_drops.drop.diameter_mm", "%.4f",
                1e-3 * spacing_um * cbrt(6 / M_PI * fmax(particles, 600)) + 1e-4, 0);
}

/* Against whole steps. A neighbour counts once a substep, though both of its sums visit it. */
void put_resolved_rates(json_t *result)
{
    const double particle_steps_per_s = figure_at(result, "resolved.particles") *
                                        figure_at(result, "resolved.substeps") /
                                        figure_at(result, "step.median_s"),
                 neighbours = figure_at(result, "resolved.mean_neighbors");
    put_number(result, "particle_steps_per_s", particle_steps_per_s);
    put_number(result, "mean_neighbors", neighbours);
    put_number(result, "interactions_per_s", particle_steps_per_s * neighbours);
}
