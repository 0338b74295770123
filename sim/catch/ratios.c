/* From hits to ratios and their errors, by cell and by face. Drops are independent, so a class's
 * hits in any area are binomial. */
#include "sim/base/json.h"
#include "sim/catch/map.h"

/* The target holds for this share of a face's judged area, if that is at least so many cells. A
 * sliver is judged as if it had the last share of a cell. */
static const double held_share = 0.95, least_judged_cells = 4, sliver_share = 0.25;

/* ---- Cells ---- */

static const uint64_t *hits_of(const ombro_catch *map, size_t cell)
{
    return map->ratios.hits + cell * (map->catching.class_count + 1);
}

static Estimate estimate_class(const ombro_catch *map, uint32_t index, uint64_t hits,
                               double area_m2)
{
    const float *size = map->catching.aims[index].size;
    const double drops =
                     (double)map->ratios.sheaves * map->now.classes[index].bundles * BUNDLE_DROPS,
                 each = (double)size[0] * size[1] / (drops * area_m2);
    return (Estimate){each * (double)hits, each * sqrt((double)hits * (1 - (double)hits / drops))};
}

static Estimate estimate_all(const ombro_catch *map, const uint64_t *hits, double area_m2)
{
    double ratio = 0, variance = 0;
    for (uint32_t i = 0; i < map->catching.class_count; i++) {
        const Estimate part = estimate_class(map, i, hits[i], area_m2);
        const double share = map->now.classes[i].water_share;
        ratio += share * part.ratio;
        variance += share * share * part.error * part.error;
    }
    return (Estimate){ratio, sqrt(variance)};
}

Estimate cell_estimate(const ombro_catch *map, size_t cell)
{
    return estimate_all(map, hits_of(map, cell), map_cells(map)[cell].area_m2);
}

Estimate size_estimate(const ombro_catch *map, size_t cell, uint32_t size_class)
{
    return estimate_class(map, size_class, hits_of(map, cell)[size_class],
                          map_cells(map)[cell].area_m2);
}

Vec3 cell_normal(const ombro_catch *map, size_t index)
{
    const MapCell *cell = &map_cells(map)[index];
    const double lead = (double)(int64_t)hits_of(map, index)[map->catching.class_count];
    double hits = 0;
    for (uint32_t i = 0; i < map->catching.class_count; i++)
        hits += (double)hits_of(map, index)[i];
    /* A sheet that is as wet on both sides must not face one way or the other by chance. */
    const bool is_clear = fabs(lead) == hits || lead * lead > 16 * hits;
    return v3_scale(cell->normal,
                    is_clear && lead * along_axis(cell->normal, cell->axis) < 0 ? -1 : 1);
}

/* Rounding lets a stray drop at a wall's foot count for the ground behind it. */
bool cell_is_open(const ombro_catch *map, size_t cell)
{
    return map_cells(map)[cell].is_open || cell_estimate(map, cell).ratio > 1e-3;
}

Facing cell_facing(const ombro_catch *map, size_t cell)
{
    const uint32_t axis = map_cells(map)[cell].axis;
    return (Facing)(2 * axis + (along_axis(cell_normal(map, cell), axis) < 0));
}

const char *facing_name(Facing facing)
{
    static const char *const names[FACINGS] = {"east", "west", "up", "down", "south", "north"};
    return names[facing];
}

double reference_rain(const ombro_catch *map, const char **name)
{
    *name = has_record(&map->rain) ? "depth_mm" : "rate_mm_h";
    return has_record(&map->rain) ? map->rain.sums.depth_mm : item_number(&map->now.own, RAIN_RATE);
}

/* ---- Faces ---- */

typedef struct Ranked {
    uint32_t face, cell;
    double error; /* relative; negative if the cell is not judged */
} Ranked;

static int order_ranked(const void *first, const void *second)
{
    const Ranked *a = first, *b = second;
    if (a->face != b->face)
        return a->face < b->face ? -1 : 1;
    return a->error != b->error ? (a->error < b->error ? -1 : 1)
                                : (a->cell > b->cell) - (a->cell < b->cell);
}

static double share_of_whole(const ombro_catch *map, size_t cell)
{
    return map_cells(map)[cell].area_m2 / (map->surfaces.cell_m * map->surfaces.cell_m);
}

static FaceSummary summarise(const ombro_catch *map, const Ranked *cells, size_t count)
{
    FaceSummary face = {
        .object = cells->face / FACINGS, .facing = cells->face % FACINGS, .cells = (uint32_t)count};
    uint64_t hits[MAX_CATCH_CLASSES] = {0};
    double judged = 0, passed = 0;
    for (size_t i = 0; i < count; i++) {
        const double share = share_of_whole(map, cells[i].cell);
        for (uint32_t k = 0; k < map->catching.class_count; k++)
            hits[k] += hits_of(map, cells[i].cell)[k];
        face.area_m2 += map_cells(map)[cells[i].cell].area_m2;
        face.most_ratio = fmax(face.most_ratio,
                               share >= sliver_share ? cell_estimate(map, cells[i].cell).ratio : 0);
        judged += cells[i].error >= 0 ? share : 0;
    }
    for (size_t i = 0; i < count && judged >= least_judged_cells && passed < held_share * judged;
         i++) {
        passed += cells[i].error >= 0 ? share_of_whole(map, cells[i].cell) : 0;
        face.cell_error = cells[i].error;
    }
    const Estimate whole = estimate_all(map, hits, face.area_m2);
    face.ratio = whole.ratio;
    face.error = whole.error;
    face.most_ratio = fmax(face.most_ratio, face.ratio);
    return face;
}

