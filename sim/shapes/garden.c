/* A lawn with a pond's basin, and what stands in a pond: stones, reeds, lilies and a jetty. */
#include "sim/shapes/props.h"
#include "sim/shapes/terrain.h"

enum { BASIN_SIDES = 96, BED_RINGS = 20, BANK_RINGS = 4, LAWN_RINGS = 10 };
enum { BASIN_RINGS = BED_RINGS + BANK_RINGS + LAWN_RINGS + 1 };

/* The shore's height as a share of the lawn's, and its mean reach as a share of the lawn's edge. */
#define SHORE_LEVEL 0.8f
#define SHORE_REACH 0.56f

/* The `side`th point round a square from -1 to 1, so that four of them are its corners. */
static Vec3 round_square(int side)
{
    const float along = 2 * share(side % (BASIN_SIDES / 4), BASIN_SIDES / 4) - 1;
    const Vec3 points[] = {{along, 0, 1}, {1, 0, -along}, {-along, 0, -1}, {-1, 0, along}};
    return points[side / (BASIN_SIDES / 4)];
}

/* Rings follow the shore, so that bed, bank and lawn meet in smooth lines. Ring 0 is the edge. */
static Vec3 basin_point(Vec3 size, uint32_t seed, int ring, int side)
{
    const Vec3 edge = round_square(side);
    const float length = v3_length(edge);
    const float x = edge.x / length, z = edge.z / length;
    const float shore = SHORE_REACH * (1 + 0.42f * swell(seed, 1.3f * x, 1.3f * z) +
                                       0.1f * swell(seed + 1, 3.5f * x, 3.5f * z));
    const float bank = shore * (1.13f + 0.1f * swell(seed + 2, 5 * x, 5 * z));
    float reach, height, lumps;
    if (ring <= LAWN_RINGS) {
        const float inward = share(ring, LAWN_RINGS);
        reach = mix_f(length, bank, inward);
        height = 1 - 0.06f * inward * inward;
        lumps = 0.1f * inward * inward;
    } else if (ring <= LAWN_RINGS + BANK_RINGS) {
        const float inward = share(ring - LAWN_RINGS, BANK_RINGS);
        reach = mix_f(bank, shore, inward);
        height = mix_f(0.94f, SHORE_LEVEL, inward * (0.6f + 0.4f * inward));
        lumps = 0.1f;
    } else {
        const float inward = share(ring - LAWN_RINGS - BANK_RINGS, BED_RINGS);
        const float left = 1 - inward;
        reach = shore * left;
        height = SHORE_LEVEL * (0.25f * left * left +
                                0.75f * smooth_step(left, 0.3f, 1.1f) / smooth_step(1, 0.3f, 1.1f));
        lumps = min_f(0.1f + 0.6f * inward * left, 2 * height);
    }
    const Vec3 at = ring == 0 ? edge : v3(reach * x, 0, reach * z);
    return v3(at.x * size.x / 2, size.y * (height + lumps * swell(seed + 3, 7 * at.x, 7 * at.z)),
              at.z * size.z / 2);
}

static void choose_ground(Builder *builder, const void *context, int row, int column)
{
    (void)context;
    (void)column;
    use_finish(builder, row < LAWN_RINGS                ? FINISH_GRASS
                        : row < LAWN_RINGS + BANK_RINGS ? FINISH_SOIL
                                                        : FINISH_BED);
}

void build_basin(Builder *builder, Vec3 size, uint32_t variant)
{
    Vec3 *point = builder->grid;
    for (int ring = 0; ring < BASIN_RINGS; ring++)
        for (int side = 0; side < BASIN_SIDES; side++)
            *point++ = basin_point(size, subseed(variant, 0), ring, side);
    add_grid(builder, (Grid){BASIN_RINGS, BASIN_SIDES, true, choose_ground, NULL});
}

void build_stone(Builder *builder, uint32_t variant)
{
    enum { ROWS = 11, SIDES = 20 };
    const uint32_t seed = subseed(variant, 0);
    const float shade = draw_between(seed, 0, 0.2f, 0.34f);
    use_tinted(builder, FINISH_ROCK, v3(shade, 0.96f * shade, 0.88f * shade));
    Vec3 *point = builder->grid;
    for (int row = 0; row < ROWS; row++) {
        const SinCos rise = sincos_turns(0.5f * share(row, ROWS - 1));
        const float out = row % (ROWS - 1) ? sqrtf(rise.sin) : 0;
        for (int side = 0; side < SIDES; side++) {
            const SinCos angle = sincos_turns(share(side, SIDES));
            const float x = out * angle.sin, z = out * angle.cos, y = 1 - rise.cos;
            const float girth = 1 + 0.45f * swell(seed, x + 0.4f * y, z - 0.3f * y) +
                                0.14f * swell(seed + 1, 2.5f * x - y, 2.5f * z + y);
            *point++ =
                v3(girth * x, y * (1 + 0.4f * swell(seed + 2, 1.2f * x, 1.2f * z)), girth * z);
        }
    }
    add_grid(builder, (Grid){.rows = ROWS, .columns = SIDES, .is_ring = true});
}

