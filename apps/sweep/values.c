/* The lists and ranges of --vary. Each value is kept in one spelling, so that 10 and 1e1 are the
 * same run. */
#include "apps/cli/keys.h"
#include "apps/sweep/sweep.h"
#include "sim/base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"
#define DIGITS "0123456789"
#define RANGE_FORMS "write FIRST..LAST:STEP, or FIRST..LAST:xFACTOR"

typedef struct Listing {
    const char *key;
    const ombro_parameter *parameter;
    ombro_scene *trial;
    json_t *spellings; /* as keys, in order */
    size_t count;      /* with those that came twice */
    ombro_error *error;
} Listing;

typedef struct Range {
    double first, step, count;
    bool multiplies;
    int decimals; /* that the sums can be trusted to */
} Range;

static ombro_status refuse_count(const Listing *listing)
{
    return FAIL(listing->error, OMBRO_BAD_INPUT,
                "%s has more values than the %d runs that a sweep may have; take longer steps",
                listing->key, MAX_RUNS);
}

static ombro_status add_value(Listing *listing, const char *text)
{
    const char *type = listing->parameter->type, *spelling = text;
    const int count = number_count(listing->parameter);
    double numbers[3] = {0};
    VectorText vector;
    if (++listing->count > MAX_RUNS)
        return refuse_count(listing);
    TRY(ombro_scene_set(listing->trial, listing->key, text, listing->error));
    if (strcmp(text, "null") == 0 ||
        (count ? ombro_scene_get_numbers(listing->trial, listing->key, numbers, (size_t)count, NULL)
               : ombro_scene_get_text(listing->trial, listing->key, &spelling, NULL)) != OMBRO_OK) {
        spelling = "null";
    } else if (strcmp(type, "path") == 0) {
        spelling = text;
    } else if (strcmp(type, "boolean") == 0) {
        spelling = numbers[0] != 0 ? "true" : "false";
    } else if (count) {
        vector = vector_text(numbers, count);
        spelling = vector.text;
    }
    return json_object_set(listing->spellings, spelling, json_null()) == 0
               ? OMBRO_OK
               : FAIL(listing->error, OMBRO_BAD_INPUT,
                      "%s: a sweep needs paths that are UTF-8; rename the file", listing->key);
}

/* NaN unless the text up to `end` is just a number. */
static double number_until(const char *text, const char *end)
{
    char digits[64], *rest;
    text_print(digits, sizeof digits, "%.*s", (int)(end - text), text);
    const double number = text_to_number(digits, &rest);
    return rest > digits && rest - digits == end - text && isfinite(number) ? number : NAN;
}

static ombro_status read_range(const Listing *listing, const char *start, const char *dots,
                               const char *end, Range *range)
{
    const char *colon = memchr(dots, ':', (size_t)(end - dots));
    const bool multiplies = colon && colon[1] == 'x';
    const double first = number_until(start, dots),
                 last = number_until(dots + 2, colon ? colon : end),
                 step = colon ? number_until(colon + 1 + multiplies, end) : 1;
    const double span = multiplies ? log(last / first) : last - first,
                 stride = fabs(multiplies ? log(step) : step);
    if (dots[2] == '.' || !isfinite(span) || !isfinite(stride) || stride == 0)
        return FAIL(listing->error, OMBRO_BAD_INPUT,
                    "%s has the range '%.*s', which leads nowhere; " RANGE_FORMS, listing->key,
                    (int)(end - start), start);
    const double onward = (span < 0) == (multiplies ? step < 1 : step < 0) ? step
                          : multiplies                                     ? 1 / step
                                                                           : -step;
    *range = (Range){first, onward, floor(fabs(span) / stride + 1e-9) + 1, multiplies,
                     (int)fmax(13 - floor(log10(fmax(fmax(fabs(first), fabs(last)), 1e-30))), 0)};
    if (range->count < 2 && span != 0)
        return FAIL(listing->error, OMBRO_BAD_INPUT,
                    "%s has the range '%.*s', whose first step passes its end; " RANGE_FORMS,
                    listing->key, (int)(end - start), start);
    return range->count > MAX_RUNS ? refuse_count(listing) : OMBRO_OK;
}

