#include "render/billboards.h"
#include "render/renderer.h"

#include <stdlib.h>

/* In software one thread bins triangles, and the others can meanwhile fill those before. */
enum { TRIANGLES_PER_FLUSH = 25000 };

_Static_assert(offsetof(struct ShownMesh, triangles_before) == sizeof(struct PlacedMesh),
               "it starts as a placed mesh");

uint64_t meshes_digest(const ombro_renderer *renderer)
{
    return DIGEST(DIGEST(0, renderer->quality.mesh_error_px), renderer->quality.billboard_px);
}

void sight_bound(Sight *sight)
{
    for (int i = 0; i < 4; i++) {
        glm_vec4_copy(sight->clip_rows[3], sight->planes[i]);
        glm_vec4_muladds(sight->clip_rows[i / 2], i % 2 ? 1 : -1, sight->planes[i]);
    }
}

Sight frame_sight(const ombro_renderer *renderer)
{
    const StreakRequest view = camera_streak_request(&renderer->frame);
    Sight sight = {.link = renderer->shown_link,
                   .pixels_per_m =
                       renderer->frame.focal_px * fmaxf((float)renderer->frame.upscaling, 1)};
    memcpy(sight.planes, view.planes, sizeof sight.planes);
    memcpy(sight.eye_m, view.eye_m, sizeof sight.eye_m);
    return sight;
}

static uint32_t facing_view(const struct PlacedMesh *placed, const float *way)
{
    vec3 own = {0};
    for (int row = 0; row < 3; row++)
        glm_vec3_muladds((float *)placed->origin_from_mesh[row], way[row], own);
    uint32_t best = 0;
    for (uint32_t view = 1; view < BILLBOARD_VIEWS; view++)
        if (fabsf(glm_vec3_dot(own, (float *)BILLBOARD_AXES[view])) >
            fabsf(glm_vec3_dot(own, (float *)BILLBOARD_AXES[best])))
            best = view;
    return best;
}

static float gap_to(const Sight *sight, const Piece *piece)
{
    return sight->is_parallel ? 1
                              : glm_vec3_distance((float *)piece->middle_m, (float *)sight->eye_m) -
                                    piece->radius_m;
}

float pixels_per_m(const Sight *sight, const Piece *piece)
{
    return sight->pixels_per_m / fmaxf(gap_to(sight, piece), 1e-9f);
}

bool is_flattened(const ombro_renderer *renderer, const Sight *sight, uint32_t instance)
{
    const Piece *piece = &renderer->geometry.pieces[instance];
    return renderer->geometry.makings[instance].batch->billboard && piece->link != SKINNED &&
           2 * piece->radius_m * pixels_per_m(sight, piece) < renderer->quality.billboard_px;
}

bool is_in_sight(const Sight *sight, const Piece *piece)
{
    vec3 box_m[2];
    glm_vec3_subs((float *)piece->box_m[0], piece->margin_m, box_m[0]);
    glm_vec3_adds((float *)piece->box_m[1], piece->margin_m, box_m[1]);
    return glm_aabb_frustum(box_m, (vec4 *)sight->planes);
}

static Shown choose_form(const ombro_renderer *renderer, const Sight *sight, uint32_t instance)
{
    const Geometry *geometry = &renderer->geometry;
    const Batch *batch = geometry->makings[instance].batch;
    Piece *piece = &geometry->pieces[instance];
    if (is_flattened(renderer, sight, instance)) {
        const uint32_t flat = instance - batch->first_instance + batch->billboard->first_instance;
        vec3 way;
        glm_vec3_sub(piece->middle_m, (float *)sight->eye_m, way);
        const uint32_t view =
            facing_view(&geometry->placed[flat], sight->is_parallel ? sight->heading : way);
        return (Shown){.batch = batch->billboard, .instance = flat, .first = 2 * view, .count = 2};
    }
    const float unit_px = piece->scale * pixels_per_m(sight, piece);
    const Level *level =
        &batch->levels.items[gap_to(sight, piece) > 0 ? batch->levels.count - 1 : 0];
    while (level > batch->levels.items &&
           !(level->error * unit_px < renderer->quality.mesh_error_px))
        level--;
    return (Shown){
        .batch = batch, .instance = instance, .first = level->first, .count = level->count};
}

