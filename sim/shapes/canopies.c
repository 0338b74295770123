/* Awning and bus shelter: roofs without gaps. */
#include "sim/shapes/props.h"

enum { CLOTH_ROWS = 7, SCALLOP_STEPS = 4, ROOF_STEPS = 12 };

typedef struct Awning {
    Vec3 size;
    float drop_m; /* from the wall to the front bar */
    int stripes;
} Awning;

static Vec3 cloth_point(const Awning *awning, float across, float up)
{
    const float sag = 0.16f * awning->drop_m * up * (1 - up);
    return v3(awning->size.x * (across - 0.5f), awning->size.y - awning->drop_m * (1 - up) - sag,
              awning->size.z * (0.5f - up));
}

/* From the scalloped hem, over the front bar, to the wall. */
static void add_stripe(Builder *builder, const Awning *awning, int stripe)
{
    const float left = share(stripe, awning->stripes), right = share(stripe + 1, awning->stripes);
    Vec3 *point = builder->grid;
    for (int row = 0; row < CLOTH_ROWS; row++) {
        *point++ = cloth_point(awning, left, share(row, CLOTH_ROWS - 1));
        *point++ = cloth_point(awning, right, share(row, CLOTH_ROWS - 1));
    }
    add_grid(builder, (Grid){.rows = CLOTH_ROWS, .columns = 2});
    const Vec3 start = builder->grid[0], end = builder->grid[1];
    Vec3 previous = start;
    for (int step = 0; step <= SCALLOP_STEPS; step++) {
        const SinCos angle = sincos_turns(0.5f * share(step, SCALLOP_STEPS));
        const Vec3 hem = v3(mix_f(start.x, end.x, 0.5f - 0.5f * angle.cos),
                            start.y - 0.15f - 0.07f * angle.sin, start.z);
        add_triangle(builder, end, previous, hem);
        previous = hem;
    }
}

static void add_awning_side(Builder *builder, const Awning *awning, float across)
{
    const Vec3 bar = cloth_point(awning, across, 0), wall = v3(bar.x, bar.y, -bar.z);
    for (int row = 0; row < CLOTH_ROWS - 1; row++) {
        const Vec3 lower = cloth_point(awning, across, share(row, CLOTH_ROWS - 1));
        const Vec3 upper = cloth_point(awning, across, share(row + 1, CLOTH_ROWS - 1));
        add_triangle(builder, wall, across > 0 ? upper : lower, across > 0 ? lower : upper);
    }
}

void build_awning(Builder *builder, Vec3 size, uint32_t variant)
{
    static const Vec3 CLOTHS[] = {{0.36f, 0.025f, 0.025f},
                                  {0.02f, 0.15f, 0.07f},
                                  {0.025f, 0.06f, 0.22f},
                                  {0.55f, 0.24f, 0.03f}};
    const Awning awning = {size, min_f(0.4f * size.z, 0.4f * size.y),
                           2 * pieces(size.x, 0.44f) + 1};
    const bool is_striped = variant / COUNT_OF(CLOTHS) % 2 == 0;
    use_tinted(builder, FINISH_FABRIC, CLOTHS[variant % COUNT_OF(CLOTHS)]);
    add_awning_side(builder, &awning, 0);
    add_awning_side(builder, &awning, 1);
    for (int stripe = 0; stripe < awning.stripes; stripe++) {
        use_finish(builder, is_striped && stripe % 2 ? FINISH_STRIPE : FINISH_FABRIC);
        add_stripe(builder, &awning, stripe);
    }
    use_finish(builder, FINISH_IRON);
    const float x = size.x / 2 - 0.03f, y = size.y - awning.drop_m - 0.03f, z = size.z / 2;
    add_box(builder, v3(-x, y - 0.02f, z - 0.05f), v3(x, y + 0.02f, z - 0.01f));
    for (int side = -1; side <= 1; side += 2)
        add_box(builder, v3((float)side * x, y - 0.015f, -z),
                v3((float)side * (x - 0.03f), y + 0.015f, z - 0.05f));
}

/* A shallow barrel vault with a flat ceiling. */
static void add_shelter_roof(Builder *builder, Vec3 size, float eaves)
{
    ProfilePoint outline[ROOF_STEPS + 3] = {{0, eaves}, {size.z, eaves}};
    for (int step = 0; step <= ROOF_STEPS; step++) {
        const float back = share(step, ROOF_STEPS), fall = (2 * back - 1) * (2 * back - 1);
        outline[2 + step] = (ProfilePoint){size.z * (1 - back), mix_f(size.y, eaves + 0.08f, fall)};
    }
    add_moulding(builder, v3(-size.x / 2, 0, -size.z / 2), size.x,
                 (Profile){outline, COUNT_OF(outline)});
}

/* A framed pane from the frame's origin along x, with the row of dots that warns of glass. */
static void add_screen(Builder *builder, float length, float top)
{
    use_finish(builder, FINISH_JOINERY);
    add_box(builder, v3(0, 0.12f, -0.02f), v3(length, 0.17f, 0.02f));
    add_box(builder, v3(0, top - 0.06f, -0.02f), v3(length, top + 0.01f, 0.02f));
    use_finish(builder, FINISH_CLEAR);
    add_rectangle(builder, 0, 0.15f, length, top, 0);
    use_finish(builder, FINISH_FRAME);
    const int dots = pieces(length, 0.09f);
    for (int i = 1; i < dots; i++) {
        const float x = length * share(i, dots);
        add_rectangle(builder, x - 0.018f, 1.3f, x + 0.018f, 1.336f, 0.002f);
    }
}

