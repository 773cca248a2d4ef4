#include "runtime/searches.h"

#include <algorithm>
#include <format>
#include <set>

#include "values/compare.h"

namespace graft::core {
namespace {

// Whether a copy, or a search at any depth, may come across the collection from above.
bool liesInWhole(const Program& program, int lookup, const Way& way) {
  return std::ranges::any_of(program.reaches, [&](const Reach& reach) {
    if (reach.lookup != lookup) return false;
    if (reach.element == way.back()) return reach.carried;
    return reach.whole && (reach.parent == nullptr || std::ranges::contains(way, reach.element));
  });
}

}  // namespace

Dependence needsOfIndex(const Term& source, const Equalities& equalities, Dependencies& dependencies) {
  Dependence needs = dependencies.of(source);
  for (const Term* key : equalities.keys) needs.add(dependencies.of(*key));
  return needs;
}

bool isIndexable(const Term& source, const Equalities& equalities, Dependencies& dependencies) {
  if (equalities.keys.empty() || !source.shape.isElement() || !source.shape.many) return false;
  // A filter on constants is met once, so an index would only cost, unless later runs can use it too.
  const bool probesVary = std::ranges::any_of(
      equalities.probes, [&](const Term* probe) { return !dependencies.of(*probe).anchors.empty(); });
  return (probesVary || source.shape.reaches[0]->lookup >= 0) && !needsOfIndex(source, equalities, dependencies).onHost;
}

Way wayOfCollection(const Term& source) {
  Way way;
  const Term* step = source.kind == Term::Kind::Records ? source.operands[0] : &source;
  for (; step->kind == Term::Kind::Child; step = step->operands[0]) {
    if (step->elements.size() != 1 || step->elements[0]->attribute || step->elements[0]->repeats() != way.empty()) {
      return {};
    }
    way.insert(way.begin(), step->elements[0]);
  }
  return step->kind == Term::Kind::Root || step->kind == Term::Kind::Lookup ? way : Way();
}

std::string signatureOfIndex(const Way& way, Slot candidate, const Equalities& equalities, bool join) {
  if (way.empty()) return {};
  std::string signature = join ? "join" : "filter";
  const auto add = [&](const std::vector<const Element*>& elements) {
    for (const Element* element : elements) signature += std::format(" {}", static_cast<const void*>(element));
  };
  add(way);
  for (std::size_t i = 0; i < equalities.keys.size(); ++i) {
    const Term* step = equalities.keys[i];
    signature += std::format(", {}", static_cast<int>(keyType(step->shape.type, equalities.probes[i]->shape.type)));
    for (; step->kind == Term::Kind::Read || step->kind == Term::Kind::Child; step = step->operands[0]) {
      signature += '/';
      add(step->elements);
    }
    if (step->kind != Term::Kind::Local || step->slot != candidate) return {};
  }
  return signature;
}

std::vector<Way> findOnlySearched(const Program& program, int lookup, Callback<bool(const Term&)> isHeld) {
  Dependencies dependencies;
  std::vector<Way> searched;
  std::set<const Element*> walked;
  const auto isOurs = [&](const Term& term) {
    return term.shape.isElement() && term.shape.reaches[0]->lookup == lookup &&
           (term.kind != Term::Kind::Records || isHeld(term));
  };
  const auto enterSource = [&](const Term& source, const Equalities& equalities) {
    const Way way = isOurs(source) && isIndexable(source, equalities, dependencies) ? wayOfCollection(source) : Way();
    if (!way.empty() && !std::ranges::contains(searched, way)) searched.push_back(way);
    return way.empty();
  };
  const auto enter = [&](const Term& term) {
    for (const Reach* reach : term.shape.reaches) {
      if (reach->lookup != lookup) continue;
      if (term.kind == Term::Kind::Child) walked.insert(reach->element);
      for (; term.kind == Term::Kind::Descendant && reach != nullptr; reach = reach->parent) {
        walked.insert(reach->element);
      }
    }
    return term.kind != Term::Kind::Records || isHeld(term);
  };
  Walker(program, enter, Walker::SourceGate(enterSource)).production(program.root);
  std::erase_if(searched,
                [&](const Way& way) { return walked.contains(way.back()) || liesInWhole(program, lookup, way); });
  return searched;
}

}  // namespace graft::core
