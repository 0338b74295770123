/* The names of columns, as words that can be searched. */
#include "sim/base/text.h"
#include "sim/record/reading.h"

typedef enum Glyph { OTHER, SMALL, CAPITAL, DIGIT } Glyph;

static Glyph glyph_of(char letter)
{
    return (letter >= 'a' && letter <= 'z') || (letter & 128) ? SMALL
           : letter >= 'A' && letter <= 'Z'                   ? CAPITAL
           : letter >= '0' && letter <= '9'                   ? DIGIT
                                                              : OTHER;
}

/* What does not fit is left off. */
static void append(Label *label, char letter)
{
    const size_t length = strlen(label->words);
    if (length + 1 < sizeof label->words &&
        (letter != ' ' || length == 0 || label->words[length - 1] != ' ')) {
        label->words[length] = letter;
        label->words[length + 1] = '\0';
    }
}

static void append_mark(Label *label, char mark)
{
    append(label, ' ');
    append(label, mark);
    append(label, ' ');
}

/* Takes one byte, or one typeset character, and gives what a typewriter has for it. */
static char take_plain(const char **text)
{
    static const char *const forms[][2] = {
        {" ", "\u00a0\u2002\u2003\u2009\u200a\u202f\u3000\u00b7\u2022\u2219\u22c5\u30fb\u00d7"},
        {"-", "\u2010\u2011\u2012\u2013\u2014\u2212\u207b\u00af"},
        {"/", "\u2044\u2215"},
        {"1", "\u00b9"},
        {"2", "\u00b2"},
        {"(", "\u3010\u3014"},
        {")", "\u3011\u3015"}};
    const unsigned char *bytes = (const unsigned char *)*text;
    const size_t length = strnlen(*text, bytes[0] >= 0xe0 ? 3 : 2);
    char character[4] = "";
    memcpy(character, bytes, length);
    if (bytes[0] < 0xc0 || !text_is_utf8(character, length))
        return *(*text)++;
    /* U+FF01 to U+FF5E are ASCII at full width. */
    const int wide = bytes[0] == 0xef ? ((bytes[1] & 63) << 6 | (bytes[2] & 63)) - 0xf00 : 0;
    char plain = (char)(wide >= 0x01 && wide <= 0x5e ? wide + 0x20 : 0);
    for (size_t i = 0; !plain && i < COUNT_OF(forms); i++)
        if (strstr(forms[i][1], character))
            plain = forms[i][0][0];
    if (!plain)
        return *(*text)++;
    *text += length;
    return plain;
}

void label_add(Label *label, const char *text)
{
    if (!label->name[0])
        text_print(label->name, sizeof label->name, "%s", text);
    for (Glyph before = OTHER; *text;) {
        const char letter = take_plain(&text), *rest = text;
        const Glyph glyph = glyph_of(letter);
        if (glyph != before && !(before == CAPITAL && glyph == SMALL))
            append(label, ' ');
        if (strchr("()[],", letter))
            append_mark(label, '|');
        else if (letter == '/' || (letter == '-' && glyph_of(take_plain(&rest)) == DIGIT))
            append_mark(label, letter);
        else if (glyph != OTHER)
            append(label, (char)(glyph == CAPITAL ? letter | 32 : letter));
        before = glyph;
    }
    append_mark(label, '|');
}

const char *word_after(const char *word)
{
    word += strcspn(word, " ");
    return word + strspn(word, " ");
}

/* A phrase may have several words. */
bool word_is(const char *word, const char *phrases)
{
    while (*phrases) {
        const size_t length = strcspn(phrases, ",*");
        if (strncmp(word, phrases, length) == 0 && (phrases[length] == '*' || word[length] == ' '))
            return true;
        phrases += length + strspn(phrases + length, ",*");
    }
    return false;
}

bool label_has(const Label *label, const char *phrases)
{
    char unmarked[sizeof label->words] = "";
    for (const char *word = word_after(label->words); *word; word = word_after(word))
        if (!word_is(word, "/,-"))
            strncat(unmarked, word, (size_t)(word_after(word) - word));
    for (const char *word = unmarked; *word; word = word_after(word))
        if (word_is(word, phrases))
            return true;
    return false;
}

double label_time_unit_s(const Label *label)
{
    static const struct {
        const char *phrases;
        double seconds;
    } units[] = {{"ms,msec*,millis*", 1e-3},
                 {"s,sec*", 1},
                 {"min,mins,minute*", 60},
                 {"h,hr,hrs,hour*", 3600}};
    double unit_s = 0;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (!label_has(label, units[i].phrases))
            continue;
        if (unit_s > 0)
            return 0;
        unit_s = units[i].seconds;
    }
    return unit_s;
}
