// The records that a run leaves out.
#pragma once

#include <map>
#include <mutex>
#include <set>
#include <tuple>
#include <vector>

#include "runtime/context.h"

namespace graft::core {

// The same in every reading of the input, and in its order.
using RecordKey = std::tuple<std::size_t, std::uint16_t, std::uint32_t, std::uint32_t, const Element*>;

struct Rejection {
  RecordKey key;
  Reject reject;
  bool late = false;  // the record has already had its effect somewhere
};

// `batch` is the one that the record is in, or null if that is gone.
Rejection makeRejection(const Node& record, Diagnostic diagnostic, const Batch* batch);

// Takes the nodes that are marked `rejected` out of the slots at and below `node`.
void sweepRejected(Node& node);

// The record that a fault at `node` rejects: the nearest around it that a statement loops over, else the outermost that
// repeats. Null if there is none.
const Node* recordAround(const Node& node, const std::set<const Element*>& statementRecords);
// If the error is about a value in a record of the same kind as `record`, that record; else null.
const Node* ownerOfBadValue(const Error& error, const Context& context, const Node& record);

class Rejections {
 public:
  // If `deferred`, nothing is passed to `report` until finish, since the run may have to start again.
  Rejections(const std::function<void(const Reject&)>& report, bool deferred) : report_(report), deferred_(deferred) {}

  // Removes the records that are known to be bad from a batch, and adds their text to `found`. For any thread.
  void prune(Node& root, const Batch& batch, std::vector<Rejection>& found) const;
  // Takes a batch's rejections, and empties the list.
  void add(std::vector<Rejection>& found);
  // Makes what has been added known to prune. No worker may be running.
  void settle();
  // Whether what has been done since the last call must be done again.
  bool takeStale();
  bool stale() const { return stale_; }
  // Gives their number.
  std::uint64_t finish();

  bool recordsUsed = false;  // some of the records have been mapped or held, so any further rejection is late

 private:
  bool mark(Node& node, const Batch& batch, std::vector<Rejection>& found) const;

  const std::function<void(const Reject&)>& report_;
  bool deferred_;
  std::mutex mutex_;
  std::map<RecordKey, Reject> known_;
  std::vector<Rejection> added_;
  bool stale_ = false;
  std::uint64_t reported_ = 0;
};

}  // namespace graft::core
