#include "runtime/rejections.h"

#include <algorithm>

namespace graft::core {
namespace {

RecordKey keyOf(const Node& node, std::size_t document) {
  return {document, node.part, node.line, node.column, node.element};
}

}  // namespace

Rejection makeRejection(const Node& record, Diagnostic diagnostic, const Batch* batch) {
  placeAt(diagnostic, record);
  Rejection result{keyOf(record, documentOf(record).number), {std::move(diagnostic)}, batch == nullptr};
  if (batch == nullptr) return result;
  const auto spell = documentOf(record).spellRecord;
  result.reject.record =
      spell != nullptr ? spell(*batch, record) : batch->text.view().substr(record.offset, record.length);
  return result;
}

void sweepRejected(Node& node) {
  for (std::size_t index = 0; index < node.element->content->children.size(); ++index) {
    for (Node** link = &node.slots()[index]; *link != nullptr;) {
      if ((*link)->rejected) {
        *link = (*link)->next;
      } else {
        sweepRejected(**link);
        link = &(*link)->next;
      }
    }
  }
}

const Node* recordAround(const Node& node, const std::set<const Element*>& statementRecords) {
  const Node* outermost = nullptr;
  for (const Node* around = &node; around->element != nullptr; around = around->parent) {
    if (around->partial()) break;
    if (statementRecords.contains(around->element)) return around;
    if (around->element->repeats() && around->element != &anyElement()) outermost = around;
  }
  return outermost;
}

const Node* ownerOfBadValue(const Error& error, const Context& context, const Node& record) {
  const Node* node = context.lastRead;
  if (node == nullptr || documentOf(*node).lookup) return nullptr;
  if (node->kind != NodeKind::Broken && error.diagnostics[0].value != node->text()) return nullptr;
  while (node != nullptr && node->element != record.element) node = node->parent;
  return node;
}

bool Rejections::mark(Node& node, const Batch& batch, std::vector<Rejection>& found) const {
  bool any = false;
  const std::size_t document = documentOf(node).number;
  for (const Element* element : node.element->content->children) {
    for (Node* child = node.slots()[element->index]; child != nullptr; child = child->next) {
      const auto known = element->repeats() ? known_.find(keyOf(*child, document)) : known_.end();
      if (known != known_.end()) {
        child->rejected = any = true;
        if (known->second.record.empty()) found.push_back(makeRejection(*child, {}, &batch));
      } else if (!element->content->children.empty()) {
        any = mark(*child, batch, found) || any;
      }
    }
  }
  return any;
}

void Rejections::prune(Node& root, const Batch& batch, std::vector<Rejection>& found) const {
  if (!known_.empty() && mark(root, batch, found)) sweepRejected(root);
}

void Rejections::add(std::vector<Rejection>& found) {
  if (found.empty()) return;
  std::ranges::stable_sort(found, [](const Rejection& a, const Rejection& b) { return a.key < b.key; });
  const std::lock_guard lock(mutex_);
  for (Rejection& each : found) {
    if (deferred_) {
      stale_ = stale_ || (!known_.contains(each.key) && (each.late || recordsUsed));
      added_.push_back(std::move(each));
    } else {
      report_(each.reject);
      ++reported_;
    }
  }
  found.clear();
}

void Rejections::settle() {
  for (Rejection& each : added_) {
    const auto entry = known_.emplace(each.key, each.reject).first;
    if (entry->second.record.empty()) entry->second.record = std::move(each.reject.record);
  }
  added_.clear();
}

bool Rejections::takeStale() {
  settle();
  recordsUsed = false;
  return std::exchange(stale_, false);
}

std::uint64_t Rejections::finish() {
  settle();
  for (const auto& entry : known_) report_(entry.second);
  return reported_ + known_.size();
}

}  // namespace graft::core
