/* Lamp, bench and bollard. */
#include "sim/shapes/props.h"

static void add_lamp_post(Builder *builder)
{
    add_lathe(builder, v3(0, 0, 0),
              PROFILE({0, 0}, {0.17f, 0}, {0.17f, 0.1f}, {0.135f, 0.15f}, {0.12f, 0.2f},
                      {0.115f, 0.8f}, {0.14f, 0.83f}, {0.14f, 0.88f}, {0.1f, 0.93f}, {0.075f, 1.1f},
                      {0.068f, 1.25f}, {0.09f, 1.28f}, {0.09f, 1.31f}, {0.06f, 1.35f},
                      {0.042f, 3.5f}, {0.07f, 3.53f}, {0.07f, 3.57f}, {0.04f, 3.61f},
                      {0.036f, 3.8f}, {0.065f, 3.86f}, {0.03f, 3.92f}, {0, 3.92f}),
              16);
    add_rod(builder, v3(0, 3.55f, -0.27f), v3(0, 3.55f, 0.27f), 0.015f, 6);
    for (int side = -1; side <= 1; side += 2)
        add_ellipsoid(builder, v3(0, 3.55f, 0.27f * (float)side), v3(0.03f, 0.03f, 0.03f), 8);
}

static void add_lantern(Builder *builder, int sides)
{
    const Vec3 foot = v3(0, 4.05f, 0);
    const float top = sides == 4 ? 0.34f : 0.26f, bottom = 0.55f * top, height = 0.43f;
    for (int side = 0; side < sides; side++) {
        const SinCos angle = sincos_turns(share(side, sides) + (sides == 4 ? 0.125f : 0));
        const Vec3 out = v3(angle.sin, 0, angle.cos), corner = v3_add_scaled(foot, out, bottom);
        const Vec3 bracket[] = {v3(0, 3.84f, 0), v3_add_scaled(v3(0, 3.9f, 0), out, 0.6f * bottom),
                                v3_add_scaled(v3(0, 3.97f, 0), out, 0.9f * bottom), corner,
                                v3_add_scaled(v3(0, foot.y + height, 0), out, top)};
        add_tube(builder, bracket, COUNT_OF(bracket), 0.014f, 0.014f, 6);
    }
    add_lathe(builder, foot,
              PROFILE({0, -0.02f}, {bottom + 0.02f, -0.02f}, {bottom + 0.02f, 0.01f}, {0, 0.01f}),
              sides);
    add_lathe(builder, v3(0, foot.y + height, 0),
              PROFILE({0, 0}, {1.2f * top, 0}, {1.2f * top, 0.03f}, {0.6f * top, 0.11f},
                      {0.25f * top, 0.2f}, {0.32f * top, 0.22f}, {0.02f, 0.26f}, {0, 0.33f}),
              sides);
    use_shining(builder, FINISH_LANTERN, HUE_WARM, 1);
    add_lathe(builder, foot, PROFILE({bottom - 0.01f, 0}, {top - 0.01f, height}), sides);
}

static void add_globe(Builder *builder)
{
    add_lathe(builder, v3(0, 3.9f, 0),
              PROFILE({0.03f, 0}, {0.05f, 0.08f}, {0.13f, 0.15f}, {0.14f, 0.21f}, {0, 0.21f}), 16);
    add_lathe(builder, v3(0, 4.6f, 0), PROFILE({0, 0}, {0.15f, 0}, {0.03f, 0.09f}, {0, 0.2f}), 16);
    use_shining(builder, FINISH_LANTERN, HUE_CREAM, 1);
    add_ellipsoid(builder, v3(0, 4.35f, 0), v3(0.3f, 0.3f, 0.3f), 24);
}

void build_lamp(Builder *builder, uint32_t variant)
{
    use_finish(builder, FINISH_IRON);
    add_lamp_post(builder);
    if (variant % 3 == 2)
        add_globe(builder);
    else
        add_lantern(builder, variant % 3 == 0 ? 6 : 4);
}

static void add_bench_end(Builder *builder, float x, bool has_arms)
{
    const Vec3 back[] = {
        {x, 0.01f, -0.27f}, {x, 0.2f, -0.2f}, {x, 0.42f, -0.19f}, {x, 0.84f, -0.28f}};
    const Vec3 front[] = {{x, 0.01f, 0.26f}, {x, 0.2f, 0.22f}, {x, 0.42f, 0.24f}};
    const Vec3 arm[] = {front[2],          {x, 0.56f, 0.27f},  {x, 0.63f, 0.24f},
                        {x, 0.65f, 0.16f}, {x, 0.62f, -0.05f}, {x, 0.64f, -0.24f}};
    add_tube(builder, back, COUNT_OF(back), 0.024f, 0.018f, 8);
    add_tube(builder, front, COUNT_OF(front), 0.024f, 0.022f, 8);
    add_rod(builder, v3(x, 0.405f, -0.19f), v3(x, 0.405f, 0.24f), 0.02f, 8);
    if (has_arms)
        add_tube(builder, arm, COUNT_OF(arm), 0.02f, 0.018f, 8);
    for (int foot = 0; foot < 2; foot++)
        add_lathe(builder, v3(x, 0, foot ? front[0].z : back[0].z),
                  PROFILE({0, 0}, {0.04f, 0}, {0.036f, 0.025f}, {0, 0.03f}), 10);
}

void build_bench(Builder *builder, uint32_t variant)
{
    use_finish(builder, FINISH_WOOD);
    for (int i = 0; i < 5; i++) {
        const float z = -0.16f + 0.088f * (float)i;
        add_bevelled_box(builder, v3(-0.9f, 0.42f, z), v3(0.9f, 0.452f, z + 0.075f), 0.007f);
    }
    for (int i = 0; i < 3; i++) {
        const float y = 0.53f + 0.112f * (float)i, z = -0.21f - 0.024f * (float)i;
        add_bevelled_box(builder, v3(-0.9f, y, z), v3(0.9f, y + 0.095f, z + 0.03f), 0.007f);
    }
    use_finish(builder, FINISH_IRON);
    add_bench_end(builder, -0.8f, variant % 2 == 0);
    add_bench_end(builder, 0.8f, variant % 2 == 0);
}

void build_bollard(Builder *builder, uint32_t variant)
{
    const Vec3 base = v3(0, 0, 0);
    use_finish(builder, FINISH_IRON);
    if (variant % 2 == 0) {
        add_lathe(builder, base,
                  PROFILE({0, 0}, {0.09f, 0}, {0.09f, 0.06f}, {0.074f, 0.09f}, {0.07f, 0.26f},
                          {0.08f, 0.275f}, {0.06f, 0.3f}, {0.046f, 0.74f}, {0.066f, 0.76f},
                          {0.066f, 0.785f}, {0.036f, 0.81f}, {0.028f, 0.85f}),
                  16);
        add_ellipsoid(builder, v3(0, 0.89f, 0), v3(0.06f, 0.06f, 0.06f), 16);
    } else {
        add_lathe(builder, base,
                  PROFILE({0, 0}, {0.088f, 0}, {0.088f, 0.91f}, {0.075f, 0.935f}, {0.04f, 0.947f},
                          {0, 0.95f}),
                  20);
        use_finish(builder, FINISH_FRAME);
        add_lathe(builder, base,
                  PROFILE({0.08f, 0.75f}, {0.091f, 0.75f}, {0.091f, 0.83f}, {0.08f, 0.83f}), 20);
    }
}
