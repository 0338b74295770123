#include "apps/vision/photos.h"

#include "apps/cli/cli.h"
#include "apps/vision/workers.h"
#include "sim/base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* So many rows before and after one are at hand, to tell how its camera moves. */
enum { REACH = 16, SLOTS = 2 * REACH + 2 };

_Static_assert((int)MAX_WORKERS <= REACH, "rows are read before their files are");

/* Poses that are further apart in time say nothing of the speed. */
static const double LONGEST_GAP_S = 1;

typedef struct Slot {
    Job job;
    const PhotoRun *run;
    PhotoRow row;
    bool is_kept, starts_shower;
    Bitmap image, depth, layers[2 * LABEL_COUNT];
} Slot;

typedef struct Line {
    PhotoRun *run;
    Workers workers;
    size_t read, loading, drawn, over; /* how many rows have come so far */
    Slot slots[SLOTS];
} Line;

static void forget(Slot *slot)
{
    free(slot->image.samples);
    free(slot->depth.samples);
    slot->image = slot->depth = (Bitmap){0};
    for (size_t i = 0; i < COUNT_OF(slot->layers); i++) {
        free(slot->layers[i].samples);
        slot->layers[i] = (Bitmap){0};
    }
}

/* That of the rainy photo is the last, and so tells that the row is whole. */
static Path file_of(const Slot *slot, int index)
{
    const Outputs *outputs = &slot->run->outputs;
    const char *out = slot->row.out.text;
    Path path = slot->row.out;
    if (index < outputs->count)
        text_print(path.text, sizeof path.text, "%.*s.%s.%s", (int)(strrchr(out, '.') - out), out,
                   label_name(outputs->items[index].label),
                   format_name(outputs->items[index].format));
    return path;
}

static ombro_status check_files(Slot *slot, ombro_error *error)
{
    const PhotoRun *run = slot->run;
    slot->is_kept = run->resumes;
    for (int i = 0; i <= run->outputs.count; i++) {
        const Path path = file_of(slot, i);
        if (photo_names_is_input(&run->list->names, path.text) ||
            is_same_file(path.text, slot->row.image.text) ||
            is_same_file(path.text, slot->row.depth.text))
            return FAIL(error, OMBRO_BAD_INPUT, "%s: is also an input; write somewhere else",
                        path.text);
        slot->is_kept &= access(path.text, F_OK) == 0;
        TRY(file_may_write(path.text, run->resumes ? OMBRO_REPLACE : run->flags, error));
    }
    return OMBRO_OK;
}

static ombro_status check_format(const Slot *slot, ombro_error *error)
{
    const char *out = slot->row.out.text;
    const bool is_linear = slot->image.type == SAMPLE_FLOAT32, is_png = text_ends_with(out, ".png");
    if (is_linear != text_ends_with(out, ".exr") ||
        (!is_linear && !is_png &&
         (slot->image.type != SAMPLE_UINT8 || slot->image.channels % 2 == 0)))
        return FAIL(error, OMBRO_BAD_INPUT, "%s: cannot hold what %s has; end its name with %s",
                    out, slot->row.image.text, is_linear ? ".exr" : ".png");
    return OMBRO_OK;
}

static ombro_status load(Job *job, ombro_error *error)
{
    Slot *slot = (Slot *)job;
    const PhotoRow *row = &slot->row;
    TRY(check_files(slot, error));
    if (slot->starts_shower)
        TRY(ombro_augmenter_prepare(slot->run->augmenter, &row->photo, error));
    if (slot->is_kept)
        return OMBRO_OK;
    TRY(bitmap_load(row->image.text, &slot->image, error));
    TRY(bitmap_load_depth(row->depth.text, row->depth_scale, &slot->depth,
                          &slot->row.has_depth_in_metres, error));
    if (slot->depth.width != slot->image.width || slot->depth.height != slot->image.height)
        return FAIL(error, OMBRO_BAD_INPUT,
                    "%s: is %d x %d pixels, but the photo %s is %d x %d; give a depth for each of "
                    "the photo's pixels, by registering the map to it or by resizing it",
                    row->depth.text, slot->depth.width, slot->depth.height, row->image.text,
                    slot->image.width, slot->image.height);
    return check_format(slot, error);
}

static void make_parents(Path path, size_t from)
{
    for (char *slash = path.text + from; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path.text, 0777);
    }
}

