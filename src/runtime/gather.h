// Reads into memory what a map needs of a lookup, or of the main input outside its records.
#pragma once

#include "runtime/batch_stream.h"
#include "runtime/held_memory.h"
#include "runtime/observations.h"
#include "runtime/packed_rows.h"
#include "runtime/rejections.h"

namespace graft::core {

struct Gathering {
  const Reading& reading;
  const RunSettings& settings;
  std::pmr::memory_resource* memory;
  Warnings& warnings;
  std::uint64_t previewBytes = 0;
  bool mayStopEarly = false;  // something else reads the input to its end
  Rejections* rejections = nullptr;

  std::uint64_t records = 0;
  bool cutShort = false;
  std::uint64_t bytes = 0;
  std::deque<PackedRows> packed;  // for Reading::onlySearched, once so many bytes have been read that it pays

  std::unique_ptr<HeldTree> read(const FormattedInput& input, Document& document);
  std::vector<const PackedRows*> packedRows() const;
};

class HeldLookup {
 public:
  HeldLookup(const Reading& reading, const std::vector<FormattedInput>& inputs, const RunSettings& settings);

  HeldMemory memory;
  std::deque<Document> documents;
  std::vector<std::unique_ptr<HeldTree>> trees;
  std::deque<PackedRows> packed;
  HeldRoots roots;
  std::vector<Diagnostic> warnings;
};

// The number of threads to run on.
unsigned threadsOf(const RunSettings& settings);

}  // namespace graft::core
