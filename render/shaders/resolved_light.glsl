// The light that comes back along a ray among resolved drops. A spread is the standard deviation of
// a bundle of rays, in radians.
#include "haze.glsl"
#include "resolved_lamps.glsl"
#include "resolved_surface.glsl"
#include "shading.glsl"

layout(binding = PROBE_UNIT) uniform samplerCube probe; // alpha is the inverse distance
layout(binding = FLOOR_UNIT) uniform sampler2DArray floor_map;
layout(binding = CAUSTICS_UNIT) uniform sampler2D caustics;

const uint GLINTING_LIGHTS = 16u;
const int WAITING_RAYS = 6, MOST_BOUNCES = 12;

// A ray that brings less than this share is not worth following.
const float FAINTEST_RAY = 0.002;

// A light is a disc with all its energy, however the spread widens it.
vec3 glints(Ray ray, float spread, float clear_way)
{
    vec3 sum = vec3(0.0);
    for (uint i = 0u; i < min(frame.light_count, GLINTING_LIGHTS); i++) {
        Beam beam = beam_at(i, ray.start);
        float chord = beam.radius * inversesqrt(1.0 + 0.75 * beam.radius * beam.radius);
        float radius = length(vec2(chord, 2.0 * spread)),
              edge = clamp(2.0 * spread, 0.15 * radius, radius);
        float cover =
            1.0 - smoothstep(radius - edge, radius + edge, distance(ray.way, beam.to_light));
        sum += beam.illuminance * (step(beam.distance, clear_way) * cover /
                                   (PI * (radius * radius + 0.2 * edge * edge)));
    }
    return sum;
}

// From the probe, with its parallax (Szirmay-Kalos et al. 2005), and the lights.
vec3 surroundings(Ray ray, float spread)
{
    vec3 offset = ray.start - resolved.probe;
    float ahead = dot(offset, ray.way), way = min(way_to_floor(ray), 1e12);
    for (int i = 0; i < 2; i++) {
        float nearness = textureLod(probe, grid_axes() * normalize(offset + way * ray.way), 0.0).a,
              reach = 1.0 / max(nearness * resolved.voxel_m, 1e-12);
        way = max(sqrt(max(reach * reach - dot(offset, offset) + ahead * ahead, 0.0)) - ahead, 1.0);
    }
    return textureLod(probe, grid_axes() * normalize(offset + way * ray.way),
                      probe_level(spread, textureSize(probe, 0).x))
               .rgb +
           glints(ray, spread, way > 1e11 ? NEVER : way);
}

// The floor where a ray meets it.
struct Landing {
    Ray mirrored;
    vec3 matt, dry_matt; // its diffuse light, and that without the drops' shadows and caustics
    vec3 mirroring;      // the share of the mirrored ray's light that it adds
    float roughness;
    float cover; // zero where the map has no floor
};

Landing landing_at(Ray ray, float way)
{
    vec3 point = vec3(0.0, resolved.origin.y, 0.0);
    point.xz = ray.start.xz + min(way, 1e9) * ray.way.xz;
    vec2 offset = (point.xz - resolved.probe.xz) / resolved.floor_reach;
    vec4 layers[FLOOR_LAYERS];
    for (int i = 0; i < FLOOR_LAYERS; i++)
        layers[i] = textureLod(floor_map, vec3(0.5 + 0.5 * offset, i), 0.0);
    vec3 diffuse = layers[FLOOR_DIFFUSE].rgb,
         change = textureLod(caustics,
                             (point.xz - resolved.caustics_corner) / resolved.caustics_size, 0.0)
                      .rgb;

    // Water's index is near that of most solids, so under it only metals mirror much. It traps some
    // of the diffuse light, which gives the floor another chance to absorb it (Angstrom 1925).
    Surface surface;
    surface.specular = layers[FLOOR_SPECULAR].rgb;
    surface.roughness = layers[FLOOR_DIFFUSE].a;
    surface.gloss =
        ray.is_in_water ? mix(0.15, 1.0, smoothstep(0.04, 0.3, largest(surface.specular))) : 1.0;
    vec3 mirroring = specular_albedo(surface, clamp(-ray.way.y, 1e-3, 1.0)),
         left = (1.0 - mirroring) * (ray.is_in_water ? 0.526 / (1.0 - 0.474 * diffuse) : vec3(1.0));
    return Landing(Ray(point, reflect(ray.way, UP), ray.is_in_water),
                   left * max(layers[FLOOR_LIGHT].rgb + diffuse * change / PI, 0.0),
                   left * layers[FLOOR_LIGHT].rgb, mirroring, surface.roughness,
                   way < NEVER ? layers[FLOOR_LIGHT].a *
                                     (1.0 - smoothstep(0.75, 1.0, largest(abs(offset.xyy))))
                               : 0.0);
}

float spread_after(Landing landing, float spread)
{
    return length(vec2(spread, 1.4 * landing.roughness * landing.roughness));
}

struct Path {
    Ray ray;
    vec3 share;
    float spread;
    int bounces;
};

// Both rays of every fork are followed, the stronger first, so there is no noise. What is too faint
// or finds no room stays with the stronger, and a path that is cut short sees a blur of all round.
// `bending` is the spread that one face of a drop adds.
vec3 light_along(Path path, float bending)
{
    Path waiting[WAITING_RAYS];
    int waiting_count = 0;
    vec3 sum = vec3(0.0);
    for (int rays = resolved.rays;; rays--) {
        bool is_cut = path.bounces >= MOST_BOUNCES || rays <= 0;
        float to_floor = way_to_floor(path.ray),
              way = way_to_surface(path.ray, is_cut ? 0.0 : to_floor);
        path.bounces++;
        if (way < NEVER) {
            Fork fork = fork_at(path.ray, way);
            vec3 weaker = path.share * (1.0 - fork.share);
            path.spread = length(vec2(path.spread, bending / max(fork.cosine, 0.15)));
            if (largest(weaker) > FAINTEST_RAY && waiting_count < WAITING_RAYS &&
                2 * waiting_count + 2 < rays) {
                waiting[waiting_count++] = Path(fork.weaker, weaker, path.spread, path.bounces);
                path.share -= weaker;
            }
            path.ray = fork.stronger;
            continue;
        }
        Landing landing = landing_at(path.ray, to_floor);
        vec3 mirrored = path.share * landing.mirroring * landing.cover;
        sum += path.share * landing.cover * landing.matt;
        if (landing.cover < 1.0)
            sum += path.share * (1.0 - landing.cover) *
                   surroundings(path.ray, is_cut && path.ray.is_in_water ? 0.3 : path.spread);
        if (largest(mirrored) > 0.1 * FAINTEST_RAY)
            path =
                Path(landing.mirrored, mirrored, spread_after(landing, path.spread), path.bounces);
        else if (waiting_count > 0)
            path = waiting[--waiting_count];
        else
            break;
    }
    return sum;
}
