"""The public headers, for ctypes. tests/python/test_abi.py holds this file to them."""

from ctypes import (
    CFUNCTYPE,
    POINTER,
    Structure,
    c_char,
    c_char_p,
    c_double,
    c_float,
    c_int,
    c_int32,
    c_int64,
    c_size_t,
    c_uint32,
    c_uint64,
    c_void_p,
    sizeof,
)
from typing import Any

OK, BAD_INPUT, UNAVAILABLE, NO_MEMORY, IO_ERROR, DEVICE_ERROR, STOPPED, NO_VALUE = range(8)
REPLACE = 1
OMIT_DEFAULTS = 2
BACKEND_AUTO, BACKEND_CUDA, BACKEND_CPU = range(3)
DISTURB_POINTS, DISTURB_REGION, DISTURB_PATH = range(3)
SOURCE_SCENE, SOURCE_SNAPSHOT, SOURCE_TRACE = range(3)
KIND_RAIN, KIND_SPLASH, KIND_DRIP, KIND_GLASS = range(4)
OVERLAY_LINEAR, OVERLAY_SRGB = 1, 2
VIEW_CONTINUED, VIEW_LAYERS, VIEW_DROPS = 1, 2, 4
LENS_BROWN, LENS_FISHEYE = range(2)
SAMPLE_UINT8, SAMPLE_UINT16, SAMPLE_FLOAT32 = range(3)
UP_Y, UP_Z, UP_MINUS_Y = range(3)
MAX_SIZE_BINS = 128
MAX_RANKS = 1024
SOUND_RATE_HZ, SOUND_CHANNELS = 48000, 2
RENDER_CURRENT_CONTEXT, RENDER_NO_INTEROP, RENDER_DEBUG = 1, 2, 4

HANDLE, NEW_HANDLE = c_void_p, POINTER(c_void_p)
TEXT, NEW_TEXT = c_char_p, POINTER(c_char_p)
DOUBLES, IDS, COUNT, SIZE = (
    POINTER(c_double),
    POINTER(c_int64),
    POINTER(c_uint64),
    POINTER(c_size_t),
)
FLOATS = POINTER(c_float)
VECTOR = c_double * 3
PROGRESS = CFUNCTYPE(c_int, c_void_p, c_double)


def _members(*groups: tuple[Any, str]) -> list[tuple[str, Any]]:
    return [(name, kind) for kind, names in groups for name in names.split()]


class _Sized(Structure):
    def __init__(self, **members: Any) -> None:
        super().__init__(size=sizeof(self), **members)


class Error(Structure):
    _fields_ = _members((c_char * 1024, "message"))


class Parameter(Structure):
    _fields_ = _members(
        (TEXT, "key type unit default_value choices help"),
        (c_double, "minimum maximum"),
        (c_int64, "is_live"),
    )


class Ranks(_Sized):
    _fields_ = _members(
        (c_uint32, "size flags rank count"),
        (c_void_p, "context"),
        (
            CFUNCTYPE(c_int, c_void_p, COUNT, c_uint64, POINTER(COUNT), COUNT, POINTER(Error)),
            "gather",
        ),
    )


class WorldOptions(_Sized):
    _fields_ = _members(
        (c_uint32, "size"), (c_int32, "backend device threads"), (POINTER(Ranks), "ranks")
    )


class GlassDrops(_Sized):
    _fields_ = _members(
        (c_uint32, "size flags pane side"),
        (c_uint64, "count"),
        (DOUBLES, "chart_m volume_m3 radius_m"),
    )


class Disturbance(_Sized):
    _fields_ = _members(
        (c_uint32, "size shape"),
        (c_uint64, "point_count"),
        (DOUBLES, "points_m"),
        (c_double, "radius_m amplitude_m spacing_m duration_s"),
    )


class Array(Structure):
    _fields_ = _members((c_void_p, "data"), (TEXT, "type"), (c_int64, "length cuda_device"))


class Drop(_Sized):
    _fields_ = _members(
        (c_uint32, "size kind"),
        (c_int64, "id"),
        (VECTOR, "position_m velocity_m_s"),
        (c_double, "diameter_m weight"),
    )


class Pick(_Sized):
    _fields_ = _members(
        (c_uint32, "size flags"),
        (VECTOR, "apex_m direction"),
        (c_double, "spread lag_s exposure_s"),
    )


