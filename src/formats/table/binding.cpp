#include "formats/table/binding.h"

#include <algorithm>
#include <charconv>
#include <map>

#include "diagnostics/cell_names.h"
#include "diagnostics/fail.h"
#include "diagnostics/limits.h"
#include "formats/table/columns.h"

namespace graft::core {
namespace {

using ElementPath = std::vector<const Element*>;

class Binder {
 public:
  Binder(TableBinding& binding, ColumnFinder& finder)
      : binding_(binding), shape_(*binding.shape), names_(binding.head.names), finder_(finder) {}

  void bind() {
    if (shape_.row.element != nullptr) surveyRow();
    for (std::uint32_t column = 0; column < names_.size(); ++column) claim(column);
    for (std::uint32_t column = 0; column < names_.size(); ++column) add(column);

    ElementPath path = {shape_.row.element};
    if (shape_.row.element != nullptr) requireColumns(shape_.row, path, {});
    path = {nullptr};
    if (shape_.top < shape_.containers.size()) requireColumns(shape_.containers[shape_.top], path, {});
    if (!missing_.empty()) failMissing();
  }

 private:
  // Finds the row's `*`, and the nameless columns that it knows beyond the header's last cell.
  void surveyRow() {
    for (const Element* child : shape_.row.element->content->children) {
      if (child->wildcard && !child->attribute) binding_.wildcard = shape_.row.child(*child);
      if (binding_.head.part == 0 || !child->name.starts_with("column")) continue;
      std::size_t number = 0;
      std::from_chars(child->name.data() + 6, child->name.data() + child->name.size(), number);
      if (number == 0 || number > limits::kColumns || child->name != positionalName(number - 1)) continue;
      if (std::ranges::any_of(names_, [&](const ColumnName& name) { return name.unique == child->name; })) {
        continue;
      }
      while (names_.size() < number) names_.push_back({.unique = positionalName(names_.size())});
    }
    if (binding_.wildcard.projection != nullptr) binding_.seen.push_back(binding_.wildcard.projection->number);
  }

  ElementPath keyOf(const ColumnTarget& target) const {
    ElementPath key = {target.outside ? nullptr : shape_.row.element};
    for (const TableStep& step : target.path) key.push_back(step.element);
    return key;
  }

  // Of two columns for one element, the one whose name is nearer has it.
  void claim(std::uint32_t column) {
    const ColumnName& name = names_[column];
    std::optional<ColumnTarget> target = finder_.find(name.unique);
    if (!target && !name.written.empty() && name.written != name.unique) target = finder_.find(name.written);
    if (target) {
      const auto claimed = owners_.try_emplace(keyOf(*target), column);
      if (!claimed.second && target->distance < targets_[claimed.first->second]->distance) {
        claimed.first->second = column;
      }
    }
    targets_.push_back(std::move(target));
  }

  void add(std::uint32_t column) {
    const std::optional<ColumnTarget>& target = targets_[column];
    const std::uint32_t owner = target ? owners_[keyOf(*target)] : 0;
    if (!target || target->distance > targets_[owner]->distance) {
      binding_.others.push_back(column);
      return;
    }
    const std::vector<TableStep>& path = target->path;
    const TableStep last = !path.empty() ? path.back() : target->outside ? shape_.containers[shape_.top] : shape_.row;
    if (last.projection == nullptr) return;
    if (owner != column && (path.empty() || !last.element->repeats())) failRepeated(owner, column);
    for (const TableStep& step : path) binding_.seen.push_back(step.projection->number);
    if (target->outside) {
      addOutside(column, path);
    } else if (path.size() == 1 && !last.element->repeats() && last.element->content->children.empty()) {
      binding_.leaves.push_back({column, last.element->index, last.element});
    } else {
      binding_.nested.push_back({column, path});
    }
  }

  void addOutside(std::uint32_t column, const std::vector<TableStep>& path) {
    const SampleRow* row = binding_.head.firstRow;
    const Cell first = row != nullptr && column < row->cells.size() ? row->cells[column] : Cell{};
    binding_.outside.push_back({{column, path}, std::string(first.text()), first});
  }

