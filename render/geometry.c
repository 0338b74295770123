#include "render/geometry.h"

#include "render/billboards.h"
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
    size_t vertex_count, triangle_count, look_count;
    size_t *first_batches;     /* of each model */
    struct SurfaceLook *looks; /* each object's, and then the same for billboards */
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
    for (uint32_t i = 0; i < scenery->object_count; i++)
        plan->look_count += scenery->objects[i].model->look_count;
    /* Any mesh may get a billboard. */
    const size_t batch_room = 2 * geometry->batch_count + 1;
    geometry->batches = calloc(batch_room, sizeof *geometry->batches);
    plan->looks = calloc(2 * plan->look_count + 1, sizeof *plan->looks);
    plan->set_starts = calloc(batch_room, sizeof *plan->set_starts);
    return geometry->batches && plan->looks && plan->set_starts ? OMBRO_OK : FAIL_MEMORY(error);
}

static ombro_status start_batch(Geometry *geometry, Plan *plan, const Model *model,
                                const Mesh *mesh, Batch *batch, ombro_error *error)
{
    const Look *look = &model->looks[mesh->look];
    *batch = (Batch){.mesh = mesh,
                     .levels = levels_of_whole(mesh),
                     .first_vertex = (uint32_t)plan->vertex_count,
                     .first_triangle = (uint32_t)plan->triangle_count,
                     .is_cut_out = look->alpha_cutoff > 0};
    TRY(maps_add_look(&geometry->maps, model, look, &batch->map_set, error));
    /* Simplifying loose leaves would only remove them, and what shines shows however thin it is. */
    if (!is_foliage(model, mesh) && glm_vec3_max((float *)look->emissive_cd_m2) == 0)
        TRY(levels_simplify(mesh,
                            look->base_color_image != NO_IMAGE || look->normal_image != NO_IMAGE,
                            &batch->levels, error));
    vec3 middle;
    glm_aabb_invalidate(batch->mesh_box);
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        include_point(batch->mesh_box, mesh->vertices[i].position);
    glm_aabb_center(batch->mesh_box, middle);
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        batch->mesh_radius =
            fmaxf(batch->mesh_radius, glm_vec3_distance(middle, mesh->vertices[i].position));
    plan->vertex_count += mesh->vertex_count;
    plan->triangle_count += batch->levels.triangle_count;
    return OMBRO_OK;
}

static ombro_status add_billboard(Geometry *geometry, Plan *plan, const Model *model, Batch *batch,
                                  ombro_error *error)
{
    vec3 middle;
    glm_aabb_center(batch->mesh_box, middle);
    Model *made = batch->billboard_model = calloc(1, sizeof(Model));
    if (!made)
        return FAIL_MEMORY(error);
    TRY(billboard_make(model, batch->mesh, middle, batch->mesh_radius, made, error));
    batch->billboard = &geometry->batches[geometry->batch_count++];
    TRY(start_batch(geometry, plan, made, made->meshes, batch->billboard, error));
    batch->billboard->is_billboard = true;
    return OMBRO_OK;
}

static ombro_status list_batches(Geometry *geometry, Plan *plan, ombro_error *error)
{
    const Scenery *scenery = plan->source->scenery;
    Batch *batch = geometry->batches;
    for (const Model *model = scenery->models; model != scenery->models + scenery->model_count;
         model++) {
        for (uint32_t i = 0; i < model->mesh_count; i++, batch++) {
            TRY(start_batch(geometry, plan, model, &model->meshes[i], batch, error));
            if (is_foliage(model, batch->mesh) && batch->mesh_radius > 0)
                TRY(add_billboard(geometry, plan, model, batch, error));
        }
    }
    return OMBRO_OK;
}

static Batch *batches_of(const Geometry *geometry, const Plan *plan, const PlacedObject *object)
{
    return geometry->batches + plan->first_batches[object->model - plan->source->scenery->models];
}

