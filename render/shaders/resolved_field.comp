// The field whose zero is the surface of resolved drops. A node has the outward normal, which is
// the shorter the less sure it is, and its depth in the water. The FIRST field comes from the
// nodes' shares of water, and each further one is smoothed along an axis.
// Variants: FIRST
#include "resolved_grid.glsl"

layout(local_size_x = TILE_SIZE, local_size_y = TILE_SIZE) in;

layout(binding = TARGET_IMAGE, rgba16f) writeonly uniform image3D target;

#ifdef FIRST

layout(binding = SOURCE_UNIT) uniform usamplerBuffer shares;

// In voxels: the standard deviation of a particle's spline and the stencil together.
const float SPREAD = 0.866;

// The inverse of the normal distribution, within 1% up to 1.5 (Tukey's lambda distribution).
float deviations_at(float share)
{
    share = clamp(share, 1e-3, 1.0 - 1e-3);
    return 4.91 * (pow(share, 0.14) - pow(1.0 - share, 0.14));
}

vec4 value_at(ivec3 node)
{
    float full = 0.0, curving = 0.0;
    vec3 rise = vec3(0.0);
    for (int i = 0; i < 27; i++) {
        ivec3 side = ivec3(i % 3, i / 3 % 3, i / 9) - 1, other = over_floor(node + side);
        int slot = slot_of(other);
        vec3 is_aside = vec3(abs(side)), weights = 0.5 - 0.25 * is_aside;
        float share = float(texelFetch(shares, share_index(max(slot, 0), other)).x) / FULL_SHARE;
        share *= slot < 0 ? 0.0 : weights.x * weights.y * weights.z;
        full += share;
        rise += 2.0 * share * vec3(side);
        curving += share * dot(8.0 * is_aside - 4.0, vec3(1.0));
    }
    rise.y *= stands_on_floor() && node.y == 0 ? 2.0 : 1.0;

    // Blurring shrinks what is convex or thin, and the Laplacian undoes that.
    float deviations = deviations_at(full), slope = 0.399 * exp(-0.5 * deviations * deviations);
    float depth = SPREAD / 1.5 * (deviations - 0.5 * SPREAD * SPREAD * curving / max(slope, 0.1));
    float away = abs(deviations);
    return vec4(-2.5 * rise * (1.0 - smoothstep(0.8, 1.3, away)),
                mix(depth, sign(deviations) * FARTHEST_DEPTH, smoothstep(1.3, 1.6, away)));
}

#else

layout(binding = FIELD_UNIT) uniform sampler3D field;

layout(location = ARGUMENT_LOCATION) uniform int axis;
layout(location = SECOND_ARGUMENT_LOCATION) uniform float spread; // in voxels

const int TAPS = BRICK_SIDE / 2;

// In voxels. Only nodes within the first of the surface have a say, and none that is farther than
// the second comes nearer than that less the third.
const float BAND = 2.5, NEAR_DEPTH = 1.2, MOST_SHIFT = 0.3;

vec4 node_at(int slot, ivec3 node)
{
    vec4 value = texelFetch(field, atlas_texel(slot, node), 0);
    return slot < 0 ? EMPTY_NODE : value;
}

// 1 where the radius of curvature is under 2.5 voxels and 0 where it is over 4. So tight a surface
// is smooth as it is. The other side of a sheet does not count.
float tightness(ivec3 node, vec3 normal)
{
    vec2 sum = vec2(0.0, 1e-3);
    for (int i = 0; i < (normal == vec3(0.0) ? 0 : 6); i++) {
        ivec3 other = node + ivec3(equal(ivec3(i >> 1), ivec3(0, 1, 2))) * (4 * (i & 1) - 2);
        vec3 facing = node_at(slot_of(other), other).xyz;
        float size = length(facing), along = dot(facing, normal);
        sum += along > -0.5 * size ? vec2(size - along, size) : vec2(0.0);
    }
    return smoothstep(0.08, 0.2, sum.x / sum.y);
}

// Neighbours that face the same way average their normals, and each says how deep this node would
// lie if the surface between them were an arc. So spheres keep their size, sheets their two sides
// and necks their creases, none of which a plain blur would leave.
vec4 value_at(ivec3 node)
{
    ivec3 way = ivec3(equal(ivec3(axis), ivec3(0, 1, 2)));
    int place = (node.x * way.x + node.y * way.y + node.z * way.z) & (BRICK_SIDE - 1);
    int slot = slot_of(node), next_slot = slot_of(node + way * (place < TAPS ? -TAPS : TAPS));
    vec4 own = node_at(slot, node);
    vec3 normal = own.xyz / max(length(own.xyz), 1e-6), normals = vec3(0.0);
    float sureness = smoothstep(0.02, 0.15, length(own.xyz));

    // Taps to one side only would tilt the normals at the floor.
    int taps = axis == 1 && stands_on_floor() ? min(node.y, TAPS) : TAPS;
    float nearness = 0.0, weights = 0.002, depths = weights * own.w, offsets = 0.0;
    for (int i = -taps; i <= taps; i++) {
        vec4 other = node_at(uint(place + i) < uint(BRICK_SIDE) ? slot : next_slot, node + i * way);
        float size = max(length(other.xyz), 1e-6), offset = float(i);
        float near = exp(-0.5 * offset * offset / (spread * spread)),
              alike = mix(1.0, smoothstep(0.2, 0.8, dot(normal, other.xyz) / size), sureness),
              band = max(1.0 - other.w * other.w / (BAND * BAND), 0.0);
        float weight = near * alike * band * band;
        nearness += near;
        // Normals heed the band only once in a round, or they would lean towards the axes.
        normals += other.xyz * (axis == 0 ? weight / max(size, 0.15) : near * alike);
        weights += weight * size;
        depths += weight * (size * other.w + 0.5 * offset * dot(other.xyz, vec3(way)));
        offsets += weight * size * offset;
    }
    float lean =
        dot(mix(normals / max(length(normals), 0.5 * weights), normal, sureness), vec3(way));
    float depth = (depths + 0.5 * lean * offsets) / weights, side = own.w < 0.0 ? -1.0 : 1.0;
    depth = side * clamp(side * depth, min(abs(own.w), NEAR_DEPTH) - MOST_SHIFT, FARTHEST_DEPTH);
    return mix(vec4(normals / nearness, depth), own,
               sureness * tightness(node, sign(sureness) * normal));
}

#endif

void main()
{
    ivec3 texel = ivec3(gl_GlobalInvocationID), place = texel / BRICK_TEXELS, size = grid_bricks();
    int slot = (place.z * ATLAS_BRICKS + place.y) * ATLAS_BRICKS + place.x;
    if (slot >= resolved.brick_count)
        return;
    int brick = int(texelFetch(brick_table, size.x * size.y * size.z + slot).x);
    ivec3 node =
        ivec3(brick % size.x, brick / size.x % size.y, brick / (size.x * size.y)) * BRICK_SIDE +
        texel % BRICK_TEXELS;
    imageStore(target, texel, slot_of(node) < 0 ? EMPTY_NODE : value_at(node));
}
