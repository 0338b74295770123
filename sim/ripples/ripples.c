#include "sim/world/world.h"

ombro_status ripples_start(ombro_world *world, ombro_error *error)
{
    return world_status(world, error);
}

ombro_status ripples_follow_edit(ombro_world *world, const char *key, ombro_error *error)
{
    (void)key;
    return world_status(world, error);
}

void age_ripples(Backend *backend, const Sim *sim)
{
    (void)backend, (void)sim;
}

void ripples_run_audit(ombro_world *world)
{
    (void)world;
}

json_t *report_ripples(const ombro_world *world)
{
    (void)world;
    return json_object();
}
