/* Materials and textures of OBJ and PLY, and how a model's other files are found. */
#include "tests/sim/model/fixture.h"

#include <stdlib.h>
#include <sys/stat.h>

#define CORNERS "v 0 0 0\nv 1 0 0\nv 0 1 0\n"

static void mtl_gives_each_face_its_look(void **state)
{
    (void)state;
    write_text("my looks.mtl", "\ufeffKd 1 1 1\r\nnewmtl red brick\r\nKd 0.8 0.1 0.05\r\nNs 30\r\n"
                               "newmtl lamp\r\nKd 0.25\r\nKe 2 1 0\r\nPr 0.1\r\nNs 0\r\nPm 1\r\n"
                               "newmtl unused\r\nmap_Kd absent.png\r\n");
    Model model = load_source("looks.obj", "mtllib my looks.mtl\n" CORNERS "f 1 2 3\n"
                                           "usemtl red brick\nf 1 2 3\nusemtl lamp\nf 1 2 3\n"
                                           "usemtl red brick\nf 1 2 3\n");
    assert_int_equal(model.mesh_count, 3);
    assert_near(look_of(&model, 0)->base_color[0], look_default().base_color[0], 0);
    assert_int_equal(model.meshes[1].triangle_count, 2);
    assert_near(look_of(&model, 1)->base_color[0], 0.8, 1e-6);
    assert_near(look_of(&model, 1)->roughness, 0.5, 1e-6); /* (2 / 32)^(1/4) */
    assert_near(look_of(&model, 1)->metallic, 0, 0);
    const Look *lamp = look_of(&model, 2);
    assert_near(lamp->base_color[2], 0.25, 1e-6);
    assert_near(lamp->emissive_cd_m2[0], 200, 1e-3);
    assert_near(lamp->roughness, 0.1, 1e-6);
    assert_near(lamp->metallic, 1, 0);
    model_free(&model);
}

