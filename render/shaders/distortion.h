/* A lens's distortion as OpenCV defines it, for C (with tgmath.h) and GLSL. */
#ifndef OMBRO_DISTORTION_H
#define OMBRO_DISTORTION_H

#ifdef __STDC__
#define SHARED_FN static inline
typedef struct Slopes Slopes;
#else
#define SHARED_FN
#endif

/* Of a ray: x and y over z. */
struct Slopes {
    float x, y;
};

/* Where the lens shows a ray, in focal lengths from the principal point. */
SHARED_FN Slopes distorted(Distortion lens, Slopes ray)
{
    float square = ray.x * ray.x + ray.y * ray.y;
    float gain = (1.0f + square * (lens.k1 + square * (lens.k2 + square * lens.k3))) /
                 (1.0f + square * (lens.k4 + square * (lens.k5 + square * lens.k6)));
    if (lens.is_fisheye != 0u) {
        /* A GPU's arctangent is too coarse near the axis. */
        float shrinking = square < 1e-2f ? 1.0f - square * (1.0f / 3.0f - square * 0.2f)
                                         : atan(sqrt(square)) / sqrt(square);
        float turn = square * shrinking * shrinking;
        gain = shrinking *
               (1.0f + turn * (lens.k1 + turn * (lens.k2 + turn * (lens.k3 + turn * lens.k4))));
    }
    Slopes seen = {
        ray.x * gain + 2.0f * lens.p1 * ray.x * ray.y + lens.p2 * (square + 2.0f * ray.x * ray.x),
        ray.y * gain + 2.0f * lens.p2 * ray.x * ray.y + lens.p1 * (square + 2.0f * ray.y * ray.y)};
    return seen;
}

/* By how much the ray moves, near this one, for what is seen to move by `step`. */
SHARED_FN Slopes ray_step(Distortion lens, Slopes ray, Slopes step)
{
    float nudge = 1e-3f;
    Slopes right = {ray.x + nudge, ray.y}, down = {ray.x, ray.y + nudge};
    Slopes here = distorted(lens, ray);
    right = distorted(lens, right);
    down = distorted(lens, down);
    float xx = right.x - here.x, xy = down.x - here.x, yx = right.y - here.y, yy = down.y - here.y;
    float determinant = xx * yy - xy * yx;
    float scale = determinant > 1e-12f ? nudge / determinant : 0.0f;
    Slopes moved = {scale * (yy * step.x - xy * step.y), scale * (xx * step.y - yx * step.x)};
    return moved;
}

SHARED_FN Slopes within_lens(Distortion lens, Slopes ray)
{
    float slope = sqrt(ray.x * ray.x + ray.y * ray.y);
    float scale = slope > lens.most_slope ? lens.most_slope / slope : 1.0f;
    Slopes held = {ray.x * scale, ray.y * scale};
    return held;
}

/* Newton's method. Where the lens shows no ray, it ends at the rim of what it does show. */
SHARED_FN Slopes undistorted(Distortion lens, Slopes seen)
{
    Slopes ray = {0.0f, 0.0f};
    for (int i = 0; i < 30; i++) {
        Slopes now = distorted(lens, ray);
        Slopes miss = {seen.x - now.x, seen.y - now.y};
        if (miss.x * miss.x + miss.y * miss.y < 1e-13f)
            break;
        /* Short steps do not leap to where the lens has all but folded over. */
        Slopes step = ray_step(lens, ray, miss);
        float damping = 1.0f / (1.0f + 4.0f * (step.x * step.x + step.y * step.y) /
                                           (1.0f + ray.x * ray.x + ray.y * ray.y));
        ray.x += step.x * sqrt(damping);
        ray.y += step.y * sqrt(damping);
        ray = within_lens(lens, ray);
    }
    return ray;
}

#endif
