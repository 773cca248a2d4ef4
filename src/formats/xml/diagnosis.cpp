#include "formats/xml/diagnosis.h"

#include <format>

#include "formats/xml/names.h"
#include "values/lanes.h"

namespace graft::core::xml {
namespace {

using Kind = Markup::Kind;

constexpr const char* kCutShort = "the file may have been cut short";

// `tag` runs to its `>`, or to a `<` that stands in it.
std::optional<Flaw> findStartTagFlaw(std::string_view tag) {
  const char* const nameEnd = endOfName(tag.begin() + 1, tag.end());
  if (nameEnd == tag.begin() + 1) {
    return Flaw{tag.begin(), "this `<` is not followed by a name", "write `&lt;` for a less-than sign"};
  }
  std::string_view rest = textBetween(nameEnd, tag.end());
  for (RawAttribute attribute; takeAttribute(rest, attribute);) {
    if (endOfName(attribute.name.begin(), tag.end()) == attribute.name.end()) continue;
    return Flaw{attribute.name.begin(), std::format("`{}` is not a name that XML allows", attribute.name)};
  }
  rest = textBetween(skipSpaces(rest.begin(), rest.end()), rest.end());
  if (rest == ">" || rest == "/>") return std::nullopt;
  return Flaw{rest.begin(), std::format("the tag `{}` is malformed here", textBetween(tag.begin() + 1, nameEnd)),
              "an attribute is written name=\"value\", with a space before it"};
}

std::optional<Flaw> findEndTagFlaw(std::string_view tag, std::string_view start,
                                   Callback<std::uint32_t(const char*)> lineOf) {
  const std::string_view name = tagName(tag);
  const std::string_view open = tagName(start);
  if (name != open) {
    return Flaw{
        tag.begin(),
        std::format("`</{}>` does not match `<{}>`, which begins on line {}", name, open, lineOf(start.begin())),
        std::format("add the missing `</{}>`, or correct this tag", open)};
  }
  const char* const after = skipSpaces(name.end(), tag.end());
  if (*after == '>') return std::nullopt;
  return Flaw{after, "an end tag holds nothing but its name"};
}

}  // namespace

Progress progressTo(const char* flaw, std::string_view document) {
  Progress progress{.end = document.begin()};
  for (const char* at = document.begin(); (at = findAny<'<'>(at, flaw)) < flaw;) {
    const Markup markup = scanMarkup(at, flaw);
    if (!markup.whole()) break;
    if (markup.kind == Kind::StartTag) progress.openTags.push_back(textBetween(at, markup.end));
    if (markup.kind == Kind::EndTag && !progress.openTags.empty()) progress.openTags.pop_back();
    at = progress.end = markup.end;
    if (progress.openTags.empty()) break;
  }
  return progress;
}

std::optional<Flaw> findMarkupFlaw(std::string_view document, Callback<std::uint32_t(const char*)> lineOf) {
  const char* const end = document.end();
  std::vector<std::string_view> open;
  for (const char* at = document.begin(); (at = findAny<'<'>(at, end)) < end;) {
    const Markup markup = scanMarkup(at, end);
    const std::string_view text = textBetween(at, markup.end);
    if (markup.kind == Kind::Unfinished) return unclosedFlaw(text);
    if (markup.kind == Kind::Malformed) {
      const bool named = text.size() > 1 && (text[1] == '/' || endOfName(at + 1, end) > at + 1);
      return named ? strayBracketFlaw(markup.end) : findStartTagFlaw(text);
    }
    if (markup.kind == Kind::EndTag) {
      if (auto flaw = findEndTagFlaw(text, open.back(), lineOf)) return flaw;
      open.pop_back();
    } else if (markup.kind == Kind::StartTag || markup.kind == Kind::EmptyTag) {
      if (auto flaw = findStartTagFlaw(text)) return flaw;
      if (markup.kind == Kind::StartTag) open.push_back(text);
    }
    at = markup.end;
    if (open.empty()) return findEpilogFlaw(textBetween(at, end));
  }
  return Flaw{end,
              std::format("the document ends inside `<{}>`, which begins on line {}", tagName(open.back()),
                          lineOf(open.back().begin())),
              kCutShort};
}

Flaw unclosedFlaw(std::string_view rest) {
  const char* const what = rest.starts_with("<![")  ? "CDATA section"
                           : rest.starts_with("<!") ? "comment"
                           : rest.starts_with("<?") ? "processing instruction"
                                                    : "tag";
  return {rest.begin(), std::format("the document ends inside this {}", what), kCutShort};
}

Flaw strayBracketFlaw(const char* at) {
  return {at, "this `<` stands inside a tag",
          "look for a missing quote or `>` before it; in an attribute's value, write `&lt;`"};
}

std::optional<Flaw> findEpilogFlaw(std::string_view epilog) {
  const char* const end = epilog.end();
  for (const char* at = epilog.begin(); (at = skipSpaces(at, end)) < end;) {
    const Markup markup = *at == '<' ? scanMarkup(at, end) : Markup{Kind::Malformed, at};
    if (markup.kind == Kind::StartTag || markup.kind == Kind::EmptyTag) {
      return Flaw{at, "a second root element begins here", "put both inside one element, or each in a file of its own"};
    }
    if (markup.kind != Kind::Comment && markup.kind != Kind::Instruction) {
      return Flaw{at, "the root element has ended, but the document goes on"};
    }
    at = markup.end;
  }
  return std::nullopt;
}

}  // namespace graft::core::xml