static void libraries_may_be_several_or_renamed(void **state)
{
    (void)state;
    write_text("a.mtl", "newmtl other\nKd 0 0 0\n");
    write_text("b c.mtl", "newmtl m\nKd 0.2 0 0\n");
    write_text("renamed.mtl", "newmtl m\nKd 0.2 0 0\n");
    static const char *const cases[][2] = {
        {"several.obj", "mtllib a.mtl \"b c.mtl\"\n" CORNERS "usemtl m\nf 1 2 3\n"},
        {"renamed.obj", "mtllib untitled.mtl\n" CORNERS "usemtl m\nf 1 2 3\n"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Model model = load_source(cases[i][0], cases[i][1]);
        assert_near(look_of(&model, 0)->base_color[0], 0.2, 1e-6);
        model_free(&model);
    }
}

static Model load_textured(const char *name, const char *note)
{
    Bytes library = {0};
    add_text(&library, "newmtl m\nKd 0 0 0\nmap_Kd %s\nmap_d %s\nmap_Ke %s\n", name, name, name);
    save("textured.mtl", library);
    write_text("textured.obj", "mtllib textured.mtl\n" CORNERS "usemtl m\nf 1 2 3\n");
    return load_noting("textured.obj", note);
}

static void textures_are_found_however_they_are_named(void **state)
{
    (void)state;
    assert_int_equal(mkdir("Maps", 0700), 0);
    save("Maps/Old tuilé.png", two_pixel_png());
    save("beside.png", two_pixel_png());
    save("50%25.png", two_pixel_png());
    static const char *const names[] = {"Maps/Old tuilé.png",
                                        ".\\Maps\\Old tuilé.png",
                                        "maps/OLD tuilé.PNG",
                                        "Maps/Old%20tuil%C3%A9.png",
                                        "\"Maps\\\\Old tuilé.png\"",
                                        "C:\\Users\\me\\Maps\\Old tuilé.png",
                                        "D:\\work\\BESIDE.png",
                                        "/nowhere/at/all/beside.png",
                                        "file:///C:/work/beside.png",
                                        "50%25.png",
                                        "-bm 0.5 -s 1 1 1 -clamp on Maps/Old tuilé.png"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Model model = load_textured(names[i], NULL);
        const Look *look = look_of(&model, 0);
        assert_two_pixels(&model, look->base_color_image);
        assert_int_equal(look->emissive_image, look->base_color_image);
        assert_near(look->base_color[0], 1, 0);
        assert_near(look->alpha_cutoff, 0.5, 0);
        model_free(&model);
    }
}

static void what_is_missing_or_damaged_is_a_note(void **state)
{
    (void)state;
    Bytes png = two_pixel_png();
    write_bytes("cut.png", png.data, 40);
    memcpy(png.data + 16, (char[]){0, 0, 0x50, 0}, 4); /* the width */
    save("wide.png", png);
    write_text("words.png", "no picture");
    assert_int_equal(mkfifo("pipe.png", 0600), 0);
    static const char *const cases[][2] = {{"absent.png", "'absent.png' is missing"},
                                           {"pipe.png", "'pipe.png' is missing"},
                                           {"cut.png", "damaged"},
                                           {"words.png", "save it as PNG"},
                                           {"wide.png", "16384"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Model model = load_textured(cases[i][0], cases[i][1]);
        assert_int_equal(look_of(&model, 0)->base_color_image, NO_IMAGE);
        model_free(&model);
    }
    write_text("alone.obj", "mtllib absent.mtl\n" CORNERS "usemtl m\nf 1 2 3\n");
    Model model = load_noting("alone.obj", "'absent.mtl' is missing");
    assert_int_equal(model_triangle_count(&model), 1);
    model_free(&model);
}

#define PLY_START                                                                     \
    "ply\nformat ascii 1.0\n%selement vertex 3\nproperty float x\nproperty float y\n" \
    "property float z\n"

static void ply_gives_its_mean_colour(void **state)
{
    (void)state;
    Bytes file = {0};
    add_text(&file,
             PLY_START
             "property uchar red\nproperty uchar green\nproperty uchar blue\n"
             "property float s\nproperty float t\nelement edge 1\nproperty int a\n"
             "element face 1\nproperty uchar flags\nproperty list uint8 int32 vertex_index\n"
             "end_header\n0 0 0 255 118 0 0 0.25\n1 0 0 255 128 0 1 0\n"
             "0 1 0 255 138 0 0 1\n7\n9 3 0 1 2\n",
             "");
    save("colour.ply", file);
    Model model = load("colour.ply");
    assert_near(look_of(&model, 0)->base_color[0], 1, 1e-6);
    assert_near(look_of(&model, 0)->base_color[1], 0.21586, 1e-5); /* sRGB 128 */
    assert_near(corner_of(&model, 0, 0)->uv[1], 0.75, 0);
    model_free(&model);
}

static void ply_takes_a_texture_as_meshlab_writes_it(void **state)
{
    (void)state;
    save("the scan.png", two_pixel_png());
    Bytes file = {0};
    add_text(&file,
             PLY_START "element face 1\nproperty list uchar int vertex_indices\n"
                       "property list uchar float texcoord\nend_header\n"
                       "0 0 0\n1 0 0\n0 1 0\n3 0 1 2 6 0 0 0.5 1 1 0\n",
             "comment TextureFile the scan.png\n");
    save("scan.ply", file);
    Model model = load("scan.ply");
    assert_two_pixels(&model, look_of(&model, 0)->base_color_image);
    assert_near(corner_of(&model, 0, 1)->uv[0], 0.5, 0);
    assert_near(corner_of(&model, 0, 1)->uv[1], 0, 0);
    model_free(&model);
}

static void a_bump_map_is_heights_if_grey_and_normals_if_not(void **state)
{
    (void)state;
    static const uint8_t grey_tga[] = {0, 0, 3, [12] = 2, 0, 1, 0, 8, 0, 30, 220};
    write_bytes("grey.tga", grey_tga, sizeof grey_tga);
    save("colored.png", two_pixel_png());
    write_text("relief.mtl", "newmtl a\nmap_Bump -s 2 2 -bm 0.5 grey.tga\n"
                             "newmtl b\nbump colored.png\ndisp grey.tga\nnewmtl c\n");
    Model model =
        load_source("relief.obj", "mtllib relief.mtl\n" CORNERS "vt 0 0\nusemtl a\nf 1/1 2/1 3/1\n"
                                  "usemtl b\nf 1/1 2/1 3/1\nusemtl c\nf 1 2 3\n");
    assert_int_equal(look_of(&model, 0)->normal_image, NO_IMAGE);
    assert_int_equal(model.images[look_of(&model, 0)->height_image].rgba[4], 220);
    assert_near(look_of(&model, 0)->height_m, 0.0025, 1e-9);
    assert_two_pixels(&model, look_of(&model, 1)->normal_image);
    assert_near(look_of(&model, 1)->height_m, 0.005, 1e-9);
    assert_int_equal(look_of(&model, 2)->height_image, NO_IMAGE);
    model_free(&model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mtl_gives_each_face_its_look),
        cmocka_unit_test(libraries_may_be_several_or_renamed),
        cmocka_unit_test(textures_are_found_however_they_are_named),
        cmocka_unit_test(what_is_missing_or_damaged_is_a_note),
        cmocka_unit_test(a_bump_map_is_heights_if_grey_and_normals_if_not),
        cmocka_unit_test(ply_gives_its_mean_colour),
        cmocka_unit_test(ply_takes_a_texture_as_meshlab_writes_it),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
