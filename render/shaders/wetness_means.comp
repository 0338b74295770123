// For each way that a surface may look, how wet such surfaces are where rain reaches them.
#include "ground.glsl"

layout(local_size_x = WITNESSES) in;

// Weighted shares, the weight, and a count.
shared vec4 testimonies[WITNESSES];

layout(binding = WITNESSES_UNIT) uniform isamplerBuffer witnesses; // cells, or -1

layout(std430, binding = MEANS_BINDING) writeonly restrict buffer Means
{
    vec2 mean_shares[];
};

// Those that look up are the topmost. Others count by their own wetness, which leaves out hidden
// faces, unless few are wet at all. A pond says nothing of the rain.
const float FEW = 0.2;

// A domain without ground, such as one round a window, tells nothing of the street. Level ground is
// then wet after this much rain, and a wall takes this share of it.
const float WETTING_M = 4e-4, WALL_SHARE = 0.15;

void main()
{
    int facing = int(gl_WorkGroupID.x), own = int(gl_LocalInvocationID.x);
    int cell = texelFetch(witnesses, facing * WITNESSES + own).x;
    uvec4 water = texelFetch(cells, max(cell, 0));
    bool counts = cell >= 0 && uintBitsToFloat(water.x) < DEEP_WATER_M;
    vec2 shares = unpackUnorm2x16(water.y);
    float weight = !counts ? 0.0 : facing == FACING_UP ? 1.0 : min(20.0 * shares.y, 1.0);
    testimonies[own] = vec4(weight * shares, weight, counts);
    barrier();
    if (own > 0)
        return;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < WITNESSES; i++)
        sum += testimonies[i];
    float weights = sum.z, count = sum.w;
    float caught_m = frame.rained_m * (facing / 2 != 1 ? WALL_SHARE : float(facing == FACING_UP));
    mean_shares[facing] = mix(min(vec2(1.0, 2.5) * caught_m / WETTING_M, 1.0),
                              sum.xy / max(weights, max(FEW * count, 1e-9)),
                              smoothstep(0.15, 0.4, frame.ground_share) * min(count, 1.0));
}
