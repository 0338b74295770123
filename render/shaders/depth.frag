// Writes the triangle's number, unless it is cut out here.
flat in uint first_number;
layout(location = 0) out uint number;

#ifdef CUT_OUT
#include "look.glsl"
in vec2 uv;
flat in uint look;
#endif

void main()
{
#ifdef CUT_OUT
    if (looks[look].base_color.a * texture(base_color_map, uv).a < looks[look].alpha_cutoff)
        discard;
#endif
    number = first_number + uint(gl_PrimitiveID);
}
