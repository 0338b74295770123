/* Chooses the cells' sizes and the ticks, and makes the cells. */
#include "kernels/stages/ground/cells.h"
#include "sim/ground/patches.h"
#include "sim/world/weather_tables.h"

enum { MAX_CELLS = 1 << 26, MAX_CUBES_ALONG = (1 << 20) - 2, FEWEST_SQUARES_ALONG = 32 };

static const double usual_cell_m = 0.05, longest_tick_s = 0.05;

/* A tick is short enough for this speed to cross one column at most. */
static const double crossing_m_s = 3;

static const double bytes_per_column = 190, bytes_per_sheet = 350;

/* The default sizes follow the pool, so that one setting fits a world to a machine. */
static double usual_square_count(const Sim *sim)
{
    return fmax(4096, fmin((double)world_slots(sim), MOST_SLOTS_OF_RANK) / 50);
}

static double squares_along(float size_m, double cell_m)
{
    return fmax(1, round(size_m / cell_m));
}

static ombro_status check_room(ombro_world *world, Key key, double count, double bytes_each,
                               ombro_error *error)
{
    const Item *own = &world->scene->own;
    const double available = (double)world->backend->call->available_bytes(world->backend);
    TRY(world_status(world, error));
    if (count > MAX_CELLS)
        return REFUSE(error, own, key,
                      "is %g m, which makes %.3g cells, past the limit of %d; raise it",
                      item_number(own, key), count, MAX_CELLS);
    if (count * bytes_each > available)
        return REFUSE(error, own, key,
                      "is %g m, which needs %.1f GB, but only %.1f GB of memory are free on %s; "
                      "raise it, or lower sim.max_particles",
                      item_number(own, key), count * bytes_each / 1e9, available / 1e9,
                      world->backend->device_name);
    return OMBRO_OK;
}

static ombro_status plan_squares(ombro_world *world, ombro_error *error)
{
    Item *own = &world->scene->own;
    Sim *sim = &world->sim;
    const Vec3 size = v3_sub(sim->domain_m.max, sim->domain_m.min);
    if (!item_given(own, GROUND_CELL)) {
        double cell_m = usual_cell_m;
        for (int i = 0; i < 2 && max_f(size.x, size.z) < FEWEST_SQUARES_ALONG * cell_m; i++)
            cell_m /= 2;
        while (squares_along(size.x, cell_m) * squares_along(size.z, cell_m) >
               usual_square_count(sim))
            cell_m *= 2;
        TRY(item_set_numbers(own, GROUND_CELL, &cell_m, error));
    }
    const double cell_m = item_number(own, GROUND_CELL), count_x = squares_along(size.x, cell_m),
                 count_z = squares_along(size.z, cell_m);
    TRY(check_room(world, GROUND_CELL, count_x * count_z, bytes_per_column, error));
    Ground *ground = &sim->ground;
    ground->cell_m = (float)cell_m;
    ground->min_x_m = sim->domain_m.min.x;
    ground->min_z_m = sim->domain_m.min.z;
    ground->count_x = (uint32_t)count_x;
    ground->count_z = (uint32_t)count_z;

    const double steps = fmin(cell_m / crossing_m_s, longest_tick_s) / sim->step_s;
    ground->steps_per_tick = (uint32_t)fmax(floor(steps + 1e-6), 1);
    ground->ticks_per_step = (uint32_t)fmax(ceil(1 / steps - 1e-6), 1);
    ground->tick_s = (float)(sim->step_s * ground->steps_per_tick / ground->ticks_per_step);
    return OMBRO_OK;
}

