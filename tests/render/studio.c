#include "tests/render/studio.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

static ombro_world *world_from(const char *text)
{
    static const char *const sections[] = {
        "rain: {rate_mm_h: 0}\n",
        "domain: {min_m: [-30, -30, -30], max_m: [30, 30, 30]}\n",
        "sim: {max_particles: 100000}\n",
        "ground: {water: false}\n",
        "sky: {luminance_cd_m2: [0, 0, 0], horizon_cd_m2: [0, 0, 0], ground_albedo: 0}\n",
        "render: {ev100: 10, glare: 0}\n",
        "lights: [{name: sun, type: sun, illuminance_lx: 0}]\n",
    };
    char *whole = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&whole, &size);
    fprintf(out, "%s\n", text);
    for (size_t i = 0; i < sizeof sections / sizeof *sections; i++)
        if (!memmem(text, strlen(text), sections[i], strcspn(sections[i], " ")))
            fputs(sections[i], out);
    fclose(out);
    const ombro_world_options options = {sizeof options, OMBRO_BACKEND_CPU, 0, 1, NULL};
    ombro_scene *scene = NULL;
    ombro_world *world = NULL;
    assert_ok(ombro_scene_parse(whole, &scene, &error));
    assert_ok(ombro_world_create(scene, &options, &world, &error));
    ombro_scene_destroy(scene);
    free(whole);
    return world;
}

Studio *studio_for_world(ombro_world *world, uint32_t renderer_flags)
{
    Studio *studio = calloc(1, sizeof *studio);
    assert_non_null(studio);
    studio->world = world;
    if (ombro_scene_get_text(ombro_world_scene(world), "render.quality", &(const char *){0},
                             NULL) != OMBRO_OK)
        studio_set(studio, "render.quality", "plain");
    const ombro_renderer_options options = {sizeof options, renderer_flags | OMBRO_RENDER_DEBUG};
    assert_ok(ombro_renderer_create(world, &options, &studio->renderer, &error));
    studio->view = (ombro_view){
        .size = sizeof(ombro_view), .width = WIDTH, .height = HEIGHT, .look_at_m = {0, 0, -5}};
    studio_zoom(studio, FOCAL_PX);
    return studio;
}

Studio *studio_open(const char *scene)
{
    return studio_for_world(world_from(scene), 0);
}

Studio *studio_openf(const char *format, ...)
{
    char *scene = NULL;
    va_list arguments;
    va_start(arguments, format);
    assert_true(vasprintf(&scene, format, arguments) >= 0);
    va_end(arguments);
    Studio *studio = studio_open(scene);
    free(scene);
    return studio;
}

void studio_close(Studio *studio)
{
    const char *note = NULL;
    int complaints = 0;
    for (size_t i = 0; (note = ombro_renderer_note(studio->renderer, i)); i++)
        if (strstr(note, "OpenGL: ")) {
            print_error("%s\n", note);
            complaints++;
        }
    assert_int_equal(complaints, 0);
    ombro_renderer_destroy(studio->renderer);
    ombro_world_destroy(studio->world);
    free(studio);
}

void studio_set(Studio *studio, const char *key, const char *format, ...)
{
    char value[256];
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): misses va_start after a first file. */
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    assert_ok(ombro_world_set(studio->world, key, value, &error));
}

void studio_add_drop(Studio *studio, const double position_m[3], const double velocity_m_s[3],
                     double diameter_m)
{
    assert_ok(ombro_world_add_drops(studio->world, 1, position_m, velocity_m_s, &diameter_m, NULL,
                                    &error));
}

void studio_add_cap(Studio *studio, const char *name, uint32_t side, double x_m, double y_m,
                    double radius_m, double angle_deg)
{
    const double t = tan(angle_deg * M_PI / 360);
    const double volume_m3 = M_PI * t * (3 + t * t) / 6 * pow(radius_m, 3);
    uint32_t pane = 0;
    while (ombro_world_pane_name(studio->world, pane) &&
           strcmp(ombro_world_pane_name(studio->world, pane), name) != 0)
        pane++;
    assert_ok(ombro_world_add_glass_drops(
        studio->world, GLASS_DROPS(pane, side, 1, (double[]){x_m, y_m}, &volume_m3, &radius_m),
        NULL, &error));
}

