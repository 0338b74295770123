#include "render/context.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <string.h>

enum { MAX_DEVICES = 64, MAX_PENDING_ERRORS = 16 };

#define DRIVER_REMEDY                                                                            \
    "install the GPU's graphics driver, or Mesa's software one (on Debian and Ubuntu: libegl1, " \
    "libegl-mesa0 and libgl1-mesa-dri)"

typedef enum DeviceRank { RANK_SAME_AS_CUDA, RANK_GPU, RANK_SOFTWARE, RANK_COUNT } DeviceRank;

static DeviceRank device_rank(EGLDeviceEXT device, int cuda_device)
{
    const PFNEGLQUERYDEVICESTRINGEXTPROC query_text =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
    const PFNEGLQUERYDEVICEATTRIBEXTPROC query_number =
        (PFNEGLQUERYDEVICEATTRIBEXTPROC)eglGetProcAddress("eglQueryDeviceAttribEXT");
    const char *extensions = query_text ? query_text(device, EGL_EXTENSIONS) : NULL;
    if (!extensions || strstr(extensions, "EGL_MESA_device_software"))
        return RANK_SOFTWARE;
    EGLAttrib number = -1;
    const bool is_same = cuda_device >= 0 && strstr(extensions, "EGL_NV_device_cuda") &&
                         query_number && query_number(device, EGL_CUDA_DEVICE_NV, &number) &&
                         number == cuda_device;
    return is_same ? RANK_SAME_AS_CUDA : RANK_GPU;
}

/* A display is never terminated: the process has one for each device, shared by all who use it. */
static bool try_display(Context *context, EGLenum platform, void *native, bool is_debug)
{
    EGLDisplay display = eglGetPlatformDisplay(platform, native, NULL);
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL) ||
        !eglBindAPI(EGL_OPENGL_API))
        return false;
    /* clang-format off */
    const EGLint attributes[] = {
        EGL_CONTEXT_MAJOR_VERSION, 4,
        EGL_CONTEXT_MINOR_VERSION, 5,
        EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
        EGL_CONTEXT_OPENGL_DEBUG, is_debug,
        EGL_NONE};
    /* clang-format on */
    EGLContext made = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    if (made == EGL_NO_CONTEXT)
        return false;
    if (!eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, made)) {
        eglDestroyContext(display, made);
        return false;
    }
    context->egl_display = display;
    context->egl_context = made;
    return true;
}

static bool try_devices(Context *context, int cuda_device, bool is_debug)
{
    const PFNEGLQUERYDEVICESEXTPROC query_devices =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (!query_devices || !query_devices(MAX_DEVICES, devices, &count))
        return false;
    for (DeviceRank rank = 0; rank < RANK_COUNT; rank++)
        for (EGLint i = 0; i < count; i++)
            if (device_rank(devices[i], cuda_device) == rank &&
                try_display(context, EGL_PLATFORM_DEVICE_EXT, devices[i], is_debug))
                return true;
    return false;
}

ombro_status context_create(Context *context, int cuda_device, bool is_debug, ombro_error *error)
{
    if (!try_devices(context, cuda_device, is_debug) &&
        !try_display(context, EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, is_debug))
        return FAIL(error, OMBRO_UNAVAILABLE,
                    "EGL found no driver for OpenGL 4.5, which pictures need; " DRIVER_REMEDY);
    return context_adopt_current(context, error);
}

ombro_status context_adopt_current(Context *context, ombro_error *error)
{
    const char *name = (const char *)glGetString(GL_RENDERER);
    if (!name)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "no OpenGL context is current on this thread; make one current, or leave out "
                    "OMBRO_RENDER_CURRENT_CONTEXT");
    /* Under EGL and Wayland, GLEW misses GLX only after it has loaded all of OpenGL. */
    const GLenum loaded = glewInit();
    if ((loaded != GLEW_OK && loaded != GLEW_ERROR_NO_GLX_DISPLAY) || !GLEW_VERSION_4_5)
        return FAIL(error, OMBRO_UNAVAILABLE, "%s has OpenGL %s, but pictures need 4.5; %s", name,
                    (const char *)glGetString(GL_VERSION), DRIVER_REMEDY);
    context->is_ready = true;
    context->is_software = strstr(name, "llvmpipe") || strstr(name, "softpipe");
    context->has_wide_atomics = GLEW_ARB_gpu_shader_int64 && GLEW_NV_shader_atomic_int64;
    static const char *const computing_cards[] = {"H100", "H200", "H800", "H20/",
                                                  "B100", "B200", "B300"};
    for (size_t i = 0; i < COUNT_OF(computing_cards); i++)
        context->has_small_rasterizer |= strstr(name, "NVIDIA") && strstr(name, computing_cards[i]);
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &context->max_storage_bytes);
    return OMBRO_OK;
}

void context_destroy(Context *context)
{
    if (context->is_watched)
        glDebugMessageCallback(NULL, NULL);
    if (context->egl_context) {
        if (eglGetCurrentContext() == context->egl_context)
            eglMakeCurrent(context->egl_display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(context->egl_display, context->egl_context);
    }
    *context = (Context){0};
}

ombro_status context_enter(const Context *context, ombro_error *error)
{
    if (!context->egl_context || eglGetCurrentContext() == context->egl_context)
        return OMBRO_OK;
    if (!eglBindAPI(EGL_OPENGL_API) ||
        !eglMakeCurrent(context->egl_display, EGL_NO_SURFACE, EGL_NO_SURFACE, context->egl_context))
        return FAIL(error, OMBRO_DEVICE_ERROR,
                    "cannot make the renderer's OpenGL context current (EGL error 0x%x); use a "
                    "renderer from one thread, on which no GLX context is current",
                    (unsigned)eglGetError());
    return OMBRO_OK;
}

static void GLAPIENTRY note_message(GLenum source, GLenum type, GLuint id, GLenum severity,
                                    GLsizei length, const GLchar *message, const void *notes)
{
    (void)source, (void)type, (void)id, (void)length;
    if (severity != GL_DEBUG_SEVERITY_NOTIFICATION)
        notes_add((Notes *)notes, "OpenGL: %s", message);
}

void context_watch(Context *context, Notes *notes)
{
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_TRUE);
    glDebugMessageCallback(note_message, notes);
    context->is_watched = true;
}

void context_clear_errors(void)
{
    for (int i = 0; i < MAX_PENDING_ERRORS; i++)
        if (glGetError() == GL_NO_ERROR)
            return;
}

ombro_status context_check(const char *task, const char *memory_remedy, ombro_error *error)
{
    const GLenum code = glGetError();
    if (code == GL_NO_ERROR)
        return OMBRO_OK;
    context_clear_errors();
    if (code == GL_OUT_OF_MEMORY)
        return FAIL(error, OMBRO_NO_MEMORY, "out of graphics memory while %s; %s", task,
                    memory_remedy);
    return FAIL(error, OMBRO_DEVICE_ERROR,
                "OpenGL error 0x%x while %s; --gl-debug shows what the driver says", code, task);
}
