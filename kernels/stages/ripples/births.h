/* Impacts start ripples and crowns. */
#pragma once

#include "kernels/stages/ground/cells.h"

/* For each impact that has a cell, within the collide stage. */
OMBRO_FN void start_ripple(const Sim *sim, const Thrower *impact, Splash splash, Tally tally)
{
    (void)sim, (void)impact, (void)splash, (void)tally;
}
