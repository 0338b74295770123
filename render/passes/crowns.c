#include "render/renderer.h"

void crowns_pass(const ombro_renderer *renderer)
{
    (void)renderer;
}
