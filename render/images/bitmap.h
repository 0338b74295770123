/* Pictures as files: PNG, JPEG and OpenEXR. The functions may run in several threads at once. */
#pragma once

#include "sim/base/file.h"

/* As ombro_sample_type has the first three. */
typedef enum SampleType { SAMPLE_UINT8, SAMPLE_UINT16, SAMPLE_FLOAT32, SAMPLE_UINT32 } SampleType;

enum { MAX_BITMAP_SIDE = 16384, MAX_BITMAP_PIXELS = 1 << 27 };

/* Top row first, with a pixel's channels side by side. */
typedef struct Bitmap {
    int width, height, channels;
    SampleType type;
    void *samples; /* for free() */
} Bitmap;

size_t bitmap_bytes(const Bitmap *bitmap);
ombro_status bitmap_allocate(Bitmap *bitmap, ombro_error *error);

/* Drops the rest, in place. */
void bitmap_keep_channels(Bitmap *bitmap, int channels);

/* By what the file holds, whatever its name. It has 1 to 4 channels, of grey or RGB and perhaps
 * alpha, and its samples are as stored. A JPEG is turned as its Exif data say. */
ombro_status bitmap_load(const char *path, Bitmap *bitmap, ombro_error *error);

/* The depths in an OpenEXR file, or a 16-bit PNG's values over `scale`, as one channel of floats.
 * `scale` is 0 if none was given. `is_in_metres` gets whether it was the former. */
ombro_status bitmap_load_depth(const char *path, double scale, Bitmap *bitmap, bool *is_in_metres,
                               ombro_error *error);

/* The first two take integers of 8 or (only the first) 16 bits. `flags` takes OMBRO_REPLACE. */
ombro_status bitmap_save_png(const Bitmap *bitmap, const char *path, uint32_t flags,
                             ombro_error *error);
ombro_status bitmap_save_jpeg(const Bitmap *bitmap, const char *path, uint32_t flags,
                              ombro_error *error);

/* Of 32-bit samples. `names` are the channels', with spaces between, or NULL for the usual ones. */
ombro_status bitmap_save_exr(const Bitmap *bitmap, const char *names, const char *path,
                             uint32_t flags, ombro_error *error);

/* ---- For the formats' own files ---- */

ombro_status bitmap_check_size(const char *path, int64_t width, int64_t height, ombro_error *error);
ombro_status png_decode(const char *path, Bytes file, Bitmap *bitmap, ombro_error *error);
ombro_status jpeg_decode(const char *path, Bytes file, Bitmap *bitmap, ombro_error *error);
ombro_status exr_decode(const char *path, Bytes file, bool is_depth, Bitmap *bitmap,
                        ombro_error *error);
