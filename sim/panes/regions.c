#include "sim/panes/regions.h"

#include <stdlib.h>

/* Glass is cut where it turns by more than 35 degrees at once, or more tightly than this radius, as
 * round a bevel. Turns of under 3 degrees may be rounding. */
static const double CREASE_COSINE = 0.819, BEVEL_RADIUS_M = 0.02, ROUNDING_RAD = 0.05;

static Vec3d front_of(const Facet *facet, bool is_flipped)
{
    return d3_scale(facet->normal, is_flipped ? -1 : 1);
}

static bool is_smooth(const Surface *surface, uint32_t edge, const Facet *to, bool is_flipped)
{
    const Facet *from = &surface->facets[edge / 3];
    const Vec3d before = front_of(from, from->is_flipped), after = front_of(to, is_flipped);
    const double turn_rad = d3_length(d3_sub(after, before));
    const double span_m = (from->area_m2 + to->area_m2) / d3_length(edge_vector(surface, edge));
    return d3_dot(before, after) >= CREASE_COSINE &&
           (turn_rad < ROUNDING_RAD || turn_rad * BEVEL_RADIUS_M <= span_m);
}

static void grow_region(Surface *surface, Regions *regions, uint32_t seed, Region *region)
{
    uint32_t end = region->first;
    regions->places[seed] = end;
    regions->members[end++] = seed;
    for (uint32_t place = region->first; place < end; place++) {
        const uint32_t member = regions->members[place];
        const Facet *from = &surface->facets[member];
        for (uint32_t edge = 3 * member; edge < 3 * member + 3; edge++) {
            const uint32_t other = surface->opposite[edge];
            if (other == NO_ELEMENT || regions->places[other / 3] != NO_ELEMENT)
                continue;
            Facet *to = &surface->facets[other / 3];
            const bool is_flipped = from->is_flipped == edges_agree(surface, edge, other);
            if (to->is_sliver)
                to->normal = front_of(from, from->is_flipped != is_flipped);
            else if (!is_smooth(surface, edge, to, is_flipped))
                continue;
            to->is_flipped = is_flipped;
            regions->places[other / 3] = end;
            regions->members[end++] = other / 3;
        }
    }
    region->count = end - region->first;
}

static void face_as_most(Surface *surface, const uint32_t *members, uint32_t count)
{
    double flipped_m2 = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Facet *facet = &surface->facets[members[i]];
        flipped_m2 += facet->is_flipped ? facet->area_m2 : -facet->area_m2;
    }
    for (uint32_t i = 0; flipped_m2 > 0 && i < count; i++)
        surface->facets[members[i]].is_flipped ^= true;
}

/* Slivers start regions only when no other has taken them. */
static void grow_regions(Surface *surface, Regions *regions)
{
    uint32_t taken = 0;
    for (int round = 0; round < 2; round++) {
        for (uint32_t seed = 0; seed < surface->facet_count; seed++) {
            const Facet *facet = &surface->facets[seed];
            if (regions->places[seed] != NO_ELEMENT || facet->is_repeat ||
                facet->is_sliver != round)
                continue;
            Region *region = &regions->items[regions->count++];
            region->first = taken;
            grow_region(surface, regions, seed, region);
            face_as_most(surface, regions->members + taken, region->count);
            taken += region->count;
        }
    }
}

ombro_status regions_find(Surface *surface, Regions *regions, ombro_error *error)
{
    const size_t room = surface->facet_count + 1;
    *regions = (Regions){.items = calloc(room, sizeof(Region)),
                         .members = calloc(room, sizeof(uint32_t)),
                         .places = calloc(room, sizeof(uint32_t)),
                         .point_marks = calloc(surface->point_count + 1, sizeof(uint32_t))};
    if (!regions->items || !regions->members || !regions->places || !regions->point_marks)
        return FAIL_MEMORY(error);
    memset(regions->places, 0xff, room * sizeof *regions->places);
    grow_regions(surface, regions);
    return OMBRO_OK;
}

void regions_free(Regions *regions)
{
    free(regions->items);
    free(regions->members);
    free(regions->places);
    free(regions->point_marks);
    *regions = (Regions){0};
}

/* What an edge is called in its region's own surface; NO_ELEMENT if it lies in another. */
static uint32_t edge_in_part(const Surface *surface, const Regions *regions, const Region *region,
                             uint32_t edge)
{
    const uint32_t place = edge == NO_ELEMENT ? NO_ELEMENT : regions->places[edge / 3];
    if (place < region->first || place >= region->first + region->count)
        return NO_ELEMENT;
    return 3 * (place - region->first) +
           (surface->facets[edge / 3].is_flipped ? 2 - edge % 3 : edge % 3);
}

ombro_status regions_extract(const Surface *surface, Regions *regions, uint32_t index,
                             Surface *part, ombro_error *error)
{
    const Region *region = &regions->items[index];
    const uint32_t *members = regions->members + region->first;
    TRY(surface_allocate(part, region->count + 2, region->count,
                         error)); /* each adds a point at most */
    part->slack_m = surface->slack_m;
    part->grain_m = surface->grain_m;
    for (; part->facet_count < region->count; part->facet_count++) {
        const uint32_t member = members[part->facet_count];
        const Facet *facet = &surface->facets[member];
        for (uint32_t edge = 3 * member; edge < 3 * member + 3; edge++) {
            const uint32_t own = edge_in_part(surface, regions, region, edge),
                           point = surface->corners[facet->is_flipped ? next_edge(edge) : edge];
            if (!regions->point_marks[point]) {
                part->points[part->point_count++] = surface->points[point];
                regions->point_marks[point] = part->point_count;
            }
            part->corners[own] = regions->point_marks[point] - 1;
            part->opposite[own] = edge_in_part(surface, regions, region, surface->opposite[edge]);
        }
        part->facets[part->facet_count] = (Facet){.normal = front_of(facet, facet->is_flipped),
                                                  .area_m2 = facet->area_m2,
                                                  .twin = NO_ELEMENT,
                                                  .is_sliver = facet->is_sliver,
                                                  .is_collapsed = facet->is_collapsed};
    }
    for (uint32_t edge = 0; edge < 3 * region->count; edge++) {
        regions->point_marks[surface->corners[3 * members[edge / 3] + edge % 3]] = 0;
        if (part->opposite[edge] != NO_ELEMENT && !edges_agree(part, edge, part->opposite[edge]))
            part->opposite[edge] = NO_ELEMENT; /* where a one-sided band meets itself */
    }
    return OMBRO_OK;
}
