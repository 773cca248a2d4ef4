#include "importers/xsd/groups.h"

#include <algorithm>

namespace graft::core::xsd {
namespace {

bool isChoice(const Sketch& sketch) { return sketch.kind == Sketch::Kind::Choice; }

std::uint32_t capped(std::uint64_t count) { return std::min<std::uint64_t>(count, kUnbounded); }

Members::iterator findNamesake(Members& members, const Sketch& member) {
  return std::ranges::find_if(members, [&member](const Sketch& other) {
    return other.kind == member.kind && other.local == member.local && other.uri == member.uri &&
           other.wildcard == member.wildcard;
  });
}

// The members with the alternatives of each `one of` in its place.
Members withoutChoices(const Members& members) {
  Members flat;
  for (const Sketch& member : members) {
    if (!isChoice(member)) flat.push_back(member);
    for (std::size_t i = 0; isChoice(member) && i < member.children.size(); ++i) {
      Sketch& alternative = flat.emplace_back(member.children[i]);
      alternative.min = 0;
      alternative.max = std::max(alternative.max, member.max);
    }
  }
  return flat;
}

bool hasNamesakes(const Members& members) {
  std::set<std::pair<std::string, std::string>> names;
  for (const Sketch& member : withoutChoices(members)) {
    if (!names.emplace(member.local, member.uri).second) return true;
  }
  return false;
}

// Derived types may each declare a name in their own way.
void widenContent(Sketch& into, const Sketch& from) {
  if (into.type == from.type && into.options == from.options && into.base == from.base &&
      into.children == from.children) {
    return;
  }
  into.type = into.kind == Sketch::Kind::Attribute ? "string" : "any";
  into.options.clear();
  into.base.clear();
  into.children.clear();
}

}  // namespace

Members sequenceOf(const std::vector<Members>& parts, Sketch& owner, Omissions& omissions) {
  Members all;
  for (const Members& part : parts) all.insert(all.end(), part.begin(), part.end());
  if (!hasNamesakes(all)) return all;
  Members merged;
  for (const Sketch& member : withoutChoices(all)) {
    const auto earlier = findNamesake(merged, member);
    if (earlier == merged.end()) {
      merged.push_back(member);
      continue;
    }
    omissions.note(owner, "an element that stands in several places",
                   "(" + (member.wildcard ? "*" : member.local) + ")");
    earlier->min = capped(std::uint64_t{earlier->min} + member.min);
    earlier->max = capped(std::uint64_t{earlier->max} + member.max);
    widenContent(*earlier, member);
  }
  return merged;
}

Members choiceOf(const std::vector<Members>& alternatives, Sketch& owner, Omissions& omissions) {
  if (alternatives.size() == 1) return alternatives.front();
  Sketch choice{.kind = Sketch::Kind::Choice};
  bool simple = true;
  for (const Members& alternative : alternatives) {
    if (alternative.empty() || alternative.front().min == 0) choice.min = 0;
    simple = simple && alternative.size() <= 1;
    for (const Sketch& member : alternative) {
      const Members inside = isChoice(member) ? member.children : Members{member};
      if (isChoice(member)) choice.max = std::max(choice.max, member.max);
      choice.children.insert(choice.children.end(), inside.begin(), inside.end());
    }
  }
  if (choice.children.empty()) return {};
  if (simple && !hasNamesakes(choice.children)) return {choice};
  omissions.note(owner, "a choice between groups of elements");
  return unionOf(alternatives);
}

Members repeated(Members members, std::uint32_t min, std::uint32_t max, Sketch& owner, Omissions& omissions) {
  const auto isRequired = [](const Sketch& member) { return member.min > 0; };
  if (members.size() > 1 && max > 1) {
    omissions.note(owner, "the order within a repeating group");
  } else if (members.size() > 1 && min == 0 && std::ranges::any_of(members, isRequired)) {
    omissions.note(owner, "elements that are required only together");
  }
  for (Sketch& member : members) {
    member.min = capped(std::uint64_t{member.min} * min);
    member.max = capped(std::uint64_t{member.max} * max);
    if (!isChoice(member) || member.max == 1) continue;
    member.min = std::min(member.min, 1U);
    member.max = kUnbounded;
  }
  return members;
}

Members unionOf(const std::vector<Members>& alternatives) {
  Members merged;
  for (const Members& alternative : alternatives) {
    Members flat = withoutChoices(alternative);
    for (Sketch& member : merged) {
      if (findNamesake(flat, member) == flat.end()) member.min = 0;
    }
    // A new member goes before the next one that is known, so that each alternative keeps its order.
    auto position = merged.end();
    for (auto member = flat.rbegin(); member != flat.rend(); ++member) {
      const auto known = findNamesake(merged, *member);
      if (known == merged.end()) {
        if (&alternative != &alternatives.front()) member->min = 0;
        position = merged.insert(position, *member);
        continue;
      }
      position = known;
      known->min = std::min(known->min, member->min);
      known->max = std::max(known->max, member->max);
      widenContent(*known, *member);
    }
  }
  return merged;
}

}  // namespace graft::core::xsd