static ombro_status plan_cubes(ombro_world *world, double area_m2, ombro_error *error)
{
    Item *own = &world->scene->own;
    Sim *sim = &world->sim;
    const Vec3 size = v3_sub(sim->closed_domain_m.max, sim->closed_domain_m.min);
    const double least_m = max_f(size.x, max_f(size.y, size.z)) / (double)MAX_CUBES_ALONG;
    if (!item_given(own, GROUND_PATCH)) {
        double side_m = 2 * item_number(own, GROUND_CELL);
        const double most =
            fmax(4 * usual_square_count(sim), sim->ground.count_x * sim->ground.count_z);
        while (area_m2 / (side_m * side_m) > most || side_m < least_m)
            side_m *= 2;
        TRY(item_set_numbers(own, GROUND_PATCH, &side_m, error));
    }
    const double side_m = item_number(own, GROUND_PATCH);
    if (side_m < least_m)
        return REFUSE(error, own, GROUND_PATCH,
                      "is %g m, under a millionth of the domain; raise it", side_m);
    TRY(check_room(world, GROUND_PATCH, area_m2 / (side_m * side_m), bytes_per_sheet, error));
    /* Off every round coordinate, so that no wall lies between two cubes. */
    const float shift_m = 0.381966f * (float)side_m;
    sim->ground.patch_m = (float)side_m;
    sim->ground.patch_min_m = box_grown(sim->closed_domain_m, shift_m).min;
    return OMBRO_OK;
}

/* A body's key has room for so many cubes each way. */
static const double most_carried_along = 1000;

static ombro_status plan_carried_cubes(ombro_world *world, ombro_error *error)
{
    Item *own = &world->scene->own;
    const double area_m2 = world->moving.area_m2;
    double least_m = 0;
    for (uint32_t link = 1; link < world->moving.moving.body_count; link++) {
        const Box box = world->moving.bodies[link].grid.bounds_m;
        const Vec3 size = v3_sub(box.max, box.min);
        least_m = fmax(least_m, fmax(largest_coordinate((Box){size, size}) / most_carried_along,
                                     largest_coordinate(box) * 1e-5));
    }
    if (!item_given(own, GROUND_CARRIED_PATCH)) {
        double side_m = fmin(usual_cell_m, item_number(own, GROUND_PATCH));
        while (area_m2 / (side_m * side_m) > 4 * usual_square_count(&world->sim) ||
               side_m < least_m)
            side_m *= 2;
        TRY(item_set_numbers(own, GROUND_CARRIED_PATCH, &side_m, error));
    }
    const double side_m = item_number(own, GROUND_CARRIED_PATCH);
    if (side_m < least_m)
        return REFUSE(error, own, GROUND_CARRIED_PATCH,
                      "is %g m, but the largest or farthest moving part needs %.3g m; raise it",
                      side_m, 1.005 * least_m);
    world->sim.ground.carried_m = (float)side_m;
    return check_room(world, GROUND_CARRIED_PATCH, area_m2 / (side_m * side_m), bytes_per_sheet,
                      error);
}

static ombro_status cut_sheets(ombro_world *world, Sheets *sheets, ombro_error *error)
{
    const Sim *sim = &world->sim;
    const size_t count = sim->grid.triangle_count;
    Triangle *triangles = world_fetch(world, sim->grid.triangles, count, sizeof *triangles);
    if (!triangles)
        return FAIL_MEMORY(error);

    ombro_status status =
        plan_cubes(world, area_inside_m2(triangles, count, sim->closed_domain_m), error);
    *sheets = (Sheets){.domain_m = sim->closed_domain_m,
                       .min_m = sim->ground.patch_min_m,
                       .side_m = sim->ground.patch_m};
    if (status == OMBRO_OK)
        status = sheets_cut(sheets, triangles, count, error);
    free(triangles);
    return status;
}

static ombro_status refuse_memory(ombro_world *world, ombro_error *error)
{
    TRY(world_status(world, error));
    if (!memory_ran_out(&world->memory))
        return OMBRO_OK;
    return REFUSE(error, &world->scene->own, GROUND_CELL,
                  "makes more cells than the memory of %s holds; raise it and ground.patch_m, or "
                  "lower sim.max_particles",
                  world->backend->device_name);
}

