/* Windows and doors, and the rooms behind them. */
#include "sim/shapes/facade.h"

#define LIT_SHARE 0.5f

void add_pierced_wall(Builder *builder, Area wall, Area opening)
{
    const Vec3 outer[4] = {{wall.left, wall.bottom, 0},
                           {wall.right, wall.bottom, 0},
                           {wall.right, wall.top, 0},
                           {wall.left, wall.top, 0}};
    const Vec3 inner[4] = {{opening.left, opening.bottom, 0},
                           {opening.right, opening.bottom, 0},
                           {opening.right, opening.top, 0},
                           {opening.left, opening.top, 0}};
    for (int i = 0; i < 4; i++)
        add_quad(builder, outer[i], outer[(i + 1) % 4], inner[(i + 1) % 4], inner[i]);
}

/* The four faces that look into an opening. */
void add_lining(Builder *builder, Area opening, float back, float front, int cells)
{
    const Vec3 across = v3(opening.right - opening.left, 0, 0);
    const Vec3 up = v3(0, opening.top - opening.bottom, 0), out = v3(0, 0, front - back);
    const Vec3 corner = v3(opening.left, opening.bottom, back);
    add_panel(builder, corner, out, across, cells);
    add_panel(builder, corner, up, out, cells);
    add_panel(builder, v3_add(corner, up), across, out, cells);
    add_panel(builder, v3_add(corner, across), out, up, cells);
}

void add_room(Builder *builder, Area room, float depth_m, int cells)
{
    add_lining(builder, room, -depth_m, -GLAZING_M, cells);
    add_panel(builder, v3(room.left, room.bottom, -depth_m), v3(room.right - room.left, 0, 0),
              v3(0, room.top - room.bottom, 0), cells);
}

void add_border(Builder *builder, Area outside, float width_m, float back, float front)
{
    const Area inside = area_grown(outside, -width_m);
    const Frame outer = enter_frame(builder, v3(0, 0, front), 0);
    add_pierced_wall(builder, outside, inside);
    builder->frame = outer;
    add_lining(builder, inside, back, front, 1);
    const Vec3 corners[4] = {{outside.left, outside.bottom, front},
                             {outside.right, outside.bottom, front},
                             {outside.right, outside.top, front},
                             {outside.left, outside.top, front}};
    for (int i = 0; i < 4; i++) {
        const Vec3 a = corners[i], b = corners[(i + 1) % 4];
        add_quad(builder, b, a, v3(a.x, a.y, back), v3(b.x, b.y, back));
    }
}

void add_casements(Builder *builder, Area opening, float z, int panes)
{
    const float middle = (opening.left + opening.right) / 2;
    use_finish(builder, FINISH_FRAME);
    add_border(builder, area_grown(opening, 0.01f), 0.07f, z, z + 0.05f);
    add_slab(builder, (Area){middle - 0.03f, opening.bottom, middle + 0.03f, opening.top}, z,
             z + 0.04f);
    for (int i = 1; i < panes; i++) {
        const float y = mix_f(opening.bottom, opening.top, panes == 2 ? 0.72f : share(i, panes));
        add_slab(builder, (Area){opening.left, y - 0.016f, opening.right, y + 0.016f}, z,
                 z + 0.03f);
    }
}

/* Hangs in folds from `edge` towards the middle, and is gathered at `waist` of that width. */
static void add_curtain(Builder *builder, Area opening, float edge, float width, float waist)
{
    enum { ROWS = 4, COLUMNS = 15 };
    Vec3 *point = builder->grid;
    for (int row = 0; row < ROWS; row++) {
        const float up = share(row, ROWS - 1), spread = width * mix_f(waist, 1, up * up);
        for (int column = 0; column < COLUMNS; column++)
            *point++ = v3(edge + min_f(spread, 0) + fabsf(spread) * share(column, COLUMNS - 1),
                          mix_f(opening.bottom - 0.1f, opening.top + 0.1f, up),
                          -GLAZING_M - 0.06f + 0.025f * sincos_turns(0.29f * (float)column).sin);
    }
    add_grid(builder, (Grid){.rows = ROWS, .columns = COLUMNS});
}

