#include "formats/xml/vocabulary.h"

#include <bit>

#include "formats/xml/names.h"

namespace graft::core::xml {

const NameTable::Entry NameTable::kNoEntries[2];

void NameTable::reserve(std::size_t count) {
  if (count == 0) return;
  const std::size_t homes = std::bit_ceil(count * 3);
  shift_ = 64 - std::countr_zero(homes);
  // The entries past the last home take what overflows, so that a search never wraps around.
  storage_.resize(homes + count);
  entries_ = storage_.data();
}

void NameTable::add(std::string_view local, Space space, Match match) {
  const std::string padded = std::string(local) + std::string(kNamePadding, ' ');
  const Key key = keyOf({padded.data(), local.size()});
  Entry& entry = storage_[slotOf(local, key, space)];
  if (entry.match.element == nullptr)
    entry = {key, static_cast<std::uint32_t>(local.size()), space, local.data(), match};
}

void NameTable::share(const NameTable& other) {
  wildcard = other.wildcard;
  entries_ = other.entries_;
  shift_ = other.shift_;
}

Vocabulary::Vocabulary(const Projections& projections)
    : projections_(projections),
      children_(projections.all.size()),
      spaces_{{"", kNoSpace}, {kXmlUri, kXmlSpace}, {kXsiUri, kXsiSpace}} {
  addChildren(roots_, {projections.root().element}, {&projections.root()});
  // In a large schema, many elements have the same content and are read alike.
  std::map<std::pair<const Content*, std::vector<const Projection*>>, const Children*> made;
  for (const Projection& projection : projections.all) {
    Children& children = children_[projection.number];
    const Children* first =
        made.try_emplace({projection.element->content, projection.children}, &children).first->second;
    if (first == &children) {
      addChildren(children, projection.element->content->children, projection.children);
    } else {
      children.elements.share(first->elements);
      children.attributes.share(first->attributes);
    }
  }
}

Space Vocabulary::spaceOf(std::string_view uri) const {
  const auto found = spaces_.find(uri);
  return found == spaces_.end() ? kUnknownSpace : found->second;
}

void Vocabulary::addChildren(Children& children, const std::vector<const Element*>& elements,
                             const std::vector<const Projection*>& projections) {
  const std::vector<std::string> names = xmlNames(elements);
  const auto tableOf = [&](std::size_t i) -> NameTable& {
    return elements[i]->attribute ? children.attributes : children.elements;
  };
  const auto matchOf = [&](std::size_t i) {
    const Projection* projection = i < projections.size() ? projections[i] : nullptr;
    const Content& content = *elements[i]->content;
    const bool named =
        elements[i]->wildcard || content.type == Type::Any || (projection != nullptr && projection->verbatim);
    return Match{elements[i], projection, static_cast<std::uint32_t>(content.children.size()), named,
                 content.type != Type::None};
  };
  const auto isMapped = [&](std::size_t i) { return names[i] != elements[i]->local; };

  std::size_t elementNames = 0;
  std::size_t attributeNames = 0;
  for (std::size_t i = 0; i < elements.size(); ++i) {
    (elements[i]->attribute ? attributeNames : elementNames) +=
        std::max<std::size_t>(elements[i]->uris.size(), 1) * (isMapped(i) ? 2 : 1);
  }
  children.elements.reserve(elementNames);
  children.attributes.reserve(attributeNames);

  for (std::size_t i = 0; i < elements.size(); ++i) {
    if (elements[i]->wildcard) {
      tableOf(i).wildcard = matchOf(i);
    } else {
      addName(tableOf(i), names[i], matchOf(i));
    }
  }
  for (std::size_t i = 0; i < elements.size(); ++i) {
    if (!elements[i]->wildcard && isMapped(i)) addName(tableOf(i), escapeName(ownName(*elements[i])), matchOf(i));
  }
}

void Vocabulary::addName(NameTable& table, std::string name, Match match) {
  const std::string_view kept = names_.emplace_back(std::move(name));
  if (match.element->uris.empty()) table.add(kept, spaceOf(writtenUri(*match.element)), match);
  for (const std::string& uri : match.element->uris) {
    table.add(kept, spaces_.emplace(uri, spaces_.size()).first->second, match);
  }
}

}  // namespace graft::core::xml