static float distance_to(const Piece *piece, const float *eye_m)
{
    vec3 gap_m;
    for (int axis = 0; axis < 3; axis++)
        gap_m[axis] = fmaxf(fdimf(piece->box_m[0][axis], eye_m[axis]),
                            fdimf(eye_m[axis], piece->box_m[1][axis]));
    return glm_vec3_norm(gap_m);
}

static bool shows(const ombro_renderer *renderer, const Sight *sight, const Piece *piece)
{
    return (piece->casts_shadows || !sight->is_shadow) &&
           (!renderer->is_culling || is_in_sight(sight, piece));
}

static size_t list_shown(const ombro_renderer *renderer, const Sight *sight)
{
    const Geometry *geometry = &renderer->geometry;
    size_t count = 0;
    for (const Batch *batch = geometry->batches; batch < geometry->batches + geometry->batch_count;
         batch++) {
        const size_t first = count;
        float nearest_m = INFINITY;
        for (uint32_t i = batch->first_instance;
             !batch->is_billboard && i < batch->first_instance + batch->instance_count; i++) {
            const Piece *piece = &geometry->pieces[i];
            if (piece->link != 0 && piece->link != sight->link && sight->link != ALL_LINKS)
                continue;
            nearest_m = fminf(nearest_m, distance_to(piece, sight->eye_m));
            if (shows(renderer, sight, piece))
                geometry->shown[count++] = choose_form(renderer, sight, i);
        }
        for (size_t i = first; i < count; i++)
            geometry->shown[i].distance_m = nearest_m;
    }
    return count;
}

/* After the first `count`. */
static size_t list_movers(const ombro_renderer *renderer, const Sight *sight, uint32_t layer,
                          size_t count)
{
    const Geometry *geometry = &renderer->geometry;
    for (uint32_t i = 0; i < renderer->motion.mover_count; i++) {
        const uint32_t instance = renderer->motion.movers[i].instance;
        if (geometry->makings[instance].batch->is_billboard ||
            !shows(renderer, sight, &geometry->pieces[instance]))
            continue;
        geometry->shown[count] = choose_form(renderer, sight, instance);
        geometry->shown[count++].layer = layer;
    }
    return count;
}

/* Cut-outs last, and from near to far, which spares the rasteriser most of what is hidden. */
static int compare_shown(const void *first, const void *second)
{
    const Shown *a = first, *b = second;
    if (a->batch->is_cut_out != b->batch->is_cut_out)
        return a->batch->is_cut_out - b->batch->is_cut_out;
    if (a->distance_m != b->distance_m)
        return a->distance_m < b->distance_m ? -1 : 1;
    if (a->batch != b->batch)
        return a->batch < b->batch ? -1 : 1;
    if (a->first != b->first)
        return a->first < b->first ? -1 : 1;
    return (a->instance > b->instance) - (a->instance < b->instance);
}

/* Without a sight, for layers. */
static void choose_program(const ombro_renderer *renderer, const Sight *sight, bool is_cut_out)
{
    if (!sight) {
        use_variant(renderer, "shadow.vert", is_cut_out ? "CUT_OUT+LAYERS" : "LAYERS");
        return;
    }
    use_variant(renderer, sight->is_shadow ? "shadow.vert" : "depth.vert",
                is_cut_out ? "CUT_OUT" : "");
    if (sight->is_shadow)
        glUniformMatrix4fv(ARGUMENT_LOCATION, 1, GL_FALSE, sight->clip_rows[0]);
}

static void put_in_layer(struct ShownMesh *mesh, const Sight *sights, uint32_t layer)
{
    vec4 rows[3];
    for (int i = 0; i < 3; i++) {
        const float *clip = sights[layer].clip_rows[i < 2 ? i : 3];
        glm_vec4_copy((vec4){0, 0, 0, clip[3]}, rows[i]);
        for (int j = 0; j < 3; j++)
            glm_vec4_muladds(mesh->origin_from_mesh[j], clip[j], rows[i]);
    }
    memcpy(mesh->origin_from_mesh, rows, sizeof rows);
    mesh->layer = layer;
    mesh->near_m = sights[layer].clip_rows[2][3];
}

