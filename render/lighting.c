#include "render/camera.h"
#include "render/renderer.h"

#include <stdlib.h>

const float CUBE_AXES[CUBE_FACES][3][3] = {
    {{0, 0, -1}, {0, -1, 0}, {1, 0, 0}}, {{0, 0, 1}, {0, -1, 0}, {-1, 0, 0}},
    {{1, 0, 0}, {0, 0, 1}, {0, 1, 0}},   {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}},
    {{1, 0, 0}, {0, -1, 0}, {0, 0, 1}},  {{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}};

/* The depth slices span this many halvings, back from the farthest reach of any light. */
static const float SLICED_OCTAVES = 7;

/* Of its range, what is too near a light to cast a shadow, unless its radius is more. */
static const float NEAR_SHARE = 0.002f;

/* From the axis of a cube's face to its corner, and a little for filtering. */
static const float FACE_REACH_DEG = 57, FILTER_DEG = 2;

static ombro_status make_room(Lights *lights, size_t count, ombro_error *error)
{
    if (count < lights->capacity)
        return OMBRO_OK;
    lighting_destroy(lights);
    *lights = (Lights){.lamps = calloc(count + 1, sizeof(Lamp)),
                       .ranking = calloc(count + 1, sizeof(Ranked)),
                       .items = calloc(count + 1, sizeof(struct Light)),
                       .seen = calloc(count + 1, sizeof(struct Light)),
                       .cubes = calloc(MAX_SHADOW_CUBES, sizeof(ShadowCube))};
    if (!lights->lamps || !lights->ranking || !lights->items || !lights->seen || !lights->cubes)
        return FAIL_MEMORY(error);
    lights->capacity = count + 1;
    return OMBRO_OK;
}

void lighting_destroy(Lights *lights)
{
    free(lights->lamps);
    free(lights->ranking);
    free(lights->items);
    free(lights->seen);
    free(lights->cubes);
    *lights = (Lights){0};
}

static float outer_cone_deg(const Lamp *lamp)
{
    return lamp->kind == LAMP_SPOT ? fmaxf(lamp->cone_deg[0], lamp->cone_deg[1]) : 180;
}

static struct Light light_of(const ombro_renderer *renderer, const Lamp *lamp,
                             const double origin_m[3])
{
    struct Light light = {.range_m = lamp->range_m,
                          .cone_offset = 1,
                          .radius = lamp->kind == LAMP_SUN ? tanf(glm_rad(lamp->width_deg) / 2)
                                                           : lamp->radius_m,
                          .shadows = -1,
                          .is_carried = (float)(lamp->link != 0)};
    const Transform *move = &renderer->motion.moves[lamp->link];
    double resting_m[3], position_m[3], direction[3];
    for (int i = 0; i < 3; i++)
        resting_m[i] = lamp->position[i] - origin_m[i];
    transform_vector(move, resting_m, 1, position_m);
    transform_vector(move, lamp->direction, 0, direction);
    /* What is scaled away takes its light with it. */
    const bool shines = unit_vector(direction, light.direction) || stretch_of(move) > 0;
    for (int i = 0; i < 3; i++) {
        light.position_m[i] = (float)position_m[i];
        light.strength[i] = shines ? lamp->strength[i] / renderer->frame.white_cd_m2 : 0;
    }
    if (lamp->kind == LAMP_SPOT) {
        const double inner = cos(fminf(lamp->cone_deg[0], lamp->cone_deg[1]) * M_PI / 180);
        const double outer = cos(outer_cone_deg(lamp) * M_PI / 180);
        const double scale = 1 / fmax(inner - outer, 1e-5);
        light.cone_scale = (float)scale;
        light.cone_offset = (float)(-outer * scale);
    }
    return light;
}

static int compare_fluxes(const void *first, const void *second)
{
    const Ranked *a = first, *b = second;
    return a->flux != b->flux ? (a->flux < b->flux) - (a->flux > b->flux)
                              : (a->index > b->index) - (a->index < b->index);
}

/* Lists the suns, or the others, that shine at all, strongest first. A spot counts for the root of
 * its share of the sphere, since a beam is seen farther than its flux would say. */
static uint rank(Lights *lights, size_t count, bool wants_suns)
{
    uint found = 0;
    for (uint i = 0; i < count; i++) {
        Lamp *lamp = &lights->lamps[i];
        const float flux = glm_vec3_max(lamp->strength) * sinf(glm_rad(outer_cone_deg(lamp)) / 2);
        if ((lamp->kind == LAMP_SUN) == wants_suns && glm_vec3_max(lamp->strength) > 0)
            lights->ranking[found++] = (Ranked){flux, i};
    }
    qsort(lights->ranking, found, sizeof(Ranked), compare_fluxes);
    return found;
}

static bool may_light_face(const Lamp *lamp, struct Light *light, const float axes[3][3])
{
    const float cone_deg = outer_cone_deg(lamp),
                ahead = glm_vec3_dot(light->direction, (float *)axes[2]);
    if (ahead < cosf(glm_rad(fminf(cone_deg + FACE_REACH_DEG, 180))) - 1e-4f)
        return false;
    /* A face that is drawn for every picture is worth a closer look, at each of its sides. */
    const float aside = fmaxf(fabsf(glm_vec3_dot(light->direction, (float *)axes[0])),
                              fabsf(glm_vec3_dot(light->direction, (float *)axes[1])));
    return lamp->link == 0 ||
           (aside - ahead) * M_SQRT1_2 <= sinf(glm_rad(fminf(cone_deg + FILTER_DEG, 90)));
}

