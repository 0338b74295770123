/* Rain over a caller's picture. Its buffers are copied, since they may be renderbuffers, a window's
 * or multisampled, and since encoded colours cannot be blended. */
#include "render/projection.h"
#include "render/renderer.h"
#include "render/settings.h"
#include "sim/base/abi.h"

_Static_assert(sizeof(ombro_overlay) == 32 + 19 * sizeof(double), "ombro_overlay has no padding");

enum { ENCODINGS = OMBRO_OVERLAY_LINEAR | OMBRO_OVERLAY_SRGB, MAX_PLACE = 1 << 20 };

#define MEMORY_REMEDY "choose a smaller size or lower render.max_streaks"

/* What the caller's framebuffer is like. */
typedef struct Canvas {
    GLenum draw_buffer, color_format, depth_format;
    float levels; /* of a channel; zero for floats */
} Canvas;

static ombro_status check_overlay(const ombro_overlay *overlay, ombro_error *error)
{
    TRY(CHECK_SIZE(overlay, ombro_overlay, error));
    TRY(check_flags(overlay->flags, ENCODINGS, "the overlay", error));
    if (overlay->flags == ENCODINGS)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "the overlay's flags hold both OMBRO_OVERLAY_LINEAR and OMBRO_OVERLAY_SRGB; "
                    "choose one, or neither");
    if (overlay->reserved)
        return FAIL(error, OMBRO_BAD_INPUT, "the overlay's `reserved` must be 0");
    const int32_t rectangle[] = {overlay->x, overlay->y, overlay->width, overlay->height};
    for (int i = 0; i < 4; i++)
        if (rectangle[i] < i / 2 || rectangle[i] > MAX_PLACE)
            return FAIL(error, OMBRO_BAD_INPUT,
                        "the overlay's x, y, width and height must be a viewport that has pixels");
    if (!(overlay->exposure_s >= 0 && overlay->exposure_s <= 1))
        return FAIL(error, OMBRO_BAD_INPUT, "the overlay's exposure_s must be from 0 to 1");
    if (!(overlay->white_cd_m2 == 0 ||
          (overlay->white_cd_m2 >= 1e-4 && overlay->white_cd_m2 <= 1e9)))
        return FAIL(
            error, OMBRO_BAD_INPUT,
            "the overlay's white_cd_m2 must be from 0.0001 to 1e9, or 0 for render.ev100's");
    return OMBRO_OK;
}

/* Of the bound framebuffer; zero if it lacks the attachment. */
static GLint attachment_fact(GLenum attachment, GLenum fact)
{
    GLint kind = GL_NONE, value = 0;
    glGetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment,
                                          GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &kind);
    if (kind != GL_NONE)
        glGetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment, fact, &value);
    return value;
}

