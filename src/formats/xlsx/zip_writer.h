// Writes a zip archive from front to back, which libzip cannot: it needs to seek in its output.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "io/streams.h"

namespace graft::core {

// Throws a data Error once a part or the archive passes 4 GB.
class ZipWriter {
 public:
  explicit ZipWriter(Sink& file);
  ZipWriter(const ZipWriter&) = delete;
  ZipWriter& operator=(const ZipWriter&) = delete;
  ~ZipWriter();

  void beginPart(std::string name);
  void write(std::string_view bytes);
  void endPart();
  void addPart(std::string name, std::string_view bytes);
  void finish();

 private:
  class Part;

  void emit(std::string_view bytes);

  Sink& file_;
  std::unique_ptr<Part> part_;  // the one that is being written
  std::uint64_t written_ = 0;
  std::string directory_;
  std::uint32_t parts_ = 0;
};

}  // namespace graft::core
