// For each set of maps, the tiles of the picture in which it shows. Where there are more sets than
// lists they share them, which costs only time.
#include "samples.glsl"

layout(binding = SOURCE_UNIT) uniform SAMPLES(usampler2D) sample_numbers;
layout(binding = TARGET_IMAGE, rgba32f) restrict uniform image2D shaded;
layout(binding = SHEENS_IMAGE, rgba32ui) restrict uniform uimage2D sheens;

// One more than there are sets.
layout(std430, binding = SET_STARTS_BINDING) readonly restrict buffer SetStarts
{
    SetStart set_starts[];
};

layout(std430, binding = TILES_BINDING) restrict buffer Tiles
{
    Dispatch tile_dispatches[TILE_LISTS];
    uint listed_tiles[];
};

uint tile_slot(uint list, uint item)
{
    return item * TILE_LISTS + list;
}

bool is_in_set(uint number, uint set)
{
    return number >= set_starts[set].number && number < set_starts[set + 1u].number;
}
