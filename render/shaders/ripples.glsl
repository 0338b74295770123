// The ripples on the standing water that a pixel shows.
#include "frame.glsl"

struct Ripple {
    vec2 slope; // of the height, along the world's x and z
    float height_m;
    float variance; // the mean square of the slopes that the pixel cannot resolve, x and z together
    float blend;    // 1 where height counts, 0.5 where only slopes do, 0 where only variance does
    float age_s, radius_m; // of the strongest ring; zero without one
};

Ripple ripple_at(ivec2 pixel)
{
    return Ripple(vec2(0.0), 0.0, 0.0, 0.0, 0.0, 0.0);
}
