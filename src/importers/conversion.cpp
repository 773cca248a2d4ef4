
#include <algorithm>
#include <format>
#include <map>

#include "diagnostics/fail.h"
#include "importers/importers.h"
#include "importers/loading.h"
#include "importers/samples/import.h"
#include "syntax/printing.h"

namespace graft::core {
namespace {

// The names under which the conversion's own definitions appear in messages.
constexpr const char* kMapName = "(convert).map";
constexpr const char* kInputName = "(input).structure";
constexpr const char* kOutputName = "(output).structure";

const Element& childNamed(const Element& parent, const std::string& name, const std::string& path) {
  const std::vector<const Element*>& children = parent.content->children;
  std::vector<std::string> names;
  for (const Element* child : children) {
    if (child->name == name) return *child;
    names.push_back(child->name);
  }
  for (const Element* child : children) {
    if (child->local == name && !child->attribute) return *child;
  }
  failUsage(std::format("--loop {}: `{}` has no element `{}`", path, parent.name, name), suggestName(name, names));
}

// The elements below the root down to the one that repeats. The path may begin with the root's name.
std::vector<const Element*> resolveLoop(const Element& root, const std::string& path) {
  std::vector<const Element*> steps;
  const Element* current = &root;
  for (std::size_t begin = 0; begin < path.size();) {
    const std::size_t end = std::min(path.find('/', begin), path.size());
    std::string name = path.substr(begin, end - begin);
    begin = end + 1;
    std::erase(name, '`');
    const auto named = [&name](const Element* element) { return element->name == name || element->local == name; };
    const std::vector<const Element*>& children = current->content->children;
    if (name.empty() || (steps.empty() && named(&root) && std::ranges::none_of(children, named))) {
      continue;
    }
    current = steps.emplace_back(&childNamed(*current, name, path));
  }
  if (current->content->list && !current->repeats()) steps.push_back(current->content->children.front());
  if (steps.empty()) failUsage(std::format("--loop {} names no element below the root", path));
  return steps;
}

// Copies a structure without the loops that are off one path.
class Pruner {
 public:
  Pruner(const Structure& input, const std::string& loop) : steps_(resolveLoop(*input.root, loop)) {
    pruned_.format = input.format;
    pruned_.root = &withContent(*input.root, prune(*input.root->content, 0));
  }
  const Structure& result() const { return pruned_; }

 private:
  Element& withContent(const Element& element, const Content* content) {
    Element& copy = pruned_.elements.emplace_back(element);
    copy.content = content;
    return copy;
  }

  const Content* prune(const Content& content, std::size_t step) {
    Content& copy = pruned_.contents.emplace_back(content);
    copy.typeName.clear();
    copy.choices.clear();
    copy.children.clear();
    for (const Element* child : content.children) {
      const bool onPath = step < steps_.size() && child == steps_[step];
      const Content* kept = onPath ? prune(*child->content, step + 1) : withoutLoops(*child);
      if (kept == nullptr) continue;
      Element& element = withContent(*child, kept);
      element.index = copy.children.size();
      copy.children.push_back(&element);
    }
    copy.list = copy.list && !copy.children.empty();
    return &copy;
  }

  // Null if nothing is left of the element, or if it is inside itself.
  const Content* withoutLoops(const Element& element) {
    if (element.repeats()) return nullptr;
    if (element.content->children.empty()) return element.content;
    const auto [entry, isNew] = flat_.emplace(element.content, nullptr);
    if (isNew) {
      const Content* rest = prune(*element.content, steps_.size());
      if (!rest->children.empty() || rest->type != Type::None) entry->second = rest;
    }
    return entry->second;
  }

  std::vector<const Element*> steps_;
  Structure pruned_;
  std::map<const Content*, const Content*> flat_;
};

DefinitionReader withText(DefinitionReader reader, std::string name, std::string text) {
  return [reader = std::move(reader), name = std::move(name), text = std::move(text)](const std::string& path) {
    return path == name ? std::optional(text) : reader(path);
  };
}

}  // namespace

Conversion planConversion(const std::vector<Sample>& inputs, const ConvertOptions& options,
                          const DefinitionReader& reader) {
  Conversion conversion{.reader = reader};
  std::string input = options.structure;
  if (input.empty()) {
    input = kInputName;
    conversion.reader = withText(reader, input, structureForCopying(inputs, options.import));
  }
  std::string output = input;
  if (!options.loop.empty()) {
    output = kOutputName;
    const std::shared_ptr<const Structure> structure = loadStructure(input, conversion.reader);
    const std::string pruned = printStructure(Pruner(*structure, options.loop).result());
    conversion.reader = withText(conversion.reader, output, pruned);
  }
  const std::string map = std::format("input {}\noutput {}\n*\n", spellText(input), spellText(output));
  conversion.map = std::make_shared<SourceText>(SourceText{kMapName, map});
  conversion.reader = withText(conversion.reader, kMapName, map);
  return conversion;
}

}  // namespace graft::core
