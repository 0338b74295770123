#include <ombro/ombro.h>
