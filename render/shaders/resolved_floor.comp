// A map of the floor under resolved drops, from a view straight down: what it is made of, and its
// light without the water and without what it mirrors. A dispatch serves one set of maps.
#include "look.glsl"
#include "resolved_tables.h"
#include "shading.glsl"
#include "triangle.glsl"

layout(local_size_x = TILE_SIZE, local_size_y = TILE_SIZE) in;

layout(binding = SOURCE_UNIT) uniform usampler2D sample_numbers;
layout(binding = TARGET_IMAGE, rgba16f) writeonly uniform image2DArray floor_map;

layout(std430, binding = SET_STARTS_BINDING) readonly restrict buffer SetStarts
{
    SetStart set_starts[];
};

layout(location = ARGUMENT_LOCATION) uniform int set;
layout(location = SECOND_ARGUMENT_LOCATION) uniform float height_m; // of the eye

// Where a look has no map, a white one is bound.
vec3 texel_of(sampler2D map, Hit hit)
{
    return textureGrad(map, hit.uv, hit.uv_per_column, hit.uv_per_row).rgb;
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    uint number = is_in_picture(pixel) ? texelFetch(sample_numbers, pixel, 0).x : 0u;
    SetStart first = set_starts[set], next = set_starts[set + 1];
    if (number < max(first.number, 1u) || number >= next.number)
        return;
    vec2 place = vec2(pixel) + 0.5;
    Hit hit =
        hit_triangle(instance_at(instance_place(number, int(first.instance), int(next.instance))),
                     number, place);
    if (abs(dot(hit.position_m, frame.forward) / height_m - 1.0) > 0.5)
        return;
    SurfaceLook look = looks[hit.look];
    vec3 base = look.base_color.rgb * texel_of(base_color_map, hit), up = hit.plane_normal;
    vec2 finish = vec2(look.roughness, look.metallic) * texel_of(metallic_roughness_map, hit).gb;
    Surface matt =
        Surface(hit.position_m, up, up, up, base * (1.0 - finish.y), vec3(0.0), 1.0, 0.0);
    vec3 light = shade(matt, hit.position_m, place) +
                 look.emissive_cd_m2 / frame.white_cd_m2 * texel_of(emissive_map, hit);
    imageStore(floor_map, ivec3(pixel, FLOOR_LIGHT), vec4(min(light, MAX_HALF), 1.0));
    imageStore(floor_map, ivec3(pixel, FLOOR_DIFFUSE),
               vec4(matt.diffuse, clamp(finish.x, MIN_ROUGHNESS, 1.0)));
    imageStore(floor_map, ivec3(pixel, FLOOR_SPECULAR), vec4(mix(vec3(0.04), base, finish.y), 1.0));
}
