#include "sim/record/stamp.h"

#include <string.h>
#include <time.h>

#define DIGITS "0123456789"

static bool is_letter(char letter)
{
    return ((letter | 32) >= 'a' && (letter | 32) <= 'z') || (letter & 128);
}

static size_t letters_at(const char *text)
{
    size_t length = 0;
    while (is_letter(text[length]))
        length++;
    return length;
}

static int take_digits(const char **text, size_t count)
{
    int value = 0;
    for (; count > 0; count--)
        value = 10 * value + *(*text)++ - '0';
    return value;
}

/* No-break spaces, wide or narrow, count too: newer systems put one before "PM". */
static void skip(const char **text, const char *letters)
{
    for (size_t length = 1; length > 0; *text += length)
        length = strncmp(*text, "\xc2\xa0", 2) == 0       ? 2
                 : strncmp(*text, "\xe2\x80\xaf", 3) == 0 ? 3
                                                          : strspn(*text, letters);
}

/* Which of the groups, each ended by a semicolon, has a word that the text begins with; or -1. */
static int find_start(const char *text, const char *groups)
{
    for (int group = 0; *groups; groups++) {
        size_t length = 0;
        while (is_letter(groups[length]) &&
               (text[length] == groups[length] || (text[length] | 32) == groups[length]))
            length++;
        if (!is_letter(groups[length]))
            return group;
        groups += letters_at(groups);
        group += *groups == ';';
    }
    return -1;
}

/* In English, and as German, French, Spanish, Italian and Dutch spreadsheets shorten them. */
static int month_named(const char *text)
{
    return 1 + find_start(text, "jan ene gen;feb fév;mar mär mrz mrt;apr avr abr;may mai mag mei;"
                                "jun juin giu;jul juil lug;aug aoû ago;sep set;oct okt ott;nov;"
                                "dec dez déc dic;");
}

static void read_fraction(const char **text, Stamp *stamp)
{
    if ((**text != '.' && **text != ',') || strspn(*text + 1, DIGITS) == 0)
        return;
    double share = 1;
    for (++*text; strspn(*text, DIGITS) > 0; ++*text)
        stamp->seconds += (**text - '0') * (share /= 10);
}

static bool set_clock(Stamp *stamp, int hours, int minutes, int seconds)
{
    stamp->seconds = 3600.0 * hours + 60 * minutes + seconds;
    stamp->has_clock = true;
    return minutes < 60 && seconds <= 60;
}

static bool read_compact_clock(const char **text, size_t digits, Stamp *stamp)
{
    int parts[3] = {0};
    for (size_t i = 0; i < digits / 2; i++)
        parts[i] = take_digits(text, 2);
    return set_clock(stamp, parts[0], parts[1], parts[2]);
}

bool stamp_set_half_of_day(Stamp *stamp, int hours, bool is_pm)
{
    stamp->seconds += 3600.0 * (hours % 12 - hours + (is_pm ? 12 : 0));
    stamp->has_half = true;
    return hours <= 12;
}

static bool read_clock(const char **text, Stamp *stamp)
{
    int parts[3] = {0}, count = 0;
    for (; count < 3 && (count == 0 || **text == ':'); count++) {
        *text += count > 0;
        const size_t digits = strspn(*text, DIGITS);
        if (digits == 0 || digits > (count ? 2 : 5))
            return false;
        parts[count] = take_digits(text, digits);
    }
    if (count < 2 || !set_clock(stamp, parts[0], parts[1], parts[2]))
        return false;
    if (count == 3)
        read_fraction(text, stamp);
    skip(text, " ");
    const char *rest = *text + (**text != '\0');
    skip(&rest, ". ");
    if (((**text | 32) != 'a' && (**text | 32) != 'p') || (*rest && (*rest | 32) != 'm'))
        return true;
    const bool is_pm = (**text | 32) == 'p';
    *text = *rest ? rest + 1 + (rest[1] == '.') : rest;
    return stamp_set_half_of_day(stamp, parts[0], is_pm);
}

/* A zone's name other than UTC's says nothing that can be relied on. */
static bool read_zone(const char **text, Stamp *stamp)
{
    skip(text, " ");
    const size_t length = letters_at(*text);
    if (length > 4)
        return false;
    stamp->has_zone = (length == 1 && **text == 'Z') || find_start(*text, "utc gmt;") == 0;
    *text += length;
    if (**text != '+' && **text != '-')
        return true;
    const int sign = *(*text)++ == '-' ? -1 : 1;
    const size_t digits = strspn(*text, DIGITS);
    if (digits == 0 || digits == 3 || digits > 4)
        return false;
    const int hours = take_digits(text, digits == 1 ? 1 : 2);
    *text += **text == ':';
    const int minutes = strspn(*text, DIGITS) == 2 ? take_digits(text, 2) : 0;
    stamp->has_zone = true;
    stamp->zone_s = sign * (3600 * hours + 60 * minutes);
    return hours <= 14 && minutes < 60;
}

