#include "io/descriptors.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "diagnostics/fail.h"
#include "values/buffer.h"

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
  DescriptorStream(Descriptor owned, std::string name) : DescriptorStream(owned.get(), std::move(name)) {
    owned_ = std::move(owned);
  }
  std::size_t read(char* into, std::size_t size) override { return readSome(descriptor_, into, size, name_); }
  void write(std::string_view bytes) override { writeAll(descriptor_, bytes, name_); }

 private:
  int descriptor_;
  Descriptor owned_;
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

std::unique_ptr<Source> descriptorSource(Descriptor descriptor, std::string name) {
  return std::make_unique<DescriptorStream>(std::move(descriptor), std::move(name));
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

void copyBytes(Callback<ReadAt> from, std::uint64_t begin, std::uint64_t end, int to, std::string_view name) {
  constexpr std::size_t kBlockBytes = std::size_t{256} << 10;
  Buffer block;
  while (begin < end) {
    const std::size_t wanted = std::min<std::uint64_t>(end - begin, kBlockBytes);
    char* bytes = block.room(wanted);
    if (from(begin, bytes, wanted) != wanted) failFile(name, "copy", EIO);
    writeAll(to, {bytes, wanted}, name);
    begin += wanted;
  }
}

void copyBytes(int from, std::uint64_t begin, std::uint64_t end, int to, std::string_view name) {
  while (begin < end) {
    auto offset = static_cast<off_t>(begin);
    const ssize_t count = ::copy_file_range(from, &offset, to, nullptr, end - begin, 0);
    if (count <= 0) break;  // the plain way may work, or else meets the same fault
    begin += count;
  }
  const auto readAt = [&](std::uint64_t offset, char* into, std::size_t size) {
    return readAtOffset(from, offset, into, size, name);
  };
  copyBytes(readAt, begin, end, to, name);
}

struct stat statusOf(int descriptor, std::string_view name) {
  struct stat status{};
  if (::fstat(descriptor, &status) != 0) failFile(name, "examine", errno);
  return status;
}

bool hasName(int descriptor, const std::string& path) {
  const struct stat open = statusOf(descriptor, path);
  struct stat named{};
  return ::lstat(path.c_str(), &named) == 0 && named.st_dev == open.st_dev && named.st_ino == open.st_ino;
}

}  // namespace graft::core
