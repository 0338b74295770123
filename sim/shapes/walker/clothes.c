/* A belted, double-breasted raincoat, and trousers. */
#include "sim/shapes/walker/tailor.h"

enum { COAT_SIDES = 28, LIMB_SIDES = 12, COAT_SLICES = 16 };

#define BELT_M 1.075f

typedef struct Coat {
    Slice slices[COAT_SLICES];
} Coat;

static Coat cut_coat(const Tailor *tailor)
{
    const float hem = tailor->hem_m;
    Coat coat = {{{hem, -0.152f, 0.158f, 0.208f},
                  {mix_f(hem, 0.9f, 0.33f), -0.148f, 0.148f, 0.203f},
                  {mix_f(hem, 0.9f, 0.67f), -0.144f, 0.138f, 0.197f},
                  {0.9f, -0.139f, 0.128f, 0.189f},
                  {0.97f, -0.13f, 0.122f, 0.178f},
                  {1.025f, -0.114f, 0.116f, 0.162f},
                  {BELT_M - 0.022f, -0.1f, 0.11f, 0.149f},
                  {BELT_M + 0.022f, -0.099f, 0.11f, 0.148f},
                  {1.14f, -0.11f, 0.119f, 0.157f},
                  {1.22f, -0.119f, 0.128f, 0.163f},
                  {1.3f, -0.126f, 0.13f, 0.17f},
                  {1.37f, -0.125f, 0.114f, 0.18f},
                  {1.42f, -0.112f, 0.09f, 0.186f},
                  {1.452f, -0.096f, 0.068f, 0.17f},
                  {1.478f, -0.084f, 0.052f, 0.11f},
                  {1.5f, -0.068f, 0.04f, 0.055f}}};
    for (Slice *slice = coat.slices; slice < coat.slices + COAT_SLICES; slice++) {
        const float girth =
            mix_f(mix_f(tailor->hips, tailor->waist, smooth_step(slice->up, 0.9f, BELT_M)), 1,
                  smooth_step(slice->up, BELT_M, 1.42f));
        slice->front *= girth;
        slice->back *= girth;
        slice->wide *= girth;
    }
    return coat;
}

/* The skirt hangs in folds, which deepen towards the hem. */
static Vec3 coat_point(const Coat *coat, float up, float turns, float grow_m)
{
    const float fold_m =
        0.007f * smooth_step(up, BELT_M, 0.7f) * (sincos_turns(7 * turns).cos - 0.3f);
    return slice_point(coat->slices, COAT_SLICES, 0.17f, up, turns, grow_m + fold_m);
}

/* All round the coat, `out` from it. */
static void add_band(Builder *builder, const Coat *coat, Profile profile)
{
    Vec3 *point = builder->grid;
    for (int row = 0; row < profile.count; row++)
        for (int side = 0; side < COAT_SIDES; side++)
            *point++ = coat_point(coat, profile.points[row].up, share(side, COAT_SIDES),
                                  profile.points[row].out);
    add_grid(builder, (Grid){.rows = profile.count, .columns = COAT_SIDES, .is_ring = true});
}

/* A raised piece of cloth. Its rows are each a height and the turns at which it starts and ends,
 * which `sign` mirrors. */
static void add_patch(Builder *builder, const Coat *coat, const Vec3 *rows, int count, float sign,
                      float thick_m)
{
    enum { COLUMNS = 6 };
    Vec3 *point = builder->grid;
    for (int row = -1; row <= count; row++) {
        const Vec3 at = rows[row + (row < 0) - (row == count)];
        for (int column = 0; column < COLUMNS; column++) {
            const bool is_edge = row < 0 || row == count || column == 0 || column == COLUMNS - 1;
            const float part = clamp_f(share(column - 1, COLUMNS - 3), 0, 1);
            *point++ = coat_point(coat, at.x, sign * mix_f(at.y, at.z, sign > 0 ? part : 1 - part),
                                  is_edge ? -0.003f : thick_m);
        }
    }
    add_grid(builder, (Grid){.rows = count + 2, .columns = COLUMNS});
}

/* It stands up behind the neck, folds over, and is open at the throat. */
static void add_collar(Builder *builder)
{
    enum { COLUMNS = 17 };
    static const ProfilePoint FOLD[] = {
        {0.108f, 1.462f}, {0.098f, 1.5f}, {0.086f, 1.538f}, {0.079f, 1.545f}, {0.066f, 1.48f}};
    Vec3 *point = builder->grid;
    for (size_t row = 0; row < COUNT_OF(FOLD); row++)
        for (int column = 0; column < COLUMNS; column++) {
            const SinCos angle = sincos_turns(mix_f(0.075f, 0.925f, share(column, COLUMNS - 1)));
            const float droop_m = 0.052f * smooth_step(angle.cos, -0.6f, 1.3f);
            *point++ = v3(FOLD[row].out * angle.cos * 0.95f - 0.012f + 0.3f * droop_m,
                          FOLD[row].up - droop_m, -FOLD[row].out * angle.sin);
        }
    add_grid(builder, (Grid){.rows = COUNT_OF(FOLD), .columns = COLUMNS});
}

