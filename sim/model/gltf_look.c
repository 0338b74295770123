/* glTF's materials and textures. */
#include "sim/model/gltf.h"

#include "kernels/physics/math.h"
#include "sim/base/text.h"
#include "sim/model/companions.h"
#include "sim/model/names.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BASE_COLOR, EMISSIVE, METALLIC_ROUGHNESS, NORMAL, SLOT_COUNT };

#define MAX_EMISSIVE_STRENGTH 1e9

static const json_t *specular_glossiness(const json_t *material)
{
    return gltf_extension(material, "KHR_materials_pbrSpecularGlossiness");
}

static const json_t *transmission_of(const json_t *material)
{
    return gltf_extension(material, "KHR_materials_transmission");
}

static const json_t *transmission_texture(const json_t *material)
{
    return json_object_get(transmission_of(material), "transmissionTexture");
}

static const json_t *texture_in(const json_t *material, int slot)
{
    const json_t *pbr = json_object_get(material, "pbrMetallicRoughness");
    if (slot == EMISSIVE || slot == NORMAL)
        return json_object_get(material, slot == EMISSIVE ? "emissiveTexture" : "normalTexture");
    if (specular_glossiness(material))
        return slot == BASE_COLOR ? json_object_get(specular_glossiness(material), "diffuseTexture")
                                  : NULL;
    return json_object_get(pbr,
                           slot == BASE_COLOR ? "baseColorTexture" : "metallicRoughnessTexture");
}

static UvMap uv_map_of(const json_t *texture)
{
    const json_t *transform = gltf_extension(texture, "KHR_texture_transform");
    double offset[2] = {0, 0}, scale[2] = {1, 1};
    gltf_numbers(transform, "offset", 2, offset);
    gltf_numbers(transform, "scale", 2, scale);
    /* Our own sine, since the map can decide which triangles are glass. */
    const SinCos turn =
        sincos_turns((float)remainder(gltf_number(transform, "rotation", 0) / (2 * M_PI), 1));
    const double c = turn.cos, s = turn.sin;
    const size_t set = gltf_size(json_object_get(texture, "texCoord"), 0);
    return (UvMap){
        gltf_size(json_object_get(transform, "texCoord"), set),
        {{c * scale[0], s * scale[1], offset[0]}, {-s * scale[0], c * scale[1], offset[1]}}};
}

static bool same_map(const UvMap *a, const UvMap *b)
{
    bool same = a->set == b->set;
    for (int i = 0; i < 6; i++)
        same = same && a->row[i / 3][i % 3] == b->row[i / 3][i % 3];
    return same;
}

static ombro_status load_embedded(Gltf *gltf, const json_t *image, const char *name, int *index)
{
    const char *uri = json_string_value(json_object_get(image, "uri"));
    Bytes decoded = {0};
    Span span = {0};
    size_t stride;
    ombro_status status =
        uri ? gltf_decode_data_uri(gltf, uri, &decoded)
            : gltf_view(gltf, json_object_get(image, "bufferView"), &span, &stride);
    if (uri)
        span = (Span){decoded.data, decoded.size};
    if (status == OMBRO_OK)
        status = image_from_memory(gltf->reader, name, span.data, span.size, index);
    free(decoded.data);
    return status;
}

static ombro_status load_texture(Gltf *gltf, const json_t *use, int *index)
{
    const json_t *texture, *image;
    TRY(gltf_item(gltf, "textures", json_object_get(use, "index"), &texture));
    const json_t *source = json_object_get(texture, "source");
    if (!source) {
        notes_add(gltf->reader->notes,
                  "%s: textures that are not PNG or JPEG (WebP, KTX2) are left out; export them "
                  "as PNG",
                  gltf->reader->path);
        return OMBRO_OK;
    }
    TRY(gltf_item(gltf, "images", source, &image));
    const char *uri = json_string_value(json_object_get(image, "uri"));
    if (uri && !text_starts_with(uri, "data:"))
        return image_from_file(gltf->reader, gltf->reader->path, uri, index);
    char name[40];
    text_print(name, sizeof name, "images[%zu]", gltf_size(source, 0));
    return load_embedded(gltf, image, name, index);
}

static ombro_status load_textures(Gltf *gltf, const json_t *material, const UvMap *map, Look *look)
{
    int *const images[SLOT_COUNT] = {&look->base_color_image, &look->emissive_image,
                                     &look->metallic_roughness_image, &look->normal_image};
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        const json_t *texture = texture_in(material, slot);
        const UvMap own = uv_map_of(texture);
        if (texture && same_map(&own, map))
            TRY(load_texture(gltf, texture, images[slot]));
        else if (texture)
            notes_add(gltf->reader->notes,
                      "%s: textures that are laid out unlike their material's first are left out",
                      gltf->reader->path);
    }
    /* Without their textures, the usual factors of 1 would make a lamp or a metal of everything. */
    if (texture_in(material, EMISSIVE) && look->emissive_image == NO_IMAGE)
        memset(look->emissive_cd_m2, 0, sizeof look->emissive_cd_m2);
    if (texture_in(material, METALLIC_ROUGHNESS) && look->metallic_roughness_image == NO_IMAGE)
        look->metallic = 0;
    return OMBRO_OK;
}

