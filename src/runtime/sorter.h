// A stable sort of records by keys that compare as bytes. What outgrows the budget goes to disk in sorted runs.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "io/spool.h"
#include "runtime/held_memory.h"
#include "values/arena.h"

namespace graft::core {

struct SortEntry {
  std::uint64_t prefix;  // eight bytes of the key
  const char* record;    // the key and then the payload, each as by putBytes
};

// No key may be the start of a longer one.
void sortEntries(SortEntry* begin, SortEntry* end);

class Sorter {
 public:
  // Only the first `wanted` records will be asked for.
  Sorter(std::size_t budget, std::uint64_t wanted);
  ~Sorter();

  void add(std::string_view key, std::string_view payload);
  // The records in order, once all are added. The views last until the next call.
  bool next(std::string_view& key, std::string_view& payload);

 private:
  class Run;

  void sort();
  void spill();
  void startMerge();

  std::size_t budget_;
  std::uint64_t wanted_;
  HeldMemory unlimited_{SIZE_MAX};
  std::unique_ptr<Arena> records_;
  std::size_t bytes_ = 0;
  std::pmr::vector<SortEntry> entries_{&unlimited_};
  bool longKeys_ = false;
  bool reading_ = false;
  std::size_t position_ = 0;

  Spool spool_;
  std::vector<std::uint64_t> runEnds_;
  std::vector<std::unique_ptr<Run>> heap_;
};

}  // namespace graft::core
