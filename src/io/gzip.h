// gzip, in and out.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "io/streams.h"

namespace graft::core {

inline bool namesGzip(std::string_view path) { return path.ends_with(".gz") || path.ends_with(".GZ"); }
inline bool startsAsGzip(std::string_view bytes) { return bytes.starts_with("\x1F\x8B"); }
bool hasGzipAt(int file, std::uint64_t offset, std::string_view name);

// The content of every member in turn. Damage and an early end are data errors, placed at `name`.
std::unique_ptr<Source> gunzip(std::unique_ptr<Source> source, std::string name);

// Writes one member, which is whole after finish.
std::unique_ptr<Sink> gzipSink(Sink& sink);

}  // namespace graft::core