static float alpha_cutoff_of(const json_t *material, float alpha)
{
    const char *mode = json_string_value(json_object_get(material, "alphaMode"));
    if (mode && strcmp(mode, "MASK") == 0)
        return (float)fmin(fmax(gltf_number(material, "alphaCutoff", 0.5), 0), 2);
    /* Only the texture cuts: a pane that is evenly translucent stops rain, so it is drawn. */
    if (mode && strcmp(mode, "BLEND") == 0)
        return fmaxf(0.5f * alpha, 0.01f);
    return 0;
}

static Look factors_of(const json_t *material)
{
    const json_t *pbr = json_object_get(material, "pbrMetallicRoughness");
    const json_t *glossy = specular_glossiness(material);
    double color[4] = {1, 1, 1, 1}, emissive[3] = {0};
    gltf_numbers(glossy ? glossy : pbr, glossy ? "diffuseFactor" : "baseColorFactor", 4, color);
    gltf_numbers(material, "emissiveFactor", 3, emissive);
    const double strength = gltf_number(gltf_extension(material, "KHR_materials_emissive_strength"),
                                        "emissiveStrength", 1);

    Look look = look_default();
    for (int i = 0; i < 4; i++)
        look.base_color[i] = clamp_fraction(color[i]);
    for (int i = 0; i < 3; i++)
        look.emissive_cd_m2[i] = EMISSIVE_UNIT_CD_M2 * (float)fmin(fmax(emissive[i] * strength, 0),
                                                                   MAX_EMISSIVE_STRENGTH);
    if (!glossy) {
        look.metallic = clamp_fraction(gltf_number(pbr, "metallicFactor", 1));
        look.roughness = clamp_fraction(gltf_number(pbr, "roughnessFactor", 1));
    } else if (!json_object_get(glossy, "specularGlossinessTexture")) {
        look.roughness = 1 - clamp_fraction(gltf_number(glossy, "glossinessFactor", 1));
    }
    look.alpha_cutoff = alpha_cutoff_of(material, look.base_color[3]);
    return look;
}

/* A texture on a blended material is a cut-out, such as a leaf; and with weak transmission, a
 * lampshade. */
static ombro_status find_glass(Gltf *gltf, const json_t *material, const UvMap *map, Look *look)
{
    const char *name = json_string_value(json_object_get(material, "name")),
               *mode = json_string_value(json_object_get(material, "alphaMode"));
    look_set_name(look, name ? name : "");
    const json_t *mask = transmission_texture(material);
    const bool is_textured = texture_in(material, BASE_COLOR);
    const bool transmits =
        gltf_number(transmission_of(material), "transmissionFactor", 0) > (is_textured ? 0.5 : 0);
    if (transmits && mask && uv_map_of(mask).set == map->set)
        TRY(load_texture(gltf, mask, &look->transmission_image));
    const bool is_faint = mode && strcmp(mode, "BLEND") == 0 && !is_textured &&
                          look->base_color[3] > 0 &&
                          look->base_color[3] <= (float)MAX_GLASS_OPACITY;
    look->is_glass = judge_glass(
        look, is_faint || (transmits && (!mask || look->transmission_image != NO_IMAGE)));
    return OMBRO_OK;
}

ombro_status gltf_look(Gltf *gltf, const json_t *material, uint32_t *look, UvMap *map,
                       UvMap *transmission_map)
{
    const json_t *object = NULL, *first_texture = NULL;
    if (material)
        TRY(gltf_item(gltf, "materials", material, &object));
    for (int slot = 0; slot < SLOT_COUNT && !first_texture; slot++)
        first_texture = texture_in(object, slot);
    *transmission_map = uv_map_of(transmission_texture(object));
    *map = first_texture ? uv_map_of(first_texture) : *transmission_map;

    const size_t material_count = json_array_size(json_object_get(gltf->root, "materials"));
    uint32_t *made = &gltf->looks[gltf_size(material, material_count)];
    if (*made == 0) {
        Look new_look = object ? factors_of(object) : look_default();
        TRY(load_textures(gltf, object, map, &new_look));
        TRY(find_glass(gltf, object, map, &new_look));
        TRY(reader_add_look(gltf->reader, &new_look, look));
        *made = *look + 1;
    }
    *look = *made - 1;
    return OMBRO_OK;
}
