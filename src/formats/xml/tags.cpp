#include "formats/xml/tags.h"

#include <algorithm>

#include "diagnostics/fail.h"
#include "formats/xml/names.h"
#include "io/decoding.h"
#include "values/ascii.h"

namespace graft::core::xml {
namespace {

bool holdsElements(const Content& content) {
  return std::ranges::any_of(content.children, [](const Element* child) { return !child->attribute; });
}

}  // namespace

Tags::Tags(const Element& root, const Options& options)
    : indent_(options.indent),
      encoding_(ascii::equalIgnoringCase(options.encoding, "UTF-8") ? "" : options.encoding),
      xmlDeclaration_(R"(<?xml version="1.0" encoding=")" + (encoding_.empty() ? "UTF-8" : encoding_) + "\"?>\n"),
      spaces_{{"", kNoSpace}, {kXmlUri, kXmlSpace}, {kXsiUri, kXsiSpace}} {
  root_ = prepare(root, xmlNames({&root}).front());
  bool expectsNil = false;
  for (; !unprepared_.empty(); unprepared_.pop_front()) {
    const Content& content = *unprepared_.front();
    const std::vector<std::string> names = xmlNames(content.children);
    std::vector<Tag>& tags = children_[&content];
    for (std::size_t i = 0; i < names.size(); ++i) {
      const Element& child = *content.children[i];
      if (tags.size() <= child.index) tags.resize(child.index + 1);
      tags[child.index] = prepare(child, names[i]);
      expectsNil |= !child.attribute && child.min > 0 && child.content->nullable && !child.content->nullText;
    }
  }
  const auto takesXsi = [](const Declaration& one) { return one.prefix == "xsi"; };
  if (expectsNil && std::ranges::none_of(declarations_, takesXsi)) {
    declarations_.push_back({"xsi", kXsiUri, kXsiSpace});
  }
}

Tag Tags::prepare(const Element& element, std::string local) {
  checkEncodable(local);
  Tag tag{.local = std::move(local), .uri = writtenUri(element)};
  tag.space = spaces_.emplace(tag.uri, spaces_.size()).first->second;
  tag.prefix = prefixFor(element, tag.uri, tag.space);
  const std::string name = tag.prefix.empty() ? tag.local : tag.prefix + ':' + tag.local;
  tag.start = element.attribute ? ' ' + name + "=\"" : '<' + name;
  tag.end = "</" + name + '>';
  tag.mixed = element.content->type != Type::None && holdsElements(*element.content);
  for (const std::string& uri : element.uris) written_.emplace(uri, tag.uri);
  const auto [children, isNew] = children_.try_emplace(element.content);
  if (isNew) unprepared_.push_back(element.content);
  tag.children = &children->second;
  return tag;
}

// The first unprefixed element decides the root's default namespace. Structures that inherit from each other may use
// one prefix for two namespaces, and then the second gets a number.
std::string Tags::prefixFor(const Element& element, std::string_view uri, Space space) {
  if (space == kXmlSpace) return "xml";
  const bool unprefixed = uri.empty() || (element.prefix.empty() && !element.attribute);
  if (unprefixed && element.attribute) return "";
  const bool usable = isLocalName(element.prefix) && element.prefix != "xml" && element.prefix != "xmlns";
  const std::string stem = unprefixed ? "" : usable ? element.prefix : "ns";
  checkEncodable(stem);
  for (int number = 1;; ++number) {
    std::string prefix = number == 1 ? stem : stem + std::to_string(number);
    const auto found =
        std::ranges::find_if(declarations_, [&](const Declaration& one) { return one.prefix == prefix; });
    if (found != declarations_.end() && found->space != space && !unprefixed) continue;
    if (found == declarations_.end()) declarations_.push_back({prefix, uri, space});
    return prefix;
  }
}

std::string_view Tags::writtenFor(std::string_view uri) const {
  const auto found = written_.find(uri);
  return found == written_.end() ? uri : found->second;
}

void Tags::checkEncodable(std::string_view name) const {
  if (encoding_.empty() || std::ranges::all_of(name, [](char byte) { return (byte & 0x80) == 0; })) return;
  try {
    NullSink nowhere;
    const std::unique_ptr<Sink> encoder = encodeText(nowhere, encoding_, Unencodable::Refuse);
    encoder->write(name);
    encoder->finish();
  } catch (const Error&) {
    failValue("this name cannot be written in " + encoding_, name, "leave out the `encoding` option, to write UTF-8");
  }
}

}  // namespace graft::core::xml
