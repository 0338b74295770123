#include "render/geometry.h"

#include "render/ground.h"
#include "render/settings.h"

#include <stdlib.h>

#define MEMORY_REMEDY "use smaller models or textures"

enum { VERTEX_STREAM, INSTANCE_STREAM, TEXEL_BYTES = 16 };

_Static_assert(sizeof(Vertex) == VERTEX_TEXELS * TEXEL_BYTES, "as triangle.glsl reads it");
_Static_assert(sizeof(struct PlacedMesh) == INSTANCE_TEXELS * TEXEL_BYTES, "likewise");

/* The host's side of the geometry, while it is put together. */
typedef struct Plan {
    const ombro_scene *scene;
    const PictureSource *source;
    size_t vertex_count, triangle_count, instance_count, look_count;
    size_t *first_batches; /* of each model */
    struct PlacedMesh *instances;
    struct SurfaceLook *looks;
    struct SetStart *set_starts;
} Plan;

static ombro_status make_plan(Geometry *geometry, Plan *plan, ombro_error *error)
{
    const Scenery *scenery = plan->source->scenery;
    plan->first_batches = calloc((size_t)scenery->model_count + 1, sizeof *plan->first_batches);
    if (!plan->first_batches)
        return FAIL_MEMORY(error);
    for (uint32_t i = 0; i < scenery->model_count; i++) {
        plan->first_batches[i] = geometry->batch_count;
        geometry->batch_count += scenery->models[i].mesh_count;
    }
    for (uint32_t i = 0; i < scenery->object_count; i++) {
        plan->instance_count += scenery->objects[i].model->instance_count;
        plan->look_count += scenery->objects[i].model->look_count;
    }
    geometry->batches = calloc(geometry->batch_count + 1, sizeof *geometry->batches);
    plan->instances = calloc(plan->instance_count + 1, sizeof *plan->instances);
    plan->looks = calloc(plan->look_count + 1, sizeof *plan->looks);
    plan->set_starts = calloc(geometry->batch_count + 1, sizeof *plan->set_starts);
    const bool has_memory = geometry->batches && plan->instances && plan->looks && plan->set_starts;
    return has_memory ? OMBRO_OK : FAIL_MEMORY(error);
}

static void include_point(vec3 box[2], const float point[3])
{
    for (int axis = 0; axis < 3; axis++) {
        box[0][axis] = fminf(box[0][axis], point[axis]);
        box[1][axis] = fmaxf(box[1][axis], point[axis]);
    }
}

static ombro_status list_batches(Geometry *geometry, Plan *plan, ombro_error *error)
{
    const Scenery *scenery = plan->source->scenery;
    Batch *batch = geometry->batches;
    for (const Model *model = scenery->models; model != scenery->models + scenery->model_count;
         model++) {
        for (uint32_t i = 0; i < model->mesh_count; i++, batch++) {
            const Mesh *mesh = &model->meshes[i];
            const Look *look = &model->looks[mesh->look];
            *batch = (Batch){.mesh = mesh,
                             .first_vertex = (uint32_t)plan->vertex_count,
                             .first_triangle = (uint32_t)plan->triangle_count,
                             .is_cut_out = look->alpha_cutoff > 0};
            TRY(maps_add_look(&geometry->maps, model, look, &batch->map_set, error));
            glm_aabb_invalidate(batch->mesh_box);
            glm_aabb_invalidate(batch->box_m);
            for (uint32_t j = 0; j < mesh->vertex_count; j++)
                include_point(batch->mesh_box, mesh->vertices[j].position);
            plan->vertex_count += mesh->vertex_count;
            plan->triangle_count += mesh->triangle_count;
        }
    }
    return OMBRO_OK;
}

static Batch *batches_of(const Geometry *geometry, const Plan *plan, const PlacedObject *object)
{
    return geometry->batches + plan->first_batches[object->model - plan->source->scenery->models];
}

/* Gives each batch its run of instances, and each of those its numbers. */
static void number_instances(Geometry *geometry, Plan *plan)
{
    const Scenery *scenery = plan->source->scenery;
    for (uint32_t i = 0; i < scenery->object_count; i++) {
        const PlacedObject *object = &scenery->objects[i];
        for (uint32_t j = 0; j < object->model->instance_count; j++)
            batches_of(geometry, plan, object)[object->model->instances[j].mesh].instance_count +=
                !placed_is_glass(object, j);
    }
    struct SetStart next = {.number = 1};
    for (uint32_t set = 0; set < geometry->maps.set_count; set++) {
        plan->set_starts[set] = next;
        for (Batch *batch = geometry->batches; batch != geometry->batches + geometry->batch_count;
             batch++) {
            if (batch->map_set != set)
                continue;
            batch->first_instance = next.instance;
            for (; batch->instance_count > 0; batch->instance_count--) {
                plan->instances[next.instance++] =
                    (struct PlacedMesh){.first_number = next.number,
                                        .first_triangle = batch->first_triangle,
                                        .first_vertex = batch->first_vertex};
                next.number += batch->mesh->triangle_count;
            }
        }
    }
    plan->set_starts[geometry->maps.set_count] = next;
    geometry->instance_count = next.instance;
}