void studio_zoom(Studio *studio, double focal_px)
{
    studio->view.fov_y_deg = 2 * atan(0.5 * HEIGHT / focal_px) * 180 / M_PI;
}

void studio_step(Studio *studio, int count)
{
    for (int i = 0; i < count; i++)
        assert_ok(ombro_world_step(studio->world, &error));
}

void studio_shoot(Studio *studio)
{
    ombro_renderer *renderer = studio->renderer;
    assert_ok(ombro_renderer_draw(renderer, &studio->view, &error));
    assert_ok(ombro_renderer_read(renderer, "color", studio->color, sizeof studio->color, &error));
    assert_ok(ombro_renderer_read(renderer, "luminance", studio->luminance,
                                  sizeof studio->luminance, &error));
    assert_ok(ombro_renderer_read(renderer, "depth", studio->depth, sizeof studio->depth, &error));
    assert_ok(ombro_renderer_read(renderer, "rain_opacity", studio->opacity, sizeof studio->opacity,
                                  &error));
    assert_ok(
        ombro_renderer_read(renderer, "glass_water", studio->water, sizeof studio->water, &error));
    assert_ok(
        ombro_renderer_read(renderer, "wetness", studio->wetness, sizeof studio->wetness, &error));
    assert_ok(ombro_renderer_read(renderer, "water_depth", studio->water_depth,
                                  sizeof studio->water_depth, &error));
}

double studio_middle(Studio *studio)
{
    studio_shoot(studio);
    return studio->luminance[MID_Y][MID_X][1];
}

double studio_mean(const Studio *studio, int left, int top, int width, int height)
{
    double sum = 0;
    for (int i = 0; i < width * height; i++)
        sum += studio->luminance[top + i / width][left + i % width][1];
    return sum / (width * height);
}

double studio_count(const Studio *studio, const char *key)
{
    char *report = NULL, quoted[64];
    snprintf(quoted, sizeof quoted, "\"%s\": ", key);
    assert_ok(ombro_renderer_report(studio->renderer, &report, &error));
    const char *found = report ? strstr(report, quoted) : NULL;
    const double count = found ? strtod(found + strlen(quoted), NULL) : NAN;
    ombro_free(report);
    return count;
}

bool studio_is_software(const Studio *studio)
{
    char *report = NULL;
    assert_ok(ombro_renderer_report(studio->renderer, &report, &error));
    const bool is_software = report && strstr(report, "\"software\": true");
    ombro_free(report);
    return is_software;
}

void studio_look(Studio *studio, const double position_m[3], const double look_at_m[3])
{
    memcpy(studio->view.position_m, position_m, sizeof(double[3]));
    memcpy(studio->view.look_at_m, look_at_m, sizeof(double[3]));
}

static char scratch[] = "/tmp/ombro-studio-XXXXXX";

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static void remove_scratch(void)
{
    nftw(scratch, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name)
{
    static char path[256];
    if (!path[0]) {
        assert_non_null(mkdtemp(scratch));
        atexit(remove_scratch);
    }
    snprintf(path, sizeof path, "%s/%s", scratch, name);
    return path;
}

static double sum_of(const float layer[HEIGHT][WIDTH])
{
    double sum = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            sum += layer[y][x];
    return sum;
}

double studio_covered_area(const Studio *studio)
{
    return sum_of(studio->opacity);
}

double studio_wet_area(const Studio *studio)
{
    return sum_of(studio->water);
}

double studio_total_luminance(const Studio *studio, int channel)
{
    double sum = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            sum += studio->luminance[y][x][channel];
    return sum;
}

void pixel_ray(int x, int y, double ray[3])
{
    ray[0] = (x - MID_X) / FOCAL_PX;
    ray[1] = (MID_Y - y) / FOCAL_PX;
    ray[2] = -1;
}

void skip_unless_slow(void)
{
    if (!getenv("OMBRO_SLOW_TESTS"))
        skip();
}

bool can_draw(void)
{
    ombro_world *world = world_from("");
    ombro_renderer *renderer = NULL;
    ombro_error error;
    const bool is_unavailable =
        ombro_renderer_create(world, NULL, &renderer, &error) == OMBRO_UNAVAILABLE;
    if (is_unavailable)
        puts(error.message);
    ombro_renderer_destroy(renderer);
    ombro_world_destroy(world);
    return !is_unavailable;
}
