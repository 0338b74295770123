#include "sim/camera/entries.h"

#include "sim/base/file.h"
#include "sim/base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

enum { MAX_FILE_BYTES = 16 << 20, MAX_DEPTH = 16 };

/* The names that lead to the value being read. */
typedef struct Reader {
    const char *path;
    Entries *entries;
    ombro_error *error;
    char names[MAX_DEPTH][48];
    int depth;
    bool is_new; /* whether a name has been read since the last value */
} Reader;

static ombro_status add_value(Reader *reader, const char *text, size_t length, size_t line)
{
    Entries *entries = reader->entries;
    if (reader->is_new) {
        if (entries->count == MAX_ENTRIES)
            return FAIL(reader->error, OMBRO_BAD_INPUT,
                        "%s:%zu: has more than %d keys, and so is no calibration file",
                        reader->path, line, MAX_ENTRIES);
        Entry *fresh = &entries->items[entries->count++];
        *fresh = (Entry){.line = line};
        for (int i = 0; i < reader->depth; i++) {
            const size_t used = strlen(fresh->name);
            /* OpenCV and ROS keep a matrix's numbers under `data`. */
            if (reader->names[i][0] && !text_is_among(reader->names[i], "data opencv_storage"))
                text_print(fresh->name + used, sizeof fresh->name - used, "%s%s", used ? "." : "",
                           reader->names[i]);
        }
        reader->is_new = false;
    }
    Entry *entry = &entries->items[entries->count - 1];
    char word[64], *end;
    text_print(word, sizeof word, "%.*s", (int)(length < sizeof word ? length : sizeof word), text);
    const double number = text_to_number(word, &end);
    if (end == word || *end || !isfinite(number)) {
        if (!entry->word[0])
            text_print(entry->word, sizeof entry->word, "%s", word);
    } else if (entry->count++ < MAX_ENTRY_NUMBERS) {
        entry->numbers[entry->count - 1] = number;
    }
    return OMBRO_OK;
}

static ombro_status add_words(Reader *reader, const char *text, const char *end, size_t line)
{
    static const char gaps[] = " \t\n";
    while ((text += strspn(text, gaps)) < end) {
        const size_t length = strcspn(text + 1, " \t\n<") + 1;
        TRY(add_value(reader, text, length, line));
        text += length;
    }
    return OMBRO_OK;
}

static void set_name(Reader *reader, const char *name, size_t length)
{
    char *own = reader->names[reader->depth - 1];
    text_print(own, sizeof reader->names[0], "%.*s", (int)(length < 64 ? length : 64), name);
    reader->is_new = true;
}

static ombro_status descend(Reader *reader, size_t line)
{
    if (reader->depth == MAX_DEPTH)
        return FAIL(reader->error, OMBRO_BAD_INPUT,
                    "%s:%zu: is nested more than %d deep, and so is no calibration file",
                    reader->path, line, MAX_DEPTH);
    reader->names[reader->depth++][0] = '\0';
    return OMBRO_OK;
}

/* ---- KITTI ---- */

static bool is_kitti(const char *text)
{
    for (; *text; text += strcspn(text, "\n"), text += *text == '\n') {
        text += strspn(text, " \t");
        const size_t name = strspn(text, "PK_rect0123456789"), gap = strspn(text + name, ": \t");
        if ((text[0] == 'P' || text[0] == 'K') && name > 1 && gap > 0 &&
            strspn(text + name + gap, "0123456789+-.") > 0)
            return true;
    }
    return false;
}

static ombro_status read_kitti(Reader *reader, const char *text)
{
    reader->depth = 1;
    for (size_t line = 1; *text; line++) {
        const char *end = text + strcspn(text, "\n");
        text += strspn(text, " \t");
        const size_t length = strcspn(text, ": \t\n");
        set_name(reader, text, length);
        if (length > 0 && text[0] != '#')
            TRY(add_words(reader, text + length + strspn(text + length, ": \t"), end, line));
        text = end + (*end == '\n');
    }
    return OMBRO_OK;
}

/* ---- XML, of which OpenCV writes only elements and text ---- */

