#include "render/storage.h"

/* Shaders may read a blob where there is none. */
enum { SPARE_BYTES = 32 };

GLuint buffer_of(size_t count, size_t item_bytes, const void *data)
{
    GLuint buffer = 0;
    glCreateBuffers(1, &buffer);
    glNamedBufferStorage(buffer, (GLsizeiptr)((count + 1) * item_bytes), data,
                         data ? 0 : GL_DYNAMIC_STORAGE_BIT);
    return buffer;
}

Table table_of(GLenum format, GLuint buffer)
{
    Table table = {.buffer = buffer};
    glCreateTextures(GL_TEXTURE_BUFFER, 1, &table.texture);
    glTextureBuffer(table.texture, format, buffer);
    return table;
}

/* Writing to a table directly makes NVIDIA's driver move it to the host's memory for good. */
void table_write(const Table *table, size_t bytes, const void *data)
{
    if (bytes == 0)
        return;
    GLuint staging = 0;
    glCreateBuffers(1, &staging);
    glNamedBufferStorage(staging, (GLsizeiptr)bytes, data, GL_CLIENT_STORAGE_BIT);
    glCopyNamedBufferSubData(staging, table->buffer, 0, 0, (GLsizeiptr)bytes);
    glDeleteBuffers(1, &staging);
}

Table table_with(GLenum format, size_t bytes, const void *data)
{
    GLuint buffer = 0;
    glCreateBuffers(1, &buffer);
    glNamedBufferStorage(buffer, (GLsizeiptr)(bytes + SPARE_BYTES), NULL, 0);
    glClearNamedBufferData(buffer, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
    const Table table = table_of(format, buffer);
    table_write(&table, data ? bytes : 0, data);
    return table;
}

void table_destroy(Table *table)
{
    glDeleteTextures(1, &table->texture);
    glDeleteBuffers(1, &table->buffer);
    *table = (Table){0};
}

ombro_status table_grow(GrowingTable *table, GLenum format, size_t texel_bytes, size_t bytes,
                        ombro_error *error)
{
    if (bytes <= table->bytes && format == table->format)
        return OMBRO_OK;
    if (!table_holds((bytes + SPARE_BYTES) / texel_bytes))
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%zu MB of a picture's data are more than this OpenGL holds in one table; "
                    "choose a smaller size",
                    bytes / 1000000);
    table_destroy(&table->table);
    *table = (GrowingTable){.table = table_with(format, (bytes + 3) / 4 * 4, NULL)};
    TRY(context_check("making room for a picture's data", "choose a smaller size", error));
    table->format = format;
    table->bytes = bytes;
    return OMBRO_OK;
}

ombro_status table_grow_ahead(GrowingTable *table, GLenum format, size_t texel_bytes, size_t bytes,
                              ombro_error *error)
{
    const size_t ample = bytes + bytes / 2;
    const bool has_slack = bytes > table->bytes && table_holds((ample + SPARE_BYTES) / texel_bytes);
    return table_grow(table, format, texel_bytes, has_slack ? ample : bytes, error);
}

ombro_status table_bind_list(GrowingTable *table, GLuint binding, size_t bytes, const void *data,
                             ombro_error *error)
{
    TRY(table_grow_ahead(table, GL_RGBA32UI, sizeof(GLuint[4]), bytes, error));
    table_write(&table->table, bytes, data);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, table->table.buffer);
    return OMBRO_OK;
}

bool table_holds(size_t texels)
{
    GLint max_texels = 0;
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &max_texels);
    return texels <= (size_t)max_texels;
}

GLuint texture_of(GLenum kind, GLenum format, int width, int height, int layers, int levels)
{
    GLuint texture = 0;
    glCreateTextures(kind, 1, &texture);
    if (kind == GL_TEXTURE_2D_ARRAY || kind == GL_TEXTURE_CUBE_MAP_ARRAY || kind == GL_TEXTURE_3D)
        glTextureStorage3D(texture, levels, format, width, height, layers);
    else
        glTextureStorage2D(texture, levels, format, width, height);
    const GLint filter = format == GL_RGBA16F || format == GL_RGB32F ? GL_LINEAR : GL_NEAREST;
    glTextureParameteri(texture, GL_TEXTURE_MIN_FILTER,
                        levels > 1 ? GL_LINEAR_MIPMAP_LINEAR : filter);
    glTextureParameteri(texture, GL_TEXTURE_MAG_FILTER, filter);
    glTextureParameteri(texture, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTextureParameteri(texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTextureParameteri(texture, GL_TEXTURE_WRAP_R, GL_CLAMP_TO_EDGE);
    return texture;
}

void texture_destroy(GLuint *texture)
{
    glDeleteTextures(1, texture);
    *texture = 0;
}

int pyramid_levels(int side)
{
    int levels = 1;
    while (side >> levels)
        levels++;
    return levels;
}

void bind_image(GLuint unit, GLuint texture, int level, GLenum format)
{
    glBindImageTexture(unit, texture, level, GL_TRUE, 0, GL_READ_WRITE, format);
}