/* `layers` may be NULL. */
static void stream_shown(const Geometry *geometry, size_t count, const Sight *layers)
{
    const Shown *shown = geometry->shown;
    struct ShownMesh *streamed = geometry->streamed;
    qsort(geometry->shown, count, sizeof *shown, compare_shown);
    streamed[0] = (struct ShownMesh){0};
    for (size_t i = 0; i < count; i++) {
        memcpy(&streamed[i], &geometry->placed[shown[i].instance], sizeof *geometry->placed);
        streamed[i].first_number += shown[i].first;
        streamed[i].first_triangle += shown[i].first;
        if (layers)
            put_in_layer(&streamed[i], layers, shown[i].layer);
        streamed[i + 1] =
            (struct ShownMesh){.triangles_before = streamed[i].triangles_before + shown[i].count};
    }
}

size_t stream_meshes(const ombro_renderer *renderer, const Sight *sight)
{
    const size_t count = sight->link == MOVING_LINKS ? list_movers(renderer, sight, 0, 0)
                                                     : list_shown(renderer, sight);
    stream_shown(&renderer->geometry, count, NULL);
    return count;
}

static uint64_t draw_streamed(const ombro_renderer *renderer, const Sight *sight, size_t count)
{
    const Geometry *geometry = &renderer->geometry;
    const Shown *shown = geometry->shown;
    const struct ShownMesh *streamed = geometry->streamed;
    glNamedBufferData(geometry->stream, (GLsizeiptr)((count + 1) * sizeof *streamed), streamed,
                      GL_STREAM_DRAW);
    glBindVertexArray(geometry->vertex_array);
    glDepthFunc(GL_GREATER);
    uint64_t triangles = 0, flushed = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        const Batch *batch = shown[first].batch;
        while (end < count && shown[end].batch == batch && shown[end].first == shown[first].first &&
               streamed[end].first_vertex == streamed[first].first_vertex)
            end++;
        if (first == 0 || batch->is_cut_out != shown[first - 1].batch->is_cut_out)
            choose_program(renderer, sight, batch->is_cut_out);
        if (batch->is_cut_out)
            glBindTextureUnit(BASE_COLOR_UNIT,
                              geometry->maps.sets[batch->map_set].textures[BASE_COLOR_UNIT]);
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer. */
        const void *offset = (const void *)(((size_t)batch->first_triangle + shown[first].first) *
                                            sizeof(uint32_t[3]));
        glDrawElementsInstancedBaseVertexBaseInstance(
            GL_TRIANGLES, (GLsizei)(3 * shown[first].count), GL_UNSIGNED_INT, offset,
            (GLsizei)(end - first), (GLint)streamed[first].first_vertex, (GLuint)first);
        triangles += (uint64_t)shown[first].count * (end - first);
        if (renderer->context.is_software && triangles > flushed + TRIANGLES_PER_FLUSH) {
            glFlush();
            flushed = triangles;
        }
    }
    glUseProgram(0);
    return triangles;
}

uint64_t draw_meshes(const ombro_renderer *renderer, const Sight *sight)
{
    return draw_streamed(renderer, sight, stream_meshes(renderer, sight));
}

uint64_t draw_layers(const ombro_renderer *renderer, const Sight *sights, size_t count)
{
    uint64_t triangles = 0;
    for (uint32_t layer = 0; layer < count;) {
        size_t listed = 0;
        for (; layer < count && listed < SPARE_SHOWN; layer++)
            if (sights[layer].link == MOVING_LINKS)
                listed = list_movers(renderer, &sights[layer], layer, listed);
        stream_shown(&renderer->geometry, listed, sights);
        triangles += draw_streamed(renderer, NULL, listed);
    }
    return triangles;
}