static struct SurfaceLook object_look(Settings settings, const PlacedObject *object, uint32_t index)
{
    const Look *own = &object->model->looks[index];
    struct SurfaceLook look = {
        .alpha_cutoff = own->alpha_cutoff, .metallic = own->metallic, .roughness = own->roughness};
    memcpy(look.base_color, own->base_color, sizeof own->base_color);
    memcpy(look.emissive_cd_m2, own->emissive_cd_m2, sizeof own->emissive_cd_m2);
    if (index >= object->overridden_look_count)
        return look;
    if (object->color[0] >= 0)
        memcpy(look.base_color, object->color, sizeof object->color);
    if (object->roughness >= 0)
        look.roughness = object->roughness;
    if (object->metallic >= 0)
        look.metallic = object->metallic;
    double luminance_cd_m2[3];
    if (settings_numbers(settings, "luminance_cd_m2", luminance_cd_m2, 3))
        for (int i = 0; i < 3; i++)
            look.emissive_cd_m2[i] = (float)luminance_cd_m2[i];
    return look;
}

static void place_instance(Batch *batch, Transform map, const double origin_m[3],
                           struct PlacedMesh *placed)
{
    for (int row = 0; row < 3; row++) {
        map.row[row][3] -= origin_m[row];
        for (int column = 0; column < 4; column++)
            placed->origin_from_mesh[row][column] = (float)map.row[row][column];
    }
    for (int corner = 0; corner < 8; corner++) {
        const vec3 point = {batch->mesh_box[corner & 1][0], batch->mesh_box[corner >> 1 & 1][1],
                            batch->mesh_box[corner >> 2][2]};
        double moved[3];
        transform_point(&map, point, moved);
        include_point(batch->box_m, (vec3){(float)moved[0], (float)moved[1], (float)moved[2]});
    }
}

static void place_objects(Geometry *geometry, Plan *plan)
{
    const Scenery *scenery = plan->source->scenery;
    uint32_t look_count = 0;
    for (uint32_t i = 0; i < scenery->object_count; i++) {
        const PlacedObject *object = &scenery->objects[i];
        for (uint32_t j = 0; j < object->model->instance_count; j++) {
            if (placed_is_glass(object, j))
                continue;
            const Instance *instance = &object->model->instances[j];
            Batch *batch = &batches_of(geometry, plan, object)[instance->mesh];
            struct PlacedMesh *placed =
                &plan->instances[batch->first_instance + batch->instance_count++];
            placed->look = look_count + batch->mesh->look;
            place_instance(
                batch, transform_multiply(&object->world_from_model, &instance->model_from_mesh),
                plan->source->origin_m, placed);
        }
        const Settings settings = {plan->scene, "objects",
                                   ombro_scene_item_name(plan->scene, "objects", i)};
        for (uint32_t j = 0; j < object->model->look_count; j++) {
            plan->looks[look_count] = object_look(settings, object, j);
            ground_describe(&scenery->materials[object->look_materials[j]],
                            &plan->looks[look_count++]);
        }
    }
}

static ombro_status upload(Geometry *geometry, const Plan *plan, ombro_error *error)
{
    const size_t triangle_bytes = sizeof(uint32_t[3]);
    if (!table_holds((plan->vertex_count + 1) * VERTEX_TEXELS) ||
        !table_holds(plan->triangle_count + 1) ||
        !table_holds((plan->instance_count + 1) * INSTANCE_TEXELS))
        return FAIL(
            error, OMBRO_BAD_INPUT,
            "the scene's %zu vertices and %zu instances are more than this OpenGL holds; %s",
            plan->vertex_count, plan->instance_count, MEMORY_REMEDY);
    geometry->vertices = table_of(GL_RGBA32F, buffer_of(plan->vertex_count, sizeof(Vertex), NULL));
    geometry->triangles =
        table_of(GL_RGB32UI, buffer_of(plan->triangle_count, triangle_bytes, NULL));
    geometry->instances = table_of(
        GL_RGBA32UI, buffer_of(plan->instance_count, sizeof *plan->instances, plan->instances));
    geometry->looks = buffer_of(plan->look_count, sizeof *plan->looks, plan->looks);
    geometry->set_starts =
        buffer_of(geometry->maps.set_count, sizeof *plan->set_starts, plan->set_starts);
    for (size_t i = 0; i < geometry->batch_count; i++) {
        const Batch *batch = &geometry->batches[i];
        glNamedBufferSubData(
            geometry->vertices.buffer, (GLintptr)(batch->first_vertex * sizeof(Vertex)),
            (GLsizeiptr)(batch->mesh->vertex_count * sizeof(Vertex)), batch->mesh->vertices);
        glNamedBufferSubData(
            geometry->triangles.buffer, (GLintptr)(batch->first_triangle * triangle_bytes),
            (GLsizeiptr)(batch->mesh->triangle_count * triangle_bytes), batch->mesh->indices);
    }
    return OMBRO_OK;
}

