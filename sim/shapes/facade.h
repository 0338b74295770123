/* The parts of a building's front. The wall's face is the frame's plane z = 0, and looks along +z.
 */
#pragma once

#include "sim/shapes/solids.h"

/* How far behind the wall's face lies the unseen pane that closes the building to rain. */
#define GLAZING_M 0.18f
#define GROUND_FLOOR_M 4.0f

typedef struct Area {
    float left, bottom, right, top;
} Area;

typedef enum Surround {
    SURROUND_LINTEL,
    SURROUND_HOOD,
    SURROUND_PEDIMENT,
    SURROUND_SHUTTERS
} Surround;

typedef struct Facade {
    Finish wall;
    float room_depth_m;
    Surround surround;
    int panes; /* down each casement */
} Facade;

typedef struct Window {
    Area bay; /* the piece of wall that holds it */
    uint32_t seed;
    bool has_balcony;
} Window;

static inline Area area_grown(Area area, float margin_m)
{
    return (Area){area.left - margin_m, area.bottom - margin_m, area.right + margin_m,
                  area.top + margin_m};
}

static inline void add_slab(Builder *builder, Area area, float back, float front)
{
    add_box(builder, v3(area.left, area.bottom, back), v3(area.right, area.top, front));
}

/* windows.c */
void add_pierced_wall(Builder *builder, Area wall, Area opening);
void add_lining(Builder *builder, Area opening, float back, float front, int cells);
void add_room(Builder *builder, Area room, float depth_m, int cells);
void add_border(Builder *builder, Area outside, float width_m, float back, float front);
void add_casements(Builder *builder, Area opening, float z, int panes);
void add_pane(Builder *builder, Area opening, float z, bool is_lit, uint32_t seed);
void add_window(Builder *builder, const Facade *facade, Window window);
void add_back_window(Builder *builder, const Facade *facade, Window window);
void add_entrance(Builder *builder, const Facade *facade, Area bay);

/* shop.c. Trades below SHOP_TRADES are shops. */
enum { SHOP_TRADES = 7 };
void add_shop(Builder *builder, const Facade *facade, Area bay, int trade, uint32_t seed);
void add_hanging_sign(Builder *builder, Vec3 foot, float most_height_m, int trade);

/* lettering.c: capitals bent from tube, centred on `middle`, in a row or one under another. */
void add_lettering(Builder *builder, const char *text, Vec3 middle, float height_m, bool is_column);
bool can_letter(const char *text);
