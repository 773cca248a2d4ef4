// The three kinds of Input: memory, pipes and files.
#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <functional>
#include <mutex>
#include <stdexcept>

#include "diagnostics/fail.h"
#include "io/descriptors.h"
#include "io/gzip.h"
#include "io/spool.h"
#include "io/streams.h"

namespace graft::core {
namespace {

std::shared_ptr<const Seekable> spoolWhole(Source& source) {
  constexpr std::size_t kBlockBytes = std::size_t{64} << 10;
  auto spool = std::make_shared<Spool>();
  std::string block(kBlockBytes, '\0');
  while (const std::size_t count = source.read(block.data(), block.size())) spool->write({block.data(), count});
  return spool;
}

bool holdsGzip(const Seekable& bytes) {
  char start[2];
  return startsAsGzip({start, bytes.readAt(0, start, sizeof start)});
}

// What the inputs share. Their Sources keep them alive.
class NamedInput : public Input, public std::enable_shared_from_this<NamedInput> {
 public:
  explicit NamedInput(std::string name) : name_(std::move(name)) {}
  const std::string& name() const override { return name_; }
  std::uint64_t storedPosition() const override { return position_.load(std::memory_order_relaxed); }

 protected:
  std::unique_ptr<Source> readerOf(std::function<ReadAt> readAt) {
    return std::make_unique<Reader>(shared_from_this(), std::move(readAt));
  }
  std::unique_ptr<Source> sourceOf(std::shared_ptr<const Seekable> stored) {
    const bool packed = holdsGzip(*stored);
    std::unique_ptr<Source> source = readerOf(std::bind_front(&Seekable::readAt, std::move(stored)));
    return packed ? gunzip(std::move(source), name_) : std::move(source);
  }
  std::shared_ptr<const Seekable> unpacked(std::shared_ptr<const Seekable> stored) {
    if (!holdsGzip(*stored)) return stored;
    return spoolWhole(*sourceOf(std::move(stored)));
  }

 private:
  class Reader : public Source {
   public:
    Reader(std::shared_ptr<NamedInput> input, std::function<ReadAt> readAt)
        : input_(std::move(input)), readAt_(std::move(readAt)) {}
    std::size_t read(char* into, std::size_t size) override {
      const std::size_t count = readAt_(offset_, into, size);
      input_->position_.store(offset_ += count, std::memory_order_relaxed);
      return count;
    }

   private:
    std::shared_ptr<NamedInput> input_;
    std::function<ReadAt> readAt_;
    std::uint64_t offset_ = 0;
  };

  std::string name_;
  std::atomic<std::uint64_t> position_ = 0;
};

class MemoryInput : public NamedInput, public Seekable {
 public:
  MemoryInput(std::string name, std::string_view bytes) : NamedInput(std::move(name)), bytes_(bytes) {}

  std::unique_ptr<Source> open() override { return sourceOf({shared_from_this(), this}); }
  std::shared_ptr<const Seekable> seekable() override { return unpacked({shared_from_this(), this}); }
  std::optional<std::uint64_t> storedSize() const override { return bytes_.size(); }
  std::uint64_t size() const override { return bytes_.size(); }
  std::size_t readAt(std::uint64_t offset, char* into, std::size_t size) const override {
    return offset < bytes_.size() ? bytes_.copy(into, size, offset) : 0;
  }

 private:
  std::string_view bytes_;
};

class PipeInput : public NamedInput {
 public:
  PipeInput(std::string name, std::unique_ptr<Source> source)
      : NamedInput(std::move(name)), source_(std::move(source)) {}

  std::unique_ptr<Source> open() override {
    std::unique_ptr<Source> reader = readerOf(std::bind_front(&PipeInput::readAt, admitReader()));
    std::string start(2, '\0');
    start.resize(readFully(*reader, start.data(), start.size()));
    const bool packed = startsAsGzip(start);
    std::unique_ptr<Source> source = prefixedSource(std::move(start), std::move(reader));
    return packed ? gunzip(std::move(source), name()) : std::move(source);
  }
  void release() override {
    const std::lock_guard lock(mutex_);
    opensLeft_ = std::min<std::uint64_t>(opensLeft_, 1);
  }
  std::shared_ptr<const Seekable> seekable() override {
    if (!whole_) whole_ = spoolWhole(*open());
    return whole_;
  }
  std::optional<std::uint64_t> storedSize() const override { return std::nullopt; }

