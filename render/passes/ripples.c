#include "render/renderer.h"

void ripples_pass(const ombro_renderer *renderer)
{
    (void)renderer;
}
