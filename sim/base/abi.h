/* What lets the public API and the formats grow: a caller or a file that asks for more than this
 * release has is refused, and never misread. */
#pragma once

#include "sim/base/error.h"

/* `tagged` points to a public struct that starts with its size, or is NULL. A release that adds
 * members to one must go on taking its earlier sizes. */
#define CHECK_SIZE(tagged, type, error) \
    check_struct_size((tagged) ? (tagged)->size : 0, sizeof(type), #type, error)

static inline ombro_status check_struct_size(size_t given, size_t known, const char *type,
                                             ombro_error *error)
{
    if (given == known)
        return OMBRO_OK;
    return FAIL(error, OMBRO_BAD_INPUT, "the %s has a size of %zu; set it to sizeof(%s)%s", type,
                given, type,
                given > known ? ", or if it is that, install the later release of Ombro for which "
                                "this program was built"
                              : "");
}

static inline ombro_status check_flags(uint32_t flags, uint32_t known, const char *of,
                                       ombro_error *error)
{
    if (!(flags & ~known))
        return OMBRO_OK;
    return FAIL(error, OMBRO_BAD_INPUT,
                "the flags of %s hold 0x%x, which this release does not know there; leave that out",
                of, flags & ~known);
}

static inline ombro_status check_format_version(const char *path, double version, int newest,
                                                ombro_error *error)
{
    if (!(version > newest))
        return OMBRO_OK;
    return FAIL(error, OMBRO_BAD_INPUT,
                "%s: has format version %g, but this Ombro reads up to %d; upgrade Ombro", path,
                version, newest);
}
