#include "sim/shapes/walker/tailor.h"

void add_loft(Builder *builder, const Ring *rings, int count, int sides)
{
    Vec3 *point = builder->grid;
    for (int row = 0; row < count; row++) {
        const Ring *ring = &rings[row];
        const Vec3 along =
                       v3_sub(rings[row + (row + 1 < count)].middle, rings[row - (row > 0)].middle),
                   deep = normal_of(along, v3(0, 0, 1)), wide = normal_of(deep, along);
        for (int side = 0; side < sides; side++) {
            const SinCos angle = sincos_turns(share(side, sides));
            *point++ = v3_add_scaled(v3_add_scaled(ring->middle, deep, ring->deep * angle.sin),
                                     wide, ring->wide * angle.cos);
        }
    }
    add_grid(builder, (Grid){.rows = count, .columns = sides, .is_ring = true});
}

Vec3 slice_point(const Slice *slices, int count, float squareness, float up, float turns,
                 float grow_m)
{
    const Slice *low = slices;
    while (low + 2 < slices + count && up > low[1].up)
        low++;
    const float part = clamp_f((up - low->up) / (low[1].up - low->up), 0, 1),
                back = mix_f(low->back, low[1].back, part) - grow_m,
                front = mix_f(low->front, low[1].front, part) + grow_m,
                wide = mix_f(low->wide, low[1].wide, part) + grow_m;
    const SinCos angle = sincos_turns(turns);
    const float corner = angle.sin * angle.cos, out = 1 + 2 * squareness * corner * corner;
    return v3(mix_f(back, front, 0.5f + 0.5f * out * angle.cos), up, -wide * out * angle.sin);
}

Influence follow(int link)
{
    const uint16_t only = (uint16_t)link;
    return (Influence){{only, only, only, only}, {1, 0, 0, 0}};
}

Influence shared_with(Influence influence, int link, float share)
{
    if (share == 0)
        return influence;
    for (int i = 0; i < INFLUENCES; i++)
        influence.weights[i] *= 1 - share;
    int place = INFLUENCES - 1;
    for (; place > 0 && influence.weights[place - 1] < share; place--) {
        influence.links[place] = influence.links[place - 1];
        influence.weights[place] = influence.weights[place - 1];
    }
    influence.links[place] = (uint16_t)link;
    influence.weights[place] = share;
    return influence;
}

void bind_skin(Tailor *tailor, Skinning *skinning, int side)
{
    Builder *builder = tailor->builder;
    for (Finish finish = 0; finish < FINISH_COUNT; finish++) {
        const Mesh *mesh = &builder->parts[finish].mesh;
        Rows *rows = &tailor->influences[finish];
        if (rows->count == mesh->vertex_count)
            continue;
        if (rows_reserve(rows, mesh->vertex_count - rows->count, sizeof(Influence), NULL) !=
            OMBRO_OK) {
            builder->out_of_memory = true;
            return;
        }
        for (Influence *influences = rows->items; rows->count < mesh->vertex_count; rows->count++) {
            const float *at = mesh->vertices[rows->count].position;
            influences[rows->count] =
                skinning(tailor, v3_scale(v3(at[0], at[1], at[2]), 1 / builder->stretch.y), side);
        }
    }
}

static Influence skin_of_link(const Tailor *tailor, Vec3 point, int link)
{
    (void)tailor, (void)point;
    return follow(link);
}

void bind_rigidly(Tailor *tailor, int link)
{
    bind_skin(tailor, skin_of_link, link);
}
