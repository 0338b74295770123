/* What the viewer's files share. */
#pragma once

#include <GL/glew.h>

#include "apps/cli/film.h"
#include "apps/cli/graphics.h"
#include "apps/cli/keys.h"
#include "apps/cli/track.h"
#include "apps/viewer/measures.h"
#include "apps/viewer/pace.h"
#include "apps/viewer/panel/panel.h"
#include "apps/viewer/speaker.h"
#include "apps/viewer/viewer.h"

#include <ombro/query.h>

#include <GLFW/glfw3.h>

enum { MAX_INPUTS = 4096, MAX_TRAIL = 1024, MAX_MESSAGES = 32 };

typedef enum Drag { DRAG_NONE, DRAG_UNDECIDED, DRAG_ORBIT, DRAG_LOOK, DRAG_PAN, DRAG_PANEL } Drag;

/* Events wait here, so that each meets the panel as the one before left it. */
typedef struct Controls {
    Input queue[MAX_INPUTS];
    int first, count;
    uint64_t releases; /* of buttons and keys, and turns of the wheel, that have been handled */
    Point pointer, dragged_to;
    Drag drag;
    bool is_down[GLFW_KEY_LAST + 1];
    bool is_flying[GLFW_KEY_LAST + 1]; /* a tap counts for a whole picture */
    double last_s, last_in_panel_s;    /* on the wall clock */
} Controls;

typedef struct Picture {
    ombro_renderer *renderer;
    size_t notes_said;
    ombro_view view, drawn;
    size_t camera;
    ombro_view seat;             /* where that last put the view */
    Box place;                   /* of the drawn picture in the window */
    GLuint texture, framebuffer; /* keep it while only the panel changes */
    int kept_size[2];
    uint64_t count, first; /* of pictures, and of those before this renderer */
    double drawing_s;
    bool is_stale; /* whether it must be drawn again even if time stands still */
    bool is_software, may_coarsen,
        is_coarse; /* moving pictures may be, and are, of half the size */
    bool wants_screenshot;
} Picture;

/* Edits that wait for a restart. */
typedef struct Waiting {
    json_t *edits;      /* values by their keys */
    ombro_scene *scene; /* nothing but them */
} Waiting;

typedef struct TrailPoint {
    double time_s, position_m[3], speed_m_s;
} TrailPoint;

typedef struct Follower {
    ombro_drop drop; /* as last seen; its id is 0 if none is followed */
    bool is_present, moves_camera;
    char fate[600];
    TrailPoint trail[MAX_TRAIL];
    int trail_count;
    double aim_m[3];    /* where the camera last had it */
    double turning_s;   /* how much longer the camera takes to centre it */
    double usual_speed; /* of the clock, to go back to; or 0 */
} Follower;

typedef struct Outputs {
    ombro_trace *trace;
    char trace_path[PATH_MAX];
    Film film;
    char film_path[PATH_MAX];
    bool is_filming, is_frame_due;
    int film_size[2]; /* 0 for the picture's */
    int filmed_size[2];
    double film_fps;
    json_t *screenshots;
    bool has_failed; /* whether a trace or film has, which the exit status says */
} Outputs;

typedef struct Listening {
    Speaker *speaker; /* NULL if there is none */
    Track track;
    bool is_muted, was_tried;
    double gap_s; /* between recent pictures, on the wall clock */
} Listening;

/* An aside answers nothing that the user did, so it takes no other message's place. What is
 * logged is only listed with the keys. */
typedef enum Tone { TONE_NEWS, TONE_ASIDE, TONE_LOGGED, TONE_FAILURE } Tone;

typedef struct Message {
    char text[sizeof(ombro_error)];
    Tone tone;
    double said_s;
} Message;

struct Viewer {
    const ViewerOptions *options;
    GLFWwindow *window;
    int size[2];             /* of the framebuffer */
    double pixels_per_point; /* Wayland counts in points of several pixels, and X11 in pixels */
    float scale;
    bool is_minimised;

