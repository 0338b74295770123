// The sources of a level: the FIRST from the picture and the sheets, the others from what the level
// before leaves undrawn. MATTES are those of mattes.comp.
// Variants: FIRST FIRST+MATTES
#include "blur_levels.glsl"
#include "depth_range.glsl"
#include "rain.glsl"

layout(local_size_x = TILE_SIZE, local_size_y = TILE_SIZE) in;

layout(binding = SOURCES_IMAGE, rgba32ui) writeonly uniform uimage2DArray sources;

void store_source(ivec3 texel, vec4 color, float radius)
{
    float share = color.a > 0.0 ? drawn_share(radius, level) : 0.0;
    radius = level == BLUR_LEVELS - 1 ? min(radius, largest_radius(level)) : radius;
    radius = max(radius, 0.5);
    float weight = share / disc_area(share > 0.0 ? radius : 0.0);
    imageStore(sources, texel,
               uvec4(packHalf2x16(color.rg), packHalf2x16(color.ba), floatBitsToUint(radius),
                     floatBitsToUint(weight)));
    int slot = reach_slot(level, texel.z, texel.xy / TILE_SIZE);
    uint reach = floatBitsToUint(ceil(4.0 * radius) / 4.0 + 1.0);
    if (share > 0.0 && reach > reaches[slot])
        atomicMax(reaches[slot], reach);
}

#ifdef FIRST

layout(binding = SOURCE_UNIT) uniform sampler2D light;
layout(binding = DEPTH_UNIT) uniform usampler2D depth_ranges;
layout(binding = PANE_DEPTH_UNIT) uniform sampler2D pane_depths;
layout(binding = SHEETS_UNIT) uniform sampler2DArray sheets;
layout(binding = SHEET_BLURS_UNIT) uniform sampler2D sheet_blurs;
layout(binding = TARGET_IMAGE, rgba16f) writeonly uniform image2D backdrop;

vec4 sheet_at(ivec2 pixel, int sheet)
{
    vec4 color = texelFetch(sheets, ivec3(pixel, sheet), 0);
#ifdef MATTES
    // The sheets share them out. Glass hides no matte, but only what has some alpha is blurred.
    float all_sheets = 1e-9;
    for (int i = 0; i < frame.plane_count - PLANE_FAR_GLASS; i++)
        all_sheets += texelFetch(sheets, ivec3(pixel, i), 0).a;
    color = vec4(0.0, front_rain_at(pixel).a, texelFetch(pane_depths, pixel, 0).y, 2e-4) *
            (color.a / all_sheets);
#endif
    return color;
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_in_picture(pixel))
        return;
    float blur_px = blur_radius_px(nearest_inverse_depth(texelFetch(depth_ranges, pixel, 0).xy));
#ifdef HAS_PHOTO
    vec4 color = vec4(0.0); // it has its blur already
#else
    vec4 color = vec4(texelFetch(light, pixel, 0).rgb, 1.0);
#endif
    vec4 far = is_before_focus(blur_px) ? vec4(0.0) : color;
    imageStore(backdrop, pixel, far);
    store_source(ivec3(pixel, PLANE_FAR), far, abs(blur_px));
    store_source(ivec3(pixel, PLANE_NEAR), color - far, abs(blur_px));
    for (int plane = PLANE_FAR_GLASS; plane < frame.plane_count; plane++) {
        int sheet = plane - PLANE_FAR_GLASS;
        bool has_pane = texelFetch(pane_depths, pixel, 0).x > 0.0;
        store_source(ivec3(pixel, plane),
                     has_pane ? sheet_at(pixel, sheet) : vec4(0.0),
                     has_pane ? texelFetch(sheet_blurs, pixel, 0)[sheet] : 0.0);
    }
}

#else

layout(binding = SOURCE_UNIT) uniform usampler2DArray finer_sources;

// The weights 1, 3, 3, 1 keep a point's place between the texels. The brightest has the most say in
// the radius, since its disc shows most.
void main()
{
    ivec3 texel = ivec3(gl_GlobalInvocationID);
    if (any(greaterThanEqual(texel.xy, level_size(level))))
        return;
    vec4 sum = vec4(0.0);
    vec2 radii = vec2(0.0);
    for (int i = 0; i < 16; i++) {
        ivec2 offset = ivec2(i & 3, i >> 2);
        ivec2 finer = mirrored(2 * texel.xy - 1 + offset, level_size(level - 1));
        uvec4 source = texelFetch(finer_sources, ivec3(finer, texel.z), 0);
        vec2 weights = (2.0 - abs(vec2(offset) - 1.5)) / 4.0;
        float radius = uintBitsToFloat(source.z);
        vec4 color =
            source_color(source) * (weights.x * weights.y * (1.0 - drawn_share(radius, level - 1)));
        sum += color;
        radii += (color.a + largest(color.rgb)) * vec2(0.5 * radius, 1.0);
    }
    store_source(texel, sum, radii.x / max(radii.y, 1e-20));
}

#endif
