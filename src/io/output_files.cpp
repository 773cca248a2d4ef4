#include "io/output_files.h"

#include <deque>
#include <unordered_set>

#include "diagnostics/fail.h"
#include "io/appended_file.h"
#include "io/file_series.h"
#include "io/nameless_file.h"
#include "io/paths.h"
#include "io/syncing.h"

namespace graft::core {
namespace {

struct StreamOutput {
  StreamOutput(const OutputTarget& target, const AppendEncoder& encoder)
      : stream(openStream(target)),
        sink(descriptorSink(stream.get(), target.shown)),
        stages(*sink, namesGzip(target.shown), encoder) {}

  Descriptor stream;
  std::unique_ptr<Sink> sink;
  OutputStages stages;
};

struct WholeOutput {
  explicit WholeOutput(OutputTarget found)
      : target(std::move(found)), file(target), stages(file, namesGzip(target.shown)) {}

  OutputTarget target;
  NamelessFile file;
  OutputStages stages;
};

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

  void endSeriesStream() {
    if (seriesStream) seriesStream->stages.finish();
    seriesStream.reset();
  }

  TargetFinder finder;
  std::unordered_set<std::string> paths;
  std::deque<StreamOutput> streams;
  std::deque<WholeOutput> wholes;
  std::deque<AppendedFile> appends;
  FileSeries series;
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
  state().endSeriesStream();
  const OutputTarget target = state_->finder.find(path);
  const std::string* claimed = state_->claim(target);
  if (claimed == nullptr) {
    failValue("two records would be written to one file", path, "name the files by a value that no two records share");
  }
  if (target.stream) {
    state_->seriesStream = std::make_unique<StreamOutput>(target, nullptr);
    return state_->seriesStream->stages;
  }
  return state_->series.add(*claimed, path);
}

void OutputFiles::commit(SpareCopies* spares) {
  if (!state_) return;
  State& state = *state_;
  state.endSeriesStream();
  for (StreamOutput& output : state.streams) output.stages.finish();
  state.streams.clear();
  for (WholeOutput& output : state.wholes) {
    output.stages.finish();
    output.file.finish();
  }
  for (WholeOutput& output : state.wholes) syncFile(output.file.descriptor(), output.target.shown);

  // The locks outlive the changes, which may have to be undone. A wait for them can be interrupted, unless a folder
  // had to be made first.
  std::set<std::string> folders;
  bool foldersExist = true;
  for (const AppendedFile& append : state.appends) {
    foldersExist &= *folders.emplace(folderOf(append.target.path)).first == append.target.nearestFolder;
  }
  std::vector<Descriptor> locks;
  if (foldersExist) locks = lockFolders(folders);
  FileChanges changes;
  if (!foldersExist) {
    for (const AppendedFile& append : state.appends) {
      changes.makeFolder(std::string(folderOf(append.target.path)), append.target.shown);
    }
    locks = lockFolders(folders);
  }
  state.series.offer(changes);
  for (const AppendedFile& append : state.appends) append.offer(changes, spares);
  for (WholeOutput& output : state.wholes)
    changes.adopt(output.file.descriptor(), output.target.path, output.target.shown);
  changes.apply();
}

}  // namespace graft::core
