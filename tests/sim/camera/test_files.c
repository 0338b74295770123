/* Seeded properties of the readers of tables, calibrations and paths: what is written is read back,
 * and a damaged file is read or refused by name, with no fault for the sanitizers to find. */
#include "kernels/physics/random.h"
#include "sim/base/pose_columns.h"
#include "sim/base/text.h"
#include "sim/camera/camera.h"
#include "tests/support/check.h"

#include <stdlib.h>
#include <unistd.h>

enum { ROUNDS = 400, DAMAGES = 1500, ROWS = 6, COLUMNS = 5, FIELD_BYTES = 9, TEXT_BYTES = 4096 };

static char path[] = "/tmp/ombro-files-XXXXXX";
static uint64_t seed = 8;

static uint32_t below(size_t limit)
{
    seed = hash_with(seed, 1);
    return (uint32_t)(seed % limit);
}

static double between(double low, double high)
{
    return low + (high - low) * below(1 << 30) / (1 << 30);
}

static void write_file(const char *text, size_t size)
{
    FILE *file = fopen(path, "wb");
    assert_int_equal(fwrite(text, 1, size, file), size);
    fclose(file);
}

#define APPEND(text, ...) \
    text_print((text) + strlen(text), sizeof(text) - strlen(text), __VA_ARGS__)

static void a_table_is_read_back_whatever_its_fields_hold(void **state)
{
    (void)state;
    static const char letters[] = "ab1 ,;\t|\"\n#=.\\";
    for (int round = 0; round < ROUNDS; round++) {
        const char separator = ",;\t|"[below(4)],
                   *end = (const char *[]){"\n", "\r\n", "\r"}[below(3)];
        char fields[ROWS][COLUMNS][FIELD_BYTES] = {{{0}}}, text[TEXT_BYTES] = "";
        APPEND(text, "%s%sImage%cdepth%s", below(2) ? "\xef\xbb\xbf" : "",
               below(2) ? "A title\n\n" : "", separator, end);
        for (int i = 0; i < ROWS * COLUMNS; i++) {
            char *field = fields[i / COLUMNS][i % COLUMNS];
            for (uint32_t length = below(FIELD_BYTES - 1) + (i % COLUMNS == 0); length-- > 0;)
                field[length] = letters[below(sizeof letters - 1)];
            const bool is_quoted =
                below(2) || strpbrk(field, " \t\"\n#") || strchr(field, separator);
            APPEND(text, "%s", is_quoted ? "\"" : "");
            for (const char *letter = field; *letter; letter++)
                APPEND(text, *letter == '"' ? "\"%c" : "%c", *letter);
            APPEND(text, "%s%s", is_quoted ? "\"" : "",
                   (i + 1) % COLUMNS ? (char[]){separator, 0} : end);
        }
        write_file(text, strlen(text));
        Csv csv;
        CsvRow row;
        assert_ok(csv_open(path, TEXT_BYTES, &csv, &error));
        assert_true(csv_find_header(&csv, "image", &row));
        for (int i = 0; i < ROWS; i++) {
            assert_true(csv_next(&csv, &row));
            assert_null(row.fault);
            for (int column = 0; column < COLUMNS; column++)
                assert_string_equal(csv_field(&row, column), fields[i][column]);
        }
        assert_false(csv_next(&csv, &row));
        csv_close(&csv);
    }
}

static void a_stray_quote_or_a_huge_row_costs_only_that_row(void **state)
{
    (void)state;
    enum { LONG = 3 * CSV_MAX_ROW_BYTES };
    char *text = text_new("a,\"b\nc,d\n%*s\n\"e\",f\n", LONG, "x");
    for (int i = 0; i < LONG - 1; i++)
        text[strlen("a,\"b\nc,d\n") + i] = i % 200 == 199 ? ',' : 'x';
    write_file(text, strlen(text));
    free(text);
    Csv csv;
    CsvRow row;
    assert_ok(csv_open(path, 1 << 20, &csv, &error));
    for (size_t line = 1; line <= 4; line++) {
        assert_true(csv_next(&csv, &row));
        assert_int_equal(row.line, line);
        assert_int_equal(row.fault != NULL, line % 2);
    }
    assert_string_equal(csv_field(&row, 1), "f");
    csv_close(&csv);
}

enum { OPENCV, ROS, XML, JSON, KALIBR, KITTI_RAW, SYNTAXES };

