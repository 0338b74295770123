/* A run in a process of its own. Its scene, report and messages pass through files in memory, so
 * that even a full disk can be told of. */
#include "apps/cli/keys.h"
#include "apps/sweep/sweep.h"
#include "sim/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_LOG_BYTES = 1 << 16 };
enum { NOT_STARTED = 127 }; /* the loader's status too */

#define SCENE_PATH "/proc/self/fd/0"
#define SAYING_MARK "ombro: "

void add_option(Words *words, const char *name, const char *value)
{
    words->names[words->count] = name;
    text_print(words->values[words->count++].text, sizeof(Path), "%s", value);
}

void add_number(Words *words, const char *name, double value)
{
    add_option(words, name, vector_text(&value, 1).text);
}

/* Between fork and exec, where MPI's threads leave only the plainest calls safe. The pipe `excuse`
 * closes at the exec, or else gets its errno. */
static _Noreturn void become_run(const Child *child, int input, int excuse, pid_t parent,
                                 char *const *words)
{
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent &&
        dup2(input, STDIN_FILENO) >= 0 && fcntl(STDIN_FILENO, F_SETFD, 0) == 0 &&
        dup2(child->output, STDOUT_FILENO) >= 0 && dup2(child->log, STDERR_FILENO) >= 0)
        execv(words[0], words);
    const int cause = errno;
    while (write(excuse, &cause, sizeof cause) < 0 && errno == EINTR)
        continue;
    _exit(NOT_STARTED);
}

/* Returns an errno. */
static int spawn(Child *child, const char *program, int input, const Words *options)
{
    const char *words[4 + 2 * MAX_RUN_OPTIONS + 1] = {program, "run", SCENE_PATH, "--json"};
    for (size_t i = 0; i < options->count; i++) {
        words[4 + 2 * i] = options->names[i];
        words[5 + 2 * i] = options->values[i].text;
    }
    int excuse[2];
    if (pipe2(excuse, O_CLOEXEC) != 0)
        return errno;
    /* Left ignored by whoever started this program, it would hide how the child ends. */
    signal(SIGCHLD, SIG_DFL);
    const pid_t parent = getpid(), process = fork();
    if (process == 0)
        become_run(child, input, excuse[1], parent, (char *const *)words);
    int cause = process < 0 ? errno : 0;
    close(excuse[1]);
    while (read(excuse[0], &cause, sizeof cause) < 0 && errno == EINTR)
        continue;
    close(excuse[0]);
    child->process = process > 0 ? process : 0;
    if (child->process && cause) {
        child_has_ended(child, true);
        child->process = 0;
    }
    return cause;
}

ombro_status child_start(Child *child, const ombro_scene *scene, const Words *options,
                         ombro_error *error)
{
    const Path program = program_path();
    char *text;
    TRY(ombro_scene_text(scene, OMBRO_OMIT_DEFAULTS, &text, error));
    const int input = memfd_create("scene", MFD_CLOEXEC);
    *child = (Child){.output = memfd_create("report", MFD_CLOEXEC),
                     .log = memfd_create("log", MFD_CLOEXEC)};
    const int cause =
        input < 0 || child->output < 0 || child->log < 0 || dprintf(input, "%s", text) < 0
            ? errno
            : spawn(child, program.text, input, options);
    ombro_free(text);
    close(input);
    if (child->process)
        return OMBRO_OK;
    close(child->output);
    close(child->log);
    if (!*program_path().text)
        return FAIL(error, OMBRO_IO_ERROR, "this program " WAS_REBUILT);
    const bool is_scarce = cause == EAGAIN || cause == ENOMEM || cause == EMFILE || cause == ENFILE;
    return FAIL(error, OMBRO_IO_ERROR, "cannot start a run of %s: %s; %s", program.text,
                strerror(cause), is_scarce ? "lower --jobs" : "mend that, and resume the sweep");
}

bool child_has_ended(Child *child, bool waits)
{
    pid_t ended;
    while ((ended = waitpid(child->process, &child->ending, waits ? 0 : WNOHANG)) < 0 &&
           errno == EINTR)
        continue;
    return ended != 0;
}

/* The lines of a scene that nobody sees would only mislead. */
static const char *without_place(const char *line)
{
    if (strncmp(line, SAYING_MARK, strlen(SAYING_MARK)) == 0)
        line += strlen(SAYING_MARK);
    if (strncmp(line, SCENE_PATH, strlen(SCENE_PATH)) == 0)
        line += strlen(SCENE_PATH) + strspn(line + strlen(SCENE_PATH), "0123456789: ");
    return line;
}

/* The last ones, if there are very many. */
static json_t *read_messages(int log)
{
    char text[MAX_LOG_BYTES + 1], *rest;
    const off_t size = lseek(log, 0, SEEK_END);
    const ssize_t count =
        pread(log, text, MAX_LOG_BYTES, size > MAX_LOG_BYTES ? size - MAX_LOG_BYTES : 0);
    text[count > 0 ? count : 0] = '\0';
    text_mend_utf8(text);
    json_t *messages = json_array();
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        json_array_append_new(messages, json_string(without_place(line)));
    return messages;
}

static void explain_ending(int ending, const json_t *messages, ombro_error *cause)
{
    const char *last = json_string_value(json_array_get(messages, json_array_size(messages) - 1));
    const int status = WEXITSTATUS(ending), number = WTERMSIG(ending);
    if (WIFSIGNALED(ending))
        error_write(cause, "ended by signal %d (%s)%s", number, strsignal(number),
                    number == SIGKILL ? "; if memory ran out, lower sim.max_particles or --jobs"
                                      : "");
    else if (last && (status == EXIT_FAILED || status == EXIT_BAD_INPUT || status == NOT_STARTED))
        error_write(cause, "%s", last);
    else
        error_write(cause, "ended with status %d, and without a report", status);
}

json_t *child_result(Child *child)
{
    json_t *messages = read_messages(child->log),
           *report = child->ending == 0 && lseek(child->output, 0, SEEK_SET) == 0
                         ? json_loadfd(child->output, 0, NULL)
                         : NULL;
    ombro_error cause = {""};
    if (!report)
        explain_ending(child->ending, messages, &cause);
    close(child->output);
    close(child->log);
    *child = (Child){0};
    return json_pack("{ss ss so so?}", "status", report ? "done" : "failed", "error", cause.message,
                     "messages", messages, "report", report);
}
