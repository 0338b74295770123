// The share of the light from all round that capsules leave to a surface.
//
// The table has each body as the sphere within which it matters, then the count of its texels, then
// its capsules: an end with the radius, and the other end with the reach.
#include "frame.glsl"

layout(binding = CAPSULES_UNIT) uniform samplerBuffer capsules;

// Of a cosine-weighted hemisphere. It is exact while the sphere is all above the horizon.
float hidden_by_sphere(vec3 middle_m, float radius_m, vec3 normal)
{
    float distance_m = max(length(middle_m), radius_m), sine = radius_m / distance_m,
          cosine = dot(middle_m, normal) / distance_m;
    float risen = max(cosine + sine, 0.0);
    return sine * sine * (cosine > sine ? cosine : 0.25 * risen * risen / sine);
}

// A thin cylinder's share has a closed form, which is exact for an endless one. To that each end
// adds as much of its sphere as shows. The ends are measured from the surface.
float hidden_by_capsule(vec3 from_m, vec3 to_m, float radius_m, float reach_m, vec3 normal)
{
    float length_m = distance(from_m, to_m);
    vec3 along = (to_m - from_m) / max(length_m, 1e-9);
    vec2 ends_m = dot(from_m, along) + vec2(0.0, length_m);
    vec3 across_m = from_m - along * ends_m.x;
    float distance_m = length(across_m + along * clamp(0.0, ends_m.x, ends_m.y));
    if (distance_m >= reach_m)
        return 0.0;
    float gap_m = max(length(across_m), 1e-3 * radius_m);
    vec2 slants = vec2(dot(across_m, normal) / gap_m, dot(along, normal));

    vec2 sines = ends_m * inversesqrt(ends_m * ends_m + gap_m * gap_m);
    float hidden = 0.5 * ((1.0 + sines.x) * hidden_by_sphere(from_m, radius_m, normal) +
                          (1.0 - sines.y) * hidden_by_sphere(to_m, radius_m, normal));

    // Only the part of the axis that is above the horizon counts.
    float tangent_m = sqrt(max(gap_m * gap_m - radius_m * radius_m, 1e-12));
    float normal_angle = atan(slants.y, slants.x);
    vec2 angles =
        clamp(atan(ends_m / tangent_m), normal_angle - 0.5 * PI, normal_angle + 0.5 * PI);
    vec2 sums = slants.x * (angles + 0.5 * sin(2.0 * angles)) + slants.y * sin(angles) * sin(angles);
    hidden += max(sums.y - sums.x, 0.0) * radius_m / (PI * gap_m);

    // A surface inside it is the limb's own.
    return min(hidden, 1.0) * smoothstep(0.6, 1.0, distance_m / radius_m) *
           (1.0 - smoothstep(0.6, 1.0, distance_m / reach_m));
}

float capsule_openness(vec3 position_m, vec3 normal)
{
    float open = 1.0;
#ifdef HAS_SCREEN_CAPSULES
    vec3 point_m = position_m + frame.eye_m;
    for (int body = 0, end = 0; body < setup.shadows.capsule_texels; body = end) {
        vec4 sphere = texelFetch(capsules, body);
        end = body + int(texelFetch(capsules, body + 1).x);
        bool is_near = distance(sphere.xyz, point_m) < sphere.w;
        for (int texel = body + 2; is_near && texel < end; texel += 2) {
            vec4 from = texelFetch(capsules, texel), to = texelFetch(capsules, texel + 1);
            open *=
                1.0 - hidden_by_capsule(from.xyz - point_m, to.xyz - point_m, from.w, to.w, normal);
        }
    }
#endif
    return open;
}
