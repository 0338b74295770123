/* Whether a material is glass, from what its file says of it. */
#pragma once

#include "sim/model/model.h"

/* What is more opaque than this is not seen through. */
#define MAX_GLASS_OPACITY 0.8

/* `is_clear` is the verdict of the format's own keys. The look's name and emission may overrule it.
 */
bool judge_glass(const Look *look, bool is_clear);
