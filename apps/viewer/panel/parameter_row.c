/* One row of the parameter table as a control. */
#include "apps/viewer/state.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { CONTROL_WIDTH = 140, MARK_WIDTH = 11 };

typedef struct Row {
    Viewer *viewer;
    const ombro_parameter *parameter;
    const char *key;
    Value value;
} Row;

static bool is_type(const Row *row, const char *type)
{
    return strcmp(row->parameter->type, type) == 0;
}

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

/* The table spells units in ASCII, and keys end with them in small letters. */
static const struct Unit {
    const char *written, *shown, *in_key;
} units[] = {{"degC", "°C", "c"}, {"deg", "°", "deg"},         {"uL", "µL", "ul"},
             {"um", "µm", "um"},  {"cd/m2", "cd/m²", "cd_m2"}, {"1/m", "1/m", "per_m"}};

static const struct Unit *find_unit(const char *written)
{
    for (size_t i = 0; i < sizeof units / sizeof *units; i++)
        if (strcmp(units[i].written, written) == 0)
            return &units[i];
    return NULL;
}

static const char *unit_of(const Row *row)
{
    const struct Unit *unit = find_unit(row->parameter->unit);
    return unit ? unit->shown : row->parameter->unit;
}

/* "min diameter" for rain.min_diameter_mm. */
static Line label_of(const ombro_parameter *parameter)
{
    const struct Unit *unit = find_unit(parameter->unit);
    Line ending = line_of("_%s", unit ? unit->in_key : parameter->unit),
         label = line_of("%s", strrchr(parameter->key, '.') + 1);
    for (char *letter = ending.text; *letter; letter++)
        *letter = (char)(*letter == '/' ? '_' : tolower(*letter));
    if (ends_with(label.text, ending.text))
        label.text[strlen(label.text) - strlen(ending.text)] = '\0';
    return spaced(label.text);
}

static void explain_row(const Row *row)
{
    if (!ui_wants_tip())
        return;
    const ombro_parameter *about = row->parameter;
    const bool has_range = about->minimum < about->maximum && !is_type(row, "boolean");
    const Line range =
        line_of("\nFrom %.16g to %.16g %s", about->minimum, about->maximum, unit_of(row));
    const char *effect = is_live_now(row->viewer, row->key)  ? "Changes at once."
                         : is_waiting(row->viewer, row->key) ? "Changed; waits for a restart."
                                                             : "Takes effect at a restart.";
    const Line facts =
        line_of("Default: %s%s\n%s", about->default_value[0] ? about->default_value : "none",
                has_range ? range.text : "", effect);
    ui_tip(row->key, about->help, facts.text);
}

static void lay_out_label(const Row *row, float width)
{
    const Line label = label_of(row->parameter);
    Box box = ui_grip(line_of("%s.label", row->key).text, width, ui_room().height, label.text).box;
    explain_row(row);
    const bool waits = is_waiting(row->viewer, row->key);
    if (!is_live_now(row->viewer, row->key))
        paint_restart_mark(box, waits);
    box.x += ui_px(MARK_WIDTH);
    box.width -= ui_px(MARK_WIDTH);
    if (row->value.count > 1)
        ui_label((Box){box.x + ui_label_width(false, label.text) + ui_px(6), box.y + ui_px(1),
                       box.width, box.height},
                 0, FAINT_INK, true, unit_of(row));
    ui_label(box, 0, waits ? WARNING : INK, ui_label_width(false, label.text) > box.width,
             label.text);
}

void paint_restart_mark(Box row, bool is_filled)
{
    ui_circle((Point){row.x + ui_px(4), row.y + row.height / 2}, 2.5f * ui_px(1),
              is_filled ? WARNING : FAINT_INK, is_filled ? 0 : ui_px(1));
}

static Range range_of(const Row *row)
{
    const ombro_parameter *about = row->parameter;
    /* Angles may be given past a turn, but are not slid that far. */
    const double reach = strcmp(about->unit, "deg") == 0 ? 180 : INFINITY;
    return (Range){fmax(about->minimum, -reach), fmin(about->maximum, reach),
                   is_type(row, "integer"), strncmp(about->unit, "deg", 3) == 0};
}

static const char *absent_text(const Row *row)
{
    return strcmp(row->parameter->default_value, "auto") == 0 ? "auto" : "not set";
}

/* A whole value, which may be typed empty to have its default. */
static void lay_out_box(const Row *row, float width)
{
    const Range range = range_of(row);
    const bool has_value = row->value.text[0];
    const char *typed =
        value_box(&row->viewer->panel.editing, row->key, width,
                  has_value ? row->value.text : absent_text(row), has_value ? unit_of(row) : NULL,
                  row->value.count == 1 ? &range : NULL);
    explain_row(row);
    if (typed)
        edit(row->viewer, row->key, typed[0] ? typed : "null");
}