static ombro_status save(Job *job, ombro_error *error)
{
    Slot *slot = (Slot *)job;
    const PhotoRun *run = slot->run;
    const char *out = slot->row.out.text;
    const uint32_t flags = run->resumes ? OMBRO_REPLACE : run->flags;
    if (run->list->path)
        make_parents(slot->row.out, strlen(run->list->out_folder));
    for (int i = 0; i < run->outputs.count; i++)
        TRY(save_layer(run->outputs.items[i],
                       slot->row.depth_scale > 0 ? slot->row.depth_scale : USUAL_DEPTH_SCALE,
                       &slot->layers[i], file_of(slot, i).text, flags, error));
    return text_ends_with(out, ".png")   ? bitmap_save_png(&slot->image, out, flags, error)
           : text_ends_with(out, ".exr") ? bitmap_save_exr(&slot->image, NULL, out, flags, error)
                                         : bitmap_save_jpeg(&slot->image, out, flags, error);
}

static const PhotoRow *row_at(const Line *line, size_t index)
{
    return &line->slots[index % SLOTS].row;
}

static bool have_one_lens(const ombro_photo *a, const ombro_photo *b)
{
    bool is_same = true;
    for (int i = 0; i < 3; i++)
        is_same &= a->offset_m[i] == b->offset_m[i] &&
                   (i == 2 || (a->lens.focal_px[i] == b->lens.focal_px[i] &&
                               a->lens.center_px[i] == b->lens.center_px[i]));
    return is_same;
}

/* Whether both have their places in one shower. */
static bool are_in_step(const PhotoRow *a, const PhotoRow *b)
{
    return a->has_pose && a->has_time && b->has_pose && b->has_time &&
           a->photo.seed == b->photo.seed;
}

/* From the nearest row of the same camera, an earlier one before a later. A row's pictures play no
 * part, so neither does how far the threads have come. */
static void find_motion(const Line *line, ombro_photo *photo)
{
    const PhotoRow *row = row_at(line, line->drawn);
    for (size_t i = 1; i <= 2 * (size_t)REACH; i++) {
        const size_t index = i <= REACH ? line->drawn - i : line->drawn + i - REACH;
        const PhotoRow *other = row_at(line, index);
        const double gap_s = row->photo.time_s - other->photo.time_s;
        if (index < line->read && are_in_step(row, other) && (i <= REACH ? gap_s > 0 : gap_s < 0) &&
            fabs(gap_s) <= LONGEST_GAP_S && other->photo.camera == photo->camera &&
            (photo->camera >= FIRST_NAMED_CAMERA || have_one_lens(&other->photo, photo))) {
            pose_motion(&other->pose, &row->pose, gap_s, photo->velocity_m_s, photo->spin_rad_s);
            return;
        }
    }
}

/* Most rows have the lens of one just before. */
static ombro_status find_lens(const Line *line, PhotoRow *row, ombro_error *error)
{
    if (!row->calibration.text[0])
        return row->entry[0] ? FAIL(error, OMBRO_BAD_INPUT,
                                    "the entry '%s' needs a calibration; give one", row->entry)
                             : OMBRO_OK;
    for (size_t i = 1; i <= REACH && i <= line->read; i++) {
        const PhotoRow *other = row_at(line, line->read - i);
        if (other->photo.lens.focal_px[0] > 0 && strcmp(other->entry, row->entry) == 0 &&
            strcmp(other->calibration.text, row->calibration.text) == 0) {
            row->photo.lens = other->photo.lens;
            memcpy(row->photo.offset_m, other->photo.offset_m, sizeof row->photo.offset_m);
            return OMBRO_OK;
        }
    }
    return ombro_lens_load(row->calibration.text, row->entry, &row->photo.lens, row->photo.offset_m,
                           error);
}

/* Rows that have one lens and one time, but are in different places, are the cameras of a rig. */
static void number_camera(const Line *line, PhotoRow *row)
{
    for (size_t i = 1; i <= REACH && i <= line->read && row->photo.camera == 0; i++) {
        const PhotoRow *other = row_at(line, line->read - i);
        if (!are_in_step(row, other) || other->photo.time_s != row->photo.time_s ||
            other->photo.camera >= FIRST_NAMED_CAMERA || !have_one_lens(&other->photo, &row->photo))
            continue;
        bool is_apart = false;
        for (int j = 0; j < 12; j++)
            is_apart |= other->photo.world_from_camera[j] != row->photo.world_from_camera[j];
        row->photo.camera = other->photo.camera + is_apart;
        return;
    }
}

