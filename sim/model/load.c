#include "sim/model/load.h"

#include "sim/base/text.h"
#include "sim/model/reader.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct Format {
    const char *endings;
    ombro_status (*read)(Reader *reader, Bytes *file);
    const char *kind, *advice; /* of a format that is not read */
} Format;

static const Format formats[] = {
    {".gltf .glb", .read = read_gltf},
    {".obj", .read = read_obj},
    {".ply", .read = read_ply},
    {".stl", .read = read_stl},
    {".ifc .ifczip .ifcxml", .kind = "an IFC building model",
     .advice = "convert it with IfcOpenShell: IfcConvert model.ifc model.glb"},
    {".step .stp .stpz .iges .igs .brep .fcstd", .kind = "a CAD file of curved solids",
     .advice = "convert it to a mesh: open it in FreeCAD, select the parts and use File > Export "
               "as glTF or STL (an STL is usually in mm, with z up)"},
    {".dwg .dxf .dgn", .kind = "a CAD drawing",
     .advice = "convert it to a mesh: use STLOUT in AutoCAD, or open it in FreeCAD and use "
               "File > Export as glTF or STL"},
    {".3dm", .kind = "a Rhino file",
     .advice = "convert it in Rhino with File > Export Selected as GLB or OBJ"},
    {".skp", .kind = "a SketchUp file",
     .advice = "convert it in SketchUp with File > Export > 3D Model as GLB, OBJ or STL"},
    {".rvt .rfa .pln .nwd", .kind = "a BIM project",
     .advice = "export it as OBJ or STL from its own program, or as IFC, and convert that with "
               "IfcOpenShell: IfcConvert model.ifc model.glb"},
    {".sldprt .sldasm .ipt .iam .catpart .catproduct .f3d .x_t .x_b .sat .jt .prt",
     .kind = "a CAD program's own file",
     .advice = "convert it in that program with Save As or Export as STL or glTF"},
    {".fbx .dae .3ds .3mf .x3d .off .lwo .amf", .kind = "a 3D format that Ombro does not read",
     .advice = "convert it with Assimp (package assimp-utils): assimp export FILE model.glb"},
    {".blend .usd .usda .usdc .usdz .abc", .kind = "a 3D format that Ombro does not read",
     .advice = "convert it in Blender: open or import it, then File > Export > glTF 2.0"},
    {".max .c4d .ma .mb", .kind = "a modelling program's own file",
     .advice = "convert it in that program with File > Export as glTF or OBJ"},
    {".wrl .vrml .vtp", .kind = "a 3D format that Ombro does not read",
     .advice = "convert it in ParaView: open it, then File > Save Data as PLY"},
    {".gml .citygml .cityjson", .kind = "a city model",
     .advice = "convert CityGML to CityJSON with citygml-tools, and that with cjio: "
               "cjio city.json export obj city.obj"},
    {".las .laz .e57 .pcd .xyz", .kind = "a point cloud, which has no surface for rain to hit",
     .advice = MESH_THE_POINTS},
};

static const Format *format_of(const char *path)
{
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < COUNT_OF(formats); i++) {
        for (const char *rest = formats[i].endings; rest; rest = strchr(rest + 1, '.')) {
            char ending[16];
            text_print(ending, sizeof ending, "%.*s", (int)strcspn(rest, " "), rest);
            if (text_equal_any_case(dot, ending))
                return &formats[i];
        }
    }
    return NULL;
}

bool is_model_path(const char *path)
{
    return format_of(path) != NULL;
}

/* Files that commonly end up under a model's name. */
static ombro_status refuse_impostor(const Reader *reader, const Bytes *file)
{
    static const struct {
        const char *start, *message;
    } impostors[] = {
        {"version https://git-lfs", "is a Git LFS pointer; fetch the model with 'git lfs pull'"},
        {"/annex/objects/", "is a git-annex pointer; fetch the model with 'git annex get'"},
        {"<!DOCTYPE html", "is a web page; download the raw file, not the page that shows it"},
        {"<!doctype html", "is a web page; download the raw file, not the page that shows it"},
        {"<html", "is a web page; download the raw file, not the page that shows it"},
        {"PK\3\4", "is a ZIP archive; unpack it and give the model inside"},
        {"\x1f\x8b\x08", "is compressed with gzip; unpack it first"},
    };
    if (file->size == 0)
        return REFUSE(reader, 0, "is empty; " COPY_AGAIN);
    const char *start = file->data + strspn(file->data, " \r\n");
    for (size_t i = 0; i < COUNT_OF(impostors); i++)
        if (text_starts_with(start, impostors[i].start))
            return REFUSE(reader, 0, "%s", impostors[i].message);
    return OMBRO_OK;
}

static ombro_status read_model(Reader *reader, Bytes *file)
{
    struct stat facts;
    if (stat(reader->path, &facts) == 0 && !S_ISREG(facts.st_mode))
        return REFUSE(reader, 0, "is %s; give a .gltf, .glb, .obj, .stl or .ply file",
                      S_ISDIR(facts.st_mode) ? "a folder" : "not an ordinary file");
    const Format *format = format_of(reader->path);
    if (!format)
        return REFUSE(reader, 0,
                      "is not named as a model; give a .gltf, .glb, .obj, .stl or .ply file");
    if (!format->read)
        return REFUSE(reader, 0, "is %s; %s", format->kind, format->advice);
    TRY(file_read(reader->path, MAX_FILE_BYTES, file, reader->error));
    TRY(refuse_impostor(reader, file));
    TRY(format->read(reader, file));
    if (reader->instances.count == 0)
        return REFUSE(reader, 0,
                      "has no triangles, and rain cannot hit points, lines or curves; check that "
                      "the file is complete, and export the model as a mesh");
    return OMBRO_OK;
}

ombro_status model_load(const char *path, Model *model, Notes *notes, ombro_error *error)
{
    Reader reader = {.path = path, .notes = notes, .error = error};
    Bytes file = {0};
    const ombro_status status = read_model(&reader, &file);
    free(file.data);
    reader_finish(&reader, model);
    if (status != OMBRO_OK)
        model_free(model);
    return status;
}
