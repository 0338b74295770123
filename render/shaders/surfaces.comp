// Shades, once for each triangle in a pixel, the samples that use one set of maps.
#include "look.glsl"
#include "shading.glsl"
#include "tile_lists.glsl"
#include "triangle.glsl"

layout(local_size_x = SHADING_TILE_SIZE, local_size_y = SHADING_TILE_SIZE) in;

layout(location = ARGUMENT_LOCATION) uniform uvec2 set_and_units;

// Below this a highlight of a point light is too small for a pixel to catch.
const float MIN_ROUGHNESS = 0.06;

// A software rasteriser pays for a lookup even in a branch that is not taken, so looks without
// maps get a program without any.
bool has_map(int unit)
{
#ifdef MAPPED
    return (set_and_units.y & (1u << unit)) != 0u;
#else
    return false;
#endif
}

vec3 look_up(sampler2D map, Hit hit)
{
    return textureGrad(map, hit.uv, hit.uv_per_column, hit.uv_per_row).rgb;
}

// Red points to rising u and green to falling v, so meshes need no tangents (Schueler 2013).
vec3 mapped_normal(Hit hit)
{
    vec3 normal = hit.vertex_normal;
    vec3 tangent =
        unit_or(hit.uv_gradients[0] - normal * dot(normal, hit.uv_gradients[0]), vec3(0.0));
    vec3 bitangent =
        unit_or(normal * dot(normal, hit.uv_gradients[1]) - hit.uv_gradients[1], vec3(0.0));
    return unit_or(mat3(tangent, bitangent, normal) * (look_up(normal_map, hit) * 2.0 - 1.0),
                   normal);
}

vec3 light_from(Hit hit, vec2 pixel)
{
    SurfaceLook look = looks[hit.look];
    vec3 base = look.base_color.rgb, emitted = look.emissive_cd_m2 / frame.white_cd_m2;
    vec2 finish = vec2(look.roughness, look.metallic);
    if (has_map(BASE_COLOR_UNIT))
        base *= look_up(base_color_map, hit);
    if (has_map(EMISSIVE_UNIT))
        emitted *= look_up(emissive_map, hit);
    if (has_map(METALLIC_ROUGHNESS_UNIT))
        finish *= look_up(metallic_roughness_map, hit).gb;

    // The side comes from the plane, not the winding, which mirrors and careless files flip.
    float side = dot(hit.vertex_normal, hit.plane_normal) < 0.0 ? -1.0 : 1.0;
    Surface surface;
    surface.position_m = hit.position_m;
    surface.to_eye = normalize(-hit.position_m);
    surface.smooth_normal = side * hit.vertex_normal;
    surface.normal = has_map(NORMAL_UNIT) ? side * mapped_normal(hit) : surface.smooth_normal;
    surface.diffuse = base * (1.0 - finish.y);
    surface.specular = mix(vec3(0.04), base, finish.y);
    surface.roughness = clamp(finish.x, MIN_ROUGHNESS, 1.0);
    return emitted + shade(surface, pixel);
}

void shade_pixel(ivec2 pixel, uint set)
{
    uint waiting = 0u;
    for (int i = 0; i < SAMPLE_COUNT; i++)
        if (is_in_set(texelFetch(sample_numbers, pixel, i).r, set))
            waiting |= 1u << i;
    if (waiting == 0u)
        return;
    vec4 sum = imageLoad(shaded, pixel);
    while (waiting != 0u) {
        // The mean place of a triangle's samples lies inside it, as the pixel's centre may not.
        uint number = texelFetch(sample_numbers, pixel, SAMPLE_COUNT > 1 ? findLSB(waiting) : 0).r;
        vec3 places = vec3(0.0);
        for (int i = 0; i < SAMPLE_COUNT; i++) {
            if (texelFetch(sample_numbers, pixel, i).r == number) {
                places += vec3(frame.sample_places[i].xy, 1.0);
                waiting &= ~(1u << i);
            }
        }
        vec2 place = vec2(pixel) + places.xy / places.z;
        PlacedMesh instance =
            instance_of(number, int(set_starts[set].instance), int(set_starts[set + 1u].instance));
        sum += places.z * weighted_sample(light_from(hit_triangle(instance, number, place), place));
    }
    imageStore(shaded, pixel, sum);
}

void main()
{
    uint set = set_and_units.x, list = set % TILE_LISTS;
    for (uint item = gl_WorkGroupID.x; item < tile_dispatches[list].count;
         item += gl_NumWorkGroups.x) {
        uint tile = listed_tiles[tile_slot(list, item)];
        ivec2 pixel =
            ivec2(tile & 0xffffu, tile >> 16) * SHADING_TILE_SIZE + ivec2(gl_LocalInvocationID.xy);
        if (is_in_picture(pixel))
            shade_pixel(pixel, set);
    }
}
