#include "render/images/bitmap.h"

#include <stb_image.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    QUALITY = 95,
    EXIF_MARKER = 0xe1,
    SCAN_MARKER = 0xda,
    ORIENTATION_TAG = 0x112,
    TAG_BYTES = 12
};

typedef struct Tiff {
    const uint8_t *data;
    size_t size;
    bool is_big_endian;
} Tiff;

/* Zero past the end. */
static size_t number_at(Tiff tiff, size_t place, size_t bytes)
{
    size_t number = 0;
    for (size_t i = 0; i < bytes && place + bytes <= tiff.size; i++)
        number = number << 8 | tiff.data[place + (tiff.is_big_endian ? i : bytes - 1 - i)];
    return number;
}

/* Exif's, from 1 (as stored) to 8. */
static size_t orientation_of(Bytes file)
{
    const Tiff whole = {(const uint8_t *)file.data, file.size, true};
    for (size_t at = 2;
         number_at(whole, at, 1) == 0xff && number_at(whole, at + 1, 1) != SCAN_MARKER;) {
        const size_t start = at + 10, end = at + 2 + number_at(whole, at + 2, 2);
        if (number_at(whole, at + 1, 1) == EXIF_MARKER && start < end && end <= whole.size &&
            memcmp(whole.data + at + 4, "Exif", 4) == 0) {
            const Tiff tiff = {whole.data + start, end - start, whole.data[start] == 'M'};
            const size_t folder = number_at(tiff, 4, 4);
            for (size_t i = 0; i < number_at(tiff, folder, 2); i++)
                if (number_at(tiff, folder + 2 + i * TAG_BYTES, 2) == ORIENTATION_TAG)
                    return number_at(tiff, folder + 10 + i * TAG_BYTES, 2);
        }
        at = end;
    }
    return 1;
}

static ombro_status turn(const Bitmap *stored, size_t orientation, Bitmap *bitmap,
                         ombro_error *error)
{
    /* For each: whether it is transposed, and whether the stored columns and rows run backwards. */
    static const bool ways[9][3] = {[2] = {0, 1, 0}, {0, 1, 1}, {0, 0, 1}, {1, 0, 0},
                                    {1, 0, 1},       {1, 1, 1}, {1, 1, 0}};
    const bool *way = ways[orientation < COUNT_OF(ways) ? orientation : 0];
    *bitmap =
        (Bitmap){way[0] ? stored->height : stored->width, way[0] ? stored->width : stored->height,
                 stored->channels, SAMPLE_UINT8, NULL};
    TRY(bitmap_allocate(bitmap, error));
    const size_t bytes = (size_t)stored->channels;
    uint8_t *next = bitmap->samples;
    for (int y = 0; y < bitmap->height; y++) {
        for (int x = 0; x < bitmap->width; x++, next += bytes) {
            const int across = way[0] ? y : x, down = way[0] ? x : y;
            const size_t column = (size_t)(way[1] ? stored->width - 1 - across : across),
                         row = (size_t)(way[2] ? stored->height - 1 - down : down);
            memcpy(next,
                   (const uint8_t *)stored->samples +
                       (row * (size_t)stored->width + column) * bytes,
                   bytes);
        }
    }
    return OMBRO_OK;
}

ombro_status jpeg_decode(const char *path, Bytes file, Bitmap *bitmap, ombro_error *error)
{
    const stbi_uc *data = (const stbi_uc *)file.data;
    Bitmap stored = {0};
    if (stbi_info_from_memory(data, (int)file.size, &stored.width, &stored.height,
                              &stored.channels)) {
        TRY(bitmap_check_size(path, stored.width, stored.height, error));
        stored.samples = stbi_load_from_memory(data, (int)file.size, &stored.width, &stored.height,
                                               &stored.channels, 0);
    }
    if (!stored.samples)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s: is a damaged or unusual JPEG file; copy it again, or save it as PNG",
                    path);
    const ombro_status status = turn(&stored, orientation_of(file), bitmap, error);
    stbi_image_free(stored.samples);
    return status;
}

static void give(void *stream, void *data, int size)
{
    fwrite(data, 1, (size_t)size, stream);
}

ombro_status bitmap_save_jpeg(const Bitmap *bitmap, const char *path, uint32_t flags,
                              ombro_error *error)
{
    Bytes bytes = {0};
    FILE *stream = open_memstream(&bytes.data, &bytes.size);
    bool is_whole = stream && stbi_write_jpg_to_func(give, stream, bitmap->width, bitmap->height,
                                                     bitmap->channels, bitmap->samples, QUALITY);
    if (stream) {
        is_whole &= !ferror(stream);
        is_whole &= fclose(stream) == 0;
    }
    const ombro_status status =
        is_whole ? file_write(path, bytes.data, bytes.size, flags, error) : FAIL_MEMORY(error);
    free(bytes.data);
    return status;
}
