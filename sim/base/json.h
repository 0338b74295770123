/* JSON for callers of the C API. */
#pragma once

#include "sim/base/error.h"

#include <jansson.h>

static inline json_t *json_vector(const double vector[3])
{
    return json_pack("[fff]", vector[0], vector[1], vector[2]);
}

/* Consumes the value, which is NULL if making it ran out of memory. */
static inline ombro_status json_finish(json_t *value, char **text, ombro_error *error)
{
    *text = value ? json_dumps(value, JSON_INDENT(2)) : NULL;
    json_decref(value);
    return *text ? OMBRO_OK : FAIL_MEMORY(error);
}
