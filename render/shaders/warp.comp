// From a texture of the frame's size to one of the sensor's.
#include "sensor.glsl"

layout(local_size_x = TILE_SIZE, local_size_y = TILE_SIZE) in;

layout(binding = SOURCE_UNIT) uniform sampler2D source;
layout(binding = TARGET_IMAGE, rgba16f) writeonly uniform image2D target;

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (is_on_sensor(pixel))
        imageStore(target, pixel, warped(source, sightline_of(pixel)));
}
