#include <algorithm>

#include "runtime/lane.h"
#include "runtime/node_checks.h"
#include "structures/element_values.h"

namespace graft::core {
namespace {

// Adds the required elements that a faithful copy lacks and that can be written empty or nil, as any other copy would.
void addRequired(Node& node, Arena& arena) {
  const Node* previous = nullptr;
  for (const Element* element : node.element->content->children) {
    Node*& slot = node.slots()[element->index];
    const Content& content = *element->content;
    if (slot == nullptr && element->min == 1 && !element->repeats() && node.ordered && !node.partial() &&
        node.kind != NodeKind::Null && content.children.empty() && (content.nullable || allowsEmpty(content))) {
      slot = makeNode(arena, *element, &node);
      slot->setText({}, content.nullable ? NodeKind::Null : NodeKind::Text);
      slot->detail = arena.make<NodeDetail>();
      slot->detail->name = {element->local, element->prefix,
                            element->uris.empty() ? std::string_view() : element->uris[0]};
      Node** link = previous == nullptr || element->attribute ? &node.detail->first : &previous->detail->following;
      while (!element->attribute && *link != nullptr &&
             ((*link)->element->attribute || (*link)->attribute || (*link)->kind == NodeKind::Declaration)) {
        link = &(*link)->detail->following;
      }
      slot->detail->following = std::exchange(*link, slot);
    }
    for (Node* child = slot; child != nullptr; child = child->next) {
      if (!content.children.empty()) addRequired(*child, arena);
      if (!element->attribute) previous = child;
    }
  }
}

}  // namespace

void Lane::rejectNow(const Node& record, Diagnostic diagnostic) {
  if (record.rejected) return;
  rejections.push_back(makeRejection(record, std::move(diagnostic), record.held ? nullptr : &work->batch));
  // The lane owns its batch's nodes; the evaluator only sees them as const.
  if (!record.held) const_cast<Node&>(record).rejected = needsSweep_ = true;
}

void Lane::violation(const Node& node, Diagnostic diagnostic) {
  const Node* record = attempt_.rejections == nullptr ? nullptr : recordAround(node, attempt_.plan.statementRecords);
  placeAt(diagnostic, node);
  if (record == nullptr) throw Error(Fault::Data, std::move(diagnostic));
  rejectNow(*record, std::move(diagnostic));
}

void Lane::parse() {
  startWork();
  Node& root = work->parse(*attempt_.inputs.documents[input]);
  records = countRecords(root, &attempt_.plan.records);
  open.pairUp(root, attempt_.plan.records, context_.wholes);
  if (attempt_.rejections != nullptr) attempt_.rejections->prune(root, work->batch, rejections);
  if (!attempt_.request.validate) return;
  validateTree(root, arena_, [&](const Node& node, Diagnostic diagnostic) { violation(node, std::move(diagnostic)); });
  for (const Stranger& stranger : work->parsed.strangers) violation(*stranger.parent, describeStranger(stranger));
  if (std::exchange(needsSweep_, false)) sweepRejected(root);
}

void Lane::mapBatch() {
  Node& root = *work->parsed.root;
  inUnit_ = false;
  const auto mirrors = [](const Output& output) { return output.state->feed.kind == Feed::Kind::Mirror; };
  for (Output& output : outputs) {
    Node* node = mirrors(output) ? mirrored(output) : nullptr;
    if (node == nullptr || node->element->content->type == Type::Any) continue;
    const auto report = [&](const Node& at, Diagnostic diagnostic) { violation(at, std::move(diagnostic)); };
    if (outputs.size() == 1) addRequired(*node, work->arena);
    validateTree(*node, arena_, report);
    if (std::exchange(needsSweep_, false)) sweepRejected(root);
  }
  visit(attempt_.plan.records, root);
  if (std::exchange(needsSweep_, false)) sweepRejected(root);
  for (Output& output : outputs) {
    const Node* node = mirrors(output) ? mirrored(output) : nullptr;
    if (node == nullptr) continue;
    context_.lastRead = node;
    try {
      if (node->kind == NodeKind::Broken) failBroken(*node);
      output.writer->copy(*output.state->feed.path.back(), *node);
    } catch (Error& error) {
      describe(error, output);
      throw;
    }
    output.count += node->resumed ? 0 : 1;
    output.state->mirroredRecords += countRecords(*node, nullptr);
  }
}

Node* Lane::mirrored(const Output& output) const {
  Node* node = work->parsed.root;
  const std::vector<const Reach*>& way = output.state->feed.way;
  for (std::size_t i = 1; i < way.size() && node != nullptr; ++i) node = node->slots()[way[i]->element->index];
  return node;
}

void Lane::visit(const RecordTree& tree, Node& node) {
  if (!tree.unit || inUnit_ || attempt_.rejections == nullptr) return visitRecord(tree, node);
  visitUnit(tree, node);
  for (Output& output : outputs) output.relieve();
}

void Lane::takeBackWritten() {
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i].writer) outputs[i].writer->rollback(marks_[i].written);
  }
}

