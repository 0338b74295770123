#pragma once

#include "sim/scene/scene.h"

/* Fills in what resolved drops leave to a row of a trace's impacts. The scene then has the values,
 * and no longer names the trace. */
ombro_status take_traced_impacts(ombro_scene *scene, ombro_error *error);