class Hit(_Sized):
    _fields_ = _members(
        (c_uint32, "size"),
        (c_int32, "pane"),
        (VECTOR, "position_m normal"),
        (TEXT, "object material"),
    )


class ReplayProgress(Structure):
    _fields_ = _members(
        (c_uint64, "frames frames_reached frames_matched last_step"), (c_double, "difference_s")
    )


class Export(_Sized):
    _fields_ = _members(
        (c_uint32, "size flags"),
        (TEXT, "format table columns"),
        (POINTER(c_double), "range_s"),
        (c_int32, "is_z_up descriptor"),
        (PROGRESS, "progress"),
        (c_void_p, "context"),
    )


class Lens(Structure):
    _fields_ = _members(
        (c_int32, "width height model reserved"),
        (c_double * 2, "focal_px center_px"),
        (c_double * 14, "distortion"),
    )


class Photo(_Sized):
    _fields_ = _members(
        (c_uint32, "size flags"),
        (c_int32, "width height channels sample_type up_axis"),
        (c_uint32, "camera"),
        (c_void_p, "pixels"),
        (FLOATS, "depth_m"),
        (Lens, "lens"),
        (c_double * 12, "world_from_camera"),
        (VECTOR, "offset_m velocity_m_s spin_rad_s"),
        (c_double, "time_s rate_mm_h exposure_s"),
        (c_uint64, "seed"),
    )


class View(_Sized):
    _fields_ = _members(
        (c_uint32, "size flags"),
        (c_int32, "width height"),
        (VECTOR, "position_m look_at_m"),
        (c_double, "fov_y_deg exposure_s lag_s aperture_m focus_m"),
        (c_int64, "camera"),
        (VECTOR, "up velocity_m_s spin_rad_s"),
        (Lens, "lens"),
    )


class Overlay(_Sized):
    _fields_ = _members(
        (c_uint32, "size flags framebuffer reserved"),
        (c_int32, "x y width height"),
        (c_double * 16, "clip_from_world"),
        (c_double, "exposure_s lag_s white_cd_m2"),
    )


class RendererOptions(_Sized):
    _fields_ = _members((c_uint32, "size flags"))


# A function's name without "ombro_", and then its result and its arguments. The result STATUS
# stands for an ombro_status, and for an ombro_error after the other arguments.
STATUS = object()
OPTIONS = POINTER(WorldOptions)

