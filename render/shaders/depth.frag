// The depth prepass, which also cuts out what is transparent.
#ifdef CUT_OUT
#include "look.glsl"
#endif

void main()
{
#ifdef CUT_OUT
    SurfaceLook look = looks[look_index];
    if (base_color(look).a < look.alpha_cutoff)
        discard;
#endif
}
