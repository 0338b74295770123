/* libpng's simple interface would convert gamma and alpha, so this uses the full one. */
#include "render/images/bitmap.h"
#include "sim/base/text.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

typedef struct Stream {
    Bytes bytes;
    size_t place; /* when reading; the room, when writing */
    char reason[200];
} Stream;

static void give_up(png_structp png, png_const_charp reason)
{
    Stream *stream = png_get_error_ptr(png);
    text_print(stream->reason, sizeof stream->reason, "%s", reason);
    png_longjmp(png, 1);
}

static void ignore(png_structp png, png_const_charp warning)
{
    (void)png, (void)warning;
}

static void take(png_structp png, png_bytep data, size_t size)
{
    Stream *stream = png_get_io_ptr(png);
    if (size > stream->bytes.size - stream->place)
        png_error(png, "it ends too soon");
    memcpy(data, stream->bytes.data + stream->place, size);
    stream->place += size;
}

/* libpng may jump out of this. */
static ombro_status read_rows(const char *path, png_structp png, png_infop info, Bitmap *bitmap,
                              ombro_error *error)
{
    png_read_info(png, info);
    TRY(bitmap_check_size(path, png_get_image_width(png, info), png_get_image_height(png, info),
                          error));
    png_set_expand(png);
    png_set_swap(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    *bitmap = (Bitmap){(int)png_get_image_width(png, info), (int)png_get_image_height(png, info),
                       png_get_channels(png, info),
                       png_get_bit_depth(png, info) > 8 ? SAMPLE_UINT16 : SAMPLE_UINT8, NULL};
    TRY(bitmap_allocate(bitmap, error));
    for (int row = 0; row < passes * bitmap->height; row++)
        png_read_row(png,
                     (png_bytep)bitmap->samples +
                         (size_t)(row % bitmap->height) * png_get_rowbytes(png, info),
                     NULL);
    return OMBRO_OK;
}

static ombro_status read_guarded(const char *path, png_structp png, png_infop info, Bitmap *bitmap,
                                 ombro_error *error)
{
    if (setjmp(png_jmpbuf(png)))
        return FAIL(error, OMBRO_BAD_INPUT, "%s: is a damaged PNG file (%s); copy it again", path,
                    ((const Stream *)png_get_error_ptr(png))->reason);
    return read_rows(path, png, info, bitmap, error);
}

ombro_status png_decode(const char *path, Bytes file, Bitmap *bitmap, ombro_error *error)
{
    Stream stream = {.bytes = file};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &stream, give_up, ignore);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    if (info)
        png_set_read_fn(png, &stream, take);
    const ombro_status status =
        info ? read_guarded(path, png, info, bitmap, error) : FAIL_MEMORY(error);
    png_destroy_read_struct(&png, &info, NULL);
    return status;
}

static void give(png_structp png, png_bytep data, size_t size)
{
    Stream *stream = png_get_io_ptr(png);
    if (stream->bytes.size + size > stream->place) {
        char *grown = realloc(stream->bytes.data, 2 * (stream->bytes.size + size));
        if (!grown)
            png_error(png, "out of host memory");
        stream->bytes.data = grown;
        stream->place = 2 * (stream->bytes.size + size);
    }
    memcpy(stream->bytes.data + stream->bytes.size, data, size);
    stream->bytes.size += size;
}

static bool write_guarded(png_structp png, png_infop info, const Bitmap *bitmap)
{
    static const int colors[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                 PNG_COLOR_TYPE_RGB_ALPHA};
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_IHDR(png, info, (png_uint_32)bitmap->width, (png_uint_32)bitmap->height,
                 bitmap->type == SAMPLE_UINT16 ? 16 : 8, colors[bitmap->channels - 1],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    /* Grainy pictures have few repeats to look for. */
    png_set_filter(png, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_SUB);
    png_set_compression_level(png, 1);
    png_set_compression_strategy(png, Z_RLE);
    png_write_info(png, info);
    png_set_swap(png);
    const size_t row_bytes = bitmap_bytes(bitmap) / (size_t)bitmap->height;
    for (int row = 0; row < bitmap->height; row++)
        png_write_row(png, (png_const_bytep)bitmap->samples + (size_t)row * row_bytes);
    png_write_end(png, NULL);
    return true;
}

static void flush_nothing(png_structp png)
{
    (void)png;
}

ombro_status bitmap_save_png(const Bitmap *bitmap, const char *path, uint32_t flags,
                             ombro_error *error)
{
    Stream stream = {.reason = "out of host memory"};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &stream, give_up, ignore);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    if (info)
        png_set_write_fn(png, &stream, give, flush_nothing);
    const ombro_status status =
        info && write_guarded(png, info, bitmap)
            ? file_write(path, stream.bytes.data, stream.bytes.size, flags, error)
            : FAIL(error, OMBRO_IO_ERROR, "%s: cannot encode it: %s", path, stream.reason);
    png_destroy_write_struct(&png, &info);
    free(stream.bytes.data);
    return status;
}
