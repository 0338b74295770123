#include "sim/scene/winds.h"

#include "kernels/physics/random.h"
#include "sim/base/json.h"
#include "sim/scene/placing.h"

static const double fastest_wind_m_s = 100;

/* Shares of the undisturbed wind by which the field may differ where rain enters: in a default
 * domain, and before a warning. In a wind under the last, they are shares of that. */
static const double fitted_share = 0.05, tolerated_share = 0.1, lightest_wind_m_s = 2;

static const char *file_name(const Item *own)
{
    return strrchr(item_text(own, WIND_FIELD), '/') + 1;
}

/* ---- Loading ---- */

/* By how much the mean speeds of the first and last layers along an axis of the grid differ. */
static double shear_m_s(const WindField *field, int axis)
{
    const size_t layers = field->count[axis],
                 stride = axis == 1 ? field->count[0] : (size_t)field->count[0] * field->count[1],
                 count = (size_t)field->count[0] * field->count[3 - axis];
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        const AirNode *first = &field->nodes[i / stride * stride * layers + i % stride];
        sum +=
            v3_length(first[(layers - 1) * stride].velocity_m_s) - v3_length(first->velocity_m_s);
    }
    return fabs(sum) / (double)count;
}

/* A boundary layer's wind runs along the ground, and grows away from it. */
static bool is_layered_along_z(const WindField *field)
{
    const double speed_m_s = d3_length(field->mean_m_s);
    return fabs(field->mean_m_s.z) < 0.5 * speed_m_s &&
           shear_m_s(field, 2) > fmax(0.1 * speed_m_s, 3 * shear_m_s(field, 1));
}

/* CFD mostly has z up. The ground is then at z = 0, and y runs to both sides or far beyond z. */
static void note_up_axis(const Item *own, const VectorGrid *grid, const WindField *field,
                         Notes *notes)
{
    const Vec3d mean = field->mean_m_s;
    const double height = grid->steps[2][2] * (grid->count[2] - 1),
                 width = grid->steps[1][1] * (grid->count[1] - 1);
    const bool starts_level = fabs(grid->origin[2]) < 0.05 * height,
               is_wide =
                   grid->count[1] == 1 || grid->origin[1] < -0.2 * width || width > 1.2 * height;
    if (!item_given(own, WIND_UP_AXIS) &&
        ((starts_level && is_wide) || is_layered_along_z(field) ||
         (fabs(mean.y) > 0.5 * d3_length(mean) && fabs(mean.y) > 0.5)))
        notes_add(notes,
                  "%s looks as if its z points up; say which does with --set wind.up_axis=z or y",
                  file_name(own));
}

static void note_doubtful_array(const Item *own, const VectorGrid *grid, const WindField *field,
                                Notes *notes)
{
    if (grid->is_guessed)
        notes_add(
            notes,
            "%s: its only array of vectors, '%s', is taken for the wind in m/s; name that, or "
            "three arrays of components as in u,v,w, with --set wind.array=",
            file_name(own), field->array);
    /* Short decimals with their bytes reversed are mostly next to zero. */
    if (field->fastest_m_s < 1e-4)
        notes_add(notes,
                  "%s: array '%s' is calm everywhere; check the time that was saved, and that a "
                  "binary .vtk was written big-endian",
                  file_name(own), field->array);
}

/* At wind.height_m, or its fastest if it is nearly calm there. */
static Vec3d inflow_m_s(const Item *own, const WindField *field)
{
    double most_m_s = 0;
    for (int row = 0; row < PROFILE_ROWS; row++)
        most_m_s = fmax(most_m_s, field->inflow_m_s[row]);
    const double height_m = item_number(own, WIND_GROUND) + item_number(own, WIND_HEIGHT) -
                            field->bounds.min[1],
                 place = (PROFILE_ROWS - 1) *
                         sqrt(fmin(
                             fmax(height_m / (field->bounds.max[1] - field->bounds.min[1]), 0), 1));
    const int row = (int)fmin(place, PROFILE_ROWS - 2);
    const double there_m_s = mix_f(field->inflow_m_s[row], field->inflow_m_s[row + 1],
                                   (float)(place - row)),
                 speed_m_s = item_number(own, WIND_SPEED_SCALE) *
                             (there_m_s > most_m_s / 8 ? there_m_s : most_m_s);
    return (Vec3d){speed_m_s * field->heading.x + 0.0, 0, speed_m_s * field->heading.z + 0.0};
}

