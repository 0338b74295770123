#include "render/renderer.h"

#include <stdlib.h>

typedef struct PackedInfluence {
    uint32_t links[INFLUENCES];
    float weights[INFLUENCES];
} PackedInfluence;

_Static_assert(sizeof(PackedInfluence) == INFLUENCE_TEXELS * sizeof(vec4), "as skin.comp reads it");

static ombro_status read_influences(const Making *making, const Transform *rest, Skin *skin,
                                    PackedInfluence *packed, ombro_error *error)
{
    const Mesh *mesh = making->batch->mesh;
    const uint32_t links = making->object->model->link_count + 1;
    Limb *limbs = skin->limbs = calloc(links, sizeof *limbs);
    if (!limbs)
        return FAIL_MEMORY(error);
    for (uint32_t link = 0; link < links; link++) {
        glm_aabb_invalidate(limbs[link].box_m);
        limbs[link].link = placed_link(making->object, link);
    }
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const Influence *own = &making->instance->influences[vertex];
        vec3 point_m;
        map_point(rest, mesh->vertices[vertex].position, point_m);
        for (int i = 0; i < INFLUENCES && own->weights[i] > 0; i++) {
            packed[vertex].links[i] = limbs[own->links[i]].link;
            packed[vertex].weights[i] = own->weights[i];
            include_point(limbs[own->links[i]].box_m, point_m);
        }
    }
    for (uint32_t link = 0; link < links; link++)
        if (glm_aabb_isvalid(limbs[link].box_m))
            limbs[skin->limb_count++] = limbs[link];
    return OMBRO_OK;
}

static bool is_skinned(const Geometry *geometry, uint32_t instance)
{
    return geometry->pieces[instance].link == SKINNED &&
           !geometry->makings[instance].batch->is_billboard;
}

static ombro_status list_skins(ombro_renderer *renderer, uint32_t first_posed,
                               PackedInfluence *packed, ombro_error *error)
{
    const Geometry *geometry = &renderer->geometry;
    Motion *motion = &renderer->motion;
    uint32_t before = 0;
    for (const Mover *mover = motion->movers; mover < motion->movers + motion->mover_count;
         mover++) {
        if (!is_skinned(geometry, mover->instance))
            continue;
        const Making *making = &geometry->makings[mover->instance];
        Skin *skin = &motion->skins.items[motion->skins.count++];
        *skin = (Skin){.instance = mover->instance,
                       .scale = geometry->pieces[mover->instance].scale,
                       .posing = {.first_vertex = making->batch->first_vertex,
                                  .vertex_count = making->batch->mesh->vertex_count,
                                  .first_posed = first_posed + INSTANT_COUNT * before,
                                  .first_influence = before}};
        rows_of(&mover->rest, skin->posing.origin_from_mesh);
        TRY(read_influences(making, &mover->rest, skin, packed + before, error));
        before += skin->posing.vertex_count;
    }
    motion->skins.influences = table_with(GL_RGBA32UI, before * sizeof *packed, packed);
    return OMBRO_OK;
}

ombro_status skins_create(ombro_renderer *renderer, ombro_error *error)
{
    Geometry *geometry = &renderer->geometry;
    Skins *skins = &renderer->motion.skins;
    size_t count = 0, vertex_count = 0;
    for (uint32_t i = 0; i < geometry->instance_count; i++) {
        count += is_skinned(geometry, i);
        vertex_count +=
            is_skinned(geometry, i) ? geometry->makings[i].batch->mesh->vertex_count : 0;
    }
    if (count == 0 || vertex_count == 0)
        return OMBRO_OK;
    uint32_t first_posed = 0;
    TRY(geometry_add_vertices(geometry, INSTANT_COUNT * vertex_count, &first_posed, error));
    skins->items = calloc(count, sizeof *skins->items);
    skins->posings = calloc(count, sizeof *skins->posings);
    skins->moves = calloc(renderer->motion.link_count, sizeof *skins->moves);
    PackedInfluence *packed = calloc(vertex_count, sizeof *packed);
    const ombro_status status = skins->items && skins->posings && skins->moves && packed
                                    ? list_skins(renderer, first_posed, packed, error)
                                    : FAIL_MEMORY(error);
    free(packed);
    return status;
}

void skins_destroy(Skins *skins)
{
    for (uint32_t i = 0; i < skins->count; i++)
        free(skins->items[i].limbs);
    table_destroy(&skins->influences);
    free(skins->items);
    free(skins->posings);
    free(skins->moves);
}

/* A mean of points lies in the box round them. */
static void bound(const Skin *skin, const Transform *moves, Piece *piece)
{
    glm_aabb_invalidate(piece->box_m);
    piece->scale = 0;
    for (const Limb *limb = skin->limbs; limb < skin->limbs + skin->limb_count; limb++) {
        include_box(piece->box_m, limb->box_m, &moves[limb->link]);
        piece->scale = fmaxf(piece->scale, skin->scale * stretch_of(&moves[limb->link]));
    }
    glm_aabb_center(piece->box_m, piece->middle_m);
    piece->radius_m = glm_aabb_radius(piece->box_m);
}

ombro_status skins_pose(ombro_renderer *renderer, const Transform *moves, Instant instant,
                        ombro_error *error)
{
    Motion *motion = &renderer->motion;
    Skins *skins = &motion->skins;
    if (skins->count == 0)
        return OMBRO_OK;
    struct PlacedMesh *placed = instant == NOW ? renderer->geometry.placed : motion->others;
    for (uint32_t i = 0; i < skins->count; i++) {
        const Skin *skin = &skins->items[i];
        skins->posings[i] = skin->posing;
        skins->posings[i].first_posed += instant * skin->posing.vertex_count;
        use_posed(&placed[skin->instance], skins->posings[i].first_posed);
        if (instant == NOW)
            bound(skin, moves, &renderer->geometry.pieces[skin->instance]);
    }
    for (uint32_t link = 0; link < motion->link_count; link++)
        rows_of(&moves[link], skins->moves[link]);
    glBindTextureUnit(INFLUENCES_UNIT, skins->influences.texture);
    return pose_meshes(renderer, "skin.comp", skins->posings, skins->count, sizeof(Posing),
                       skins->moves, motion->link_count * sizeof *skins->moves, error);
}
