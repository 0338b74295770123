#include "apps/vision/labels.h"

#include "sim/base/text.h"

#include <math.h>
#include <string.h>

enum {
    IMAGES = 1 << PNG | 1 << EXR,
    PICTURES = IMAGES | 1 << MP4 | 1 << MKV | 1 << MOV | 1 << WEBM,
    OF_SETS = 1,
    OF_PHOTOS = 2,
    OF_BOTH = 3
};

static const struct {
    const char *name;
    unsigned uses, formats;
    Format usual;
    uint32_t flags;
    const char *layer;
    int channels;
    SampleType type;
} LABELS[LABEL_COUNT] = {
    {"rainy", OF_SETS, PICTURES, PNG, 0, "luminance", 3, SAMPLE_FLOAT32},
    {"no_streaks", OF_SETS, PICTURES, PNG, OMBRO_VIEW_LAYERS, "no_streaks", 3, SAMPLE_FLOAT32},
    {"dry", OF_SETS, PICTURES, PNG, 0, "luminance", 3, SAMPLE_FLOAT32},
    {"rain", OF_BOTH, 1 << EXR, EXR, OMBRO_VIEW_LAYERS, "rain", 4, SAMPLE_FLOAT32},
    {"haze", OF_BOTH, 1 << EXR, EXR, OMBRO_VIEW_LAYERS, "haze", 4, SAMPLE_FLOAT32},
    {"glass", OF_PHOTOS, 1 << EXR, EXR, 0, "glass", 4, SAMPLE_FLOAT32},
    {"glass_drop", OF_BOTH, IMAGES, PNG, 0, "glass_drop", 1, SAMPLE_UINT32},
    {"glass_cover", OF_SETS, IMAGES, PNG, OMBRO_VIEW_LAYERS, "glass_cover", 1, SAMPLE_FLOAT32},
    {"depth", OF_BOTH, IMAGES, EXR, 0, "depth", 1, SAMPLE_FLOAT32},
    {"object", OF_SETS, IMAGES, PNG, 0, "object", 1, SAMPLE_UINT32},
    {"flow", OF_SETS, IMAGES, EXR, 0, NULL, 2, SAMPLE_FLOAT32},
    {"drops", OF_SETS, 1 << CSV, CSV, OMBRO_VIEW_DROPS, NULL, 0, SAMPLE_FLOAT32}};

const char *label_name(Label label)
{
    return LABELS[label].name;
}

const char *format_name(Format format)
{
    static const char *const names[FORMAT_COUNT] = {"png", "exr", "csv", "mp4",
                                                    "mkv", "mov", "webm"};
    return names[format];
}

uint32_t label_flags(Label label)
{
    return LABELS[label].flags;
}

static ombro_status add_output(Outputs *outputs, Label label, const char *ending, Format preferred,
                               ombro_error *error)
{
    Format format = LABELS[label].formats >> preferred & 1 ? preferred : LABELS[label].usual;
    char known[200] = "";
    bool is_known = !ending;
    for (Format other = PNG; ending && other < FORMAT_COUNT; other++) {
        if (!(LABELS[label].formats >> other & 1))
            continue;
        text_add_item(known, sizeof known, "%s", format_name(other));
        is_known |= text_equal_any_case(ending, format_name(other));
        format = text_equal_any_case(ending, format_name(other)) ? other : format;
    }
    if (!is_known)
        return FAIL(error, OMBRO_BAD_INPUT, "the label %s cannot be '%s'; choose from: %s",
                    LABELS[label].name, ending, known);
    for (int i = 0; i < outputs->count; i++)
        if (outputs->items[i].label == label && outputs->items[i].format == format)
            return OMBRO_OK;
    outputs->items[outputs->count++] = (Output){label, format};
    return OMBRO_OK;
}