static ombro_status count_columns(ombro_world *world, ombro_error *error)
{
    Ground *ground = &world->sim.ground;
    ScanHead head = {0};
    ground->drips = allocate_scan(&world->memory, (size_t)ground->count_x * ground->count_z);
    TRY(refuse_memory(world, error));
    world_run(world, STAGE_COUNT_BEDS);
    world_copy(world, &head, ground->drips.head, sizeof head);
    ground->column_count = head.total;
    return check_room(world, GROUND_CELL, head.total, bytes_per_column, error);
}

static void allocate_cells(Memory *memory, Ground *ground)
{
    const size_t columns = ground->column_count, cells = ground->cell_count;
    ground->square_starts =
        memory_allocate(memory, (size_t)ground->count_x * ground->count_z + 1, sizeof(uint32_t));
    ground->beds = memory_allocate(memory, columns, sizeof *ground->beds);
    ground->borders = memory_allocate(memory, columns, sizeof *ground->borders);
    ground->currents = memory_allocate(memory, columns, sizeof *ground->currents);
    ground->last_currents = memory_allocate(memory, columns, sizeof *ground->currents);
    ground->patches = memory_allocate(memory, cells - columns, sizeof *ground->patches);
    ground->courses = memory_allocate(memory, cells - columns, sizeof *ground->courses);
    ground->carried =
        memory_allocate(memory, cells - ground->first_carried, sizeof *ground->carried);
    ground->footings = memory_allocate(memory, cells, sizeof *ground->footings);
    ground->strides = memory_allocate(memory, columns, SIDE_COUNT);
    ground->lips_m = memory_allocate(memory, cells, sizeof *ground->lips_m);
    ground->stores = memory_allocate(memory, cells, sizeof *ground->stores);
    ground->held = memory_allocate(memory, cells, sizeof *ground->held);
    ground->depths_m = memory_allocate(memory, cells, sizeof *ground->depths_m);
    ground->tick = memory_allocate(memory, 1, sizeof *ground->tick);
    ground->flowing = allocate_bits(memory, divide_up(ground->cell_count, CHUNK_BITS));
    ground->flowing_list = memory_allocate(memory, cells, sizeof *ground->flowing_list);
    ground->dripping = allocate_bits(memory, divide_up(ground->cell_count, CHUNK_BITS));
}

/* Faces that lie behind each other count once, and a sliver as a little more than it is. */
static float patch_area_m2(const Sheet *sheet, float side_m)
{
    const float whole_m2 =
        side_m * side_m / fabsf(along_axis(sheet->normal, dominant_axis(sheet->normal)));
    return clamp_f(sheet->area_m2, whole_m2 / 256, whole_m2);
}

