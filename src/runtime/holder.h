// Sets a streamed loop's turns aside, packed, and gives them back grouped or sorted.
#pragma once

#include <memory_resource>
#include <string>

#include "runtime/loops.h"
#include "runtime/sorter.h"

namespace graft::core {

// Rows one after the other. A row is a header and then its packed turns: one, or the members of a group.
struct Rows {
  struct Header {
    std::uint64_t members = 0;
    std::uint64_t bytes = 0;
  };

  explicit Rows(std::pmr::memory_resource* memory) : bytes(memory) {}

  std::pmr::string bytes;
  std::int64_t before = 0;  // how many rows came earlier
  std::int64_t count = 0;   // how many of them are within the limit
};

class Holder {
 public:
  Holder(const Loop& loop, std::int64_t limit, std::size_t budget, std::pmr::memory_resource* memory);

  // Turns in input order, each as its key and its packed form, by appendBytes.
  void addTurns(std::string_view turns);
  // Whether rows are ready as soon as their turns are added.
  bool streams() const { return loop_.adjacent && loop_.sortBy.empty() && loop_.distinctBy.empty(); }
  // Whether the groups must get further keys, and come back through addRows, before they are in their order.
  bool regroups() const {
    return !loop_.groupBy.empty() && !(loop_.sortBy.empty() && loop_.distinctBy.empty()) && !keyed_;
  }
  // No more turns come; or, after addRows, no more rows.
  void close();
  // Whole rows, each as its `distinct` key, its sort key and its bytes.
  void addRows(std::string_view rows);
  // About `bytes` of the next rows. False if there are none.
  bool take(Rows& rows, std::size_t bytes);

 private:
  void addToGroup(std::string_view key, std::string_view turn);
  void addNumbered(std::uint64_t group, std::string_view turn);
  void numberLateGroups();
  void addMember(std::string_view turn, bool startsRow);

  const Loop& loop_;
  std::int64_t limit_;
  std::size_t budget_;
  std::optional<KeyTable> groups_;
  KeySet distinctRows_;
  std::unique_ptr<Sorter> sorter_;
  std::unique_ptr<Sorter> lateTurns_;  // those of the groups that `groups_` had no room for, by key
  std::uint64_t turns_ = 0;
  Buffer scratch_;
  std::unique_ptr<Sorter> rowSorter_;
  bool closed_ = false;
  bool keyed_ = false;
  std::string lastKey_;
  std::uint64_t runs_ = 0;

  std::pmr::string pending_;  // rows, of which the last may grow
  std::size_t lastRow_ = 0;
  std::int64_t pendingRows_ = 0;
  std::int64_t taken_ = 0;
};

}  // namespace graft::core
