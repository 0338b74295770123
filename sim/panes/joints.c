/* Which triangle lies across each edge. Where more than two meet, those that continue each other
 * best are joined, so that the front and the back of two-sided glass stay two sheets. */
#include "sim/panes/surface.h"

#include <stdlib.h>

/* Any more at one edge stay unjoined, so that the work stays linear. */
enum { MAX_FACETS_AT_EDGE = 16 };

/* An edge, in the list of its lower point. */
typedef struct Spoke {
    uint32_t far_point, third_point, edge;
} Spoke;

static int compare_spokes(const void *left, const void *right)
{
    const Spoke *a = left, *b = right;
    if (a->far_point != b->far_point)
        return a->far_point < b->far_point ? -1 : 1;
    if (a->third_point != b->third_point)
        return a->third_point < b->third_point ? -1 : 1;
    return (a->edge > b->edge) - (a->edge < b->edge);
}

/* Afterwards the spokes of a point end at `ends[point]`. */
static void list_spokes(const Surface *surface, uint32_t *ends, Spoke *spokes)
{
    const uint32_t *corners = surface->corners, edge_count = 3 * surface->facet_count;
    for (uint32_t edge = 0; edge < edge_count; edge++)
        ends[min_u(corners[edge], corners[next_edge(edge)]) + 1]++;
    for (uint32_t point = 0; point < surface->point_count; point++)
        ends[point + 1] += ends[point];
    for (uint32_t edge = 0; edge < edge_count; edge++) {
        const uint32_t from = corners[edge], to = corners[next_edge(edge)];
        spokes[ends[min_u(from, to)]++] =
            (Spoke){max_u(from, to), corners[next_edge(next_edge(edge))], edge};
    }
}

/* The spokes are those of one edge. */
static void mark_copies(Surface *surface, const Spoke *spokes, uint32_t count)
{
    for (uint32_t first = 0, i = 1; i < count; i++) {
        if (spokes[i].third_point != spokes[first].third_point) {
            first = i;
            continue;
        }
        Facet *original = &surface->facets[spokes[first].edge / 3],
              *copy = &surface->facets[spokes[i].edge / 3];
        if (edges_agree(surface, spokes[first].edge, spokes[i].edge) &&
            original->twin == NO_ELEMENT) {
            original->twin = spokes[i].edge / 3;
            copy->twin = spokes[first].edge / 3;
        }
        copy->is_repeat = copy->twin == NO_ELEMENT;
    }
}

/* Above zero if they may be joined. */
static double fitness(const Surface *surface, uint32_t edge, uint32_t other)
{
    const Facet *a = &surface->facets[edge / 3], *b = &surface->facets[other / 3];
    if (a->is_repeat || b->is_repeat || a->twin == other / 3 ||
        surface->opposite[edge] != NO_ELEMENT || surface->opposite[other] != NO_ELEMENT)
        return 0;
    const bool agree = edges_agree(surface, edge, other);
    const double cosine =
        a->is_sliver || b->is_sliver ? 0.8 : d3_dot(a->normal, b->normal) * (agree ? 1 : -1);
    return cosine + (agree ? 0.2 : 0);
}

static void join_best_pairs(Surface *surface, const Spoke *spokes, uint32_t count)
{
    for (uint32_t pair = 0; pair < count / 2; pair++) {
        uint32_t edge = NO_ELEMENT, other = NO_ELEMENT;
        double best = 0;
        for (uint32_t i = 0; i < count; i++) {
            for (uint32_t j = 0; j < i; j++) {
                const double fit = fitness(surface, spokes[i].edge, spokes[j].edge);
                if (fit > best)
                    best = fit, edge = spokes[i].edge, other = spokes[j].edge;
            }
        }
        if (edge == NO_ELEMENT)
            return;
        surface->opposite[edge] = other;
        surface->opposite[other] = edge;
    }
}

static void join_at_point(Surface *surface, Spoke *spokes, uint32_t count)
{
    qsort(spokes, count, sizeof *spokes, compare_spokes);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && spokes[end].far_point == spokes[first].far_point)
            end++;
        mark_copies(surface, spokes + first, end - first);
        uint32_t kept = 0;
        for (uint32_t i = first; i < end && kept < MAX_FACETS_AT_EDGE; i++)
            if (!surface->facets[spokes[i].edge / 3].is_repeat)
                spokes[first + kept++] = spokes[i];
        join_best_pairs(surface, spokes + first, kept);
    }
}

ombro_status surface_join(Surface *surface, ombro_error *error)
{
    const size_t edge_count = 3 * (size_t)surface->facet_count;
    uint32_t *ends = calloc(surface->point_count + 1, sizeof *ends);
    Spoke *spokes = calloc(edge_count + 1, sizeof *spokes);
    const bool has_memory = ends && spokes;
    if (has_memory) {
        memset(surface->opposite, 0xff, edge_count * sizeof *surface->opposite);
        list_spokes(surface, ends, spokes);
        for (uint32_t point = 0, start = 0; point < surface->point_count; start = ends[point++])
            join_at_point(surface, spokes + start, ends[point] - start);
    }
    free(ends);
    free(spokes);
    return has_memory ? OMBRO_OK : FAIL_MEMORY(error);
}
