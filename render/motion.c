#include "render/renderer.h"
#include "sim/motion/picture.h"

#include <stdlib.h>

#define MEMORY_REMEDY "use smaller models"

/* Of the largest mesh. Software OpenGL cuts a thread short after 65,535 rounds of loops. */
enum { VERTICES_PER_THREAD = 4 };

_Static_assert(sizeof(struct RestingMesh) == sizeof(struct PlacedMesh), "as motion.glsl reads it");
_Static_assert(SKINNED >= MAX_LINKS, "it is no link");

/* A skin whose links all move as one is rigid. */
static uint32_t link_of(const Making *making)
{
    const Instance *instance = making->instance;
    if (!instance->influences)
        return placed_link(making->object, instance->link);
    const uint32_t count = making->object->model->meshes[instance->mesh].vertex_count,
                   first = count ? placed_link(making->object, instance->influences->links[0]) : 0;
    for (const Influence *own = instance->influences; own < instance->influences + count; own++)
        for (int i = 0; i < INFLUENCES; i++)
            if (own->weights[i] > 0 && placed_link(making->object, own->links[i]) != first)
                return SKINNED;
    return first;
}

/* While all is still at rest. */
static ombro_status make_tables(ombro_renderer *renderer, ombro_error *error)
{
    const Geometry *geometry = &renderer->geometry;
    Motion *motion = &renderer->motion;
    const size_t bytes = geometry->instance_count * sizeof *geometry->placed;
    struct RestingMesh *rests = calloc(geometry->instance_count + 1, sizeof *rests);
    if (!rests || !(motion->others = malloc(bytes + 1))) {
        free(rests);
        return FAIL_MEMORY(error);
    }
    for (uint32_t i = 0; i < geometry->instance_count; i++) {
        motion->others[i] = geometry->placed[i];
        memcpy(rests[i].origin_from_mesh, geometry->placed[i].origin_from_mesh, sizeof(vec4[3]));
        rests[i].link = geometry->pieces[i].link;
        rests[i].first_vertex = geometry->placed[i].first_vertex;
    }
    for (const Skin *skin = motion->skins.items; skin < motion->skins.items + motion->skins.count;
         skin++)
        rests[skin->instance].first_influence = skin->posing.first_influence;
    motion->rest_table = table_with(GL_RGBA32UI, bytes, rests);
    motion->other_table = table_with(GL_RGBA32UI, bytes, motion->others);
    free(rests);
    return context_check("loading what moves", MEMORY_REMEDY, error);
}

ombro_status motion_create(ombro_renderer *renderer, ombro_error *error)
{
    const PictureSource source = ombro_private_picture_source(renderer->world);
    Geometry *geometry = &renderer->geometry;
    Motion *motion = &renderer->motion;
    const size_t links = motion->link_count = source.scenery->rigging.link_count;
    motion->moves = calloc(3 * links, sizeof *motion->moves);
    motion->movers = calloc(links > 1 ? geometry->instance_count + 1 : 1, sizeof *motion->movers);
    if (!motion->moves || !motion->movers)
        return FAIL_MEMORY(error);
    motion->seen_moves = motion->moves + links;
    motion->spare_moves = motion->moves + 2 * links;
    glm_aabb_invalidate(motion->resting_m);
    for (uint32_t i = 0; links > 1 && i < geometry->instance_count; i++) {
        Piece *piece = &geometry->pieces[i];
        piece->link = link_of(&geometry->makings[i]);
        if (piece->link == 0)
            continue;
        motion->movers[motion->mover_count++] =
            (Mover){i, resting_map(&geometry->makings[i], source.origin_m)};
        glm_aabb_merge(motion->resting_m, piece->box_m, motion->resting_m);
    }
    return skins_create(renderer, error);
}

void motion_destroy(Motion *motion)
{
    skins_destroy(&motion->skins);
    table_destroy(&motion->rest_table);
    table_destroy(&motion->other_table);
    table_destroy(&motion->posing_table.table);
    table_destroy(&motion->extra_table.table);
    free(motion->moves);
    free(motion->movers);
    free(motion->others);
}

void moves_at(const ombro_renderer *renderer, double time_s, Transform *moves)
{
    const PictureSource source = ombro_private_picture_source(renderer->world);
    ombro_private_moves(renderer->world, time_s, moves);
    for (uint32_t link = 1; link < renderer->motion.link_count; link++) {
        double moved_m[3];
        transform_vector(&moves[link], source.origin_m, 1, moved_m);
        for (int i = 0; i < 3; i++)
            moves[link].row[i][3] = moved_m[i] - source.origin_m[i];
    }
}

void motion_begin(ombro_renderer *renderer)
{
    Motion *motion = &renderer->motion;
    moves_at(renderer, renderer->time_s, motion->moves);
    motion->digest = digest_of(0, motion->moves, motion->link_count * sizeof *motion->moves);
    renderer->frame.instance_count = (int)renderer->geometry.instance_count;
}

