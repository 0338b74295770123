/* Wavefront OBJ. Each line is checked and written again for Assimp in one plain form: vertices
 * less their origin, every corner as v/vt/vn, and each material named by its look's index. */
#include "sim/base/text.h"
#include "sim/model/import.h"
#include "sim/model/mtl.h"
#include "sim/model/names.h"
#include "sim/model/number.h"
#include "sim/model/polygon.h"
#include "sim/model/words.h"

#include <stdlib.h>
#include <string.h>

enum { POSITION, UV, NORMAL, KIND_COUNT };

typedef struct Obj {
    Reader *reader;
    Words words;
    List points, libraries; /* of Point and of char * */
    List data, faces;       /* the text for Assimp */
    json_t *look_by_name;
    size_t counts[KIND_COUNT];
    size_t highest[KIND_COUNT], highest_line[KIND_COUNT]; /* a face may precede its vertices */
    size_t triangle_count;
    bool ends_in_vertex, ends_in_face;
} Obj;

static ombro_status write_text(const Obj *obj, List *text, const char *piece)
{
    return list_append(text, piece, strlen(piece), 1, obj->reader->error);
}

static ombro_status write_numbers(Obj *obj, const char *key, const float numbers[3])
{
    char line[80];
    text_print(line, sizeof line, "%s %.9g %.9g %.9g\n", key, numbers[0], numbers[1], numbers[2]);
    return write_text(obj, &obj->data, line);
}

static ombro_status read_position(Obj *obj)
{
    Point point;
    TRY(words_point(obj->reader, &obj->words, &point));
    obj->counts[POSITION]++;
    return list_append(&obj->points, &point, 1, sizeof point, obj->reader->error);
}

static ombro_status read_attribute(Obj *obj, int kind)
{
    float numbers[3] = {0};
    for (int i = 0; i < 3; i++) {
        double value = 0;
        if (word_to_number(words_next(&obj->words), &value))
            numbers[i] = float_or_zero(value);
    }
    obj->counts[kind]++;
    return write_numbers(obj, kind == UV ? "vt" : "vn", numbers);
}

/* Indices count from 1, and 0 stands for none. */
static ombro_status read_corner(Obj *obj, const char *word, size_t indices[KIND_COUNT])
{
    const char *rest = word;
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        char *end;
        long long index = strtoll(rest, &end, 10);
        const bool backward = index < 0;
        if (backward)
            index += (long long)obj->counts[kind] + 1;
        if (((backward || kind == POSITION) && index < 1) || (*end && *end != '/'))
            return REFUSE(obj->reader, obj->words.line,
                          "the corner '%.40s' names no vertex (they count from 1); correct it "
                          "or " EXPORT_AGAIN,
                          word);
        rest = end + (*end == '/');
        indices[kind] = (size_t)index;
        if (indices[kind] > obj->highest[kind]) {
            obj->highest[kind] = indices[kind];
            obj->highest_line[kind] = obj->words.line;
        }
    }
    return OMBRO_OK;
}

/* A backslash carries a face on to the next line. */
static const char *next_corner(Words *words)
{
    char *word = words_next(words);
    while (word && word[strlen(word) - 1] == '\\' && words_next_line(words)) {
        word[strlen(word) - 1] = '\0';
        if (!*word)
            word = words_next(words);
    }
    return word && *word != '#' ? word : NULL;
}

