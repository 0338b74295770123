#include "sim/model/ply.h"

#include "sim/base/text.h"

#include <math.h>
#include <string.h>

static ombro_status read_type(PlyFile *ply, const char *word, NumberType *type)
{
    static const char *const names[][2] = {
        {"char", "int8"},   {"uchar", "uint8"},  {"short", "int16"},   {"ushort", "uint16"},
        {"int", "int32"},   {"uint", "uint32"},  {"float", "float32"}, {"double", "float64"},
        {"int64", "int64"}, {"uint64", "uint64"}};
    for (size_t i = 0; word && i < COUNT_OF(names); i++) {
        if (text_equal_any_case(word, names[i][0]) || text_equal_any_case(word, names[i][1])) {
            *type = (NumberType)i;
            return OMBRO_OK;
        }
    }
    return REFUSE(ply->reader, ply->words.line,
                  "'%.40s' is not a PLY type such as int or float; " COPY_AGAIN, word ? word : "");
}

static ombro_status read_property(PlyFile *ply)
{
    PlyElement *element = ply->element_count ? &ply->elements[ply->element_count - 1] : NULL;
    if (!element || element->property_count == MAX_PLY_PROPERTIES)
        return REFUSE(ply->reader, ply->words.line,
                      "a property has no element, or is past the limit of %d; " EXPORT_AGAIN,
                      MAX_PLY_PROPERTIES);
    PlyProperty *property = &element->properties[element->property_count++];
    const char *word = words_next(&ply->words);
    property->is_list = word && text_equal_any_case(word, "list");
    if (property->is_list) {
        TRY(read_type(ply, words_next(&ply->words), &property->count_type));
        word = words_next(&ply->words);
    }
    property->name = words_rest(&ply->words);
    return read_type(ply, word, &property->type);
}

static ombro_status read_element(PlyFile *ply)
{
    const char *name = words_next(&ply->words);
    double count = 0;
    if (!word_to_number(words_next(&ply->words), &count) || !(count >= 0 && count < 1e15) ||
        count != floor(count))
        return REFUSE(ply->reader, ply->words.line,
                      "an element needs a name and a count; " COPY_AGAIN);
    if (ply->element_count == MAX_PLY_ELEMENTS)
        return REFUSE(ply->reader, ply->words.line,
                      "has more than %d kinds of element; export only vertices and faces",
                      MAX_PLY_ELEMENTS);
    ply->elements[ply->element_count].name = name;
    ply->elements[ply->element_count++].count = (size_t)count;
    return OMBRO_OK;
}

static ombro_status read_format(PlyFile *ply)
{
    const char *name = words_next(&ply->words);
    ply->is_big_endian = name && strcmp(name, "binary_big_endian") == 0;
    if (name && (ply->is_text ? text_equal_any_case(name, "ascii")
                              : ply->is_big_endian || strcmp(name, "binary_little_endian") == 0))
        return OMBRO_OK;
    return REFUSE(ply->reader, ply->words.line,
                  "the format is not ascii, binary_little_endian or binary_big_endian, or the "
                  "header is cut short; " COPY_AGAIN);
}

/* Ends a binary file's header with a NUL and returns its data. NULL for any other file. */
static char *split_binary(Bytes *file)
{
    char *mark = strstr(file->data, "\nend_header");
    const char *format = strstr(file->data, "\nformat binary");
    char *line_end = mark ? strchr(mark + 1, '\n') : NULL;
    if (!line_end || !format || format > mark)
        return NULL;
    *line_end = '\0';
    return line_end + 1;
}

static ombro_status read_header_line(PlyFile *ply, const char *key)
{
    if (text_equal_any_case(key, "format"))
        return read_format(ply);
    if (text_equal_any_case(key, "element"))
        return read_element(ply);
    if (text_equal_any_case(key, "property"))
        return read_property(ply);
    const char *word = words_next(&ply->words);
    if (word && text_equal_any_case(word, "TextureFile")) {
        if (ply->texture)
            notes_add(ply->reader->notes, "%s: has several textures, and only the first is used",
                      ply->reader->path);
        else
            ply->texture = words_rest(&ply->words);
    }
    return OMBRO_OK;
}

ombro_status ply_read_header(Reader *reader, Bytes *file, PlyFile *ply)
{
    ply->reader = reader;
    ply->next = split_binary(file);
    ply->is_text = !ply->next;
    if (ply->is_text) {
        TRY(words_begin(reader, file, &ply->words));
    } else {
        ply->end = file->data + file->size;
        ply->words = (Words){.rest_of_line = file->data + file->size, .next_line = file->data};
    }
    const char *key = words_next_anywhere(&ply->words);
    if (!key || !text_ends_with(key, "ply"))
        return REFUSE(reader, 1, "does not start with 'ply', so it is not PLY; " EXPORT_AGAIN);
    while (words_next_line(&ply->words)) {
        key = words_next(&ply->words);
        if (key && text_equal_any_case(key, "end_header"))
            return OMBRO_OK;
        if (key)
            TRY(read_header_line(ply, key));
    }
    return REFUSE(reader, ply->words.line, "is cut short before 'end_header'; " COPY_AGAIN);
}

size_t ply_line(const PlyFile *ply)
{
    return ply->is_text ? ply->words.line : 0;
}

ombro_status ply_next_number(PlyFile *ply, const PlyElement *element, NumberType type,
                             double *value)
{
    if (ply->is_text) {
        const char *word = words_next_anywhere(&ply->words);
        if (word_to_number(word, value))
            return OMBRO_OK;
        if (word)
            return REFUSE(ply->reader, ply_line(ply),
                          "'%.40s' is not a number; correct it or " EXPORT_AGAIN, word);
    } else if ((size_t)(ply->end - ply->next) >= number_size(type)) {
        *value = number_at(ply->next, type, ply->is_big_endian);
        ply->next += number_size(type);
        return OMBRO_OK;
    }
    return REFUSE(ply->reader, ply_line(ply),
                  "is cut short: it ends within the %zu '%.40s' elements that its header "
                  "declares; " COPY_AGAIN,
                  element->count, element->name);
}

ombro_status ply_check_end(PlyFile *ply)
{
    if (ply->is_text && !ply->words.next_line)
        note_missing_line_end(ply->reader);
    /* Some writers end a binary file with a line end. */
    if (ply->is_text ? !words_next_anywhere(&ply->words)
                     : ply->next + strspn(ply->next, "\r\n") == ply->end)
        return OMBRO_OK;
    return REFUSE(ply->reader, ply_line(ply),
                  "holds more data than its header declares; correct the counts or " EXPORT_AGAIN);
}
