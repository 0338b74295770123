// The light that the resolved water on one face of a pane sends to a pixel.
#include "surroundings.glsl"
#include "water_optics.glsl"
#include "water_surface.glsl"

// A rotated grid, whose samples are half a pixel apart.
const int WATER_SAMPLES = 4;
const vec2 WATER_SAMPLE_PLACES[WATER_SAMPLES] =
    vec2[](vec2(-0.125, -0.375), vec2(0.375, -0.125), vec2(0.125, 0.375), vec2(-0.375, 0.125));
const float SAMPLE_SPREAD_PX = 0.3;

// Of the light that total reflection traps, this much finds its way out on the eye's side. The
// rest is led away in the glass.
const float ESCAPING_SHARE = 0.3;

// A light is no smaller than the sun.
const float MIN_SPREAD = 0.0023, MAX_SPREAD = 0.5;

// Of the rays that reach a pixel from a point of dry glass.
float least_spread()
{
    float aperture = frame.blur_px_m * frame.inverse_focus;
    return length(vec2(0.5 * aperture, SAMPLE_SPREAD_PX)) / frame.focal_px;
}

// Rays from a pixel's part of a drop: their axis, their spread, and their part in the pixel.
struct Bundle {
    vec3 axis;
    float spread, share;
};

struct Bundles {
    Bundle on[WATER_SAMPLES], back;
    float cover, trapped_share;
};

Bundles bundles_through(Water water, Spot spot, bool is_near)
{
    Bundles bundles;
    bundles.back = Bundle(vec3(0.0), 0.0, 0.0);
    bundles.cover = bundles.trapped_share = 0.0;
    float stretch = max(length(water.place_per_pixel[0]), length(water.place_per_pixel[1]));
    float step_in = min(SAMPLE_SPREAD_PX * stretch, 0.5);
    float least = length(vec2(least_spread(), 0.5 * spot.turn_per_pixel));
    for (int i = 0; i < WATER_SAMPLES; i++) {
        vec2 place = water.place + water.place_per_pixel * WATER_SAMPLE_PLACES[i];
        float radius = length(place);
        vec2 outward = radius > 1e-6 ? place / radius : vec2(1.0, 0.0);
        float inside_px = (1.0 - radius) / max(length(outward * water.place_per_pixel), 1e-6);
        float cover = clamp(0.5 + 2.0 * inside_px, 0.0, 1.0) / float(WATER_SAMPLES);

        // A second ray, nearer the top, measures how fast the first fans out.
        place = outward * min(radius, 1.0);
        Paths paths = paths_through_water(spot.ray, spot.facing,
                                          spot.axes * water_lean(water, place), is_near);
        Paths inner =
            paths_through_water(spot.ray, spot.facing,
                                spot.axes * water_lean(water, place - outward * step_in), is_near);
        float spread = min(length(vec2(distance(paths.on, inner.on), least)), MAX_SPREAD);
        bundles.on[i] = Bundle(paths.on, spread, cover * paths.on_share);
        float back_share = cover * paths.back_share;
        bundles.back.axis += back_share * paths.back;
        bundles.back.spread += back_share * distance(paths.back, inner.back);
        bundles.back.share += back_share;
        bundles.trapped_share += cover * paths.trapped_share;
        bundles.cover += cover;
    }

    // One bundle stands for the four that come back, so it is twice as wide.
    float back_spread = 2.0 * bundles.back.spread / max(bundles.back.share, 1e-9);
    bundles.back.axis = normalize(bundles.back.axis + 1e-9 * spot.facing);
    bundles.back.spread = min(length(vec2(back_spread, least)), MAX_SPREAD);
    return bundles;
}

float glint(Bundle bundle, vec3 to_light)
{
    return bundle.share * lobe(bundle.axis, to_light, max(bundle.spread, MIN_SPREAD));
}

// Premultiplied. `mirrored` is what the dry face before the water reflects, and `room` the soft
// light on the eye's side.
vec4 wet_face_light(Spot spot, int face, Outlook outlook, LightList list, vec3 mirrored, vec3 room)
{
    Water water = water_at(spot, face);
    float reach = 0.7 * (length(water.place_per_pixel[0]) + length(water.place_per_pixel[1]));
    if (length(water.place) > 1.0 + reach)
        return vec4(0.0);
    bool is_near = spot.shows_front == ((face & 1) == 0);
    Bundles bundles = bundles_through(water, spot, is_near);
    bundles.back.share *= eye_side_share(spot);

    vec3 sum = bundles.back.share * from_probe(outlook, bundles.back.axis, bundles.back.spread) +
               ESCAPING_SHARE * bundles.trapped_share * room +
               (is_near ? 0.0 : bundles.cover) * mirrored;
    outlook = outlook_along(outlook, normalize(bundles.on[0].axis + bundles.on[2].axis));
    for (int i = 0; i < WATER_SAMPLES; i++)
        sum += bundles.on[i].share * seen(outlook, bundles.on[i].axis, bundles.on[i].spread);
    Shine shine;
    for (uint item = 0u; next_shine(outlook, list, item, shine);) {
        float gain = glint(bundles.back, shine.to_light);
        for (int i = 0; i < WATER_SAMPLES; i++)
            gain += glint(bundles.on[i], shine.to_light);
        sum += shine.illuminance * gain;
    }
    return vec4(sum, bundles.cover);
}
