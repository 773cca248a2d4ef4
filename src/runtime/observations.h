// What can only be said of an input once its batches are seen in order.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "runtime/reading.h"
#include "structures/validation.h"

namespace graft::core {

// Counts the children of elements that span batches.
class Tally {
 public:
  // Without `allCounts`, only a second occurrence of a single element that is bound is reported.
  explicit Tally(bool allCounts) : allCounts_(allCounts) {}
  void add(const Workspace& work, const Projection& projection, ViolationHandler report) {
    opensElement_ = work.batch.opensElement;
    add(*work.parsed.root, projection, 0, true, report);
  }

 private:
  struct Open {
    std::vector<std::uint64_t> counts;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> firstPlaces;
    std::uint32_t line = 0;
    std::uint32_t column = 0;
  };

  void add(Node& node, const Projection& projection, std::size_t depth, bool fixed, ViolationHandler report);

  bool allCounts_;
  bool opensElement_ = false;
  std::deque<Open> open_;
};

// Gathers the warnings about what a map did not read, or did not find.
class Warnings {
 public:
  void note(const Reading& reading, const ParsedBatch& parsed);
  // The reading came to the input's end, so what it has not seen is not there.
  void completed(const Reading& reading);
  std::vector<Diagnostic> finish(const std::string& file);

 private:
  struct Seen {
    std::vector<std::uint8_t> projections;
    bool complete = false;
  };

  void add(const std::string& identity, Diagnostic warning);

  std::mutex mutex_;  // one input's header is gathered while the records of the one before are delivered
  std::map<const Reading*, Seen> seen_;
  std::set<std::pair<const Projection*, std::string>> strangers_;
  std::set<std::string> said_;
  std::vector<Diagnostic> list_;
};

// "the structure has no ...", at the stranger's place.
Diagnostic describeStranger(const Stranger& stranger);

// The records in a batch: the elements that the tree's feeds get or, where it has none, the outermost that repeat.
std::uint64_t countRecords(const Node& node, const RecordTree* records);

}  // namespace graft::core
