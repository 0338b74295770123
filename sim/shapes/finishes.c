#include "sim/shapes/finishes.h"

static const FinishRecipe RECIPES[FINISH_COUNT] = {
    [FINISH_CONCRETE] =
        {"concrete", "concrete", {0.3f, 0.295f, 0.28f}, 0.55f, .pattern = PATTERN_PLASTER},
    [FINISH_ASPHALT] =
        {"asphalt", "asphalt", {0.07f, 0.07f, 0.074f}, 0.38f, .pattern = PATTERN_GRIT},
    [FINISH_BRICK] = {"brick", "brick", {0.33f, 0.12f, 0.07f}, 0.65f, .pattern = PATTERN_BRICK},
    [FINISH_SOIL] = {"soil", "soil", {0.13f, 0.08f, 0.045f}, 0.8f, .pattern = PATTERN_CLODS},
    [FINISH_GRASS] = {"grass", "grass", {0.07f, 0.16f, 0.035f}, 0.75f, .pattern = PATTERN_CLODS},
    [FINISH_WOOD] = {"wood", "wood", {0.3f, 0.15f, 0.06f}, 0.42f, .pattern = PATTERN_GRAIN},
    [FINISH_METAL] = {"metal", "metal", {0.56f, 0.57f, 0.58f}, 0.35f, .metallic = 1},
    [FINISH_PLASTIC] = {"plastic", "plastic", {0.6f, 0.6f, 0.57f}, .roughness = 0.3f},
    [FINISH_FABRIC] = {"fabric", "fabric", {0.3f, 0.03f, 0.03f}, .roughness = 0.7f},
    [FINISH_GLASS] = {"glass", "glass", {0.1f, 0.15f, 0.16f}, .roughness = 0.08f},
    [FINISH_WATER] = {"water", "water", {0.01f, 0.025f, 0.035f}, .roughness = 0.08f},
    [FINISH_ROAD] = {"road", "asphalt", {0.04f, 0.04f, 0.043f}, 0.3f, .pattern = PATTERN_ROAD},
    [FINISH_MARKING] =
        {"marking", "asphalt", {0.55f, 0.55f, 0.52f}, 0.34f, .pattern = PATTERN_ROAD},
    [FINISH_PAVING] =
        {"paving", "concrete", {0.1f, 0.097f, 0.094f}, 0.36f, .pattern = PATTERN_SLABS},
    [FINISH_KERB] = {"kerb", "concrete", {0.22f, 0.215f, 0.21f}, 0.36f, .pattern = PATTERN_GRIT},
    [FINISH_STONE] = {"stone", "concrete", {0.42f, 0.39f, 0.34f}, 0.6f, .pattern = PATTERN_PLASTER},
    [FINISH_SLATE] =
        {"slate", "concrete", {0.06f, 0.065f, 0.08f}, 0.65f, .pattern = PATTERN_SLATES},
    [FINISH_FRAME] = {"frame", "plastic", {0.55f, 0.54f, 0.5f}, .roughness = 0.4f},
    [FINISH_JOINERY] = {"joinery", "plastic", {0.02f, 0.06f, 0.04f}, .roughness = 0.5f},
    [FINISH_SHUTTER] = {"shutter", "wood", {0.09f, 0.12f, 0.11f}, .roughness = 0.75f},
    [FINISH_IRON] = {"iron", "metal", {0.022f, 0.025f, 0.027f}, .roughness = 0.33f},
    [FINISH_STRIPE] = {"stripe", "fabric", {0.62f, 0.58f, 0.48f}, .roughness = 0.7f},
    [FINISH_LACQUER] = {"lacquer", "metal", {0.3f, 0.02f, 0.02f}, 0.22f, .metallic = 0.25f},
    [FINISH_RUBBER] = {"rubber", "plastic", {0.012f, 0.012f, 0.013f}, .roughness = 0.55f},
    [FINISH_DARK_GLASS] = {"dark-glass", "glass", {0.008f, 0.011f, 0.015f}, .roughness = 0.12f},
    [FINISH_RED_LENS] = {"red-lens", "plastic", {0.35f, 0.006f, 0.005f}, .roughness = 0.15f},
    [FINISH_BARK] = {"bark", "wood", {0.08f, 0.06f, 0.042f}, 0.6f, .pattern = PATTERN_CLODS},
    [FINISH_LEAF] = {"leaf", "plastic", {0.07f, 0.14f, 0.03f}, .roughness = 0.42f},
    [FINISH_CLEAR] = {"clear-glass", "glass", {0.8f, 0.9f, 0.9f}, .roughness = 0.08f},
    [FINISH_GLOW] = {"glow", "glass", {0, 0, 0}, 1, .luminance_cd_m2 = 30},
    [FINISH_NEON] = {"neon", "glass", {0, 0, 0}, 1, .luminance_cd_m2 = 100},
    [FINISH_LANTERN] = {"lantern", "glass", {0, 0, 0}, 1, .luminance_cd_m2 = 3000},
};

const FinishRecipe *finish_recipe(Finish finish)
{
    return &RECIPES[finish];
}

Finish finish_of_material(const char *material)
{
    for (Finish finish = 0; material && finish <= FINISH_WATER; finish++)
        if (strcmp(material, RECIPES[finish].name) == 0)
            return finish;
    return FINISH_CONCRETE;
}
