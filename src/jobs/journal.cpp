// A note is a list of fields, each ended by a NUL; an empty field ends the note.
#include "jobs/journal.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include "diagnostics/fail.h"
#include "io/gzip.h"
#include "io/hidden_names.h"
#include "io/paths.h"
#include "io/syncing.h"
#include "jobs/job_paths.h"

namespace graft::core {
namespace {

std::uint64_t numberIn(const std::string& field) { return std::strtoull(field.c_str(), nullptr, 10); }

// The run that held the lock may have removed the file, which is then made again.
Descriptor openLocked(const std::string& path) {
  while (true) {
    Descriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, 0666));
    if (!file) failFile(path, "open the job's journal", errno);
    if (::flock(file.get(), LOCK_EX) == 0) {
      if (hasName(file.get(), path)) return file;
    } else if (errno != EINTR) {
      failFile(path, "lock the job's journal", errno);
    }
  }
}

bool hasKey(const std::map<std::string, std::set<std::string>>& keys, const std::string& target,
            const std::string& key) {
  const auto found = keys.find(target);
  return found != keys.end() && found->second.contains(key);
}

bool holdsBytes(const std::string& path, std::uint64_t offset, std::uint64_t size, const std::string& checksum) {
  const std::optional<FileStamp> stamp = stampOf(path);
  if (!stamp || !stamp->regular || stamp->size < offset) return false;
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file || ::lseek(file.get(), static_cast<off_t>(offset), SEEK_SET) < 0) failFile(path, "read", errno);
  std::unique_ptr<Source> source = descriptorSource(file.get(), path);
  if (hasGzipAt(file.get(), offset, path)) source = gunzip(std::move(source), path);
  Checksum found;
  try {
    found.add(*source, size);
  } catch (const Error& error) {
    if (error.fault != Fault::Data) throw;
    return false;  // other bytes, which only start like gzip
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
  std::map<std::string, std::vector<Append>> appends;
  Note note;
  std::size_t whole = 0;
  for (std::size_t begin = 0, end = 0; (end = text.find('\0', begin)) != std::string::npos; begin = end + 1) {
    if (end > begin) {
      note.push_back(text.substr(begin, end - begin));
    } else {
      recall(std::exchange(note, {}), appends);
      whole = end + 1;
    }
  }
  if (::ftruncate(file_.get(), static_cast<off_t>(whole)) != 0) failFile(path_, "write", errno);
  empty_ = whole == 0;
  for (const auto& [target, noted] : appends) verify(target, noted);
  for (const std::string& folder : movedFolders_) removeLeftovers(folder);
}

void Journal::recall(Note note, std::map<std::string, std::vector<Append>>& appends) {
  if (note.size() < 2) return;
  const std::string subject = note[1];
  if (note.size() >= 5 && note[0] == "append") {
    appends[subject].push_back({std::move(note)});
  } else if (note[0] == "appended" && appends.contains(subject)) {
    appends[subject].back().made = true;
  } else if (note[0] == "emptied") {
    appends.erase(subject);
  } else if (note.size() == 4 && note[0] == "move") {
    moves_[subject] = {note[2], numberIn(note[3])};
    movedFolders_.insert({std::string(folderOf(subject)), std::string(folderOf(note[2]))});
  } else if (note[0] == "turn") {
    turns_.insert(subject);
  }
}

// Finds which of the noted appends the file shows.
void Journal::verify(const std::string& target, const std::vector<Append>& appends) {
  std::error_code missing;
  const std::filesystem::path real = std::filesystem::weakly_canonical(target, missing);
  if (!missing) removeLeftovers(real.parent_path());
  targets_.insert(target);
  const std::optional<FileStamp> stamp = stampOf(target);
  if (!stamp || !stamp->regular) return noteEmptied(target);
  for (const auto& [note, made] : appends) {
    if (holdsBytes(target, numberIn(note[2]), numberIn(note[3]), note[4])) {
      appended_[target].insert(note.begin() + 5, note.end());
      if (!made && &note == &appends.back().note) noteAppended(target);
    } else if (made && numberIn(note[3]) > 0 && stamp->size > 0) {
      lost_[target].insert(note.begin() + 5, note.end());
    }
  }
  if (stamp->size == 0 && !hasAppendedTo(target)) noteEmptied(target);
}

bool Journal::hasAppended(const std::string& target, const std::string& key) const {
  return hasKey(appended_, target, key);
}

bool Journal::hasLostTrackOf(const std::string& target, const std::string& key) const {
  return hasKey(lost_, target, key) && !hasAppended(target, key);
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

void Journal::write(const Note& note) {
  if (!file_) return;
  std::string text;
  for (const std::string& field : note) text.append(field).push_back('\0');
  writeAll(file_.get(), text + '\0', path_);
  empty_ = false;
}

void Journal::noteAppend(const std::string& target, std::uint64_t offset, const Checksum& bytes,
                         const std::vector<std::string>& keys) {
  Note note = {"append", target, std::to_string(offset), std::to_string(bytes.size()), bytes.text()};
  note.insert(note.end(), keys.begin(), keys.end());
  write(note);
  targets_.insert(target);
  sync();
}

void Journal::noteAppended(const std::string& target) { write({"appended", target}); }

void Journal::noteEmptied(const std::string& target) {
  if (targets_.erase(target) == 0) return;
  write({"emptied", target});
  appended_.erase(target);
  lost_.erase(target);
}

void Journal::noteMove(const std::string& from, const Move& move) {
  write({"move", from, move.to, std::to_string(move.step)});
  std::string folder(folderOf(move.to));
  movedFolders_.insert({std::string(folderOf(from)), folder});
  while (!stampOf(folder) && folder != "/") movedFolders_.insert(folder = std::string(folderOf(folder)));
}

void Journal::noteTurn(const std::string& turn) { write({"turn", turn}); }

void Journal::sync() {
  if (!file_) return;
  syncFile(file_.get(), path_);
  if (!std::exchange(nameSynced_, true)) syncFolders({std::string(folderOf(path_))});
}

// After a power cut, a file that was back in the inbox with no journal would be appended again, and a journal that was
// back would take a new file for an old one.
void Journal::clear() {
  if (empty_) return;
  syncFolders(movedFolders_);
  if (::unlink(path_.c_str()) != 0 && errno != ENOENT) failFile(path_, "remove", errno);
  syncFolders({std::string(folderOf(path_))});
}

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
