#include "apps/cli/ranks.h"

#include "apps/cli/library.h"
#include "apps/cli/mpi_module.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

/* Every exchange begins with a letter of fixed length from each rank. So a rank that ends can tell
 * the others wherever they wait, and a short message needs nothing more. */
enum { LETTER_WORDS = 64, SHORT_WORDS = LETTER_WORDS - 1 };
#define HAS_ENDED UINT64_MAX

typedef struct Letter {
    uint64_t count; /* of the message's words, or HAS_ENDED */
    uint64_t words[SHORT_WORDS];
} Letter;

static struct {
    MPI_MODULE_FUNCTIONS(LIBRARY_POINTER)
} mpi;

static RankPlace place = {0, 1, 0, 1};
static int ended_rank = -1; /* the first that is known to have ended */

/* By rank. */
static Letter *letters;
static uint64_t *word_counts;
static int *mpi_counts, *mpi_starts;

static uint64_t *gathered;
static size_t gathered_room;

int own_rank(void)
{
    return place.rank;
}

int rank_count(void)
{
    return place.count;
}

int local_rank(void)
{
    return place.local_rank;
}

int local_rank_count(void)
{
    return place.local_count;
}

/* The others wait inside an exchange, and cannot be told. */
static _Noreturn void give_up(const char *cause)
{
    fprintf(stderr, "ombro: rank %d: %s\n", place.rank, cause);
    if (place.count > 1)
        mpi.ombro_mpi_abort(EXIT_FAILED);
    exit(EXIT_FAILED);
}

static void *resized(void *memory, size_t count, size_t bytes)
{
    void *larger = realloc(memory, (count + 1) * bytes);
    if (!larger)
        give_up("out of memory for the ranks' messages");
    return larger;
}

/* ---- Exchanges ---- */

static void exchange_letters(const Letter *own)
{
    if (place.count > 1)
        mpi.ombro_mpi_gather_evenly(&own->count, LETTER_WORDS, &letters->count);
    else
        letters[0] = *own;
    for (int rank = place.count - 1; rank >= 0; rank--)
        if (letters[rank].count == HAS_ENDED)
            ended_rank = rank;
}

static void collect_messages(const uint64_t *own)
{
    size_t total = 0;
    bool has_long = false;
    for (int rank = 0; rank < place.count; rank++) {
        mpi_starts[rank] = (int)total;
        mpi_counts[rank] = (int)letters[rank].count;
        total += letters[rank].count;
        has_long |= letters[rank].count > SHORT_WORDS;
        if (total > INT_MAX)
            give_up("the ranks' messages pass the 16 GB that MPI can count; shorten sim.dt_s");
    }
    if (total >= gathered_room) {
        gathered_room = total + total / 4 + 1;
        gathered = resized(gathered, gathered_room, sizeof *gathered);
    }
    for (int rank = 0; rank < place.count; rank++)
        if (mpi_counts[rank] > 0 && (!has_long || rank == place.rank))
            memcpy(gathered + mpi_starts[rank], has_long ? own : letters[rank].words,
                   letters[rank].count * sizeof *gathered);
    if (has_long && place.count > 1)
        mpi.ombro_mpi_gather_in_place(gathered, mpi_counts, mpi_starts);
}

ombro_status ranks_gather(void *context, const uint64_t *own, uint64_t count, const uint64_t **all,
                          uint64_t *counts, ombro_error *error)
{
    (void)context;
    Letter letter = {.count = count};
    if (count > 0 && count <= SHORT_WORDS)
        memcpy(letter.words, own, count * sizeof *own);
    if (ended_rank < 0)
        exchange_letters(&letter);
    if (ended_rank >= 0)
        return FAIL(error, OMBRO_STOPPED, "rank %d has ended early, and so do the others",
                    ended_rank);
    collect_messages(own);
    *all = gathered;
    for (int rank = 0; rank < place.count; rank++)
        counts[rank] = letters[rank].count;
    return OMBRO_OK;
}

const ombro_ranks *ranks_group(void)
{
    static ombro_ranks group = {.size = sizeof group, .gather = ranks_gather};
    group.rank = (uint32_t)place.rank;
    group.count = (uint32_t)place.count;
    return place.count > 1 ? &group : NULL;
}

/* Into `gathered` and `word_counts`. */
static bool gather_words(const uint64_t *own, size_t count)
{
    ombro_error error;
    const uint64_t *all;
    return exit_status(ranks_gather(NULL, own, count, &all, word_counts, &error), &error) ==
           EXIT_DONE;
}

/* Padded with at least one zero. */
static bool gather_bytes(const void *own, size_t bytes)
{
    const size_t count = bytes / sizeof(uint64_t) + 1;
    uint64_t *words = resized(NULL, count, sizeof *words);
    words[count - 1] = 0;
    memcpy(words, own, bytes);
    const bool is_gathered = gather_words(words, count);
    free(words);
    return is_gathered;
}

bool ranks_barrier(void)
{
    return gather_words(NULL, 0);
}

ombro_status ranks_try_sum(uint64_t *values, size_t count, ombro_error *error)
{
    const uint64_t *all;
    const ombro_status status = ranks_gather(NULL, values, count, &all, word_counts, error);
    if (status != OMBRO_OK)
        return status;
    for (int rank = 0; rank < place.count; rank++)
        if (word_counts[rank] != count)
            return FAIL(error, OMBRO_BAD_INPUT,
                        "rank %d is not doing what rank %d does; give all ranks the same command",
                        rank, place.rank);
    for (size_t i = 0; i < count; i++) {
        values[i] = 0;
        for (int rank = 0; rank < place.count; rank++)
            values[i] += gathered[(size_t)mpi_starts[rank] + i];
    }
    return OMBRO_OK;
}

