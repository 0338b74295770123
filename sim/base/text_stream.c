#include "sim/base/text_stream.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { BLOCK_BYTES = 4 << 20, FIRST_BYTES = 4096 };

struct TextStream {
    const char *path;
    FILE *file;
    size_t limit_bytes, read_bytes;
    char mark[2]; /* of UTF-16, which every block needs before it; or zeros */
    bool has_ended;
    ombro_status status;
    ombro_error failure;
    size_t waiting; /* bytes of `raw`: the start of a line */
    char raw[BLOCK_BYTES];
};

static ombro_status refuse_size(const TextStream *stream, ombro_error *error)
{
    return FAIL(error, OMBRO_BAD_INPUT, "%s: is larger than the limit of %zu MiB for such a file",
                stream->path, stream->limit_bytes >> 20);
}

ombro_status text_stream_open(const char *path, size_t limit_bytes, TextStream **stream,
                              ombro_error *error)
{
    TextStream *made = *stream = malloc(sizeof *made);
    if (!made)
        return FAIL_MEMORY(error);
    memset(made, 0, offsetof(TextStream, raw));
    made->path = path;
    made->limit_bytes = limit_bytes;
    made->file = fopen(path, "rbe");
    if (!made->file)
        return FAIL(error, OMBRO_BAD_INPUT, "%s: cannot open it: %s; check the path", path,
                    strerror(errno));
    struct stat facts;
    return fstat(fileno(made->file), &facts) == 0 && (size_t)facts.st_size > limit_bytes
               ? refuse_size(made, error)
               : OMBRO_OK;
}

void text_stream_close(TextStream *stream)
{
    if (stream && stream->file)
        fclose(stream->file);
    free(stream);
}

/* Workbooks, archives and NetCDF have control characters from their first bytes on. */
static ombro_status look_at_start(TextStream *stream)
{
    const char *raw = stream->raw;
    const size_t count = stream->waiting < FIRST_BYTES ? stream->waiting : FIRST_BYTES;
    if (count >= 2 && (memcmp(raw, "\xff\xfe", 2) == 0 || memcmp(raw, "\xfe\xff", 2) == 0)) {
        memcpy(stream->mark, raw, 2);
        stream->waiting -= 2;
        memmove(stream->raw, raw + 2, stream->waiting);
        return OMBRO_OK;
    }
    size_t strange = 0;
    for (size_t i = 0; i < count; i++)
        strange += (unsigned char)raw[i] < ' ' && (raw[i] < '\t' || raw[i] > '\r');
    return strange > 8 + count / 20
               ? FAIL(&stream->failure, OMBRO_BAD_INPUT,
                      "%s: is not text; unpack it, or save the table as CSV", stream->path)
               : OMBRO_OK;
}

/* Up to the last line's end, where the two bytes of a CR LF are not parted; 0 if there is none. */
static size_t whole_lines(const TextStream *stream)
{
    const size_t width = stream->mark[0] ? 2 : 1, low = stream->mark[0] == '\xfe';
    for (size_t end = stream->waiting / width * width - width; end >= width; end -= width) {
        const char *letter = stream->raw + end - width;
        if ((width == 1 || !letter[1 - low]) &&
            (letter[low] == '\n' || (letter[low] == '\r' && letter[width + low] != '\n')))
            return end;
    }
    return 0;
}

static ombro_status read_block(TextStream *stream, Bytes *block)
{
    ombro_error *error = &stream->failure;
    const size_t room = BLOCK_BYTES - stream->waiting,
                 count = fread(stream->raw + stream->waiting, 1, room, stream->file);
    if (ferror(stream->file))
        return FAIL(error, OMBRO_BAD_INPUT, "%s: cannot read it: %s", stream->path,
                    strerror(errno));
    stream->waiting += count;
    stream->has_ended = count < room;
    if (stream->read_bytes == 0)
        TRY(look_at_start(stream));
    stream->read_bytes += count;
    if (stream->read_bytes > stream->limit_bytes)
        return refuse_size(stream, error);
    const size_t taken = stream->has_ended ? stream->waiting : whole_lines(stream),
                 lead = stream->mark[0] ? 2 : 0;
    if (taken == 0 && !stream->has_ended)
        return FAIL(error, OMBRO_BAD_INPUT, "%s: has a line longer than the limit of %d MiB",
                    stream->path, BLOCK_BYTES >> 20);
    /* NOLINTNEXTLINE(clang-analyzer-optin.portability.UnixAPI): no more than a block is taken. */
    *block = (Bytes){malloc(lead + taken + 1), lead + taken};
    if (!block->data)
        return FAIL_MEMORY(error);
    memcpy(block->data, stream->mark, lead);
    memcpy(block->data + lead, stream->raw, taken);
    block->data[block->size] = '\0';
    stream->waiting -= taken;
    memmove(stream->raw, stream->raw + taken, stream->waiting);
    return file_decode_text(stream->path, block, error);
}

static ombro_status append_block(TextStream *stream, Bytes *text, size_t used, Bytes *block)
{
    TRY(read_block(stream, block));
    const size_t kept = text->size - used;
    char *joined = malloc(kept + block->size + 1);
    if (!joined)
        return FAIL_MEMORY(&stream->failure);
    if (kept > 0)
        memcpy(joined, text->data + used, kept);
    for (size_t i = 0; i < block->size; i++) {
        const unsigned char letter = (unsigned char)block->data[i];
        joined[kept + i] = (char)(letter < ' ' && letter != '\t' && letter != '\n' ? ' ' : letter);
    }
    free(text->data);
    *text = (Bytes){joined, kept + block->size};
    joined[text->size] = '\0';
    return OMBRO_OK;
}

bool text_stream_more(TextStream *stream, Bytes *text, size_t used)
{
    if (stream->has_ended || stream->status != OMBRO_OK)
        return false;
    Bytes block = {0};
    stream->status = append_block(stream, text, used, &block);
    free(block.data);
    return stream->status == OMBRO_OK;
}

ombro_status text_stream_status(const TextStream *stream, ombro_error *error)
{
    return stream->status == OMBRO_OK ? OMBRO_OK
                                      : FAIL(error, stream->status, "%s", stream->failure.message);
}
