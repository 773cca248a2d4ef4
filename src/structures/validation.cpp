#include "structures/validation.h"

#include <format>

#include "structures/element_values.h"
#include "values/ascii.h"

namespace graft::core {
namespace {

void reportAt(const Node& node, Diagnostic diagnostic, ViolationHandler report) {
  placeAt(diagnostic, node);
  report(node, std::move(diagnostic));
}

bool mayBeEmpty(const Content& content) { return content.nullable || allowsEmpty(content); }

void reportTooMany(const Node& node, const Element& child, std::uint64_t count, ViolationHandler report) {
  reportAt(node,
           {.message = std::format("`{}` occurs {} times, but may occur only {}", child.name, count,
                                   child.max == 1 ? "once" : std::format("{} times", child.max)),
            .hint = std::format("if that is right, write `{}..*` after its name in the structure", child.min)},
           report);
}

void checkEnough(const Node& parent, const Element& child, std::uint64_t count, ViolationHandler report) {
  if (count >= child.min) return;
  if (count > 0) {
    reportAt(parent, {.message = std::format("`{}` must occur {} times, not {}", child.name, child.min, count)},
             report);
    return;
  }
  const bool isCell = child.content->type != Type::None && documentOf(parent).tabular;
  if (isCell && mayBeEmpty(*child.content)) return;
  reportAt(parent,
           {.message = std::format("`{}` is required, but {}", child.name, isCell ? "has no value" : "is missing"),
            .hint = std::format("if it is optional, write `0..{}` after its name in the structure",
                                child.repeats() ? "*" : "1")},
           report);
}

void checkChoices(const Node& node, Callback<bool(std::uint32_t)> isThere, ViolationHandler report) {
  const Content& content = *node.element->content;
  for (const Choice& choice : content.choices) {
    std::size_t there = 0;
    for (const std::uint32_t member : choice.members) there += isThere(member) ? 1 : 0;
    if (there == 0 ? !choice.required : there == 1 || choice.repeats) continue;
    std::string names;
    for (const std::uint32_t member : choice.members) {
      if (there > 0 && !isThere(member)) continue;
      names += std::format("{}`{}`", names.empty() ? "" : ", ", content.children[member]->name);
    }
    reportAt(node,
             {.message = there == 0 ? std::format("one of {} is required, but none is there", names)
                                    : std::format("only one of {} may be there", names)},
             report);
  }
}

// What is wrong with the node's own value.
std::optional<Diagnostic> faultOfValue(const Node& node, Arena& arena) {
  const Element& element = *node.element;
  const Content& content = *element.content;
  if (node.kind == NodeKind::Null) {
    if (content.nullable || content.type == Type::Any) return std::nullopt;
    return Diagnostic{.message = std::format("`{}` is null, but is not nullable", element.name),
                      .hint = "if that is right, give it `(nullable = true)` in the structure"};
  }
  if (content.type == Type::None && node.kind < NodeKind::Container && !ascii::trimmed(node.text()).empty()) {
    return Diagnostic{.message = std::format("`{}` has a value, but is a container", element.name),
                      .hint = "if that is right, give it a type in the structure",
                      .value = std::string(node.text())};
  }
  if (content.type <= Type::Any && node.kind != NodeKind::Broken) return std::nullopt;
  try {
    if (!readValue(node, arena).missing() || element.min == 0 || mayBeEmpty(content)) return std::nullopt;
  } catch (Error& error) {
    return std::move(error.diagnostics.front());
  }
  return Diagnostic{
      .message = std::format("`{}` is empty, but must hold a value of type {}", element.name, typeName(content.type)),
      .hint = "if that is right, give it `(nullable = true)` in the structure"};
}

}  // namespace

void validateTree(const Node& node, Arena& arena, ViolationHandler report) {
  if (std::optional<Diagnostic> fault = faultOfValue(node, arena)) reportAt(node, std::move(*fault), report);
  if (node.kind == NodeKind::Broken) return;
  const bool counted = !node.partial() && node.kind != NodeKind::Null;
  for (const Element* child : node.element->content->children) {
    std::uint64_t count = 0;
    for (const Node* each = node.child(child->index); each != nullptr; each = each->next) {
      if (count++ == child->max && counted && child->max != kUnbounded) {
        std::uint64_t all = count;
        for (const Node* later = each->next; later != nullptr; later = later->next) ++all;
        reportTooMany(*each, *child, all, report);
      }
      validateTree(*each, arena, report);
    }
    if (counted) checkEnough(node, *child, count, report);
  }
  if (counted) checkChoices(node, [&](std::uint32_t index) { return node.child(index) != nullptr; }, report);
}

void validateCounts(const Node& node, std::span<const std::uint64_t> counts, ViolationHandler report) {
  if (node.kind == NodeKind::Null || node.kind == NodeKind::Broken) return;
  for (const Element* child : node.element->content->children) {
    const std::uint64_t count = counts[child->index];
    if (count > child->max && child->max != kUnbounded) reportTooMany(node, *child, count, report);
    checkEnough(node, *child, count, report);
  }
  checkChoices(node, [&](std::uint32_t index) { return counts[index] > 0; }, report);
}

}  // namespace graft::core
