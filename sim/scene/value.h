/* A parameter's value, to and from text. */
#pragma once

#include "sim/scene/parameters.h"

typedef struct Value {
    Key key;
    double numbers[3]; /* a choice's place among the choices is the first */
    char *text;        /* of a choice, text or path */
    char *where;       /* "yard.yaml:4", or NULL */
} Value;

/* Whether the text asks for the default: "null", or "auto" where that is the default. */
bool value_is_reset(Key key, const char *text);

/* Checks the type and range. A path is made absolute, from the folder of `file` if there is one.
 * `label` is the key as the user knows it. */
ombro_status value_parse(Key key, const char *text, const char *label, const char *file,
                         Value *value, ombro_error *error);

/* The numbers of the default, or false if there is none. */
bool value_default(Key key, double numbers[3]);

/* The numbers in the text of a list. Returns how many there are. */
size_t value_list(const char *text, double numbers[MAX_LISTED_NUMBERS]);

bool value_copy(const Value *value, Value *copy);
void value_free(Value *value);
