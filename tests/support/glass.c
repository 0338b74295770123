#include "tests/support/glass.h"

#include <stdio.h>
#include <stdlib.h>

ombro_world *make_dry_pane(const char *pane, const char *glass)
{
    return make_world("{rain: {rate_mm_h: 0}, air: {humidity: 1}, sim: {max_particles: 1000},"
                      " glass: {%s}, panes: [{name: p, %s}]}",
                      glass, pane);
}

int64_t put_drop(ombro_world *world, double x_m, double y_m, double volume_ul, double radius_m)
{
    int64_t id = 0;
    assert_ok(ombro_world_add_glass_drops(
        world, GLASS_DROPS(0, 0, 1, (double[]){x_m, y_m}, (double[]){1e-9 * volume_ul}, &radius_m),
        &id, &error));
    return id;
}

static void *column(ombro_world *world, const char *table, const char *name, size_t width)
{
    char whole[64];
    size_t count = 0;
    snprintf(whole, sizeof whole, "%s.%s", table, name);
    assert_ok(ombro_world_read(world, whole, NULL, 0, &count, &error));
    void *values = calloc(count + 1, width);
    assert_ok(ombro_world_read(world, whole, values, count * width, &count, &error));
    return values;
}

static Water read_table(ombro_world *world, const char *table, const char *count)
{
    return (Water){.count = (size_t)measure(world, count),
                   .id = column(world, table, "id", 8),
                   .volume = column(world, table, "volume", 8),
                   .chart = column(world, table, "chart", 8),
                   .position = column(world, table, "position", 12),
                   .velocity = column(world, table, "velocity", 12),
                   .side = column(world, table, "side", 1)};
}

Water read_glass_drops(ombro_world *world)
{
    Water water = read_table(world, "glass_drops", "glass.drops");
    water.area = column(world, "glass_drops", "area", 4);
    water.particles = column(world, "glass_drops", "particles", 4);
    return water;
}

Water read_glass_particles(ombro_world *world)
{
    Water water = read_table(world, "glass_particles", "glass.particles");
    water.drop_id = column(world, "glass_particles", "drop_id", 8);
    water.depth = column(world, "glass_particles", "depth", 4);
    return water;
}

void free_water(Water *water)
{
    void *const columns[] = {water->id,        water->drop_id,  water->volume, water->chart,
                             water->position,  water->velocity, water->area,   water->depth,
                             water->particles, water->side};
    for (size_t i = 0; i < sizeof columns / sizeof columns[0]; i++)
        free(columns[i]);
}

GlassDrop find_drop(ombro_world *world, int64_t id)
{
    Water water = read_glass_drops(world);
    GlassDrop drop = {0};
    for (size_t i = 0; i < water.count; i++) {
        const float *velocity = water.velocity[i];
        if (water.id[i] == id)
            drop = (GlassDrop){true,
                               1e9 * water.volume[i],
                               water.chart[i][0],
                               water.chart[i][1],
                               hypotf(hypotf(velocity[0], velocity[1]), velocity[2]),
                               water.area[i],
                               water.particles[i]};
    }
    free_water(&water);
    return drop;
}

static double sum_of(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += round(values[i] * 1e15);
    return sum * 1e-15;
}

void assert_sound(ombro_world *world, double width_m, double height_m)
{
    assert_true(measure(world, "water_m3.imbalance") == 0);
    Water drops = read_glass_drops(world), particles = read_glass_particles(world);
    assert_true(sum_of(drops.volume, drops.count) == measure(world, "glass.water_m3"));
    const size_t awake = (size_t)measure(world, "glass.awake_drops");
    assert_true(sum_of(drops.volume + (drops.count - awake), awake) ==
                sum_of(particles.volume, particles.count));
    for (size_t i = 0; i < drops.count; i++) {
        assert_between(drops.chart[i][0], 0, width_m);
        assert_between(drops.chart[i][1], 0, height_m);
    }
    for (size_t i = 0; i < particles.count; i++) {
        assert_between(particles.depth[i], 1e-6, 8e-3);
        assert_near(particles.velocity[i][1], 0, 3);
    }
    free_water(&drops);
    free_water(&particles);
}
