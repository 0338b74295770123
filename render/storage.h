/* Buffers and textures, made the ways that the renderer needs them. */
#pragma once

#include "render/context.h"

/* A buffer that shaders also read as a texture, which may be larger than a storage buffer. */
typedef struct Table {
    GLuint buffer, texture;
} Table;

/* OpenGL has no empty buffers, so it has a spare item, as `data` must. Without `data` the host may
 * write to it later. */
GLuint buffer_of(size_t count, size_t item_bytes, const void *data);

/* Takes over the buffer. */
Table table_of(GLenum format, GLuint buffer);
/* With a copy of `data`, or zeros if that is NULL, and spare zeros after it. */
Table table_with(GLenum format, size_t bytes, const void *data);

/* OpenGL commands that follow see the data at its start, and those before do not. That does not
 * hold for glNamedBufferData on NVIDIA's driver, where a compute shader that is still queued may
 * read the new data from a storage buffer. */
void table_write(const Table *table, size_t bytes, const void *data);
void table_destroy(Table *table);

/* One that is made anew when it needs more room or another format. All zeros is none. */
typedef struct GrowingTable {
    Table table;
    GLenum format;
    size_t bytes;
} GrowingTable;

/* `texel_bytes` are those of the format. */
ombro_status table_grow(GrowingTable *table, GLenum format, size_t texel_bytes, size_t bytes,
                        ombro_error *error);

/* Likewise with room to spare, for data that keeps growing. */
ombro_status table_grow_ahead(GrowingTable *table, GLenum format, size_t texel_bytes, size_t bytes,
                              ombro_error *error);

/* Writes a list of varying length, for shaders to read as a storage buffer at the binding. */
ombro_status table_bind_list(GrowingTable *table, GLuint binding, size_t bytes, const void *data,
                             ombro_error *error);

/* Whether a table may have so many texels. */
bool table_holds(size_t texels);

/* Of any `kind` but a multisampled one. It is filtered if its format is GL_RGBA16F or GL_RGB32F. */
GLuint texture_of(GLenum kind, GLenum format, int width, int height, int layers, int levels);
void texture_destroy(GLuint *texture);

/* How many levels lead from this side to one texel. */
int pyramid_levels(int side);

/* For reading and writing all its layers. */
void bind_image(GLuint unit, GLuint texture, int level, GLenum format);
