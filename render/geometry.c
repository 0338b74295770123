#include "render/geometry.h"

#include <stdlib.h>

#define MEMORY_REMEDY "use smaller models or textures"

enum { VERTEX_STREAM, INSTANCE_STREAM };

static const float MAX_ANISOTROPY = 8;

typedef struct PlacedMesh {
    float origin_from_mesh[3][4];
    uint32_t look;
} PlacedMesh;

typedef struct Totals {
    size_t vertices, indices, batches, textures, instances, looks;
} Totals;

/* Where a model's meshes start among the batches, and its images among the textures. */
typedef struct ModelPlace {
    size_t first_batch, first_texture;
} ModelPlace;

static Totals count_parts(const Scenery *scenery, ModelPlace *places)
{
    Totals totals = {0};
    for (uint32_t i = 0; i < scenery->model_count; i++) {
        const Model *model = &scenery->models[i];
        places[i] = (ModelPlace){totals.batches, totals.textures};
        totals.batches += model->mesh_count;
        totals.textures += 2 * (size_t)model->image_count;
        for (uint32_t j = 0; j < model->mesh_count; j++) {
            totals.vertices += model->meshes[j].vertex_count;
            totals.indices += 3 * (size_t)model->meshes[j].triangle_count;
        }
    }
    for (uint32_t i = 0; i < scenery->object_count; i++) {
        totals.instances += scenery->objects[i].model->instance_count;
        totals.looks += scenery->objects[i].model->look_count;
    }
    return totals;
}

static GLuint buffer_of(size_t size, const void *data, GLbitfield flags)
{
    GLuint buffer = 0;
    glCreateBuffers(1, &buffer);
    glNamedBufferStorage(buffer, size ? (GLsizeiptr)size : 1, size ? data : NULL, flags);
    return buffer;
}

static GLuint texture_from_image(const Image *image, bool is_srgb)
{
    GLsizei levels = 1;
    while ((image->width | image->height) >> levels)
        levels++;
    GLuint texture = 0;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, levels, is_srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, image->width,
                       image->height);
    glTextureSubImage2D(texture, 0, 0, 0, image->width, image->height, GL_RGBA, GL_UNSIGNED_BYTE,
                        image->rgba);
    glGenerateTextureMipmap(texture);
    glTextureParameteri(texture, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    if (GLEW_EXT_texture_filter_anisotropic) {
        float most = 1;
        glGetFloatv(GL_MAX_TEXTURE_MAX_ANISOTROPY_EXT, &most);
        glTextureParameterf(texture, GL_TEXTURE_MAX_ANISOTROPY_EXT, fminf(most, MAX_ANISOTROPY));
    }
    return texture;
}

static int image_in_unit(const Look *look, int unit)
{
    const int images[MAP_COUNT] = {[BASE_COLOR_UNIT] = look->base_color_image,
                                   [EMISSIVE_UNIT] = look->emissive_image,
                                   [METALLIC_ROUGHNESS_UNIT] = look->metallic_roughness_image,
                                   [NORMAL_UNIT] = look->normal_image};
    return images[unit];
}

static ombro_status upload_maps(Batch *batch, const Model *model, const Look *look,
                                GLuint *model_textures, ombro_error *error)
{
    GLint max_side = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &max_side);
    for (int unit = 0; unit < MAP_COUNT; unit++) {
        const int index = image_in_unit(look, unit);
        if (index == NO_IMAGE)
            continue;
        const Image *image = &model->images[index];
        if (image->width > max_side || image->height > max_side)
            return FAIL(error, OMBRO_BAD_INPUT,
                        "a model has a texture of %d x %d pixels, but this OpenGL takes at most "
                        "%d a side; scale it down",
                        image->width, image->height, max_side);
        const bool is_srgb = unit == BASE_COLOR_UNIT || unit == EMISSIVE_UNIT;
        GLuint *texture = &model_textures[2 * index + is_srgb];
        if (!*texture)
            *texture = texture_from_image(image, is_srgb);
        batch->maps[unit] = *texture;
        batch->is_mapped = true;
    }
    return OMBRO_OK;
}

