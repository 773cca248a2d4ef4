#include "structures/base_files.h"

#include <format>

namespace graft::core {
namespace {

std::vector<std::string> declaredTypeNames(const StructureSyntax& syntax) {
  std::vector<std::string> names;
  names.reserve(syntax.types.size());
  for (const ElementSyntax& type : syntax.types) names.push_back(type.path.front().text);
  return names;
}

}  // namespace

const Structure* BaseFiles::load(const Reference& reference) {
  const Structure*& base = byName_[reference.word.text];
  if (base == nullptr) base = loadAnew(reference);
  return base;
}

const Structure* BaseFiles::loaded(const std::string& name) const {
  const auto found = byName_.find(name);
  return found == byName_.end() ? nullptr : found->second;
}

const Structure* BaseFiles::loadAnew(const Reference& reference) {
  const Word& name = reference.word;
  Mistakes notFound;
  const std::shared_ptr<const SourceText> source = library_.find(reference, "structure", notFound);
  if (source == nullptr) {
    Diagnostic diagnostic = notFound.sorted().front();
    if (!reference.isPath) diagnostic.message = std::format("there is no type or structure `{}`", name.text);
    if (std::string near = suggestName(name.text, declaredTypeNames(syntax_)); !near.empty())
      diagnostic.hint = std::move(near);
    mistakes_.add(std::move(diagnostic));
    return nullptr;
  }
  if (library_.isLoading(source)) {
    mistakes_.add(name.span, std::format("the structure `{}` inherits from itself", name.text),
                  "for an element that contains itself, declare a `type`");
    return nullptr;
  }
  std::shared_ptr<const Structure> base = library_.structure(source, mistakes_);
  return base == nullptr ? nullptr : heir_.bases.emplace_back(std::move(base)).get();
}

}  // namespace graft::core
