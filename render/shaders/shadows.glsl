// The share of a light that reaches a place. In the air a place has a normal of zero, and takes one
// sample. `noise` is in [0, 1).
#include "lights.glsl"
#include "noise.glsl"

layout(binding = CASCADES_UNIT) uniform sampler2DArray cascade_maps;
layout(binding = LAMP_SHADOWS_UNIT) uniform samplerCubeArrayShadow lamp_maps;

// What moves has maps of its own, which lie as those do.
layout(binding = MOVING_CASCADES_UNIT) uniform sampler2DArray moving_cascade_maps;
layout(binding = MOVING_LAMP_SHADOWS_UNIT) uniform samplerCubeArrayShadow moving_lamp_maps;

// A Poisson disc, by Mitchell's best candidates, so that its first points are one too.
const vec2 DISC[16] =
    vec2[](vec2(0.006, -0.048), vec2(-0.158, 0.717), vec2(-0.732, 0.096), vec2(0.712, -0.254),
           vec2(0.549, 0.488), vec2(-0.266, -0.705), vec2(0.320, -0.660), vec2(-0.610, 0.614),
           vec2(-0.754, -0.411), vec2(-0.329, 0.271), vec2(0.407, 0.069), vec2(0.135, 0.400),
           vec2(-0.347, -0.261), vec2(0.269, 0.846), vec2(0.865, 0.177), vec2(-0.017, -0.429));

// In texels. A place is lifted off its surface by the first.
const float LIFT = 1.3, NARROWEST_FILTER = 0.8, WIDEST_FILTER = 40.0;

// Of a cascade's side, how far towards the sun things are looked for to soften a shadow.
const float FARTHEST_CASTER = 1.0;

const float STEEPEST_SLOPE = 6.0, CLOUD_EDGE = 0.12, UNDER_CLOUD = 0.05;

mat2 turned_by(float noise)
{
    vec2 way = vec2(cos(2.0 * PI * noise), sin(2.0 * PI * noise));
    return mat2(way, -way.y, way.x);
}

// A simplified mesh lies off the one that cast the shadow.
float mesh_error_m(vec3 position_m)
{
    return setup.shadows.mesh_error * length(position_m) / frame.focal_px;
}

// The first cascade that holds a place, or -1. The noise feathers the step to the next.
int find_cascade(int set, vec3 point_m, vec3 normal, float lift_m, float noise, out vec3 place)
{
    int count = setup.shadows.cascade_count;
    for (int i = frame.is_side_view != 0u ? count - 1 : 0; i < count; i++) {
        Cascade cascade = setup.shadows.cascades[set * MAX_CASCADES + i];
        place = vec4(point_m + normal * (lift_m + LIFT * cascade.texel_m), 1.0) *
                mat3x4(cascade.rows[0], cascade.rows[1], cascade.rows[2]);
        bool is_last = i + 1 == count;
        if (largest(abs(place.xyy - 0.5)) < (is_last ? 0.5 : 0.47 - 0.05 * noise) &&
            (is_last || abs(place.z - 0.5) < 0.5)) {
            place.z = max(place.z, 1e-6);
            return i;
        }
    }
    return -1;
}

// Whether something that moves may lie within reach of a place.
bool nears_movers(vec2 place, float layer, float reach)
{
    vec4 area = setup.shadows.moving_areas[int(layer)];
    return all(greaterThan(vec4(place - area.xy, area.zw - place), vec4(-reach)));
}

// Of the four texels round a place, how far each lies before the plane that has this slope there.
vec4 heights_over(vec3 place, float layer, vec2 slope, bool has_movers, out vec4 weights)
{
    float side = float(textureSize(cascade_maps, 0).x);
    vec2 texel = place.xy * side - 0.5, corner = floor(texel), share = texel - corner;
    weights = vec4(1.0 - share.x, share.xx, 1.0 - share.x) * vec4(share.yy, 1.0 - share.yy);
    vec4 planes =
        place.z +
        ((vec4(0, 1, 1, 0) - share.x) * slope.x + (vec4(1, 1, 0, 0) - share.y) * slope.y) / side;
    vec3 between = vec3((corner + 1.0) / side, layer);
    vec4 depths = textureGather(cascade_maps, between);
#ifdef HAS_MOVING_SHADOWS
    if (has_movers)
        depths = max(depths, textureGather(moving_cascade_maps, between));
#endif
    return depths - max(planes, 0.0);
}