static ombro_status upload_meshes(Geometry *geometry, const Scenery *scenery,
                                  const ModelPlace *places, ombro_error *error)
{
    size_t vertices = 0, indices = 0;
    for (uint32_t i = 0; i < scenery->model_count; i++) {
        const Model *model = &scenery->models[i];
        for (uint32_t j = 0; j < model->mesh_count; j++) {
            const Mesh *mesh = &model->meshes[j];
            const Look *look = &model->looks[mesh->look];
            Batch *batch = &geometry->batches[places[i].first_batch + j];
            *batch = (Batch){.first_index = indices,
                             .first_vertex = (GLint)vertices,
                             .index_count = (GLsizei)(3 * mesh->triangle_count),
                             .is_cut_out = look->alpha_cutoff > 0};
            for (int unit = 0; unit < MAP_COUNT; unit++)
                batch->maps[unit] = geometry->white;
            TRY(upload_maps(batch, model, look, geometry->textures + places[i].first_texture,
                            error));
            glNamedBufferSubData(geometry->vertices, (GLintptr)(vertices * sizeof(Vertex)),
                                 (GLsizeiptr)(mesh->vertex_count * sizeof(Vertex)), mesh->vertices);
            glNamedBufferSubData(geometry->indices, (GLintptr)(indices * sizeof(uint32_t)),
                                 (GLsizeiptr)(batch->index_count * sizeof(uint32_t)),
                                 mesh->indices);
            vertices += mesh->vertex_count;
            indices += (size_t)batch->index_count;
        }
    }
    return OMBRO_OK;
}

static struct SurfaceLook object_look(const PlacedObject *object, uint32_t index)
{
    const Look *own = &object->model->looks[index];
    struct SurfaceLook look = {
        .alpha_cutoff = own->alpha_cutoff, .metallic = own->metallic, .roughness = own->roughness};
    memcpy(look.base_color, own->base_color, sizeof own->base_color);
    memcpy(look.emissive_cd_m2, own->emissive_cd_m2, sizeof own->emissive_cd_m2);
    for (int unit = 0; unit < MAP_COUNT; unit++)
        look.maps |= (uint)(image_in_unit(own, unit) != NO_IMAGE) << unit;
    if (index >= object->overridden_look_count)
        return look;
    if (object->color[0] >= 0)
        memcpy(look.base_color, object->color, sizeof object->color);
    if (object->roughness >= 0)
        look.roughness = object->roughness;
    if (object->metallic >= 0)
        look.metallic = object->metallic;
    return look;
}

static PlacedMesh place_mesh(const PlacedObject *object, const Instance *instance,
                             const double origin_m[3], uint32_t first_look)
{
    const Transform map = transform_multiply(&object->world_from_model, &instance->model_from_mesh);
    PlacedMesh placed = {.look = first_look + object->model->meshes[instance->mesh].look};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            placed.origin_from_mesh[row][column] =
                (float)(map.row[row][column] - (column == 3 ? origin_m[row] : 0));
    return placed;
}

static Batch *batches_of(const Geometry *geometry, const Scenery *scenery, const ModelPlace *places,
                         const PlacedObject *object)
{
    return geometry->batches + places[object->model - scenery->models].first_batch;
}

/* A counting sort of the instances by mesh. */
static void sort_instances(Geometry *geometry, const PictureSource *source,
                           const ModelPlace *places, PlacedMesh *placed, struct SurfaceLook *looks)
{
    const Scenery *scenery = source->scenery;
    for (uint32_t i = 0; i < scenery->object_count; i++) {
        const PlacedObject *object = &scenery->objects[i];
        Batch *batches = batches_of(geometry, scenery, places, object);
        for (uint32_t j = 0; j < object->model->instance_count; j++)
            batches[object->model->instances[j].mesh].instance_count++;
    }
    GLuint start = 0;
    for (size_t i = 0; i < geometry->batch_count; i++) {
        geometry->batches[i].first_instance = start;
        start += geometry->batches[i].instance_count;
        geometry->batches[i].instance_count = 0;
    }
    uint32_t look_count = 0;
    for (uint32_t i = 0; i < scenery->object_count; i++) {
        const PlacedObject *object = &scenery->objects[i];
        Batch *batches = batches_of(geometry, scenery, places, object);
        for (uint32_t j = 0; j < object->model->instance_count; j++) {
            const Instance *instance = &object->model->instances[j];
            Batch *batch = &batches[instance->mesh];
            placed[batch->first_instance + batch->instance_count++] =
                place_mesh(object, instance, source->origin_m, look_count);
        }
        for (uint32_t j = 0; j < object->model->look_count; j++)
            looks[look_count++] = object_look(object, j);
    }
}

static ombro_status upload_instances(Geometry *geometry, const PictureSource *source,
                                     const ModelPlace *places, Totals totals, ombro_error *error)
{
    PlacedMesh *placed = calloc(totals.instances + 1, sizeof *placed);
    struct SurfaceLook *looks = calloc(totals.looks + 1, sizeof *looks);
    const bool has_memory = placed && looks;
    if (has_memory) {
        sort_instances(geometry, source, places, placed, looks);
        geometry->instances = buffer_of(totals.instances * sizeof *placed, placed, 0);
        geometry->looks = buffer_of(totals.looks * sizeof *looks, looks, 0);
    }
    free(placed);
    free(looks);
    return has_memory ? OMBRO_OK : FAIL_MEMORY(error);
}

