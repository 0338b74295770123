// Writes the triangle's number, unless it is cut out here.
// Variants: CUT_OUT
flat in uint first_number;
layout(location = 0) out uint number;

#ifdef CUT_OUT
#include "cut_out.glsl"
#include "frame.glsl"

in vec2 uv;
flat in uint look;
#endif

void main()
{
#ifdef CUT_OUT
    if (is_cut_out(look, texture(base_color_map, uv).a, turn_noise(gl_FragCoord.xy)))
        discard;
#endif
    number = first_number + uint(gl_PrimitiveID);
}
