// The lights, as resolved drops see them.
#include "lights.glsl"
#include "resolved_grid.glsl"

struct Beam {
    vec3 illuminance, to_light; // in grid space
    float distance, radius;     // in voxels; and the tangent of its angular radius
};

Beam beam_at(uint index, vec3 point)
{
    Light light = light_at(index);
    bool is_sun = index < frame.sun_count;
    vec3 position_m = position_from_grid(point), to_light;
    float falloff = light_falloff(light, position_m, to_light),
          distance_m = max(distance(light.position_m, position_m), 1e-9);
    return Beam(light.strength * (is_sun ? 1.0 : falloff),
                (is_sun ? -light.direction : to_light) * grid_axes(),
                is_sun ? 1e20 : distance_m / resolved.voxel_m,
                is_sun ? light.radius : min(light.radius / distance_m, 1.0));
}

// Evenly in the unit square, for each shift (Roberts 2018).
vec2 even_point(int index, vec2 shift)
{
    return fract(shift + float(index) * vec2(0.75487767, 0.56984029));
}

// Over the unit disc, for the index-th of some.
vec2 disc_point(int index, int count, vec2 shift)
{
    float turn = 2.0 * PI * (shift.x + 0.381966 * float(index));
    return sqrt((float(index) + shift.y) / float(count)) * vec2(cos(turn), sin(turn));
}
