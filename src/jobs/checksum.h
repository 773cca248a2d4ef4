// A short stand-in for bytes, to know them again in a later run.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "io/streams.h"

namespace graft::core {

class Checksum {
 public:
  void add(std::string_view bytes);
  // Adds the source's bytes, but no more than `most`.
  void add(Source& source, std::uint64_t most = UINT64_MAX);
  std::uint64_t size() const { return size_; }
  std::string text() const;

 private:
  std::uint64_t size_ = 0;
  std::uint32_t crc_ = 0;
};

// Of the bytes as they are stored.
std::string checksumOfFile(const std::string& path);

}  // namespace graft::core
