// Ways from a root to an element, and how a statement spells them from where it stands.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "api/authoring/sources.h"

namespace graft::authoring {

// Contents are shared, so an Element alone does not say where it is.
struct Trail {
  std::string origin;                    // "" or a lookup's "$name"
  std::vector<const Element*> elements;  // the root first
  std::vector<std::string> lost;         // further names, which the structure lacks

  const Element& last() const { return *elements.back(); }
  const core::Content& content() const { return *last().content; }
  std::size_t depth() const { return elements.size() + lost.size(); }
  std::string key() const;
  // The steps below the first `depth`, parted by `/`.
  std::string below(std::size_t depth) const;
  Trail upTo(std::size_t depth) const;
  Trail down(const Element& child) const;
  Trail down(const std::string& name) const;
  // Whether this is `other` or lies below it.
  bool within(const Trail& other) const;
  bool operator==(const Trail&) const = default;
};

inline Trail rootOf(const core::Structure& structure, std::string origin = {}) {
  return {std::move(origin), {structure.root}};
}

// The element with that key, below whichever of the roots it starts at. Throws if it is no key of theirs.
Trail trailOf(const std::string& key, const std::vector<Trail>& roots);

struct Variable {
  std::optional<Trail> trail;  // if it holds elements
  std::vector<Trail> sources;  // else, those that its value is made of
  bool single = false;         // a loop's item or a join's match
};

// What a statement's paths start from.
struct Scope {
  std::optional<Trail> current;  // nothing in a loop over computed values
  const void* mover = nullptr;   // the loop or condition that made it current
  std::vector<Trail> itemSources;
  std::map<std::string, Variable> variables;
};

struct Way {
  std::string path;
  std::vector<std::size_t> repeats;  // the depths of the repeating elements that no loop has fixed
};

// The nearest way to `source`.
Way wayTo(const Trail& source, const Scope& scope);

}  // namespace graft::authoring
