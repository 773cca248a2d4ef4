#include "api/file_per_record.h"

#include <algorithm>
#include <random>

#include "diagnostics/fail.h"
#include "values/callback.h"

namespace graft::core {
namespace {

constexpr std::size_t kMarkerBytes = 16;

std::string randomMarker() {
  std::random_device random;
  std::string marker = "\xFF";  // which text never holds, so that the search is quick
  while (marker.size() < kMarkerBytes) marker += static_cast<char>(random() % 0xFF);
  return marker;
}

// Reads: document, marker, path, NUL, and so on.
class SeparatingSink : public Sink {
 public:
  SeparatingSink(std::string_view marker, FilePerRecordPlan::Receiver receiver)
      : marker_(marker), receiver_(std::move(receiver)) {}

  void write(std::string_view bytes) override {
    pending_ += bytes;
    std::string_view rest = pending_;
    while (true) {
      const std::size_t marker = rest.find(marker_);
      const std::size_t mayBeginMarker = std::min(rest.size(), kMarkerBytes - 1);
      const std::size_t text = std::min(marker, rest.size() - mayBeginMarker);
      document_.write(rest.substr(0, text));
      rest.remove_prefix(text);
      const std::size_t end = marker == std::string_view::npos ? marker : rest.find('\0', kMarkerBytes);
      if (end == std::string_view::npos) break;
      deliver(std::string(rest.substr(kMarkerBytes, end - kMarkerBytes)));
      rest.remove_prefix(end + 1);
    }
    pending_.erase(0, pending_.size() - rest.size());
  }

 private:
  void deliver(const std::string& path) {
    receiver_(path, document_);
    document_.clear();
  }

  std::string_view marker_;
  FilePerRecordPlan::Receiver receiver_;
  std::string pending_;
  Spool document_;
};

}  // namespace

// Passes the events inside each occurrence to a new writer of the real format, and notes the values of the fields.
class FilePerRecordPlan::DocumentWriter : public Writer {
 public:
  DocumentWriter(const FilePerRecordPlan& plan, std::size_t depth)
      : plan_(plan), prototype_(plan.documentPlan_->writer()), open_(depth) {}

  void leaf(const Element& element, const Value& value, const Name* name) override {
    if (open_.size() < kInOccurrence) {
      beginDocument();
      note(value);
      pass([&] { inner_->leaf(plan_.root_, value, name); });
      endDocument();
      return;
    }
    open_.push_back(element.index);
    note(value);
    open_.pop_back();
    pass([&] { inner_->leaf(element, value, name); });
  }
  void open(const Element& element, const Name* name) override {
    open_.push_back(element.index);
    if (open_.size() == kInOccurrence) beginDocument();
    passInside([&] { inner_->open(innermost(element), name); });
  }
  void text(const Element& element, const Value& value) override {
    note(value);
    passInside([&] { inner_->text(innermost(element), value); });
  }
  void close(const Element& element) override {
    passInside([&] { inner_->close(innermost(element)); });
    if (open_.size() == kInOccurrence) endDocument();
    open_.pop_back();
  }
  void beginRepeat(const Element& element) override {
    passInside([&] { inner_->beginRepeat(element); });
  }
  void endRepeat(const Element& element) override {
    passInside([&] { inner_->endRepeat(element); });
  }
  void copy(const Element& element, const Node& node) override {
    if (open_.size() < kInOccurrence) failUsage("a file's name cannot take a field from `any` content");
    pass([&] { inner_->copy(element, node); });
  }

  Mark mark() const override {
    Mark mark = open_.size() < kInOccurrence ? Mark{} : inner_->mark();
    mark.size = out.size();
    mark.depth |= open_.size() << kOwnDepthShift;
    return mark;
  }
  void rollback(const Mark& mark) override {
    open_.resize(mark.depth >> kOwnDepthShift);
    Mark inner = mark;
    inner.depth &= (1U << kOwnDepthShift) - 1;
    passInside([&] { inner_->rollback(inner); });
    if (open_.size() < kInOccurrence) out.truncate(mark.size);
  }

  std::unique_ptr<Writer> fragment(const std::vector<const Element*>& path) const override {
    if (path.size() <= kInOccurrence) return std::make_unique<DocumentWriter>(plan_, path.size() - 1);
    std::vector<const Element*> inside(path.begin() + 1, path.end());
    inside.front() = &plan_.root_;
    return (plan_.fragmentsNeedPosition() ? inner_ : prototype_)->fragment(inside);
  }
  void splice(std::string_view bytes) override {
    if (open_.size() < kInOccurrence) out.append(bytes);
    passInside([&] { inner_->splice(bytes); });
  }

 private:
  static constexpr std::size_t kInOccurrence = 2;  // the output root and the branch are open
  static constexpr unsigned kOwnDepthShift = 16;

  // The inner writer borrows this one's bytes for the event, so that marks mean the same to both.
  void pass(Callback<void()> event) {
    std::swap(out, inner_->out);
    try {
      event();
    } catch (...) {
      std::swap(out, inner_->out);
      throw;
    }
    std::swap(out, inner_->out);
  }
  void passInside(Callback<void()> event) {
    if (open_.size() >= kInOccurrence) pass(event);
  }
  const Element& innermost(const Element& element) const {
    return open_.size() == kInOccurrence ? plan_.root_ : element;
  }

  void beginDocument() {
    inner_ = plan_.documentPlan_->writer();
    out.append(inner_->out.view());
    values_.assign(plan_.pattern_.fields.size(), {});
  }
  void endDocument() {
    const std::string path = plan_.pattern_.fill(values_);
    out.append(plan_.marker_);
    out.append(path);
    out.append('\0');
  }
  // `value` is that of the innermost open element.
  void note(const Value& value) {
    const auto below = open_.begin() + std::min(open_.size(), kInOccurrence);
    const auto isIt = [](const Element* element, std::uint32_t index) { return element->index == index; };
    for (std::size_t i = 0; i < values_.size(); ++i) {
      const std::vector<const Element*>& path = plan_.pattern_.fields[i].path;
      if (!std::equal(path.begin(), path.end(), below, open_.end(), isIt)) continue;
      Buffer text;
      appendValue(text, value, (path.empty() ? plan_.root_ : *path.back()).content->spelling);
      values_[i] = text.view();
    }
  }

  const FilePerRecordPlan& plan_;
  std::unique_ptr<Writer> prototype_;  // never replaced, so that other threads can ask it for fragments
  std::unique_ptr<Writer> inner_;
  std::vector<std::uint32_t> open_;
  std::vector<std::string> values_;
};

FilePerRecordPlan::FilePerRecordPlan(const Format& format, const Element& branch, NamePattern pattern)
    : root_(branch), pattern_(std::move(pattern)), marker_(randomMarker()) {
  root_.min = 1;
  root_.max = 1;
  documentPlan_ = format.writePlan(root_);
}

std::unique_ptr<Writer> FilePerRecordPlan::writer() const { return std::make_unique<DocumentWriter>(*this, 0); }

std::unique_ptr<Sink> FilePerRecordPlan::separate(Receiver receiver) const {
  return std::make_unique<SeparatingSink>(marker_, std::move(receiver));
}

}  // namespace graft::core
