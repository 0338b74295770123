/* From the particles of resolved drops to a smooth field. The host gives the bricks their slots, in
 * the order of the grid, so that the atlas is the same every time. */
#include "render/renderer.h"

#include <limits.h>
#include <stdlib.h>

/* Past either, voxels grow. */
enum { MOST_GRID_BRICKS = 1 << 20, MOST_SLOTS = 1 << 15 };
static const float VOXEL_GROWTH = 1.26f;

enum { LAYER_SLOTS = ATLAS_BRICKS * ATLAS_BRICKS, MOTE_THREADS_SIDE = 256 };

/* In spacings of the particles. */
static const float FINEST_VOXEL = 0.8f, MOST_SMOOTHING = 5;

/* In voxels: the widest smoothing of one round. */
static const float ROUND_SPREAD = 2;

static void run_motes(const ombro_renderer *renderer, const char *variant)
{
    const Resolved *resolved = &renderer->resolved;
    use_variant(renderer, "resolved_motes.comp", variant);
    bind_resolved(resolved);
    glBindTextureUnit(MOTES_UNIT, renderer->shared.tables[SHARED_MOTES].texture);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, RESOLVED_SUMS_BINDING,
                     resolved->field.sums.table.buffer);
    dispatch_pixels(
        MOTE_THREADS_SIDE,
        (int)fmin(resolved->source->capacity / (double)MOTE_THREADS_SIDE + 1, MOTE_THREADS_SIDE));
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
}

static ombro_status clear_sums(ombro_renderer *renderer, size_t count, ombro_error *error)
{
    GrowingTable *sums = &renderer->resolved.field.sums;
    const size_t bytes = (count / 4 + 1) * sizeof(uint[4]);
    TRY(table_grow_ahead(sums, GL_R32UI, sizeof(uint), bytes, error));
    clear_buffer(renderer, sums->table.buffer, bytes);
    return OMBRO_OK;
}

/* In spacings from the particles' origin. */
static ombro_status find_bounds(ombro_renderer *renderer, struct MoteBounds *bounds,
                                ombro_error *error)
{
    Resolved *resolved = &renderer->resolved;
    GrowingTable *sums = &resolved->field.sums;
    *bounds = (struct MoteBounds){{INT_MAX, INT_MAX, INT_MAX}, {INT_MIN, INT_MIN, INT_MIN}};
    TRY(table_grow(sums, GL_R32UI, sizeof(uint), sizeof *bounds, error));
    table_write(&sums->table, sizeof *bounds, bounds);
    resolved->frame.voxel_m = (float)resolved->source->spacing_m;
    glm_vec3_zero(resolved->frame.origin);
    run_motes(renderer, "BOUNDS");
    return read_buffer(renderer, sums->table.buffer, sizeof *bounds, bounds, error);
}

/* Nodes lie in the middles of a lattice that has a corner at the particles' origin, so they stay
 * where they are from picture to picture. Returns the count of bricks. */
static double lay_grid(Resolved *resolved, const struct MoteBounds *bounds, float voxel)
{
    struct ResolvedFrame *frame = &resolved->frame;
    int *const bricks[] = {&frame->bricks_x, &frame->bricks_y, &frame->bricks_z};
    double count = 1;
    frame->voxel_m = voxel * (float)resolved->source->spacing_m;
    frame->mote_voxels = 1 / (voxel * voxel * voxel);
    for (int i = 0; i < 3; i++) {
        const float low = (float)bounds->low[i] / voxel, high = (float)bounds->high[i] / voxel;
        float first = floorf(low - MOTE_REACH - 1);
        first = i == 1 && frame->has_floor ? fmaxf(first, 0) : first;
        frame->origin[i] = -first - 0.5f;
        *bricks[i] = (int)((high + MOTE_REACH + 1 - first) / BRICK_SIDE) + 1;
        resolved->field.box[0][i] = low + frame->origin[i] - 2;
        resolved->field.box[1][i] = high + frame->origin[i] + 2;
        count *= *bricks[i];
    }
    return count;
}

/* Turns the marks into the table of resolved_grid.glsl. */
static int give_slots(uint *table, size_t count)
{
    uint slots = 0;
    for (size_t i = 0; i < count; i++) {
        if (!table[i])
            continue;
        table[count + slots] = (uint)i;
        table[i] = ++slots;
    }
    return (int)slots;
}

static ombro_status list_bricks(ombro_renderer *renderer, size_t count, ombro_error *error)
{
    Resolved *resolved = &renderer->resolved;
    ResolvedField *field = &resolved->field;
    const size_t bytes = 2 * count * sizeof(uint);
    TRY(table_grow(&field->bricks, GL_R32UI, sizeof(uint), bytes, error));
    TRY(clear_sums(renderer, count, error));
    run_motes(renderer, "MARKS");
    uint *table = malloc(bytes);
    if (!table)
        return FAIL_MEMORY(error);
    const ombro_status status =
        read_buffer(renderer, field->sums.table.buffer, count * sizeof(uint), table, error);
    if (status == OMBRO_OK) {
        resolved->frame.brick_count = give_slots(table, count);
        table_write(&field->bricks.table,
                    (count + (size_t)resolved->frame.brick_count) * sizeof(uint), table);
    }
    free(table);
    return status;
}