ombro_status outputs_parse(const char *list, Format preferred, bool is_of_photo, Outputs *outputs,
                           ombro_error *error)
{
    do {
        char word[64], known[200] = "";
        list += strspn(list, ", ");
        const size_t length = strcspn(list, ", ");
        text_print(word, sizeof word, "%.*s", (int)length, list);
        list += length + strspn(list + length, ", ");
        char *dot = strchr(word, '.');
        const bool is_all = strcmp(word, "all") == 0;
        bool is_known = is_all;
        if (dot)
            *dot = '\0';
        for (Label label = LABEL_RAINY; label < LABEL_COUNT; label++) {
            if (!(LABELS[label].uses & (is_of_photo ? OF_PHOTOS : OF_SETS)))
                continue;
            text_add_item(known, sizeof known, "%s", LABELS[label].name);
            if (!is_all && !text_is_among(word, LABELS[label].name))
                continue;
            is_known = true;
            TRY(add_output(outputs, label, dot ? dot + 1 : NULL, preferred, error));
        }
        if (!is_known)
            return FAIL(error, OMBRO_BAD_INPUT, "there is no label '%s'; give all, or some of: %s",
                        word, known);
    } while (*list);
    return OMBRO_OK;
}

static bool is_toned(Output output)
{
    return LABELS[output.label].formats == PICTURES && output.format != EXR;
}

const char *layer_of(Output output, int width, int height, Bitmap *bitmap)
{
    *bitmap =
        (Bitmap){width, height, LABELS[output.label].channels, LABELS[output.label].type, NULL};
    if (!is_toned(output))
        return LABELS[output.label].layer;
    *bitmap = (Bitmap){width, height, 4, SAMPLE_UINT8, NULL};
    return output.label == LABEL_NO_STREAKS ? "no_streaks_color" : "color";
}

/* Zero for what a PNG cannot hold. */
static uint16_t level_of(double value)
{
    return value >= 0.5 && value < UINT16_MAX + 0.5 ? (uint16_t)lround(value) : 0;
}

/* In place: no pixel grows. Flow is KITTI's, in 64ths of a pixel, with 1 in blue where it holds. */
static void quantise(Label label, double depth_scale, Bitmap *layer)
{
    const size_t pixel_bytes = (size_t)layer->channels * sizeof(float),
                 count = (size_t)layer->width * (size_t)layer->height;
    const bool is_color = label == LABEL_GLASS_DROP;
    layer->channels = is_color || label == LABEL_FLOW ? 3 : 1;
    layer->type = is_color ? SAMPLE_UINT8 : SAMPLE_UINT16;
    const size_t stored_bytes = bitmap_bytes(layer) / count;
    char *bytes = layer->samples;
    for (size_t i = 0; i < count; i++) {
        float values[2] = {0};
        uint32_t id;
        memcpy(values, bytes + i * pixel_bytes, pixel_bytes);
        memcpy(&id, values, sizeof id);
        const uint8_t color[3] = {(uint8_t)id, (uint8_t)(id >> 8), (uint8_t)(id >> 16)};
        uint16_t levels[3] = {(uint16_t)id, 0, 0};
        if (label == LABEL_FLOW) {
            for (int axis = 0; axis < 2; axis++)
                levels[axis] = level_of(64.0 * values[axis] + 32768);
            levels[2] = levels[0] && levels[1];
        } else if (label == LABEL_DEPTH || label == LABEL_GLASS_COVER) {
            levels[0] = level_of(values[0] * (label == LABEL_DEPTH ? depth_scale : UINT16_MAX));
        }
        memcpy(bytes + i * stored_bytes, is_color ? (const void *)color : levels, stored_bytes);
    }
}

ombro_status save_layer(Output output, double depth_scale, Bitmap *layer, const char *path,
                        uint32_t flags, ombro_error *error)
{
    /* OpenCV reads no other channels than Y, R, G, B and A, and gives zeros for a Z. */
    if (output.format == EXR)
        return bitmap_save_exr(layer, output.label == LABEL_FLOW ? "R G" : NULL, path, flags,
                               error);
    if (is_toned(output))
        bitmap_keep_channels(layer, 3);
    else
        quantise(output.label, depth_scale, layer);
    return bitmap_save_png(layer, path, flags, error);
}