// A rejected record leaves no trace: all that its unit has made is taken back, and made again without it.
void Lane::visitUnit(const RecordTree& tree, Node& node) {
  const Restore inside(inUnit_, true);
  stateMarks_.clear();
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const Output& output = outputs[i];
    marks_[i] = {output.writer ? output.writer->mark() : Writer::Mark(), output.count, output.values.size(),
                 output.held.size()};
    if (output.state->feed.ordered) output.state->loop.save(stateMarks_);
  }
  while (!node.rejected) {
    faulted_ = false;
    visitRecord(tree, node);
    if (!faulted_) return;
    takeBackWritten();
    const Value* stateMark = stateMarks_.data();
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      Output& output = outputs[i];
      output.count = marks_[i].count;
      output.values.resize(marks_[i].values);
      output.held.truncate(marks_[i].held);
      if (output.state->feed.ordered) stateMark = output.state->loop.restore(stateMark);
    }
    if (!node.rejected) sweepRejected(node);
    ++context_.epoch;
    if (std::exchange(blamedHeld_, false)) return;  // the run starts again anyway
  }
}

void Lane::visitRecord(const RecordTree& tree, Node& node) {
  try {
    if (node.kind == NodeKind::Broken && !node.element->content->children.empty()) failBroken(node);
    for (const std::size_t feed : tree.feeds) {
      if (byFeed_[feed] != nullptr) mapRecord(*byFeed_[feed], node);
    }
    if (!tree.children.empty()) visitChildren(tree, node);
  } catch (Error& error) {
    if (mapping_ != nullptr) describe(error, *std::exchange(mapping_, nullptr));
    const bool rejectable = error.fault == Fault::Data && attempt_.rejections != nullptr && !node.partial() &&
                            (node.element->repeats() || !tree.feeds.empty()) &&
                            (inUnit_ || node.kind == NodeKind::Broken);
    if (!rejectable) throw;
    const Node* victim = node.kind == NodeKind::Broken ? nullptr : ownerOfBadValue(error, context_, node);
    if (victim == nullptr) victim = &node;
    faulted_ = true;
    if (inUnit_) takeBackWritten();  // a writer may have stopped inside an element
    const Node* around = recordAround(*victim, attempt_.plan.statementRecords);
    if (around != nullptr && attempt_.plan.statementRecords.contains(around->element)) victim = around;
    blamedHeld_ = blamedHeld_ || victim->held;
    rejectNow(*victim, std::move(error.diagnostics[0]));
  }
}

// In the input's order, so that the first error is the same wherever batches are cut.
void Lane::visitChildren(const RecordTree& tree, Node& node) {
  const std::size_t count = tree.children.size();
  auto** next = reinterpret_cast<Node**>(arena_.allocate(count * sizeof(void*)));
  for (std::size_t i = 0; i < count; ++i) next[i] = node.slots()[tree.children[i].element->index];
  while (!node.rejected) {
    std::size_t first = 0;
    for (std::size_t i = 1; i < count; ++i) {
      if (next[first] == nullptr || (next[i] != nullptr && precedes(*next[i], *next[first]))) first = i;
    }
    Node* child = next[first];
    if (child == nullptr) return;
    if (child->next != nullptr && !child->element->repeats()) failSecond(*child->next, placeOf(*child));
    next[first] = child->next;
    if (!child->rejected) visit(tree.children[first], *child);
  }
}

}  // namespace graft::core
