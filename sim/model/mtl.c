#include "sim/model/mtl.h"

#include "sim/base/text.h"
#include "sim/model/companions.h"
#include "sim/model/names.h"
#include "sim/model/number.h"
#include "sim/model/words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* MTL gives a height map no unit. Suggested, as the depth of joints and cracks. */
#define USUAL_RELIEF_M 0.005
#define MOST_RELIEF_SCALE 20.0

typedef struct Material {
    Look *look; /* NULL for a material that no face uses */
    bool has_roughness, has_emission, has_alpha_map, has_dissolve;
    double dissolve, transparency, illumination; /* d, Tr and illum */
    float filter[3];                             /* Tf */
} Material;

/* One number stands for all three. Leaves `color` alone for the spectral forms. */
static void read_color(Words *words, float scale, double most, float color[3])
{
    double value = 0;
    for (int i = 0; i < 3; i++) {
        const char *word = words_next(words);
        if ((word || i == 0) && !word_to_number(word, &value))
            return;
        color[i] = scale * (float)most * clamp_fraction(value / most);
    }
}

/* Skips options such as "-s 2 2 1", but for the number after "-bm", which goes to `scale`. What is
 * left is a name that may have spaces. */
static const char *scaled_texture_name(Words *words, double *scale)
{
    char *name = words_rest(words);
    while (*name == '-' && name[strcspn(name, " \t")]) {
        if (strncmp(name, "-bm", 3) == 0)
            *scale = text_to_number(name + 3, NULL);
        for (int skipped = 0;; skipped++) {
            char *end = name + strcspn(name, " \t");
            if (!*end || (skipped >= 2 && name + strspn(name, "0123456789.,+-eE") != end))
                break;
            name = end + strspn(end, " \t");
        }
    }
    const size_t length = strlen(name);
    if (length >= 2 && name[0] == '"' && name[length - 1] == '"') {
        name[length - 1] = '\0';
        name++;
    }
    return name;
}

static const char *texture_name(Words *words)
{
    double scale;
    return scaled_texture_name(words, &scale);
}

/* JPEG leaves a grey picture a little coloured. A normal map is far bluer than it is red. */
static bool is_grey(const Image *image)
{
    const size_t count = (size_t)image->width * (size_t)image->height;
    int64_t excess = 0;
    for (size_t i = 0; i < count; i++)
        excess += abs(image->rgba[4 * i + 2] - image->rgba[4 * i]);
    return excess < 32 * (int64_t)count;
}

/* Exporters also write normal maps as bump maps. `disp` and `norm` overrule those. */
static ombro_status read_relief(Reader *reader, const char *path, Words *words, bool is_bump,
                                Look *look)
{
    double scale = 1;
    int index;
    TRY(image_from_file(reader, path, scaled_texture_name(words, &scale), &index));
    if (index == NO_IMAGE)
        return OMBRO_OK;
    if (is_bump && !is_grey((const Image *)reader->images.items + index)) {
        look->normal_image = look->normal_image == NO_IMAGE ? index : look->normal_image;
    } else if (scale > 0 && (!is_bump || look->height_image == NO_IMAGE)) {
        look->height_image = index;
        look->height_m = (float)(USUAL_RELIEF_M * fmin(scale, MOST_RELIEF_SCALE));
    }
    return OMBRO_OK;
}

static void read_number(const char *key, double value, Material *material)
{
    Look *look = material->look;
    if (text_equal_any_case(key, "Pm")) {
        look->metallic = clamp_fraction(value);
    } else if (text_equal_any_case(key, "Pr")) {
        look->roughness = clamp_fraction(value);
        material->has_roughness = true;
    } else if (text_equal_any_case(key, "d")) {
        material->dissolve = value;
        material->has_dissolve = true;
    } else if (text_equal_any_case(key, "Tr")) {
        material->transparency = value;
    } else if (text_equal_any_case(key, "illum")) {
        material->illumination = value;
    } else if (text_equal_any_case(key, "Ns") && !material->has_roughness && value >= 0) {
        /* A Phong exponent is 2 / alpha^2 - 2 (Walter et al. 2007), and alpha is roughness^2. */
        look->roughness = clamp_fraction(sqrt(sqrt(2 / (value + 2))));
    }
}

