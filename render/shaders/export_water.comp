// The layers of water on surfaces.
#include "export.glsl"
#include "mirror.glsl"
#include "wetness.glsl"

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_on_sensor(pixel))
        return;
    ivec2 seen = sightline_of(pixel).pixel;
    Wetness wetness = wetness_at(seen, 0);
    Ripple ripple = ripple_at(seen);
    Coat coat = unpack_coat(texelFetch(coats, seen, 0));
    if (layer == LAYER_RIPPLE_SLOPE) {
        export_floats(pixel, ripple.slope.xyxy, 2);
    } else if (layer == LAYER_RIPPLE_VARIANCE) {
        export_floats(pixel, vec4(ripple.variance), 1);
    } else if (layer == LAYER_WETNESS) {
        float submerged = coat.submerged * float(coat.samples) / float(frame.samples);
        export_floats(pixel, vec4(max(wetness.dark, wetness.cover), wetness.cover, submerged, 0.0), 3);
    } else {
        export_floats(pixel, vec4(layer == LAYER_WATER_DEPTH ? wetness.depth_m : ripple.height_m), 1);
    }
}
