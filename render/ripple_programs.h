/* The programs of ripples and crowns: PROGRAM(ID, file, definitions) makes PROGRAM_ID. */
#pragma once

#define RIPPLE_PROGRAMS(PROGRAM)                                  \
    PROGRAM(RIPPLE_SORT, "ripple_sort.comp", "")                  \
    PROGRAM(RIPPLE_LINES, "ripple_lines.comp", "")                \
    PROGRAM(RIPPLE_FIELD, "ripple_field.comp", "#define RINGS\n") \
    PROGRAM(RIPPLE_FIELD_WITHOUT_RINGS, "ripple_field.comp", "")  \
    PROGRAM(CROWNS, "crowns.comp", "")                            \
    PROGRAM(IMPACT_MARKS, "crown_marks.comp", "")                 \
    PROGRAM(IMPACT_COLORS, "crown_marks.comp", "#define COLORS\n")
