#include "importers/samples/describe.h"

#include <algorithm>
#include <set>

#include "formats/json/shapes.h"
#include "values/ascii.h"

namespace graft::core {
namespace {

constexpr unsigned kText = Findings::Blank | Findings::Text;
constexpr unsigned kScalar = kText | Findings::Integer | Findings::Fraction | Findings::Boolean | Findings::Date |
                             Findings::Time | Findings::DateTime;

// Each member comes after all that were seen before it; where samples disagree, the one that appeared first goes first.
std::vector<const Member*> inMergedOrder(const Findings& findings) {
  const auto& members = findings.members;
  std::vector<std::size_t> waitsFor(members.size());
  for (const auto& member : members) {
    for (const std::size_t follower : member->followers) ++waitsFor[follower];
  }
  std::set<std::size_t> left;
  std::set<std::size_t> ready;
  for (std::size_t i = 0; i < members.size(); ++i) {
    left.insert(i);
    if (waitsFor[i] == 0) ready.insert(i);
  }
  std::vector<const Member*> ordered;
  while (!left.empty()) {
    const std::size_t next = ready.empty() ? *left.begin() : *ready.begin();
    ready.erase(next);
    left.erase(next);
    ordered.push_back(members[next].get());
    for (const std::size_t follower : members[next]->followers) {
      if (--waitsFor[follower] == 0 && left.contains(follower)) ready.insert(follower);
    }
  }
  return ordered;
}

std::string scalarType(unsigned seen) {
  if ((seen & ~kText) == 0) return "string";
  if (seen == Findings::Integer) return "int64";
  if ((seen & ~Findings::Integer) == Findings::Fraction) return "decimal";
  if (seen == Findings::Boolean) return "boolean";
  if (seen == Findings::Date) return "date";
  if (seen == Findings::Time) return "time";
  return seen == Findings::DateTime ? "datetime" : "any";
}

// The key "#text" of a JSON object, if it can be the element's own value. Otherwise it is a child like any other.
const Member* ownText(const Findings& findings) {
  const auto found = findings.byLocalName.find(json::kTextKey);
  if (found == findings.byLocalName.end() || findings.members.size() == 1 || findings.others) return nullptr;
  const Member& text = *found->second;
  const bool plain = !text.array && !text.repeats && text.findings == &text.own;
  return plain && scalarType((findings.seen & kScalar) | text.own.seen) != "any" ? &text : nullptr;
}

class Describer {
 public:
  Describer(const Survey& survey, const SampleTraits& traits) : survey_(survey), traits_(traits) {}

  StructureSketch describe() {
    StructureSketch structure{.prefixes = survey_.prefixes()};
    describeContent(survey_.root(), structure.root);
    if (structure.root.type == "list") structure.root.children.front().local = "row";
    // NOLINTNEXTLINE(modernize-loop-convert): a type can name further types
    for (std::size_t i = 0; i < types_.size(); ++i) {
      Sketch& type = structure.types.emplace_back(Sketch{.local = typeNames_[types_[i]]});
      describeContent(*types_[i], type);
    }
    return structure;
  }

 private:
  void describeContent(const Findings& findings, Sketch& sketch) {
    const unsigned seen = findings.seen & ~Findings::Null;
    const Member* text = ownText(findings);
    const bool clash =
        traits_.ownTypes && text == nullptr && (seen & Findings::Container) != 0 && (seen & kScalar) != 0;
    if ((seen & Findings::Opaque) != 0 || clash || ((seen & Findings::Array) != 0 && seen != Findings::Array) ||
        findings.seen == 0) {
      sketch.type = "any";
    } else if (seen == Findings::Array) {
      describeContent(*findings.items, sketch);
      wrapInList(sketch, "item");
    } else if (text != nullptr) {
      describeMembers(findings, text, sketch);
      sketch.type = scalarType((seen & kScalar) | text->own.seen);
    } else {
      describeMembers(findings, nullptr, sketch);
      describeValue(findings, sketch);
    }
    if (findings.nulls > 0) sketch.options["nullable"] = "true";
  }

  void describeValue(const Findings& findings, Sketch& sketch) const {
    const bool isParent = (findings.seen & Findings::Container) != 0 || !sketch.children.empty();
    if (isParent && (findings.seen & (Findings::Text | Findings::Mixed)) == 0) return;
    sketch.type = scalarType(findings.seen & kScalar);
    if (sketch.type != "string" || (findings.seen & Findings::Container) != 0) return;
    findings.guess.describe(sketch, traits_.applyTypes, traits_.ownTypes);
  }

  void describeMembers(const Findings& findings, const Member* text, Sketch& sketch) {
    for (const Member* member : inMergedOrder(findings)) {
      if (member == text || (findings.others && !member->attribute)) continue;
      Sketch child = describeMember(findings, *member);
      const bool fitsAttribute = child.max == 1 && !child.type.empty() && child.children.empty();
      if (child.kind == Sketch::Kind::Attribute && !fitsAttribute) {
        child = {.kind = child.kind, .local = child.local, .min = 0, .type = "any"};
      }
      sketch.children.push_back(std::move(child));
    }
    if (findings.others) sketch.children.push_back(describeOthers(*findings.others));
  }

  Sketch describeMember(const Findings& parent, const Member& member) {
    Sketch sketch{.local = member.name.local, .uri = member.name.uri};
    if (member.attribute || sketch.local.starts_with('@')) sketch.kind = Sketch::Kind::Attribute;
    if (!member.attribute && sketch.local.starts_with('@')) sketch.local.erase(0, 1);
    if (member.findings == &member.own) {
      describeContent(member.own, sketch);
    } else {
      sketch.base = typeNameOf(member);
    }
    // A nil element has attributes but no children.
    if (member.parents < parent.count - (member.attribute ? 0 : parent.nulls)) sketch.min = 0;
    if (member.array && traits_.tabular) {
      wrapInList(sketch, "row");
    } else if (member.array || member.repeats) {
      sketch.max = kUnbounded;
      sketch.min = 0;  // a sample cannot promise that there is always one, nor that a filter leaves one
    }
    return sketch;
  }

  Sketch describeOthers(const Member& others) {
    Sketch sketch = wildcardSketch();

    sketch.type.clear();
    describeContent(others.own, sketch);

    return sketch;
  }

  std::string typeNameOf(const Member& member) {
    const auto [entry, isNew] = typeNames_.try_emplace(member.findings);
    if (isNew) {
      std::string name = member.name.local;
      if (!name.empty()) name[0] = ascii::toUpper(name[0]);
      entry->second = claimTypeName(name, taken_);
      types_.push_back(member.findings);
    }
    return entry->second;
  }

  const Survey& survey_;
  SampleTraits traits_;
  std::vector<const Findings*> types_;
  std::map<const Findings*, std::string> typeNames_;
  std::set<std::string> taken_;
};

}  // namespace

StructureSketch describeSurvey(const Survey& survey, const SampleTraits& traits) {
  return Describer(survey, traits).describe();
}

}  // namespace graft::core
