// Lists the lights that reach each cluster. A thread keeps them in the scene's order, so sums of
// light do not depend on the binning.
#define CLUSTER_ACCESS
#include "lights.glsl"

layout(local_size_x = CLUSTER_GROUP_SIZE) in;

// Against rounding in lights_near.
const float MARGIN = 1.001;

bool cone_reaches(Light light, vec3 to_center, float radius_m)
{
    if (light.cone_scale == 0.0)
        return true;
    float cosine = -light.cone_offset / light.cone_scale;
    float along_m = dot(to_center, view_from_world(light.direction));
    float across_m = sqrt(max(dot(to_center, to_center) - along_m * along_m, 0.0));
    float outside_m = cosine * across_m - sqrt(max(1.0 - cosine * cosine, 0.0)) * along_m;
    return outside_m <= radius_m && along_m >= -radius_m;
}

void main()
{
    int cluster = int(gl_GlobalInvocationID.x);
    ivec3 cell =
        ivec3(cluster, cluster / CLUSTERS_X, cluster / (CLUSTERS_X * CLUSTERS_Y)) % CLUSTER_GRID;
    vec2 tile_px = vec2(picture_size()) / vec2(CLUSTER_GRID.xy);
    vec3 first = view_from_pixel(vec2(cell.xy) * tile_px);
    vec3 last = view_from_pixel(vec2(cell.xy + 1) * tile_px);
    float near_m = slice_start_m(cell.z), far_m = slice_start_m(cell.z + 1);
    vec3 low = min(first * near_m, first * far_m), high = max(last * near_m, last * far_m);
    vec3 center = 0.5 * (low + high), half_size = 0.5 * MARGIN * (high - low);

    uint word = uint(cluster) * CLUSTER_WORDS, count = 0u;
    for (uint i = frame.sun_count; i < frame.light_count && count < CLUSTER_WORDS; i++) {
        Light light = lights[i];
        vec3 to_center = center - view_from_world(light.position_m);
        float gap_m = length(max(abs(to_center) - half_size, 0.0));
        if (gap_m > light.range_m || !cone_reaches(light, to_center, length(half_size)))
            continue;
        if (++count < CLUSTER_WORDS)
            cluster_words[word + count] = i;
    }
    cluster_words[word] = count;
}