static ombro_status read_statement(Reader *reader, const char *path, const char *key, Words *words,
                                   Material *material)
{
    Look *look = material->look;
    double value = 0;
    if (text_equal_any_case(key, "map_Kd"))
        return image_from_file(reader, path, texture_name(words), &look->base_color_image);
    if (text_equal_any_case(key, "map_Ke"))
        return image_from_file(reader, path, texture_name(words), &look->emissive_image);
    if (text_equal_any_case(key, "norm"))
        return image_from_file(reader, path, texture_name(words), &look->normal_image);
    if (text_equal_any_case(key, "bump") || text_equal_any_case(key, "map_bump"))
        return read_relief(reader, path, words, true, look);
    if (text_equal_any_case(key, "disp") || text_equal_any_case(key, "map_disp"))
        return read_relief(reader, path, words, false, look);
    if (text_equal_any_case(key, "map_d")) {
        material->has_alpha_map = true;
    } else if (text_equal_any_case(key, "Kd")) {
        read_color(words, 1, 1, look->base_color);
    } else if (text_equal_any_case(key, "Ke")) {
        read_color(words, EMISSIVE_UNIT_CD_M2, 1e6, look->emissive_cd_m2);
        material->has_emission = true;
    } else if (text_equal_any_case(key, "Tf")) {
        read_color(words, 1, 1, material->filter);
    } else {
        const char *word = words_next(words);
        if (word_to_number(word && strcmp(word, "-halo") == 0 ? words_next(words) : word, &value))
            read_number(key, value, material);
    }
    return OMBRO_OK;
}

/* Some exporters write opaque materials with Tr 1 or d 0, and some with illum 4, which stands for
 * glass only beside a Tf that is not white. */
static bool is_clear(const Material *material)
{
    if (material->look->base_color_image != NO_IMAGE || material->has_alpha_map)
        return false;
    const double opacity = material->has_dissolve ? material->dissolve : 1 - material->transparency;
    if (opacity > 0 && opacity < 1)
        return opacity <= MAX_GLASS_OPACITY + 1e-6;
    const double model = material->illumination,
                 filter = (material->filter[0] + material->filter[1] + material->filter[2]) / 3;
    return model == 6 || model == 7 || model == 9 ||
           (model == 4 && filter > 0 && filter <= MAX_GLASS_OPACITY + 1e-6);
}

/* Exporters write the colour beside a texture as a stand-in for it, often black, not as a tint. */
static void finish_material(const Material *material)
{
    Look *look = material->look;
    for (int i = 0; look && i < 3; i++) {
        if (look->base_color_image != NO_IMAGE)
            look->base_color[i] = 1;
        if (look->emissive_image != NO_IMAGE && !material->has_emission)
            look->emissive_cd_m2[i] = EMISSIVE_UNIT_CD_M2;
    }
    if (look && material->has_alpha_map)
        look->alpha_cutoff = 0.5f;
    if (look)
        look->is_glass = judge_glass(look, is_clear(material));
}

static ombro_status read_materials(Reader *reader, const char *path, Words *words,
                                   json_t *look_by_name)
{
    Material material = {0};
    while (words_next_line(words)) {
        const char *key = words_next(words);
        if (key && text_equal_any_case(key, "newmtl")) {
            finish_material(&material);
            const char *name = words_rest(words);
            const json_t *index = json_object_get(look_by_name, name);
            material = (Material){0};
            if (index)
                material.look = (Look *)reader->looks.items + json_integer_value(index);
            json_object_del(look_by_name, name);
        } else if (key && material.look) {
            TRY(read_statement(reader, path, key, words, &material));
        }
    }
    finish_material(&material);
    return OMBRO_OK;
}

/* Frees `path`. */
static ombro_status read_library(Reader *reader, char *path, json_t *look_by_name)
{
    ombro_error cause;
    const Reader library = {.path = path, .error = &cause};
    Bytes file;
    Words words;
    ombro_status status = OMBRO_OK;
    notes_add(&reader->parts, "%s", path);
    if (file_read(path, MAX_FILE_BYTES, &file, &cause) == OMBRO_OK &&
        words_begin(&library, &file, &words) == OMBRO_OK)
        status = read_materials(reader, path, &words, look_by_name);
    else
        notes_add(reader->notes, "%s: its materials are left out: %s", reader->path, cause.message);
    free(file.data);
    free(path);
    return status;
}

/* Renaming a model's files leaves the old name inside it. */
static char *find_namesake(const char *model_path)
{
    const char *slash = strrchr(model_path, '/'), *name = slash ? slash + 1 : model_path;
    char *namesake = text_new("%.*s.mtl", (int)(strlen(name) - strlen(".obj")), name);
    char *path = namesake ? companion_find(model_path, namesake) : NULL;
    free(namesake);
    return path;
}

ombro_status mtl_read(Reader *reader, const char *names, json_t *look_by_name)
{
    char *path = companion_find(reader->path, names);
    if (path)
        return read_library(reader, path, look_by_name);
    bool found = false;
    for (const char *rest = names; *rest; rest += strspn(rest, " \t\"")) {
        const size_t length = strcspn(rest, rest > names && rest[-1] == '"' ? "\"" : " \t\"");
        char name[1024];
        text_print(name, sizeof name, "%.*s", (int)length, rest);
        rest += length;
        path = companion_find(reader->path, name);
        found = found || path;
        if (path)
            TRY(read_library(reader, path, look_by_name));
    }
    path = found ? NULL : find_namesake(reader->path);
    if (path)
        return read_library(reader, path, look_by_name);
    if (!found) {
        notes_add(reader->notes, "%s: the material file '%s' is missing; copy it beside the model",
                  reader->path, names);
    }
    return OMBRO_OK;
}
