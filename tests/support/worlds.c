#include "tests/support/worlds.h"

#include <stdio.h>
#include <stdlib.h>

static ombro_backend backend = OMBRO_BACKEND_CPU;

ombro_world_options test_options(void)
{
    return (ombro_world_options){.size = sizeof(ombro_world_options), .backend = (int32_t)backend};
}

bool choose_backend(int count, char **words)
{
    if (count > 2)
        cmocka_set_test_filter(words[2]);
    if (count < 2 || strcmp(words[1], "cuda") != 0)
        return true;
    backend = OMBRO_BACKEND_CUDA;
    const ombro_world_options options = test_options();
    ombro_error error;
    ombro_scene *scene = NULL;
    ombro_world *world = NULL;
    ombro_status status = ombro_scene_parse("sim: {max_particles: 1000}", &scene, &error);
    if (status == OMBRO_OK)
        status = ombro_world_create(scene, &options, &world, &error);
    ombro_world_destroy(world);
    ombro_scene_destroy(scene);
    if (status == OMBRO_UNAVAILABLE)
        printf("skipped: %s\n", error.message);
    return status != OMBRO_UNAVAILABLE;
}

ombro_world *make_world_with(ombro_world_options options, const char *yaml)
{
    ombro_scene *scene = NULL;
    ombro_world *world = NULL;
    assert_ok(ombro_scene_parse(yaml, &scene, &error));
    assert_ok(ombro_world_create(scene, &options, &world, &error));
    ombro_scene_destroy(scene);
    return world;
}

ombro_world *make_world(const char *format, ...)
{
    char yaml[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(yaml, sizeof yaml, format, arguments);
    va_end(arguments);
    return make_world_with(test_options(), yaml);
}

void run_steps(ombro_world *world, int steps)
{
    for (int i = 0; i < steps; i++)
        assert_ok(ombro_world_step(world, &error));
}

double measure(ombro_world *world, const char *name)
{
    double value = NAN;
    assert_ok(ombro_world_measure(world, name, &value, &error));
    return value;
}

uint64_t hash_of(ombro_world *world)
{
    uint64_t hash = 0;
    assert_ok(ombro_world_hash(world, &hash, &error));
    return hash;
}

void *read_column(ombro_world *world, const char *name, size_t count, size_t width)
{
    void *values = malloc(count * width + 1);
    size_t rows = 0;
    assert_ok(ombro_world_read(world, name, values, count * width, &rows, &error));
    assert_int_equal(rows, count);
    return values;
}

Drops read_drops(ombro_world *world)
{
    size_t count = 0;
    assert_ok(ombro_world_read(world, "id", NULL, 0, &count, &error));
    return (Drops){count,
                   read_column(world, "id", count, 8),
                   read_column(world, "position", count, 12),
                   read_column(world, "velocity", count, 12),
                   read_column(world, "diameter", count, 4),
                   read_column(world, "weight", count, 4),
                   read_column(world, "kind", count, 1)};
}

void free_drops(Drops *drops)
{
    free(drops->id);
    free(drops->position);
    free(drops->velocity);
    free(drops->diameter);
    free(drops->weight);
    free(drops->kind);
}

void add_drops(ombro_world *world, size_t count, const double position_m[3],
               const double velocity_m_s[3], double diameter_m)
{
    double *values = malloc(7 * count * sizeof *values);
    assert_non_null(values);
    for (size_t i = 0; i < count; i++) {
        memcpy(values + 3 * i, position_m, 3 * sizeof *values);
        memcpy(values + 3 * (count + i), velocity_m_s, 3 * sizeof *values);
        values[6 * count + i] = diameter_m;
    }
    assert_ok(ombro_world_add_drops(world, count, values, values + 3 * count, values + 6 * count,
                                    NULL, &error));
    free(values);
}
