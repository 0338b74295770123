#include "render/raster.h"

#include "render/renderer.h"

/* The count of parts is on the GPU, so these work groups stride over what there is. */
enum { GROUPS = 16384, CUT_OUT_GROUPS = 2048, SOFTWARE_GROUPS = 64 };

size_t raster_part_bytes(const ombro_renderer *renderer)
{
    const Geometry *geometry = &renderer->geometry;
    size_t parts = RASTER_SPARE_PARTS + 1;
    for (size_t i = 0; i < geometry->batch_count; i++)
        parts +=
            (size_t)geometry->batches[i].mesh->triangle_count * geometry->batches[i].instance_count;
    return parts * RASTER_PART_BYTES;
}

bool raster_is_wanted(const ombro_renderer *renderer)
{
    enum { HARDWARE, COMPUTE };
    const int chosen = settings_choice(settings_of(renderer), "render.rasterizer");
    const size_t sample_bytes = (size_t)renderer->frame.width * (size_t)renderer->frame.height *
                                (size_t)renderer->quality.samples * sizeof(uint[2]),
                 most_bytes = (size_t)renderer->context.max_storage_bytes;
    return (chosen < 0 ? renderer->context.has_small_rasterizer : chosen == COMPUTE) &&
           raster_part_bytes(renderer) <= most_bytes && sample_bytes <= most_bytes;
}

/* A run of meshes needs one program and one map. */
static size_t end_of_run(const Geometry *geometry, size_t first, size_t count)
{
    const Batch *batch = geometry->shown[first].batch;
    size_t end = first;
    while (end < count && geometry->shown[end].batch->is_cut_out == batch->is_cut_out &&
           (!batch->is_cut_out || geometry->shown[end].batch->map_set == batch->map_set))
        end++;
    return end;
}

typedef enum Round { DEPTHS, NUMBERS, BOTH } Round;

#define WITH_EACH_KIND(round)                                           \
    {                                                                   \
        round, "PARTS+" round, "CUT_OUT+" round, "CUT_OUT+PARTS+" round \
    }

static void draw_runs(const ombro_renderer *renderer, size_t count, bool for_parts, Round round)
{
    static const char *const variants[][4] = {WITH_EACH_KIND(""), WITH_EACH_KIND("NUMBERS"),
                                              WITH_EACH_KIND("WIDE")};
    const Geometry *geometry = &renderer->geometry;
    for (size_t first = 0, end; first < count; first = end) {
        const Batch *batch = geometry->shown[first].batch;
        end = end_of_run(geometry, first, count);
        use_variant(renderer, "raster.comp", variants[round][for_parts + 2 * batch->is_cut_out]);
        if (batch->is_cut_out)
            glBindTextureUnit(BASE_COLOR_UNIT,
                              geometry->maps.sets[batch->map_set].textures[BASE_COLOR_UNIT]);
        glUniform2ui(ARGUMENT_LOCATION, (GLuint)first, (GLuint)end);
        const uint triangles =
            geometry->streamed[end].triangles_before - geometry->streamed[first].triangles_before;
        const uint most = renderer->context.is_software ? SOFTWARE_GROUPS
                          : batch->is_cut_out           ? CUT_OUT_GROUPS
                                                        : GROUPS;
        const uint needed = triangles / RASTER_GROUP_SIZE + 1;
        glDispatchCompute(for_parts || needed > most ? most : needed, 1, 1);
    }
}

uint64_t raster_meshes(const ombro_renderer *renderer, const Sight *sight)
{
    const Geometry *geometry = &renderer->geometry;
    const Targets *targets = &renderer->targets;
    const size_t count = stream_meshes(renderer, sight);
    glClearNamedBufferSubData(targets->raster_parts, GL_R32UI, 0, RASTER_PART_BYTES, GL_RED_INTEGER,
                              GL_UNSIGNED_INT, NULL);
    table_write(&geometry->shown_table, (count + 1) * sizeof *geometry->streamed,
                geometry->streamed);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, SHOWN_BINDING, geometry->shown_table.buffer);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, PARTS_BINDING, targets->raster_parts);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, SAMPLE_WORDS_BINDING, targets->sample_words);
    bind_triangles(geometry);
    const Round first = renderer->context.has_wide_atomics ? BOTH : DEPTHS;
    for (int for_parts = 0; for_parts < 2; for_parts++) {
        draw_runs(renderer, count, for_parts, first);
        glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    }
    if (first == DEPTHS) {
        draw_runs(renderer, count, true, NUMBERS);
        draw_runs(renderer, count, false, NUMBERS);
        glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    }

    use_program(renderer, "raster_copy.comp");
    bind_image(TARGET_IMAGE, targets->sample_numbers, 0, GL_R32UI);
    bind_image(DEPTH_IMAGE, targets->sample_depths, 0, GL_R32F);
    dispatch_pixels(targets->width, targets->height);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    return geometry->streamed[count].triangles_before;
}
