/* Lines, words and numbers of the text formats. These cut the text up in place. */
#pragma once

#include "sim/model/origin.h"
#include "sim/model/reader.h"

typedef struct Words {
    char *rest_of_line, *next_line; /* next_line is NULL on a last line that has no line end */
    size_t line;
} Words;

/* Decodes `file` as file_decode_text does, and refuses binary data. Starts before line 1. */
ombro_status words_begin(const Reader *reader, Bytes *file, Words *words);

bool words_next_line(Words *words);

/* The next word of this line, or NULL. */
char *words_next(Words *words);

/* The next word of this or a later line, or NULL. */
char *words_next_anywhere(Words *words);

/* What is left of this line, without the spaces around it. */
char *words_rest(Words *words);

/* Whether all of `word`, which may be NULL, is a number. It may have a decimal comma. */
bool word_to_number(const char *word, double *value);

/* Three coordinates from this line. */
ombro_status words_point(const Reader *reader, Words *words, Point *point);

/* For formats in which nothing but the last line end shows that the last number is whole. */
void note_missing_line_end(const Reader *reader);
