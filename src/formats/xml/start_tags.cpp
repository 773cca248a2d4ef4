#include "formats/xml/start_tags.h"

#include <algorithm>
#include <format>
#include <tuple>

#include "diagnostics/limits.h"
#include "formats/xml/characters.h"
#include "formats/xml/diagnosis.h"
#include "formats/xml/names.h"

namespace graft::core::xml {
namespace {

// Up to this many attributes, comparing each with each is quicker than sorting.
constexpr std::size_t kFewAttributes = 24;

[[noreturn]] void failRepeated(const Attribute& attribute) {
  const std::string_view name = textBetween(attribute.source.begin(), attribute.name.local.end());
  throw Flaw{name.begin(), std::format("the attribute `{}` is given twice", name)};
}

bool sameName(const Name& one, const Name& other) {
  return one.local.size() == other.local.size() && one.local.back() == other.local.back() && one.local == other.local &&
         one.uri == other.uri;
}

}  // namespace

void StartTagReader::start(std::string_view source, const char* copy, Arena& arena) {
  source_ = source;
  copy_ = copy;
  arena_ = &arena;
  namespaces_.reset();
}

const char* StartTagReader::readUnusualName(const char* begin, Name& name) const {
  const std::string_view whole = textBetween(
      begin, findKnown(begin, [](Lanes lanes) { return controls(lanes) | anyOf<' ', '>', '/', '='>(lanes); }));
  const std::size_t colon = whole.find(':');
  const bool prefixed = colon != std::string_view::npos;
  name.prefix = whole.substr(0, prefixed ? colon : 0);
  name.local = whole.substr(colon + 1);
  if (!isLocalName(name.local) || (prefixed && !isLocalName(name.prefix))) {
    throw Flaw{begin, std::format("`{}` is not a name that XML allows", whole),
               prefixed ? "a colon may only stand between a prefix and a name" : ""};
  }
  return whole.end();
}

// Gives the `>` or `/>` after them.
const char* StartTagReader::readAttributes(pugi::xml_node node, const char* at) {
  const std::size_t outerBindings = namespaces_.bindings().size();
  bool prefixed = false;
  for (pugi::xml_attribute parsed = node.first_attribute(); exists(parsed); parsed = parsed.next_attribute()) {
    Attribute& attribute = attributes_.emplace_back();
    const char* const begin = original(parsed.name());
    readName(begin, attribute.name);
    at = readValue(original(parsed.value()) - 1, attribute.value);
    attribute.source = textBetween(begin, at);
    if ((attribute.name.prefix.empty() ? attribute.name.local : attribute.name.prefix) == "xmlns") {
      declare(attribute, outerBindings);
      attributes_.pop_back();
    } else {
      prefixed |= !attribute.name.prefix.empty();
    }
  }
  if (prefixed) {
    for (Attribute& attribute : attributes_) {
      if (!attribute.name.prefix.empty()) resolve(attribute.name);
    }
  }
  checkDistinct();
  while (isSpace(*at)) ++at;
  return at;
}

// Gives the end of the closing quote.
const char* StartTagReader::readValue(const char* quote, std::string_view& value) {
  const auto mark = static_cast<signed char>(*quote);
  const char* end =
      findKnown(quote + 1, [mark](Lanes lanes) { return (lanes == mark) | controls(lanes) | anyOf<'&', '<'>(lanes); });
  value = textBetween(quote + 1, end);
  if (*end == *quote) return end + 1;
  end = findKnown(end, [mark](Lanes lanes) { return (lanes == mark) | anyOf<'<'>(lanes); });
  if (*end == '<') throw strayBracketFlaw(end);
  char* const decoded = arena_->allocate(end - quote);
  value = textBetween(decoded, decodeAttribute(decoded, textBetween(quote + 1, end)));
  return end + 1;
}

void StartTagReader::declare(const Attribute& attribute, std::size_t outerBindings) {
  const std::string_view prefix = attribute.name.prefix.empty() ? std::string_view() : attribute.name.local;
  const std::string_view uri = attribute.value;
  const char* const at = attribute.source.begin();
  const Namespaces::Binding* earlier = namespaces_.find(prefix);
  if (earlier != nullptr && earlier >= namespaces_.bindings().data() + outerBindings) failRepeated(attribute);
  if (prefix == "xmlns" || uri == kXmlnsUri || (prefix == "xml") != (uri == kXmlUri)) {
    throw Flaw{at, "the prefixes `xml` and `xmlns` and their namespaces are reserved"};
  }
  if (uri.empty() && !prefix.empty()) throw Flaw{at, std::format("the prefix `{}` is given no namespace", prefix)};
  if (namespaces_.bindings().size() == Namespaces::kPredefined + limits::kNamespaces) {
    throw Flaw{at, std::format("more than {} namespace declarations are in force here", limits::kNamespaces)};
  }
  namespaces_.declare(prefix, uri, vocabulary_.spaceOf(uri));
}

void StartTagReader::checkDistinct() {
  if (attributes_.size() <= kFewAttributes) {
    for (std::size_t later = 1; later < attributes_.size(); ++later) {
      for (std::size_t i = 0; i < later; ++i) {
        if (sameName(attributes_[i].name, attributes_[later].name)) failRepeated(attributes_[later]);
      }
    }
    return;
  }
  sorted_.clear();
  for (const Attribute& attribute : attributes_) sorted_.push_back(&attribute);
  std::ranges::sort(sorted_, [](const Attribute* one, const Attribute* other) {
    return std::tie(one->name.local, one->name.uri, one) < std::tie(other->name.local, other->name.uri, other);
  });
  for (std::size_t i = 1; i < sorted_.size(); ++i) {
    if (sameName(sorted_[i - 1]->name, sorted_[i]->name)) failRepeated(*sorted_[i]);
  }
}

void StartTagReader::failUndeclared(std::string_view prefix) {
  throw Flaw{prefix.begin(), std::format("the prefix `{}` is not declared", prefix),
             std::format("add xmlns:{}=\"...\" to this element or one around it", prefix)};
}

}  // namespace graft::core::xml