static bool is_color(const Row *row)
{
    return row->value.count == 3 && strstr(row->parameter->help, "green and blue");
}

static void lay_out_components(const Row *row, float width)
{
    static const char *const axes[] = {"x", "y", "z"}, *const channels[] = {"r", "g", "b"};
    const Range range = range_of(row);
    const int count = row->value.count;
    const float each = floorf((width - (float)(count - 1) * ui_spacing()) / (float)count);
    Line parts[3];
    for (int i = 0; i < count; i++)
        parts[i] = line_of("%s", vector_text(&row->value.numbers[i], 1).text);
    for (int i = 0; i < count; i++) {
        if (i > 0)
            ui_beside();
        const char *caption = count == 2 ? "" : is_color(row) ? channels[i] : axes[i];
        const char *typed =
            value_box(&row->viewer->panel.editing, line_of("%s[%d]", row->key, i).text,
                      i + 1 < count ? each : width - (float)i * (each + ui_spacing()),
                      parts[i].text, caption, &range);
        explain_row(row);
        if (!typed)
            continue;
        parts[i] = line_of("%.100s", typed);
        edit(row->viewer, row->key,
             line_of("[%s, %s%s%s]", parts[0].text, parts[1].text, count > 2 ? ", " : "",
                     count > 2 ? parts[2].text : "")
                 .text);
    }
}

/* The picker works in sRGB, and parameters are linear. */
static void lay_out_swatch(const Row *row)
{
    float srgb[3];
    double linear[3];
    for (int i = 0; i < 3; i++) {
        const double light = row->value.numbers[i];
        srgb[i] = (float)(light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055);
    }
    if (!ui_color(line_of("%s.swatch", row->key).text, srgb))
        return;
    for (int i = 0; i < 3; i++)
        linear[i] = srgb[i] <= 0.04045 ? srgb[i] / 12.92 : pow((srgb[i] + 0.055) / 1.055, 2.4);
    edit(row->viewer, row->key,
         line_of("[%.4g, %.4g, %.4g]", linear[0], linear[1], linear[2]).text);
}

/* A boolean that may be absent has three states. */
static void lay_out_choice(const Row *row, float width)
{
    Choices choices = {.names = {"false", "true"}, .count = 2};
    const char *shown = row->value.text[0] ? row->value.text : absent_text(row);
    if (is_type(row, "choice"))
        list_choices(row->parameter, &choices);
    else if (row->value.text[0])
        shown = choices.names[row->value.numbers[0] != 0];
    const int chosen = ui_choice(row->key, width, "", shown, choices.names, choices.count);
    explain_row(row);
    if (chosen >= 0)
        edit(row->viewer, row->key, choices.names[chosen]);
}

static void lay_out_switch(const Row *row, float width)
{
    bool is_on = row->value.numbers[0] != 0;
    if (ui_checkbox(row->key, &is_on))
        edit(row->viewer, row->key, is_on ? "true" : "false");
    explain_row(row);
    ui_beside();
    ui_space(width - ui_room().height - ui_spacing());
}

static void lay_out_reset(const Row *row)
{
    const char *usual = row->parameter->default_value;
    ui_beside();
    if (is_default(row->viewer, row->key))
        ui_space(ui_room().height);
    else if (icon_button(line_of("%s.reset", row->key).text, ICON_RESET, 0,
                         line_of("Back to the default: %s", usual[0] ? usual : "none").text))
        edit(row->viewer, row->key, "null");
}

void parameter_row(Viewer *viewer, const ombro_parameter *parameter, const char *key)
{
    const Row row = {viewer, parameter, key, value_of(viewer, key)};
    const Box room = ui_room();
    const float width = room.width - room.height - ui_spacing();
    if (row.value.count > 1 && row.value.text[0]) {
        const bool has_swatch = is_color(&row) && parameter->maximum == 1;
        lay_out_label(&row, has_swatch ? width - room.height - ui_spacing() : width);
        if (has_swatch) {
            ui_beside();
            lay_out_swatch(&row);
        }
        lay_out_reset(&row);
        ui_indent(ui_px(MARK_WIDTH));
        lay_out_components(&row, width - ui_px(MARK_WIDTH));
        ui_indent(-ui_px(MARK_WIDTH));
        return;
    }
    const float control = ui_px(CONTROL_WIDTH);
    lay_out_label(&row, width - control - ui_spacing());
    ui_beside();
    if (is_type(&row, "boolean") && parameter->default_value[0])
        lay_out_switch(&row, control);
    else if (is_type(&row, "choice") || is_type(&row, "boolean"))
        lay_out_choice(&row, control);
    else
        lay_out_box(&row, control);
    lay_out_reset(&row);
}
