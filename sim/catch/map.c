/* Makes a map: its world, its region and its cells. */
#include "sim/catch/map.h"

#include "sim/scene/winds.h"

/* A default cell is a round size, of which the objects span about so many. */
static const double cells_across = 60;

ombro_status map_status(ombro_catch *map, ombro_error *error)
{
    TRY(world_status(map->world, error));
    return memory_ran_out(&map->world->memory)
               ? FAIL(error, OMBRO_NO_MEMORY,
                      "the map does not fit in the memory of %s; raise catch.cell_m",
                      map->world->backend->device_name)
               : OMBRO_OK;
}

void map_run(ombro_catch *map, Sim sim, Stage stage, uint32_t count)
{
    Backend *backend = map->world->backend;
    sim.query = (Query){.catching = map->device_catching, .row_count = count};
    sim.likely_slots = count;
    world_copy(map->world, map->device_catching, &map->catching, sizeof map->catching);
    backend->call->run(backend, &sim, stage);
    world_copy(map->world, &map->catching, map->device_catching, sizeof map->catching);
}

const char *map_object_name(const ombro_catch *map, uint32_t object)
{
    const List *objects = &map->world->scene->lists[IN_OBJECTS];
    return object < objects->count ? objects->items[object].name
                                   : map->world->scenery.panes.items[object - objects->count].name;
}

/* ---- The world ---- */

/* Glass in a model stays a part of its object. */
static ombro_status keep_only_geometry(ombro_scene *scene, ombro_error *error)
{
    static const char *const settings[][2] = {
        {"rain.rate_mm_h", "0"},       {"splash.model", "none"},       {"ground.water", "false"},
        {"sim.max_particles", "1000"}, {"sim.spin_up_s", "0"},         {"sim.detail_share", "0"},
        {"glass.max_drops", "100"},    {"glass.max_particles", "0"},   {"domain.outside", "haze"},
        {"sim.motion", "false"},       {"collisions.enabled", "false"}};
    static const Section lists[] = {IN_GAUGES, IN_DISDROMETERS, IN_DRAINS,
                                    IN_PONDS,  IN_DETAILS,      IN_RESOLVED_DROPS};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        TRY(ombro_scene_set(scene, settings[i][0], settings[i][1], error));
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        scene_clear_list(scene, lists[i]);
    for (Key key = RAIN_RECORD; key <= WIND_TURBULENCE; key++)
        TRY(item_set(&scene->own, key, "null", NULL, NULL, error));
    const List *objects = &scene->lists[IN_OBJECTS], *panes = &scene->lists[IN_PANES];
    for (Item *object = objects->items; object < objects->items + objects->count; object++) {
        size_t pane = 0;
        while (pane < panes->count &&
               strcmp(item_text(&panes->items[pane], PANE_OBJECT), object->name) != 0)
            pane++;
        if (pane == panes->count)
            TRY(item_set(object, OBJECT_PANES, "false", NULL, NULL, error));
    }
    return OMBRO_OK;
}

static ombro_status make_world(ombro_catch *map, const ombro_world_options *options,
                               ombro_error *error)
{
    ombro_scene *bare;
    TRY(scene_copy(map->scene, &bare, error));
    ombro_status status = keep_only_geometry(bare, error);
    status = status ? status : ombro_world_create(bare, options, &map->world, error);
    ombro_scene_destroy(bare);
    TRY(status);
    for (size_t i = 0; i < map->world->notes.count; i++)
        notes_add(&map->notes, "%s", map->world->notes.lines[i]);
    if (item_number(&map->scene->own, COLLISIONS_ENABLED) != 0)
        notes_add(&map->notes,
                  "collisions.enabled has no effect on a map, which follows each drop by itself");
    /* The ground that a saved scene has must not follow the domain as that grows. */
    const List *objects = &map->world->scene->lists[IN_OBJECTS];
    static const Key keys[] = {DOMAIN_MIN, DOMAIN_MAX, WIND_GROUND, OBJECT_POSITION, OBJECT_SIZE};
    double numbers[3];
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const bool is_own = section_of(keys[i]) == IN_SCENE;
        for (size_t k = 0; k < (is_own ? 1 : objects->count); k++) {
            const Item *resolved = is_own ? &map->world->scene->own : &objects->items[k];
            if (item_given(resolved, keys[i]) && item_numbers(resolved, keys[i], numbers))
                TRY(item_set_numbers(is_own ? &map->scene->own
                                            : &map->scene->lists[IN_OBJECTS].items[k],
                                     keys[i], numbers, error));
        }
    }
    return OMBRO_OK;
}