static ombro_lens write_calibration(int syntax, char text[TEXT_BYTES])
{
    ombro_lens lens = {.width = 1 + (int32_t)below(4000),
                       .height = 1 + (int32_t)below(3000),
                       .model = syntax == KALIBR,
                       .focal_px = {between(50, 5000), between(50, 5000)},
                       .center_px = {between(0, 2000), between(0, 2000)}};
    const char *gap = syntax == XML || syntax == KITTI_RAW ? " " : ", ";
    const double values[9] = {
        lens.focal_px[0], 0, lens.center_px[0], 0, lens.focal_px[1], lens.center_px[1], 0, 0, 1};
    char matrix[512] = "", distortion[512] = "";
    for (int i = 0; i < 9; i++)
        APPEND(matrix, below(2) ? "%s%.17g" : "%s%.16e", i ? gap : "", values[i]);
    for (int i = 0, count = lens.model ? 4 : (int[]){4, 5, 8}[below(3)]; i < count; i++)
        APPEND(distortion, "%s%.17g", i ? gap : "", lens.distortion[i] = between(-2, 2));
    static const char *const forms[SYNTAXES] = {
        "# Left\n%%YAML:1.0\n---\nimage_width: %d\nimage_height: %d\ncamera_matrix: "
        "!!opencv-matrix\n   "
        "rows: 3\n"
        "   cols: 3\n   dt: d\n   data: [ %s ]\ndistortion_coefficients: !!opencv-matrix\n   data: "
        "[ %s ]\n",
        "header:\n  seq: 3\nwidth: %d\nheight: %d\nK: [%s]\ndistortion_model: \"plumb_bob\"\nD: "
        "[%s]\n"
        "roi: {width: 0, height: 0}\n---\n",
        "<?xml version=\"1.0\"?>\n<opencv_storage>\n<!-- a > b -->\n<image_width>%d</image_width>\n"
        "<image_height>%d</image_height>\n<Camera_Matrix type_id=\"opencv-matrix\"><rows>3</rows>\n"
        "<data>\n  "
        "%s</data></Camera_Matrix>\n<distCoeffs><data>%s</data></distCoeffs></opencv_storage>\n",
        "{\"image_size\": [%d, %d], \"mtx\": [[%s]], \"dist\": [[%s]]}",
        "cam0:\n  resolution: [%d, %d]\n  K: [%s]\n  distortion_coeffs: [%s]\n  distortion_model: "
        "equidistant\n",
        "calib_time: 09-Jan-2012 13:57:47\nS_00: 5 5\nS_02: %d %d\nK_02: %s\nD_00: 1 1 1 1 "
        "1\nD_02: %s\n"};
    text_print(text, TEXT_BYTES, forms[syntax], lens.width, lens.height, matrix, distortion);
    return lens;
}

static void a_calibration_is_read_back_in_every_syntax(void **state)
{
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        char text[TEXT_BYTES];
        const ombro_lens written = write_calibration(round % SYNTAXES, text);
        ombro_lens lens;
        write_file(text, strlen(text));
        assert_ok(ombro_lens_load(path, round % SYNTAXES == KITTI_RAW ? "K_02" : NULL, &lens, NULL,
                                  &error));
        assert_memory_equal(&lens, &written, sizeof lens);
    }
}

static void write_damaged(char text[TEXT_BYTES])
{
    static const char letters[] = "0-.e[]{}<>/:,;\"'#&*!%\n \t\xff";
    size_t size = strlen(text);
    for (uint32_t harms = 1 + below(4); harms > 0 && size > 1; harms--) {
        const size_t place = below(size), span = below(size - place < 40 ? size - place : 40);
        switch (below(5)) {
        case 0:
            size = place + 1;
            break;
        case 1:
            memmove(text + place, text + place + span, size - place - span);
            size -= span;
            break;
        case 2:
            memmove(text + place + span, text + place, size - place);
            size += span;
            break;
        default:
            text[place] = letters[below(sizeof letters)];
        }
    }
    write_file(text, size);
}

static void a_damaged_calibration_is_sound_or_refused(void **state)
{
    (void)state;
    int refused = 0;
    for (int round = 0; round < DAMAGES; round++) {
        char text[TEXT_BYTES];
        write_calibration(round % SYNTAXES, text);
        write_damaged(text);
        ombro_lens lens = {0};
        ombro_error error = {""};
        const ombro_status status =
            ombro_lens_load(path, round % SYNTAXES == KITTI_RAW ? "K_02" : "", &lens, NULL, &error);
        refused += status != OMBRO_OK;
        if (status == OMBRO_OK) {
            assert_between(fmin(lens.focal_px[0], lens.focal_px[1]), 1, 1e7);
            assert_between(lens.center_px[0] + lens.distortion[0] + lens.width, -1e8, 1e8);
        } else {
            assert_int_equal(status, OMBRO_BAD_INPUT);
            assert_contains(error.message, path);
        }
    }
    assert_between(refused, 0.3 * DAMAGES, 0.95 * DAMAGES);
}

enum { TUM, KITTI, TABLE, PATH_FORMS };