static void note_unused_velocity(const Item *own, const WindField *field, Notes *notes)
{
    double given[3];
    item_numbers(own, WIND_VELOCITY, given);
    const Vec3d velocity = d3_from_array(given);
    if (wind_is_inflow(own, field) && d3_length(velocity) > 0 &&
        d3_length(d3_sub(velocity, inflow_m_s(own, field))) > 0.01)
        notes_add(notes,
                  "wind.velocity_m_s has no effect, since the wind follows %s; scale that with "
                  "wind.speed_scale, or set wind.outside=scene",
                  file_name(own));
}

ombro_status wind_load_field(const Item *own, WindField *field, Notes *notes, ombro_error *error)
{
    const char *path = item_text(own, WIND_FIELD);
    const Transform map = world_from_file(
        own, (PlacingKeys){WIND_UNIT, WIND_UP_AXIS, WIND_ORIGIN, WIND_POSITION, WIND_ROTATION}, 1);
    VectorGrid grid;
    *field = (WindField){0};
    ombro_status status = vtk_load(path, item_text(own, WIND_ARRAY), &grid, error);
    status = status ? status
                    : field_place(path, &grid, &map, metres_in_unit(own, WIND_UNIT), field, error);
    free(grid.vectors);
    TRY(status);
    note_doubtful_array(own, &grid, field, notes);
    note_up_axis(own, &grid, field, notes);
    note_unused_velocity(own, field, notes);
    if (field->finest_m > 50 && field->finest_m < ENDLESS_M && !item_given(own, WIND_UNIT))
        notes_add(notes,
                  "%s has points %.0f m apart, which suggests millimetres; say which with --set "
                  "wind.unit=mm or m",
                  file_name(own), field->finest_m);
    return OMBRO_OK;
}

/* ---- The plan ---- */

bool wind_is_inflow(const Item *own, const WindField *field)
{
    return has_field(field) && strcmp(item_text(own, WIND_OUTSIDE), "inflow") == 0;
}

/* The field's profile, as shares of `speed_m_s`. */
static void take_profile(const WindField *field, double speed_m_s, double origin_y_m, Wind *wind)
{
    wind->is_logarithmic = false;
    wind->is_tabulated = speed_m_s > 0;
    wind->floor_m = (float)(field->bounds.min[1] - origin_y_m);
    wind->per_height_m = (float)(1 / (field->bounds.max[1] - field->bounds.min[1]));
    for (int row = 0; row < PROFILE_ROWS && wind->is_tabulated; row++)
        wind->shares[row] =
            (uint16_t)fmin(round(WHOLE_SHARE * field->inflow_m_s[row] / speed_m_s), UINT16_MAX);
}

ombro_status wind_follow_field(Item *own, const WindField *field, ombro_error *error)
{
    const double scale = item_number(own, WIND_SPEED_SCALE);
    if (field->fastest_m_s * scale > fastest_wind_m_s)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s: array '%s' gives a wind of %.3g m/s, past the limit of %g; choose another "
                    "with wind.array, or bring it to m/s with wind.speed_scale",
                    item_text(own, WIND_FIELD), field->array, field->fastest_m_s * scale,
                    fastest_wind_m_s);
    if (!wind_is_inflow(own, field))
        return OMBRO_OK;
    const Vec3d inflow = inflow_m_s(own, field);
    return item_set_numbers(own, WIND_VELOCITY, (double[]){inflow.x, inflow.y, inflow.z}, error);
}

