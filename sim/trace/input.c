#include "sim/trace/input.h"

#include "sim/base/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

bool is_hdf5_path(const char *path)
{
    char start[8] = "";
    if (!is_ordinary(path))
        return false;
    FILE *file = fopen(path, "rbe");
    const bool is_hdf5 = file && fread(start, 1, sizeof start, file) == sizeof start &&
                         memcmp(start, "\x89HDF\r\n\x1a\n", sizeof start) == 0;
    if (file)
        fclose(file);
    return is_hdf5 || text_ends_with(path, ".vtkhdf") || text_ends_with(path, ".h5") ||
           text_ends_with(path, ".hdf5");
}

bool read_attribute(hid_t file, const char *path, const char *name, hid_t type, void *value)
{
    const hid_t attribute = H5Aopen_by_name(file, path, name, H5P_DEFAULT, H5P_DEFAULT),
                space = H5Aget_space(attribute);
    const bool is_read =
        H5Sget_simple_extent_npoints(space) == 1 && H5Aread(attribute, type, value) >= 0;
    H5Sclose(space);
    H5Aclose(attribute);
    return is_read;
}

static ombro_status identify(Input *input, ombro_error *error)
{
    if (input->file < 0)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s: cannot be opened as HDF5; it is truncated or damaged, is not a trace or a "
                    "snapshot, or is still being written",
                    input->path);
    for (input->content = 0; input->content < COUNT_OF(contents); input->content++) {
        const int newest = contents[input->content].version;
        if (!read_attribute(input->file, contents[input->content].group, "format_version",
                            H5T_NATIVE_INT64, &input->version) ||
            input->version < 1)
            continue;
        if (input->version <= newest)
            return OMBRO_OK;
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s: has format version %lld, but this Ombro reads up to %d; upgrade Ombro",
                    input->path, (long long)input->version, newest);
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
    input->file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    const ombro_status status = identify(input, error);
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
    if (!input->has_failed)
        hdf5_unhush(input->hush);
}
