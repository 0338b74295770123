/* A small run with every kind of edit, and its trace. */
#pragma once

#include "tests/support/glass.h"

#include <ombro/trace_reader.h>

enum { STEPS = 20, FRAMES = 5 };

/* A pane in driven rain over a pond, with too small a pool. */
extern const char porch[];

/* Scratch files, which last as long as the suite. */
extern char path[], other_path[];
int make_paths(void **unused);
int remove_paths(void **unused);

/* Two threads; and the suite's back end, with one. */
extern const ombro_world_options on_cpu;
ombro_world_options here(void);

void set(ombro_world *world, const char *key, const char *value);
double number_of(const ombro_world *world, const char *key);
void add_some(ombro_world *world);

/* With edits. `hashes` gets each step's, at the moment of recording. The trace may be NULL. */
void run_to(ombro_world *world, ombro_trace *trace, uint64_t last, uint64_t *hashes);

/* Into `path`. Returns the world, after its last edits. */
ombro_world *record_porch(ombro_world_options options, uint64_t hashes[STEPS + 1]);

ombro_trace *trace_of(ombro_world *world, const char *name);
ombro_trace_reader *opened(const char *name);
ombro_world *replay_of(const char *name, const ombro_scene *scene, ombro_world_options options);
