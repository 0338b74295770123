/* A terraced town house, over a shop or not. A closed box inside the front and back walls keeps
 * the rain out, whatever is cut into them. */
#include "sim/shapes/facade.h"
#include "sim/shapes/props.h"

#define STOREY_M 3.0f
#define BAY_M 2.3f
#define CHIMNEY_M 0.9f
#define MANSARD_M 1.9f
#define PARAPET_M 0.6f

typedef struct House {
    Facade facade;
    Vec3 size;
    float eaves_m;
    int storeys, bays; /* storeys above the ground floor */
    int trade;
    bool has_mansard;
    uint32_t seed;
} House;

/* The bays from `first` up to, but not including, `end`. Storey -1 is the ground floor. */
static Area bay_area(const House *house, int storey, int first, int end)
{
    const float x = house->size.x / 2;
    return (Area){mix_f(-x, x, share(first, house->bays)),
                  storey < 0 ? 0
                             : mix_f(GROUND_FLOOR_M, house->eaves_m, share(storey, house->storeys)),
                  mix_f(-x, x, share(end, house->bays)),
                  mix_f(GROUND_FLOOR_M, house->eaves_m, share(storey + 1, house->storeys))};
}

/* Every five bays have an entrance and, beside it, a shop or more windows. */
static void add_ground_floor(Builder *builder, const House *house)
{
    const int units = (house->bays + 4) / 5;
    for (int unit = 0; unit < units; unit++) {
        const int first = house->bays * unit / units, door = house->bays * (unit + 1) / units - 1;
        const uint32_t seed = subseed(house->seed, 100 + unit);
        add_entrance(builder, &house->facade, bay_area(house, -1, door, door + 1));
        if (house->trade < SHOP_TRADES) {
            add_shop(builder, &house->facade, bay_area(house, -1, first, door),
                     (house->trade + unit) % SHOP_TRADES, seed);
            continue;
        }
        for (int bay = first; bay < door; bay++) {
            const Area area = bay_area(house, -1, bay, bay + 1);
            add_window(builder, &house->facade, (Window){area, subseed(seed, bay), false});
            use_finish(builder, FINISH_STONE);
            add_moulding(builder, v3(area.left, 0, 0), area.right - area.left,
                         PROFILE({0, 0}, {0.05f, 0}, {0.05f, 0.45f}, {0, 0.5f}));
        }
    }
}

static void add_upper_floors(Builder *builder, const House *house)
{
    const int balconies = draw_choice(house->seed, 1, 4);
    for (int storey = 0; storey < house->storeys; storey++) {
        Facade facade = house->facade;
        if (facade.surround == SURROUND_PEDIMENT && storey > 0)
            facade.surround = SURROUND_HOOD;
        for (int bay = 0; bay < house->bays; bay++) {
            const bool is_inner = bay > 0 && bay < house->bays - 1;
            const bool has_balcony = (balconies == 1 && storey == 1) ||
                                     (balconies == 2 && is_inner) ||
                                     (balconies == 3 && storey == 1 && is_inner);
            add_window(builder, &facade,
                       (Window){bay_area(house, storey, bay, bay + 1),
                                subseed(subseed(house->seed, 1000 + storey), bay), has_balcony});
        }
        use_finish(builder, FINISH_STONE);
        add_moulding(
            builder, v3(-house->size.x / 2, bay_area(house, storey, 0, 1).bottom, 0), house->size.x,
            PROFILE({0, -0.05f}, {0.04f, -0.05f}, {0.08f, 0.03f}, {0.08f, 0.09f}, {0, 0.12f}));
    }
}

static void add_cornice(Builder *builder, const House *house, bool has_brackets)
{
    const float left = -house->size.x / 2;
    use_finish(builder, FINISH_STONE);
    add_moulding(builder, v3(left, house->eaves_m, 0), house->size.x,
                 PROFILE({0, 0.25f}, {0, -0.2f}, {0.05f, -0.2f}, {0.07f, 0.02f}, {0.32f, 0.04f},
                         {0.32f, 0.1f}, {0.4f, 0.17f}, {0.4f, 0.22f}));
    const int brackets = has_brackets ? pieces(house->size.x, 0.45f) : 0;
    for (int i = 0; i < brackets; i++) {
        const float x = left + house->size.x * share(2 * i + 1, 2 * brackets);
        add_moulding(builder, v3(x - 0.06f, house->eaves_m, 0), 0.12f,
                     PROFILE({0, -0.16f}, {0.12f, -0.16f}, {0.27f, -0.04f}, {0.27f, 0.05f}));
    }
}

