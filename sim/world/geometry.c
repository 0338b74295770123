/* Gives the back end what drops can meet. */
#include "sim/grid/collision.h"

#include "sim/base/clock.h"
#include "sim/world/disdrometers.h"

#include <stdlib.h>

static Vec3 narrow(const double vector[3])
{
    return v3((float)vector[0], (float)vector[1], (float)vector[2]);
}

/* Where no water is kept on surfaces, objects count as wet and panes as dry. */
static ombro_status upload_surfaces(ombro_world *world, ombro_error *error)
{
    const Scenery *scenery = &world->scenery;
    const List *objects = &world->scene->lists[IN_OBJECTS];
    const bool has_water = item_number(&world->scene->own, GROUND_WATER) != 0;
    const size_t count = objects->count + scenery->panes.count;
    uint8_t *wetness = malloc(count + 1);
    Film *films = calloc(scenery->material_count, sizeof *films);
    const bool has_room = wetness && films;
    for (size_t i = 0; has_room && i < count; i++) {
        const bool is_object = i < objects->count;
        if (is_object && item_given(&objects->items[i], OBJECT_WET))
            wetness[i] = item_number(&objects->items[i], OBJECT_WET) != 0 ? WET : DRY;
        else
            wetness[i] = has_water ? AS_IT_LIES : is_object ? WET : DRY;
    }
    for (size_t i = 0; has_room && i < scenery->material_count; i++)
        films[i] = film_on(scenery->materials[i]);
    if (has_room) {
        world->sim.wetness = memory_upload(&world->memory, wetness, count, 1);
        world->sim.ground.films =
            memory_upload(&world->memory, films, scenery->material_count, sizeof *films);
    }
    free(wetness);
    free(films);
    return has_room ? OMBRO_OK : FAIL_MEMORY(error);
}

enum { ALL_GAUGES = MAX_GAUGES + MAX_DISDROMETERS };

/* Also gives each gauge as two triangles, for the clearance map. */
static void upload_gauges(ombro_world *world, Triangle triangles[2 * ALL_GAUGES])
{
    const size_t count = gauge_count(world->scene);
    Gauge gauges[ALL_GAUGES];
    for (size_t i = 0; i < count; i++) {
        const Rectangle rectangle = gauge_rectangle(world->scene, i);
        gauges[i] = (Gauge){world_local_point(world, rectangle.center),
                            narrow(rectangle.normal),
                            narrow(rectangle.across),
                            narrow(rectangle.up),
                            (float)rectangle.half_size[0],
                            (float)rectangle.half_size[1],
                            item_number(gauge_item(world->scene, i), DISDROMETER_SPLASH) != 0};
        Vec3 corners[4];
        for (int corner = 0; corner < 4; corner++)
            corners[corner] = world_local_point(world, rectangle.outline.corners[corner]);
        triangles[2 * i] = (Triangle){corners[0], corners[1], corners[2], 0, 0};
        triangles[2 * i + 1] = (Triangle){corners[0], corners[2], corners[3], 0, 0};
    }
    world->sim.gauge_count = (uint32_t)count;
    world->sim.gauges = memory_upload(&world->memory, gauges, count, sizeof *gauges);
    disdrometers_start(world);
}

enum { BOX_TRIANGLES = 12 };

/* The clearance map holds a detail box's faces too, so that drops which cross them are suspects. */
static void outline_box(Box box, Triangle triangles[BOX_TRIANGLES])
{
    static const int faces[6][4] = {{0, 1, 3, 2}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                    {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 3, 7, 5}};
    Vec3 corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = box_corner(box, i);
    for (int i = 0; i < BOX_TRIANGLES; i++) {
        const int *face = faces[i / 2];
        triangles[i] =
            (Triangle){corners[face[0]], corners[face[1 + i % 2]], corners[face[2 + i % 2]], 0, 0};
    }
}

