#include "sim/shapes/walker/tailor.h"

#define SOLE_M 0.016f

/* Across the shoe: its half width, the height of its upper, and that of its sole's underside. */
typedef struct Last {
    float along, wide, top, bottom;
} Last;

static const Last LASTS[] = {{(float)HEEL_M, 0.012f, 0.03f, 0}, {-0.059f, 0.026f, 0.075f, 0},
                             {-0.04f, 0.036f, 0.105f, 0},       {0.008f, 0.039f, 0.112f, 0},
                             {0.014f, 0.039f, 0.11f, 0.006f},   {0.05f, 0.042f, 0.092f, 0.005f},
                             {0.09f, 0.047f, 0.07f, 0},         {(float)BALL_M, 0.049f, 0.057f, 0},
                             {0.16f, 0.043f, 0.051f, 0},        {0.187f, 0.029f, 0.043f, 0},
                             {(float)TOE_M, 0.011f, 0.026f, 0}};

/* Only the upper blends, so that the sole hinges without sinking. */
static Influence skin_of_shoe(const Tailor *tailor, Vec3 point, int side)
{
    (void)tailor;
    const float span_m = 0.001f + 0.9f * point.y;
    return shared_with(follow(LINK_FOOT + side), LINK_TOES + side,
                       smooth_step(point.x - (float)BALL_M, -span_m, span_m));
}

static Vec3 sole_point(const Last *last, float turns)
{
    const SinCos angle = sincos_turns(turns + 0.125f);
    return v3(last->along, angle.sin > 0 ? last->bottom : SOLE_M,
              angle.cos > 0 ? last->wide : -last->wide);
}

static Vec3 upper_point(const Last *last, float turns)
{
    const SinCos angle = sincos_turns(0.5f + turns * 9 / 16);
    return v3(last->along - 0.015f * (last->along - 0.06f),
              mix_f(SOLE_M, last->top, sqrtf(fabsf(angle.sin)) * (0.6f + 0.4f * fabsf(angle.sin))),
              0.94f * last->wide * angle.cos);
}

/* Closed at both ends. */
static void add_along_lasts(Builder *builder, Vec3 (*outline)(const Last *, float), int sides)
{
    const int count = COUNT_OF(LASTS);
    Vec3 *point = builder->grid;
    for (int row = -1; row <= count; row++) {
        const Last *last = &LASTS[row + (row < 0) - (row == count)];
        for (int side = 0; side < sides; side++) {
            *point = outline(last, share(side, sides));
            point++->z *= row < 0 || row == count ? 0 : 1;
        }
    }
    add_grid(builder, (Grid){.rows = count + 2, .columns = sides, .is_ring = true});
}

void add_shoe(Tailor *tailor, int side)
{
    Builder *builder = tailor->builder;
    const Frame outer = enter_frame(builder, v3(0, 0, (float)figure_leg(side).end.z), 0);
    use_finish(builder, FINISH_RUBBER);
    add_along_lasts(builder, sole_point, 4);
    use_finish(builder, FINISH_SHOE);
    add_along_lasts(builder, upper_point, 9);
    builder->frame = outer;
    bind_skin(tailor, skin_of_shoe, side);
}
