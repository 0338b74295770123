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

static Shown choose_form(const ombro_renderer *renderer, const Sight *sight, const Batch *batch,
                         uint32_t instance)
{
    const Geometry *geometry = &renderer->geometry;
    Piece *piece = &geometry->pieces[instance];
    vec3 way;
    glm_vec3_sub(piece->middle_m, (float *)sight->eye_m, way);
    const float gap_m =
        sight->is_parallel ? 1 : glm_vec3_norm(way) - batch->mesh_radius * piece->scale;
    const float unit_px = piece->scale * sight->pixels_per_m / fmaxf(gap_m, 1e-9f);
    if (batch->billboard && 2 * batch->mesh_radius * unit_px < renderer->quality.billboard_px)
        return (Shown){
            batch->billboard, instance - batch->first_instance + batch->billboard->first_instance,
            2 * facing_view(&geometry->placed[instance], sight->is_parallel ? sight->heading : way),
            2, 0};
    const Level *level = &batch->levels.items[gap_m > 0 ? batch->levels.count - 1 : 0];
    while (level > batch->levels.items &&
           !(level->error * unit_px < renderer->quality.mesh_error_px))
        level--;
    return (Shown){batch, instance, level->first, level->count, 0};
}

static float distance_to(const Piece *piece, const float *eye_m)
{
    vec3 gap_m;
    for (int axis = 0; axis < 3; axis++)
        gap_m[axis] = fmaxf(fdimf(piece->box_m[0][axis], eye_m[axis]),
                            fdimf(eye_m[axis], piece->box_m[1][axis]));
    return glm_vec3_norm(gap_m);
}

static size_t list_shown(const ombro_renderer *renderer, Sight sight)
{
    const Geometry *geometry = &renderer->geometry;
    size_t count = 0;
    for (const Batch *batch = geometry->batches; batch < geometry->batches + geometry->batch_count;
         batch++) {
        const size_t first = count;
        float nearest_m = INFINITY;
        for (uint32_t i = batch->first_instance;
             !batch->is_billboard && i < batch->first_instance + batch->instance_count; i++) {
            Piece *piece = &geometry->pieces[i];
            nearest_m = fminf(nearest_m, distance_to(piece, sight.eye_m));
            if ((piece->casts_shadows || !sight.is_shadow) &&
                (!renderer->is_culling || glm_aabb_frustum(piece->box_m, sight.planes)))
                geometry->shown[count++] = choose_form(renderer, &sight, batch, i);
        }
        for (size_t i = first; i < count; i++)
            geometry->shown[i].distance_m = nearest_m;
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

static void choose_program(const ombro_renderer *renderer, const Sight *sight, bool is_cut_out)
{
    use_variant(renderer, sight->is_shadow ? "shadow.vert" : "depth.vert",
                is_cut_out ? "CUT_OUT" : "");
    if (sight->is_shadow)
        glUniformMatrix4fv(ARGUMENT_LOCATION, 1, GL_FALSE, sight->clip_rows[0]);
}

size_t stream_meshes(const ombro_renderer *renderer, const Sight *sight)
{
    const Geometry *geometry = &renderer->geometry;
    const size_t count = list_shown(renderer, *sight);
    const Shown *shown = geometry->shown;
    struct ShownMesh *streamed = geometry->streamed;
    qsort(geometry->shown, count, sizeof *shown, compare_shown);
    streamed[0] = (struct ShownMesh){0};
    for (size_t i = 0; i < count; i++) {
        memcpy(&streamed[i], &geometry->placed[shown[i].instance], sizeof *geometry->placed);
        streamed[i].first_number += shown[i].first;
        streamed[i].first_triangle += shown[i].first;
        streamed[i + 1] =
            (struct ShownMesh){.triangles_before = streamed[i].triangles_before + shown[i].count};
    }
    glNamedBufferData(geometry->stream, (GLsizeiptr)((count + 1) * sizeof *streamed), streamed,
                      GL_STREAM_DRAW);
    return count;
}

uint64_t draw_meshes(const ombro_renderer *renderer, const Sight *sight)
{
    const Geometry *geometry = &renderer->geometry;
    const size_t count = stream_meshes(renderer, sight);
    const Shown *shown = geometry->shown;
    glBindVertexArray(geometry->vertex_array);
    glDepthFunc(GL_GREATER);
    uint64_t triangles = 0, flushed = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        const Batch *batch = shown[first].batch;
        while (end < count && shown[end].batch == batch && shown[end].first == shown[first].first)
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
            (GLsizei)(end - first), (GLint)batch->first_vertex, (GLuint)first);
        triangles += (uint64_t)shown[first].count * (end - first);
        if (renderer->context.is_software && triangles > flushed + TRIANGLES_PER_FLUSH) {
            glFlush();
            flushed = triangles;
        }
    }
    glUseProgram(0);
    return triangles;
}
