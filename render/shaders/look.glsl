// A fragment's look and its maps.
#include "shared_layout.h"

in vec2 uv;
flat in uint look_index;

layout(std430, binding = LOOKS_BINDING) readonly restrict buffer Looks
{
    SurfaceLook looks[];
};

layout(binding = BASE_COLOR_UNIT) uniform sampler2D base_color_map;
layout(binding = EMISSIVE_UNIT) uniform sampler2D emissive_map;
layout(binding = METALLIC_ROUGHNESS_UNIT) uniform sampler2D metallic_roughness_map;
layout(binding = NORMAL_UNIT) uniform sampler2D normal_map;

// A software rasteriser pays for a lookup even in a branch that is not taken, so looks without
// maps get a program without any.
bool has_map(SurfaceLook look, int unit)
{
#ifdef MAPPED
    return (look.maps & (1u << unit)) != 0u;
#else
    return false;
#endif
}

vec4 base_color(SurfaceLook look)
{
    if (has_map(look, BASE_COLOR_UNIT))
        return look.base_color * texture(base_color_map, uv);
    return look.base_color;
}
