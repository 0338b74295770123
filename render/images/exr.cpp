/* OpenEXR's own library does the work. Its C interface lacks some compressions, so this is C++. */
#include <ombro/ombro.h>

extern "C" {
#include "render/images/bitmap.h"
#include "sim/base/text.h"
}

#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <algorithm>
#include <cstring>
#include <sstream>
#include <vector>

namespace
{

using Names = std::vector<const char *>;

/* By the whole name, or else by what follows a layer's. */
const char *find_channel(const Imf::ChannelList &channels, const char *names)
{
    const char *found = nullptr;
    for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
        const char *name = channel.name(), *dot = std::strrchr(name, '.');
        if (text_is_among(name, names))
            return name;
        found = !found && dot && text_is_among(dot + 1, names) ? name : found;
    }
    return found;
}

/* Luminance that comes with chroma is not taken for grey, which would lose the colour. */
Names choose_channels(const Imf::ChannelList &channels, bool is_depth)
{
    const auto find = [&](const char *names) { return find_channel(channels, names); };
    const bool is_alone =
        channels.begin() != channels.end() && ++channels.begin() == channels.end();
    Names chosen;
    if (is_depth && find("Z depth"))
        chosen = {find("Z depth")};
    else if (find("R") && find("G") && find("B"))
        chosen = {find("R"), find("G"), find("B")};
    else if (is_alone)
        return {channels.begin().name()};
    else if (find("Y V") && !find("RY"))
        chosen = {find("Y V")};
    if (is_depth && !chosen.empty())
        chosen.resize(1);
    else if (!chosen.empty() && find("A"))
        chosen.push_back(find("A"));
    return chosen;
}

/* One that is named for a depth comes before one with colours. */
int choose_part(const Imf::MultiPartInputFile &file, bool is_depth)
{
    int chosen = -1;
    for (int part = file.parts() - 1; part >= 0; part--)
        chosen = choose_channels(file.header(part).channels(), is_depth).empty() ? chosen : part;
    for (int part = file.parts() - 1; is_depth && part >= 0; part--)
        chosen = find_channel(file.header(part).channels(), "Z depth") ? part : chosen;
    return chosen;
}

Imf::Slice slice_of(const Bitmap &bitmap, int channel, const Imath::Box2i &window)
{
    const size_t pixel_bytes = sizeof(float) * static_cast<size_t>(bitmap.channels);
    return Imf::Slice::Make(bitmap.type == SAMPLE_UINT32 ? Imf::UINT : Imf::FLOAT,
                            static_cast<float *>(bitmap.samples) + channel, window, pixel_bytes,
                            pixel_bytes * static_cast<size_t>(bitmap.width));
}

ombro_status decode(const char *path, Bytes bytes, bool is_depth, Bitmap *bitmap,
                    ombro_error *error)
{
    Imf::StdISStream stream;
    stream.str(std::string(bytes.data, bytes.size));
    Imf::MultiPartInputFile file(stream, 0);
    const int part = choose_part(file, is_depth);
    if (part < 0)
        return FAIL(error, OMBRO_BAD_INPUT, "%s: has no channel %s; save it with that", path,
                    is_depth ? "Z, Y or R" : "Y alone, or R, G and B");
    const Imf::Header &header = file.header(part);
    const Imath::Box2i window = header.dataWindow();
    TRY(bitmap_check_size(path, int64_t{window.max.x} - window.min.x + 1,
                          int64_t{window.max.y} - window.min.y + 1, error));
    if (header.hasTileDescription())
        TRY(bitmap_check_size(path, header.tileDescription().xSize, header.tileDescription().ySize,
                              error));
    const Names chosen = choose_channels(header.channels(), is_depth);
    *bitmap = {window.size().x + 1, window.size().y + 1, static_cast<int>(chosen.size()),
               SAMPLE_FLOAT32, nullptr};
    TRY(bitmap_allocate(bitmap, error));
    Imf::FrameBuffer slices;
    int channel = 0;
    for (const char *name : chosen)
        slices.insert(name, slice_of(*bitmap, channel++, window));
    Imf::InputPart input(file, part);
    input.setFrameBuffer(slices);
    input.readPixels(window.min.y, window.max.y);
    return OMBRO_OK;
}

std::string encode(const Bitmap &bitmap, const char *names)
{
    Imf::Header header(bitmap.width, bitmap.height);
    Imf::FrameBuffer slices;
    std::istringstream words(names);
    std::string name;
    for (int channel = 0; channel < bitmap.channels && words >> name; channel++) {
        const Imf::Slice slice = slice_of(bitmap, channel, header.dataWindow());
        header.channels().insert(name, Imf::Channel(slice.type));
        slices.insert(name, slice);
    }
    Imf::StdOSStream stream;
    {
        Imf::OutputFile file(stream, header, 0);
        file.setFrameBuffer(slices);
        file.writePixels(bitmap.height);
    }
    return stream.str();
}

/* The library's messages begin with the stream's name, and may quote a damaged file. */
std::string cause_of(const std::exception &exception)
{
    const char *message = exception.what();
    while (const char *name = std::strstr(message, "(string)\". "))
        message = name + std::strlen("(string)\". ");
    std::string cause(message);
    std::replace_if(
        cause.begin(), cause.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
    return cause;
}

} // namespace

ombro_status exr_decode(const char *path, Bytes file, bool is_depth, Bitmap *bitmap,
                        ombro_error *error)
{
    try {
        return decode(path, file, is_depth, bitmap, error);
    } catch (const std::exception &exception) {
        return FAIL(error, OMBRO_BAD_INPUT, "%s: cannot be read as OpenEXR (%s); copy it again",
                    path, cause_of(exception).c_str());
    }
}

ombro_status bitmap_save_exr(const Bitmap *bitmap, const char *names, const char *path,
                             uint32_t flags, ombro_error *error)
{
    static const char *const usual_names[] = {"Y", "Y A", "R G B", "R G B A"};
    try {
        const std::string bytes =
            encode(*bitmap, names ? names : usual_names[bitmap->channels - 1]);
        return file_write(path, bytes.data(), bytes.size(), flags, error);
    } catch (const std::exception &exception) {
        return FAIL(error, OMBRO_IO_ERROR, "%s: cannot encode it: %s", path,
                    cause_of(exception).c_str());
    }
}