static void add_drainpipe(Builder *builder, const House *house)
{
    const float x = house->size.x / 2 - 0.14f, top = house->eaves_m - 0.4f;
    const Vec3 path[] = {{x, 0.08f, 0.26f}, {x, 0.2f, 0.14f}, {x, 0.35f, 0.13f}, {x, top, 0.13f}};
    use_finish(builder, FINISH_IRON);
    add_tube(builder, path, COUNT_OF(path), 0.05f, 0.05f, 10);
    add_lathe(builder, v3(x, top, 0.13f),
              PROFILE({0.05f, -0.12f}, {0.15f, 0.04f}, {0.16f, 0.2f}, {0, 0.2f}), 4);
    const int lengths = pieces(top, 2);
    for (int i = 0; i < lengths; i++) {
        const float y = 0.6f + (top - 0.6f) * share(i, lengths);
        add_box(builder, v3(x - 0.062f, y, 0), v3(x + 0.062f, y + 0.05f, 0.192f));
    }
}

static void add_dormer(Builder *builder, float x, float y, uint32_t seed)
{
    const Area opening = {x - 0.36f, y + 0.5f, x + 0.36f, y + 1.35f};
    use_finish(builder, FINISH_STONE);
    add_slab(builder, area_grown(opening, 0.12f), -1, -0.16f);
    add_pane(builder, opening, -0.15f, draw(seed, 0) < 0.25f, seed);
    add_casements(builder, opening, -0.16f, 2);
    use_finish(builder, FINISH_SLATE);
    const Frame outer = enter_frame(builder, v3(x + 0.58f, opening.top + 0.11f, -1.3f), -0.25f);
    add_moulding(builder, v3(0, 0, 0), 1.24f, PROFILE({0, 0}, {1.16f, 0}, {0.58f, 0.3f}));
    builder->frame = outer;
}

static void add_front(Builder *builder, const House *house)
{
    const float x = house->size.x / 2, y = house->eaves_m;
    add_ground_floor(builder, house);
    add_upper_floors(builder, house);
    if (house->trade < SHOP_TRADES)
        add_hanging_sign(builder, v3(0.15f - x, GROUND_FLOOR_M + 0.3f, 0),
                         min_f(3.2f, y - GROUND_FLOOR_M - 0.6f), house->trade);
    for (int bay = 0; bay < house->bays && house->has_mansard; bay++)
        add_dormer(builder, x * (share(2 * bay + 1, house->bays) - 1), y,
                   subseed(house->seed, 500 + bay));
}

static void add_back(Builder *builder, const House *house)
{
    for (int storey = -1; storey < house->storeys; storey++)
        for (int bay = 0; bay < house->bays; bay++)
            add_back_window(builder, &house->facade,
                            (Window){bay_area(house, storey, bay, bay + 1),
                                     subseed(subseed(house->seed, 2000 + storey), bay), false});
}

static void add_side(Builder *builder, const House *house, bool is_front)
{
    const float x = house->size.x / 2, y = house->eaves_m, z = house->size.z / 2;
    const Frame outer = enter_frame(builder, v3(0, 0, is_front ? z : -z), is_front ? 0 : 0.5f);
    use_finish(builder, house->facade.wall);
    add_quad(builder, v3(x, 0, 0), v3(x, 0, -GLAZING_M), v3(x, y, -GLAZING_M), v3(x, y, 0));
    add_quad(builder, v3(-x, 0, -GLAZING_M), v3(-x, 0, 0), v3(-x, y, 0), v3(-x, y, -GLAZING_M));
    add_cornice(builder, house, is_front);
    add_drainpipe(builder, house);
    if (is_front)
        add_front(builder, house);
    else
        add_back(builder, house);
    builder->frame = outer;
}

