#include "structures/namespaces.h"

#include <algorithm>
#include <format>

namespace graft::core {

Namespaces::Namespaces() : uris_{{"xml", {std::string(kXmlPrefixUri)}}, {"xsi", {std::string(kSchemaInstanceUri)}}} {}

Namespaces::Namespaces(const StructureSyntax& structure, Mistakes& mistakes)
    : xml_(!structure.format || structure.format->name.text == "xml") {
  Namespaces builtIn;
  for (const NamespaceSyntax& declared : structure.namespaces) {
    const std::string& prefix = declared.prefix;
    if (prefix == "xmlns" || (prefix == "xml" && declared.uris != builtIn.uris_["xml"]) ||
        prefix.find_first_of("@: ") != std::string::npos) {
      mistakes.add(declared.span, std::format("`{}` cannot be declared as a prefix", prefix));
    } else if (!prefix.empty() && declared.uris.front().empty()) {
      mistakes.add(declared.span, "a prefix cannot be written with an empty URI");
    } else if (!uris_.emplace(prefix, declared.uris).second) {
      mistakes.add(declared.span, "this namespace is declared twice",
                   R"(to read several URIs, list them: ["urn:new", "urn:old"])");
    }
  }
  uris_.merge(builtIn.uris_);
}

Element Namespaces::element(const Word& name) const {
  Element element{.name = name.text, .attribute = name.text.starts_with('@'), .span = name.span};
  element.local = name.text.substr(element.attribute ? 1 : 0);
  element.wildcard = element.local == "*" && name.span.text().ends_with('*');
  const std::size_t colon = element.local.find(':');
  auto found = colon == std::string::npos || colon == 0 ? uris_.end() : uris_.find(element.local.substr(0, colon));
  if (found != uris_.end()) {
    element.prefix = found->first;
    element.local.erase(0, colon + 1);
  } else if (!element.attribute && !element.wildcard) {
    found = uris_.find("");
  }
  if (found != uris_.end() && (found->second.size() > 1 || !found->second.front().empty())) {
    element.uris = found->second;
  }
  return element;
}

void Namespaces::checkPrefix(const Element& element, Mistakes& mistakes) const {
  const std::size_t colon = element.local.find(':');
  if (colon == std::string::npos || !xml_ || element.span.text().ends_with('`')) return;
  const std::string prefix = element.local.substr(0, colon);
  std::vector<std::string> known;
  known.reserve(uris_.size());
  for (const auto& entry : uris_) known.push_back(entry.first);
  std::string hint = suggestName(prefix, known);
  if (hint.empty()) hint = std::format("add `namespace {} = \"URI\"`, or put the whole name in backticks", prefix);
  mistakes.add(element.span, std::format("the prefix `{}` is not declared", prefix), std::move(hint));
}

bool sameName(const Element& left, const Element& right) {
  if (left.local != right.local || left.attribute != right.attribute || left.wildcard != right.wildcard) return false;
  if (left.uris.empty() && right.uris.empty()) return true;
  return std::find_first_of(left.uris.begin(), left.uris.end(), right.uris.begin(), right.uris.end()) !=
         left.uris.end();
}

}  // namespace graft::core
