#include "jobs/checksum.h"

#include <fcntl.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <format>

#include "diagnostics/fail.h"
#include "io/descriptors.h"
#include "values/buffer.h"

namespace graft::core {

void Checksum::add(std::string_view bytes) {
  if (bytes.empty()) return;  // zlib takes a null pointer as the request to start again
  crc_ = crc32_z(crc_, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  size_ += bytes.size();
}

void Checksum::add(Source& source, std::uint64_t most) {
  constexpr std::uint64_t kBlockBytes = 64 << 10;
  Buffer buffer;
  char* block = buffer.room(kBlockBytes);
  while (most > 0) {
    const std::size_t count = source.read(block, std::min(most, kBlockBytes));
    if (count == 0) return;
    add({block, count});
    most -= count;
  }
}

std::string Checksum::text() const { return std::format("{:x}-{:08x}", size_, crc_); }

std::string checksumOfFile(const std::string& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) failFile(path, "open", errno);
  Checksum checksum;
  checksum.add(*descriptorSource(file.get(), path));
  return checksum.text();
}

}  // namespace graft::core
