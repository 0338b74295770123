/* Every function that list.h names, for the back ends. */
#pragma once

#include "kernels/stages/ripples/pack.h"
