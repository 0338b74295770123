#include "sim/base/text.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* glibc hands out one static object for the C locale, so this neither allocates nor fails. */
static locale_t enter_c_locale(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static void leave_c_locale(locale_t previous)
{
    freelocale(uselocale(previous));
}

static size_t character_bytes(unsigned char lead)
{
    return lead < 0x80   ? 1
           : lead < 0xc2 ? 0
           : lead < 0xe0 ? 2
           : lead < 0xf0 ? 3
           : lead < 0xf5 ? 4
                         : 0;
}

void text_print_list(char *text, size_t size, const char *format, va_list arguments)
{
    const locale_t previous = enter_c_locale();
    const int wanted = vsnprintf(text, size, format, arguments);
    leave_c_locale(previous);
    if (size < 2 || wanted < 0 || (size_t)wanted < size)
        return;
    size_t last = size - 2;
    while (last > 0 && ((unsigned char)text[last] & 0xc0) == 0x80)
        last--;
    if (last + character_bytes((unsigned char)text[last]) > size - 1)
        text[last] = '\0';
}

void text_print(char *text, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_print_list(text, size, format, arguments);
    va_end(arguments);
}

void text_add_item(char *list, size_t size, const char *format, ...)
{
    size_t used = strlen(list);
    text_print(list + used, size - used, "%s", used ? ", " : "");
    used = strlen(list);
    va_list arguments;
    va_start(arguments, format);
    text_print_list(list + used, size - used, format, arguments);
    va_end(arguments);
}

char *text_new(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const locale_t previous = enter_c_locale();
    const int length = vasprintf(&text, format, arguments);
    leave_c_locale(previous);
    va_end(arguments);
    return length < 0 ? NULL : text;
}

double text_to_number(const char *text, char **end)
{
    const locale_t previous = enter_c_locale();
    const double value = strtod(text, end);
    leave_c_locale(previous);
    return value;
}

void text_from_number(char text[32], double value)
{
    for (int digits = 15; digits <= 17; digits++) {
        text_print(text, 32, "%.*g", digits, value);
        if (text_to_number(text, NULL) == value)
            return;
    }
}

static int lower(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool text_starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

bool text_equal_any_case(const char *a, const char *b)
{
    while (*a && lower(*a) == lower(*b)) {
        a++;
        b++;
    }
    return *a == *b;
}

bool text_ends_with(const char *text, const char *ending_any_case)
{
    const size_t length = strlen(text), ending = strlen(ending_any_case);
    return length >= ending && text_equal_any_case(text + length - ending, ending_any_case);
}

bool text_is_utf8(const char *text, size_t length)
{
    for (size_t i = 0; i < length;) {
        const size_t bytes = character_bytes((unsigned char)text[i]);
        if (bytes == 0 || i + bytes > length)
            return false;
        for (size_t k = 1; k < bytes; k++)
            if (((unsigned char)text[i + k] & 0xc0) != 0x80)
                return false;
        i += bytes;
    }
    return true;
}

void text_mend_utf8(char *text)
{
    for (size_t bytes; *text; text += bytes) {
        bytes = character_bytes((unsigned char)*text);
        if (bytes == 0 || !text_is_utf8(text, strnlen(text, bytes))) {
            *text = '?';
            bytes = 1;
        }
    }
}

size_t text_distance(const char *a, const char *b)
{
    enum { LONGEST = 127 };
    const size_t rows = strnlen(a, LONGEST), columns = strnlen(b, LONGEST);
    size_t cost[LONGEST + 1];
    for (size_t j = 0; j <= columns; j++)
        cost[j] = j;
    for (size_t i = 1; i <= rows; i++) {
        size_t diagonal = cost[0];
        cost[0] = i;
        for (size_t j = 1; j <= columns; j++) {
            const size_t change = diagonal + (lower(a[i - 1]) != lower(b[j - 1]));
            const size_t gap = 1 + (cost[j] < cost[j - 1] ? cost[j] : cost[j - 1]);
            diagonal = cost[j];
            cost[j] = change < gap ? change : gap;
        }
    }
    return cost[columns];
}

/* The next letter or digit before the end, in lower case; or 0. */
static char next_telling(const char **text, const char *end)
{
    while (*text < end) {
        const char letter = *(*text)++, lower = (char)(letter | 0x20);
        if (letter >= '0' && letter <= '9')
            return letter;
        if (lower >= 'a' && lower <= 'z')
            return lower;
    }
    return 0;
}

bool text_is_among(const char *text, const char *names)
{
    const char *text_end = text + strlen(text);
    while (*names) {
        const char *end = names + strcspn(names, " "), *own = text;
        for (char letter; (letter = next_telling(&own, text_end)) == next_telling(&names, end);)
            if (!letter)
                return true;
        names = end + (*end == ' ');
    }
    return false;
}
