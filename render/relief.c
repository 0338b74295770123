#include "render/relief.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Heights are found on at most MAX_SIDE texels. Waves longer than a map's COARSEST_SIDE-th part
 * are left out, since a map's rounding makes more of them than its maker did. */
enum { MAX_SIDE = 2048, COARSEST_SIDE = 4, SWEEPS = 5, BINS = 512 };

/* Heights within this share of the range count as nearly equal, so noise ranks no plateau. */
static const float RANK_BLUR = 0.12f;

typedef struct Texel {
    float height, rise_x, rise_y; /* rises are over one texel */
} Texel;

/* It repeats, as a map does. */
typedef struct Field {
    int width, height;
    Texel *texels;
} Field;

static Field new_field(int width, int height)
{
    return (Field){width, height, calloc((size_t)width * (size_t)height, sizeof(Texel))};
}

/* For coordinates at most one side outside. */
static Texel *texel_at(Field field, int x, int y)
{
    x += x < 0 ? field.width : x >= field.width ? -field.width : 0;
    y += y < 0 ? field.height : y >= field.height ? -field.height : 0;
    return &field.texels[(size_t)y * (size_t)field.width + (size_t)x];
}

static const uint8_t *pixel_at(const Image *image, int x, int y, int width, int height)
{
    const size_t column = (size_t)x * (size_t)image->width / (size_t)width;
    const size_t row = (size_t)y * (size_t)image->height / (size_t)height;
    return image->rgba + 4 * (row * (size_t)image->width + column);
}

/* Gauss-Seidel, towards the heights whose differences fit the rises best. */
static void relax(Field field)
{
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for (int y = 0; y < field.height; y++) {
            for (int x = 0; x < field.width; x++) {
                const Texel *left = texel_at(field, x - 1, y), *right = texel_at(field, x + 1, y);
                const Texel *above = texel_at(field, x, y - 1), *below = texel_at(field, x, y + 1);
                const float rises = left->rise_x - right->rise_x + above->rise_y - below->rise_y;
                texel_at(field, x, y)->height =
                    (left->height + right->height + above->height + below->height + rises / 2) / 4;
            }
        }
    }
}

/* Poisson's equation, from the coarsest halving up. False without memory. */
static bool integrate(Field field)
{
    if (field.width <= COARSEST_SIDE && field.height <= COARSEST_SIDE)
        return true;
    const Field coarse = new_field((field.width + 1) / 2, (field.height + 1) / 2);
    for (int y = 0; coarse.texels && y < 2 * coarse.height; y++) {
        for (int x = 0; x < 2 * coarse.width; x++) {
            texel_at(coarse, x / 2, y / 2)->rise_x += texel_at(field, x, y)->rise_x / 2;
            texel_at(coarse, x / 2, y / 2)->rise_y += texel_at(field, x, y)->rise_y / 2;
        }
    }
    const bool has_memory = coarse.texels && integrate(coarse);
    for (int y = 0; has_memory && y < field.height; y++) {
        for (int x = 0; x < field.width; x++) {
            const int far_x = x / 2 + (x & 1 ? 1 : -1), far_y = y / 2 + (y & 1 ? 1 : -1);
            texel_at(field, x, y)->height = (9 * texel_at(coarse, x / 2, y / 2)->height +
                                             3 * texel_at(coarse, far_x, y / 2)->height +
                                             3 * texel_at(coarse, x / 2, far_y)->height +
                                             texel_at(coarse, far_x, far_y)->height) /
                                            16;
        }
    }
    free(coarse.texels);
    if (has_memory)
        relax(field);
    return has_memory;
}

