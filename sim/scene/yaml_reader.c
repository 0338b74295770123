/* Scene files. libyaml makes the tree; this walks it, and gives every value its file and line. */
#include "sim/base/text.h"
#include "sim/scene/scene.h"

#include <yaml.h>

/* Aliases can make a small file stand for a huge tree, so the walk has a budget too. */
enum { MAX_NESTING = 16, MAX_VISITS = 2000000 };

typedef struct Reader {
    ombro_scene *scene;
    yaml_document_t document;
    const char *file;
    ombro_error *error;
    size_t visits;
} Reader;

/* The mapping that is being read. */
typedef struct Target {
    Section section;
    Item *item;
    const char *prefix; /* "rain." */
    size_t *lines;      /* by key: where this file gave it. NULL in a merge, which may repeat. */
    int merges;
} Target;

typedef struct Place {
    char text[512];
} Place;

static Place place_of(const Reader *reader, const yaml_node_t *node)
{
    Place place;
    text_print(place.text, sizeof place.text, "%.480s:%zu", reader->file,
               node->start_mark.line + 1);
    return place;
}

#define REFUSE_AT(reader, node, format, ...) \
    FAIL((reader)->error, OMBRO_BAD_INPUT, "%s: " format, place_of(reader, node).text, __VA_ARGS__)

static yaml_node_t *node_at(Reader *reader, int index)
{
    return yaml_document_get_node(&reader->document, index);
}

/* NULL for a list or mapping. */
static const char *text_of(const yaml_node_t *node)
{
    return node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : NULL;
}

static bool is_blank(const yaml_node_t *node)
{
    const char *text = text_of(node);
    return text && (!text[0] || strcmp(text, "null") == 0 || strcmp(text, "~") == 0);
}

static yaml_node_t *member(Reader *reader, const yaml_node_t *mapping, const char *key)
{
    for (const yaml_node_pair_t *pair = mapping->data.mapping.pairs.start;
         pair < mapping->data.mapping.pairs.top; pair++) {
        const char *text = text_of(node_at(reader, pair->key));
        if (text && strcmp(text, key) == 0)
            return node_at(reader, pair->value);
    }
    return NULL;
}

static ombro_status refuse_repeat(Reader *reader, const yaml_node_t *node, const char *prefix,
                                  const char *key, size_t first_line)
{
    return REFUSE_AT(reader, node,
                     "duplicate key '%s%.100s', first given on line %zu; keep one of them", prefix,
                     key, first_line);
}

/* A list of numbers becomes the text that --set would take. */
static ombro_status read_value(Reader *reader, Target target, Key key, const yaml_node_t *name,
                               const yaml_node_t *node)
{
    const Parameter *parameter = parameter_of(key);
    char joined[64 * MAX_LISTED_NUMBERS] = "[";
    const char *text = text_of(node);
    if (target.lines && target.lines[key])
        return refuse_repeat(reader, name, "", parameter->key, target.lines[key]);
    if (target.lines)
        target.lines[key] = name->start_mark.line + 1;
    if (node->type == YAML_SEQUENCE_NODE &&
        (component_count(parameter->type) > 1 || parameter->type == TYPE_NUMBERS)) {
        const yaml_node_item_t *first = node->data.sequence.items.start;
        for (const yaml_node_item_t *item = first;
             item < node->data.sequence.items.top && item <= first + MAX_LISTED_NUMBERS; item++) {
            const char *part = text_of(node_at(reader, *item));
            text_print(joined + strlen(joined), sizeof joined - strlen(joined), "%s%.40s",
                       item > first ? ", " : "", part && strlen(part) <= 40 ? part : "...");
        }
        text_print(joined + strlen(joined), sizeof joined - strlen(joined), "]");
        text = joined;
    }
    if (!text)
        return REFUSE_AT(reader, name, "%s takes one %s, not a %s", parameter->key,
                         parameter->described.type,
                         node->type == YAML_SEQUENCE_NODE ? "list" : "mapping");
    const bool is_quoted_null =
        is_blank(node) && node->data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    return (is_quoted_null && parameter->type >= TYPE_TEXT ? item_set_literally : item_set)(
        target.item, key, text, place_of(reader, name).text, reader->file, reader->error);
}

