// As export.comp, for the layers of water on surfaces.
#include "mirror.glsl"
#include "wetness.glsl"

layout(local_size_x = TILE_SIZE, local_size_y = TILE_SIZE) in;

layout(location = ARGUMENT_LOCATION) uniform int layer;

layout(std430, binding = EXPORT_BINDING) writeonly restrict buffer Export
{
    float values[];
};

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!is_in_picture(pixel))
        return;
    int index = pixel.y * frame.width + pixel.x;
    Wetness wetness = wetness_at(pixel, 0);
    Ripple ripple = ripple_at(pixel);
    Coat coat = unpack_coat(texelFetch(coats, pixel, 0));
    if (layer == LAYER_RIPPLE_SLOPE) {
        values[2 * index] = ripple.slope.x;
        values[2 * index + 1] = ripple.slope.y;
    } else if (layer == LAYER_RIPPLE_VARIANCE) {
        values[index] = ripple.variance;
    } else if (layer == LAYER_WETNESS) {
        values[3 * index] = max(wetness.dark, wetness.cover);
        values[3 * index + 1] = wetness.cover;
        values[3 * index + 2] = coat.submerged * float(coat.samples) / float(frame.samples);
    } else {
        values[index] = layer == LAYER_WATER_DEPTH ? wetness.depth_m : ripple.height_m;
    }
}
