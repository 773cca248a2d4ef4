#include "formats/xml/prolog.h"

#include "diagnostics/fail.h"
#include "diagnostics/limits.h"
#include "formats/xml/declarations.h"
#include "formats/xml/diagnosis.h"
#include "formats/xml/expansion.h"
#include "formats/xml/text_checks.h"
#include "io/decoding.h"
#include "values/ascii.h"

namespace graft::core::xml {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kLongestOpening = "<!DOCTYPE"sv.size();

// Single bytes under a declaration of UTF-16 come from programs that write to a string first, and are UTF-8.
bool meansUtf8(const std::string& encoding) {
  return encoding.empty() || ascii::equalIgnoringCase(encoding, "UTF-8") ||
         ascii::equalIgnoringCase(encoding, "UTF-16");
}

// The encoding that the first bytes show, if they are not those of ASCII: appendix F of the XML standard.
std::string_view wideEncoding(std::string_view start) {
  if (start.starts_with("\xFF\xFE\0\0"sv) || start.starts_with("<\0\0\0"sv)) return "UTF-32LE";
  if (start.starts_with("\0\0\xFE\xFF"sv) || start.starts_with("\0\0\0<"sv)) return "UTF-32BE";
  if (start.starts_with("\xFF\xFE") || start.starts_with("<\0"sv)) return "UTF-16LE";
  if (start.starts_with("\xFE\xFF") || start.starts_with("\0<"sv)) return "UTF-16BE";
  return {};
}

class PrologReader {
 public:
  PrologReader(std::unique_ptr<Source> source, const std::string& file, const Options& options)
      : file_(file), options_(options), feed_(body_.feed) {
    feed_.source = std::move(source);
    body_.offset = 0;
  }

  Body read() {
    try {
      readEncoding();
      readUntilRoot();
      throwIf(findCharacterFlaw({feed_.begin(), at_}));
      if (!doctypeRead_ && !options_.dtd.empty()) applyDoctype("<!DOCTYPE root>");
    } catch (Flaw& flaw) {
      failDataAt(placeOf(flaw.at), std::move(flaw.message), std::move(flaw.hint));
    }
    body_.position = positionAfter({}, {feed_.begin(), at_});
    if (body_.offset) *body_.offset += at_;
    feed_.drop(at_);
    if (body_.dtd && body_.dtd->affectsContent()) {
      feed_ = {expandContent(std::move(feed_), body_.dtd, file_, body_.position)};
      body_.offset.reset();
    }
    return std::move(body_);
  }

 private:
  static void throwIf(std::optional<Flaw> flaw) {
    if (flaw) throw std::move(*flaw);
  }

  std::string_view rest() const { return feed_.text.view().substr(at_); }

  Place placeOf(const char* at) const {
    const Position position = positionAfter({}, textBetween(feed_.begin(), at));
    return {.file = file_, .line = position.line, .column = position.column};
  }

  void decodeAs(const std::string& encoding) {
    feed_ = {decodeText(asSource(std::move(feed_)), encoding)};
    feed_.fillTo(at_ + kLongestOpening);
    body_.offset.reset();
  }

  void readEncoding() {
    feed_.fillTo(2 * kLongestOpening);
    const std::string_view wide = wideEncoding(rest());
    const bool marked = rest().starts_with("\xEF\xBB\xBF");
    if (!wide.empty()) decodeAs(std::string(wide));
    if (marked) {
      feed_.drop(3);
      body_.offset = 3;
    }
    const std::string_view declared = startsWithXmlDeclaration(rest()) ? readXmlDeclaration(takeMarkup()) : "";
    if (marked || !wide.empty()) return;
    const std::string encoding(declared.empty() ? options_.encoding : declared);
    if (meansUtf8(encoding)) return;
    if (!isKnownEncoding(encoding)) {
      throw Flaw{declared.begin(), "the encoding " + quotedText(encoding) + " is not known",
                 "correct the XML declaration"};
    }
    decodeAs(encoding);
  }

  std::string_view takeMarkup() {
    const Markup markup = feed_.markupAt(at_);
    const char* const begin = feed_.begin() + at_;
    if (markup.kind == Markup::Kind::Unfinished) throw unclosedFlaw(rest());
    if (markup.kind != Markup::Kind::Comment && markup.kind != Markup::Kind::Instruction) {
      throw Flaw{begin, "only comments, processing instructions and one DOCTYPE may come before the root element"};
    }
    at_ = markup.end - feed_.begin();
    return textBetween(begin, markup.end);
  }

  void readUntilRoot() {
    while (true) {
      if (at_ > limits::kValueBytes) throw Flaw{feed_.begin(), "more than 1 GB comes before the root element"};
      feed_.fillTo(at_ + kLongestOpening);
      const std::string_view text = rest();
      if (text.empty()) throw Flaw{text.begin(), at_ == 0 ? "the document is empty" : "there is no root element"};
      if (isSpace(text[0])) {
        at_ = skipSpaces(text.begin(), text.end()) - feed_.begin();
      } else if (text[0] != '<') {
        throw Flaw{text.begin(), "this is not XML: there is text where the root element should begin",
                   "if the input has another format, name that with --from"};
      } else if (text.starts_with("<!DOCTYPE") && !doctypeRead_) {
        takeDoctype();
      } else if (text.starts_with("<!") || text.starts_with("<?") || text.starts_with("</")) {
        throwIf(findRemarkFlaw(takeMarkup()));
      } else {
        return;
      }
    }
  }

  void takeDoctype() {
    std::optional<Doctype> doctype;
    while (!(doctype = readDoctype(rest()))) {
      if (feed_.ended || rest().size() > limits::kValueBytes) {
        throw Flaw{rest().begin(), "the DOCTYPE is never closed", "look for a missing quote, `]` or `>`"};
      }
      feed_.fillTo(2 * feed_.text.size());
    }
    throwIf(findCharacterFlaw({feed_.begin(), at_ + doctype->text.size()}));
    applyDoctype(doctype->text);
    at_ += doctype->text.size();
    doctypeRead_ = true;
  }

  void applyDoctype(std::string_view text) {
    const Doctype doctype = readDoctype(text).value_or(Doctype{});
    const bool replaced = !options_.dtd.empty();
    auto dtd = std::make_shared<Dtd>();
    if (doctype.hasSubset || replaced) {
      std::string declaration(text);
      if (replaced && !doctype.systemId) declaration.insert(doctype.name.end() - text.begin(), " SYSTEM 'dtd'");
      *dtd = readDtd(declaration, placeOf(rest().begin()), options_.dtd);
    }
    if (!replaced) dtd->passedOver = doctype.systemId.value_or("");
    body_.dtd = std::move(dtd);
  }

  const std::string& file_;
  const Options& options_;
  Body body_;
  Feed& feed_;
  std::size_t at_ = 0;
  bool doctypeRead_ = false;
};

}  // namespace

Body readProlog(std::unique_ptr<Source> source, const std::string& file, const Options& options) {
  return PrologReader(std::move(source), file, options).read();
}

}  // namespace graft::core::xml
