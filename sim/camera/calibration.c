/* From the entries of a calibration file to a lens. */
#include "sim/base/abi.h"
#include "sim/base/set_format.h"
#include "sim/base/text.h"
#include "sim/camera/entries.h"
#include "sim/scene/parameters.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In order of preference. KITTI's second camera is its left colour one. */
static const char *const MATRIX_NAMES[] = {"camera_matrix k mtx intrinsics intrinsic_matrix",
                                           "m1 k1 camera_matrix_1", "p2 p_rect_02",
                                           "p p0 p_rect_00 projection_matrix"};

#define DISTORTION_NAMES                                                                         \
    "distortion_coefficients distortion_coeffs distortion_params distortion_vector dist_coeffs " \
    "dist_coeff dist_coefs dist distortion d"

typedef struct Calibration {
    const char *path;
    const Entries *entries;
    const Entry *matrix;
} Calibration;

#define REFUSE_ENTRY(error, calibration, entry, format, ...)                               \
    FAIL(error, OMBRO_BAD_INPUT, "%s:%zu: %s " format, (calibration)->path, (entry)->line, \
         (entry)->name, __VA_ARGS__)

static const char *last_name(const Entry *entry)
{
    const char *dot = strrchr(entry->name, '.');
    return dot ? dot + 1 : entry->name;
}

static bool may_be_matrix(const Entry *entry)
{
    const char *name = last_name(entry);
    for (size_t i = 0; i < COUNT_OF(MATRIX_NAMES); i++)
        if (text_is_among(name, MATRIX_NAMES[i]))
            return entry->count != 1;
    return strchr("KMP", name[0]) && (entry->count == 9 || entry->count == 12);
}

/* Whether it lies right under that name. */
static bool belongs_to(const Entry *entry, const char *owner)
{
    const size_t length = strlen(owner), before = (size_t)(last_name(entry) - entry->name);
    return before > length && strncmp(entry->name + before - length - 1, owner, length) == 0 &&
           (before == length + 1 || entry->name[before - length - 2] == '.');
}

static const Entry *find_matrix(const Entries *entries, const char *wanted)
{
    const Entry *end = entries->items + entries->count;
    for (const Entry *entry = entries->items; entry < end && *wanted; entry++)
        if (text_equal_any_case(entry->name, wanted))
            return entry;
    for (size_t i = 0; i < COUNT_OF(MATRIX_NAMES); i++)
        for (const Entry *entry = entries->items; entry < end; entry++)
            if (entry->count != 1 && text_is_among(last_name(entry), MATRIX_NAMES[i]) &&
                (!*wanted || belongs_to(entry, wanted)))
                return entry;
    return NULL;
}

static ombro_status refuse_missing(const Calibration *calibration, const char *wanted,
                                   ombro_error *error)
{
    char names[300] = "";
    for (size_t i = 0; i < calibration->entries->count; i++)
        if (may_be_matrix(&calibration->entries->items[i]))
            text_add_item(names, sizeof names, "%s", calibration->entries->items[i].name);
    if (!names[0])
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s: holds no camera matrix; give a calibration file of OpenCV's or ROS's, "
                    "which has camera_matrix, or of KITTI's, which has P2",
                    calibration->path);
    return FAIL(error, OMBRO_BAD_INPUT, "%s: has no entry '%.80s'; name one of: %s",
                calibration->path, *wanted ? wanted : "camera_matrix", names);
}

static size_t stem_length(const char *name)
{
    size_t length = strlen(name);
    while (length > 0 && name[length - 1] >= '0' && name[length - 1] <= '9')
        length--;
    return length;
}

/* Beside the matrix, and with the digits that end its name (D2 for M2) or with none. */
static const Entry *find_beside(const Calibration *calibration, const char *names)
{
    const Entry *matrix = calibration->matrix, *found = NULL;
    const size_t prefix = (size_t)(last_name(matrix) - matrix->name);
    const char *digits = last_name(matrix) + stem_length(last_name(matrix));
    for (size_t i = 0; i < calibration->entries->count; i++) {
        const Entry *entry = &calibration->entries->items[i];
        const char *name = last_name(entry), *own_digits = name + stem_length(name);
        char stem[sizeof entry->name];
        text_print(stem, sizeof stem, "%.*s", (int)stem_length(name), name);
        if (name != entry->name + prefix || strncmp(entry->name, matrix->name, prefix) != 0 ||
            !text_is_among(stem, names))
            continue;
        if (strcmp(own_digits, digits) == 0)
            return entry;
        found = *own_digits || found ? found : entry;
    }
    return found;
}

static ombro_status check_numbers(const Calibration *calibration, const Entry *entry,
                                  ombro_error *error)
{
    return entry->word[0] ? REFUSE_ENTRY(error, calibration, entry,
                                         "has '%s', which is no number; mend it", entry->word)
                          : OMBRO_OK;
}

