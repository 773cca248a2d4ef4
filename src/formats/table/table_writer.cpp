#include "formats/table/table_writer.h"

#include <algorithm>

#include "diagnostics/fail.h"
#include "formats/json/write_plans.h"
#include "structures/element_values.h"
#include "values/ascii.h"

namespace graft::core {
namespace {

// The row's own cells arrive in column order and go straight out. Its parents' cells are held, and laid out once as
// the text before and after those.
class TableWriter final : public Writer {
 public:
  TableWriter(const ColumnSlot& root, const RowSpelling& spelling) : root_(root), spelling_(spelling) {}

  void leaf(const Element& element, const Value& value, const Name* name) override {
    const ColumnSlot& slot = slotOf(element);
    const bool isNextCell = slot.inRow && name == nullptr && slot.column == column_ + 1;
    if (!isNextCell || !out.hasRoom(1)) return anyLeaf(element, value, name);
    column_ = slot.column;
    out.append(spelling_.separator);
    spelling_.appendCell(out, value, *element.content);
  }

  void open(const Element& element, const Name* name) override {
    const ColumnSlot& slot = slotOf(element);
    if (frames_.empty()) out.append(spelling_.header);
    framesWithRows_ = std::min<std::uint32_t>(framesWithRows_, frames_.size());
    frames_.push_back({&slot, held_.size()});
    if (slot.row) beginRow(*slot.table);
    if (name != nullptr) put(slot, slot.nameColumn, Value::ofText(name->local), *anyElement().content);
  }

  void text(const Element& element, const Value& value) override {
    const ColumnSlot& slot = *frames_.back().slot;
    put(slot, slot.column, value, *element.content);
  }

  void close(const Element& /*element*/) override {
    const Frame frame = frames_.back();
    const ColumnSlot& slot = *frame.slot;
    if (slot.row) {
      endRow(*slot.table);
    } else if (slot.loop && framesWithRows_ < frames_.size()) {
      beginRow(*slot.table);
      endRow(*slot.table);
    }
    if (slot.loop || (slot.table != nullptr && &slot == &slot.table->top())) release(frame.heldBefore);
    frames_.pop_back();
  }

  void copy(const Element& element, const Node& node) override {
    const bool nested = node.kind == NodeKind::Array || (node.ordered && !onlyText(node));
    if (node.partial() || (nested && frames_.empty())) {
      failData("`" + element.name + "` is of type any, so it has no columns",
               "give it a structure, such as `graft import` makes, or write XML or JSON");
    }
    scratch_.reset();
    const Value value = nested ? Value::ofText(asJson(node)) : readValue(node, scratch_);
    leaf(element, value.missing() ? Value::null() : value,
         element.wildcard && node.detail ? &node.detail->name : nullptr);
  }

  Mark mark() const override {
    return {out.size(), static_cast<std::uint32_t>(frames_.size()), column_ << 1 | (filled_ ? 1 : 0),
            std::uint64_t{held_.size()} << 32 | framesWithRows_};
  }

  void rollback(const Mark& mark) override {
    out.truncate(mark.size);
    frames_.resize(mark.depth);
    column_ = mark.state >> 1;
    filled_ = (mark.state & 1) != 0;
    release(mark.extra >> 32);
    framesWithRows_ = static_cast<std::uint32_t>(mark.extra);
  }

  std::unique_ptr<Writer> fragment(const std::vector<const Element*>& path) const override {
    auto writer = std::make_unique<TableWriter>(root_, spelling_);
    bool hasParentCells = false;
    for (std::size_t i = 0; i + 1 < path.size(); ++i) {
      const ColumnSlot& slot = writer->slotOf(*path[i]);
      writer->frames_.push_back({&slot, 0});
      hasParentCells = hasParentCells || slot.loop || (slot.table != nullptr && slot.table->hasOutsideColumns);
    }
    if (hasParentCells) {
      writer->held_ = held_;
      writer->heldText_.append(heldText_.view());
    }
    return writer;
  }

  void splice(std::string_view bytes) override {
    out.append(bytes);
    framesWithRows_ = frames_.size();
  }

 private:
  struct Frame {
    const ColumnSlot* slot = nullptr;
    std::size_t heldBefore = 0;
  };
  struct HeldCell {
    std::uint32_t column = 0;
    std::size_t begin = 0;
    std::size_t end = 0;
  };