static void add_blind(Builder *builder, Area opening, float drawn)
{
    const float z = -GLAZING_M - 0.03f, pitch = 0.075f;
    const int slats = pieces(drawn * (opening.top - opening.bottom), pitch);
    for (int i = 0; i < slats; i++) {
        const float y = opening.top - pitch * (float)i;
        add_panel(builder, v3(opening.left - 0.1f, y - 0.055f, z),
                  v3(opening.right - opening.left + 0.2f, 0, 0), v3(0, 0.055f, -0.02f), 1);
    }
}

static void add_lit_room(Builder *builder, const Facade *facade, Window window, Area opening)
{
    static const Hue LIGHTS[] = {HUE_WARM,  HUE_WARM,  HUE_WARM, HUE_AMBER,
                                 HUE_CREAM, HUE_CREAM, HUE_COOL};
    static const Hue CLOTHS[] = {HUE_AMBER, HUE_WARM, HUE_BROWN, HUE_CREAM};
    const uint32_t seed = window.seed;
    const Hue hue = LIGHTS[draw_choice(seed, 1, COUNT_OF(LIGHTS))];
    const float level = draw_between(seed, 2, 0.15f, 0.6f), width = opening.right - opening.left;
    const Area room = area_grown(window.bay, -0.04f);
    const float depth = min_f(facade->room_depth_m, 2.6f);
    const Vec3 bulb = v3(opening.left + width * draw(seed, 3), room.top - 0.7f, -0.5f * depth);
    place_bulb(builder, bulb, 1.5f);
    use_shining(builder, FINISH_GLOW, hue, level);
    add_room(builder, room, depth, 3);
    use_shining(builder, FINISH_GLOW, hue, 0.45f * level);
    add_lining(builder, opening, -GLAZING_M, 0, 1);

    /* Cloth glows as if it were lit from the street. */
    place_bulb(builder, v3(bulb.x, opening.top - 0.6f, 0.5f), 1.1f);
    if (draw(seed, 4) < 0.3f) {
        use_shining(builder, FINISH_GLOW, hue, 0.6f * level);
        add_blind(builder, opening, draw_between(seed, 5, 0.3f, 1));
    } else {
        const float drawn = draw_between(seed, 5, 0.3f, 0.58f) * width;
        const float waist = draw_between(seed, 6, 0.55f, 1);
        const Hue cloth = CLOTHS[draw_choice(seed, 7, COUNT_OF(CLOTHS))];
        use_shining(builder, FINISH_GLOW, hue == HUE_COOL ? hue : cloth, 0.6f * level);
        add_curtain(builder, opening, opening.left - 0.08f, drawn, waist);
        add_curtain(builder, opening, opening.right + 0.08f, -drawn, waist);
    }
    place_bulb(builder, bulb, 0);
    use_shining(builder, FINISH_GLOW, hue, 1);
    add_ellipsoid(builder, bulb, v3(0.17f, 0.13f, 0.17f), 8);
}

static void add_railing(Builder *builder, Vec3 start, Vec3 end)
{
    static const float RAILS[] = {0.08f, 0.78f, 0.92f};
    for (size_t i = 0; i < COUNT_OF(RAILS); i++) {
        const Vec3 up = v3(0, RAILS[i], 0);
        add_rod(builder, v3_add(start, up), v3_add(end, up), i == 2 ? 0.022f : 0.012f, 4);
    }
    const Vec3 run = v3_sub(end, start);
    const int bars = pieces(v3_length(run), 0.115f);
    for (int i = 0; i < bars; i++) {
        const Vec3 foot = v3_add_scaled(start, run, share(i, bars));
        add_rod(builder, foot, v3_add(foot, v3(0, RAILS[2], 0)), i ? 0.009f : 0.016f, 4);
    }
}

