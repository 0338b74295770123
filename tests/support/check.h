/* cmocka, and checks that NaN fails. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <math.h>
#include <ombro/ombro.h>
#include <string.h>

/* For the second argument of ombro_world_add_glass_drops: pane, side, count and the arrays. */
#define GLASS_DROPS(...) (&(ombro_glass_drops){sizeof(ombro_glass_drops), 0, __VA_ARGS__})

/* What a test program returns when this machine cannot run it; CTest reports "Skipped". */
enum { EXIT_SKIPPED = 77 };

#define assert_between(value, low, high) check_between(value, low, high, #value, __FILE__, __LINE__)

#define assert_near(value, expected, tolerance) \
    check_near(value, expected, tolerance, #value, __FILE__, __LINE__)

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

/* For a call whose last argument is `&error`, which this declares. */
#define assert_ok(call)                             \
    do {                                            \
        ombro_error error = {{0}};                  \
        check_ok(call, &error, __FILE__, __LINE__); \
    } while (0)

/* The same, for a call that must fail with `status` and a message that holds `part`. */
#define assert_fails(call, status, part)      \
    do {                                      \
        ombro_error error = {{0}};            \
        assert_int_equal(call, status);       \
        assert_contains(error.message, part); \
    } while (0)

static inline void check_between(double value, double low, double high, const char *name,
                                 const char *file, int line)
{
    if (!(value >= low && value <= high)) {
        print_error("%s is %.9g, outside %.9g to %.9g\n", name, value, low, high);
        _fail(file, line);
    }
}

static inline void check_near(double value, double expected, double tolerance, const char *name,
                              const char *file, int line)
{
    check_between(value, expected - tolerance, expected + tolerance, name, file, line);
}

static inline void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (!text || !strstr(text, part)) {
        print_error("\"%s\" lacks \"%s\"\n", text ? text : "(null)", part);
        _fail(file, line);
    }
}

static inline void check_ok(ombro_status status, const ombro_error *error, const char *file,
                            int line)
{
    if (status != OMBRO_OK) {
        print_error("%s\n", error->message);
        _fail(file, line);
    }
}
