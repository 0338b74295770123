// Goes through the particles of resolved drops. It finds their BOUNDS, or MARKS the bricks that
// they need, or shares their water out among the nodes. All is in integers, so their order does not
// matter.
// Variants: BOUNDS MARKS
#include "resolved_grid.glsl"
#include "resolved_layout.h"

layout(local_size_x = TILE_SIZE, local_size_y = TILE_SIZE) in;

layout(binding = MOTES_UNIT) uniform usamplerBuffer motes; // two texels each

layout(std430, binding = RESOLVED_SUMS_BINDING) restrict buffer Sums
{
#ifdef BOUNDS
    MoteBounds bounds;
#else
    uint sums[];
#endif
};

#if defined(BOUNDS)

// In voxels. Farther particles are left out, and so are those that are not numbers.
const float FARTHEST_MOTE = 1e6;

vec3 low = vec3(FARTHEST_MOTE), high = -low;

void take(vec3 point)
{
    bool counts = all(lessThan(abs(point), vec3(FARTHEST_MOTE)));
    low = counts ? min(low, point) : low;
    high = counts ? max(high, point) : high;
}

#elif defined(MARKS)

void take(vec3 point)
{
    for (int i = 0; i < 8; i++) {
        vec3 corner = 2.0 * vec3(i & 1, i >> 1 & 1, i >> 2) - 1.0;
        ivec3 node = ivec3(max(round(point + corner * MOTE_REACH), 0.0));
        if (is_in_grid(node))
            sums[brick_of(node)] = 1u;
    }
}

#else

// With a quadratic B-spline.
void take(vec3 point)
{
    vec3 middle = round(point), offset = point - middle;
    for (int i = 0; i < 27; i++) {
        ivec3 side = ivec3(i % 3, i / 3 % 3, i / 9) - 1, node = over_floor(ivec3(middle) + side);
        vec3 toward = 0.5 + vec3(side) * offset,
             weights = mix(0.5 * toward * toward, 0.75 - offset * offset, equal(side, ivec3(0)));
        float share = weights.x * weights.y * weights.z * resolved.mote_voxels;
        int slot = slot_of(node);
        if (slot >= 0)
            atomicAdd(sums[share_index(slot, node)], uint(share * FULL_SHARE + 0.5));
    }
}

#endif

void main()
{
    uvec2 threads = gl_NumWorkGroups.xy * gl_WorkGroupSize.xy;
    uint count = texelFetch(motes, 0).x;
    for (uint i = gl_GlobalInvocationID.y * threads.x + gl_GlobalInvocationID.x; i < count;
         i += threads.x * threads.y) {
        vec3 place_m =
            uintBitsToFloat(texelFetch(motes, RESOLVED_HEADER_BYTES / 16 + 2 * int(i)).xyz);
        vec3 point = place_m * grid_axes() / resolved.voxel_m + resolved.origin;
        // One that is ahead of its time may have gone a little through the floor.
        point.y = resolved.has_floor != 0u ? max(point.y, resolved.origin.y) : point.y;
        take(point);
    }
#ifdef BOUNDS
    for (int i = 0; i < 3 && low.x <= high.x; i++) {
        atomicMin(bounds.low[i], int(floor(low[i])));
        atomicMax(bounds.high[i], int(ceil(high[i])));
    }
#endif
}