static ombro_status read_face(Obj *obj)
{
    size_t count = 0;
    bool has_normals = false, is_uneven = false;
    const size_t start = obj->faces.count;
    TRY(write_text(obj, &obj->faces, "f"));
    for (const char *word; (word = next_corner(&obj->words)); count++) {
        size_t indices[KIND_COUNT];
        TRY(read_corner(obj, word, indices));
        is_uneven = (has_normals && !indices[NORMAL]) || word[strlen(word) - 1] == '/';
        has_normals = indices[NORMAL] != 0;
        char corner[80];
        text_print(corner, sizeof corner, " %zu/%zu/%zu", indices[POSITION], indices[UV] + 1,
                   indices[NORMAL] + 1);
        TRY(write_text(obj, &obj->faces, corner));
    }
    if (!obj->words.next_line && (count < 3 || is_uneven))
        return REFUSE(obj->reader, obj->words.line, "is cut short within a face; " COPY_AGAIN);
    if (count < 3) {
        obj->faces.count = start;
        return OMBRO_OK;
    }
    obj->triangle_count += count - 2;
    TRY(polygon_check_size(obj->reader, obj->words.line, count));
    TRY(reader_check_triangle_count(obj->reader, (double)obj->triangle_count));
    return write_text(obj, &obj->faces, "\n");
}

static ombro_status use_material(Obj *obj, const char *name)
{
    const json_t *known = json_object_get(obj->look_by_name, name);
    uint32_t index = (uint32_t)json_integer_value(known);
    if (!known) {
        Look look = look_default();
        look_set_name(&look, name);
        look.is_glass = judge_glass(&look, false); /* stands if no library has the material */
        TRY(reader_add_look(obj->reader, &look, &index));
        if (json_object_set_new_nocheck(obj->look_by_name, name, json_integer(index)) != 0)
            return FAIL_MEMORY(obj->reader->error);
    }
    char line[32];
    text_print(line, sizeof line, "usemtl %u\n", index);
    return write_text(obj, &obj->faces, line);
}

/* SketchUp and Maya name the unit in a comment. */
static void read_comment(Obj *obj, const char *comment)
{
    static const char *const units[][2] = {
        {"centimet", "cm"}, {"millimet", "mm"}, {"inches", "in"}, {"feet", "ft"}};
    if (!text_starts_with(comment, "File units =") && !text_starts_with(comment, "This file uses"))
        return;
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (strstr(comment, units[i][0]))
            obj->reader->stated_unit = units[i][1];
}

static ombro_status read_statement(Obj *obj, const char *key)
{
    if (strcmp(key, "#") == 0)
        read_comment(obj, words_rest(&obj->words));
    obj->ends_in_vertex = key[0] == 'v';
    obj->ends_in_face = strcmp(key, "f") == 0;
    if (obj->ends_in_face)
        return read_face(obj);
    if (strcmp(key, "v") == 0)
        return read_position(obj);
    if (strcmp(key, "vt") == 0 || strcmp(key, "vn") == 0)
        return read_attribute(obj, key[1] == 't' ? UV : NORMAL);
    if (strcmp(key, "usemtl") == 0)
        return use_material(obj, words_rest(&obj->words));
    if (strcmp(key, "surf") == 0)
        return REFUSE(obj->reader, obj->words.line,
                      "has a NURBS surface; export the model as a polygon mesh");
    if (strcmp(key, "mtllib") != 0)
        return OMBRO_OK;
    const char *names = words_rest(&obj->words);
    return list_append(&obj->libraries, (const void *)&names, 1, sizeof names, obj->reader->error);
}

/* OBJ declares no counts and has no end mark, so a cut shows only in how the file ends. */
static ombro_status check_ending(const Obj *obj)
{
    const size_t count = obj->counts[POSITION], unused = count - obj->highest[POSITION];
    const bool mid_line = !obj->words.next_line;
    if (mid_line && unused > 0 && (obj->ends_in_vertex || unused > 8))
        return REFUSE(obj->reader, obj->words.line,
                      "is cut short: it ends within a line, and its last %zu vertices have no "
                      "faces; " COPY_AGAIN,
                      unused);
    if (unused > 0 && obj->triangle_count > 0)
        notes_add(obj->reader->notes,
                  "%s: the last %zu vertices have no faces; check that the file is complete",
                  obj->reader->path, unused);
    else if (mid_line && obj->ends_in_face)
        note_missing_line_end(obj->reader);
    return OMBRO_OK;
}

