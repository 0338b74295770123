/* The same shape from every format, however it was saved. */
#include "tests/sim/model/fixture.h"

#include <iconv.h>
#include <stdlib.h>
#include <sys/stat.h>

static const double near_zero[3] = {-0.5, 0.25, -7};

static void check_box(const char *path, Bytes file, const double low[3], double tolerance)
{
    save(path, file);
    Model model = load(path);
    assert_box(&model, low, tolerance);
    model_free(&model);
}

static void every_form_gives_the_box(void **state)
{
    (void)state;
    for (Form form = 0; form < FORM_COUNT; form++)
        check_box(form_paths[form], box_file(form, near_zero), near_zero, 1e-6);
}

static void surveyed_coordinates_keep_their_precision(void **state)
{
    (void)state;
    /* UTM in metres and in millimetres, where floats lie 0.5 and 512 apart. */
    static const double places[][3] = {{512345.6789, 431.2001, -5412345.4321},
                                       {512345678.9001, 431200.1002, -5412345432.1003}};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        for (Form form = 0; form < FORM_COUNT; form++)
            if (form != FORM_STL_BINARY) /* which holds floats */
                check_box(form_paths[form], box_file(form, places[i]), places[i], 1e-5);
}

static void a_stray_vertex_at_zero_costs_no_precision(void **state)
{
    (void)state;
    const double low[3] = {512345.6789, 431.2001, 5412345.4321};
    Bytes file = box_file(FORM_OBJ, low);
    add_text(&file, "v 0 0 0\np 9\n");
    save("stray.obj", file);
    Model model = load_noting("stray.obj", "the last 1 vertices have no faces");
    assert_box(&model, low, 1e-5);
    model_free(&model);
}

static Bytes saved_as(Form form, const char *start, const char *line_end, const char *encoding)
{
    Bytes plain = box_file(form, near_zero), text = {0}, file = {0};
    add_text(&text, "%s", start);
    for (const char *letter = plain.data; *letter; letter++)
        add_bytes(&text, *letter == '\n' ? line_end : letter,
                  *letter == '\n' ? strlen(line_end) : 1);
    char converted[16384], *in = text.data, *out = converted;
    size_t room = sizeof converted;
    iconv_t converter = iconv_open(encoding, "UTF-8");
    assert_int_equal(iconv(converter, &in, &text.size, &out, &room), 0);
    iconv_close(converter);
    add_bytes(&file, converted, (size_t)(out - converted));
    free(plain.data);
    free(text.data);
    return file;
}

static void encodings_and_line_ends_change_nothing(void **state)
{
    (void)state;
    static const char *const ways[][3] = {
        {"\ufeff", "\n", "UTF-8"},   {"", "\r\n", "UTF-8"},          {"", "\r", "UTF-8"},
        {"", " \t\n\n", "UTF-8"},    {"\ufeff", "\r\n", "UTF-16LE"}, {"\ufeff", "\n", "UTF-16BE"},
        {"", "\r\n", "WINDOWS-1252"}};
    for (Form form = 0; form < TEXT_FORM_COUNT; form++)
        for (size_t i = 0; i < COUNT_OF(ways); i++)
            check_box(form_paths[form], saved_as(form, ways[i][0], ways[i][1], ways[i][2]),
                      near_zero, 1e-6);
}

static void decimal_commas_are_read(void **state)
{
    (void)state;
    for (Form form = FORM_OBJ; form <= FORM_PLY_TEXT; form++) {
        Bytes file = box_file(form, near_zero);
        for (char *point = file.data; (point = strchr(point, '.'));)
            *point = ',';
        check_box(form_paths[form], file, near_zero, 1e-6);
    }
}

static void names_may_have_capitals_spaces_and_accents(void **state)
{
    (void)state;
    assert_int_equal(mkdir("Bâtiment n.1", 0700), 0);
    static const char *const endings[FORM_COUNT] = {"OBJ", "STL", "Ply", "glTF",
                                                    "Stl", "PLY", "PLY", "GLB"};
    for (Form form = 0; form < FORM_COUNT; form++) {
        char path[100];
        text_print(path, sizeof path, "Bâtiment n.1/Façade 100%%s v1.2.%s", endings[form]);
        assert_true(is_model_path(path));
        check_box(path, box_file(form, near_zero), near_zero, 1e-6);
    }
    assert_false(is_model_path("scene.yaml"));
    assert_false(is_model_path("models.obj/street"));
    assert_false(is_model_path("obj"));
}

