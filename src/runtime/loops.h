// The clauses of a loop. A loop over data in memory is `run`; a streamed one takes the same steps record by record.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "runtime/key_set.h"
#include "runtime/matcher.h"

namespace graft::core {

bool hasFullJoin(const Loop& loop);
// Whether its `otherwise` looks back on a loop that needs order.
bool followsOrderedLoop(const Loop& loop);
// Whether what happens to an item depends on those before it, ahead of any grouping or sorting.
bool needsOrder(const Loop& loop);
// Whether turns are set aside, to be grouped or sorted.
inline bool holdsTurns(const Loop& loop) { return !loop.groupBy.empty() || !loop.sortBy.empty(); }

// What one execution of a loop remembers from item to item.
struct LoopState {
  std::int64_t turns = 0;
  std::int64_t limit = INT64_MAX;
  std::vector<Value> carried;
  std::vector<std::string> carriedText;
  std::unique_ptr<KeySet> seen;     // by `distinct`
  std::unique_ptr<KeySet> matched;  // by full joins
  std::vector<LoopState> earlier;   // of the loops that `otherwise` looks back on

  // Between batches: makes the carried values outlast theirs, and brings each set of keys below `budget`.
  void settle(std::size_t budget);
  void save(std::vector<Value>& to) const;
  // Goes back to what save wrote, and gives the end of that.
  const Value* restore(const Value* from);
};

class LoopCode {
 public:
  // Called with a turn's variables in their slots. Returns false to stop.
  using Turn = Callback<bool()>;

  LoopCode(const Loop& loop, Code& code);

  // The whole loop. Returns false if `turn` stopped it.
  bool run(Context& context, Turn turn) const;

  void start(Context& context, LoopState& state) const;
  // Takes each of the source's items through `otherwise`, the joins, `where` and `carry`.
  bool admitAll(Context& context, LoopState& state, Turn turn) const;
  // The same for one item.
  bool admit(Context& context, LoopState& state, const Value& item, Turn turn) const {
    context.locals[loop.item] = item;
    if (!joinsOrCarries_) return (where_ != nullptr && !where_->evaluate(context).isTrue()) || turn();
    return keptEarlier(context, state) || join(context, state, 0, turn);
  }
  // The turns of what full joins left unmatched. `turnsKeep`: they may hold on to something in the arena.
  bool admitUnmatched(Context& context, LoopState& state, Turn turn, bool turnsKeep = true) const;
  // `distinct`
  bool isNew(Context& context, LoopState& state) const;
  // Gives the turn its index; false if it is past the limit.
  bool count(Context& context, LoopState& state) const;

  void appendGroupKey(Context& context, Buffer& out) const { appendKey(groupBy_, context, out); }
  void appendDistinctKey(Context& context, Buffer& out) const { appendKey(distinctBy_, context, out); }
  void appendSortKey(Context& context, Buffer& out) const;
  // Puts a turn's variables back. For a group, `variables` are those of all its members.
  void enter(Context& context, const Value* variables, std::size_t members) const;

  const Loop& loop;

 private:
  struct Key {
    const Expression* value;
    Type type;
  };

  static void appendKey(const std::vector<Key>& keys, Context& context, Buffer& out);
  bool keptEarlier(Context& context, LoopState& state) const;
  bool join(Context& context, LoopState& state, std::size_t at, Turn turn) const;
  bool filterAndCarry(Context& context, LoopState& state, Turn turn) const;
  bool eachMember(Context& context, LoopState& state, Turn turn) const;
  bool runHeld(Context& context, LoopState& state, Turn turn) const;
  [[noreturn]] void failTwoMatches(Context& context, std::size_t at, const Value& first, const Value& second) const;

  const Code& code_;
  const Expression* source_;
  const Expression* where_;
  std::optional<Matcher> filter_;
  std::vector<Matcher> joins_;
  std::vector<Key> groupBy_;
  std::vector<Key> distinctBy_;
  bool joinsOrCarries_;
};

// Puts a loop's variables back as they were, however the scope is left.
class SavedVariables {
 public:
  SavedVariables(const Loop& loop, Context& context);
  SavedVariables(const SavedVariables&) = delete;
  SavedVariables& operator=(const SavedVariables&) = delete;
  ~SavedVariables() { restore(); }
  void restore() const;

 private:
  const Loop& loop_;
  Context& context_;
  Value* values_;
};

}  // namespace graft::core
