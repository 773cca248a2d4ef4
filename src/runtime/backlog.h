// Bytes that wait for their turn, in a Buffer that is emptied onto the disk whenever it grows large.
#pragma once

#include <utility>
#include <vector>

#include "io/spool.h"
#include "values/callback.h"

namespace graft::core {

class Backlog {
 public:
  // Takes the bytes if they are many.
  void relieve(Buffer& bytes) {
    constexpr std::size_t kMany = std::size_t{1} << 20;
    if (bytes.size() < kMany) return;
    spool_.write(bytes.view());
    sizes_.push_back(bytes.size());
    bytes.clear();
  }

  // Gives the pieces that were taken and then the rest, none of them empty, and forgets them.
  void drain(Buffer& rest, Callback<void(std::string_view)> receive) {
    Buffer piece;
    std::uint64_t offset = 0;
    for (const std::size_t size : std::exchange(sizes_, {})) {
      char* const bytes = piece.room(size);
      offset += spool_.readAt(offset, bytes, size);
      receive({bytes, size});
    }
    spool_.clear();
    if (!rest.empty()) receive(rest.view());
    rest.clear();
  }

 private:
  Spool spool_{0};
  std::vector<std::size_t> sizes_;
};

}  // namespace graft::core
