// Readies each ring for the picture. One that covers few texels, too long to show a slope, adds its
// variance to them at once; the others are listed.
#include "ripple_buffer.glsl"
#include "ripple_rings.glsl"

layout(local_size_x = RIPPLE_GROUP_SIZE) in;

layout(binding = RING_FACTS_UNIT) uniform sampler3D ring_facts;

const int MOST_FAR_TEXELS = 96;

// Rings end where their slope is down to this.
const float FAINTEST_SLOPE = 0.002;

// The last part of its life, over which a ring fades.
const float FADING_SHARE = 0.4;

float row_of(float age_s)
{
    return (sqrt(age_s / RING_LAST_AGE_S) * float(RING_ROWS - 1) + 0.5) / float(RING_ROWS);
}

NearRing ready_ring(PackedRing given)
{
    float scale = ripple_frame.ring_scale, age_s = given.age_s * ripple_frame.age_scale;
    int depth = clamp(int(round(log2(given.depth_m / RING_FIRST_DEPTH_M))), 0, RING_DEPTHS - 1);
    float moved_m = ripple_frame.column_speeds_m_s[depth].x * age_s;
    float spent = max(given.age_s / given.life_s, age_s / RING_LAST_AGE_S);
    // More rings in the same place are each as steep...
    float boost = (given.radius_m + moved_m) / (given.radius_m + moved_m / scale);
    NearRing ring;
    ring.center_m = vec3(given.x_m, given.y_m, given.z_m) - frame.eye_m;
    ring.hollow_m2 = given.radius_m * given.radius_m;
    ring.height_m = given.amplitude_m * ripple_frame.visibility * boost *
                    smoothstep(0.0, FADING_SHARE, 1.0 - spent);
    ring.row = row_of(age_s);
    ring.first_column =
        (float(RING_MIDDLE_COLUMN) + 0.5 - moved_m / RING_COLUMN_M) / float(RING_COLUMNS);
    ring.first_layer = float(depth * RING_HOLLOWS);
    ring.age_s = given.age_s;
    vec4 facts = textureLod(
        ring_facts, vec3(0.5, ring.row, layer_place(ring.first_layer, ring.hollow_m2)), 0.0);
    // ...and keep the energy of the physical ones, which damping has had less time to take.
    vec3 physical = vec3(0.5, row_of(age_s / scale), layer_place(ring.first_layer, ring.hollow_m2));
    ring.height_m *= min(sqrt(textureLod(ring_facts, physical, 0.0).x / facts.x), 4.0);
    ring.slope_area_m2 = facts.x * ring.height_m * ring.height_m;
    ring.wavenumber_m2 = facts.y / ring.hollow_m2;
    ring.mean_m = facts.z;
    ring.width_m = facts.w;
    float steepest = sqrt(ring.slope_area_m2 / (8.0 * ring.mean_m * ring.width_m));
    float widths = clamp(2.2 * sqrt(log(1.0 + steepest / FAINTEST_SLOPE)), 2.0, 5.0);
    float last_column_m = moved_m + float(RING_COLUMNS - RING_MIDDLE_COLUMN) * RING_COLUMN_M;
    ring.reach_m = min(ring.mean_m + widths * ring.width_m, last_column_m) / scale;
    ring.shore_a = uint(given.shore[0]);
    ring.shore_b = uint(given.shore[1]);
    ring.shore_c = uint(given.shore[2]);
    ring.shore_d = uint(given.shore[3]);
    return ring;
}

// The first and last texel of a level disc, by the corners of the square round it.
ivec4 texels_of(vec3 center_m, float radius_m)
{
    vec3 ahead = cross(vec3(0.0, 1.0, 0.0), frame.right);
    vec4 bounds = vec4(vec2(1e9), vec2(-1e9));
    for (int i = 0; i < 8; i++) {
        vec3 corner = 2.0 * vec3(i & 1, (i >> 1) & 1, i >> 2) - 1.0;
        // Flowing water may lie a little aslant.
        vec3 point =
            view_from_world(center_m + radius_m * (corner.x * frame.right + corner.y * ahead +
                                                   vec3(0.0, 0.03 * corner.z, 0.0)));
        vec2 texel = pixel_from_view(vec3(point.xy, max(point.z, 0.01 * frame.near_m))) /
                     ripple_frame.texel_px;
        bounds = vec4(min(bounds.xy, texel), max(bounds.zw, texel));
    }
    vec2 size = vec2(field_size());
    return ivec4(ceil(clamp(bounds.xy - 0.5, vec2(0.0), size)),
                 floor(clamp(bounds.zw - 0.5, vec2(-1.0), size - 1.0)));
}

void add_far_ring(NearRing ring, ivec2 first, ivec2 size, uint seed)
{
    for (int i = 0; i < size.x * size.y; i++) {
        ivec2 texel = first + ivec2(i % size.x, i / size.x);
        WaterTexel water = water_texel(texel);
        uint word = uint(texel.y * ripple_frame.width + texel.x);
        vec2 remote =
            remoteness(water.position_m.xz - ring.center_m.xz, ring.reach_m, feeler_of(water));
        uint units = uint(min(ring_part(ring, water, remote).variance, 0.25) * RING_UNITS.w +
                          uniform_from_bits(hash(seed + word)));
        if (water.depth_m > 0.0 && units > 0u)
            atomicAdd(far_variances[word], units);
    }
}

void main()
{
    for (uint i = gl_GlobalInvocationID.x; i < packed_count(PACKED_RINGS);
         i += gl_NumWorkGroups.x * RIPPLE_GROUP_SIZE) {
        NearRing ring = ready_ring(packed_ring(i));
        bool is_ahead = dot(ring.center_m, frame.forward) > frame.near_m;
        WaterTexel water = texel_at(ring.center_m, 1.0);
        float texel_m = is_ahead ? texel_length(water) : 0.0;
        ring.reach_m =
            length(vec3(ring.reach_m, is_ahead ? FEELER_TEXELS * water.across_m : vec2(0.0)));
        ivec4 texels = texels_of(ring.center_m, ring.reach_m) + ivec4(0, -1, 0, 1);
        texels = ivec4(max(texels.xy, 0), min(texels.zw, field_size() - 1));
        ivec2 size = texels.zw - texels.xy + 1;
        if (ring.height_m == 0.0 || size.x <= 0 || size.y <= 0)
            continue;
        bool is_far = texel_m > 1.2 * SLOPE_FADE_M.y && size.x * size.y <= MOST_FAR_TEXELS;
        add_far_ring(ring, texels.xy, is_far ? size : ivec2(1, 0),
                     floatBitsToUint(ring.center_m.x));
        if (!is_far) {
            uvec4 tiles = uvec4(texels) / uint(TILE_SIZE);
            ring.columns = tiles.x | tiles.z << 16;
            ring.rows = tiles.y | tiles.w << 16;
            near_rings[atomicAdd(near_count, 1u)] = ring;
        }
    }
}