static void add_chimney(Builder *builder, const House *house, float x, float z)
{
    const float top = house->size.y - 0.4f;
    use_finish(builder, house->facade.wall);
    add_box(builder, v3(x - 0.25f, house->eaves_m, z - 0.7f), v3(x + 0.25f, top - 0.1f, z + 0.7f));
    use_finish(builder, FINISH_STONE);
    add_box(builder, v3(x - 0.31f, top - 0.1f, z - 0.76f), v3(x + 0.31f, top, z + 0.76f));
    for (int pot = -1; pot <= 1; pot++)
        add_lathe(builder, v3(x, top, z + 0.44f * (float)pot),
                  PROFILE({0.12f, 0}, {0.09f, 0.32f}, {0.115f, 0.34f}, {0.1f, 0.4f}, {0, 0.4f}),
                  10);
}

static void add_roof(Builder *builder, const House *house)
{
    const float x = house->size.x / 2, depth = house->size.z;
    const Vec3 start = v3(-x, house->eaves_m, -depth / 2);
    if (house->has_mansard) {
        use_finish(builder, FINISH_SLATE);
        add_moulding(builder, start, 2 * x,
                     PROFILE({0, 0}, {depth, 0}, {depth - 0.85f, MANSARD_M - 0.1f},
                             {depth / 2, MANSARD_M + 0.3f}, {0.85f, MANSARD_M - 0.1f}));
    } else {
        use_finish(builder, house->facade.wall);
        add_box(builder, start, v3(x, start.y + PARAPET_M, depth / 2));
        use_finish(builder, FINISH_SLATE);
        add_moulding(builder, v3(-x, start.y + PARAPET_M, start.z), 2 * x,
                     PROFILE({-0.06f, 0}, {depth + 0.06f, 0}, {depth + 0.06f, 0.07f},
                             {depth / 2, 0.3f}, {-0.06f, 0.07f}));
    }
    add_chimney(builder, house, 0.4f - x, depth / 2 - 1.7f);
    add_chimney(builder, house, x - 0.4f, 1.7f - depth / 2);
}

void build_building(Builder *builder, Vec3 size, uint32_t variant)
{
    static const struct {
        Finish finish;
        Vec3 color;
    } WALLS[] = {
        {FINISH_BRICK, {0.3f, 0.1f, 0.06f}},      {FINISH_CONCRETE, {0.42f, 0.34f, 0.22f}},
        {FINISH_BRICK, {0.17f, 0.09f, 0.065f}},   {FINISH_CONCRETE, {0.2f, 0.26f, 0.29f}},
        {FINISH_BRICK, {0.36f, 0.24f, 0.12f}},    {FINISH_CONCRETE, {0.38f, 0.21f, 0.16f}},
        {FINISH_CONCRETE, {0.27f, 0.28f, 0.22f}},
    };
    static const Vec3 PAINTS[] = {{0.015f, 0.07f, 0.04f},
                                  {0.11f, 0.012f, 0.015f},
                                  {0.015f, 0.035f, 0.1f},
                                  {0.09f, 0.035f, 0.015f},
                                  {0.02f, 0.09f, 0.1f}};
    const uint32_t seed = subseed(variant, 0), wall = variant % COUNT_OF(WALLS);
    House house = {.facade = {WALLS[wall].finish, min_f(3.4f, size.z / 2 - 0.1f),
                              (Surround)draw_choice(seed, 2, 4), 2 + draw_choice(seed, 3, 3)},
                   .size = size,
                   .bays = pieces(size.x, BAY_M),
                   .trade = (int)(variant % (SHOP_TRADES + 1)),
                   .has_mansard = draw(seed, 4) < 0.55f,
                   .seed = seed};
    house.eaves_m = size.y - CHIMNEY_M - (house.has_mansard ? MANSARD_M : PARAPET_M);
    house.storeys = pieces(house.eaves_m - GROUND_FLOOR_M - 0.6f, STOREY_M);

    use_tinted(builder, FINISH_JOINERY, PAINTS[variant % COUNT_OF(PAINTS)]);
    use_tinted(builder, WALLS[wall].finish, WALLS[wall].color);
    add_faced_box(builder, v3(-size.x / 2, 0, GLAZING_M - size.z / 2),
                  v3(size.x / 2, house.eaves_m, size.z / 2 - GLAZING_M), FINISH_CLEAR);
    add_side(builder, &house, true);
    add_side(builder, &house, false);
    add_roof(builder, &house);
}
