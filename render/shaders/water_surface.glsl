// The surface of the water in one pixel, from the listed blobs.
//
// Every drop is a distorted spherical cap. Its "place" maps the chart to the cap's unit disc, so it
// is zero at the top and has length one on the contact line, and the surface leans by it. Across a
// pixel the place is taken as linear, so one walk of the lists serves all of the pixel's samples.
#include "blobs.glsl"
#include "panes.glsl"

const float CAPILLARY_LENGTH_M = 2.73e-3;

struct Water {
    vec2 place;
    mat2 place_per_pixel;
    float outside_m; // about the distance to the contact line; negative within it
    float sine;      // of the contact angle
    vec2 sag;        // downhill; the depth is scaled by 1 + dot(sag, place)
    uint drop;       // as a blob has it
};

const Water DRY = Water(vec2(9.0), mat2(0.0), 1e9, 0.0, vec2(0.0), 0u);

// ---- Caps ----

// The largest share of its radius that each harmonic of an outline takes on fully uneven glass.
const vec4 UNEVEN_HARMONICS = vec4(0.085, 0.05, 0.024, 0.012);
const float MAX_SAG = 0.3;

vec2 complex_product(vec2 a, vec2 b)
{
    return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

// The gradient of a harmonic function is added, which keeps the surface a height field and, to
// first order, its area and volume. A weight that sags also draws the outline into a pear.
Water cap_water(Blob cap, Spot spot, float unevenness, vec2 gravity)
{
    vec2 outline = cap_outline(cap);
    vec2 from_center = (spot.chart_m - vec2(cap.x_m, cap.y_m)) / outline.x;
    float size = outline.x / CAPILLARY_LENGTH_M;
    vec2 sag = gravity * min(0.4 * size * size, MAX_SAG);

    // Surface tension keeps small drops round.
    float disorder = sqrt(unevenness) * smoothstep(0.0, 0.5, size);
    uint bits = hash(uint(cap.drop));
    vec4 real = unpackSnorm4x8(bits) * UNEVEN_HARMONICS * disorder;
    vec4 imaginary = unpackSnorm4x8(hash(bits)) * UNEVEN_HARMONICS * disorder;
    vec2 twice = complex_product(gravity, sag), thrice = complex_product(gravity, twice);
    real.xy += vec2(-0.25 * twice.x, 0.16 * thrice.x);
    imaginary.xy += vec2(-0.25 * twice.y, 0.16 * thrice.y);

    // The polynomial is held where it would fold.
    vec2 mirrored = vec2(from_center.x, -from_center.y) / max(length(from_center) / CAP_REACH, 1.0);
    vec2 place = from_center, power = vec2(1.0, 0.0), slope = vec2(0.0);
    for (int i = 0; i < 4; i++) {
        vec2 term = complex_product(vec2(real[i], imaginary[i]), power);
        slope += float(i + 1) * term;
        place += complex_product(term, mirrored);
        power = complex_product(power, mirrored);
    }
    mat2 jacobian = mat2(1.0 + slope.x, slope.y, slope.y, 1.0 - slope.x);
    return Water(place, jacobian * spot.chart_per_pixel_m / outline.x,
                 (length(place) - 1.0) * outline.x, outline.y, sag, uint(cap.drop));
}

// A cap is no wider than its footprint, or else than a hemisphere of its volume.
bool may_reach(float radius_m, float volume_m3, float distance_m)
{
    float needed_m = distance_m / CAP_REACH;
    return needed_m < radius_m || 2.0 / 3.0 * PI * needed_m * needed_m * needed_m < volume_m3;
}

// Where caps overlap, the one that holds the point most deeply. Ties go to the lower index, since
// the order of a list is a matter of chance.
Water nearest_cap(Spot spot, int face, uint grids, vec2 gravity)
{
    Water nearest = DRY;
    uint nearest_index = 0u, cap_count = blob_counts().x, link = 0u;
    float unevenness = panes[spot.pane].unevenness;
    float pixel_m = length(abs(spot.chart_per_pixel_m[0]) + abs(spot.chart_per_pixel_m[1]));
    while (true) {
        // Looking for the next that is near costs much less than shaping each.
        uint index = cap_count;
        while (index == cap_count && (link != 0u || grids != 0u)) {
            if (link == 0u) {
                int grid = findLSB(grids);
                grids &= grids - 1u;
                link = first_links[bucket_of(face, grid,
                                             ivec2(floor(spot.chart_m / cap_cell_m(grid))))];
            }
            if (link == 0u)
                continue;
            uint listed = (link - 1u) / LINKS_PER_BLOB;
            link = next_links[link - 1u];
            vec4 cap = uintBitsToFloat(texelFetch(blob_texels, blob_texel(listed)));
            float gap_m = distance(cap.xy, spot.chart_m) - 0.5 * pixel_m;
            if (listed < cap_count && may_reach(cap.z, cap.w, gap_m))
                index = listed;
        }
        if (index == cap_count)
            return nearest;
        Blob cap = blob_at(index);
        Water water = cap_water(cap, spot, unevenness, gravity);
        if (cap.face == face && (water.outside_m < nearest.outside_m ||
                                 (water.outside_m == nearest.outside_m && index < nearest_index))) {
            nearest = water;
            nearest_index = index;
        }
    }
}

// ---- Particles ----

// The sums are integers, so that the order of a list does not matter.
const float KERNEL_UNITS = 1048576.0;

// A drop's sum of kernels, with lengths in radii of the kernel.
struct Heap {
    float contact_depth; // at which its footprint is that of its cap
    float narrowness;    // the sum falls off about as a Gaussian, and this is 2 over its variance
};

// Fitted to the solver's resting drops of 9 to 160 particles, at 20 to 100 degrees. The limits keep
// the thin tail of a large, running drop.
Heap heap_of(float volume, float contact_angle)
{
    float t = tan(0.5 * contact_angle);
    float radius = pow(volume / (PI / 6.0 * t * (3.0 + t * t)), 1.0 / 3.0);
    return Heap(t * min(0.2 * pow(volume, 0.26), 0.22),
                max(12.0 / (1.0 + pow(radius / 0.86, 3.4)), 3.0));
}

// `excess` is the logarithm of the depth over that at the contact line. For a Gaussian heap this
// gives exactly a cap.
vec2 heap_place(Heap heap, float excess, vec2 gradient)
{
    float steepness = dot(gradient, gradient);
    return -gradient *
           inversesqrt(max(steepness + heap.narrowness * excess, 1e-2 * steepness + 1e-9));
}

// The kernel is (1 - q^2)^3 (Mueller et al. 2003). It has the solver's reach but is broader, so
// single particles leave no lumps.
Water particle_water(Spot spot, int face, bool has_particles)
{
    float radius_m = particle_radius_m();
    uint cap_count = blob_counts().x;
    ivec2 cell = ivec2(floor(spot.chart_m / (2.0 * radius_m)));
    uint link = has_particles ? first_links[bucket_of(face, PARTICLE_GRID, cell)] : 0u;
    ivec3 firsts = ivec3(0), seconds = ivec3(0);
    int volumes = 0;
    uvec2 nearest = uvec2(0u); // its room and its drop
    float to_units = KERNEL_UNITS * 4.0 / (PI * radius_m * radius_m * radius_m);
    for (; link != 0u; link = next_links[link - 1u]) {
        uint index = (link - 1u) / LINKS_PER_BLOB;
        Blob particle = blob_at(index);
        vec2 offset = (spot.chart_m - vec2(particle.x_m, particle.y_m)) / radius_m;
        float room = max(1.0 - dot(offset, offset), 0.0);
        if (room == 0.0 || index < cap_count || particle.face != face)
            continue;
        uvec2 own = uvec2(floatBitsToUint(room), particle.drop);
        nearest = own.x > nearest.x || (own.x == nearest.x && own.y > nearest.y) ? own : nearest;
        float weight = particle.volume_m3 * to_units * room;
        firsts += ivec3(weight * room * vec3(-6.0 * offset, room));
        float volume = min(float(drop_volumes[drop_bucket(particle)]) / DROP_VOLUME_UNITS, 4.0);
        volumes += int(weight * room * room * volume);
        seconds += ivec3(weight * (24.0 * offset.xxy * offset.xyy - 6.0 * room * vec3(1, 0, 1)));
    }
    if (float(firsts.z) < 1e-3 * KERNEL_UNITS)
        return DRY;

    float angle = panes[spot.pane].contact_angle;
    Heap heap = heap_of(max(float(volumes) / float(firsts.z), 1e-3), angle);
    float excess = log(float(firsts.z) / (KERNEL_UNITS * heap.contact_depth));
    vec2 gradient = vec2(firsts.xy) / float(firsts.z);
    mat2 hessian = mat2(seconds.xyyz) / float(firsts.z) - outerProduct(gradient, gradient);
    const float STEP = 0.01;
    vec2 place = heap_place(heap, excess, gradient);
    mat2 jacobian =
        mat2(heap_place(heap, excess + STEP * gradient.x, gradient + STEP * hessian[0]) - place,
             heap_place(heap, excess + STEP * gradient.y, gradient + STEP * hessian[1]) - place) /
        STEP;
    float outside_m = -excess / max(length(gradient), 0.1) * radius_m;
    if (dot(place, place) > 4.0)
        return DRY;
    return Water(place, jacobian * spot.chart_per_pixel_m / radius_m, outside_m,
                 sin(min(angle, 0.5 * PI)), vec2(0.0), nearest.y);
}

Water water_at(Spot spot, int face)
{
    uint grids = used_grids[face];
    vec2 gravity = -view_from_world(vec3(0.0, 1.0, 0.0)) * spot.axes;
    Water cap = nearest_cap(spot, face, grids & ~(1u << PARTICLE_GRID), gravity);
    Water particles = particle_water(spot, face, (grids & (1u << PARTICLE_GRID)) != 0u);
    if (particles.outside_m < cap.outside_m)
        return particles;
    return cap;
}

// The part along the chart of the surface's normal, at a place within the contact line.
vec2 water_lean(Water water, vec2 place)
{
    vec2 lean = water.sine * (place * (1.0 + dot(water.sag, place)) -
                              0.5 * water.sag * (1.0 - dot(place, place)));
    return lean * min(0.995 * inversesqrt(max(dot(lean, lean), 1e-12)), 1.0);
}
