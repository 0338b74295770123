// Sorts the water in view by its size in the picture. What a pixel can resolve is listed by place,
// and the rest is added to the pixels' specks.
#define LIST_ACCESS
#include "blobs.glsl"
#include "panes.glsl"
#include "water_optics.glsl"

layout(local_size_x = BLOB_GROUP_SIZE) in;

layout(binding = CHART_UNIT) uniform samplerBuffer chart_texels;
layout(binding = PANE_HITS_UNIT) uniform usampler2DArray pane_hits;
layout(binding = SPECKS_IMAGE, r32ui) restrict uniform uimage2DArray specks;

// Of a blob's radius where it is most foreshortened.
const float RESOLVED_PX = 1.0;

// In radii of the kernel: the radius and the mean depth of a drop that is just about to run.
const float PARTICLE_DROP_RADIUS = 1.0, PARTICLE_DROP_DEPTH = 0.25;

const int SPECK_RAYS = 12, MAX_SPECK_POINTS = 32;

// The position, then the two axes.
mat3 chart_frame(PaneLook pane, vec2 chart_m)
{
    vec2 last = vec2(pane.nodes_across - 1u, pane.nodes_up - 1u);
    vec2 place = chart_m / vec2(pane.width_m, pane.height_m) * last;
    vec2 corner = clamp(floor(place), vec2(0.0), last - 1.0), share = place - corner;
    mat3 sum = mat3(0.0);
    for (int i = 0; i < 4; i++) {
        uvec2 node = uvec2(corner) + uvec2(i & 1, i >> 1);
        int texel = int(pane.first_node + node.y * pane.nodes_across + node.x) * CHART_TEXELS;
        vec2 weights = mix(1.0 - share, share, vec2(i & 1, i >> 1));
        for (int j = 0; j < CHART_TEXELS; j++)
            sum[j] += weights.x * weights.y * texelFetch(chart_texels, texel + j).xyz;
    }
    Placing placing = placing_of(pane.group);
    return mat3(view_from_group(placing, sum[0]), sum[1] * placing.rows, sum[2] * placing.rows);
}

void list_blob(uint index, Blob blob, int grid, float cell_m, float reach_m)
{
    vec2 center_m = vec2(blob.x_m, blob.y_m);
    ivec2 low = ivec2(floor((center_m - reach_m) / cell_m));
    ivec2 high = min(ivec2(floor((center_m + reach_m) / cell_m)), low + 1);
    uint link = index * LINKS_PER_BLOB;
    for (int y = low.y; y <= high.y; y++)
        for (int x = low.x; x <= high.x; x++, link++)
            next_links[link] =
                atomicExchange(first_links[bucket_of(blob.face, grid, ivec2(x, y))], link + 1u);
    if ((used_grids[blob.face] & (1u << grid)) == 0u)
        atomicOr(used_grids[blob.face], 1u << grid);
}

// The mean over a cap, at the points of Vogel's (1979) spiral.
float speck_transmittance(mat3 chart, int face, float sine)
{
    vec3 ray = normalize(chart[0]), front = normalize(cross(chart[1], chart[2]));
    bool shows_front = dot(front, ray) < 0.0;
    float sum = 0.0;
    for (int i = 0; i < SPECK_RAYS; i++) {
        float turn = 2.39996 * float(i), rise = sine * sqrt((float(i) + 0.5) / float(SPECK_RAYS));
        sum += paths_through_water(ray, shows_front ? front : -front,
                                   rise * (cos(turn) * chart[1] + sin(turn) * chart[2]),
                                   shows_front == ((face & 1) == 0))
                   .on_share;
    }
    return sum / float(SPECK_RAYS);
}

// Rounding at random keeps the sums unbiased.
void add_speck(vec2 place, uint pane, vec2 sums, float dither)
{
    vec2 corner = floor(place - 0.5), share = place - 0.5 - corner;
    for (int i = 0; i < 4; i++) {
        ivec2 pixel = ivec2(corner) + ivec2(i & 1, i >> 1);
        vec2 weights = mix(1.0 - share, share, vec2(i & 1, i >> 1));
        uvec2 words = uvec2(sums * (weights.x * weights.y * SPECK_UNITS) + dither);
        for (int layer = 0; layer < PANE_LAYERS && is_in_picture(pixel); layer++) {
            uvec2 hit = texelFetch(pane_hits, ivec3(pixel, layer), 0).xy;
            if (hit.x == 0u)
                break;
            if (hit_pane(hit) == pane) {
                imageAtomicAdd(specks, ivec3(pixel, 2 * layer), words.x);
                imageAtomicAdd(specks, ivec3(pixel, 2 * layer + 1), words.y);
                break;
            }
        }
    }
}

