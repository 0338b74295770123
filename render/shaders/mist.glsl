// The share of the light that condensation scatters at a spot.
#include "panes.glsl"

layout(binding = MIST_UNIT) uniform samplerBuffer mist_bytes;

// Mist is droplets about this far apart, which a close look shows as grain.
const float GRAIN_M = 1.5e-4, GRAIN_CONTRAST = 0.65;

const float MAX_CRISPNESS = 3.0;

// Value noise in -1 to 1.
float smooth_noise(vec2 place)
{
    vec2 corner = floor(place), share = smoothstep(0.0, 1.0, place - corner);
    float sum = 0.0;
    for (int i = 0; i < 4; i++) {
        uvec2 node = uvec2(ivec2(corner) + ivec2(i & 1, i >> 1));
        vec2 weights = mix(1.0 - share, share, vec2(i & 1, i >> 1));
        sum += weights.x * weights.y * uniform_from_bits(hash(node.x + hash(node.y)));
    }
    return 2.0 * sum - 1.0;
}

// A quadratic B-spline through the map hides its squares; from afar, the taps spread over the
// pixel. From near, a step of mean shift (Comaniciu and Meer 2002) gives a trail back its crisp
// edge, which the grain frays.
float mist_left(PaneLook pane, vec2 chart_m, vec2 pixel_m, float grain)
{
    vec2 place = chart_m / pane.mist_texel_m, middle = floor(place), share = place - middle;
    mat3x2 splines = mat3x2(0.5 * (1.0 - share) * (1.0 - share), 0.5 + share * (1.0 - share),
                            0.5 * share * share);
    vec2 stride = max(round(0.4 * pixel_m / pane.mist_texel_m), 1.0);
    vec2 last = vec2(pane.mist_width, pane.mist_height) - 1.0;
    float values[9], weights[9], mean = 0.0;
    for (int i = 0; i < 9; i++) {
        uvec2 texel = uvec2(clamp(middle + stride * vec2(i % 3 - 1, i / 3 - 1), vec2(0.0), last));
        int at = int(pane.first_mist_byte + texel.y * pane.mist_width + texel.x);
        values[i] = texelFetch(mist_bytes, at).x;
        weights[i] = splines[i % 3].x * splines[i / 3].y;
        mean += weights[i] * values[i];
    }
    float crispness = min(0.2 * pane.mist_texel_m / length(pixel_m), MAX_CRISPNESS);
    vec2 sums = vec2(0.0);
    for (int i = 0; i < 9; i++) {
        float difference = values[i] - mean - 0.3 * grain;
        sums += weights[i] * exp(-crispness * difference * difference) * vec2(values[i], 1.0);
    }
    return sums.x / sums.y;
}

float mist_at(Spot spot)
{
    PaneLook pane = panes[spot.pane];
    if (pane.mist_width == 0u || (frame.is_lens_dry != 0u && is_on_cover(spot)))
        return 0.0;
    vec2 pixel_m = abs(spot.chart_per_pixel_m[0]) + abs(spot.chart_per_pixel_m[1]);
    const mat2 ASKEW = mat2(0.8, 0.6, -0.6, 0.8);
    float grain = (smooth_noise(ASKEW * spot.chart_m / GRAIN_M) +
                   smooth_noise(spot.chart_m * ASKEW / (1.37 * GRAIN_M))) *
                  (0.5 * GRAIN_M / max(length(pixel_m), GRAIN_M));
    float mist = pane.mist * mist_left(pane, spot.chart_m, pixel_m, grain);
    return mist + GRAIN_CONTRAST * grain * mist * (1.0 - mist);
}
