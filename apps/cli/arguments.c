/* Options, from each command's table, through getopt_long. */
#include "apps/cli/ranks.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPTIONS = 48, FIRST_CODE = 256 };

typedef struct Given {
    const Option *option; /* NULL for an operand */
    const char *text;
} Given;

struct Arguments {
    Given *given;
    int count;
};

static const Option world_options[] = {
    {"--set", "KEY=VALUE", "change a parameter; repeatable (`ombro params` lists them)", NULL},
    {"--backend", "NAME", "auto (the default), cuda or cpu", NULL},
    {"--device", "N", "CUDA device number", NULL},
    {"--threads", "N", "CPU threads (default: one per core)", NULL},
    {"--seed", "N", "seed of every random number", "sim.seed"},
    {"--duration", "SECONDS", "simulated time; from a snapshot, how much more", "sim.duration_s"},
    {"--save-scene", "FILE", "write the scene with every value resolved", NULL},
    {"--force", NULL, "replace files that exist", NULL},
    {0},
};

static const Option universal_options[] = {
    {"--json", NULL, "print the result as JSON", NULL},
    {"--help", NULL, "print this", NULL},
    {0},
};

static bool is_replaced(const Command *command, const Option *option)
{
    const Option *own = command->options;
    while (own && own->name && strcmp(own->name, option->name) != 0)
        own++;
    return own && own->name && own != option;
}

static int list_options(const Command *command, const Option *options[MAX_OPTIONS])
{
    const Option *tables[] = {command->options, command->makes_world ? world_options : NULL,
                              universal_options};
    int count = 0;
    for (size_t i = 0; i < sizeof tables / sizeof tables[0]; i++)
        for (const Option *option = tables[i]; option && option->name && count < MAX_OPTIONS;
             option++)
            if (option->help && !is_replaced(command, option))
                options[count++] = option;
    return count;
}

static void print_help(const Command *command, const Option *const *options, int count)
{
    printf("Usage: ombro %s %s%s[OPTIONS]\n%s\n\nOptions:\n", command->name, command->operands,
           command->operands[0] ? " " : "", command->summary);
    for (int i = 0; i < count; i++) {
        const int width =
            printf("  %s %s", options[i]->name, options[i]->value ? options[i]->value : "");
        printf("%*s%s\n", width < 31 ? 32 - width : 1, "", options[i]->help);
    }
    printf("\n%s", command->details);
}

/* getopt_long takes any unique beginning of a name, which a new option could later make ambiguous.
 */
static bool is_spelled_out(const char *word, const Option *option)
{
    const size_t length = strlen(option->name);
    return strncmp(word, option->name, length) == 0 && (!word[length] || word[length] == '=');
}

static bool parse(const Command *command, const Option *const *options, int option_count, int count,
                  char **words, Arguments *arguments)
{
    struct option table[MAX_OPTIONS + 1] = {{0}};
    for (int i = 0; i < option_count; i++)
        table[i] = (struct option){options[i]->name + 2,
                                   options[i]->value ? required_argument : no_argument, NULL,
                                   FIRST_CODE + i};
    opterr = 0;
    for (int code, place = 1; (code = getopt_long(count, words, "-:h", table, NULL)) != -1;
         place = optind) {
        const Option *option = code == 'h'          ? &universal_options[1]
                               : code >= FIRST_CODE ? options[code - FIRST_CODE]
                                                    : NULL;
        if (code == ':') {
            say("%s needs a value; see `ombro %s --help`", words[place], command->name);
            return false;
        }
        if (code == '?' || (code >= FIRST_CODE && !is_spelled_out(words[place], option))) {
            say("unknown option '%s'; see `ombro %s --help`", words[place], command->name);
            return false;
        }
        arguments->given[arguments->count++] = (Given){option, optarg ? optarg : ""};
    }
    for (; optind < count; optind++)
        arguments->given[arguments->count++] = (Given){NULL, words[optind]};
    const char *extra = operand(arguments, command->max_operands);
    if (extra)
        say("unexpected '%s'; see `ombro %s --help`, and quote values that hold spaces", extra,
            command->name);
    return !extra;
}

static int run_unless_copied(const Command *command, const Arguments *arguments)
{
    if (rank_count() == 1 || command->shares_work)
        return command->run(arguments);
    say("`ombro %s` does not share its work among ranks, so all %d would do the same; start it "
        "without the launcher, or set OMBRO_ALONE=1 if each has work of its own",
        command->name, rank_count());
    return EXIT_BAD_INPUT;
}

int command_main(const Command *command, int count, char **words)
{
    const Option *options[MAX_OPTIONS];
    const int option_count = list_options(command, options);
    Arguments arguments = {calloc((size_t)count + 1, sizeof(Given)), 0};
    char **with_name = calloc((size_t)count + 2, sizeof *with_name);
    int status = EXIT_FAILED;
    if (arguments.given && with_name) {
        with_name[0] = "ombro";
        memcpy(with_name + 1, words, (size_t)count * sizeof *words);
        status = parse(command, options, option_count, count + 1, with_name, &arguments)
                     ? EXIT_DONE
                     : EXIT_BAD_INPUT;
    }
    if (status == EXIT_DONE && option_text(&arguments, "--help"))
        print_help(command, options, option_count);
    else if (status == EXIT_DONE)
        status = run_unless_copied(command, &arguments);
    free(with_name);
    free(arguments.given);
    return status;
}

