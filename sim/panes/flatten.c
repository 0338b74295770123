/* Each triangle is tipped into the plane by the shortest turn, and the triangles are laid edge to
 * edge. That is exact for a plane or a cylinder. Otherwise the chart is relaxed to be as rigid as
 * possible, by turns: fit the points to the triangles' shapes, then turn each shape to fit its
 * points. */
#include "sim/panes/flatten.h"

#include "sim/shapes/rectangle.h"

#include <stdlib.h>

enum { ROUNDS = 3, LEAST_ITERATIONS = 25, FACET_VISITS_PER_ROUND = 10000000 };

/* A chart with less strain than this, as a root mean square, is left as it is. */
static const double NEGLIGIBLE_STRAIN = 3e-4;

static const double HOPELESS_SHARE = 0.2;

/* A triangle's true shape, in the plane. The weights are the cotangents of the opposite angles. */
typedef struct Shape {
    Vec2d edges[3];
    double weights[3];
} Shape;

/* What conjugate gradients keep for a point. */
typedef struct Unknown {
    Vec2d residual, direction, product;
    double diagonal;
} Unknown;

typedef struct Layout {
    const Surface *patch;
    Shape *shapes;
    Vec2d *chart;
} Layout;

static Shape tip_into_plane(const Surface *patch, uint32_t facet, const Rectangle *plane)
{
    const Vec3d normal = patch->facets[facet].normal, facing = d3_from_array(plane->normal);
    Shape shape;
    double longest_m2 = 0;
    for (uint32_t k = 0; k < 3; k++) {
        const Vec3d edge = edge_vector(patch, 3 * facet + k),
                    tipped = d3_add_scaled(edge, normal,
                                           -d3_dot(edge, facing) / (1 + d3_dot(normal, facing)));
        shape.edges[k] = (Vec2d){d3_dot(tipped, d3_from_array(plane->across)),
                                 d3_dot(tipped, d3_from_array(plane->up))};
        longest_m2 = fmax(longest_m2, d3_dot(edge, edge));
    }
    /* The floor keeps slivers from making the equations stiff. */
    const double twice_area_m2 = fmax(2 * patch->facets[facet].area_m2, 1e-3 * longest_m2);
    for (uint32_t k = 0; k < 3; k++)
        shape.weights[k] =
            -d2_dot(shape.edges[(k + 1) % 3], shape.edges[(k + 2) % 3]) / twice_area_m2;
    return shape;
}

static Vec2d chart_edge(const Layout *layout, uint32_t edge)
{
    const uint32_t *corners = layout->patch->corners;
    return d2_sub(layout->chart[corners[next_edge(edge)]], layout->chart[corners[edge]]);
}

static uint32_t middle_facet(const Surface *patch)
{
    Vec3d middle = {0};
    for (uint32_t i = 0; i < patch->point_count; i++)
        middle = d3_add_scaled(middle, d3_sub(patch->points[i], patch->points[0]),
                               1.0 / patch->point_count);
    uint32_t nearest = 0;
    double least_m2 = INFINITY;
    for (uint32_t facet = 0; facet < patch->facet_count; facet++) {
        const Vec3d gap =
            d3_sub(d3_sub(patch->points[patch->corners[3 * facet]], patch->points[0]), middle);
        if (d3_dot(gap, gap) < least_m2)
            least_m2 = d3_dot(gap, gap), nearest = facet;
    }
    return nearest;
}

/* Outwards from the middle. `queue` holds the edges by which facets are entered, and the flags are
 * one for each facet and then one for each point. */
static void unfold(const Layout *layout, uint32_t *queue, bool *is_reached)
{
    const Surface *patch = layout->patch;
    const uint32_t *corners = patch->corners, seed = middle_facet(patch);
    bool *is_placed = is_reached + patch->facet_count;
    layout->chart[corners[3 * seed]] = (Vec2d){0, 0};
    layout->chart[corners[3 * seed + 1]] = layout->shapes[seed].edges[0];
    is_reached[seed] = is_placed[corners[3 * seed]] = is_placed[corners[3 * seed + 1]] = true;
    queue[0] = 3 * seed;
    for (uint32_t head = 0, end = 1; head < end; head++) {
        const uint32_t entry = queue[head], out = next_edge(entry), back = next_edge(out);
        const Vec2d *edges = layout->shapes[entry / 3].edges;
        const Vec2d one = d2_add_scaled(layout->chart[corners[out]], edges[out % 3], 1),
                    other = d2_sub(layout->chart[corners[entry]], edges[back % 3]);
        if (!is_placed[corners[back]])
            layout->chart[corners[back]] = d2_add_scaled(one, d2_sub(other, one), 0.5);
        is_placed[corners[back]] = true;
        for (uint32_t edge = entry / 3 * 3; edge < entry / 3 * 3 + 3; edge++) {
            const uint32_t across = patch->opposite[edge];
            if (across != NO_ELEMENT && !is_reached[across / 3]) {
                is_reached[across / 3] = true;
                queue[end++] = across;
            }
        }
    }
}

