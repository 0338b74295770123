/* Writes a scene with every value stated, so that it means the same if defaults ever change. */
#include "sim/base/abi.h"
#include "sim/base/file.h"
#include "sim/base/text.h"
#include "sim/scene/scene.h"

#include <stdio.h>
#include <yaml.h>

typedef struct Writer {
    yaml_document_t document;
    char *folder; /* absolute; NULL to keep paths absolute */
    bool is_whole, omits_defaults;
} Writer;

static int add_text(Writer *writer, const char *text, yaml_scalar_style_t style)
{
    return yaml_document_add_scalar(&writer->document, NULL, (const yaml_char_t *)text, -1, style);
}

static void add_pair(Writer *writer, int mapping, const char *key, int value)
{
    const int name = add_text(writer, key, YAML_PLAIN_SCALAR_STYLE);
    writer->is_whole = writer->is_whole && mapping && name && value &&
                       yaml_document_append_mapping_pair(&writer->document, mapping, name, value);
}

static void add_item(Writer *writer, int sequence, int item)
{
    writer->is_whole = writer->is_whole && sequence && item &&
                       yaml_document_append_sequence_item(&writer->document, sequence, item);
}

static int add_mapping(Writer *writer)
{
    return yaml_document_add_mapping(&writer->document, NULL, YAML_BLOCK_MAPPING_STYLE);
}

static int add_number(Writer *writer, double number)
{
    char text[32];
    text_from_number(text, number);
    return add_text(writer, text, YAML_PLAIN_SCALAR_STYLE);
}

/* The way from one absolute folder to a file, so that the two can be moved together. */
static char *relative_path(const char *folder, const char *path)
{
    char *parent = file_beside(path, "."), *real = parent ? realpath(parent, NULL) : NULL;
    char *from = text_new("%s/", folder),
         *to = real ? text_new("%s%s", real, strrchr(path, '/')) : NULL;
    size_t shared = 0, size;
    for (size_t i = 0; from && to && from[i] && from[i] == to[i]; i++)
        shared = from[i] == '/' ? i + 1 : shared;
    char *relative = NULL;
    FILE *stream = shared > 1 ? open_memstream(&relative, &size) : NULL;
    if (stream) {
        for (const char *slash = from + shared; (slash = strchr(slash, '/')); slash++)
            fputs("../", stream);
        fputs(to + shared, stream);
        fclose(stream);
    }
    free(parent);
    free(real);
    free(from);
    free(to);
    return relative;
}

static int add_numbers(Writer *writer, const double *numbers, size_t count)
{
    const int sequence =
        yaml_document_add_sequence(&writer->document, NULL, YAML_FLOW_SEQUENCE_STYLE);
    for (size_t i = 0; i < count; i++)
        add_item(writer, sequence, add_number(writer, numbers[i]));
    return sequence;
}

static int add_value(Writer *writer, const Item *item, Key key, const double numbers[3])
{
    const Type type = parameter_of(key)->type;
    if (type == TYPE_PATH) {
        char *relative =
            writer->folder ? relative_path(writer->folder, item_text(item, key)) : NULL;
        const int node = add_text(writer, relative ? relative : item_text(item, key),
                                  YAML_DOUBLE_QUOTED_SCALAR_STYLE);
        free(relative);
        return node;
    }
    if (type == TYPE_TEXT)
        return add_text(writer, item_text(item, key), YAML_DOUBLE_QUOTED_SCALAR_STYLE);
    if (type == TYPE_CHOICE)
        return add_text(writer, item_text(item, key), YAML_PLAIN_SCALAR_STYLE);
    if (type == TYPE_BOOLEAN)
        return add_text(writer, numbers[0] != 0 ? "true" : "false", YAML_PLAIN_SCALAR_STYLE);
    if (component_count(type) == 1)
        return add_number(writer, numbers[0]);
    double listed[MAX_LISTED_NUMBERS];
    return type == TYPE_NUMBERS
               ? add_numbers(writer, listed, value_list(item_text(item, key), listed))
               : add_numbers(writer, numbers, component_count(type));
}

/* A group's keys may stand apart in the table, and share one mapping all the same. `mappings` holds
 * it at the group's first key. */
static int group_mapping(Writer *writer, int parent, Key key, int mappings[KEY_COUNT])
{
    const char *name = parameter_of(key)->key;
    const size_t length = strcspn(name, ".");
    if (!name[length])
        return parent;
    Key first = 0;
    while (strncmp(parameter_of(first)->key, name, length + 1) != 0)
        first++;
    if (!mappings[first]) {
        char group[64];
        text_print(group, sizeof group, "%.*s", (int)length, name);
        mappings[first] = add_mapping(writer);
        add_pair(writer, parent, group, mappings[first]);
    }
    return mappings[first];
}