const char *operand(const Arguments *arguments, int index)
{
    for (int i = 0; i < arguments->count; i++)
        if (!arguments->given[i].option && index-- == 0)
            return arguments->given[i].text;
    return NULL;
}

const char *option_text(const Arguments *arguments, const char *name)
{
    for (int i = arguments->count - 1; i >= 0; i--)
        if (arguments->given[i].option && strcmp(arguments->given[i].option->name, name) == 0)
            return arguments->given[i].text;
    return NULL;
}

const char *option_text_at(const Arguments *arguments, const char *name, int index)
{
    for (int i = 0; i < arguments->count; i++)
        if (arguments->given[i].option && strcmp(arguments->given[i].option->name, name) == 0 &&
            index-- == 0)
            return arguments->given[i].text;
    return NULL;
}

static bool read_option(const Arguments *arguments, const char *name, double minimum,
                        double maximum, bool is_whole, double *value)
{
    const char *text = option_text(arguments, name);
    if (!text)
        return true;
    char *end;
    const double number = strtod(text, &end);
    if (end == text || *end || !(number >= minimum && number <= maximum) ||
        (is_whole && number != floor(number))) {
        say("%s is '%s'; give a %snumber from %.10g to %.10g", name, text, is_whole ? "whole " : "",
            minimum, maximum);
        return false;
    }
    *value = number;
    return true;
}

bool option_number(const Arguments *arguments, const char *name, double minimum, double maximum,
                   double *value)
{
    return read_option(arguments, name, minimum, maximum, false, value);
}

bool option_integer(const Arguments *arguments, const char *name, int minimum, int maximum,
                    int *value)
{
    double number = *value;
    const bool is_good = read_option(arguments, name, minimum, maximum, true, &number);
    *value = (int)number;
    return is_good;
}

bool option_size(const Arguments *arguments, const char *name, int *width, int *height)
{
    enum { LARGEST = 16384 };
    const char *text = option_text(arguments, name);
    if (!text)
        return true;
    char *end;
    const long across = strtol(text, &end, 10),
               down = *end == 'x' || *end == 'X' ? strtol(end + 1, &end, 10) : 0;
    if (*end || across < 1 || across > LARGEST || down < 1 || down > LARGEST) {
        say("%s is '%s'; give a size such as 1920x1080, of at most %d pixels each way", name, text,
            LARGEST);
        return false;
    }
    *width = (int)across;
    *height = (int)down;
    return true;
}

bool option_choice(const Arguments *arguments, const char *name, const char *choices, int *place)
{
    const char *text = option_text(arguments, name), *choice = choices;
    for (int i = 0; text && *choice; i++) {
        const size_t length = strcspn(choice, " ");
        if (strlen(text) == length && strncmp(text, choice, length) == 0) {
            *place = i;
            return true;
        }
        choice += length + (choice[length] == ' ');
    }
    if (text)
        say("%s is '%s'; choose one of: %s", name, text, choices);
    return !text;
}

uint32_t write_flags(const Arguments *arguments)
{
    return option_text(arguments, "--force") ? OMBRO_REPLACE : 0;
}

static size_t count_items(const ombro_scene *scene, const char *list)
{
    size_t count = 0;
    while (ombro_scene_item_name(scene, list, count))
        count++;
    return count;
}

/* A slip in an item's name would otherwise pass unseen. */
static ombro_status set_and_announce(ombro_scene *scene, const char *key, const char *value,
                                     ombro_error *error)
{
    char list[32];
    snprintf(list, sizeof list, "%.*s", (int)strcspn(key, "."), key);
    const size_t count = count_items(scene, list);
    const ombro_status status = ombro_scene_set(scene, key, value, error);
    if (ombro_scene_item_name(scene, list, count))
        say("--set adds '%s' to the %s", ombro_scene_item_name(scene, list, count), list);
    return status;
}

static int apply_setting(ombro_scene *scene, const Option *option, const char *text)
{
    ombro_error error;
    const char *equals = strchr(text, '=');
    if (!option->key && !equals) {
        say("--set %s: write KEY=VALUE, as in --set rain.rate_mm_h=50", text);
        return EXIT_BAD_INPUT;
    }
    char *key = option->key ? strdup(option->key) : strndup(text, (size_t)(equals - text));
    if (!key)
        return EXIT_FAILED;
    const ombro_status status =
        set_and_announce(scene, key, option->key ? text : equals + 1, &error);
    free(key);
    if (status != OMBRO_OK)
        say("%s: %s", option->name, error.message);
    return status == OMBRO_OK ? EXIT_DONE : EXIT_BAD_INPUT;
}

int apply_settings(const Arguments *arguments, ombro_scene *scene)
{
    int status = EXIT_DONE;
    for (int i = 0; status == EXIT_DONE && i < arguments->count; i++) {
        const Option *option = arguments->given[i].option;
        if (option && (option->key || strcmp(option->name, "--set") == 0))
            status = apply_setting(scene, option, arguments->given[i].text);
    }
    return status;
}
