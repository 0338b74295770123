#include "render/programs.h"

#include "render/shader_source.h"
#include "sim/base/text.h"

#include <stdlib.h>

enum { LOG_BYTES = 800, NAME_BYTES = 48, MAX_FEATURES = 64, MAX_VARIANT_WORDS = 4 };

typedef struct Program {
    const char *file, *variant;
    Features mentioned, features;
    GLuint name;
} Program;

struct Programs {
    Program *items;
    size_t count;
    char feature_names[MAX_FEATURES][NAME_BYTES];
    int feature_count;
    ombro_status status;
    ombro_error failure;
};

Programs *programs_create(void)
{
    return calloc(1, sizeof(Programs));
}

void programs_destroy(Programs *programs)
{
    for (size_t i = 0; programs && i < programs->count; i++)
        glDeleteProgram(programs->items[i].name);
    if (programs)
        free(programs->items);
    free(programs);
}

static Features feature_named(Programs *programs, const char *name, size_t length)
{
    for (int i = 0; i < programs->feature_count; i++)
        if (strncmp(programs->feature_names[i], name, length) == 0 &&
            !programs->feature_names[i][length])
            return (Features)1 << i;
    if (programs->feature_count == MAX_FEATURES || length >= NAME_BYTES) {
        programs->status = FAIL(&programs->failure, OMBRO_DEVICE_ERROR,
                                "the shaders have no room for the feature %.*s", (int)length, name);
        return 0;
    }
    memcpy(programs->feature_names[programs->feature_count], name, length);
    return (Features)1 << programs->feature_count++;
}

Features programs_features(Programs *programs, const char *name, bool is_whole)
{
    if (is_whole)
        return feature_named(programs, name, strlen(name));
    Features features = 0;
    for (int i = 0; i < programs->feature_count; i++)
        if (text_starts_with(programs->feature_names[i], name))
            features |= (Features)1 << i;
    return features;
}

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

static ombro_status note_features(Programs *programs, const char *file, Features *mentioned,
                                  ombro_error *error)
{
    char *source = shader_source(file, "");
    if (!source)
        return FAIL(error, OMBRO_DEVICE_ERROR, "the shader %s cannot be assembled", file);
    size_t length = 0;
    for (const char *word = source; (word = next_feature(word + length, &length));)
        *mentioned |= feature_named(programs, word, length);
    free(source);
    return OMBRO_OK;
}

typedef struct Definitions {
    char text[(MAX_FEATURES + MAX_VARIANT_WORDS) * (NAME_BYTES + sizeof "#define \n")];
} Definitions;

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Sorted, so that the driver's cache knows the text whatever was compiled before it. */
static Definitions definitions_of(const Programs *programs, const Program *program)
{
    const char *names[MAX_FEATURES + MAX_VARIANT_WORDS];
    char words[NAME_BYTES], *rest = NULL;
    size_t count = 0;
    text_print(words, sizeof words, "%s", program->variant);
    for (const char *word = strtok_r(words, "+", &rest); word && count < MAX_VARIANT_WORDS;
         word = strtok_r(NULL, "+", &rest))
        names[count++] = word;
    for (int i = 0; i < programs->feature_count; i++)
        if (program->features >> i & 1)
            names[count++] = programs->feature_names[i];
    qsort((void *)names, count, sizeof *names, compare_names);
    Definitions definitions = {""};
    for (size_t i = 0; i < count; i++) {
        const size_t length = strlen(definitions.text);
        text_print(definitions.text + length, sizeof definitions - length, "#define %s\n",
                   names[i]);
    }
    return definitions;
}

static ombro_status build(Programs *programs, Program *program, ombro_error *error)
{
    char fragment[NAME_BYTES] = "";
    if (stage_of(program->file) == GL_VERTEX_SHADER)
        text_print(fragment, sizeof fragment, "%.*s.frag", (int)strcspn(program->file, "."),
                   program->file);
    const char *const files[] = {program->file, fragment, ""};
    for (int i = 0; *files[i]; i++)
        TRY(note_features(programs, files[i], &program->mentioned, error));
    program->features &= program->mentioned;
    const Definitions definitions = definitions_of(programs, program);
    for (int i = 0; *files[i]; i++)
        TRY(attach_stage(program->name, files[i], definitions.text, error));
    glLinkProgram(program->name);
    GLint is_linked = 0;
    char log[LOG_BYTES] = "";
    glGetProgramiv(program->name, GL_LINK_STATUS, &is_linked);
    glGetProgramInfoLog(program->name, sizeof log, NULL, log);
    return is_linked ? OMBRO_OK : refuse_shader(program->file, log, error);
}

static ombro_status add(Programs *programs, Program *program, ombro_error *error)
{
    Program *items = realloc(programs->items, (programs->count + 1) * sizeof *items);
    if (!items)
        return FAIL_MEMORY(error);
    programs->items = items;
    TRY(build(programs, program, error));
    items[programs->count++] = *program;
    return programs->status;
}

GLuint programs_find(Programs *programs, const char *file, const char *variant, Features features)
{
    for (size_t i = 0; i < programs->count; i++) {
        const Program *program = &programs->items[i];
        if (program->features == (features & program->mentioned) &&
            strcmp(program->file, file) == 0 && strcmp(program->variant, variant) == 0)
            return program->name;
    }
    if (programs->status != OMBRO_OK)
        return 0;
    Program program = {file, variant, 0, features, glCreateProgram()};
    const size_t count = programs->count;
    programs->status = add(programs, &program, &programs->failure);
    if (programs->count > count)
        return program.name;
    glDeleteProgram(program.name);
    return 0;
}

ombro_status programs_check(Programs *programs, ombro_error *error)
{
    const ombro_status status = programs->status;
    programs->status = OMBRO_OK;
    return status == OMBRO_OK ? OMBRO_OK : FAIL(error, status, "%s", programs->failure.message);
}