static ombro_status draw(Line *line, Slot *slot, ombro_error *error)
{
    const PhotoRun *run = line->run;
    ombro_photo photo = slot->row.photo;
    TRY(workers_await(&line->workers, &slot->job, error));
    if (slot->is_kept)
        return ombro_augmenter_apply(run->augmenter, &photo, NULL, 0, error);
    photo.width = slot->image.width;
    photo.height = slot->image.height;
    photo.channels = slot->image.channels;
    photo.sample_type = (int32_t)slot->image.type;
    photo.pixels = slot->image.samples;
    photo.depth_m = slot->depth.samples;
    find_motion(line, &photo);
    TRY(ombro_augmenter_apply(run->augmenter, &photo, slot->image.samples,
                              bitmap_bytes(&slot->image), error));
    for (int i = 0; i < run->outputs.count; i++) {
        Bitmap *layer = &slot->layers[i];
        const char *name = layer_of(run->outputs.items[i], photo.width, photo.height, layer);
        TRY(bitmap_allocate(layer, error));
        TRY(ombro_augmenter_read(run->augmenter, name, layer->samples, bitmap_bytes(layer), error));
    }
    slot->job.run = save;
    workers_give(&line->workers, &slot->job);
    return OMBRO_OK;
}

/* Only bad input is the row's own fault. */
static ombro_status blame(const PhotoRow *row, ombro_status status, ombro_error *error)
{
    if (status == OMBRO_OK || status == OMBRO_BAD_INPUT)
        return OMBRO_OK;
    if (error)
        *error = row->fault;
    return status;
}

static ombro_status end_row(Line *line, ombro_error *error)
{
    PhotoRun *run = line->run;
    Slot *slot = &line->slots[line->over++ % SLOTS];
    const ombro_status status =
        blame(&slot->row, workers_await(&line->workers, &slot->job, &slot->row.fault), error);
    const bool has_failed = slot->row.fault.message[0];
    forget(slot);
    ++*(has_failed ? &run->failed : slot->is_kept ? &run->kept : &run->written);
    if (status == OMBRO_OK)
        run->report(run, &slot->row, has_failed ? "failed" : slot->is_kept ? "kept" : "written");
    return status;
}

static void look_ahead(Line *line)
{
    while (line->read <= line->drawn + REACH) {
        Slot *slot = &line->slots[line->read % SLOTS];
        *slot = (Slot){.job.run = load, .run = line->run};
        if (!photo_list_next(line->run->list, &slot->row))
            break;
        if (!slot->row.fault.message[0])
            find_lens(line, &slot->row, &slot->row.fault);
        number_camera(line, &slot->row);
        slot->starts_shower =
            !slot->row.has_time ||
            slot->row.photo.seed != row_at(line, line->read + SLOTS - 1)->photo.seed;
        line->read++;
    }
    for (; line->loading < line->read && line->loading <= line->drawn + (size_t)line->workers.count;
         line->loading++) {
        Slot *slot = &line->slots[line->loading % SLOTS];
        if (!slot->row.fault.message[0])
            workers_give(&line->workers, &slot->job);
    }
}

static ombro_status draw_rows(Line *line, ombro_error *error)
{
    for (look_ahead(line); line->drawn < line->read && !was_interrupted(); look_ahead(line)) {
        Slot *slot = &line->slots[line->drawn % SLOTS];
        if (!slot->row.fault.message[0])
            TRY(blame(&slot->row, draw(line, slot, &slot->row.fault), error));
        line->drawn++;
        while (line->over + (size_t)line->workers.count < line->drawn)
            TRY(end_row(line, error));
    }
    return OMBRO_OK;
}

ombro_status run_photos(PhotoRun *run, ombro_error *error)
{
    Line *line = calloc(1, sizeof *line);
    if (!line)
        return FAIL_MEMORY(error);
    line->run = run;
    workers_start(&line->workers, run->threads);
    ombro_status status = draw_rows(line, error);
    while (line->over < line->drawn) {
        const ombro_status ended = end_row(line, status ? NULL : error);
        status = status ? status : ended;
    }
    workers_stop(&line->workers);
    for (size_t i = 0; i < SLOTS; i++)
        forget(&line->slots[i]);
    free(line);
    return status;
}
