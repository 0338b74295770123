/* A map as VTK's XML polygon data, with its arrays appended raw. Each piece is a polygon, and has
 * the values of its cell. */
#include "sim/base/file.h"
#include "sim/base/text.h"
#include "sim/catch/map.h"

enum { MAP_FORMAT_VERSION = 1, MOST_ARRAYS = 8 + 2 * MAX_CATCH_CLASSES };

/* Values `first` and on of a column, times `scale`, as floats; or without a column, the cell's
 * number. */
typedef struct CellArray {
    char name[48];
    const char *column;
    size_t first, width;
    double scale;
} CellArray;

typedef struct Sheet {
    const ombro_catch *map;
    CellArray arrays[MOST_ARRAYS];
    size_t array_count;
    uint64_t polygons, points;
} Sheet;

static void list_array(Sheet *sheet, const char *name, const char *ending, CellArray array)
{
    text_print(array.name, sizeof array.name, "%s%s", name, ending);
    sheet->arrays[sheet->array_count++] = array;
}

static void list_arrays(Sheet *sheet)
{
    const ombro_catch *map = sheet->map;
    const char *rain_name;
    const double rain = reference_rain(map, &rain_name);
    list_array(sheet, "ratio", "", (CellArray){"", "ratio", 0, 1, 1});
    list_array(sheet, "error", "", (CellArray){"", "error", 0, 1, 1});
    list_array(sheet, rain_name, "", (CellArray){"", "ratio", 0, 1, rain});
    for (size_t i = 0; i < map->catching.class_count; i++) {
        list_array(sheet, "ratio_", size_label(&map->now.classes[i]).text,
                   (CellArray){"", "size_ratio", i, 1, 1});
        list_array(sheet, "error_", size_label(&map->now.classes[i]).text,
                   (CellArray){"", "size_error", i, 1, 1});
    }
    list_array(sheet, "normal", "", (CellArray){"", "normal", 0, 3, 1});
    list_array(sheet, "object", "", (CellArray){"", "object", 0, 1, 1});
    list_array(sheet, "is_open", "", (CellArray){"", "is_open", 0, 1, 1});
    list_array(sheet, "cell", "", (CellArray){"", NULL, 0, 1, 1});
}

static void declare(FILE *stream, const char *type, const char *name, size_t width, uint64_t bytes,
                    uint64_t *offset)
{
    fprintf(stream,
            "<DataArray type=\"%s\" Name=\"%s\" NumberOfComponents=\"%zu\" format=\"appended\" "
            "offset=\"%llu\"/>\n",
            type, name, width, (unsigned long long)*offset);
    *offset += sizeof(uint64_t) + bytes;
}

static void print_head(FILE *stream, const Sheet *sheet)
{
    uint64_t offset = 0;
    fprintf(stream,
            "<?xml version=\"1.0\"?>\n<VTKFile type=\"PolyData\" version=\"1.0\" "
            "byte_order=\"LittleEndian\" header_type=\"UInt64\">\n"
            "<PolyData>\n<FieldData>\n<DataArray type=\"Int32\" Name=\"ombro_format_version\" "
            "NumberOfTuples=\"1\" format=\"ascii\">%d</DataArray>\n"
            "</FieldData>\n<Piece NumberOfPoints=\"%llu\" NumberOfPolys=\"%llu\">\n<Points>\n",
            MAP_FORMAT_VERSION, (unsigned long long)sheet->points,
            (unsigned long long)sheet->polygons);
    declare(stream, "Float64", "Points", 3, 24 * sheet->points, &offset);
    fputs("</Points>\n<Polys>\n", stream);
    declare(stream, "Int32", "connectivity", 1, 4 * sheet->points, &offset);
    declare(stream, "Int32", "offsets", 1, 4 * sheet->polygons, &offset);
    fputs("</Polys>\n<CellData Scalars=\"ratio\">\n", stream);
    for (const CellArray *array = sheet->arrays; array < sheet->arrays + sheet->array_count;
         array++)
        declare(stream, array->column ? "Float32" : "Int32", array->name, array->width,
                4 * array->width * sheet->polygons, &offset);
    fputs("</CellData>\n</Piece>\n</PolyData>\n<AppendedData encoding=\"raw\">\n_", stream);
}

static void print_length(FILE *stream, uint64_t bytes)
{
    fwrite(&bytes, sizeof bytes, 1, stream);
}

static void print_values(FILE *stream, const ombro_catch *map, const CellArray *array,
                         uint32_t cell)
{
    double values[MAX_CATCH_CLASSES];
    if (!array->column) {
        fwrite(&cell, sizeof cell, 1, stream);
        return;
    }
    cell_values(map, array->column, cell, values);
    if (strcmp(array->column, "normal") == 0)
        turn_into_file(map, values);
    for (size_t i = 0; i < array->width; i++)
        fwrite(&(float){(float)(array->scale * values[array->first + i])}, sizeof(float), 1,
               stream);
}

static void print_sheet(FILE *stream, const void *content)
{
    const Sheet *sheet = content;
    const ombro_catch *map = sheet->map;
    const Piece *pieces = map->surfaces.pieces.items, *end = pieces + map->surfaces.pieces.count;
    print_head(stream, sheet);
    print_length(stream, 24 * sheet->points);
    for (const Piece *piece = pieces; piece < end; piece++) {
        Polygon polygon = placed_piece(map, piece);
        for (int i = 0; i < polygon.count; i++)
            place_in_file(map, polygon.corners[i]);
        fwrite(polygon.corners, sizeof polygon.corners[0],
               piece->area_m2 > 0 ? piece->corner_count : 0, stream);
    }
    print_length(stream, 4 * sheet->points);
    for (uint32_t point = 0; point < sheet->points; point++)
        fwrite(&point, sizeof point, 1, stream);
    print_length(stream, 4 * sheet->polygons);
    uint32_t points = 0;
    for (const Piece *piece = pieces; piece < end; piece++)
        if (piece->area_m2 > 0)
            fwrite(&(uint32_t){points += piece->corner_count}, sizeof points, 1, stream);
    for (const CellArray *array = sheet->arrays; array < sheet->arrays + sheet->array_count;
         array++) {
        print_length(stream, 4 * array->width * sheet->polygons);
        for (const Piece *piece = pieces; piece < end; piece++)
            if (piece->area_m2 > 0)
                print_values(stream, map, array, piece->cell);
    }
    fputs("\n</AppendedData>\n</VTKFile>\n", stream);
}

ombro_status save_vtp(const ombro_catch *map, const char *path, uint32_t flags, ombro_error *error)
{
    Sheet sheet = {.map = map};
    const Piece *pieces = map->surfaces.pieces.items;
    for (size_t i = 0; i < map->surfaces.pieces.count; i++) {
        sheet.polygons += pieces[i].area_m2 > 0;
        sheet.points += pieces[i].area_m2 > 0 ? pieces[i].corner_count : 0;
    }
    list_arrays(&sheet);
    return file_print(path, print_sheet, &sheet, flags, error);
}
