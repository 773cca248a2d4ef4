// How a format reads: a Cutter splits the input into batches, in order, and a BatchParser binds each on any thread.
// Malformed input throws a data Error with its place; a fault that spoils only one record makes a Broken node.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "io/streams.h"
#include "structures/node.h"
#include "structures/projection.h"

namespace graft::core {

// A piece of a document that can be parsed alone. Batches are reused, so a Cutter sets every field.
struct Batch {
  Buffer text;  // UTF-8, as in the source; parsing leaves it unchanged
  // Text such that opening + (the text of this and any following batches) + the last one's closing is a whole document:
  // the open tags or brackets, or a table's header. The comma between two batches of JSON is in neither's text.
  std::string opening;
  std::string closing;
  std::uint32_t line = 1;  // of the text's first byte
  std::uint32_t column = 1;
  // Where the text stands in the Input's bytes; nothing if it was decoded, expanded or unpacked on the way.
  std::optional<std::uint64_t> offset;
  bool first = true;
  bool last = true;
  bool opensElement = false;            // an element other than the root begins in this batch and goes on in the next
  std::shared_ptr<const void> context;  // the format's own, such as which column is which
};

// Cuts are exact: a batch never ends inside an element that is read and is not divisible. Among the cuts allowed it
// prefers shallow ones: it leaves a newly begun element unfinished only when the batch has grown to four times its
// size.
class Cutter {
 public:
  virtual ~Cutter() = default;
  // False after the last batch. Every document gives at least one.
  virtual bool next(Batch& batch) = 0;
};

// An element or attribute that the structure lacks, directly inside one that is read.
struct Stranger {
  const Projection* under = nullptr;
  const Node* parent = nullptr;
  std::string name;  // "local", "@local", or "{uri}local" if it is in a namespace
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

struct ParsedBatch {
  // The whole tree from the root, of which each node that is cut by the batch's ends is `resumed` or `unfinished`.
  // A resumed node has no attributes and no place of its own (line 0).
  Node* root = nullptr;
  std::vector<std::uint8_t> seen;  // by Projection::number: 1 if it occurred (for a column: if it is in the header)
  std::vector<Stranger> strangers;
  std::vector<Diagnostic> warnings;
};

// Keeps its scratch memory between batches, of any documents. One thread at a time.
class BatchParser {
 public:
  virtual ~BatchParser() = default;
  // Resets and fills `parsed`. The nodes are valid until the next call, and while the batch and the arena are
  // unchanged.
  virtual void parse(const Batch& batch, Document& document, Arena& arena, ParsedBatch& parsed) = 0;
};

// A format's options and a projection, prepared once and shared by threads. The projections outlive it.
class ReadPlan {
 public:
  virtual ~ReadPlan() = default;
  // Batches are about `batchBytes` long, which may be as little as 1.
  virtual std::unique_ptr<Cutter> open(Input& input, Document& document, std::size_t batchBytes) const = 0;
  virtual std::unique_ptr<BatchParser> parser() const = 0;
};

}  // namespace graft::core
