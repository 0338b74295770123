// Rays through a thin pane and the water on it, by the laws of Snell and Fresnel. Light is taken as
// unpolarised at each face.

const float WATER_INDEX = 1.333;
const float GLASS_INDEX = 1.52;

// Of the refracted ray; zero past the critical angle. `ratio` is the index before the face over the
// one behind it.
float refracted_cosine(float cosine, float ratio)
{
    return sqrt(max(1.0 - ratio * ratio * (1.0 - cosine * cosine), 0.0));
}

float reflectance(float cosine, float ratio)
{
    float refracted = refracted_cosine(cosine, ratio);
    vec2 first = vec2(ratio * cosine, cosine), second = vec2(refracted, ratio * refracted);
    vec2 amplitudes = (first - second) / max(first + second, 1e-9);
    return refracted > 0.0 && cosine > 0.0 ? 0.5 * dot(amplitudes, amplitudes) : 1.0;
}

// Of dry glass, with all the reflections between its two faces (Stokes 1862).
float pane_reflectance(float cosine)
{
    float single = reflectance(cosine, 1.0 / GLASS_INDEX);
    return 2.0 * single / (1.0 + single);
}

// Between air and water through the glass, either way, for the cosine in the air.
float wet_pane_transmittance(float cosine)
{
    return (1.0 - reflectance(cosine, 1.0 / GLASS_INDEX)) *
           (1.0 -
            reflectance(refracted_cosine(cosine, 1.0 / GLASS_INDEX), GLASS_INDEX / WATER_INDEX));
}

// `normal` is against the ray.
vec3 bend(vec3 ray, vec3 normal, float ratio)
{
    float cosine = max(-dot(ray, normal), 0.0);
    return normalize(ratio * ray + (ratio * cosine - refracted_cosine(cosine, ratio)) * normal);
}

// What becomes of a ray from the eye: it goes on, comes back after one reflection on the water, or
// is trapped by total reflection.
struct Paths {
    vec3 on, back;
    float on_share, back_share, trapped_share;
};

// `lean` is the part along the pane of the water's outward normal. `is_near` says that the water is
// on the eye's side.
Paths paths_through_water(vec3 ray, vec3 facing, vec3 lean, bool is_near)
{
    vec3 normal = facing * sqrt(max(1.0 - dot(lean, lean), 0.0)) + (is_near ? lean : -lean);
    vec3 entry = is_near ? normal : facing, exit = is_near ? facing : normal;
    vec3 inside = bend(ray, entry, 1.0 / WATER_INDEX);
    float entry_cosine = max(-dot(ray, entry), 0.0), exit_cosine = -dot(inside, exit);
    Paths paths;
    paths.on = bend(inside, exit, WATER_INDEX);
    if (is_near) {
        paths.back = reflect(ray, normal);
        paths.back_share = reflectance(entry_cosine, 1.0 / WATER_INDEX);
        paths.on_share = (1.0 - paths.back_share) *
                         wet_pane_transmittance(refracted_cosine(exit_cosine, WATER_INDEX));
        paths.trapped_share = 1.0 - paths.back_share - paths.on_share;
        return paths;
    }
    float entered = wet_pane_transmittance(entry_cosine);
    float reflected = entered * reflectance(exit_cosine, WATER_INDEX);
    vec3 bounce = reflect(inside, normal);
    float return_cosine = refracted_cosine(max(dot(bounce, facing), 0.0), WATER_INDEX);
    paths.on_share = entered - reflected;
    paths.back = bend(bounce, -facing, WATER_INDEX);
    paths.back_share = reflected * wet_pane_transmittance(return_cosine);
    paths.trapped_share = reflected - paths.back_share;
    return paths;
}
