// An output's content while it is being written.
#pragma once

#include <cstdint>
#include <string>

#include "io/descriptors.h"
#include "io/output_target.h"
#include "values/buffer.h"

namespace graft::core {

// A file with no name, on the target's file system so that it can be given the target's.
class NamelessFile : public Sink {
 public:
  explicit NamelessFile(const OutputTarget& target);

  void write(std::string_view bytes) override;
  void finish() override;
  int descriptor() const { return file_.get(); }

 private:
  void store(std::string_view bytes);

  Descriptor file_;
  std::string shown_;
  Buffer pending_;
  std::uint64_t size_ = 0;
  std::uint64_t sent_ = 0;
};

}  // namespace graft::core