    Session session;
    size_t notes_said;
    size_t frame;  /* of a trace that is shown */
    json_t *looks; /* edits to its picture, which each frame would undo */
    Load *load, *next_load;
    Load *abandoned; /* cancelled, but making a world cannot be interrupted */
    Waiting waiting;

    Pace pace;
    Controls controls;
    Picture picture;
    Follower follower;
    Measures measures;
    Outputs outputs;
    Listening listening;
    Panel panel;
    bool is_panel_stale;

    Message messages[MAX_MESSAGES]; /* a ring */
    size_t message_count;
    Message shown_message;
    bool shows_message;
};

/* ---- window.c ---- */

int window_create(Viewer *viewer);

/* Sizes it for the picture and the panel. */
void window_show(Viewer *viewer);

/* Follows its size and scale. */
void window_measure(Viewer *viewer);

void window_show_title(const Viewer *viewer);

/* ---- input.c ---- */

void input_attach(Viewer *viewer);

/* Hands the waiting events to the panel or the controls, until one asks for a screenshot. */
ombro_status input_take(Viewer *viewer, ombro_error *error);

/* ---- controls.c ---- */

typedef struct KeyHelp {
    const char *keys, *action;
} KeyHelp;

/* Ends with NULL keys. */
extern const KeyHelp key_help[];

void controls_take(Viewer *viewer, const Input *input);

/* Flies by the keys that are held. */
void controls_fly(Viewer *viewer, double elapsed_s);

/* Going round past the last one. */
void go_to_camera(Viewer *viewer, size_t index);

/* Takes all but the place from the present camera. */
void take_lens(Viewer *viewer);

/* ---- clock.c ---- */

/* Moves on by `elapsed_s` of the wall clock, and stops stepping after about `budget_s`. */
ombro_status clock_advance(Viewer *viewer, double elapsed_s, double budget_s, ombro_error *error);

/* Whether steps are still owed for the next picture at a fixed rate. */
bool clock_is_behind(const Viewer *viewer);

void clock_pause(Viewer *viewer, bool is_paused);

/* Pauses, and asks for a step, or shows a trace's next or last frame. */
void clock_step(Viewer *viewer, int direction);
ombro_status clock_take_step(Viewer *viewer, ombro_error *error);
void clock_seek(Viewer *viewer, size_t frame);

double clock_shown_s(const Viewer *viewer);
Line clock_time_text(const Viewer *viewer);
Line clock_state_text(const Viewer *viewer);

/* ---- picture.c ---- */

/* For the session's world. The one before is destroyed in any case. */
ombro_status picture_start(Viewer *viewer, ombro_world *world, ombro_error *error);
void picture_stop(Picture *picture);

/* The view goes where its camera goes, until the user moves it. */
bool picture_is_seated(const Picture *picture);
ombro_view picture_view_at(const Viewer *viewer, double time_s);

/* Draws it if it is stale, and adds it to the film or takes the screenshot. */
ombro_status picture_update(Viewer *viewer, ombro_error *error);

/* Puts the last one in the window. */
void picture_show(const Viewer *viewer);

/* ---- listening.c ---- */

/* Unless it is muted, it looks for a speaker if it has none. */
void listening_mute(Viewer *viewer, bool is_muted);
bool listening_is_audible(const Viewer *viewer);

ombro_status listening_prepare_step(Viewer *viewer, ombro_error *error);

/* After the clock has moved on by `elapsed_s` of the wall clock. */
ombro_status listening_play(Viewer *viewer, double elapsed_s, ombro_error *error);

/* After film_begin, and after film_add. A video's sound goes to no speaker. */
ombro_status listening_begin_film(Viewer *viewer, ombro_error *error);
ombro_status listening_add_to_film(Viewer *viewer, ombro_error *error);

/* ---- opening.c: each takes effect once the new world is ready ---- */

