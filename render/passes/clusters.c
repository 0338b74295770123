/* Bins the point and spot lights. */
#include "render/renderer.h"

_Static_assert(CLUSTER_COUNT % CLUSTER_GROUP_SIZE == 0, "work groups cover the clusters exactly");

void clusters_pass(const ombro_renderer *renderer)
{
    if (!renderer->frame.is_clustered)
        return;
    use_program(renderer, PROGRAM_CLUSTERS);
    glDispatchCompute(CLUSTER_COUNT / CLUSTER_GROUP_SIZE, 1, 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
}
