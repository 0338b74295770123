/* Moving a view. Angles are in radians, to the right and upwards. */
#pragma once

#include <ombro/render.h>

/* Makes a camera's view one that the rig can move: upright, at rest, and without a calibration. */
void rig_take(ombro_view *view);

/* Turns the line of sight: about look_at_m to orbit, or about position_m to look round. */
void rig_orbit(ombro_view *view, double right, double up);
void rig_look(ombro_view *view, double right, double up);

/* The unit direction through a point of the picture, which is given in heights of the picture from
 * its middle. */
void rig_ray(const ombro_view *view, double right, double up, double direction[3]);

/* The other way round: `seen` gets a point's offsets to the right, upwards and ahead, of which the
 * first two over the third are such a point. */
void rig_see(const ombro_view *view, const double point_m[3], double seen[3]);

/* Multiplies the distance to look_at_m. */
void rig_zoom(ombro_view *view, double factor);

/* Moves both points along the picture's right, its up and the line of sight, in units of the
 * distance between them. */
void rig_move(ombro_view *view, double right, double up, double ahead);
