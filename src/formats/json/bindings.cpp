#include "formats/json/bindings.h"

#include <bit>
#include <functional>

#include "formats/json/strings.h"

namespace graft::core::json {
namespace {

Shape shapeOf(const Content& content) {
  if (content.type == Type::Any) return Shape::Any;
  if (content.list) return Shape::List;
  if (content.type == Type::None) return Shape::Object;
  return content.children.empty() ? Shape::Scalar : Shape::Either;
}

// Where the key is, or the gap where it belongs.
std::size_t placeOf(const std::vector<const Member*>& table, std::string_view key) {
  const std::size_t mask = table.size() - 1;
  std::size_t place = std::hash<std::string_view>()(key) & mask;
  while (table[place] != nullptr && table[place]->key != key) place = (place + 1) & mask;
  return place;
}

Member makeMember(const std::string& key, const Binding* binding) {
  const std::string spelled = quoted(key);
  return {key, spelled + std::string(sizeof(std::uint64_t), '\0'), spelled.size(), binding};
}

void addMembers(Binding& binding, const std::vector<Binding>& all) {
  const auto bindingOf = [&](const Element& child) -> const Binding* {
    const std::vector<const Projection*>& read = binding.projection->children;
    return child.index < read.size() && read[child.index] != nullptr ? &all[read[child.index]->number] : nullptr;
  };
  const std::vector<const Element*>& children = binding.element->content->children;
  if (binding.shape == Shape::List) binding.item = bindingOf(*children.front());
  binding.wildcards.reserve(children.size());
  for (const Element* child : children) {
    (child->wildcard ? binding.wildcards : binding.members).push_back(makeMember(child->name, bindingOf(*child)));
    if (child->wildcard) (child->attribute ? binding.anyAttribute : binding.anyName) = &binding.wildcards.back();
  }
  binding.table.resize(std::bit_ceil(2 * binding.members.size() + 1));
  for (const Member& member : binding.members) binding.table[placeOf(binding.table, member.key)] = &member;
}

}  // namespace

const Member* Binding::named(std::string_view key) const { return table[placeOf(table, key)]; }

std::vector<Binding> makeBindings(const Projections& projections) {
  std::vector<Binding> bindings(projections.all.size());
  for (const Projection& projection : projections.all) {
    const Element& element = *projection.element;
    Binding& binding = bindings[projection.number];
    binding.projection = &projection;
    binding.element = &element;
    binding.shape = shapeOf(*element.content);
    binding.repeats = element.repeats();
    binding.ordered = projection.verbatim || binding.shape == Shape::Any;
    binding.detailed = binding.ordered || element.wildcard;
    binding.record = projection.record;
    binding.number = projection.number;
    binding.slot = element.index;
    binding.slotCount = element.content->children.size();
    addMembers(binding, bindings);
  }
  return bindings;
}

}  // namespace graft::core::json
