/* Rain over a user's own photos. The rules of ombro.h and render.h hold here too. */
#ifndef OMBRO_AUGMENT_H
#define OMBRO_AUGMENT_H

#include <ombro/render.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ombro_augmenter ombro_augmenter;

typedef enum ombro_sample_type {
    OMBRO_SAMPLE_UINT8 = 0,  /* sRGB */
    OMBRO_SAMPLE_UINT16 = 1, /* sRGB */
    OMBRO_SAMPLE_FLOAT32 = 2 /* linear, with 1 for white */
} ombro_sample_type;

/* The axis of the poses' world that points up. */
typedef enum ombro_up_axis { OMBRO_UP_Y = 0, OMBRO_UP_Z = 1, OMBRO_UP_MINUS_Y = 2 } ombro_up_axis;

/* The most that a photo's `time_s`, either side of zero, and its `rate_mm_h` may be. */
#define OMBRO_PHOTO_MAX_TIME_S 1e11
#define OMBRO_PHOTO_MAX_RATE_MM_H 2000.0

/* A photo, and the rain that it is to get. */
typedef struct ombro_photo {
    uint32_t size;  /* sizeof(ombro_photo) */
    uint32_t flags; /* none yet: 0 */
    int32_t width, height;
    int32_t channels;    /* grey, grey and alpha, RGB, or RGBA */
    int32_t sample_type; /* an ombro_sample_type */
    int32_t up_axis;     /* an ombro_up_axis */
    /* Each camera has drops of its own on its lens. Those numbered 0 are told apart by `lens`. */
    uint32_t camera;
    const void *pixels; /* top row first, without gaps */
    /* For each pixel, along the optical axis. What is not above 0 is a hole: see photo.holes. */
    const float *depth_m;
    ombro_lens lens; /* as in a view; without a focal length, that of the scene's camera */
    /* As ombro_view_geometry has it; all zeros for a level camera at the origin. */
    double world_from_camera[12];
    double offset_m[3]; /* from that pose to the camera itself, as ombro_lens_load gives it */
    double velocity_m_s[3], spin_rad_s[3]; /* along and about that world's axes */
    double time_s; /* photos with one seed show one shower, each at its time and from its pose */
    double rate_mm_h;
    double exposure_s;
    uint64_t seed; /* below 2^53 */
} ombro_photo;

/* `scene` is the built-in `photo`, or one that is based on it; NULL for the former. Either set of
 * options may be NULL. The augmenter keeps a copy of the scene. */
OMBRO_API ombro_status ombro_augmenter_create(const ombro_scene *scene,
                                              const ombro_world_options *world_options,
                                              const ombro_renderer_options *renderer_options,
                                              ombro_augmenter **augmenter, ombro_error *error);

OMBRO_API void ombro_augmenter_destroy(ombro_augmenter *augmenter);

/* With every "auto" resolved. */
OMBRO_API const ombro_scene *ombro_augmenter_scene(const ombro_augmenter *augmenter);

/* Warnings and facts that the user should hear, oldest first; NULL past the last one. */
OMBRO_API const char *ombro_augmenter_note(const ombro_augmenter *augmenter, size_t index);

/* Clears a photo, whose `size` is set, and gives it the scene's rate, exposure and seed. */
OMBRO_API ombro_status ombro_augmenter_defaults(const ombro_augmenter *augmenter,
                                                ombro_photo *photo, ombro_error *error);

/* Writes the photo with rain into `pixels`, which have its layout and may be its own. Alpha does
 * not change. The result depends on earlier photos only through the drops on the lens, and only
 * where the rate changes within a run of photos with one camera, one seed and rising times. With
 * `pixels` NULL it draws nothing, and just lets the photo's time pass on the lens. */
OMBRO_API ombro_status ombro_augmenter_apply(ombro_augmenter *augmenter, const ombro_photo *photo,
                                             void *pixels, size_t capacity_bytes,
                                             ombro_error *error);

/* Wets the lens ahead of time for a photo that starts a shower, which otherwise takes most of
 * ombro_augmenter_apply's time and changes nothing in its result. It needs no pixels, depths or
 * pose. Other threads may call this while the augmenter is in use. The last 32 are kept. */
OMBRO_API ombro_status ombro_augmenter_prepare(ombro_augmenter *augmenter, const ombro_photo *photo,
                                               ombro_error *error);

/* Copies one layer of the last photo. Light is linear, with 1 for white. A pixel of
 *   "haze" is 4 floats: the light that it adds, and its transmittance;
 *   "rain" is 4 floats: the light that the drops in the air add, and their opacity;
 *   "glass" is the same for the drops on the lens;
 *   "glass_drop" is a uint32, as for ombro_renderer_read;
 *   "depth" is a float: the photo's, with its holes closed.
 * The result is ((photo transmittance + haze) (1 - opacity) + rain) (1 - opacity) + glass. */
OMBRO_API ombro_status ombro_augmenter_read(ombro_augmenter *augmenter, const char *layer,
                                            void *values, size_t capacity_bytes,
                                            ombro_error *error);

/* As ombro_renderer_report, for the last photo. */
OMBRO_API ombro_status ombro_augmenter_report(ombro_augmenter *augmenter, char **json,
                                              ombro_error *error);

#ifdef __cplusplus
}
#endif
#endif
