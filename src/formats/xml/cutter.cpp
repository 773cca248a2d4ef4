#include "formats/xml/cutter.h"

#include <algorithm>

#include "diagnostics/fail.h"
#include "diagnostics/limits.h"
#include "formats/xml/characters.h"
#include "values/lanes.h"

namespace graft::core::xml {
namespace {

// How many of these nested start tags, from the root on, a batch may end inside.
std::size_t divisibleDepth(const std::vector<std::string_view>& tags, const Vocabulary& vocabulary) {
  Namespaces namespaces;
  const NameTable* table = &vocabulary.roots();
  for (std::size_t depth = 0; depth < tags.size(); ++depth) {
    const std::string_view name = tagName(tags[depth]);
    std::string_view rest = tags[depth].substr(1 + name.size());
    for (RawAttribute attribute; takeAttribute(rest, attribute);) {
      if (attribute.name != "xmlns" && !attribute.name.starts_with("xmlns:")) continue;
      std::string uri(attribute.value);
      uri.resize(decodeAttribute(uri.data(), attribute.value) - uri.data());
      namespaces.declare(attribute.name.substr(attribute.name == "xmlns" ? 5 : 6), {}, vocabulary.spaceOf(uri));
    }
    const std::size_t colon = name.find(':');
    const std::string_view local = name.substr(colon + 1);
    const auto* binding = namespaces.find(name.substr(0, colon == std::string_view::npos ? 0 : colon));
    const std::string padded = std::string(local) + std::string(kNamePadding, ' ');
    const Projection* projection =
        table->find({padded.data(), local.size()}, binding != nullptr ? binding->space : kUnknownSpace).projection;
    if (projection == nullptr) break;
    if (!projection->divisible) return depth;
    if (projection->element->content->type == Type::Any) break;
    table = &vocabulary.under(*projection).elements;
  }
  return tags.size();
}

class DepthCutter : public Cutter {
 public:
  DepthCutter(Body body, const Vocabulary& vocabulary, const Document& document, std::size_t batchBytes)
      : body_(std::move(body)), feed_(body_.feed), vocabulary_(vocabulary), document_(document), wanted_(batchBytes) {
    if (body_.dtd) context_ = std::make_shared<BatchContext>(BatchContext{body_.dtd, {}});
  }

  bool next(Batch& batch) override {
    if (done_) return false;
    batch.opening.clear();
    for (const std::string& tag : openTags_) batch.opening += tag;
    batch.closing.clear();
    batch.line = body_.position.line;
    batch.column = body_.position.column;
    batch.offset = body_.offset;
    batch.first = openTags_.empty();
    batch.context = context_;

    // The feed reads straight into the batch's buffer, so that only what is left over gets copied.
    batch.text.clear();
    batch.text.append(feed_.text.view());
    std::swap(batch.text, feed_.text);
    // Each batch parses its opening again, which must not outweigh it by far.
    const std::optional<std::size_t> cut = findCut(std::max(wanted_, batch.opening.size() / 256 * 256));
    batch.last = done_ = !cut;
    batch.opensElement = cut && depth_ > std::max<std::size_t>(inherited_, 1);
    if (cut) moveTo(*cut, batch.closing);
    std::swap(batch.text, feed_.text);
    if (cut) {
      feed_.text.clear();
      feed_.text.append(batch.text.view().substr(*cut));
      batch.text.truncate(*cut);
    }
    return true;
  }

 private:
  // The scan stops after each element that ends past the batch's wanted size, and where it can go no further.
  enum class Stop { ElementEnd, DocumentEnd };

  // Nothing if the batch is the last.
  std::optional<std::size_t> findCut(std::size_t size) {
    at_ = 0;
    inherited_ = depth_;
    feed_.fillTo(std::min(size, limits::kValueBytes / 2) + kBlockBytes);
    std::size_t deepest = limits::kNesting;
    while (scan(size, deepest) == Stop::ElementEnd) {
      if (depth_ == 0) {
        readEpilog();
        break;
      }
      if (depth_ > std::max<std::size_t>(inherited_, 1) && at_ / 4 < size) continue;
      const std::size_t divisible = depth_ <= inherited_ ? depth_ : divisibleDepth(tagsNowOpen(), vocabulary_);
      if (divisible == depth_) return at_;
      deepest = divisible;
    }
    if (!feed_.ended && feed_.text.size() > limits::kValueBytes) failTooLarge(deepest);
    return std::nullopt;
  }

