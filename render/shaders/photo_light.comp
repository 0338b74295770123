// The diffuse light of a photo's surroundings, to the first order of spherical harmonics
// (Ramamoorthi and Hanrahan 2001). See sky.glsl.
#ifndef HAS_PHOTO
#define HAS_PHOTO
#endif
#include "sky.glsl"

layout(local_size_x = TILE_SIZE, local_size_y = TILE_SIZE) in;

layout(binding = TARGET_IMAGE, rgba16f) writeonly uniform image2D harmonics;

const int RAYS = TILE_SIZE * TILE_SIZE;

shared vec3 lights[RAYS];

// Fibonacci's spiral.
vec3 ray_of(int index)
{
    float up = 2.0 * (float(index) + 0.5) / float(RAYS) - 1.0, turn = 2.399963 * float(index);
    return vec3(sqrt(1.0 - up * up) * vec2(cos(turn), sin(turn)), up).xzy;
}

// The world is taken to be grey, so the geometric mean of the photo tells how bright its sky is.
vec3 unseen_sky(int own)
{
    vec2 place = (vec2(gl_LocalInvocationID.xy) + 0.5) / float(TILE_SIZE);
    float level = log2(float(max(setup.sensor.width, setup.sensor.height)) / float(2 * TILE_SIZE));
    lights[own].x = log2(luminance(textureLod(panorama, place, level).rgb) + 1e-4);
    barrier();
    float sum = 0.0;
    for (int i = 0; i < rolled(RAYS); i++)
        sum += lights[i].x;
    barrier();
    return vec3(setup.photo.sky * max(exp2(sum / float(RAYS)) - 1e-4, 0.0));
}

void main()
{
    int own = int(gl_LocalInvocationIndex);
    vec3 sky = min(unseen_sky(own), MAX_HALF);
    lights[own] = round_photo(ray_of(own), 0.15, sky);
    barrier();
    if (own > 4)
        return;
    vec3 sum = vec3(0.0);
    for (int i = 0; i < rolled(RAYS); i++)
        sum += lights[i] * (own == 0 ? 1.0 : 2.0 * ray_of(i)[(own - 1) % 3]);
    imageStore(harmonics, ivec2(own, 0), vec4(own == 4 ? sky : sum / float(RAYS), 1.0));
}