/* One domain serves all cases, so that a saved scene gives the same maps. The wind that it leaves
 * out moves a ratio by about a third of its share. */
static ombro_status check_cases(ombro_catch *map, const bool is_given[2], ombro_error *error)
{
    SizeClass classes[MAX_CATCH_CLASSES];
    uint32_t class_count;
    for (size_t i = case_count(map->scene); i-- > 0;) {
        Item own;
        ombro_status status = prepare_case(map, i, &own, error);
        status = status ? status : classify_sizes(map, &own, classes, &class_count, error);
        if (status == OMBRO_OK && case_field(map, &own))
            status = fit_domain_to_wind(map->scene, &own, &map->field,
                                        item_number(&own, CATCH_TARGET_ERROR) / 2, is_given, error);
        item_free(&own);
        TRY(status);
    }
    return OMBRO_OK;
}

/* ---- The region ---- */

/* By object, and then by pane. For free(). */
static bool *list_mapped(const ombro_world *world)
{
    const List *objects = &world->scene->lists[IN_OBJECTS];
    const Panes *panes = &world->scenery.panes;
    bool *is_mapped = calloc(objects->count + panes->count + 1, sizeof *is_mapped);
    for (size_t i = 0; is_mapped && i < objects->count; i++)
        is_mapped[i] = item_number(&objects->items[i], OBJECT_CATCH) != 0;
    for (size_t i = 0; is_mapped && i < panes->count; i++) {
        const Pane *pane = &panes->items[i];
        is_mapped[objects->count + i] = pane->camera == NOT_ATTACHED &&
                                        (pane->object == NOT_ATTACHED || is_mapped[pane->object]);
    }
    return is_mapped;
}

/* The mapped objects within the domain, and apart from them the ground, which passes it all round.
 */
static void find_subject(const ombro_catch *map, const bool *is_mapped, Bounds *subject,
                         Bounds *ground)
{
    const Scenery *scenery = &map->world->scenery;
    const Bounds domain = scene_domain(map->world->scene);
    *subject = *ground = bounds_empty();
    for (uint32_t i = 0; i < scenery->object_count + scenery->panes.count; i++) {
        Bounds bounds = i < scenery->object_count ? scenery->objects[i].bounds : bounds_empty();
        if (i >= scenery->object_count)
            pane_extend_bounds(&scenery->panes.items[i - scenery->object_count], &bounds);
        const bool is_ground =
            i < scenery->object_count &&
            strcmp(item_text(&map->scene->lists[IN_OBJECTS].items[i], OBJECT_SHAPE), "plane") ==
                0 &&
            bounds.min[0] < domain.min[0] && bounds.max[0] > domain.max[0] &&
            bounds.min[2] < domain.min[2] && bounds.max[2] > domain.max[2];
        bool is_inside = is_mapped[i];
        for (int axis = 0; axis < 3; axis++) {
            bounds.min[axis] = fmax(bounds.min[axis], domain.min[axis]);
            bounds.max[axis] = fmin(bounds.max[axis], domain.max[axis]);
            is_inside &= bounds.min[axis] <= bounds.max[axis];
        }
        if (is_inside) {
            bounds_include(is_ground ? ground : subject, bounds.min);
            bounds_include(is_ground ? ground : subject, bounds.max);
        }
    }
}

static double round_size(double least_m)
{
    static const double steps[] = {1, 2, 2.5, 5};
    for (int i = 4;; i++) {
        double size_m = steps[i % 4];
        for (int power = 0; power < i / 4; power++)
            size_m *= 10;
        if (size_m / 1e5 * 1.4 >= least_m || i == 32)
            return size_m / 1e5;
    }
}

/* Ground is mapped half the objects' height around them, in whole cells, so that the lattice still
 * starts at their corner. */
