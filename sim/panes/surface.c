#include "sim/panes/surface.h"

#include <stdlib.h>

ombro_status surface_allocate(Surface *surface, size_t point_room, size_t facet_room,
                              ombro_error *error)
{
    *surface = (Surface){.points = calloc(point_room + 1, sizeof(Vec3d)),
                         .facets = calloc(facet_room + 1, sizeof(Facet)),
                         .corners = calloc(facet_room + 1, 3 * sizeof(uint32_t)),
                         .opposite = calloc(facet_room + 1, 3 * sizeof(uint32_t))};
    return surface->points && surface->facets && surface->corners && surface->opposite
               ? OMBRO_OK
               : FAIL_MEMORY(error);
}

void surface_free(Surface *surface)
{
    free(surface->points);
    free(surface->facets);
    free(surface->corners);
    free(surface->opposite);
    *surface = (Surface){0};
}
