// A loop over data in memory that groups or sorts its turns.
#include "runtime/loops.h"
#include "runtime/sorter.h"
#include "runtime/varint.h"

namespace graft::core {

bool LoopCode::runHeld(Context& context, LoopState& state, Turn turn) const {
  struct Row {
    std::size_t first = 0;  // among the members
    std::size_t count = 0;
  };
  const std::size_t width = loop.variables.size();
  std::pmr::memory_resource* memory = context.run.memory;
  std::pmr::vector<Value> admitted(memory);
  std::pmr::vector<std::uint32_t> rowOf(memory);
  std::pmr::vector<Row> rows(memory);
  KeyTable groups(memory);
  std::string lastKey;
  const auto collect = [&] {
    auto row = static_cast<std::uint32_t>(rows.size());
    if (groupBy_.empty() && !isNew(context, state)) return true;
    if (!groupBy_.empty()) {
      const KeyScratch key(context);
      appendGroupKey(context, key.buffer);
      if (!loop.adjacent) row = groups.add(key.view());
      if (loop.adjacent && row > 0 && lastKey == key.view()) --row;
      if (loop.adjacent) lastKey = key.view();
    }
    if (row == rows.size()) rows.emplace_back();
    ++rows[row].count;
    rowOf.push_back(row);
    for (const Slot slot : loop.variables) admitted.push_back(context.locals[slot]);
    return true;
  };
  admitAll(context, state, collect);
  admitUnmatched(context, state, collect);

  // In the arena, since a `$group` may be collected and used after the loop.
  auto* members = reinterpret_cast<Value*>(context.arena->allocate(admitted.size() * sizeof(Value)));
  for (std::size_t i = 1; i < rows.size(); ++i) rows[i].first = rows[i - 1].first + rows[i - 1].count;
  for (Row& row : rows) row.count = 0;
  for (std::size_t i = 0; i < rowOf.size(); ++i) {
    Row& row = rows[rowOf[i]];
    std::uninitialized_copy_n(&admitted[i * width], width, members + (row.first + row.count++) * width);
  }
  const auto forRow = [&](const Row& row, const auto& work) {
    const Value* variables = members + row.first * width;
    enter(context, variables, row.count);
    return context.guardedAll({variables, row.count, width}, !loop.restored.empty(), work);
  };

  std::pmr::vector<SortEntry> order(memory);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    forRow(rows[i], [&] {
      if (!groupBy_.empty() && !isNew(context, state)) return true;
      const KeyScratch key(context);
      appendSortKey(context, key.buffer);
      char* record = context.arena->allocate(key.view().size() + 2 * kLongestVarint);
      putVarint(putBytes(record, key.view()), i);
      order.push_back({0, record});
      return true;
    });
  }
  if (!loop.sortBy.empty()) sortEntries(order.data(), order.data() + order.size());
  for (const SortEntry& entry : order) {
    const char* at = entry.record;
    takeBytes(at);
    if (!count(context, state)) break;
    context.tick();
    if (!forRow(rows[takeVarint(at)], turn)) return false;
  }
  return true;
}

}  // namespace graft::core
