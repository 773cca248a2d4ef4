// Writes a zip archive from front to back, which libzip cannot: it needs to seek in its output.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "io/streams.h"

struct z_stream_s;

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
  void compress(std::string_view bytes, int flush);
  void emit(std::string_view bytes);

  Sink& file_;
  std::unique_ptr<z_stream_s> stream_;
  std::string block_;
  std::uint64_t written_ = 0;
  std::string directory_;
  std::uint32_t parts_ = 0;
  std::string name_;
  std::uint64_t partOffset_ = 0;
  std::uint32_t checksum_ = 0;
};

}  // namespace graft::core
