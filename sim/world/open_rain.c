/* Plans the rain outside the domain: kernels/stages/open_rain.h has the method. */
#include "kernels/stages/open_rain.h"
#include "kernels/stages/ground/cells.h"
#include "sim/base/triples.h"
#include "sim/world/weather_tables.h"

/* The lowest layer's tiles are cubes of 64 m, and the highest passes the densest rain. */
enum { LOWEST_TILE_POWER = 18, LEVELS = 56, MAX_LAYERS = OPEN_CLASSES * LEVELS };

static const double MAX_TILES = 1 << 26;

/* One velocity must serve all heights of a logarithmic profile: that at which cameras are. */
static const float WIND_HEIGHT_M = 2;

/* A drop follows each gust as a filter of the first order does. */
static void move_class(const ombro_world *world, const Wind *wind, double time_s, OpenClass *drops)
{
    const float diameter_m = (float)((drops->diameters_m[0] + drops->diameters_m[1]) / 2),
                share = wind_share(wind, wind->ground_m + WIND_HEIGHT_M),
                fall_m_s = world->drags[flight_class_of(volume_of(diameter_m))].fall_m_s;
    const Vec3 mean = scale_horizontal(wind->mean_m_s, share);
    const double steady_m_s[3] = {mean.x, mean.y - fall_m_s, mean.z};
    for (int axis = 0; axis < 3; axis++) {
        drops->velocity_m_s[axis] = steady_m_s[axis];
        drops->travelled_m[axis] = steady_m_s[axis] * time_s;
    }
    for (const GustMode *mode = wind->gusts; mode < wind->gusts + COUNT_OF(wind->gusts); mode++) {
        const double rate = 2 * M_PI * 0x1p-64 * (double)mode->phase_per_step / world->sim.step_s,
                     lag = atan(rate * fall_m_s / world->sim.gravity_m_s2);
        const double phase = 2 * M_PI * 0x1p-64 * (double)mode->phase + rate * time_s - lag,
                     amplitudes[3] = {mode->amplitude_m_s.x, 0, mode->amplitude_m_s.z};
        for (int axis = 0; axis < 3; axis++) {
            if (amplitudes[axis] == 0 || rate == 0)
                continue;
            drops->velocity_m_s[axis] += share * amplitudes[axis] * cos(lag) * sin(phase);
            drops->travelled_m[axis] -= share * amplitudes[axis] * cos(lag) * cos(phase) / rate;
        }
    }
}

static ombro_status describe(const ombro_world *world, Item *own, OpenWeather weather,
                             OpenRain *rain, ombro_error *error)
{
    TRY(item_set_numbers(own, RAIN_RATE, &weather.rate_mm_h, error));
    TRY(item_set_numbers(own, SIM_SEED, (double[]){(double)weather.seed}, error));
    double range_m[2];
    diameter_range(own, world_sizes(world), range_m);
    const double least_m = range_m[0], most_m = range_m[1];
    const bool is_fixed = least_m == most_m;
    double edges_m[OPEN_CLASSES + 1], drops_per_m3[OPEN_CLASSES];
    for (int i = 0; i <= OPEN_CLASSES; i++)
        edges_m[i] = least_m * pow(most_m / least_m, (double)i / OPEN_CLASSES);
    RainFacts facts;
    TRY(spectrum_with(own, world_sizes(world), world->drags, edges_m, OPEN_CLASSES, drops_per_m3,
                      &facts, error));
    *rain = (OpenRain){.seed = weather.seed, .cover_per_m = facts.cover_per_m};
    memcpy(rain->origin_m, world->origin_m, sizeof rain->origin_m);
    const Wind wind = world_plan_wind(world, own);
    for (int i = 0; i < (is_fixed ? 1 : OPEN_CLASSES); i++) {
        rain->classes[i] =
            (OpenClass){.diameters_m = {edges_m[i], edges_m[i + 1]},
                        .drops_per_m3 = is_fixed ? facts.drops_per_m3 : drops_per_m3[i]};
        move_class(world, &wind, weather.time_s, &rain->classes[i]);
    }
    return OMBRO_OK;
}

