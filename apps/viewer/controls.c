/* Keys and mouse. */
#include "apps/viewer/rig.h"
#include "apps/viewer/state.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

const KeyHelp key_help[] = {
    {"Left drag", "orbit"},
    {"Right drag", "look round"},
    {"Middle drag", "pan (or Shift + left drag)"},
    {"Wheel", "move in and out"},
    {"W A S D Q E", "fly; faster with Shift"},
    {"R, C", "reset the camera, next camera"},
    {"Space", "pause"},
    {"N", "one step"},
    {"Up, Down", "more and less rain"},
    {"Left, Right", "wind along x; with Shift, z"},
    {"V", "next debug view; Shift: back"},
    {"P", "screenshot"},
    {"H", "show and hide these keys"},
    {"Esc", "quit"},
    {0},
};

enum { MAX_VIEWS = 32 };

static const double RATES_MM_H[] = {0, 1, 2, 5, 10, 25, 50, 100, 200, 400};
static const double WIND_STEP_M_S = 1;
static const double ZOOM_PER_NOTCH = 0.88;
static const double ORBIT_PER_HEIGHT = M_PI;

/* In distances to look_at_m a second, so that any size of scene feels alike. */
static const double FLYING_SPEED = 0.4, SHIFT_FACTOR = 4;

/* A tap counts for a whole frame, which may be long. */
static const double MAX_FLYING_S = 0.25;

static void set_parameter(Viewer *viewer, const char *key, const char *value)
{
    ombro_error error;
    exit_status(ombro_world_set(viewer->world, key, value, &error), &error);
}

static void change_rain(Viewer *viewer, int direction)
{
    const int count = sizeof RATES_MM_H / sizeof *RATES_MM_H;
    const double rate_mm_h = world_number(viewer->world, "rain.rate_mm_h");
    for (int i = direction > 0 ? 0 : count - 1; i >= 0 && i < count; i += direction) {
        if ((RATES_MM_H[i] - rate_mm_h) * direction > 0) {
            char value[32];
            snprintf(value, sizeof value, "%g", RATES_MM_H[i]);
            set_parameter(viewer, "rain.rate_mm_h", value);
            return;
        }
    }
}

static void change_wind(Viewer *viewer, int axis, int direction)
{
    double wind_m_s[3] = {0};
    ombro_scene_get_numbers(ombro_world_scene(viewer->world), "wind.velocity_m_s", wind_m_s, 3,
                            NULL);
    wind_m_s[axis] += direction * WIND_STEP_M_S;
    char value[96];
    snprintf(value, sizeof value, "[%.15g, %.15g, %.15g]", wind_m_s[0], wind_m_s[1], wind_m_s[2]);
    set_parameter(viewer, "wind.velocity_m_s", value);
}

/* To the next or the last of the key's choices, going round. */
static void change_view(Viewer *viewer, int direction)
{
    static const char key[] = "render.view";
    size_t row = 0;
    while (strcmp(ombro_parameter_at(row)->key, key) != 0)
        row++;
    const char *shown = "", *views[MAX_VIEWS];
    ombro_scene_get_text(ombro_world_scene(viewer->world), key, &shown, NULL);
    char choices[512], *rest = NULL;
    snprintf(choices, sizeof choices, "%s", ombro_parameter_at(row)->choices);
    int count = 0, index = 0;
    for (; count < MAX_VIEWS && (views[count] = strtok_r(count ? NULL : choices, " ", &rest));
         count++)
        index = strcmp(views[count], shown) == 0 ? count : index;
    if (count > 0)
        set_parameter(viewer, key, views[(index + count + direction) % count]);
}

static void go_to_camera(Viewer *viewer, size_t index)
{
    const ombro_scene *scene = ombro_world_scene(viewer->world);
    viewer->camera_index = ombro_scene_item_name(scene, "cameras", index) ? index : 0;
    const char *name = ombro_scene_item_name(scene, "cameras", viewer->camera_index);
    ombro_error error;
    exit_status(ombro_view_from_camera(viewer->world, name, &viewer->view, &error), &error);
}

