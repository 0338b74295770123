/* The container, the JSON and the buffers of a glTF file. */
#include "sim/model/gltf.h"

#include "sim/base/text.h"
#include "sim/model/companions.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { GLB_HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8 };

ombro_status gltf_forgive(Gltf *gltf, ombro_status status, const char *array, size_t index,
                          const char *outcome)
{
    enum { MOST_NOTED = 8 };
    const Reader *reader = gltf->reader;
    if (status != OMBRO_BAD_INPUT)
        return status;
    const char *cause = reader->error ? reader->error->message : "";
    if (text_starts_with(cause, reader->path))
        cause += strlen(reader->path);
    if (gltf->flaw_count++ < MOST_NOTED)
        notes_add(reader->notes, "%s: %s[%zu] %s%s", reader->path, array, index, outcome, cause);
    else
        notes_add(reader->notes, "%s: more of its animations or skins are left out", reader->path);
    return OMBRO_OK;
}

bool gltf_is_text(const json_t *object, const char *key, const char *text)
{
    const char *value = json_string_value(json_object_get(object, key));
    return value && strcmp(value, text) == 0;
}

void gltf_name(const json_t *object, char name[LOOK_NAME_BYTES])
{
    const char *given = json_string_value(json_object_get(object, "name"));
    Look named;
    look_set_name(&named, given ? given : "");
    memcpy(name, named.name, sizeof named.name);
}

size_t gltf_size(const json_t *value, size_t absent)
{
    if (!value)
        return absent;
    const double number = json_is_number(value) ? json_number_value(value) : -1;
    return number >= 0 && number < 1e15 && number == floor(number) ? (size_t)number : NO_INDEX;
}

double gltf_number(const json_t *object, const char *key, double absent)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : absent;
}

bool gltf_numbers(const json_t *object, const char *key, size_t count, double *numbers)
{
    const json_t *array = json_object_get(object, key);
    if (json_array_size(array) != count)
        return !array;
    for (size_t i = 0; i < count; i++) {
        if (!json_is_number(json_array_get(array, i)))
            return false;
        numbers[i] = json_number_value(json_array_get(array, i));
    }
    return true;
}

const json_t *gltf_extension(const json_t *object, const char *name)
{
    return json_object_get(json_object_get(object, "extensions"), name);
}

ombro_status gltf_array(const Gltf *gltf, const json_t *object, const char *key,
                        const json_t **array)
{
    *array = json_object_get(object, key);
    if (*array && !json_is_null(*array) && !json_is_array(*array))
        return REFUSE(gltf->reader, 0, "has a '%s' that is not an array; " EXPORT_AGAIN, key);
    return OMBRO_OK;
}

ombro_status gltf_item(const Gltf *gltf, const char *array, const json_t *index,
                       const json_t **item)
{
    const json_t *items = json_object_get(gltf->root, array);
    const size_t place = gltf_size(index, NO_INDEX);
    *item = json_array_get(items, place);
    if (json_is_object(*item))
        return OMBRO_OK;
    if (place == NO_INDEX)
        return REFUSE(gltf->reader, 0, "an index into '%s' is missing or invalid; " EXPORT_AGAIN,
                      array);
    return REFUSE(gltf->reader, 0, "uses %s[%zu], which it does not have; " EXPORT_AGAIN, array,
                  place);
}

static size_t word_at(const char *bytes)
{
    return (size_t)number_at(bytes, NUMBER_UINT32, false);
}