ombro_status ombro_private_open_rain(const ombro_world *world, OpenWeather weather, OpenRain *rain,
                                     ombro_error *error)
{
    Item own;
    TRY(item_copy(&world->scene->own, &own, error));
    const ombro_status status = describe(world, &own, weather, rain, error);
    item_free(&own);
    return status;
}

/* What the view takes in. */
typedef struct Cone {
    const StreakRequest *request;
    double angles[2]; /* across and down, with the camera's turning */
    Box unit_m;       /* round its part of the unit ball about the eye */
} Cone;

static Vec3 normal_of(const float plane[4])
{
    return v3(plane[0], plane[1], plane[2]);
}

static Cone cone_of(const StreakRequest *request)
{
    Cone cone = {.request = request};
    const Vec3 forward = normal_of(request->planes[4]), one = v3(1, 1, 1);
    for (int i = 0; i < 4; i++) {
        const Vec3 edge =
            v3_cross(normal_of(request->planes[i & 1]), normal_of(request->planes[2 + i / 2]));
        const Vec3 corner = v3_scale(edge, 1 / v3_dot(edge, forward));
        cone.unit_m = (Box){v3_max(v3_min(cone.unit_m.min, corner), v3_scale(one, -1)),
                            v3_min(v3_max(cone.unit_m.max, corner), one)};
        cone.angles[i / 2] +=
            asin((double)clamp_f(v3_dot(normal_of(request->planes[i]), forward), -1, 1)) +
            request->sweep_rad / 2;
    }
    return cone;
}

static double stray_m(const StreakRequest *request, const OpenClass *drops)
{
    const double *velocity = drops->velocity_m_s, largest_diameter_m = 0.01;
    return length3(velocity) * request->exposure_s + request->sweep_m + largest_diameter_m;
}

/* A drop is thinned once its diameter over its distance falls below `angle`. */
static double whole_m(const OpenClass *drops, double angle)
{
    return drops->diameters_m[1] / angle;
}

/* At most: at a distance r, the heads lie within (a r + stray) by (b r + stray). */
static double expected_drops(const Cone *cone, double angle)
{
    const OpenRain *rain = cone->request->open_rain;
    const double *angles = cone->angles, far_m = rain->reach_m;
    double sum = 0;
    for (const OpenClass *drops = rain->classes; drops < rain->classes + OPEN_CLASSES; drops++) {
        const double r = fmin(whole_m(drops, angle), far_m), stray = stray_m(cone->request, drops);
        if (drops->drops_per_m3 > 0)
            sum += drops->drops_per_m3 *
                   (angles[0] * angles[1] * r * r * (far_m - 2 * r / 3) +
                    stray * (angles[0] + angles[1]) * r * r * (0.5 + log(far_m / r)) +
                    stray * stray * r * (2 - r / far_m));
    }
    return sum;
}

/* The least at which the drops fit, with eight standard deviations to spare. It takes only values
 * a sixteenth of a doubling apart, so that it seldom changes from picture to picture. */
static double choose_angle(const Cone *cone, uint32_t room)
{
    int too_small = -40 * 16, enough = 40 * 16;
    while (enough - too_small > 1) {
        const int middle = too_small + (enough - too_small) / 2;
        const double count = expected_drops(cone, exp2(middle / 16.0));
        *(count + 8 * sqrt(count) <= room ? &enough : &too_small) = middle;
    }
    return exp2(enough / 16.0);
}

