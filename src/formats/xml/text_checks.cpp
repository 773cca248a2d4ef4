#include "formats/xml/text_checks.h"

#include <algorithm>
#include <format>

#include "diagnostics/fail.h"
#include "formats/xml/characters.h"
#include "formats/xml/diagnosis.h"
#include "formats/xml/names.h"
#include "io/decoding.h"
#include "values/ascii.h"
#include "values/lanes.h"

namespace graft::core::xml {
namespace {

// U+FFFE and U+FFFF begin with this byte.
constexpr char kLastPageLead = '\xEF';

// The first byte that `test` picks, or `end`. Most blocks have none, so they are tried whole.
template <class Test>
const char* findRare(const char* at, const char* end, Test test) {
  for (; at < end; at += kBlockBytes) {
    if (bitsOf(test(at) | test(at + 16) | test(at + 32) | test(at + 48)) == 0) continue;
    while (bitsOf(test(at)) == 0) at += kLaneCount;
    return std::min(end, at + std::countr_zero(bitsOf(test(at))));
  }
  return end;
}

const char* findSuspectCharacter(const char* at, const char* end) {
  return findRare(at, end, [](const char* bytes) {
    const Lanes lanes = loadLanes(bytes);
    return (controls(lanes) & ~anyOf<'\t', '\n', '\r'>(lanes)) | anyOf<kLastPageLead>(lanes);
  });
}

// The next `&`, `]`, `!` or `?`.
const char* findSuspectText(const char* at, const char* end) {
  return findRare(at, end, [](const char* bytes) { return anyOf<'&', ']', '!', '?'>(loadLanes(bytes)); });
}

Flaw unknownEntity(const char* at, std::string_view name, const Dtd* dtd) {
  if (dtd != nullptr && dtd->entities.contains(name)) {
    return {at, std::format("the entity `&{};` is external, and external entities are never opened", name),
            "put its text into the document"};
  }
  Flaw flaw{at, std::format("the entity `&{};` is not declared", name),
            "XML knows only `&amp;` `&lt;` `&gt;` `&quot;` and `&apos;`; write the character itself, or its number"};
  if (dtd != nullptr && !dtd->passedOver.empty()) {
    flaw.hint = std::format("if the external DTD declares it, name a local copy: xml(dtd = {})",
                            quotedText(dtd->passedOver.substr(dtd->passedOver.rfind('/') + 1)));
  }
  return flaw;
}

Flaw referenceFlaw(const char* at, const Reference& reference, const Dtd* dtd) {
  if (reference.kind == Reference::Kind::Entity) return unknownEntity(at, reference.entity, dtd);
  if (reference.kind == Reference::Kind::Malformed) {
    return {at, "this `&` does not start a reference such as `&amp;` or `&#160;`", "write `&amp;` for an ampersand"};
  }
  return {at, std::format("{} stands for a character that XML forbids", quotedText(textBetween(at, reference.end)))};
}

// The end of the last tag that starts in [from, at), or `from`.
const char* endOfLastTag(const char* from, const char* at, const char* end) {
  const std::size_t last = textBetween(from, at).rfind('<');
  return last == std::string_view::npos ? from : scanMarkup(from + last, end).end;
}

std::optional<Flaw> findInstructionFlaw(std::string_view instruction) {
  const char* const target = instruction.begin() + 2;
  const char* const end = instruction.end() - 2;
  const char* const targetEnd = endOfName(target, end);
  const std::string_view name = textBetween(target, targetEnd);
  if (name.empty() || (targetEnd < end && !isSpace(*targetEnd))) {
    return Flaw{targetEnd, "a processing instruction must start with a name, and a space must follow that"};
  }
  if (name.contains(':')) {
    return Flaw{target, "the name of a processing instruction may not hold a colon"};
  }
  if (ascii::equalIgnoringCase(name, "xml")) {
    return Flaw{instruction.begin(), "an XML declaration may stand only at the very start of the document",
                "remove what comes before it, even blank lines, or give each document a file of its own"};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Flaw> findCharacterFlaw(std::string_view text) {
  const std::size_t invalid = findInvalidUtf8(text);
  const char* const end = text.begin() + std::min(invalid, text.size());
  for (const char* at = text.begin(); (at = findSuspectCharacter(at, end)) < end;) {
    const char* const begin = at;
    const char32_t c = takeCharacter(at, end);
    if (isXmlCharacter(c)) continue;
    return Flaw{begin, std::format("XML forbids the character U+{:04X}", static_cast<std::uint32_t>(c))};
  }
  if (invalid == std::string_view::npos) return std::nullopt;
  return Flaw{end, "these bytes are not valid in the document's encoding",
              "correct the encoding in the XML declaration or, if it names none, set the `encoding` option, such as "
              "xml(encoding = \"windows-1252\")"};
}

std::optional<Flaw> findTextFlaw(std::string_view text, const Dtd* dtd) {
  const char* const end = text.end();
  const char* outside = text.begin();  // a point between two pieces of markup
  for (const char* at = text.begin(); (at = findSuspectText(at, end)) < end;) {
    if (*at == '&') {
      const Reference reference = scanReference(at, end);
      if (!isXmlCharacter(reference.character)) return referenceFlaw(at, reference, dtd);
      at = reference.end;
    } else if (*at == ']') {
      // An attribute's value may hold what text may not.
      if (textBetween(at, end).starts_with("]]>") && at >= outside) {
        outside = endOfLastTag(outside, at, end);
        if (outside <= at) return Flaw{at, "`]]>` may only end a CDATA section", "write `]]&gt;`"};
      }
      ++at;
    } else if (at > text.begin() && at[-1] == '<') {
      const Markup markup = scanMarkup(at - 1, end);
      if (markup.kind == Markup::Kind::Unfinished) return unclosedFlaw(textBetween(at - 1, end));
      if (!markup.whole()) return Flaw{at - 1, "`<!` starts neither a comment nor a CDATA section"};
      if (markup.kind != Markup::Kind::Cdata) {
        if (auto flaw = findRemarkFlaw(textBetween(at - 1, markup.end))) return flaw;
      }
      at = outside = markup.end;
    } else {
      ++at;
    }
  }
  return std::nullopt;
}

std::optional<Flaw> findRemarkFlaw(std::string_view remark) {
  if (remark[1] == '?') return findInstructionFlaw(remark);
  const std::size_t dashes = remark.find("--", 4);
  if (dashes == remark.size() - 3) return std::nullopt;
  return Flaw{remark.begin() + dashes, "a comment may not hold `--`"};
}

}  // namespace graft::core::xml
