#include "io/descriptors.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>

#include "diagnostics/fail.h"

namespace graft::core {
namespace {

// A parent process may hand over a descriptor that does not block.
bool canTryAgain(int descriptor, short event) {
  if (errno != EAGAIN) return errno == EINTR;
  pollfd waiting{.fd = descriptor, .events = event};
  return ::poll(&waiting, 1, -1) >= 0 || errno == EINTR;
}

class DescriptorStream : public Source, public Sink {
 public:
  DescriptorStream(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {
    // A pipe's usual 64 KB would make the two processes take turns at every batch. Other descriptors refuse this.
    constexpr int kPipeBytes = 1 << 20;
    ::fcntl(descriptor, F_SETPIPE_SZ, kPipeBytes);
  }
  std::size_t read(char* into, std::size_t size) override { return readSome(descriptor_, into, size, name_); }
  void write(std::string_view bytes) override { writeAll(descriptor_, bytes, name_); }

 private:
  int descriptor_;
  std::string name_;
};

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

ClosedPipe::ClosedPipe(std::string_view name)
    : Error(Fault::File,
            Diagnostic{.place = {.file = std::string(name)}, .message = "cannot write: the reader closed the pipe"}) {}

std::unique_ptr<Source> descriptorSource(int descriptor, std::string name) {
  return std::make_unique<DescriptorStream>(descriptor, std::move(name));
}

std::unique_ptr<Sink> descriptorSink(int descriptor, std::string name) {
  return std::make_unique<DescriptorStream>(descriptor, std::move(name));
}

std::size_t readSome(int descriptor, char* into, std::size_t size, std::string_view name) {
  while (true) {
    const ssize_t count = ::read(descriptor, into, size);
    if (count >= 0) return count;
    if (!canTryAgain(descriptor, POLLIN)) failFile(name, "read", errno);
  }
}

std::size_t readAtOffset(int descriptor, std::uint64_t offset, char* into, std::size_t size, std::string_view name) {
  std::size_t done = 0;
  while (done < size) {
    const ssize_t count = ::pread(descriptor, into + done, size - done, static_cast<off_t>(offset + done));
    if (count == 0) break;
    if (count > 0) {
      done += count;
    } else if (errno != EINTR) {
      failFile(name, "read", errno);
    }
  }
  return done;
}

void writeAll(int descriptor, std::string_view bytes, std::string_view name) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (errno == EPIPE) {
      throw ClosedPipe(name);
    } else if (!canTryAgain(descriptor, POLLOUT)) {
      failFile(name, "write", errno);
    }
  }
}

}  // namespace graft::core
