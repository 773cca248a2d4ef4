#include "structures/child_index.h"

#include "structures/namespaces.h"

namespace graft::core {
namespace {

std::string_view afterPrefix(std::string_view name) {
  name.remove_prefix(name.starts_with('@') ? 1 : 0);
  return name.substr(name.find(':') + 1);
}

}  // namespace

ChildIndex::ChildIndex(const Content& content) : content_(&content), inherited_(content.children.size()) {
  for (const Element* child : content.children) add(*child);
}

void ChildIndex::add(const Element& child) { byLocalName_.emplace(afterPrefix(child.name), child.index); }

const Element* ChildIndex::find(const Element& wanted) const {
  const Element* same = nullptr;
  const Element* prefixed = nullptr;
  int prefixedCount = 0;
  const auto range = byLocalName_.equal_range(afterPrefix(wanted.name));
  for (auto each = range.first; each != range.second; ++each) {
    const Element* child = content_->children[each->second];
    if (child->name == wanted.name) return child;
    if (sameName(*child, wanted)) same = child;
    if (child->index < inherited_ && child->attribute == wanted.attribute && child->local == wanted.local &&
        wanted.prefix.empty()) {
      prefixed = child;
      ++prefixedCount;
    }
  }
  return same == nullptr && prefixedCount == 1 ? prefixed : same;
}

}  // namespace graft::core
