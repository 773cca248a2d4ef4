#include "io/output_files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <deque>
#include <map>
#include <unordered_set>

#include "diagnostics/fail.h"
#include "io/file_changes.h"
#include "io/gzip.h"
#include "io/output_target.h"
#include "values/callback.h"

namespace graft::core {
namespace {

constexpr std::size_t kBlockBytes = std::size_t{256} << 10;

bool namesGzip(std::string_view path) { return path.ends_with(".gz") || path.ends_with(".GZ"); }

// A file with no name, on the target's file system so that it can be given the target's.
class NamelessFile : public Sink {
 public:
  explicit NamelessFile(const OutputTarget& target)
      : file_(openNamelessFile(target.nearestFolder, 0666)), shown_(target.shown) {
    if (!file_) failFile(shown_, "make a file in " + target.nearestFolder, errno);
  }

  void write(std::string_view bytes) override {
    if (pending_.size() + bytes.size() > kSmallBytes) finish();
    if (bytes.size() < kSmallBytes) return pending_.append(bytes);
    store(bytes);
  }
  void finish() override {
    store(pending_.view());
    pending_.clear();
  }
  int descriptor() const { return file_.get(); }
  std::uint64_t size() const { return size_; }

 private:
  static constexpr std::size_t kSmallBytes = std::size_t{32} << 10;

  // The disk works while the run does, so that the final sync has little left to wait for.
  void store(std::string_view bytes) {
    constexpr std::uint64_t kWriteBackBytes = std::uint64_t{2} << 20;
    writeAll(file_.get(), bytes, shown_);
    size_ += bytes.size();
    const std::uint64_t end = size_ - size_ % kWriteBackBytes;
    if (end == sent_) return;
    ::sync_file_range(file_.get(), static_cast<off_t>(sent_), static_cast<off_t>(end - sent_), SYNC_FILE_RANGE_WRITE);
    sent_ = end;
  }

  Descriptor file_;
  std::string shown_;
  Buffer pending_;
  std::uint64_t size_ = 0;
  std::uint64_t sent_ = 0;
};

// Sinks that each write to the one before. What is written goes to the last.
class Stages : public Sink {
 public:
  Stages(Sink& base, bool packed, const AppendEncoder& encoder = {}, Input* existing = nullptr) : top_(&base) {
    if (packed) add(gzipSink(*top_));
    if (encoder) add(encoder(existing, *top_));
  }
  ~Stages() override {
    while (!stages_.empty()) stages_.pop_back();
  }

  void write(std::string_view bytes) override { top_->write(bytes); }
  void finish() override {
    for (; !stages_.empty(); stages_.pop_back()) stages_.back()->finish();
  }

 private:
  void add(std::unique_ptr<Sink> stage) {
    if (stage) top_ = stages_.emplace_back(std::move(stage)).get();
  }

  Sink* top_;
  std::vector<std::unique_ptr<Sink>> stages_;
};

struct StreamOutput {
  StreamOutput(const OutputTarget& target, const AppendEncoder& encoder)
      : stream(openStream(target)),
        sink(descriptorSink(stream.get(), target.shown)),
        stages(*sink, namesGzip(target.shown), encoder) {}

  Descriptor stream;
  std::unique_ptr<Sink> sink;
  Stages stages;
};

struct WholeOutput {
  explicit WholeOutput(OutputTarget found)
      : target(std::move(found)), file(target), stages(file, namesGzip(target.shown)) {}

  OutputTarget target;
  NamelessFile file;
  Stages stages;
};

struct AppendedOutput {
  AppendedOutput(OutputTarget target, AppendEncoder encoder) : target(std::move(target)), encoder(std::move(encoder)) {}

