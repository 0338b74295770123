// Whether a place on an alpha-masked look is left out.
#include "look.glsl"

// `alpha` is its base colour map's, and `noise` is in [0, 1).
bool is_cut_out(uint look, float alpha, float noise)
{
    float cutoff = looks[look].alpha_cutoff;
    return looks[look].base_color.a * alpha < (cutoff == DITHERED_CUTOFF ? 0.02 + 0.96 * noise : cutoff);
}