static ombro_status resolve_region(ombro_catch *map, const bool *is_mapped, ombro_error *error)
{
    Item *own = &map->scene->own;
    Bounds region, ground;
    find_subject(map, is_mapped, &region, &ground);
    const bool has_both = !bounds_is_empty(&region) && !bounds_is_empty(&ground);
    region = bounds_is_empty(&region) ? ground : region;
    if (bounds_is_empty(&region))
        return FAIL(
            error, OMBRO_BAD_INPUT,
            "the scene has no surface to map in its domain; give a model, or a scene with objects");
    const Vec3d size = d3_sub(d3_from_array(region.max), d3_from_array(region.min));
    const double side_m = fmax(size.y, fmax(size.x, size.z)),
                 cell_m = item_given(own, CATCH_CELL) ? item_number(own, CATCH_CELL)
                                                      : round_size(side_m / cells_across),
                 margin_m = fmax(size.y / 2, side_m / 8);
    for (int axis = 0; axis < 3; axis++) {
        if (has_both) {
            const double cells = axis == 1 ? INFINITY : ceil(margin_m / cell_m);
            region.min[axis] -=
                cell_m * fmax(fmin(cells, (axis == 1 ? ceil : floor)(
                                              (region.min[axis] - ground.min[axis]) / cell_m -
                                              (axis == 1 ? 1e-6 : -1e-6))),
                              0);
            region.max[axis] =
                fmax(region.max[axis], fmin(region.max[axis] + cell_m * cells, ground.max[axis]));
        }
        region.max[axis] = fmax(region.max[axis], region.min[axis] + 2e-3);
    }
    TRY(item_set_numbers(own, CATCH_CELL, &cell_m, error));
    if (!item_given(own, CATCH_MIN))
        TRY(item_set_numbers(own, CATCH_MIN, region.min, error));
    if (!item_given(own, CATCH_MAX))
        TRY(item_set_numbers(own, CATCH_MAX, region.max, error));
    return scene_check(map->scene, error);
}

/* ---- The cells ---- */

static ombro_status refuse_cells(const ombro_catch *map, double cells, double along,
                                 ombro_error *error)
{
    const double cell_m = map->surfaces.cell_m;
    return REFUSE(error, &map->scene->own, CATCH_CELL,
                  "is %g m, which makes about %.3g cells and %.0f in a row, past the limits of %d "
                  "and %d; raise it to %g, or map less "
                  "with catch.min_m and catch.max_m",
                  cell_m, cells, along, MAX_CELLS, MAX_CELLS_ALONG,
                  round_size(1.5 * cell_m *
                             fmax(fmax(sqrt(cells / MAX_CELLS), along / MAX_CELLS_ALONG), 1.2)));
}

static ombro_status make_cells(ombro_catch *map, const bool *is_mapped, ombro_error *error)
{
    ombro_world *world = map->world;
    Surfaces *surfaces = &map->surfaces;
    const Bounds domain = scene_domain(world->scene);
    Bounds region;
    TRY(resolve_region(map, is_mapped, error));
    item_numbers(&map->scene->own, CATCH_MIN, region.min);
    item_numbers(&map->scene->own, CATCH_MAX, region.max);
    const double cell_m = surfaces->cell_m = item_number(&map->scene->own, CATCH_CELL);
    for (int axis = 0; axis < 3; axis++) {
        region.min[axis] += cell_m * fmax(floor((domain.min[axis] - region.min[axis]) / cell_m), 0);
        region.max[axis] = fmin(region.max[axis], domain.max[axis]);
    }
    surfaces->region_m =
        (Box){world_local_point(world, region.min), world_local_point(world, region.max)};
    surfaces->slack_m = fmax(1e-4 * cell_m, 0x1p-19 * largest_coordinate(surfaces->region_m));
    surfaces->triangle_count = world->sim.grid.triangle_count;
    surfaces->triangles =
        world_fetch(world, world->sim.grid.triangles, surfaces->triangle_count, sizeof(Triangle));
    if (!surfaces->triangles)
        return FAIL_MEMORY(error);
    TRY(world_status(world, error));
    const Vec3 size = v3_sub(surfaces->region_m.max, surfaces->region_m.min);
    const double cells = mapped_area_m2(surfaces, is_mapped) / (cell_m * cell_m),
                 along = max_f(size.x, max_f(size.y, size.z)) / cell_m;
    if (cells > MAX_CELLS || along > MAX_CELLS_ALONG)
        return refuse_cells(map, cells, along, error);
    TRY(cut_pieces(surfaces, is_mapped, error));
    if (surfaces->pieces.count == MAX_PIECES)
        return REFUSE(
            error, &map->scene->own, CATCH_CELL,
            "cuts the triangles into more than the limit of %d pieces; raise it, or map less",
            MAX_PIECES);
    if (surfaces->pieces.count == 0)
        return REFUSE(
            error, &map->scene->own, CATCH_MIN,
            "and catch.max_m hold no surface to map within the domain; move them, or remove them");
    return join_pieces(surfaces, error);
}