/* Gusts are sinusoids of equal strength, spread over two octaves to either side of their period. */
static Wind undisturbed_wind(const Item *own, double origin_y_m)
{
    const uint64_t seed = (uint64_t)item_number(own, SIM_SEED);
    const double step_s = item_number(own, SIM_DT);
    double mean[3];
    item_numbers(own, WIND_VELOCITY, mean);
    const float roughness_m = (float)item_number(own, WIND_ROUGHNESS);
    Wind wind = {.mean_m_s = v3((float)mean[0], (float)mean[1], (float)mean[2]),
                 .is_logarithmic = strcmp(item_text(own, WIND_PROFILE), "logarithmic") == 0,
                 .ground_m = (float)(item_number(own, WIND_GROUND) - origin_y_m),
                 .per_roughness_m = 1 / roughness_m,
                 .per_reference_log =
                     1 / log_f(max_f((float)item_number(own, WIND_HEIGHT) / roughness_m, 2))};
    const Vec3 level = v3(wind.mean_m_s.x, 0, wind.mean_m_s.z);
    const Vec3 along = v3_length(level) > 1e-6f ? v3_normalize(level) : v3(1, 0, 0);
    const Vec3 directions[2] = {along, v3_scale(v3(-along.z, 0, along.x), 0.75f)};
    const float amplitude_m_s = (float)item_number(own, WIND_GUST) * sqrtf(2.0f / GUST_MODES);
    for (uint32_t i = 0; i < 2 * GUST_MODES; i++) {
        const Random random = random_draw(seed, FOR_GUSTS, i, 0);
        const float octaves = 4 * ((float)(i % GUST_MODES) + uniform(random.c)) / GUST_MODES - 2;
        const double turns = pow_f(2, octaves) / item_number(own, WIND_GUST_PERIOD) * step_s;
        wind.gusts[i] =
            (GustMode){join_bits(random.a, random.b), (uint64_t)((turns - floor(turns)) * 0x1p64),
                       v3_scale(directions[i / GUST_MODES], amplitude_m_s)};
    }
    return wind;
}

/* Besides going with the wind they slide obliquely, so that they change in a calm too. */
static Eddies plan_eddies(const Item *own, Vec3 mean_m_s)
{
    const double speed_m_s = item_number(own, WIND_TURBULENCE),
                 side_m = EDDY_CUBE_LENGTHS * item_number(own, WIND_EDDY),
                 sliding[3] = {0.31, 0.47, 0.23};
    Eddies eddies = {.speed_m_s = (float)speed_m_s, .nodes_per_m = (float)(EDDY_SIDE / side_m)};
    for (uint32_t axis = 0; axis < 3; axis++) {
        const double turns = (along_axis(mean_m_s, axis) + sliding[axis] * speed_m_s) *
                             item_number(own, SIM_DT) / side_m;
        eddies.drift_per_step[axis] = (uint32_t)(uint64_t)((turns - floor(turns)) * 0x1p32);
    }
    return eddies;
}

Wind plan_wind(const Item *own, const WindField *field, const double origin_m[3])
{
    const double scale = item_number(own, WIND_SPEED_SCALE);
    Wind wind = undisturbed_wind(own, origin_m[1]);
    if (wind_is_inflow(own, field))
        take_profile(field, scale > 0 ? v3_length(wind.mean_m_s) / scale : 0, origin_m[1], &wind);
    if (has_field(field))
        wind.field = field_relative_to(field, origin_m, scale);
    wind.eddies = plan_eddies(own, wind.mean_m_s);
    wind.is_disturbed = has_field(field) || wind.eddies.speed_m_s > 0;
    return wind;
}

/* ---- Where rain enters ---- */

typedef struct Entry {
    bool has_field; /* whether the domain holds any of it */
    double disturbance_m_s, wind_m_s;
} Entry;

/* Where the domain is the larger, rain meets the field at the field's own faces. */
static Entry measure_entry(const Item *own, const WindField *field, const Bounds *domain)
{
    double low[3], size[3];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = fmax(domain->min[axis], field->bounds.min[axis]);
        size[axis] = fmin(domain->max[axis], field->bounds.max[axis]) - low[axis];
        if (size[axis] <= 0)
            return (Entry){false, 0, 0};
    }
    const Wind wind = plan_wind(own, field, low);
    const Box box = {v3(0, 0, 0), v3_from_d3(d3_from_array(size))};
    return (Entry){true, entry_disturbance_m_s(&wind, box),
                   v3_length(wind.mean_m_s) * wind_share(&wind, box.max.y)};
}