static ombro_status read_mapping(Reader *reader, Target target, const yaml_node_t *mapping);

static ombro_status name_item(Reader *reader, Section section, const yaml_node_t *node,
                              char name[MAX_NAME_BYTES + 8])
{
    const yaml_node_t *given = member(reader, node, "name");
    if (given && !text_of(given))
        return REFUSE_AT(reader, given, "%s", "a name must be text");
    if (given) {
        text_print(name, MAX_NAME_BYTES + 8, "%s", text_of(given));
        return OMBRO_OK;
    }
    const char *list = list_name(section);
    size_t number = reader->scene->lists[section].count;
    do
        text_print(name, MAX_NAME_BYTES, "%.*s_%zu", (int)strlen(list) - 1, list, ++number);
    while (scene_find(reader->scene, section, name));
    return OMBRO_OK;
}

/* Items join those of the base by name. An empty list removes the base's. */
static ombro_status read_list(Reader *reader, Section section, const yaml_node_t *list)
{
    if (is_blank(list))
        return OMBRO_OK;
    if (list->type != YAML_SEQUENCE_NODE)
        return REFUSE_AT(reader, list, "%s is a list; start each item with '- name: ...'",
                         list_name(section));
    const bool is_empty = list->data.sequence.items.start == list->data.sequence.items.top;
    if (is_empty)
        scene_clear_list(reader->scene, section);
    for (size_t i = 0; is_empty && section == IN_OBJECTS && i < COUNT_OF(OWNER_KEYS); i++)
        scene_remove_items(reader->scene, OWNER_KEYS[i]);
    bool is_read[MAX_ITEMS] = {false};
    for (const yaml_node_item_t *index = list->data.sequence.items.start;
         index < list->data.sequence.items.top; index++) {
        const yaml_node_t *node = node_at(reader, *index);
        char name[MAX_NAME_BYTES + 8];
        size_t lines[KEY_COUNT] = {0};
        Target target = {section, NULL, "", lines, 0};
        if (node->type != YAML_MAPPING_NODE)
            return REFUSE_AT(reader, node, "an item of %s is a mapping, as in '- {name: a, ...}'",
                             list_name(section));
        TRY(name_item(reader, section, node, name));
        TRY(scene_find_or_add(reader->scene, section, name, place_of(reader, node).text,
                              &target.item, reader->error));
        bool *seen = &is_read[target.item - reader->scene->lists[section].items];
        if (*seen)
            return REFUSE_AT(reader, node, "duplicate name '%s' in %s; give each item its own",
                             name, list_name(section));
        *seen = true;
        TRY(read_mapping(reader, target, node));
    }
    return OMBRO_OK;
}

static ombro_status read_pair(Reader *reader, Target target, const yaml_node_t *name,
                              const yaml_node_t *value)
{
    char whole[160];
    text_print(whole, sizeof whole, "%s%.100s", target.prefix, text_of(name));
    const Key key = find_key(target.section, whole);
    if (key < KEY_COUNT)
        return read_value(reader, target, key, name, value);
    if (target.section != IN_SCENE)
        return strcmp(whole, "name") == 0
                   ? OMBRO_OK
                   : refuse_key(target.section, whole, place_of(reader, name).text, reader->error);
    if (strcmp(whole, "version") == 0 || strcmp(whole, "base") == 0)
        return OMBRO_OK;
    if (find_list(whole, strlen(whole)) != IN_SCENE)
        return read_list(reader, find_list(whole, strlen(whole)), value);
    if (!is_group(whole))
        return refuse_key(IN_SCENE, whole, place_of(reader, name).text, reader->error);
    if (is_blank(value))
        return OMBRO_OK;
    if (value->type != YAML_MAPPING_NODE)
        return REFUSE_AT(reader, name,
                         "%s holds 'key: value' pairs, with a space after each colon; `ombro "
                         "params %s` lists them",
                         whole, whole);
    text_print(whole + strlen(whole), 2, ".");
    target.prefix = whole;
    return read_mapping(reader, target, value);
}

