// The sparse grid round resolved drops: bricks of nodes, which have slots in an atlas.
#include "frame.glsl"
#include "resolved_tables.h"

layout(std140, binding = RESOLVED_FRAME_BINDING) uniform ResolvedBlock
{
    ResolvedFrame resolved;
};

// For each brick of the grid its slot, counted from 1, or 0; and then for each slot its brick.
layout(binding = BRICKS_UNIT) uniform usamplerBuffer brick_table;

// In voxels: depths in the water and heights over it count only up to this.
const float FARTHEST_DEPTH = 3.0;

const vec4 EMPTY_NODE = vec4(0.0, 0.0, 0.0, -FARTHEST_DEPTH);

mat3 grid_axes()
{
    return mat3(resolved.x_axis, resolved.y_axis, resolved.z_axis);
}

vec3 position_from_grid(vec3 point)
{
    return grid_axes() * (point - resolved.eye) * resolved.voxel_m;
}

ivec3 grid_bricks()
{
    return ivec3(resolved.bricks_x, resolved.bricks_y, resolved.bricks_z);
}

bool is_in_grid(ivec3 node)
{
    return all(lessThan(uvec3(node), uvec3(grid_bricks() * BRICK_SIDE)));
}

int brick_of(ivec3 node)
{
    ivec3 brick = ivec3(uvec3(node) / uint(BRICK_SIDE));
    return (brick.z * resolved.bricks_y + brick.y) * resolved.bricks_x + brick.x;
}

// Negative where there is no brick.
int slot_of(ivec3 node)
{
    bool exists = is_in_grid(node);
    int slot = int(texelFetch(brick_table, exists ? brick_of(node) : 0).x) - 1;
    return exists ? slot : -1;
}

// Then the floor lies half a voxel under the lowest nodes.
bool stands_on_floor()
{
    return resolved.has_floor != 0u && resolved.origin.y > -1.0;
}

// The water goes on under the floor as its mirror image, so that it has no surface there.
ivec3 over_floor(ivec3 node)
{
    return ivec3(node.x, stands_on_floor() ? max(node.y, -1 - node.y) : node.y, node.z);
}

ivec3 atlas_texel(int slot, ivec3 node)
{
    const uint side = uint(ATLAS_BRICKS);
    uint place = uint(max(slot, 0));
    return ivec3(place % side, place / side % side, place / (side * side)) * BRICK_TEXELS +
           (node & (BRICK_SIDE - 1));
}

// Where a node has its share of water.
int share_index(int slot, ivec3 node)
{
    node &= BRICK_SIDE - 1;
    return slot * BRICK_NODES + (node.z * BRICK_SIDE + node.y) * BRICK_SIDE + node.x;
}

// Of those shares, that of a full voxel.
const float FULL_SHARE = 1048576.0;
