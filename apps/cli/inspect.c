#include "apps/cli/cli.h"

#include <stdio.h>
#include <string.h>

static void print_value(const json_t *value)
{
    enum { MOST_SHOWN = 12 };
    if (json_is_string(value))
        fputs(json_string_value(value), stdout);
    else if (json_is_integer(value))
        printf("%lld", json_integer_value(value));
    else if (json_is_real(value))
        printf("%.10g", json_real_value(value));
    else if (json_is_object(value))
        fputs(text_in(value, "name"), stdout);
    else if (json_array_size(value) == 0)
        fputs("none", stdout);
    for (size_t i = 0; i < json_array_size(value) && i < MOST_SHOWN; i++) {
        fputs(i ? ", " : "", stdout);
        print_value(json_array_get(value, i));
    }
    if (json_array_size(value) > MOST_SHOWN)
        printf(" and %zu more", json_array_size(value) - MOST_SHOWN);
}

static void print_pane(const json_t *pane)
{
    printf("%-13s %.4g m2, ", text_in(pane, "name"), number_in(pane, "area_m2"));
    if (json_is_true(json_object_get(pane, "holds_water")))
        printf("tilt %.0f deg, contact angles %g/%g deg", number_in(pane, "tilt_deg"),
               number_in(pane, "advancing_deg"), number_in(pane, "receding_deg"));
    else
        fputs("holds no water", stdout);
}

static void print_model_material(const json_t *row)
{
    const json_t *objects = json_object_get(row, "objects");
    printf("%s -> %s (by %s; ", text_in(row, "name")[0] ? text_in(row, "name") : "(unnamed)",
           text_in(row, "material"), text_in(row, "by"));
    print_value(json_array_get(objects, 0));
    if (json_array_size(objects) > 1)
        printf(" and %zu more", json_array_size(objects) - 1);
    putchar(')');
}

static void print_lines(const json_t *rows, void (*print_row)(const json_t *))
{
    enum { MOST_SHOWN = 24 };
    const size_t count = json_array_size(rows);
    printf("%zu", count);
    for (size_t i = 0; i < count && i < MOST_SHOWN; i++) {
        fputs("\n  ", stdout);
        print_row(json_array_get(rows, i));
    }
    if (count > MOST_SHOWN)
        printf("\n  and %zu more, which --json lists", count - MOST_SHOWN);
}

static int inspect(const Arguments *arguments)
{
    ombro_error error;
    char *text;
    if (!operand(arguments, 0)) {
        say("inspect needs a file or a built-in scene's name");
        return EXIT_BAD_INPUT;
    }
    const int status = exit_status(ombro_inspect(operand(arguments, 0), &text, &error), &error);
    if (status != EXIT_DONE)
        return status;
    json_t *facts = adopt_json(text), *notes = json_object_get(facts, "notes"), *value;
    for (size_t i = 0; i < json_array_size(notes); i++)
        say("%s", json_string_value(json_array_get(notes, i)));
    if (option_text(arguments, "--json")) {
        print_json(facts);
        return EXIT_DONE;
    }
    const char *key;
    json_object_del(facts, "notes");
    json_object_foreach(facts, key, value)
    {
        printf("%-15s ", key);
        if (strcmp(key, "panes") == 0 && json_array_size(value) > 0)
            print_lines(value, print_pane);
        else if (strcmp(key, "model_materials") == 0 && json_array_size(value) > 0)
            print_lines(value, print_model_material);
        else
            print_value(value);
        putchar('\n');
    }
    json_decref(facts);
    return EXIT_DONE;
}

const Command inspect_command = {
    .name = "inspect",
    .operands = "FILE",
    .summary = "Say what a scene, model, trace, snapshot or file of fields holds",
    .details = "Examples:\n"
               "  ombro inspect house.glb\n"
               "  ombro inspect shower.vtkhdf --json\n",
    .max_operands = 1,
    .run = inspect,
};