static ombro_status build_and_upload(ombro_world *world, HostGrid *host, HostClearance *clearance,
                                     ombro_error *error)
{
    Sim *sim = &world->sim;
    Memory *memory = &world->memory;
    const Item *own = &world->scene->own;
    Triangle watched[2 * ALL_GAUGES + BOX_TRIANGLES * MAX_DETAILS];
    ombro_error cause;
    TRY(upload_surfaces(world, error));
    upload_gauges(world, watched);
    size_t watched_count = 2 * (size_t)sim->gauge_count;
    for (uint32_t i = 0; i < sim->detail.box_count; i++, watched_count += BOX_TRIANGLES)
        outline_box(sim->detail.boxes_m[i], watched + watched_count);
    TRY(collect_triangles(&world->scenery, world->origin_m, sim->domain_m,
                          has_drops_outside(world->scene), host, error));
    const double pieces = item_number(own, SIM_TRIANGLE_PIECES);
    if (pieces > 1 && pieces * host->grid.triangle_count > MAX_TRIANGLES)
        return REFUSE(error, own, SIM_TRIANGLE_PIECES,
                      "takes the scene past the limit of %d triangles; lower it", MAX_TRIANGLES);
    TRY(cut_triangles(host, host->chart_count, (uint32_t)pieces, error));
    const double started_s = clock_s();
    const ombro_status status =
        grid_build(host, sim->domain_m, (float)item_number(own, SIM_GRID_CELL),
                   world->backend->threads, &cause);
    if (status != OMBRO_OK)
        return status == OMBRO_BAD_INPUT ? REFUSE(error, own, SIM_GRID_CELL, "%s", cause.message)
                                         : FAIL_MEMORY(error);
    TRY(clearance_build(&host->grid, watched, watched_count, sim->domain_m, world->backend->threads,
                        clearance, error));

    sim->grid = host->grid;
    world->grid_nodes = host->node_count;
    world->grid_cells = host->cell_count;
    sim->grid.triangles =
        memory_upload(memory, host->grid.triangles, host->grid.triangle_count, sizeof(Triangle));
    sim->grid.planes =
        memory_upload(memory, host->grid.planes, host->grid.triangle_count, sizeof(TrianglePlane));
    sim->grid.nodes = memory_upload(memory, host->grid.nodes, host->node_count, sizeof(GridNode));
    sim->grid.cells = memory_upload(memory, host->grid.cells, host->cell_count, sizeof(GridCell));
    sim->grid.members =
        memory_upload(memory, host->grid.members, host->member_count, sizeof(GridMember));
    sim->glass.first_object = world->scenery.object_count;
    sim->glass.triangle_count = host->chart_count;
    size_t charts;
    TRY(moving_start(world, host, &charts, error));
    if (charts > 0)
        sim->glass.chart_triangles =
            memory_upload(memory, host->charts, charts, sizeof(ChartTriangle));
    sim->clearance = clearance->map;
    sim->clearance.entries =
        memory_upload(memory, clearance->map.entries, clearance->entry_count, sizeof(Headroom));
    if (sim->moving)
        sim->stamped =
            memory_upload(memory, clearance->map.entries, clearance->entry_count, sizeof(Headroom));
    TRY(world_status(world, error));
    if (memory_ran_out(memory))
        return FAIL(error, OMBRO_NO_MEMORY,
                    "%u triangles do not fit in the memory of %s; simplify the objects, or raise "
                    "sim.grid_cell_m",
                    host->grid.triangle_count, world->backend->device_name);
    world->grid_wall_s = clock_s() - started_s;
    return glass_lay_faces(world, host, error);
}

ombro_status world_build_geometry(ombro_world *world, ombro_error *error)
{
    HostGrid grid = {0};
    HostClearance clearance = {0};
    const ombro_status status = build_and_upload(world, &grid, &clearance, error);
    grid_free(&grid);
    clearance_free(&clearance);
    return status;
}
