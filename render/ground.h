/* Where a world keeps the water on its surfaces, on the GPU. */
#pragma once

#include "render/layout.h"
#include "render/storage.h"
#include "sim/world/picture_source.h"

typedef struct GroundTables {
    bool has_water; /* otherwise there is nothing else */
    uint32_t column_count, cell_count;
    Table squares, beds, patches;
} GroundTables;
