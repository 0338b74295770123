/* What moves open water besides rain: the wind's waves, and a normal map of the user's. */
#include "kernels/physics/ripple_laws.h"
#include "render/renderer.h"
#include "render/settings.h"
#include "sim/base/file.h"

#include <stb_image.h>
#include <stdlib.h>

enum { MAX_MAP_SIDE = 4096, MAX_MAP_BYTES = 256 << 20 };

/* Cox and Munk's (1954) mean square slope for each m/s, without their 0.003 of a calm sea. */
static const double variance_per_m_s = 5.12e-3;

/* Waves begin, and are fully grown, at these speeds. Suggested, as are their lengths. */
static const double calm_m_s = 0.7, grown_m_s = 5, shortest_m = 0.014, longest_m = 0.45;

/* Slopes and the sum of their squares, so that a coarser level knows what it has averaged away. */
static GLuint slope_texture(const uint8_t *normals, int width, int height, float (*slopes)[4])
{
    for (size_t i = 0; i < (size_t)width * (size_t)height; i++) {
        const uint8_t *normal = normals + 3 * i;
        const float up = fmaxf((float)normal[2] - 128, 32);
        const float x = (128 - (float)normal[0]) / up, z = ((float)normal[1] - 128) / up;
        memcpy(slopes[i], (float[]){x, z, x * x + z * z, 0}, sizeof slopes[i]);
    }
    const GLuint texture = texture_of(GL_TEXTURE_2D, GL_RGBA16F, width, height, 1,
                                      pyramid_levels(width > height ? width : height));
    glTextureSubImage2D(texture, 0, 0, 0, width, height, GL_RGBA, GL_FLOAT, slopes);
    glGenerateTextureMipmap(texture);
    glTextureParameteri(texture, GL_TEXTURE_WRAP_S, GL_REPEAT);
    glTextureParameteri(texture, GL_TEXTURE_WRAP_T, GL_REPEAT);
    return texture;
}

static ombro_status decode_map(const char *path, Bytes file, GLuint *texture, ombro_error *error)
{
    const stbi_uc *data = (const stbi_uc *)file.data;
    int width = 0, height = 0, channels = 0;
    if (stbi_info_from_memory(data, (int)file.size, &width, &height, &channels) &&
        (width > MAX_MAP_SIDE || abs(height) > MAX_MAP_SIDE))
        return FAIL(error, OMBRO_BAD_INPUT,
                    "render.water_normal_map: %s is past the limit of %d pixels a side; scale it "
                    "down",
                    path, MAX_MAP_SIDE);
    uint8_t *normals =
        width > 0 && height != 0
            ? stbi_load_from_memory(data, (int)file.size, &width, &height, &channels, 3)
            : NULL;
    if (!normals)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "render.water_normal_map: %s is damaged, or not PNG or JPEG; save it as PNG",
                    path);
    float(*slopes)[4] = malloc((size_t)width * (size_t)height * sizeof *slopes);
    if (slopes)
        *texture = slope_texture(normals, width, height, slopes);
    free(slopes);
    stbi_image_free(normals);
    return *texture ? OMBRO_OK : FAIL_MEMORY(error);
}

ombro_status ripples_load_map(ombro_renderer *renderer, ombro_error *error)
{
    const Settings settings = {.scene = ombro_world_scene(renderer->world)};
    const char *path = settings_text(settings, "render.water_normal_map");
    Bytes file = {0};
    if (!path[0])
        return OMBRO_OK;
    const ombro_status read = file_read(path, MAX_MAP_BYTES, &file, error);
    if (read != OMBRO_OK)
        return FAIL(error, read, "render.water_normal_map: %s", error ? error->message : "");
    const ombro_status status = decode_map(path, file, &renderer->ripples.water_map, error);
    free(file.data);
    return status;
}

