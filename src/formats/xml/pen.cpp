#include "formats/xml/pen.h"

#include <algorithm>

#include "diagnostics/fail.h"
#include "formats/xml/names.h"

namespace graft::core::xml {

void Pen::declare(std::string_view prefix, std::string_view uri, Space space) {
  const Namespaces::Binding* binding = namespaces_.find(prefix);
  if (binding != nullptr && binding->uri == uri) return;
  tags.checkEncodable(prefix);
  out.append(prefix.empty() ? " xmlns" : " xmlns:");
  out.append(prefix);
  out.append("=\"");
  appendEscaped(out, uri, Within::Attribute);
  out.append('"');
  namespaces_.declare(prefix, uri, space);
}

void Pen::beginAttribute(Name name) {
  if (!name.uri.empty()) {
    name.prefix = freePrefix(name.prefix, name.uri);
    declare(name.prefix, name.uri);
  }
  out.append(' ');
  this->name(name);
  out.append("=\"");
}

// Values hold neither `<` nor `"`, so the tag can be searched as text. A name stands after an even number of quotes.
std::string_view Pen::repeatedAttribute() const {
  const std::string_view tag = out.view().substr(out.view().rfind('<') + 1);
  const std::size_t latest = tag.rfind(' ');
  for (std::size_t at = 0; (at = tag.find(tag.substr(latest), at)) < latest; ++at) {
    if (std::count(tag.begin(), tag.begin() + at, '"') % 2 == 0) return tag.substr(latest + 1, tag.size() - latest - 3);
  }
  return {};
}

void Pen::refuseRepeatedAttribute() const {
  const std::string_view name = repeatedAttribute();
  if (!name.empty()) failData("XML cannot hold two attributes named " + quotedText(name));
}

void Pen::nil() {
  const std::size_t before = out.size();
  std::string_view prefix = "xsi";
  for (const Namespaces::Binding& binding : namespaces_.bindings()) {
    if (binding.uri == kXsiUri && !binding.prefix.empty()) prefix = binding.prefix;
  }
  beginAttribute({"nil", prefix, kXsiUri});
  repeatedAttribute().empty() ? out.append("true\"") : out.truncate(before);
}

std::string_view Pen::freePrefix(std::string_view wanted, std::string_view uri) {
  const auto fits = [&](std::string_view prefix) {
    const Namespaces::Binding* binding = namespaces_.find(prefix);
    return binding == nullptr || binding->uri == uri;
  };
  if (!wanted.empty() && fits(wanted)) return wanted;
  for (int number = 1;; ++number) {
    std::string prefix = "ns" + std::to_string(number);
    if (fits(prefix)) return keep(std::move(prefix));
  }
}

std::string_view Pen::allowedName(std::string_view local) {
  const std::string_view allowed = needsEscaping(local) ? keep(escapeName(local)) : local;
  tags.checkEncodable(allowed);
  return allowed;
}

std::string_view Pen::keep(std::string text) {
  if (keptCount_ == kept_.size()) kept_.push_back(std::make_unique<std::string>());
  return *kept_[keptCount_++] = std::move(text);
}

}  // namespace graft::core::xml