  // Goes on to the end of the root, or of an element past `size` that leaves at most `deepest` open.
  // No `<` stands inside a tag, so a tag is read only if a `/>` follows its start before the next one does.
  Stop scan(std::size_t size, std::size_t deepest) {
    bool afterStartTag = false;
    while (true) {
      if (at_ + kBlockBytes >= feed_.text.size()) {
        if (feed_.text.size() > limits::kValueBytes) return Stop::DocumentEnd;
        feed_.fillTo(std::min(at_ + at_ / 16, limits::kValueBytes) + kBlockBytes + 1);
        if (at_ >= feed_.text.size()) return Stop::DocumentEnd;
      }
      const std::size_t block = at_;
      const char* const bytes = feed_.begin() + block;
      at_ += kBlockBytes;
      std::uint64_t events = blockBits<'<'>(bytes) | (blockBits<'/'>(bytes) & blockBits<'>'>(bytes + 1));
      for (; events != 0; events &= events - 1) {
        const int index = std::countr_zero(events);
        std::size_t offset = block + index;
        if (bytes[index] == '/') {
          if (!afterStartTag) continue;
          offset = starts_[depth_ - 1];
        } else if (bytes[index + 1] == '/') {
          if (depth_ > 1 && (offset + 1 < size || depth_ > deepest + 1)) {
            leave();
            afterStartTag = false;
            continue;
          }
        } else if (bytes[index + 1] != '!' && bytes[index + 1] != '?') {
          if (depth_ == limits::kNesting) return stopInside(offset);
          starts_[depth_++] = offset;
          afterStartTag = true;
          continue;
        }
        afterStartTag = false;
        const Markup markup = feed_.markupAt(offset);
        if (!markup.whole() || depth_ == 0) return Stop::DocumentEnd;
        at_ = markup.end - feed_.begin();
        if (markup.kind == Markup::Kind::EndTag || markup.kind == Markup::Kind::EmptyTag) {
          leave();
          if (depth_ == 0 || (at_ >= size && depth_ <= deepest)) return Stop::ElementEnd;
        }
        break;
      }
    }
  }

  void leave() { inherited_ = std::min(inherited_, --depth_); }

  Stop stopInside(std::size_t offset) {
    feed_.markupAt(offset);
    return Stop::DocumentEnd;
  }

  // Reads to the end of the input, or of the first thing that may not follow the root.
  void readEpilog() {
    while (at_ <= limits::kValueBytes) {
      feed_.fillTo(at_ + kBlockBytes);
      if (at_ == feed_.text.size()) return;
      const char* const next = feed_.begin() + at_;
      if (isSpace(*next)) {
        at_ = skipSpaces(next, feed_.end()) - feed_.begin();
        continue;
      }
      if (*next != '<') return;
      const Markup markup = feed_.markupAt(at_);
      if (markup.kind != Markup::Kind::Comment && markup.kind != Markup::Kind::Instruction) return;
      at_ = markup.end - feed_.begin();
    }
  }

  std::string_view startTag(std::size_t depth) const {
    const char* const begin = feed_.begin() + starts_[depth];
    return textBetween(begin, scanMarkup(begin, feed_.end()).end);
  }

  std::vector<std::string_view> tagsNowOpen() const {
    std::vector<std::string_view> tags(openTags_.begin(), openTags_.begin() + inherited_);
    while (tags.size() < depth_) tags.push_back(startTag(tags.size()));
    return tags;
  }

  // Makes the cut the start of the next batch.
  void moveTo(std::size_t cut, std::string& closing) {
    std::size_t counted = 0;
    const auto advance = [&](std::size_t offset) {
      body_.position = positionAfter(body_.position, feed_.text.view().substr(counted, offset - counted));
      counted = offset;
      return body_.position;
    };
    if (inherited_ != openTags_.size() || inherited_ != depth_) {
      auto context = std::make_shared<BatchContext>(context_ ? *context_ : BatchContext{});
      context->opened.resize(inherited_);
      openTags_.resize(inherited_);
      for (std::size_t depth = inherited_; depth < depth_; ++depth) {
        openTags_.emplace_back(startTag(depth));
        context->opened.push_back(advance(starts_[depth]));
      }
      context_ = std::move(context);
    }
    advance(cut);
    if (body_.offset) *body_.offset += cut;
    for (std::size_t depth = depth_; depth-- > 0;) closing.append("</").append(tagName(openTags_[depth])).append(">");
  }

  [[noreturn]] void failTooLarge(std::size_t deepest) const {
    const std::size_t depth = std::min(deepest, depth_ - 1);
    const std::size_t offset = depth >= inherited_ && depth < depth_ ? starts_[depth] : 0;
    const Position position = positionAfter(body_.position, {feed_.begin(), offset});
    failDataAt({.file = document_.name, .line = position.line, .column = position.column},
               "what begins here is longer than 1 GB, and must be read in one piece",
               "look for a missing end tag, or an unclosed comment or CDATA section");
  }

  Body body_;
  Feed& feed_;
  const Vocabulary& vocabulary_;
  const Document& document_;
  std::size_t wanted_;
  std::shared_ptr<const BatchContext> context_;
  std::vector<std::string> openTags_;  // at the start of the batch
  bool done_ = false;

  std::size_t at_ = 0;
  std::size_t depth_ = 0;
  std::size_t inherited_ = 0;               // how many of openTags_ are still open
  std::uint32_t starts_[limits::kNesting];  // by depth, where the others begin
};

}  // namespace

std::unique_ptr<Cutter> makeCutter(Body body, const Vocabulary& vocabulary, const Document& document,
                                   std::size_t batchBytes) {
  return std::make_unique<DepthCutter>(std::move(body), vocabulary, document, batchBytes);
}

}  // namespace graft::core::xml
