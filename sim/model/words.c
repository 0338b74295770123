#include "sim/model/words.h"

#include "sim/base/text.h"

#include <string.h>

ombro_status words_begin(const Reader *reader, Bytes *file, Words *words)
{
    TRY(file_decode_text(reader->path, file, reader->error));
    /* Some exporters write their string's terminator, and DOS tools a Ctrl-Z. */
    if (file->size > 0 && (file->data[file->size - 1] == 0 || file->data[file->size - 1] == 0x1a))
        file->data[--file->size] = '\0';
    *words = (Words){.rest_of_line = file->data + file->size, .next_line = file->data};
    if (strlen(file->data) == file->size)
        return OMBRO_OK;
    size_t line = 1;
    for (const char *letter = file->data; *letter; letter++)
        line += *letter == '\n';
    return REFUSE(reader, line, "holds binary data where text is expected; " COPY_AGAIN);
}

bool words_next_line(Words *words)
{
    if (!words->next_line || !*words->next_line)
        return false;
    words->rest_of_line = words->next_line;
    words->next_line = strchr(words->next_line, '\n');
    if (words->next_line)
        *words->next_line++ = '\0';
    words->line++;
    return true;
}

static bool is_space(char letter)
{
    return letter != '\0' && (unsigned char)letter <= ' ';
}

char *words_next(Words *words)
{
    char *word = words->rest_of_line;
    while (is_space(*word))
        word++;
    char *end = word;
    while (*end && !is_space(*end))
        end++;
    words->rest_of_line = *end ? end + 1 : end;
    *end = '\0';
    return *word ? word : NULL;
}

char *words_next_anywhere(Words *words)
{
    char *word = words_next(words);
    while (!word && words_next_line(words))
        word = words_next(words);
    return word;
}

char *words_rest(Words *words)
{
    char *rest = words->rest_of_line;
    while (is_space(*rest))
        rest++;
    char *end = rest + strlen(rest);
    while (end > rest && is_space(end[-1]))
        *--end = '\0';
    words->rest_of_line = end;
    return rest;
}

bool word_to_number(const char *word, double *value)
{
    if (!word)
        return false;
    char *end = NULL, pointed[64];
    *value = text_to_number(word, &end);
    if (*end != ',' || strlen(word) >= sizeof pointed)
        return end != word && *end == '\0';
    memcpy(pointed, word, strlen(word) + 1);
    pointed[end - word] = '.';
    *value = text_to_number(pointed, &end);
    return *end == '\0';
}

ombro_status words_point(const Reader *reader, Words *words, Point *point)
{
    for (int axis = 0; axis < 3; axis++) {
        const char *word = words_next(words);
        if (!word)
            return REFUSE(reader, words->line,
                          "a vertex has %d of its 3 coordinates, so the file is cut short or "
                          "damaged; " COPY_AGAIN,
                          axis);
        if (!word_to_number(word, &point->at[axis]) || !is_coordinate(point->at[axis]))
            return REFUSE(reader, words->line,
                          "the coordinate '%.40s' is not a finite number within %g; correct it "
                          "or " EXPORT_AGAIN,
                          word, MAX_COORDINATE);
    }
    return OMBRO_OK;
}

void note_missing_line_end(const Reader *reader)
{
    notes_add(reader->notes, "%s: the last face has no line end; check that the file is complete",
              reader->path);
}
