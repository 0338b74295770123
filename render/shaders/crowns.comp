// Adds each crown, and its image in standing water, to the rain layer.
#include "crown_shape.glsl"
#include "depth_range.glsl"
#include "drop_light.glsl"
#include "rain.glsl"
#include "ripple_buffer.glsl"
#include "standing.glsl"

layout(local_size_x = RIPPLE_GROUP_SIZE) in;

layout(binding = DEPTH_UNIT) uniform usampler2D depth_ranges;

const int INSTANTS = 6; // in an exposure

// Crowns fade in between these radii of their craters.
const vec2 FADING_PX = vec2(0.6, 1.5);

// A thread takes at most so many pixels of a crown, which lets one fill a 4K picture.
const int MOST_ROUNDS = 4096;

const uint CROWN_BATCH = 32u;

struct Sight {
    vec3 center_m;
    vec2 lean;
    float flip; // -1 for the image in the water
    ivec2 first, size;
};

Sight sight_of(PackedCrown crown, float flip)
{
    Sight sight;
    sight.center_m = vec3(crown.x_m, crown.y_m, crown.z_m) - frame.eye_m;
    sight.lean = vec2(bitfieldExtract(crown.lean, 0, 16), crown.lean >> 16) / 16384.0;
    sight.flip = flip;
    bool has_wall = crown.age_s - frame.exposure_s < crown.life_s;
    float wide_m = (has_wall ? 2.0 : 0.5) * crown.crater_m;
    float high_m = max(has_wall ? 1.9 * crown.crater_m : 0.0,
                       crown.age_s > crown.life_s ? crown.jet_m + 0.3 * crown.crater_m : 0.0);
    vec3 ahead = cross(vec3(0.0, 1.0, 0.0), frame.right);
    vec4 bounds = vec4(vec2(1e9), vec2(-1e9));
    float nearest_m = 1e9;
    for (int i = 0; i < 8; i++) {
        vec3 point = view_from_world(
            sight.center_m + vec3(sight.lean.x, flip, sight.lean.y) * (float(i >> 2) * high_m) +
            wide_m * ((i & 1) == 0 ? frame.right : -frame.right) +
            wide_m * ((i & 2) == 0 ? ahead : -ahead));
        nearest_m = min(nearest_m, point.z);
        bounds =
            vec4(min(bounds.xy, pixel_from_view(point)), max(bounds.zw, pixel_from_view(point)));
    }
    sight.first = ivec2(clamp(bounds.xy - 0.5, vec2(0.0), vec2(picture_size())));
    sight.size = ivec2(clamp(bounds.zw + 1.5, vec2(0.0), vec2(picture_size()))) - sight.first;
    sight.size = nearest_m > frame.near_m ? max(sight.size, 0) : ivec2(0);
    return sight;
}

vec3 upright(Sight sight, vec3 vector)
{
    vector.y *= sight.flip;
    return vec3(vector.xz - sight.lean * vector.y, vector.y).xzy;
}

// The mean over the part of the exposure in which there is anything.
vec2 exposed_cover(PackedCrown crown, Sight sight, ivec2 pixel, float crater_px)
{
    float last_s = min(crown.age_s, crown.life_s + crown.jet_life_s),
          span_s = max(last_s - max(crown.age_s - frame.exposure_s, 0.0), 0.0);
    float offset = fract(dot(vec2(pixel), vec2(0.7548777, 0.5698403)));
    vec2 sum = CLEAR;
    for (int i = 0; i < INSTANTS; i++) {
        vec2 within = fract(vec2(0.4, 0.2) + float(i) * vec2(0.7548777, 0.5698403));
        vec3 ray = normalize(world_from_view(view_from_pixel(vec2(pixel) + within)));
        vec3 start = (ray * dot(ray, sight.center_m) - sight.center_m) / crown.crater_m;
        sum += splash_cover(crown, last_s - span_s * (float(i) + offset) / float(INSTANTS),
                            upright(sight, start), normalize(upright(sight, ray)), 0.4 / crater_px);
    }
    return sum / float(INSTANTS) * (frame.exposure_s > 1e-6 ? span_s / frame.exposure_s : 1.0);
}