  OutputTarget target;
  AppendEncoder encoder;
  Spool bytes;
};

struct SeriesOutput {
  const std::string* path;
  std::string shown;
  std::uint64_t begin;  // in the spool of the series
};

void copyRange(const Callback<std::size_t(std::uint64_t, char*, std::size_t)>& readAt, std::uint64_t begin,
               std::uint64_t end, const Callback<void(std::string_view)>& write) {
  Buffer block;
  while (begin < end) {
    const std::size_t wanted = std::min<std::uint64_t>(end - begin, kBlockBytes);
    char* bytes = block.room(wanted);
    if (readAt(begin, bytes, wanted) != wanted) failFile("", "copy an output", EIO);
    write({bytes, wanted});
    begin += wanted;
  }
}

void offer(NamelessFile& file, const OutputTarget& target, FileChanges& changes) {
  if (changes.adopt(file.descriptor(), target.path, target.shown)) return;
  const Descriptor copy = changes.create(target.path, target.shown);
  const auto readAt = [&](std::uint64_t offset, char* into, std::size_t size) {
    return readAtOffset(file.descriptor(), offset, into, size, target.shown);
  };
  copyRange(readAt, 0, file.size(), [&](std::string_view bytes) { writeAll(copy.get(), bytes, target.shown); });
  syncFile(copy.get(), target.shown);
}

// The lock is on the folder, since the file may be missing or about to be replaced. All runs lock in the same order.
std::vector<Descriptor> lockFolders(const std::deque<AppendedOutput>& outputs) {
  std::set<std::string> folders;
  for (const AppendedOutput& output : outputs) folders.emplace(folderOf(output.target.path));
  std::vector<Descriptor> locks;
  for (const std::string& folder : folders) {
    const Descriptor& lock = locks.emplace_back(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    while (!lock || ::flock(lock.get(), LOCK_EX) != 0) {
      if (!lock || errno != EINTR) failFile(folder, "lock the folder to append", errno);
    }
  }
  return locks;
}

void offerAppend(const AppendedOutput& output, FileChanges& changes) {
  const OutputTarget& target = output.target;
  repairAppend(target.path, target.shown);
  const Descriptor old(::open(target.path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!old && errno != ENOENT) failFile(target.shown, "read", errno);
  const auto readAt = [&](std::uint64_t offset, char* into, std::size_t size) {
    return old ? readAtOffset(old.get(), offset, into, size, target.shown) : 0;
  };
  const std::shared_ptr<Input> existing = fileInput(target.shown);
  const std::uint64_t oldSize = existing->storedSize().value_or(0);
  char start[2];
  const bool packed = oldSize == 0 ? namesGzip(target.shown) : startsAsGzip({start, readAt(0, start, sizeof start)});
  const bool hasContent = oldSize > 0 && existing->open()->read(start, 1) > 0;

  Spool added;
  Stages stages(added, packed, output.encoder, hasContent ? existing.get() : nullptr);
  output.bytes.copyTo(stages);
  stages.finish();

  // Only a replacement is whole at every instant. But to copy a long file for each short addition would take time
  // that grows with the square of their number.
  constexpr std::uint64_t kCopiedBytes = std::uint64_t{64} << 10;
  constexpr std::uint64_t kCopiedRatio = 8;
  const bool longFile = oldSize > kCopiedBytes + kCopiedRatio * added.size();
  if (longFile && changes.appendInPlace(target.path, target.shown, added)) return;
  NamelessFile file(target);
  copyRange(readAt, 0, oldSize, [&](std::string_view bytes) { file.write(bytes); });
  added.copyTo(file);
  file.finish();
  syncFile(file.descriptor(), target.shown);
  offer(file, target, changes);
}

}  // namespace

struct OutputFiles::State {
  // Null if the path is in the set already. Any number of outputs may go to /dev/null.
  const std::string* claim(const OutputTarget& target) {
    const auto [place, added] = paths.insert(target.path);
    return added || target.path == "/dev/null" ? &*place : nullptr;
  }

  OutputTarget findAndClaim(const std::string& path) {
    OutputTarget target = finder.find(path);
    if (claim(target) != nullptr) return target;
    throw Error(Fault::Definition, Diagnostic{.place = {.file = path},
                                              .message = "two outputs would be written to this file",
                                              .hint = "give each its own"});
  }

  void endSeriesFile() {
    if (seriesStages) seriesStages->finish();
    if (seriesStream) seriesStream->stages.finish();
    seriesStages.reset();
    seriesStream.reset();
  }

  void offerSeries(FileChanges& changes) const {
    // Syncing a whole file system also waits for other programs' writes, so it pays only for many files.
    constexpr std::size_t kFewFiles = 32;
    std::map<dev_t, std::pair<Descriptor, std::string>> fileSystems;
    const auto readAt = [this](std::uint64_t offset, char* into, std::size_t size) {
      return seriesBytes.readAt(offset, into, size);
    };
    for (std::size_t i = 0; i < series.size(); ++i) {
      const SeriesOutput& output = series[i];
      Descriptor file = changes.create(*output.path, output.shown);
      const std::uint64_t end = i + 1 < series.size() ? series[i + 1].begin : seriesBytes.size();
      copyRange(readAt, output.begin, end, [&](std::string_view bytes) { writeAll(file.get(), bytes, output.shown); });
      struct stat status {};
      if (series.size() <= kFewFiles || ::fstat(file.get(), &status) != 0) {
        syncFile(file.get(), output.shown);
      } else {
        fileSystems.try_emplace(status.st_dev, std::move(file), output.shown);
      }
    }
    for (const auto& [device, first] : fileSystems) {
      if (::syncfs(first.first.get()) != 0) failFile(first.second, "write", errno);
    }
  }

  TargetFinder finder;
  std::unordered_set<std::string> paths;
  std::deque<StreamOutput> streams;
  std::deque<WholeOutput> wholes;
  std::deque<AppendedOutput> appends;
  std::vector<SeriesOutput> series;
  Spool seriesBytes;
  std::unique_ptr<Stages> seriesStages;
  std::unique_ptr<StreamOutput> seriesStream;
};

OutputFiles::OutputFiles() = default;
OutputFiles::~OutputFiles() = default;

// A run that writes only to memory should not pay for the state.
OutputFiles::State& OutputFiles::state() {
  if (!state_) state_ = std::make_unique<State>();
  return *state_;
}

Sink& OutputFiles::create(const std::string& path) {
  OutputTarget target = state().findAndClaim(path);
  if (target.stream) return state_->streams.emplace_back(target, nullptr).stages;
  return state_->wholes.emplace_back(std::move(target)).stages;
}

Sink& OutputFiles::append(const std::string& path, AppendEncoder encoder) {
  OutputTarget target = state().findAndClaim(path);
  if (target.stream) return state_->streams.emplace_back(target, encoder).stages;
  return state_->appends.emplace_back(std::move(target), std::move(encoder)).bytes;
}

Sink& OutputFiles::createInSeries(const std::string& path) {
  state().endSeriesFile();
  const OutputTarget target = state_->finder.find(path);
  const std::string* claimed = state_->claim(target);
  if (claimed == nullptr) {
    failValue("two records would be written to one file", path, "name the files by a value that no two records share");
  }
  if (target.stream) {
    state_->seriesStream = std::make_unique<StreamOutput>(target, nullptr);
    return state_->seriesStream->stages;
  }
  state_->series.push_back({claimed, path, state_->seriesBytes.size()});
  state_->seriesStages = std::make_unique<Stages>(state_->seriesBytes, namesGzip(path));
  return *state_->seriesStages;
}

void OutputFiles::commit() {
  if (!state_) return;
  State& state = *state_;
  state.endSeriesFile();
  for (StreamOutput& output : state.streams) output.stages.finish();
  state.streams.clear();
  for (WholeOutput& output : state.wholes) {
    output.stages.finish();
    output.file.finish();
  }
  for (WholeOutput& output : state.wholes) syncFile(output.file.descriptor(), output.target.shown);

  // The locks outlive the changes, which may have to be undone. A wait for them can be interrupted, unless a folder
  // had to be made first.
  std::vector<Descriptor> locks;
  const bool foldersExist = std::all_of(state.appends.begin(), state.appends.end(), [](const AppendedOutput& output) {
    return folderOf(output.target.path) == output.target.nearestFolder;
  });
  if (foldersExist) locks = lockFolders(state.appends);
  FileChanges changes;
  if (!foldersExist) {
    for (const AppendedOutput& output : state.appends) {
      changes.makeFolder(std::string(folderOf(output.target.path)), output.target.shown);
    }
    locks = lockFolders(state.appends);
  }
  state.offerSeries(changes);
  for (const AppendedOutput& output : state.appends) offerAppend(output, changes);
  for (WholeOutput& output : state.wholes) offer(output.file, output.target, changes);
  changes.apply();
}

}  // namespace graft::core