static void binary_ply_may_start_its_data_with_a_line_feed(void **state)
{
    (void)state;
    const double low[3] = {1 + 10 * 0x1p-52, 0, 0};
    const Bytes file = box_file(FORM_PLY_LITTLE, low);
    assert_non_null(strstr(file.data, "end_header\n\n"));
    check_box("feed.ply", file, low, 1e-6);
}

/* As meshio writes NumPy's integers. */
static void ply_may_hold_64_bit_integers(void **state)
{
    (void)state;
    static const int64_t vertices[] = {0, 0, 0, 7, -2, 0, 0, 8, 0, 3, 0, 9}, face[] = {3, 0, 1, 2};
    Bytes file = {0};
    add_text(&file, "ply\nformat binary_little_endian 1.0\nelement vertex 3\nproperty int64 x\n"
                    "property int64 y\nproperty int64 z\nproperty uint64 id\nelement face 1\n"
                    "property list uint64 int64 vertex_indices\nend_header\n");
    add_bytes(&file, vertices, sizeof vertices);
    add_bytes(&file, face, sizeof face);
    save("wide.ply", file);
    Model model = load("wide.ply");
    assert_near(area_of(&model), 3, 1e-6);
    model_free(&model);
}

static void obj_faces_come_in_every_form(void **state)
{
    (void)state;
    Model model = load_source("faces.obj", "f 1 2 3 # before its vertices\n"
                                           "v 0 0 0\nv +2. 0 0 1\nv 2e0 .5 0 1 0 0\nv\t0\t0.5\t0\n"
                                           "vt .25 .75\nvn 0 0 -5\ng\ns 1\nl 1 2\np 1\nf 1 2\n"
                                           "f -4/-1/-1 -2/-1/-1 -1/-1/-1\n"
                                           "f 1//1 2//1 \\\n 3//1\\\n4//1\nf 1/1 2/1 3/1\n");
    assert_int_equal(model_triangle_count(&model), 5);
    assert_near(area_of(&model), 2.5, 1e-6);
    assert_near(corner_of(&model, 0, 0)->normal[2], 1, 1e-6);
    assert_near(corner_of(&model, 0, 3)->normal[2], -1, 1e-6);
    assert_near(corner_of(&model, 0, 3)->uv[0], 0.25, 1e-6);
    assert_near(corner_of(&model, 0, 3)->uv[1], 0.25, 1e-6); /* OBJ's v runs upwards */
    model_free(&model);

    model = load_source("bare.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1/1/1 2/2/2 3/3/3\n");
    assert_near(area_of(&model), 0.5, 1e-6);
    model_free(&model);
}

static void stl_may_hold_several_solids_in_capitals(void **state)
{
    (void)state;
    Model model =
        load_source("two.stl", "SOLID a facet\nFACET NORMAL -1.#IND nan 0\nOUTER LOOP\n"
                               "VERTEX 0 0 0\nVERTEX 1 0 0\nVERTEX 0 1 0\nENDLOOP\nENDFACET\n"
                               "ENDSOLID a\nsolid\nfacet normal 0 0 1 outer loop vertex 0 0 1 "
                               "vertex 2 0 1 vertex 0 2 1 endloop endfacet\nend solid");
    assert_near(area_of(&model), 2.5, 1e-6);
    model_free(&model);
}

static void concave_polygons_keep_their_area(void **state)
{
    (void)state;
    /* A U of area 7, from each corner and in each direction: a fan would cover its gap. */
    static const int outline[8][2] = {{0, 0}, {3, 0}, {3, 3}, {2, 3},
                                      {2, 1}, {1, 1}, {1, 3}, {0, 3}};
    for (int start = 0; start < 16; start++) {
        Bytes file = {0};
        for (int i = 0; i < 8; i++) {
            const int *point = outline[(start + (start < 8 ? i : 8 - i)) % 8];
            add_text(&file, "v %d 5 %d\n", point[0], point[1]);
        }
        add_text(&file, "f 1 2 3 4 5 6 7 8\n");
        save("u.obj", file);
        Model model = load("u.obj");
        assert_int_equal(model_triangle_count(&model), 6);
        assert_near(area_of(&model), 7, 1e-6);
        model_free(&model);
    }
    Model wall = load_source("window.obj", "v 0 0 0\nv 4 0 0\nv 4 4 0\nv 0 4 0\nv 1 1 0\nv 1 3 0\n"
                                           "v 3 3 0\nv 3 1 0\nf 1 2 3 4 1 5 6 7 8 5\n");
    assert_near(area_of(&wall), 16 - 4, 1e-6);
    model_free(&wall);
}