/* Some exporters write every corner as 7/7/7, with no texture coordinates or no normals at all. */
static ombro_status supply_absent(Obj *obj, int kind)
{
    if (obj->counts[kind] > 0 ||
        obj->highest[kind] > 3 * obj->triangle_count + obj->counts[POSITION])
        return OMBRO_OK;
    for (; obj->counts[kind] < obj->highest[kind]; obj->counts[kind]++)
        TRY(write_text(obj, &obj->data, kind == UV ? "vt 0 0\n" : "vn 0 0 0\n"));
    return OMBRO_OK;
}

static ombro_status read_lines(Obj *obj)
{
    static const char *const names[] = {"vertex", "texture coordinate", "normal"};
    while (words_next_line(&obj->words)) {
        const char *key = words_next(&obj->words);
        if (key)
            TRY(read_statement(obj, key));
    }
    TRY(supply_absent(obj, UV));
    TRY(supply_absent(obj, NORMAL));
    for (int kind = 0; kind < KIND_COUNT; kind++)
        if (obj->highest[kind] > obj->counts[kind])
            return REFUSE(obj->reader, obj->highest_line[kind],
                          "a face uses %s %zu, but the file has %zu; correct it or " EXPORT_AGAIN,
                          names[kind], obj->highest[kind], obj->counts[kind]);
    return check_ending(obj);
}

static ombro_status read_libraries(Obj *obj)
{
    for (size_t i = 0; i < obj->libraries.count && json_object_size(obj->look_by_name) > 0; i++)
        TRY(mtl_read(obj->reader, ((const char **)obj->libraries.items)[i], obj->look_by_name));
    return OMBRO_OK;
}

static ombro_status import_meshes(Obj *obj)
{
    Reader *reader = obj->reader;
    const size_t look_count = reader->looks.count;
    List *corners = calloc(look_count, sizeof *corners);
    if (!corners)
        return FAIL_MEMORY(reader->error);
    ombro_status status =
        import_corners(reader, obj->data.items, obj->data.count, "obj", corners, look_count);
    size_t corner_count = 0;
    for (uint32_t look = 0; look < look_count; look++) {
        if (status == OMBRO_OK)
            status = reader_add_mesh(reader, &corners[look], look);
        corner_count += corners[look].count;
        free(corners[look].items);
    }
    free(corners);
    if (status == OMBRO_OK && corner_count != 3 * obj->triangle_count)
        return REFUSE(reader, 0, "only %zu of its %zu triangles could be read; export it as GLB",
                      corner_count / 3, obj->triangle_count);
    return status;
}

static ombro_status convert(Obj *obj, Bytes *file)
{
    TRY(words_begin(obj->reader, file, &obj->words));
    /* The first of each kind serves the corners that name none. */
    TRY(write_text(obj, &obj->data, "vt 0 0\nvn 0 0 0\n"));
    TRY(use_material(obj, ""));
    TRY(read_lines(obj));
    if (obj->triangle_count == 0)
        return OMBRO_OK;
    TRY(read_libraries(obj));
    const Point *points = obj->points.items, origin = origin_of(points, obj->points.count);
    for (size_t i = 0; i < obj->points.count; i++) {
        float position[3];
        origin_subtract(&origin, &points[i], position);
        TRY(write_numbers(obj, "v", position));
    }
    TRY(write_text(obj, &obj->data, "o model\n"));
    TRY(list_append(&obj->data, obj->faces.items, obj->faces.count, 1, obj->reader->error));
    TRY(import_meshes(obj));
    return reader_place_meshes(obj->reader, origin.at);
}

ombro_status read_obj(Reader *reader, Bytes *file)
{
    Obj obj = {.reader = reader, .look_by_name = json_object()};
    const ombro_status status = convert(&obj, file);
    json_decref(obj.look_by_name);
    free(obj.points.items);
    free(obj.libraries.items);
    free(obj.data.items);
    free(obj.faces.items);
    return status;
}
