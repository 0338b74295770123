/* The order of the stages in a step of resolved drops. */
#include "sim/world/world.h"

void flow_in_drops(Backend *backend, const Sim *sim)
{
    (void)backend;
    (void)sim;
}
