// The prepass in compute, in two rounds: the first finds each sample's depth, and the second, with
// NUMBERS, the triangle that has it. Ties go to the higher number. With WIDE, where a driver has
// atomics of 64 bits, one round finds both.
//
// A round starts with a thread for each triangle, which draws it if it is small. The first round
// lists the others in parts of like size, and with PARTS, 32 threads draw each part in blocks.
// Variants: PARTS NUMBERS CUT_OUT+WIDE CUT_OUT+PARTS+NUMBERS
#ifdef WIDE
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_NV_shader_atomic_int64 : require
#endif
#include "raster.glsl"

layout(local_size_x = RASTER_GROUP_SIZE) in;

// Of the shown meshes, those from the first to before the second are drawn.
layout(location = ARGUMENT_LOCATION) uniform uvec2 meshes;

layout(std430, binding = PARTS_BINDING) restrict buffer Parts
{
    uint part_count, spares_taken;
    uvec4 parts[]; // a mesh, its triangle, which part of that, and of how many
};

// For each sample a picture of numbers and depths.
layout(std430, binding = SAMPLE_WORDS_BINDING) restrict buffer SampleWords
{
#ifdef WIDE
    uint64_t sample_words[];
#else
    uvec2 sample_words[];
#endif
};

const ivec2 BLOCK = ivec2(8, 4);
const int MOST_PIXELS_FOR_THREAD = 12;
const uint BLOCKS_PER_PART = 16u, MOST_PARTS = 1024u;

#ifdef CUT_OUT
#include "cut_out.glsl"

// As a rasteriser has it: once for a pixel, at its middle.
bool is_left_out(Facet facet, ivec2 pixel)
{
    vec2 place = vec2(pixel) + 0.5, uv = uv_at(facet, place);
    return is_cut_out(facet.look,
        textureGrad(base_color_map, uv, uv_at(facet, place + vec2(1.0, 0.0)) - uv,
                    uv_at(facet, place + vec2(0.0, 1.0)) - uv).a, turn_noise(place));
}
#else
bool is_left_out(Facet facet, ivec2 pixel)
{
    return false;
}
#endif

void draw_pixel(Facet facet, ivec2 pixel)
{
    int area = frame.width * frame.height;
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        uint depth = floatBitsToUint(depth_at(facet, vec2(pixel) + frame.sample_places[i].xy));
        int word = i * area + pixel.y * frame.width + pixel.x;
#if defined(WIDE)
        if (depth != 0u && !is_left_out(facet, pixel))
            atomicMax(sample_words[word], packUint2x32(uvec2(facet.number, depth)));
#elif defined(NUMBERS)
        if (depth != 0u && sample_words[word].y == depth && !is_left_out(facet, pixel))
            atomicMax(sample_words[word].x, facet.number);
#else
        if (depth != 0u && !is_left_out(facet, pixel))
            atomicMax(sample_words[word].y, depth);
#endif
    }
}

#ifdef PARTS

// Parts take turns at the rows of blocks; and if there are more of them, at a row's blocks too.
void draw_part(Facet facet, int part, int count, ivec2 own)
{
    ivec2 rows = facet.pixels.yw / BLOCK.y;
    int down = min(count, rows.y - rows.x + 1), across = count / down;
    for (int row = rows.x + part % down; row <= rows.y && part < down * across; row += down) {
        ivec2 columns = columns_between(facet, float(row * BLOCK.y), float((row + 1) * BLOCK.y));
        for (int block = columns.x / BLOCK.x + part / down; block * BLOCK.x <= columns.y; block += across) {
            ivec2 pixel = ivec2(block, row) * BLOCK + own;
            if (is_in_picture(pixel))
                draw_pixel(facet, pixel);
        }
    }
}

void main()
{
    int lane = int(gl_LocalInvocationID.x) % 32;
    for (uint i = gl_GlobalInvocationID.x / 32u; i < part_count; i += gl_NumWorkGroups.x * RASTER_GROUP_SIZE / 32u) {
        uvec4 part = parts[i];
        Facet facet;
        if (part.x >= meshes.x && part.x < meshes.y && find_facet(part.x, part.y, facet))
            draw_part(facet, int(part.z), int(part.w), ivec2(lane % BLOCK.x, lane / BLOCK.x));
    }
}

#else

void list_parts(uint mesh, uint triangle, Facet facet, ivec2 size)
{
    float blocks = min(facet.area_px, float(size.x) * float(size.y)) / float(BLOCK.x * BLOCK.y) +
                   float(size.x / BLOCK.x + size.y / BLOCK.y);
    uint count = min(uint(blocks) / BLOCKS_PER_PART + 1u, MOST_PARTS);
    if (count > 1u && (spares_taken > RASTER_SPARE_PARTS || atomicAdd(spares_taken, count - 1u) + count > RASTER_SPARE_PARTS))
        count = 1u;
    uint first = atomicAdd(part_count, count);
    for (uint i = 0u; i < count; i++)
        parts[first + i] = uvec4(mesh, triangle, i, count);
}

uint mesh_of(uint index)
{
    uint low = meshes.x, high = meshes.y;
    while (high - low > 1u) {
        uint middle = (low + high) / 2u;
        if (shown[middle].triangles_before <= index)
            low = middle;
        else
            high = middle;
    }
    return low;
}

void main()
{
    for (uint i = shown[meshes.x].triangles_before + gl_GlobalInvocationID.x;
         i < shown[meshes.y].triangles_before; i += gl_NumWorkGroups.x * RASTER_GROUP_SIZE) {
        uint mesh = mesh_of(i), triangle = i - shown[mesh].triangles_before;
        Facet facet;
        if (!find_facet(mesh, triangle, facet))
            continue;
        ivec2 size = facet.pixels.zw - facet.pixels.xy + 1;
        if (size.x * size.y <= MOST_PIXELS_FOR_THREAD) {
            for (int j = 0; j < size.x * size.y; j++)
                draw_pixel(facet, facet.pixels.xy + ivec2(j % size.x, j / size.x));
        } else {
#ifndef NUMBERS
            list_parts(mesh, triangle, facet, size);
#endif
        }
    }
}

#endif
