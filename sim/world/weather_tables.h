/* The tables that the laws are turned into. They are built from the kernels' own elementary
 * functions, and so have the same bits on every machine. */
#pragma once

#include "sim/world/world.h"

/* By flight class. */
void tabulate_drag(const Item *own, Air air, Drag drags[FLIGHT_CLASSES]);

/* Fills the bins and the rain's range of diameters, and scales the distribution to the rate. */
RainFacts tabulate_sizes(const Item *own, const Drag *drags, const float gust_shares[LAG_SIZES],
                         SizeBin bins[SIZE_BINS], Rain *rain);

Wind plan_wind(const ombro_world *world);

/* A drop that slips through gusts meets more drag. This is its mean fall over its terminal speed.
 */
void tabulate_gust_shares(const Item *own, const Sim *sim, const Drag *drags,
                          float shares[LAG_SIZES]);

/* Every wind that it can blow at the reference height. */
Box wind_range(const Wind *wind);

void tabulate_lags(const Sim *sim, const Drag *drags, Lag lags[LAG_SIZES * LAG_HEIGHTS]);
