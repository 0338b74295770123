// The depth, the object and the flow of what the middle of each pixel sees. The prepass's samples
// lie elsewhere, so they only name the triangles that its ray is tried against.
#include "export.glsl"
#include "motion.glsl"
#include "samples.glsl"
#include "standing.glsl"
#ifdef HAS_SCREEN_RESOLVED
#include "resolved_surface.glsl"
#endif

layout(binding = SOURCE_UNIT) uniform SAMPLES(usampler2D) sample_numbers;
layout(binding = OWNERS_UNIT) uniform usamplerBuffer owners; // by instance

layout(location = SECOND_ARGUMENT_LOCATION) uniform mat3x4 next_from_view; // rows

// A ray that is this far outside a triangle, in pixels, meets it: the rasteriser rounds corners.
const float SEAM_PX = 0.01;

struct Find {
    float inverse_depth; // zero for the sky
    uint object;
    float outside_px;
    int instance;
    uint number;
};

Find try_triangle(uint number, vec3 ray)
{
    if (number == 0u)
        return Find(0.0, 0u, 2.0 * SEAM_PX, 0, 0u);
    int place = instance_place(number, 0, frame.instance_count);
    mat3 corners_m = triangle_corners(instance_at(place), number);
    vec3 normal = cross(corners_m[1] - corners_m[0], corners_m[2] - corners_m[0]);
    float distance = dot(normal, corners_m[0]), outside_px = 0.0;
    vec3 depths_m = frame.forward * corners_m;
    for (int i = 0; i < 3; i++) {
        vec3 edge = view_from_world(cross(corners_m[i], corners_m[(i + 1) % 3] - corners_m[i]));
        outside_px = max(outside_px, -sign(distance) * dot(edge, ray) * frame.focal_px /
                                         max(length(edge.xy), 1e-30));
    }
    float depth_m = distance / dot(normal, world_from_view(ray));
    depth_m = depth_m > 0.0 ? clamp(depth_m, -largest(-depths_m), largest(depths_m))
                            : largest(depths_m);
    return Find(1.0 / max(depth_m, frame.near_m), texelFetch(owners, place).x,
                max(outside_px, SEAM_PX), place, number);
}

// The nearest that it meets. If it meets none, then the sky, or else the one that it just misses.
Find find_surface(Sightline line)
{
    Find best = Find(0.0, 0u, 1e30, 0, 0u);
    uint last = ~0u;
#ifdef HAS_SCREEN_WARP
    const int PIXELS = 4;
    ivec2 corner = ivec2(floor(pixel_from_view(line.ray) - 0.5));
#else
    const int PIXELS = 1;
    ivec2 corner = line.pixel;
#endif
    for (int i = 0; i < PIXELS * SAMPLE_COUNT; i++) {
        int neighbour = i / SAMPLE_COUNT;
        ivec2 pixel =
            clamp(corner + ivec2(neighbour & 1, neighbour >> 1), ivec2(0), picture_size() - 1);
        uint number = texelFetch(sample_numbers, pixel, i % SAMPLE_COUNT).x;
        if (number == last)
            continue;
        last = number;
        Find found = try_triangle(number, line.ray);
        if (found.outside_px < best.outside_px ||
            (found.outside_px == best.outside_px && found.inverse_depth > best.inverse_depth))
            best = found;
    }
#ifdef HAS_WATER
    Standing water = standing_at(line.pixel);
    if (water.depth_m > 0.0 && !water.is_open && best.object != 0u &&
        best.inverse_depth * texelFetch(standing_water, line.pixel, 0).z * BED_REACH > 1.0)
        best.inverse_depth =
            max(best.inverse_depth, world_from_view(line.ray).y / water.position_m.y);
#endif
#ifdef HAS_SCREEN_RESOLVED
    float per_m;
    Ray ray = ray_from_eye(line.ray, per_m);
    float way = way_to_surface(ray, way_to_floor(ray));
    if (way < NEVER && way > frame.near_m * per_m)
        best.inverse_depth = max(best.inverse_depth, per_m / way);
#endif
    return best;
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_on_sensor(pixel))
        return;
    Sightline line = sightline_of(pixel);
    Find found = find_surface(line);
    if (layer == LAYER_OBJECT) {
        export_words(pixel, uvec4(line.exists ? found.object : 0u), 1);
    } else if (layer == LAYER_DEPTH) {
        uint depth =
            found.inverse_depth > 0.0 ? floatBitsToUint(1.0 / found.inverse_depth) : INFINITY_BITS;
        export_words(pixel, uvec4(line.exists ? depth : NAN_BITS), 1);
    } else {
        vec3 position_m = world_from_view(line.ray) / max(found.inverse_depth, 1e-9);
        vec3 shift_m = view_from_world(shift_of(found.instance, found.number, position_m).xyz);
        vec3 next =
            vec4(line.ray + shift_m * found.inverse_depth, found.inverse_depth) * next_from_view;
        uvec2 flow = floatBitsToUint(sensor_from_view(next) - sensor_from_view(line.ray));
        export_words(pixel, line.exists && is_through_lens(next) ? flow.xyxy : uvec4(NAN_BITS), 2);
    }
}