static void add_values(Writer *writer, int mapping, Section section, const Item *item)
{
    int groups[KEY_COUNT] = {0};
    for (Key key = 0; key < KEY_COUNT; key++) {
        double numbers[3];
        const char *name = parameter_of(key)->key, *dot = strchr(name, '.');
        if (section_of(key) != section || !item_numbers(item, key, numbers) ||
            (writer->omits_defaults && !item_given(item, key)))
            continue;
        const int group = group_mapping(writer, mapping, key, groups);
        add_pair(writer, group, dot ? dot + 1 : name, add_value(writer, item, key, numbers));
    }
}

/* No value says that a bare model's ground is still to be put under it. */
static void add_base(Writer *writer, int root, const ombro_scene *scene)
{
    const Item *model = scene->bare == BARE_MODEL ? scene_find(scene, IN_OBJECTS, "model") : NULL;
    if (model && item_given(model, OBJECT_MODEL))
        add_pair(writer, root, "base",
                 add_text(writer, item_text(model, OBJECT_MODEL), YAML_DOUBLE_QUOTED_SCALAR_STYLE));
}

static void add_scene(Writer *writer, const ombro_scene *scene)
{
    const int root = add_mapping(writer);
    add_pair(writer, root, "version", add_number(writer, SCENE_VERSION));
    if (writer->omits_defaults)
        add_base(writer, root, scene);
    add_values(writer, root, IN_SCENE, &scene->own);
    for (Section section = IN_OBJECTS; section < SECTION_COUNT; section++) {
        if (writer->omits_defaults && scene->lists[section].count == 0)
            continue;
        const int sequence =
            yaml_document_add_sequence(&writer->document, NULL, YAML_BLOCK_SEQUENCE_STYLE);
        add_pair(writer, root, list_name(section), sequence);
        for (size_t i = 0; i < scene->lists[section].count; i++) {
            const Item *item = &scene->lists[section].items[i];
            const int mapping = add_mapping(writer);
            add_item(writer, sequence, mapping);
            add_pair(writer, mapping, "name",
                     add_text(writer, item->name, YAML_DOUBLE_QUOTED_SCALAR_STYLE));
            add_values(writer, mapping, section, item);
        }
    }
}

/* Consumes the document. */
static bool emit(yaml_document_t *document, char **text)
{
    size_t size;
    yaml_emitter_t emitter;
    FILE *stream = open_memstream(text, &size);
    bool is_done = stream && yaml_emitter_initialize(&emitter);
    if (is_done) {
        yaml_emitter_set_output_file(&emitter, stream);
        yaml_emitter_set_unicode(&emitter, 1);
        yaml_emitter_set_width(&emitter, -1);
        is_done = yaml_emitter_dump(&emitter, document) && yaml_emitter_close(&emitter);
        yaml_emitter_delete(&emitter);
    } else {
        yaml_document_delete(document);
    }
    return stream && fclose(stream) == 0 && is_done;
}

static ombro_status write_yaml(const ombro_scene *scene, const char *file, bool omits_defaults,
                               char **text, ombro_error *error)
{
    Writer writer = {.is_whole = true, .omits_defaults = omits_defaults};
    *text = NULL;
    if (!yaml_document_initialize(&writer.document, NULL, NULL, NULL, 1, 1))
        return FAIL_MEMORY(error);
    char *parent = file ? file_beside(file, ".") : NULL;
    writer.folder = parent ? realpath(parent, NULL) : NULL;
    add_scene(&writer, scene);
    free(parent);
    free(writer.folder);
    if (emit(&writer.document, text) && writer.is_whole)
        return OMBRO_OK;
    free(*text);
    *text = NULL;
    return FAIL(error, OMBRO_BAD_INPUT,
                "the scene cannot be written as YAML; give its models paths that are UTF-8");
}

ombro_status scene_write_yaml(const ombro_scene *scene, const char *file, char **text,
                              ombro_error *error)
{
    return write_yaml(scene, file, false, text, error);
}

ombro_status ombro_scene_save(const ombro_scene *scene, const char *path, uint32_t flags,
                              ombro_error *error)
{
    REQUIRE(scene && path, error);
    TRY(check_flags(flags, OMBRO_REPLACE | OMBRO_OMIT_DEFAULTS, __func__, error));
    char *text;
    TRY(write_yaml(scene, path, flags & OMBRO_OMIT_DEFAULTS, &text, error));
    const ombro_status status = file_write(path, text, strlen(text), flags & OMBRO_REPLACE, error);
    free(text);
    return status;
}

ombro_status ombro_scene_text(const ombro_scene *scene, uint32_t flags, char **text,
                              ombro_error *error)
{
    REQUIRE(scene && text, error);
    TRY(check_flags(flags, OMBRO_OMIT_DEFAULTS, __func__, error));
    return write_yaml(scene, NULL, flags & OMBRO_OMIT_DEFAULTS, text, error);
}
