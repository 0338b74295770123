/* The labels of a set or of a photo, and how each is kept in a file. docs/sets.md has the
 * formats.
 */
#pragma once

#include "render/images/bitmap.h"

#include <ombro/render.h>

typedef enum Label {
    LABEL_RAINY,
    LABEL_NO_STREAKS,
    LABEL_DRY,
    LABEL_RAIN,
    LABEL_HAZE,
    LABEL_GLASS,
    LABEL_GLASS_DROP,
    LABEL_GLASS_COVER,
    LABEL_DEPTH,
    LABEL_OBJECT,
    LABEL_FLOW,
    LABEL_DROPS,
    LABEL_COUNT
} Label;

typedef enum Format { PNG, EXR, CSV, MP4, MKV, MOV, WEBM, FORMAT_COUNT } Format;

#define FORMAT_NAMES "png exr csv mp4 mkv mov webm"
#define USUAL_DEPTH_SCALE 256.0
#define MIN_DEPTH_SCALE 1e-3
#define MAX_DEPTH_SCALE 1e9

typedef struct Output {
    Label label;
    Format format;
} Output;

/* Without repeats. */
typedef struct Outputs {
    Output items[LABEL_COUNT * FORMAT_COUNT];
    int count;
    double depth_scale; /* of a PNG's values to a metre */
} Outputs;

/* Adds those of a list such as "rainy,depth.png" or "all". A label without an ending gets the
 * `preferred` format if it can have that, which may be FORMAT_COUNT. */
ombro_status outputs_parse(const char *list, Format preferred, bool is_of_photo, Outputs *outputs,
                           ombro_error *error);

const char *label_name(Label label);
const char *format_name(Format format);

static inline bool is_video(Format format)
{
    return format >= MP4;
}

/* The OMBRO_VIEW_... flags that its picture needs. */
uint32_t label_flags(Label label);

/* Of a label that is an image: its layer's name, and a bitmap without samples that would hold it.
 */
const char *layer_of(Output output, int width, int height, Bitmap *bitmap);

/* It may overwrite the layer. A video's frame is a PNG. */
ombro_status save_layer(Output output, double depth_scale, Bitmap *layer, const char *path,
                        uint32_t flags, ombro_error *error);

/* drop_table.c: the last picture's visible drops, and then those as CSV. `columns` is for free().
 */
typedef struct DropTable {
    char *columns;
    size_t count;
} DropTable;

ombro_status read_drop_table(ombro_renderer *renderer, DropTable *table, ombro_error *error);
ombro_status save_drop_table(const DropTable *table, const char *path, uint32_t flags,
                             ombro_error *error);
