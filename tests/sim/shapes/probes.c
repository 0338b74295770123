#include "tests/sim/shapes/probes.h"

#include "tests/support/check.h"

#include <stdlib.h>

typedef struct Triangle {
    double corner[3], first[3], second[3],
        normal[3]; /* the edges from the corner, and their cross */
} Triangle;

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void cross(const double a[3], const double b[3], double product[3])
{
    for (int i = 0; i < 3; i++)
        product[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

static const Vertex *corner_of(const Mesh *mesh, uint32_t triangle, uint32_t corner)
{
    return &mesh->vertices[mesh->indices[3 * (size_t)triangle + corner % 3]];
}

static Triangle triangle_of(const Mesh *mesh, uint32_t index)
{
    Triangle triangle;
    for (int axis = 0; axis < 3; axis++) {
        triangle.corner[axis] = corner_of(mesh, index, 0)->position[axis];
        triangle.first[axis] = corner_of(mesh, index, 1)->position[axis] - triangle.corner[axis];
        triangle.second[axis] = corner_of(mesh, index, 2)->position[axis] - triangle.corner[axis];
    }
    cross(triangle.first, triangle.second, triangle.normal);
    return triangle;
}

static void assert_sound_mesh(const Mesh *mesh)
{
    assert_true(mesh->triangle_count > 0);
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++)
        assert_true(mesh->indices[i] < mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        const Triangle triangle = triangle_of(mesh, i);
        for (uint32_t corner = 0; corner < 3; corner++) {
            const Vertex *vertex = corner_of(mesh, i, corner);
            const double normal[3] = {vertex->normal[0], vertex->normal[1], vertex->normal[2]};
            assert_near(dot(normal, normal), 1, 1e-4);
            assert_true(dot(normal, triangle.normal) > 0);
            assert_true(isfinite(vertex->uv[0]) && isfinite(vertex->uv[1]));
        }
    }
}

void assert_sound(const Model *model)
{
    assert_true(model->mesh_count > 0);
    assert_int_equal(model->instance_count, model->mesh_count);
    assert_int_equal(model->look_count, model->mesh_count);
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        assert_int_equal(model->instances[i].mesh, i);
        assert_int_equal(model->meshes[i].look, i);
        assert_sound_mesh(&model->meshes[i]);
        const Look *look = &model->looks[i];
        const int images[] = {look->base_color_image, look->emissive_image,
                              look->metallic_roughness_image, look->normal_image};
        for (size_t j = 0; j < COUNT_OF(images); j++)
            assert_between(images[j], NO_IMAGE, (double)model->image_count - 1);
    }
}

typedef struct Edge {
    uint32_t start[3], end[3];
} Edge;

static int compare_edges(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(Edge));
}

bool is_closed(const Model *model)
{
    const size_t count = 3 * model_triangle_count(model);
    Edge *forward = calloc(2 * count, sizeof *forward), *backward = forward + count;
    assert_non_null(forward);
    size_t edge = 0;
    for (const Mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++, edge++) {
            const float *start = corner_of(mesh, i / 3, i)->position;
            const float *end = corner_of(mesh, i / 3, i + 1)->position;
            memcpy(forward[edge].start, start, sizeof forward->start);
            memcpy(forward[edge].end, end, sizeof forward->end);
            memcpy(backward[edge].start, end, sizeof forward->start);
            memcpy(backward[edge].end, start, sizeof forward->end);
        }
    }
    qsort(forward, count, sizeof *forward, compare_edges);
    qsort(backward, count, sizeof *backward, compare_edges);
    const bool are_paired = memcmp(forward, backward, count * sizeof *forward) == 0;
    free(forward);
    return are_paired;
}

double enclosed_volume(const Model *model)
{
    double volume = 0;
    for (const Mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        for (uint32_t i = 0; i < mesh->triangle_count; i++) {
            const Triangle triangle = triangle_of(mesh, i);
            volume += dot(triangle.corner, triangle.normal) / 6;
        }
    }
    return volume;
}

/* Moeller and Trumbore's test. */
RayHit cast_ray(const Model *model, const double origin[3], const double direction[3])
{
    RayHit hit = {INFINITY, false};
    for (const Mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        for (uint32_t i = 0; i < mesh->triangle_count; i++) {
            const Triangle triangle = triangle_of(mesh, i);
            const double facing = -dot(direction, triangle.normal);
            if (facing == 0)
                continue;
            double offset[3], moment[3];
            for (int axis = 0; axis < 3; axis++)
                offset[axis] = origin[axis] - triangle.corner[axis];
            cross(offset, direction, moment);
            const double u = dot(triangle.second, moment) / facing;
            const double v = -dot(triangle.first, moment) / facing;
            const double distance = dot(offset, triangle.normal) / facing;
            if (u >= 0 && v >= 0 && u + v <= 1 && distance > 0 && distance < hit.distance)
                hit = (RayHit){distance, facing > 0};
        }
    }
    return hit;
}

/* FNV-1a, a word at a time. */
uint64_t geometry_hash(const Model *model)
{
    uint64_t hash = 0xcbf29ce484222325u;
    for (const Mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
            uint32_t words[3];
            memcpy(words, corner_of(mesh, i / 3, i)->position, sizeof words);
            for (int axis = 0; axis < 3; axis++)
                hash = (hash ^ words[axis]) * 0x100000001b3u;
        }
    }
    return hash;
}