/* Rotations are by a known angle about a known axis, and stand at 10 Hz. */
static void write_path(int form, Pose poses[ROWS], char whole[TEXT_BYTES])
{
    char text[TEXT_BYTES] = "";
    APPEND(text, "%s",
           form == TUM     ? "# ground truth\n"
           : form == TABLE ? "QW;qx;qy;qz;Time (s);x;y;z\n"
                           : "");
    for (int row = 0; row < ROWS; row++) {
        const double angle = between(-3.14, 3.14), up = between(-1, 1), round = between(0, 6.28);
        const double axis[3] = {sqrt(1 - up * up) * cos(round), up, sqrt(1 - up * up) * sin(round)},
                     s = sin(angle / 2), *at = poses[row].position_m;
        poses[row] = pose_turned((Pose){{between(-9, 9), between(-9, 9), between(-9, 9)},
                                        {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
                                 (double[]){angle * axis[0], angle * axis[1], angle * axis[2]});
        if (form == TUM)
            APPEND(text, "%.4f %.9f %.9f\t%.9f  %.9f %.9f %.9f %.9f\n", 1000 + 0.1 * row, at[0],
                   at[1], at[2], s * axis[0], s * axis[1], s * axis[2], cos(angle / 2));
        if (form == TABLE)
            APPEND(text, "%.9f;%.9f;%.9f;%.9f;0,%d;%.9f;%.9f;%.9f\n", cos(angle / 2), s * axis[0],
                   s * axis[1], s * axis[2], row, at[0], at[1], at[2]);
        for (int i = 0; form == KITTI && i < 3; i++)
            APPEND(text, "%.9e %.9e %.9e %.9e%c", poses[row].axes[0][i], poses[row].axes[1][i],
                   poses[row].axes[2][i], at[i], i < 2 ? ' ' : '\n');
    }
    memcpy(whole, text, sizeof text);
}

static ombro_status read_path(const char *up_axis, ombro_scene **scene, ombro_error *error)
{
    char text[200];
    text_print(text, sizeof text, "cameras: [{path: %s, path_up_axis: %s, path_start_s: 2}]", path,
               up_axis);
    TRY(ombro_scene_parse(text, scene, error));
    return cameras_read_files(*scene, NULL, error);
}

static void a_camera_takes_the_poses_of_its_path(void **state)
{
    (void)state;
    for (int round = 0; round < ROUNDS / 4; round++) {
        const uint32_t given_up = below(4), own_ups[] = {[TUM] = 1, [KITTI] = 2, [TABLE] = 0},
                       up = given_up < 3 ? given_up : own_ups[round % PATH_FORMS];
        Pose poses[ROWS];
        char text[TEXT_BYTES];
        ombro_scene *scene = NULL;
        write_path(round % PATH_FORMS, poses, text);
        write_file(text, strlen(text));
        assert_ok(read_path((const char *[]){"y", "z", "-y", "auto"}[given_up], &scene, &error));
        for (int row = 0; row < ROWS; row++) {
            const Pose found = ombro_private_camera_place(scene, 0, 2 + 0.1 * row).pose;
            for (int i = 0; i < 4; i++) {
                const double *given = i < 3 ? poses[row].axes[i] : poses[row].position_m,
                             *own = i < 3 ? found.axes[i] : found.position_m;
                assert_near(own[0], given[0], 1e-6);
                assert_near(own[1], ((double[]){given[1], given[2], -given[1]})[up], 1e-6);
                assert_near(own[2], ((double[]){given[2], -given[1], -given[2]})[up], 1e-6);
            }
        }
        ombro_scene_destroy(scene);
    }
}

static void a_damaged_path_is_sound_or_refused(void **state)
{
    (void)state;
    int refused = 0;
    for (int round = 0; round < DAMAGES; round++) {
        Pose poses[ROWS];
        char text[TEXT_BYTES];
        ombro_scene *scene = NULL;
        ombro_error error = {""};
        write_path(round % PATH_FORMS, poses, text);
        write_damaged(text);
        const ombro_status status = read_path("y", &scene, &error);
        refused += status != OMBRO_OK;
        if (status == OMBRO_OK) {
            const Pose pose = ombro_private_camera_place(scene, 0, between(1.9, 2.6)).pose;
            assert_near(hypot(hypot(pose.axes[0][0], pose.axes[0][1]), pose.axes[0][2]), 1, 1e-9);
            assert_true(isfinite(pose.position_m[0] + pose.position_m[1] + pose.position_m[2]));
        } else {
            assert_int_equal(status, OMBRO_BAD_INPUT);
            assert_contains(error.message, path);
        }
        ombro_scene_destroy(scene);
    }
    assert_between(refused, 0.3 * DAMAGES, 0.99 * DAMAGES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_is_read_back_whatever_its_fields_hold),
        cmocka_unit_test(a_stray_quote_or_a_huge_row_costs_only_that_row),
        cmocka_unit_test(a_calibration_is_read_back_in_every_syntax),
        cmocka_unit_test(a_damaged_calibration_is_sound_or_refused),
        cmocka_unit_test(a_camera_takes_the_poses_of_its_path),
        cmocka_unit_test(a_damaged_path_is_sound_or_refused),
    };
    close(mkstemp(path));
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    unlink(path);
    return failures;
}
