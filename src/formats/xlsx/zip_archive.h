// The parts of a workbook, unpacked as they are read. One thread at a time.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "io/streams.h"

struct zip;

namespace graft::core {

class ZipArchive {
 public:
  // Throws a data Error that says what the file is, if it is no zip archive.
  explicit ZipArchive(Input& input);
  ZipArchive(const ZipArchive&) = delete;
  ZipArchive& operator=(const ZipArchive&) = delete;
  ~ZipArchive();

  const std::string& file() const { return file_; }
  bool has(const std::string& part) const;
  // The part as UTF-8. Throws if it is missing, or would inflate too much. The archive outlives the source.
  std::unique_ptr<Source> open(const std::string& part) const;
  [[noreturn]] void failDamaged(const std::string& part, const std::string& why) const;

 private:
  struct Stored;

  std::string file_;
  std::unique_ptr<Stored> stored_;
  zip* archive_ = nullptr;
};

}  // namespace graft::core