// Percentage-closer soft shadows (Fernando 2005): a search for casters, whose distance sets the
// width of a filter. Only a place at a shadow's edge needs that.
float soft_shadow(Cascade cascade, vec3 place, float layer, vec3 normal, float sun_radius,
                  float noise)
{
    vec3 facing =
        normal * mat3(cascade.rows[0].xyz * cascade.side_m, cascade.rows[1].xyz * cascade.side_m,
                      cascade.rows[2].xyz * cascade.depth_m);
    vec2 slope =
        -facing.xy / max(facing.z, 1.0 / STEEPEST_SLOPE) * (cascade.side_m / cascade.depth_m);
    float texel = cascade.texel_m / cascade.side_m;
    float reach = clamp(sun_radius * FARTHEST_CASTER, 1.5 * texel, WIDEST_FILTER * texel);
    bool has_movers = nears_movers(place.xy, layer, 1.1 * reach + texel);
    mat2 turn = turned_by(noise);
    vec4 weights;
    vec3 casters = vec3(0.0); // their count, their heights, and the count of texels
    for (int i = 0; i < rolled(9); i++) {
        vec2 offset = turn * DISC[i] * reach;
        vec4 heights = heights_over(place + vec3(offset, dot(offset, slope)), layer, slope,
                                    has_movers, weights);
        casters +=
            vec3(dot(step(1e-7, heights), vec4(1.0)), dot(max(heights, 0.0), vec4(1.0)), 4.0);
    }
    if (casters.x == 0.0 || casters.x == casters.z)
        return float(casters.x == 0.0);
    float radius = clamp(sun_radius * casters.y / casters.x * cascade.depth_m / cascade.side_m,
                         NARROWEST_FILTER * texel, reach),
          lit = 0.0;
    for (int i = 0; i < rolled(16); i++) {
        vec2 offset = turn * DISC[i] * (1.1 * radius);
        vec4 heights = heights_over(place + vec3(offset, dot(offset, slope)), layer, slope,
                                    has_movers, weights);
        lit += dot(step(heights, vec4(1e-7)), weights);
    }
    return lit / 16.0;
}

float cloud_shadow(Light sun, vec3 point_m)
{
#ifdef HAS_SCREEN_CLOUDS
    vec2 place = (point_m.xz - sun.direction.xz * (point_m.y / min(sun.direction.y, -0.05))) *
                     setup.shadows.clouds_per_m -
                 setup.shadows.cloud_shift + vec2(4.0, 9.0);
    float noise = smooth_noise(place) +
                  0.45 * smooth_noise(mat2(1.6, 1.2, -1.2, 1.6) * place + 31.0) +
                  0.2 * smooth_noise(4.3 * place.yx + 17.0);
    return mix(UNDER_CLOUD, 1.0,
               smoothstep(-CLOUD_EDGE, CLOUD_EDGE, noise - setup.shadows.cloud_threshold));
#else
    return 1.0;
#endif
}

float sun_shadow(Light sun, vec3 position_m, vec3 normal, float noise)
{
    vec3 point_m = position_m + frame.eye_m;
    float share = cloud_shadow(sun, point_m);
#ifdef HAS_SUN_SHADOWS
    vec3 place;
    int set = int(sun.shadows),
        index = set < 0
                    ? -1
                    : find_cascade(set, point_m, normal, mesh_error_m(position_m), noise, place);
    if (index >= 0) {
        float layer = float(set * setup.shadows.cascade_count + index);
#ifdef SOFT_SHADOWS
        share *= soft_shadow(setup.shadows.cascades[set * MAX_CASCADES + index], place, layer,
                             normal, sun.radius, noise);
#else
        share *= step(textureLod(cascade_maps, vec3(place.xy, layer), 0.0).r, place.z);
#ifdef HAS_MOVING_SHADOWS
        if (nears_movers(place.xy, layer, 0.0))
            share *= step(textureLod(moving_cascade_maps, vec3(place.xy, layer), 0.0).r, place.z);
#endif
#endif
    }
#endif
    return share;
}

// With up to four samples, which lie in the surface's own plane so that it does not shade itself.
float lamp_shadow(Light light, vec3 position_m, vec3 normal, float noise, int taps)
{
#ifdef HAS_LAMP_SHADOWS
    if (light.shadows < 0.0)
        return 1.0;
    vec3 way_m = position_m - light.position_m;
    float texel_m = largest(abs(way_m)) * setup.shadows.lamp_texel, lit = 0.0;
    way_m += normal * (LIFT * texel_m + mesh_error_m(position_m));
    mat2x3 across =
        taps > 1 ? axes_across(normal) * turned_by(noise) * (1.6 * texel_m) : mat2x3(0.0);
    uint cube = uint(light.shadows);
    bool has_movers = (setup.shadows.moving_cubes[cube / 128u][cube / 32u % 4u] >> cube % 32u & 1u) != 0u;
    for (int i = 0; i < taps; i++) {
        vec3 tap_m = way_m + across * (vec2(i & 1, i >> 1) - 0.5) * (0.8 + 0.2 * float(i));
        float depth = 1.002 * light.near_m / max(largest(abs(tap_m)), 1e-9);
        float share = texture(lamp_maps, vec4(tap_m, light.shadows), depth);
#ifdef HAS_MOVING_SHADOWS
        if (has_movers)
            share = min(share, texture(moving_lamp_maps, vec4(tap_m, light.shadows), depth));
#endif
        lit += share;
    }
    return lit / float(taps);
#else
    return 1.0;
#endif
}
