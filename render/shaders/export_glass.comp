// The drop on glass that the middle of each pixel sees first.
#include "export.glsl"
#include "water_surface.glsl"

layout(binding = PANE_HITS_UNIT) uniform usampler2DArray pane_hits;

uint drop_along(Sightline line)
{
    for (int i = 0; i < rolled(2 * PANE_LAYERS); i++) {
        uvec2 hit = texelFetch(pane_hits, ivec3(line.pixel, i / 2), 0).xy;
        if (hit.x == 0u)
            break;
        Spot spot = spot_at(hit, pixel_from_view(line.ray));
        Water water = water_at(spot, int(2u * spot.pane) + (int(!spot.shows_front) ^ (i & 1)));
        if (length(water.place) <= 1.0 && hit_share(hit) >= 0.5)
            return max(water.drop, 1u);
    }
    return 0u;
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_on_sensor(pixel))
        return;
    Sightline line = sightline_of(pixel);
    export_words(pixel, uvec4(line.exists ? drop_along(line) : 0u), 1);
}
