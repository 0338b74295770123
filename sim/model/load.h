/* Model files: glTF, GLB, OBJ, STL and PLY. */
#pragma once

#include "sim/model/model.h"

/* Whether the name ends as a model's does, or as that of a 3D or CAD format for which model_load
 * has advice on conversion. */
bool is_model_path(const char *path);

/* Loads a model in the file's own units and axes. Text formats in surveyed coordinates keep their
 * precision: the large part of each coordinate goes into the instances' transforms. Flaws that
 * leave the geometry whole, such as a missing texture, go to `notes`. On failure `model` is empty.
 */
ombro_status model_load(const char *path, Model *model, Notes *notes, ombro_error *error);
