/* The places of a scene's drains and ponds. */
#pragma once

#include "sim/model/model.h"
#include "sim/scene/scene.h"

void waters_extend_bounds(const ombro_scene *scene, Bounds *bounds);

/* Warns of those that will do nothing. */
void note_idle_waters(const ombro_scene *scene, const Bounds *domain, Notes *notes);
