#include "apps/cli/folder.h"

#include "apps/cli/cli.h"
#include "sim/base/file.h"
#include "sim/base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

Path path_in(const char *folder, const char *name, const char *ending)
{
    Path path;
    snprintf(path.text, sizeof path.text, "%s/%s.%s", folder, name, ending);
    return path;
}

/* Returns an errno. */
static int make_with_parents(const char *folder)
{
    Path path = path_in(folder, "", "");
    for (char *slash = path.text; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (mkdir(path.text, 0777) != 0 && errno != EEXIST)
            return errno;
    }
    return access(path.text, W_OK | X_OK) == 0 ? 0 : errno;
}

bool make_folder(const char *folder)
{
    const int cause = !folder[0]                              ? ENOENT
                      : strlen(folder) >= PATH_MAX - NAME_MAX ? ENAMETOOLONG
                                                              : make_with_parents(folder);
    if (cause)
        say("--out '%s': cannot write there: %s; name a folder that you may write to", folder,
            strerror(cause));
    return !cause;
}

bool lock_folder(const char *folder, const char *work, int *lock)
{
    *lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    /* Some network file systems have no locks, and fail otherwise. */
    if (*lock < 0 || flock(*lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return true;
    say("%s: another run is writing a %s there; wait for it, or choose another folder", folder,
        work);
    return false;
}

void remove_drafts(const char *folder)
{
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if (text_starts_with(entry->d_name, DRAFT_MARK))
            unlinkat(dirfd(listing), entry->d_name, 0);
    if (listing)
        closedir(listing);
}

bool clear_away(Path path, bool may_replace)
{
    if (!may_write(path.text, may_replace))
        return false;
    if (unlink(path.text) == 0 || errno == ENOENT)
        return true;
    say("%s: cannot replace it: %s; choose another folder", path.text, strerror(errno));
    return false;
}

bool path_exists(Path path)
{
    return access(path.text, F_OK) == 0;
}

bool write_whole(const char *path, bool (*write)(FILE *stream, const void *content),
                 const void *content)
{
    Draft draft;
    ombro_error error;
    ombro_status status = draft_begin(&draft, path, OMBRO_REPLACE, &error);
    FILE *stream = status ? NULL : fopen(draft.draft_path, "wbe");
    bool is_whole = stream && write(stream, content) && !ferror(stream);
    if (stream)
        is_whole &= fclose(stream) == 0;
    if (status == OMBRO_OK)
        status = is_whole ? draft_publish(&draft, &error)
                          : FAIL(&error, OMBRO_IO_ERROR,
                                 "%s: cannot write it: %s; make room, or choose another folder",
                                 path, strerror(errno));
    draft_end(&draft);
    return exit_status(status, &error) == EXIT_DONE;
}
