/* The programs of ripples and crowns: PROGRAM(ID, file, definitions) makes PROGRAM_ID. */
#pragma once

#define RIPPLE_PROGRAMS(PROGRAM)
