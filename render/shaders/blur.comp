// Sums a level's discs, and joins them with those of the coarser levels. The LAST step, at the
// picture's own size, also lays the planes over each other.
// Variants: LAST
#include "blur_levels.glsl"
#include "depth_range.glsl"

layout(local_size_x = TILE_SIZE, local_size_y = TILE_SIZE) in;

layout(binding = SOURCE_UNIT) uniform usampler2DArray sources;
layout(binding = DETAIL_UNIT) uniform sampler2DArray coarser_sums;
layout(binding = BACKDROP_UNIT) uniform sampler2D backdrop;

// Negative if nothing reaches this tile.
float largest_radius_near(int plane)
{
    uint reach = 0u;
    for (int i = 0; i < 9; i++) {
        ivec2 tile = clamp(ivec2(gl_WorkGroupID.xy) + ivec2(i % 3, i / 3) - 1, ivec2(0),
                           level_tiles(level) - 1);
        reach = max(reach, reaches[reach_slot(level, plane, tile)]);
    }
    return uintBitsToFloat(reach) - 1.0;
}

// The finest level holds both what is sharp and what lies a little behind it, which the sharp
// hides.
float largest_radius_admitted(ivec3 texel)
{
    uvec4 own = texelFetch(sources, texel, 0);
    return level == 0 && texel.z == PLANE_FAR && source_color(own).a > 0.0
               ? 1.5 * uintBitsToFloat(own.z) + 0.25
               : 1e9;
}

// Beyond the picture's edges its mirror image stands in, but no brighter than this, so that a lamp
// near an edge has one disc.
float brightest_beyond(ivec2 texel)
{
    vec2 place = (vec2(texel) + 0.5) / vec2(level_size(level));
    vec4 around = textureLod(backdrop, place, float(level) + 5.0);
    return max(2.0 * largest(around.rgb) / max(around.a, 1e-3), 1.0);
}

vec4 sum_of_discs(ivec3 texel)
{
    float admitted = largest_radius_admitted(texel);
    float reach = largest_radius_near(texel.z) + 0.5;
    int rows = int(ceil(reach)) - 1;
    ivec2 size = level_size(level);
    float brightest = brightest_beyond(texel.xy);
    vec4 sum = vec4(0.0);
    for (int y = -rows; y <= rows; y++) {
        int columns = int(ceil(sqrt(max(reach * reach - float(y * y), 0.0)))) - 1;
        for (int x = -columns; x <= columns; x++) {
            ivec2 wanted = texel.xy + ivec2(x, y), found = mirrored(wanted, size);
            uvec4 source = texelFetch(sources, ivec3(found, texel.z), 0);
            vec4 color = source_color(source);
            color.rgb = min(color.rgb, found == wanted ? MAX_HALF : brightest);
            float radius = uintBitsToFloat(source.z);
            float weight = radius > admitted ? 0.0 : uintBitsToFloat(source.w);
            sum += color * (weight * disc_cover(radius, length(vec2(x, y))));
        }
    }
    return sum;
}

// What is behind gets only the room that is left. Discs of one surface leave exactly enough for
// each other, whichever levels draw them.
vec4 fill_behind(vec4 front, vec4 back)
{
    return front + back * clamp((1.0 - front.a) / max(back.a, 1e-9), 0.0, 1.0);
}

// Before the focus the larger discs are the nearer, and beyond it the farther.
vec4 blurred(ivec3 texel)
{
    vec4 own = sum_of_discs(texel), coarser = vec4(0.0);
    if (level < BLUR_LEVELS - 1) {
        vec2 place = (vec2(texel.xy) + 0.5) / vec2(2 * level_size(level + 1));
        coarser = textureLod(coarser_sums, vec3(place, texel.z), 0.0);
    }
    return texel.z == PLANE_FAR    ? fill_behind(own, coarser)
           : texel.z == PLANE_NEAR ? fill_behind(coarser, own)
                                   : own + coarser;
}

#ifdef LAST

layout(binding = DEPTH_UNIT) uniform usampler2D depth_ranges;
layout(binding = PANE_DEPTH_UNIT) uniform sampler2D pane_depths;
layout(binding = TARGET_IMAGE, rgba16f) writeonly uniform image2D light;

// A lens sees round a near edge, where the picture holds nothing. What lies beside it stands in.
vec4 uncovered(ivec2 pixel, float blur_px, float missing)
{
    vec2 place = (vec2(pixel) + 0.5) / vec2(picture_size());
    vec4 beside = textureLod(backdrop, place, log2(max(-0.6 * blur_px, 1.0)));
    return is_before_focus(blur_px) ? beside * clamp(missing / max(beside.a, 1e-9), 0.0, 8.0)
                                    : vec4(0.0);
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_in_picture(pixel))
        return;
#ifdef HAS_PHOTO
    vec4 cover = blurred(ivec3(pixel, PLANE_COVER));
    imageStore(light, pixel, min(cover / max(cover.a, 1.0), MAX_HALF));
    return;
#endif
    vec4 planes[PLANE_COUNT];
    for (int plane = 0; plane < PLANE_COUNT; plane++)
        planes[plane] = vec4(0.0);
    for (int plane = 0; plane < frame.plane_count; plane++) {
        vec4 sum = blurred(ivec3(pixel, plane));
        for (int i = 0; i < PLANE_COUNT; i++)
            planes[i] = i == plane ? sum / max(sum.a, 1.0) : planes[i];
    }
    float blur_px = blur_radius_px(nearest_inverse_depth(texelFetch(depth_ranges, pixel, 0).xy));
    vec4 near = planes[PLANE_NEAR], far = planes[PLANE_FAR];
    far += uncovered(pixel, blur_px, 1.0 - near.a - far.a);

    // A drop that straddles two planes must cover as much as in one.
    vec4 glass = planes[PLANE_FAR_GLASS];
    glass /= max(max(1.0 - planes[PLANE_NEAR_GLASS].a, glass.a), 1e-9);

    // Blurred glass does not spread over a sharp thing in front of it.
    if (frame.group_count > 0u && texelFetch(pane_depths, pixel, 0).x == 0.0)
        glass *= smoothstep(0.5, 3.0, abs(blur_px));
    vec4 sum = fill_behind(near, vec4(far.a * glass.rgb + (1.0 - glass.a) * far.rgb, far.a));
    sum = over(planes[PLANE_COVER], over(planes[PLANE_NEAR_GLASS], sum / max(sum.a, 1e-9)));
    imageStore(light, pixel, vec4(min(sum.rgb, MAX_HALF), 1.0));
}

#else

layout(binding = TARGET_IMAGE, rgba16f) writeonly uniform image2DArray sums;

void main()
{
    ivec3 texel = ivec3(gl_GlobalInvocationID);
    if (all(lessThan(texel.xy, level_size(level))))
        imageStore(sums, texel, min(blurred(texel), MAX_HALF));
}

#endif
