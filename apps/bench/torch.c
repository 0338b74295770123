/* Runs benchmarks/baselines/torch_step.py, which the program carries as text. */
#include "apps/bench/bench.h"
#include "sim/base/embedded.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

extern const EmbeddedFile baseline_scripts[];

/* What it printed as JSON, or NULL. It starts in /, as it imports from where it is. */
static json_t *run_python(const char *program, const char *argument)
{
    char *const words[] = {"python3", "-c", (char *)program, (char *)argument, NULL};
    const int output = memfd_create("python", MFD_CLOEXEC);
    pid_t child = 0;
    int ending = -1;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_addchdir_np(&actions, "/");
    if (output >= 0 && posix_spawnp(&child, words[0], &actions, NULL, words, environ) == 0)
        while (waitpid(child, &ending, 0) < 0 && errno == EINTR)
            continue;
    posix_spawn_file_actions_destroy(&actions);
    json_t *answer =
        ending == 0 && lseek(output, 0, SEEK_SET) == 0 ? json_loadfd(output, 0, NULL) : NULL;
    if (output >= 0)
        close(output);
    return answer;
}

bool has_torch(const Bench *bench)
{
    json_t *answer = run_python("import importlib.util, sys\n"
                                "found = importlib.util.find_spec('torch') is not None\n"
                                "if found and sys.argv[1] == 'cuda':\n"
                                "    found = __import__('torch').cuda.is_available()\n"
                                "print([int(found)])",
                                bench->is_gpu ? "cuda" : "cpu");
    const bool is_found = json_integer_value(json_array_get(answer, 0)) != 0;
    json_decref(answer);
    return is_found;
}

/* An empty world measures the copy rate. */
static int hold_against_floor(Trial trial)
{
    ombro_error error;
    ombro_status status = make_empty_world(&trial.bench->options, &trial.world, &error);
    status = status ? status : put_floor(&trial, trial.sizes.particles, &error);
    ombro_world_destroy(trial.world);
    return exit_status(status, &error);
}

int measure_torch(const Trial *trial)
{
    const Bench *bench = trial->bench;
    char request[160], finding[96];
    snprintf(request, sizeof request,
             "{\"gpu\": %d, \"threads\": %d, \"drops\": %.0f, \"repeats\": %d}",
             bench->is_gpu ? bench->options.device : -1, bench->options.threads,
             trial->sizes.particles, bench->repeats);
    json_t *answer = run_python(embedded_text(baseline_scripts, "torch_step.py"), request),
           *result = trial->result, *checks = json_object_get(result, "checks");
    if (json_array_size(json_object_get(answer, "steps_s")) == 0) {
        say("torch.compile failed; name the other cases to run without it");
        json_decref(answer);
        return EXIT_FAILED;
    }
    const double miss = number_in(answer, "speed_error");
    snprintf(finding, sizeof finding, "drops fall within %.2g of their terminal speed", miss);
    add_check(checks, "fall", miss < 1e-3, finding);
    json_object_set(result, "torch_version", json_object_get(answer, "version"));
    json_object_set_new(result, "particles",
                        json_pack("{sI}", "airborne", (json_int_t)trial->sizes.particles));
    json_object_set_new(result, "step", summarise(json_incref(json_object_get(answer, "steps_s"))));
    json_decref(answer);
    return checks_passed(trial->chosen->name, checks) ? hold_against_floor(*trial) : EXIT_FAILED;
}
