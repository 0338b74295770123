/* The page: the map from upwind and from downwind, a legend, and what it is of. */
#include "apps/catch/picture.h"

#include "apps/catch/canvas.h"
#include "apps/cli/cli.h"
#include "sim/base/text.h"

#include <math.h>
#include <stdlib.h>

enum {
    WIDTH = 1600,
    HEIGHT = 900,
    MARGIN = 40,
    PAPER = 0xffffff,
    INK = 0x1c1c22,
    FAINT_INK = 0x5a5a66
};

/* Viridis (van der Walt and Smith), which grey print and weak colour vision keep in order. */
static const uint32_t ramp[] = {0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c,
                                0x28ae80, 0x5ec962, 0xaddc30, 0xfde725};

typedef struct Page {
    Canvas canvas;
    Lettering *lettering;
    const json_t *report;
    double wind_m_s[3], speed_m_s;
    double *ratios, *areas_m2, *corners_m;
    int32_t *cells;
    uint32_t *colors;
    size_t cell_count, triangle_count;
    double most_ratio, tick;
} Page;

static uint32_t color_of(double share)
{
    const size_t last = COUNT_OF(ramp) - 1;
    const double place = fmin(fmax(share, 0), 1) * (double)last,
                 stop = fmin(floor(place), (double)last - 1);
    return mix_colors(ramp[(size_t)stop], ramp[(size_t)stop + 1], place - stop);
}

/* The largest of 1, 2 and 5 times a power of ten that is no more. */
static double round_down(double value)
{
    const double power = pow(10, floor(log10(value) + 1e-9));
    return power * (value >= 5 * power ? 5 : value >= 2 * power ? 2 : 1);
}

/* The legend holds all but a thousandth of the wet area, so that no sliver's noise stretches it. */
static void choose_range(Page *page)
{
    const double given = page->most_ratio;
    double wet_m2 = 0, above_m2 = INFINITY;
    for (size_t i = 0; i < page->cell_count; i++)
        wet_m2 += page->ratios[i] > 0 ? page->areas_m2[i] : 0;
    for (int step = 0; given == 0 && above_m2 > 1e-3 * wet_m2; step++) {
        page->most_ratio = 0.1 * pow(1.03, step);
        above_m2 = 0;
        for (size_t i = 0; i < page->cell_count; i++)
            above_m2 += page->ratios[i] > page->most_ratio ? page->areas_m2[i] : 0;
    }
    page->tick = round_down(page->most_ratio / 4);
    page->most_ratio = given > 0 ? given : page->tick * ceil(page->most_ratio / page->tick);
}

static void draw_legend(Page *page)
{
    const double left = WIDTH - 130, right = left + 30, top = 200, bottom = HEIGHT - 130;
    for (int row = 0; row < bottom - top; row++)
        canvas_fill_box(&page->canvas, (Point){left, top + row}, (Point){right, top + row + 1},
                        color_of(1 - (row + 0.5) / (bottom - top)));
    for (int i = 0; i * page->tick <= page->most_ratio * (1 + 1e-9); i++) {
        const double y = round(bottom - (bottom - top) * i * page->tick / page->most_ratio);
        canvas_draw_line(&page->canvas, (Point){right, y}, (Point){right + 7, y}, 1, INK);
        canvas_write(&page->canvas, page->lettering, (Pen){20, 0, INK}, (Point){right + 13, y + 7},
                     "%g", i * page->tick);
    }
    canvas_write(&page->canvas, page->lettering, (Pen){20, 0.5, INK}, (Point){right, top - 30},
                 "Catch ratio");
}

static void write_titles(Page *page)
{
    const json_t *report = page->report;
    const bool is_record = json_object_get(report, "depth_mm");
    char wind[80] = "Calm";
    if (page->speed_m_s > 0)
        text_print(
            wind, sizeof wind, "Wind of %.3g m/s from %.0f degrees", page->speed_m_s,
            fmod(round(atan2(-page->wind_m_s[0], page->wind_m_s[2]) * 180 / M_PI) + 360, 360));
    canvas_write(&page->canvas, page->lettering, (Pen){30, 0, INK}, (Point){MARGIN, 62},
                 "Wind-driven rain: %.70s", text_in(report, "case"));
    canvas_write(&page->canvas, page->lettering, (Pen){19, 0, FAINT_INK}, (Point){MARGIN, 98},
                 "%s%s. A ratio of 1 is the %.4g %s that open ground takes. Cells of %g m, with "
                 "errors of %.2g%%%s.",
                 wind, is_so(report, "has_field") ? ", in a wind field" : "",
                 number_in(report, is_record ? "depth_mm" : "rate_mm_h"), is_record ? "mm" : "mm/h",
                 number_in(report, "cell_m"), 100 * number_in(report, "cell_error"),
                 is_so(report, "is_done") ? "" : " (unfinished)");
}