static ombro_status read_matrix(const Calibration *calibration, ombro_lens *lens,
                                double offset_m[3], ombro_error *error)
{
    const Entry *matrix = calibration->matrix;
    const double *numbers = matrix->numbers;
    TRY(check_numbers(calibration, matrix, error));
    const bool is_list = matrix->count == 4 && text_is_among(last_name(matrix), "intrinsics");
    if (!is_list && matrix->count != 9 && matrix->count != 12)
        return REFUSE_ENTRY(error, calibration, matrix,
                            "has %zu numbers; a camera matrix has 9, and a projection matrix 12",
                            matrix->count);
    const size_t columns = matrix->count / 3;
    const double *second = numbers + columns, *third = second + columns;
    lens->focal_px[0] = numbers[0];
    lens->focal_px[1] = is_list ? numbers[1] : second[1];
    lens->center_px[0] = numbers[2];
    lens->center_px[1] = is_list ? numbers[3] : second[2];
    const ombro_parameter *focal = &parameter_of(CAMERA_FOCAL_PX)->described;
    for (int i = 0; i < 2; i++)
        if (!(lens->focal_px[i] >= focal->minimum && lens->focal_px[i] <= focal->maximum &&
              fabs(lens->center_px[i]) <= focal->maximum))
            return REFUSE_ENTRY(error, calibration, matrix,
                                "has a focal length of %g px and its centre at %g, as no "
                                "calibrated camera does; calibrate it",
                                lens->focal_px[i], lens->center_px[i]);
    if (!is_list && (fabs(numbers[1]) + fabs(second[0]) > 1e-4 * numbers[0] ||
                     fabs(third[0]) + fabs(third[1]) + fabs(third[2] - 1) > 1e-6))
        return REFUSE_ENTRY(error, calibration, matrix, "%s",
                            "is not of the form [fx 0 cx; 0 fy cy; 0 0 1]; give it by rows, "
                            "without skew or rotation");
    if (columns == 4) {
        offset_m[2] = -third[3];
        offset_m[0] = -(numbers[3] - lens->center_px[0] * third[3]) / lens->focal_px[0];
        offset_m[1] = -(second[3] - lens->center_px[1] * third[3]) / lens->focal_px[1];
    }
    return OMBRO_OK;
}

/* Whether one of the names that lead to an entry, from `name` on, is of distortion. */
static bool names_distortion(const char *name)
{
    char word[sizeof(Entry){0}.name];
    text_print(word, sizeof word, "%.*s", (int)strcspn(name, "."), name);
    if (strcasestr(word, "distan") || strcasestr(word, "undist"))
        return false;
    if (strcasestr(word, "distort") || strcasestr(word, "dist") == word)
        return true;
    word[strcspn(word, "_")] = '\0';
    return text_is_among(word, "d d1 d2 dl dr kc k1");
}

/* Coefficients in a form that is not read must not pass for a lens without distortion. Those that
 * lie under another name than the matrix's are another camera's. */
static ombro_status refuse_unread_distortion(const Calibration *calibration, ombro_error *error)
{
    const Entries *entries = calibration->entries;
    const char *own = calibration->matrix->name;
    for (const Entry *entry = entries->items; entry < entries->items + entries->count; entry++) {
        const char *name = entry->name;
        for (size_t i = 0; own[i] && own[i] == entry->name[i]; i++)
            name = own[i] == '.' ? entry->name + i + 1 : name;
        bool bends = false;
        for (size_t i = 0; i < entry->count && i < MAX_ENTRY_NUMBERS; i++)
            bends |= entry->numbers[i] != 0;
        if (bends && !may_be_matrix(entry) && !text_is_among(last_name(entry), "rows cols") &&
            names_distortion(name))
            return REFUSE_ENTRY(error, calibration, entry,
                                "looks like distortion, but is not read as that of %s; give it "
                                "beside that as distortion_coefficients: [k1, k2, p1, p2, k3]",
                                own);
    }
    return OMBRO_OK;
}

static bool names_fisheye(const Entry *entry)
{
    return entry && (strcasestr(entry->word, "fisheye") || strcasestr(entry->word, "kannala") ||
                     text_is_among(entry->word, "equidistant equi"));
}

/* Four coefficients suit several models, so only the keys beside them tell which is meant. */
static ombro_status read_model(const Calibration *calibration, ombro_lens *lens, ombro_error *error)
{
    /* These may also hold the make of the camera. */
    static const char *const loose_keys[] = {"camera_model", "lens_model", "model_type", "model"};
    const Entry *model = find_beside(calibration, "distortion_model distortion_type"),
                *flag = find_beside(calibration, "fisheye_model fisheye is_fisheye"),
                *mirror = find_beside(calibration, "xi");
    if (mirror && mirror->numbers[0] != 0)
        return REFUSE_ENTRY(error, calibration, mirror, "%s",
                            "belongs to an omnidirectional model; calibrate with a pinhole or a "
                            "fisheye model");
    bool is_fisheye = names_fisheye(model) ||
                      (flag && (flag->numbers[0] != 0 || text_is_among(flag->word, "true yes")));
    for (size_t i = 0; i < COUNT_OF(loose_keys) && !model; i++)
        is_fisheye |= names_fisheye(find_beside(calibration, loose_keys[i]));
    if (is_fisheye)
        lens->model = OMBRO_LENS_FISHEYE;
    else if (model && model->word[0] &&
             !text_is_among(model->word, "plumb_bob rational_polynomial radtan none "
                                         "radial-tangential"))
        return REFUSE_ENTRY(error, calibration, model,
                            "is '%s'; calibrate with plumb_bob, rational_polynomial or equidistant",
                            model->word);
    return OMBRO_OK;
}

