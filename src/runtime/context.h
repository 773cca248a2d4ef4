// What the evaluator works with: the data of one run, and one thread's locals.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "functions/expression.h"
#include "runtime/held_memory.h"
#include "runtime/key_table.h"
#include "runtime/run.h"
#include "structures/node.h"

namespace graft::core {

struct Context;
struct Index;
class PackedRows;

// Several values in one local. For a group, each member has `width` values: the loop's variables.
struct List {
  const Value* values = nullptr;
  std::size_t size = 0;
  std::size_t width = 1;
  std::uint64_t serial = 0;  // tells it from an earlier list at the same address
  bool group = false;
};

// The indexes that threads share, over data that lasts as long as this does.
struct SharedIndexes {
  struct Entry {
    std::recursive_mutex mutex;
    std::optional<std::shared_ptr<const Index>> index;
  };

  Entry& entryFor(const std::string& identity) {
    const std::lock_guard lock(mutex);
    return byIdentity[identity];
  }

  HeldMemory* memory = nullptr;
  std::mutex mutex;  // for the map alone: making one index may start a pass whose threads need another
  std::map<std::string, Entry> byIdentity;
};

// The input's elements outside the records, or a lookup's.
struct HeldRoots {
  std::vector<const Node*> roots;         // by Document::number
  std::vector<const PackedRows*> packed;  // what their trees lack; none of them is empty
  mutable SharedIndexes indexes;
};

// Gives the results of what is streamed rather than evaluated in place.
class StreamedValues {
 public:
  virtual ~StreamedValues() = default;
  // An aggregate's value or a For's List; null if the term is not streamed.
  virtual const Value* resultOf(const Term& term) = 0;
};

// Takes the errors that a loop can go on after, because their record is rejected.
class Blame {
 public:
  virtual ~Blame() = default;
  // `items` are the record, or the members of the group, that was being mapped.
  virtual void reject(Error& error, const List& items, Context& context) = 0;
};

// Does not change while workers run, but for the entries of inputs that none of them is reading.
struct RunData {
  std::vector<Value> parameters;
  std::vector<const HeldRoots*> lookups;
  HeldRoots input;
  std::vector<SharedIndexes*> inputIndexes;  // by Document::number, for inputs that are let go one by one
  std::pmr::memory_resource* memory = std::pmr::new_delete_resource();
  unsigned threads = 1;
  StreamedValues* streamed = nullptr;
  const std::atomic<bool>* cancel = nullptr;
  const Tracer* tracer = nullptr;
  Value now;

  bool hasPackedRows() const;
};

Value currentInstant();
void throwIfCancelled(const std::atomic<bool>* cancel);

// What one thread remembers at one aggregate or join.
struct Site {
  std::string identity;  // of the inputs for which the rest holds
  Value value;
  std::string text;
  std::shared_ptr<const Index> index;
  bool indexed = false;
  std::unique_ptr<KeyTable> known;  // identities that outlast a batch, with their values
  std::vector<std::pair<Value, std::string>> knownValues;
};

struct Context : Evaluation {
  Context(const RunData& run, Arena& arena, std::size_t slotCount, std::size_t siteCount);

  // The root of the input that holds the node in `slot`, or all the roots.
  std::span<const Node* const> roots(Slot slot) const;
  // A batch has only a piece of a large element; its context is in the whole.
  const Node* whole(const Node* node) const;
  // Counts a turn of a loop, and now and then looks whether the run is cancelled.
  void tick() {
    if (++ticks % 4096 == 0) throwIfCancelled(run.cancel);
  }
  // Takes back what the arena has given since `mark`. If the node last read may be among that, `place` stands in for
  // it.
  void rewind(Arena::Mark mark, const Node* place) {
    if (lastRead != nullptr && lastRead->fetched) lastRead = place;
    arena->rewind(mark);
  }
  const List* makeList(const std::vector<Value>& values, std::size_t width, bool group);

  // Does `work` for an item. If it is a record that can be rejected here, a data error rejects it and the loop goes on.
  template <class Work>
  bool guarded(const Value& item, bool member, const Work& work) {
    return blame == nullptr ? work() : guardedAll({&item, 1}, member, work);
  }
  // The same for a group, whose own error rejects all its members.
  bool guardedAll(const List& items, bool member, Callback<bool()> work);

  const RunData& run;
  std::vector<Value> locals;
  std::vector<Site> sites;
  Buffer key;                      // scratch: whoever appends to it truncates it again
  const Node* streamed = nullptr;  // what the next Records term gives, instead of held elements
  const Node* record = nullptr;    // the record that is being mapped
  Blame* blame = nullptr;
  std::vector<std::pair<const Node*, const Node*>> wholes;
  std::uint64_t epoch = 0;  // changes whenever nodes that are not held may have moved
  std::uint64_t lists = 0;
  std::uint64_t blamed = 0;  // how many errors have gone to `blame`
  std::size_t depth = 0;
  std::uint32_t ticks = 0;
  std::uint32_t strayReads = 0;  // of nodes that may be on the disk
};

inline Context& contextOf(Evaluation& evaluation) { return static_cast<Context&>(evaluation); }

// Puts a variable back as it was, however the scope is left.
template <class T>
class Restore {
 public:
  Restore(T& variable, T value) : variable_(variable), old_(std::exchange(variable, value)) {}
  Restore(const Restore&) = delete;
  Restore& operator=(const Restore&) = delete;
  ~Restore() { variable_ = old_; }

 private:
  T& variable_;
  T old_;
};

// The end of Context::key, from where it ended before.
class KeyScratch {
 public:
  explicit KeyScratch(Context& context) : buffer(context.key), start_(context.key.size()) {}
  KeyScratch(const KeyScratch&) = delete;
  KeyScratch& operator=(const KeyScratch&) = delete;
  ~KeyScratch() { clear(); }
  std::string_view view() const { return buffer.view().substr(start_); }
  void clear() { buffer.truncate(start_); }

  Buffer& buffer;

 private:
  std::size_t start_;
};

// One call of a recursive function or body: the locals [first, end) get their old values back when it ends.
class CallFrame {
 public:
  CallFrame(Context& context, Slot first, Slot end);
  CallFrame(const CallFrame&) = delete;
  CallFrame& operator=(const CallFrame&) = delete;
  ~CallFrame();

 private:
  Context& context_;
  Slot first_;
  Slot count_;
  Value* saved_;
};

}  // namespace graft::core
