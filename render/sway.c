/* How the wind bends plants. The figures are plausible, and not solved for. */
#include "render/renderer.h"

enum { MOST_VERTICES = 1 << 20 };

/* A top leans by up to this, in radians, and half as far in a wind of the second plus the third
 * times the square of its height. */
static const float MOST_LEAN = 0.6f, YIELDING_M_S = 10, STIFFENING_PER_M_S = 4;

/* Leaves flutter half as much in this wind as in a gale. */
static const float FLUTTERING_M_S = 5;

/* Of a plant 1 m high, and the power of its height by which the swings slow down. */
static const double SWING_HZ[2] = {1.1, 1.73}, SLOWING = -0.4, FLUTTER_HZ = 3.1;

/* What bends less than this, or than render.mesh_error_px, is left at rest. */
static const float LEAST_PX = 0.1f;

static bool is_calm(const Wind *wind)
{
    float sum = v3_length(wind->mean_m_s);
    for (int i = 0; i < 2 * GUST_MODES; i++)
        sum += v3_length(wind->gusts[i].amplitude_m_s);
    return sum == 0 && !wind->is_disturbed;
}

static ombro_status make_pool(ombro_renderer *renderer, ombro_error *error)
{
    Plants *plants = &renderer->plants;
    size_t count = 0;
    for (const Plant *plant = plants->items; plant < plants->items + plants->count; plant++)
        count += renderer->geometry.makings[plant->instance].batch->mesh->vertex_count;
    count = count < MOST_VERTICES ? count : MOST_VERTICES;
    plants->bent = plants->bent ? plants->bent : calloc(plants->count, sizeof *plants->bent);
    plants->sways = plants->sways ? plants->sways : calloc(plants->count, sizeof *plants->sways);
    if (!plants->bent || !plants->sways)
        return FAIL_MEMORY(error);
    free(plants->field_nodes);
    free(plants->eddy_nodes);
    TRY(ombro_private_airflow(renderer->world, &plants->field_nodes, &plants->eddy_nodes, error));
    TRY(geometry_add_vertices(&renderer->geometry, INSTANT_COUNT * count, &plants->first_vertex,
                              error));
    plants->vertex_room = (uint32_t)count;
    return OMBRO_OK;
}

ombro_status sway_begin(ombro_renderer *renderer, ombro_error *error)
{
    Plants *plants = &renderer->plants;
    for (const Bent *bent = plants->bent; bent < plants->bent + plants->bent_count; bent++) {
        renderer->geometry.placed[bent->plant->instance] = bent->plant->rest;
        renderer->geometry.pieces[bent->plant->instance].margin_m = 0;
    }
    plants->may_bend = plants->count > 0 &&
                       settings_number(settings_of(renderer), "render.sway") > 0 &&
                       (renderer->motion.mover_count > 0 ||
                        !is_calm(ombro_private_picture_source(renderer->world).wind));
    return plants->may_bend && plants->vertex_room == 0 ? make_pool(renderer, error) : OMBRO_OK;
}

/* The wind between two steps. */
typedef struct Breeze {
    Wind wind;
    uint64_t step;
    float share, scale;
    Vec3 references_m_s[2];
    double time_s;
} Breeze;

static Breeze breeze_at(const ombro_renderer *renderer, double time_s)
{
    const Settings settings = settings_of(renderer);
    const double steps = fmin(fmax(time_s / settings_number(settings, "sim.dt_s"), 0), 0x1p62);
    Breeze breeze = {.wind = *ombro_private_picture_source(renderer->world).wind,
                     .step = (uint64_t)steps,
                     .share = (float)(steps - floor(steps)),
                     .scale = (float)settings_number(settings, "render.sway"),
                     .time_s = time_s};
    breeze.wind.field.nodes = renderer->plants.field_nodes;
    breeze.wind.eddies.nodes = renderer->plants.eddy_nodes;
    for (uint64_t i = 0; i < 2; i++)
        breeze.references_m_s[i] = reference_wind(&breeze.wind, breeze.step + i);
    return breeze;
}

