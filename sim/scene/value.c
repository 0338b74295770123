#include "sim/scene/value.h"

#include "sim/base/file.h"
#include "sim/base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BLANKS " \t"

bool value_is_reset(Key key, const char *text)
{
    const char *usual = parameter_of(key)->described.default_value;
    return strcmp(text, "null") == 0 || strcmp(text, "~") == 0 ||
           (strcmp(text, "auto") == 0 &&
            (strcmp(usual, "auto") == 0 || (!usual[0] && parameter_of(key)->type < TYPE_TEXT)));
}

/* A decimal number, with any underscores between its digits; NaN for anything else. */
static double read_number(const char *text, size_t length)
{
    char digits[64], *end;
    size_t kept = 0;
    if (length >= sizeof digits || strspn(text, "0123456789+-.eE_") < length)
        return NAN;
    for (size_t i = 0; i < length; i++)
        if (text[i] != '_')
            digits[kept++] = text[i];
    digits[kept] = '\0';
    const double number = text_to_number(digits, &end);
    return kept > 0 && !*end ? number : NAN;
}

/* Takes "[1, 2, 3]", "1,2,3" or "1 2 3". Returns how many there are, and keeps those that have
 * room. */
static size_t read_numbers(const char *text, bool is_list, double *numbers, size_t room)
{
    const char *end = text + strlen(text);
    text += strspn(text, BLANKS);
    while (end > text && strchr(BLANKS, end[-1]))
        end--;
    if (is_list && end - text >= 2 && strchr("[(", text[0]) && strchr("])", end[-1])) {
        text += 1 + strspn(text + 1, BLANKS);
        end--;
    }
    size_t count = 0;
    for (; text < end; count++) {
        size_t length = is_list ? strcspn(text, "," BLANKS) : (size_t)(end - text);
        length = text + length < end ? length : (size_t)(end - text);
        if (count < room)
            numbers[count] = read_number(text, length);
        text += length + strspn(text + length, BLANKS);
        text += *text == ',' ? 1 + strspn(text + 1, BLANKS) : 0;
    }
    return count;
}

/* In a message, a typeset character looks like the plain one that was meant. */
static ombro_status check_plain(const char *text, const char *label, ombro_error *error)
{
    for (const char *letter = text; *letter; letter++)
        if (*letter & 0x80)
            return FAIL(error, OMBRO_BAD_INPUT,
                        "%s is '%.80s', with a character that is not ASCII, such as a typeset "
                        "minus, quote or space; type it again, without a unit",
                        label, text);
    return OMBRO_OK;
}

static ombro_status check_numbers(const Parameter *parameter, const char *text, const char *label,
                                  double *numbers, size_t count, ombro_error *error)
{
    const ombro_parameter *about = &parameter->described;
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(numbers[i]))
            return FAIL(error, OMBRO_BAD_INPUT,
                        "%s is '%.80s'; give %s%s%s, with a decimal point and without a unit",
                        label, text, count > 1 ? "finite numbers" : "a finite number",
                        about->unit[0] ? " in " : "", about->unit);
        if (numbers[i] < about->minimum || numbers[i] > about->maximum)
            return FAIL(error, OMBRO_BAD_INPUT, "%s is %.80s; give %s from %.16g to %.16g%s%s",
                        label, text, count > 1 ? "values" : "a value", about->minimum,
                        about->maximum, about->unit[0] ? " " : "", about->unit);
        if (parameter->type == TYPE_INTEGER && numbers[i] != floor(numbers[i]))
            return FAIL(error, OMBRO_BAD_INPUT, "%s is %.80s; give a whole number", label, text);
        numbers[i] += 0.0; /* -0 would hash differently from 0 */
    }
    return OMBRO_OK;
}

static ombro_status parse_numbers(Key key, const char *text, const char *label, double numbers[3],
                                  ombro_error *error)
{
    const size_t wanted = component_count(parameter_of(key)->type);
    TRY(check_plain(text, label, error));
    numbers[0] = NAN;
    const size_t count = read_numbers(text, wanted > 1, numbers, 3);
    if (key == OBJECT_SIZE && count == 2) {
        numbers[2] = numbers[1];
        numbers[1] = 0;
    } else if (count != wanted && wanted > 1) {
        return FAIL(error, OMBRO_BAD_INPUT, "%s is '%.80s'; give %zu numbers, as in %s", label,
                    text, wanted, wanted == 2 ? "[1, 2.5]" : "[1, 2.5, 0]");
    }
    return check_numbers(parameter_of(key), text, label, numbers, wanted, error);
}

size_t value_list(const char *text, double numbers[MAX_LISTED_NUMBERS])
{
    return read_numbers(text, true, numbers, MAX_LISTED_NUMBERS);
}

