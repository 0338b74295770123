// For each column and row of tiles, sets the bits of the rings that span it.
#include "ripple_rings.glsl"

layout(local_size_x = RIPPLE_GROUP_SIZE) in;

void main()
{
    uint line = gl_WorkGroupID.y * RIPPLE_GROUP_SIZE + gl_LocalInvocationID.x, count = near_count;
    uvec2 tiles = uvec2(field_tiles());
    bool is_column = line < tiles.x;
    uint place = is_column ? line : line - tiles.x;
    if (line >= tiles.x + tiles.y)
        return;
    for (uint word = gl_WorkGroupID.x; 32u * word < count; word += gl_NumWorkGroups.x) {
        uint bits = 0u;
        for (uint bit = 0u; bit < 32u; bit++) {
            uint index = min(32u * word + bit, count - 1u);
            uint span = is_column ? near_rings[index].columns : near_rings[index].rows;
            bits |=
                uint(index == 32u * word + bit && place >= (span & 0xffffu) && place <= span >> 16)
                << bit;
        }
        ring_lines[line * ripple_frame.line_words + word] = bits;
    }
}
