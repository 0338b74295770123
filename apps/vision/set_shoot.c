/* Draws a set's frames, while threads encode and write the earlier ones. */
#include "apps/vision/set.h"
#include "apps/vision/workers.h"

#include <stdlib.h>

typedef struct Saving {
    Job job;
    Output output;
    double depth_scale;
    Path path;
    Bitmap layer;
    DropTable drops;
} Saving;

typedef struct Shoot {
    Set *set;
    Workers workers;
    Saving savings[MAX_WORKERS + 1];
    size_t started;
    Progress progress;
    uint64_t first_step;
    int frame;
} Shoot;

static void forget(Saving *saving)
{
    free(saving->layer.samples);
    free(saving->drops.columns);
    saving->layer = (Bitmap){0};
    saving->drops = (DropTable){0};
}

static ombro_status save(Job *job, ombro_error *error)
{
    Saving *saving = (Saving *)job;
    const ombro_status status = saving->output.label == LABEL_DROPS
                                    ? save_drop_table(&saving->drops, saving->path.text, 0, error)
                                    : save_layer(saving->output, saving->depth_scale,
                                                 &saving->layer, saving->path.text, 0, error);
    forget(saving);
    return status;
}

static ombro_status read_label(const Shoot *shoot, const SetCamera *camera,
                               ombro_renderer *renderer, Saving *saving, ombro_error *error)
{
    if (saving->output.label == LABEL_DROPS)
        return read_drop_table(renderer, &saving->drops, error);
    Bitmap *layer = &saving->layer;
    const char *name = layer_of(saving->output, camera->view.width, camera->view.height, layer);
    TRY(bitmap_allocate(layer, error));
    if (saving->output.label != LABEL_FLOW)
        return ombro_renderer_read(renderer, name, layer->samples, bitmap_bytes(layer), error);
    ombro_view next = camera->view;
    const double next_s = frame_time_s(&shoot->set->timing, shoot->frame + 1);
    next.lag_s = ombro_world_time_s(shoot->set->world) - next_s;
    TRY(ombro_view_at(shoot->set->world, camera->name, next_s, &next, error));
    return ombro_renderer_read_flow(renderer, &next, layer->samples, bitmap_bytes(layer), error);
}

static ombro_status start_saving(Shoot *shoot, const SetCamera *camera, ombro_renderer *renderer,
                                 Output output, ombro_error *error)
{
    Saving *saving = &shoot->savings[shoot->started++ % ((size_t)shoot->workers.count + 1)];
    TRY(workers_await(&shoot->workers, &saving->job, error));
    *saving = (Saving){.job.run = save,
                       .output = output,
                       .depth_scale = shoot->set->outputs.depth_scale,
                       .path = frame_path(shoot->set, camera, output, shoot->frame)};
    TRY(read_label(shoot, camera, renderer, saving, error));
    workers_give(&shoot->workers, &saving->job);
    shoot->set->files_written += !is_video(output.format);
    return OMBRO_OK;
}

static void show_progress(Shoot *shoot)
{
    progress_update(&shoot->progress, share_shot(&shoot->set->timing, shoot->set->world,
                                                 shoot->first_step, shoot->frame));
}

/* One picture, of the rainy world or of the dry one, with the labels that it still owes. */
static ombro_status take(Shoot *shoot, const SetCamera *camera, bool is_dry, ombro_error *error)
{
    Set *set = shoot->set;
    ombro_world *world = is_dry ? set->dry_world : set->world;
    ombro_renderer *renderer = is_dry ? set->dry_renderer : set->renderer;
    ombro_view view = camera->view;
    Outputs owed = {.count = 0};
    for (const Output *output = set->outputs.items;
         output < set->outputs.items + set->outputs.count; output++) {
        if ((output->label == LABEL_DRY) != is_dry)
            continue;
        if (is_written(set, camera, *output, shoot->frame)) {
            set->files_kept += !is_video(output->format);
            continue;
        }
        owed.items[owed.count++] = *output;
        view.flags |= label_flags(output->label);
    }
    const double time_s = frame_time_s(&set->timing, shoot->frame);
    for (bool has_arrived = owed.count == 0; !has_arrived && !was_interrupted();) {
        TRY(step_set(set, is_dry, time_s, &has_arrived, error));
        show_progress(shoot);
    }
    if (owed.count == 0 || was_interrupted())
        return OMBRO_OK;
    TRY(aim_view(world, camera->name, time_s, &view, error));
    TRY(ombro_renderer_draw(renderer, &view, error));
    for (int i = 0; i < owed.count; i++)
        TRY(start_saving(shoot, camera, renderer, owed.items[i], error));
    return OMBRO_OK;
}

static ombro_status take_frames(Shoot *shoot, ombro_error *error)
{
    const Set *set = shoot->set;
    for (; shoot->frame < set->timing.frame_count && !was_interrupted(); shoot->frame++)
        for (int pass = 0; pass < 2; pass++)
            for (size_t i = 0; i < set->camera_count; i++)
                TRY(take(shoot, &set->cameras[i], pass == 1, error));
    return OMBRO_OK;
}

ombro_status shoot_set(Set *set, int threads, ombro_error *error)
{
    Shoot shoot = {.set = set,
                   .progress = progress_begin("rendering"),
                   .first_step = ombro_world_steps(set->world)};
    workers_start(&shoot.workers, threads);
    ombro_status status = take_frames(&shoot, error);
    for (size_t i = 0; i < COUNT_OF(shoot.savings); i++) {
        const ombro_status saved =
            workers_await(&shoot.workers, &shoot.savings[i].job, status ? NULL : error);
        status = status ? status : saved;
        forget(&shoot.savings[i]);
    }
    workers_stop(&shoot.workers);
    progress_end(&shoot.progress);
    return status;
}