/* Red leans the normal to rising u, and green to falling v. */
static bool find_heights(const Image *normals, const Image *heights, Field field)
{
    const float texel_side = 1 / sqrtf((float)field.width * (float)field.height);
    for (int y = 0; y < field.height; y++) {
        for (int x = 0; x < field.width; x++) {
            const uint8_t *pixel =
                pixel_at(heights ? heights : normals, x, y, field.width, field.height);
            const float scale = texel_side / fmaxf((float)pixel[2] - 127.5f, 25);
            *texel_at(field, x, y) = heights ? (Texel){(float)pixel[0] / 255, 0, 0}
                                             : (Texel){0, scale * (127.5f - (float)pixel[0]),
                                                       scale * ((float)pixel[1] - 127.5f)};
        }
    }
    return heights || integrate(field);
}

typedef struct Ranking {
    float lowest, bins_per_height; /* the second is zero if all is flat */
    float ranks[BINS];
} Ranking;

static int bin_of(const Ranking *ranking, float height)
{
    return (int)fminf((height - ranking->lowest) * ranking->bins_per_height, BINS - 1);
}

static void rank_heights(Field field, Ranking *ranking, float floods[FLOOD_KNOTS])
{
    const size_t count = (size_t)field.width * (size_t)field.height;
    float lowest = INFINITY, highest = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        lowest = fminf(lowest, field.texels[i].height);
        highest = fmaxf(highest, field.texels[i].height);
    }
    *ranking = (Ranking){lowest, highest - lowest > 1e-9f ? BINS / (highest - lowest) : 0, {0}};
    double shares[BINS] = {0};
    for (size_t i = 0; i < count; i++)
        shares[bin_of(ranking, field.texels[i].height)] += 1 / (double)count;
    double below = 0, flood = 0;
    for (int bin = 0; bin < BINS; bin++) {
        double rank = 0;
        for (int other = 0; other < BINS; other++)
            rank +=
                shares[other] * fmin(fmax(0.5 + (double)(bin - other) / (RANK_BLUR * BINS), 0), 1);
        ranking->ranks[bin] = (float)rank;
        /* The last knot leaves out the highest fiftieth. */
        for (int knot = 0; knot < FLOOD_KNOTS; knot++)
            if (bin == 0 || rank <= fmin((knot + 1.0) / FLOOD_KNOTS, 0.98))
                floods[knot] = (float)flood;
        below += shares[bin];
        flood += below * (highest - lowest) / BINS;
    }
}

static void paint(const Image *normals, Field field, const Ranking *ranking, Image image)
{
    static const uint8_t FLAT[3] = {128, 128, 255};
    uint8_t *pixel = image.rgba;
    for (int y = 0; y < image.height; y++) {
        for (int x = 0; x < image.width; x++, pixel += 4) {
            const Texel *texel = texel_at(field, (int)((int64_t)x * field.width / image.width),
                                          (int)((int64_t)y * field.height / image.height));
            memcpy(pixel, normals ? pixel_at(normals, x, y, image.width, image.height) : FLAT, 3);
            pixel[3] = (uint8_t)(255 * ranking->ranks[bin_of(ranking, texel->height)] + 0.5f);
        }
    }
}

ombro_status relief_find(const Image *normals, const Image *heights, Relief *relief,
                         ombro_error *error)
{
    if (!normals && !heights)
        return FAIL(error, OMBRO_BAD_INPUT, "a relief needs a normal map or a height map");
    const Image *source = heights ? heights : normals, *shown = normals ? normals : heights;
    const Field field = new_field(source->width < MAX_SIDE ? source->width : MAX_SIDE,
                                  source->height < MAX_SIDE ? source->height : MAX_SIDE);
    *relief = (Relief){.image = {shown->width, shown->height,
                                 malloc(4 * (size_t)shown->width * (size_t)shown->height)}};
    const bool has_memory =
        field.texels && relief->image.rgba && find_heights(normals, heights, field);
    if (has_memory) {
        Ranking ranking;
        rank_heights(field, &ranking, relief->floods);
        paint(normals, field, &ranking, relief->image);
    } else {
        free(relief->image.rgba);
        relief->image.rgba = NULL;
    }
    free(field.texels);
    return has_memory ? OMBRO_OK : FAIL_MEMORY(error);
}
