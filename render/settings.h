/* Reading the world's scene, where keys are known to exist. */
#pragma once

#include "sim/base/error.h"

#include <stdbool.h>

/* An item of one of the scene's lists or, with `list` NULL, the scene itself. */
typedef struct Settings {
    const ombro_scene *scene;
    const char *list, *item;
} Settings;

/* False, with the values left alone, if the scene leaves the key absent. */
bool settings_numbers(Settings settings, const char *key, double *values, size_t count);

/* Zero, or empty, if it is absent. */
double settings_number(Settings settings, const char *key);
const char *settings_text(Settings settings, const char *key);

/* The place of a choice among those of its key, which is not in a list. */
int settings_choice(Settings settings, const char *key);
