/* Glass is often made two-sided by repeating it the other way round. Those regions are left out. */
#include "sim/panes/regions.h"

#include <stdlib.h>

static const double OVERLAY_COSINE = 0.98;

/* The largest region that has a point, and one of its facets there. */
typedef struct Owner {
    const Region *region;
    const Facet *facet;
} Owner;

/* A region's points, as a number that ignores their order. */
typedef struct Signature {
    uint64_t hash;
    uint32_t facet_count, region;
} Signature;

static Signature sign_region(const Surface *surface, Regions *regions, uint32_t index)
{
    const Region *region = &regions->items[index];
    Signature signature = {0, region->count, index};
    for (uint32_t i = 0; i < 3 * region->count; i++) {
        const uint32_t point =
            surface->corners[3 * regions->members[region->first + i / 3] + i % 3];
        const uint64_t spread = (point + UINT64_C(1)) * 0x9e3779b97f4a7c15u,
                       mixed = (spread ^ spread >> 31) * 0xc2b2ae3d27d4eb4fu;
        signature.hash += regions->point_marks[point] == index + 1 ? 0 : mixed ^ mixed >> 29;
        regions->point_marks[point] = index + 1;
    }
    return signature;
}

static int compare_signatures(const void *left, const void *right)
{
    const Signature *a = left, *b = right;
    if (a->facet_count != b->facet_count)
        return a->facet_count > b->facet_count ? -1 : 1;
    if (a->hash != b->hash)
        return a->hash < b->hash ? -1 : 1;
    return (a->region > b->region) - (a->region < b->region);
}

static bool is_made_of_twins(const Surface *surface, const uint32_t *members, uint32_t count,
                             const bool *is_kept)
{
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t twin = surface->facets[members[i]].twin;
        if (twin == NO_ELEMENT || !is_kept[twin])
            return false;
    }
    return true;
}

static bool lies_on_another(const Surface *surface, const uint32_t *members, uint32_t count,
                            const Owner *owners)
{
    const Region *other = owners[surface->corners[3 * members[0]]].region;
    for (uint32_t i = 0; other && i < 3 * count; i++) {
        const Owner *owner = &owners[surface->corners[3 * members[i / 3] + i % 3]];
        if (owner->region != other ||
            fabs(d3_dot(owner->facet->normal, surface->facets[members[i / 3]].normal)) <
                OVERLAY_COSINE)
            return false;
    }
    return other != NULL;
}

/* Equal signatures find a whole back, whichever way its quadrilaterals were cut. The other two
 * tests find one that covers only a part of its front. */
static void mark_backs(const Surface *surface, Regions *regions, Signature *signatures,
                       Owner *owners, bool *is_kept)
{
    for (uint32_t i = 0; i < regions->count; i++)
        signatures[i] = sign_region(surface, regions, i);
    memset(regions->point_marks, 0, surface->point_count * sizeof *regions->point_marks);
    qsort(signatures, regions->count, sizeof *signatures, compare_signatures);
    for (uint32_t i = 0; i < regions->count; i++) {
        Region *region = &regions->items[signatures[i].region];
        const uint32_t *members = regions->members + region->first;
        region->is_back = (i > 0 && signatures[i - 1].hash == signatures[i].hash) ||
                          is_made_of_twins(surface, members, region->count, is_kept) ||
                          lies_on_another(surface, members, region->count, owners);
        for (uint32_t k = 0; !region->is_back && k < 3 * region->count; k++) {
            Owner *owner = &owners[surface->corners[3 * members[k / 3] + k % 3]];
            *owner = owner->region ? *owner : (Owner){region, &surface->facets[members[k / 3]]};
            is_kept[members[k / 3]] = true;
        }
    }
}

ombro_status regions_mark_backs(const Surface *surface, Regions *regions, ombro_error *error)
{
    Signature *signatures = calloc(regions->count + 1, sizeof *signatures);
    Owner *owners = calloc(surface->point_count + 1, sizeof *owners);
    bool *is_kept = calloc(surface->facet_count + 1, sizeof *is_kept);
    const bool has_memory = signatures && owners && is_kept;
    if (has_memory)
        mark_backs(surface, regions, signatures, owners, is_kept);
    free(signatures);
    free(owners);
    free(is_kept);
    return has_memory ? OMBRO_OK : FAIL_MEMORY(error);
}
