// Shades the fragments that the depth prepass left in front.
#include "look.glsl"
#include "shading.glsl"

layout(early_fragment_tests) in;

in vec3 position_m;
centroid in vec3 vertex_normal;
layout(location = 0) out vec4 color;

// Below this a highlight of a point light is too small for a pixel to catch.
const float MIN_ROUGHNESS = 0.06;

vec3 unit_or(vec3 vector, vec3 fallback)
{
    float size = largest(abs(vector));
    return size > 1e-30 ? normalize(vector / size) : fallback;
}

// Tangents come from screen derivatives (Schueler 2013), so meshes need none. Red points to rising
// u, and green to falling v.
vec3 bend_by_map(vec3 normal, vec3 step_x, vec3 step_y)
{
    vec3 across_x = cross(step_y, normal), across_y = cross(normal, step_x);
    vec2 uv_x = dFdx(uv), uv_y = dFdy(uv);
    float turn = dot(step_x, across_x) < 0.0 ? -1.0 : 1.0;
    vec3 tangent = unit_or(across_x * uv_x.x + across_y * uv_y.x, vec3(0.0)) * turn;
    vec3 bitangent = unit_or(across_x * uv_x.y + across_y * uv_y.y, vec3(0.0)) * -turn;
    vec3 bent = texture(normal_map, uv).xyz * 2.0 - 1.0;
    return unit_or(mat3(tangent, bitangent, normal) * bent, normal);
}

// The side comes from the triangle's plane, not its winding, which mirrors and careless files flip.
vec3 visible_normal(SurfaceLook look, vec3 to_eye)
{
    vec3 step_x = dFdx(position_m), step_y = dFdy(position_m);
    vec3 facing = unit_or(cross(step_x, step_y), to_eye);
    facing *= dot(facing, to_eye) < 0.0 ? -1.0 : 1.0;
    vec3 normal = unit_or(vertex_normal, facing);
    float side = dot(normal, facing) < 0.0 ? -1.0 : 1.0;
    if (has_map(look, NORMAL_UNIT))
        normal = bend_by_map(normal, step_x, step_y);
    return normal * side;
}

void main()
{
    SurfaceLook look = looks[look_index];
    vec3 base = base_color(look).rgb;
    vec2 finish = vec2(look.roughness, look.metallic);
    if (has_map(look, METALLIC_ROUGHNESS_UNIT))
        finish *= texture(metallic_roughness_map, uv).gb;
    vec3 emitted = look.emissive_cd_m2 / frame.white_cd_m2;
    if (has_map(look, EMISSIVE_UNIT))
        emitted *= texture(emissive_map, uv).rgb;

    Surface surface;
    surface.position_m = position_m;
    surface.to_eye = normalize(-position_m);
    surface.normal = visible_normal(look, surface.to_eye);
    surface.diffuse = base * (1.0 - finish.y);
    surface.specular = mix(vec3(0.04), base, finish.y);
    surface.roughness = clamp(finish.x, MIN_ROUGHNESS, 1.0);
    color = vec4(clamp(emitted + shade(surface, gl_FragCoord.xy), 0.0, MAX_HALF), 1.0);
}