  // `path` is a key of owners_, and `name` the column that it would be.
  void requireColumns(TableStep step, ElementPath& path, const std::string& name) {
    if (step.projection == nullptr || path.size() > limits::kNesting || missing_.size() >= kMissingToName) return;
    const Type type = step.element->content->type;
    if (type != Type::None && !(path.size() == 1 && type == Type::Any) && !owners_.contains(path)) {
      missing_.push_back(name.empty() ? step.element->name : name);
    }
    for (const Element* child : step.element->content->children) {
      if (child->min == 0 || child->wildcard || (path.front() == nullptr && child->repeats())) continue;
      path.push_back(child);
      requireColumns(step.child(*child), path, name.empty() ? child->name : name + '.' + child->name);
      path.pop_back();
    }
  }

  [[noreturn]] void failMissing() const {
    std::string list;
    for (const std::string& name : missing_) list += (list.empty() ? "`" : ", `") + name + '`';
    const Place place = binding_.head.place(binding_.head.line, 1);
    if (names_.empty()) failDataAt(place, "the table is empty: it has no header with " + list);
    std::vector<std::string> spare;
    for (const std::uint32_t column : binding_.others) spare.push_back(names_[column].unique);
    std::string header;
    for (const ColumnName& name : names_) header += (header.empty() ? "" : ", ") + name.written;
    std::string hint = "the header has " + quotedText(header) + "; ";
    const std::string near = suggestName(missing_.front(), spare);
    if (!near.empty()) {
      hint += near;
    } else if (owners_.empty()) {
      hint += "if the table has no header, say `header = false` in the format's options";
    } else {
      hint += "if a column may be missing, give it 0..1 in the structure";
    }
    failDataAt(place, (missing_.size() == 1 ? "there is no column " : "there are no columns ") + list, hint);
  }

  [[noreturn]] void failRepeated(std::uint32_t first, std::uint32_t second) const {
    failDataAt(binding_.head.place(binding_.head.line, names_[second].column),
               "columns " + std::to_string(first + 1) + " and " + std::to_string(second + 1) + " are both called `" +
                   names_[second].written + "`",
               "rename one, or add `" + names_[second].unique + "` to the structure for the second");
  }

  static constexpr std::size_t kMissingToName = 20;

  TableBinding& binding_;
  const TableShape& shape_;
  std::vector<ColumnName>& names_;
  ColumnFinder& finder_;
  std::vector<std::optional<ColumnTarget>> targets_;
  std::map<ElementPath, std::uint32_t> owners_;
  std::vector<std::string> missing_;
};

}  // namespace

Place TableHead::place(std::uint32_t atLine, std::uint32_t column) const {
  Place result{.file = file, .line = atLine, .column = column};
  if (part != 0) result.cell = cellName(sheet, atLine, column);
  return result;
}

TableBinding bindColumns(const TableShape& shape, TableHead head, ColumnFinder& finder) {
  TableBinding binding{.shape = &shape, .head = std::move(head)};
  if (binding.head.names.size() > limits::kColumns) {
    failDataAt(binding.head.place(binding.head.line, 1),
               "the table has more than " + std::to_string(limits::kColumns) + " columns");
  }
  if (binding.head.firstRow != nullptr) binding.firstRowLine = binding.head.firstRow->line;
  Binder(binding, finder).bind();
  binding.head.firstRow = nullptr;
  return binding;
}

std::vector<ColumnName> namesByPosition(const TableShape& shape, std::size_t width) {
  std::vector<ColumnName> names;
  bool takesOthers = shape.open();
  if (!takesOthers) {
    const TableColumns columns(
        *(shape.top < shape.containers.size() ? shape.containers[shape.top] : shape.row).element);
    std::size_t count = columns.names.size();
    for (const ColumnSlot& slot : columns.slots) count = std::min<std::size_t>(count, slot.nameColumn);
    takesOthers = count < columns.names.size();
    for (std::size_t i = 0; i < count; ++i) names.push_back({columns.names[i], columns.names[i]});
  }
  while (takesOthers && names.size() < width) {
    names.push_back({positionalName(names.size()), positionalName(names.size())});
  }
  return names;
}

}  // namespace graft::core
