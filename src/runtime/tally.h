// Counts the children of elements that span batches.
#pragma once

#include <deque>
#include <vector>

#include "runtime/reading.h"
#include "structures/validation.h"

namespace graft::core {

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

}  // namespace graft::core
