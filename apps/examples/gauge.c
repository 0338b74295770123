/* Rain of 40 mm/h falls on a gauge for two seconds.
 *
 *     cc gauge.c $(pkg-config --cflags --libs ombro) -o gauge */
#include <ombro/ombro.h>

#include <stdio.h>

static ombro_status read_gauge(ombro_scene *scene, double *rate_mm_h, ombro_error *error)
{
    ombro_world *world = NULL;
    ombro_status status = ombro_scene_set(scene, "rain.rate_mm_h", "40", error);
    if (status == OMBRO_OK)
        status = ombro_scene_set(scene, "sim.max_particles", "300000", error);
    if (status == OMBRO_OK)
        status = ombro_world_create(scene, NULL, &world, error);
    while (status == OMBRO_OK && ombro_world_time_s(world) < 2)
        status = ombro_world_step(world, error);
    if (status == OMBRO_OK)
        status = ombro_world_measure(world, "gauges.open.rate_mm_h", rate_mm_h, error);
    ombro_world_destroy(world);
    return status;
}

int main(void)
{
    ombro_error error;
    ombro_scene *scene = NULL;
    double rate_mm_h = 0;
    ombro_status status = ombro_scene_open("gauge", &scene, &error);
    if (status == OMBRO_OK)
        status = read_gauge(scene, &rate_mm_h, &error);
    ombro_scene_destroy(scene);
    if (status != OMBRO_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("the gauge reads %.1f mm/h\n", rate_mm_h);
    return 0;
}