/* Depths are copied only between equal formats. */
static GLenum depth_format_of(GLenum attachment)
{
    const GLint bits = attachment_fact(attachment, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE);
    if (bits == 0)
        return 0;
    const bool has_stencil = attachment_fact(attachment == GL_DEPTH ? GL_STENCIL : attachment,
                                             GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE) > 0;
    if (attachment_fact(attachment, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT)
        return has_stencil ? GL_DEPTH32F_STENCIL8 : GL_DEPTH_COMPONENT32F;
    if (bits == 24)
        return has_stencil ? GL_DEPTH24_STENCIL8 : GL_DEPTH_COMPONENT24;
    return bits == 16 ? GL_DEPTH_COMPONENT16 : GL_DEPTH_COMPONENT32;
}

/* It leaves the framebuffer bound. */
static ombro_status survey(GLuint framebuffer, Canvas *canvas, ombro_error *error)
{
    if ((framebuffer && !glIsFramebuffer(framebuffer)) ||
        glCheckNamedFramebufferStatus(framebuffer, GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "the overlay's framebuffer, %u, is not a complete one of the current context",
                    framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    GLint buffer = GL_NONE;
    glGetIntegerv(GL_DRAW_BUFFER0, &buffer);
    const GLenum color = buffer == GL_BACK || buffer == GL_FRONT_AND_BACK ? GL_BACK_LEFT
                         : buffer == GL_FRONT || buffer == GL_LEFT        ? GL_FRONT_LEFT
                                                                          : (GLenum)buffer;
    const GLint type = color ? attachment_fact(color, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) : 0;
    if (type != GL_FLOAT && type != GL_UNSIGNED_NORMALIZED)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "the first draw buffer of the overlay's framebuffer must hold colours, as "
                    "floats or normalised unsigned numbers");
    const GLint bits = attachment_fact(color, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE);
    const bool is_float = type == GL_FLOAT;
    *canvas = (Canvas){color,
                       is_float ? (bits > 16 ? GL_RGBA32F : GL_RGBA16F)
                                : (bits == 8 ? GL_RGBA8 : GL_RGBA16),
                       depth_format_of(framebuffer ? GL_DEPTH_ATTACHMENT : GL_DEPTH),
                       is_float ? 0 : exp2f((float)bits) - 1};
    return OMBRO_OK;
}

void overlay_copies_destroy(OverlayCopies *copies)
{
    glDeleteFramebuffers(1, &copies->framebuffer);
    glDeleteTextures(1, &copies->color);
    glDeleteTextures(1, &copies->depth);
    glDeleteVertexArrays(1, &copies->vertex_array);
    *copies = (OverlayCopies){0};
}

static void fit_copies(OverlayCopies *copies, const Canvas *canvas, int width, int height)
{
    if (copies->width == width && copies->height == height &&
        copies->color_format == canvas->color_format &&
        copies->depth_format == canvas->depth_format)
        return;
    overlay_copies_destroy(copies);
    *copies = (OverlayCopies){.color_format = canvas->color_format,
                              .depth_format = canvas->depth_format,
                              .width = width,
                              .height = height};
    const GLenum depth_format = canvas->depth_format ? canvas->depth_format : GL_DEPTH_COMPONENT16;
    copies->color = texture_of(GL_TEXTURE_2D, canvas->color_format, width, height, 1, 1);
    copies->depth = texture_of(GL_TEXTURE_2D, depth_format, width, height, 1, 1);
    glCreateVertexArrays(1, &copies->vertex_array);
    glCreateFramebuffers(1, &copies->framebuffer);
    glNamedFramebufferTexture(copies->framebuffer, GL_COLOR_ATTACHMENT0, copies->color, 0);
    glNamedFramebufferTexture(copies->framebuffer, GL_DEPTH_ATTACHMENT, copies->depth, 0);
}

static ombro_status copy_canvas(OverlayCopies *copies, const ombro_overlay *overlay,
                                const Canvas *canvas, ombro_error *error)
{
    fit_copies(copies, canvas, overlay->width, overlay->height);
    GLint read_buffer = GL_NONE;
    glGetIntegerv(GL_READ_BUFFER, &read_buffer);
    glReadBuffer(canvas->draw_buffer);
    glBlitNamedFramebuffer(overlay->framebuffer, copies->framebuffer, overlay->x, overlay->y,
                           overlay->x + overlay->width, overlay->y + overlay->height, 0, 0,
                           overlay->width, overlay->height,
                           GL_COLOR_BUFFER_BIT | (canvas->depth_format ? GL_DEPTH_BUFFER_BIT : 0),
                           GL_NEAREST);
    glReadBuffer((GLenum)read_buffer);
    const ombro_status status = context_check("copying the framebuffer", MEMORY_REMEDY, error);
    if (status != OMBRO_OK)
        overlay_copies_destroy(copies);
    return status;
}

static ombro_status prepare(ombro_renderer *renderer, const ombro_overlay *overlay,
                            Projection *projection, ombro_error *error)
{
    const PictureSource source = ombro_private_picture_source(renderer->world);
    struct Frame *frame = &renderer->frame;
    *frame = (struct Frame){.exposure_s = (float)overlay->exposure_s,
                            .white_cd_m2 = (float)overlay->white_cd_m2,
                            .samples = 1};
    renderer->history.is_whole = false;
    TRY(projection_read(overlay, &renderer->caller, source.origin_m, projection, frame, error));
    /* The caller's scenery is unknown, so nothing casts shadows or hides the sky. */
    TRY(begin_picture(renderer, overlay->lag_s, OVER_FRAMEBUFFER, error));
    TRY(cubes_fit(renderer, false, error));
    return targets_fit(&renderer->targets, &renderer->context, frame->width, frame->height, 1, 0,
                       error);
}

static void read_depth(const ombro_renderer *renderer, const Projection *projection)
{
    const OverlayCopies *copies = &renderer->overlay;
    use_program(renderer, "caller_depth.comp");
    glUniform4fv(ARGUMENT_LOCATION, 1, projection->inverse_depth);
    glUniform3f(SECOND_ARGUMENT_LOCATION, projection->columns_per_pixel, projection->far_depth,
                copies->depth_format ? 1.0f : 0.0f);
    glBindTextureUnit(SOURCE_UNIT, copies->depth);
    bind_image(DEPTH_IMAGE, renderer->targets.depth_ranges, 0, GL_RG32UI);
    dispatch_pixels(renderer->frame.width, renderer->frame.height);
}

static void lay_rain(const ombro_renderer *renderer, const ombro_overlay *overlay,
                     const Canvas *canvas, const Projection *projection)
{
    const bool is_encoded =
        overlay->flags ? overlay->flags & OMBRO_OVERLAY_SRGB : canvas->levels > 0;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, overlay->framebuffer);
    glViewportIndexedf(0, (float)overlay->x, (float)overlay->y, (float)overlay->width,
                       (float)overlay->height);
    glDisable(GL_DEPTH_TEST);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glColorMaski(0, GL_TRUE, GL_TRUE, GL_TRUE, GL_FALSE);
    use_program(renderer, "overlay.vert");
    glUniform2i(ARGUMENT_LOCATION, overlay->x, overlay->y);
    glUniform3f(SECOND_ARGUMENT_LOCATION, projection->columns_per_pixel, canvas->levels,
                is_encoded);
    glBindTextureUnit(SOURCE_UNIT, renderer->overlay.color);
    glBindVertexArray(renderer->overlay.vertex_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glUseProgram(0);
}

static ombro_status overlay_rain(ombro_renderer *renderer, const ombro_overlay *overlay,
                                 ombro_error *error)
{
    if (renderer->context.egl_context)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "only a renderer made with OMBRO_RENDER_CURRENT_CONTEXT can draw an overlay");
    TRY(check_overlay(overlay, error));
    renderer->has_picture = false;
    Projection projection;
    Canvas canvas;
    TRY(prepare(renderer, overlay, &projection, error));
    TRY(survey(overlay->framebuffer, &canvas, error));
    TRY(copy_canvas(&renderer->overlay, overlay, &canvas, error));
    TRY(pack_drops(renderer, overlay->lag_s, PACK_AIR, error));
    upload_frame(renderer);
    clusters_pass(renderer);
    read_depth(renderer, &projection);
    streaks_pass(renderer);
    lay_rain(renderer, overlay, &canvas, &projection);
    return context_check("drawing the overlay", MEMORY_REMEDY, error);
}

ombro_status ombro_renderer_overlay(ombro_renderer *renderer, const ombro_overlay *overlay,
                                    ombro_error *error)
{
    TRY(renderer_enter(renderer, false, error));
    return renderer_leave(renderer, overlay_rain(renderer, overlay, error), error);
}
