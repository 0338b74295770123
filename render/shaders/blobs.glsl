// The packed water, and lists of it by place: hashed grids over the charts (Teschner et al. 2003).
// A blob is linked into the cells that it reaches, in a grid so coarse that they are at most four.
#include "frame.glsl"
#include "glass_layout.h"

#ifndef LIST_ACCESS
#define LIST_ACCESS readonly
#endif

layout(binding = BLOBS_UNIT) uniform usamplerBuffer blob_texels;

// A link is one more than its place in `next_links`, and zero ends a list.
layout(std430, binding = BLOB_LISTS_BINDING) LIST_ACCESS restrict buffer BlobLists
{
    uint used_grids[MAX_FACES];      // a bit for each
    uint drop_volumes[DROP_BUCKETS]; // of the particles, by their drop
    uint first_links[BLOB_BUCKETS];
    uint next_links[];
};

// The grids before it hold caps.
const int PARTICLE_GRID = 8;
const float FINEST_CELL_M = 1e-3;

// A cap's outline stays within this many of its radii.
const float CAP_REACH = 1.3;

// Drops' volumes are in cubes of the kernel's radius, over this. The few drops that share a bucket
// look a little too large.
const float DROP_VOLUME_UNITS = 4096.0;

uint drop_bucket(Blob particle)
{
    return hash(uint(particle.drop)) % DROP_BUCKETS;
}

// Of caps and of particles.
uvec2 blob_counts()
{
    return texelFetch(blob_texels, 0).xy;
}

int blob_texel(uint index)
{
    return GLASS_HEADER_BYTES / 16 + int(index) * BLOB_TEXELS;
}

Blob blob_at(uint index)
{
    vec4 first = uintBitsToFloat(texelFetch(blob_texels, blob_texel(index)));
    uvec4 second = texelFetch(blob_texels, blob_texel(index) + 1);
    return Blob(first.x, first.y, first.z, first.w, uintBitsToFloat(second.x),
                uintBitsToFloat(second.y), int(second.z), int(second.w));
}

// All have the same.
float particle_radius_m()
{
    return uintBitsToFloat(texelFetch(blob_texels, blob_texel(blob_counts().x)).z);
}

float cap_cell_m(int grid)
{
    return FINEST_CELL_M * float(1 << 2 * grid);
}

// Cells that touch never share a bucket, so no list holds a blob twice.
uint bucket_of(int face, int grid, ivec2 cell)
{
    return (hash(uint(face * 16 + grid)) + uint(cell.x) + uint(cell.y) * 40503u) % BLOB_BUCKETS;
}

// The radius of a cap as seen from above, and the sine of its slope there. The tangent t of half
// its contact angle solves t^3 + 3 t = 6 V / (pi a^3).
vec2 cap_outline(Blob cap)
{
    float half_sum = 3.0 / PI * cap.volume_m3 / (cap.radius_m * cap.radius_m * cap.radius_m);
    float root = pow(half_sum + sqrt(half_sum * half_sum + 1.0), 1.0 / 3.0);
    float t = root - 1.0 / root, sine = 2.0 * t / (1.0 + t * t);
    return t > 1.0 ? vec2(cap.radius_m / sine, 1.0) : vec2(cap.radius_m, sine);
}
