#include "sim/shapes/finishes.h"

static const FinishRecipe RECIPES[FINISH_COUNT] = {
    [FINISH_CONCRETE] = {{0.3f, 0.295f, 0.28f}, 0.55f, .pattern = PATTERN_PLASTER},
    [FINISH_ASPHALT] = {{0.07f, 0.07f, 0.074f}, 0.38f, .pattern = PATTERN_GRIT},
    [FINISH_BRICK] = {{0.33f, 0.12f, 0.07f}, 0.65f, .pattern = PATTERN_BRICK},
    [FINISH_SOIL] = {{0.13f, 0.08f, 0.045f}, 0.8f, .pattern = PATTERN_CLODS},
    [FINISH_GRASS] = {{0.07f, 0.16f, 0.035f}, 0.75f, .pattern = PATTERN_CLODS},
    [FINISH_WOOD] = {{0.3f, 0.15f, 0.06f}, 0.42f, .pattern = PATTERN_GRAIN},
    [FINISH_METAL] = {{0.56f, 0.57f, 0.58f}, 0.35f, .metallic = 1},
    [FINISH_PLASTIC] = {{0.6f, 0.6f, 0.57f}, .roughness = 0.3f},
    [FINISH_FABRIC] = {{0.3f, 0.03f, 0.03f}, .roughness = 0.7f},
    [FINISH_GLASS] = {{0.1f, 0.15f, 0.16f}, .roughness = 0.08f},
    [FINISH_WATER] = {{0.01f, 0.025f, 0.035f}, .roughness = 0.08f},
    [FINISH_ROAD] = {{0.04f, 0.04f, 0.043f}, 0.3f, .pattern = PATTERN_ROAD},
    [FINISH_MARKING] = {{0.55f, 0.55f, 0.52f}, 0.34f, .pattern = PATTERN_ROAD},
    [FINISH_PAVING] = {{0.1f, 0.097f, 0.094f}, 0.36f, .pattern = PATTERN_SLABS},
    [FINISH_KERB] = {{0.22f, 0.215f, 0.21f}, 0.36f, .pattern = PATTERN_GRIT},
    [FINISH_STONE] = {{0.42f, 0.39f, 0.34f}, 0.6f, .pattern = PATTERN_PLASTER},
    [FINISH_SLATE] = {{0.06f, 0.065f, 0.08f}, 0.65f, .pattern = PATTERN_SLATES},
    [FINISH_FRAME] = {{0.55f, 0.54f, 0.5f}, .roughness = 0.4f},
    [FINISH_JOINERY] = {{0.02f, 0.06f, 0.04f}, .roughness = 0.5f},
    [FINISH_SHUTTER] = {{0.09f, 0.12f, 0.11f}, .roughness = 0.75f},
    [FINISH_IRON] = {{0.022f, 0.025f, 0.027f}, .roughness = 0.33f},
    [FINISH_STRIPE] = {{0.62f, 0.58f, 0.48f}, .roughness = 0.7f},
    [FINISH_LACQUER] = {{0.3f, 0.02f, 0.02f}, 0.22f, .metallic = 0.25f},
    [FINISH_RUBBER] = {{0.012f, 0.012f, 0.013f}, .roughness = 0.55f},
    [FINISH_DARK_GLASS] = {{0.008f, 0.011f, 0.015f}, .roughness = 0.12f, .name = "dark-glass"},
    [FINISH_RED_LENS] = {{0.35f, 0.006f, 0.005f}, .roughness = 0.15f},
    [FINISH_BARK] = {{0.08f, 0.06f, 0.042f}, 0.6f, .pattern = PATTERN_CLODS},
    [FINISH_LEAF] = {{0.07f, 0.14f, 0.03f}, .roughness = 0.42f},
    [FINISH_CLEAR] = {{0.8f, 0.9f, 0.9f}, .roughness = 0.08f, .name = "clear-glass"},
    [FINISH_GLOW] = {{0, 0, 0}, 1, .luminance_cd_m2 = 30},
    [FINISH_NEON] = {{0, 0, 0}, 1, .luminance_cd_m2 = 100},
    [FINISH_LANTERN] = {{0, 0, 0}, 1, .luminance_cd_m2 = 3000},
};

const FinishRecipe *finish_recipe(Finish finish)
{
    return &RECIPES[finish];
}

Finish finish_of_material(const char *material)
{
    static const char *const NAMES[] = {
        [FINISH_CONCRETE] = "concrete", [FINISH_ASPHALT] = "asphalt", [FINISH_BRICK] = "brick",
        [FINISH_SOIL] = "soil",         [FINISH_GRASS] = "grass",     [FINISH_WOOD] = "wood",
        [FINISH_METAL] = "metal",       [FINISH_PLASTIC] = "plastic", [FINISH_FABRIC] = "fabric",
        [FINISH_GLASS] = "glass",       [FINISH_WATER] = "water",
    };
    for (size_t i = 0; material && i < COUNT_OF(NAMES); i++)
        if (strcmp(material, NAMES[i]) == 0)
            return (Finish)i;
    return FINISH_CONCRETE;
}
