// Lays the rain over a caller's colours, in linear light. Pixels without rain are not written.
#include "rain.glsl"

layout(binding = SOURCE_UNIT) uniform sampler2D colors; // bottom row first

layout(location = ARGUMENT_LOCATION) uniform ivec2 corner;
// Our columns for one of theirs; the levels of a channel, or 0 for floats; whether they are sRGB.
layout(location = SECOND_ARGUMENT_LOCATION) uniform vec3 facts;

layout(location = 0) out vec4 result;

// The mean over the columns that one of the caller's covers.
vec4 rain_over(ivec2 pixel)
{
    vec2 span = vec2(pixel.x, pixel.x + 1) * facts.x;
    vec4 sum = vec4(0.0);
    for (int x = int(span.x); float(x) < span.y && x < frame.width; x++)
        sum += rain_at(ivec2(x, frame.height - 1 - pixel.y)) *
               (min(float(x + 1), span.y) - max(float(x), span.x));
    return sum / facts.x;
}

void main()
{
    ivec2 pixel = ivec2(gl_FragCoord.xy) - corner;
    vec4 rain = rain_over(pixel);
    if (rain == vec4(0.0))
        discard;
    bool is_encoded = facts.z != 0.0;
    vec3 color = texelFetch(colors, pixel, 0).rgb;
    color = (is_encoded ? linear_from_srgb(color) : color) * (1.0 - rain.a) + rain.rgb;
    color = is_encoded ? srgb_from_linear(color) : color;
    // Rounding at random keeps a veil that is fainter than one level.
    if (facts.y > 0.0)
        color = floor(color * facts.y + dither_at(pixel)) / facts.y;
    result = vec4(color, 1.0);
}
