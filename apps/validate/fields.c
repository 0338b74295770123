#include "apps/validate/check.h"

extern const Field fall_field, sizes_field, showers_field, collisions_field, gauges_field,
    splash_field, glass_field, flow_field, wetting_field, ripples_field, resolved_field,
    engine_field;

const Field *const fields[] = {
    &fall_field,  &sizes_field, &showers_field, &collisions_field, &gauges_field,   &splash_field,
    &glass_field, &flow_field,  &wetting_field, &ripples_field,    &resolved_field, &engine_field,
    NULL};
