// One thread's share of a pass: it takes a batch's records, or rows that were held, through the feeds.
// lane.cpp has the turns, and lane_batches.cpp finds the records.
#pragma once

#include <deque>
#include <exception>

#include "runtime/attempt.h"
#include "runtime/backlog.h"

namespace graft::core {

class Lane final : private Blame {
 public:
  // What one feed has made of the work in hand.
  struct Output {
    FeedState* state = nullptr;
    const LoopCode* loop = nullptr;
    std::unique_ptr<Writer> writer;
    std::optional<Emitter> emitter;
    std::uint64_t count = 0;
    std::vector<Value> values;
    Buffer held;
    std::optional<Error> error;
    // A join can make a batch's output any number of times its size.
    Backlog writtenEarlier;
    Backlog heldEarlier;

    // Only where no mark in the output is still to be gone back to.
    void relieve() {
      if (writer) writtenEarlier.relieve(writer->out);
      heldEarlier.relieve(held);
    }
    void passOnTurns() {
      heldEarlier.drain(held, [this](std::string_view turns) { state->holder->addTurns(turns); });
    }
  };

  Lane(Attempt& attempt, const std::vector<FeedState*>& feeds);

  // Parses the batch, and takes out the records that are known or found to be invalid.
  void parse();
  void mapBatch();
  // Calls `passOn`, which must deliver the output, now and then and at the end.
  void mapUnmatched(Output& output, Callback<void()> passOn);
  // Maps `rows`, or finds their keys if the holder regroups.
  void mapRows(Output& output);
  // Passes on what has been made. One lane at a time, in order.
  void deliver(Output& output);

  std::deque<Output> outputs;
  std::size_t input = 0;
  std::shared_ptr<const Reader> reader;
  Reader::Lease work;
  OpenElements open;
  Rows rows;
  std::uint64_t records = 0;
  std::vector<Rejection> rejections;
  std::exception_ptr failure;

 private:
  struct OutputMark {
    Writer::Mark written;
    std::uint64_t count = 0;
    std::size_t values = 0;
    std::size_t held = 0;
  };

  void reject(Error& error, const List& items, Context& context) override;
  void startWork();
  bool takeTurn(Output& output, const Node* record);
  void produce(Output& output);
  void mapRecord(Output& output, const Node& record);
  void mapRow(Output& output, const char* row, std::int64_t index);
  void describe(Error& error, Output& output);
  bool keepsErrors(const Output& output) const;
  void keepError(Output& output, Callback<void()> work);

  void violation(const Node& node, Diagnostic diagnostic);
  void rejectNow(const Node& record, Diagnostic diagnostic);
  void visit(const RecordTree& tree, Node& node);
  void takeBackWritten();
  void visitUnit(const RecordTree& tree, Node& node);
  void visitRecord(const RecordTree& tree, Node& node);
  void visitChildren(const RecordTree& tree, Node& node);
  Node* mirrored(const Output& output) const;

  Attempt& attempt_;
  Arena arena_;
  Context context_;
  std::vector<Output*> byFeed_;
  std::vector<const Node*> scratch_;
  Buffer packed_;
  std::vector<OutputMark> marks_;
  std::vector<Value> stateMarks_;
  Output* mapping_ = nullptr;  // the one that has a record in hand
  bool inUnit_ = false;
  bool faulted_ = false;
  bool blamedHeld_ = false;
  bool needsSweep_ = false;
};

// Rejects the record whose value the error is about, else all the items. None of them need be in a batch any more.
void blameLate(Error& error, const List& items, const Context& context, const Plan& plan,
               std::vector<Rejection>& found);

}  // namespace graft::core
