#include "sim/base/file.h"

#include "sim/base/abi.h"
#include "sim/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Reads until the end, since a pipe does not know its size. Returns an errno value. */
static int read_all(FILE *file, size_t expected, size_t limit, Bytes *bytes)
{
    for (size_t room = expected + 4096;; room *= 2) {
        char *data = realloc(bytes->data, room + 1);
        if (!data)
            return ENOMEM;
        bytes->data = data;
        bytes->size += fread(data + bytes->size, 1, room - bytes->size, file);
        data[bytes->size] = '\0';
        if (ferror(file))
            return errno;
        if (bytes->size > limit)
            return EFBIG;
        if (bytes->size < room)
            return 0;
    }
}

ombro_status file_read(const char *path, size_t limit_bytes, Bytes *bytes, ombro_error *error)
{
    *bytes = (Bytes){0};
    FILE *file = fopen(path, "rbe");
    if (!file)
        return FAIL(error, OMBRO_BAD_INPUT, "%s: cannot open it: %s; check the path", path,
                    strerror(errno));
    struct stat facts;
    const size_t size =
        fstat(fileno(file), &facts) == 0 && S_ISREG(facts.st_mode) ? (size_t)facts.st_size : 0;
    const int cause = size > limit_bytes ? EFBIG : read_all(file, size, limit_bytes, bytes);
    fclose(file);
    if (cause == 0)
        return OMBRO_OK;
    free(bytes->data);
    *bytes = (Bytes){0};
    if (cause == ENOMEM)
        return FAIL_MEMORY(error);
    if (cause == EFBIG)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s: is larger than the limit of %zu MiB for such a file", path,
                    limit_bytes >> 20);
    return FAIL(error, OMBRO_BAD_INPUT, "%s: cannot read it: %s", path, strerror(cause));
}

static ombro_status convert_to_utf8(const char *path, const char *encoding, Bytes *bytes,
                                    ombro_error *error)
{
    size_t left = bytes->size, room = 3 * bytes->size;
    char *converted = malloc(room + 1), *in = bytes->data, *out = converted;
    if (!converted)
        return FAIL_MEMORY(error);
    iconv_t converter = iconv_open("UTF-8", encoding);
    const bool opened = (intptr_t)converter != -1;
    const bool done = opened && iconv(converter, &in, &left, &out, &room) != (size_t)-1;
    if (opened)
        iconv_close(converter);
    if (!done) {
        free(converted);
        return FAIL(error, OMBRO_BAD_INPUT, "%s: is not text in a known encoding; save it as UTF-8",
                    path);
    }
    free(bytes->data);
    *bytes = (Bytes){converted, (size_t)(out - converted)};
    *out = '\0';
    return OMBRO_OK;
}

ombro_status file_decode_text(const char *path, Bytes *bytes, ombro_error *error)
{
    if (strncmp(bytes->data, "\xff\xfe", 2) == 0 || strncmp(bytes->data, "\xfe\xff", 2) == 0)
        TRY(convert_to_utf8(path, "UTF-16", bytes, error));
    else if (!text_is_utf8(bytes->data, bytes->size))
        TRY(convert_to_utf8(path, "WINDOWS-1252", bytes, error));
    char *text = bytes->data;
    size_t kept = 0;
    for (size_t i = strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0; i < bytes->size; i++) {
        if (text[i] != '\r')
            text[kept++] = text[i];
        else if (text[i + 1] != '\n')
            text[kept++] = '\n';
    }
    text[kept] = '\0';
    bytes->size = kept;
    return OMBRO_OK;
}

char *file_beside(const char *file, const char *path)
{
    const char *slash = strrchr(file, '/');
    if (!slash || path[0] == '/')
        return strdup(path);
    return text_new("%.*s/%s", (int)(slash - file), file, path);
}

char *file_moved_along(const char *path, const char *old_folder, const char *folder)
{
    size_t shared = 0;
    for (size_t i = 0; old_folder[i] && old_folder[i] == path[i]; i++)
        shared = path[i] == '/' ? i + 1 : shared;
    size_t length = strlen(folder);
    for (const char *slash = old_folder + shared; (slash = strchr(slash, '/')); slash++)
        while (length > 0 && folder[--length] != '/')
            continue;
    return text_new("%.*s/%s", (int)length, folder, path + shared);
}

static ombro_status refuse_existing(const char *path, ombro_error *error)
{
    return FAIL(error, OMBRO_BAD_INPUT,
                "%s: already exists; choose another name, or replace it with --force", path);
}