static bool is_disturbed(Entry entry, double share)
{
    return entry.disturbance_m_s > share * fmax(entry.wind_m_s, lightest_wind_m_s);
}

/* Returns whether it has grown. */
static bool grow_towards(const Bounds *limit, Bounds *domain)
{
    const double step_m = ceil((domain->max[1] - domain->min[1]) / 5);
    bool has_grown = false;
    for (int axis = 0; axis < 3; axis++) {
        const bool has_room =
            domain->max[axis] - domain->min[axis] + 2 * step_m <= (axis == 1 ? 400 : 1000);
        const double low = axis == 1 ? domain->min[axis]
                                     : fmax(domain->min[axis] - step_m, floor(limit->min[axis])),
                     high = fmin(domain->max[axis] + step_m, ceil(limit->max[axis]));
        if (!has_room || limit->max[axis] - limit->min[axis] >= ENDLESS_M)
            continue;
        has_grown |= low < domain->min[axis] || high > domain->max[axis];
        domain->min[axis] = fmin(domain->min[axis], low);
        domain->max[axis] = fmax(domain->max[axis], high);
    }
    return has_grown;
}

Bounds wind_fit_domain(const Item *own, const WindField *field, double share, Bounds domain)
{
    while (is_disturbed(measure_entry(own, field, &domain), fmin(share, fitted_share)) &&
           grow_towards(&field->bounds, &domain))
        continue;
    return domain;
}

void wind_note_entry(const Item *own, const WindField *field, const Bounds *domain, Notes *notes)
{
    const Entry entry = measure_entry(own, field, domain);
    const double *low = field->bounds.min, *high = field->bounds.max;
    if (!entry.has_field)
        notes_add(notes,
                  "%s lies outside the domain, from [%.10g, %.10g, %.10g] to [%.10g, %.10g, "
                  "%.10g]; check "
                  "wind.unit, wind.up_axis and wind.origin_m",
                  file_name(own), low[0], low[1], low[2], high[0], high[1], high[2]);
    if (!is_disturbed(entry, tolerated_share))
        return;
    const Bounds fit = wind_fit_domain(own, field, 1, *domain);
    if (!is_disturbed(measure_entry(own, field, &fit), tolerated_share))
        notes_add(
            notes,
            "the domain is too small for rain to enter undisturbed: at its faces the wind of %s "
            "is up to %.2g m/s from the undisturbed %.2g m/s; enlarge it to [%.10g, %.10g, %.10g] "
            "and [%.10g, %.10g, %.10g]",
            file_name(own), entry.disturbance_m_s, entry.wind_m_s, fit.min[0], fit.min[1],
            fit.min[2], fit.max[0], fit.max[1], fit.max[2]);
    else
        notes_add(notes,
                  "%s is too small for rain to enter undisturbed: where it enters, the wind is up "
                  "to %.2g "
                  "m/s from the undisturbed %.2g m/s; %s",
                  file_name(own), entry.disturbance_m_s, entry.wind_m_s,
                  wind_is_inflow(own, field)
                      ? "resample it higher and further upwind, and give it a domain as large"
                      : "give wind.velocity_m_s and wind.profile as the CFD had them, or set "
                        "wind.outside=inflow");
}

json_t *describe_field(const Item *own, const WindField *field)
{
    double outside_m_s[3];
    item_numbers(own, WIND_VELOCITY, outside_m_s);
    return json_pack("{ss ss ss s[iii] sf so so sf sf so}", "type", "wind field", "array",
                     field->array, "vector_arrays", field->choices, "points", (int)field->count[0],
                     (int)field->count[1], (int)field->count[2], "spacing_m", field->finest_m,
                     "min_m", json_vector(field->bounds.min), "max_m",
                     json_vector(field->bounds.max), "valid_share", field->valid_share,
                     "fastest_m_s", field->fastest_m_s * item_number(own, WIND_SPEED_SCALE),
                     "outside_m_s", json_vector(outside_m_s));
}
