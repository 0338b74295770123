/* Failures and notes: how the libraries talk without printing. */
#pragma once

#include <ombro/ombro.h>

#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define TRY(call)                          \
    do {                                   \
        const ombro_status tried = (call); \
        if (tried != OMBRO_OK)             \
            return tried;                  \
    } while (0)

/* `return FAIL(error, OMBRO_BAD_INPUT, "%s: ...", path);` */
#define FAIL(error, status, ...) (error_write(error, __VA_ARGS__), (ombro_status)(status))
#define FAIL_MEMORY(error) FAIL(error, OMBRO_NO_MEMORY, "out of host memory")

/* For the arguments of public functions. */
#define REQUIRE(condition, error)                                                      \
    do {                                                                               \
        if (!(condition))                                                              \
            return FAIL(error, OMBRO_BAD_INPUT, "%s needs: %s", __func__, #condition); \
    } while (0)

/* `error` may be NULL, and its own message may be one of the arguments. */
void error_write(ombro_error *error, const char *format, ...) PRINTF_LIKE(2, 3);

typedef struct Notes {
    char **lines;
    size_t count;
} Notes;

/* Keeps each distinct line once. `notes` may be NULL. */
void notes_add(Notes *notes, const char *format, ...) PRINTF_LIKE(2, 3);
void notes_free(Notes *notes);
