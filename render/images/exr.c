#include "render/images/bitmap.h"
#include "sim/base/text.h"

#include <stdlib.h>
#include <string.h>
#include <tinyexr.h>

enum { MAX_CHANNELS = 4, MAX_STORED_CHANNELS = 64, VERSION_BYTES = 8 };

typedef struct Decoding {
    const char *path;
    EXRHeader header;
    EXRImage image;
    const char *reason;
} Decoding;

/* By what follows a layer's name; -1 if there is none. */
static int find_channel(const EXRHeader *header, const char *names)
{
    int found = -1;
    for (int i = 0; i < header->num_channels; i++) {
        const char *name = header->channels[i].name, *dot = strrchr(name, '.');
        if (text_is_among(name, names))
            return i;
        found = found < 0 && dot && text_is_among(dot + 1, names) ? i : found;
    }
    return found;
}

/* Returns how many. */
static int choose_channels(const EXRHeader *header, bool is_depth, int chosen[MAX_CHANNELS])
{
    const int alpha = find_channel(header, "A");
    int count = 0;
    for (; count < 3; count++)
        if ((chosen[count] = find_channel(header, (const char *[]){"R", "G", "B"}[count])) < 0)
            break;
    const int depth = is_depth ? find_channel(header, "Z depth") : -1,
              grey = header->num_channels == 1 ? 0 : find_channel(header, "Y V");
    if (depth >= 0 || count < 3) {
        chosen[0] = depth >= 0 ? depth : grey;
        count = chosen[0] >= 0;
    }
    if (is_depth || count == 0)
        return count > 0;
    chosen[count] = alpha;
    return count + (alpha >= 0 && alpha != chosen[0]);
}

static void copy_block(const Decoding *decoding, unsigned char *const *planes, const int block[4],
                       int stride, const int *chosen, Bitmap *bitmap)
{
    for (int y = 0; y < block[3] && block[1] + y < bitmap->height; y++) {
        for (int x = 0; x < block[2] && block[0] + x < bitmap->width; x++) {
            const size_t from = (size_t)y * (size_t)stride + (size_t)x,
                         to = (size_t)(block[1] + y) * (size_t)bitmap->width +
                              (size_t)(block[0] + x);
            for (int i = 0; i < bitmap->channels; i++)
                ((float *)bitmap->samples)[to * (size_t)bitmap->channels + (size_t)i] =
                    decoding->header.pixel_types[chosen[i]] == TINYEXR_PIXELTYPE_UINT
                        ? (float)((const uint32_t *)planes[chosen[i]])[from]
                        : ((const float *)planes[chosen[i]])[from];
        }
    }
}

static ombro_status refuse(const Decoding *decoding, ombro_error *error)
{
    const char *reason = decoding->reason ? decoding->reason : "it is damaged, deep or in parts";
    return FAIL(
        error, OMBRO_BAD_INPUT,
        "%s: cannot be read as OpenEXR (%.*s); copy it again, or save it with ZIP compression",
        decoding->path, (int)strcspn(reason, "\n"), reason);
}

static ombro_status decode(Decoding *decoding, Bytes file, bool is_depth, Bitmap *bitmap,
                           ombro_error *error)
{
    const unsigned char *data = (const unsigned char *)file.data;
    EXRHeader *header = &decoding->header;
    const EXRImage *image = &decoding->image;
    EXRVersion version;
    if (file.size < VERSION_BYTES || ParseEXRVersionFromMemory(&version, data, file.size) ||
        version.multipart || version.non_image ||
        ParseEXRHeaderFromMemory(header, &version, data, file.size, &decoding->reason) ||
        header->num_channels > MAX_STORED_CHANNELS)
        return refuse(decoding, error);
    const EXRBox2i window = header->data_window;
    TRY(bitmap_check_size(decoding->path, (int64_t)window.max_x - window.min_x + 1,
                          (int64_t)window.max_y - window.min_y + 1, error));
    int chosen[MAX_CHANNELS];
    const int channels = choose_channels(header, is_depth, chosen);
    if (channels == 0)
        return FAIL(error, OMBRO_BAD_INPUT, "%s: has no channel %s; save it with that",
                    decoding->path, is_depth ? "Z, Y or R" : "Y, or R, G and B");
    for (int i = 0; i < header->num_channels; i++)
        if (header->pixel_types[i] == TINYEXR_PIXELTYPE_HALF)
            header->requested_pixel_types[i] = TINYEXR_PIXELTYPE_FLOAT;
    if (LoadEXRImageFromMemory(&decoding->image, header, data, file.size, &decoding->reason))
        return refuse(decoding, error);
    *bitmap = (Bitmap){image->width, image->height, channels, SAMPLE_FLOAT32, NULL};
    TRY(bitmap_allocate(bitmap, error));
    memset(bitmap->samples, 0, bitmap_bytes(bitmap));
    if (image->images)
        copy_block(decoding, image->images, (int[]){0, 0, image->width, image->height},
                   image->width, chosen, bitmap);
    for (const EXRTile *tile = image->tiles; tile && tile < image->tiles + image->num_tiles;
         tile++) {
        const int64_t x = (int64_t)tile->offset_x * header->tile_size_x,
                      y = (int64_t)tile->offset_y * header->tile_size_y;
        if (x >= 0 && y >= 0 && x < bitmap->width && y < bitmap->height && tile->images)
            copy_block(decoding, tile->images, (int[]){(int)x, (int)y, tile->width, tile->height},
                       header->tile_size_x, chosen, bitmap);
    }
    return OMBRO_OK;
}

