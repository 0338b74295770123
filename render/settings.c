#include "render/settings.h"

#include <stdio.h>
#include <string.h>

typedef struct Key {
    char text[512];
} Key;

static Key full_key(Settings settings, const char *key)
{
    Key full;
    if (settings.list)
        snprintf(full.text, sizeof full.text, "%s.%s.%s", settings.list, settings.item, key);
    else
        snprintf(full.text, sizeof full.text, "%s", key);
    return full;
}

bool settings_numbers(Settings settings, const char *key, double *values, size_t count)
{
    const Key full = full_key(settings, key);
    return ombro_scene_get_numbers(settings.scene, full.text, values, count, NULL) == OMBRO_OK;
}

double settings_number(Settings settings, const char *key)
{
    double value = 0;
    settings_numbers(settings, key, &value, 1);
    return value;
}

const char *settings_text(Settings settings, const char *key)
{
    const Key full = full_key(settings, key);
    const char *text = "";
    ombro_scene_get_text(settings.scene, full.text, &text, NULL);
    return text;
}

int settings_choice(Settings settings, const char *key)
{
    size_t row = 0;
    while (strcmp(ombro_parameter_at(row)->key, key) != 0)
        row++;
    const char *chosen = settings_text(settings, key), *choice = ombro_parameter_at(row)->choices;
    for (int place = 0; *choice; place++) {
        const size_t length = strcspn(choice, " ");
        if (strlen(chosen) == length && memcmp(choice, chosen, length) == 0)
            return place;
        choice += length + (choice[length] == ' ');
    }
    return 0;
}
