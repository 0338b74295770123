/* What shows a material off: a ramp of it, a clear cover and a sign. */
#include "sim/shapes/facade.h"
#include "sim/shapes/props.h"

enum { COVER_PANES = 3 };

/* From the front: a level part, a slope and a wall. */
void build_ramp(Builder *builder, Vec3 size, uint32_t variant)
{
    (void)variant;
    static const ProfilePoint OUTLINE[] = {{-0.5f, 0},    {0.5f, 0},  {0.5f, 0.2f}, {0, 0.2f},
                                           {-0.4f, 0.5f}, {-0.4f, 1}, {-0.5f, 1}};
    Vec3 left[COUNT_OF(OUTLINE)], right[COUNT_OF(OUTLINE)];
    for (size_t i = 0; i < COUNT_OF(OUTLINE); i++) {
        right[i] = v3(size.x / 2, size.y * OUTLINE[i].up, size.z * OUTLINE[i].out);
        left[i] = v3(-right[i].x, right[i].y, right[i].z);
    }
    for (size_t i = 0; i < COUNT_OF(OUTLINE); i++) {
        const size_t next = (i + 1) % COUNT_OF(OUTLINE);
        add_quad(builder, left[i], right[i], right[next], left[next]);
        add_triangle(builder, left[0], left[i], left[next]);
        add_triangle(builder, right[0], right[next], right[i]);
    }
}

/* A case of clear glass in a frame, whose front is half as high as its back. */
void build_cover(Builder *builder, Vec3 size, uint32_t variant)
{
    (void)variant;
    const float bar = 0.008f * min_f(size.y, min_f(2 * size.x, 2 * size.z));
    const float x = size.x / 2 - bar, z = size.z / 2 - bar, back = size.y - bar, front = size.y / 2;
    const Vec3 top[] = {{-x, front, z}, {x, front, z}, {x, back, -z}, {-x, back, -z}};
    use_finish(builder, FINISH_IRON);
    for (int i = 0; i < 4; i++) {
        const Vec3 corner = top[i];
        add_tube(builder, (Vec3[]){corner, top[(i + 1) % 4]}, 2, bar, bar, 8);
        add_lathe(builder, v3(corner.x, 0, corner.z),
                  PROFILE({0, 0}, {bar, 0}, {bar, corner.y}, {0, corner.y + bar}), 8);
    }
    for (int i = 1; i < COVER_PANES; i++)
        add_rod(builder, v3_mix(top[0], top[3], share(i, COVER_PANES)),
                v3_mix(top[1], top[2], share(i, COVER_PANES)), bar / 2, 6);
    use_finish(builder, FINISH_CLEAR);
    for (int i = 0; i < 4; i++) {
        const Vec3 left = top[i], right = top[(i + 1) % 4];
        add_quad(builder, v3(left.x, 0, left.z), v3(right.x, 0, right.z), right, left);
    }
    add_quad(builder, top[0], top[1], top[2], top[3]);
}

void build_sign(Builder *builder, Vec3 size, uint32_t variant)
{
    const bool is_lit = variant % 2;
    const float letters = (float)strlen(builder->text);
    const float height = min_f(min_f(0.6f * size.y, size.x / (letters + 0.6f)), 8 * size.z);
    const float face = size.z / 2 - 0.06f * height;
    use_tinted(builder, FINISH_JOINERY, is_lit ? v3(0.02f, 0.02f, 0.025f) : v3(0.75f, 0.74f, 0.7f));
    add_box(builder, v3(-size.x / 2, 0, -size.z / 2), v3(size.x / 2, size.y, face));
    if (is_lit)
        use_shining(builder, FINISH_NEON, HUE_CREAM, 1);
    else
        use_finish(builder, FINISH_RUBBER);
    add_lettering(builder, builder->text, v3(0, size.y / 2, face), height, false);
}
