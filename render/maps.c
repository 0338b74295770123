#include "render/maps.h"

#include <stdlib.h>

static const float MAX_ANISOTROPY = 8;

static GLuint texture_from_image(const Image *image, bool is_srgb, float anisotropy)
{
    GLsizei levels = 1;
    while ((image->width | image->height) >> levels)
        levels++;
    GLuint texture = 0;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, levels, is_srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, image->width,
                       image->height);
    glTextureSubImage2D(texture, 0, 0, 0, image->width, image->height, GL_RGBA, GL_UNSIGNED_BYTE,
                        image->rgba);
    glGenerateTextureMipmap(texture);
    glTextureParameteri(texture, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    if (anisotropy > 1)
        glTextureParameterf(texture, GL_TEXTURE_MAX_ANISOTROPY_EXT, anisotropy);
    return texture;
}

ombro_status maps_create(Maps *maps, const Context *context, size_t look_count, ombro_error *error)
{
    /* In software, anisotropic filtering takes longer than all the rest of a picture. */
    if (GLEW_EXT_texture_filter_anisotropic && !context->is_software)
        glGetFloatv(GL_MAX_TEXTURE_MAX_ANISOTROPY_EXT, &maps->anisotropy);
    maps->anisotropy = fminf(maps->anisotropy, MAX_ANISOTROPY);
    maps->white = texture_from_image(&(Image){1, 1, (uint8_t[]){255, 255, 255, 255}}, false, 1);
    maps->items = calloc(MAP_COUNT * look_count + 1, sizeof *maps->items);
    maps->sets = calloc(look_count + 1, sizeof *maps->sets);
    return maps->items && maps->sets ? OMBRO_OK : FAIL_MEMORY(error);
}

void maps_destroy(Maps *maps)
{
    for (size_t i = 0; i < maps->count; i++)
        glDeleteTextures(1, &maps->items[i].texture);
    glDeleteTextures(1, &maps->white);
    free(maps->items);
    free(maps->sets);
}

static bool images_are_equal(const Image *a, const Image *b)
{
    return a == b || (a->width == b->width && a->height == b->height &&
                      memcmp(a->rgba, b->rgba, 4 * (size_t)a->width * (size_t)a->height) == 0);
}

static ombro_status find_texture(Maps *maps, const Image *image, bool is_srgb, GLuint *texture,
                                 ombro_error *error)
{
    for (size_t i = 0; i < maps->count; i++) {
        if (maps->items[i].is_srgb == is_srgb && images_are_equal(maps->items[i].image, image)) {
            *texture = maps->items[i].texture;
            return OMBRO_OK;
        }
    }
    GLint max_side = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &max_side);
    if (image->width > max_side || image->height > max_side)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "a model has a texture of %d x %d pixels, but this OpenGL takes at most %d a "
                    "side; scale it down",
                    image->width, image->height, max_side);
    *texture = texture_from_image(image, is_srgb, maps->anisotropy);
    maps->items[maps->count++] = (Map){image, is_srgb, *texture};
    return OMBRO_OK;
}

ombro_status maps_add_look(Maps *maps, const Model *model, const Look *look, uint32_t *set,
                           ombro_error *error)
{
    const int images[MAP_COUNT] = {[BASE_COLOR_UNIT] = look->base_color_image,
                                   [EMISSIVE_UNIT] = look->emissive_image,
                                   [METALLIC_ROUGHNESS_UNIT] = look->metallic_roughness_image,
                                   [NORMAL_UNIT] = look->normal_image};
    MapSet wanted = {0};
    for (int unit = 0; unit < MAP_COUNT; unit++) {
        wanted.textures[unit] = maps->white;
        if (images[unit] == NO_IMAGE)
            continue;
        const bool is_srgb = unit == BASE_COLOR_UNIT || unit == EMISSIVE_UNIT;
        TRY(find_texture(maps, &model->images[images[unit]], is_srgb, &wanted.textures[unit],
                         error));
        wanted.units |= 1u << unit;
    }
    for (*set = 0; *set < maps->set_count; ++*set)
        if (memcmp(&maps->sets[*set], &wanted, sizeof wanted) == 0)
            return OMBRO_OK;
    maps->sets[maps->set_count++] = wanted;
    return OMBRO_OK;
}