/* The atlases fit exactly, since a filter's rounding would otherwise depend on earlier pictures. */
static ombro_status fit_atlases(ResolvedField *field, int slots, ombro_error *error)
{
    int layers = 1;
    while (layers * LAYER_SLOTS < slots)
        layers *= 2;
    if (layers == field->atlas_layers)
        return OMBRO_OK;
    field->atlas_layers = 0;
    for (int i = 0; i < 2; i++) {
        texture_destroy(&field->atlases[i]);
        field->atlases[i] = texture_of(GL_TEXTURE_3D, GL_RGBA16F, ATLAS_BRICKS * BRICK_TEXELS,
                                       ATLAS_BRICKS * BRICK_TEXELS, layers * BRICK_TEXELS, 1);
        glClearTexImage(field->atlases[i], 0, GL_RGBA, GL_FLOAT, NULL);
    }
    TRY(context_check("making room for resolved drops", "raise resolved.spacing_um", error));
    field->atlas_layers = layers;
    return OMBRO_OK;
}

/* Runs the current program from the first atlas into the second, and swaps them. */
static void fill_atlas(Resolved *resolved)
{
    GLuint *atlases = resolved->field.atlases;
    const GLuint target = atlases[1];
    const int rows = (resolved->frame.brick_count - 1) / ATLAS_BRICKS + 1;
    glBindTextureUnit(FIELD_UNIT, atlases[0]);
    bind_image(TARGET_IMAGE, target, 0, GL_RGBA16F);
    dispatch_layers(ATLAS_BRICKS * BRICK_TEXELS,
                    (rows < ATLAS_BRICKS ? rows : ATLAS_BRICKS) * BRICK_TEXELS,
                    ((rows - 1) / ATLAS_BRICKS + 1) * BRICK_TEXELS);
    atlases[1] = atlases[0];
    atlases[0] = target;
}

/* Finer particles are smoothed over more of their spacings, and yet over less of the drop. */
static void smooth(ombro_renderer *renderer, float scale)
{
    Resolved *resolved = &renderer->resolved;
    const float spacing_m = (float)resolved->source->spacing_m;
    const float spread =
        scale * fminf(0.55f * sqrtf(resolved->stage.diameter_m / spacing_m), MOST_SMOOTHING) *
        spacing_m / resolved->frame.voxel_m;
    const int rounds = (int)fmaxf(ceilf(spread * spread / (ROUND_SPREAD * ROUND_SPREAD)), 1);
    use_program(renderer, "resolved_field.comp");
    glUniform1f(SECOND_ARGUMENT_LOCATION, fmaxf(spread / sqrtf((float)rounds), 0.7f));
    for (int i = 0; i < 3 * rounds; i++) {
        glUniform1i(ARGUMENT_LOCATION, i % 3);
        fill_atlas(resolved);
    }
}

static ombro_status make_field(ombro_renderer *renderer, float smoothing, ombro_error *error)
{
    Resolved *resolved = &renderer->resolved;
    struct ResolvedFrame *frame = &resolved->frame;
    struct MoteBounds bounds;
    frame->brick_count = frame->bricks_x = frame->bricks_y = frame->bricks_z = 0;
    TRY(find_bounds(renderer, &bounds, error));
    if (bounds.low[0] > bounds.high[0])
        return OMBRO_OK;
    for (int growths = 0;; growths++) {
        const double count =
            lay_grid(resolved, &bounds, FINEST_VOXEL * powf(VOXEL_GROWTH, (float)growths));
        if (count > MOST_GRID_BRICKS)
            continue;
        TRY(list_bricks(renderer, (size_t)count, error));
        if (frame->brick_count <= MOST_SLOTS)
            break;
    }
    TRY(fit_atlases(&resolved->field, frame->brick_count, error));
    TRY(clear_sums(renderer, (size_t)frame->brick_count * BRICK_NODES, error));
    run_motes(renderer, "");
    use_variant(renderer, "resolved_field.comp", "FIRST");
    glBindTextureUnit(SOURCE_UNIT, resolved->field.sums.table.texture);
    fill_atlas(resolved);
    smooth(renderer, smoothing);
    return OMBRO_OK;
}

ombro_status resolved_field_fit(ombro_renderer *renderer, ombro_error *error)
{
    ResolvedField *field = &renderer->resolved.field;
    const double smoothing = settings_number(settings_of(renderer), "render.resolved_smoothing");
    const double inputs[] = {ombro_world_time_s(renderer->world), renderer->time_s, smoothing};
    if (DIGEST(1, inputs) == field->digest)
        return OMBRO_OK;
    field->digest = 0;
    TRY(make_field(renderer, (float)smoothing, error));
    field->digest = DIGEST(1, inputs);
    return OMBRO_OK;
}
