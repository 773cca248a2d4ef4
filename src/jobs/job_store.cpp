#include "jobs/job_store.h"

#include "jobs/job_paths.h"

namespace graft::core {
namespace {

// Stands between an append's encoder and the file, and notes what passes before the file is changed.
class NotedAppend : public Sink {
 public:
  NotedAppend(Journal& journal, const std::string& path, const std::vector<std::string>& keys, const WritePlan& plan,
              Input* existing, Sink& file)
      : journal_(journal), path_(path), keys_(keys), tap_(file), encoder_(encodeForAppend(plan, existing, tap_)) {}

  void write(std::string_view bytes) override { encoder_ ? encoder_->write(bytes) : tap_.write(bytes); }
  void finish() override {
    if (encoder_) encoder_->finish();
    const std::optional<FileStamp> before = stampOf(path_);
    journal_.noteAppend(absolutePath(path_), before ? before->size : 0, tap_.checksum, keys_);
  }

 private:
  struct Tap : Sink {
    explicit Tap(Sink& file) : file(file) {}
    void write(std::string_view bytes) override {
      checksum.add(bytes);
      file.write(bytes);
    }

    Sink& file;
    Checksum checksum;
  };

  Journal& journal_;
  std::string path_;
  const std::vector<std::string>& keys_;
  Tap tap_;
  std::unique_ptr<Sink> encoder_;
};

}  // namespace

void JobStore::claim(const std::string& path) {
  std::string absolute = absolutePath(path);
  if (known_.unread.contains(absolute) && stampOf(path).value_or(FileStamp{}).regular) {
    throw Error(Fault::File, Diagnostic{.place = {path},
                                        .message = "the job has just written this file, and would now write over it",
                                        .hint = "add `append`, or give each its own name, as with FileStem($file)"});
  }
  replaced_.push_back(std::move(absolute));
}

Sink& JobStore::create(const std::string& path) {
  if (appendsOnly) return nowhere_;
  claim(path);
  return files_.create(path);
}

Sink& JobStore::createInSeries(const std::string& path) {
  if (appendsOnly) return nowhere_;
  claim(path);
  return files_.createInSeries(path);
}

Sink& JobStore::append(const std::string& path, std::shared_ptr<const WritePlan> plan) {
  if (!keys.contains(path)) return nowhere_;
  return files_.append(path, [this, path, plan](Input* existing, Sink& file) {
    appended_.push_back(absolutePath(path));
    return std::make_unique<NotedAppend>(journal_, path, keys[path], *plan, existing, file);
  });
}

void JobStore::commit() {
  files_.commit(&known_.spares);
  committed = true;
  for (const std::string& path : appended_) journal_.noteAppended(path);
  for (const std::string& path : replaced_) {
    known_.unread.insert(path);
    // If the job has read the file, its rows may have come back into it.
    if (!known_.read.contains(path)) journal_.noteEmptied(path);
  }
}

}  // namespace graft::core
