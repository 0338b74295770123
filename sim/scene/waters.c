#include "sim/scene/waters.h"

#include "sim/base/text.h"

/* False for a pond that fills the domain, and so has no rectangle of its own. */
static bool level_rectangle(const Item *item, Section section, Bounds *bounds)
{
    double center[3], size[3];
    item_numbers(item, section == IN_DRAINS ? DRAIN_CENTER : POND_CENTER, center);
    if (!item_numbers(item, section == IN_DRAINS ? DRAIN_SIZE : POND_SIZE, size))
        return false;
    *bounds = (Bounds){{center[0] - size[0] / 2, center[1], center[2] - size[1] / 2},
                       {center[0] + size[0] / 2, center[1], center[2] + size[1] / 2}};
    return true;
}

void waters_extend_bounds(const ombro_scene *scene, Bounds *bounds)
{
    for (Section section = IN_DRAINS; section <= IN_PONDS; section++) {
        for (size_t i = 0; i < scene->lists[section].count; i++) {
            Bounds own;
            if (!level_rectangle(&scene->lists[section].items[i], section, &own))
                continue;
            bounds_include(bounds, own.min);
            bounds_include(bounds, own.max);
        }
    }
}

void note_idle_waters(const ombro_scene *scene, const Bounds *domain, Notes *notes)
{
    const bool has_water = item_number(&scene->own, GROUND_WATER) != 0;
    if (!has_water && item_number(&scene->own, SIM_SPIN_UP) > 0)
        notes_add(notes, "sim.spin_up_s has no effect, since ground.water is false");
    for (Section section = IN_DRAINS; section <= IN_PONDS; section++) {
        const List *list = &scene->lists[section];
        if (!has_water && list->count > 0)
            notes_add(notes, "%s have no effect, since ground.water is false", list_name(section));
        const char *first = NULL;
        size_t count = 0;
        for (size_t i = 0; has_water && i < list->count; i++) {
            Bounds own;
            if (level_rectangle(&list->items[i], section, &own) &&
                (own.max[0] <= domain->min[0] || own.min[0] >= domain->max[0] ||
                 own.max[2] <= domain->min[2] || own.min[2] >= domain->max[2]) &&
                count++ == 0)
                first = list->items[i].name;
        }
        char others[40] = "";
        if (count > 1)
            text_print(others, sizeof others, ", as do %zu more", count - 1);
        if (count > 0)
            notes_add(notes,
                      "%s.%s lies outside the domain%s, and so has no effect; move it, or widen "
                      "domain.min_m and domain.max_m",
                      list_name(section), first, others);
    }
}
