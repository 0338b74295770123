// Lays resolved drops over the finished scenery, with their mirror images, shadows and caustics on
// the floor. It averages samples of its own, so nothing is left of the picture before.
#include "depth_range.glsl"
#include "lens.glsl"
#include "resolved_light.glsl"
#include "samples.glsl"

layout(local_size_x = SHADING_TILE_SIZE, local_size_y = SHADING_TILE_SIZE) in;

layout(binding = TARGET_IMAGE, rgba16f) restrict uniform image2D light;
layout(binding = DEPTH_IMAGE, rg32ui) restrict uniform uimage2D depth_ranges;
layout(binding = OUTLINES_IMAGE, rgba16f) writeonly uniform image2D outlines;

layout(location = ARGUMENT_LOCATION) uniform ivec2 first_pixel;

// Mirror images fade out between these roughnesses.
const vec2 BLURRING_ROUGHNESS = vec2(0.2, 0.5);

// The radius of blur up to which an outline counts as sharp.
const float SHARP_PX = 2.0;

// What the scenery has put in a pixel.
struct Backing {
    vec3 light;
    uvec2 range;
    bool is_floor;
    vec3 dry; // of the floor, as resolved_light.glsl would have it
};

// The picture has more detail than the floor's map, so only the change is taken from that.
vec3 changed(Backing backing, vec3 wet, float detail)
{
    return max(wet + (backing.light - backing.dry) * detail *
                         min((wet + 1e-6) / (backing.dry + 1e-6), 1.0),
               0.0);
}

// Alpha is the inverse depth of the water or, if negative, of its mirror image.
vec4 sample_at(ivec2 pixel, int index, Backing backing)
{
    float per_m;
    Ray ray = ray_from_eye(view_from_pixel(vec2(pixel) + even_point(index, vec2(0.5))), per_m);
    float to_floor = way_to_floor(ray), way = way_to_surface(ray, to_floor);
    float shown = way == NEVER || way < frame.near_m * per_m ? 0.0
                  : backing.is_floor                         ? 1.0
                                     : visible_share(backing.range, per_m / way);
    bool is_direct = shown > 0.0;
    Landing landing = landing_at(ray, backing.is_floor ? to_floor : NEVER);
    float blurring = smoothstep(BLURRING_ROUGHNESS.x, BLURRING_ROUGHNESS.y, landing.roughness),
          whole_way = way;
    if (!is_direct) {
        // A rough floor draws a mirror image out towards the eye.
        vec2 shift = vec2(dither_at(pixel) * smoothstep(0.12, 0.25, landing.roughness), 0.5);
        vec2 lean = disc_point(index, resolved.samples, shift) * float(resolved.samples > 1) *
                    (landing.roughness * landing.roughness);
        ray = Ray(landing.mirrored.start, reflect(ray.way, normalize(vec3(lean.x, 1.0, lean.y))),
                  false);
        way = way_to_surface(ray, landing.cover > 0.0 && blurring < 1.0 && ray.way.y > 0.0 ? NEVER
                                                                                           : 0.0);
        whole_way = to_floor + way;
    }
    vec3 seen = vec3(0.0);
    if (way < NEVER) {
        float bending = clamp(0.3 * whole_way / (frame.focal_px * resolved.radius), 1e-3, 0.5);
        ray.start += max(way - 0.5, 0.0) * ray.way;
        seen = light_along(Path(ray, vec3(1.0), is_direct ? 0.0 : spread_after(landing, 0.0), 0),
                           bending);
    }
    if (is_direct)
        return vec4(mix(backing.light, seen, shown), per_m / whole_way);
    vec3 lit = changed(backing, backing.dry + landing.matt - landing.dry_matt, 1.0);
    float mirrors = way < NEVER ? 1.0 - blurring : 0.0;
    lit = mix(lit, changed(backing, landing.matt + landing.mirroring * seen, blurring), mirrors);
    return vec4(mix(backing.light, lit, landing.cover), mirrors > 0.5 ? -per_m / whole_way : 0.0);
}

Backing backing_of(ivec2 pixel)
{
    Backing backing =
        Backing(imageLoad(light, pixel).rgb, imageLoad(depth_ranges, pixel).xy, false, vec3(0.0));
    float per_m;
    Ray ray = ray_from_eye(view_from_pixel(vec2(pixel) + 0.5), per_m);
    float way = per_m / max(nearest_inverse_depth(backing.range), 1e-9),
          to_floor = way_to_floor(ray);
    float tolerance = 0.5 + 2.0 * way * float(max(frame.upscaling, 1)) / frame.focal_px;
    backing.is_floor = to_floor < NEVER && abs((way - to_floor) * ray.way.y) < tolerance;
    Landing landing = landing_at(ray, to_floor);
    backing.dry = landing.dry_matt +
                  landing.mirroring * surroundings(landing.mirrored, spread_after(landing, 1e-3));
    return backing;
}

void main()
{
    ivec2 pixel = first_pixel + ivec2(gl_GlobalInvocationID.xy);
    if (!is_in_picture(pixel))
        return;
    Backing backing = backing_of(pixel);
    bool is_fine = length(resolved.eye - resolved.probe) < 0.5 * frame.focal_px;
    vec4 water = vec4(0.0), rest = vec4(0.0);
    float nearest = 0.0, mirrored = 0.0, covered = 0.0;
    for (int i = 0; i < resolved.samples; i++) {
        vec4 seen = sample_at(pixel, i, backing);
        water += weighted_sample(seen.rgb) * float(seen.a > 0.0);
        rest += weighted_sample(seen.rgb) * float(seen.a <= 0.0);
        nearest = max(nearest, seen.a);
        mirrored = max(mirrored, -seen.a);
        covered += float(seen.a > 0.0) / float(resolved.samples);
        if (is_fine && !has_come_near)
            break;
    }

    // A pixel has one blur, so on a sharp outline it is left to what lies behind.
    bool is_outline = frame.plane_count > 0 && water.a > 0.0 && rest.a > 0.0 &&
                      abs(blur_radius_px(nearest)) < SHARP_PX;
    vec4 sum = is_outline ? rest : rest + water;
    imageStore(light, pixel, vec4(min(sum.rgb / sum.a, MAX_HALF), 1.0));
    imageStore(outlines, pixel,
               is_outline ? vec4(min(water.rgb / water.a, MAX_HALF), covered) : vec4(0.0));

    // A mirror image is in focus where the drop is, and not where the floor is.
    float behind = farthest_inverse_depth(backing.range);
    if (nearest > 0.0 && !is_outline)
        backing.range = pack_depth_range(
            max(nearest, backing.is_floor ? 0.0 : nearest_inverse_depth(backing.range)),
            covered > 0.99 ? nearest : min(behind, nearest), 1.0 - covered, false);
    else if (mirrored > 0.0 && frame.blur_px_m > 0.0)
        backing.range = pack_depth_range(mirrored, mirrored, 0.0, false);
    imageStore(depth_ranges, pixel, uvec4(backing.range, 0u, 0u));
}
