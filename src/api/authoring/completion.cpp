#include <algorithm>
#include <cctype>

#include "api/authoring/map_editor.h"
#include "syntax/printing.h"

namespace graft::authoring {
namespace {

// Where the path or name that `text` ends with begins, and where its last step does.
struct Tail {
  std::size_t path = 0;
  std::size_t step = 0;
  bool inLiteral = false;
};

Tail tailOf(const std::string& text) {
  const std::size_t lineStart = text.find_last_of("\r\n") + 1;
  Tail tail{lineStart, lineStart};
  unsigned char quote = 0;
  for (std::size_t i = lineStart; i < text.size(); ++i) {
    const auto letter = static_cast<unsigned char>(text[i]);
    if (quote != 0) {
      if (letter == '\\' && quote != '\'') ++i;
      if (letter == quote && quote != '#') quote = 0;
    } else if (letter == '`' || letter == '"' || letter == '\'' || letter == '#') {
      quote = letter;
    } else if (letter == '/') {
      tail.step = i + 1;
    } else if (letter < 0x80 && std::isalnum(letter) == 0 && !std::string_view("_-.:@$").contains(letter)) {
      tail.path = tail.step = i + 1;
    }
  }
  tail.inLiteral = quote != 0 && quote != '`';
  return tail;
}

void addChildren(const std::optional<Trail>& parent, std::vector<Candidate>& candidates) {
  if (!parent || !parent->lost.empty()) return;
  for (const Element* child : parent->content().children) {
    const core::Type type = child->content->type;
    std::string detail(type == core::Type::None ? "parent" : core::typeName(type));
    if (child->repeats()) detail += ", repeats";
    if (!child->wildcard) candidates.push_back({core::spellName(child->name), "element", detail});
  }
}

void addNames(const Survey& survey, const Scope& scope, std::vector<Candidate>& candidates) {
  addChildren(scope.current, candidates);
  for (const auto& [name, variable] : scope.variables) {
    candidates.push_back({'$' + name, "variable", variable.trail ? variable.trail->last().name : ""});
  }
  const auto addRoutines = [&](const core::MapSyntax& map) {
    for (const core::RoutineSyntax& routine : map.routines) candidates.push_back({routine.name.text, "function", ""});
  };
  addRoutines(survey.program->syntax);
  std::for_each(survey.program->used.begin(), survey.program->used.end(), addRoutines);
  for (const auto& function : core::Registry::builtIn().all()) {
    candidates.push_back({function->name, "function", function->signature().substr(function->name.size())});
  }
}

Scope scopeAt(const MapEditor& editor, const Spot& spot, bool inSource) {
  const Trail target = editor.survey().output(spot.element);
  if (const Site* site = editor.survey().siteAt(spot)) return inSource ? site->outer : site->inner;
  std::optional<Copy> copy = editor.survey().copyOf(target);
  if (!copy) return editor.hostOf(target).inner;
  if (spot.field != Field::Value && !inSource && target.last().repeats()) copy->scope.current = copy->source;
  return copy->scope;
}

}  // namespace

Completion complete(const Subject& map, const std::optional<Spot>& spot, const std::string& before) {
  Sources sources(map);
  const MapEditor editor(sources);
  const Survey& survey = editor.survey();
  const Tail tail = tailOf(before);
  Completion completion{.typed = before.substr(tail.step)};
  if (tail.inLiteral || survey.sites.empty()) return completion;
  const core::SourceText start{"", before.substr(tail.path, std::max(tail.step, tail.path + 2) - tail.path - 1)};
  core::Mistakes ignored;
  const Expr parent = tail.step == tail.path ? Expr() : core::parseExpressionText(start, ignored);

  const Site* site = spot ? nullptr : survey.siteAround(before.size());
  if (site == nullptr) site = &survey.sites.front();
  const std::size_t previous = tail.path == 0 ? std::string::npos : before.find_last_not_of(" \t", tail.path - 1);
  const bool first = previous == std::string::npos || std::string_view("\r\n{;").contains(before[previous]);
  if (first && !spot) {
    const bool ownName = site->statement != nullptr && site->statement->span.begin >= tail.path;
    Trail target = (ownName ? site->parent : site)->target;
    for (const core::StepSyntax& step : parent.steps) target = target.down(step.name.text);
    addChildren(target, completion.candidates);
    return completion;
  }
  const bool afterFor = !first && std::string_view(before).substr(0, previous + 1).ends_with(" for");
  const Scope scope = spot       ? scopeAt(editor, *spot, first && spot->field == Field::Loop)
                      : afterFor ? site->outer
                                 : site->inner;
  if (tail.step == tail.path) {
    addNames(survey, scope, completion.candidates);
  } else {
    addChildren(survey.resolve(parent, scope), completion.candidates);
  }
  return completion;
}

}  // namespace graft::authoring