static void add_balcony(Builder *builder, Area opening)
{
    const float left = opening.left - 0.3f, right = opening.right + 0.3f, y = opening.bottom;
    use_finish(builder, FINISH_STONE);
    add_moulding(builder, v3(left, y, 0), right - left,
                 PROFILE({0, -0.15f}, {0.5f, -0.15f}, {0.57f, -0.08f}, {0.57f, -0.01f}, {0, 0}));
    for (int side = 0; side < 2; side++)
        add_moulding(builder, v3(side ? right - 0.22f : left + 0.1f, y - 0.15f, 0), 0.12f,
                     PROFILE({0, -0.3f}, {0.1f, -0.27f}, {0.18f, -0.13f}, {0.4f, -0.08f},
                             {0.42f, 0}, {0, 0}));
    const Vec3 corners[] = {{left + 0.04f, y - 0.02f, 0},
                            {left + 0.04f, y - 0.02f, 0.52f},
                            {right - 0.04f, y - 0.02f, 0.52f},
                            {right - 0.04f, y - 0.02f, 0}};
    use_finish(builder, FINISH_IRON);
    for (int i = 0; i < 3; i++)
        add_railing(builder, corners[i], corners[i + 1]);
}

static void add_shutter(Builder *builder, Area leaf)
{
    use_finish(builder, FINISH_SHUTTER);
    add_border(builder, leaf, 0.05f, 0, 0.05f);
    const int slats = pieces(leaf.top - leaf.bottom, 0.08f);
    Vec3 *point = builder->grid;
    for (int row = 0; row <= 2 * slats; row++) {
        const float y = mix_f(leaf.bottom + 0.04f, leaf.top - 0.04f, share(row / 2, slats));
        const float z = row % 2 ? 0.04f : 0.008f;
        *point++ = v3(leaf.left + 0.04f, y, z);
        *point++ = v3(leaf.right - 0.04f, y, z);
    }
    add_grid(builder, (Grid){.rows = 2 * slats + 1, .columns = 2});
}

static void add_pediment(Builder *builder, float left, float right, float y)
{
    const Frame outer = enter_frame(builder, v3(right, y, 0), -0.25f);
    add_moulding(builder, v3(0, 0, 0), 0.13f,
                 PROFILE({0, 0}, {right - left, 0}, {(right - left) / 2, 0.2f}));
    builder->frame = outer;
}

static void add_surround(Builder *builder, Surround surround, Area opening)
{
    const float left = opening.left, right = opening.right, top = opening.top;
    const float middle = (left + right) / 2;
    use_finish(builder, FINISH_STONE);
    if (surround == SURROUND_LINTEL || surround == SURROUND_SHUTTERS) {
        add_slab(builder, (Area){left - 0.12f, top, right + 0.12f, top + 0.2f}, 0, 0.025f);
        add_slab(builder, (Area){middle - 0.08f, top - 0.02f, middle + 0.08f, top + 0.25f}, 0,
                 0.06f);
    } else {
        add_slab(builder, (Area){left - 0.12f, opening.bottom, left, top}, 0, 0.04f);
        add_slab(builder, (Area){right, opening.bottom, right + 0.12f, top}, 0, 0.04f);
        add_moulding(builder, v3(left - 0.16f, top, 0), right - left + 0.32f,
                     PROFILE({0, 0}, {0.05f, 0}, {0.05f, 0.12f}, {0.15f, 0.19f}, {0.15f, 0.23f},
                             {0, 0.25f}));
    }
    if (surround == SURROUND_PEDIMENT)
        add_pediment(builder, left - 0.15f, right + 0.15f, top + 0.23f);
    if (surround == SURROUND_SHUTTERS) {
        add_shutter(builder,
                    (Area){left - 0.42f, opening.bottom + 0.02f, left - 0.01f, top - 0.01f});
        add_shutter(builder,
                    (Area){right + 0.01f, opening.bottom + 0.02f, right + 0.42f, top - 0.01f});
    }
}

static Area window_opening(Window window)
{
    const Area bay = window.bay;
    const float middle = (bay.left + bay.right) / 2;
    const float half = min_f(0.56f, 0.26f * (bay.right - bay.left));
    return (Area){middle - half, bay.bottom + (window.has_balcony ? 0.3f : 0.8f), middle + half,
                  min_f(bay.top - 0.5f, bay.bottom + 2.9f)};
}

