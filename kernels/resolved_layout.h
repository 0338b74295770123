/* The particles of resolved drops as the world packs them for the renderer. Included by C, CUDA and
 * GLSL.
 *
 * A buffer is RESOLVED_HEADER_BYTES, which start with the number of particles as a 32-bit integer,
 * then the particles. */
#ifndef OMBRO_RESOLVED_LAYOUT_H
#define OMBRO_RESOLVED_LAYOUT_H

#define RESOLVED_HEADER_BYTES 32

struct PackedMote {
    float x_m, y_m, z_m; /* from ResolvedPicture's origin */
    int drop;            /* the item of `resolved_drops` that it began in */
    float vx_m_s, vy_m_s, vz_m_s;
    int id;
};

#endif
