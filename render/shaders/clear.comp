// Zeroes a buffer, which an H100's driver does at only 30 GB/s.
#include "shared_layout.h"

layout(local_size_x = CLEAR_GROUP_SIZE) in;

layout(location = ARGUMENT_LOCATION) uniform uint count;

layout(std430, binding = CLEARED_BINDING) writeonly restrict buffer Cleared
{
    uvec4 cleared[];
};

void main()
{
    for (uint i = gl_GlobalInvocationID.x; i < count; i += gl_NumWorkGroups.x * CLEAR_GROUP_SIZE)
        cleared[i] = uvec4(0u);
}
