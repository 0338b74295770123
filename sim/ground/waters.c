/* Puts the scene's drains and ponds on the columns. */
#include "kernels/stages/ground/cells.h"
#include "sim/world/totals.h"

#include <stdlib.h>

static const float drain_reach_m = 0.25f;

static const double most_column_m3 = MOST_CELL_PL * PICOLITRE_M3;

/* The squares from the first to before the second, along x and z. */
typedef struct Squares {
    uint32_t x[2], z[2];
} Squares;

/* Those whose middles lie within `margin_m` of a rectangle. */
static Squares squares_under(const Ground *ground, Vec3 center_m, const double size_m[2],
                             float margin_m)
{
    Squares squares;
    for (int end = 0; end < 2; end++) {
        const double sign = end ? 1 : -1;
        const double x = (center_m.x + sign * (size_m[0] / 2 + margin_m) - ground->min_x_m) /
                         ground->cell_m,
                     z = (center_m.z + sign * (size_m[1] / 2 + margin_m) - ground->min_z_m) /
                         ground->cell_m;
        squares.x[end] = (uint32_t)fmin(fmax(ceil(x - 0.5), 0), ground->count_x);
        squares.z[end] = (uint32_t)fmin(fmax(ceil(z - 0.5), 0), ground->count_z);
    }
    return squares;
}

static size_t square_total(Squares squares)
{
    return (size_t)(squares.x[1] - squares.x[0]) * (squares.z[1] - squares.z[0]);
}

/* Where the index-th of them has its first column; the next square's follows. */
static const uint32_t *starts_of(const Ground *ground, Squares squares, size_t index)
{
    const uint32_t width = squares.x[1] - squares.x[0];
    return ground->square_starts + (squares.z[0] + index / width) * ground->count_x + squares.x[0] +
           index % width;
}

/* ---- Drains ---- */

static uint32_t nearest_column(const Ground *ground, const uint32_t starts[2], float y_m,
                               float *gap_m)
{
    uint32_t best = NO_CELL;
    for (uint32_t column = starts[0]; column < starts[1]; column++) {
        if (fabsf(ground->beds[column].y_m - y_m) <= *gap_m) {
            *gap_m = fabsf(ground->beds[column].y_m - y_m);
            best = column;
        }
    }
    return best;
}

/* A square that only touches a drain in a gutter may have its middle on the kerb, so the columns
 * well off the best height are left out. Returns how many it takes. */
static size_t mark_drain(const Ground *ground, uint32_t drain, Vec3 center_m,
                         const double size_m[2])
{
    const Squares squares = squares_under(ground, center_m, size_m, 0.49f * ground->cell_m);
    float least_m = drain_reach_m;
    for (size_t i = 0; i < square_total(squares); i++)
        nearest_column(ground, starts_of(ground, squares, i), center_m.y, &least_m);
    size_t count = 0;
    for (size_t i = 0; i < square_total(squares); i++) {
        float gap_m =
            min_f(least_m + 0.04f + 0.1f * (float)fmax(size_m[0], size_m[1]), drain_reach_m);
        const uint32_t column =
            nearest_column(ground, starts_of(ground, squares, i), center_m.y, &gap_m);
        if (column != NO_CELL && ground->footings[column].drain == NO_DRAIN) {
            ground->footings[column].drain = drain & NO_DRAIN;
            count++;
        }
    }
    return count;
}

static Vec3 center_of(const ombro_world *world, const Item *item, Key key)
{
    double center_m[3];
    item_numbers(item, key, center_m);
    return world_local_point(world, center_m);
}

static void place_drains(ombro_world *world, const Ground *host)
{
    const List *list = &world->scene->lists[IN_DRAINS];
    float rates_m_s[MAX_DRAINS];
    for (uint32_t i = 0; i < list->count; i++) {
        const Item *item = &list->items[i];
        const Vec3 center_m = center_of(world, item, DRAIN_CENTER);
        double size_m[3];
        item_numbers(item, DRAIN_SIZE, size_m);
        const size_t count = mark_drain(host, i, center_m, size_m);
        const double area_m2 = (double)count * host->cell_m * host->cell_m;
        rates_m_s[i] = count ? (float)(1e-3 * item_number(item, DRAIN_CAPACITY) / area_m2) : 0;
        if (count == 0 && square_total(squares_under(host, center_m, size_m, 0)) +
                                  box_contains(world->sim.domain_m, center_m) >
                              0)
            notes_add(
                &world->notes,
                "drains.%s takes no water, as no surface that looks up lies within %g m above "
                "or below it, or another drain has it all; check its center_m, and that the "
                "surface is wider than ground.cell_m",
                item->name, drain_reach_m);
    }
    world->sim.ground.drain_rates_m_s =
        memory_upload(&world->memory, rates_m_s, list->count, sizeof *rates_m_s);
    world_copy(world, world->sim.ground.footings, host->footings,
               host->column_count * sizeof(Footing));
}

/* ---- Ponds ---- */

typedef struct Filling {
    Squares squares;
    float level_m;
    uint32_t *queue;
    size_t count;
} Filling;

static void fill_column(const Ground *ground, Filling *filling, uint32_t column)
{
    const struct Bed bed = ground->beds[column];
    const uint32_t x = (uint32_t)bed.square % ground->count_x,
                   z = (uint32_t)bed.square / ground->count_x;
    const Squares *squares = &filling->squares;
    if (x < squares->x[0] || x >= squares->x[1] || z < squares->z[0] || z >= squares->z[1])
        return;
    const double water_m3 = ((double)filling->level_m - bed.y_m) * ground->cell_m * ground->cell_m;
    const uint64_t water_pl = (uint64_t)(fmin(fmax(water_m3, 0), most_column_m3) / PICOLITRE_M3);
    if (water_pl > ground->stores[column].moved_pl) {
        ground->stores[column].moved_pl = water_pl;
        filling->queue[filling->count++] = column;
    }
}

