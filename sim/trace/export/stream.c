#include "sim/trace/export/export.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

ombro_status stream_begin(Stream *stream, const char *path)
{
    const Export *export = stream->export;
    stream->path = path ? path : "the output";
    stream->descriptor = path ? -1 : export->options.descriptor;
    if (!path)
        return OMBRO_OK;
    TRY(check_not_input(export, path));
    TRY(draft_begin(&stream->draft, path, export->options.flags, export->error));
    stream->descriptor = open(stream->draft.draft_path, O_WRONLY | O_CLOEXEC);
    stream->cause = stream->descriptor < 0 ? errno : 0;
    return stream_status(stream);
}

ombro_status stream_status(const Stream *stream)
{
    const int cause = stream->cause;
    if (cause == ENOSPC || cause == EDQUOT || cause == EFBIG)
        return FAIL(
            stream->export->error, OMBRO_IO_ERROR,
            "%s: the disk is full (%s); make room, or export a shorter range or fewer columns",
            stream->path, strerror(cause));
    return cause ? FAIL(stream->export->error, OMBRO_IO_ERROR, "%s: cannot write it: %s",
                        stream->path, strerror(cause))
                 : OMBRO_OK;
}

ombro_status stream_end(Stream *stream, ombro_status status)
{
    if (status == OMBRO_OK)
        stream_flush(stream);
    if (stream->draft.draft_path && stream->descriptor >= 0 && close(stream->descriptor) != 0 &&
        !stream->cause)
        stream->cause = errno;
    status = status ? status : stream_status(stream);
    if (status == OMBRO_OK && stream->draft.draft_path) {
        status = draft_publish(&stream->draft, stream->export->error);
        stream->export->files += status == OMBRO_OK;
    }
    draft_end(&stream->draft);
    return status;
}

ombro_status stream_read(Stream *stream, uint32_t columns, uint64_t first, size_t count)
{
    const Export *export = stream->export;
    for (size_t i = 0; i < MAX_TABLE_COLUMNS; i++)
        if (columns >> i & 1)
            TRY(read_stored(export->reader, export->table, i, first, count, stream->values[i],
                            export->error));
    return OMBRO_OK;
}

void stream_flush(Stream *stream)
{
    for (size_t done = 0; done < stream->used && !stream->cause;) {
        const ssize_t written =
            write(stream->descriptor, stream->bytes + done, stream->used - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            stream->cause = errno;
    }
    stream->export->bytes += stream->used;
    stream->used = 0;
}

void stream_write(Stream *stream, const void *bytes, size_t count)
{
    for (size_t done = 0, length; done < count; done += length) {
        length = count - done < SINK_BYTES ? count - done : SINK_BYTES;
        memcpy(stream_room(stream, length), (const char *)bytes + done, length);
        stream->used += length;
    }
}
