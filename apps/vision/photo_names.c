#include "apps/vision/photo_names.h"

#include "sim/base/checksum.h"
#include "sim/base/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool is_image_name(const char *path)
{
    return text_ends_with(path, ".png") || text_ends_with(path, ".jpg") ||
           text_ends_with(path, ".jpeg") || text_ends_with(path, ".exr");
}

void straighten_path(char *path)
{
    while ((path = strchr(path, '\\')))
        *path = '/';
}

static Hashes hashes_for(size_t count)
{
    return (Hashes){calloc(2 * count, sizeof(uint64_t)), 2 * count};
}

/* Where it is, or the empty place where it belongs. A hash is odd. */
static uint64_t *place_of(const Hashes *hashes, uint64_t hash)
{
    size_t place = (hash >> 1) % hashes->room;
    while (hashes->places[place] && hashes->places[place] != hash)
        place = (place + 1) % hashes->room;
    return &hashes->places[place];
}

ombro_status photo_names_open(PhotoNames *names, size_t rows, ombro_error *error)
{
    names->taken = hashes_for(rows);
    names->inputs = hashes_for(2 * rows);
    return names->taken.places && names->inputs.places ? OMBRO_OK : FAIL_MEMORY(error);
}

void photo_names_close(PhotoNames *names)
{
    free(names->taken.places);
    free(names->inputs.places);
    *names = (PhotoNames){0};
}

/* 0 if there is no such file. */
static uint64_t file_hash(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 ? scrambled(facts.st_ino, facts.st_dev) | 1 : 0;
}

void photo_names_protect(PhotoNames *names, const char *path)
{
    const uint64_t hash = file_hash(path);
    if (hash)
        *place_of(&names->inputs, hash) = hash;
}

bool photo_names_is_input(const PhotoNames *names, const char *path)
{
    const uint64_t hash = names->inputs.places ? file_hash(path) : 0;
    return hash && *place_of(&names->inputs, hash);
}

/* Keeps only the parts that lead down. False if it had any that could lead out of the folder. */
static bool keep_inside(const char *given, Path *path)
{
    text_print(path->text, sizeof path->text, "%s", given);
    straighten_path(path->text);
    char *end = path->text;
    bool is_inside = *end != '/';
    for (const char *part = path->text; *part;) {
        const size_t length = strcspn(part, "/") + (strchr(part, '/') != NULL);
        const bool leads_up = strncmp(part, "../", 3) == 0;
        is_inside &= !leads_up;
        if (!leads_up && part[0] != '/' && strncmp(part, "./", 2) != 0)
            end = (char *)memmove(end, part, length) + length;
        part += length;
    }
    *end = '\0';
    return is_inside;
}

void photo_names_expect(PhotoNames *names, const char *image)
{
    Path path;
    if (keep_inside(image, &path))
        return;
    size_t length = 0;
    for (size_t i = 0;
         path.text[i] && (!names->has_common || path.text[i] == names->common.text[i]); i++)
        length = path.text[i] == '/' ? i + 1 : length;
    text_print(names->common.text, sizeof names->common.text, "%.*s", (int)length, path.text);
    names->has_common = true;
}

/* False if an earlier row has it. Without its ending, since the labels' files share that. */
static bool take(PhotoNames *names, const char *name)
{
    const uint64_t hash = checksum_of(name, 1, 0, (size_t)(strrchr(name, '.') - name)) | 1;
    uint64_t *place = place_of(&names->taken, hash);
    const bool is_free = !*place;
    *place = hash;
    return is_free;
}

ombro_status photo_names_take(PhotoNames *names, const char *given, const char *image,
                              size_t number, Path *name, ombro_error *error)
{
    Path whole;
    const bool is_inside = keep_inside(*given ? given : image, &whole);
    if (*given && (!is_inside || !is_image_name(whole.text)))
        return FAIL(error, OMBRO_BAD_INPUT,
                    "out is '%.200s'; give a name within --out that ends with .png, .jpg or .exr",
                    given);
    const char *stem = whole.text + (is_inside ? 0 : strlen(names->common.text)),
               *ending = *given                         ? strrchr(stem, '.')
                         : text_ends_with(stem, ".exr") ? ".exr"
                                                        : ".png";
    const int length =
        (int)(is_image_name(stem) ? (size_t)(strrchr(stem, '.') - stem) : strlen(stem));
    if (length + NAME_MAX >= PATH_MAX)
        return FAIL(error, OMBRO_BAD_INPUT, "a path is too long");
    text_print(name->text, sizeof name->text, "%.*s%s", length, stem, ending);
    bool is_own = take(names, name->text);
    if (!is_own && !*given) {
        text_print(name->text, sizeof name->text, "%.*s_%zu%s", length, stem, number, ending);
        is_own = take(names, name->text);
    }
    return is_own ? OMBRO_OK
                  : FAIL(error, OMBRO_BAD_INPUT,
                         "an earlier row is written as %s too; give this one another name in a "
                         "column out",
                         name->text);
}
