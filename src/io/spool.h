// Bytes set aside for later: in memory while they are few, then in a temporary file.
#pragma once

#include <cstdint>
#include <string_view>

#include "io/streams.h"
#include "values/buffer.h"

namespace graft::core {

// A new file with no name in `folder`, or -1 with errno set. Where the file system allows, it can be given one later.
int openNamelessFile(const std::string& folder, unsigned permissions);
// A new, private, nameless file in $TMPDIR, which goes when the descriptor is closed or the process dies.
int openTemporaryFile();

// One thread writes; readAt may be called from many while none does.
class Spool : public Sink, public Seekable {
 public:
  explicit Spool(std::size_t memoryBytes = std::size_t{1} << 20) : memoryBytes_(memoryBytes) {}
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;
  ~Spool() override;

  void write(std::string_view bytes) override;
  std::uint64_t size() const override { return fileBytes_ + tail_.size(); }
  std::size_t readAt(std::uint64_t offset, char* into, std::size_t size) const override;
  void copyTo(Sink& sink) const;
  void clear();

 private:
  void writeToFile(std::string_view bytes);

  std::size_t memoryBytes_;
  int file_ = -1;
  std::uint64_t fileBytes_ = 0;
  Buffer tail_;
};

}  // namespace graft::core
