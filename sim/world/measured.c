/* How a world follows its rain record and its wind field. */
#include "sim/scene/winds.h"
#include "sim/world/world.h"

#include <stdlib.h>

static ombro_status enter_spell(ombro_world *world, const Spell *spell, ombro_error *error)
{
    world->spell = spell;
    return item_set_numbers(&world->scene->own, RAIN_RATE,
                            (double[]){spell ? spell_rate_mm_h(spell) : 0}, error);
}

ombro_status world_find_spell(ombro_world *world, ombro_error *error)
{
    const MeasuredRain *rain = &world->scenery.rain;
    return has_record(rain)
               ? enter_spell(world, measured_spell_at(rain, world->steps, world->sim.step_s), error)
               : OMBRO_OK;
}

/* Grows with the number of drops in the air, of which a disdrometer's drizzle may have more than
 * its downpour. */
static double density_of(const ombro_world *world, const Spell *spell)
{
    const MeasuredSizes sizes = measured_sizes(&world->scenery.rain, spell);
    if (!sizes.classes)
        return spell_rate_mm_h(spell);
    double drops_s_m3 = 0;
    for (int i = 0; i < sizes.classes->count; i++) {
        if (sizes.spectrum->drops_per_m2[i] == 0)
            continue;
        const uint32_t volume_pl = volume_of(1e-3f * (float)class_middle_mm(sizes.classes, i));
        drops_s_m3 +=
            sizes.spectrum->drops_per_m2[i] / world->drags[flight_class_of(volume_pl)].fall_m_s;
    }
    return drops_s_m3 / (spell->end_s - spell->start_s);
}

static const Spell *densest_spell(const ombro_world *world)
{
    const MeasuredRain *rain = &world->scenery.rain;
    const RainRecord *record = &rain->record;
    const Spell *densest = NULL;
    double most = 0;
    for (size_t i = record_spell_after(record, rain->start_s);
         i < record->spell_count && record->spells[i].start_s < rain->end_s; i++) {
        const Spell *spell = &record->spells[i];
        const double density = spell->rain.depth_mm > 0 ? density_of(world, spell) : 0;
        if (density > most) {
            most = density;
            densest = spell;
        }
    }
    return densest;
}

ombro_status world_admit_record(ombro_world *world, ombro_error *error)
{
    if (!has_record(&world->scenery.rain) ||
        item_number(&world->scene->own, COLLISIONS_ENABLED) == 0)
        return OMBRO_OK;
    TRY(enter_spell(world, densest_spell(world), error));
    TRY(world_try_weather(world, error));
    return world_find_spell(world, error);
}

ombro_status world_follow_record(ombro_world *world, ombro_error *error)
{
    const Spell *before = world->spell;
    if (!has_record(&world->scenery.rain) ||
        measured_spell_at(&world->scenery.rain, world->steps, world->sim.step_s) == before)
        return OMBRO_OK;
    TRY(world_find_spell(world, error));
    const ombro_status status = world_set_weather(world, error);
    world->spell = status == OMBRO_OK ? world->spell : before;
    return status;
}

MeasuredSizes world_sizes(const ombro_world *world)
{
    return measured_sizes(&world->scenery.rain, world->spell);
}

ombro_status world_refuse_measured(const ombro_world *world, Key key, ombro_error *error)
{
    const Item *own = &world->scene->own;
    const bool is_of_sizes = key >= RAIN_DISTRIBUTION && key <= RAIN_GAMMA_MEAN;
    if (has_record(&world->scenery.rain) &&
        (key == RAIN_RATE || (is_of_sizes && world->scenery.rain.record.classes)))
        return REFUSE(error, own, key, "follows rain.record; make a world without that to set it");
    if (wind_is_inflow(own, &world->scenery.wind) && (key == WIND_VELOCITY || key == WIND_PROFILE))
        return REFUSE(error, own, key,
                      "follows the inflow of wind.field; make a world with another "
                      "wind.speed_scale, or with wind.outside=scene");
    return OMBRO_OK;
}

ombro_status world_upload_airflow(ombro_world *world, const Item *own, const WindField *field,
                                  Wind *wind, ombro_error *error)
{
    Memory *memory = &world->memory;
    if (has_field(field) && !wind->field.nodes)
        wind->field.nodes = memory_upload(
            memory, field->nodes, (size_t)field->count[0] * field->count[1] * field->count[2],
            sizeof(AirNode));
    if (item_number(own, WIND_TURBULENCE) > 0 && !wind->eddies.nodes) {
        AirNode *nodes = make_eddies(world->sim.seed);
        if (!nodes)
            return FAIL_MEMORY(error);
        wind->eddies.nodes = memory_upload(memory, nodes, EDDY_NODES, sizeof *nodes);
        free(nodes);
    }
    TRY(world_status(world, error));
    return memory_ran_out(memory) ? FAIL(error, OMBRO_NO_MEMORY,
                                         "the wind does not fit in the memory of %s; lower "
                                         "sim.max_particles, or resample wind.field more coarsely",
                                         world->backend->device_name)
                                  : OMBRO_OK;
}

ombro_status world_upload_wind(ombro_world *world, ombro_error *error)
{
    WindField *field = &world->scenery.wind;
    const ombro_status status =
        world_upload_airflow(world, &world->scene->own, field, &world->sim.wind, error);
    free(field->nodes);
    field->nodes = NULL;
    return status;
}

Wind wind_with_nodes(Wind wind, const Wind *uploaded)
{
    wind.field.nodes = uploaded->field.nodes;
    wind.eddies.nodes = uploaded->eddies.nodes;
    return wind;
}

Wind world_plan_wind(const ombro_world *world, const Item *own)
{
    return wind_with_nodes(plan_wind(own, &world->scenery.wind, world->origin_m), &world->sim.wind);
}