/* Lights in one place share a cube, from `first` to before `most`. */
static void give_cube(Lights *lights, const Lamp *lamp, struct Light *light, uint first, uint most)
{
    const float near_m = fmaxf(lamp->radius_m, NEAR_SHARE * lamp->range_m);
    ShadowCube *cube = lights->cubes + first;
    while (cube < lights->cubes + lights->cube_count &&
           !glm_vec3_eqv(cube->position_m, light->position_m))
        cube++;
    if (cube == lights->cubes + most)
        return;
    if (cube == lights->cubes + lights->cube_count) {
        *cube = (ShadowCube){.near_m = near_m};
        glm_vec3_copy(light->position_m, cube->position_m);
        lights->cube_count++;
    }
    cube->range_m = fmaxf(cube->range_m, light->range_m);
    for (int face = 0; face < CUBE_FACES; face++)
        if (may_light_face(lamp, light, CUBE_AXES[face]))
            cube->faces |= 1u << face;
    light->shadows = (float)(cube - lights->cubes);
    light->near_m = cube->near_m;
}

static void give_cubes(Lights *lights, bool to_carried, uint room)
{
    const uint first = lights->cube_count;
    for (uint i = lights->sun_count; i < lights->count; i++) {
        const Lamp *lamp = &lights->lamps[lights->ranking[i - lights->sun_count].index];
        if (lamp->casts_shadows && (lamp->link != 0) == to_carried)
            give_cube(lights, lamp, &lights->items[i], first, first + room);
    }
}

ombro_status lighting_read(ombro_renderer *renderer, bool may_cast_shadows, ombro_error *error)
{
    Lights *lights = &renderer->lights;
    const Quality *quality = &renderer->quality;
    const PictureSource source = ombro_private_picture_source(renderer->world);
    const size_t count = ombro_private_lamps(renderer->world, lights->lamps, lights->capacity);
    if (count >= lights->capacity) {
        TRY(make_room(lights, count, error));
        ombro_private_lamps(renderer->world, lights->lamps, count);
    }
    TRY(table_grow(&renderer->light_table, GL_RGBA32F, sizeof(vec4),
                   lights->capacity * sizeof(struct Light), error));
    lights->flash = (struct Light){.shadows = -1};
    lights->cube_count = 0;
    lights->count = lights->sun_count = rank(lights, count, true);
    /* Lightning has the last set of cascades to itself. */
    const int sets =
        may_cast_shadows && quality->cascades > 0 ? SHADOW_SUNS - has_lightning(renderer) : 0;
    for (int i = 0, set = 0; i < (int)lights->sun_count; i++) {
        const Lamp *lamp = &lights->lamps[lights->ranking[i].index];
        lights->items[i] = light_of(renderer, lamp, source.origin_m);
        if (lamp->casts_shadows && set < sets)
            lights->items[i].shadows = (float)set++;
    }
    const uint others = (uint)fmin(rank(lights, count, false), quality->max_lights);
    for (uint i = 0; i < others; i++)
        lights->items[lights->count++] =
            light_of(renderer, &lights->lamps[lights->ranking[i].index], source.origin_m);
    if (may_cast_shadows) {
        give_cubes(lights, false, (uint)quality->shadow_lights);
        give_cubes(lights, true, (uint)quality->moving_shadow_lights);
    }
    lights->has_carried = false;
    for (uint i = 0; i < lights->count; i++)
        lights->has_carried |= lights->items[i].is_carried != 0;
    return OMBRO_OK;
}

struct Light light_shown(const struct Light *light, bool shows_carried)
{
    static const struct Light dark = {
        .range_m = 1e-3f, .direction = {0, -1, 0}, .shadows = -1, .is_carried = 1};
    return light->is_carried == 0 || shows_carried ? *light : dark;
}

void lighting_place(const Lights *lights, bool shows_carried, struct Frame *frame)
{
    const bool has_flash = glm_vec3_max(frame->flash) > 0;
    for (uint i = 0; i < lights->sun_count; i++)
        lights->seen[i] = light_shown(&lights->items[i], shows_carried);
    lights->seen[lights->sun_count] = lights->flash;
    frame->sun_count = lights->sun_count + has_flash;
    frame->light_count = lights->count + has_flash;
    float reach_m = frame->near_m;
    for (uint i = lights->sun_count; i < lights->count; i++) {
        struct Light *light = &lights->seen[i + has_flash];
        *light = light_shown(&lights->items[i], shows_carried);
        glm_vec3_sub(light->position_m, frame->eye_m, light->position_m);
        reach_m = fmaxf(reach_m, glm_vec3_dot(light->position_m, frame->forward) + light->range_m);
    }
    frame->first_slice_m = reach_m / exp2f(SLICED_OCTAVES);
    frame->slices_per_octave = (CLUSTERS_Z - 1) / SLICED_OCTAVES;
}
