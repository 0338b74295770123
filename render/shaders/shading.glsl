// The light that a surface sends to the eye: glTF's metallic-roughness model.
#include "lights.glsl"
#include "sky.glsl"

layout(binding = LIGHT_TABLE_UNIT) uniform samplerBuffer light_table;

// As lights[index], which a software rasteriser reads several times more slowly.
Light light_at(uint index)
{
    vec4 rows[3];
    for (int i = 0; i < 3; i++)
        rows[i] = texelFetch(light_table, 3 * int(index) + i);
    return Light(rows[0].xyz, rows[0].w, rows[1].xyz, rows[1].w, rows[2].xyz, rows[2].w);
}

struct Surface {
    vec3 position_m, normal, to_eye;
    vec3 smooth_normal;     // without the normal map
    vec3 diffuse, specular; // reflectances; the specular one head-on
    float roughness;
    float gloss; // the share of the specular reflection that water leaves
};

// Below this a highlight of a point light is too small for a pixel to catch.
const float MIN_ROUGHNESS = 0.06;

// Bumps lie in the surface's own shadow once the light sets on it.
float lit_cosine(vec3 normal, vec3 smooth_normal, vec3 to_light)
{
    return max(min(dot(normal, to_light), 8.0 * dot(smooth_normal, to_light)), 0.0);
}

// Pi times the reflection of facets that mirror all light: GGX (Walter et al. 2007) with Hammon's
// (2017) fit to height-correlated Smith masking.
float facets(float alpha, float n_dot_h, float n_dot_l, float n_dot_v)
{
    float peak = alpha / (max(1.0 - n_dot_h * n_dot_h, 0.0) + n_dot_h * n_dot_h * alpha * alpha);
    return peak * peak * 0.5 / mix(2.0 * n_dot_l * n_dot_v, n_dot_l + n_dot_v, alpha);
}

// Luminance over the illuminance of a surface that faces the light, with Schlick's (1994) Fresnel
// term.
vec3 reflection(Surface surface, float n_dot_v, vec3 to_light)
{
    float n_dot_l = lit_cosine(surface.normal, surface.smooth_normal, to_light);
    vec3 halfway = to_light + surface.to_eye;
    halfway *= inversesqrt(max(dot(halfway, halfway), 1e-12));
    float mirrored = facets(surface.roughness * surface.roughness, dot(surface.normal, halfway),
                            n_dot_l, n_dot_v);
    float grazing = 1.0 - dot(halfway, to_light);
    grazing *= grazing * grazing * grazing * grazing;
    vec3 fresnel = mix(surface.specular, vec3(1.0), grazing);
    return mix(surface.diffuse, vec3(mirrored), fresnel * surface.gloss) * (n_dot_l / PI);
}

// The split sum, with Karis's (2014) fit to the specular albedo.
vec3 sky_reflection(Surface surface, float n_dot_v)
{
    vec4 fit =
        surface.roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    float edge = min(fit.x * fit.x, exp2(-9.28 * n_dot_v)) * fit.x + fit.y;
    vec3 albedo = max(surface.specular * (fit.z - 1.04 * edge) + (fit.w + 1.04 * edge), 0.0);

    float alpha = surface.roughness * surface.roughness;
    float mirrored_up = reflect(-surface.to_eye, surface.normal).y;
    vec3 diffuse_light = sky_diffuse(surface.normal.y);
    vec3 specular_light = mix(sky_luminance(mirrored_up, 0.01 + 2.0 * alpha), diffuse_light, alpha);
    return mix(surface.diffuse * diffuse_light, specular_light, albedo * surface.gloss);
}

vec3 shade(Surface surface, vec2 pixel)
{
    float n_dot_v = clamp(dot(surface.normal, surface.to_eye), 1e-3, 1.0);
    vec3 sum = sky_reflection(surface, n_dot_v);
    for (uint i = 0u; i < frame.sun_count; i++)
        sum += lights[i].strength * reflection(surface, n_dot_v, -lights[i].direction);
    LightList list = lights_near(pixel, dot(surface.position_m, frame.forward));
    for (uint item = 0u; item < list.count; item++) {
        Light light = light_at(light_index(list, item));
        vec3 to_light;
        float falloff = light_falloff(light, surface.position_m, to_light);
        if (falloff * dot(surface.normal, to_light) > 0.0)
            sum += light.strength * falloff * reflection(surface, n_dot_v, to_light);
    }
    return sum;
}
