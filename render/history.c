#include "render/renderer.h"

enum { JITTER_PERIOD = 32 };

static bool is_still(const History *history, const struct Frame *frame, const ombro_view *view)
{
    const struct Frame *before = &history->frame;
    bool is_same = frame->focal_px == before->focal_px && frame->white_cd_m2 == before->white_cd_m2;
    for (int i = 0; i < 3; i++)
        is_same &= view->position_m[i] == history->eye_m[i] &&
                   frame->forward[i] == before->forward[i] && frame->right[i] == before->right[i] &&
                   frame->flash[i] == before->flash[i];
    return is_same;
}

void history_begin(ombro_renderer *renderer, const ombro_view *view)
{
    History *history = &renderer->history;
    struct Frame *frame = &renderer->frame;
    frame->is_temporal = renderer->quality.antialias != 0;
    /* What the turns leave is of no use at another size or quality. */
    const uint switches[] = {(uint)frame->width, (uint)frame->height, (uint)frame->view,
                             frame->is_temporal};
    const uint64_t digest = DIGEST(DIGEST(renderer->features, switches), renderer->quality);
    frame->is_continued =
        (view->flags & OMBRO_VIEW_CONTINUED) && history->is_whole && history->digest == digest;
    history->digest = digest;
    history->turns = 1;
    if (frame->is_temporal && !(view->flags & OMBRO_VIEW_CONTINUED))
        history->turns += (int)renderer->quality.warm_up;
    frame->turn = frame->is_continued ? history->frame.turn + history->shades : 0;
    /* Resolved drops leave their depths, which only a turn clears. */
    const bool is_shared = frame->is_continued && frame->upscaling > 1 && !has_resolved(renderer) &&
                           is_still(history, frame, view) &&
                           renderer->motion.digest == renderer->motion.seen_digest;
    const bool has_rested = !history->sees && !history->shades,
               has_seen = history->sees && !history->shades;
    history->sees = !is_shared || has_rested;
    history->shades = !is_shared || has_seen;
    history->is_whole = false;
}

static float radical_inverse(uint index, uint base)
{
    float sum = 0, unit = 1;
    for (; index > 0; index /= base) {
        unit /= (float)base;
        sum += unit * (float)(index % base);
    }
    return sum;
}

/* Halton's points. The last turn of a warm-up is not moved, since the layers are read from it. */
static void jitter(ombro_renderer *renderer, bool is_moved)
{
    struct Frame *frame = &renderer->frame;
    const uint index = frame->turn % JITTER_PERIOD + 1;
    for (uint i = 0; i < 2; i++) {
        frame->jitter_px[i] = is_moved ? radical_inverse(index, 2 + i) - 0.5f : 0;
        frame->center_px[i] = renderer->sensor.frame_center_px[i] + frame->jitter_px[i];
    }
}

void history_turn(ombro_renderer *renderer, const ombro_view *view, int turn)
{
    History *history = &renderer->history;
    struct Frame *frame = &renderer->frame;
    frame->turn += turn > 0;
    frame->has_history = frame->is_continued || turn > 0;
    jitter(renderer, frame->is_temporal && (frame->is_continued || turn + 1 < history->turns));
    const struct Frame *before = frame->has_history ? &history->frame : frame;
    const float *const axes[] = {before->right, before->down, before->forward};
    for (int row = 0; row < 3; row++) {
        double moved_m = 0;
        for (int i = 0; frame->has_history && i < 3; i++)
            moved_m += axes[row][i] * (view->position_m[i] - history->eye_m[i]);
        memcpy(frame->previous_view_from_world[row], axes[row], sizeof(vec3));
        frame->previous_view_from_world[row][3] = (float)moved_m;
    }
    for (int i = 0; i < 2; i++)
        frame->previous_center_px[i] = before->center_px[i] - before->jitter_px[i];
    frame->previous_flash = glm_vec3_max((float *)before->flash);
    frame->previous_focal_px = before->focal_px;
    frame->previous_white_cd_m2 = before->white_cd_m2;
    history->frame = *frame;
    memcpy(history->eye_m, view->position_m, sizeof history->eye_m);
}

void history_settle(ombro_renderer *renderer)
{
    jitter(renderer, false);
}