/* A back-lit poster of a sun over hills, on the face towards +z. */
static void add_poster(Builder *builder, float half_width, float top, uint32_t variant)
{
    static const Hue SKIES[] = {HUE_COOL, HUE_CREAM, HUE_TEAL};
    const float bottom = 0.45f, height = top - bottom, sun = 0.35f * min_f(half_width, 0.6f);
    place_bulb(builder, v3(0, bottom + 0.5f * height, 1), 1.2f);
    use_shining(builder, FINISH_GLOW, SKIES[variant % COUNT_OF(SKIES)], 0.6f);
    add_panel(builder, v3(-half_width, bottom, 0.052f), v3(2 * half_width, 0, 0), v3(0, height, 0),
              4);
    use_shining(builder, FINISH_GLOW, HUE_AMBER, 0.8f);
    add_ellipsoid(builder, v3(0.3f * half_width, bottom + 0.68f * height, 0.054f),
                  v3(sun, sun, 0.002f), 20);
    for (int hill = 0; hill < 3; hill++) {
        const float z = 0.057f + 0.002f * (float)hill, rise = 0.5f - 0.13f * (float)hill;
        use_shining(builder, FINISH_GLOW, hill == 1 ? HUE_TEAL : HUE_BLUE, 0.6f * rise * rise);
        for (int i = 0; i < 16; i++) {
            Vec3 ridge[2];
            for (int end = 0; end < 2; end++) {
                const float across = share(i + end, 16);
                const float wave = sincos_turns(0.9f * across + 0.37f * (float)hill).sin;
                ridge[end] =
                    v3(half_width * (2 * across - 1), bottom + height * (rise + 0.05f * wave), z);
            }
            add_quad(builder, v3(ridge[0].x, bottom, z), v3(ridge[1].x, bottom, z), ridge[1],
                     ridge[0]);
        }
    }
    place_bulb(builder, v3(0, 0, 0), 0);
}

static void add_poster_case(Builder *builder, Vec3 middle, float half_width, float top,
                            uint32_t variant)
{
    for (int side = 0; side < 2; side++) {
        const Frame outer = enter_frame(builder, middle, side ? 0.25f : -0.25f);
        use_finish(builder, FINISH_JOINERY);
        add_box(builder, v3(-half_width, 0.3f, 0), v3(half_width, top + 0.01f, 0.05f));
        add_poster(builder, half_width - 0.08f, top - 0.15f, variant);
        builder->frame = outer;
    }
}

static void add_shelter_seat(Builder *builder, float half_length, float back)
{
    use_finish(builder, FINISH_WOOD);
    for (int i = 0; i < 4; i++) {
        const float z = back + 0.1f + 0.09f * (float)i;
        add_bevelled_box(builder, v3(-half_length, 0.45f, z), v3(half_length, 0.485f, z + 0.078f),
                         0.007f);
    }
    use_finish(builder, FINISH_JOINERY);
    const int spans = pieces(2 * half_length, 1.3f);
    for (int i = 0; i <= spans; i++) {
        const float x = (half_length - 0.15f) * (2 * share(i, spans) - 1);
        add_box(builder, v3(x - 0.02f, 0.41f, back + 0.11f), v3(x + 0.02f, 0.452f, back + 0.44f));
        add_box(builder, v3(x - 0.018f, 0, back + 0.25f), v3(x + 0.018f, 0.42f, back + 0.3f));
    }
}

void build_shelter(Builder *builder, Vec3 size, uint32_t variant)
{
    const float eaves = size.y - 0.24f, x = size.x / 2 - 0.15f;
    const float back = 0.12f - size.z / 2, front = size.z / 2 - 0.4f;
    const int bays = pieces(2 * x, 1.3f);
    use_tinted(builder, FINISH_JOINERY, v3(0.05f, 0.11f, 0.1f));
    add_shelter_roof(builder, size, eaves);
    for (int i = 0; i <= bays + 2; i++) {
        const Vec3 foot = i <= bays ? v3(x * (2 * share(i, bays) - 1), 0, back)
                                    : v3(i == bays + 1 ? -x : x, 0, front);
        add_bevelled_box(builder, v3(foot.x - 0.04f, 0, foot.z - 0.04f),
                         v3(foot.x + 0.04f, eaves + 0.02f, foot.z + 0.04f), 0.01f);
    }
    const float poster_x = variant / 3 % 2 ? -x : x;
    const Frame outer = enter_frame(builder, v3(-x, 0, back), 0);
    add_screen(builder, 2 * x, eaves);
    enter_frame(builder, v3(x - poster_x, 0, 0), -0.25f);
    add_screen(builder, front - back, eaves);
    builder->frame = outer;
    add_poster_case(builder, v3(poster_x, 0, (back + front) / 2), (front - back) / 2 - 0.03f, eaves,
                    variant);
    add_shelter_seat(builder, x - 0.4f, back);
    use_shining(builder, FINISH_NEON, HUE_COOL, 1);
    add_box(builder, v3(-0.6f * x, eaves - 0.03f, -0.04f), v3(0.6f * x, eaves + 0.01f, 0.04f));
}