bool ranks_sum(uint64_t *values, size_t count)
{
    ombro_error error;
    return exit_status(ranks_try_sum(values, count, &error), &error) == EXIT_DONE;
}

bool ranks_broadcast(void *data, size_t bytes)
{
    if (!gather_bytes(data, place.rank == 0 ? bytes : 0))
        return false;
    const size_t sent = word_counts[0] * sizeof *gathered;
    memcpy(data, gathered, bytes < sent ? bytes : sent);
    return true;
}

int ranks_agree(int status)
{
    if (!gather_words(&(uint64_t){(uint64_t)status}, 1))
        return status ? status : EXIT_FAILED;
    for (int rank = 0; rank < place.count; rank++)
        status = (int)gathered[rank] > status ? (int)gathered[rank] : status;
    return status;
}

/* ---- The start ---- */

static long number_in_environment(const char *const *names)
{
    for (; *names; names++) {
        const char *text = getenv(*names);
        if (text)
            return strtol(text, NULL, 10);
    }
    return 0;
}

/* Open MPI's, MPICH's and srun's. Within a batch script but outside srun, none is set. */
static long launched_count(void)
{
    static const char *const names[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS",
                                        NULL};
    const char *alone = getenv("OMBRO_ALONE");
    return alone && alone[0] && strcmp(alone, "0") != 0 ? 1 : number_in_environment(names);
}

static bool is_launched_first(void)
{
    static const char *const names[] = {"OMPI_COMM_WORLD_RANK", "PMI_RANK", "SLURM_PROCID", NULL};
    return number_in_environment(names) == 0;
}

/* The module lies beside libombro. Returns what is wrong, or NULL. */
static const char *load_mpi(void)
{
    static const char *const names[] = {MPI_MODULE_FUNCTIONS(LIBRARY_NAME) NULL};
    char path[PATH_MAX];
    const char *library = library_path(), *slash = strrchr(library, '/');
    snprintf(path, sizeof path, "%.*s%s", slash ? (int)(slash + 1 - library) : 0, library,
             MPI_MODULE_FILE);
    /* MPI's own plug-ins look for its symbols among the global ones. */
    return dlopen(path, RTLD_NOW | RTLD_GLOBAL) && load_library(path, names, &mpi) ? NULL
                                                                                   : dlerror();
}

static int join_ranks(long launched)
{
    static const char remedy[] = "With OMBRO_ALONE=1 each process works by itself";
    const char *fault = load_mpi();
    if (fault) {
        say("started as one of %ld ranks, but this build has no MPI that it can load (%s); install "
            "Open MPI's libopenmpi-dev and build with OMBRO_MPI=ON. %s",
            launched, fault, remedy);
        return EXIT_BAD_INPUT;
    }
    const RankPlace found = mpi.ombro_mpi_start();
    if (found.count != launched) {
        if (is_launched_first())
            say("started as one of %ld ranks, but MPI finds %d; use the mpirun of the MPI that "
                "Ombro was built with, or srun --mpi=pmix. %s",
                launched, found.count, remedy);
        mpi.ombro_mpi_end();
        return EXIT_BAD_INPUT;
    }
    place = found;
    /* A process that this one starts is no rank. */
    setenv("OMBRO_ALONE", "1", 1);
    if (!keep_sayings(place.rank > 0) || (place.rank > 0 && !freopen("/dev/null", "w", stdout)))
        give_up("cannot set its output aside");
    return EXIT_DONE;
}

int ranks_start(void)
{
    const long launched = launched_count();
    const int status = launched > 1 ? join_ranks(launched) : EXIT_DONE;
    const size_t count = (size_t)place.count;
    letters = resized(NULL, count, sizeof *letters);
    word_counts = resized(NULL, count, sizeof *word_counts);
    mpi_counts = resized(NULL, count, sizeof *mpi_counts);
    mpi_starts = resized(NULL, count, sizeof *mpi_starts);
    return status;
}

/* ---- The end ---- */

/* Each rank's text follows those of the ranks before it, so a line is new if it is first found. */
static void print_new_sayings(void)
{
    for (int rank = 1; rank < place.count; rank++) {
        const char *all = (const char *)gathered, *own = (char *)(gathered + mpi_starts[rank]);
        for (const char *line = own, *end; (end = strchr(line, '\n')); line = end + 1)
            if (!memmem(all, (size_t)(own - all), line, (size_t)(end + 1 - line)))
                fprintf(stderr, "ombro: rank %d: %.*s\n", rank, (int)(end - line), line);
    }
}

void ranks_leave(void)
{
    if (place.count > 1 && ended_rank < 0)
        exchange_letters(&(Letter){.count = HAS_ENDED});
}

int ranks_end(int status)
{
    if (place.count > 1) {
        ranks_leave();
        /* All have heard of the end, and come here. */
        ended_rank = -1;
        const char *sayings = kept_sayings();
        if (gather_bytes(sayings, strlen(sayings)) && place.rank == 0)
            print_new_sayings();
        status = ranks_agree(status);
        mpi.ombro_mpi_end();
    }
    free(letters);
    free(word_counts);
    free(mpi_counts);
    free(mpi_starts);
    free(gathered);
    return status;
}
