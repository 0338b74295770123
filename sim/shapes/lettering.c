#include "sim/shapes/facade.h"

/* Strokes, separated by spaces, as pairs of digits on a grid 4 wide and 6 high. */
static const char *const GLYPHS['Z' + 1] = {
    [' '] = "",
    ['-'] = "1333",
    ['.'] = "2021",
    ['/'] = "0046",
    ['0'] = "100105163645413010 1135",
    ['1'] = "1526 2620 1030",
    ['2'] = "051636454400 0040",
    ['3'] = "05163645443323 334241301001",
    ['4'] = "3036 3602 0242",
    ['5'] = "460604 04344341301001",
    ['6'] = "36160501103041433404",
    ['7'] = "0646 4610",
    ['8'] = "130405163645443313 1302011030414233",
    ['9'] = "10304145361605031242",
    ['A'] = "0026 2640 1232",
    ['B'] = "000636454433 033342413000",
    ['C'] = "4536160501103041",
    ['D'] = "0006 062644422000",
    ['E'] = "46060040 0333",
    ['F'] = "460600 0333",
    ['G'] = "45361605011030414323",
    ['H'] = "0006 4046 0343",
    ['I'] = "2620 1636 1030",
    ['J'] = "4641301001",
    ['K'] = "0006 4602 1340",
    ['L'] = "060040",
    ['M'] = "0006 0622 2246 4640",
    ['N'] = "0006 0640 4046",
    ['O'] = "100105163645413010",
    ['P'] = "00063645443303",
    ['Q'] = "100105163645413010 2240",
    ['R'] = "00063645443303 2340",
    ['S'] = "453616050413334241301001",
    ['T'] = "0646 2620",
    ['U'] = "060110304146",
    ['V'] = "0620 2046",
    ['W'] = "0610 1024 2430 3046",
    ['X'] = "0046 0640",
    ['Y'] = "062346 2320",
    ['Z'] = "0646 4600 0040",
};

/* NULL if there is none. Small letters become capitals. */
static const char *glyph_of(char letter)
{
    const int code = letter >= 'a' && letter <= 'z' ? letter - ('a' - 'A') : (unsigned char)letter;
    return code <= 'Z' ? GLYPHS[code] : NULL;
}

bool can_letter(const char *text)
{
    while (glyph_of(*text))
        text++;
    return !*text;
}

static void add_glyph(Builder *builder, const char *strokes, Vec3 middle, float height_m)
{
    const float unit = height_m / 6;
    while (*strokes) {
        Vec3 path[16];
        int count = 0;
        for (; *strokes && *strokes != ' '; strokes += 2)
            path[count++] = v3_add_scaled(
                middle, v3(0.9f * (float)(strokes[0] - '2'), (float)(strokes[1] - '3'), 0), unit);
        add_tube(builder, path, count, 0.36f * unit, 0.36f * unit, 5);
        strokes += *strokes == ' ';
    }
}

void add_lettering(Builder *builder, const char *text, Vec3 middle, float height_m, bool is_column)
{
    const Vec3 step = is_column ? v3(0, -1.35f * height_m, 0) : v3(height_m, 0, 0);
    const float first = (1 - (float)strlen(text)) / 2;
    for (int i = 0; text[i]; i++)
        add_glyph(builder, glyph_of(text[i]), v3_add_scaled(middle, step, first + (float)i),
                  height_m);
}
