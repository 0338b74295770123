// What resolved drops change of the floor's illuminance. Photons are aimed at each texel of a map,
// from all over each light. One that meets water is missing there, which is the shadow, and is
// added where it does land. The LAST step smooths the sums. Variants: LAST
#include "resolved_lamps.glsl"
#include "resolved_surface.glsl"
#include "shadows.glsl"

layout(local_size_x = TILE_SIZE, local_size_y = TILE_SIZE) in;

layout(std430, binding = RESOLVED_SUMS_BINDING) restrict buffer Sums
{
    int sums[]; // red, green and blue for each texel
};

layout(binding = TARGET_IMAGE, rgba16f) writeonly uniform image2D caustics;

const int MOST_FORKS = 8;

// Of the sums, those of all the lights together.
const float FULL_LIGHT = 16384.0;

uint light_count()
{
    return min(frame.light_count, CAUSTIC_LIGHTS);
}

vec3 floor_point(vec2 place)
{
    place =
        resolved.caustics_corner + place / float(resolved.caustics_side) * resolved.caustics_size;
    return vec3(place.x, resolved.origin.y, place.y);
}

float illuminance_per_unit()
{
    float sum = 1e-9;
    for (uint i = 0u; i < light_count(); i++)
        sum +=
            largest(beam_at(i, floor_point(vec2(0.5 * float(resolved.caustics_side)))).illuminance);
    return sum / FULL_LIGHT;
}

bool is_on_map(ivec2 texel)
{
    return all(lessThan(uvec2(texel), uvec2(resolved.caustics_side)));
}

int first_sum(ivec2 texel)
{
    return 3 * (texel.y * resolved.caustics_side + texel.x);
}

#ifdef LAST

void main()
{
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 49; i++) {
        ivec2 offset = ivec2(i % 7, i / 7) - 3;
        int first = first_sum(clamp(texel + offset, 0, resolved.caustics_side - 1));
        sum += exp(-0.25 * dot(vec2(offset), vec2(offset))) *
               vec4(sums[first], sums[first + 1], sums[first + 2], 1.0);
    }
    // Light that is scattered past the map's edges must not end in a line.
    vec2 fades =
        smoothstep(0.0, 0.1, 0.5 - abs((vec2(texel) + 0.5) / float(resolved.caustics_side) - 0.5));
    vec3 change = sum.rgb / sum.a * illuminance_per_unit() * fades.x * fades.y;
    if (is_on_map(texel))
        imageStore(caustics, texel, vec4(clamp(change, -MAX_HALF, MAX_HALF), 1.0));
}

#else

void add(ivec2 texel, vec3 units)
{
    for (int i = 0; i < 3 && is_on_map(texel); i++)
        atomicAdd(sums[first_sum(texel) + i], int(round(units[i])));
}

// Along the stronger ray of each fork. Returns whether it met water.
bool follow(Ray ray, vec3 units)
{
    int forks = 0;
    for (; forks < rolled(MOST_FORKS); forks++) {
        float way = way_to_surface(ray, way_to_floor(ray));
        if (way == NEVER)
            break;
        Fork fork = fork_at(ray, way);
        ray = fork.stronger;
        units *= fork.share;
    }
    float way = way_to_floor(ray);
    vec2 place =
        (ray.start.xz + way * ray.way.xz - resolved.caustics_corner) / resolved.caustics_size;
    if (forks > 0 && forks < MOST_FORKS && way < NEVER)
        add(ivec2(floor(clamp(place, -1.0, 2.0) * float(resolved.caustics_side))), units);
    return forks > 0;
}

void main()
{
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    float unit = illuminance_per_unit() * float(resolved.photons),
          top = float(resolved.bricks_y * BRICK_SIDE) - resolved.origin.y;
    vec2 shift =
        vec2(turn_noise(vec2(texel)) - 0.618034 * float(frame.turn % 1024u), dither_at(texel));
    vec3 middle = floor_point(vec2(texel) + 0.5), missing = vec3(0.0);
    for (uint i = 0u; i < light_count() && is_on_map(texel); i++) {
        Beam beam = beam_at(i, middle);
        vec3 position_m = position_from_grid(middle);
        float lit = i < frame.sun_count
                        ? sun_shadow(light_at(i), position_m, resolved.y_axis, 0.5)
                        : lamp_shadow(light_at(i), position_m, resolved.y_axis, 0.5, 1);
        vec3 units = beam.illuminance * (lit * max(beam.to_light.y, 0.0) / unit);
        int photons = largest(units) > 0.5 ? resolved.photons : 0;
        for (int k = 0; k < photons; k++) {
            vec3 to_light =
                normalize(beam.to_light +
                          axes_across(beam.to_light) * disc_point(k, photons, shift) * beam.radius);
            vec3 start = floor_point(vec2(texel) + even_point(k, vec2(0.5))) +
                         to_light * min(top / max(to_light.y, 0.01), beam.distance);
            missing += follow(Ray(start, -to_light, false), units) ? units : vec3(0.0);
        }
    }
    add(texel, -missing);
}

#endif