static ombro_status read_xml(Reader *reader, const char *text)
{
    size_t line = 1;
    while (*text) {
        const bool is_tag = text[0] == '<', is_comment = strncmp(text, "<!--", 4) == 0;
        const char *end =
            is_tag ? strstr(text, is_comment ? "-->" : ">") : text + strcspn(text, "<");
        if (!end)
            break;
        if (!is_tag) {
            TRY(add_words(reader, text, end, line));
        } else if (text[1] == '/') {
            reader->depth -= reader->depth > 0;
            reader->is_new = true;
        } else if (text[1] != '?' && text[1] != '!' && end[-1] != '/') {
            TRY(descend(reader, line));
            set_name(reader, text + 1, strcspn(text + 1, " \t\n>"));
        }
        for (end += is_comment ? 3 : is_tag; text < end; text++)
            line += *text == '\n';
    }
    if (*text || reader->depth > 0)
        return FAIL(reader->error, OMBRO_BAD_INPUT,
                    "%s:%zu: the XML ends before its elements do; copy the file again",
                    reader->path, line);
    return OMBRO_OK;
}

/* ---- YAML and JSON ---- */

typedef struct Nesting {
    bool is_mapping[MAX_DEPTH + 1], wants_key[MAX_DEPTH + 1];
} Nesting;

/* An item of a list goes by its `name`, as a manifest's cameras do. */
static bool is_name_in_list(const Reader *reader, const Nesting *nesting)
{
    const int depth = reader->depth;
    return depth > 1 && nesting->is_mapping[depth] && !nesting->is_mapping[depth - 1] &&
           strcmp(reader->names[depth - 1], "name") == 0;
}

static ombro_status take_event(Reader *reader, Nesting *nesting, const yaml_event_t *event)
{
    const size_t line = event->start_mark.line + 1;
    const bool is_key = nesting->wants_key[reader->depth],
               is_scalar = event->type == YAML_SCALAR_EVENT,
               is_mapping = event->type == YAML_MAPPING_START_EVENT,
               is_start = is_mapping || event->type == YAML_SEQUENCE_START_EVENT;
    if (is_scalar || is_start || event->type == YAML_ALIAS_EVENT)
        nesting->wants_key[reader->depth] = nesting->is_mapping[reader->depth] && !is_key;
    if (is_start) {
        TRY(descend(reader, line));
        nesting->is_mapping[reader->depth] = nesting->wants_key[reader->depth] = is_mapping;
    } else if (is_scalar && is_key) {
        set_name(reader, (const char *)event->data.scalar.value, event->data.scalar.length);
    } else if (is_scalar && is_name_in_list(reader, nesting)) {
        text_print(reader->names[reader->depth - 2], sizeof reader->names[0], "%s",
                   (const char *)event->data.scalar.value);
    } else if (is_scalar) {
        TRY(add_value(reader, (const char *)event->data.scalar.value, event->data.scalar.length,
                      line));
    } else if (event->type == YAML_MAPPING_END_EVENT || event->type == YAML_SEQUENCE_END_EVENT) {
        reader->depth--;
    }
    return OMBRO_OK;
}

static ombro_status read_yaml(Reader *reader, char *text)
{
    /* OpenCV's "%YAML:1.0" is no YAML, but serves as a comment. */
    char *directive = strstr(text, "%YAML");
    if (directive)
        *directive = '#';
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return FAIL_MEMORY(reader->error);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    Nesting nesting = {{false}, {false}};
    ombro_status status = OMBRO_OK;
    for (bool is_over = false; !is_over && status == OMBRO_OK;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event)) {
            status = FAIL(reader->error, OMBRO_BAD_INPUT,
                          "%s:%zu: cannot be read as a calibration file (%s); give one as OpenCV, "
                          "ROS or KITTI writes it",
                          reader->path, parser.problem_mark.line + 1,
                          parser.problem ? parser.problem : "no memory");
            break;
        }
        is_over = event.type == YAML_DOCUMENT_END_EVENT || event.type == YAML_STREAM_END_EVENT;
        status = take_event(reader, &nesting, &event);
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    return status;
}

ombro_status entries_read(const char *path, Entries *entries, ombro_error *error)
{
    Reader reader = {.path = path, .entries = entries, .error = error, .is_new = true};
    Bytes bytes = {0};
    entries->count = 0;
    ombro_status status = file_read(path, MAX_FILE_BYTES, &bytes, error);
    status = status ? status : file_decode_text(path, &bytes, error);
    if (status == OMBRO_OK) {
        char *text = bytes.data;
        status = text[strspn(text, " \t\n")] == '<' ? read_xml(&reader, text)
                 : is_kitti(text)                   ? read_kitti(&reader, text)
                                                    : read_yaml(&reader, text);
    }
    free(bytes.data);
    return status;
}
