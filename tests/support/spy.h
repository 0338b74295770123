/* Lets a test stand between the library and every back end that it makes, all of one kind. */
#pragma once

#include "kernels/backend.h"

/* The test defines this. It may replace operations, and keep the `real` ones to call. */
void spy_on(BackendOperations *operations, const BackendOperations *real);
