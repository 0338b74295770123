/* Tells the formats apart, chooses the array, and gathers it and its mask into one grid. */
#include "sim/base/text.h"
#include "sim/wind/reading.h"

#include <math.h>

static const size_t most_bytes = (size_t)8 << 30;

bool is_wind_path(const char *path)
{
    static const char *const endings[] = {".vti", ".vtk",  ".vtu",  ".vtr", ".vts",
                                          ".vtm", ".pvti", ".pvtu", ".foam"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (text_ends_with(path, endings[i]))
            return true;
    return false;
}

ombro_status refuse_irregular(const VtkFile *file, const char *kind)
{
    return BAD_VTK(file,
                   "holds %.40s, and wind must be on a regular grid. To resample it, open it in "
                   "ParaView, apply the filter Resample To Image with bounds round the buildings "
                   "and points about 0.5 m apart, and save that as .vti",
                   kind[0] ? kind : "no image");
}

ombro_status check_extent(const VtkFile *file, const int64_t extent[6])
{
    double counts[3];
    for (size_t axis = 0; axis < 3; axis++)
        counts[axis] = (double)(extent[2 * axis + 1] - extent[2 * axis] + 1);
    if (fmin(counts[0], fmin(counts[1], counts[2])) < 1)
        return BAD_VTK(file, "%s", "has a grid without points; check what was saved");
    if (counts[0] * counts[1] * counts[2] > MAX_GRID_POINTS ||
        fmax(counts[0], fmax(counts[1], counts[2])) > 1 << 16)
        return BAD_VTK(file,
                       "has %.0f x %.0f x %.0f points, past the limit of %d, or 65536 along an "
                       "axis; resample it more "
                       "coarsely, or in smaller bounds",
                       counts[0], counts[1], counts[2], MAX_GRID_POINTS);
    return OMBRO_OK;
}

ombro_status add_array(VtkFile *file, Array **array)
{
    if (file->arrays.count == MAX_ARRAYS)
        return BAD_VTK(file,
                       "has more than the limit of %d arrays; save it with the velocity alone",
                       MAX_ARRAYS);
    TRY(rows_reserve(&file->arrays, 1, sizeof(Array), file->error));
    *array = (Array *)file->arrays.items + file->arrays.count++;
    return OMBRO_OK;
}

/* ---- The choice of arrays ---- */

static bool is_array(const Array *array, const char *name, uint32_t components, bool is_of_cells)
{
    return array->components == components && array->is_of_cells == is_of_cells &&
           strcmp(array->name, name) == 0;
}

/* Or NULL. */
static const Array *find_owned(const VtkFile *file, const char *name, uint32_t components,
                               bool is_of_cells)
{
    const Array *arrays = file->arrays.items;
    for (size_t i = 0; i < file->arrays.count; i++)
        if (is_array(&arrays[i], name, components, is_of_cells))
            return &arrays[i];
    return NULL;
}

/* That of the points, if the cells have one too; or NULL. */
static const Array *find_array(const VtkFile *file, const char *name, uint32_t components)
{
    const Array *of_points = find_owned(file, name, components, false);
    return of_points ? of_points : find_owned(file, name, components, true);
}

static void list_names(const VtkFile *file, uint32_t components, char *list, size_t size)
{
    const Array *arrays = file->arrays.items;
    list[0] = '\0';
    for (size_t i = 0; i < file->arrays.count && strlen(list) + 1 < size; i++)
        if (find_array(file, arrays[i].name, components) == &arrays[i])
            text_add_item(list, size, "%s", arrays[i].name);
}

static bool is_named_as_velocity(const Array *array)
{
    return text_is_among(array->name, "u umean uavg velocity meanvelocity vel wind");
}

/* The only one, or the only one that is named as a velocity; or NULL. */
static const Array *usual_vectors(const VtkFile *file)
{
    const Array *arrays = file->arrays.items, *last[2] = {NULL, NULL};
    size_t counts[2] = {0, 0};
    for (size_t i = 0; i < file->arrays.count; i++) {
        if (find_array(file, arrays[i].name, 3) != &arrays[i])
            continue;
        const bool is_named = is_named_as_velocity(&arrays[i]);
        last[is_named] = &arrays[i];
        counts[is_named]++;
    }
    return counts[counts[1] > 0] == 1 ? last[counts[1] > 0] : NULL;
}

static bool find_components(const VtkFile *file, const char *names, const Array *chosen[3])
{
    for (size_t i = 0; i < 3; i++) {
        char name[sizeof chosen[0]->name];
        names += strspn(names, ", ");
        text_print(name, sizeof name, "%.*s", (int)strcspn(names, ","), names);
        names += strcspn(names, ",");
        chosen[i] = find_array(file, name, 1);
        if (!chosen[i] || chosen[i]->is_of_cells != chosen[0]->is_of_cells)
            return false;
    }
    return !*names;
}

/* One array of vectors, or three of their components. */
static ombro_status choose_arrays(const VtkFile *file, const char *name, VectorGrid *grid,
                                  const Array *chosen[3])
{
    char scalars[200];
    list_names(file, 3, grid->choices, sizeof grid->choices);
    chosen[0] = name[0] ? find_array(file, name, 3) : usual_vectors(file);
    grid->is_guessed = !name[0] && chosen[0] && !is_named_as_velocity(chosen[0]);
    const char *names = name[0] || grid->choices[0] ? name : "u,v,w";
    text_print(grid->array, sizeof grid->array, "%s", chosen[0] ? chosen[0]->name : names);
    if (chosen[0] || (names[0] && find_components(file, names, chosen)))
        return OMBRO_OK;
    list_names(file, 1, scalars, sizeof scalars);
    if (!grid->choices[0])
        return BAD_VTK(file,
                       "has no array of vectors; save the velocity with it, or name its three "
                       "components as in --set wind.array=u,v,w. Its other arrays: %s",
                       scalars[0] ? scalars : "none");
    return BAD_VTK(file, "has %s%.100s%s; choose one with --set wind.array=: %s",
                   name[0] ? "no array of vectors named '" : "several arrays of vectors", name,
                   name[0] ? "'" : "", grid->choices);
}

/* ---- The grid ---- */

/* Legacy files keep six digits. Doing the same to others, where that hardly moves a point, gives
 * both forms of a field the same bits. */
static double to_six_digits(double value, double slack)
{
    char text[32];
    text_print(text, sizeof text, "%g", value);
    const double rounded = text_to_number(text, NULL);
    return fabs(rounded - value) <= slack ? rounded : value;
}

static ombro_status lay_grid(const VtkFile *file, bool is_of_cells, VectorGrid *grid)
{
    double finest = INFINITY;
    for (size_t axis = 0; axis < 3; axis++) {
        const bool is_flat = tuples_along(file->extent, false, axis) == 1;
        if (!is_flat && fabs(file->spacing[axis]) < 1e-12)
            return BAD_VTK(file,
                           "has a spacing of %g along %c; give the distance between its points",
                           file->spacing[axis], "xyz"[axis]);
        finest = is_flat ? finest : fmin(finest, fabs(file->spacing[axis]));
    }
    for (size_t axis = 0; axis < 3; axis++)
        grid->origin[axis] = to_six_digits(file->origin[axis], 2e-3 * finest);
    for (size_t axis = 0; axis < 3; axis++) {
        const size_t points = tuples_along(file->extent, false, axis);
        const double spacing = to_six_digits(file->spacing[axis], 2e-3 * finest / (double)points),
                     first = (double)file->extent[2 * axis] + (is_of_cells && points > 1 ? 0.5 : 0);
        grid->count[axis] = (uint32_t)tuples_along(file->extent, is_of_cells, axis);
        for (size_t k = 0; k < 3; k++) {
            grid->steps[axis][k] = file->direction[3 * k + axis] * (points > 1 ? spacing : 1);
            grid->origin[k] += first * file->direction[3 * k + axis] * spacing;
        }
    }
    return OMBRO_OK;
}

/* The arrays that say where there is no air, numbered after the components. */
enum { MASK = 3, GHOSTS };

static bool is_marked_invalid(size_t kind, bool is_of_cells, float mark)
{
    enum { HIDDEN_POINT = 2, HIDDEN_CELL = 32 }; /* vtkDataSetAttributes' bits */
    if (kind == MASK)
        return mark == 0;
    return mark > 0 && mark < 256 && (int)mark & (is_of_cells ? HIDDEN_CELL : HIDDEN_POINT);
}

/* `first` is the component that the piece begins with, or MASK or GHOSTS. */
static void put_piece(const VtkFile *file, const Array *piece, const float *values, size_t first,
                      VectorGrid *grid)
{
    size_t start[3], end[3];
    for (size_t axis = 0; axis < 3; axis++) {
        start[axis] = (size_t)(piece->extent[2 * axis] - file->extent[2 * axis]);
        end[axis] = start[axis] + tuples_along(piece->extent, piece->is_of_cells, axis);
        if (end[axis] > grid->count[axis])
            return;
    }
    for (size_t z = start[2]; z < end[2]; z++)
        for (size_t y = start[1]; y < end[1]; y++)
            for (size_t x = start[0]; x < end[0]; x++, values += piece->components) {
                GridVector *vector = &grid->vectors[(z * grid->count[1] + y) * grid->count[0] + x];
                if (first < MASK)
                    memcpy(vector->components + first, values, piece->components * sizeof *values);
                else if (is_marked_invalid(first, piece->is_of_cells, *values))
                    vector->is_valid = 0;
                vector->is_valid = first == 0 ? 1 : vector->is_valid;
            }
}

static ombro_status check_once_a_piece(const VtkFile *file, const Array *first)
{
    const Array *end = (const Array *)file->arrays.items + file->arrays.count, *last = first;
    for (const Array *array = first + 1; array < end; array++) {
        if (!is_array(array, first->name, first->components, first->is_of_cells))
            continue;
        if (array->piece == last->piece)
            return BAD_VTK(file,
                           "has array '%s' more than once; save one time of it, or give each "
                           "array a name of its own",
                           first->name);
        last = array;
    }
    return OMBRO_OK;
}

/* Every piece that has an array like this one. The grid is made once the file has proved to hold
 * that much. */
static ombro_status gather(const VtkFile *file, const Array *like, size_t first, VectorGrid *grid)
{
    const Array *arrays = file->arrays.items;
    const size_t count = tuples_in(file->extent, like->is_of_cells);
    size_t held = 0;
    for (int pass = 0; pass < 2; pass++) {
        if (pass == 1 && (held < count || held > 8 * count))
            return BAD_VTK(file, "array '%s' does not cover the grid once; write the file again",
                           like->name);
        for (const Array *piece = arrays; piece < arrays + file->arrays.count; piece++) {
            if (!is_array(piece, like->name, like->components, like->is_of_cells))
                continue;
            held += tuples_in(piece->extent, piece->is_of_cells);
            if (pass == 0)
                continue;
            float *values;
            ombro_status status = decode_array(file, piece, &values);
            if (status == OMBRO_OK && !grid->vectors &&
                /* NOLINTNEXTLINE(clang-analyzer-optin.portability.UnixAPI): no axis is empty. */
                !(grid->vectors = calloc(count, sizeof(GridVector))))
                status = FAIL_MEMORY(file->error);
            if (status == OMBRO_OK)
                put_piece(file, piece, values, first, grid);
            free(values);
            TRY(status);
        }
    }
    return OMBRO_OK;
}

/* ---- The file ---- */

static ombro_status list_arrays(VtkFile *file)
{
    Bytes *bytes = &file->bytes;
    if (text_ends_with(file->path, ".foam"))
        return refuse_irregular(file, "an OpenFOAM case");
    /* An editor that has marked it has made it text. */
    if (strchr("\xef\xfe\xff", bytes->data[0]) ||
        (strchr(bytes->data, '\r') && !strchr(bytes->data, '\n')))
        TRY(file_decode_text(file->path, bytes, file->error));
    const char *start = bytes->data + strspn(bytes->data, " \t\r\n");
    if (strncasecmp(start, "# vtk", 5) == 0)
        return list_legacy(file);
    if (*start == '<')
        return list_xml(file);
    return BAD_VTK(file, "%s",
                   "is neither a legacy VTK file nor a .vti; save the wind as one of them");
}

static ombro_status load(VtkFile *file, const char *name, VectorGrid *grid)
{
    const Array *chosen[3] = {0};
    TRY(file_read(file->path, most_bytes, &file->bytes, file->error));
    TRY(list_arrays(file));
    TRY(choose_arrays(file, name, grid, chosen));
    TRY(lay_grid(file, chosen[0]->is_of_cells, grid));
    TRY(check_once_a_piece(file, chosen[0]));
    for (size_t first = 0; first < 3; first += chosen[0]->components)
        TRY(gather(file, chosen[first], first, grid));
    for (size_t kind = MASK; kind <= GHOSTS; kind++) {
        const Array *marks = find_owned(file, kind == MASK ? "vtkValidPointMask" : "vtkGhostType",
                                        1, chosen[0]->is_of_cells);
        if (marks)
            TRY(gather(file, marks, kind, grid));
    }
    const size_t count = (size_t)grid->count[0] * grid->count[1] * grid->count[2];
    for (size_t i = 0; grid->vectors && i < count; i++) {
        const float *components = grid->vectors[i].components;
        if (isnan(components[0] + components[1] + components[2]) || grid->vectors[i].is_valid == 0)
            grid->vectors[i] = (GridVector){{0, 0, 0}, 0};
    }
    return OMBRO_OK;
}

ombro_status vtk_load(const char *path, const char *array, VectorGrid *grid, ombro_error *error)
{
    VtkFile file = {.path = path, .error = error, .direction = {1, 0, 0, 0, 1, 0, 0, 0, 1}};
    *grid = (VectorGrid){0};
    const ombro_status status = load(&file, array, grid);
    for (size_t i = 0; i < file.arrays.count; i++)
        free(((Array *)file.arrays.items)[i].text.items);
    free(file.arrays.items);
    free(file.bytes.data);
    return status;
}
