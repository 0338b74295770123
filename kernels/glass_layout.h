/* Water on glass as the world packs it for the renderer. Included by C, CUDA and GLSL.
 *
 * A buffer is GLASS_HEADER_BYTES, which start with the numbers of caps and of particles as 32-bit
 * integers, then the caps, then the particles. */
#ifndef OMBRO_GLASS_LAYOUT_H
#define OMBRO_GLASS_LAYOUT_H

#define GLASS_HEADER_BYTES 32

/* A spherical cap whose footprint has the radius; or an SPH particle, which adds
 * volume * 9 / (pi radius^2) * (1 - q)^6 (1 + 6 q + 35 q^2 / 3) to the depth at q radii from it. */
struct Blob {
    float x_m, y_m; /* in the pane's chart */
    float radius_m, volume_m3;
    float vx_m_s, vy_m_s;
    int face; /* twice the pane's number, plus one on its back */
    int drop; /* the low bits of the id of the drop that it is or belongs to */
};

#endif
