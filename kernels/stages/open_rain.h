/* The undisturbed rain outside the domain, as drops for a picture. It has no state, so it is there
 * at any place and time, the same for every camera.
 *
 * The drops of a narrow class of sizes share one velocity, and so stand still in a frame that falls
 * with them. There they are a Poisson process in space and in a fourth coordinate, the mark. Rain
 * of a density is the drops whose marks lie below it, so heavier rain only adds drops. Far away
 * the limit is lower still, and those that are left weigh more. A layer is a doubling of the marks,
 * in tiles of about eight drops, and only its tiles that can show are visited. */
#pragma once

#include "kernels/stages/streaks.h"

enum { DROPS_PER_OPEN_TILE = 8 };

OMBRO_FN uint32_t open_tiles(const Sim *sim)
{
    return sim->query.open.tile_count;
}

OMBRO_FN const OpenLayer *layer_of(const OpenView *open, uint32_t tile)
{
    uint32_t low = 0, high = open->layer_count;
    while (high - low > 1) {
        const uint32_t middle = (low + high) / 2;
        if (open->layers[middle].first_tile <= tile)
            low = middle;
        else
            high = middle;
    }
    return &open->layers[low];
}

OMBRO_FN bool tile_may_show(const View *view, const OpenLayer *layer, Vec3 corner_m)
{
    const Vec3 half_m = v3_scale(layer->tile_m, 0.5f), middle_m = v3_add(corner_m, half_m);
    const Vec3 gap_m = v3_max(v3_sub(v3_abs(v3_sub(middle_m, view->eye_m)), half_m), v3(0, 0, 0));
    bool may_show = v3_dot(gap_m, gap_m) <= layer->reach_m * layer->reach_m;
    for (int i = 0; i < 4; i++) {
        const float *plane = view->planes[i];
        may_show &= inside_by(plane, middle_m) + layer->margin_m +
                        v3_dot(v3_abs(v3(plane[0], plane[1], plane[2])), half_m) >=
                    0;
    }
    return may_show;
}

OMBRO_FN bool is_left_out(const Sim *sim, Vec3 position_m, Vec3 velocity_m_s)
{
    const float rise_m = sim->grid.bounds_m.max.y - position_m.y, longest_s = 60;
    if (box_contains(sim->domain_m, position_m))
        return true;
    const float back_s =
        velocity_m_s.y < 0 ? min_f(rise_m / -velocity_m_s.y, longest_s) : longest_s;
    return back_s > 0 &&
           grid_sweep(&sim->grid, position_m, v3_add_scaled(position_m, velocity_m_s, -back_s))
                   .triangle != NO_TRIANGLE;
}

/* It adds to the streaks that the buffer has. */
OMBRO_FN void pack_open_tile(const Sim *sim, uint32_t index, Tally unused)
{
    (void)unused;
    const View *view = &sim->query.view;
    const OpenView *open = &sim->query.open;
    const OpenLayer *layer = layer_of(open, index);
    index -= layer->first_tile;
    const uint32_t x = index % layer->count[0], z = index / layer->count[0] % layer->count[1],
                   y = index / layer->count[0] / layer->count[1];
    const Vec3 size = layer->tile_m, velocity = layer->velocity_m_s;
    const Vec3 corner =
        v3_add(layer->lattice_m, v3((float)x * size.x, (float)y * size.y, (float)z * size.z));
    if (!tile_may_show(view, layer, corner))
        return;
    const uint64_t place =
        hash_with(hash_with(hash_with(layer->name, (uint64_t)(layer->anchor[0] + x)),
                            (uint64_t)(layer->anchor[1] + y)),
                  (uint64_t)(layer->anchor[2] + z));
    const Random tile = random_draw(open->seed, FOR_OPEN_TILE, place, 0);
    const uint64_t key = join_bits(tile.a, tile.b);
    for (uint32_t i = poisson(DROPS_PER_OPEN_TILE, tile.c); i > 0; i--) {
        const Random spot = random_draw(open->seed, FOR_DROP_PLACE, key, i);
        const Vec3 head = v3_add(corner, v3(uniform(spot.a) * size.x, uniform(spot.b) * size.y,
                                            uniform(spot.c) * size.z));
        const Vec3 away = v3_sub(head, view->eye_m);
        const float squared_m2 = v3_dot(away, away),
                    weight = max_f(squared_m2 / layer->whole_m2, 1);
        if (mix_f(layer->least_mark, layer->most_mark, uniform(spot.d)) * weight >= 1 ||
            squared_m2 > layer->reach_m * layer->reach_m ||
            !streak_is_in_view(view, head, velocity) ||
            (!open->is_everywhere && is_left_out(sim, head, velocity)))
            continue;
        const Random own = random_draw(open->seed, FOR_DROP_SIZE, key, i);
        const PackedStreak packed = {
            {head.x, head.y, head.z,
             mix_f(layer->least_diameter_m, layer->most_diameter_m, uniform(own.a)), velocity.x,
             velocity.y, velocity.z, weight}};
        store_streak(view, take_ticket((uint32_t *)view->buffer), packed,
                     make_id(RAIN, join_bits(own.c, own.d)));
    }
}

OMBRO_FN void empty_streaks(const Sim *sim)
{
    *(uint32_t *)sim->query.view.buffer = 0;
}

OMBRO_FN void close_streaks(const Sim *sim)
{
    uint32_t *header = (uint32_t *)sim->query.view.buffer;
    header[0] = min_u(header[0], sim->query.view.capacity);
    header[1] = sim->query.view.capacity;
}
