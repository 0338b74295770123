/* Every function of GROUND_STAGES, for the back ends. */
#pragma once

#include "kernels/stages/ground/query.h"
#include "kernels/stages/ground/soaking.h"
#include "kernels/stages/ground/spin_up.h"