/* A blade that tapers and bends towards the frame's +z. */
static void add_blade(Builder *builder, float height, float lean, float width, int steps)
{
    Vec3 *point = builder->grid;
    for (int step = 0; step <= steps; step++) {
        const float up = share(step, steps), half = width * (1 - up * up) / 2;
        for (int side = -1; side <= 1; side += 2)
            *point++ = v3((float)side * half, height * up, lean * up * up);
    }
    add_grid(builder, (Grid){.rows = steps + 1, .columns = 2});
}

static void add_bulrush(Builder *builder, float height, float lean)
{
    const Vec3 tip = v3(0, height, lean);
    add_rod(builder, v3(0, 0.001f, 0), tip, 0.004f, 4);
    use_finish(builder, FINISH_BARK);
    add_tube(builder, (Vec3[]){v3_scale(tip, 0.8f), v3_scale(tip, 0.94f)}, 2, 0.013f, 0.012f, 7);
}

/* Blades have a true width, so a larger clump has more of them. */
void build_reeds(Builder *builder, Vec3 size, uint32_t variant)
{
    const bool is_grass = variant % 2;
    const int blades = (int)clamp_f(size.x * size.z * (is_grass ? 700.0f : 260.0f), 30, 4000);
    const float lean = min_f(0.45f * size.y, 0.25f * min_f(size.x, size.z));
    for (int i = 0; i < blades; i++) {
        const uint32_t seed = subseed(variant, i);
        const SinCos bearing = sincos_turns(0.382f * (float)i);
        const float out = sqrtf(draw(seed, 0));
        const float height = size.y * (i ? draw_between(seed, 1, 0.5f, 1) * (1 - 0.3f * out) : 1);
        const Frame outer = enter_frame(builder,
                                        v3(out * bearing.sin * (size.x / 2 - lean - 0.01f), 0,
                                           out * bearing.cos * (size.z / 2 - lean - 0.01f)),
                                        0.382f * (float)i + draw_between(seed, 2, -0.3f, 0.3f));
        use_tinted(builder, FINISH_LEAF, v3(0.1f, 0.19f, 0.04f));
        if (!is_grass && i % 11 == 5)
            add_bulrush(builder, size.y * draw_between(seed, 1, 0.8f, 0.99f), 0.3f * lean * out);
        else
            add_blade(builder, height, lean * draw_between(seed, 3, 0.2f, 1),
                      is_grass ? 0.009f : 0.018f, is_grass ? 3 : 5);
        builder->frame = outer;
    }
}

/* Round, with a notch to the stalk. */
static void add_lily_pad(Builder *builder, float radius)
{
    enum { SIDES = 18 };
    for (int side = 0; side < SIDES; side++) {
        const SinCos from = sincos_turns(0.95f * share(side, SIDES)),
                     to = sincos_turns(0.95f * share(side + 1, SIDES));
        add_triangle(builder, v3(0, 0, 0), v3(radius * from.sin, 0, radius * from.cos),
                     v3(radius * to.sin, 0, radius * to.cos));
    }
}

/* On a sunflower's spiral, which keeps the pads apart. */
void build_lilies(Builder *builder, Vec3 size, uint32_t variant)
{
    const int pads = (int)clamp_f(12 * size.x * size.z, 7, 2000);
    const float largest = min_f(0.12f, 0.15f * min_f(size.x, size.z));
    use_tinted(builder, FINISH_LEAF, v3(0.08f, 0.2f, 0.05f));
    for (int i = 0; i < pads; i++) {
        const uint32_t seed = subseed(variant, i);
        const SinCos bearing = sincos_turns(0.382f * (float)i + 0.03f * draw(seed, 0));
        const float out = sqrtf(share(i, pads - 1));
        const Frame outer =
            enter_frame(builder,
                        v3(out * bearing.sin * (size.x / 2 - largest), size.y * share(i, pads - 1),
                           out * bearing.cos * (size.z / 2 - largest)),
                        draw(seed, 1));
        add_lily_pad(builder, largest * draw_between(seed, 2, 0.55f, 1));
        builder->frame = outer;
    }
}

/* The planks meet, so that the water under them stays calm. */
void build_jetty(Builder *builder, Vec3 size, uint32_t variant)
{
    const float x = size.x / 2, z = size.z / 2, deck = size.y - 0.12f;
    const int planks = pieces(size.x, 0.14f), spans = pieces(size.x, 1.2f);
    use_tinted(builder, FINISH_WOOD, v3(0.36f, 0.27f, 0.18f));
    for (int i = 0; i < planks; i++)
        add_bevelled_box(
            builder,
            v3(mix_f(-x, x, share(i, planks)), deck - 0.035f, 0.02f * draw(variant, 2 * i) - z),
            v3(mix_f(-x, x, share(i + 1, planks)), deck, z - 0.02f * draw(variant, 2 * i + 1)),
            0.005f);
    for (int side = -1; side <= 1; side += 2) {
        const float rail = (float)side * (z - 0.05f);
        add_box(builder, v3(0.03f - x, deck - 0.11f, rail - 0.02f),
                v3(x - 0.03f, deck - 0.03f, rail + 0.02f));
        for (int i = 0; i <= spans; i++)
            add_lathe(builder, v3((x - 0.1f) * (2 * share(i, spans) - 1), 0, rail),
                      PROFILE({0, 0}, {0.05f, 0}, {0.05f, size.y - 0.012f}, {0.038f, size.y},
                              {0, size.y}),
                      12);
    }
}
