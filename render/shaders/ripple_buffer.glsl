// What the world has packed, read by texels of four words.
#include "frame.glsl"
#include "ripple_layout.h"
#include "ripple_tables.h"

layout(binding = PACKED_RIPPLES_UNIT) uniform usamplerBuffer packed_ripples;

const int ITEM_TEXELS = 3;

uint packed_count(int kind)
{
    return texelFetch(packed_ripples, 0)[kind];
}

uvec4 item_texel(uint item, int texel)
{
    return texelFetch(packed_ripples, RIPPLE_HEADER_WORDS / 4 + int(item) * ITEM_TEXELS + texel);
}

PackedRing packed_ring(uint index)
{
    uint item = uint(MAX_PACKED_CROWNS) + index;
    vec4 a = uintBitsToFloat(item_texel(item, 0)), b = uintBitsToFloat(item_texel(item, 1));
    ivec4 c = ivec4(item_texel(item, 2));
    return PackedRing(a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w, int[](c.x, c.y, c.z, c.w));
}

PackedCrown packed_crown(uint item)
{
    vec4 a = uintBitsToFloat(item_texel(item, 0)), b = uintBitsToFloat(item_texel(item, 1));
    uvec4 c = item_texel(item, 2);
    return PackedCrown(a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w, uintBitsToFloat(c.x),
                       uintBitsToFloat(c.y), int(c.z), int(c.w));
}
