#include "sim/model/glass.h"

static const char *const glass_words[] = {"glass", "glazing", "windscreen", "windshield", NULL};

/* "Glass_frame" and "FiberGlass" are not glass, unless their keys say so. */
static const char *const opaque_words[] = {"fiber", "fibre",  "wool",   "frame", "frames", "trim",
                                           "seal",  "gasket", "rubber", "wiper", "wipers", NULL};

/* These are seen through, but are not glass unless their names say that too. */
static const char *const clear_words[] = {"water", "shadow", "decal", NULL};

static bool is_small(char letter)
{
    return letter >= 'a' && letter <= 'z';
}

static bool is_capital(char letter)
{
    return letter >= 'A' && letter <= 'Z';
}

/* Words part at anything but a letter, and at the capitals of "frontGlass" and "UVGlass". */
static bool is_word_border(const char *name, size_t place)
{
    if (place == 0)
        return true;
    const char before = name[place - 1], after = name[place];
    if (!(is_small(before) || is_capital(before)) || !(is_small(after) || is_capital(after)))
        return true;
    return is_capital(after) && (is_small(before) || is_small(name[place + 1]));
}

static bool has_word(const char *name, const char *const *words)
{
    for (size_t start = 0; name[start]; start++) {
        for (const char *const *word = words; *word && is_word_border(name, start); word++) {
            size_t length = 0;
            while ((*word)[length] && (name[start + length] | ('a' - 'A')) == (*word)[length])
                length++;
            if (!(*word)[length] && is_word_border(name, start + length))
                return true;
        }
    }
    return false;
}

bool judge_glass(const Look *look, bool is_clear)
{
    const float *emission = look->emissive_cd_m2;
    if (emission[0] + emission[1] + emission[2] > 0 && look->transmission_image == NO_IMAGE)
        return false;
    return (is_clear && !has_word(look->name, clear_words)) ||
           (has_word(look->name, glass_words) && !has_word(look->name, opaque_words));
}
