#include "apps/cli/cli.h"

#include <stdio.h>
#include <string.h>

typedef struct Range {
    char text[256];
} Range;

static bool has_limits(const ombro_parameter *parameter)
{
    return parameter->minimum < parameter->maximum && strcmp(parameter->type, "boolean") != 0;
}

static Range range_of(const ombro_parameter *parameter)
{
    Range range;
    if (has_limits(parameter))
        snprintf(range.text, sizeof range.text, "%s, %.16g to %.16g", parameter->type,
                 parameter->minimum, parameter->maximum);
    else
        snprintf(range.text, sizeof range.text, "%s",
                 parameter->choices[0] ? parameter->choices : parameter->type);
    return range;
}

static json_t *as_json(const ombro_parameter *parameter)
{
    json_t *row = json_pack("{ss ss ss ss sb ss}", "key", parameter->key, "type", parameter->type,
                            "unit", parameter->unit, "default", parameter->default_value, "live",
                            (int)parameter->is_live, "help", parameter->help);
    if (has_limits(parameter)) {
        json_object_set_new(row, "minimum", json_real(parameter->minimum));
        json_object_set_new(row, "maximum", json_real(parameter->maximum));
    }
    json_t *choices = json_array();
    for (const char *choice = parameter->choices; *choice; choice += strspn(choice, " ")) {
        json_array_append_new(choices, json_stringn(choice, strcspn(choice, " ")));
        choice += strcspn(choice, " ");
    }
    json_object_set_new(row, "choices", choices);
    return row;
}

static void print_row(const ombro_parameter *parameter, bool is_markdown)
{
    const char *usual = parameter->default_value;
    if (is_markdown)
        printf("| `%s` | %s | %s | %s | %s | %s |\n", parameter->key, parameter->unit, usual,
               range_of(parameter).text, parameter->is_live ? "yes" : "", parameter->help);
    else
        printf("%s = %s%s%s  (%s%s)\n    %s\n", parameter->key, usual[0] ? usual : "unset",
               parameter->unit[0] ? ", in " : "", parameter->unit, range_of(parameter).text,
               parameter->is_live ? "; live" : "", parameter->help);
}

static int params(const Arguments *arguments)
{
    const char *word = operand(arguments, 0);
    const bool is_markdown = option_text(arguments, "--markdown"),
               is_json = option_text(arguments, "--json");
    json_t *rows = json_array();
    if (is_markdown && !is_json)
        puts("# Parameters\n\n`ombro params --markdown` writes this page. [Scenes](scenes.md) says "
             "how to give them. A live\n"
             "parameter can change while a world runs.\n\n| Key | Unit | Default | Values | Live | "
             "Meaning |\n|---|---|---|---|---|---|");
    const ombro_parameter *parameter;
    for (size_t i = 0; (parameter = ombro_parameter_at(i)); i++) {
        if (word && !strstr(parameter->key, word))
            continue;
        json_array_append_new(rows, as_json(parameter));
        if (!is_json)
            print_row(parameter, is_markdown);
    }
    const bool is_found = json_array_size(rows) > 0;
    if (!is_found)
        say("no parameter's key holds '%s'", word);
    if (is_json && is_found)
        print_json(rows);
    else
        json_decref(rows);
    return is_found ? EXIT_DONE : EXIT_BAD_INPUT;
}

static const Option options[] = {{"--markdown", NULL, "print the reference page", NULL}, {0}};

const Command params_command = {
    .name = "params",
    .operands = "[WORD]",
    .summary = "List the parameters, with unit, default and range",
    .details = "Examples:\n"
               "  ombro params\n"
               "  ombro params wind\n",
    .options = options,
    .max_operands = 1,
    .run = params,
};