/* These act again while they are held. */
static void on_repeating_key(Viewer *viewer, int key, int modifiers)
{
    if (key == GLFW_KEY_N) {
        viewer->pace.is_paused = true;
        viewer->pace.steps_asked += 1;
    } else if (key == GLFW_KEY_UP || key == GLFW_KEY_DOWN) {
        change_rain(viewer, key == GLFW_KEY_UP ? 1 : -1);
    } else if (key == GLFW_KEY_LEFT || key == GLFW_KEY_RIGHT) {
        change_wind(viewer, modifiers & GLFW_MOD_SHIFT ? 2 : 0, key == GLFW_KEY_RIGHT ? 1 : -1);
    }
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers)
{
    (void)scancode;
    Viewer *viewer = glfwGetWindowUserPointer(window);
    if (action == GLFW_RELEASE)
        return;
    viewer->is_stale = true;
    on_repeating_key(viewer, key, modifiers);
    if (action != GLFW_PRESS)
        return;
    if (key == GLFW_KEY_SPACE)
        viewer->pace.is_paused = !viewer->pace.is_paused;
    else if (key == GLFW_KEY_R || key == GLFW_KEY_C)
        go_to_camera(viewer, viewer->camera_index + (key == GLFW_KEY_C));
    else if (key == GLFW_KEY_V)
        change_view(viewer, modifiers & GLFW_MOD_SHIFT ? -1 : 1);
    else if (key == GLFW_KEY_P)
        viewer->wants_screenshot = true;
    else if (key == GLFW_KEY_H || key == GLFW_KEY_F1)
        viewer->shows_help = !viewer->shows_help;
    else if (key == GLFW_KEY_ESCAPE)
        glfwSetWindowShouldClose(window, GLFW_TRUE);
}

static bool is_held(GLFWwindow *window, int key)
{
    return glfwGetKey(window, key) == GLFW_PRESS;
}

static void on_button(GLFWwindow *window, int button, int action, int modifiers)
{
    Viewer *viewer = glfwGetWindowUserPointer(window);
    viewer->is_stale |= viewer->is_coarse;
    if (action != GLFW_PRESS)
        viewer->drag = DRAG_NONE;
    else if (button == GLFW_MOUSE_BUTTON_MIDDLE || (modifiers & GLFW_MOD_SHIFT))
        viewer->drag = DRAG_PAN;
    else
        viewer->drag = button == GLFW_MOUSE_BUTTON_LEFT ? DRAG_ORBIT : DRAG_LOOK;
}

static void on_cursor(GLFWwindow *window, double x, double y)
{
    Viewer *viewer = glfwGetWindowUserPointer(window);
    int height = 0;
    glfwGetWindowSize(window, NULL, &height);
    const double right = (x - viewer->cursor[0]) / fmax(height, 1);
    const double up = (viewer->cursor[1] - y) / fmax(height, 1);
    const double fov = viewer->view.fov_y_deg * M_PI / 180;
    viewer->cursor[0] = x;
    viewer->cursor[1] = y;
    viewer->is_stale |= viewer->drag != DRAG_NONE;
    if (viewer->drag == DRAG_ORBIT)
        rig_orbit(&viewer->view, right * ORBIT_PER_HEIGHT, up * ORBIT_PER_HEIGHT);
    else if (viewer->drag == DRAG_LOOK)
        rig_look(&viewer->view, right * fov, up * fov);
    else if (viewer->drag == DRAG_PAN)
        rig_move(&viewer->view, -right * 2 * tan(fov / 2), -up * 2 * tan(fov / 2), 0);
}

static void on_scroll(GLFWwindow *window, double sideways, double notches)
{
    (void)sideways;
    Viewer *viewer = glfwGetWindowUserPointer(window);
    rig_zoom(&viewer->view, pow(ZOOM_PER_NOTCH, notches));
    viewer->is_stale = true;
}

static void on_refresh(GLFWwindow *window)
{
    Viewer *viewer = glfwGetWindowUserPointer(window);
    viewer->is_stale = true;
}

void controls_attach(Viewer *viewer)
{
    GLFWwindow *window = viewer->window;
    glfwSetWindowUserPointer(window, viewer);
    /* So that a tap between two frames is not lost. */
    glfwSetInputMode(window, GLFW_STICKY_KEYS, GLFW_TRUE);
    glfwGetCursorPos(window, &viewer->cursor[0], &viewer->cursor[1]);
    glfwSetKeyCallback(window, on_key);
    glfwSetMouseButtonCallback(window, on_button);
    glfwSetCursorPosCallback(window, on_cursor);
    glfwSetScrollCallback(window, on_scroll);
    glfwSetWindowRefreshCallback(window, on_refresh);
}

void controls_fly(Viewer *viewer, double elapsed_s)
{
    GLFWwindow *window = viewer->window;
    const int right = is_held(window, GLFW_KEY_D) - is_held(window, GLFW_KEY_A);
    const int up = is_held(window, GLFW_KEY_E) - is_held(window, GLFW_KEY_Q);
    const int ahead = is_held(window, GLFW_KEY_W) - is_held(window, GLFW_KEY_S);
    const int shifts = is_held(window, GLFW_KEY_LEFT_SHIFT) + is_held(window, GLFW_KEY_RIGHT_SHIFT);
    if (!right && !up && !ahead)
        return;
    const double way = FLYING_SPEED * (shifts ? SHIFT_FACTOR : 1) * fmin(elapsed_s, MAX_FLYING_S);
    rig_move(&viewer->view, right * way, up * way, ahead * way);
    viewer->is_stale = true;
}