/* The largest share by which a length in the facet is off. Over 1 if the chart turns it over. */
static double strain_of(const Layout *layout, uint32_t facet)
{
    const Vec2d a = layout->shapes[facet].edges[0], b = layout->shapes[facet].edges[1],
                p = chart_edge(layout, 3 * facet), q = chart_edge(layout, 3 * facet + 1);
    const double twice_area_m2 = d2_cross(a, b);
    if (layout->patch->facets[facet].is_sliver || !(twice_area_m2 > 0))
        return 0;
    const Vec2d by_x = {p.x * b.y - q.x * a.y, p.y * b.y - q.y * a.y},
                by_y = {q.x * a.x - p.x * b.x, q.y * a.x - p.y * b.x};
    const double scale = d2_length((Vec2d){by_x.x + by_y.y, by_x.y - by_y.x}) / (2 * twice_area_m2),
                 shear = d2_length((Vec2d){by_x.x - by_y.y, by_x.y + by_y.x}) / (2 * twice_area_m2);
    return fabs(scale - 1) + shear;
}

static Vec2d preconditioned(const Unknown *unknown)
{
    return d2_add_scaled((Vec2d){0, 0}, unknown->residual,
                         unknown->diagonal > 0 ? 1 / unknown->diagonal : 0);
}

static void begin_fit(const Layout *layout, Unknown *unknowns)
{
    const Surface *patch = layout->patch;
    memset(unknowns, 0, patch->point_count * sizeof *unknowns);
    for (uint32_t edge = 0; edge < 3 * patch->facet_count; edge++) {
        const Shape *shape = &layout->shapes[edge / 3];
        const Vec2d misfit = d2_sub(shape->edges[edge % 3], chart_edge(layout, edge));
        const double weight = shape->weights[edge % 3];
        Unknown *from = &unknowns[patch->corners[edge]],
                *to = &unknowns[patch->corners[next_edge(edge)]];
        from->residual = d2_add_scaled(from->residual, misfit, -weight);
        to->residual = d2_add_scaled(to->residual, misfit, weight);
        from->diagonal += weight;
        to->diagonal += weight;
    }
}

/* Multiplies the directions by the matrix, and returns the curvature of the energy along them. */
static double apply_matrix(const Layout *layout, Unknown *unknowns)
{
    const Surface *patch = layout->patch;
    double curvature = 0;
    for (uint32_t facet = 0; facet < patch->facet_count; facet++) {
        const uint32_t *corners = &patch->corners[3 * facet];
        for (int k = 0; k < 3; k++) {
            Unknown *from = &unknowns[corners[k]], *to = &unknowns[corners[k == 2 ? 0 : k + 1]];
            const Vec2d change = d2_sub(to->direction, from->direction);
            const double weight = layout->shapes[facet].weights[k];
            from->product = d2_add_scaled(from->product, change, -weight);
            to->product = d2_add_scaled(to->product, change, weight);
            curvature += weight * d2_dot(change, change);
        }
    }
    return curvature;
}

static void fit_points(const Layout *layout, Unknown *unknowns)
{
    const uint32_t count = layout->patch->point_count;
    const uint32_t iterations =
        LEAST_ITERATIONS +
        min_u((uint32_t)sqrt(4.0 * count), FACET_VISITS_PER_ROUND / layout->patch->facet_count);
    begin_fit(layout, unknowns);
    double first = 0, previous = 0;
    for (uint32_t iteration = 0; iteration < iterations; iteration++) {
        double misfit = 0;
        for (uint32_t i = 0; i < count; i++)
            misfit += d2_dot(unknowns[i].residual, preconditioned(&unknowns[i]));
        first = iteration ? first : misfit;
        if (misfit <= 1e-6 * first)
            return;
        for (uint32_t i = 0; i < count; i++) {
            unknowns[i].direction =
                d2_add_scaled(preconditioned(&unknowns[i]), unknowns[i].direction,
                              iteration ? misfit / previous : 0);
            unknowns[i].product = (Vec2d){0, 0};
        }
        const double curvature = apply_matrix(layout, unknowns);
        if (!(curvature > 0))
            return;
        for (uint32_t i = 0; i < count; i++) {
            layout->chart[i] =
                d2_add_scaled(layout->chart[i], unknowns[i].direction, misfit / curvature);
            unknowns[i].residual =
                d2_add_scaled(unknowns[i].residual, unknowns[i].product, -misfit / curvature);
        }
        previous = misfit;
    }
}