void sort_blob(uint index, bool is_cap)
{
    Blob blob = blob_at(index);
    if (frame.is_lens_dry != 0u && groups[panes[blob.face >> 1].group].is_cover != 0u)
        return;
    if (!is_cap)
        atomicAdd(drop_volumes[drop_bucket(blob)],
                  uint(DROP_VOLUME_UNITS * blob.volume_m3 / pow(blob.radius_m, 3.0) + 0.5));
    PaneLook pane = panes[blob.face >> 1];
    mat3 chart = chart_frame(pane, vec2(blob.x_m, blob.y_m));
    vec2 outline = is_cap ? cap_outline(blob)
                          : vec2(PARTICLE_DROP_RADIUS * blob.radius_m, sin(pane.contact_angle));
    float reach_m = is_cap ? CAP_REACH * outline.x : blob.radius_m;
    vec2 slopes = widest_slopes();
    if (any(greaterThan(abs(chart[0].xy), slopes * (chart[0].z + reach_m) + reach_m)))
        return;

    // The singular values of the map from the chart to the picture.
    float depth_m = max(chart[0].z, 1e-3 * reach_m);
    mat2 pixels_per_m = mat2(chart[1].xy - chart[0].xy * (chart[1].z / depth_m),
                             chart[2].xy - chart[0].xy * (chart[2].z / depth_m)) *
                        (frame.focal_px / depth_m);
    mat2 squares = pixels_per_m * transpose(pixels_per_m);
    vec2 skew = vec2(0.5 * (squares[0].x - squares[1].y), squares[0].y);
    float widest = sqrt(0.5 * (squares[0].x + squares[1].y) + length(skew));
    float narrowest = abs(determinant(pixels_per_m)) / widest;

    if (outline.x * narrowest >= RESOLVED_PX) {
        reach_m += is_cap ? 0.7 / narrowest : 0.0;
        int grid =
            clamp(int(ceil(0.5 * log2(2.0 * reach_m / FINEST_CELL_M))), 0, PARTICLE_GRID - 1);
        list_blob(index, blob, is_cap ? grid : PARTICLE_GRID,
                  is_cap ? cap_cell_m(grid) : 2.0 * blob.radius_m, reach_m);
        return;
    }
    float area_m2 = is_cap ? PI * outline.x * outline.x
                           : blob.volume_m3 / (PARTICLE_DROP_DEPTH * blob.radius_m);
    vec2 sums =
        area_m2 * widest * narrowest * vec2(1.0, speck_transmittance(chart, blob.face, outline.y));

    // It is spread as points, at most a pixel apart, over a rectangle of its area and direction.
    vec2 sides_px = sqrt(area_m2) * vec2(widest, narrowest);
    ivec2 counts = clamp(ivec2(ceil(sides_px)), 1, MAX_SPECK_POINTS);
    float turn = 0.5 * atan(skew.y, skew.x + 1e-20);
    mat2 axes = mat2(cos(turn), sin(turn), -sin(turn), cos(turn));
    vec2 center_px = pixel_from_view(vec3(chart[0].xy, depth_m));
    float dither = uniform_from_bits(hash(floatBitsToUint(blob.x_m) + hash(uint(blob.drop))));
    for (int i = 0; i < counts.x * counts.y; i++) {
        vec2 share = (vec2(i % counts.x, i / counts.x) + 0.5) / vec2(counts) - 0.5;
        add_speck(center_px + axes * (share * sides_px), uint(blob.face >> 1),
                  sums / float(counts.x * counts.y), dither);
    }
}

void main()
{
    uvec2 counts = blob_counts();
    for (uint index = gl_GlobalInvocationID.x; index < counts.x + counts.y;
         index += gl_NumWorkGroups.x * BLOB_GROUP_SIZE)
        sort_blob(index, index < counts.x);
}
