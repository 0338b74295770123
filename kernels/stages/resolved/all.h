/* For the back ends: the functions that list.h names. */
#pragma once

#include "kernels/stages/resolved/forces.h"
#include "kernels/stages/resolved/query.h"
