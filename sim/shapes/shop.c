/* Shop fronts and their signs. The light inside is baked, so a shop needs no lamp of the scene's.
 */
#include "sim/shapes/facade.h"

#define SHOP_FLOOR_M 0.1f
#define SHOP_HEAD_M 3.1f

typedef enum Goods { GOODS_BOXES, GOODS_BOTTLES, GOODS_LOAVES } Goods;

/* Where there are bottles, there are also a bar and tables. */
typedef struct Trade {
    const char *name;
    Hue light, sign;
    bool has_hanging_sign;
    Goods goods;
    float goods_width_m;
    Hue hues[4];
} Trade;

/* clang-format off */
static const Trade TRADES[SHOP_TRADES] = {
    {"CAFE", HUE_WARM, HUE_AMBER, true, GOODS_BOTTLES, 0.22f, {HUE_CREAM, HUE_BROWN, HUE_AMBER, HUE_BROWN}},
    {"BOOKS", HUE_WARM, HUE_CREAM, false, GOODS_BOXES, 0.1f, {HUE_RED, HUE_BROWN, HUE_TEAL, HUE_CREAM}},
    {"HOTEL", HUE_WARM, HUE_RED, true, GOODS_BOTTLES, 0.4f, {HUE_BROWN, HUE_CREAM, HUE_GREEN, HUE_WARM}},
    {"BAKERY", HUE_CREAM, HUE_YELLOW, false, GOODS_LOAVES, 0.32f, {HUE_AMBER, HUE_BROWN, HUE_WARM, HUE_AMBER}},
    {"BAR", HUE_AMBER, HUE_TEAL, true, GOODS_BOTTLES, 0.22f, {HUE_GREEN, HUE_AMBER, HUE_BROWN, HUE_CREAM}},
    {"PHARMACY", HUE_COOL, HUE_GREEN, false, GOODS_BOXES, 0.22f, {HUE_COOL, HUE_TEAL, HUE_COOL, HUE_BLUE}},
    {"RECORDS", HUE_CREAM, HUE_PINK, true, GOODS_BOXES, 0.33f, {HUE_PINK, HUE_BLUE, HUE_YELLOW, HUE_BROWN}},
};
/* clang-format on */

/* Only the faces that can be seen from the street. */
static void add_carton(Builder *builder, Area front, float depth)
{
    const Vec3 corners[4] = {{front.right, front.bottom, depth},
                             {front.right, front.top, depth},
                             {front.left, front.top, depth},
                             {front.left, front.bottom, depth}};
    add_quad(builder, corners[0], corners[1], corners[2], corners[3]);
    for (int i = 0; i < 3; i++) {
        const Vec3 a = corners[i], b = corners[i + 1];
        add_quad(builder, b, a, v3(a.x, a.y, 0), v3(b.x, b.y, 0));
    }
}

static void add_article(Builder *builder, Goods goods, Area front, float depth)
{
    const Vec3 foot = v3((front.left + front.right) / 2, front.bottom, depth - 0.05f);
    const float height = front.top - front.bottom, radius = 0.55f * (front.right - front.left);
    if (goods == GOODS_BOTTLES)
        add_lathe(builder, foot,
                  PROFILE({0.05f, 0}, {0.05f, 0.7f * height}, {0.016f, 0.9f * height},
                          {0.016f, 1.2f * height}),
                  4);
    else if (goods == GOODS_LOAVES)
        add_lathe(builder, foot,
                  PROFILE({radius, 0}, {0.95f * radius, 0.35f * height},
                          {0.55f * radius, 0.6f * height}, {0, 0.66f * height}),
                  5);
    else
        add_carton(builder, front, depth);
}

/* Against a wall in the frame's plane z = 0, from its origin along x. */
static void add_shelves(Builder *builder, const Trade *trade, float length, uint32_t seed)
{
    const int places = pieces(length, trade->goods_width_m);
    const float pitch = length / (float)places;
    const int first = trade->goods == GOODS_BOTTLES ? 2 : trade->goods == GOODS_LOAVES;
    use_shining(builder, FINISH_GLOW, trade->light == HUE_COOL ? HUE_COOL : HUE_BROWN, 0.14f);
    add_slab(builder, (Area){0, SHOP_FLOOR_M, length, 0.5f + 0.42f * (float)first}, 0, 0.2f);
    for (int shelf = first; shelf < 5; shelf++) {
        const float y = 0.55f + 0.42f * (float)shelf;
        use_shining(builder, FINISH_GLOW, HUE_BROWN, 0.5f);
        add_slab(builder, (Area){0, y - 0.04f, length, y}, 0, 0.28f);
        for (int i = 0; i < places; i++) {
            const uint32_t own = subseed(subseed(seed, shelf), i);
            if (draw(own, 0) < 0.18f)
                continue;
            const float left = pitch * (float)i;
            use_shining(builder, FINISH_GLOW, trade->hues[draw_choice(own, 1, 4)],
                        draw_between(own, 2, 0.06f, 0.4f));
            add_article(builder, trade->goods,
                        (Area){left, y, left + pitch * draw_between(own, 3, 0.55f, 0.92f),
                               y + draw_between(own, 4, 0.15f, 0.31f)},
                        draw_between(own, 5, 0.14f, 0.24f));
        }
    }
}

