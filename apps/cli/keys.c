#include "apps/cli/keys.h"

#include "sim/base/text.h"

#include <string.h>

/* An item's name may hold dots: it runs from the first to the last. */
const ombro_parameter *parameter_of_key(const char *key)
{
    const char *first = strchr(key, '.'), *last = strrchr(key, '.');
    char general[128];
    if (first != last)
        text_print(general, sizeof general, "%.*s.NAME%s", (int)(first - key), key, last);
    const ombro_parameter *parameter;
    for (size_t i = 0; (parameter = ombro_parameter_at(i)); i++)
        if (strcmp(parameter->key, first != last ? general : key) == 0)
            break;
    return parameter;
}

int number_count(const ombro_parameter *parameter)
{
    const char *type = parameter->type;
    if (strncmp(type, "vector", strlen("vector")) == 0)
        return type[strlen("vector")] - '0';
    return strcmp(type, "number") == 0 || strcmp(type, "integer") == 0 ||
           strcmp(type, "boolean") == 0;
}

VectorText vector_text(const double *numbers, int count)
{
    VectorText vector = {""};
    for (int i = 0; i < count; i++) {
        char number[32];
        const size_t used = strlen(vector.text);
        text_from_number(number, numbers[i]);
        text_print(vector.text + used, sizeof vector.text - used, "%s%s%s",
                   i > 0       ? ", "
                   : count > 1 ? "["
                               : "",
                   number, i > 0 && i == count - 1 ? "]" : "");
    }
    return vector;
}
