// Packs a turn of a loop: its record, what that reads of the elements around it, and the loop's variables.
#pragma once

#include <vector>

#include "runtime/context.h"
#include "runtime/plan.h"

namespace graft::core {

class TurnCodec {
 public:
  TurnCodec(const Feed& feed, const RecordTree& records, const std::vector<Document*>& documents);

  // `record` is null for what a full join left unmatched.
  void pack(Buffer& out, const Node* record, const Context& context, std::vector<const Node*>& scratch) const;
  // Fills one value for each of the loop's variables, and gives the record.
  const Node* unpack(const char*& at, Value* variables, Arena& arena, std::vector<const Node*>& scratch) const;

 private:
  void packAround(Buffer& out, const Node& node, std::size_t step, const Context& context,
                  std::vector<const Node*>* packed) const;

  const Loop& loop_;
  std::vector<const RecordTree*> way_;
  std::size_t bare_ = 0;  // how many of the first steps need no bytes
  const std::vector<Document*>& documents_;
};

}  // namespace graft::core