SIMULATION: dict[str, tuple[Any, ...]] = {
    "version": (TEXT,),
    "free": (None, c_void_p),
    "parameter_at": (POINTER(Parameter), c_size_t),
    "scene_open": (STATUS, TEXT, NEW_HANDLE),
    "scene_parse": (STATUS, TEXT, NEW_HANDLE),
    "scene_copy": (STATUS, HANDLE, NEW_HANDLE),
    "scene_destroy": (None, HANDLE),
    "scene_set": (STATUS, HANDLE, TEXT, TEXT),
    "scene_get_numbers": (STATUS, HANDLE, TEXT, DOUBLES, c_size_t),
    "scene_get_text": (STATUS, HANDLE, TEXT, NEW_TEXT),
    "scene_item_name": (TEXT, HANDLE, TEXT, c_size_t),
    "scene_save": (STATUS, HANDLE, TEXT, c_uint32),
    "scene_text": (STATUS, HANDLE, c_uint32, NEW_TEXT),
    "scene_inspect": (STATUS, HANDLE, NEW_TEXT),
    "lens_load": (STATUS, TEXT, TEXT, POINTER(Lens), DOUBLES),
    "scene_spectrum": (STATUS, HANDLE, DOUBLES, c_size_t, DOUBLES),
    "scene_fall_speeds": (STATUS, HANDLE, DOUBLES, c_size_t, DOUBLES),
    "world_create": (STATUS, HANDLE, OPTIONS, NEW_HANDLE),
    "world_destroy": (None, HANDLE),
    "world_scene": (HANDLE, HANDLE),
    "world_note": (TEXT, HANDLE, c_size_t),
    "world_step": (STATUS, HANDLE),
    "world_wait": (STATUS, HANDLE),
    "world_steps": (c_uint64, HANDLE),
    "world_time_s": (c_double, HANDLE),
    "world_set": (STATUS, HANDLE, TEXT, TEXT),
    "world_move": (STATUS, HANDLE, TEXT, DOUBLES, DOUBLES, c_size_t),
    "world_add_drops": (STATUS, HANDLE, c_size_t, DOUBLES, DOUBLES, DOUBLES, IDS),
    "world_pane_name": (TEXT, HANDLE, c_size_t),
    "world_pane_point": (STATUS, HANDLE, c_size_t, DOUBLES, DOUBLES),
    "world_add_glass_drops": (STATUS, HANDLE, POINTER(GlassDrops), IDS),
    "world_disturb": (STATUS, HANDLE, POINTER(Disturbance), COUNT),
    "world_report": (STATUS, HANDLE, NEW_TEXT),
    "world_measure": (STATUS, HANDLE, TEXT, DOUBLES),
    "world_hash": (STATUS, HANDLE, COUNT),
    "world_read": (STATUS, HANDLE, TEXT, c_void_p, c_size_t, SIZE),
    "stage_name": (TEXT, c_size_t),
    "world_step_timed": (STATUS, HANDLE, DOUBLES, DOUBLES, c_size_t),
    "world_copy_rate": (STATUS, HANDLE, DOUBLES),
    "world_available_bytes": (STATUS, HANDLE, DOUBLES),
    "trace_open": (STATUS, HANDLE, TEXT, c_uint32, NEW_HANDLE),
    "trace_part_path": (STATUS, TEXT, c_uint32, NEW_TEXT),
    "trace_fraction": (c_double, HANDLE),
    "trace_expected_bytes": (c_double, HANDLE),
    "trace_record": (STATUS, HANDLE),
    "trace_close": (STATUS, HANDLE),
    "fields_open": (STATUS, HANDLE, TEXT, c_uint32, NEW_HANDLE),
    "fields_record": (STATUS, HANDLE, HANDLE),
    "fields_close": (STATUS, HANDLE),
    "disdrometers_open": (STATUS, HANDLE, TEXT, c_uint32, NEW_HANDLE),
    "disdrometers_record": (STATUS, HANDLE, HANDLE),
    "disdrometers_close": (STATUS, HANDLE),
    "snapshot_save": (STATUS, HANDLE, TEXT, c_uint32),
    "snapshot_scene": (STATUS, TEXT, NEW_HANDLE),
    "snapshot_resume": (STATUS, TEXT, HANDLE, OPTIONS, NEW_HANDLE),
    "source_of": (c_int, TEXT),
    "inspect": (STATUS, TEXT, NEW_TEXT),
    "take_device": (c_int32, c_int32),
    "describe_machine": (STATUS, NEW_TEXT),
    # arrays.h
    "describe_arrays": (STATUS, NEW_TEXT),
    "world_read_table": (STATUS, HANDLE, TEXT, NEW_TEXT, NEW_HANDLE, c_size_t, c_size_t, SIZE),
    "world_origin": (None, HANDLE, DOUBLES),
    "world_borrow": (STATUS, HANDLE, TEXT, POINTER(POINTER(Array))),
    "array_retain": (None, POINTER(Array)),
    "array_release": (None, POINTER(Array)),
    "world_slots_in_use": (STATUS, HANDLE, SIZE),
    "world_join_stream": (STATUS, HANDLE, c_void_p),
    # catch.h
    "catch_create": (STATUS, HANDLE, OPTIONS, NEW_HANDLE),
    "catch_destroy": (None, HANDLE),
    "catch_scene": (HANDLE, HANDLE),
    "catch_note": (TEXT, HANDLE, c_size_t),
    "catch_case_name": (TEXT, HANDLE, c_size_t),
    "catch_begin": (STATUS, HANDLE, c_size_t),
    "catch_refine": (STATUS, HANDLE, DOUBLES),
    "catch_report": (STATUS, HANDLE, NEW_TEXT),
    "catch_read": (STATUS, HANDLE, TEXT, c_void_p, c_size_t, SIZE),
    "catch_save": (STATUS, HANDLE, TEXT, c_uint32),
    # query.h
    "world_find": (STATUS, HANDLE, c_int64, POINTER(Drop)),
    "world_pick": (STATUS, HANDLE, POINTER(Pick), POINTER(Drop)),
    "world_cast": (STATUS, HANDLE, DOUBLES, DOUBLES, POINTER(Hit)),
    "world_count_sizes": (STATUS, HANDLE, c_int, DOUBLES, c_size_t, DOUBLES, DOUBLES),
    "world_rain_volume": (STATUS, HANDLE, DOUBLES),
    # trace_reader.h
    "trace_reader_open": (STATUS, TEXT, NEW_HANDLE),
    "trace_reader_close": (None, HANDLE),
    "trace_reader_describe": (STATUS, HANDLE, NEW_TEXT),
    "trace_reader_frames": (c_size_t, HANDLE),
    "trace_reader_time_s": (c_double, HANDLE, c_size_t),
    "trace_reader_frame_at": (c_size_t, HANDLE, c_double),
    "trace_reader_rows": (STATUS, HANDLE, TEXT, c_size_t, COUNT, COUNT),
    "trace_reader_read": (STATUS, HANDLE, TEXT, c_uint64, c_uint64, c_void_p, c_size_t),
    "trace_reader_edits": (STATUS, HANDLE, c_uint64, c_uint64, NEW_TEXT),
    "trace_reader_scene": (STATUS, HANDLE, NEW_HANDLE),
    "trace_reader_replay": (STATUS, HANDLE, HANDLE, OPTIONS, NEW_HANDLE),
    "world_replay_progress": (POINTER(ReplayProgress), HANDLE),
    "world_finish_edits": (STATUS, HANDLE),
    "trace_reader_show": (STATUS, HANDLE, c_size_t, HANDLE),
    "trace_reader_export": (STATUS, HANDLE, TEXT, POINTER(Export), NEW_TEXT),
    # sound.h
    "sound_open": (STATUS, HANDLE, TEXT, NEW_HANDLE),
    "sound_place": (STATUS, HANDLE, DOUBLES, DOUBLES, DOUBLES),
    "sound_read": (STATUS, HANDLE, c_double, FLOATS, c_size_t),
    "sound_close": (None, HANDLE),
}

