#include "sim/model/companions.h"

#include "sim/base/text.h"

#include <dirent.h>
#include <jansson.h>
#include <limits.h>
#include <math.h>
#include <stb_image.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void decode_percents(char *text)
{
    char *out = text;
    for (const char *in = text; *in; in++) {
        if (*in == '%' && strspn(in + 1, "0123456789abcdefABCDEF") >= 2) {
            *out++ = (char)strtol((const char[]){in[1], in[2], '\0'}, NULL, 16);
            in += 2;
        } else {
            *out++ = *in;
        }
    }
    *out = '\0';
}

/* Respells `name` as `folder` has it. Of several spellings it takes the first in byte order. */
static bool match_case(const char *folder, char *name)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return false;
    bool found = false;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (text_equal_any_case(entry->d_name, name) &&
            (!found || strcmp(entry->d_name, name) < 0)) {
            memcpy(name, entry->d_name, strlen(name) + 1);
            found = true;
        }
    }
    closedir(listing);
    return found;
}

/* Corrects the letter case of each part of `path`, and says whether it then names a file. */
static bool match_path(char *path)
{
    struct stat facts;
    for (char *part = path + (*path == '/'), *end;; part = end + 1) {
        end = strchrnul(part, '/');
        const char separator = *end;
        *end = '\0';
        bool found = stat(path, &facts) == 0;
        if (!found) {
            char *folder = file_beside(path, ".");
            found = folder && match_case(folder, part) && stat(path, &facts) == 0;
            free(folder);
        }
        *end = separator;
        if (!found || !separator)
            return found && S_ISREG(facts.st_mode);
    }
}

static char *find_tail(const char *file, const char *name)
{
    for (const char *tail = name;; tail++) {
        char *path = file_beside(file, tail);
        if (path && match_path(path))
            return path;
        free(path);
        tail = strchr(tail, '/');
        if (!tail)
            return NULL;
    }
}

char *companion_find(const char *file, const char *name)
{
    char spelling[PATH_MAX];
    if (strlen(name) >= sizeof spelling)
        return NULL;
    memcpy(spelling, name, strlen(name) + 1);
    for (char *slash = spelling; (slash = strchr(slash, '\\'));)
        *slash = '/';
    char *path = find_tail(file, spelling);
    if (path || !strchr(spelling, '%'))
        return path;
    decode_percents(spelling);
    return find_tail(file, spelling);
}

static bool recall_image(const Reader *reader, const char *name, int *index)
{
    const json_t *known = json_object_get(reader->image_by_name, name);
    *index = known ? (int)json_integer_value(known) : NO_IMAGE;
    return known != NULL;
}

/* Returns why the image cannot be used, or NULL. */
static const char *decode_image(Reader *reader, const void *data, size_t size, Image *image)
{
    int channels = 0;
    if (size > INT_MAX ||
        !stbi_info_from_memory(data, (int)size, &image->width, &image->height, &channels) ||
        image->width < 1 || image->height == 0)
        return "is damaged, or not PNG, JPEG, TGA or BMP; save it as PNG";
    const int64_t height = llabs(image->height); /* negative in a top-down BMP */
    const uint64_t pixels = (uint64_t)(image->width * height);
    if (image->width > MAX_IMAGE_SIDE || height > MAX_IMAGE_SIDE ||
        reader->pixel_count + pixels > MAX_PIXELS)
        return "is past the limit of 16384 pixels a side and 4 GiB a model; scale it down";
    image->rgba =
        stbi_load_from_memory(data, (int)size, &image->width, &image->height, &channels, 4);
    if (!image->rgba)
        return "is damaged; save it again as PNG";
    reader->pixel_count += pixels;
    return NULL;
}

ombro_status image_from_memory(Reader *reader, const char *name, const void *data, size_t size,
                               int *index)
{
    if (recall_image(reader, name, index))
        return OMBRO_OK;
    Image image = {0};
    const char *flaw = decode_image(reader, data, size, &image);
    if (flaw) {
        notes_add(reader->notes, "%s: the texture '%s' is left out: it %s", reader->path, name,
                  flaw);
    } else if (list_append(&reader->images, &image, 1, sizeof image, reader->error) == OMBRO_OK) {
        *index = (int)reader->images.count - 1;
    } else {
        free(image.rgba);
        return OMBRO_NO_MEMORY;
    }
    if (!reader->image_by_name)
        reader->image_by_name = json_object();
    if (json_object_set_new_nocheck(reader->image_by_name, name, json_integer(*index)) != 0)
        return FAIL_MEMORY(reader->error);
    return OMBRO_OK;
}

ombro_status image_from_file(Reader *reader, const char *file, const char *name, int *index)
{
    *index = NO_IMAGE;
    char *path = companion_find(file, name);
    if (!path) {
        notes_add(reader->notes, "%s: the texture '%s' is missing; copy it beside the model",
                  reader->path, name);
        return OMBRO_OK;
    }
    ombro_status status = OMBRO_OK;
    if (!recall_image(reader, path, index)) {
        Bytes bytes;
        ombro_error cause;
        notes_add(&reader->textures, "%s", path);
        if (file_read(path, INT_MAX, &bytes, &cause) == OMBRO_OK)
            status = image_from_memory(reader, path, bytes.data, bytes.size, index);
        else
            notes_add(reader->notes, "%s: a texture is left out: %s", reader->path, cause.message);
        free(bytes.data);
    }
    free(path);
    return status;
}

float linear_from_srgb(double value)
{
    return (float)(value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4));
}
