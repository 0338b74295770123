// Where a point of a triangle rests, and where it is at another time: see motion.h.
#include "triangle.glsl"

layout(binding = RESTS_UNIT) uniform usamplerBuffer rests;   // RestingMesh
layout(binding = OTHERS_UNIT) uniform usamplerBuffer others; // PlacedMesh
layout(binding = INFLUENCES_UNIT) uniform usamplerBuffer influences;

// The corners' shares of a point that lies near them.
vec3 corner_shares(mat3 corners_m, vec3 position_m)
{
    vec3 edge_a = corners_m[1] - corners_m[0], edge_b = corners_m[2] - corners_m[0];
    vec3 twice_area = cross(edge_a, edge_b), normal = unit_or(twice_area, UP);
    vec2 shares = clamp((position_m - corners_m[0]) *
                            mat2x3(cross(edge_b, normal), cross(normal, edge_a)) /
                            max(dot(twice_area, normal), 1e-30),
                        -0.5, 1.5);
    return vec3(1.0 - shares.x - shares.y, shares);
}

// How a point moves by the other time. Then 1 if a link carries it, and otherwise 0.
vec4 shift_of(int place, uint number, vec3 position_m)
{
#ifdef HAS_SCREEN_MOTION
    PlacedMesh instance = instance_at(place);
    uvec4 words = texelFetch(rests, place * INSTANCE_TEXELS + 3);
    if (number != 0u && (words.x != 0u || words.z != instance.first_vertex)) {
        mat3 corners_m = triangle_corners(instance, number);
        return vec4((triangle_corners(instance_in(others, place), number) - corners_m) *
                        corner_shares(corners_m, position_m),
                    words.x != 0u);
    }
#endif
    return vec4(0.0);
}

struct Rest {
    vec3 point_m; // from the world's origin
    vec3 normal;  // of the side that shows
    mat3 turn;    // from rest to now
    uint link;
};

// Along the first edge, across that towards the third corner, and a normal.
mat3 triangle_axes(mat3 corners_m)
{
    vec3 along = unit_or(corners_m[1] - corners_m[0], vec3(1.0, 0.0, 0.0));
    vec3 normal = unit_or(cross(along, corners_m[2] - corners_m[0]), UP);
    return mat3(along, cross(normal, along), normal);
}

Rest rest_of(int place, uint number, Hit hit)
{
    Rest rest = Rest(hit.position_m + frame.eye_m, hit.plane_normal, mat3(1.0), 0u);
#ifdef HAS_SCREEN_MOTION
    PlacedMesh instance = instance_at(place);
    uvec4 words = texelFetch(rests, place * INSTANCE_TEXELS + 3);
    bool is_posed = words.z != instance.first_vertex;
    if (words.x == 0u && !is_posed)
        return rest;
    PlacedMesh resting = instance_in(rests, place);
    resting.first_number = instance.first_number;
    resting.first_triangle = instance.first_triangle;
    mat3 corners_m = triangle_corners(instance, number),
         resting_m = triangle_corners(resting, number);
    mat3 axes = triangle_axes(corners_m), resting_axes = triangle_axes(resting_m);
    bool is_mirrored = !is_posed && (determinant(mat3(placing_rows(instance))) < 0.0) !=
                                        (determinant(mat3(placing_rows(resting))) < 0.0);
    resting_axes[2] *= is_mirrored ? -1.0 : 1.0;
    rest.point_m = resting_m * corner_shares(corners_m, hit.position_m) + frame.eye_m;
    rest.turn = axes * transpose(resting_axes);
    rest.normal = hit.plane_normal * rest.turn;
    rest.link = words.x;
    if (words.x == SKINNED) {
        uint vertex = uint(corner_texels(resting, number).x / VERTEX_TEXELS) - words.z;
        rest.link = texelFetch(influences, int(words.y + vertex) * INFLUENCE_TEXELS).x;
    }
#endif
    return rest;
}

// What a pixel spans along each axis at rest.
vec3 resting_spans_m(Rest rest, Hit hit)
{
#ifdef HAS_SCREEN_MOTION
    return abs(hit.per_column_m * rest.turn) + abs(hit.per_row_m * rest.turn);
#else
    return abs(hit.per_column_m) + abs(hit.per_row_m);
#endif
}
