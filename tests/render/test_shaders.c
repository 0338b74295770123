/* Khronos's reference compiler must accept every shader, as the renderer assembles it. */
#include "render/shader_source.h"
#include "tests/support/check.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static int validate(const char *file, const char *source, const char *redirection)
{
    char command[128];
    snprintf(command, sizeof command, "glslangValidator --stdin -S %s %s", strrchr(file, '.') + 1,
             redirection);
    FILE *compiler = popen(command, "w"); /* NOLINT(cert-env33-c) */
    assert_non_null(compiler);
    fputs(source, compiler);
    return pclose(compiler);
}

/* With the variant, and with none or all of the features that the file mentions. */
static void check_variant(const char *file, const char *variant, int length)
{
    char definitions[8192] = "";
    for (int at = 0, size; at < length; at += size + 1) {
        const size_t used = strlen(definitions);
        size = (int)strcspn(variant + at, "+ \n");
        snprintf(definitions + used, sizeof definitions - used, "#define %.*s\n", size,
                 variant + at);
    }
    for (bool has_more = true; has_more;) {
        char *source = shader_source(file, definitions);
        assert_non_null(source);
        if (validate(file, source, "") != 0)
            fail_msg("%s is not valid with \"%s\"", file, definitions);
        has_more = false;
        size_t size = 0;
        for (const char *word = source; (word = next_feature(word + size, &size));) {
            char line[64];
            snprintf(line, sizeof line, "#define %.*s\n", (int)size, word);
            if (strstr(definitions, line))
                continue;
            strncat(definitions, line, sizeof definitions - strlen(definitions) - 1);
            has_more = true;
        }
        free(source);
    }
}

static void every_shader_is_valid(void **state)
{
    (void)state;
    static const char mark[] = "// Variants:";
    for (const EmbeddedFile *file = shader_files; file->name; file++) {
        if (strstr(".glsl .h", strrchr(file->name, '.')))
            continue;
        check_variant(file->name, "", 0);
        const char *list = strstr(file->text, mark);
        for (list = list ? list + strlen(mark) : ""; *list == ' '; list += strcspn(list, " \n")) {
            list++;
            check_variant(file->name, list, (int)strcspn(list, " \n"));
        }
    }
}

static void a_broken_shader_is_not(void **state)
{
    (void)state;
    char *source = shader_source("tone.comp", "#define dither 1\n");
    assert_int_not_equal(validate("tone.comp", source, "> /dev/null"), 0);
    free(source);
}

int main(void)
{
    if (system("command -v glslangValidator > /dev/null") != 0) { /* NOLINT(cert-env33-c) */
        puts("glslangValidator is not installed");
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_shader_is_valid),
                                       cmocka_unit_test(a_broken_shader_is_not)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
