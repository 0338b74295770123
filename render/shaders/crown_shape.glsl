// A crown and its jet at one instant. Lengths are in craters, from the impact, with y along the
// axis. The shapes are suggested, not solved for.
#include "frame.glsl"
#include "ripple_layout.h"

// A cover is an opacity, and that times a brightness from 0 for the ground to 1 for the sky.
const vec2 CLEAR = vec2(0.0);
const float LENS_OPACITY = 0.9;

vec2 layered(vec2 a, vec2 b)
{
    return (a + b) * (1.0 - a.x * b.x / max(a.x + b.x, 1e-9));
}

// Round water turns the world over, so the sky shows low in it; its top mirrors the sky. `place` is
// within the unit disc, with y up, and `blur` is a sample's width there.
vec2 lens_cover(vec2 place, float blur)
{
    float edge = length(place);
    float bright =
        smoothstep(-0.45, 0.45, -place.y - 0.6 * place.x) * (1.0 - smoothstep(0.6, 1.0, edge)) +
        0.6 * smoothstep(0.55, 0.95, place.y);
    return LENS_OPACITY * vec2(1.0, mix(0.08 + bright, 0.4, min(blur, 1.0))) *
           clamp(0.5 + 0.5 * (1.0 - edge) / blur, 0.0, 1.0) * min(1.0 / blur, 1.0);
}

vec2 nearer(vec2 a, vec2 b)
{
    return dot(a, a) < dot(b, b) ? a : b;
}

// A ray meets a film twice; it is a mirror where the ray grazes it.
float film_opacity(float cosine)
{
    float grazing = 1.0 - min(abs(cosine), 1.0);
    return 0.1 + 0.75 * grazing * grazing * grazing;
}

struct Wall {
    float foot, flare, height; // the radius is foot + flare y
    float fingers, finger_length, rim;
    float phase;
};

// The wall spreads as the root of time, rises fast and sinks back. On a film it is wider and lower.
Wall wall_at(PackedCrown crown, float spent)
{
    float lift = 6.75 * spent * (1.0 - spent) * (1.0 - spent);
    lift = mix(lift, sqrt(max(lift, 0.0)), 0.5);
    uint seed = uint(crown.seed);
    return Wall(0.2 + mix(1.15, 0.9, crown.freedom) * sqrt(spent),
                mix(0.75, 0.5, crown.freedom) * (1.0 - 0.8 * spent),
                mix(0.65, 0.9, crown.freedom) * lift * (0.85 + 0.3 * uniform_from_bits(seed)),
                floor(min(9.0 + 900.0 * crown.crater_m, 24.0)) + float(seed & 3u),
                0.42 * smoothstep(0.0, 0.3, spent), 0.025 + 0.045 * spent,
                uniform_from_bits(hash(seed)));
}

// At a point of the wall's cone. `soft` is the width of a sample.
vec2 wall_cover(Wall wall, uint seed, vec3 point, vec3 ray, float soft)
{
    float radius = max(length(point.xz), 1e-6);
    float turn = (atan(point.z, point.x + 1e-12) / (2.0 * PI) + 0.5 + wall.phase) * wall.fingers;
    uint bits = hash(seed + uint(mod(turn, wall.fingers)));
    float place = fract(turn) - 0.5;
    float aside =
        (place - 0.3 * (uniform_from_bits(bits << 12) - 0.5)) * 2.0 * PI * radius / wall.fingers;
    float reach = wall.finger_length * wall.height *
                  (0.1 + 1.2 * uniform_from_bits(bits) * uniform_from_bits(bits << 6));
    float cusp = 1.0 - 2.0 * abs(place);
    float above = point.y - wall.height * (0.9 + 0.11 * cusp * cusp +
                                           0.07 * sin(4.0 * PI * turn / wall.fingers));
    float cosine = dot(ray, normalize(vec3(point.x / radius, -wall.flare, point.z / radius)));
    // Ribs run down from the fingers.
    float film = film_opacity(cosine) * (0.75 + 0.8 * cusp * cusp * point.y / (wall.height + 1e-6));
    // Seen at a slant, what is round takes up more of the wall.
    aside *= max(abs(cosine), 0.3);
    vec2 within = nearer(nearer(vec2(0.0, above), vec2(aside, above - reach) / 1.15),
                         vec2(aside, above - clamp(above, 0.0, reach)) / 0.55);
    film = min(film, 0.9) * smoothstep(-soft, soft, -above);
    vec2 cover = layered(film * vec2(1.0, 0.35 + 0.5 * cusp),
                         lens_cover(within / wall.rim, soft / wall.rim));
    return point.y > 0.0 && wall.foot + wall.flare * point.y > 0.0 ? cover : CLEAR;
}

// For a ray through `start`, of length 1.
vec2 crown_cover(PackedCrown crown, float spent, vec3 start, vec3 ray, float soft)
{
    Wall wall = wall_at(crown, spent);
    float radius = wall.foot + wall.flare * start.y, widening = wall.flare * ray.y;
    float a = dot(ray.xz, ray.xz) - widening * widening,
          b = dot(start.xz, ray.xz) - radius * widening,
          c = dot(start.xz, start.xz) - radius * radius;
    float root = sqrt(max(b * b - a * c, 0.0)), per_a = 1.0 / (abs(a) < 1e-6 ? 1e-6 : a);
    vec2 cover =
        layered(wall_cover(wall, uint(crown.seed), start - ray * ((b + root) * per_a), ray, soft),
                wall_cover(wall, uint(crown.seed), start - ray * ((b - root) * per_a), ray, soft));
    return root > 0.0 ? cover * smoothstep(0.0, 0.55, 1.0 - spent) : CLEAR;
}

// A column that flares into the water, under a drop that parts from it near the top of its flight.
vec2 jet_cover(PackedCrown crown, float spent, vec3 start, vec3 ray, float soft)
{
    float top = 4.0 * spent * (1.0 - spent) * crown.jet_m / crown.crater_m;
    float column = top * (1.0 - 0.55 * smoothstep(0.35, 0.8, spent)) - 0.15;
    float y = (start.y - ray.y * dot(start, ray)) / max(1.0 - ray.y * ray.y, 1e-3);
    y = clamp(y, 0.0, max(column, 0.0));
    float width = 0.11 + 0.33 * exp(-3.5 * y) * min(top, 1.0);
    vec3 right = normalize(cross(ray, vec3(1e-4, 1.0, 0.0))), up = cross(right, ray);
    vec3 off_column = start - vec3(0.0, y, 0.0), off_drop = start - vec3(0.0, top, 0.0);
    // The foot blends into the water.
    vec2 stem =
        lens_cover(vec2(dot(off_column, right), dot(off_column, up)) / width, soft / width) *
        smoothstep(-0.05, 0.45, y);
    vec2 drop = lens_cover(vec2(dot(off_drop, right), dot(off_drop, up)) / 0.19, soft / 0.19);
    return over(drop.yyyx, stem.yyyx).wx * min(4.0 * top, 1.0);
}

vec2 splash_cover(PackedCrown crown, float age_s, vec3 start, vec3 ray, float soft)
{
    float spent = age_s / crown.life_s,
          jet_spent = (age_s - crown.life_s) / max(crown.jet_life_s, 1e-9);
    if (spent > 0.0 && spent < 1.0)
        return crown_cover(crown, spent, start, ray, soft);
    return jet_spent > 0.0 && jet_spent < 1.0 ? jet_cover(crown, jet_spent, start, ray, soft)
                                              : CLEAR;
}