static ombro_status read_distortion(const Calibration *calibration, ombro_lens *lens,
                                    ombro_error *error)
{
    /* A projection matrix is that of a rectified picture. */
    if (calibration->matrix->count == 12)
        return OMBRO_OK;
    const Entry *entry = find_beside(calibration, DISTORTION_NAMES);
    if (!entry)
        return refuse_unread_distortion(calibration, error);
    TRY(check_numbers(calibration, entry, error));
    TRY(read_model(calibration, lens, error));
    const size_t count = entry->count, known = lens->model == OMBRO_LENS_FISHEYE ? 4 : 8;
    if (count != 4 && count != 5 && count != 8 && count != 12 && count != 14)
        return REFUSE_ENTRY(error, calibration, entry, "has %zu numbers; give 4, 5 or 8", count);
    for (size_t i = 0; i < count; i++) {
        lens->distortion[i] = entry->numbers[i];
        if (fabs(entry->numbers[i]) >
            (i < known ? parameter_of(CAMERA_RADIAL)->described.maximum : 0))
            return REFUSE_ENTRY(error, calibration, entry,
                                "has %g as its number %zu; calibrate again, with at most %zu "
                                "coefficients of an ordinary size",
                                entry->numbers[i], i + 1, known);
    }
    return OMBRO_OK;
}

/* Of the principal point from the middle, as a share of the picture's side. */
static double off_center(const ombro_lens *lens, int32_t width, int32_t height)
{
    return fmax(fabs(lens->center_px[0] / width - 0.5), fabs(lens->center_px[1] / height - 0.5));
}

static ombro_status read_size(const Calibration *calibration, ombro_lens *lens, ombro_error *error)
{
    const bool is_rectified = calibration->matrix->count == 12;
    const Entry *both = find_beside(calibration, is_rectified ? "s_rect resolution image_size"
                                                              : "s resolution image_size");
    const Entry *sides[2] = {both ? both : find_beside(calibration, "image_width width"),
                             both ? both : find_beside(calibration, "image_height height")};
    int32_t *sizes[2] = {&lens->width, &lens->height};
    for (int i = 0; i < 2 && sides[0] && sides[1]; i++) {
        const double side = sides[i]->numbers[both ? i : 0],
                     most = parameter_of(CAMERA_SIZE)->described.maximum;
        TRY(check_numbers(calibration, sides[i], error));
        if (!(side >= 1 && side <= most && side == floor(side)))
            return REFUSE_ENTRY(error, calibration, sides[i],
                                "is %g; give a whole number of pixels from 1 to %g", side, most);
        *sizes[i] = (int32_t)side;
    }
    /* NumPy and MATLAB give the rows first. */
    if (both && off_center(lens, lens->width, lens->height) > 0.12 &&
        off_center(lens, lens->height, lens->width) < 0.04)
        return REFUSE_ENTRY(error, calibration, both,
                            "is %d x %d, but the principal point is in the middle of %d x %d; "
                            "give the width first",
                            lens->width, lens->height, lens->height, lens->width);
    return OMBRO_OK;
}

static ombro_status refuse_later_set(const char *path, const Entries *entries, ombro_error *error)
{
    bool is_set = false;
    double version = 0;
    for (const Entry *entry = entries->items; entry < entries->items + entries->count; entry++) {
        is_set |= strcmp(entry->name, "format") == 0 && strcmp(entry->word, SET_FORMAT_NAME) == 0;
        if (strcmp(entry->name, "format_version") == 0)
            version = entry->numbers[0];
    }
    return is_set ? check_format_version(path, version, SET_FORMAT_VERSION, error) : OMBRO_OK;
}

static ombro_status load(const char *path, const char *entry, Entries *entries, ombro_lens *lens,
                         double offset_m[3], ombro_error *error)
{
    TRY(entries_read(path, entries, error));
    TRY(refuse_later_set(path, entries, error));
    const Calibration calibration = {path, entries, find_matrix(entries, entry)};
    if (!calibration.matrix)
        return refuse_missing(&calibration, entry, error);
    TRY(read_matrix(&calibration, lens, offset_m, error));
    TRY(read_distortion(&calibration, lens, error));
    return read_size(&calibration, lens, error);
}

ombro_status ombro_lens_load(const char *path, const char *entry, ombro_lens *lens,
                             double offset_m[3], ombro_error *error)
{
    REQUIRE(path && lens, error);
    ombro_lens found = {0};
    double found_offset_m[3] = {0};
    Entries *entries = malloc(sizeof *entries);
    const ombro_status status =
        entries ? load(path, entry ? entry : "", entries, &found, found_offset_m, error)
                : FAIL_MEMORY(error);
    free(entries);
    TRY(status);
    *lens = found;
    if (offset_m)
        memcpy(offset_m, found_offset_m, sizeof found_offset_m);
    return OMBRO_OK;
}
