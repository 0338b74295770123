/* The shaders' layouts, in C. cglm's vec3 and vec4 are arrays of floats. */
#pragma once

#include <cglm/cglm.h>
#include <string.h>

typedef unsigned int uint;

#include "kernels/glass_layout.h"
#include "kernels/ground_layout.h"
#include "kernels/streak_layout.h"
#include "render/shaders/glass_tables.h"
#include "render/shaders/shared_layout.h"
#include "render/shaders/wet_tables.h"