static void lean_at(const Breeze *breeze, const Plant *plant, Vec3 point_m, float lean[4])
{
    const Vec3 up = v3(plant->up[0], plant->up[1], plant->up[2]),
               wind_m_s = v3_mix(
                   local_wind(&breeze->wind, point_m, breeze->references_m_s[0], breeze->step),
                   local_wind(&breeze->wind, point_m, breeze->references_m_s[1], breeze->step + 1),
                   breeze->share),
               across_m_s = v3_add_scaled(wind_m_s, up, -v3_dot(wind_m_s, up));
    const float speed_m_s = v3_length(across_m_s), scale = breeze->scale * plant->scale,
                half_m_s = YIELDING_M_S + STIFFENING_PER_M_S * plant->height_m * plant->height_m;
    const Vec3 angle = v3_scale(across_m_s, scale * MOST_LEAN / (speed_m_s + half_m_s));
    memcpy(lean, &angle, sizeof angle);
    lean[3] = fminf(scale * speed_m_s / (speed_m_s + FLUTTERING_M_S), 1);
}

/* But for its vertices and pushers. The wind is that at three quarters of its box's height. */
static struct Sway sway_of(const Breeze *breeze, const Plant *plant)
{
    const float(*box)[3] = plant->box_m;
    struct Sway sway = {.base_m = plant->base_m,
                        .height_m = plant->height_m,
                        .low_m = {box[0][0], box[0][2]},
                        .per_size_m = {1 / fmaxf(box[1][0] - box[0][0], 1e-6f),
                                       1 / fmaxf(box[1][2] - box[0][2], 1e-6f)},
                        .heading = {breeze->wind.mean_m_s.x, breeze->wind.mean_m_s.z}};
    memcpy(sway.up, plant->up, sizeof sway.up);
    glm_vec2_normalize(sway.heading);
    for (int i = 0; i < 4; i++)
        lean_at(breeze, plant,
                v3(box[i & 1][0], mix_f(box[0][1], box[1][1], 0.75f), box[i >> 1][2]),
                sway.leans[i]);
    /* By its height to a centimetre, so that the tiles of a lawn keep in step. */
    const double slowing = pow(fmax(round(100.0 * plant->height_m), 1) / 100, SLOWING);
    for (int i = 0; i < 3; i++) {
        const double turns = breeze->time_s * (i < 2 ? SWING_HZ[i] * slowing : FLUTTER_HZ);
        sway.phases[i] = (float)(2 * M_PI * (turns - floor(turns)));
    }
    return sway;
}

/* The farthest that the wind takes a vertex. */
static float blown_m(const struct Sway *sway)
{
    float most_m = 0;
    for (int i = 0; i < 4; i++)
        most_m =
            fmaxf(most_m, MOST_SWING * sway->height_m * glm_vec3_norm((float *)sway->leans[i]) +
                              2 * FLUTTER_M * sway->leans[i][3]);
    return most_m;
}

static int compare_bent(const void *first, const void *second)
{
    const Bent *a = first, *b = second;
    return a->reach_px != b->reach_px ? (a->reach_px < b->reach_px) - (a->reach_px > b->reach_px)
                                      : (a->plant > b->plant) - (a->plant < b->plant);
}

static bool may_be_pushed(const ombro_renderer *renderer, const Plant *plant)
{
    return plant->yields && renderer->motion.mover_count > 0;
}

/* The farthest that a vertex may go, if anything can take it anywhere. */
static float widest_margin_m(const Plant *plant)
{
    return 1.5f * plant->height_m;
}

