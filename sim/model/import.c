#include "sim/model/import.h"

#include "sim/model/polygon.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <limits.h>
#include <stdlib.h>

static size_t list_of(const struct aiScene *scene, const struct aiMesh *mesh, size_t list_count)
{
    struct aiString name;
    if (mesh->mMaterialIndex >= scene->mNumMaterials ||
        aiGetMaterialString(scene->mMaterials[mesh->mMaterialIndex], AI_MATKEY_NAME, &name) !=
            aiReturn_SUCCESS)
        return 0;
    const size_t number = strtoul(name.data, NULL, 10);
    return number < list_count ? number : 0;
}

static ombro_status copy_vertex(const Reader *reader, const struct aiMesh *mesh, unsigned index,
                                Vertex *vertex)
{
    if (!mesh->mVertices || index >= mesh->mNumVertices)
        return REFUSE(reader, 0, "a face uses a vertex that does not exist; " EXPORT_AGAIN);
    const struct aiVector3D at = mesh->mVertices[index], none = {0, 0, 0};
    const struct aiVector3D normal = mesh->mNormals ? mesh->mNormals[index] : none;
    const struct aiVector3D uv = mesh->mTextureCoords[0] ? mesh->mTextureCoords[0][index] : none;
    if (!is_coordinate(at.x) || !is_coordinate(at.y) || !is_coordinate(at.z))
        return REFUSE(reader, 0, "a vertex is not a finite number within %g; " EXPORT_AGAIN,
                      MAX_COORDINATE);
    *vertex = (Vertex){{at.x, at.y, at.z}, {normal.x, normal.y, normal.z}, {uv.x, 1 - uv.y}};
    return OMBRO_OK;
}

static ombro_status copy_faces(const Reader *reader, const struct aiMesh *mesh, Vertex *polygon,
                               List *corners)
{
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        TRY(polygon_check_size(reader, 0, face->mNumIndices));
        for (unsigned corner = 0; corner < face->mNumIndices; corner++)
            TRY(copy_vertex(reader, mesh, face->mIndices[corner], &polygon[corner]));
        TRY(polygon_cut(polygon, face->mNumIndices, corners, reader->error));
    }
    return OMBRO_OK;
}

ombro_status import_corners(const Reader *reader, const void *data, size_t size,
                            const char *extension, List *corners, size_t list_count)
{
    if (size > UINT_MAX)
        return REFUSE(reader, 0, "holds more than 4 GiB of geometry; export it as GLB or PLY");
    /* No post-processing: its steps weld nearby vertices and drop faces. */
    const struct aiScene *scene = aiImportFileFromMemory(data, (unsigned)size, 0, extension);
    if (!scene)
        return REFUSE(reader, 0, "cannot be read (%.200s); " EXPORT_AGAIN, aiGetErrorString());
    Vertex *polygon = calloc(MAX_POLYGON_CORNERS, sizeof *polygon);
    ombro_status status = polygon ? OMBRO_OK : FAIL_MEMORY(reader->error);
    for (unsigned i = 0; i < scene->mNumMeshes && status == OMBRO_OK; i++) {
        const struct aiMesh *mesh = scene->mMeshes[i];
        status = copy_faces(reader, mesh, polygon, &corners[list_of(scene, mesh, list_count)]);
    }
    free(polygon);
    aiReleaseImport(scene);
    return status;
}
