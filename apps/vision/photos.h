/* Rain over a list of photos. Threads read the next ones and write the last ones while the GPU
 * draws, and only so many are held at a time. */
#pragma once

#include "apps/vision/labels.h"
#include "apps/vision/photo_list.h"

typedef struct PhotoRun {
    ombro_augmenter *augmenter;
    PhotoList *list;
    Outputs outputs; /* beside each rainy photo */
    uint32_t flags;  /* OMBRO_REPLACE */
    bool resumes;    /* whether rows whose files are there are skipped */
    int threads;
    /* For each row in order, once it is over: "written", "kept", or "failed" with its fault. */
    void (*report)(struct PhotoRun *run, const PhotoRow *row, const char *outcome);
    void *context;
    size_t written, kept, failed;
} PhotoRun;

/* It fails only for what would fail every row. An interrupt ends it early, without an error. */
ombro_status run_photos(PhotoRun *run, ombro_error *error);