static ombro_status split_glb(Gltf *gltf, const Bytes *file, Span *json)
{
    if (file->size < GLB_HEADER_BYTES)
        return REFUSE(gltf->reader, 0, "is cut short within its header; " COPY_AGAIN);
    if (word_at(file->data + 4) != 2)
        return REFUSE(gltf->reader, 0, "is GLB version %zu; export it as glTF 2.0",
                      word_at(file->data + 4));
    const size_t size = word_at(file->data + 8);
    if (size > file->size)
        return REFUSE(gltf->reader, 0, "is cut short: it has %zu of its %zu bytes; " COPY_AGAIN,
                      file->size, size);
    for (size_t at = GLB_HEADER_BYTES; at + CHUNK_HEADER_BYTES <= size;) {
        const Span chunk = {file->data + at + CHUNK_HEADER_BYTES, word_at(file->data + at)};
        if (chunk.size > size - at - CHUNK_HEADER_BYTES)
            return REFUSE(gltf->reader, 0, "a chunk runs past the end of the file; " COPY_AGAIN);
        if (memcmp(chunk.data - 4, "JSON", 4) == 0)
            *json = chunk;
        else if (memcmp(chunk.data - 4, "BIN\0", 4) == 0)
            gltf->binary_chunk = chunk;
        at += CHUNK_HEADER_BYTES + chunk.size;
    }
    return json->data ? OMBRO_OK : REFUSE(gltf->reader, 0, "has no JSON chunk; " COPY_AGAIN);
}

/* An extension that changes only how a model looks is no reason to refuse it. */
static ombro_status check_extension(const Gltf *gltf, const char *name)
{
    static const char *const accepted[] = {
        "KHR_materials_",        "EXT_materials_",          "KHR_texture_",
        "EXT_texture_",          "MSFT_texture_",           "KHR_lights_",
        "EXT_lights_",           "KHR_animation_",          "KHR_xmp",
        "KHR_mesh_quantization", "EXT_mesh_gpu_instancing", "CESIUM_RTC"};
    for (size_t i = 0; i < COUNT_OF(accepted); i++)
        if (text_starts_with(name, accepted[i]))
            return OMBRO_OK;
    if (strstr(name, "_compression"))
        return REFUSE(gltf->reader, 0,
                      "is compressed with %.60s; export it without compression, or unpack it "
                      "with glTF Transform: gltf-transform copy FILE plain.glb",
                      name);
    return REFUSE(gltf->reader, 0,
                  "requires the extension %.60s, which Ombro does not read; export it without",
                  name);
}

static ombro_status check_requirements(const Gltf *gltf)
{
    const char *version =
        json_string_value(json_object_get(json_object_get(gltf->root, "asset"), "version"));
    if (!version || version[0] != '2')
        return REFUSE(gltf->reader, 0, "its asset.version is %.20s; export it as glTF 2.0",
                      version ? version : "missing");
    const json_t *required = json_object_get(gltf->root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (name)
            TRY(check_extension(gltf, name));
    }
    return OMBRO_OK;
}

size_t gltf_count(const Gltf *gltf, const char *array)
{
    return json_array_size(json_object_get(gltf->root, array));
}

ombro_status gltf_open(Reader *reader, Bytes *file, Gltf *gltf)
{
    *gltf = (Gltf){.reader = reader};
    Span json = {0};
    const bool is_glb = text_starts_with(file->data, "glTF");
    if (is_glb) {
        TRY(split_glb(gltf, file, &json));
    } else {
        TRY(file_decode_text(reader->path, file, reader->error));
        json = (Span){file->data, file->size};
    }
    while (json.size > 0 && json.data[json.size - 1] == '\0')
        json.size--;
    json_error_t flaw;
    gltf->root = json_loadb(json.data, json.size, JSON_DECODE_INT_AS_REAL, &flaw);
    if (!gltf->root)
        return REFUSE(reader, is_glb || flaw.line < 0 ? 0 : (size_t)flaw.line,
                      "is cut short or not valid JSON (%s); " COPY_AGAIN, flaw.text);
    gltf->buffers = calloc(gltf_count(gltf, "buffers") + 1, sizeof *gltf->buffers);
    gltf->looks = calloc(gltf_count(gltf, "materials") + 1, sizeof *gltf->looks);
    if (!gltf->buffers || !gltf->looks)
        return FAIL_MEMORY(reader->error);
    return check_requirements(gltf);
}

void gltf_close(Gltf *gltf)
{
    for (size_t i = 0; gltf->buffers && i < gltf_count(gltf, "buffers"); i++)
        free(gltf->buffers[i].data);
    free(gltf->buffers);
    free(gltf->looks);
    json_decref(gltf->root);
}