/* Starts on the beds under the level that lie open to the sky, or else on the nearest in every
 * square. Returns whether there were any. */
static bool seed_pond(const Ground *ground, Filling *filling, bool may_be_roofed)
{
    bool has_beds = false;
    for (size_t i = 0; i < square_total(filling->squares); i++) {
        const uint32_t *starts = starts_of(ground, filling->squares, i);
        uint32_t end = starts[1];
        while (end > starts[0] && ground->beds[end - 1].y_m >= filling->level_m)
            end--;
        if (end > starts[0] && (may_be_roofed || end == starts[1])) {
            fill_column(ground, filling, end - 1);
            has_beds = true;
        }
    }
    return has_beds;
}

/* The water goes on to what it reaches, as under a jetty, but not to what is buried in the bank. */
static ombro_status fill_pond(ombro_world *world, const Ground *host, const Item *item,
                              uint32_t *queue, ombro_error *error)
{
    const Vec3 center_m = center_of(world, item, POND_CENTER);
    double size_m[3];
    const bool has_size = item_numbers(item, POND_SIZE, size_m);
    Filling filling = {has_size ? squares_under(host, center_m, size_m, 0)
                                : (Squares){{0, host->count_x}, {0, host->count_z}},
                       center_m.y, queue, 0};
    if (!seed_pond(host, &filling, false))
        seed_pond(host, &filling, true);
    for (size_t i = 0; i < filling.count; i++) {
        Borders *borders = &host->borders[queue[i]];
        const float depth_m = center_m.y - host->beds[queue[i]].y_m;
        if ((double)depth_m * host->cell_m * host->cell_m >= most_column_m3)
            return REFUSE(error, item, POND_CENTER,
                          "puts more than %g m3 into one column; lower ground.cell_m, or give a "
                          "lake the material 'water'",
                          most_column_m3);
        for (int side = 0; side < SIDE_COUNT; side++) {
            if (borders->outlets[side] == TO_OUTSIDE &&
                slope_towards(host->beds[queue[i]], (uint32_t)side) < 0)
                borders->sills_m[side] = max_f(borders->sills_m[side], depth_m);
            if (borders->belows[side] != NO_CELL && borders->sills_m[side] < depth_m)
                fill_column(host, &filling, borders->belows[side]);
        }
    }
    if (filling.count == 0 &&
        box_contains(world->sim.domain_m, raised(center_m, world->sim.domain_m.min.y - center_m.y)))
        notes_add(&world->notes,
                  "ponds.%s adds no water, as no surface that looks up lies under it; its center_m "
                  "gives the water's level, not its bed",
                  item->name);
    return OMBRO_OK;
}

static ombro_status place_ponds(ombro_world *world, const Ground *host, uint32_t *queue,
                                ombro_error *error)
{
    const List *list = &world->scene->lists[IN_PONDS];
    const Sim *sim = &world->sim;
    world_copy(world, host->borders, sim->ground.borders, host->column_count * sizeof(Borders));
    TRY(world_status(world, error));
    for (size_t i = 0; i < list->count; i++)
        TRY(fill_pond(world, host, &list->items[i], queue, error));
    Water water_pl = 0;
    for (uint32_t column = 0; column < host->column_count; column++)
        water_pl += host->stores[column].moved_pl;
    const Total entered = {(uint64_t)water_pl, (uint64_t)(water_pl >> 64), 0};
    world_copy(world, &sim->totals[WATER_ENTERED], &entered, sizeof entered);
    world_copy(world, sim->ground.borders, host->borders, host->column_count * sizeof(Borders));
    world_copy(world, sim->ground.stores, host->stores, host->column_count * sizeof(Store));
    world_run(world, STAGE_NOTE_DEPTHS); /* for the depths that the first impacts meet */
    return OMBRO_OK;
}

ombro_status ground_place_waters(ombro_world *world, ombro_error *error)
{
    const Ground *ground = &world->sim.ground;
    const bool has_ponds = world->scene->lists[IN_PONDS].count > 0;
    if (!has_ponds && ground->drain_count == 0)
        return OMBRO_OK;
    const size_t columns = ground->column_count,
                 squares = (size_t)ground->count_x * ground->count_z + 1,
                 filled = has_ponds ? columns : 0;
    Ground host = *ground;
    host.square_starts =
        world_fetch(world, ground->square_starts, squares, sizeof *host.square_starts);
    host.beds = world_fetch(world, ground->beds, columns, sizeof *host.beds);
    host.footings = world_fetch(world, ground->footings, columns, sizeof *host.footings);
    host.borders = calloc(filled + 1, sizeof *host.borders);
    host.stores = calloc(filled + 1, sizeof *host.stores);
    uint32_t *queue = calloc(filled + 1, sizeof *queue);
    ombro_status status =
        host.square_starts && host.beds && host.footings && host.borders && host.stores && queue
            ? OMBRO_OK
            : FAIL_MEMORY(error);
    if (status == OMBRO_OK) {

        place_drains(world, &host);
        status = has_ponds ? place_ponds(world, &host, queue, error) : OMBRO_OK;
    }
    free(host.square_starts);
    free(host.beds);
    free(host.footings);
    free(host.borders);
    free(host.stores);
    free(queue);
    return status;
}