ombro_status file_may_write(const char *path, uint32_t flags, ombro_error *error)
{
    TRY(check_flags(flags, OMBRO_REPLACE, path, error));
    struct stat facts;
    const bool exists = stat(path, &facts) == 0;
    if (!path[0] || path[strlen(path) - 1] == '/' || (exists && !S_ISREG(facts.st_mode)))
        return FAIL(error, OMBRO_BAD_INPUT, "'%s' is not an ordinary file; give a file's name",
                    path);
    return exists && !(flags & OMBRO_REPLACE) ? refuse_existing(path, error) : OMBRO_OK;
}

static ombro_status begin_draft(Draft *draft, const char *path, const char *ending, uint32_t flags,
                                ombro_error *error)
{
    *draft = (Draft){.flags = flags};
    TRY(file_may_write(path, flags, error));
    const bool exists = access(path, F_OK) == 0;
    /* Replacing a link would leave the file that it names as it was. */
    draft->path = exists ? realpath(path, NULL) : strdup(path);
    int cause = draft->path ? EEXIST : errno;
    for (int attempt = 0; draft->path && cause == EEXIST; attempt++) {
        char name[64];
        text_print(name, sizeof name, DRAFT_MARK "%d-%d.part%.16s", (int)getpid(), attempt, ending);
        char *candidate = file_beside(draft->path, name);
        const int file = candidate ? open(candidate, O_WRONLY | O_CREAT | O_EXCL, 0666) : -1;
        if (file >= 0) {
            close(file);
            draft->draft_path = candidate;
            return OMBRO_OK;
        }
        cause = errno;
        free(candidate);
    }
    draft_end(draft);
    if (cause == ENOSPC || cause == EDQUOT)
        return FAIL(error, OMBRO_IO_ERROR, "%s: the disk is full", path);
    return FAIL(error, OMBRO_BAD_INPUT,
                "%s: cannot create it: %s; check that its folder exists and is writable", path,
                strerror(cause));
}

ombro_status draft_begin(Draft *draft, const char *path, uint32_t flags, ombro_error *error)
{
    return begin_draft(draft, path, "", flags, error);
}

ombro_status draft_begin_with_ending(Draft *draft, const char *path, uint32_t flags,
                                     ombro_error *error)
{
    const char *ending = strrchr(path, '.');
    return begin_draft(draft, path, ending && !strchr(ending, '/') ? ending : "", flags, error);
}

ombro_status draft_publish(Draft *draft, ombro_error *error)
{
    if (!(draft->flags & OMBRO_REPLACE) && access(draft->path, F_OK) == 0)
        return refuse_existing(draft->path, error);
    if (rename(draft->draft_path, draft->path) != 0)
        return FAIL(error, OMBRO_IO_ERROR, "%s: cannot write it: %s", draft->path, strerror(errno));
    free(draft->draft_path);
    draft->draft_path = NULL;
    return OMBRO_OK;
}

void draft_keep(Draft *draft, const char *what, ombro_error *error)
{
    if (error)
        error_write(error, "%s; %s is kept as %s", error->message, what, draft->draft_path);
    free(draft->draft_path);
    draft->draft_path = NULL;
}

void draft_end(Draft *draft)
{
    if (draft->draft_path)
        unlink(draft->draft_path);
    free(draft->draft_path);
    free(draft->path);
    *draft = (Draft){0};
}

ombro_status file_print(const char *path, void (*print)(FILE *stream, const void *content),
                        const void *content, uint32_t flags, ombro_error *error)
{
    Draft draft;
    TRY(draft_begin(&draft, path, flags, error));
    FILE *file = fopen(draft.draft_path, "wbe");
    if (file)
        print(file, content);
    bool written = file && !ferror(file);
    if (file && fclose(file) != 0)
        written = false;
    const ombro_status status =
        written ? draft_publish(&draft, error)
                : FAIL(error, OMBRO_IO_ERROR, "%s: cannot write it: %s", path, strerror(errno));
    draft_end(&draft);
    return status;
}

static void print_bytes(FILE *stream, const void *content)
{
    const Bytes *bytes = content;
    fwrite(bytes->data, 1, bytes->size, stream);
}

ombro_status file_write(const char *path, const void *data, size_t size, uint32_t flags,
                        ombro_error *error)
{
    return file_print(path, print_bytes, &(Bytes){(char *)data, size}, flags, error);
}