static ombro_status upload_patches(ombro_world *world, Sheets *sheets, ombro_error *error)
{
    enum { BATCH = 1 << 16 };
    Ground *ground = &world->sim.ground;
    struct {
        WetPatch patches[BATCH];
        Course courses[BATCH];
        Footing footings[BATCH];
        Vec3 inner_m[BATCH];
        CarriedPatch carried[BATCH];
    } *batch = malloc(sizeof *batch);
    if (!batch)
        return FAIL_MEMORY(error);
    const uint32_t count = ground->cell_count - ground->column_count;
    for (uint32_t first = 0; first < count; first += BATCH) {
        const size_t size = min_u(BATCH, count - first);
        size_t carried = 0;
        for (size_t i = 0; i < size; i++) {
            const Sheet *sheet = (const Sheet *)sheets->rows.items + (first + i) / 2;
            batch->patches[i] = (WetPatch){sheet->link ? sheet->ends_m[1 - i % 2] : sheet->point_m,
                                           v3_scale(sheet->normal, i % 2 ? -1 : 1)};
            batch->courses[i] = (Course){
                .area_m2 = patch_area_m2(sheet, sheet->link ? ground->carried_m : ground->patch_m),
                .outlet = NO_CELL};
            if (sheet->link)
                batch->carried[carried++] = (CarriedPatch){.body = sheet->link};
            batch->inner_m[i] = sheet->ends_m[i % 2];
            batch->footings[i] = (Footing){sheet->material, NO_DRAIN, 0};
        }
        world_copy(world, ground->patches + first, batch->patches, size * sizeof(WetPatch));
        world_copy(world, ground->lips_m + ground->column_count + first, batch->inner_m,
                   size * sizeof(Vec3));
        world_copy(world, ground->courses + first, batch->courses, size * sizeof(Course));
        world_copy(world, ground->footings + ground->column_count + first, batch->footings,
                   size * sizeof(Footing));
        if (carried > 0)
            world_copy(world,
                       ground->carried +
                           (ground->column_count + first + size - carried - ground->first_carried),
                       batch->carried, carried * sizeof(CarriedPatch));
    }
    free(batch);
    for (uint32_t i = 0; i <= sheets->mask; i++)
        sheets->table[i].cell += (int)ground->column_count;
    ground->patch_mask = sheets->mask;
    ground->patch_table = memory_upload(&world->memory, sheets->table, (size_t)sheets->mask + 1,
                                        sizeof *sheets->table);
    return refuse_memory(world, error);
}

static ombro_status make_cells(ombro_world *world, Sheets *sheets, ombro_error *error)
{
    Ground *ground = &world->sim.ground;
    Backend *backend = world->backend;
    const Sim *sim = &world->sim;
    TRY(cut_sheets(world, sheets, error));
    const size_t still_count = sheets->rows.count;
    if (sim->moving) {
        TRY(plan_carried_cubes(world, error));
        TRY(sheets_cut_carried(sheets, world, error));
    }
    if (sheets->rows.count == 0)
        return OMBRO_OK;
    TRY(check_room(world, GROUND_PATCH, (double)sheets->rows.count, bytes_per_sheet, error));
    TRY(count_columns(world, error));
    ground->cell_count = ground->column_count + 2 * (uint32_t)sheets->rows.count;
    ground->first_carried = ground->column_count + 2 * (uint32_t)still_count;
    allocate_cells(&world->memory, ground);
    TRY(refuse_memory(world, error));
    TRY(upload_patches(world, sheets, error));
    RUN(STAGE_LAY_BEDS, STAGE_SURFACE_PATCHES, STAGE_PROBE_BORDERS, STAGE_DRAIN_PITS,
        STAGE_JOIN_COLUMNS, STAGE_CHART_COURSES, STAGE_FOLLOW_FALLS, STAGE_PLACE_LIPS);
    if (sim->moving)
        RUN(STAGE_SURFACE_CARRIED, STAGE_CHART_CARRIED);
    release_scan(&world->memory, ground->drips);
    ground->drips = allocate_scan(&world->memory, ground->cell_count);
    TRY(ground_place_waters(world, error));
    return refuse_memory(world, error);
}

ombro_status ground_start(ombro_world *world, ombro_error *error)
{
    if (item_number(&world->scene->own, GROUND_WATER) == 0 || !has_surfaces(&world->sim))
        return OMBRO_OK;
    TRY(plan_squares(world, error));
    Sheets sheets = {0};
    const ombro_status status = make_cells(world, &sheets, error);
    sheets_free(&sheets);
    return status;
}

void ground_set_air(ombro_world *world)
{
    const Wind *wind = &world->sim.wind;
    const float wind_m_s =
        v3_length(v3(wind->mean_m_s.x, 0, wind->mean_m_s.z)) * wind_share(wind, wind->ground_m + 2);
    world->sim.ground.evaporation_m_s = evaporation_m_s(
        air_of(&world->scene->own), (float)item_number(&world->scene->own, AIR_HUMIDITY), wind_m_s);
    world->sim_changed = true;
}
