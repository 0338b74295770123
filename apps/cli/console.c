/* Results go to standard output; progress and warnings go to standard error. */
#include "apps/cli/cli.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* Whether the cursor stands at the end of a progress bar. */
static bool is_bar_drawn;

/* Among ranks, what has been said is kept; and all but the first only keep it. */
static FILE *sayings;
static char *sayings_text;
static size_t sayings_length;
static bool is_quiet;

static void erase_bar(void)
{
    if (is_bar_drawn)
        fputs("\r\033[K", stderr);
    is_bar_drawn = false;
}

bool keep_sayings(bool only_keep)
{
    sayings = open_memstream(&sayings_text, &sayings_length);
    is_quiet = only_keep;
    return sayings;
}

const char *kept_sayings(void)
{
    return sayings && fflush(sayings) == 0 ? sayings_text : "";
}

static void say_list(bool is_held_back, const char *format, va_list arguments)
{
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        text = NULL;
    const char *line = text ? text : "out of memory";
    if (sayings && is_held_back == is_quiet)
        fprintf(sayings, "%s\n", line);
    if (!is_held_back) {
        erase_bar();
        fprintf(stderr, "ombro: %s\n", line);
    }
    free(text);
}

void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say_list(is_quiet, format, arguments);
    va_end(arguments);
}

void say_on_any_rank(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say_list(false, format, arguments);
    va_end(arguments);
}

int exit_status(ombro_status status, const ombro_error *error)
{
    if (status == OMBRO_OK)
        return EXIT_DONE;
    say("%s", error->message);
    return status == OMBRO_BAD_INPUT || status == OMBRO_UNAVAILABLE ? EXIT_BAD_INPUT : EXIT_FAILED;
}

void print_json(json_t *value)
{
    json_dumpf(value, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    putchar('\n');
    json_decref(value);
}

json_t *adopt_json(char *text)
{
    json_t *value = json_loads(text, 0, NULL);
    ombro_free(text);
    return value;
}

double number_in(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

bool is_so(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

const char *text_in(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static ShortText with_prefix(double value, const char *unit)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P"};
    ShortText result;
    int power = 0;
    for (; value >= 999.5 && power < 5; power++)
        value /= 1000;
    snprintf(result.text, sizeof result.text, "%.3g%s%s%s", value, power || unit[0] ? " " : "",
             prefixes[power], unit);
    return result;
}

ShortText bytes_text(double bytes)
{
    return with_prefix(bytes, "B");
}
ShortText count_text(double count)
{
    return with_prefix(count, "");
}

static void *make_excuse(void *argument)
{
    Excuse *excuse = argument;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += 1;
    int result;
    while ((result = sem_timedwait(&excuse->is_over, &deadline)) != 0 && errno == EINTR)
        continue;
    if (result != 0)
        say("%s", excuse->text);
    return NULL;
}

void excuse_begin(Excuse *excuse, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(excuse->text, sizeof excuse->text, format, arguments);
    va_end(arguments);
    excuse->is_begun = sem_init(&excuse->is_over, 0, 0) == 0 &&
                       pthread_create(&excuse->thread, NULL, make_excuse, excuse) == 0;
}

void excuse_end(Excuse *excuse)
{
    if (!excuse->is_begun)
        return;
    sem_post(&excuse->is_over);
    pthread_join(excuse->thread, NULL);
    sem_destroy(&excuse->is_over);
}

Progress progress_begin(const char *label)
{
    const double now_s = clock_s();
    return (Progress){label, now_s, now_s, !is_quiet && isatty(STDERR_FILENO)};
}

void progress_update(Progress *progress, double share_done)
{
    enum { WIDTH = 30 };
    const double now_s = clock_s();
    if (!progress->is_visible || now_s - progress->drawn_s < 0.1 || share_done <= 0)
        return;
    const int filled = (int)(WIDTH * fmin(share_done, 1));
    const long left_s =
        lround(fmin((now_s - progress->started_s) * fmax(1 - share_done, 0) / share_done, 1e8));
    fprintf(stderr, "\r%s [%.*s%*s] %3.0f%%  %ld:%02ld:%02ld left\033[K", progress->label, filled,
            "##############################", WIDTH - filled, "", 100 * share_done, left_s / 3600,
            left_s / 60 % 60, left_s % 60);
    progress->drawn_s = now_s;
    is_bar_drawn = true;
}

void progress_end(Progress *progress)
{
    progress->is_visible = false;
    erase_bar();
}
