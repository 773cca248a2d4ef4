#include "structures/structure_printer.h"

#include <algorithm>
#include <format>
#include <map>
#include <set>
#include <unordered_map>

#include "structures/library.h"
#include "syntax/printing.h"

namespace graft::core {
namespace {

// Content deeper than this becomes a type, so that the text is within the limit of nesting whatever it was made from.
constexpr std::size_t kDeepestInline = 200;

std::string spellOptions(const std::vector<Option>& options, std::string text = {}) {
  for (const Option& option : options) {
    std::string values;
    for (const Expr& value : option.values) {
      if (!values.empty()) values += ", ";
      values += value.kind == Expr::Kind::Text ? spellText(value.word.text) : value.word.text;
    }
    text += std::format("{}{} = {}", text.empty() ? "" : ", ", option.key.text,
                        option.isList ? '[' + values + ']' : values);
  }
  return text.empty() ? text : '(' + text + ')';
}

std::string spellType(const Content& content) {
  const auto isWritten = [&](std::string_view key) {
    return std::ranges::any_of(content.options, [&](const Option& option) { return option.key.text == key; });
  };
  // The structure that a map's statements imply has rules that nobody wrote.
  std::string implied;
  if (content.nullable && !isWritten("nullable") && !isWritten("null")) implied = "nullable = true";
  if (content.scale && !isWritten("scale")) {
    implied += std::format("{}scale = {}", implied.empty() ? "" : ", ", *content.scale);
  }
  const std::string_view name = content.list ? "list" : content.type == Type::None ? "" : typeName(content.type);
  return std::string(name) + spellOptions(content.options, std::move(implied));
}

class StructurePrinter {
 public:
  explicit StructurePrinter(const Structure& structure) : structure_(structure) {}

  std::string run() {
    survey();
    std::string root = spellAsRoot(spellElementName(*structure_.root));
    root += spellUse(*structure_.root, 0);
    std::string types;
    // NOLINTNEXTLINE(modernize-loop-convert): printing a type may name more
    for (std::size_t i = 0; i < types_.size(); ++i) {
      const Content& content = *types_[i];
      types += "type " + spellName(typeNames_[&content]);
      types += spellContent(content, 0) + "\n";
    }
    return formatDefinition({"printed.structure", spellHeading() + '\n' + types + root});
  }

 private:
  void survey() {
    std::vector<const Element*> elements = {structure_.root};
    for (std::size_t i = 0; i < elements.size(); ++i) {
      const Element& element = *elements[i];
      if (!element.attribute && !element.wildcard && element.uris.empty()) namespaces_[""] = {};
      if (++uses_[element.content] > 1) continue;
      elements.insert(elements.end(), element.content->children.begin(), element.content->children.end());
    }
  }

  std::string spellHeading() const {
    std::string text;
    if (const std::optional<Configured>& format = structure_.format) {
      text = std::format("format {}{}\n", format->name.text, spellOptions(format->options));
    }
    for (const auto& [prefix, uris] : namespaces_) {
      if (uris.empty() || prefix == "xml") continue;
      std::string list;
      for (const std::string& uri : uris) list += (list.empty() ? "" : ", ") + spellText(uri);
      text += std::format("namespace {}{}\n", prefix.empty() ? "" : spellName(prefix) + " = ",
                          uris.size() > 1 ? '[' + list + ']' : list);
    }
    return text;
  }

  // Inherited files may give one prefix, or the lack of one, different meanings; the later gets another.
  std::string prefixFor(const Element& element) {
    const auto isTaken = [&](const std::string& prefix) {
      const auto found = namespaces_.find(prefix);
      return found != namespaces_.end() && found->second != element.uris;
    };
    const bool needsOne = element.prefix.empty() && (element.attribute || isTaken(""));
    return namespaces_.emplace(unusedName(needsOne ? "ns" : element.prefix, isTaken), element.uris).first->first;
  }

  std::string spellElementName(const Element& element) {
    const std::string sign = element.attribute ? "@" : "";
    if (element.wildcard) return sign + '*';
    const std::string prefix = element.uris.empty() ? "" : prefixFor(element);
    if (!prefix.empty()) return spellName(sign + prefix + ':' + element.local);
    const bool misleads = element.local == "*" || element.local.contains(':');
    return misleads ? sign + spellInBackticks(element.local) : spellName(sign + element.local);
  }

  // What follows an element's name and occurrences, to the end of its last line.
  std::string spellUse(const Element& element, std::size_t depth) {
    const Content& content = *element.content;
    const bool hasChildren = !content.children.empty();
    if (content.typeName.empty() && !(hasChildren && (uses_[&content] > 1 || depth > kDeepestInline))) {
      return spellContent(content, depth);
    }
    const auto [entry, isNew] = typeNames_.try_emplace(&content);
    if (isNew) {
      const std::string wanted = !content.typeName.empty() ? content.typeName
                                 : element.wildcard        ? "Entry"
                                                           : element.local;
      entry->second = unusedName(wanted == "*" ? "Entry" : wanted,
                                 [&](const std::string& name) { return !takenNames_.insert(name).second; });
      types_.push_back(&content);
    }
    return " inherits " + spellName(entry->second) + '\n';
  }

  std::string spellContent(const Content& content, std::size_t depth) {
    std::string text = ' ' + spellType(content);
    if (content.children.empty()) return text + (text.size() == 1 ? "{}\n" : "\n");
    text += " {\n";
    auto choice = content.choices.begin();
    for (const Element* child : content.children) {
      const bool alternative = choice != content.choices.end() && child->index >= choice->members.front();
      if (alternative && child->index == choice->members.front()) {
        text += "one of" + spellOccurs(choice->required ? 1 : 0, choice->repeats ? kUnbounded : 1) + " {\n";
      }
      text += spellElementName(*child);
      if (!alternative || !choice->repeats) text += spellOccurs(alternative ? 1 : child->min, child->max);
      text += spellUse(*child, depth + 1);
      if (alternative && child->index == choice->members.back()) {
        text += "}\n";
        ++choice;
      }
    }
    return text + "}\n";
  }

  const Structure& structure_;
  std::unordered_map<const Content*, std::size_t> uses_;
  std::map<std::string, std::vector<std::string>> namespaces_;
  std::vector<const Content*> types_;
  std::unordered_map<const Content*, std::string> typeNames_;
  std::set<std::string> takenNames_;
};

}  // namespace

std::string spellOccurs(std::uint32_t min, std::uint32_t max) {
  if (min == 1 && max == 1) return {};
  return max == kUnbounded ? std::format(" {}..*", min) : std::format(" {}..{}", min, max);
}

std::string spellAsRoot(const std::string& spelledName) {
  const bool keyword = spelledName == "type" || spelledName == "format" || spelledName == "namespace";
  return keyword ? spellInBackticks(spelledName) : spelledName;
}

std::string unusedName(const std::string& wanted, Callback<bool(const std::string&)> isUsed) {
  std::string name = wanted;
  for (int number = 2; isUsed(name); ++number) name = wanted + std::to_string(number);
  return name;
}

std::string printStructure(const Structure& structure) { return StructurePrinter(structure).run(); }

}  // namespace graft::core
