/* The rows x, y and w of a perspective matrix are planes that meet in the eye, and w's normal is
 * the axis. Nothing here depends on handedness, on scale, or on how z is laid out. */
#include "render/projection.h"

#include "sim/base/triples.h"

enum { X, Y, Z, W };

static const double MAX_SKEW = 1e-3, MAX_STRETCH = 8, MIN_NEAR_M = 1e-5;

/* One side of the picture: clip over w is `scale` times the slope along `axis`, plus `shift`. */
typedef struct Side {
    double axis[3], scale, shift;
} Side;

static Side side_of(const double row[4], const double forward[3])
{
    Side side = {.shift = dot3(row, forward)};
    for (int i = 0; i < 3; i++)
        side.axis[i] = row[i] - side.shift * forward[i];
    side.scale = sqrt(dot3(side.axis, side.axis));
    for (int i = 0; i < 3; i++)
        side.axis[i] /= side.scale;
    return side;
}

/* Scaled so that w is the distance along the axis, and with y down the picture. */
static void read_rows(const double matrix[16], bool is_flipped, double rows[4][4])
{
    const double length = hypot(hypot(matrix[W], matrix[4 + W]), matrix[8 + W]);
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++)
            rows[row][column] =
                matrix[4 * column + row] / (row == Y && !is_flipped ? -length : length);
}

static void find_eye(double rows[4][4], const Side *across, const Side *down, double eye_m[3])
{
    const double ahead = -rows[W][3], right = (-rows[X][3] - across->shift * ahead) / across->scale;
    const double below = (-rows[Y][3] - down->shift * ahead) / down->scale;
    const double skew = dot3(across->axis, down->axis), norm = 1 - skew * skew;
    for (int i = 0; i < 3; i++)
        eye_m[i] = ahead * rows[W][i] + (right - skew * below) / norm * across->axis[i] +
                   (below - skew * right) / norm * down->axis[i];
}

/* At distance d along a ray r, z over w is (z at the eye) / d + z's normal . r. */
static bool read_depths(double rows[4][4], const Side *across, const Side *down,
                        const CallerState *caller, Projection *projection, struct Frame *frame)
{
    const double *z = rows[Z], *range = caller->depth_range;
    const double lowest = caller->clip_depth_mode == GL_ZERO_TO_ONE ? 0 : -1;
    const double per_value = (1 - lowest) / (range[1] - range[0]);
    const double at_eye = dot3(z, projection->eye_m) + z[3], on_axis = dot3(z, rows[W]);
    const double per_x = dot3(z, across->axis) / frame->focal_px,
                 per_y = dot3(z, down->axis) / frame->focal_px;
    const double factors[4] = {-per_x, -per_y, per_value,
                               lowest - per_value * range[0] - on_axis +
                                   per_x * frame->center_px[0] + per_y * frame->center_px[1]};
    bool is_finite = true;
    for (int i = 0; i < 4; i++) {
        projection->inverse_depth[i] = (float)(factors[i] / at_eye);
        is_finite &= isfinite(projection->inverse_depth[i]);
    }
    const bool is_reversed = at_eye > 0;
    projection->far_depth = (float)range[!is_reversed];
    frame->near_m = (float)fmax(at_eye / ((is_reversed ? 1 : lowest) - on_axis), MIN_NEAR_M);
    return is_finite && isfinite(frame->near_m);
}

ombro_status projection_read(const ombro_overlay *overlay, const CallerState *caller,
                             const double origin_m[3], Projection *projection, struct Frame *frame,
                             ombro_error *error)
{
    double rows[4][4];
    read_rows(overlay->clip_from_world, caller->clip_origin == GL_UPPER_LEFT, rows);
    const Side across = side_of(rows[X], rows[W]), down = side_of(rows[Y], rows[W]);
    find_eye(rows, &across, &down, projection->eye_m);
    if (!(fabs(dot3(across.axis, down.axis)) <= MAX_SKEW &&
          dot3(projection->eye_m, projection->eye_m) < 1e24))
        return FAIL(
            error, OMBRO_BAD_INPUT,
            "the overlay's clip_from_world is not a perspective camera's; give projection "
            "times view, column by column, without shear. Orthographic views are not drawn");
    const double focal_px = down.scale * overlay->height / 2;
    const double stretch = focal_px / (across.scale * overlay->width / 2);
    if (!(stretch >= 1 / MAX_STRETCH && stretch <= MAX_STRETCH))
        return FAIL(
            error, OMBRO_BAD_INPUT,
            "the overlay's clip_from_world makes pixels %.3g times as wide as high; give it "
            "the aspect of the overlay's width and height",
            stretch);
    const bool is_square = fabs(stretch - 1) * overlay->width < 0.1;
    projection->columns_per_pixel = is_square ? 1 : (float)stretch;
    frame->width = is_square ? overlay->width : (int)ceil(overlay->width * stretch);
    frame->height = overlay->height;
    frame->focal_px = (float)focal_px;
    frame->center_px[0] =
        (float)((1 + across.shift) / 2 * overlay->width) * projection->columns_per_pixel;
    frame->center_px[1] = (float)((1 + down.shift) / 2 * overlay->height);
    for (int i = 0; i < 3; i++) {
        frame->eye_m[i] = (float)(projection->eye_m[i] - origin_m[i]);
        frame->right[i] = (float)across.axis[i];
        frame->down[i] = (float)down.axis[i];
        frame->forward[i] = (float)rows[W][i];
    }
    if (!read_depths(rows, &across, &down, caller, projection, frame))
        return FAIL(error, OMBRO_BAD_INPUT,
                    "the overlay's clip_from_world, with the context's depth range, gives every "
                    "distance one depth; give it a near plane");
    return OMBRO_OK;
}
