/* Khronos's reference compiler must accept every shader, as the renderer assembles it. */
#include "render/shader_source.h"
#include "tests/support/check.h"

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

static void every_shader_is_valid(void **state)
{
    (void)state;
    for (int id = 0; id < PROGRAM_COUNT; id++) {
        const ProgramRecipe *recipe = &program_recipes[id];
        for (int stage = 0; stage < MAX_STAGES && recipe->files[stage]; stage++) {
            char *source = shader_source(recipe->files[stage], recipe->definitions);
            assert_non_null(source);
            if (validate(recipe->files[stage], source, "") != 0)
                fail_msg("%s is not valid with \"%s\"", recipe->files[stage], recipe->definitions);
            free(source);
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
