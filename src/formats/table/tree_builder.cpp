#include "formats/table/tree_builder.h"

#include "diagnostics/cell_names.h"
#include "diagnostics/fail.h"

namespace graft::core {

TreeBuilder::TreeBuilder(const Projections& projections, const Batch& batch, Document& document, Arena& arena,
                         ParsedBatch& parsed)
    : projections_(projections), batch_(batch), arena_(arena), parsed_(parsed) {
  parsed.seen.assign(projections.all.size(), 0);
  parsed.seen[0] = 1;
  parsed.strangers.clear();
  parsed.warnings.clear();
  parsed.root = makeContainer(*projections.root().element, &document.node, batch.first, batch.last);
}

Node* TreeBuilder::makeContainer(const Element& element, Node* parent, bool begins, bool ends) {
  Node* node = makeNode(arena_, element, parent);
  node->resumed = !begins;
  node->unfinished = !ends;
  node->line = node->column = begins ? 1 : 0;
  if (element.content->list) node->kind = NodeKind::Array;
  if (element.content->type == Type::Any) {
    node->ordered = true;
    node->detail = arena_.make<NodeDetail>();
  }
  return node;
}

void TreeBuilder::beginTable(const TableBinding& binding, bool begins, bool ends) {
  const TableShape& shape = *binding.shape;
  const bool sameShape = binding_ != nullptr && binding_->shape == &shape;
  binding_ = &binding;
  reported_.clear();
  for (const std::uint32_t number : binding.seen) parsed_.seen[number] = 1;
  if (shape.top == 0) {
    // Several sheets may make one table.
    begins = batch_.first && !sameShape;
    ends = batch_.last;
  }
  Node* node = parsed_.root;
  Node* top = shape.top == 0 ? node : nullptr;
  for (std::size_t depth = 1; depth < shape.containers.size() && node != nullptr; ++depth) {
    const TableStep step = shape.containers[depth];
    Node* parent = node;
    node = nullptr;
    if (step.projection == nullptr) break;
    parsed_.seen[step.projection->number] = 1;
    if (step.element->wildcard) {
      node = makeContainer(*step.element, parent, begins, ends);
      giveName(node, binding.head.sheet);
      link(node, lastSheet_);
    } else {
      Node*& slot = parent->slots()[step.element->index];
      if (slot == nullptr) slot = makeContainer(*step.element, parent, begins, ends);
      node = slot;
    }
    node->part = binding.head.part;
    if (depth == shape.top) top = node;
  }
  if (begins && top != nullptr) addOutsideValues(top);

  Node* parent = shape.row.projection != nullptr ? node : nullptr;
  if (parent != parent_ || !sameShape) lastRow_ = nullptr;
  parent_ = parent;
  if (parent == nullptr) return;
  if (parent->ordered) parent->kind = NodeKind::Array;
  rowSlots_ = shape.row.element->content->children.size();
  takesOthers_ = shape.open() || binding.wildcard.element != nullptr;
}

void TreeBuilder::addOutsideValues(Node* top) {
  for (const TableBinding::Outside& value : binding_->outside) {
    Cell cell = value.first;
    cell.set(value.text, cell.kind);
    if (!cell.empty()) addNested(top, value, cell);
  }
}

void TreeBuilder::addRow(std::span<const Cell> cells, const RowPlace& place) {
  const TableBinding& binding = *binding_;
  if ((parent_ == nullptr || !binding.outside.empty()) && !repeatsOutsideValues(cells, place)) return;
  if (parent_ == nullptr) return;
  if (cells.size() > binding.head.names.size() && !takesOthers_ && binding.shape->row.projection->copied) {
    addBrokenRow("the row has a value in column " + columnLetters(cells.size()) +
                     ", which has no header; give the column a name, or clear it",
                 {place.line, cells.back().column, place.offset, place.length});
    return;
  }

  Node* row = appendRow(place);
  const std::uint16_t part = binding.head.part;
  for (const TableBinding::Leaf& leaf : binding.leaves) {
    if (leaf.column >= cells.size()) break;
    const Cell& cell = cells[leaf.column];
    if (cell.empty()) continue;
    row->slots()[leaf.slot] = new (arena_.allocate(sizeof(Node))) Node{.element = leaf.element,
                                                                       .parent = row,
                                                                       .data = cell.data,
                                                                       .size = cell.size,
                                                                       .line = cell.line,
                                                                       .column = cell.column,
                                                                       .part = part,
                                                                       .kind = cell.kind};
  }
  for (const TableBinding::Nested& nested : binding.nested) {
    if (nested.column < cells.size() && !cells[nested.column].empty()) addNested(row, nested, cells[nested.column]);
  }
  if (!binding.others.empty() || cells.size() > binding.head.names.size()) addOthers(row, cells);
}

bool TreeBuilder::repeatsOutsideValues(std::span<const Cell> cells, const RowPlace& place) {
  const TableBinding& binding = *binding_;
  if (binding.shape->row.element == nullptr && place.line != binding.firstRowLine) {
    failDataAt(binding.head.place(place.line, 1), "this is a second row, but nothing in the structure repeats",
               "put the columns in `rows list { row 0..* { ... } }`");
  }
  for (const TableBinding::Outside& value : binding.outside) {
    const std::string_view text = value.column < cells.size() ? cells[value.column].text() : std::string_view();
    if (text == value.text) continue;
    addBrokenRow("`" + binding.head.names[value.column].unique + "` is " + quotedText(text) + " here and " +
                     quotedText(value.text) + " in the first row, but the structure has it once, outside the rows",
                 place);
    return false;
  }
  return true;
}

void TreeBuilder::addBrokenRow(const std::string& why, const RowPlace& place) {
  if (parent_ == nullptr) failDataAt(binding_->head.place(place.line, place.column), why);
  appendRow(place)->setText(arena_.copy(why), NodeKind::Broken);
}

Node* TreeBuilder::appendRow(const RowPlace& place) {
  const TableStep step = binding_->shape->row;
  Node* row = makeNode(arena_, *step.element, parent_, rowSlots_);
  row->line = place.line;
  row->column = place.column;
  row->offset = place.offset;
  row->length = place.length;
  row->part = binding_->head.part;
  row->inArray = true;
  if (step.element->content->type == Type::Any) {
    row->ordered = true;
    row->detail = arena_.make<NodeDetail>();
  }
  if (lastRow_ == nullptr) parsed_.seen[step.projection->number] = 1;
  link(row, lastRow_);
  return row;
}

void TreeBuilder::addNested(Node* from, const TableBinding::Nested& column, const Cell& cell) {
  Node* node = from;
  for (const TableStep& step : column.path) {
    Node** slot = &node->slots()[step.element->index];
    // Columns of one name are occurrences of a repeating element.
    while (&step == &column.path.back() && *slot != nullptr && (*slot)->data != nullptr) slot = &(*slot)->next;
    if (*slot == nullptr) {
      *slot = makeContainer(*step.element, node, true, true);
      (*slot)->ordered = false;
      (*slot)->line = cell.line;
      (*slot)->column = cell.column;
      (*slot)->part = binding_->head.part;
    }
    node = *slot;
  }
  fill(node, cell);
}

void TreeBuilder::addOthers(Node* row, std::span<const Cell> cells) {
  Node* last = nullptr;
  for (const std::uint32_t column : binding_->others) {
    addOther(row, last, column, column < cells.size() ? cells[column] : Cell{.line = row->line, .column = column + 1});
  }
  for (std::uint32_t column = binding_->head.names.size(); column < cells.size(); ++column) {
    addOther(row, last, column, cells[column]);
  }
}

// A nameless column counts only where it has a value.
void TreeBuilder::addOther(Node* row, Node*& last, std::uint32_t column, const Cell& cell) {
  const TableHead& head = binding_->head;
  const bool named = column < head.names.size() && !head.names[column].written.empty();
  const auto name = [&]() -> std::string_view {
    return column < head.names.size() ? head.names[column].unique : arena_.copy(positionalName(column));
  };
  if (!takesOthers_) {
    if (named ? row->line != binding_->firstRowLine : cell.empty()) return;
    if (reported_.size() <= column) reported_.resize(column + 1);
    if (reported_[column] && !projections_.everyStranger) return;
    reported_[column] = true;
    parsed_.strangers.push_back({binding_->shape->row.projection, row, std::string(name()),
                                 named ? head.line : cell.line, named ? head.names[column].column : cell.column});
    return;
  }
  if (row->ordered ? cell.empty() && !named : cell.empty() || binding_->wildcard.projection == nullptr) return;
  Node* node = makeNode(arena_, row->ordered ? anyElement() : *binding_->wildcard.element, row);
  fill(node, cell);
  giveName(node, name());
  link(node, last);
}

void TreeBuilder::fill(Node* node, const Cell& cell) const {
  node->setText(cell.text(), cell.kind);
  node->line = cell.line;
  node->column = cell.column;
  node->part = binding_->head.part;
}

void TreeBuilder::giveName(Node* node, std::string_view name) {
  if (node->detail == nullptr) node->detail = arena_.make<NodeDetail>();
  node->detail->name.local = name;
}

void TreeBuilder::link(Node* child, Node*& last) {
  Node* parent = child->parent;
  if (parent->ordered) {
    (last != nullptr ? last->detail->following : parent->detail->first) = child;
  } else {
    (last != nullptr ? last->next : parent->slots()[child->element->index]) = child;
  }
  last = child;
}

}  // namespace graft::core
