// Shades, in each pixel, the triangle whose first sample is a given one, if it uses a given set of
// maps. So no two sets write the same pixel, and their dispatches need not wait for one another.
// Variants: MAPPED
#define SOFT_SHADOWS
#include "look.glsl"
#include "motion.glsl"
#include "parallax.glsl"
#include "shading.glsl"
#include "sheen.glsl"
#include "tile_lists.glsl"
#ifdef HAS_WATER
#include "wetting.glsl"
#endif

layout(local_size_x = SHADING_TILE_SIZE, local_size_y = SHADING_TILE_SIZE) in;

layout(location = ARGUMENT_LOCATION) uniform uvec2 set_and_units;
layout(location = FIRST_SAMPLE_LOCATION) uniform int first_sample;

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
vec3 mapped_normal(Hit hit, vec3 texel)
{
    vec3 normal = hit.vertex_normal;
    vec3 tangent =
        unit_or(hit.uv_gradients[0] - normal * dot(normal, hit.uv_gradients[0]), vec3(0.0));
    vec3 bitangent =
        unit_or(normal * dot(normal, hit.uv_gradients[1]) - hit.uv_gradients[1], vec3(0.0));
    return unit_or(mat3(tangent, bitangent, normal) * (texel * 2.0 - 1.0), normal);
}

#ifdef HAS_WATER

layout(location = FLOODS_LOCATION) uniform vec4 floods; // see relief.h
layout(binding = COATS_IMAGE, rgba32ui) restrict uniform uimage2D coats;

Coat triangle_coat = Coat(UP, UP, 0.0, 0.0, 0.0, 0.0, 0u);

Relief relief_at(Hit hit, float rank)
{
    if (!has_map(NORMAL_UNIT))
        return Relief(1.0, 0.0, 0.0);
    // In a groove the volume grows as the square of the share that is covered.
    vec4 roots = sqrt(floods);
    float flood = dot(roots - vec4(0.0, roots.xyz), clamp(4.0 * rank - vec4(0, 1, 2, 3), 0.0, 1.0));
    flood *= flood;
    float sides_per_m = sqrt(length(hit.uv_gradients[0]) * length(hit.uv_gradients[1]));
    vec2 texels = (abs(hit.uv_per_column) + abs(hit.uv_per_row)) * vec2(textureSize(normal_map, 0));
    bool is_in_metres = (set_and_units.y & FLOODS_IN_METRES) != 0u;
    return Relief(rank,
                  is_in_metres        ? flood
                  : sides_per_m > 0.0 ? flood / sides_per_m
                                      : 0.0,
                  smoothstep(1.0, 12.0, 0.5 * (texels.x + texels.y)));
}

// Of the pixel's two, that which was found at this depth.
Wetness wetness_on(Hit hit, ivec2 pixel)
{
    Wetness near = wetness_at(pixel, 0), far = wetness_at(pixel, SAMPLE_COUNT > 1 ? 1 : 0);
    vec2 gaps_m =
        abs(vec2(near.surface_depth_m, far.surface_depth_m) - dot(hit.position_m, frame.forward));
    if (gaps_m.y < gaps_m.x && far.surface_depth_m > 0.0)
        return far;
    return near;
}

#endif

Sheen triangle_sheen = Sheen(UP, 0.0, vec3(0.0), 0.0);

Sheen sheen_of(Surface surface, vec2 pixel)
{
    float n_dot_v = clamp(dot(surface.normal, surface.to_eye), 1e-3, 1.0),
          depth_m = dot(surface.position_m, frame.forward);
    Sheen sheen =
        Sheen(surface.normal, depth_m,
              specular_albedo(surface, n_dot_v) * (1.0 - surface.roughness * surface.roughness) *
                  screen_occlusion(pixel, depth_m),
              surface.roughness);
#ifdef HAS_WATER
    Coat coat = triangle_coat;
    // What the coat mirrors does not reach the surface under it.
    float mirrored =
        coat.cover * mirrored_share(coat, surface.to_eye, coat.roughness * coat.roughness);
    float share = mirrored * (1.0 - mirroring_share(coat));
    sheen.share *= 1.0 - mirrored;
    if (share > largest(sheen.share))
        sheen = Sheen(coat.normal, depth_m, vec3(share), coat.roughness);
#endif
    sheen.share *= step(sheen.roughness, ROUGHEST_SHEEN);
    return sheen;
}