static ombro_status count_instances(Geometry *geometry, const Plan *plan, ombro_error *error)
{
    const Scenery *scenery = plan->source->scenery;
    for (uint32_t i = 0; i < scenery->object_count; i++) {
        const PlacedObject *object = &scenery->objects[i];
        for (uint32_t j = 0; j < object->model->instance_count; j++)
            batches_of(geometry, plan, object)[object->model->instances[j].mesh].instance_count +=
                !placed_is_glass(object, j);
    }
    size_t room = 1;
    for (Batch *batch = geometry->batches; batch != geometry->batches + geometry->batch_count;
         batch++) {
        room += batch->instance_count;
        if (batch->billboard)
            batch->billboard->instance_count = batch->instance_count;
    }
    geometry->placed = calloc(room, sizeof *geometry->placed);
    geometry->makings = calloc(room, sizeof *geometry->makings);
    geometry->streamed = calloc(room + SPARE_SHOWN, sizeof *geometry->streamed);
    geometry->pieces = calloc(room, sizeof *geometry->pieces);
    geometry->shown = calloc(room + SPARE_SHOWN, sizeof *geometry->shown);
    geometry->owners = calloc(room, sizeof *geometry->owners);
    return geometry->placed && geometry->streamed && geometry->pieces && geometry->shown &&
                   geometry->owners && geometry->makings
               ? OMBRO_OK
               : FAIL_MEMORY(error);
}

/* Gives each batch its run of instances, and each of those its numbers. */
static void number_instances(Geometry *geometry, Plan *plan)
{
    struct SetStart next = {.number = 1};
    for (uint32_t set = 0; set < geometry->maps.set_count; set++) {
        plan->set_starts[set] = next;
        for (Batch *batch = geometry->batches; batch != geometry->batches + geometry->batch_count;
             batch++) {
            if (batch->map_set != set)
                continue;
            batch->first_instance = next.instance;
            for (; batch->instance_count > 0; batch->instance_count--) {
                geometry->placed[next.instance++] =
                    (struct PlacedMesh){.first_number = next.number,
                                        .first_triangle = batch->first_triangle,
                                        .first_vertex = batch->first_vertex};
                next.number += batch->levels.triangle_count;
            }
        }
    }
    plan->set_starts[geometry->maps.set_count] = next;
    geometry->instance_count = next.instance;
}