void open_source(Viewer *viewer, const char *name);
void restart(Viewer *viewer);
void run_on(Viewer *viewer);
void cancel_opening(Viewer *viewer);

/* The load that has not been cancelled, or NULL. */
const Load *opening(const Viewer *viewer);

/* Goes over to a world that has become ready. It fails only if nothing can be drawn any more. */
ombro_status finish_opening(Viewer *viewer, ombro_error *error);

/* Starts on the session, whose renderer has been made. */
void begin_session(Viewer *viewer, bool keeps_view);

/* ---- settings.c ---- */

/* NULL if there is no such key. */

/* False for an item that is yet to be added. */
bool is_in_world(const Viewer *viewer, const char *key);

/* Whether an edit takes effect at once. */
bool is_live_now(const Viewer *viewer, const char *key);
bool is_waiting(const Viewer *viewer, const char *key);

/* A value as it would be typed, with the waiting edits. */
typedef struct Value {
    char text[PATH_MAX]; /* "" if it is absent */
    double numbers[3];
    int count; /* of numbers that the type has */
} Value;
Value value_of(const Viewer *viewer, const char *key);
bool is_default(const Viewer *viewer, const char *key);

/* At once or at the next restart. A refusal becomes the message. */
void edit(Viewer *viewer, const char *key, const char *value);
void forget_waiting(Viewer *viewer);

/* A copy of the scene with every edit. */
ombro_status edited_scene(const Viewer *viewer, bool is_resolved, ombro_scene **scene,
                          ombro_error *error);

enum { MAX_CHOICES = 64 };
typedef struct Choices {
    char words[1024];
    const char *names[MAX_CHOICES];
    int count;
} Choices;
void list_choices(const ombro_parameter *parameter, Choices *choices);

/* ---- follow.c ---- */

/* Follows the drop at a place in the window, if there is one. */
void follow_pick(Viewer *viewer, Point place);
void follow_end(Viewer *viewer);

/* After each step, or each frame of a trace. */
ombro_status follow_update(Viewer *viewer, ombro_error *error);

/* Before a picture. */
void follow_move_camera(Viewer *viewer, double elapsed_s);
void follow_set_camera(Viewer *viewer, bool moves_camera);

/* Where the picture shows it, which is between steps. */
void follow_position(const Viewer *viewer, double position_m[3]);

/* ---- outputs.c: `flags` takes OMBRO_REPLACE ---- */

/* The first of ombro_0001.ENDING and so on that is free. */
Line free_name(const char *ending);

void save_screenshot(Viewer *viewer);
void save_scene(Viewer *viewer, const char *path, uint32_t flags);
void save_snapshot(Viewer *viewer, const char *path, uint32_t flags);
void start_trace(Viewer *viewer, const char *path, uint32_t flags);
void start_film(Viewer *viewer, const char *path, uint32_t flags);

/* After a step, and after a picture. */
void record_trace(Viewer *viewer);
void record_film(Viewer *viewer);

void stop_trace(Viewer *viewer);
void stop_film(Viewer *viewer);

/* ---- messages.c ---- */

/* In the window and on standard error. */
void tell(Viewer *viewer, Tone tone, const char *format, ...) __attribute__((format(printf, 3, 4)));

/* Tells the error unless the status is OMBRO_OK, and returns whether it is. */
bool succeeds(Viewer *viewer, ombro_status status, const ombro_error *error);

/* Counting back from the latest; NULL past the oldest that is kept. */
const Message *message_at(const Viewer *viewer, size_t age);

/* Adds the world's and the renderer's new notes to the messages, without showing them. */
void collect_notes(Viewer *viewer, bool is_world_said);

/* ---- describe.c ---- */

/* The line of --describe, which takes over `items`. */
void print_description(const Viewer *viewer, json_t *items);

/* --json. Returns an exit status. */
int print_result(const Viewer *viewer);
