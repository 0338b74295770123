#include "sim/shapes/walker/tailor.h"

enum { HEAD_SIDES = 20, HAIR_SIDES = 28, HAIR_ROWS = 9 };

#define EYES_M 1.634f
#define CROWN_M 1.738f /* under the hair */

static const Slice SKULL[] = {{1.514f, 0.055f, 0.055f, 0},
                              {1.518f, 0.025f, 0.082f, 0.022f},
                              {1.532f, -0.01f, 0.094f, 0.042f},
                              {1.555f, -0.045f, 0.096f, 0.058f},
                              {1.58f, -0.068f, 0.1f, 0.067f},
                              {1.608f, -0.084f, 0.099f, 0.073f},
                              {EYES_M, -0.093f, 0.095f, 0.075f},
                              {1.657f, -0.096f, 0.099f, 0.076f},
                              {1.685f, -0.091f, 0.093f, 0.073f},
                              {1.708f, -0.078f, 0.079f, 0.063f},
                              {1.725f, -0.057f, 0.056f, 0.046f},
                              {1.735f, -0.03f, 0.028f, 0.024f},
                              {CROWN_M, 0, 0, 0}};

static Vec3 skull_point(float up, float turns, float grow_m)
{
    return slice_point(SKULL, COUNT_OF(SKULL), 0.1f, up, turns, grow_m);
}

/* A line on the face, through three pairs of turns and height. */
static void add_stroke(Builder *builder, const ProfilePoint at[3], float sign, float radius_m,
                       float end_radius_m)
{
    Vec3 path[3];
    for (int i = 0; i < 3; i++)
        path[i] = skull_point(at[i].up, sign * at[i].out, -0.0005f);
    add_tube(builder, path, 3, radius_m, end_radius_m, 4);
}

static void add_half_face(Builder *builder, float sign)
{
    const Vec3 eye = skull_point(EYES_M, 0.066f * sign, -0.0045f);
    const Frame outer = enter_frame(builder, eye, 0.05f * sign);
    use_finish(builder, FINISH_EYE);
    add_ellipsoid(builder, v3(0, 0, 0), v3(0.0065f, 0.0075f, 0.016f), 8);
    use_finish(builder, FINISH_RUBBER);
    add_ellipsoid(builder, v3(0.0042f, 0.0005f, 0.001f * sign), v3(0.0035f, 0.0062f, 0.0062f), 8);
    builder->frame = outer;
    use_finish(builder, FINISH_HAIR);
    add_stroke(builder, (ProfilePoint[]){{0.036f, 1.636f}, {0.064f, 1.6412f}, {0.098f, 1.636f}},
               sign, 0.0018f, 0.0018f);
    add_stroke(builder, (ProfilePoint[]){{0.03f, 1.654f}, {0.072f, 1.659f}, {0.112f, 1.654f}}, sign,
               0.004f, 0.0022f);
    use_finish(builder, FINISH_LIPS);
    add_stroke(builder, (ProfilePoint[]){{-0.002f, 1.566f}, {0.03f, 1.5665f}, {0.06f, 1.57f}}, sign,
               0.0062f, 0.0018f);
    use_finish(builder, FINISH_SKIN);
    add_ellipsoid(builder, skull_point(1.622f, 0.258f * sign, 0.001f), v3(0.015f, 0.027f, 0.008f),
                  8);
}

/* The height at which the hair ends, at the forehead and then every sixteenth of a turn. */
static float hairline_m(Haircut haircut, float turns)
{
    static const float LINES[HAIRCUTS][9] = {
        [HAIR_SHORT] = {1.694f, 1.696f, 1.692f, 1.64f, 1.648f, 1.615f, 1.585f, 1.574f, 1.57f},
        [HAIR_BOB] = {1.674f, 1.672f, 1.655f, 1.55f, 1.54f, 1.54f, 1.542f, 1.545f, 1.545f},
        [HAIR_BUN] = {1.7f, 1.695f, 1.675f, 1.645f, 1.642f, 1.61f, 1.59f, 1.58f, 1.578f}};
    const float place = 16 * min_f(turns, 1 - turns);
    const int index = (int)min_f(place, 7);
    return mix_f(LINES[haircut][index], LINES[haircut][index + 1], place - (float)index);
}