RENDERING: dict[str, tuple[Any, ...]] = {
    "view_from_camera": (STATUS, HANDLE, TEXT, POINTER(View)),
    "view_at": (STATUS, HANDLE, TEXT, c_double, POINTER(View)),
    "view_geometry": (STATUS, POINTER(View), POINTER(Lens), DOUBLES),
    "renderer_create": (STATUS, HANDLE, POINTER(RendererOptions), NEW_HANDLE),
    "renderer_destroy": (None, HANDLE),
    "renderer_note": (TEXT, HANDLE, c_size_t),
    "renderer_draw": (STATUS, HANDLE, POINTER(View)),
    "renderer_wait": (STATUS, HANDLE),
    "renderer_read": (STATUS, HANDLE, TEXT, c_void_p, c_size_t),
    "renderer_read_flow": (STATUS, HANDLE, POINTER(View), FLOATS, c_size_t),
    "renderer_read_drops": (STATUS, HANDLE, TEXT, c_void_p, c_size_t, SIZE),
    "renderer_save": (STATUS, HANDLE, TEXT, c_uint32),
    "renderer_present": (STATUS, HANDLE, c_uint32, c_int32, c_int32),
    "renderer_overlay": (STATUS, HANDLE, POINTER(Overlay)),
    "renderer_report": (STATUS, HANDLE, NEW_TEXT),
    # augment.h
    "augmenter_create": (STATUS, HANDLE, OPTIONS, POINTER(RendererOptions), NEW_HANDLE),
    "augmenter_destroy": (None, HANDLE),
    "augmenter_scene": (HANDLE, HANDLE),
    "augmenter_note": (TEXT, HANDLE, c_size_t),
    "augmenter_defaults": (STATUS, HANDLE, POINTER(Photo)),
    "augmenter_apply": (STATUS, HANDLE, POINTER(Photo), c_void_p, c_size_t),
    "augmenter_prepare": (STATUS, HANDLE, POINTER(Photo)),
    "augmenter_read": (STATUS, HANDLE, TEXT, c_void_p, c_size_t),
    "augmenter_report": (STATUS, HANDLE, NEW_TEXT),
}
