#include "runtime/batch_stream.h"

namespace graft::core {
namespace {

using Chain = std::vector<std::pair<const Node*, const RecordTree*>>;

// The nodes around records that are open at the batch's start, or at its end.
Chain chainOf(const Node& root, const RecordTree& records, bool atEnd) {
  Chain chain;
  std::pair<const Node*, const RecordTree*> link(&root, &records);
  while (link.first != nullptr && (atEnd ? link.first->unfinished : link.first->resumed)) {
    chain.push_back(link);
    link.first = nullptr;
    for (const RecordTree& below : chain.back().second->children) {
      const Node* child = chain.back().first->child(below.element->index);
      while (atEnd && child != nullptr && child->next != nullptr) child = child->next;
      if (child != nullptr && (atEnd ? child->unfinished : child->resumed)) link = {child, &below};
    }
  }
  return chain;
}

void copyAllButText(const Batch& from, Batch& to) {
  to.opening = from.opening;
  to.closing = from.closing;
  to.line = from.line;
  to.column = from.column;
  to.offset = from.offset;
  to.first = from.first;
  to.last = from.last;
  to.opensElement = from.opensElement;
  to.context = from.context;
}

}  // namespace

void OpenElements::pairUp(const Node& root, const RecordTree& records,
                          std::vector<std::pair<const Node*, const Node*>>& pairs) const {
  pairs.clear();
  for (const bool atEnd : {false, true}) {
    const std::vector<std::shared_ptr<HeldTree>>& wholes = atEnd ? after : before;
    if (wholes.empty()) continue;
    const Chain chain = chainOf(root, records, atEnd);
    for (std::size_t i = 0; i < chain.size() && i < wholes.size(); ++i)
      pairs.emplace_back(chain[i].first, wholes[i]->root);
  }
}

BatchStream::BatchStream(Input& input, Document& document, std::shared_ptr<const Reader> reader, StreamLimits limits,
                         const RecordTree* records, std::pmr::memory_resource* memory)
    : document_(document),
      reader_(std::move(reader)),
      cutter_(reader_->plan->open(input, document, limits.batchBytes)),
      previewBytes_(limits.previewBytes),
      records_(records),
      memory_(memory) {}

bool BatchStream::cut(Batch& batch) {
  if (cutShort_ || !cutter_->next(batch)) return false;
  bytes_ += batch.text.size();
  cutShort_ = previewBytes_ != 0 && bytes_ >= previewBytes_ && !batch.last;
  return true;
}

void BatchStream::load(const Parked& parked, Batch& batch) const {
  copyAllButText(parked.batch, batch);
  batch.text.clear();
  char* to = batch.text.room(parked.size);
  batch.text.commit(to + spool_.readAt(parked.offset, to, parked.size));
}

bool BatchStream::peek(std::size_t ahead, Batch& batch) {
  if (ahead < parked_.size()) {
    load(parked_[ahead], batch);
    return true;
  }
  if (!cut(batch)) return false;
  copyAllButText(batch, parked_.emplace_back(Parked{{}, spool_.size(), batch.text.size()}).batch);
  spool_.write(batch.text.view());
  return true;
}

bool BatchStream::next(Batch& batch, OpenElements* open) {
  if (!parked_.empty()) {
    load(parked_.front(), batch);
    parked_.pop_front();
    if (parked_.empty()) spool_.clear();
  } else if (!cut(batch)) {
    return false;
  }
  if (open == nullptr) return true;
  open->before = open_;
  if (records_ != nullptr && (batch.opensElement || (batch.first && !batch.last))) gatherContext(batch);
  open->after = open_;
  return true;
}

bool BatchStream::next(Reader::Lease& work) {
  if (!work) work = reader_->lease();
  return next(work->batch);
}

void BatchStream::gatherContext(const Batch& batch) {
  if (!scout_) scout_ = reader_->lease();
  scout_->arena.reset();
  scout_->parser->parse(batch, document_, scout_->arena, scout_->parsed);
  const Chain begun = chainOf(*scout_->parsed.root, *records_, true);
  std::size_t kept = 0;
  while (kept < begun.size() && begun[kept].first->resumed) ++kept;
  open_.resize(kept);
  for (std::size_t i = kept; i < begun.size(); ++i) {
    HeldTree& whole = *open_.emplace_back(std::make_shared<HeldTree>(memory_, 1, false));
    whole.merge(
        whole.copy(*begun[i].first, begun[i].second->contextRoot(), i == 0 ? &document_.node : open_[i - 1]->root));
  }
  const bool attributesComeFirst = reader_->format->name() == "xml";
  const auto unsettled = [&](std::size_t i) {
    const Projection* context = begun[i].second->contextRoot();
    return context != nullptr && !isSettled(*open_[i]->root, *context, attributesComeFirst);
  };
  for (std::size_t ahead = 0;; ++ahead) {
    std::size_t first = kept;
    while (first < open_.size() && !unsettled(first)) ++first;
    if (first == open_.size() || !peek(ahead, scout_->batch)) return;
    const Chain resumed = chainOf(scout_->parse(document_), *records_, false);
    for (std::size_t i = first; i < open_.size() && i < resumed.size(); ++i) {
      if (unsettled(i))
        open_[i]->merge(open_[i]->copy(*resumed[i].first, begun[i].second->contextRoot(), open_[i]->root->parent));
    }
  }
}

}  // namespace graft::core
