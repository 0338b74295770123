#include "render/programs.h"

#include "sim/base/text.h"

#include <stdlib.h>

enum { LOG_BYTES = 800 };

static GLenum stage_of(const char *file)
{
    if (text_ends_with(file, ".comp"))
        return GL_COMPUTE_SHADER;
    return text_ends_with(file, ".vert") ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER;
}

static ombro_status refuse_shader(const char *file, const char *log, ombro_error *error)
{
    return FAIL(error, OMBRO_DEVICE_ERROR,
                "%s refused the shader %s; try a newer graphics driver. It said: %s",
                (const char *)glGetString(GL_RENDERER), file, log);
}

static ombro_status attach_stage(GLuint program, const char *file, const char *definitions,
                                 ombro_error *error)
{
    char *source = shader_source(file, definitions);
    if (!source)
        return FAIL_MEMORY(error);
    const GLuint shader = glCreateShader(stage_of(file));
    glShaderSource(shader, 1, (const GLchar *const *)&source, NULL);
    free(source);
    glCompileShader(shader);
    GLint is_compiled = 0;
    char log[LOG_BYTES] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return is_compiled ? OMBRO_OK : refuse_shader(file, log, error);
}

static ombro_status build_program(GLuint program, const ProgramRecipe *recipe, ombro_error *error)
{
    for (int i = 0; i < MAX_STAGES && recipe->files[i]; i++)
        TRY(attach_stage(program, recipe->files[i], recipe->definitions, error));
    glLinkProgram(program);
    GLint is_linked = 0;
    char log[LOG_BYTES] = "";
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return is_linked ? OMBRO_OK : refuse_shader(recipe->files[0], log, error);
}

ombro_status programs_compile(Programs *programs, int first, int end, ombro_error *error)
{
    for (int id = first; id < end; id++) {
        if (programs->names[id])
            continue;
        const GLuint program = glCreateProgram();
        const ombro_status status = build_program(program, &program_recipes[id], error);
        if (status != OMBRO_OK) {
            glDeleteProgram(program);
            return status;
        }
        programs->names[id] = program;
    }
    return OMBRO_OK;
}

ombro_status program_compile(Programs *programs, int id, ombro_error *error)
{
    return programs_compile(programs, id, id + 1, error);
}

void programs_destroy(Programs *programs)
{
    for (int id = 0; id < PROGRAM_COUNT; id++)
        glDeleteProgram(programs->names[id]);
}
