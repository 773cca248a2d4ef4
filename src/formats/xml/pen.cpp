#include "formats/xml/pen.h"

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

void Pen::nil() {
  beginAttribute({"nil", "xsi", kXsiUri});
  out.append("true\"");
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
