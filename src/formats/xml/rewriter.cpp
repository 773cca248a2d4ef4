#include "formats/xml/rewriter.h"

#include <algorithm>
#include <format>
#include <utility>

#include "diagnostics/limits.h"
#include "formats/xml/characters.h"
#include "formats/xml/lines.h"
#include "formats/xml/markup.h"

namespace graft::core::xml {
namespace {

// One byte of an entity's text, spelled so that it neither ends a line nor joins what is around it into markup.
void appendInert(Buffer& out, char byte, Within within) {
  if (within == Within::Attribute && isSpace(byte)) return out.append(' ');
  if (!std::string_view("\r\n&<>]\"'").contains(byte)) return out.append(byte);
  out.append(std::format("&#{};", static_cast<int>(byte)));
}

// An attribute's value, still escaped, with no outer spaces and no two in a row.
std::string collapseSpaces(std::string_view value) {
  std::string collapsed;
  bool pending = false;
  for (const char* at = value.begin(); at < value.end();) {
    const Reference reference = *at == '&' ? scanReference(at, value.end()) : Reference{};
    if (isSpace(*at) || reference.character == ' ') {
      pending = !collapsed.empty();
      at = isSpace(*at) ? at + 1 : reference.end;
      continue;
    }
    if (std::exchange(pending, false)) collapsed += ' ';
    collapsed += *at++;
  }
  return collapsed;
}

bool isTokens(const std::vector<Dtd::AttributeRule>& rules, std::string_view name) {
  return std::ranges::any_of(rules, [&](const auto& rule) { return rule.tokens && rule.name == name; });
}

bool hasAttribute(std::string_view attributes, std::string_view name) {
  for (RawAttribute attribute; takeAttribute(attributes, attribute);) {
    if (attribute.name == name) return true;
  }
  return false;
}

}  // namespace

Rewriter::Rewriter(const Dtd& dtd) : allowance_(limits::kExpansionBytes) {
  for (const auto& [name, entity] : dtd.entities) {
    if (!entity.external) entities_[name].text = entity.text;
  }
  for (const auto& [name, rules] : dtd.attributes) {
    rules_[name] = &rules;
    ruledBytes_[static_cast<unsigned char>(name.front())] = true;
  }
}

void Rewriter::credit(std::size_t bytes) { allowance_ += bytes * limits::kExpansionFactor; }

bool Rewriter::hasRules(std::string_view text) const { return rules_.contains(tagName(text)); }

const char* Rewriter::appendReference(Buffer& out, const char* at, const char* end, Within within) {
  const Reference reference = scanReference(at, end);
  if (reference.kind == Reference::Kind::Malformed) {
    if (!open_.empty()) failEntity("has an `&` that starts no reference");
    // The space keeps it malformed, whatever an entity adds after it.
    out.append("& ");
    return at + 1;
  }
  const auto found = reference.kind == Reference::Kind::Entity ? entities_.find(reference.entity) : entities_.end();
  if (found == entities_.end()) {
    out.append(textBetween(at, reference.end));
    return reference.end;
  }
  const std::string& text = expand(found->first, found->second, within);
  spend(text.size(), out);
  // An empty CDATA section keeps the reference from passing for nothing: it is still refused after the root, and its
  // neighbours do not join into `]]>`.
  const bool faint = text.empty() || isSpace(text[0]) || text.starts_with("<!") || text.starts_with("<?");
  if (faint && within == Within::Text && open_.empty()) out.append("<![CDATA[]]>");
  out.append(text);
  return reference.end;
}

void Rewriter::appendStartTag(Buffer& out, std::string_view tag) {
  const std::string_view name = tagName(tag);
  const auto found = rules_.find(name);
  const Rules* const rules = found == rules_.end() ? nullptr : found->second;
  const std::string_view attributes = tag.substr(1 + name.size());
  std::string_view rest = attributes;
  const char* copied = tag.begin();
  for (RawAttribute attribute; takeAttribute(rest, attribute);) {
    const std::string_view value = attribute.value;
    if (findAny<'&', ' ', '\t', '\r', '\n'>(value.begin(), value.end()) == value.end()) continue;
    const char* const quote = value.begin() - 1;
    appendSpacing(out, textBetween(copied, quote));
    copied = value.end();
    const std::size_t before = out.size();
    out.append(*quote);
    appendAttributeValue(out, value);
    if (rules == nullptr || !isTokens(*rules, attribute.name)) continue;
    // The value's line ends move in front of it, where they may stand too.
    const std::string_view written = out.view().substr(before + 1);
    const std::string collapsed =
        std::string(positionAfter({}, written).line - 1, '\n') + *quote + collapseSpaces(written);
    out.truncate(before);
    out.append(collapsed);
  }
  appendSpacing(out, textBetween(copied, rest.begin()));
  if (rules != nullptr) appendDefaults(out, *rules, attributes);
  appendSpacing(out, rest);
}

const std::string& Rewriter::expand(std::string_view name, Entity& entity, Within within) {
  std::optional<std::string>& expanded = entity.expanded[static_cast<std::size_t>(within)];
  if (expanded) return *expanded;
  open_.push_back(name);
  if (entity.open) failEntity("refers to itself");
  if (open_.size() > limits::kNesting) failEntity(std::format("is inside more than {} others", limits::kNesting));
  entity.open = true;
  Buffer out;
  appendEntityText(out, entity.text, within);
  entity.open = false;
  open_.pop_back();
  return expanded.emplace(out.view());
}

void Rewriter::appendEntityText(Buffer& out, std::string_view text, Within within) {
  int depth = 0;
  for (const char* at = text.begin(); at < text.end();) {
    if (*at == '&') {
      at = appendReference(out, at, text.end(), within);
    } else if (*at == '<') {
      if (within == Within::Attribute) failEntity("puts a `<` into an attribute's value");
      at = appendEntityMarkup(out, textBetween(at, text.end()), depth);
    } else {
      if (within == Within::Text && textBetween(at, text.end()).starts_with("]]>")) failEntity("has `]]>` in its text");
      appendInert(out, *at++, within);
    }
  }
  if (depth != 0) failEntity("leaves an element open");
}

const char* Rewriter::appendEntityMarkup(Buffer& out, std::string_view rest, int& depth) {
  const Markup markup = scanMarkup(rest.begin(), rest.end());
  const std::string_view text = textBetween(rest.begin(), markup.end);
  if (!markup.whole()) failEntity("has a `<` that starts no whole tag");
  depth += markup.kind == Markup::Kind::StartTag ? 1 : markup.kind == Markup::Kind::EndTag ? -1 : 0;
  if (depth < 0) failEntity("ends an element that it did not start");
  if (markup.kind == Markup::Kind::StartTag || markup.kind == Markup::Kind::EmptyTag) {
    appendStartTag(out, text);
  } else if (markup.kind == Markup::Kind::Cdata) {
    for (const char byte : textBetween(text.begin() + kCdataOpening.size(), text.end() - 3)) {
      appendInert(out, byte, Within::Text);
    }
  } else {
    appendSpacing(out, text);
  }
  return markup.end;
}

void Rewriter::appendAttributeValue(Buffer& out, std::string_view value) {
  for (const char* at = value.begin();;) {
    const char* const reference = findAny<'&'>(at, value.end());
    appendSpacing(out, textBetween(at, reference));
    if (reference == value.end()) return;
    at = appendReference(out, reference, value.end(), Within::Attribute);
  }
}

void Rewriter::appendDefaults(Buffer& out, const Rules& rules, std::string_view attributes) {
  const std::size_t before = out.size();
  for (const Dtd::AttributeRule& rule : rules) {
    if (!rule.fallback || hasAttribute(attributes, rule.name)) continue;
    out.append(' ');
    out.append(rule.name);
    out.append("=\"");
    appendEscaped(out, *rule.fallback, Within::Attribute);
    out.append('"');
  }
  spend(out.size() - before, out);
}

// For markup in which a line end means no more than a space. Those of an entity must not count as lines.
void Rewriter::appendSpacing(Buffer& out, std::string_view markup) const {
  out.append(markup);
  if (!open_.empty()) std::replace_if(out.data() + out.size() - markup.size(), out.data() + out.size(), isSpace, ' ');
}

void Rewriter::spend(std::size_t bytes, const Buffer& out) {
  if (bytes <= allowance_ && out.size() + bytes <= (open_.empty() ? limits::kValueBytes : limits::kExpansionBytes)) {
    allowance_ -= bytes;
    return;
  }
  throw Flaw{nullptr, "the DTD's entities or defaults expand too far here",
             std::format("one entity may hold {} MB, and all may add that and {} times the document's size",
                         limits::kExpansionBytes >> 20, limits::kExpansionFactor)};
}

void Rewriter::failEntity(std::string_view fault) const {
  throw Flaw{nullptr, std::format("the entity `&{};` {}", open_.back(), fault)};
}

}  // namespace graft::core::xml