/* YAML's "<<: *anchor". Of several, the first wins. */
static ombro_status read_merge(Reader *reader, Target target, const yaml_node_t *merged)
{
    target.lines = NULL;
    if (++target.merges > MAX_NESTING || ++reader->visits > MAX_VISITS)
        return REFUSE_AT(
            reader, merged,
            "merges are nested more than %d deep or repeated too often; write the values out",
            MAX_NESTING);
    if (merged->type == YAML_MAPPING_NODE)
        return read_mapping(reader, target, merged);
    if (merged->type != YAML_SEQUENCE_NODE)
        return REFUSE_AT(reader, merged, "%s", "'<<' takes a mapping or a list of them");
    for (const yaml_node_item_t *item = merged->data.sequence.items.top;
         item > merged->data.sequence.items.start; item--)
        TRY(read_merge(reader, target, node_at(reader, item[-1])));
    return OMBRO_OK;
}

static ombro_status read_mapping(Reader *reader, Target target, const yaml_node_t *mapping)
{
    const yaml_node_pair_t *first = mapping->data.mapping.pairs.start,
                           *end = mapping->data.mapping.pairs.top;
    const yaml_node_t *merged = member(reader, mapping, "<<");
    if (merged)
        TRY(read_merge(reader, target, merged));
    for (const yaml_node_pair_t *pair = first; pair < end; pair++) {
        const yaml_node_t *name = node_at(reader, pair->key);
        if (!text_of(name))
            return REFUSE_AT(reader, name, "%s", "a key must be text");
        if (++reader->visits > MAX_VISITS)
            return REFUSE_AT(reader, name, "the scene has more than %d values; split it",
                             MAX_VISITS);
        for (const yaml_node_pair_t *earlier = first; earlier < pair; earlier++) {
            const yaml_node_t *other = node_at(reader, earlier->key);
            if (strcmp(text_of(other), text_of(name)) == 0)
                return refuse_repeat(reader, name, target.prefix, text_of(name),
                                     other->start_mark.line + 1);
        }
        if (strcmp(text_of(name), "<<") != 0)
            TRY(read_pair(reader, target, name, node_at(reader, pair->value)));
    }
    return OMBRO_OK;
}

static ombro_status read_base(Reader *reader, const yaml_node_t *base, int depth)
{
    if (!text_of(base) || is_blank(base))
        return REFUSE_AT(reader, base, "%s", "base takes one built-in scene's name or one file");
    const ombro_status status =
        scene_read_source(reader->scene, text_of(base), reader->file, depth + 1, reader->error);
    if (status != OMBRO_OK && reader->error && depth == 0)
        error_write(reader->error, "%s: base: %s", place_of(reader, base).text,
                    reader->error->message);
    return status;
}

static ombro_status read_root(Reader *reader, int depth)
{
    const yaml_node_t *root = yaml_document_get_root_node(&reader->document);
    if (!root || is_blank(root))
        return OMBRO_OK;
    if (root->type != YAML_MAPPING_NODE)
        return REFUSE_AT(reader, root, "%s",
                         "is not a scene, which has lines such as 'rain: {rate_mm_h: 25}'");
    const yaml_node_t *version = member(reader, root, "version"),
                      *base = member(reader, root, "base");
    char *end = NULL;
    if (version &&
        (!text_of(version) || text_to_number(text_of(version), &end) != SCENE_VERSION || *end))
        return REFUSE_AT(
            reader, version,
            "version is '%.20s', but this Ombro reads version %d; correct it, or upgrade Ombro",
            text_of(version) ? text_of(version) : "...", SCENE_VERSION);
    if (base)
        TRY(read_base(reader, base, depth));
    size_t lines[KEY_COUNT] = {0};
    return read_mapping(reader, (Target){IN_SCENE, &reader->scene->own, "", lines, 0}, root);
}