static void add_table(Builder *builder, Vec3 foot)
{
    use_shining(builder, FINISH_GLOW, HUE_BROWN, 0.03f);
    add_lathe(builder, foot,
              PROFILE({0.2f, 0}, {0.03f, 0.05f}, {0.03f, 0.7f}, {0.36f, 0.71f}, {0.36f, 0.75f},
                      {0, 0.75f}),
              12);
    for (int side = 0; side < 2; side++) {
        const Frame outer = enter_frame(builder, foot, side ? 0.22f : -0.27f);
        const Vec3 back[] = {{-0.18f, 0, 0.75f},  {-0.19f, 0.78f, 0.75f}, {-0.1f, 0.9f, 0.77f},
                             {0.1f, 0.9f, 0.77f}, {0.19f, 0.78f, 0.75f},  {0.18f, 0, 0.75f}};
        add_tube(builder, back, COUNT_OF(back), 0.02f, 0.02f, 4);
        add_lathe(builder, v3(0, 0, 0.57f),
                  PROFILE({0.03f, 0}, {0.03f, 0.42f}, {0.21f, 0.43f}, {0.21f, 0.47f}, {0, 0.47f}),
                  8);
        builder->frame = outer;
    }
}

static void add_pendant(Builder *builder, Vec3 position, Hue hue)
{
    use_shining(builder, FINISH_GLOW, HUE_BROWN, 0.05f);
    add_lathe(builder, position,
              PROFILE({0.2f, 0.02f}, {0.14f, 0.14f}, {0.01f, 0.2f}, {0.01f, 3.3f - position.y}),
              10);
    use_shining(builder, FINISH_NEON, hue, 1);
    add_ellipsoid(builder, position, v3(0.1f, 0.09f, 0.1f), 8);
}

static void add_interior(Builder *builder, const Trade *trade, Area room, float depth,
                         uint32_t seed)
{
    const float width = room.right - room.left, side = depth - 0.75f;
    place_bulb(builder, v3(room.left + width / 2, 2.3f, -0.4f * depth), 0.3f * width);
    use_shining(builder, FINISH_GLOW, trade->light, 0.5f);
    add_room(builder, room, depth, 6);
    const Vec3 starts[3] = {
        {room.left, 0, -0.4f}, {room.left, 0, -depth}, {room.right, 0, -0.4f - side}};
    for (int wall = 0; wall < 3; wall++) {
        const Frame outer = enter_frame(builder, starts[wall], 0.25f * (float)(1 - wall));
        add_shelves(builder, trade, wall == 1 ? width : side, subseed(seed, wall));
        builder->frame = outer;
    }
    use_shining(builder, FINISH_GLOW, HUE_BROWN, 0.3f);
    add_panel(builder, v3(room.left, SHOP_FLOOR_M + 0.01f, -GLAZING_M), v3(width, 0, 0),
              v3(0, 0, GLAZING_M - depth), 4);
    add_slab(builder,
             (Area){room.left + 0.3f * width, SHOP_FLOOR_M, room.right - 0.25f * width, 1.1f},
             0.5f - depth, 0.95f - depth);
    const int lamps = pieces(width, 2.1f);
    for (int i = 0; i < lamps && trade->goods == GOODS_BOTTLES; i++)
        add_table(builder,
                  v3(room.left + width * share(2 * i + 1, 2 * lamps), SHOP_FLOOR_M, -0.8f));
    place_bulb(builder, v3(0, 0, 0), 0);
    for (int i = 0; i < lamps; i++)
        add_pendant(builder, v3(room.left + width * share(2 * i + 1, 2 * lamps), 2.15f, -0.8f),
                    trade->light);
}