/* A range may stand for a number, or for a component of a vector. */
static ombro_status add_numbers(Listing *listing, const char *text)
{
    const char *dots = strstr(text, ".."), *start = dots;
    if (!dots) {
        const ombro_status status = add_value(listing, text);
        return status && strchr(text, ':') && listing->count <= MAX_RUNS
                   ? FAIL(listing->error, status, "%s. For a range, " RANGE_FORMS,
                          listing->error->message)
                   : status;
    }
    while (start > text && !strchr("[(," BLANKS, start[-1]))
        start--;
    const char *end = dots + strcspn(dots, "])," BLANKS);
    Range range;
    TRY(read_range(listing, start, dots, end, &range));
    for (int i = 0; i < range.count; i++) {
        char number[64];
        if (range.multiplies)
            text_print(number, sizeof number, "%.12g", range.first * pow(range.step, i));
        else
            text_print(number, sizeof number, "%.*f", range.decimals, range.first + i * range.step);
        char *one = text_new("%.*s%s%s", (int)(start - text), text, number, end);
        const ombro_status status = one ? add_numbers(listing, one) : FAIL_MEMORY(listing->error);
        free(one);
        TRY(status);
    }
    return OMBRO_OK;
}

/* Copies the text between quotes, in which "" is one of them, and gives the place after it. */
static const char *unquote(const char *text, char *item)
{
    for (text++; *text && (*text != '"' || text[1] == '"'); text++) {
        text += *text == '"';
        *item++ = *text;
    }
    *item = '\0';
    return *text ? text + 1 + strspn(text + 1, BLANKS) : NULL;
}

/* Copies what stands before the next comma that is not within a vector, and gives its place. */
static const char *copy_plain(const char *text, bool has_vectors, char *item)
{
    char *end = item;
    for (bool is_within = false; *text && (*text != ',' || is_within); *end++ = *text++)
        is_within = has_vectors && (strchr("[(", *text) || (is_within && !strchr("])", *text)));
    while (end > item && strchr(BLANKS, end[-1]))
        end--;
    *end = '\0';
    return text;
}

/* A comma may stand within a number if a needless zero follows it, as in 0,05 and 1,000; or if it
 * joins two whole numbers in a list that has spaces between its values and no point. */
static ombro_status check_commas(const Listing *listing, const char *list)
{
    const bool may_be_decimal = strstr(list, ", ") && !strchr(list, '.');
    for (const char *comma = list; (comma = strchr(comma, ',')); comma++) {
        const char *start = comma, *end = comma + 1 + strspn(comma + 1, DIGITS);
        while (start > list && strchr("-" DIGITS, start[-1]))
            start--;
        const bool is_padded = comma[1] == '0' && end > comma + 2,
                   is_pair = (start == list || start[-1] == ' ') && end > comma + 1 &&
                             (!*end || text_starts_with(end, ", "));
        if (start < comma && (is_padded || (may_be_decimal && is_pair)))
            return FAIL(listing->error, OMBRO_BAD_INPUT,
                        "%s has '%.*s', which may be one number or two; write numbers as in 0.5 "
                        "and 1000, or put a space after every comma",
                        listing->key, (int)(end - start), start);
    }
    return OMBRO_OK;
}

/* `item` has room for the whole list. */
static ombro_status add_list(Listing *listing, const char *list, char *item)
{
    const bool has_numbers =
        number_count(listing->parameter) > 0 || strcmp(listing->parameter->type, "numbers") == 0;
    if (number_count(listing->parameter) == 1)
        TRY(check_commas(listing, list));
    do {
        list += strspn(list, BLANKS);
        list = *list == '"' ? unquote(list, item) : copy_plain(list, has_numbers, item);
        if (!list || (*list && *list != ','))
            return FAIL(listing->error, OMBRO_BAD_INPUT,
                        "%s has a quote that does not end its value; double a quote within one",
                        listing->key);
        TRY(has_numbers ? add_numbers(listing, item) : add_value(listing, item));
    } while (*list++);
    return OMBRO_OK;
}

static bool is_built_in_material(const char *name)
{
    ombro_scene *empty = NULL;
    char *text;
    const bool is_listed = ombro_scene_parse("", &empty, NULL) == OMBRO_OK &&
                           ombro_scene_inspect(empty, &text, NULL) == OMBRO_OK;
    json_t *facts = is_listed ? adopt_json(text) : NULL;
    const json_t *materials = json_object_get(facts, "materials");
    bool is_found = false;
    for (size_t i = 0; i < json_array_size(materials); i++)
        is_found |= strcmp(text_in(json_array_get(materials, i), "name"), name) == 0;
    json_decref(facts);
    ombro_scene_destroy(empty);
    return is_found;
}

