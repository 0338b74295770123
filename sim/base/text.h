/* Text helpers. Numbers are read and written with a decimal point, whatever the caller's locale. */
#pragma once

#include "sim/base/error.h"

#include <stdarg.h>
#include <stdbool.h>

/* As snprintf, but never cuts a UTF-8 character in half. */
void text_print(char *text, size_t size, const char *format, ...) PRINTF_LIKE(3, 4);
void text_print_list(char *text, size_t size, const char *format, va_list arguments);

/* Adds to a list of names, after a comma unless it is the first. */
void text_add_item(char *list, size_t size, const char *format, ...) PRINTF_LIKE(3, 4);

/* A new string for free(), or NULL without memory. */
char *text_new(const char *format, ...) PRINTF_LIKE(1, 2);

/* As strtod. */
double text_to_number(const char *text, char **end);

/* The shortest decimal that reads back to the same bits. */
void text_from_number(char text[32], double value);

bool text_starts_with(const char *text, const char *start);

/* Ignores the case of ASCII letters only, as Turkish locales would not. */
bool text_equal_any_case(const char *a, const char *b);
bool text_ends_with(const char *text, const char *ending_any_case);

/* Whether it is one of the names, which spaces separate. Only ASCII letters and digits count, in
 * any case, so "Rate (mm/h)" is rate_mm_h. */
bool text_is_among(const char *text, const char *names);

bool text_is_utf8(const char *text, size_t length);

/* Puts '?' for each byte that is not UTF-8, such as those of a character that "%.40s" has cut. */
void text_mend_utf8(char *text);

/* Insertions, deletions and changes that turn one word into the other, for "did you mean". */
size_t text_distance(const char *a, const char *b);
