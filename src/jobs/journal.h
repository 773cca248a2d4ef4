// What the runs of a job have appended and moved since it last ran to its end, so that the next run can go on from
// there. Each change is noted before it is made, and a note counts only if the files show that the change was made.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "io/descriptors.h"
#include "jobs/checksum.h"

namespace graft::core {

// Paths are absolute. The questions are about earlier runs only, and may be asked from many threads.
class Journal {
 public:
  struct Move {
    std::string to;
    std::size_t step = 0;
  };

  // One that notes nothing.
  Journal() = default;
  // Opens or starts the journal in that file, waiting while another run has it.
  explicit Journal(std::string path);
  // Removes the file if it holds nothing.
  ~Journal();

  bool active() const { return static_cast<bool>(file_); }
  const std::string& path() const { return path_; }

  // Whether `target` holds the rows that `key` stands for.
  bool hasAppended(const std::string& target, const std::string& key) const;
  bool hasAppendedTo(const std::string& target) const { return appended_.contains(target); }
  // Whether those rows were added to `target`, which has been rewritten since: it may hold them or not.
  bool hasLostTrackOf(const std::string& target, const std::string& key) const;
  // By where each file came from.
  const std::map<std::string, Move>& moves() const { return moves_; }
  // Where a file that was moved away is now, after any further moves; "" if it is nowhere.
  std::string whereabouts(const std::string& file) const;
  bool hasFinishedTurn(const std::string& turn) const { return turns_.contains(turn); }

  // `bytes` are about to be added at `offset`, as the rows of the inputs that `keys` stand for.
  void noteAppend(const std::string& target, std::uint64_t offset, const Checksum& bytes,
                  const std::vector<std::string>& keys);
  // The latest noted append to `target` has been made.
  void noteAppended(const std::string& target);
  // `target` holds none of the rows that were appended to it so far.
  void noteEmptied(const std::string& target);
  void noteMove(const std::string& from, const Move& move);
  // A turn of a loop has run all its steps.
  void noteTurn(const std::string& turn);
  // Waits until the notes are on the disk.
  void sync();
  // The job has run to its end.
  void clear();

 private:
  using Note = std::vector<std::string>;
  using Keys = std::map<std::string, std::set<std::string>>;  // by target
  struct Append {
    Note note;
    bool made = false;
  };

  void load();
  void recall(Note note, std::map<std::string, std::vector<Append>>& appends);
  void verify(const std::string& target, const std::vector<Append>& appends);
  void write(const Note& note);

  std::string path_;
  Descriptor file_;
  bool empty_ = true;
  bool nameSynced_ = false;
  Keys appended_;
  Keys lost_;
  std::set<std::string> targets_;       // of this run's notes too
  std::set<std::string> movedFolders_;  // from and to, in this run too
  std::map<std::string, Move> moves_;
  std::set<std::string> turns_;
};

// Beside the job if that folder can be written, else in the user's state folder. Runs of one job on different `work`
// have different journals.
std::string journalPath(const std::string& jobFile, const std::string& work);

}  // namespace graft::core
