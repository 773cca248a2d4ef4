// Reading and writing through file descriptors. `name` is for messages.
#pragma once

#include <sys/stat.h>

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "graft/errors.h"
#include "io/streams.h"
#include "values/callback.h"

namespace graft::core {

// Owns a descriptor, or -1.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

// The reader of a pipe has gone, as `head` does: a reason to stop, but not one to print. It is thrown only in a process
// that ignores SIGPIPE.
class ClosedPipe : public Error {
 public:
  explicit ClosedPipe(std::string_view name);
};

// For standard input and output. They have no buffer and leave the descriptor open.
std::unique_ptr<Source> descriptorSource(int descriptor, std::string name);
std::unique_ptr<Sink> descriptorSink(int descriptor, std::string name);
// The same, but it closes the descriptor.
std::unique_ptr<Source> descriptorSource(Descriptor descriptor, std::string name);

// Gives 0 only at the end.
std::size_t readSome(int descriptor, char* into, std::size_t size, std::string_view name);
// Gives fewer than `size` bytes only at the end.
std::size_t readAtOffset(int descriptor, std::uint64_t offset, char* into, std::size_t size, std::string_view name);
void writeAll(int descriptor, std::string_view bytes, std::string_view name);

using ReadAt = std::size_t(std::uint64_t offset, char* into, std::size_t size);
// Writes the bytes from `begin` to `end`. From a file, they are shared rather than copied where the system can.
void copyBytes(Callback<ReadAt> from, std::uint64_t begin, std::uint64_t end, int to, std::string_view name);
void copyBytes(int from, std::uint64_t begin, std::uint64_t end, int to, std::string_view name);

struct stat statusOf(int descriptor, std::string_view name);
// Whether `path` still leads to the open file.
bool hasName(int descriptor, const std::string& path);

}  // namespace graft::core
