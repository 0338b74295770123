// Moves what raster.comp has found into the prepass's textures, and leaves zeros for the next time.
#include "samples.glsl"

layout(local_size_x = TILE_SIZE, local_size_y = TILE_SIZE) in;

layout(binding = TARGET_IMAGE, r32ui) writeonly uniform SAMPLES(uimage2D) sample_numbers;
layout(binding = DEPTH_IMAGE, r32f) writeonly uniform SAMPLES(image2D) sample_depths;

layout(std430, binding = SAMPLE_WORDS_BINDING) restrict buffer SampleWords
{
    uvec2 sample_words[];
};

#ifdef HAS_SAMPLES
#define AT(pixel, index) pixel, index
#else
#define AT(pixel, index) pixel
#endif

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    int area = frame.width * frame.height;
    for (int i = 0; i < SAMPLE_COUNT && is_in_picture(pixel); i++) {
        int word = i * area + pixel.y * frame.width + pixel.x;
        uvec2 found = sample_words[word];
        imageStore(sample_depths, AT(pixel, i), vec4(uintBitsToFloat(found.y)));
        imageStore(sample_numbers, AT(pixel, i), uvec4(found.x));
        sample_words[word] = uvec2(0u);
    }
}
