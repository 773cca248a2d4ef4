// A note is a list of fields, each ended by a NUL; an empty field ends the note.
#include "jobs/journal.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include "diagnostics/fail.h"
#include "io/file_changes.h"
#include "io/gzip.h"
#include "jobs/job_paths.h"

namespace graft::core {
namespace {

std::uint64_t numberIn(const std::string& field) { return std::strtoull(field.c_str(), nullptr, 10); }

// The run that held the lock may have removed the file, which is then made again.
Descriptor openLocked(const std::string& path) {
  while (true) {
    Descriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, 0666));
    if (!file) failFile(path, "open the job's journal", errno);
    struct stat status {};
    if (::flock(file.get(), LOCK_EX) != 0 || ::fstat(file.get(), &status) != 0) {
      if (errno == EINTR) continue;
      failFile(path, "lock the job's journal", errno);
    }
    const std::optional<FileStamp> named = stampOf(path);
    if (named && named->identity == std::pair(status.st_dev, status.st_ino)) return file;
  }
}

bool holdsBytes(const std::string& path, std::uint64_t offset, std::uint64_t size, const std::string& checksum) {
  const std::optional<FileStamp> stamp = stampOf(path);
  if (!stamp || !stamp->regular || stamp->size < offset) return false;
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file || ::lseek(file.get(), static_cast<off_t>(offset), SEEK_SET) < 0) failFile(path, "read", errno);
  char start[2];
  std::unique_ptr<Source> source = descriptorSource(file.get(), path);
  if (startsAsGzip({start, readAtOffset(file.get(), offset, start, sizeof start, path)})) {
    source = gunzip(std::move(source), path);
  }
  Checksum found;
  try {
    found.add(*source, size);
  } catch (const Error& error) {
    if (error.fault != Fault::Data) throw;
    return false;  // a compressed append that was cut short
  }
  return found.text() == checksum;
}

}  // namespace

Journal::Journal(std::string path) : path_(std::move(path)), file_(openLocked(path_)) { load(); }

Journal::~Journal() {
  if (file_ && empty_) ::unlink(path_.c_str());
}

void Journal::load() {
  const std::string text = readAll(*descriptorSource(file_.get(), path_));
  std::vector<std::string> note;
  std::size_t whole = 0;
  for (std::size_t begin = 0, end = 0; (end = text.find('\0', begin)) != std::string::npos; begin = end + 1) {
    if (end > begin) {
      note.push_back(text.substr(begin, end - begin));
    } else {
      recall(std::exchange(note, {}));
      whole = end + 1;
    }
  }
  if (::ftruncate(file_.get(), static_cast<off_t>(whole)) != 0) failFile(path_, "write", errno);
  empty_ = whole == 0;
}

void Journal::recall(const std::vector<std::string>& note) {
  if (note.size() >= 5 && note[0] == "append") {
    repairAppend(note[1], note[1]);
    if (holdsBytes(note[1], numberIn(note[2]), numberIn(note[3]), note[4])) {
      appended_[note[1]].insert(note.begin() + 5, note.end());
    }
  } else if (note.size() == 4 && note[0] == "move") {
    moves_[note[1]] = {note[2], numberIn(note[3])};
  } else if (note.size() == 2 && note[0] == "turn") {
    turns_.insert(note[1]);
  }
}

bool Journal::hasAppended(const std::string& target, const std::string& key) const {
  const auto found = appended_.find(target);
  return found != appended_.end() && found->second.contains(key);
}

std::string Journal::whereabouts(const std::string& file) const {
  const std::string* path = &file;
  for (std::size_t hops = 0; hops < moves_.size(); ++hops) {
    const auto move = moves_.find(*path);
    if (move == moves_.end()) break;
    path = &move->second.to;
    if (stampOf(*path)) return *path;
  }
  return {};
}

void Journal::write(const std::vector<std::string>& note) {
  if (!file_) return;
  std::string text;
  for (const std::string& field : note) text.append(field).push_back('\0');
  writeAll(file_.get(), text + '\0', path_);
  empty_ = false;
}

void Journal::noteAppend(const std::string& target, std::uint64_t offset, const Checksum& bytes,
                         const std::vector<std::string>& keys) {
  std::vector<std::string> note = {"append", target, std::to_string(offset), std::to_string(bytes.size()),
                                   bytes.text()};
  note.insert(note.end(), keys.begin(), keys.end());
  write(note);
  if (file_) syncFile(file_.get(), path_);
}

void Journal::noteMove(const std::string& from, const Move& move) {
  write({"move", from, move.to, std::to_string(move.step)});
}

void Journal::noteTurn(const std::string& turn) { write({"turn", turn}); }

void Journal::clear() { empty_ = true; }

std::string journalPath(const std::string& jobFile, const std::string& work) {
  const std::filesystem::path job = absolutePath(jobFile);
  std::filesystem::path folder = job.parent_path();
  Checksum checksum;
  checksum.add(work);
  if (::access(folder.c_str(), W_OK) != 0) {
    const char* state = std::getenv("XDG_STATE_HOME");
    const char* home = std::getenv("HOME");
    if (state == nullptr && home == nullptr) failFile(folder.native(), "keep the job's journal", errno);
    folder = state != nullptr ? std::string(state) + "/graft" : std::string(home) + "/.local/state/graft";
    std::error_code reportedOnOpening;
    std::filesystem::create_directories(folder, reportedOnOpening);
    checksum.add(job.native());
  }
  return folder / ("." + job.filename().native() + "-" + checksum.text() + ".journal");
}

}  // namespace graft::core
