/* The table of the drops that a picture shows. */
#include "render/renderer.h"

#include <stddef.h>

enum { GROUPS = 4096, SOFTWARE_GROUPS = 64, FIRST_ROOM = 1 << 14, RANGE_ALIGNMENT = 256 };

/* As seen_drops.comp writes it. */
typedef struct Listed {
    struct Streak streak;
    float start_px[2], end_px[2];
    float depth_m, radius_px, opacity, visible;
    uint64_t id, unused;
} Listed;

_Static_assert(sizeof(Listed) == SEEN_DROP_TEXELS * sizeof(uint[4]), "the shader's rows");

typedef struct SeenDrop {
    Listed listed;
    double position_m[3];
} SeenDrop;

#define COLUMN(name, units, number, width, member)                   \
    {                                                                \
        name, units, number, width, offsetof(SeenDrop, member), NULL \
    }

static const ColumnLayout columns[] = {
    COLUMN("id", "", INT64, 0, listed.id),
    COLUMN("position", "m", FLOAT64, 3, position_m),
    COLUMN("velocity", "m/s", FLOAT32, 3, listed.streak.vx_m_s),
    COLUMN("diameter", "m", FLOAT32, 0, listed.streak.diameter_m),
    COLUMN("weight", "", FLOAT32, 0, listed.streak.weight),
    COLUMN("start", "px", FLOAT32, 2, listed.start_px),
    COLUMN("end", "px", FLOAT32, 2, listed.end_px),
    COLUMN("depth", "m", FLOAT32, 0, listed.depth_m),
    COLUMN("radius", "px", FLOAT32, 0, listed.radius_px),
    COLUMN("opacity", "", FLOAT32, 0, listed.opacity),
    COLUMN("visible", "", FLOAT32, 0, listed.visible)};

static const TableLayout table = {"drops", columns, COUNT_OF(columns), sizeof(SeenDrop)};

/* Into the table of exports, after a first row that starts with their count. */
static ombro_status list_drops(ombro_renderer *renderer, size_t room, uint32_t *count,
                               ombro_error *error)
{
    const size_t capacity = renderer->seen_drops.capacity, offset = streak_ids_offset(capacity),
                 slack = offset % RANGE_ALIGNMENT;
    TRY(table_grow(&renderer->exported, GL_R32UI, sizeof(uint), (room + 1) * sizeof(Listed),
                   error));
    clear_buffer(renderer, renderer->exported.table.buffer, sizeof(Listed));
    GLuint ids = 0;
    glCreateTextures(GL_TEXTURE_BUFFER, 1, &ids);
    glTextureBufferRange(ids, GL_RG32UI, renderer->shared.tables[SHARED_STREAKS].buffer,
                         (GLintptr)(offset - slack),
                         (GLsizeiptr)(slack + capacity * STREAK_ID_BYTES));
    use_program(renderer, "seen_drops.comp");
    glUniform1f(ARGUMENT_LOCATION,
                (float)settings_number(settings_of(renderer), "render.listed_opacity"));
    glUniform1i(SECOND_ARGUMENT_LOCATION, (GLint)(slack / STREAK_ID_BYTES));
    bind_shared_buffers(renderer);
    bind_streaks(renderer);
    glBindTextureUnit(SOURCE_UNIT, ids);
    bind_image(TARGET_IMAGE, renderer->exported.table.texture, 0, GL_R32UI);
    glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    glDispatchCompute(renderer->context.is_software ? SOFTWARE_GROUPS : GROUPS, 1, 1);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glDeleteTextures(1, &ids);
    return read_buffer(renderer, renderer->exported.table.buffer, sizeof *count, count, error);
}

static int compare_listed(const void *first, const void *second)
{
    const Listed *a = first, *b = second;
    return a->id != b->id ? (a->id < b->id ? -1 : 1) : 0;
}

static ombro_status keep_rows(ombro_renderer *renderer, Listed *listed, size_t count,
                              ombro_error *error)
{
    const PictureSource source = ombro_private_picture_source(renderer->world);
    Rows *rows = &renderer->seen_drops.rows;
    rows->count = 0;
    TRY(rows_reserve(rows, count, sizeof(SeenDrop), error));
    qsort(listed, count, sizeof *listed, compare_listed);
    for (; rows->count < count; rows->count++) {
        const struct Streak *streak = &listed[rows->count].streak;
        ((SeenDrop *)rows->items)[rows->count] =
            (SeenDrop){listed[rows->count],
                       {streak->x_m + source.origin_m[0], streak->y_m + source.origin_m[1],
                        streak->z_m + source.origin_m[2]}};
    }
    renderer->seen_drops.is_read = true;
    return OMBRO_OK;
}

static ombro_status fetch_rows(ombro_renderer *renderer, ombro_error *error)
{
    uint32_t count = 0;
    TRY(list_drops(renderer, FIRST_ROOM, &count, error));
    const size_t bytes = ((size_t)count + 1) * sizeof(Listed);
    if (bytes > renderer->exported.bytes) {
        if (!table_holds(bytes / sizeof(uint) + 64))
            return FAIL(error, OMBRO_BAD_INPUT,
                        "%u visible drops are more than this OpenGL can list; raise "
                        "render.listed_opacity",
                        count);
        TRY(list_drops(renderer, count, &count, error));
    }
    Listed *listed = malloc(bytes);
    ombro_status status =
        listed ? read_buffer(renderer, renderer->exported.table.buffer, bytes, listed, error)
               : FAIL_MEMORY(error);
    status = status ? status : keep_rows(renderer, listed + 1, count, error);
    free(listed);
    return status;
}

static ombro_status read_drops(ombro_renderer *renderer, const char *name, void *values,
                               size_t capacity_bytes, size_t *count, ombro_error *error)
{
    const ColumnLayout *column = columns;
    while (column < columns + COUNT_OF(columns) && (!name || strcmp(column->name, name) != 0))
        column++;
    if (column == columns + COUNT_OF(columns) || !count)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "ombro_renderer_read_drops needs a place for the count, and one of the columns "
                    "id, position, velocity, diameter, weight, start, end, depth, radius, opacity "
                    "and visible");
    if (renderer->seen_drops.capacity == 0)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "the last picture has no table of drops; draw it with OMBRO_VIEW_DROPS");
    if (!renderer->seen_drops.is_read)
        TRY(fetch_rows(renderer, error));
    const Rows *rows = &renderer->seen_drops.rows;
    *count = rows->count;
    if (values && capacity_bytes < rows->count * column_bytes(column))
        return FAIL(error, OMBRO_BAD_INPUT, "the column '%s' needs room for %zu bytes", name,
                    rows->count * column_bytes(column));
    if (values)
        gather_column(&table, column, rows->items, rows->count, values);
    return OMBRO_OK;
}

ombro_status ombro_renderer_read_drops(ombro_renderer *renderer, const char *column, void *values,
                                       size_t capacity_bytes, size_t *count, ombro_error *error)
{
    TRY(renderer_enter(renderer, true, error));
    return renderer_leave(
        renderer, read_drops(renderer, column, values, capacity_bytes, count, error), error);
}
