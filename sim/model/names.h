/* What a material is, from its name and what its file says of it. */
#pragma once

#include "sim/model/model.h"

/* What is more opaque than this is not seen through. */
#define MAX_GLASS_OPACITY 0.8

/* `is_clear` is the verdict of the format's own keys. The look's name and emission may overrule it.
 */
bool judge_glass(const Look *look, bool is_clear);

/* The built-in material that a name such as "Brick_01" plainly means, or NULL. Never glass. */
const char *material_of_name(const char *name);

/* Whether the word stands whole in the name, in any case of ASCII letters. */
bool name_has_word(const char *name, const char *word);
