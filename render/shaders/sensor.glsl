// The camera's own pixels. The passes draw what a pinhole with square pixels sees. For any other
// lens that frame is finer and wider than the sensor, and is warped onto it at the end.
#include "frame.glsl"

#include "distortion.h"

ivec2 sensor_size()
{
    return ivec2(setup.sensor.width, setup.sensor.height);
}

bool is_on_sensor(ivec2 pixel)
{
    return all(lessThan(uvec2(pixel), uvec2(sensor_size())));
}

// Whether the lens shows a point at all, on the sensor or off it.
bool is_through_lens(vec3 view_m)
{
    return length(view_m.xy) < view_m.z * setup.sensor.distortion.most_slope;
}

vec2 sensor_from_view(vec3 view_m)
{
    Slopes seen = Slopes(view_m.x / view_m.z, view_m.y / view_m.z);
#ifdef HAS_SCREEN_WARP
    seen = distorted(setup.sensor.distortion, seen);
#endif
    return vec2(seen.x, seen.y) * setup.sensor.focal_px + setup.sensor.center_px;
}

// What the middle of a pixel of the sensor sees.
struct Sightline {
    vec3 ray;    // one metre deep
    ivec2 pixel; // of the frame
    bool exists;
};

Sightline sightline_of(ivec2 pixel)
{
    vec2 place = vec2(pixel) + 0.5, seen = (place - setup.sensor.center_px) / setup.sensor.focal_px;
#ifdef HAS_SCREEN_WARP
    Slopes slopes = undistorted(setup.sensor.distortion, Slopes(seen.x, seen.y));
    vec3 ray = vec3(slopes.x, slopes.y, 1.0);
    return Sightline(ray, clamp(ivec2(pixel_from_view(ray)), ivec2(0), picture_size() - 1),
                     distance(sensor_from_view(ray), place) < 0.1);
#else
    return Sightline(vec3(seen, 1.0), pixel, true);
#endif
}

// The mean of a texture of the frame's size over that pixel; zero where the lens shows nothing.
vec4 warped(sampler2D source, Sightline line)
{
#ifdef HAS_SCREEN_WARP
    Slopes ray = Slopes(line.ray.x, line.ray.y);
    vec2 steps = frame.focal_px / setup.sensor.focal_px;
    Slopes right = ray_step(setup.sensor.distortion, ray, Slopes(steps.x, 0.0)),
           down = ray_step(setup.sensor.distortion, ray, Slopes(0.0, steps.y));
    mat2 sides_px = mat2(right.x, right.y, down.x, down.y);
    vec2 lengths_px = max(vec2(length(sides_px[0]), length(sides_px[1])), 1.0);
    ivec2 counts = ivec2(clamp(ceil(lengths_px / 1.5), 2.0, 10.0));
    vec4 sum = vec4(0.0);
    for (int i = 0; i < counts.x * counts.y && line.exists; i++) {
        // A tap is a texel wide itself.
        vec2 share = ((vec2(i % counts.x, i / counts.x) + 0.5) / vec2(counts) - 0.5) *
                     (1.0 - 1.0 / (lengths_px * lengths_px));
        sum += textureLod(
            source, (pixel_from_view(line.ray) + sides_px * share) / vec2(picture_size()), 0.0);
    }
    return sum / float(counts.x * counts.y);
#else
    return texelFetch(source, line.pixel, 0);
#endif
}
