/* Road, pavement, paved island and drain grate. */
#include "sim/shapes/props.h"
#include "sim/shapes/terrain.h"

#define STRIPE_M 0.5f /* of a crossing */
#define LINE_M 0.12f
#define PARKING_M 2.1f
#define KERB_M 0.22f
#define GUTTER_M 0.25f
#define GULLY_SPACING_M 8.0f /* between a gutter's low points */
#define DEEPEST_HOLLOW_M 0.022f

enum { MOST_CUTS = 160 };

/* Markings are cells of the road's own surface, so that nothing lies on top of it. */
typedef struct Road {
    Vec3 size;
    float edges[MOST_CUTS]; /* of the cells, in z */
    int edge_count;
    float parking_z; /* 0 on a road too narrow for parking */
    bool is_marked, has_crossing;
    uint32_t seed;
} Road;

/* Very large ground is coarser, to stay within bounds. */
static int cuts_per_m(Vec3 size)
{
    return size.x * size.z > 3000 ? 1 : 3;
}

/* Hollows fade out towards both ends, so that lengths can be joined. */
static float away_from_ends(Vec3 size, float x)
{
    return smooth_step(size.x / 2 - fabsf(x), 0, 1);
}

/* From 0 to 1: the tracks of wheels, 1.5 m apart, which come and go along the road. */
static float ruts(const Road *road, float x, float z)
{
    const float track = floorf(z / 1.5f);
    const uint32_t seed = subseed(road->seed, 100 + (int)track);
    const float aside = (z - 1.5f * (track + 0.5f) - 0.3f * swell(seed, x / 2.3f, 9)) / 0.6f;
    return bump(aside * aside) * smooth_step(swell(seed, x / 3.1f, 0), -0.1f, 0.45f);
}

static float road_height(const void *context, float x, float z)
{
    const Road *road = context;
    const float across = 2 * z / road->size.z, camber = 1 - across * across;
    const float gullies = x / min_f(GULLY_SPACING_M, road->size.x);
    const float gutter = 0.8f * road->size.y * fabsf(gullies - floorf(gullies) - 0.5f);
    const float wear =
        max_f(hollows(road->seed, x / 4.2f, z / 2.1f + 0.5f), 0.6f * ruts(road, x, z));
    return mix_f(gutter, road->size.y, camber) - min_f(DEEPEST_HOLLOW_M, 0.35f * road->size.y) *
                                                     wear * smooth_step(camber, 0.2f, 0.6f) *
                                                     away_from_ends(road->size, x);
}

static bool is_in_dash(float x, float dash_m, float period_m)
{
    return x - period_m * floorf(x / period_m) < dash_m;
}

static void choose_marking(Builder *builder, const void *context, float x, float z)
{
    const Road *road = context;
    bool is_painted = false;
    if (road->has_crossing && fabsf(x) < 3)
        is_painted = fabsf(x) < 2 && is_in_dash(z + STRIPE_M / 2, STRIPE_M, 2 * STRIPE_M) &&
                     fabsf(z) < road->size.z / 2 - GUTTER_M;
    else if (fabsf(z) < LINE_M / 2)
        is_painted = is_in_dash(x, 2, 5);
    else if (road->parking_z > 0 && fabsf(fabsf(z) - road->parking_z) < LINE_M / 2)
        is_painted = is_in_dash(x, 1, 2);
    use_finish(builder, road->is_marked && is_painted ? FINISH_MARKING : FINISH_ROAD);
}

/* Cuts along the crown, at the edges and the middle of a crossing's stripes, and along each line.
 */
static void divide_road(Road *road)
{
    const float half = road->size.z / 2;
    float cuts[MOST_CUTS / 2] = {LINE_M / 2};
    int count = 1;
    for (int i = 1; (float)i * STRIPE_M / 2 < half - 0.05f; i++) {
        const float z = (float)i * STRIPE_M / 2;
        cuts[count++] = z;
        if (half >= 4 && road->parking_z == 0 && i % 2 && z + STRIPE_M > half - PARKING_M) {
            road->parking_z = z + LINE_M / 2;
            cuts[count++] = z + LINE_M;
        }
    }
    cuts[count++] = half;
    road->edge_count = 2 * count + 1;
    for (int i = 0; i < count; i++) {
        road->edges[count + 1 + i] = cuts[i];
        road->edges[count - 1 - i] = -cuts[i];
    }
}

static void add_manhole(Builder *builder, Vec3 middle)
{
    add_lathe(builder, middle,
              PROFILE({0.38f, -0.02f}, {0.37f, 0.012f}, {0.32f, 0.012f}, {0.31f, 0.006f},
                      {0.3f, 0.012f}, {0.22f, 0.012f}, {0.21f, 0.007f}, {0.2f, 0.012f},
                      {0.11f, 0.012f}, {0.1f, 0.007f}, {0.09f, 0.012f}, {0, 0.012f}),
              24);
}

void build_road(Builder *builder, Vec3 size, uint32_t variant)
{
    Road road = {.size = size,
                 .is_marked = variant % 3 != 2,
                 .has_crossing = variant % 3 == 1,
                 .seed = subseed(variant, 0)};
    divide_road(&road);
    builder->first_finish = FINISH_ROAD;
    add_terrain(builder,
                &(Terrain){road_height, choose_marking, &road, road.edges, road.edge_count},
                size.x / 2, size.y > 0 ? cuts_per_m(size) : 1);
    use_finish(builder, FINISH_CAST_IRON);
    const int manholes = (int)(size.x / 17);
    for (int i = 0; i < manholes; i++) {
        const float x = size.x * (share(4 * i + 1, 4 * manholes) - 0.5f),
                    z = (i % 2 ? 0.1f : -0.1f) * size.z;
        add_manhole(builder, v3(x, road_height(&road, x, z), z));
    }
}