static ombro_status find_exposures(ombro_renderer *renderer, ombro_error *error)
{
    const size_t count = renderer->ground.cell_count;
    float *exposures = calloc(count + 1, sizeof *exposures);
    const ombro_status status =
        !exposures  ? FAIL_MEMORY(error)
        : count > 0 ? ombro_private_wind_exposures(renderer->world, exposures, error)
                    : OMBRO_OK;
    if (status == OMBRO_OK) {
        table_destroy(&renderer->ripples.exposures);
        renderer->ripples.exposures =
            table_of(GL_R32F, buffer_of(count, sizeof *exposures, exposures));
        renderer->ripples.has_exposures = true;
    }
    free(exposures);
    return status;
}

/* The waves keep their directions, so that a wind that turns only shares their slopes out anew. The
 * weights give about Cox and Munk's ratio of the slopes along and across it. */
static void lay_waves(struct RippleFrame *frame, const float eye_m[3], const float wind_m_s[3],
                      double variance, double time_s)
{
    const double golden = 0.6180339887498949, heading = atan2f(wind_m_s[2], wind_m_s[0]);
    double weights = 0;
    for (int i = 0; i < WIND_WAVES; i++) {
        const double k = 2 * M_PI / shortest_m *
                         pow(shortest_m / longest_m, i / (WIND_WAVES - 1.0)),
                     angle = 2 * M_PI * golden * i;
        const double weight = pow(0.5 + 0.5 * cos(angle - heading), 3);
        float *wave = frame->waves[i];
        wave[0] = (float)(k * cos(angle));
        wave[1] = (float)(k * sin(angle));
        wave[2] = (float)fmod((double)wave[0] * eye_m[0] + (double)wave[1] * eye_m[2] + i * i -
                                  wave_of((float)k, OPEN_WATER_DEPTH_M).frequency_rad_s * time_s,
                              2 * M_PI);
        wave[3] = (float)weight;
        weights += weight;
    }
    for (int i = 0; i < WIND_WAVES; i++)
        frame->waves[i][3] = (float)sqrt(2 * variance * frame->waves[i][3] / weights);
    frame->gust_phase_a = (float)fmod(0.83 * time_s, 2 * M_PI);
    frame->gust_phase_b = (float)fmod(0.57 * time_s, 2 * M_PI);
}

ombro_status ripples_aim_wind(ombro_renderer *renderer, const float wind_m_s[3], double time_s,
                              ombro_error *error)
{
    const Settings settings = {.scene = ombro_world_scene(renderer->world)};
    RipplePicture *ripples = &renderer->ripples;
    struct RippleFrame *frame = &ripples->frame;
    const float *eye_m = renderer->frame.eye_m;
    const double size_m = settings_number(settings, "render.water_normal_map_size_m");
    double drift_m_s[2] = {0};
    settings_numbers(settings, "render.water_normal_map_drift_m_s", drift_m_s, 2);
    frame->map_start[0] = (float)fmod((eye_m[0] - drift_m_s[0] * time_s) / size_m, 1);
    frame->map_start[1] = (float)fmod((eye_m[2] - drift_m_s[1] * time_s) / size_m, 1);
    frame->map_per_m = (float)(1 / size_m);
    frame->map_strength = ripples->water_map
                              ? (float)settings_number(settings, "render.water_normal_map_strength")
                              : 0;

    const double speed_m_s = hypotf(wind_m_s[0], wind_m_s[2]),
                 growth = fmin(fmax((speed_m_s - calm_m_s) / (grown_m_s - calm_m_s), 0), 1),
                 scale = settings_number(settings, "render.wind_waves");
    const double variance =
        variance_per_m_s * speed_m_s * growth * growth * (3 - 2 * growth) * scale * scale;
    frame->wave_count = variance > 0 ? WIND_WAVES : 0;
    lay_waves(frame, eye_m, wind_m_s, variance, time_s);
    return variance > 0 && !ripples->has_exposures ? find_exposures(renderer, error) : OMBRO_OK;
}