static void add_trimmings(Builder *builder, const Coat *coat, float hem_m)
{
    static const Vec3 LAPEL[] = {{1.24f, 0, 0.006f},      {1.3f, 0.006f, 0.05f},
                                 {1.37f, 0.022f, 0.1f},   {1.405f, 0.032f, 0.125f},
                                 {1.42f, 0.036f, 0.085f}, {1.452f, 0.05f, 0.1f}},
                      POCKET[] = {{0.925f, 0.09f, 0.19f}, {0.97f, 0.09f, 0.19f}},
                      THROAT[] = {{1.27f, -0.005f, 0.005f}, {1.3f, -0.012f, 0.012f},
                                  {1.37f, -0.03f, 0.03f},   {1.42f, -0.045f, 0.045f},
                                  {1.452f, -0.06f, 0.06f},  {1.478f, -0.09f, 0.09f}},
                      BUCKLE[] = {{BELT_M - 0.027f, -0.026f, 0.026f},
                                  {BELT_M + 0.027f, -0.026f, 0.026f}};
    use_finish(builder, FINISH_TRIM);
    add_collar(builder);
    add_band(builder, coat,
             PROFILE({0, BELT_M - 0.024f}, {0.007f, BELT_M - 0.022f}, {0.007f, BELT_M + 0.022f},
                     {0, BELT_M + 0.024f}));
    add_band(builder, coat, PROFILE({-0.03f, hem_m + 0.02f}, {0.002f, hem_m - 0.012f}, {0, hem_m}));
    Vec3 seam[7];
    for (size_t i = 0; i < COUNT_OF(seam); i++)
        seam[i] = v3(coat->slices[i].up, -0.004f, 0.004f);
    add_patch(builder, coat, seam, COUNT_OF(seam), 1, 0.003f);
    for (int side = 0; side < SIDES; side++) {
        const float sign = (float)side_sign(side);
        use_finish(builder, FINISH_TRIM);
        add_patch(builder, coat, LAPEL, COUNT_OF(LAPEL), sign, 0.009f);
        add_patch(builder, coat, POCKET, COUNT_OF(POCKET), sign, 0.006f);
        use_finish(builder, FINISH_RUBBER);
        for (int i = 0; i < 3; i++)
            add_ellipsoid(builder,
                          coat_point(coat, (float[]){0.99f, 1.15f, 1.23f}[i], 0.05f * sign, 0),
                          v3(0.006f, 0.011f, 0.011f), 8);
    }
    add_patch(builder, coat, BUCKLE, COUNT_OF(BUCKLE), 1, 0.011f);
    use_finish(builder, FINISH_SCARF);
    add_patch(builder, coat, THROAT, COUNT_OF(THROAT), 1, 0.005f);
    add_loft(builder,
             (Ring[]){{{0.01f, 1.44f, 0}, 0.062f, 0.055f},
                      {{0.002f, 1.475f, 0}, 0.074f, 0.068f},
                      {{-0.002f, 1.505f, 0}, 0.07f, 0.066f},
                      {{0, 1.525f, 0}, 0.058f, 0.056f},
                      {{0.001f, 1.53f, 0}, 0.04f, 0.04f}},
             5, LIMB_SIDES);
}

/* The skirt's sides go with the thighs, and its front and back with whichever thigh pushes them. */
static Influence skin_of_coat(const Tailor *tailor, Vec3 point, int side)
{
    (void)tailor, (void)side;
    if (point.y > 1.05f)
        return shared_with(follow(LINK_PELVIS), LINK_CHEST, smooth_step(point.y, 1.05f, 1.26f));
    Influence skirt =
        shared_with(follow(LINK_BACK_HEM), LINK_FRONT_HEM, smooth_step(point.x, -0.11f, 0.11f));
    skirt = shared_with(skirt, LINK_THIGH + (point.z > 0),
                        0.75f * smooth_step(fabsf(point.z), 0, 0.2f));
    return shared_with(skirt, LINK_PELVIS, smooth_step(point.y, 0.78f, 1.05f));
}

void add_coat(Tailor *tailor)
{
    const Coat coat = cut_coat(tailor);
    ProfilePoint outline[COAT_SLICES];
    for (int i = 0; i < COAT_SLICES; i++)
        outline[i] = (ProfilePoint){0, coat.slices[i].up};
    use_finish(tailor->builder, FINISH_COAT);
    add_band(tailor->builder, &coat, (Profile){outline, COAT_SLICES});
    add_trimmings(tailor->builder, &coat, tailor->hem_m);
    bind_skin(tailor, skin_of_coat, 0);
}

/* Round a limb: `along` is 0 at its root, 1 at its joint and 2 at its end. */
static Ring limb_ring(const Limb *limb, float along, float deep, float wide)
{
    const Vec3 joint = v3_from_d3(limb->joint);
    return (Ring){v3_mix(joint, v3_from_d3(along < 1 ? limb->root : limb->end), fabsf(along - 1)),
                  deep, wide};
}

