// What dropping a lookup's key on an input element means.

#include <cctype>
#include <format>

#include "api/authoring/edits.h"
#include "diagnostics/fail.h"

namespace graft::authoring {
namespace {

// The outermost loops in which the element has one value.
std::vector<const Site*> loopsThatFix(const Survey& survey, const Trail& element) {
  std::vector<const Site*> loops;
  for (const Site& site : survey.sites) {
    if (site.loop() == nullptr || !site.block.empty() || !wayTo(element, site.inner).repeats.empty()) continue;
    if (loops.empty() || !site.isInside(*loops.back())) loops.push_back(&site);
  }
  return loops;
}

std::string freeVariable(const Trail& rows, const Scope& scope) {
  const auto initial = static_cast<unsigned char>(rows.origin[1]);
  const std::string letter(1, std::isalpha(initial) != 0 ? static_cast<char>(std::tolower(initial)) : 'j');
  std::string name = letter;
  for (int number = 2; scope.variables.contains(name); ++number) name = letter + std::to_string(number);
  return name;
}

const core::JoinSyntax* joinOver(const Survey& survey, const Site& site, const Trail& rows) {
  for (const core::JoinSyntax& join : site.loop()->joins) {
    if (survey.resolve(join.source, site.inner) == rows) return &join;
  }
  return nullptr;
}

std::vector<Splice> joining(const Survey& survey, const Site& site, const Trail& rows, const Trail& key,
                            const Trail& probe, const std::string& kind) {
  const core::JoinSyntax* existing = joinOver(survey, site, rows);
  const std::string variable = existing == nullptr ? freeVariable(rows, site.inner) : existing->variable.text;
  const std::string step = key.below(rows.depth());
  const std::string equality =
      std::format("${}{}{} == {}", variable, step.empty() ? "" : "/", step, wayTo(probe, site.inner).path);
  if (existing == nullptr) {
    return {
        inserting(endOfJoins(*site.loop()), std::format(" {} {} as ${} on {}", kind, rows.key(), variable, equality))};
  }
  if (!existing->on) return {inserting(existing->span.end, " on " + equality)};
  const Span on = existing->on->span;
  if (existing->on->word.text != "Or") return {inserting(on.end, " and " + equality)};
  return {inserting(on.begin, "("), inserting(on.end, ") and " + equality)};
}

}  // namespace

Outcome join(MapEditor& editor, const Edit& edit) {
  const Survey& survey = editor.survey();
  Trail key = survey.input(edit.source);
  Trail probe = survey.input(edit.text);
  if (key.origin.empty()) std::swap(key, probe);
  if (key.origin == probe.origin) {
    core::failUsage("a join is between a lookup's key and an element of the input",
                    "to map this, drop it on the output");
  }
  for (const Trail* end : {&key, &probe}) {
    if (!end->lost.empty() || end->content().type == core::Type::None) {
      core::failUsage(std::format("`{}` has no value to compare", end->key()), "join two leaves");
    }
  }
  const std::vector<std::size_t> repeats = wayTo(key, {}).repeats;
  if (repeats.empty())
    core::failUsage(std::format("`{}` occurs once, so it needs no join", key.key()), "drop it on the output");
  const Trail rows = key.upTo(repeats.back());
  const std::vector<const Site*> loops = loopsThatFix(survey, probe);
  if (loops.empty()) {
    core::failUsage(std::format("no loop passes over `{}` yet", probe.key()), "map it, or a neighbour, first");
  }
  Outcome outcome{.question = std::format("Join `{}` on `{}` = `{}`", key.origin, key.last().name, probe.last().name)};
  for (std::size_t i = 0; i < loops.size(); ++i) {
    const Site& site = *loops[i];
    const std::string name = site.target.below(1);
    const bool joined = joinOver(survey, site, rows) != nullptr;
    for (const std::string kind : {"left join", "join"}) {
      const std::string id = std::format("{} {}", kind, i);
      if (edit.answer == id) {
        outcome = {.element = site.target.key()};
        editor.apply(joining(survey, site, rows, key, probe, kind));
        return outcome;
      }
      if (joined && kind == "join") outcome.answers.push_back({id, "Add the key to " + name, "both keys must match"});
      if (!joined)
        outcome.answers.push_back({id, (kind == "join" ? "Keep only a matching " : "Keep every ") + name, kind});
    }
  }
  return outcome;
}

}  // namespace graft::authoring