void use_posed(struct PlacedMesh *placed, uint32_t first_posed)
{
    const Transform identity = transform_identity();
    rows_of(&identity, placed->origin_from_mesh);
    placed->first_vertex = first_posed;
}

ombro_status pose_meshes(ombro_renderer *renderer, const char *file, const void *posings,
                         size_t count, size_t item_bytes, const void *extras, size_t extra_bytes,
                         ombro_error *error)
{
    Motion *motion = &renderer->motion;
    TRY(table_bind_list(&motion->posing_table, POSINGS_BINDING, count * item_bytes, posings,
                        error));
    TRY(table_bind_list(&motion->extra_table, POSING_EXTRAS_BINDING, extra_bytes, extras, error));
    use_program(renderer, file);
    glUniform1ui(ARGUMENT_LOCATION, (GLuint)count);
    bind_triangles(&renderer->geometry);
    bind_image(TARGET_IMAGE, renderer->geometry.vertices.texture, 0, GL_RGBA32F);
    uint groups = 1;
    for (size_t i = 0; i < count; i++) {
        const Posing *posing = (const Posing *)((const char *)posings + i * item_bytes);
        groups = max_u(groups, posing->vertex_count / (VERTICES_PER_THREAD * POSING_GROUP_SIZE));
    }
    glDispatchCompute(min_u(groups, MAX_GROUPS), min_u((uint)count, MAX_GROUPS), 1);
    glMemoryBarrier(GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT |
                    GL_BUFFER_UPDATE_BARRIER_BIT);
    return OMBRO_OK;
}

static void place_rigid(ombro_renderer *renderer, const Transform *moves, Instant instant)
{
    const Motion *motion = &renderer->motion;
    for (const Mover *mover = motion->movers; mover < motion->movers + motion->mover_count;
         mover++) {
        const uint32_t link = renderer->geometry.pieces[mover->instance].link;
        if (link == SKINNED)
            continue;
        const Transform map = transform_multiply(&moves[link], &mover->rest);
        if (instant == NOW)
            geometry_place(&renderer->geometry, mover->instance, &map);
        else
            rows_of(&map, motion->others[mover->instance].origin_from_mesh);
    }
}

ombro_status motion_pose(ombro_renderer *renderer, ombro_error *error)
{
    Motion *motion = &renderer->motion;
    TRY(sway_begin(renderer, error));
    if (motion->mover_count == 0 && !renderer->plants.may_bend)
        return OMBRO_OK;
    if (!motion->others)
        TRY(make_tables(renderer, error));
    set_feature(renderer, "HAS_SCREEN_MOTION", true);
    place_rigid(renderer, motion->moves, NOW);
    return skins_pose(renderer, motion->moves, NOW, error);
}

/* The plants are last, since they take the spare moves. */
static ombro_status pose_others(ombro_renderer *renderer, const Transform *moves, double time_s,
                                ombro_error *error)
{
    Motion *motion = &renderer->motion;
    place_rigid(renderer, moves, OTHER_TIME);
    TRY(skins_pose(renderer, moves, OTHER_TIME, error));
    table_write(&motion->other_table, renderer->geometry.instance_count * sizeof *motion->others,
                motion->others);
    return sway_pose(renderer, time_s, OTHER_TIME, error);
}

ombro_status motion_show(ombro_renderer *renderer, ombro_error *error)
{
    Motion *motion = &renderer->motion;
    struct Frame *frame = &renderer->frame;
    frame->things_move = frame->is_continued && motion->digest != motion->seen_digest;
    frame->lamps_move = frame->things_move && renderer->lights.has_carried;
    /* Pictures that share a turn share its plants. */
    if (renderer->history.sees) {
        sway_choose(renderer);
        TRY(sway_pose(renderer, renderer->time_s, NOW, error));
    }
    sway_place(renderer);
    if (motion->others)
        geometry_show(&renderer->geometry);
    if (!renderer->history.sees)
        return OMBRO_OK;
    if (frame->is_continued && has_feature(renderer, "HAS_SCREEN_MOTION"))
        TRY(pose_others(renderer, motion->seen_moves, motion->seen_s, error));
    memcpy(motion->seen_moves, motion->moves, motion->link_count * sizeof *motion->moves);
    motion->seen_digest = motion->digest;
    motion->seen_s = renderer->time_s;
    return OMBRO_OK;
}

ombro_status motion_foresee(ombro_renderer *renderer, double time_s, ombro_error *error)
{
    if (!has_feature(renderer, "HAS_SCREEN_MOTION"))
        return OMBRO_OK;
    moves_at(renderer, time_s, renderer->motion.spare_moves);
    return pose_others(renderer, renderer->motion.spare_moves, time_s, error);
}