static void turn_shapes(const Layout *layout)
{
    for (uint32_t facet = 0; facet < layout->patch->facet_count; facet++) {
        Shape *shape = &layout->shapes[facet];
        Vec2d turn = {0, 0};
        for (uint32_t k = 0; k < 3; k++) {
            const Vec2d own = shape->edges[k], laid = chart_edge(layout, 3 * facet + k);
            turn = d2_add_scaled(turn, (Vec2d){d2_dot(own, laid), d2_cross(own, laid)},
                                 shape->weights[k]);
        }
        const double length = d2_length(turn);
        for (uint32_t k = 0; k < 3 && length > 0 && !layout->patch->facets[facet].is_sliver; k++) {
            const Vec2d own = shape->edges[k];
            shape->edges[k] = (Vec2d){(turn.x * own.x - turn.y * own.y) / length,
                                      (turn.y * own.x + turn.x * own.y) / length};
        }
    }
}

typedef struct Strain {
    double mean_square, share_over;
} Strain;

static Strain measure_strain(const Layout *layout, double limit)
{
    double area_m2 = 0, squares_m2 = 0, over_m2 = 0;
    for (uint32_t facet = 0; facet < layout->patch->facet_count; facet++) {
        const double strain = strain_of(layout, facet),
                     own_m2 = layout->patch->facets[facet].area_m2;
        area_m2 += own_m2;
        squares_m2 += strain * strain * own_m2;
        over_m2 += strain <= limit ? 0 : own_m2;
    }
    return (Strain){squares_m2 / area_m2, over_m2 / area_m2};
}

/* Relaxing is the slow part, so it stops once the chart is well within the limit, or far beyond it.
 */
static ombro_status relax(const Layout *layout, double limit, ombro_error *error)
{
    const Strain unfolded = measure_strain(layout, 3 * limit);
    if (unfolded.mean_square < NEGLIGIBLE_STRAIN * NEGLIGIBLE_STRAIN ||
        unfolded.share_over > HOPELESS_SHARE)
        return OMBRO_OK;
    Unknown *unknowns = calloc(layout->patch->point_count + 1, sizeof *unknowns);
    if (!unknowns)
        return FAIL_MEMORY(error);
    for (int round = 0; round < ROUNDS; round++) {
        fit_points(layout, unknowns);
        if (measure_strain(layout, limit / 2).share_over == 0 ||
            measure_strain(layout, limit).share_over > HOPELESS_SHARE)
            break;
        turn_shapes(layout);
    }
    free(unknowns);
    return OMBRO_OK;
}

ombro_status flatten(const Surface *patch, Vec3d facing, double strain, Vec2d *chart,
                     double *strained_share, ombro_error *error)
{
    /* Glass that is level but for rounding has no uphill. */
    const bool is_level = facing.x * facing.x + facing.z * facing.z < 1e-8;
    const double normal[3] = {is_level ? 0 : facing.x, facing.y, is_level ? 0 : facing.z};
    const Rectangle plane = rectangle_facing((double[3]){0}, normal, (double[2]){0});
    const Layout layout = {patch, calloc(patch->facet_count, sizeof(Shape)), chart};
    uint32_t *queue = calloc(patch->facet_count, sizeof *queue);
    bool *is_reached = calloc((size_t)patch->facet_count + patch->point_count, sizeof *is_reached);
    ombro_status status = layout.shapes && queue && is_reached ? OMBRO_OK : FAIL_MEMORY(error);
    if (status == OMBRO_OK) {
        for (uint32_t facet = 0; facet < patch->facet_count; facet++)
            layout.shapes[facet] = tip_into_plane(patch, facet, &plane);
        unfold(&layout, queue, is_reached);
        status = relax(&layout, strain, error);
        *strained_share = measure_strain(&layout, strain).share_over;
    }
    free(layout.shapes);
    free(queue);
    free(is_reached);
    return status;
}
