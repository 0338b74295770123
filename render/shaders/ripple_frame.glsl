// The settings of this picture's ripples.
#include "frame.glsl"
#include "ripple_tables.h"

layout(std140, binding = RIPPLE_FRAME_BINDING) uniform RippleFrameBlock
{
    RippleFrame ripple_frame;
};

ivec2 field_size()
{
    return ivec2(ripple_frame.width, ripple_frame.height);
}