/* A pane that is dark, or evenly lit as if through a drawn blind. */
void add_pane(Builder *builder, Area opening, float z, bool is_lit, uint32_t seed)
{
    if (is_lit)
        use_shining(builder, FINISH_GLOW, HUE_WARM, draw_between(seed, 1, 0.03f, 0.15f));
    else
        use_finish(builder, FINISH_DARK_GLASS);
    add_rectangle(builder, opening.left, opening.bottom, opening.right, opening.top, z);
}

void add_back_window(Builder *builder, const Facade *facade, Window window)
{
    const Area opening = window_opening(window);
    const float middle = (opening.left + opening.right) / 2;
    use_finish(builder, facade->wall);
    add_pierced_wall(builder, window.bay, opening);
    add_lining(builder, opening, -GLAZING_M, 0, 1);
    add_pane(builder, opening, 0.01f - GLAZING_M, draw(window.seed, 0) < LIT_SHARE / 2,
             window.seed);
    use_finish(builder, FINISH_FRAME);
    const Frame outer = enter_frame(builder, v3(0, 0, 0.03f - GLAZING_M), 0);
    for (int side = 0; side < 2; side++) {
        const Area casement = {side ? middle : opening.left, opening.bottom,
                               side ? opening.right : middle, opening.top};
        add_pierced_wall(builder, casement, area_grown(casement, -0.05f));
    }
    builder->frame = outer;
}

void add_window(Builder *builder, const Facade *facade, Window window)
{
    const Area opening = window_opening(window);
    use_finish(builder, facade->wall);
    add_pierced_wall(builder, window.bay, opening);
    if (draw(window.seed, 0) < LIT_SHARE) {
        add_lit_room(builder, facade, window, opening);
    } else {
        add_lining(builder, opening, -GLAZING_M, 0, 1);
        add_pane(builder, opening, 0.01f - GLAZING_M, false, window.seed);
    }
    add_casements(builder, opening, -GLAZING_M, facade->panes);
    add_surround(builder, facade->surround, opening);
    use_finish(builder, FINISH_STONE);
    if (window.has_balcony)
        add_balcony(builder, opening);
    else
        add_moulding(
            builder, v3(opening.left - 0.15f, opening.bottom, 0),
            opening.right - opening.left + 0.3f,
            PROFILE({0, -0.13f}, {0.05f, -0.08f}, {0.11f, -0.08f}, {0.11f, -0.02f}, {0, 0}));
}

/* A panelled door up a step, under a lit fanlight. */
void add_entrance(Builder *builder, const Facade *facade, Area bay)
{
    const float middle = (bay.left + bay.right) / 2, z = 0.02f - GLAZING_M;
    const Area opening = {middle - 0.5f, 0.15f, middle + 0.5f, 2.95f};
    const Area fanlight = {opening.left, 2.4f, opening.right, opening.top};
    use_finish(builder, facade->wall);
    add_pierced_wall(builder, bay, opening);
    use_finish(builder, FINISH_STONE);
    add_lining(builder, opening, -GLAZING_M, 0, 1);
    add_bevelled_box(builder, v3(middle - 0.68f, 0, -0.05f), v3(middle + 0.68f, 0.145f, 0.28f),
                     0.015f);
    add_surround(builder, SURROUND_PEDIMENT, opening);
    use_shining(builder, FINISH_GLOW, HUE_WARM, 0.15f);
    add_rectangle(builder, fanlight.left, fanlight.bottom, fanlight.right, fanlight.top, z);
    add_casements(builder, fanlight, z, 1);
    use_finish(builder, FINISH_JOINERY);
    add_rectangle(builder, opening.left, opening.bottom, opening.right, fanlight.bottom, z);
    for (int i = 0; i < 4; i++) {
        const float left = middle + (i % 2 ? 0.05f : -0.38f);
        add_border(builder,
                   (Area){left, i < 2 ? 0.35f : 1.25f, left + 0.33f, i < 2 ? 1.05f : 2.25f}, 0.035f,
                   z, z + 0.02f);
    }
    use_finish(builder, FINISH_FRAME);
    add_ellipsoid(builder, v3(middle + 0.4f, 1.15f, z + 0.025f), v3(0.03f, 0.03f, 0.03f), 8);
}