ombro_status gltf_decode_data_uri(const Gltf *gltf, const char *uri, Bytes *bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const char *text = strstr(uri, ";base64,");
    *bytes = (Bytes){malloc(strlen(uri) + 1), 0};
    if (!bytes->data)
        return FAIL_MEMORY(gltf->reader->error);
    if (!text)
        return REFUSE(gltf->reader, 0, "has a data URI that is not base64; " EXPORT_AGAIN);
    uint32_t bits = 0, bit_count = 0;
    for (text += strlen(";base64,"); *text && *text != '='; text++) {
        const char *digit = strchr(digits, *text);
        if (!digit && strchr(" \r\n", *text))
            continue;
        if (!digit)
            return REFUSE(gltf->reader, 0, "has damaged base64 data; " COPY_AGAIN);
        bits = bits << 6 | (uint32_t)(digit - digits);
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes->data[bytes->size++] = (char)(bits >> bit_count);
        }
    }
    return OMBRO_OK;
}

static ombro_status load_buffer(const Gltf *gltf, const char *uri, Bytes *bytes)
{
    if (text_starts_with(uri, "data:"))
        return gltf_decode_data_uri(gltf, uri, bytes);
    char *path = companion_find(gltf->reader->path, uri);
    if (!path)
        return REFUSE(gltf->reader, 0,
                      "its data file '%.200s' is missing; copy it beside the model, or export a "
                      "single GLB file",
                      uri);
    ombro_error cause;
    notes_add(&gltf->reader->parts, "%s", path);
    const ombro_status status = file_read(path, MAX_FILE_BYTES, bytes, &cause);
    free(path);
    if (status != OMBRO_OK)
        return FAIL(gltf->reader->error, status, "%s: %s", gltf->reader->path, cause.message);
    if (text_starts_with(bytes->data, "version https://git-lfs"))
        return REFUSE(gltf->reader, 0,
                      "its data file '%.200s' is a Git LFS pointer; fetch it with 'git lfs pull'",
                      uri);
    return OMBRO_OK;
}

static ombro_status find_buffer(Gltf *gltf, const json_t *index, Span *span)
{
    const json_t *buffer;
    TRY(gltf_item(gltf, "buffers", index, &buffer));
    const char *uri = json_string_value(json_object_get(buffer, "uri"));
    Bytes *bytes = &gltf->buffers[gltf_size(index, 0)];
    const ombro_status status = uri && !bytes->data ? load_buffer(gltf, uri, bytes) : OMBRO_OK;
    if (status != OMBRO_OK) { /* reading may go on, and must not take this for the whole buffer */
        free(bytes->data);
        *bytes = (Bytes){0};
        return status;
    }
    *span = uri ? (Span){bytes->data, bytes->size} : gltf->binary_chunk;
    const size_t declared = gltf_size(json_object_get(buffer, "byteLength"), 0);
    if (!span->data || span->size < declared)
        return REFUSE(gltf->reader, 0,
                      "its data '%.60s' is cut short: it has %zu of its %zu bytes; " COPY_AGAIN,
                      uri ? uri : "BIN", span->size, declared);
    return OMBRO_OK;
}

ombro_status gltf_view(Gltf *gltf, const json_t *index, Span *span, size_t *stride)
{
    const json_t *view;
    Span buffer;
    TRY(gltf_item(gltf, "bufferViews", index, &view));
    TRY(find_buffer(gltf, json_object_get(view, "buffer"), &buffer));
    const size_t offset = gltf_size(json_object_get(view, "byteOffset"), 0);
    const size_t size = gltf_size(json_object_get(view, "byteLength"), NO_INDEX);
    if (offset > buffer.size || size > buffer.size - offset)
        return REFUSE(gltf->reader, 0, "bufferViews[%zu] runs past its buffer; " EXPORT_AGAIN,
                      gltf_size(index, 0));
    *span = (Span){buffer.data + offset, size};
    *stride = gltf_size(json_object_get(view, "byteStride"), 0);
    return OMBRO_OK;
}
