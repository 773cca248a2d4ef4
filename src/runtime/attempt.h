// What the parts of one attempt at a run share. A run takes another attempt when a reject came too late.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "runtime/emitter.h"
#include "runtime/gather.h"
#include "runtime/holder.h"
#include "runtime/turn_codec.h"

namespace graft::core {

// One feed's progress and result.
struct FeedState {
  explicit FeedState(const Feed& feed, std::pmr::memory_resource* memory) : feed(feed), values(memory), arena(memory) {}

  const Feed& feed;
  bool done = false;
  LoopState loop;
  std::optional<Holder> holder;
  std::optional<TurnCodec> codec;

  const Writer* origin = nullptr;  // the document's writer, which makes the fragment writers
  Sink* sink = nullptr;            // the output if it is waiting for this feed, else the spool
  Spool spool;
  std::uint64_t count = 0;
  std::atomic<std::uint64_t> mirroredRecords = 0;

  std::unique_ptr<Accumulator> accumulator;
  std::pmr::vector<Value> values;
  Arena arena;
  List list;
  Value result;
  std::atomic<bool> satisfied = false;  // further values would change nothing
  std::optional<Error> error;           // raised if and when the result is used
};

// The main inputs, and what is held of them outside their records.
class MainInputs {
 public:
  MainInputs(const Program& program, const Plan& plan, const RunRequest& request, RunData& data, Warnings& warnings,
             Rejections* rejections);

  // Gathers what is needed before any record is mapped.
  void gatherFirst();
  // The batches of an input's records. If `last`, it will not be read again.
  std::unique_ptr<BatchStream> open(std::size_t number, bool last);
  // All the input's batches have been mapped.
  void close(std::size_t number);

  std::vector<Document*> documents;  // of the records
  std::optional<Gathering> gathering;

 private:
  struct Outside {
    std::unique_ptr<HeldTree> tree;
    SharedIndexes indexes;
  };

  void gather(std::size_t number);

  const Plan& plan_;
  const RunRequest& request_;
  RunData& data_;
  std::deque<Document> wholeDocuments_;
  std::optional<Document> partDocument_;
  std::shared_ptr<Input> partInput_;
  std::vector<std::unique_ptr<Outside>> outside_;
  Arena bareRoots_;
  bool oneByOne_;
};

struct Attempt {
  const Code& code;
  const Plan& plan;
  const RunRequest& request;
  RunData& data;
  MainInputs& inputs;
  Warnings& warnings;
  Rejections* rejections;  // null if a data error ends the run
  std::deque<FeedState> feeds;
  std::uint64_t read = 0;
  bool cutShort = false;
  bool passed = false;
};

// Reads the inputs once for these feeds, and finishes them. If `last`, no other pass follows.
void runPass(Attempt& attempt, const std::vector<FeedState*>& feeds, bool last);

}  // namespace graft::core