/* Equal lists get equal texts, however they were typed. */
static ombro_status parse_list(Key key, const char *text, const char *label, char **kept,
                               ombro_error *error)
{
    double numbers[MAX_LISTED_NUMBERS];
    char part[32], joined[MAX_LISTED_NUMBERS * sizeof part] = "";
    TRY(check_plain(text, label, error));
    const size_t count = value_list(text, numbers);
    if (count > MAX_LISTED_NUMBERS)
        return FAIL(error, OMBRO_BAD_INPUT, "%s has too many numbers; give at most %d", label,
                    MAX_LISTED_NUMBERS);
    TRY(check_numbers(parameter_of(key), text, label, numbers, count, error));
    for (size_t i = 0; i < count; i++) {
        text_from_number(part, numbers[i]);
        text_add_item(joined, sizeof joined, "%s", part);
    }
    *kept = text_new("[%s]", joined);
    return OMBRO_OK;
}

static int find_boolean(const char *text)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text_equal_any_case(text, words[i]))
            return (int)(i % 2);
    return -1;
}

/* Gives its place and its own spelling, or -1. Case, and _ or a space for -, do not matter. */
static int find_choice(const char *choices, const char *text, char word[64])
{
    char typed[64];
    text_print(typed, sizeof typed, "%s", text);
    for (char *gap = typed; (gap = strpbrk(gap, "_ "));)
        *gap = '-';
    for (int place = 0; *choices; place++) {
        const size_t length = strcspn(choices, " ");
        text_print(word, 64, "%.*s", (int)length, choices);
        if (text_equal_any_case(word, typed) || text_equal_any_case(word, text))
            return place;
        choices += length + (choices[length] == ' ');
    }
    return -1;
}

static char *absolute_path(const char *file, const char *text)
{
    const char *home = getenv("HOME");
    char *path = home && strncmp(text, "~/", 2) == 0 ? text_new("%s%s", home, text + 1)
                                                     : file_beside(file ? file : "", text);
    if (!path)
        return NULL;
    if (access(path, F_OK) != 0) /* as typed on Windows */
        for (char *slash = path; (slash = strchr(slash, '\\'));)
            *slash = '/';
    char *folder = path[0] == '/' ? NULL : getcwd(NULL, 0);
    if (!folder)
        return path;
    char *whole = text_new("%s/%s", folder, path);
    free(folder);
    free(path);
    return whole;
}

ombro_status value_parse(Key key, const char *text, const char *label, const char *file,
                         Value *value, ombro_error *error)
{
    const Parameter *parameter = parameter_of(key);
    char word[64];
    *value = (Value){.key = key};
    if (!text[0])
        return FAIL(error, OMBRO_BAD_INPUT, "%s has no value; give one, or remove the key", label);
    switch (parameter->type) {
    case TYPE_BOOLEAN:
        value->numbers[0] = find_boolean(text);
        if (value->numbers[0] < 0)
            return FAIL(error, OMBRO_BAD_INPUT, "%s is '%.80s'; give true or false", label, text);
        return OMBRO_OK;
    case TYPE_CHOICE:
        value->numbers[0] = find_choice(parameter->described.choices, text, word);
        if (value->numbers[0] < 0)
            return FAIL(error, OMBRO_BAD_INPUT, "%s is '%.80s'; choose one of: %s", label, text,
                        parameter->described.choices);
        value->text = strdup(word);
        break;
    case TYPE_NUMBERS:
        TRY(parse_list(key, text, label, &value->text, error));
        break;
    case TYPE_TEXT:
        if (!text_is_utf8(text, strlen(text)))
            return FAIL(error, OMBRO_BAD_INPUT, "%s is not UTF-8; give a name in that encoding",
                        label);
        value->text = strdup(text);
        break;
    case TYPE_PATH:
        value->text = absolute_path(file, text);
        break;
    default:
        return parse_numbers(key, text, label, value->numbers, error);
    }
    return value->text ? OMBRO_OK : FAIL_MEMORY(error);
}

bool value_default(Key key, double numbers[3])
{
    const Parameter *parameter = parameter_of(key);
    const char *text = parameter->described.default_value;
    char word[64];
    numbers[0] = numbers[1] = numbers[2] = 0;
    if (!text[0] || strcmp(text, "auto") == 0)
        return false;
    if (parameter->type == TYPE_CHOICE)
        numbers[0] = find_choice(parameter->described.choices, text, word);
    else if (parameter->type == TYPE_BOOLEAN)
        numbers[0] = find_boolean(text);
    else
        read_numbers(text, true, numbers, 3);
    return true;
}

bool value_copy(const Value *value, Value *copy)
{
    *copy = *value;
    copy->text = value->text ? strdup(value->text) : NULL;
    copy->where = value->where ? strdup(value->where) : NULL;
    return !copy->text == !value->text && !copy->where == !value->where;
}

void value_free(Value *value)
{
    free(value->text);
    free(value->where);
    value->text = value->where = NULL;
}
