/* Traces the light of lamps through resolved drops onto the floor, and then the picture's rays. */
#include "render/renderer.h"

static void cast_caustics(const ombro_renderer *renderer)
{
    const Resolved *resolved = &renderer->resolved;
    const int side = resolved->frame.caustics_side;
    const GLuint sums = resolved->field.sums.table.buffer;
    clear_buffer(renderer, sums, sizeof(int[4]) * side * side);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, RESOLVED_SUMS_BINDING, sums);
    use_program(renderer, "resolved_caustics.comp");
    dispatch_pixels(side, side);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    use_variant(renderer, "resolved_caustics.comp", "LAST");
    bind_image(TARGET_IMAGE, resolved->caustics, 0, GL_RGBA16F);
    dispatch_pixels(side, side);
}

/* Grows a box of pixels round a box in grid space. */
static void include_view_of(const ombro_renderer *renderer, vec3 box[2], vec3 pixels[2])
{
    const struct ResolvedFrame *grid = &renderer->resolved.frame;
    const struct Frame *frame = &renderer->frame;
    for (int corner = 0; corner < 8; corner++) {
        vec3 point = {box[corner & 1][0], box[corner >> 1 & 1][1], box[corner >> 2][2]}, way;
        glm_vec3_sub(point, (float *)grid->eye, point);
        resolved_turn_out(grid, point, way);
        const float depth = glm_vec3_dot(way, (float *)frame->forward);
        vec3 place = {glm_vec3_dot(way, (float *)frame->right),
                      glm_vec3_dot(way, (float *)frame->down)};
        if (!(depth > 1)) {
            include_point(pixels, GLM_VEC3_ZERO);
            include_point(pixels, (vec3){(float)frame->width, (float)frame->height});
            return;
        }
        for (int i = 0; i < 2; i++)
            place[i] = place[i] * frame->focal_px / depth + frame->center_px[i];
        include_point(pixels, place);
    }
}

/* Round the water, its mirror image and its caustics. */
static void find_pixels(const ombro_renderer *renderer, vec3 pixels[2])
{
    const struct ResolvedFrame *frame = &renderer->resolved.frame;
    vec3 box[2];
    memcpy(box, renderer->resolved.field.box, sizeof box);
    glm_aabb_invalidate(pixels);
    include_view_of(renderer, box, pixels);
    if (!frame->has_floor)
        return;
    /* A rough floor draws the mirror image out. */
    box[0][1] = frame->origin[1] - 1.5f * (box[1][1] - frame->origin[1]);
    include_view_of(renderer, box, pixels);
    for (int i = 0; i < 2; i++) {
        box[0][2 * i] = frame->caustics_corner[i];
        box[1][2 * i] = frame->caustics_corner[i] + frame->caustics_size[i];
        box[i][1] = frame->origin[1];
    }
    include_view_of(renderer, box, pixels);
}

/* The same within the picture. False if there are none. */
static bool find_window(const ombro_renderer *renderer, int first[2], int count[2])
{
    if (renderer->resolved.frame.brick_count == 0)
        return false;
    const float sizes[2] = {(float)renderer->targets.width, (float)renderer->targets.height};
    vec3 pixels[2];
    find_pixels(renderer, pixels);
    for (int i = 0; i < 2; i++) {
        first[i] = (int)glm_clamp(pixels[0][i], 0, sizes[i]);
        count[i] = (int)glm_clamp(pixels[1][i] + 1, 0, sizes[i]) - first[i];
    }
    return count[0] > 0 && count[1] > 0;
}

void resolved_pass(const ombro_renderer *renderer)
{
    const Resolved *resolved = &renderer->resolved;
    const Targets *targets = &renderer->targets;
    int first[2], count[2];
    if (!find_window(renderer, first, count))
        return;
    bind_resolved(resolved);
    if (resolved->frame.has_floor)
        cast_caustics(renderer);
    use_program(renderer, "resolved.comp");
    glBindTextureUnit(PROBE_UNIT, resolved->stage.probe);
    glBindTextureUnit(FLOOR_UNIT, resolved->stage.floor);
    glBindTextureUnit(CAUSTICS_UNIT, resolved->caustics);
    bind_image(TARGET_IMAGE, targets->light, 0, GL_RGBA16F);
    bind_image(DEPTH_IMAGE, targets->depth_ranges, 0, GL_RG32UI);
    bind_image(OUTLINES_IMAGE, targets->outlines, 0, GL_RGBA16F);
    glUniform2i(ARGUMENT_LOCATION, first[0], first[1]);
    dispatch_small_tiles(count[0], count[1]);
}

void resolved_outline(const ombro_renderer *renderer)
{
    int first[2], count[2];
    if (!find_window(renderer, first, count))
        return;
    use_program(renderer, "resolved_outlines.comp");
    glBindTextureUnit(SOURCE_UNIT, renderer->targets.outlines);
    bind_image(TARGET_IMAGE, renderer->targets.light, 0, GL_RGBA16F);
    glUniform2i(ARGUMENT_LOCATION, first[0], first[1]);
    dispatch_small_tiles(count[0], count[1]);
}
