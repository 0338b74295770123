/* Preloaded into the program, this logs its pwrite, ftruncate and rename calls to
 * $OMBRO_WRITE_JOURNAL. A test replays them to see the file as a kill between any two would leave
 * it.
 *
 * An entry is an offset and a length, of eight bytes each, and the data. A length of -1 truncates,
 * and one of -2 marks a rename. */
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

static void note(int64_t offset, int64_t length, const void *data)
{
    const char *path = getenv("OMBRO_WRITE_JOURNAL");
    const int journal = path ? open(path, O_WRONLY | O_APPEND | O_CREAT, 0600) : -1;
    int64_t head[] = {offset, length};
    const struct iovec parts[] = {{head, sizeof head}, {(void *)data, data ? (size_t)length : 0}};
    if (writev(journal, parts, 2) < 0)
        abort();
    close(journal);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved */
EXPORTED ssize_t pwrite(int file, const void *data, size_t length, off_t offset)
{
    note(offset, (int64_t)length, data);
    return syscall(SYS_pwrite64, file, data, length, offset);
}

EXPORTED int ftruncate(int file, off_t length)
{
    note(length, -1, NULL);
    return (int)syscall(SYS_ftruncate, file, length);
}

EXPORTED int rename(const char *from, const char *to)
{
    note(0, -2, NULL);
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

EXPORTED ssize_t pwrite64(int file, const void *data, size_t length, off64_t offset)
{
    return pwrite(file, data, length, offset);
}

EXPORTED int ftruncate64(int file, off64_t length)
{
    return ftruncate(file, length);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