static void set_date(Stamp *stamp, StampForm form, int first, int second, int third)
{
    stamp->form = (uint8_t)form;
    memcpy(stamp->parts, (int16_t[]){(int16_t)first, (int16_t)second, (int16_t)third},
           sizeof stamp->parts);
}

/* It must be a real date, or any long number would pass. */
static bool read_compact_date(const char **text, size_t digits, Stamp *stamp)
{
    const int year = take_digits(text, 4), month = take_digits(text, 2);
    double time_s;
    set_date(stamp, STAMP_DATED, year, month, take_digits(text, 2));
    return year >= 1900 && year < 2200 &&
           (digits == 8 || read_compact_clock(text, digits - 8, stamp)) &&
           stamp_time(stamp, YEAR_FIRST, &time_s);
}

static int whole_year(int year)
{
    return year >= 100 ? year : year + (year < 69 ? 2000 : 1900);
}

static bool read_date(const char **text, Stamp *stamp)
{
    int parts[3], named = -1;
    size_t digits[3];
    const char *gap = "";
    for (int i = 0; i < 3; i++) {
        if (i > 0) {
            gap = *text;
            skip(text, named >= 0 ? "-/., " : "-/. ");
        }
        digits[i] = strspn(*text, DIGITS);
        if (digits[i] == 0 && i < 2 && named < 0 && (parts[i] = month_named(*text)) > 0) {
            named = i;
            *text += letters_at(*text);
        } else if (digits[i] == 1 || digits[i] == 2 || (digits[i] == 4 && i != 1)) {
            parts[i] = take_digits(text, digits[i]);
        } else {
            return false;
        }
    }
    if (digits[0] == 4)
        set_date(stamp, STAMP_DATED, parts[0], parts[1], parts[2]);
    else if (named >= 0)
        set_date(stamp, STAMP_DATED, whole_year(parts[2]), parts[named], parts[1 - named]);
    else
        set_date(stamp, digits[2] == 4 ? STAMP_OPEN : STAMP_SHORT, parts[0], parts[1], parts[2]);
    stamp->is_dotted = *gap == '.';
    return digits[0] == 4 ? digits[2] <= 2
                          : digits[2] == 4 || (digits[2] == 2 && (*gap != ' ' || named >= 0));
}

static bool read_date_and_clock(const char **text, Stamp *stamp)
{
    if (month_named(*text) == 0 && find_start(*text, "mon tue wed thu fri sat sun;") == 0) {
        *text += letters_at(*text);
        skip(text, ", ");
    }
    size_t digits = strspn(*text, DIGITS);
    if (!(digits >= 8 && digits <= 14 && digits % 2 == 0 ? read_compact_date(text, digits, stamp)
                                                         : read_date(text, stamp)))
        return false;
    skip(text, " T_,.-");
    digits = strspn(*text, DIGITS);
    if (digits == 0 || stamp->has_clock)
        return true;
    return (digits == 4 || digits == 6) && (*text)[digits] != ':'
               ? read_compact_clock(text, digits, stamp)
               : read_clock(text, stamp);
}

bool stamp_parse(const char *text, Stamp *stamp)
{
    *stamp = (Stamp){0};
    skip(&text, " ['");
    if (!(text[strspn(text, DIGITS)] == ':' ? read_clock(&text, stamp)
                                            : read_date_and_clock(&text, stamp)))
        return false;
    if (stamp->has_clock && !read_zone(&text, stamp))
        return false;
    skip(&text, " ]");
    return !*text;
}

bool stamp_time(const Stamp *stamp, DateOrder order, double *time_s)
{
    *time_s = stamp->seconds;
    if (stamp->form < STAMP_DATED)
        return true;
    if (stamp->form == STAMP_DATED)
        order = YEAR_FIRST;
    else if (order == ORDER_UNKNOWN || (order == YEAR_FIRST && stamp->form == STAMP_OPEN))
        return false;
    const int16_t *parts = stamp->parts;
    const int month = parts[order != MONTH_FIRST] - 1,
              day = parts[order == YEAR_FIRST ? 2 : order == MONTH_FIRST];
    struct tm date = {.tm_year = whole_year(parts[order == YEAR_FIRST ? 0 : 2]) - 1900,
                      .tm_mon = month,
                      .tm_mday = day};
    *time_s += (double)timegm(&date);
    return date.tm_mon == month && date.tm_mday == day && stamp->seconds <= 86400;
}
