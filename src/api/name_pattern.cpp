#include "api/name_pattern.h"

#include <algorithm>

#include "diagnostics/fail.h"

namespace graft::core {
namespace {

const Element& singleChild(const Element& parent, std::string_view name, const std::string& field) {
  const Element* found = nullptr;
  std::vector<std::string> names;
  for (const Element* child : parent.content->children) {
    if (child->name == name || (found == nullptr && !child->attribute && child->local == name)) found = child;
    names.push_back(child->name);
  }
  if (found == nullptr) {
    const std::string near = suggestName(name, names);
    failUsage("the file name has the field {" + field + "}, but the output element `" + parent.name + "` has no `" +
                  std::string(name) + "`",
              near.empty() ? "a field names a value that the map writes; `{{` and `}}` stand for braces" : near);
  }
  if (found->repeats()) failUsage("the file name's field {" + field + "} can have several values");
  return *found;
}

std::vector<const Element*> resolve(const std::string& field, const Element& branch) {
  std::vector<const Element*> path;
  const Element* element = &branch;
  for (std::size_t begin = 0; field != "." && begin <= field.size();) {
    const std::size_t end = std::min(field.find('/', begin), field.size());
    std::string_view name = std::string_view(field).substr(begin, end - begin);
    if (name.size() > 1 && name.starts_with('`') && name.ends_with('`')) name = name.substr(1, name.size() - 2);
    element = &singleChild(*element, name, field);
    path.push_back(element);
    begin = end + 1;
  }
  if (element->content->type == Type::None) failUsage("the file name's field {" + field + "} has no value of its own");
  return path;
}

// The offset of the `}` if `text` starts with a field, else npos.
std::size_t endOfField(std::string_view text) {
  constexpr std::size_t kGuidEnd = 37;
  if (!text.starts_with('{')) return std::string_view::npos;
  const std::size_t end = text.find('}');
  const bool guid = end == kGuidEnd && text.find_first_not_of("0123456789abcdefABCDEF-", 1) == end;
  return guid || text.find('{', 1) < end ? std::string_view::npos : end;
}

bool isUnfitForName(char byte) { return byte == '/' || byte == '\\' || static_cast<unsigned char>(byte) < ' '; }

}  // namespace

std::string NamePattern::fill(const std::vector<std::string>& values) const {
  std::string path;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const std::string& value = values[i];
    if (value.empty()) {
      failData("there is no value for {" + fields[i].text + "} in the file's name", "give it one with Coalesce");
    }
    if (std::ranges::any_of(value, isUnfitForName) || value.find_first_not_of('.') == std::string::npos) {
      failValue("the value of {" + fields[i].text + "} cannot be part of a file's name", value,
                "it may hold no slash or control character, nor only dots; Translate can replace them");
    }
    path += fields[i].before;
    path += value;
  }
  return path + end;
}

bool hasFields(std::string_view path) {
  for (std::size_t i = 0; i < path.size(); ++i) {
    if (path.substr(i).starts_with("{{")) {
      ++i;
    } else if (endOfField(path.substr(i)) != std::string_view::npos) {
      return true;
    }
  }
  return false;
}

NamePattern parseNamePattern(std::string_view path, const Element& branch) {
  NamePattern pattern;
  while (!path.empty()) {
    const bool doubled = path.starts_with("{{") || path.starts_with("}}");
    const std::size_t close = endOfField(path);
    if (close == std::string_view::npos) {
      pattern.end += path.front();
      path.remove_prefix(doubled ? 2 : 1);
      continue;
    }
    const std::string field(path.substr(1, close - 1));
    pattern.fields.push_back({std::exchange(pattern.end, {}), field, resolve(field, branch)});
    path.remove_prefix(close + 1);
  }
  return pattern;
}

}  // namespace graft::core
