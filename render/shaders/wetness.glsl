// The water on what a pixel shows. The first layer has it for the nearest triangle, and the second,
// where there are several samples, for the farthest other one.
#include "frame.glsl"

struct Wetness {
    float surface_depth_m; // along the optical axis
    float depth_m;         // of the water
    float cover, dark;     // the shares under a film, and dark with water
    vec2 flow_m_s;         // its speed, the way that it runs in the picture
};

// The share of the way from the eye to a point at which water this deep over it begins; 1 if the
// eye is not above that water.
float surface_share(vec3 position_m, float depth_m)
{
    return position_m.y < -depth_m ? 1.0 + depth_m / position_m.y : 1.0;
}

uvec4 pack_wetness(Wetness wetness)
{
    return uvec4(floatBitsToUint(vec2(wetness.surface_depth_m, wetness.depth_m)),
                 packUnorm2x16(vec2(wetness.cover, wetness.dark)), packHalf2x16(wetness.flow_m_s));
}

#ifndef WRITES_WETNESS

layout(binding = WETNESS_UNIT) uniform usampler2DArray wetness_layers;

Wetness wetness_at(ivec2 pixel, int layer)
{
    uvec4 words = texelFetch(wetness_layers, ivec3(pixel, layer), 0);
    vec2 shares = unpackUnorm2x16(words.z);
    return Wetness(uintBitsToFloat(words.x), uintBitsToFloat(words.y), shares.x, shares.y,
                   unpackHalf2x16(words.w));
}

#endif
