#include "importers/sketch.h"

#include <algorithm>
#include <format>
#include <utility>

#include "structures/structure_printer.h"
#include "syntax/printing.h"
#include "values/ascii.h"

namespace graft::core {
namespace {

constexpr std::size_t kCommentWidth = 100;

std::string claimName(const std::string& wanted, std::set<std::string>& taken) {
  return unusedName(wanted, [&taken](const std::string& name) { return !taken.insert(name).second; });
}

// The paragraph in lines of words, each behind a `#`.
std::string commentLines(const std::string& paragraph) {
  const auto isGap = [](char c) { return static_cast<unsigned char>(c) <= ' '; };
  std::string lines;
  std::size_t width = 0;
  for (auto word = paragraph.begin(); (word = std::find_if_not(word, paragraph.end(), isGap)) != paragraph.end();) {
    const auto end = std::find_if(word, paragraph.end(), isGap);
    if (width == 0 || width + (end - word) > kCommentWidth) {
      lines += width == 0 ? "#" : "\n#";
      width = 0;
    }
    lines.append(" ").append(word, end);
    width += end - word + 1;
    word = end;
  }
  return lines.empty() ? lines : lines + "\n";
}

class Printer {
 public:
  explicit Printer(const StructureSketch& structure) : structure_(structure) {}

  std::string print() {
    text_ = "format " + structure_.format + "\n";
    declareNamespaces();
    text_ += "\n";
    printElement(structure_.root, spellAsRoot(nameOf(structure_.root)));
    for (const Sketch& type : structure_.types) {
      text_ += "\n";
      printElement(type, "type " + type.local);
    }
    return formatDefinition({"imported.structure", std::move(text_)});
  }

 private:
  void findNamespaces(const Sketch& sketch, bool named) {
    if (named && sketch.kind != Sketch::Kind::Choice && !sketch.wildcard) {
      (sketch.kind == Sketch::Kind::Attribute ? attributeUris_ : elementUris_).insert(sketch.uri);
      if (!sketch.uri.empty() && prefixes_.emplace(sketch.uri, "").second) uris_.push_back(sketch.uri);
    }
    for (const Sketch& child : sketch.children) findNamespaces(child, true);
  }

  std::string sourcePrefix(const std::string& uri) const {
    const auto found = structure_.prefixes.find(uri);
    return found == structure_.prefixes.end() ? "" : found->second;
  }

  void declareNamespaces() {
    findNamespaces(structure_.root, true);
    for (const Sketch& type : structure_.types) findNamespaces(type, false);
    // Elements in no namespace have no other way to be written than without a prefix.
    const auto unprefixed = std::ranges::find_if(uris_, [this](const std::string& uri) {
      return elementUris_.contains(uri) &&
             (sourcePrefix(uri).empty() || (structure_.rootUnprefixed && uri == structure_.root.uri));
    });
    if (unprefixed != uris_.end() && !elementUris_.contains("")) {
      defaultUri_ = *unprefixed;
      text_ += "namespace " + spellText(defaultUri_) + "\n";
    }
    std::set<std::string> taken = {"xml", "xmlns", "xsi"};
    for (const std::string& uri : uris_) {
      if (uri == kXmlPrefixUri || uri == kSchemaInstanceUri) {
        prefixes_[uri] = uri == kXmlPrefixUri ? "xml" : "xsi";
      } else if (uri != defaultUri_ || attributeUris_.contains(uri)) {
        const std::string wanted = sourcePrefix(uri);
        prefixes_[uri] = claimName(!wanted.empty() && spellName(wanted) == wanted ? wanted : "ns", taken);
        text_ += std::format("namespace {} = {}\n", prefixes_[uri], spellText(uri));
      }
    }
  }