static ombro_status upload_cells(ombro_catch *map, ombro_error *error)
{
    const Surfaces *surfaces = &map->surfaces;
    const Piece *pieces = surfaces->pieces.items;
    Memory *memory = &map->world->memory;
    PieceKey *keys = malloc(surfaces->pieces.count * sizeof *keys);
    if (!keys)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < surfaces->pieces.count; i++)
        keys[i] = (PieceKey){pieces[i].key, pieces[i].cell};
    map->catching =
        (Catching){.region_m = surfaces->region_m,
                   .cells_per_m = (float)(1 / surfaces->cell_m),
                   .slack_m = (float)surfaces->slack_m,
                   .triangles = memory_upload(memory, surfaces->cuts, surfaces->triangle_count,
                                              sizeof(CutTriangle)),
                   .pieces = memory_upload(memory, keys, surfaces->pieces.count, sizeof *keys)};
    map->device_catching = memory_allocate(memory, 1, sizeof(Catching));
    free(keys);
    return map_status(map, error);
}

static ombro_status sound_cells(ombro_catch *map, Sounding *soundings, ombro_error *error)
{
    const Surfaces *surfaces = &map->surfaces;
    MapCell *cells = surfaces->cells.items;
    const size_t count = map_cell_count(map);
    for (size_t i = 0; i < count; i++) {
        const Piece *piece = (const Piece *)surfaces->pieces.items + cells[i].largest_piece;
        const Polygon polygon = piece_polygon(surfaces, piece);
        soundings[i] = (Sounding){v3_from_d3(polygon_middle(&polygon)),
                                  v3_from_d3(piece_normal(surfaces, piece)), false};
    }
    map->catching.soundings =
        memory_upload(&map->world->memory, soundings, count, sizeof *soundings);
    TRY(map_status(map, error));
    map_run(map, map->world->sim, STAGE_SOUND_CELLS, (uint32_t)count);
    world_copy(map->world, soundings, map->catching.soundings, count * sizeof *soundings);
    memory_release(&map->world->memory, map->catching.soundings);
    for (size_t i = 0; i < count; i++) {
        cells[i].is_open = soundings[i].is_open;
        cells[i].normal =
            v3_scale(cells[i].normal, along_axis(soundings[i].normal, cells[i].axis) < 0 ? -1 : 1);
    }
    return map_status(map, error);
}

/* ---- The whole ---- */

static ombro_status build(ombro_catch *map, const ombro_scene *scene,
                          const ombro_world_options *options, ombro_error *error)
{
    TRY(scene_copy(scene, &map->scene, error));
    Item *own = &map->scene->own;
    const bool is_given[2] = {item_given(own, DOMAIN_MIN), item_given(own, DOMAIN_MAX)};
    TRY(scene_check(map->scene, error));
    scene_note_unread(map->scene, &map->notes);
    if (item_given(own, RAIN_RECORD)) {
        TRY(measured_rain_load(own, &map->rain, &map->notes, error));
        TRY(measured_rain_admit(own, &map->rain, &map->notes, error));
    }
    TRY(make_world(map, options, error));
    TRY(world_refuse_shared(map->world, "map catch ratios", "those follow drops of their own",
                            error));
    TRY(choose_coordinates(map, error));
    bool *is_mapped = list_mapped(map->world);
    ombro_status status = is_mapped ? make_cells(map, is_mapped, error) : FAIL_MEMORY(error);
    free(is_mapped);
    TRY(status);
    TRY(check_cases(map, is_given, error));
    TRY(upload_cells(map, error));
    Sounding *soundings = malloc(map_cell_count(map) * sizeof *soundings);
    status = soundings ? sound_cells(map, soundings, error) : FAIL_MEMORY(error);
    free(soundings);
    return status;
}

ombro_status ombro_catch_create(const ombro_scene *scene, const ombro_world_options *options,
                                ombro_catch **map, ombro_error *error)
{
    REQUIRE(scene && map, error);
    ombro_catch *made = calloc(1, sizeof *made);
    const ombro_status status = made ? build(made, scene, options, error) : FAIL_MEMORY(error);
    *map = status == OMBRO_OK ? made : NULL;
    if (status != OMBRO_OK)
        ombro_catch_destroy(made);
    return status;
}

void ombro_catch_destroy(ombro_catch *map)
{
    if (!map)
        return;
    ombro_world_destroy(map->world);
    ombro_scene_destroy(map->scene);
    notes_free(&map->notes);
    record_free(&map->rain.record);
    free(map->field.nodes);
    free(map->field_path);
    surfaces_free(&map->surfaces);
    item_free(&map->now.own);
    free(map->ratios.hits);
    free(map->ratios.faces.items);
    free(map);
}

const ombro_scene *ombro_catch_scene(const ombro_catch *map)
{
    return map ? map->scene : NULL;
}

const char *ombro_catch_note(const ombro_catch *map, size_t index)
{
    return map && index < map->notes.count ? map->notes.lines[index] : NULL;
}
