/* What marks a set's manifest, which the program writes and the library reads as a calibration. */
#pragma once

#define SET_FORMAT_NAME "ombro-set"
enum { SET_FORMAT_VERSION = 1 };
