// The ripples on the standing water that a pixel shows.
#include "ripple_frame.glsl"

// Slopes, height in millimetres, variance.
layout(binding = FIRST_RIPPLE_UNIT) uniform sampler2D ripple_field;
// By how many rows the height lifts the water's image; blend, age and radius.
layout(binding = FIRST_RIPPLE_UNIT + 1) uniform sampler2D ripple_notes;

struct Ripple {
    vec2 slope; // of the height, along the world's x and z
    float height_m;
    float variance; // the mean square of the slopes that the pixel cannot resolve, x and z together
    float blend;    // 1 where height counts, 0.5 where only slopes do, 0 where only variance does
    float age_s, radius_m; // of the strongest ring; zero without one
};

// The field is that of calm water, so a crest shows what lies a few rows below it.
Ripple ripple_at(ivec2 pixel)
{
    vec2 per_pixel = 1.0 / (ripple_frame.texel_px * vec2(field_size()));
    vec2 place = (vec2(pixel) + 0.5) * per_pixel;
    vec4 notes = textureLod(ripple_notes, place, 0.0);
    float lift = textureLod(ripple_notes, place + vec2(0.0, notes.x * per_pixel.y), 0.0).x;
    vec4 field =
        textureLod(ripple_field, place + vec2(0.0, 0.5 * (notes.x + lift) * per_pixel.y), 0.0);
    return Ripple(field.xy, 1e-3 * field.z, field.w, notes.y, notes.z, notes.w);
}
