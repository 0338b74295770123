/* The ground's part of the report. */
#include "kernels/stages/ground/query.h"
#include "sim/world/totals.h"

json_t *report_ground(const ombro_world *world)
{
    const Ground *ground = &world->sim.ground;
    const Item *own = &world->scene->own;
    const double cell_m = has_cells(&world->sim) ? item_number(own, GROUND_CELL) : 0;
    Water drained = 0;
    for (uint32_t i = 0; i < ground->drain_count; i++)
        drained += total_of(world, ground->first_drain_counter + i);
    return json_pack(
        "{sI sI sf sf sf sf sf sf sf sf sf sf sf sf sf sI sf}", "columns",
        (json_int_t)ground->column_count, "patches",
        (json_int_t)(ground->cell_count - ground->column_count), "cell_m", cell_m, "patch_m",
        has_cells(&world->sim) ? item_number(own, GROUND_PATCH) : 0, "dt_s",
        has_cells(&world->sim) ? world->sim.step_s * ground->steps_per_tick / ground->ticks_per_step
                               : 0,
        "columns_m3", cubic_metres(found_in_halves(world, AUDIT_COLUMN_WATER)), "patches_m3",
        cubic_metres(found_in_halves(world, AUDIT_PATCH_WATER)), "hanging_m3",
        cubic_metres(found_in_halves(world, AUDIT_HANGING_WATER)), "pores_m3",
        cubic_metres(found_in_halves(world, AUDIT_SOAKED_WATER)), "sunk_m3",
        cubic_metres(total_of(world, WATER_SUNK)), "dripped_m3",
        cubic_metres(total_of(world, WATER_SHED)), "drained_m3", cubic_metres(drained),
        "ran_out_m3", cubic_metres(total_of(world, WATER_RAN_OUT)), "wet_m2",
        1e-6 * (double)found(world, AUDIT_WET_MM2), "puddles_m2",
        (double)found(world, AUDIT_PUDDLE_COLUMNS) * cell_m * cell_m, "impacts_unplaced",
        count_of(world, IMPACTS_UNPLACED), "spin_up_wall_s", world->ground.spin_up_wall_s);
}

json_t *report_drains(const ombro_world *world)
{
    const List *list = &world->scene->lists[IN_DRAINS];
    const double time_s = ombro_world_time_s(world);
    json_t *drains = json_object();
    for (uint32_t i = 0; i < list->count; i++) {
        const double water_m3 =
            cubic_metres(total_of(world, world->sim.ground.first_drain_counter + i));
        json_object_set_new(drains, list->items[i].name,
                            json_pack("{sf sf}", "water_m3", water_m3, "rate_l_s",
                                      time_s > 0 ? 1e3 * water_m3 / time_s : 0));
    }
    return drains;
}
