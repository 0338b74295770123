/* The table of keys, in the window's corner. */
#include "apps/viewer/state.h"

#include <math.h>
#include <stb_easy_font.h>
#include <stdio.h>
#include <string.h>

enum { CARD_WIDTH = 256, MAX_ROWS = 16, ROW_HEIGHT = 13, MARGIN = 8, ACTION_X = 84 };
enum { PAPER = 24, KEY_INK = 255, ACTION_INK = 190 };

typedef uint8_t CardPixels[MAX_ROWS * ROW_HEIGHT + 2 * MARGIN][CARD_WIDTH][4];

/* The font comes as upright rectangles, with corners 0 and 2 opposite. */
static void write_text(CardPixels pixels, int left, int top, const char *text, uint8_t ink)
{
    struct {
        float x, y, z;
        uint8_t color[4];
    } corners[256][4];
    char copy[64];
    snprintf(copy, sizeof copy, "%s", text);
    const int count =
        stb_easy_font_print((float)left, (float)top, copy, NULL, corners, sizeof corners);
    for (int i = 0; i < count; i++)
        for (int y = (int)corners[i][0].y; y < (int)corners[i][2].y; y++)
            for (int x = (int)corners[i][0].x; x < (int)corners[i][2].x && x < CARD_WIDTH; x++)
                memset(pixels[y][x], ink, 3);
}

static void make_card(HelpCard *card)
{
    CardPixels pixels;
    memset(pixels, PAPER, sizeof pixels);
    int rows = 0;
    for (; rows < MAX_ROWS && key_help[rows].keys; rows++) {
        const int top = MARGIN + 2 + rows * ROW_HEIGHT;
        write_text(pixels, MARGIN, top, key_help[rows].keys, KEY_INK);
        write_text(pixels, ACTION_X, top, key_help[rows].action, ACTION_INK);
    }
    card->height = rows * ROW_HEIGHT + 2 * MARGIN;
    glCreateTextures(GL_TEXTURE_2D, 1, &card->texture);
    glTextureStorage2D(card->texture, 1, GL_RGB8, CARD_WIDTH, card->height);
    glTextureSubImage2D(card->texture, 0, 0, 0, CARD_WIDTH, card->height, GL_RGBA, GL_UNSIGNED_BYTE,
                        pixels);
    glCreateFramebuffers(1, &card->framebuffer);
    glNamedFramebufferTexture(card->framebuffer, GL_COLOR_ATTACHMENT0, card->texture, 0);
}

void help_card_draw(HelpCard *card, int window_width, int window_height)
{
    if (!card->texture)
        make_card(card);
    const int scale = (int)fmax(
        1, fmin(window_height / (1.8 * card->height), window_width / (1.5 * CARD_WIDTH)) + 0.25);
    const int left = MARGIN * scale, top = window_height - MARGIN * scale;
    glBlitNamedFramebuffer(card->framebuffer, 0, 0, 0, CARD_WIDTH, card->height, left, top,
                           left + CARD_WIDTH * scale, top - card->height * scale,
                           GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void help_card_destroy(HelpCard *card)
{
    if (!card->texture)
        return;
    glDeleteFramebuffers(1, &card->framebuffer);
    glDeleteTextures(1, &card->texture);
}
