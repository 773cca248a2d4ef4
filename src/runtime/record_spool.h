// Byte strings in a Spool, to be read again in the pieces in which they were written, or one by one at their offsets.
#pragma once

#include <cstdint>
#include <vector>

#include "io/spool.h"
#include "runtime/varint.h"
#include "values/callback.h"

namespace graft::core {

// One thread writes; many may read while none does.
class RecordSpool {
 public:
  struct Record {
    std::uint64_t offset;
    std::string_view bytes;
  };

  explicit RecordSpool(std::size_t memoryBytes) : spool_(memoryBytes) {}

  // `records` are made by appendBytes.
  void addPiece(std::string_view records) {
    spool_.write(records);
    pieceEnds_.push_back(spool_.size());
  }
  std::uint64_t size() const { return spool_.size(); }
  std::size_t pieceCount() const { return pieceEnds_.size(); }
  void read(std::uint64_t offset, char* into, std::size_t size) const { spool_.readAt(offset, into, size); }

  // The records' bytes are in `scratch`. False if `visit` stopped it.
  bool eachInPiece(std::size_t piece, Buffer& scratch, Callback<bool(const Record&)> visit) const {
    const std::uint64_t offset = piece == 0 ? 0 : pieceEnds_[piece - 1];
    const std::size_t size = pieceEnds_[piece] - offset;
    char* const begin = scratch.room(size);
    read(offset, begin, size);
    for (const char* at = begin; at != begin + size;) {
      const std::string_view bytes = takeBytes(at);
      if (!visit({offset + (bytes.data() - begin), bytes})) return false;
    }
    return true;
  }

 private:
  Spool spool_;
  std::vector<std::uint64_t> pieceEnds_;
};

}  // namespace graft::core
