#include "sim/shapes/facade.h"

/* Strokes, separated by spaces, as pairs of digits on a grid 4 wide and 6 high. Only the letters
 * that signs use. */
static const char *const GLYPHS['Z' - 'A' + 1] = {
    ['A' - 'A'] = "0026 2640 1232",
    ['B' - 'A'] = "000636454433 033342413000",
    ['C' - 'A'] = "4536160501103041",
    ['D' - 'A'] = "0006 062644422000",
    ['E' - 'A'] = "46060040 0333",
    ['F' - 'A'] = "460600 0333",
    ['H' - 'A'] = "0006 4046 0343",
    ['K' - 'A'] = "0006 4602 1340",
    ['L' - 'A'] = "060040",
    ['M' - 'A'] = "0006 0622 2246 4640",
    ['N' - 'A'] = "0006 0640 4046",
    ['O' - 'A'] = "100105163645413010",
    ['P' - 'A'] = "00063645443303",
    ['R' - 'A'] = "00063645443303 2340",
    ['S' - 'A'] = "453616050413334241301001",
    ['T' - 'A'] = "0646 2620",
    ['U' - 'A'] = "060110304146",
    ['Y' - 'A'] = "062346 2320",
};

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
        add_glyph(builder, GLYPHS[text[i] - 'A'], v3_add_scaled(middle, step, first + (float)i),
                  height_m);
}
