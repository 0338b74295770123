/* Lists the arrays of a .vti file. Appended data are not XML, so Expat reads only up to them. */
#include "sim/base/text.h"
#include "sim/wind/reading.h"

#include <expat.h>
#include <math.h>

enum { FEED_BYTES = 1 << 20 };

typedef struct Xml {
    VtkFile *file;
    XML_Parser parser;
    ombro_status status;
    int depth, array_depth; /* the second is 0 outside an array that is listed */
    enum { ELSEWHERE, IN_POINT_DATA, IN_CELL_DATA } place;
    int64_t piece[6];
    size_t piece_count;
    bool has_image, has_appended, is_appended_raw;
} Xml;

static const char *attribute(const char **attributes, const char *name, const char *usual)
{
    for (; *attributes; attributes += 2)
        if (strcmp(*attributes, name) == 0)
            return attributes[1];
    return usual;
}

static ombro_status read_numbers(const Xml *xml, const char **attributes, const char *name,
                                 const char *usual, int count, double *values)
{
    const char *whole = attribute(attributes, name, usual), *text = whole;
    for (int i = 0; i < count; i++)
        if (!read_decimal(&text, whole + strlen(whole), &values[i]) || !(fabs(values[i]) < 1e15))
            return BAD_VTK(xml->file, "%s is '%.80s'; it should have %d number%s", name, whole,
                           count, count > 1 ? "s" : "");
    return OMBRO_OK;
}

static ombro_status read_extent(const Xml *xml, const char **attributes, const char *name,
                                int64_t extent[6])
{
    double numbers[6];
    TRY(read_numbers(xml, attributes, name, "", 6, numbers));
    for (int i = 0; i < 6; i++)
        extent[i] = (int64_t)numbers[i];
    return check_extent(xml->file, extent);
}

static ombro_status begin_file(Xml *xml, const char *element, const char **attributes)
{
    static const char *const compressors[] = {"", "vtkZLibDataCompressor", "vtkLZ4DataCompressor",
                                              "vtkLZMADataCompressor"};
    VtkFile *file = xml->file;
    const char *type = attribute(attributes, "type", ""),
               *compressor = attribute(attributes, "compressor", "");
    if (strcmp(element, "VTKFile") != 0)
        return BAD_VTK(file, "is XML of <%.40s>, and not VTK's; give a .vti file", element);
    if (strcmp(type, "PImageData") == 0)
        return BAD_VTK(
            file, "%s",
            "is an image in several files; open it in ParaView, and save it as one .vti");
    if (strcmp(type, "ImageData") != 0)
        return refuse_irregular(file, type);
    file->is_big_endian = strcmp(attribute(attributes, "byte_order", ""), "BigEndian") == 0;
    file->length_bytes = strcmp(attribute(attributes, "header_type", ""), "UInt64") == 0 ? 8 : 4;
    for (file->compressor = UNCOMPRESSED; file->compressor <= BY_LZMA; file->compressor++)
        if (strcmp(compressor, compressors[file->compressor]) == 0)
            return OMBRO_OK;
    return BAD_VTK(file, "is packed by %.40s; save it with ZLib, LZ4, LZMA or no compression",
                   compressor);
}

static ombro_status begin_image(Xml *xml, const char **attributes)
{
    VtkFile *file = xml->file;
    xml->has_image = true;
    TRY(read_extent(xml, attributes, "WholeExtent", file->extent));
    TRY(read_numbers(xml, attributes, "Origin", "0 0 0", 3, file->origin));
    TRY(read_numbers(xml, attributes, "Spacing", "1 1 1", 3, file->spacing));
    return read_numbers(xml, attributes, "Direction", "1 0 0 0 1 0 0 0 1", 9, file->direction);
}

static ombro_status begin_piece(Xml *xml, const char **attributes)
{
    const int64_t *whole = xml->file->extent;
    TRY(read_extent(xml, attributes, "Extent", xml->piece));
    for (size_t i = 0; i < 6; i += 2)
        if (xml->piece[i] < whole[i] || xml->piece[i + 1] > whole[i + 1])
            return BAD_VTK(xml->file, "%s", "has a piece outside its WholeExtent; write it again");
    xml->piece_count++;
    return OMBRO_OK;
}

static ombro_status begin_array(Xml *xml, const char **attributes)
{
    const char *format = attribute(attributes, "format", "ascii");
    double components, offset;
    Array *array;
    TRY(read_numbers(xml, attributes, "NumberOfComponents", "1", 1, &components));
    TRY(read_numbers(xml, attributes, "offset", "0", 1, &offset));
    TRY(add_array(xml->file, &array));
    *array = (Array){.components = (uint32_t)fmin(fmax(components, 0), 1e6),
                     .is_of_cells = xml->place == IN_CELL_DATA,
                     .type = vtk_type_named(attribute(attributes, "type", "")),
                     .encoding = strcmp(format, "ascii") == 0 ? AS_TEXT : AS_BASE64_BLOCKS,
                     .piece = xml->piece_count,
                     .is_appended = strcmp(format, "appended") == 0,
                     .offset = (uint64_t)fmax(offset, 0)};
    text_print(array->name, sizeof array->name, "%s", attribute(attributes, "Name", ""));
    memcpy(array->extent, xml->piece, sizeof array->extent);
    xml->array_depth = xml->depth;
    return OMBRO_OK;
}

