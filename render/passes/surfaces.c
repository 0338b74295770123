/* Shades the triangles that the prepass found, over the clustered lights. It runs in compute: an
 * H100 gives fragment shaders only a few of its processors, and small triangles waste most of
 * those. */
#include "render/renderer.h"

static void list_tiles(const ombro_renderer *renderer)
{
    const Targets *targets = &renderer->targets;
    glClearNamedBufferSubData(targets->tiles, GL_RGBA32UI, 0, TILE_LISTS * sizeof(struct Dispatch),
                              GL_RGBA_INTEGER, GL_UNSIGNED_INT, &(struct Dispatch){0, 1, 1, 0});
    use_program(renderer, "tiles.comp");
    dispatch_small_tiles(targets->width, targets->height);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT);
}

static void shade_set(const ombro_renderer *renderer, size_t index, int first_sample)
{
    const Maps *maps = &renderer->geometry.maps;
    const MapSet *set = &maps->sets[index];
    glBindTextures(0, MAP_COUNT, set->textures);
    const bool is_mapped = set->units || set->heights;
    glBindTextureUnit(HEIGHTS_UNIT, set->heights ? set->heights : maps->white);
    use_variant(renderer, "surfaces.comp", is_mapped ? "MAPPED" : "");
    if (has_water(renderer) && is_mapped)
        glUniform4fv(FLOODS_LOCATION, 1, set->floods);
    glUniform2ui(ARGUMENT_LOCATION, (GLuint)index, set->units);
    glUniform1i(FIRST_SAMPLE_LOCATION, first_sample);
    glDispatchComputeIndirect((GLintptr)(index % TILE_LISTS * sizeof(struct Dispatch)));
}

void surfaces_pass(const ombro_renderer *renderer)
{
    const Targets *targets = &renderer->targets;
    const Geometry *geometry = &renderer->geometry;
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, SET_STARTS_BINDING, geometry->set_starts);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, TILES_BINDING, targets->tiles);
    glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, targets->tiles);
    glBindTextureUnit(SOURCE_UNIT, targets->sample_numbers);
    bind_triangles(geometry);
    if (has_water(renderer)) {
        glBindTextureUnit(WETNESS_UNIT, targets->wetness);
        bind_image(COATS_IMAGE, targets->coats, 0, GL_RGBA32UI);
    }
    glBindImageTexture(TARGET_IMAGE, targets->shaded, 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA32F);
    if (has_feature(renderer, "HAS_SCREEN_SHEEN"))
        bind_image(SHEENS_IMAGE, targets->sheens, 0, GL_RGBA32UI);
    list_tiles(renderer);
    for (int first_sample = 0; first_sample < targets->samples; first_sample++) {
        for (size_t i = 0; i < geometry->maps.set_count; i++)
            shade_set(renderer, i, first_sample);
        glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT);
    }
}