static void add_attribute(GLuint array, GLuint attribute, GLuint stream, GLint count, GLenum type,
                          size_t offset)
{
    glEnableVertexArrayAttrib(array, attribute);
    glVertexArrayAttribBinding(array, attribute, stream);
    if (type == GL_FLOAT)
        glVertexArrayAttribFormat(array, attribute, count, type, GL_FALSE, (GLuint)offset);
    else
        glVertexArrayAttribIFormat(array, attribute, count, type, (GLuint)offset);
}

static void describe_vertices(Geometry *geometry)
{
    glCreateVertexArrays(1, &geometry->vertex_array);
    const GLuint array = geometry->vertex_array;
    glVertexArrayElementBuffer(array, geometry->triangles.buffer);
    glVertexArrayVertexBuffer(array, VERTEX_STREAM, geometry->vertices.buffer, 0, sizeof(Vertex));
    glVertexArrayVertexBuffer(array, INSTANCE_STREAM, geometry->instances.buffer, 0,
                              sizeof(struct PlacedMesh));
    glVertexArrayBindingDivisor(array, INSTANCE_STREAM, 1);
    add_attribute(array, POSITION_ATTRIBUTE, VERTEX_STREAM, 3, GL_FLOAT,
                  offsetof(Vertex, position));
    add_attribute(array, UV_ATTRIBUTE, VERTEX_STREAM, 2, GL_FLOAT, offsetof(Vertex, uv));
    for (GLuint row = 0; row < 3; row++)
        add_attribute(array, TRANSFORM_ATTRIBUTE + row, INSTANCE_STREAM, 4, GL_FLOAT,
                      row * sizeof(vec4));
    add_attribute(array, NUMBER_ATTRIBUTE, INSTANCE_STREAM, 1, GL_UNSIGNED_INT,
                  offsetof(struct PlacedMesh, first_number));
    add_attribute(array, LOOK_ATTRIBUTE, INSTANCE_STREAM, 1, GL_UNSIGNED_INT,
                  offsetof(struct PlacedMesh, look));
}

static ombro_status build(Geometry *geometry, const Context *context, Plan *plan,
                          ombro_error *error)
{
    TRY(make_plan(geometry, plan, error));
    TRY(maps_create(&geometry->maps, context, geometry->batch_count, error));
    geometry->maps.has_reliefs =
        settings_number((Settings){.scene = plan->scene}, "ground.water") != 0;
    TRY(list_batches(geometry, plan, error));
    number_instances(geometry, plan);
    place_objects(geometry, plan);
    TRY(upload(geometry, plan, error));
    describe_vertices(geometry);
    return context_check("loading the geometry", MEMORY_REMEDY, error);
}

ombro_status geometry_create(Geometry *geometry, const Context *context, const ombro_scene *scene,
                             const PictureSource *source, ombro_error *error)
{
    Plan plan = {.scene = scene, .source = source};
    const ombro_status status = build(geometry, context, &plan, error);
    free(plan.first_batches);
    free(plan.instances);
    free(plan.looks);
    free(plan.set_starts);
    return status;
}

void geometry_destroy(Geometry *geometry)
{
    const GLuint buffers[] = {geometry->looks, geometry->set_starts};
    glDeleteVertexArrays(1, &geometry->vertex_array);
    glDeleteBuffers(COUNT_OF(buffers), buffers);
    table_destroy(&geometry->vertices);
    table_destroy(&geometry->triangles);
    table_destroy(&geometry->instances);
    maps_destroy(&geometry->maps);
    free(geometry->batches);
}

void bind_triangles(const Geometry *geometry)
{
    glBindTextureUnit(VERTICES_UNIT, geometry->vertices.texture);
    glBindTextureUnit(TRIANGLES_UNIT, geometry->triangles.texture);
    glBindTextureUnit(INSTANCES_UNIT, geometry->instances.texture);
}

/* Ties are broken, so that the order does not depend on earlier pictures. */
static int compare_batches(const void *first, const void *second)
{
    const Batch *a = first, *b = second;
    if (a->distance_m != b->distance_m)
        return a->distance_m < b->distance_m ? -1 : 1;
    return (a->first_instance > b->first_instance) - (a->first_instance < b->first_instance);
}

void geometry_sort(Geometry *geometry, const StreakRequest *view)
{
    vec4 planes[6];
    memcpy(planes, view->planes, sizeof planes);
    for (size_t i = 0; i < geometry->batch_count; i++) {
        Batch *batch = &geometry->batches[i];
        vec3 gap_m;
        for (int axis = 0; axis < 3; axis++)
            gap_m[axis] = fmaxf(fdimf(batch->box_m[0][axis], view->eye_m[axis]),
                                fdimf(view->eye_m[axis], batch->box_m[1][axis]));
        const bool is_in_view = batch->instance_count > 0 && glm_aabb_frustum(batch->box_m, planes);
        batch->distance_m = is_in_view ? glm_vec3_norm(gap_m) : INFINITY;
    }
    qsort(geometry->batches, geometry->batch_count, sizeof *geometry->batches, compare_batches);
}