static void draw_pointer(Page *page, const MapView *view, Point middle, const double direction[3],
                         double width, const char *label)
{
    const Point along = view_direction(view, direction);
    const double reach = 26 / hypot(along.x, along.y);
    canvas_draw_arrow(&page->canvas,
                      (Point){middle.x - reach * along.x, middle.y - reach * along.y},
                      (Point){middle.x + reach * along.x, middle.y + reach * along.y}, width, INK);
    canvas_write(&page->canvas, page->lettering, (Pen){18, 0, INK},
                 (Point){middle.x + 34, middle.y + 6}, "%s", label);
}

/* Under a view: the wind, north, and a scale that holds across the page. */
static void annotate(Page *page, const MapView *view, const char *title)
{
    const double y = HEIGHT - 55, length_m = round_down(110 / view->px_per_m),
                 right = view->high.x - 70;
    canvas_write(&page->canvas, page->lettering, (Pen){22, 0, INK}, (Point){view->low.x, 170}, "%s",
                 title);
    if (page->speed_m_s > 0)
        draw_pointer(page, view, (Point){view->low.x + 30, y}, page->wind_m_s, 4, "wind");
    draw_pointer(page, view, (Point){view->low.x + 170, y}, (double[]){0, 0, -1}, 1.5,
                 "north (-z)");
    canvas_draw_line(&page->canvas, (Point){right - length_m * view->px_per_m, y},
                     (Point){right, y}, 3, INK);
    canvas_write(&page->canvas, page->lettering, (Pen){18, 0, INK}, (Point){right + 10, y + 6},
                 "%g m", length_m);
}

/* From within 30 degrees of upwind, and between the axes, so that a box shows two walls. */
static double upwind_azimuth_rad(const Page *page)
{
    const double upwind =
                     page->speed_m_s > 0 ? atan2(-page->wind_m_s[2], -page->wind_m_s[0]) : M_PI,
                 wall = M_PI_2 * round(upwind / M_PI_2);
    return wall + (upwind - wall > 0.05 ? 1 : -1) * 0.55;
}

static ombro_status fetch(ombro_catch *map, const char *column, size_t row_bytes, void **values,
                          size_t *count, ombro_error *error)
{
    TRY(ombro_catch_read(map, column, NULL, 0, count, error));
    *values = malloc(*count * row_bytes);
    return *values ? ombro_catch_read(map, column, *values, *count * row_bytes, count, error)
                   : FAIL_MEMORY(error);
}

static ombro_status draw_page(ombro_catch *map, Page *page, ombro_error *error)
{
    TRY(fetch(map, "ratio", sizeof(double), (void **)&page->ratios, &page->cell_count, error));
    TRY(fetch(map, "area", sizeof(double), (void **)&page->areas_m2, &page->cell_count, error));
    TRY(fetch(map, "triangles.corners", sizeof(double[9]), (void **)&page->corners_m,
              &page->triangle_count, error));
    TRY(fetch(map, "triangles.cell", sizeof(int32_t), (void **)&page->cells, &page->triangle_count,
              error));
    TRY(canvas_create(WIDTH, HEIGHT, PAPER, &page->canvas, error));
    page->colors = malloc(page->triangle_count * sizeof *page->colors);
    page->lettering = lettering_create(text_in(page->report, "case"));
    if (!page->colors || !page->lettering)
        return FAIL_MEMORY(error);
    choose_range(page);
    for (size_t i = 0; i < page->triangle_count; i++)
        page->colors[i] = color_of(page->ratios[page->cells[i]] / page->most_ratio);
    const MapMesh mesh = {page->corners_m, page->colors, page->triangle_count};
    const double azimuth_rad = upwind_azimuth_rad(page), elevation_rad = 0.46;
    MapView views[] = {
        {azimuth_rad, elevation_rad, {MARGIN, 195}, {880, HEIGHT - 105}, 0},
        {azimuth_rad + M_PI, elevation_rad, {920, 195}, {WIDTH - 175, HEIGHT - 105}, 0}};
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        TRY(draw_view(&page->canvas, &mesh, &views[i], error));
        annotate(page, &views[i],
                 page->speed_m_s > 0 ? (i ? "From downwind" : "From upwind")
                 : i                 ? "From the east"
                                     : "From the west");
    }
    draw_legend(page);
    write_titles(page);
    return OMBRO_OK;
}

ombro_status save_map_picture(ombro_catch *map, const json_t *report, double most_ratio,
                              const char *path, uint32_t flags, ombro_error *error)
{
    Page page = {.report = report, .most_ratio = most_ratio};
    for (size_t axis = 0; axis < 3; axis += 2)
        page.wind_m_s[axis] =
            json_number_value(json_array_get(json_object_get(report, "wind_m_s"), axis));
    page.speed_m_s = hypot(page.wind_m_s[0], page.wind_m_s[2]);
    ombro_status status = draw_page(map, &page, error);
    status = status ? status : canvas_save(&page.canvas, path, flags, error);
    lettering_destroy(page.lettering);
    void *const used[] = {page.canvas.colors, page.ratios, page.areas_m2,
                          page.corners_m,     page.cells,  page.colors};
    for (size_t i = 0; i < COUNT_OF(used); i++)
        free(used[i]);
    return status;
}
