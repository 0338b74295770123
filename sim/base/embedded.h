/* Text files that the build compiles in (.cmake/embed.cmake). A table ends with a NULL name. */
#pragma once

#include <string.h>

typedef struct EmbeddedFile {
    const char *name; /* without its folder */
    const char *text;
} EmbeddedFile;

static inline const char *embedded_text(const EmbeddedFile *table, const char *name)
{
    for (; table->name; table++)
        if (strcmp(table->name, name) == 0)
            return table->text;
    return NULL;
}
