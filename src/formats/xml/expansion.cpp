#include "formats/xml/expansion.h"

#include "diagnostics/fail.h"
#include "diagnostics/limits.h"
#include "formats/xml/rewriter.h"
#include "values/lanes.h"

namespace graft::core::xml {
namespace {

constexpr std::size_t kPieceBytes = std::size_t{1} << 16;

class Expander : public Source {
 public:
  Expander(Feed feed, std::shared_ptr<const Dtd> dtd, std::string file, Position start)
      : feed_(std::move(feed)), dtd_(std::move(dtd)), rewriter_(*dtd_), file_(std::move(file)), position_(start) {}

  std::size_t read(char* into, std::size_t size) override {
    if (given_ == out_.size()) produce();
    const std::size_t count = out_.view().copy(into, size, given_);
    given_ += count;
    return count;
  }

 private:
  // Leaves `out_` empty only at the end.
  void produce() {
    out_.clear();
    given_ = 0;
    for (std::size_t size = kPieceBytes;; size = 2 * feed_.text.size()) {
      feed_.fillTo(size);
      // Tags and references hold no `<`, so all of those before the last one are whole.
      const bool last = feed_.ended || feed_.text.size() > limits::kValueBytes;
      const std::size_t whole = last ? feed_.text.size() : feed_.text.view().rfind('<');
      if (whole == std::string_view::npos) continue;
      const std::string_view used = textBetween(feed_.begin(), rewrite(feed_.begin() + whole, last));
      position_ = positionAfter(position_, used);
      rewriter_.credit(used.size());
      feed_.drop(used.size());
      if (last || !out_.empty()) return;
    }
  }

  // Rewrites the feed's text up to about `end`, and gives where it stopped.
  const char* rewrite(const char* end, bool last) {
    const char* copied = feed_.begin();
    const char* tag = nullptr;  // the latest, unless it is known to have ended
    const char* at = copied;
    try {
      while ((at = findAny<'<', '&'>(at, end)) < end) {
        if (*at == '<' && (at[1] == '!' || at[1] == '?')) {
          const Markup markup = scanMarkup(at, feed_.end());
          if (markup.kind == Markup::Kind::Unfinished && !last) break;
          at = markup.end;
          tag = nullptr;
          if (at >= end) break;
          continue;
        }
        if (*at == '<') {
          tag = at[1] == '/' ? nullptr : at;
          if (!rewriter_.mayHaveRules(at[1]) || !rewriter_.hasRules(textBetween(at, end))) {
            ++at;
            continue;
          }
        }
        const Markup markup = tag != nullptr ? scanMarkup(tag, end) : Markup{Markup::Kind::EndTag, at};
        const bool inTag = markup.end > at;
        if (inTag && markup.whole()) {
          out_.append(textBetween(copied, tag));
          rewriter_.appendStartTag(out_, textBetween(tag, markup.end));
          copied = markup.end;
        } else if (!inTag) {
          out_.append(textBetween(copied, at));
          copied = rewriter_.appendReference(out_, at, end, Within::Text);
        }
        at = inTag ? markup.end : copied;
        tag = nullptr;
        if (out_.size() > 16 * kPieceBytes) break;
      }
    } catch (Flaw& flaw) {
      const Position position = positionAfter(position_, textBetween(feed_.begin(), at));
      failDataAt({file_, position.line, position.column}, std::move(flaw.message), std::move(flaw.hint));
    }
    out_.append(textBetween(copied, at));
    return at;
  }

  Feed feed_;
  std::shared_ptr<const Dtd> dtd_;
  Rewriter rewriter_;
  std::string file_;
  Position position_;  // of the feed's text
  Buffer out_;
  std::size_t given_ = 0;
};

}  // namespace

std::unique_ptr<Source> expandContent(Feed feed, std::shared_ptr<const Dtd> dtd, std::string file, Position start) {
  return std::make_unique<Expander>(std::move(feed), std::move(dtd), std::move(file), start);
}

}  // namespace graft::core::xml
