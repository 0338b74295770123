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

void give_up(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    fail();
    abort();
}

bool is_noted(const ombro_world *world, const char *part)
{
    for (size_t i = 0; ombro_world_note(world, i); i++)
        if (strstr(ombro_world_note(world, i), part))
            return true;
    return false;
}
