/* What water meets. The roughnesses are suggested defaults, not measurements; the splash threshold
 * of a dry surface stops changing below 0.05 um and above 12 um. */
#pragma once

#define GLASS_ROUGHNESS_UM 0.01

/* MATERIAL(name, mean roughness in micrometres) */
#define MATERIALS(MATERIAL)   \
    MATERIAL("asphalt", 500)  \
    MATERIAL("concrete", 100) \
    MATERIAL("brick", 50)     \
    MATERIAL("soil", 300)     \
    MATERIAL("grass", 12)     \
    MATERIAL("wood", 6)       \
    MATERIAL("metal", 0.8)    \
    MATERIAL("plastic", 0.14) \
    MATERIAL("fabric", 50) MATERIAL("glass", GLASS_ROUGHNESS_UM) MATERIAL("water", 0)

/* FINISH(name, advancing and receding contact angle in degrees). Suggested, not measured. */
#define PANE_FINISHES(FINISH) \
    FINISH("clean", 30, 10)   \
    FINISH("window", 60, 40) FINISH("coated", 110, 95) FINISH("acrylic", 75, 55)
