/* Streaks, for C and GLSL. See shared_layout.h. */
#ifndef OMBRO_STREAK_TABLES_H
#define OMBRO_STREAK_TABLES_H

/* Every streak starts with a thread of its own. One that is wide or long is queued for a work
 * group, and one that covers very many for several. */
#define STREAKS_BY_THREAD 0
#define STREAKS_BY_GROUP 1
#define STREAKS_BY_GROUPS 2
#define STREAK_DISPATCHES 3

/* Streaks are painted in the order of so many by so many parts of the picture. */
#define STREAK_BINS_ALONG 16
#define STREAK_BINS (STREAK_BINS_ALONG * STREAK_BINS_ALONG)

/* A row of the table of visible drops is so many texels of four words: see seen_drops.comp. */
#define SEEN_DROP_TEXELS 5

#endif
