/* The shaders' layouts, in C. cglm's vec3 and vec4 are arrays of floats. */
#pragma once

#include <cglm/cglm.h>
#include <string.h>

typedef unsigned int uint;
typedef uint uvec4[4] __attribute__((aligned(16)));

typedef struct SkySetup SkySetup;
typedef struct Cascade Cascade;
typedef struct ShadowSetup ShadowSetup;
typedef struct ProbeBox ProbeBox;
typedef struct AmbientSetup AmbientSetup;
typedef struct AirSetup AirSetup;
typedef struct BoltSetup BoltSetup;
typedef struct StreakSetup StreakSetup;
typedef struct Distortion Distortion;
typedef struct SensorSetup SensorSetup;
typedef struct PhotoSetup PhotoSetup;
typedef struct FinishSetup FinishSetup;
typedef struct Posing Posing;

#include "kernels/glass_layout.h"
#include "kernels/ground_layout.h"
#include "kernels/streak_layout.h"
#include "render/shaders/geometry_tables.h"
#include "render/shaders/glass_tables.h"
#include "render/shaders/light_tables.h"
#include "render/shaders/motion_tables.h"
#include "render/shaders/setup_tables.h"
#include "render/shaders/shared_layout.h"
#include "render/shaders/streak_tables.h"
#include "render/shaders/wet_tables.h"