/* Returns how many tiles it has, which is zero if none of its drops is drawn. */
static double lay_layer(const Cone *cone, int size, int level, double angle, OpenLayer *layer)
{
    const StreakRequest *request = cone->request;
    const OpenRain *rain = request->open_rain;
    const OpenClass *drops = &rain->classes[size];
    const int power = LOWEST_TILE_POWER - (level > 0 ? level - 1 : 0);
    const double marks = ldexp(DROPS_PER_OPEN_TILE, -power), least = level > 0 ? marks : 0;
    if (least >= drops->drops_per_m3)
        return 0;
    const double whole = whole_m(drops, angle),
                 reach_m = fmin(whole * sqrt(drops->drops_per_m3 / least), rain->reach_m),
                 margin_m = stray_m(request, drops) + reach_m * request->sweep_rad;
    double tile_m[3], lattice_m[3], counts[3];
    for (int axis = 0; axis < 3; axis++) {
        const double eye_m = request->eye_m[axis],
                     shift_m = rain->origin_m[axis] - drops->travelled_m[axis];
        const double low_m =
                         fmax(reach_m * along_axis(cone->unit_m.min, axis) - margin_m, -reach_m),
                     high_m =
                         fmin(reach_m * along_axis(cone->unit_m.max, axis) + margin_m, reach_m);
        tile_m[axis] = ldexp(1, (int)floor((power + axis) / 3.0));
        const double first = floor((eye_m + low_m + shift_m) / tile_m[axis]);
        counts[axis] = floor((eye_m + high_m + shift_m) / tile_m[axis]) - first + 1;
        lattice_m[axis] = first * tile_m[axis] - shift_m;
        layer->anchor[axis] = (int64_t)first;
    }
    layer->name = hash_with(hash_with(0, (uint64_t)size), (uint64_t)level);
    layer->lattice_m = v3((float)lattice_m[0], (float)lattice_m[1], (float)lattice_m[2]);
    layer->tile_m = v3((float)tile_m[0], (float)tile_m[1], (float)tile_m[2]);
    layer->velocity_m_s = v3((float)drops->velocity_m_s[0], (float)drops->velocity_m_s[1],
                             (float)drops->velocity_m_s[2]);
    layer->count[0] = (uint32_t)fmin(counts[0], MAX_TILES);
    layer->count[1] = (uint32_t)fmin(counts[2], MAX_TILES);
    layer->least_diameter_m = (float)drops->diameters_m[0];
    layer->most_diameter_m = (float)drops->diameters_m[1];
    layer->least_mark = (float)(least / drops->drops_per_m3);
    layer->most_mark = (float)fmin((least + marks) / drops->drops_per_m3, 1e30);
    layer->whole_m2 = (float)(whole * whole);
    layer->reach_m = (float)reach_m;
    layer->margin_m = (float)margin_m;
    return counts[0] * counts[1] * counts[2];
}

/* False if they have too many tiles, as a narrow view that is oblique to the axes may. */
static bool lay_layers(const Cone *cone, double angle, OpenLayer *layers, OpenView *open)
{
    open->layer_count = open->tile_count = 0;
    for (int i = 0; i < MAX_LAYERS; i++) {
        OpenLayer *layer = &layers[open->layer_count];
        const double tiles = lay_layer(cone, i / LEVELS, i % LEVELS, angle, layer);
        if (open->tile_count + tiles > MAX_TILES)
            return false;
        layer->first_tile = open->tile_count;
        open->tile_count += (uint32_t)tiles;
        open->layer_count += tiles > 0;
    }
    return true;
}

ombro_status world_lay_open_rain(ombro_world *world, const StreakRequest *request, uint32_t room,
                                 OpenView *open, ombro_error *error)
{
    const OpenRain *rain = request->open_rain;
    if (room == 0 || !(rain->reach_m > 0))
        return OMBRO_OK;
    if (!world->open_layers)
        world->open_layers = memory_allocate(&world->memory, MAX_LAYERS, sizeof(OpenLayer));
    if (memory_ran_out(&world->memory))
        return FAIL(
            error, OMBRO_NO_MEMORY,
            "%s has no memory left for the rain outside the domain; lower sim.max_particles",
            world->backend->device_name);
    OpenLayer *layers = calloc(MAX_LAYERS, sizeof *layers);
    if (!layers)
        return FAIL_MEMORY(error);
    *open = (OpenView){
        .layers = world->open_layers, .seed = rain->seed, .is_everywhere = rain->is_everywhere};
    const Cone cone = cone_of(request);
    double angle = choose_angle(&cone, room);
    while (!lay_layers(&cone, angle, layers, open) && isfinite(angle))
        angle *= M_SQRT2;
    world_copy(world, world->open_layers, layers, open->layer_count * sizeof *layers);
    free(layers);
    return OMBRO_OK;
}