/* A slip in an item's name would add an item, and all runs would come out alike. The name runs from
 * the key's first dot to its last. */
static ombro_status check_item(const Listing *listing)
{
    const char *key = listing->key, *first = strchr(key, '.'), *last = strrchr(key, '.'), *item;
    char list[32], name[256], names[256] = "";
    if (first == last || !listing->parameter)
        return OMBRO_OK;
    text_print(list, sizeof list, "%.*s", (int)(first - key), key);
    text_print(name, sizeof name, "%.*s", (int)(last - first - 1), first + 1);
    for (size_t i = 0; (item = ombro_scene_item_name(listing->trial, list, i)); i++) {
        if (strcmp(item, name) == 0)
            return OMBRO_OK;
        text_add_item(names, sizeof names, "%s", item);
    }
    /* These name what a scene has without an item. Loading it checks those of its models. */
    if (strcmp(list, "model_materials") == 0 ||
        (strcmp(list, "materials") == 0 && is_built_in_material(name)))
        return OMBRO_OK;
    return FAIL(listing->error, OMBRO_BAD_INPUT,
                "%s: the scene has no '%s' among its %s (%s); check the spelling of its name, or "
                "add it in the scene or with a --set of another of its keys",
                key, name, list, names[0] ? names : "none");
}

static ombro_status begin(Listing *listing)
{
    static const char *const others[][2] = {
        {"sim.seed", "give the first with --seed, and their number with --seeds"},
        {"sim.cpu_particles", "vary sim.max_particles"}};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (strcmp(listing->key, others[i][0]) == 0)
            return FAIL(listing->error, OMBRO_BAD_INPUT, "%s cannot be varied so; %s", listing->key,
                        others[i][1]);
    listing->parameter = parameter_of_key(listing->key);
    TRY(check_item(listing));
    TRY(ombro_scene_set(listing->trial, listing->key, "null", listing->error));
    listing->spellings = json_object();
    return listing->parameter ? OMBRO_OK
                              : FAIL(listing->error, OMBRO_BAD_INPUT,
                                     "unknown key '%s'; `ombro params` lists them", listing->key);
}

static ombro_status finish(Listing *listing, ombro_status status, json_t **axis)
{
    const char *spelling;
    json_t *values = json_array(), *unused;
    json_object_foreach(listing->spellings, spelling, unused)
    {
        json_array_append_new(values, json_string(spelling));
    }
    *axis = status ? NULL : json_pack("{ss sO}", "key", listing->key, "values", values);
    json_decref(values);
    json_decref(listing->spellings);
    return status || *axis ? status : FAIL_MEMORY(listing->error);
}

ombro_status axis_parse(const char *text, ombro_scene *trial, json_t **axis, ombro_error *error)
{
    const char *equals = strchr(text, '=');
    if (!equals)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "'%s' has no values; write KEY=A,B,C, as in rain.rate_mm_h=10,25,50", text);
    char *key = strndup(text, (size_t)(equals - text)), *item = strdup(equals);
    Listing listing = {.key = key, .trial = trial, .error = error};
    ombro_status status = key && item ? begin(&listing) : FAIL_MEMORY(error);
    status = finish(&listing, status ? status : add_list(&listing, equals + 1, item), axis);
    free(key);
    free(item);
    return status;
}

ombro_status axis_copy(const json_t *old, ombro_scene *trial, json_t **axis, ombro_error *error)
{
    const json_t *values = json_object_get(old, "values");
    Listing listing = {.key = text_in(old, "key"), .trial = trial, .error = error};
    ombro_status status = begin(&listing);
    for (size_t i = 0; status == OMBRO_OK && (i == 0 || i < json_array_size(values)); i++) {
        const char *text = json_string_value(json_array_get(values, i));
        status = text ? add_value(&listing, text)
                      : FAIL(error, OMBRO_BAD_INPUT, "%s needs \"values\", each in quotes; mend it",
                             listing.key);
    }
    return finish(&listing, status, axis);
}