  std::string nameOf(const Sketch& sketch) const {
    const bool attribute = sketch.kind == Sketch::Kind::Attribute;
    const std::string sign = attribute ? "@" : "";
    if (sketch.kind == Sketch::Kind::Choice) return "one of";
    if (sketch.wildcard) return sign + "*";
    if (sketch.local == "*") return sign + "`*`";
    const bool prefixed = !sketch.uri.empty() && (attribute || sketch.uri != defaultUri_);
    return spellName(sign + (prefixed ? prefixes_.at(sketch.uri) + ":" : "") + sketch.local);
  }

  void printElement(const Sketch& sketch, const std::string& name) {
    for (const std::string& paragraph : sketch.comments) text_ += commentLines(paragraph);
    text_ += name + spellOccurs(sketch.min, sketch.max);
    if (!sketch.type.empty() || !sketch.options.empty()) text_ += " " + spellType(sketch.type, sketch.options);
    if (!sketch.base.empty()) text_ += " inherits " + sketch.base;
    if (!sketch.children.empty()) {
      text_ += " {";
    } else if (sketch.type.empty() && sketch.base.empty()) {
      text_ += " {}";
    }
    text_ += sketch.remark.empty() ? "\n" : "  # " + sketch.remark + "\n";
    for (const Sketch& child : sketch.children) printElement(child, nameOf(child));
    if (!sketch.children.empty()) text_ += "}\n";
  }

  const StructureSketch& structure_;
  std::string text_;
  std::vector<std::string> uris_;  // in the order of first use
  std::set<std::string> elementUris_;
  std::set<std::string> attributeUris_;
  std::map<std::string, std::string> prefixes_;
  std::string defaultUri_;
};

}  // namespace

std::string printSketch(const StructureSketch& structure) { return Printer(structure).print(); }

std::string spellType(const std::string& type, const std::map<std::string, std::string>& options) {
  // Of each pair of limits, the lower one reads better first.
  std::vector<std::pair<std::string, std::string>> ordered(options.begin(), options.end());
  std::ranges::stable_partition(ordered, [](const auto& option) { return option.first.starts_with("min"); });
  std::string list;
  for (const auto& [key, value] : ordered) list += std::format("{}{} = {}", list.empty() ? "" : ", ", key, value);
  return list.empty() ? type : type + "(" + list + ")";
}

void addComment(Sketch& sketch, std::string_view comment) {
  comment = ascii::trimmed(comment);
  if (std::count(sketch.comments.begin(), sketch.comments.end(), comment) == 0) sketch.comments.emplace_back(comment);
}

Sketch wildcardSketch() { return {.wildcard = true, .min = 0, .max = kUnbounded, .type = "any"}; }

void wrapInList(Sketch& element, std::string itemName, std::uint32_t min, std::uint32_t max) {
  Sketch item{.local = std::move(itemName), .min = min, .max = max};
  item.type = std::exchange(element.type, "list");
  std::swap(item.options, element.options);
  std::swap(item.base, element.base);
  std::swap(item.children, element.children);
  std::swap(item.remark, element.remark);
  element.children.push_back(std::move(item));
}

std::string spellList(const std::vector<std::string>& literals) {
  constexpr std::size_t kLineWidth = 80;
  std::string list;
  std::size_t lineStart = 0;
  for (const std::string& literal : literals) {
    const bool full = list.size() - lineStart + literal.size() > kLineWidth;
    if (!list.empty()) list += full ? ",\n" : ", ";
    if (full) lineStart = list.size();
    list += literal;
  }
  return "[" + list + "]";
}

std::string claimTypeName(const std::string& wanted, std::set<std::string>& taken) {
  std::string name = wanted;
  for (char& c : name) {
    if (!ascii::isDigit(c) && !ascii::isLower(ascii::toLower(c))) c = '_';
  }
  if (spellName(wanted) == wanted && wanted.find_first_of("@:*") == std::string::npos) name = wanted;
  return claimName(spellName(name) == name ? name : "Type_" + name, taken);
}

}  // namespace graft::core
