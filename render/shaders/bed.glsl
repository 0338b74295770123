// The bed, as it shows through standing water: refracted, and dimmed by what floats in the water.
#include "mirror.glsl"
#include "water_optics.glsl"

layout(binding = SOURCE_UNIT) uniform sampler2D bare;

// Water that is fewer pixels deep than this is taken to have a level bed.
const float DEEP_PX = 6.0;

// Of a refracted ray, which only a steep ripple brings below 0.66.
const float LEAST_SINKING = 0.3;

// How far the refracted ray goes. Where the picture does not show its way, the bed is level.
float way_to_bed_m(vec3 start_m, vec3 ray, float level_way_m, float most_m)
{
    vec2 span_m = vec2(0.0, most_m);
    float way_m = level_way_m;
    for (int i = 0; i < rolled(9); i++) {
        float middle_m = 0.5 * (span_m.x + span_m.y);
        vec3 point_m = view_from_world(start_m + ray * middle_m);
        ivec2 pixel = ivec2(floor(pixel_from_view(point_m)));
        vec4 there = texelFetch(standing_water, clamp(pixel, ivec2(0), picture_size() - 1), 0);
        bool is_shown = is_in_picture(pixel) && there.w * there.y > 0.0;
        bool is_past = is_shown ? point_m.z > there.z : middle_m > level_way_m;
        way_m = is_shown ? there.y / max(-ray.y, LEAST_SINKING) : level_way_m;
        span_m = is_past ? vec2(span_m.x, middle_m) : vec2(middle_m, span_m.y);
    }
    return way_m;
}

// In all four pixels that a filtered lookup reads.
bool shows_only_bed(vec2 place)
{
    return textureGather(standing_water, place / vec2(picture_size()), 3) == vec4(1.0);
}

struct Bottom {
    vec3 light;
    float transmittance;
};

Bottom bottom_under(Mirror mirror, vec2 place, float depth_m)
{
    vec3 ray = refract(-mirror.to_eye, mirror.coat.normal, 1.0 / WATER_INDEX);
    float sinking = max(-ray.y, LEAST_SINKING), way_m = depth_m / sinking;
    if (depth_m * frame.focal_px > DEEP_PX * mirror.coat.depth_m)
        way_m =
            way_to_bed_m(mirror.position_m, ray, way_m, 1.6 * depth_m / max(mirror.to_eye.y, 0.05));
    // Where something above the water hides that place, a nearer one stands in.
    vec2 shift =
        folded_into_picture(pixel_from_view(view_from_world(mirror.position_m + ray * way_m))) -
        place;
    for (int i = 0; i < rolled(4) && !shows_only_bed(place + shift); i++)
        shift *= i < 3 ? 0.5 : 0.0;
    // Beer and Lambert: straight down to the bed, and back along the ray.
    return Bottom(textureLod(bare, (place + shift) / vec2(picture_size()), 0.0).rgb,
                  exp(-frame.turbidity_per_m * way_m * (1.0 + sinking)));
}
