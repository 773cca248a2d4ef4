#include "runtime/observations.h"

#include <strings.h>

#include <algorithm>

#include "diagnostics/source_text.h"

namespace graft::core {
namespace {

std::string localPart(const std::string& name) { return name.substr(name.find_last_of("}@") + 1); }

bool isReadByName(const Reading& reading, const std::string& name) {
  const std::string local = localPart(name);
  return std::ranges::any_of(reading.projections.all, [&](const Projection& each) {
    return reading.facts[each.number].parent != nullptr && strcasecmp(each.element->local.c_str(), local.c_str()) == 0;
  });
}

std::string pathOf(const Reading& reading, const Projection& projection) {
  const Projection* parent = reading.facts[projection.number].parent;
  return (parent == nullptr ? "" : pathOf(reading, *parent) + '/') + projection.element->name;
}

}  // namespace

Diagnostic describeStranger(const Stranger& stranger) {
  const Element& parent = *stranger.under->element;
  std::vector<std::string> names;
  for (const Element* child : parent.content->children) names.push_back(child->name);
  Diagnostic diagnostic{.message = stranger.name == "#text"
                                       ? "`" + parent.name + "` has text, but no type in the structure"
                                       : "the structure has no `" + stranger.name + "` in `" + parent.name + "`",
                        .hint = suggestName(localPart(stranger.name), names)};
  Node place = *stranger.parent;
  place.line = stranger.line;
  place.column = stranger.column;
  diagnostic.place = placeOf(place);
  diagnostic.path = pathOf(*stranger.parent) + '/' + stranger.name;
  return diagnostic;
}

void Warnings::add(const std::string& identity, Diagnostic warning) {
  constexpr std::size_t kMost = 100;
  if (list_.size() > kMost || !said_.insert(identity).second) return;
  if (list_.size() == kMost) warning = {.message = "there are more warnings, which are left out"};
  warning.warning = true;
  list_.push_back(std::move(warning));
}

void Warnings::completed(const Reading& reading) {
  const std::lock_guard lock(mutex_);
  seen_[&reading].complete = true;
}

void Warnings::note(const Reading& reading, const ParsedBatch& parsed) {
  const std::lock_guard lock(mutex_);
  constexpr std::size_t kMostStrangers = 10'000;
  std::vector<std::uint8_t>& seen = seen_[&reading].projections;
  seen.resize(parsed.seen.size());
  for (std::size_t i = 0; i < seen.size(); ++i) seen[i] |= parsed.seen[i];
  for (const Diagnostic& warning : parsed.warnings) add(warning.message, warning);
  if (reading.projections.everyStranger) return;  // they are violations
  for (const Stranger& stranger : parsed.strangers) {
    if (strangers_.size() == kMostStrangers) strangers_.clear();
    if (!strangers_.emplace(stranger.under, stranger.name).second) continue;
    if (!stranger.under->copied && !isReadByName(reading, stranger.name)) continue;
    Diagnostic warning = describeStranger(stranger);
    warning.message += stranger.under->copied ? ", so `*` does not carry it" : ", so the map does not read it there";
    if (warning.hint.empty()) warning.hint = "add it to the input structure";
    const std::string identity = warning.path;
    add(identity, std::move(warning));
  }
}

std::vector<Diagnostic> Warnings::finish(const std::string& file) {
  for (const auto& [reading, seen] : seen_) {
    if (!seen.complete || seen.projections.empty()) continue;
    for (const Projection& projection : reading->projections.all) {
      const Reading::Facts& facts = reading->facts[projection.number];
      if (!facts.named || facts.parent == nullptr || projection.element->min == 0 ||
          seen.projections[projection.number] != 0 ||
          (seen.projections[facts.parent->number] == 0 && facts.parent->number != 0)) {
        continue;
      }
      const std::string path = pathOf(*reading, projection);
      add(path, {.place = {.file = file},
                 .message = "the map reads `" + projection.element->name +
                            "`, which the structure requires, but the input has none",
                 .hint = "check its name and namespace in the input structure",
                 .path = path});
    }
  }
  return std::move(list_);
}

std::uint64_t countRecords(const Node& node, const RecordTree* records) {
  if (records != nullptr && !records->feeds.empty()) return 1;
  const bool guided = records != nullptr && !records->children.empty() && !records->mirrored;
  if (!guided && node.element->repeats()) return node.resumed ? 0 : 1;
  std::uint64_t count = 0;
  for (const Element* element : node.element->content->children) {
    const RecordTree* below = guided ? records->child(element) : nullptr;
    if (guided && below == nullptr) continue;
    for (const Node* child = node.child(element->index); child != nullptr; child = child->next)
      count += countRecords(*child, below);
  }
  return count;
}

}  // namespace graft::core