// Triangles of one surface add up, and otherwise the one that shows most wins.
void keep_sheen(ivec2 pixel, float covered)
{
    Sheen kept = unpack_sheen(imageLoad(sheens, pixel)), sheen = triangle_sheen;
    sheen.share *= covered;
    if (dot(kept.normal, sheen.normal) > 0.9 &&
        abs(kept.depth_m - sheen.depth_m) < 0.02 * sheen.depth_m &&
        abs(kept.roughness - sheen.roughness) < 0.1)
        sheen.share += kept.share;
    if (largest(sheen.share) > largest(kept.share))
        imageStore(sheens, pixel, pack_sheen(sheen));
}

vec3 light_from(Hit hit, Rest rest, vec2 pixel)
{
    SurfaceLook look = looks[hit.look];
#if defined(MAPPED) && defined(HAS_PARALLAX)
    shift_by_relief(hit, look.height_m);
#endif
    vec3 base = look.base_color.rgb, emitted = look.emissive_cd_m2 / frame.white_cd_m2;
    vec2 finish = vec2(look.roughness, look.metallic);
    if (has_map(BASE_COLOR_UNIT))
        base *= look_up(base_color_map, hit);
    if (has_map(EMISSIVE_UNIT))
        emitted *= look_up(emissive_map, hit);
    if (look.is_baked != 0u)
        emitted *= pow(screen_occlusion(pixel, dot(hit.position_m, frame.forward)), 2.0);
    if (has_map(METALLIC_ROUGHNESS_UNIT))
        finish *= look_up(metallic_roughness_map, hit).gb;

    // The side comes from the plane, not the winding, which mirrors and careless files flip.
    float side = dot(hit.vertex_normal, hit.plane_normal) < 0.0 ? -1.0 : 1.0;
    Surface surface;
    surface.position_m = hit.position_m;
    surface.to_eye = normalize(-hit.position_m);
    surface.smooth_normal = side * hit.vertex_normal;
    surface.normal = surface.smooth_normal;
    vec4 bump = vec4(1.0);
    if (has_map(NORMAL_UNIT)) {
        bump = textureGrad(normal_map, hit.uv, hit.uv_per_column, hit.uv_per_row);
        surface.normal = side * mapped_normal(hit, bump.rgb);
    }
    surface.diffuse = base * (1.0 - finish.y);
    surface.specular = mix(vec3(0.04), base, finish.y);
    surface.roughness = clamp(finish.x, MIN_ROUGHNESS, 1.0);
    surface.gloss = 1.0;
#ifdef HAS_WATER
    triangle_coat = wet(surface, hit, rest, wetness_on(hit, ivec2(pixel)), look,
                        relief_at(hit, bump.a), finish.y);
#endif
#ifdef HAS_SCREEN_SHEEN
    triangle_sheen = sheen_of(surface, pixel);
#endif
    // A plant casts its shadow at rest, so it must look for it there.
    vec3 casting_m = hit.position_m;
#ifdef HAS_SCREEN_MOTION
    casting_m = rest.link == 0u ? rest.point_m - frame.eye_m : casting_m;
#endif
    return emitted + shade(surface, casting_m, pixel);
}

void shade_pixel(ivec2 pixel, uint set)
{
    uint number = texelFetch(sample_numbers, pixel, SAMPLE_COUNT > 1 ? first_sample : 0).r;
    if (!is_in_set(number, set))
        return;
    // The mean place of a triangle's samples lies inside it, as the pixel's centre may not.
    vec3 places = vec3(0.0);
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        if (texelFetch(sample_numbers, pixel, i).r != number)
            continue;
        if (i < first_sample)
            return;
        places += vec3(frame.sample_places[i].xy, 1.0);
    }
    vec2 place = vec2(pixel) + places.xy / places.z;
    int instance =
        instance_place(number, int(set_starts[set].instance), int(set_starts[set + 1u].instance));
    Hit hit = hit_triangle(instance_at(instance), number, place);
    vec4 light = weighted_sample(light_from(hit, rest_of(instance, number, hit), place));
    imageStore(shaded, pixel, imageLoad(shaded, pixel) + places.z * light);
#ifdef HAS_SCREEN_SHEEN
    keep_sheen(pixel, places.z / float(SAMPLE_COUNT));
#endif
#ifdef HAS_WATER
    triangle_coat.samples = uint(places.z);
    Coat coat = merge_coats(unpack_coat(imageLoad(coats, pixel)), triangle_coat);
    imageStore(coats, pixel, coat.cover > 0.002 ? pack_coat(coat) : uvec4(0u));
#endif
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
