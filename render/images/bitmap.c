#include "render/images/bitmap.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_FILE_BYTES = 1 << 30 };

static size_t sample_bytes(const Bitmap *bitmap)
{
    return bitmap->type == SAMPLE_UINT8 ? 1 : bitmap->type == SAMPLE_UINT16 ? 2 : 4;
}

static size_t pixel_count(const Bitmap *bitmap)
{
    return (size_t)bitmap->width * (size_t)bitmap->height;
}

size_t bitmap_bytes(const Bitmap *bitmap)
{
    return pixel_count(bitmap) * (size_t)bitmap->channels * sample_bytes(bitmap);
}

ombro_status bitmap_allocate(Bitmap *bitmap, ombro_error *error)
{
    bitmap->samples = malloc(bitmap_bytes(bitmap) + 1);
    return bitmap->samples ? OMBRO_OK : FAIL_MEMORY(error);
}

void bitmap_keep_channels(Bitmap *bitmap, int channels)
{
    const size_t kept = (size_t)channels * sample_bytes(bitmap),
                 whole = (size_t)bitmap->channels * sample_bytes(bitmap);
    char *samples = bitmap->samples;
    for (size_t i = 0; i < pixel_count(bitmap) && kept < whole; i++)
        memmove(samples + i * kept, samples + i * whole, kept);
    bitmap->channels = channels;
}

ombro_status bitmap_check_size(const char *path, int64_t width, int64_t height, ombro_error *error)
{
    if (width >= 1 && height >= 1 && width <= MAX_BITMAP_SIDE && height <= MAX_BITMAP_SIDE &&
        width * height <= MAX_BITMAP_PIXELS)
        return OMBRO_OK;
    return FAIL(
        error, OMBRO_BAD_INPUT,
        "%s: is %lld x %lld pixels; give a picture of at most %d a side and %d million in all",
        path, (long long)width, (long long)height, MAX_BITMAP_SIDE, MAX_BITMAP_PIXELS / 1000000);
}

static bool starts_with(Bytes file, const char *mark)
{
    return file.size >= strlen(mark) && memcmp(file.data, mark, strlen(mark)) == 0;
}

static ombro_status load(const char *path, bool is_depth, Bitmap *bitmap, ombro_error *error)
{
    Bytes file = {0};
    *bitmap = (Bitmap){0};
    TRY(file_read(path, MAX_FILE_BYTES, &file, error));
    const ombro_status status =
        starts_with(file, "\x89PNG")        ? png_decode(path, file, bitmap, error)
        : starts_with(file, "\xff\xd8\xff") ? jpeg_decode(path, file, bitmap, error)
        : starts_with(file, "v/1\1")
            ? exr_decode(path, file, is_depth, bitmap, error)
            : FAIL(error, OMBRO_BAD_INPUT, "%s: is %s; give %s", path,
                   file.size ? "no PNG, JPEG or OpenEXR file" : "empty",
                   is_depth ? "depths as a 16-bit PNG or as OpenEXR" : "a picture as one of those");
    free(file.data);
    if (status != OMBRO_OK) {
        free(bitmap->samples);
        *bitmap = (Bitmap){0};
    }
    return status;
}

ombro_status bitmap_load(const char *path, Bitmap *bitmap, ombro_error *error)
{
    return load(path, false, bitmap, error);
}

/* Some programs save grey as three equal colours. */
static bool is_grey(const Bitmap *bitmap)
{
    const uint16_t *samples = bitmap->samples;
    for (size_t i = 0; i < pixel_count(bitmap) && bitmap->channels > 2; i++) {
        const uint16_t *pixel = samples + i * (size_t)bitmap->channels;
        if (pixel[0] != pixel[1] || pixel[0] != pixel[2])
            return false;
    }
    return true;
}

static ombro_status scale_depths(const char *path, const Bitmap *stored, double scale,
                                 Bitmap *bitmap, ombro_error *error)
{
    if (stored->type != SAMPLE_UINT16 || !is_grey(stored))
        return FAIL(
            error, OMBRO_BAD_INPUT,
            "%s: has %s, and so only pictures a depth map; give the depths as a grey 16-bit "
            "PNG or as OpenEXR",
            path, stored->type == SAMPLE_UINT16 ? "colours" : "8 bits a sample");
    if (!(scale > 0))
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s: does not say what its values mean; give their number a metre with "
                    "--depth-scale: 5000 for TUM, 256 for KITTI, 1000 for millimetres",
                    path);
    *bitmap = (Bitmap){stored->width, stored->height, 1, SAMPLE_FLOAT32, NULL};
    TRY(bitmap_allocate(bitmap, error));
    for (size_t i = 0; i < pixel_count(bitmap); i++)
        ((float *)bitmap->samples)[i] =
            (float)(((const uint16_t *)stored->samples)[i * (size_t)stored->channels] / scale);
    return OMBRO_OK;
}

ombro_status bitmap_load_depth(const char *path, double scale, Bitmap *bitmap, bool *is_in_metres,
                               ombro_error *error)
{
    TRY(load(path, true, bitmap, error));
    *is_in_metres = bitmap->type == SAMPLE_FLOAT32;
    if (*is_in_metres)
        return OMBRO_OK;
    const Bitmap stored = *bitmap;
    *bitmap = (Bitmap){0};
    const ombro_status status = scale_depths(path, &stored, scale, bitmap, error);
    free(stored.samples);
    return status;
}
