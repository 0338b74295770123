// Adds the close drops among the queued streaks to the rain layers. Each is a spheroid that shows
// what lies beyond it upside down, by rays from several places, times and points of the lens.
#include "drop_light.glsl"
#include "haze.glsl"
#include "splat.glsl"

layout(location = ARGUMENT_LOCATION) uniform int queue;
layout(binding = SOURCE_UNIT) uniform sampler2D scenery; // a pyramid

const int RAYS = 12;

// By how much a large drop's axis ratio swings: a plausible figure.
const float SWING = 0.07;

struct Drop {
    vec3 end_m, travel_m; // in view space
    vec3 axis;
    float radius_m, ratio; // round its axis, and its height over its width
};

Drop drop_of(Streak streak)
{
    vec3 velocity = vec3(streak.vx_m_s, streak.vy_m_s, streak.vz_m_s);
    // Its height serves as its clock.
    float phase = ringing_rate(streak.diameter_m) * streak.y_m / max(abs(velocity.y), 1.0) +
                  6.28 * uniform_from_bits(drop_seed(streak));
    float flattening = smoothstep(0.0, 3.0, -velocity.y),
          ratio =
              mix(1.0, axis_ratio(streak.diameter_m), flattening) +
              SWING * setup.streaks.highlights * ringing_strength(streak.diameter_m) * sin(phase);
    return Drop(view_from_world(vec3(streak.x_m, streak.y_m, streak.z_m) - frame.eye_m),
                travel_of(streak), view_from_world(UP),
                0.5 * streak.diameter_m * setup.streaks.width * pow(ratio, -1.0 / 3.0), ratio);
}

// To the space in which the drop is a unit sphere.
vec3 rounded(Drop drop, vec3 vector)
{
    return (vector + drop.axis * (dot(vector, drop.axis) * (1.0 / drop.ratio - 1.0))) /
           drop.radius_m;
}

// The ways on and back, and the shares that take them; false for a ray that misses.
bool pass_through(Drop drop, vec3 from_m, vec3 ray, out vec3 on, out vec3 back, out vec2 shares)
{
    vec3 way = normalize(rounded(drop, ray)),
         start = rounded(drop, from_m - ray * dot(from_m, ray));
    start -= way * dot(start, way);
    if (dot(start, start) >= 1.0)
        return false;
    vec3 entry = start - way * sqrt(1.0 - dot(start, start)),
         normal = normalize(rounded(drop, entry));
    vec3 inside = bend(ray, normal, 1.0 / WATER_INDEX);
    way = normalize(rounded(drop, inside));
    vec3 exit_normal = -normalize(rounded(drop, entry - 2.0 * dot(entry, way) * way));
    on = bend(inside, exit_normal, WATER_INDEX);
    back = reflect(ray, normal);
    shares.y = reflectance(-dot(ray, normal), 1.0 / WATER_INDEX);
    shares.x = (1.0 - shares.y) * (1.0 - reflectance(-dot(inside, exit_normal), WATER_INDEX));
    return true;
}

// From the picture where that shows the direction, taking it to be far off.
vec3 seen_along(vec3 position_m, vec3 direction, float spread)
{
    vec2 place = pixel_from_view(vec3(direction.xy, max(direction.z, 1e-3))) / vec2(picture_size()),
         room = min(place, 1.0 - place);
    vec3 around = ambient_light(position_m, vec3(0.0), world_from_view(direction),
                                min(sqrt(0.5 * spread), 0.999));
    return mix(around, textureLod(scenery, place, log2(spread * frame.focal_px)).rgb,
               smoothstep(0.0, 0.08, min(room.x, room.y)));
}

// Premultiplied.
vec4 pixel_light(Drop drop, Trail trail, ivec2 pixel)
{
    vec3 position_m = world_from_view(trail.middle_m), ons[RAYS], mean_back = vec3(0.0);
    float spread = clamp(0.5 * trail.middle_m.z / (drop.radius_m * frame.focal_px), 0.01, 0.3) +
                   0.25 * length(drop.travel_m) / (drop.radius_m * float(RAYS)),
          weights[RAYS], back_share = 0.0;
    float aperture_m = trail.is_blurred ? frame.blur_px_m / frame.focal_px : 0.0;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < rolled(RAYS); i++) {
        float share = (float(i) + 0.5) / float(RAYS), turn = 2.399963 * float(i);
        vec3 lens_m = vec3(cos(turn), sin(turn), 0.0) * (aperture_m * sqrt(fract(share * 5.0)));
        vec3 ray = normalize(
                 view_from_pixel(vec2(pixel) + fract(0.5 + float(i) * vec2(0.7549, 0.5698))) -
                 lens_m * frame.inverse_focus),
             back;
        vec2 shares;
        weights[i] = 0.0;
        if (pass_through(drop, lens_m - drop.end_m + drop.travel_m * share, ray, ons[i], back,
                         shares)) {
            sum += vec4(shares.x * seen_along(position_m, ons[i], spread), 1.0);
            mean_back += shares.y * back;
            weights[i] = shares.x;
            back_share += shares.y;
        }
    }
    if (sum.a == 0.0)
        return sum;
    mean_back = normalize(mean_back);
    sum.rgb += back_share * seen_along(position_m, mean_back, 2.0 * spread);
    LightList list = lights_of_drop(trail.middle_m);
    for (uint item = 0u; item < frame.sun_count + list.count; item++) {
        bool is_sun = item < frame.sun_count;
        Light light = light_at(is_sun ? item : light_index(list, item - frame.sun_count));
        vec3 to_light = -light.direction;
        float share = is_sun ? sun_shadow(light, position_m, vec3(0.0), 0.5)
                             : light_falloff(light, position_m, to_light) *
                                   lamp_shadow(light, position_m, vec3(0.0), 0.5, 1);
        to_light = view_from_world(to_light);
        float gain = back_share * lobe(mean_back, to_light, 2.0 * spread);
        for (int i = 0; i < rolled(RAYS); i++)
            gain += weights[i] > 0.0 ? weights[i] * lobe(ons[i], to_light, spread) : 0.0;
        sum.rgb += light.strength * (share * gain);
    }
    return sum / float(RAYS);
}

void main()
{
    int first = int(gl_WorkGroupID.y * STREAK_GROUP_SIZE + gl_LocalInvocationID.x);
    int stride = int(gl_NumWorkGroups.y * STREAK_GROUP_SIZE);
    for (uint item = gl_WorkGroupID.x; item < dispatches[queue].count; item += gl_NumWorkGroups.x) {
        Streak streak = streaks[queued[queue_slot(queue, item)]];
        Trail trail;
        if (!find_trail(streak, trail) || !is_close(streak, trail))
            continue;
        // Room for its flattening, and for the stretch of what lies off the axis.
        trail.radius_px *= 1.5;
        bound_trail(trail);
        Drop drop = drop_of(streak);
        Finish finish = finish_at(trail.middle_m);
        for (int i = first; i < trail.rows * trail.columns; i += stride) {
            ivec2 pixel = trail_pixel(trail, i / trail.columns, i % trail.columns);
            vec4 light = pixel_light(drop, trail, picture_pixel(trail, pixel));
            add_splat(splat_of(trail, pixel, light.a * min(setup.streaks.opacity, 1.0),
                  light.rgb / max(light.a, 1e-9) * finish.gain + finish.added, place_seed(streak),
                  is_behind_pane(streak)));
        }
    }
}