static void repeated_corners_do_not_fill_a_gap(void **state)
{
    (void)state;
    /* An L of area 10, with two corners twice, as rounding or a CAD outline leaves them. */
    static const int corners[] = {1, 1, 2, 3, 4, 5, 6, 6, 7, 8};
    for (int start = 0; start < 20; start++) {
        Bytes file = {0};
        add_text(&file,
                 "v 3 1 0\nv 4 1 0\nv 4 0 0\nv 0 0 0\nv 0 4 0\nv 1 4 0\nv 2 4 0\nv 2 1 0\nf");
        for (int i = 0; i < 10; i++)
            add_text(&file, " %d", corners[(start + (start < 10 ? i : 10 - i)) % 10]);
        add_text(&file, "\n");
        save("l.obj", file);
        Model model = load("l.obj");
        assert_near(area_of(&model), 10, 1e-6);
        model_free(&model);
    }
}

static void a_twisted_polygon_leaves_a_mesh_closed(void **state)
{
    (void)state;
    Model model =
        load_source("twisted.obj", "v 0 0 0\nv 2 0 0\nv 0 2 0\nv 2 2 0\nv 1 3 0\nv 1 -1 0\n"
                                   "v 1 1 5\nf 1 2 3 4 5 6\nf 2 1 7\nf 3 2 7\nf 4 3 7\n"
                                   "f 5 4 7\nf 6 5 7\nf 1 6 7\n");
    assert_int_equal(model_triangle_count(&model), 10);
    assert_closed(&model);
    model_free(&model);
}

static void tiny_and_degenerate_triangles_are_kept_as_they_are(void **state)
{
    (void)state;
    Model model = load_source("tiny.obj", "v 0 0 0\nv 1e-7 0 0\nv 0 1e-7 0\nv 5 0 0\n"
                                          "f 1 2 3\nf 1 1 1\nf 1 2 4\n");
    assert_int_equal(model_triangle_count(&model), 3);
    assert_near(area_of(&model), 0.5e-14, 1e-19);
    model_free(&model);
}

static void a_column_is_round_and_its_cap_is_flat(void **state)
{
    (void)state;
    enum { SIDES = 16 };
    Bytes file = {0};
    for (int i = 0; i < 2 * SIDES; i++) {
        const double angle = M_PI * (i - i % 2) / SIDES;
        add_text(&file, "v %.7f %.7f %d\n", cos(angle), sin(angle), i % 2);
    }
    for (int i = 0, next = 2; i < 2 * SIDES; i += 2, next = (i + 2) % (2 * SIDES))
        add_text(&file, "f %d %d %d %d\n", i + 1, next + 1, next + 2, i + 2);
    add_text(&file, "f");
    for (int i = 0; i < SIDES; i++)
        add_text(&file, " %d", 2 * i + 2);
    add_text(&file, "\n");
    save("column.obj", file);
    Model model = load("column.obj");
    for (uint32_t corner = 0; corner < 3 * model.meshes[0].triangle_count; corner++) {
        const Vertex *vertex = corner_of(&model, 0, corner);
        /* A flat side would give cos(180 / 16 degrees) = 0.981. */
        const double radial =
            vertex->normal[0] * vertex->position[0] + vertex->normal[1] * vertex->position[1];
        assert_near(corner < 6 * SIDES ? radial : vertex->normal[2], 1, 0.003);
    }
    model_free(&model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_gives_the_box),
        cmocka_unit_test(surveyed_coordinates_keep_their_precision),
        cmocka_unit_test(a_stray_vertex_at_zero_costs_no_precision),
        cmocka_unit_test(encodings_and_line_ends_change_nothing),
        cmocka_unit_test(decimal_commas_are_read),
        cmocka_unit_test(names_may_have_capitals_spaces_and_accents),
        cmocka_unit_test(binary_ply_may_start_its_data_with_a_line_feed),
        cmocka_unit_test(ply_may_hold_64_bit_integers),
        cmocka_unit_test(obj_faces_come_in_every_form),
        cmocka_unit_test(stl_may_hold_several_solids_in_capitals),
        cmocka_unit_test(concave_polygons_keep_their_area),
        cmocka_unit_test(repeated_corners_do_not_fill_a_gap),
        cmocka_unit_test(a_twisted_polygon_leaves_a_mesh_closed),
        cmocka_unit_test(tiny_and_degenerate_triangles_are_kept_as_they_are),
        cmocka_unit_test(a_column_is_round_and_its_cap_is_flat),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