static uint32_t list_bent(ombro_renderer *renderer)
{
    const Plants *plants = &renderer->plants;
    const Breeze breeze = breeze_at(renderer, renderer->time_s);
    Sight sight = frame_sight(renderer);
    sight.pixels_per_m = renderer->frame.focal_px;
    uint32_t count = 0;
    for (const Plant *plant = plants->items; plant < plants->items + plants->count; plant++) {
        Piece piece = renderer->geometry.pieces[plant->instance];
        piece.margin_m = widest_margin_m(plant);
        if (!is_in_sight(&sight, &piece) || is_flattened(renderer, &sight, plant->instance))
            continue;
        if (!may_be_pushed(renderer, plant)) {
            const struct Sway sway = sway_of(&breeze, plant);
            piece.margin_m = fminf(piece.margin_m, blown_m(&sway));
        }
        const float reach_px = piece.margin_m * pixels_per_m(&sight, &piece);
        if (reach_px > fmax(LEAST_PX, renderer->quality.mesh_error_px) &&
            is_in_sight(&sight, &piece))
            plants->bent[count++] = (Bent){plant, reach_px, piece.margin_m, 0};
    }
    return count;
}

void sway_choose(ombro_renderer *renderer)
{
    Plants *plants = &renderer->plants;
    for (const Bent *bent = plants->bent; bent < plants->bent + plants->bent_count; bent++)
        renderer->motion.others[bent->plant->instance] = bent->plant->rest;
    plants->bent_count = 0;
    if (!plants->may_bend)
        return;
    const uint32_t count = list_bent(renderer);
    qsort(plants->bent, count, sizeof *plants->bent, compare_bent);
    for (uint32_t i = 0, used = 0; i < count; i++) {
        Bent bent = plants->bent[i];
        const uint32_t vertices =
            renderer->geometry.makings[bent.plant->instance].batch->mesh->vertex_count;
        if (vertices > plants->vertex_room - used)
            continue;
        bent.first_posed = plants->first_vertex + used;
        plants->bent[plants->bent_count++] = bent;
        used += vertices;
    }
}

void sway_place(ombro_renderer *renderer)
{
    const Plants *plants = &renderer->plants;
    for (const Bent *bent = plants->bent; bent < plants->bent + plants->bent_count; bent++) {
        const uint32_t instance = bent->plant->instance;
        use_posed(&renderer->geometry.placed[instance], bent->first_posed);
        use_posed(&renderer->motion.others[instance], bent->first_posed + plants->vertex_room);
        renderer->geometry.pieces[instance].margin_m = bent->margin_m;
    }
}

ombro_status sway_pose(ombro_renderer *renderer, double time_s, Instant instant, ombro_error *error)
{
    Plants *plants = &renderer->plants;
    if (plants->bent_count == 0)
        return OMBRO_OK;
    vec3 pushed_m[2];
    glm_aabb_invalidate(pushed_m);
    for (const Bent *bent = plants->bent; bent < plants->bent + plants->bent_count; bent++)
        if (may_be_pushed(renderer, bent->plant))
            glm_aabb_merge(pushed_m, (vec3 *)bent->plant->box_m, pushed_m);
    TRY(list_pushers(renderer, time_s, pushed_m, error));
    const Breeze breeze = breeze_at(renderer, time_s);
    Rows *near = &plants->near_pushers;
    near->count = 0;
    TRY(rows_reserve(near, 0, sizeof(struct Pusher), error));
    for (uint32_t i = 0; i < plants->bent_count; i++) {
        const Plant *plant = plants->bent[i].plant;
        struct Sway *sway = &plants->sways[i];
        *sway = sway_of(&breeze, plant);
        sway->posing = (Posing){
            .first_vertex = plant->rest.first_vertex,
            .vertex_count = renderer->geometry.makings[plant->instance].batch->mesh->vertex_count,
            .first_posed = plants->bent[i].first_posed + instant * plants->vertex_room};
        memcpy(sway->posing.origin_from_mesh, plant->rest.origin_from_mesh, sizeof(vec4[3]));
        sway->first_pusher = (uint)near->count;
        if (plant->yields)
            TRY(pick_pushers(plants, plant, error));
        sway->pusher_count = (uint)near->count - sway->first_pusher;
    }
    /* With the spare row, since OpenGL has no empty buffers. */
    return pose_meshes(renderer, "sway.comp", plants->sways, plants->bent_count,
                       sizeof *plants->sways, near->items,
                       (near->count + 1) * sizeof(struct Pusher), error);
}
