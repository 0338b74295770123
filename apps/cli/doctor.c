#include "apps/cli/cli.h"

#include <stdio.h>

static void print_compute(const json_t *machine)
{
    const json_t *cpu = json_object_get(machine, "cpu"), *cuda = json_object_get(machine, "cuda"),
                 *devices = json_object_get(cuda, "devices");
    printf("Ombro     %s\nCPU       %s, %.0f threads, %s free\n", text_in(machine, "ombro_version"),
           text_in(cpu, "name"), number_in(cpu, "threads"),
           bytes_text(number_in(cpu, "available_bytes")).text);
    for (size_t i = 0; i < json_array_size(devices); i++) {
        const json_t *device = json_array_get(devices, i);
        printf("CUDA %-4zu %s, sm_%.0f, %s, driver %s\n", i, text_in(device, "name"),
               number_in(device, "sm"), bytes_text(number_in(device, "memory_bytes")).text,
               text_in(device, "driver"));
    }
    if (!is_so(cuda, "available"))
        printf("CUDA      not available: %s\n", text_in(cuda, "reason"));
    printf("Back end  %s\n", text_in(machine, "backend"));
}

static void print_graphics(const json_t *graphics)
{
    if (is_so(graphics, "available"))
        printf("OpenGL    %s, %s%s\nInterop   %s\n", text_in(graphics, "renderer"),
               text_in(graphics, "version"), is_so(graphics, "software") ? " (software)" : "",
               is_so(graphics, "interop") ? "yes: CUDA fills the renderer's buffers"
                                          : "no: drops are copied through the host");
    else
        puts("OpenGL    not available");
    printf("Display   %s\n", is_so(graphics, "display")
                                 ? "yes"
                                 : "none: `ombro render` works without one, `ombro view` does not");
}

static json_t *find_graphics(const Arguments *arguments)
{
#if OMBRO_HAS_GRAPHICS
    return describe_graphics(arguments);
#else
    (void)arguments;
    return json_pack("{sb s[s]}", "available", false, "advice",
                     "This build has no graphics; rebuild with -DOMBRO_GRAPHICS=ON.");
#endif
}

static int doctor(const Arguments *arguments)
{
    ombro_error error;
    ombro_world_options world_options;
    char *text;
    int status = read_world_options(arguments, &world_options);
    if (status == EXIT_DONE)
        status = exit_status(ombro_describe_machine(&text, &error), &error);
    if (status != EXIT_DONE)
        return status;
    json_t *machine = adopt_json(text), *graphics = find_graphics(arguments),
           *advice = json_array();
    const json_t *cuda = json_object_get(machine, "cuda");
    if (!is_so(cuda, "available"))
        json_array_append_new(
            advice,
            json_string(is_so(cuda, "built")
                            ? "The CUDA back end needs an NVIDIA card from Turing (sm_75) on, and "
                              "its driver. In a container, pass the GPU in (docker run --gpus all)."
                            : "For an NVIDIA card, install the CUDA toolkit 12 or 13, delete the "
                              "build folder and build again."));
    json_array_extend(advice, json_object_get(graphics, "advice"));
    json_object_del(graphics, "advice");
    json_object_set_new(machine, "backend", json_string(is_so(cuda, "available") ? "cuda" : "cpu"));
    json_object_set_new(machine, "graphics", graphics);
    json_object_set_new(machine, "advice", advice);
    if (option_text(arguments, "--json")) {
        print_json(machine);
        return EXIT_DONE;
    }
    print_compute(machine);
    print_graphics(graphics);
    for (size_t i = 0; i < json_array_size(advice); i++)
        printf("%s- %s\n", i ? "" : "\nTo do better:\n",
               json_string_value(json_array_get(advice, i)));
    json_decref(machine);
    return EXIT_DONE;
}

static const Option options[] = {{"--device", "N", "the CUDA device whose OpenGL to check", NULL},
                                 {0}};

const Command doctor_command = {
    .name = "doctor",
    .operands = "",
    .summary = "Say which GPU, OpenGL and interop path this machine gets, and how to do better",
    .details = "Example:\n"
               "  ombro doctor --json\n",
    .options = options,
    .run = doctor,
};
