// Lists a tile under each set of maps that shows in it, and clears it for shading.
#include "tile_lists.glsl"

layout(local_size_x = SHADING_TILE_SIZE, local_size_y = SHADING_TILE_SIZE) in;

shared uint lists;

uint set_of(uint number)
{
    uint low = 0u, high = uint(set_starts.length()) - 1u;
    while (high - low > 1u) {
        uint middle = (low + high) / 2u;
        if (set_starts[middle].number <= number)
            low = middle;
        else
            high = middle;
    }
    return low;
}

void main()
{
    ivec2 pixel = min(ivec2(gl_GlobalInvocationID.xy), picture_size() - 1);
    imageStore(shaded, pixel, vec4(0.0));
#ifdef HAS_SCREEN_SHEEN
    imageStore(sheens, pixel, uvec4(0u));
#endif
    uint own = 0u, previous = 0u, list = gl_LocalInvocationIndex;
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        uint number = texelFetch(sample_numbers, pixel, i).r;
        if (number != previous && number != 0u)
            own |= 1u << (set_of(number) % TILE_LISTS);
        previous = number;
    }
    if (list == 0u)
        lists = 0u;
    barrier();
    atomicOr(lists, own);
    barrier();
    if (list >= TILE_LISTS || (lists >> list & 1u) == 0u || !is_in_picture(ivec2(gl_WorkGroupID.xy) * SHADING_TILE_SIZE))
        return;
    uint item = atomicAdd(tile_dispatches[list].count, 1u);
    listed_tiles[tile_slot(list, item)] = gl_WorkGroupID.y << 16 | gl_WorkGroupID.x;
    // A few work groups too many cost less than adding each.
    if (item % 16u == 0u && item + 16u <= MAX_GROUPS)
        atomicAdd(tile_dispatches[list].groups_x, 16u);
}