// The water or ground round a crown's foot does not hide it. Its image needs that water.
float shown_share(PackedCrown crown, Sight sight, ivec2 pixel)
{
    float depth_m = dot(sight.center_m, frame.forward);
    float clear = visible_share(texelFetch(depth_ranges, pixel, 0).xy,
                                1.0 / max(0.99 * depth_m - 3.0 * crown.crater_m, 1e-6));
    Standing standing = standing_at(pixel);
    bool is_mirror =
        standing.depth_m > 0.0 && abs(standing.position_m.y - sight.center_m.y) < 0.005;
    float mirrored = reflectance(clamp(-normalize(sight.center_m).y, 0.0, 1.0), 1.0 / WATER_INDEX);
    return sight.flip > 0.0 ? clear : is_mirror ? mirrored : 0.0;
}

// Lights act on it as on a drop. The sky counts for more, as there is little else to mirror.
vec3 light_on(PackedCrown crown, Sight sight)
{
    return 1.5 * drop_light(view_from_world(sight.center_m + vec3(0.0, crown.crater_m, 0.0))) +
           0.55 * sky_diffuse(UP);
}

void draw(PackedCrown crown, Sight sight, vec3 bright, int first, int stride)
{
    vec3 view_m = view_from_world(sight.center_m);
    float crater_px = crown.crater_m * frame.focal_px / view_m.z;
    float weight = smoothstep(FADING_PX.x, FADING_PX.y, crater_px) * crown.weight;
    int end = min(sight.size.x * sight.size.y, MOST_ROUNDS * stride);
    for (int i = first; i < end; i += stride) {
        ivec2 pixel = sight.first + ivec2(i % sight.size.x, i / sight.size.x);
        vec2 cover = exposed_cover(crown, sight, pixel, crater_px);
        float opacity = min(cover.x * weight, 0.9) * shown_share(crown, sight, pixel);
        vec3 light = min(bright * (cover.y / max(cover.x, 1e-9)), MAX_DROP_LIGHT);
        uvec4 sums = uvec4(vec4(light, 1.0) * RAIN_UNITS * -log(1.0 - opacity) + 0.5);
        if (opacity > 1e-4)
            for (uint word = 0u; word < 4u; word++)
                atomicAdd(rain_words[first_rain_word(pixel) + word], sums[word]);
    }
}

// Those of a batch that reach to this work group's share of their pixels.
shared uint due_count, due_crowns[CROWN_BATCH];
shared Sight due_sights[CROWN_BATCH];
shared vec3 due_lights[CROWN_BATCH];

// Each crown comes twice, the second time for its image.
void offer(uint index, uint count)
{
    PackedCrown crown = packed_crown(index % count);
    Sight sight = sight_of(crown, index < count ? 1.0 : -1.0);
    if (int(gl_WorkGroupID.y * RIPPLE_GROUP_SIZE) >= sight.size.x * sight.size.y ||
        (index >= count && crown.freedom <= 0.1))
        return;
    uint place = atomicAdd(due_count, 1u);
    due_crowns[place] = index % count;
    due_sights[place] = sight;
    due_lights[place] = light_on(crown, sight);
}

// A thread readies one crown of a batch, and then all draw each. Neighbours in the buffer are alike
// in size, so they go to different work groups.
void main()
{
    uint count = packed_count(PACKED_CROWNS), own = gl_LocalInvocationID.x, groups = gl_NumWorkGroups.x;
    for (uint first = gl_WorkGroupID.x; first < 2u * count; first += groups * CROWN_BATCH) {
        if (own == 0u)
            due_count = 0u;
        barrier();
        if (own < CROWN_BATCH && first + own * groups < 2u * count)
            offer(first + own * groups, count);
        barrier();
        for (uint i = 0u; i < due_count; i++)
            draw(packed_crown(due_crowns[i]), due_sights[i], due_lights[i],
                 int(gl_WorkGroupID.y * RIPPLE_GROUP_SIZE + own), int(gl_NumWorkGroups.y) * RIPPLE_GROUP_SIZE);
        barrier();
    }
}
