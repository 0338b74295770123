#include "render/panorama.h"

#include "render/images/bitmap.h"

#include <stb_image.h>
#include <stdlib.h>

enum { MAX_WIDTH = 16384, MAX_FILE_MIB = 2047, EXR_HEADER_BYTES = 8 };

/* Far above the sun's disc, in any unit. */
static const float BRIGHTEST = 1e12f;

#define REFUSE_IMAGE(error, path, format, ...) \
    FAIL(error, OMBRO_BAD_INPUT, "%s: " format, path, __VA_ARGS__)

static ombro_status check_shape(const char *path, int64_t width, int64_t height, ombro_error *error)
{
    if (width > MAX_WIDTH || height > MAX_WIDTH)
        return REFUSE_IMAGE(error, path,
                            "is %lld x %lld pixels, past the limit of %d a side; scale it down",
                            (long long)width, (long long)height, MAX_WIDTH);
    if (height < 1 || llabs(width - 2 * height) > 1 + width / 50)
        return REFUSE_IMAGE(error, path,
                            "is %lld x %lld pixels, but a panorama of 360 by 180 degrees is twice "
                            "as wide as high; export it as equirectangular",
                            (long long)width, (long long)height);
    return OMBRO_OK;
}

/* From grey or from red, green and blue. The values may be the panorama's own. */
static void take_colors(Panorama *panorama, const float *values, int channels)
{
    for (size_t i = 0; i < (size_t)panorama->width * (size_t)panorama->height; i++)
        for (size_t j = 0; j < 3; j++)
            panorama->texels[i][j] =
                fminf(fmaxf(values[(size_t)channels * i + (channels < 3 ? 0 : j)], 0), BRIGHTEST);
}

static ombro_status decode_exr(const char *path, Bytes file, Panorama *panorama, ombro_error *error)
{
    Bitmap bitmap = {0};
    ombro_status status = exr_decode(path, file, false, &bitmap, error);
    status = status ? status : check_shape(path, bitmap.width, bitmap.height, error);
    *panorama = (Panorama){bitmap.width, bitmap.height, NULL};
    if (status == OMBRO_OK) {
        panorama->texels = malloc((size_t)bitmap.width * (size_t)bitmap.height * sizeof(vec3));
        status = panorama->texels ? OMBRO_OK : FAIL_MEMORY(error);
    }
    if (status == OMBRO_OK)
        take_colors(panorama, bitmap.samples, bitmap.channels);
    free(bitmap.samples);
    return status;
}

/* stb reads zeros past the end of a file, and would never finish a row of them. So the end is
 * noted, and what follows it is one that ends every row soon. */
typedef struct Stream {
    Bytes file;
    size_t place;
    bool is_overrun;
} Stream;

static int read_stream(void *context, char *data, int size)
{
    Stream *stream = context;
    const size_t left = stream->file.size - stream->place,
                 count = left < (size_t)size ? left : (size_t)size;
    memset(data, 1, (size_t)size);
    memcpy(data, stream->file.data + stream->place, count);
    stream->place += count;
    stream->is_overrun |= count == 0;
    return count > 0 ? (int)count : size;
}

static void skip_stream(void *context, int size)
{
    Stream *stream = context;
    stream->place = (size_t)fmin(fmax((double)stream->place + size, 0), (double)stream->file.size);
}

static int is_stream_over(void *context)
{
    return ((const Stream *)context)->is_overrun;
}

static ombro_status decode_hdr(const char *path, Bytes file, Panorama *panorama, ombro_error *error)
{
    static const stbi_io_callbacks calls = {read_stream, skip_stream, is_stream_over};
    Stream stream = {.file = file};
    int channels = 0;
    float *values = NULL;
    if (stbi_info_from_memory((const stbi_uc *)file.data, (int)file.size, &panorama->width,
                              &panorama->height, &channels)) {
        TRY(check_shape(path, panorama->width, panorama->height, error));
        values = stbi_loadf_from_callbacks(&calls, &stream, &panorama->width, &panorama->height,
                                           &channels, 3);
    }
    if (!values || stream.is_overrun) {
        free(values);
        return REFUSE_IMAGE(error, path, "%s; copy it again, or save it as RGBE from the top down",
                            stream.is_overrun ? "is cut short" : "cannot be read as Radiance HDR");
    }
    panorama->texels = (vec3 *)values;
    take_colors(panorama, values, 3);
    return OMBRO_OK;
}

ombro_status panorama_load(const char *path, Panorama *panorama, ombro_error *error)
{
    Bytes file = {0};
    *panorama = (Panorama){0};
    TRY(file_read(path, (size_t)MAX_FILE_MIB << 20, &file, error));
    const ombro_status status =
        file.size >= EXR_HEADER_BYTES && memcmp(file.data, "v/1\1", 4) == 0
            ? decode_exr(path, file, panorama, error)
        : strncmp(file.data, "#?", 2) == 0
            ? decode_hdr(path, file, panorama, error)
            : REFUSE_IMAGE(error, path,
                           "%s; give a panorama as Radiance HDR or OpenEXR, which hold the light "
                           "of a sky as PNG and JPEG cannot",
                           file.size ? "is another kind of file" : "is empty");
    free(file.data);
    return status;
}

/* How much of the `index`th of `count` equal parts of a line the `part`th of `parts` covers. */
static double overlap(int index, int count, int part, int parts)
{
    return fmax(fmin((index + 1.0) / count, (part + 1.0) / parts) -
                    fmax((double)index / count, (double)part / parts),
                0) *
           parts;
}

ombro_status panorama_shrink(const Panorama *panorama, int most_width, Panorama *copy,
                             ombro_error *error)
{
    const bool is_shrunk = panorama->width > most_width;
    const int width = is_shrunk ? most_width : panorama->width,
              height = is_shrunk ? most_width / 2 : panorama->height;
    *copy = (Panorama){width, height, calloc((size_t)width * (size_t)height, sizeof(vec3))};
    if (!copy->texels)
        return FAIL_MEMORY(error);
    for (int y = 0; y < panorama->height; y++) {
        for (int row = y * height / panorama->height;
             row < height && row * panorama->height < (y + 1) * height; row++) {
            const double down = overlap(y, panorama->height, row, height);
            for (int x = 0; x < panorama->width; x++)
                for (int column = x * width / panorama->width;
                     column < width && column * panorama->width < (x + 1) * width; column++)
                    glm_vec3_muladds(panorama->texels[(size_t)y * panorama->width + x],
                                     (float)(down * overlap(x, panorama->width, column, width)),
                                     copy->texels[(size_t)row * width + column]);
        }
    }
    return OMBRO_OK;
}

void panorama_mean(const Panorama *panorama, vec3 mean)
{
    glm_vec3_zero(mean);
    for (int y = 0; 2 * y < panorama->height; y++) {
        const double top = cos(M_PI * y / panorama->height),
                     bottom = fmax(cos(M_PI * (y + 1) / panorama->height), 0);
        vec3 sum = {0};
        for (int x = 0; x < panorama->width; x++)
            glm_vec3_add(sum, panorama->texels[(size_t)y * panorama->width + x], sum);
        glm_vec3_muladds(sum, (float)((top * top - bottom * bottom) / panorama->width), mean);
    }
}
