// Leaves the depth, unless the triangle is cut out here.
// Variants: CUT_OUT
#ifdef CUT_OUT
#include "cut_out.glsl"
#include "frame.glsl"

in vec2 uv;
flat in uint look;
#endif

void main()
{
#ifdef CUT_OUT
    if (is_cut_out(look, texture(base_color_map, uv).a, dither_at(ivec2(gl_FragCoord.xy))))
        discard;
#endif
}
