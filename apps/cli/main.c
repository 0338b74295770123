#include "apps/cli/ranks.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static const Command *const commands[] = {
#if OMBRO_HAS_GRAPHICS
    &view_command,     &render_command,  &augment_command,
#endif
    &run_command,      &sweep_command,   &catch_command,   &export_command, &bench_command,
    &validate_command, &inspect_command, &params_command,  &doctor_command, NULL};

static void print_usage(FILE *stream)
{
    fputs("Ombro simulates rain drop by drop, draws it, and exports it.\n\nUsage: ombro COMMAND "
          "[OPTIONS]\n\n",
          stream);
    for (const Command *const *command = commands; *command; command++)
        fprintf(stream, "  %-8s %-10s %s\n", (*command)->name, (*command)->operands,
                (*command)->summary);
    fputs("\nSCENE is gauge, shelter, street (the default), walk, window, windscreen, drive, pond, "
          "park,\nmaterials, droplet, a YAML file, a model, a rain record, a snapshot to resume or "
          "a trace to replay.\n"
          "`ombro COMMAND --help` gives a command's options; `ombro --version` the version.\n\n"
          "Examples:\n"
          "  ombro view house.glb --set wind.velocity_m_s=[5,0,0]\n"
          "  ombro render street --out street.png\n"
          "  ombro augment photo.png --depth depth.exr --calibration camera.yaml --out rainy.png\n"
          "  ombro run shelter --duration 10 --trace shelter.vtkhdf\n"
          "  ombro run parsivel.txt --disdrometers readings.csv\n"
          "  ombro sweep shelter --vary rain.rate_mm_h=10,25,50 --seeds 5 --out rates\n"
          "  ombro catch house.glb --winds 5@270,10@225 --out maps\n"
          "  ombro export shelter.vtkhdf --table impacts --out impacts.csv\n",
          stream);
}

static int dispatch(int count, char **words)
{
    if (count < 2) {
        print_usage(stderr);
        return EXIT_BAD_INPUT;
    }
    const bool wants_help = strcmp(words[1], "help") == 0 || strcmp(words[1], "--help") == 0 ||
                            strcmp(words[1], "-h") == 0;
    if (wants_help && count == 2) {
        print_usage(stdout);
        return EXIT_DONE;
    }
    if (strcmp(words[1], "--version") == 0) {
        printf("ombro %s\n", ombro_version());
        return EXIT_DONE;
    }
    const char *name = words[wants_help ? 2 : 1];
    for (const Command *const *command = commands; *command; command++)
        if (strcmp((*command)->name, name) == 0)
            return wants_help ? command_main(*command, 1, (char *[]){"--help"})
                              : command_main(*command, count - 2, words + 2);
    if (strcmp(name, "view") == 0 || strcmp(name, "render") == 0 || strcmp(name, "augment") == 0)
        say("this build has no graphics; rebuild with -DOMBRO_GRAPHICS=ON");
    else
        say("unknown command '%s'; `ombro --help` lists them", name);
    return EXIT_BAD_INPUT;
}

int main(int count, char **words)
{
    /* A file past its size limit should be an error that we report, not a signal. */
    signal(SIGXFSZ, SIG_IGN);
    int status = ranks_start();
    status = status ? status : dispatch(count, words);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        say("cannot write the results: %s", strerror(errno));
        status = EXIT_FAILED;
    }
    return ranks_end(status);
}