static ombro_status begin(Xml *xml, const char *element, const char **attributes)
{
    if (xml->depth == 1)
        return begin_file(xml, element, attributes);
    if (strcmp(element, "ImageData") == 0 && !xml->has_image)
        return begin_image(xml, attributes);
    if (strcmp(element, "Piece") == 0 && xml->has_image)
        return begin_piece(xml, attributes);
    if (strcmp(element, "DataArray") == 0 && xml->place != ELSEWHERE && !xml->array_depth)
        return begin_array(xml, attributes);
    if (xml->piece_count > 0 && text_is_among(element, "PointData CellData"))
        xml->place = element[0] == 'P' ? IN_POINT_DATA : IN_CELL_DATA;
    if (strcmp(element, "AppendedData") == 0) {
        xml->has_appended = true;
        xml->is_appended_raw = strcmp(attribute(attributes, "encoding", ""), "raw") == 0;
    }
    return OMBRO_OK;
}

static void stop_on_failure(Xml *xml, ombro_status status)
{
    xml->status = status;
    if (status != OMBRO_OK)
        XML_StopParser(xml->parser, XML_FALSE);
}

static void on_start(void *context, const char *element, const char **attributes)
{
    Xml *xml = context;
    xml->depth++;
    if (xml->status == OMBRO_OK)
        stop_on_failure(xml, begin(xml, element, attributes));
}

static void on_end(void *context, const char *element)
{
    Xml *xml = context;
    xml->array_depth = xml->depth == xml->array_depth ? 0 : xml->array_depth;
    xml->depth--;
    if (text_is_among(element, "PointData CellData"))
        xml->place = ELSEWHERE;
}

static void on_text(void *context, const char *text, int length)
{
    Xml *xml = context;
    if (xml->status != OMBRO_OK || xml->depth != xml->array_depth)
        return;
    Rows *held = &((Array *)xml->file->arrays.items)[xml->file->arrays.count - 1].text;
    stop_on_failure(xml, rows_reserve(held, (size_t)length, 1, xml->file->error));
    if (xml->status != OMBRO_OK)
        return;
    memcpy((char *)held->items + held->count, text, (size_t)length);
    held->count += (size_t)length;
}

static ombro_status parse(Xml *xml, const char *text, size_t size, bool is_whole)
{
    XML_SetUserData(xml->parser, xml);
    XML_SetElementHandler(xml->parser, on_start, on_end);
    XML_SetCharacterDataHandler(xml->parser, on_text);
    for (size_t done = 0; done < size; done += FEED_BYTES) {
        const bool is_last = size - done <= FEED_BYTES;
        if (XML_Parse(xml->parser, text + done, is_last ? (int)(size - done) : FEED_BYTES,
                      is_last && is_whole) == XML_STATUS_OK)
            continue;
        TRY(xml->status);
        return FAIL(xml->file->error, OMBRO_BAD_INPUT,
                    "%s:%lu: is cut short or damaged (%s); write or copy the file again",
                    xml->file->path, XML_GetCurrentLineNumber(xml->parser),
                    XML_ErrorString(XML_GetErrorCode(xml->parser)));
    }
    return OMBRO_OK;
}

ombro_status list_xml(VtkFile *file)
{
    const char *text = file->bytes.data + strspn(file->bytes.data, " \t\r\n"),
               *end = file->bytes.data + file->bytes.size, *tag = strstr(text, "<AppendedData"),
               *mark = tag ? strchr(tag, '_') : NULL, *appended = mark ? mark + 1 : end;
    /* Whatever it declares, text in any other encoding has been converted. */
    Xml xml = {.file = file, .parser = XML_ParserCreate("UTF-8")};
    if (!xml.parser)
        return FAIL_MEMORY(file->error);
    const ombro_status status = parse(&xml, text, (size_t)((mark ? mark : end) - text), !mark);
    XML_ParserFree(xml.parser);
    TRY(status);
    Array *arrays = file->arrays.items;
    for (size_t i = 0; i < file->arrays.count; i++) {
        Array *array = &arrays[i];
        array->data = array->end = end;
        if (array->is_appended && xml.has_appended && array->offset < (size_t)(end - appended)) {
            array->data = appended + array->offset;
            array->encoding = xml.is_appended_raw ? AS_BLOCKS : AS_BASE64_BLOCKS;
        } else if (!array->is_appended && array->text.items) {
            array->data = array->text.items;
            array->end = array->data + array->text.count;
        }
    }
    return OMBRO_OK;
}
