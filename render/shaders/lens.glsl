// A thin lens (Potmesil and Chakravarty 1981).
#include "frame.glsl"

// Of the disc that a point makes; negative before the focus.
float blur_radius_px(float inverse_depth)
{
    return frame.blur_px_m * (frame.inverse_focus - inverse_depth);
}

// By so much that it spreads over what is in focus.
bool is_before_focus(float blur_px)
{
    return blur_px < -1.0;
}