static void add_attribute(GLuint array, GLuint attribute, GLuint stream, GLint floats,
                          size_t offset)
{
    glEnableVertexArrayAttrib(array, attribute);
    glVertexArrayAttribBinding(array, attribute, stream);
    if (floats)
        glVertexArrayAttribFormat(array, attribute, floats, GL_FLOAT, GL_FALSE, (GLuint)offset);
    else
        glVertexArrayAttribIFormat(array, attribute, 1, GL_UNSIGNED_INT, (GLuint)offset);
}

static void describe_vertices(Geometry *geometry)
{
    glCreateVertexArrays(1, &geometry->vertex_array);
    const GLuint array = geometry->vertex_array;
    glVertexArrayElementBuffer(array, geometry->indices);
    glVertexArrayVertexBuffer(array, VERTEX_STREAM, geometry->vertices, 0, sizeof(Vertex));
    glVertexArrayVertexBuffer(array, INSTANCE_STREAM, geometry->instances, 0, sizeof(PlacedMesh));
    glVertexArrayBindingDivisor(array, INSTANCE_STREAM, 1);
    add_attribute(array, POSITION_ATTRIBUTE, VERTEX_STREAM, 3, offsetof(Vertex, position));
    add_attribute(array, NORMAL_ATTRIBUTE, VERTEX_STREAM, 3, offsetof(Vertex, normal));
    add_attribute(array, UV_ATTRIBUTE, VERTEX_STREAM, 2, offsetof(Vertex, uv));
    for (GLuint row = 0; row < 3; row++)
        add_attribute(array, TRANSFORM_ATTRIBUTE + row, INSTANCE_STREAM, 4, row * sizeof(float[4]));
    add_attribute(array, LOOK_ATTRIBUTE, INSTANCE_STREAM, 0, offsetof(PlacedMesh, look));
}

static ombro_status upload(Geometry *geometry, const PictureSource *source, ModelPlace *places,
                           ombro_error *error)
{
    const Totals totals = count_parts(source->scenery, places);
    geometry->batches = calloc(totals.batches + 1, sizeof *geometry->batches);
    geometry->textures = calloc(totals.textures + 1, sizeof *geometry->textures);
    if (!geometry->batches || !geometry->textures)
        return FAIL_MEMORY(error);
    geometry->batch_count = totals.batches;
    geometry->texture_count = totals.textures;
    geometry->white = texture_from_image(&(Image){1, 1, (uint8_t[]){255, 255, 255, 255}}, false);
    geometry->vertices = buffer_of(totals.vertices * sizeof(Vertex), NULL, GL_DYNAMIC_STORAGE_BIT);
    geometry->indices = buffer_of(totals.indices * sizeof(uint32_t), NULL, GL_DYNAMIC_STORAGE_BIT);
    TRY(upload_meshes(geometry, source->scenery, places, error));
    TRY(upload_instances(geometry, source, places, totals, error));
    describe_vertices(geometry);
    return context_check("loading the geometry", MEMORY_REMEDY, error);
}

ombro_status geometry_create(Geometry *geometry, const PictureSource *source, ombro_error *error)
{
    ModelPlace *places = calloc((size_t)source->scenery->model_count + 1, sizeof *places);
    const ombro_status status =
        places ? upload(geometry, source, places, error) : FAIL_MEMORY(error);
    free(places);
    return status;
}

void geometry_destroy(Geometry *geometry)
{
    const GLuint buffers[] = {geometry->vertices, geometry->indices, geometry->instances,
                              geometry->looks};
    glDeleteVertexArrays(1, &geometry->vertex_array);
    glDeleteBuffers(COUNT_OF(buffers), buffers);
    glDeleteTextures((GLsizei)geometry->texture_count, geometry->textures);
    glDeleteTextures(1, &geometry->white);
    free(geometry->textures);
    free(geometry->batches);
}

void batch_draw(const Batch *batch)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer. */
    const void *offset = (const void *)(batch->first_index * sizeof(uint32_t));
    glDrawElementsInstancedBaseVertexBaseInstance(GL_TRIANGLES, batch->index_count, GL_UNSIGNED_INT,
                                                  offset, (GLsizei)batch->instance_count,
                                                  batch->first_vertex, batch->first_instance);
}
