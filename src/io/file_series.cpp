#include "io/file_series.h"

#include <unistd.h>

#include <cerrno>
#include <map>

#include "diagnostics/fail.h"
#include "io/syncing.h"

namespace graft::core {

Sink& FileSeries::add(const std::string& path, const std::string& shown) {
  endFile();
  files_.push_back({&path, shown, bytes_.size()});
  stages_ = std::make_unique<OutputStages>(bytes_, namesGzip(shown));
  return *stages_;
}

void FileSeries::endFile() {
  if (stages_) stages_->finish();
  stages_.reset();
}

void FileSeries::offer(FileChanges& changes) {
  endFile();
  // Syncing a whole file system also waits for other programs' writes, so it pays only for many files.
  constexpr std::size_t kFewFiles = 32;
  std::map<dev_t, std::pair<Descriptor, std::string>> fileSystems;
  const auto readAt = [this](std::uint64_t offset, char* into, std::size_t size) {
    return bytes_.readAt(offset, into, size);
  };
  for (std::size_t i = 0; i < files_.size(); ++i) {
    const auto& [path, shown, begin] = files_[i];
    Descriptor file = changes.create(*path, shown);
    copyBytes(readAt, begin, i + 1 < files_.size() ? files_[i + 1].begin : bytes_.size(), file.get(), shown);
    if (files_.size() <= kFewFiles) {
      syncFile(file.get(), shown);
    } else {
      const dev_t device = statusOf(file.get(), shown).st_dev;
      fileSystems.try_emplace(device, std::move(file), shown);
    }
  }
  for (const auto& [device, first] : fileSystems) {
    if (::syncfs(first.first.get()) != 0) failFile(first.second, "write", errno);
  }
}

}  // namespace graft::core