ombro_status exr_decode(const char *path, Bytes file, bool is_depth, Bitmap *bitmap,
                        ombro_error *error)
{
    Decoding decoding = {.path = path};
    InitEXRHeader(&decoding.header);
    InitEXRImage(&decoding.image);
    const ombro_status status = decode(&decoding, file, is_depth, bitmap, error);
    FreeEXRErrorMessage(decoding.reason);
    FreeEXRImage(&decoding.image);
    FreeEXRHeader(&decoding.header);
    return status;
}

/* A file lists its channels by name. `places` gets where each is in a pixel. */
static void name_channels(const char *names, int count, EXRChannelInfo *channels, int *places)
{
    for (int i = 0; i < count; i++) {
        EXRChannelInfo channel = {.x_sampling = 1, .y_sampling = 1};
        const size_t length = strcspn(names, " ");
        text_print(channel.name, sizeof channel.name, "%.*s", (int)length, names);
        names += length + (names[length] == ' ');
        int place = i;
        for (; place > 0 && strcmp(channels[place - 1].name, channel.name) > 0; place--) {
            channels[place] = channels[place - 1];
            places[place] = places[place - 1];
        }
        channels[place] = channel;
        places[place] = i;
    }
}

ombro_status bitmap_save_exr(const Bitmap *bitmap, const char *names, const char *path,
                             uint32_t flags, ombro_error *error)
{
    static const char *const usual_names[] = {"Y", "Y A", "R G B", "R G B A"};
    const size_t pixels = (size_t)bitmap->width * (size_t)bitmap->height,
                 count = (size_t)bitmap->channels;
    EXRChannelInfo channels[MAX_CHANNELS];
    unsigned char *planes[MAX_CHANNELS];
    int places[MAX_CHANNELS], types[MAX_CHANNELS];
    uint32_t *words = malloc(bitmap_bytes(bitmap));
    if (!words)
        return FAIL_MEMORY(error);
    name_channels(names ? names : usual_names[count - 1], bitmap->channels, channels, places);
    for (size_t i = 0; i < count; i++) {
        const bool is_integer = bitmap->type == SAMPLE_UINT32;
        types[i] = is_integer ? TINYEXR_PIXELTYPE_UINT : TINYEXR_PIXELTYPE_FLOAT;
        planes[i] = (unsigned char *)(words + i * pixels);
        for (size_t pixel = 0; pixel < pixels; pixel++)
            memcpy(&words[i * pixels + pixel],
                   (const uint32_t *)bitmap->samples + pixel * count + places[i], sizeof *words);
    }
    const EXRHeader header = {.num_channels = bitmap->channels,
                              .channels = channels,
                              .pixel_types = types,
                              .requested_pixel_types = types,
                              .compression_type = TINYEXR_COMPRESSIONTYPE_ZIP};
    const EXRImage image = {.images = planes,
                            .width = bitmap->width,
                            .height = bitmap->height,
                            .num_channels = bitmap->channels};
    unsigned char *bytes = NULL;
    const char *reason = NULL;
    const size_t size = SaveEXRImageToMemory(&image, &header, &bytes, &reason);
    const ombro_status status = size > 0 ? file_write(path, bytes, size, flags, error)
                                         : FAIL(error, OMBRO_IO_ERROR, "%s: cannot encode it: %s",
                                                path, reason ? reason : "out of host memory");
    FreeEXRErrorMessage(reason);
    free(bytes);
    free(words);
    return status;
}
