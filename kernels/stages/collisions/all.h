#pragma once

#include "kernels/stages/collisions/search.h"
#include "kernels/stages/collisions/settle.h"
