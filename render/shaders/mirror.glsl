// A pixel's coat with its ripples, as a mirror.
#include "coat.glsl"
#include "ripples.glsl"
#include "standing.glsl"

layout(binding = COATS_UNIT) uniform usampler2D coats;

struct Mirror {
    Coat coat;
    vec3 position_m, to_eye;
    float alpha; // GGX's: the root of the mean square slope that the pixel does not resolve
    float height_m;
};

// Slopes that would turn the water's back to the eye are hidden behind their crests.
vec3 rippled(vec3 normal, vec2 slope, vec3 to_eye)
{
    normal = normalize(normal - normal.y * vec3(slope.x, 0.0, slope.y));
    return normalize(normal + to_eye * max(0.01 - dot(normal, to_eye), 0.0));
}

Mirror mirror_at(ivec2 pixel, uvec4 words)
{
    Coat coat = unpack_coat(words);
    Ripple ripple = ripple_at(pixel);
    float share = coat.submerged * mirroring_share(coat);
    vec3 position_m = world_from_view(view_from_pixel(vec2(pixel) + 0.5)) * coat.depth_m;
    vec3 to_eye = normalize(-position_m);
    float height_m = share * ripple.height_m, alpha = coat.roughness * coat.roughness;
    position_m *= clamp(1.0 + height_m / min(position_m.y, -1e-6), 0.9, 1.1);
    coat.base_normal = rippled(coat.base_normal, share * ripple.slope, to_eye);
    coat.normal = rippled(coat.normal, share * ripple.slope, to_eye);
    return Mirror(coat, position_m, to_eye, min(sqrt(alpha * alpha + share * ripple.variance), 1.0),
                  height_m);
}

// What lies beyond the picture's edge is taken to be like what lies before it.
vec2 folded_into_picture(vec2 place)
{
    vec2 size = vec2(picture_size());
    return clamp(size - abs(size - abs(place)), vec2(0.5), size - 0.5);
}

// Where it would dip into the water, it is mirrored again.
vec3 mirrored_ray(Mirror mirror, vec3 normal)
{
    vec3 ray = reflect(-mirror.to_eye, normal);
    ray.y = mix(ray.y, abs(ray.y), step(0.9, mirror.coat.base_normal.y) * mirror.coat.submerged);
    return ray;
}

// The normal along which the scene is traced. Bumps under a film only shift the blurred image.
vec3 tracing_normal(Coat coat)
{
    return normalize(mix(coat.base_normal, coat.normal, coat.submerged));
}
