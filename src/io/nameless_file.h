// An output's content while it is being written.
#pragma once

#include <cstdint>
#include <future>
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
  void syncAside();

  Descriptor file_;
  std::string shown_;
  Buffer pending_;
  std::uint64_t unsynced_ = 0;
  std::future<void> syncing_;  // last, since its thread uses the others
};

}  // namespace graft::core