/* Glazed bays over panels; the second from the right is the door. */
static void add_shop_window(Builder *builder, Area opening)
{
    const int bays = pieces(opening.right - opening.left, 1.3f);
    const float z = -GLAZING_M;
    for (int i = 0; i < bays; i++) {
        const float left = mix_f(opening.left, opening.right, share(i, bays));
        const float right = mix_f(opening.left, opening.right, share(i + 1, bays));
        const bool is_door = i == bays - 2;
        const Area panel = {left, opening.bottom, right, is_door ? 0.4f : 0.65f};
        use_finish(builder, FINISH_JOINERY);
        add_border(builder, (Area){left, panel.top, right, 2.5f}, is_door ? 0.11f : 0.035f, z,
                   z + 0.05f);
        add_border(builder, (Area){left, 2.5f, right, opening.top}, 0.035f, z, z + 0.05f);
        add_slab(builder, panel, z, z + 0.06f);
        add_border(builder, area_grown(panel, -0.08f), 0.03f, z, z + 0.08f);
        if (is_door) {
            use_finish(builder, FINISH_FRAME);
            add_slab(builder, (Area){left + 0.04f, 0.95f, left + 0.07f, 1.35f}, z, z + 0.1f);
        }
    }
}

static void add_fascia(Builder *builder, const Trade *trade, Area front)
{
    const float width = front.right - front.left;
    use_finish(builder, FINISH_JOINERY);
    for (int side = 0; side < 2; side++) {
        const float left = side ? front.right - 0.28f : front.left;
        add_moulding(builder, v3(left, 0, 0), 0.28f,
                     PROFILE({0, 0}, {0.12f, 0}, {0.12f, 0.6f}, {0.08f, 0.65f}, {0.08f, 2.9f},
                             {0.13f, 2.98f}, {0.13f, SHOP_HEAD_M}, {0, SHOP_HEAD_M}));
    }
    add_moulding(builder, v3(front.left, SHOP_HEAD_M, 0), width,
                 PROFILE({0, 0}, {0.14f, 0}, {0.14f, 0.06f}, {0.1f, 0.08f}, {0.1f, 0.62f},
                         {0.22f, 0.7f}, {0.22f, 0.74f}, {0, 0.78f}));
    use_shining(builder, FINISH_NEON, trade->sign, 0.3f);
    add_lettering(builder, trade->name, v3(front.left + width / 2, SHOP_HEAD_M + 0.36f, 0.115f),
                  min_f(0.34f, 0.8f * width / (float)strlen(trade->name)), false);
}

void add_shop(Builder *builder, const Facade *facade, Area bay, int trade, uint32_t seed)
{
    const Area front = {bay.left + 0.1f, 0, bay.right - 0.1f, SHOP_HEAD_M};
    const Area opening = {front.left + 0.28f, SHOP_FLOOR_M, front.right - 0.28f, SHOP_HEAD_M};
    use_finish(builder, facade->wall);
    add_pierced_wall(builder, bay, opening);
    use_finish(builder, FINISH_JOINERY);
    add_lining(builder, opening, -GLAZING_M, 0, 1);
    add_shop_window(builder, opening);
    add_fascia(builder, &TRADES[trade], front);
    add_interior(builder, &TRADES[trade], (Area){front.left, SHOP_FLOOR_M, front.right, 3.3f},
                 facade->room_depth_m, seed);
}

void add_hanging_sign(Builder *builder, Vec3 foot, float most_height_m, int trade)
{
    const Trade *shop = &TRADES[trade];
    if (!shop->has_hanging_sign)
        return;
    const float rows = 1.35f * (float)strlen(shop->name) + 0.7f;
    const float letter = min_f(0.4f, most_height_m / rows), height = letter * rows;
    const float half = 0.85f * letter;
    const Vec3 middle = v3(foot.x, foot.y, 0.3f + half);
    use_finish(builder, FINISH_IRON);
    for (int i = 0; i < 2; i++) {
        const float y = foot.y + (i ? 0.85f : 0.15f) * height;
        add_rod(builder, v3(foot.x, y, 0), v3(foot.x, y, middle.z), 0.025f, 6);
    }
    for (int side = 0; side < 2; side++) {
        const Frame outer = enter_frame(builder, middle, side ? 0.25f : -0.25f);
        const Area board = {-half, 0, half, height};
        use_finish(builder, FINISH_IRON);
        add_border(builder, board, 0.025f, 0, 0.09f);
        use_shining(builder, FINISH_GLOW, shop->sign, 0.025f);
        add_rectangle(builder, -half, 0, half, height, 0.05f);
        use_shining(builder, FINISH_NEON, shop->sign, 0.4f);
        add_lettering(builder, shop->name, v3(0, height / 2, 0.07f), letter, true);
        use_shining(builder, FINISH_NEON, shop->sign, 0.15f);
        add_border(builder, area_grown(board, -0.045f), 0.014f, 0.05f, 0.07f);
        builder->frame = outer;
    }
}
