// Which samples a triangle covers, and how deep. Edges are planes through the eye (Olano and Greer
// 1997), so nothing is clipped. Products of floats are exact in doubles, so two triangles find
// opposite values on the edge that they share, and no sample falls between them.
#include "samples.glsl"

layout(binding = VERTICES_UNIT) uniform samplerBuffer vertices;
layout(binding = TRIANGLES_UNIT) uniform usamplerBuffer triangles;

layout(std430, binding = SHOWN_BINDING) readonly restrict buffer Shown
{
    ShownMesh shown[];
};

struct Facet {
    dmat3 edges;  // see shares_at
    double per_volume; // from the sum of the shares to the depth, near / z
    ivec4 pixels; // the first and the last that it may touch
    float area_px; // at most
    uint number, look;
    mat3x2 uvs;
};

void include_point(inout vec4 bounds, dvec3 point)
{
    vec2 place = clamp(vec2(point.xy) / float(point.z), -1e8, 1e8);
    bounds = vec4(min(bounds.xy, place), max(bounds.zw, place));
}

// Of what lies beyond the near plane.
vec4 bounds_of(dmat3 corners)
{
    vec4 bounds = vec4(vec2(1e9), vec2(-1e9));
    for (int i = 0; i < 3; i++) {
        dvec3 from = corners[i], to = corners[(i + 1) % 3];
        bool is_beyond = from.z >= frame.near_m;
        if (is_beyond)
            include_point(bounds, from);
        if (is_beyond != (to.z >= frame.near_m))
            include_point(bounds, from + (to - from) * ((frame.near_m - from.z) / (to.z - from.z)));
    }
    return bounds + vec4(-0.01, -0.01, 0.01, 0.01);
}

// Its x and y are in pixels, times z. A corner must come out the same for each of its triangles.
vec3 corner_of(vec3 position, mat3x4 rows)
{
    precise vec3 offset_m = vec4(position, 1.0) * rows - frame.eye_m;
    precise vec3 view = offset_m * mat3(frame.right, frame.down, frame.forward);
    precise vec3 corner = vec3(view.xy * frame.focal_px + view.z * frame.center_px, view.z);
    return corner;
}

// False if it cannot show.
bool find_facet(uint index, uint triangle, out Facet facet)
{
    ShownMesh mesh = shown[index];
    uvec3 numbers = texelFetch(triangles, int(mesh.first_triangle + triangle)).xyz;
    mat3x4 rows = mat3x4(mesh.origin_from_mesh[0], mesh.origin_from_mesh[1], mesh.origin_from_mesh[2]);
    dmat3 corners;
    for (int i = 0; i < 3; i++) {
        int texel = int(mesh.first_vertex + numbers[i]) * VERTEX_TEXELS;
        corners[i] = corner_of(texelFetch(vertices, texel).xyz, rows);
        facet.uvs[i] = texelFetch(vertices, texel + 1).zw;
    }
    facet.number = mesh.first_number + triangle;
    facet.look = mesh.look;
    facet.edges = dmat3(cross(corners[1], corners[2]), cross(corners[2], corners[0]), cross(corners[0], corners[1]));
    double volume = dot(facet.edges[0], corners[0]);
    vec4 bounds = bounds_of(corners);
    vec2 size = vec2(picture_size());
    facet.pixels = ivec4(clamp(bounds.xy, vec2(0.0), size), clamp(bounds.zw + 1.0, vec2(0.0), size)) - ivec4(0, 0, 1, 1);
    vec3 depths_m = vec3(corners[0].z, corners[1].z, corners[2].z);
    facet.area_px = -largest(-depths_m) >= frame.near_m ? 0.5 * abs(float(volume)) / (depths_m.x * depths_m.y * depths_m.z) : 1e30;
    facet.edges *= sign(volume);
    facet.per_volume = frame.near_m / abs(volume);
    return volume != 0.0 && all(lessThanEqual(facet.pixels.xy, facet.pixels.zw));
}

// In proportion to the corners' shares of a place; one is negative if that lies outside.
dvec3 shares_at(Facet facet, vec2 place)
{
    precise dvec3 shares = dvec3(place, 1.0) * facet.edges;
    return shares;
}

// Zero where it does not show.
float depth_at(Facet facet, vec2 place)
{
    dvec3 shares = shares_at(facet, place);
    precise float depth = float((shares.x + shares.y + shares.z) * facet.per_volume);
    return all(greaterThanEqual(shares, dvec3(0.0))) && depth <= 1.0 ? depth : 0.0;
}

vec2 uv_at(Facet facet, vec2 place)
{
    dvec3 shares = shares_at(facet, place);
    return facet.uvs * (vec3(shares) / float(shares.x + shares.y + shares.z));
}

// The first and last column that it may touch between two heights.
ivec2 columns_between(Facet facet, float top, float bottom)
{
    vec2 span = vec2(facet.pixels.xz);
    for (int i = 0; i < 3; i++) {
        dvec3 edge = facet.edges[i];
        float rest = float(edge.y * (edge.y > 0.0 ? bottom : top) + edge.z), slope = float(edge.x);
        if (slope > 0.0)
            span.x = max(span.x, -rest / slope - 1.1);
        else if (slope < 0.0)
            span.y = min(span.y, -rest / slope + 0.1);
    }
    return ivec2(clamp(span, -1.0, float(frame.width)));
}
