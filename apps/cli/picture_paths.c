#include "apps/cli/picture_paths.h"

#include "apps/cli/graphics.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FOLDER_DIGITS = 4, MAX_DIGITS = 12 };

static bool is_folder(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

/* The length of "%d" or "%04d" at `text`, or 0. */
static size_t number_length(const char *text)
{
    const size_t digits = text[0] == '%' ? strspn(text + 1, "0123456789") : 0;
    return text[0] == '%' && text[1 + digits] == 'd' ? digits + 2 : 0;
}

/* The text never reaches printf as a format. Only the file's own name can hold the number. */
static bool split_at_number(const char *out, const char *name, PicturePaths *paths)
{
    char *end = mempcpy(paths->before, out, (size_t)(name - out));
    while (*name) {
        const size_t length = number_length(name);
        if (!length) {
            *end++ = *name;
            name += name[0] == '%' && name[1] == '%' ? 2 : 1;
            continue;
        }
        const long digits = strtol(name + 1, NULL, 10);
        if (paths->digits || digits > MAX_DIGITS)
            return false;
        paths->digits = digits > 1 ? (int)digits : 1;
        name += length;
        end = paths->after;
    }
    return true;
}

static ombro_status name_folder(const char *out, PicturePaths *paths)
{
    *paths = (PicturePaths){.after = ".png", .digits = FOLDER_DIGITS};
    snprintf(paths->before, sizeof paths->before, "%s%sframe_", out,
             out[strlen(out) - 1] == '/' ? "" : "/");
    return OMBRO_OK;
}

ombro_status picture_paths_parse(const char *out, bool has_many_frames, PicturePaths *paths,
                                 ombro_error *error)
{
    *paths = (PicturePaths){0};
    if (!out || !out[0] || strlen(out) >= PATH_MAX - NAME_MAX)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "name a file such as rain.png or rain.mp4, a pattern such as rain_%%04d.png, "
                    "or a folder");
    const char *slash = strrchr(out, '/'), *name = slash ? slash + 1 : out;
    const char *ending = strrchr(name, '.');
    if (is_folder(out))
        return name_folder(out, paths);
    if (!split_at_number(out, name, paths))
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s: a pattern takes one number of at most %d digits, as in rain_%%04d.png",
                    out, MAX_DIGITS);
    if (!ending && !paths->digits)
        return name_folder(out, paths);
    if (!ending || strcasecmp(ending, ".png") != 0)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s: pictures are PNG files or a video; end the name with .png, .mp4, .mkv, "
                    ".mov or .webm, or with / for a folder",
                    out);
    if (has_many_frames && !paths->digits)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s names one file, but there are several frames; give a video, a folder, or "
                    "a pattern such as rain_%%04d.png",
                    out);
    return OMBRO_OK;
}

PicturePath picture_path(const PicturePaths *paths, int frame)
{
    PicturePath path;
    if (paths->digits)
        snprintf(path.text, sizeof path.text, "%s%0*d%s", paths->before, paths->digits, frame,
                 paths->after);
    else
        snprintf(path.text, sizeof path.text, "%s", paths->before);
    return path;
}

ombro_status picture_paths_prepare_folder(const PicturePaths *paths, ombro_error *error)
{
    char folder[PATH_MAX] = ".";
    int cause = 0;
    for (const char *slash = paths->before; !cause && (slash = strchr(slash, '/')); slash++) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash + 1 - paths->before), paths->before);
        if (paths->digits && !is_folder(folder) && mkdir(folder, 0777) != 0)
            cause = errno;
    }
    if (!cause && access(folder, W_OK | X_OK) != 0)
        cause = errno;
    if (cause)
        return FAIL(
            error, OMBRO_BAD_INPUT,
            "%s: cannot write pictures there: %s; choose a folder that exists and is writable",
            folder, strerror(cause));
    return OMBRO_OK;
}
