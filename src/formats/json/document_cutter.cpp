// Cuts one JSON document. It follows only the brackets, and asks what they stand for when it is time to cut.
// Text that cannot be JSON ends the last batch early, and is left to the parser to report.
#include <bit>

#include "diagnostics/limits.h"
#include "formats/json/cutters.h"
#include "formats/json/punctuation.h"
#include "formats/json/strings.h"

namespace graft::core::json {
namespace {

// What an open bracket stands for.
struct Role {
  enum Kind : std::uint8_t { Whole, Unread, Any, Members, Items };

  Kind kind = Whole;                 // Whole: it cannot be cut
  const Binding* binding = nullptr;  // of the object that has the Members, or of the Items
  bool element = false;              // it is an element that is read, not just the array of one's occurrences
};

Role roleOfValue(const Binding* binding, char bracket) {
  if (binding == nullptr) return {Role::Unread};
  if (!binding->projection->divisible) return {};
  if (binding->shape == Shape::Any) return {Role::Any, nullptr, true};
  if (binding->shape == Shape::Object && bracket == '{') return {Role::Members, binding, true};
  if (binding->shape != Shape::List) return {};
  if (bracket == '[') return {Role::Items, binding->item, true};
  // An object is the list's lone item.
  Role role =
      binding->item != nullptr && binding->item->shape == Shape::List ? Role{} : roleOfValue(binding->item, bracket);
  role.element = true;
  return role;
}

Role roleOfMember(const Binding& object, std::string_view key, char bracket) {
  const Member* member = object.named(key);
  if (member == nullptr) member = object.wildcardFor(key);
  const Binding* binding = member != nullptr ? member->binding : nullptr;
  if (binding != nullptr && binding->repeats && bracket == '[') return {Role::Items, binding};
  return roleOfValue(binding, bracket);
}

// The string of `"key":` at the end of the text, with its quotes. Empty if there is none.
std::string_view keyAtEnd(std::string_view text) {
  for (const char wanted : {':', '"'}) {
    while (!text.empty() && isSpace(text.back())) text.remove_suffix(1);
    if (!text.ends_with(wanted)) return {};
    text.remove_suffix(1);
  }
  std::size_t quote = text.rfind('"');
  while (quote != std::string_view::npos && quote > 0 && text[quote - 1] == '\\') quote = text.rfind('"', quote - 1);
  if (quote == std::string_view::npos) return {};
  return {text.data() + quote, text.size() - quote + 1};
}

// Text of another format may have no bracket or comma to give it away, and should not be read to the limit on size.
constexpr std::size_t kPatience = std::size_t{1} << 20;

bool startsAsJson(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  return first == std::string_view::npos || text.find_first_of("{[\"-0123456789tfn", first) == first;
}

class DocumentCutter : public Cutter {
 public:
  DocumentCutter(BatchFiller filler, const Binding& root) : filler_(std::move(filler)), root_(root) {}

  bool next(Batch& batch) override {
    if (!filler_.begin(batch)) return false;
    batch.opening = opening_;
    resumed_ = brackets_.size();
    if (filler_.ended() && batch.text.size() <= filler_.batchBytes()) return true;

    PunctuationScanner scanner;
    for (std::size_t block = 0;; block += kBlockBytes) {
      if (batch.text.size() < block + kBlockBytes) filler_.extend(batch);
      if (block >= batch.text.size() || batch.context) return true;
      if (block == kPatience && batch.first && !startsAsJson(batch.text.view())) return true;
      if (!follow(scanner.scan(batch.text.data() + block, batch.text.size() - block), block, batch)) return true;
    }
  }

 private:
  // An open bracket whose role has been asked for.
  struct Frame {
    Role role;
    char bracket;
    std::size_t openingEnd;
    std::size_t innermostElement;  // its depth; 0 for the root
  };