static struct SurfaceLook object_look(Settings settings, const PlacedObject *object, uint32_t index)
{
    const Look *own = &object->model->looks[index];
    struct SurfaceLook look = {.alpha_cutoff = own->alpha_cutoff,
                               .metallic = own->metallic,
                               .roughness = own->roughness,
                               .is_baked = own->is_baked,
                               .height_m = own->height_image == NO_IMAGE ? 0 : own->height_m};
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

static void place_instance(Geometry *geometry, const Plan *plan, Batch *batch, Making making,
                           uint32_t look, bool casts_shadows)
{
    const uint32_t index = batch->first_instance + batch->instance_count++;
    const Transform map = resting_map(&making, plan->source->origin_m);
    making.batch = batch;
    geometry->makings[index] = making;
    geometry->owners[index] = (uint32_t)(making.object - plan->source->scenery->objects) + 1;
    geometry->placed[index].look = look;
    geometry->pieces[index].casts_shadows = casts_shadows;
    geometry_place(geometry, index, &map);
}

/* A lamp's glass must let out the light that stands in it. */
static bool is_luminous(struct SurfaceLook *look, const Look *own)
{
    return glm_vec3_max(look->emissive_cd_m2) > 0 &&
           (own->emissive_image == NO_IMAGE || glm_vec3_max(look->base_color) == 0);
}

static void describe_looks(Plan *plan, uint32_t index, struct SurfaceLook *looks)
{
    const Scenery *scenery = plan->source->scenery;
    const PlacedObject *object = &scenery->objects[index];
    const Settings settings = {plan->scene, "objects",
                               ombro_scene_item_name(plan->scene, "objects", index)};
    for (uint32_t i = 0; i < object->model->look_count; i++) {
        looks[i] = object_look(settings, object, i);
        ground_describe(&scenery->materials[object->look_materials[i]], &looks[i]);
        struct SurfaceLook *flat = &looks[plan->look_count + i];
        *flat = looks[i];
        flat->alpha_cutoff = DITHERED_CUTOFF;
        flat->base_color[3] = 1;
        flat->metallic = flat->height_m = 0;
        if (object->model->looks[i].emissive_image != NO_IMAGE)
            glm_vec3_zero(flat->emissive_cd_m2);
    }
}

static void place_objects(Geometry *geometry, Plan *plan)
{
    const Scenery *scenery = plan->source->scenery;
    uint32_t first_look = 0;
    for (uint32_t i = 0; i < scenery->object_count; i++) {
        const PlacedObject *object = &scenery->objects[i];
        describe_looks(plan, i, plan->looks + first_look);
        for (uint32_t j = 0; j < object->model->instance_count; j++) {
            if (placed_is_glass(object, j))
                continue;
            const Instance *instance = &object->model->instances[j];
            Batch *batch = &batches_of(geometry, plan, object)[instance->mesh];
            const Making making = {.object = object, .instance = instance};
            const uint32_t look = first_look + batch->mesh->look;
            const bool casts_shadows =
                !is_luminous(&plan->looks[look], &object->model->looks[batch->mesh->look]);
            place_instance(geometry, plan, batch, making, look, casts_shadows);
            if (batch->billboard)
                place_instance(geometry, plan, batch->billboard, making,
                               (uint32_t)plan->look_count + look, casts_shadows);
        }
        first_look += object->model->look_count;
    }
}

static ombro_status upload(Geometry *geometry, const Plan *plan, ombro_error *error)
{
    const size_t triangle_bytes = sizeof(uint32_t[3]);
    if (!table_holds((plan->vertex_count + 1) * VERTEX_TEXELS) ||
        !table_holds(plan->triangle_count + 1) ||
        !table_holds(((size_t)geometry->instance_count + 1) * INSTANCE_TEXELS))
        return FAIL(
            error, OMBRO_BAD_INPUT,
            "the scene's %zu vertices and %zu instances are more than this OpenGL holds; %s",
            plan->vertex_count, (size_t)geometry->instance_count, MEMORY_REMEDY);
    geometry->vertex_count = plan->vertex_count;
    geometry->vertices = table_of(GL_RGBA32F, buffer_of(plan->vertex_count, sizeof(Vertex), NULL));
    geometry->triangles =
        table_of(GL_RGB32UI, buffer_of(plan->triangle_count, triangle_bytes, NULL));
    geometry->instances =
        table_of(GL_RGBA32UI, buffer_of((size_t)geometry->instance_count, sizeof *geometry->placed,
                                        geometry->placed));
    geometry->owner_table = table_of(
        GL_R32UI, buffer_of(geometry->instance_count, sizeof *geometry->owners, geometry->owners));
    geometry->shown_table = table_with(
        GL_RGBA32UI, ((size_t)geometry->instance_count + 1) * sizeof *geometry->streamed, NULL);
    geometry->looks = buffer_of(2 * plan->look_count, sizeof *plan->looks, plan->looks);
    geometry->set_starts =
        buffer_of(geometry->maps.set_count, sizeof *plan->set_starts, plan->set_starts);
    for (size_t i = 0; i < geometry->batch_count; i++) {
        Batch *batch = &geometry->batches[i];
        glNamedBufferSubData(
            geometry->vertices.buffer, (GLintptr)(batch->first_vertex * sizeof(Vertex)),
            (GLsizeiptr)(batch->mesh->vertex_count * sizeof(Vertex)), batch->mesh->vertices);
        glNamedBufferSubData(
            geometry->triangles.buffer, (GLintptr)(batch->first_triangle * triangle_bytes),
            (GLsizeiptr)(batch->mesh->triangle_count * triangle_bytes), batch->mesh->indices);
        if (batch->levels.count > 1)
            glNamedBufferSubData(
                geometry->triangles.buffer,
                (GLintptr)(((size_t)batch->first_triangle + batch->mesh->triangle_count) *
                           triangle_bytes),
                (GLsizeiptr)((batch->levels.triangle_count - batch->mesh->triangle_count) *
                             triangle_bytes),
                batch->levels.indices);
        free(batch->levels.indices);
        batch->levels.indices = NULL;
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
    glCreateBuffers(1, &geometry->stream);
    const GLuint array = geometry->vertex_array;
    glVertexArrayElementBuffer(array, geometry->triangles.buffer);
    glVertexArrayVertexBuffer(array, VERTEX_STREAM, geometry->vertices.buffer, 0, sizeof(Vertex));
    glVertexArrayVertexBuffer(array, INSTANCE_STREAM, geometry->stream, 0,
                              sizeof(struct ShownMesh));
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
    add_attribute(array, LAYER_ATTRIBUTE, INSTANCE_STREAM, 1, GL_UNSIGNED_INT,
                  offsetof(struct ShownMesh, layer));
    add_attribute(array, NEAR_ATTRIBUTE, INSTANCE_STREAM, 1, GL_FLOAT,
                  offsetof(struct ShownMesh, near_m));
}

ombro_status geometry_add_vertices(Geometry *geometry, size_t count, uint32_t *first,
                                   ombro_error *error)
{
    const size_t total = geometry->vertex_count + count;
    if (!table_holds((total + 1) * VERTEX_TEXELS))
        return FAIL(error, OMBRO_BAD_INPUT,
                    "with those that are skinned or sway, the scene's %zu vertices are more than "
                    "this OpenGL holds; %s",
                    total, MEMORY_REMEDY);
    Table vertices = table_with(GL_RGBA32F, total * sizeof(Vertex), NULL);
    glCopyNamedBufferSubData(geometry->vertices.buffer, vertices.buffer, 0, 0,
                             (GLsizeiptr)(geometry->vertex_count * sizeof(Vertex)));
    const ombro_status status = context_check("posing the geometry", MEMORY_REMEDY, error);
    table_destroy(status == OMBRO_OK ? &geometry->vertices : &vertices);
    TRY(status);
    geometry->vertices = vertices;
    glVertexArrayVertexBuffer(geometry->vertex_array, VERTEX_STREAM, vertices.buffer, 0,
                              sizeof(Vertex));
    *first = (uint32_t)geometry->vertex_count;
    geometry->vertex_count = total;
    return OMBRO_OK;
}

static ombro_status build(Geometry *geometry, Plan *plan, ombro_error *error)
{
    TRY(make_plan(geometry, plan, error));
    TRY(maps_create(&geometry->maps, 2 * geometry->batch_count, error));
    geometry->maps.has_reliefs =
        settings_number((Settings){.scene = plan->scene}, "ground.water") != 0;
    TRY(list_batches(geometry, plan, error));
    TRY(count_instances(geometry, plan, error));
    number_instances(geometry, plan);
    place_objects(geometry, plan);
    TRY(upload(geometry, plan, error));
    describe_vertices(geometry);
    return context_check("loading the geometry", MEMORY_REMEDY, error);
}

ombro_status geometry_create(Geometry *geometry, const ombro_scene *scene,
                             const PictureSource *source, ombro_error *error)
{
    Plan plan = {.scene = scene, .source = source};
    const ombro_status status = build(geometry, &plan, error);
    free(plan.first_batches);
    free(plan.looks);
    free(plan.set_starts);
    return status;
}

void geometry_destroy(Geometry *geometry)
{
    const GLuint buffers[] = {geometry->looks, geometry->set_starts, geometry->stream};
    glDeleteVertexArrays(1, &geometry->vertex_array);
    glDeleteBuffers(COUNT_OF(buffers), buffers);
    table_destroy(&geometry->vertices);
    table_destroy(&geometry->triangles);
    table_destroy(&geometry->instances);
    table_destroy(&geometry->owner_table);
    table_destroy(&geometry->shown_table);
    maps_destroy(&geometry->maps);
    for (size_t i = 0; geometry->batches && i < geometry->batch_count; i++) {
        Batch *batch = &geometry->batches[i];
        if (batch->billboard_model)
            model_free(batch->billboard_model);
        free(batch->billboard_model);
        free(batch->levels.indices);
    }
    free(geometry->batches);
    free(geometry->placed);
    free(geometry->streamed);
    free(geometry->pieces);
    free(geometry->makings);
    free(geometry->shown);
    free(geometry->owners);
}

void bind_triangles(const Geometry *geometry)
{
    glBindTextureUnit(VERTICES_UNIT, geometry->vertices.texture);
    glBindTextureUnit(TRIANGLES_UNIT, geometry->triangles.texture);
    glBindTextureUnit(INSTANCES_UNIT, geometry->instances.texture);
}
