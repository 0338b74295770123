// Where a ray meets the surface of resolved drops, and how it goes on from there.
#include "resolved_grid.glsl"
#include "water_optics.glsl"

layout(binding = FIELD_UNIT) uniform sampler3D field; // see resolved_field.comp

const float NEVER = 1e30;

// In voxels. A ray that starts on the surface may seem to be on its wrong side for the last.
const float SHORTEST_STEP = 0.25, LONGEST_STEP = 2.0, STARTING_WAY = 1.5;

const int MOST_STEPS = 2048;

struct Ray {
    vec3 start, way;
    bool is_in_water;
};

// Whether any ray has come near the water.
bool has_come_near = false;

vec4 field_at(vec3 point, out bool is_empty)
{
    vec3 held = max(point, 0.0);
    ivec3 node = ivec3(held);
    int slot = slot_of(node);
    is_empty = slot < 0;
    vec3 texel = vec3(atlas_texel(slot, node)) + fract(held) + 0.5;
    vec4 value = textureLod(field, texel / vec3(textureSize(field, 0)), 0.0);
    // Down to the floor, the surface goes on as it leans.
    value.w += (held.y - point.y) * value.y / max(length(value.xyz), 0.05);
    return is_empty ? EMPTY_NODE : value;
}

// Outwards. It is a cubic B-spline in eight linear samples (Sigg and Hadwiger 2005), so that mirror
// images and caustics show no voxels.
vec3 water_normal(vec3 point)
{
    vec3 base = floor(point), t = point - base, u = 1.0 - t;
    vec3 first = u * u * u / 6.0, last = t * t * t / 6.0;
    vec3 low = first + 2.0 / 3.0 - t * t * (1.0 - 0.5 * t), high = 1.0 - low, sum = vec3(0.0);
    for (int i = 0; i < rolled(8); i++) {
        bvec3 is_high = bvec3(i & 1, i & 2, i & 4);
        vec3 weights = mix(low, high, is_high);
        bool is_empty;
        sum += weights.x * weights.y * weights.z *
               field_at(base + mix(-first / low, 1.0 + last / high, is_high), is_empty).xyz;
    }
    return dot(sum, sum) > 1e-12 ? normalize(sum) : UP;
}

float way_to_floor(Ray ray)
{
    float height = ray.start.y - resolved.origin.y;
    return resolved.has_floor != 0u && ray.way.y < -1e-9 && height > -1e-3
               ? max(height, 0.0) / -ray.way.y
               : NEVER;
}

// NEVER, unless that is less than `most`.
float way_to_surface(Ray ray, float most)
{
    vec3 is_rising = step(0.0, ray.way),
         per_voxel = (2.0 * is_rising - 1.0) / max(abs(ray.way), 1e-9);
    vec3 to_low = (vec3(0.0, -0.5, 0.0) - ray.start) * per_voxel,
         to_high = (vec3(grid_bricks() * BRICK_SIDE) - ray.start) * per_voxel;
    float entry = max(largest(min(to_low, to_high)), 0.0),
          end = min(-largest(-max(to_low, to_high)), most) - entry;
    vec3 start = ray.start + entry * ray.way;
    float way = 0.0, way_before = 0.0, room_before = 0.0, found = NEVER;
    int steps = end > 0.0 ? MOST_STEPS : 0;
    for (int i = 0; i < steps; i++) {
        vec3 point = start + way * ray.way;
        bool is_empty;
        float depth = field_at(point, is_empty).w, room = ray.is_in_water ? depth : -depth;
        has_come_near = has_come_near || depth > -0.5 * FARTHEST_DEPTH;
        if (room < 0.0 && (room_before > 0.0 || way > STARTING_WAY))
            found =
                entry + mix(way, way_before, room_before > 0.0 ? room / (room - room_before) : 0.0);
        if (found < NEVER || way >= end)
            break;
        vec3 walls = (floor(max(point, 0.0) / float(BRICK_SIDE)) + is_rising) * float(BRICK_SIDE);
        float stride =
            is_empty ? -largest((point - walls) * per_voxel) + 0.01 : min(0.8 * room, LONGEST_STEP);
        way_before = way;
        room_before = way > 0.0 || entry > 0.0 || room > 0.05 ? room : 0.0;
        way = min(way + max(stride, SHORTEST_STEP), end);
    }
    return found;
}

// The two rays that leave a point of the surface, by the laws of Snell and Fresnel.
struct Fork {
    Ray stronger, weaker;
    float share;  // of the stronger
    float cosine; // of the angle in the air
};

Fork fork_at(Ray ray, float way)
{
    vec3 point = ray.start + way * ray.way;
    vec3 facing = ray.is_in_water ? -water_normal(point) : water_normal(point);
    // At an outline, the smooth normal may face away a little.
    facing = normalize(facing - ray.way * max(dot(facing, ray.way) + 0.01, 0.0));
    float ratio = ray.is_in_water ? WATER_INDEX : 1.0 / WATER_INDEX, cosine = -dot(facing, ray.way);
    float reflected = reflectance(cosine, ratio);
    vec3 back = reflect(ray.way, facing), on = bend(ray.way, facing, ratio);
    bool turns_back = reflected > 0.5;
    return Fork(Ray(point, turns_back ? back : on, ray.is_in_water == turns_back),
                Ray(point, turns_back ? on : back, ray.is_in_water != turns_back),
                max(reflected, 1.0 - reflected),
                ray.is_in_water ? refracted_cosine(cosine, ratio) : cosine);
}

// `view_ray` is one metre deep. `per_m` is the ray's way for each metre of depth.
Ray ray_from_eye(vec3 view_ray, out float per_m)
{
    per_m = length(view_ray) / resolved.voxel_m;
    return Ray(resolved.eye, normalize(world_from_view(view_ray) * grid_axes()), false);
}
