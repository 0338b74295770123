/* Where a piece ends. A vertex in the middle of another triangle's edge leaves a crack without
 * width, up which the border runs and straight back. Water must not drip there, so those spikes are
 * cut. */
#include "sim/panes/piece.h"

#include <stdlib.h>

static bool is_spike(const Piece *piece, uint32_t before, uint32_t tip, uint32_t after)
{
    const Vec2d at = chart_point(&piece->pane, tip),
                in = d2_sub(at, chart_point(&piece->pane, before)),
                out = d2_sub(chart_point(&piece->pane, after), at);
    const double longer_m = fmax(d2_length(in), d2_length(out));
    return d2_dot(in, out) <= 0 &&
           fabs(d2_cross(in, out)) <= fmin(2 * piece->slack_m, 0.05 * longer_m) * longer_m;
}

static uint32_t next_on_border(const Surface *patch, uint32_t edge)
{
    uint32_t next = next_edge(edge);
    while (patch->opposite[next] != NO_ELEMENT)
        next = next_edge(patch->opposite[next]);
    return next;
}

static void add_loop(const Surface *patch, uint32_t start, bool *is_traced, uint32_t *loop,
                     Piece *piece)
{
    uint32_t first = 0, end = 0;
    for (uint32_t edge = start; !is_traced[edge]; edge = next_on_border(patch, edge)) {
        is_traced[edge] = true;
        while (end >= 2 && is_spike(piece, loop[end - 2], loop[end - 1], patch->corners[edge]))
            end--;
        loop[end++] = patch->corners[edge];
    }
    while (end - first >= 3) {
        if (is_spike(piece, loop[end - 2], loop[end - 1], loop[first]))
            end--;
        else if (is_spike(piece, loop[end - 1], loop[first], loop[first + 1]))
            first++;
        else
            break;
    }
    for (uint32_t i = first; end - first >= 3 && i < end; i++)
        piece->outline[piece->segment_count++] =
            (Segment){loop[i], loop[i + 1 < end ? i + 1 : first]};
}

static bool lies_on_border(const Piece *piece, Segment segment)
{
    const float *from = piece->pane.vertices[segment.from].chart_m,
                *to = piece->pane.vertices[segment.to].chart_m;
    for (int axis = 0; axis < 2; axis++)
        if (max_f(from[axis], to[axis]) <= 2 * piece->slack_m ||
            piece->pane.size_m[axis] - min_f(from[axis], to[axis]) <= 2 * piece->slack_m)
            return true;
    return false;
}

ombro_status piece_trace_outline(const Surface *patch, Piece *piece, ombro_error *error)
{
    const uint32_t edge_count = 3 * patch->facet_count;
    size_t border_count = 0;
    for (uint32_t edge = 0; edge < edge_count; edge++)
        border_count += patch->opposite[edge] == NO_ELEMENT;
    piece->outline = calloc(border_count + 1, sizeof *piece->outline);
    uint32_t *loop = calloc(border_count + 1, sizeof *loop);
    bool *is_traced = calloc(edge_count + 1, sizeof *is_traced);
    const bool has_memory = piece->outline && loop && is_traced;
    for (uint32_t edge = 0; has_memory && edge < edge_count; edge++)
        if (patch->opposite[edge] == NO_ELEMENT && !is_traced[edge])
            add_loop(patch, edge, is_traced, loop, piece);
    free(loop);
    free(is_traced);
    piece->fills_chart = true;
    for (uint32_t i = 0; has_memory && i < piece->segment_count; i++)
        piece->fills_chart &= lies_on_border(piece, piece->outline[i]);
    return has_memory ? OMBRO_OK : FAIL_MEMORY(error);
}

bool piece_overlaps_itself(const Piece *piece)
{
    enum { SAMPLES = 96 };
    int32_t crossings[SAMPLES][SAMPLES + 1] = {{0}};
    const Pane *pane = &piece->pane;
    for (uint32_t i = 0; i < piece->segment_count; i++) {
        Vec2d ends[2] = {chart_point(pane, piece->outline[i].from),
                         chart_point(pane, piece->outline[i].to)};
        for (int k = 0; k < 2; k++)
            ends[k] = (Vec2d){ends[k].x / pane->size_m[0] * SAMPLES - 0.5,
                              ends[k].y / pane->size_m[1] * SAMPLES - 0.5};
        const Vec2d along = d2_sub(ends[1], ends[0]);
        const int end = (int)ceil(fmax(ends[0].y, ends[1].y));
        for (int row = (int)ceil(fmin(ends[0].y, ends[1].y)); row < end; row++)
            crossings[row][(int)ceil(ends[0].x + along.x * (row - ends[0].y) / along.y)] +=
                along.y < 0 ? 1 : -1;
    }
    for (int row = 0; row < SAMPLES; row++)
        for (int column = 0, turns = 0; column < SAMPLES; column++)
            if ((turns += crossings[row][column]) > 1)
                return true;
    return false;
}