/* Its first row tucks into the skull. A bob hangs straight down from the head's widest part. */
static void add_hair(Builder *builder, Haircut haircut)
{
    const float top_m = (float)FIGURE_HEIGHT_M - CROWN_M;
    Vec3 *point = builder->grid;
    for (int row = -1; row < HAIR_ROWS; row++)
        for (int side = 0; side < HAIR_SIDES; side++) {
            const float turns = share(side, HAIR_SIDES), part = max_f(0, share(row, HAIR_ROWS - 1)),
                        up = mix_f(hairline_m(haircut, turns), CROWN_M, part * (2 - part)),
                        locks_m = 0.003f * draw(haircut, side),
                        thick_m =
                            (haircut == HAIR_BOB ? 0.011f
                                                 : 0.004f + 0.008f * smooth_step(part, 0, 0.3f)) +
                            locks_m;
            *point = skull_point(
                haircut == HAIR_BOB && row >= 0 ? max_f(up, 1.62f + 0.2f * (up - 1.62f)) : up,
                turns, row < 0 ? -0.003f : thick_m * smooth_step(part, 1, 0.6f));
            point++->y = up + (row < 0 ? 0 : top_m * smooth_step(up, 1.68f, CROWN_M));
        }
    use_finish(builder, FINISH_HAIR);
    add_grid(builder, (Grid){.rows = HAIR_ROWS + 1, .columns = HAIR_SIDES, .is_ring = true});
    if (haircut == HAIR_BUN)
        add_ellipsoid(builder, v3(-0.118f, 1.675f, 0), v3(0.04f, 0.042f, 0.044f), 12);
}

static Influence skin_of_neck(const Tailor *tailor, Vec3 point, int side)
{
    (void)tailor, (void)side;
    return shared_with(follow(LINK_CHEST), LINK_HEAD, smooth_step(point.y, 1.49f, 1.56f));
}

void add_head(Tailor *tailor)
{
    Builder *builder = tailor->builder;
    use_finish(builder, FINISH_SKIN);
    add_loft(builder,
             (Ring[]){{{-0.01f, 1.48f, 0}, 0.052f, 0.052f},
                      {{-0.004f, 1.53f, 0}, 0.049f, 0.047f},
                      {{0, 1.59f, 0}, 0.056f, 0.052f}},
             3, 12);
    bind_skin(tailor, skin_of_neck, 0);
    Vec3 *point = builder->grid;
    for (size_t row = 0; row < COUNT_OF(SKULL); row++)
        for (int side = 0; side < HEAD_SIDES; side++)
            *point++ = skull_point(SKULL[row].up, share(side, HEAD_SIDES), 0);
    add_grid(builder, (Grid){.rows = COUNT_OF(SKULL), .columns = HEAD_SIDES, .is_ring = true});
    add_loft(builder, /* the nose */
             (Ring[]){{{0.097f, 1.587f, 0}, 0, 0},
                      {{0.097f, 1.591f, 0}, 0.016f, 0.014f},
                      {{0.097f, 1.6f, 0}, 0.022f, 0.016f},
                      {{0.095f, 1.614f, 0}, 0.017f, 0.011f},
                      {{0.092f, 1.636f, 0}, 0.009f, 0.008f},
                      {{0.091f, 1.655f, 0}, 0.006f, 0.01f}},
             6, 12);
    add_half_face(builder, 1);
    add_half_face(builder, -1);
    add_hair(builder, tailor->haircut);
    bind_rigidly(tailor, LINK_HEAD);
}
