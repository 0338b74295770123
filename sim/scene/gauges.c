#include "sim/scene/gauges.h"

Rectangle gauge_rectangle(const Item *gauge)
{
    double center[3], normal[3], size[3];
    item_numbers(gauge, GAUGE_CENTER, center);
    item_numbers(gauge, GAUGE_NORMAL, normal);
    item_numbers(gauge, GAUGE_SIZE, size);
    return rectangle_facing(center, normal, size);
}

double gauge_area_m2(const Item *gauge, const Bounds *domain)
{
    const Rectangle rectangle = gauge_rectangle(gauge);
    Polygon inside = rectangle.outline;
    /* The slack keeps a gauge that lies in a face of the domain. */
    const double slack_m = 1e-7;
    for (int axis = 0; axis < 3; axis++) {
        inside = polygon_clip(&inside, axis, domain->min[axis] - slack_m, 1);
        inside = polygon_clip(&inside, axis, domain->max[axis] + slack_m, -1);
    }
    const double whole_m2 = 4 * rectangle.half_size[0] * rectangle.half_size[1],
                 area_m2 = polygon_area(&inside);
    return area_m2 > (1 - 1e-6) * whole_m2 ? whole_m2 : area_m2;
}

ombro_status gauge_check(const Item *gauge, const Bounds *domain, Notes *notes, ombro_error *error)
{
    double size[3];
    item_numbers(gauge, GAUGE_SIZE, size);
    const double area_m2 = gauge_area_m2(gauge, domain);
    if (area_m2 < 1e-6 * fmax(size[0], size[1]) / 2)
        return REFUSE(error, gauge, GAUGE_CENTER,
                      "puts the gauge outside the domain, [%g, %g, %g] to [%g, %g, %g]; move it, "
                      "or enlarge the domain",
                      domain->min[0], domain->min[1], domain->min[2], domain->max[0],
                      domain->max[1], domain->max[2]);
    if (area_m2 < size[0] * size[1])
        notes_add(notes,
                  "gauge '%s' reaches out of the domain, and measures only the %.4g m2 inside",
                  gauge->name, area_m2);
    return OMBRO_OK;
}
