#include "api/authoring/trail.h"

#include <algorithm>
#include <format>

#include "diagnostics/fail.h"
#include "syntax/printing.h"

namespace graft::authoring {
namespace {

const Element* childNamed(const core::Content& content, const std::string& name) {
  const bool attribute = name.starts_with('@');
  const Element* unprefixed = nullptr;
  const Element* wildcard = nullptr;
  for (const Element* child : content.children) {
    if (child->name == name) return child;
    if (child->attribute != attribute) continue;
    if (child->wildcard) wildcard = child;
    if (child->local == std::string_view(name).substr(attribute ? 1 : 0)) unprefixed = child;
  }
  return unprefixed == nullptr ? wildcard : unprefixed;
}

std::size_t sharedDepth(const Trail& left, const Trail& right) {
  if (left.origin != right.origin) return 0;
  const std::vector<const Element*>& steps = left.elements;
  return std::ranges::mismatch(steps, right.elements).in1 - steps.begin();
}

std::string joined(const std::string& start, const std::string& rest) {
  return start.empty() || rest.empty() ? start + rest : start + '/' + rest;
}

}  // namespace

std::string Trail::key() const { return depth() == 1 ? origin : origin + '/' + below(1); }

std::string Trail::below(std::size_t depth) const {
  std::string path;
  for (std::size_t i = depth; i < this->depth(); ++i) {
    path = joined(path, core::spellName(i < elements.size() ? elements[i]->name : lost[i - elements.size()]));
  }
  return path;
}

Trail Trail::upTo(std::size_t depth) const {
  Trail result = *this;
  result.lost.resize(depth - std::min(depth, elements.size()));
  result.elements.resize(std::min(depth, elements.size()));
  return result;
}

Trail Trail::down(const Element& child) const {
  Trail result = *this;
  result.elements.push_back(&child);
  return result;
}

Trail Trail::down(const std::string& name) const {
  if (lost.empty() && content().type == core::Type::Any) return *this;
  if (const Element* child = lost.empty() ? childNamed(content(), name) : nullptr) return down(*child);
  Trail result = *this;
  result.lost.push_back(name);
  return result;
}

bool Trail::within(const Trail& other) const {
  if (sharedDepth(*this, other) < other.elements.size()) return false;
  return other.lost.empty() || (depth() >= other.depth() && upTo(other.depth()) == other);
}

Trail trailOf(const std::string& key, const std::vector<Trail>& roots) {
  const core::SourceText text{"", key.empty() ? "/" : key};
  core::Mistakes mistakes;
  const Expr path = core::parseExpressionText(text, mistakes);
  const std::string origin = path.origin == Expr::Origin::Variable ? '$' + path.word.text : "";
  const auto root = std::ranges::find_if(roots, [&](const Trail& each) { return each.origin == origin; });
  if (path.kind != Expr::Kind::Path || root == roots.end()) {
    core::failUsage(std::format("there is no element {}", core::quotedText(key)));
  }
  Trail trail = *root;
  for (const core::StepSyntax& step : path.steps) trail = trail.down(step.name.text);
  return trail;
}

Way wayTo(const Trail& source, const Scope& scope) {
  std::size_t fixed = 1;
  std::string path = source.depth() == 1 && source.origin.empty() ? "/" : source.key();
  std::size_t leastClimb = 1;
  const auto tryFrom = [&](const std::string& start, const Trail& anchor) {
    const std::size_t shared = sharedDepth(source, anchor);
    const std::size_t climb = anchor.depth() - shared;
    if (shared < fixed || (shared == fixed && climb >= leastClimb)) return;
    fixed = shared;
    leastClimb = climb;
    path = start;
    for (std::size_t i = 0; i < climb; ++i) path = joined(path, "..");
    path = joined(path, source.below(shared));
    // Alone, a wildcard would be read as the statement `*`.
    if (path.empty() || path.starts_with('*')) path = joined(".", path);
  };
  if (scope.current) tryFrom("", *scope.current);
  for (const auto& [name, variable] : scope.variables) {
    if (variable.single && variable.trail) tryFrom('$' + name, *variable.trail);
  }
  Way way{path};
  for (std::size_t i = fixed; i < source.elements.size(); ++i) {
    if (source.elements[i]->repeats()) way.repeats.push_back(i + 1);
  }
  return way;
}

}  // namespace graft::authoring
