// The standing water that each pixel shows.
#include "frame.glsl"

// The depths of its surface along the optical axis, of the water (negative if it is open), and of
// its bed along the optical axis; then 1 if nothing in the pixel stands before it.
layout(binding = STANDING_UNIT) uniform sampler2D standing_water;

// Surfaces up to this many times as deep as the bed that was found lie under the same water.
const float BED_REACH = 1.1;

struct Standing {
    vec3 position_m; // where the pixel's ray meets the calm surface
    float depth_m;   // zero where none stands, and then there is nothing else
    bool is_open;    // the surface of a material that is open water
};

Standing standing_at(ivec2 pixel)
{
    vec2 texel =
        texelFetch(standing_water, pixel * textureSize(standing_water, 0) / picture_size(), 0).xy;
    return Standing(world_from_view(view_from_pixel(vec2(pixel) + 0.5)) * texel.x, abs(texel.y),
                    texel.y < 0.0);
}
