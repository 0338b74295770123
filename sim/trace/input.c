#include "sim/trace/input.h"

#include "sim/base/abi.h"
#include "sim/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_TEXT_BYTES = 256 << 20 };

static const struct {
    const char *name, *group;
    int version;
} contents[] = {[TRACE_FILE] = {"a trace", "/ombro", TRACE_VERSION},
                [SNAPSHOT_FILE] = {"a snapshot", SNAPSHOT_GROUP, SNAPSHOT_VERSION},
                [FIELDS_FILE] = {"a file of fields", FIELDS_GROUP, FIELDS_VERSION}};

const char *content_name(Content content)
{
    return contents[content].name;
}

/* A pipe is not looked into, since it can be read only once. */
static bool is_ordinary(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
}

static bool starts_as_hdf5(const char *path)
{
    char start[8] = "";
    FILE *file = fopen(path, "rbe");
    const bool is_hdf5 = file && fread(start, 1, sizeof start, file) == sizeof start &&
                         memcmp(start, "\x89HDF\r\n\x1a\n", sizeof start) == 0;
    if (file)
        fclose(file);
    return is_hdf5;
}

bool has_hdf5_ending(const char *path)
{
    return text_ends_with(path, ".vtkhdf") || text_ends_with(path, ".h5") ||
           text_ends_with(path, ".hdf5");
}

bool is_hdf5_path(const char *path)
{
    return is_ordinary(path) && (starts_as_hdf5(path) || has_hdf5_ending(path));
}

bool read_attributes(hid_t file, const char *path, const char *name, hid_t type, void *values,
                     size_t count)
{
    const hid_t attribute = H5Aopen_by_name(file, path, name, H5P_DEFAULT, H5P_DEFAULT),
                space = H5Aget_space(attribute);
    const bool is_read = H5Sget_simple_extent_npoints(space) == (hssize_t)count &&
                         H5Aread(attribute, type, values) >= 0;
    H5Sclose(space);
    H5Aclose(attribute);
    return is_read;
}

bool read_rows(hid_t dataset, hid_t type, hsize_t first, hsize_t count, hsize_t width, void *values)
{
    const hsize_t size[] = {count, width};
    const int rank = width ? 2 : 1;
    const hid_t in_file = H5Dget_space(dataset), in_memory = H5Screate_simple(rank, size, NULL);
    const bool is_read = H5Sget_simple_extent_ndims(in_file) == rank &&
                         H5Sselect_hyperslab(in_file, H5S_SELECT_SET, (hsize_t[]){first, 0}, NULL,
                                             size, NULL) >= 0 &&
                         H5Dread(dataset, type, in_memory, in_file, H5P_DEFAULT, values) >= 0;
    H5Sclose(in_memory);
    H5Sclose(in_file);
    return is_read;
}

char **read_texts(hid_t dataset, size_t *count)
{
    const hid_t stored = H5Dget_type(dataset), type = H5Tcopy(stored),
                space = H5Dget_space(dataset);
    const size_t width = H5Tget_size(stored) + 1;
    *count = (size_t)H5Sget_simple_extent_npoints(space);
    const bool is_text = H5Tget_class(stored) == H5T_STRING && H5Tis_variable_str(stored) == 0 &&
                         *count <= MAX_TEXT_BYTES / width && H5Tset_size(type, width) >= 0;
    char **texts = is_text ? calloc(*count + 1, sizeof *texts + width) : NULL;
    bool is_read =
        texts && H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, texts + *count) >= 0;
    for (size_t i = 0; is_read && i < *count; i++) {
        texts[i] = (char *)(texts + *count) + i * width;
        texts[i][width - 1] = '\0';
    }
    H5Sclose(space);
    H5Tclose(type);
    H5Tclose(stored);
    if (!is_read)
        free(texts);
    return is_read ? texts : NULL;
}

static herr_t find_truncation(unsigned depth, const H5E_error2_t *fault, void *is_truncated)
{
    (void)depth;
    *(bool *)is_truncated |= fault->min_num == H5E_TRUNCATED;
    return 0;
}

static ombro_status refuse_unopened(const char *path, bool is_truncated, ombro_error *error)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    const bool is_locked = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(descriptor);
    return FAIL(error, OMBRO_BAD_INPUT, "%s: %s", path,
                is_locked ? "is still being written, or another program has it open for writing; "
                            "wait for that to end, or stop it"
                : is_truncated ? "is truncated: its end is missing, as after a copy or download "
                                 "that broke off; copy it again"
                : starts_as_hdf5(path)
                    ? "cannot be opened as HDF5, being truncated or damaged; copy it again"
                    : "is not HDF5, so it is no trace or snapshot, or is truncated to nothing; "
                      "`ombro run` writes those");
}

static ombro_status identify(Input *input, ombro_error *error)
{
    for (input->content = 0; input->content < COUNT_OF(contents); input->content++) {
        if (read_attribute(input->file, contents[input->content].group, "format_version",
                           H5T_NATIVE_INT64, &input->version) &&
            input->version >= 1)
            return check_format_version(input->path, (double)input->version,
                                        contents[input->content].version, error);
    }
    return FAIL(error, OMBRO_BAD_INPUT,
                "%s: is HDF5, but not an Ombro trace, snapshot or file of fields, or is damaged; "
                "`ombro run` writes those",
                input->path);
}

ombro_status input_open(Input *input, const char *path, ombro_error *error)
{
    if (access(path, R_OK) != 0)
        return FAIL(error, OMBRO_BAD_INPUT, "%s: cannot open it: %s; check the path", path,
                    strerror(errno));
    if (!is_ordinary(path))
        return FAIL(error, OMBRO_BAD_INPUT, "'%s' is not an ordinary file; give a file's name",
                    path);
    *input = (Input){.path = path, .hush = hdf5_hush()};
    bool is_truncated = false;
    const hid_t access = streaming_access();
    input->file = H5Fopen(path, H5F_ACC_RDONLY, access);
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, find_truncation, &is_truncated);
    H5Pclose(access);
    keep_from_children(input->file);
    const ombro_status status =
        input->file < 0 ? refuse_unopened(path, is_truncated, error) : identify(input, error);
    input->has_failed = status != OMBRO_OK;
    if (status != OMBRO_OK)
        input_close(input);
    return status;
}

/* HDF5 leaks a header whose checksum fails, and prints about that at exit unless it stays hushed.
 */
void input_close(Input *input)
{
    H5Fclose(input->file);
    hdf5_unhush(input->has_failed ? (Hush){0} : input->hush);
}