static ombro_status summarise_faces(ombro_catch *map, Ranked *ranked, ombro_error *error)
{
    Ratios *ratios = &map->ratios;
    size_t count = 0;
    for (uint32_t cell = 0; cell < map_cell_count(map); cell++) {
        const Estimate estimate = cell_estimate(map, cell);
        if (cell_is_open(map, cell))
            ranked[count++] = (Ranked){
                map_cells(map)[cell].object * (uint32_t)FACINGS + cell_facing(map, cell), cell,
                estimate.ratio < LEAST_JUDGED_RATIO
                    ? -1
                    : estimate.error / estimate.ratio *
                          sqrt(fmin(share_of_whole(map, cell) / sliver_share, 1))};
    }
    qsort(ranked, count, sizeof *ranked, order_ranked);
    ratios->faces.count = 0;
    ratios->worst_error = 0;
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && ranked[end].face == ranked[first].face;)
            end++;
        TRY(rows_reserve(&ratios->faces, 1, sizeof(FaceSummary), error));
        const FaceSummary face = summarise(map, ranked + first, end - first);
        ((FaceSummary *)ratios->faces.items)[ratios->faces.count++] = face;
        ratios->worst_error = fmax(ratios->worst_error, face.cell_error);
    }
    return OMBRO_OK;
}

ombro_status assess(ombro_catch *map, ombro_error *error)
{
    Ratios *ratios = &map->ratios;
    if (map->now.sheaves == 0)
        return FAIL(
            error, OMBRO_BAD_INPUT,
            "no drops have fallen on the map; call ombro_catch_begin and ombro_catch_refine first");
    if (ratios->sheaves == map->now.sheaves)
        return OMBRO_OK;
    free(ratios->hits);
    ratios->hits =
        world_fetch(map->world, map->catching.hits,
                    map_cell_count(map) * (map->catching.class_count + 1), sizeof *ratios->hits);
    ratios->sheaves = map->now.sheaves;
    ratios->stalled = map->catching.stalled;
    Ranked *ranked = malloc(map_cell_count(map) * sizeof *ranked);
    ombro_status status = ranked && ratios->hits ? map_status(map, error) : FAIL_MEMORY(error);
    status = status ? status : summarise_faces(map, ranked, error);
    free(ranked);
    ratios->sheaves = status == OMBRO_OK ? ratios->sheaves : 0;
    return status;
}

/* ---- The report ---- */

static json_t *report_faces(const ombro_catch *map)
{
    json_t *list = json_array();
    for (size_t i = 0; i < map->ratios.faces.count; i++) {
        const FaceSummary *face = (const FaceSummary *)map->ratios.faces.items + i;
        json_array_append_new(list, json_pack("{ss ss si sf sf sf sf sf}", "object",
                                              map_object_name(map, face->object), "facing",
                                              facing_name(face->facing), "cells", (int)face->cells,
                                              "area_m2", face->area_m2, "ratio", face->ratio,
                                              "error", face->error, "max_ratio", face->most_ratio,
                                              "cell_error", face->cell_error));
    }
    return list;
}

static json_t *report_sizes(const ombro_catch *map)
{
    json_t *list = json_array();
    for (const SizeClass *size = map->now.classes;
         size < map->now.classes + map->catching.class_count; size++)
        json_array_append_new(list, json_pack("{sf sf sf sf sf}", "min_mm", size->low_mm, "max_mm",
                                              size->high_mm, "mean_mm", size->mean_mm, "fall_m_s",
                                              size->fall_m_s, "water_share", size->water_share));
    return list;
}

ombro_status ombro_catch_report(ombro_catch *map, char **json, ombro_error *error)
{
    REQUIRE(map && json, error);
    TRY(assess(map, error));
    const CatchCase *now = &map->now;
    const ombro_world *world = map->world;
    const char *rain_name;
    const double rain = reference_rain(map, &rain_name);
    double wind_m_s[3];
    item_numbers(&now->own, WIND_VELOCITY, wind_m_s);
    json_t *objects = json_array();
    for (uint32_t i = 0; i < world->scenery.object_count + world->scenery.panes.count; i++)
        json_array_append_new(objects, json_string(map_object_name(map, i)));
    return json_finish(
        json_pack("{ss ss ss ss sI so sb sf sf sI sI sI sf sf sb sf so so so}", "case",
                  ombro_catch_case_name(map, now->index), "ombro_version", ombro_version(),
                  "backend", world->backend->name, "device", world->backend->device_name, "seed",
                  (json_int_t)world->sim.seed, "wind_m_s", json_vector(wind_m_s), "has_field",
                  now->sim.wind.field.nodes != NULL, rain_name, rain, "cell_m",
                  map->surfaces.cell_m, "cells", (json_int_t)map_cell_count(map), "drops",
                  (json_int_t)now->sheaves * map->catching.bundle_count * BUNDLE_DROPS,
                  "stalled_drops", (json_int_t)map->ratios.stalled, "target_error",
                  item_number(&now->own, CATCH_TARGET_ERROR), "cell_error", map->ratios.worst_error,
                  "is_done", now->is_done, "wall_s", now->wall_s, "objects", objects, "sizes",
                  report_sizes(map), "faces", report_faces(map)),
        json, error);
}
