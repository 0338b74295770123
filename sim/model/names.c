#include "sim/model/names.h"

static const char *const glass_words[] = {"glass", "glazing", "windscreen", "windshield", NULL};

/* "Glass_frame" and "FiberGlass" are not glass, unless their keys say so. */
static const char *const opaque_words[] = {"fiber", "fibre",  "wool",   "frame", "frames", "trim",
                                           "seal",  "gasket", "rubber", "wiper", "wipers", NULL};

/* These are seen through, but are not glass unless their names say that too. */
static const char *const clear_words[] = {"water", "shadow", "decal", NULL};

/* The first of each row is the material. In a name with several, the last decides, as in English:
 * "brick_grey_concrete". */
static const char *const material_words[][12] = {
    {"asphalt", "tarmac", "bitumen"},
    {"concrete", "cement", "plaster", "stucco", "stone"},
    {"brick", "bricks", "brickwork", "terracotta"},
    {"soil", "mud", "sand"},
    {"grass", "lawn", "turf"},
    {"wood", "wooden", "timber", "plywood", "plank", "planks", "bark"},
    {"metal", "steel", "iron", "aluminium", "aluminum", "chrome", "copper", "brass", "bronze",
     "zinc"},
    {"plastic", "rubber", "vinyl", "pvc"},
    {"fabric", "cloth", "canvas", "textile"},
};

/* "Water_tank" and "PondLiner" are not lakes, so open water has no other words than these. */
#define WATER_WORDS "water", "lake", "pond", "river", "sea", "ocean"
static const char *const water_words[] = {WATER_WORDS, NULL};
static const char *const open_water_words[] = {WATER_WORDS, "surface", "plane", "material", "mat",
                                               "mtl",       "m",       "mi",    NULL};

static bool is_small(char letter)
{
    return letter >= 'a' && letter <= 'z';
}

static bool is_capital(char letter)
{
    return letter >= 'A' && letter <= 'Z';
}

static bool is_letter(char letter)
{
    return is_small(letter) || is_capital(letter);
}

/* Words part at anything but a letter, and at the capitals of "frontGlass" and "UVGlass". */
static bool is_word_border(const char *name, size_t place)
{
    if (place == 0)
        return true;
    const char before = name[place - 1], after = name[place];
    if (!is_letter(before) || !is_letter(after))
        return true;
    return is_capital(after) && (is_small(before) || is_small(name[place + 1]));
}

/* Also takes any of the marks between words for any other. */
static int folded(char letter)
{
    return is_capital(letter)               ? letter + ('a' - 'A')
           : letter == '_' || letter == '-' ? ' '
                                            : letter;
}

static bool has_word_at(const char *name, size_t start, const char *word)
{
    size_t length = 0;
    while (word[length] && folded(name[start + length]) == folded(word[length]))
        length++;
    return !word[length] && is_word_border(name, start) && is_word_border(name, start + length);
}

bool name_has_word(const char *name, const char *word)
{
    for (size_t start = 0; name[start]; start++)
        if (has_word_at(name, start, word))
            return true;
    return false;
}

static bool has_word(const char *name, const char *const *words)
{
    while (*words && !name_has_word(name, *words))
        words++;
    return *words != NULL;
}

static bool has_only_words(const char *name, const char *const *words)
{
    for (size_t start = 0; name[start]; start++) {
        if (!is_letter(name[start]) || !is_word_border(name, start))
            continue;
        const char *const *word = words;
        while (*word && !has_word_at(name, start, *word))
            word++;
        if (!*word)
            return false;
    }
    return true;
}

const char *material_of_name(const char *name)
{
    if (has_word(name, water_words) && has_only_words(name, open_water_words))
        return "water";
    const char *found = NULL;
    for (size_t start = 0; name[start]; start++)
        for (size_t i = 0; i < COUNT_OF(material_words); i++)
            for (const char *const *word = material_words[i]; *word; word++)
                found = has_word_at(name, start, *word) ? material_words[i][0] : found;
    return found;
}

bool judge_glass(const Look *look, bool is_clear)
{
    const float *emission = look->emissive_cd_m2;
    if (emission[0] + emission[1] + emission[2] > 0 && look->transmission_image == NO_IMAGE)
        return false;
    return (is_clear && !has_word(look->name, clear_words)) ||
           (has_word(look->name, glass_words) && !has_word(look->name, opaque_words));
}