/* How much a point goes with the lower bone, changing over `span_m` either side of the joint. */
static float past_joint(const Limb *limb, Vec3 point, float span_m)
{
    const Vec3 joint = v3_from_d3(limb->joint),
               upper = v3_normalize(v3_sub(joint, v3_from_d3(limb->root))),
               lower = v3_normalize(v3_sub(v3_from_d3(limb->end), joint));
    return smooth_step(v3_dot(v3_sub(point, joint), v3_normalize(v3_add(upper, lower))), -span_m,
                       span_m);
}

static Influence skin_of_sleeve(const Tailor *tailor, Vec3 point, int side)
{
    const Limb arm = figure_arm(side, tailor->has_umbrella);
    const Influence bent = shared_with(follow(LINK_UPPER_ARM + side), LINK_FOREARM + side,
                                       past_joint(&arm, point, 0.05f));
    return shared_with(bent, LINK_CHEST, smooth_step(point.y, 1.36f, 1.47f));
}

void add_sleeve(Tailor *tailor, int side)
{
    const Limb arm = figure_arm(side, tailor->has_umbrella);
    Ring rings[] = {
        limb_ring(&arm, -0.125f, 0, 0),          limb_ring(&arm, -0.105f, 0.036f, 0.028f),
        limb_ring(&arm, -0.04f, 0.056f, 0.046f), limb_ring(&arm, 0.08f, 0.064f, 0.054f),
        limb_ring(&arm, 0.25f, 0.063f, 0.054f),  limb_ring(&arm, 0.55f, 0.058f, 0.051f),
        limb_ring(&arm, 0.78f, 0.054f, 0.048f),  limb_ring(&arm, 0.92f, 0.053f, 0.048f),
        limb_ring(&arm, 1.08f, 0.053f, 0.048f),  limb_ring(&arm, 1.22f, 0.052f, 0.047f),
        limb_ring(&arm, 1.45f, 0.047f, 0.042f),  limb_ring(&arm, 1.66f, 0.041f, 0.037f)};
    for (int i = 0; i < 3; i++) /* the shoulder slopes */
        rings[i].middle.z *= 1 - 0.045f * (float)(3 - i);
    /* The elbow is rounded, so that its rings do not cross inside the bend. */
    for (int i = 7; i <= 8; i++)
        rings[i].middle =
            v3_mix(rings[i].middle, v3_mix(rings[6].middle, rings[9].middle, 0.5f), 0.2f);
    use_finish(tailor->builder, FINISH_COAT);
    add_loft(tailor->builder, rings, COUNT_OF(rings), LIMB_SIDES);
    use_finish(tailor->builder, FINISH_TRIM);
    add_loft(tailor->builder,
             (Ring[]){limb_ring(&arm, 1.65f, 0.04f, 0.036f), limb_ring(&arm, 1.655f, 0.044f, 0.04f),
                      limb_ring(&arm, 1.77f, 0.042f, 0.038f), limb_ring(&arm, 1.775f, 0, 0)},
             4, LIMB_SIDES);
    bind_skin(tailor, skin_of_sleeve, side);
}

static Influence skin_of_trousers(const Tailor *tailor, Vec3 point, int side)
{
    (void)tailor;
    const Limb leg = figure_leg(side);
    const Influence bent =
        shared_with(follow(LINK_THIGH + side), LINK_SHIN + side, past_joint(&leg, point, 0.07f));
    return shared_with(bent, LINK_FOOT + side, 0.6f * smooth_step(point.y, 0.17f, 0.08f));
}

void add_trouser_leg(Tailor *tailor, int side)
{
    const Limb leg = figure_leg(side);
    Ring rings[] = {limb_ring(&leg, 0, 0, 0),
                    limb_ring(&leg, 0.1f, 0.075f, 0.068f),
                    limb_ring(&leg, 0.35f, 0.084f, 0.076f),
                    limb_ring(&leg, 0.65f, 0.077f, 0.07f),
                    limb_ring(&leg, 0.85f, 0.069f, 0.063f),
                    limb_ring(&leg, 0.95f, 0.067f, 0.06f),
                    limb_ring(&leg, 1.05f, 0.066f, 0.059f),
                    limb_ring(&leg, 1.16f, 0.065f, 0.058f),
                    limb_ring(&leg, 1.35f, 0.066f, 0.057f),
                    limb_ring(&leg, 1.6f, 0.058f, 0.051f),
                    limb_ring(&leg, 1.8f, 0.052f, 0.046f),
                    limb_ring(&leg, 1.9f, 0.055f, 0.048f),
                    limb_ring(&leg, 1.99f, 0.053f, 0.045f),
                    limb_ring(&leg, 1.995f, 0, 0)};
    rings[8].middle.x -= 0.008f; /* the calf */
    rings[9].middle.x -= 0.005f;
    use_finish(tailor->builder, FINISH_TROUSERS);
    add_loft(tailor->builder, rings, COUNT_OF(rings), LIMB_SIDES);
    bind_skin(tailor, skin_of_trousers, side);
}