static ombro_status refuse_syntax(const yaml_parser_t *parser, const char *text, const char *file,
                                  ombro_error *error)
{
    if (parser->error == YAML_MEMORY_ERROR)
        return FAIL_MEMORY(error);
    size_t line = parser->problem_mark.line + 1;
    for (size_t i = 0; parser->error == YAML_READER_ERROR && i < parser->problem_offset; i++)
        line += text[i] == '\n';
    char context[128] = "";
    if (parser->context && parser->context_mark.line + 1 != line)
        text_print(context, sizeof context, " (%s from line %zu)", parser->context,
                   parser->context_mark.line + 1);
    const char *start = text;
    for (size_t i = 1; i < line && strchr(start, '\n'); i++)
        start = strchr(start, '\n') + 1;
    start += strspn(start, " ");
    const char *remedy = *start == '\t'  ? "indent with spaces, not tabs"
                         : *start == '`' ? "remove the Markdown fence"
                                         : "check the brackets, quotes and indentation";
    return FAIL(error, OMBRO_BAD_INPUT, "%s:%zu: not valid YAML: %s%s; %s", file, line,
                parser->problem ? parser->problem : "unreadable", context, remedy);
}

/* Reads events only, since libyaml takes quadratic time to load deep nesting. */
static ombro_status check_outline(yaml_parser_t *parser, const char *text, const char *file,
                                  ombro_error *error)
{
    for (int depth = 0, documents = 0;;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event))
            return refuse_syntax(parser, text, file, error);
        const yaml_event_type_t type = event.type;
        const size_t line = event.start_mark.line + 1;
        yaml_event_delete(&event);
        depth += type == YAML_MAPPING_START_EVENT || type == YAML_SEQUENCE_START_EVENT;
        depth -= type == YAML_MAPPING_END_EVENT || type == YAML_SEQUENCE_END_EVENT;
        documents += type == YAML_DOCUMENT_START_EVENT;
        if (depth > MAX_NESTING)
            return FAIL(
                error, OMBRO_BAD_INPUT,
                "%s:%zu: nesting is deeper than the limit of %d; a scene needs four levels at most",
                file, line, MAX_NESTING);
        if (documents > 1 && depth > 0)
            return FAIL(error, OMBRO_BAD_INPUT,
                        "%s:%zu: a second YAML document; remove the '---' before it", file, line);
        if (type == YAML_STREAM_END_EVENT)
            return OMBRO_OK;
    }
}

/* Checks the outline, or loads the tree if there is a document for it. */
static ombro_status parse(const char *text, size_t size, const char *file,
                          yaml_document_t *document, ombro_error *error)
{
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return FAIL_MEMORY(error);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, size);
    ombro_status status = OMBRO_OK;
    if (!document)
        status = check_outline(&parser, text, file, error);
    else if (!yaml_parser_load(&parser, document))
        status = refuse_syntax(&parser, text, file, error);
    yaml_parser_delete(&parser);
    return status;
}

ombro_status scene_read_yaml(ombro_scene *scene, const char *text, size_t size, const char *file,
                             int depth, ombro_error *error)
{
    Reader reader = {.scene = scene, .file = file, .error = error};
    TRY(parse(text, size, file, NULL, error));
    TRY(parse(text, size, file, &reader.document, error));
    if (!scene->own.where || depth == 0) {
        free(scene->own.where);
        scene->own.where = strdup(file);
    }
    const ombro_status status = read_root(&reader, depth);
    yaml_document_delete(&reader.document);
    return status;
}
