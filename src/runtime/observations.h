// What is said of an input besides its result: warnings, and the count of its records.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "runtime/reading.h"

namespace graft::core {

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
