#include "importers/samples/survey.h"

#include "diagnostics/fail.h"
#include "formats/table/names.h"
#include "values/ascii.h"

namespace graft::core {
namespace {

// An object with more names than this is keyed by ids.
constexpr std::size_t kMostNames = 1000;
// The items of a top-level array are rows, which may be as wide as a sheet.
constexpr std::size_t kMostColumns = 16'384;
// A name that nests in itself this deep is recursive. Ordinary documents have an `Id` in an `Id`.
constexpr int kRecursiveDepth = 4;
// Past this many paths, what lies below new ones is carried as `any`.
constexpr std::size_t kMostPaths = 50'000;

bool isBlank(std::string_view text) { return ascii::trimmed(text).empty(); }

const Node* firstChild(const Node& node) { return node.ordered ? node.detail->first : nullptr; }

bool isNilMark(const Node& node) {
  return node.attribute && node.detail->name.local == "nil" && node.detail->name.uri == kSchemaInstanceUri;
}

bool isMember(const Node& node) { return node.kind < NodeKind::TextRun && !isNilMark(node); }

bool hasName(const Member& member, const Name& name, bool attribute) {
  return member.name.local == name.local && member.name.uri == name.uri && member.attribute == attribute;
}

unsigned classifyNumber(std::string_view digits) {
  constexpr std::size_t kAlwaysFits = 18;
  const bool whole = digits.find_first_of(".eE") == std::string_view::npos;
  if (whole && (digits.size() <= kAlwaysFits || tryParseValue(digits, Type::Int64))) return Findings::Integer;
  return tryParseValue(digits, Type::Decimal) ? Findings::Fraction : Findings::Opaque;
}

int nestingOf(const Findings& parent, const QualifiedName& name) {
  int depth = 1;
  for (const Findings* above = &parent; above != nullptr; above = above->parent) {
    if (above->owner != nullptr && above->owner->name == name) ++depth;
  }
  return depth;
}

Member& standIn(Findings& parent, Member& member) {
  return parent.others && !member.attribute ? *parent.others : member;
}

}  // namespace

Member& Survey::memberFor(Findings& parent, const Name& name, bool attribute) {
  if (parent.others && !attribute) return *parent.others;
  for (auto [found, end] = parent.byLocalName.equal_range(name.local); found != end; ++found) {
    if (hasName(*found->second, name, attribute)) return *found->second;
  }
  if (!name.uri.empty()) prefixes_.emplace(name.uri, name.prefix);
  const std::size_t most = &parent == root_.items.get() ? kMostColumns : kMostNames;
  if (!settings_.tabular && !attribute && parent.members.size() >= most) return othersOf(parent);
  return addMember(parent, name, attribute);
}

Member& Survey::addMember(Findings& parent, const Name& name, bool attribute) {
  Member& member = *parent.members.emplace_back(std::make_unique<Member>());
  member.name = {std::string(name.local), std::string(name.uri)};
  member.attribute = attribute;
  member.position = parent.members.size() - 1;
  member.own.parent = &parent;
  member.own.owner = &member;
  parent.byLocalName.emplace(member.name.local, &member);
  overflowed_ = overflowed_ || parent.members.size() > settings_.mostMembers;
  if (attribute) return member;
  if (recursive_.contains(member.name) || nestingOf(parent, member.name) >= kRecursiveDepth) {
    member.findings = &recursive_[member.name];
  } else if (++paths_ > kMostPaths) {
    member.own.seen = Findings::Opaque;
  }
  return member;
}

Member& Survey::othersOf(Findings& parent) {
  if (parent.others) return *parent.others;
  parent.others = std::make_unique<Member>();
  Member& others = *parent.others;
  others.own.parent = &parent;
  // Through a recursive name, a member's findings may be under way or stand elsewhere.
  if (!recursive_.empty() && !parent.members.empty()) others.own.seen = Findings::Opaque;
  for (const auto& member : parent.members) {
    if (!member->attribute) mergeMember(others, *member);
  }
  return others;
}

Findings& Survey::itemsOf(Findings& array) {
  if (!array.items) {
    array.items = std::make_unique<Findings>();
    array.items->parent = &array;
  }
  return *array.items;
}

void Survey::add(const Node& root) { addValue(root_, root); }

void Survey::addValue(Findings& findings, const Node& node) {
  if ((findings.seen & Findings::Opaque) != 0) return;
  if (!node.partial()) ++findings.count;
  switch (node.kind) {
    case NodeKind::Number:
      findings.seen |= classifyNumber(node.text());
      return;
    case NodeKind::Boolean:
      findings.seen |= Findings::Boolean;
      return;
    case NodeKind::Date:
      findings.seen |= Findings::Date;
      return;
    case NodeKind::Time:
      findings.seen |= Findings::Time;
      return;
    case NodeKind::DateTime:
      findings.seen |= Findings::DateTime;
      return;
    case NodeKind::Array:
      findings.seen |= Findings::Array;
      addItems(itemsOf(findings), node);
      return;
    case NodeKind::Null:
      findings.seen |= Findings::Null;
      ++findings.nulls;
      break;
    case NodeKind::Container:
      findings.seen |= Findings::Container;
      break;
    case NodeKind::Text:
      addText(findings, node);
      break;
    default:
      return;  // an error cell says nothing of its column
  }
  if (node.ordered) addChildren(findings, node);
}

void Survey::addItems(Findings& items, const Node& array) {
  for (const Node* item = firstChild(array); item != nullptr; item = item->detail->following) {
    if (item->kind == NodeKind::Broken) failDataAt(placeOf(*item), std::string(item->text()));
    addValue(items, *item);
  }
}

void Survey::addText(Findings& findings, const Node& node) const {
  const Node* child = firstChild(node);
  while (child != nullptr && (child->attribute || !isMember(*child))) child = child->detail->following;
  if (child != nullptr || node.partial()) {
    findings.seen |= Findings::Container;  // its text is the runs between its children
    if (child == nullptr && !isBlank(node.text())) findings.seen |= Findings::Mixed;
    return;
  }
  findings.seen |= isBlank(node.text()) ? Findings::Blank : Findings::Text;
  if (settings_.guessTypes) findings.guess.add(node.text());
}

// Counts all the children before it enters any, since one of a recursive name has these same findings.
void Survey::addChildren(Findings& findings, const Node& node) {
  const std::size_t start = pending_.size();
  const std::uint64_t visit = ++visits_;
  Member* previous = nullptr;
  for (const Node* child = firstChild(node); child != nullptr; child = child->detail->following) {
    if (child->kind == NodeKind::TextRun && (findings.seen & Findings::Container) != 0 && !isBlank(child->text())) {
      findings.seen |= Findings::Mixed;
    }
    if (!isMember(*child)) continue;
    if (overflowed()) break;
    Member& member = nextMember(findings, *child, previous);
    if (!node.partial()) count(member, visit);
    pending_.emplace_back(&member, child);
    previous = &member;
  }
  for (std::size_t i = start, end = pending_.size(); i < end && !overflowed(); ++i) {
    Member& member = standIn(findings, *pending_[i].first);
    const Node& child = *pending_[i].second;
    if (child.kind == NodeKind::Array) {
      member.array = true;
      addItems(*member.findings, child);
    } else {
      addValue(*member.findings, child);
    }
  }
  pending_.resize(start);
}

// Records mostly have their children in one order, so the member that followed last time is tried first.
Member& Survey::nextMember(Findings& parent, const Node& child, Member* previous) {
  Member*& expected = previous != nullptr ? previous->lastFollower : parent.lastFirst;
  if (expected != nullptr && hasName(*expected, child.detail->name, child.attribute)) return *expected;
  Member& member = memberFor(parent, child.detail->name, child.attribute);
  if (&member == parent.others.get() || (previous != nullptr && previous == parent.others.get())) return member;
  if (previous != nullptr && previous != &member) previous->followers.insert(member.position);
  expected = &member;
  return member;
}

void Survey::count(Member& member, std::uint64_t visit) {
  if (member.lastVisit == visit) {
    member.repeats = true;
  } else {
    member.lastVisit = visit;
    ++member.parents;
  }
}

void Survey::merge(const Survey& batch, const Node& root) {
  mergeAll(batch);
  if (root.partial()) countPartial(root_, root, 0);
}

void Survey::addWhole(const Node& root) {
  add(root);
  if (root.partial()) countPartial(root_, root, 0);
}

void Survey::countPartial(Findings& findings, const Node& node, std::size_t depth) {
  if ((findings.seen & Findings::Opaque) != 0) return;
  if (!node.resumed) ++findings.count;
  if (node.kind == NodeKind::Array) {
    countPartialItems(itemsOf(findings), node, depth);
    return;
  }
  if (unfinished_.size() <= depth) unfinished_.resize(depth + 1);
  Visit& state = unfinished_[depth];
  if (!node.resumed) state = {};
  const std::uint64_t visit = ++visits_;
  for (Member* member : state.members) member->lastVisit = visit;

  std::vector<std::pair<Member*, const Node*>> partials;
  for (const Node* child = firstChild(node); child != nullptr; child = child->detail->following) {
    if (!isMember(*child)) continue;
    Member& member =
        child->resumed && state.previous != nullptr ? *state.previous : nextMember(findings, *child, state.previous);
    if (child->partial()) partials.emplace_back(&member, child);
    if (child->resumed) continue;
    if (member.lastVisit != visit) state.members.push_back(&member);
    count(member, visit);
    state.previous = &member;
  }
  for (const auto& [member, child] : partials) {
    Findings& below = *standIn(findings, *member).findings;
    if (child->kind == NodeKind::Array) {
      countPartialItems(below, *child, depth + 1);
    } else {
      countPartial(below, *child, depth + 1);
    }
  }
}

void Survey::countPartialItems(Findings& items, const Node& array, std::size_t depth) {
  for (const Node* item = firstChild(array); item != nullptr; item = item->detail->following) {
    if (item->partial()) countPartial(items, *item, depth + 1);
  }
}

std::unique_ptr<Survey> Survey::folded() const {
  auto result = std::make_unique<Survey>(settings_);
  result->mergeAll(*this);
  return result;
}

void Survey::mergeAll(const Survey& other) {
  prefixes_.insert(other.prefixes_.begin(), other.prefixes_.end());
  for (const auto& entry : other.recursive_) recursive_.try_emplace(entry.first);
  mergeFindings(root_, other.root_);
  for (const auto& [name, findings] : other.recursive_) mergeFindings(recursive_[name], findings);
}

void Survey::mergeFindings(Findings& into, const Findings& from) {
  into.seen |= from.seen;
  if ((into.seen & Findings::Opaque) != 0) return;
  into.count += from.count;
  into.nulls += from.nulls;
  into.guess.merge(from.guess);
  if (from.items) mergeFindings(itemsOf(into), *from.items);
  if (from.others) mergeMember(othersOf(into), *from.others);

  const std::size_t known = into.members.size();
  std::vector<Member*> matches(from.members.size());
  for (const auto& member : from.members) {
    if (from.others && !member->attribute) continue;
    matches[member->position] = &matchFor(into, known, from, *member);
    mergeMember(*matches[member->position], *member);
  }
  if (into.others) return;
  for (const auto& member : from.members) {
    for (const std::size_t follower : member->followers) {
      matches[member->position]->followers.insert(matches[follower]->position);
    }
  }
}

// As when a table is read, a column's very name wins, and otherwise case does not matter.
Member& Survey::matchFor(Findings& into, std::size_t known, const Findings& from, const Member& member) {
  const std::string& name = member.name.local;
  if (settings_.tabular && !member.array && !into.byLocalName.contains(name)) {
    for (std::size_t i = 0; i < known; ++i) {
      const std::string& other = into.members[i]->name.local;
      if (!from.byLocalName.contains(other) && foldName(other) == foldName(name)) return *into.members[i];
    }
  }
  return memberFor(into, {name, {}, member.name.uri}, member.attribute);
}

void Survey::mergeMember(Member& into, const Member& from) {
  into.repeats = into.repeats || from.repeats;
  into.array = into.array || from.array;

  into.parents += from.parents;
  if (from.findings == &from.own) {
    mergeFindings(*into.findings, from.own);
  } else if (into.name != from.name) {
    into.own.seen |= Findings::Opaque;  // a recursive name among ids
  }
}

}  // namespace graft::core