typedef struct Paving {
    Vec3 size;
    float fall_m; /* from the back to the kerb */
    uint32_t seed;
} Paving;

static int cut_evenly(float cuts[MOST_CUTS], float from, float to, float piece_m)
{
    const int count = pieces(to - from, max_f(piece_m, (to - from) / (MOST_CUTS - 2)));
    for (int i = 0; i <= count; i++)
        cuts[i] = mix_f(from, to, share(i, count));
    return count + 1;
}

/* The slabs have sagged, except along the wall and the kerb. */
static float pavement_height(const void *context, float x, float z)
{
    const Paving *paving = context;
    const float from_back = z + paving->size.z / 2, width = paving->size.z - KERB_M;
    const float free = smooth_step(from_back, 0.2f, 1) * smooth_step(width - from_back, 0, 0.4f) *
                       away_from_ends(paving->size, x);
    return paving->size.y - paving->fall_m * min_f(from_back / width, 1) -
           min_f(0.016f, paving->size.y / 4) * free *
               hollows(paving->seed, x / 3.4f, from_back / 1.5f);
}

void build_pavement(Builder *builder, Vec3 size, uint32_t variant)
{
    const float x = size.x / 2, z = size.z / 2, bevel = min_f(0.02f, size.y / 6);
    const Paving paving = {size, min_f(0.007f * size.z, size.y / 6), subseed(variant, -1)};
    const float kerb = size.y - paving.fall_m;
    float cuts[MOST_CUTS];
    /* The slabs cover the bevel at the back of the kerbstones, which would be a channel. */
    const Terrain slabs = {pavement_height, NULL, &paving, cuts,
                           cut_evenly(cuts, -z, z - KERB_M + bevel, 1 / (float)cuts_per_m(size))};
    use_finish(builder, FINISH_PAVING);
    add_terrain(builder, &slabs, x, cuts_per_m(size));
    add_terrain_sides(builder, &slabs, x, cuts_per_m(size));
    use_finish(builder, FINISH_KERB);
    add_box(builder, v3(-x, 0, z - KERB_M), v3(x, kerb - 1.5f * bevel, z - 2 * bevel));
    const int stones = pieces(size.x, 1);
    for (int i = 0; i < stones; i++) {
        const float settled = i > 0 ? bevel : 0; /* the first stone keeps the size exact */
        add_bevelled_box(builder, v3(mix_f(-x, x, share(i, stones)), 0, z - KERB_M),
                         v3(mix_f(-x, x, share(i + 1, stones)),
                            kerb - 0.05f * bevel - 0.25f * settled * draw(variant, 2 * i),
                            z - 0.5f * settled * draw(variant, 2 * i + 1)),
                         bevel);
    }
}

static float island_height(const void *context, float x, float z)
{
    const Vec3 *size = context;
    const float along = 2 * x / size->x, across = 2 * z / size->z;
    return size->y * (1 - along * along * along * along) * (1 - across * across);
}

void build_island(Builder *builder, Vec3 size, uint32_t variant)
{
    (void)variant;
    float cuts[MOST_CUTS];
    const int count = cut_evenly(cuts, -size.z / 2, size.z / 2, size.z / 10);
    use_finish(builder, FINISH_PAVING);
    add_terrain(builder, &(Terrain){island_height, NULL, &size, cuts, count}, size.x / 2, 3);
}

/* Leaves that the water has carried to one end of a grate. */
static void add_litter(Builder *builder, Vec3 size, uint32_t seed)
{
    use_tinted(builder, FINISH_LEAF, v3(0.3f, 0.14f, 0.03f));
    for (int i = 0; i < 40; i++) {
        const uint32_t own = subseed(seed, i);
        const float reach = 0.13f * min_f(size.x, size.z);
        const Vec3 middle = v3(draw_between(own, 0, -0.05f * size.x, size.x / 2 - reach),
                               size.y + draw_between(own, 1, 0.0005f, 0.005f),
                               draw_between(own, 2, reach - size.z / 2, size.z / 2 - reach));
        const Frame outer = enter_frame(builder, middle, draw(own, 3));
        add_quad(builder, v3(-reach, 0, 0), v3(0, 0.002f, 0.6f * reach), v3(reach, 0, 0),
                 v3(0, 0.002f, -0.6f * reach));
        builder->frame = outer;
    }
}

/* A black floor stands in for the shaft, since the ground under it has no hole. */
void build_grate(Builder *builder, Vec3 size, uint32_t variant)
{
    const float x = size.x / 2, z = size.z / 2, rim = 0.08f * min_f(size.x, size.z);
    const int slots = pieces(size.x, 0.065f);
    use_finish(builder, FINISH_CAST_IRON);
    for (int side = -1; side <= 1; side += 2)
        add_box(builder, v3(-x, 0, (float)side * z), v3(x, size.y, (float)side * (z - rim)));
    for (int i = 0; i <= slots; i++) {
        const float half = 0.25f * size.x / (float)slots,
                    middle = mix_f(half - x, x - half, share(i, slots));
        add_box(builder, v3(middle - half, 0, rim - z), v3(middle + half, size.y, z - rim));
    }
    use_finish(builder, FINISH_SHAFT);
    add_box(builder, v3(rim / 4 - x, 0, rim - z), v3(x - rim / 4, 0.4f * size.y, z - rim));
    if (variant % 2)
        add_litter(builder, size, variant);
}
