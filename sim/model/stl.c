/* STL. Text is turned into the binary form, less its origin, for Assimp to read. */
#include "sim/base/text.h"
#include "sim/model/import.h"
#include "sim/model/words.h"

#include <stdlib.h>
#include <string.h>

enum { TITLE_BYTES = 80, HEADER_BYTES = 84, NORMAL_BYTES = 12, FACET_BYTES = 50 };

static uint32_t declared_facets(const Bytes *file)
{
    uint32_t count = 0;
    if (file->size >= HEADER_BYTES)
        memcpy(&count, file->data + TITLE_BYTES, sizeof count);
    return count;
}

static size_t binary_size(size_t facet_count)
{
    return HEADER_BYTES + facet_count * FACET_BYTES;
}

/* The title is no guide, since many binary files start with "solid". A count of facets within
 * the limit has a byte that no text has. */
static bool is_binary(const Bytes *file)
{
    if (file->size == binary_size(declared_facets(file)))
        return true;
    if (strncmp(file->data, "\xff\xfe", 2) == 0 || strncmp(file->data, "\xfe\xff", 2) == 0)
        return false;
    for (size_t i = 0; i + 1 < file->size && i < binary_size(2); i++)
        if ((unsigned char)file->data[i] < '\t')
            return true;
    return false;
}

static ombro_status check_binary(const Reader *reader, const Bytes *file)
{
    if (file->size < HEADER_BYTES)
        return REFUSE(reader, 0, "is cut short within its header; " COPY_AGAIN);
    const size_t declared = declared_facets(file), held = (file->size - HEADER_BYTES) / FACET_BYTES;
    if (declared != held)
        return REFUSE(reader, 0,
                      "declares %zu triangles but holds %zu, so it is cut short or "
                      "damaged; " COPY_AGAIN,
                      declared, held);
    return OMBRO_OK;
}

static ombro_status expect(const Reader *reader, Words *words, const char *word, const char *wanted)
{
    if (!word)
        return REFUSE(reader, words->line, "is cut short where '%s' should follow; " COPY_AGAIN,
                      wanted);
    if (!text_equal_any_case(word, wanted))
        return REFUSE(reader, words->line,
                      "has '%.40s' where '%s' should be, so it is cut short or not "
                      "STL; " COPY_AGAIN,
                      word, wanted);
    return OMBRO_OK;
}

static ombro_status expect_next(const Reader *reader, Words *words, const char *wanted)
{
    return expect(reader, words, words_next_anywhere(words), wanted);
}

static ombro_status read_facet(const Reader *reader, Words *words, List *points)
{
    const char *word = words_next_anywhere(words);
    for (int skipped = 0; skipped < 4 && word && !text_equal_any_case(word, "outer"); skipped++)
        word = words_next_anywhere(words); /* "normal" and its numbers, which may be -1.#IND */
    TRY(expect(reader, words, word, "outer"));
    TRY(expect_next(reader, words, "loop"));
    for (int corner = 0; corner < 3; corner++) {
        Point point;
        TRY(expect_next(reader, words, "vertex"));
        TRY(words_point(reader, words, &point));
        TRY(list_append(points, &point, 1, sizeof point, reader->error));
    }
    TRY(expect_next(reader, words, "endloop"));
    return expect_next(reader, words, "endfacet");
}

static ombro_status read_solids(const Reader *reader, Bytes *file, List *points)
{
    Words words;
    TRY(words_begin(reader, file, &words));
    for (const char *word; (word = words_next_anywhere(&words));) {
        TRY(expect(reader, &words, word, "solid"));
        words_rest(&words);
        while ((word = words_next_anywhere(&words)) && text_equal_any_case(word, "facet")) {
            TRY(read_facet(reader, &words, points));
            TRY(reader_check_triangle_count(reader, (double)points->count / 3));
        }
        if (word && text_equal_any_case(word, "end"))
            TRY(expect_next(reader, &words, "solid"));
        else
            TRY(expect(reader, &words, word, "endsolid"));
        words_rest(&words);
    }
    return OMBRO_OK;
}

static ombro_status write_binary(const Reader *reader, const List *points, const Point *origin,
                                 Bytes *file)
{
    const uint32_t count = (uint32_t)(points->count / 3);
    free(file->data);
    *file = (Bytes){calloc(binary_size(count) + 1, 1), binary_size(count)};
    if (!file->data)
        return FAIL_MEMORY(reader->error);
    memcpy(file->data + TITLE_BYTES, &count, sizeof count);
    for (size_t i = 0; i < points->count; i++) {
        float position[3];
        origin_subtract(origin, (const Point *)points->items + i, position);
        memcpy(file->data + binary_size(i / 3) + NORMAL_BYTES + i % 3 * sizeof position, position,
               sizeof position);
    }
    return OMBRO_OK;
}

static ombro_status convert_text(const Reader *reader, Bytes *file, Point *origin)
{
    List points = {0};
    ombro_status status = read_solids(reader, file, &points);
    if (status == OMBRO_OK) {
        *origin = origin_of(points.items, points.count);
        status = write_binary(reader, &points, origin, file);
    }
    free(points.items);
    return status;
}

static ombro_status import_facets(Reader *reader, Bytes *file, List *corners)
{
    const size_t count = declared_facets(file);
    /* The file's normals are flat and often wrong, and its colours follow no one convention. */
    memset(file->data, 0, TITLE_BYTES);
    for (size_t i = 0; i < count; i++) {
        memset(file->data + binary_size(i), 0, NORMAL_BYTES);
        memset(file->data + binary_size(i + 1) - 2, 0, 2);
    }
    TRY(import_corners(reader, file->data, binary_size(count), "stl", corners, 1));
    const Look look = look_default();
    uint32_t look_index;
    TRY(reader_add_look(reader, &look, &look_index));
    return reader_add_mesh(reader, corners, look_index);
}

ombro_status read_stl(Reader *reader, Bytes *file)
{
    Point origin = {{0}};
    TRY(is_binary(file) ? check_binary(reader, file) : convert_text(reader, file, &origin));
    TRY(reader_check_triangle_count(reader, declared_facets(file)));
    if (declared_facets(file) == 0)
        return OMBRO_OK;
    List corners = {0};
    const ombro_status status = import_facets(reader, file, &corners);
    free(corners.items);
    return status == OMBRO_OK ? reader_place_meshes(reader, origin.at) : status;
}