 private:
  // The reader counts for as long as it keeps the result.
  std::shared_ptr<PipeInput> admitReader() {
    const std::lock_guard lock(mutex_);
    if (dropped_) throw std::logic_error("a pipe was opened again after its release");
    if (opensLeft_ > 0) --opensLeft_;
    ++readers_;
    return {this, [](PipeInput* input) { --input->readers_; }};
  }

  std::size_t readAt(std::uint64_t offset, char* into, std::size_t size) {
    const std::lock_guard lock(mutex_);
    if (offset < spool_.size()) return spool_.readAt(offset, into, size);
    if (ended_ || size == 0) return 0;
    const std::size_t count = source_->read(into, size);
    ended_ = count == 0;
    if (opensLeft_ > 0 || readers_ > 1) {
      spool_.write({into, count});
    } else if (!dropped_) {
      dropped_ = true;
      spool_.clear();
    }
    return count;
  }

  std::mutex mutex_;
  std::unique_ptr<Source> source_;
  Spool spool_;
  std::shared_ptr<const Seekable> whole_;
  std::uint64_t opensLeft_ = UINT64_MAX;
  std::atomic<unsigned> readers_ = 0;
  bool ended_ = false;
  bool dropped_ = false;
};

[[noreturn]] void failChanged(const std::string& path) {
  throw Error(Fault::File, Diagnostic{.place = {.file = path},
                                      .message = "the file changed while it was being read",
                                      .hint = "run again when the program that writes it has finished"});
}

class OpenFile : public Seekable {
 public:
  OpenFile(Descriptor file, std::uint64_t size, std::string path)
      : file_(std::move(file)), size_(size), path_(std::move(path)) {}

  std::uint64_t size() const override { return size_; }
  std::size_t readAt(std::uint64_t offset, char* into, std::size_t size) const override {
    if (offset >= size_) return 0;
    size = std::min<std::uint64_t>(size, size_ - offset);
    if (readAtOffset(file_.get(), offset, into, size, path_) < size) failChanged(path_);
    return size;
  }

 private:
  Descriptor file_;
  std::uint64_t size_;
  std::string path_;
};

// It holds no descriptor between readings, since a run may have more inputs than a process has descriptors.
class FileInput : public NamedInput {
 public:
  using NamedInput::NamedInput;

  std::unique_ptr<Source> open() override {
    std::shared_ptr<const Seekable> file = openStored();
    return file ? sourceOf(std::move(file)) : pipe_->open();
  }
  void release() override {
    released_ = true;
    if (pipe_) pipe_->release();
  }
  std::shared_ptr<const Seekable> seekable() override {
    std::shared_ptr<const Seekable> file = openStored();
    return file ? unpacked(std::move(file)) : pipe_->seekable();
  }
  std::optional<std::uint64_t> storedSize() const override {
    struct stat status{};
    if (::stat(name().c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    return status.st_size;
  }

 private:
  // Null if the path turns out to be a pipe.
  std::shared_ptr<const Seekable> openStored() {
    const std::lock_guard lock(mutex_);
    if (pipe_) return nullptr;
    Descriptor file(::open(name().c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY));
    struct stat status{};
    if (!file || ::fstat(file.get(), &status) != 0) failFile(name(), "open", errno);
    if (S_ISDIR(status.st_mode)) failFile(name(), "read", EISDIR);
    if (size_ == 0) {
      size_ = status.st_size;
      inode_ = status.st_ino;
    }
    if (status.st_ino != inode_) failChanged(name());
    // The files of /proc have content but no size.
    if (S_ISREG(status.st_mode) && size_ > 0) return std::make_shared<OpenFile>(std::move(file), size_, name());
    if (S_ISREG(status.st_mode)) return spoolWhole(*descriptorSource(file.get(), name()));
    pipe_ = pipeInput(name(), descriptorSource(std::move(file), name()));
    if (released_) pipe_->release();
    return nullptr;
  }

  std::mutex mutex_;
  std::shared_ptr<Input> pipe_;
  std::uint64_t size_ = 0;
  ino_t inode_ = 0;
  bool released_ = false;
};

}  // namespace

std::shared_ptr<Input> fileInput(std::string path) { return std::make_shared<FileInput>(std::move(path)); }

std::shared_ptr<Input> memoryInput(std::string name, std::string_view bytes) {
  return std::make_shared<MemoryInput>(std::move(name), bytes);
}

std::shared_ptr<Input> pipeInput(std::string name, std::unique_ptr<Source> source) {
  return std::make_shared<PipeInput>(std::move(name), std::move(source));
}

}  // namespace graft::core
