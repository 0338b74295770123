/* Road and pavement. */
#include "sim/shapes/props.h"

#define STRIPE_M 0.5f /* of a crossing */
#define LINE_M 0.12f
#define PARKING_M 2.1f
#define KERB_M 0.22f

enum { MOST_ROAD_COLUMNS = 128 };

/* Markings are cells of the road's own surface, so that nothing lies on top of it. */
typedef struct Road {
    Vec3 size;
    float edges[MOST_ROAD_COLUMNS]; /* of the cells, in z */
    int columns;
    float parking_z; /* 0 on a road too narrow for parking */
    bool is_marked, has_crossing;
    float x; /* the middle of the strip being added */
} Road;

static float camber(Vec3 size, float z)
{
    const float across = 2 * z / size.z;
    return size.y * (1 - across * across);
}

static bool is_in_dash(float x, float dash_m, float period_m)
{
    return x - period_m * floorf(x / period_m) < dash_m;
}

static void choose_marking(Builder *builder, const void *context, int row, int column)
{
    (void)row;
    const Road *road = context;
    const float z = (road->edges[column] + road->edges[column + 1]) / 2;
    bool is_painted = false;
    if (road->has_crossing && fabsf(road->x) < 3)
        is_painted = fabsf(road->x) < 2 && is_in_dash(z + STRIPE_M / 2, STRIPE_M, 2 * STRIPE_M) &&
                     fabsf(z) < road->size.z / 2 - 0.25f;
    else if (fabsf(z) < LINE_M / 2)
        is_painted = is_in_dash(road->x, 2, 5);
    else if (road->parking_z > 0 && fabsf(fabsf(z) - road->parking_z) < LINE_M / 2)
        is_painted = is_in_dash(road->x, 1, 2);
    use_finish(builder, road->is_marked && is_painted ? FINISH_MARKING : FINISH_ROAD);
}

/* Cuts along the crown, at each edge of a crossing's stripes, and along each line. */
static void divide_road(Road *road)
{
    const float half = road->size.z / 2;
    float cuts[MOST_ROAD_COLUMNS / 2] = {LINE_M / 2};
    int count = 1;
    for (int i = 0; ((float)i + 0.5f) * STRIPE_M < half - 0.05f; i++) {
        const float z = ((float)i + 0.5f) * STRIPE_M;
        cuts[count++] = z;
        if (half >= 4 && road->parking_z == 0 && z + STRIPE_M > half - PARKING_M) {
            road->parking_z = z + LINE_M / 2;
            cuts[count++] = z + LINE_M;
        }
    }
    cuts[count++] = half;
    road->columns = 2 * count + 1;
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
    Road road = {.size = size, .is_marked = variant % 3 != 2, .has_crossing = variant % 3 == 1};
    divide_road(&road);
    const float half = size.x / 2;
    for (int metre = (int)floorf(-half); (float)metre < half; metre++) {
        const float ends[2] = {max_f((float)metre, -half), min_f((float)metre + 1, half)};
        Vec3 *point = builder->grid;
        for (int end = 0; end < 2; end++)
            for (int i = 0; i < road.columns; i++)
                *point++ = v3(ends[end], camber(size, road.edges[i]), road.edges[i]);
        road.x = (float)metre + 0.5f;
        add_grid(builder, (Grid){2, road.columns, false, choose_marking, &road});
    }
    use_finish(builder, FINISH_IRON);
    const int manholes = (int)(size.x / 17);
    for (int i = 0; i < manholes; i++) {
        const float z = (i % 2 ? 0.1f : -0.1f) * size.z;
        add_manhole(builder,
                    v3(size.x * (share(4 * i + 1, 4 * manholes) - 0.5f), camber(size, z), z));
    }
}

void build_pavement(Builder *builder, Vec3 size, uint32_t variant)
{
    const float x = size.x / 2, z = size.z / 2, bevel = min_f(0.02f, size.y / 4);
    use_finish(builder, FINISH_PAVING);
    add_box(builder, v3(-x, 0, -z), v3(x, size.y, z - KERB_M));
    use_finish(builder, FINISH_KERB);
    add_box(builder, v3(-x, 0, z - KERB_M), v3(x, size.y - 2 * bevel, z - 2 * bevel));
    const int stones = pieces(size.x, 1);
    for (int i = 0; i < stones; i++) {
        const float settled = i > 0 ? bevel : 0; /* the first stone keeps the size exact */
        add_bevelled_box(builder, v3(mix_f(-x, x, share(i, stones)), 0, z - KERB_M),
                         v3(mix_f(-x, x, share(i + 1, stones)),
                            size.y - 0.3f * settled * draw(variant, 2 * i),
                            z - 0.5f * settled * draw(variant, 2 * i + 1)),
                         bevel);
    }
}
