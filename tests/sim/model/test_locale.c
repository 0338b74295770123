/* Models in a process whose numbers have a decimal comma. */
#include "tests/sim/model/fixture.h"

#include <locale.h>
#include <stdio.h>

static void the_locale_changes_nothing(void **state)
{
    (void)state;
    assert_string_equal(localeconv()->decimal_point, ",");
    const double low[3] = {-0.5, 0.25, -7};
    for (Form form = 0; form < FORM_COUNT; form++) {
        save(form_paths[form], box_file(form, low));
        Model model = load(form_paths[form]);
        assert_box(&model, low, 1e-6);
        model_free(&model);
    }
}

int main(void)
{
    if (!setlocale(LC_NUMERIC, "de_DE.UTF-8")) {
        puts("The locale de_DE.UTF-8 is absent; tests/run.sh makes it.");
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_locale_changes_nothing)};
    const int failures = cmocka_run_group_tests(tests, enter_folder, leave_folder);
    setlocale(LC_NUMERIC, "C");
    return failures;
}
