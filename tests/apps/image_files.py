"""Files as other programs read and write them."""

import struct
import zlib

import numpy as np
import OpenEXR


def read_exr(path, *names):
    with OpenEXR.File(str(path), separate_channels=True) as file:
        assert sorted(file.channels()) == sorted(names)
        return np.squeeze(np.dstack([file.channels()[name].pixels for name in names]))


def write_exr(path, header=None, **channels):
    arrays = {name: np.ascontiguousarray(values) for name, values in channels.items()}
    with OpenEXR.File({"compression": OpenEXR.ZIP_COMPRESSION, **(header or {})}, arrays) as file:
        file.write(str(path))


def read_wide_png(path):
    """Pillow has no colours of 16 bits. Ombro's rows all have the filter Sub."""
    data = path.read_bytes()
    width, height, bits, kind = struct.unpack(">IIBB", data[16:26])
    assert (bits, kind) == (16, 2)
    packed, place = b"", 8
    while place < len(data):
        length, name = struct.unpack(">I4s", data[place : place + 8])
        packed += data[place + 8 : place + 8 + length] if name == b"IDAT" else b""
        place += length + 12
    rows = np.frombuffer(zlib.decompress(packed), np.uint8).reshape(height, -1)
    assert (rows[:, 0] == 1).all()
    return rows[:, 1:].reshape(height, width, 6).cumsum(1, np.uint8).view(">u2")


def files_in(folder):
    return {
        str(path.relative_to(folder)): path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
    }
