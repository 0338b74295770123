#include "sim/model/model.h"

#include "kernels/physics/math.h"
#include "sim/base/text.h"
#include "sim/model/rig.h"

#include <stdlib.h>

void model_free(Model *model)
{
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        free(model->meshes[i].vertices);
        free(model->meshes[i].indices);
    }
    for (uint32_t i = 0; i < model->image_count; i++)
        free(model->images[i].rgba);
    for (uint32_t i = 0; i < model->instance_count; i++)
        free(model->instances[i].influences);
    rig_free(model->rig);
    notes_free(&model->parts);
    notes_free(&model->textures);
    free(model->capsules);
    free(model->meshes);
    free(model->instances);
    free(model->looks);
    free(model->images);
    free(model->lamps);
    free(model->cameras);
    *model = (Model){0};
}

uint64_t model_triangle_count(const Model *model)
{
    uint64_t count = 0;
    for (uint32_t i = 0; i < model->instance_count; i++)
        count += model->meshes[model->instances[i].mesh].triangle_count;
    return count;
}

Bounds model_bounds(const Model *model, const Transform *space_from_model)
{
    Bounds bounds = bounds_empty();
    for (uint32_t i = 0; i < model->instance_count; i++) {
        const Instance *instance = &model->instances[i];
        const Mesh *mesh = &model->meshes[instance->mesh];
        const Transform map = transform_multiply(space_from_model, &instance->model_from_mesh);
        for (size_t corner = 0; corner < 3 * (size_t)mesh->triangle_count; corner++) {
            double point[3];
            transform_point(&map, mesh->vertices[mesh->indices[corner]].position, point);
            bounds_include(&bounds, point);
        }
    }
    return bounds;
}

Look look_default(void)
{
    return (Look){.base_color = {0.5f, 0.5f, 0.5f, 1},
                  .roughness = 0.6f,
                  .base_color_image = NO_IMAGE,
                  .emissive_image = NO_IMAGE,
                  .metallic_roughness_image = NO_IMAGE,
                  .normal_image = NO_IMAGE,
                  .height_image = NO_IMAGE,
                  .transmission_image = NO_IMAGE};
}

void look_set_name(Look *look, const char *name)
{
    text_print(look->name, sizeof look->name, "%s", name);
    const bool is_text = text_is_utf8(look->name, strlen(look->name));
    for (char *letter = look->name; *letter; letter++)
        if ((unsigned char)*letter < ' ' || (!is_text && (unsigned char)*letter > '~'))
            *letter = '?';
}

Transform transform_identity(void)
{
    return (Transform){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
}

Transform transform_multiply(const Transform *a_from_b, const Transform *b_from_c)
{
    Transform product;
    for (int i = 0; i < 3; i++) {
        const double *row = a_from_b->row[i];
        for (int j = 0; j < 4; j++)
            product.row[i][j] = row[0] * b_from_c->row[0][j] + row[1] * b_from_c->row[1][j] +
                                row[2] * b_from_c->row[2][j] + (j == 3 ? row[3] : 0);
    }
    return product;
}

bool transform_invert(const Transform *a_from_b, Transform *b_from_a)
{
    const double(*row)[4] = a_from_b->row;
    Transform inverse;
    double volume = 0, largest = 0;
    for (int i = 0; i < 9; i++) {
        const int u = (i / 3 + 1) % 3, v = (i / 3 + 2) % 3, s = (i + 1) % 3, t = (i + 2) % 3;
        inverse.row[i % 3][i / 3] = row[u][s] * row[v][t] - row[u][t] * row[v][s];
        volume += i < 3 ? row[0][i] * inverse.row[i][0] : 0;
        largest = fmax(largest, fabs(row[i / 3][i % 3]));
    }
    if (!(fabs(volume) > 1e-12 * largest * largest * largest))
        return false;
    for (int i = 0; i < 3; i++) {
        inverse.row[i][3] = 0;
        for (int j = 0; j < 3; j++) {
            inverse.row[i][j] /= volume;
            inverse.row[i][3] -= inverse.row[i][j] * row[j][3];
        }
    }
    *b_from_a = inverse;
    return true;
}

Transform transform_from_pose(const double position[3], const double rotation_deg[3],
                              const double scale[3])
{
    Transform pose = {{{scale[0], 0, 0, 0}, {0, scale[1], 0, 0}, {0, 0, scale[2], 0}}};
    for (int axis = 0; axis < 3; axis++) {
        const SinCos angle = sincos_turns((float)remainder(rotation_deg[axis] / 360, 1));
        const int u = (axis + 1) % 3, v = (axis + 2) % 3;
        Transform turn = transform_identity();
        turn.row[u][u] = turn.row[v][v] = angle.cos;
        turn.row[v][u] = angle.sin;
        turn.row[u][v] = -angle.sin;
        pose = transform_multiply(&turn, &pose);
    }
    for (int i = 0; i < 3; i++)
        pose.row[i][3] = position[i];
    return pose;
}

Bounds bounds_empty(void)
{
    return (Bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

bool bounds_is_empty(const Bounds *bounds)
{
    return bounds->min[0] > bounds->max[0];
}

void bounds_include(Bounds *bounds, const double point[3])
{
    for (int i = 0; i < 3; i++) {
        bounds->min[i] = point[i] < bounds->min[i] ? point[i] : bounds->min[i];
        bounds->max[i] = point[i] > bounds->max[i] ? point[i] : bounds->max[i];
    }
}
