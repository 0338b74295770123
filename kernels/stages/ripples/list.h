/* The stages of ripples, as in stages.h. */
#pragma once

#define RIPPLE_STAGES(ONCE, EACH, MARK, SCAN)