  [[gnu::noinline]] void anyLeaf(const Element& element, const Value& value, const Name* name) {
    const ColumnSlot& slot = slotOf(element);
    if (slot.inRow && name == nullptr) return put(slot, slot.column, value, *element.content);
    open(element, name);
    text(element, value);
    close(element);
  }

  static bool onlyText(const Node& node) {
    for (const Node* child = node.detail->first; child != nullptr; child = child->detail->following) {
      if (child->kind != NodeKind::TextRun && child->kind != NodeKind::Declaration) return false;
    }
    return true;
  }

  // The one way to keep a subtree of unknown shape in a cell.
  std::string_view asJson(const Node& node) {
    static const Element root{.content = anyElement().content};
    static const std::unique_ptr<WritePlan> plan = json::documentWritePlan(root, false, false, {});
    const std::unique_ptr<Writer> writer = plan->writer();
    writer->copy(root, node);
    return scratch_.copy(ascii::trimmed(writer->out.view()));
  }

  const ColumnSlot& slotOf(const Element& element) const {
    return frames_.empty() ? root_ : *frames_.back().slot->children[element.index];
  }

  void put(const ColumnSlot& slot, std::uint32_t column, const Value& value, const Content& content) {
    if (slot.row || slot.inRow) {
      writeCell(column, value, content);
    } else if (column != kNoColumn) {
      const std::size_t begin = heldText_.size();
      spelling_.appendCell(heldText_, value, content);
      held_.push_back({column, begin, heldText_.size()});
      laidOut_ = nullptr;
    }
  }

  void writeCell(std::uint32_t column, const Value& value, const Content& content) {
    if (column == kNoColumn) return;
    moveTo(column);
    const std::size_t before = out.size();
    spelling_.appendCell(out, value, content);
    filled_ = out.size() != before;
  }

  void moveTo(std::uint32_t column) {
    if (column <= column_) return;
    const std::uint32_t count = column - std::exchange(column_, column);
    char* const to = out.room(count);
    *to = spelling_.separator;
    if (count > 1) std::memset(to, spelling_.separator, count);
    out.commit(to + count);
  }

  void release(std::size_t count) {
    if (count >= held_.size()) return;
    heldText_.truncate(held_[count].begin);
    held_.resize(count);
    laidOut_ = nullptr;
  }

  void beginRow(const TableColumns& table) {
    if (laidOut_ != &table) layOut(table);
    out.append(before_.view());
    column_ = table.rowBegin;
    filled_ = false;
  }

  void endRow(const TableColumns& table) {
    if (table.rowEnd > table.rowBegin) moveTo(table.rowEnd - 1);
    if (table.names.size() == 1 && !filled_ && heldText_.empty()) out.append(spelling_.loneEmptyCell);
    out.append(after_.view());
    framesWithRows_ = frames_.size();
  }

  void layOut(const TableColumns& table) {
    byColumn_.assign(table.names.size(), {});
    for (const HeldCell& cell : held_) byColumn_[cell.column] = {heldText_.data() + cell.begin, cell.end - cell.begin};
    before_.clear();
    after_.clear();
    before_.append(table.rowStart);
    const bool rowHasCells = table.rowEnd > table.rowBegin;
    for (std::uint32_t column = 0; column < table.rowBegin; ++column) {
      before_.append(byColumn_[column]);
      if (rowHasCells || column + 1 < table.rowBegin) before_.append(spelling_.separator);
    }
    for (std::uint32_t column = table.rowEnd; column < byColumn_.size(); ++column) {
      if (column > 0) after_.append(spelling_.separator);
      after_.append(byColumn_[column]);
    }
    after_.append(spelling_.rowEnd);
    laidOut_ = &table;
  }

  const ColumnSlot& root_;
  const RowSpelling& spelling_;
  std::vector<Frame> frames_;
  std::uint32_t framesWithRows_ = 0;  // this many of the open elements, from the root, have given a row
  std::uint32_t column_ = 0;          // where the row's text has come to
  bool filled_ = false;               // the row's first cell is not empty, which matters only if it has no other
  std::vector<HeldCell> held_;
  Buffer heldText_;
  const TableColumns* laidOut_ = nullptr;  // the table that before_ and after_ are up to date for
  Buffer before_;
  Buffer after_;
  std::vector<std::string_view> byColumn_;
  Arena scratch_;
};

}  // namespace

std::unique_ptr<Writer> makeTableWriter(const ColumnSlot& root, const RowSpelling& spelling) {
  return std::make_unique<TableWriter>(root, spelling);
}

}  // namespace graft::core
