// The batches of one input. Where a large element is cut, and the records inside read it through `..`, it looks ahead
// until it has all that they read; the batches that it passes wait in a spool.
#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "io/spool.h"
#include "runtime/held_tree.h"
#include "runtime/reading.h"

namespace graft::core {

// The elements that are open at a batch's start and end, from the root down, with all that their records read of them.
struct OpenElements {
  std::vector<std::shared_ptr<HeldTree>> before;
  std::vector<std::shared_ptr<HeldTree>> after;

  // Each partial node of the batch with its whole.
  void pairUp(const Node& root, const RecordTree& records,
              std::vector<std::pair<const Node*, const Node*>>& pairs) const;
};

struct StreamLimits {
  std::size_t batchBytes = 0;
  std::uint64_t previewBytes = 0;  // 0: read to the end
};

class BatchStream {
 public:
  // `records` is null if nothing reads an element around its record.
  BatchStream(Input& input, Document& document, std::shared_ptr<const Reader> reader, StreamLimits limits,
              const RecordTree* records = nullptr, std::pmr::memory_resource* memory = nullptr);

  bool next(Batch& batch, OpenElements* open = nullptr);
  // The same into a workspace, which is leased if there is none yet.
  bool next(Reader::Lease& work);
  bool cutShort() const { return cutShort_; }

 private:
  struct Parked {
    Batch batch;  // without its text
    std::uint64_t offset = 0;
    std::size_t size = 0;
  };

  bool cut(Batch& batch);
  void load(const Parked& parked, Batch& batch) const;
  bool peek(std::size_t ahead, Batch& batch);
  void gatherContext(const Batch& batch);

  Document& document_;
  std::shared_ptr<const Reader> reader_;
  std::unique_ptr<Cutter> cutter_;
  std::uint64_t previewBytes_;
  std::uint64_t bytes_ = 0;
  bool cutShort_ = false;
  const RecordTree* records_;
  std::pmr::memory_resource* memory_;
  Reader::Lease scout_;
  std::vector<std::shared_ptr<HeldTree>> open_;
  std::deque<Parked> parked_;
  Spool spool_;
};

}  // namespace graft::core
