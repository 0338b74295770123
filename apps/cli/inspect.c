#include "apps/cli/cli.h"

#include <stdio.h>
#include <string.h>

static void print_value(const json_t *value)
{
    enum { MOST_SHOWN = 12 };
    if (json_is_string(value))
        fputs(json_string_value(value), stdout);
    else if (json_is_boolean(value))
        fputs(json_is_true(value) ? "true" : "false", stdout);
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
    if (is_so(pane, "holds_water"))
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

static void print_model_part(const json_t *row)
{
    printf("%s (of %s)", text_in(row, "path"), text_in(row, "object"));
}

static void print_animation(const json_t *row)
{
    printf("%.0f: %s, %.4g s", number_in(row, "number"),
           text_in(row, "name")[0] ? text_in(row, "name") : "(unnamed)",
           number_in(row, "duration_s"));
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

static void print_span(const json_t *span)
{
    printf("%s to %s", text_in(span, "start"), text_in(span, "end"));
    if (json_object_get(span, "depth_mm"))
        printf(": %.4g mm, at up to %.4g mm/h", number_in(span, "depth_mm"),
               number_in(span, "peak_mm_h"));
    if (json_object_get(span, "rate_mm_h"))
        printf(": %.4g mm/h", number_in(span, "rate_mm_h"));
    if (json_object_get(span, "unfiltered_mm_h"))
        printf(", of %.4g counted", number_in(span, "unfiltered_mm_h"));
    if (json_object_get(span, "reported_mm_h"))
        printf(" and %.4g reported", number_in(span, "reported_mm_h"));
}

static void print_facts(json_t *facts, int indent)
{
    const char *key;
    json_t *value;
    json_object_foreach(facts, key, value)
    {
        const bool has_rows = json_array_size(value) > 0;
        printf("%*s%-15s ", indent, "", key);
        if (json_is_object(value) && json_object_get(value, "type")) {
            putchar('\n');
            print_facts(value, indent + 2);
            continue;
        }
        if (strcmp(key, "panes") == 0 && has_rows)
            print_lines(value, print_pane);
        else if (strcmp(key, "animations") == 0 && has_rows)
            print_lines(value, print_animation);
        else if (strcmp(key, "model_materials") == 0 && has_rows)
            print_lines(value, print_model_material);
        else if (strcmp(key, "model_parts") == 0 && has_rows)
            print_lines(value, print_model_part);
        else if (json_object_get(json_array_get(value, 0), "start"))
            print_lines(value, print_span);
        else
            print_value(value);
        putchar('\n');
    }
}

static int describe(const Arguments *arguments, char **text)
{
    ombro_error error;
    if (!option_text(arguments, "--set"))
        return exit_status(ombro_inspect(operand(arguments, 0), text, &error), &error);
    if (ombro_source_of(operand(arguments, 0)) != OMBRO_SOURCE_SCENE) {
        say("--set does not change what a trace or a snapshot holds; leave it out");
        return EXIT_BAD_INPUT;
    }
    ombro_scene *scene;
    int status = open_scene(arguments, &scene);
    status = status ? status : exit_status(ombro_scene_inspect(scene, text, &error), &error);
    ombro_scene_destroy(scene);
    return status;
}

static int inspect(const Arguments *arguments)
{
    char *text;
    if (!operand(arguments, 0)) {
        say("inspect needs a file or a built-in scene's name");
        return EXIT_BAD_INPUT;
    }
    const int status = describe(arguments, &text);
    if (status != EXIT_DONE)
        return status;
    json_t *facts = adopt_json(text), *notes = json_object_get(facts, "notes");
    for (size_t i = 0; i < json_array_size(notes); i++)
        say("%s", json_string_value(json_array_get(notes, i)));
    if (option_text(arguments, "--json")) {
        print_json(facts);
        return EXIT_DONE;
    }
    json_object_del(facts, "notes");
    print_facts(facts, 0);
    json_decref(facts);
    return EXIT_DONE;
}

static const Option options[] = {
    {"--set", "KEY=VALUE", "change a parameter first; repeatable", NULL},
    {0},
};

const Command inspect_command = {
    .name = "inspect",
    .operands = "FILE",
    .summary = "Say what a scene, model, rain record, wind field, trace or snapshot holds",
    .details = "Examples:\n"
               "  ombro inspect house.glb\n"
               "  ombro inspect tips.csv --set rain.record_tip_mm=0.2\n"
               "  ombro inspect shower.vtkhdf --json\n",
    .options = options,
    .max_operands = 1,
    .run = inspect,
};
