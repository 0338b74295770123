// Places the vertices, for the depth prepass and for shading.
#include "frame.glsl"

layout(location = POSITION_ATTRIBUTE) in vec3 mesh_position;
layout(location = TRANSFORM_ATTRIBUTE) in mat3x4 origin_from_mesh; // its columns hold the rows

// The passes must agree on depth to the bit.
invariant gl_Position;

#if defined(SHADED) || defined(CUT_OUT)
layout(location = UV_ATTRIBUTE) in vec2 mesh_uv;
layout(location = LOOK_ATTRIBUTE) in uint instance_look;
out vec2 uv;
flat out uint look_index;
#endif

#ifdef SHADED
layout(location = NORMAL_ATTRIBUTE) in vec3 mesh_normal;
out vec3 position_m;
centroid out vec3 vertex_normal;

// The inverse transpose, up to a positive factor.
vec3 turn_normal(vec3 normal)
{
    vec3 x = origin_from_mesh[0].xyz, y = origin_from_mesh[1].xyz, z = origin_from_mesh[2].xyz;
    float scale = inversesqrt(dot(x, x) + dot(y, y) + dot(z, z));
    mat3 cofactors =
        mat3(cross(y * scale, z * scale), cross(z * scale, x * scale), cross(x * scale, y * scale));
    vec3 turned = normal * cofactors;
    float mirror = dot(x, cofactors[0]) < 0.0 ? -1.0 : 1.0;
    return turned * (mirror * inversesqrt(max(dot(turned, turned), 1e-36)));
}
#endif

void main()
{
    vec3 from_eye_m = vec4(mesh_position, 1.0) * origin_from_mesh - frame.eye_m;
    vec3 view = view_from_world(from_eye_m);
    // Depth is near / z: with floats, its relative precision is the same at every distance.
    gl_Position =
        vec4(view.xy * (2.0 * frame.focal_px / vec2(picture_size())), frame.near_m, view.z);
#if defined(SHADED) || defined(CUT_OUT)
    uv = mesh_uv;
    look_index = instance_look;
#endif
#ifdef SHADED
    position_m = from_eye_m;
    vertex_normal = turn_normal(mesh_normal);
#endif
}