  // False once the batch is settled.
  bool follow(const Punctuation& found, std::size_t block, Batch& batch) {
    std::uint64_t bits = found.openers | found.closers | found.lineEndsInStrings;
    if (block + kBlockBytes > filler_.batchBytes()) bits |= found.commas;
    for (; bits != 0; bits &= bits - 1) {
      const std::uint64_t bit = bits & -bits;
      const std::size_t at = block + std::countr_zero(bits);
      if ((found.openers & bit) != 0) {
        if (rootClosed_ || brackets_.size() == limits::kNesting) return false;
        brackets_.push_back(at);
      } else if (brackets_.empty() || (found.lineEndsInStrings & bit) != 0) {
        return false;
      } else if ((found.closers & bit) != 0) {
        brackets_.pop_back();
        if (frames_.size() > brackets_.size()) closeFrame();
        rootClosed_ = brackets_.empty();
      } else if (at >= filler_.batchBytes()) {
        if (!openFrames(batch.text.view())) return false;
        if (tryCut(batch, at)) return false;
      }
    }
    return true;
  }

  void closeFrame() {
    frames_.pop_back();
    resumed_ = std::min(resumed_, frames_.size());
    opening_.resize(frames_.empty() ? 0 : frames_.back().openingEnd);
  }

  // Works out the roles of the open brackets, down to one that cannot be cut. False if the text is malformed.
  bool openFrames(std::string_view text) {
    while (frames_.size() < brackets_.size() && (frames_.empty() || frames_.back().role.kind != Role::Whole)) {
      const std::size_t depth = frames_.size();
      const char bracket = text[brackets_[depth]];
      std::string_view key;
      if (depth > 0 && frames_.back().bracket == '{') {
        key = keyAtEnd(text.substr(0, brackets_[depth]));
        if (key.empty()) return false;
        opening_.append(key).push_back(':');
      }
      opening_ += bracket;
      const Role role = depth == 0 ? roleOfRoot(bracket) : roleInside(frames_.back().role, key, bracket);
      const std::size_t innermost = role.element || depth == 0 ? depth : frames_.back().innermostElement;
      frames_.push_back({role, bracket, opening_.size(), innermost});
    }
    return true;
  }

  Role roleOfRoot(char bracket) const {
    // The parser refuses this root, and should do so without reading it all.
    if (root_.shape == Shape::Object && bracket == '[') return {Role::Unread};
    return roleOfValue(&root_, bracket);
  }

  Role roleInside(const Role& outer, std::string_view quotedKey, char bracket) {
    if (outer.kind == Role::Items) return roleOfValue(outer.binding, bracket);
    if (outer.kind != Role::Members) return {outer.kind, nullptr, outer.kind == Role::Any};
    const std::string_view content = quotedKey.substr(1, quotedKey.size() - 2);
    return roleOfMember(*outer.binding, unescape(content, key_.room(content.size())).text, bracket);
  }

  bool tryCut(Batch& batch, std::size_t comma) {
    if (frames_.back().role.kind == Role::Whole) return false;
    const std::size_t innermost = frames_.back().innermostElement;
    const bool loneItem = root_.shape == Shape::List && frames_.front().bracket == '{';
    const bool opensElement = innermost >= resumed_ && (innermost > 0 || loneItem);
    if (opensElement) {
      // A short element inside a long one is left whole.
      const std::size_t batchBytes = filler_.batchBytes();
      if (comma < 4 * batchBytes || comma - brackets_[innermost] < batchBytes) return false;
    }
    batch.opensElement = opensElement;
    for (auto frame = frames_.rbegin(); frame != frames_.rend(); ++frame) {
      batch.closing += frame->bracket == '{' ? '}' : ']';
    }
    filler_.cut(batch, comma, comma + 1);
    return true;
  }

  BatchFiller filler_;
  const Binding& root_;
  std::vector<std::uint32_t> brackets_;  // where each open one stands, if it is in this batch
  std::vector<Frame> frames_;            // for the outer ones of those
  std::size_t resumed_ = 0;              // how many were opened in earlier batches
  std::string opening_;                  // of the frames
  Buffer key_;
  bool rootClosed_ = false;
};

}  // namespace

std::unique_ptr<Cutter> documentCutter(BatchFiller filler, const Binding& root) {
  return std::make_unique<DocumentCutter>(std::move(filler), root);
}

}  // namespace graft::core::json
