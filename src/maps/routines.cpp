#include "maps/routines.h"

#include <algorithm>
#include <format>
#include <set>

#include "diagnostics/limits.h"

namespace graft::core {
namespace {

// What a routine's own text holds.
class Mentions {
 public:
  explicit Mentions(const RoutineSyntax& routine) {
    add(routine.value);
    add(routine.body);
  }

  std::vector<CallSyntax> calls;
  bool climbs = false;

 private:
  template <class Item>
  void add(const std::optional<Item>& item) {
    if (item) add(*item);
  }
  template <class Item>
  void add(const std::vector<Item>& items) {
    for (const Item& item : items) add(item);
  }
  void add(const Expr& expr) {
    if (expr.kind == Expr::Kind::Call) calls.push_back({&expr.word, expr.arguments.size()});
    add(expr.arguments);
    for (const StepSyntax& step : expr.steps) {
      if (step.axis == StepSyntax::Axis::Parent) climbs = true;
      add(step.conditions);
    }
    if (expr.loop) add(*expr.loop);
  }
  void add(const LoopSyntax& loop) {
    add(loop.source);
    for (const JoinSyntax& join : loop.joins) {
      add(join.source);
      add(join.on);
    }
    add(loop.where);
    for (const CarrySyntax& carry : loop.carries) {
      add(carry.start);
      add(carry.next);
    }
    add(loop.groupBy);
    add(loop.distinctBy);
    for (const SortKeySyntax& key : loop.sortBy) add(key.key);
    add(loop.limit);
  }
  void add(const Statement& statement) {
    if (statement.kind == Statement::Kind::Call) calls.push_back({&statement.name, statement.arguments.size(), true});
    add(statement.value);
    add(statement.condition);
    add(statement.loop);
    add(statement.arguments);
    add(statement.body);
  }
};

void parseUsedFiles(Program& program, Library& library, Mistakes& mistakes) {
  std::set<const SourceText*> seen = {program.syntax.source.get()};
  std::vector<Reference> wanted = program.syntax.uses;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const std::shared_ptr<const SourceText> source = library.find(wanted[i], "map", mistakes);
    if (!source || !seen.insert(source.get()).second) continue;
    const MapSyntax& used = program.used.emplace_back(parseMap(source, mistakes));
    wanted.insert(wanted.end(), used.uses.begin(), used.uses.end());
  }
}

void findFacts(RoutineTable& table) {
  // The names that each routine calls; `..` stands among them if it has such a step.
  std::map<std::string, std::set<std::string>> reached;
  for (const auto& [name, facts] : table) {
    const Mentions mentions(*facts.syntax);
    std::set<std::string>& names = reached[name];
    for (const CallSyntax& call : mentions.calls) names.insert(call.name->text);
    if (mentions.climbs) names.insert("..");
  }
  for (auto& [name, names] : reached) {
    std::vector<std::string> waiting(names.begin(), names.end());
    while (!waiting.empty()) {
      const auto called = reached.find(waiting.back());
      waiting.pop_back();
      if (called == reached.end() || called->first == name) continue;
      for (const std::string& further : called->second) {
        if (names.insert(further).second) waiting.push_back(further);
      }
    }
    RoutineFacts& facts = table[name];
    facts.recursive = names.contains(name);
    facts.counts = names.contains("LoopIndex");
    facts.climbs = names.contains("..");
  }
}

std::optional<Diagnostic> mistakeInBuiltInCall(const CallSyntax& call, const Function& function) {
  const std::size_t count = call.argumentCount;
  const auto required = static_cast<std::size_t>(std::count_if(function.parameters.begin(), function.parameters.end(),
                                                               [](const Parameter& each) { return !each.optional; }));
  if (count >= required && (count == 0 || function.parameterAt(count - 1) != nullptr)) return std::nullopt;
  return diagnosticAt(call.name->span,
                      std::format("too {} arguments for {}", count < required ? "few" : "many", function.name),
                      "it is " + function.signature());
}

Diagnostic noSuchRoutine(const CallSyntax& call, const Registry& functions, const RoutineTable& routines) {
  const std::string& name = call.name->text;
  std::vector<std::string> names;
  for (const auto& each : routines) names.push_back(each.first);
  for (const auto& each : functions.all()) names.push_back(each->name);
  const bool fromTalend = name.starts_with("Ag") && functions.find(name.substr(2)) != nullptr;
  return diagnosticAt(call.name->span, std::format("there is no {} `{}`", call.block ? "block" : "function", name),
                      suggestName(fromTalend ? name.substr(2) : name, names));
}

}  // namespace

RoutineTable gatherRoutines(Program& program, Library& library, Mistakes& mistakes) {
  parseUsedFiles(program, library, mistakes);
  RoutineTable table;
  const auto addAll = [&](const MapSyntax& map) {
    for (const RoutineSyntax& routine : map.routines) {
      const Word& name = routine.name;
      const auto [entry, isNew] = table.emplace(name.text, RoutineFacts{&routine});
      if (!isNew) {
        mistakes.add(name.span,
                     "`" + name.text + "` is already defined, at " + toString(entry->second.syntax->name.span.place()));
      } else if (routine.value && program.functions.find(name.text) != nullptr) {
        mistakes.add(name.span, "`" + name.text + "` is a built-in function", "give yours another name");
      }
    }
  };
  for (const MapSyntax& used : program.used) addAll(used);
  addAll(program.syntax);
  findFacts(table);
  return table;
}

std::optional<Diagnostic> mistakeInCall(const CallSyntax& call, const Registry& functions,
                                        const RoutineTable& routines) {
  const Word& name = *call.name;
  const Function* builtIn = functions.find(name.text);
  if (builtIn != nullptr && !call.block) return mistakeInBuiltInCall(call, *builtIn);
  const auto found = routines.find(name.text);
  if (found == routines.end() && builtIn == nullptr) return noSuchRoutine(call, functions, routines);
  if (found == routines.end() || found->second.syntax->value.has_value() == call.block) {
    return diagnosticAt(name.span,
                        std::format("`{}` is a {}", name.text,
                                    call.block ? "function, which gives a value" : "block, which gives no value"),
                        call.block ? std::format("write `name = {}(...)`", name.text)
                                   : std::format("write `name {{ {}(...) }}`", name.text));
  }
  const std::size_t wanted = found->second.syntax->parameters.size();
  if (wanted == call.argumentCount) return std::nullopt;
  return diagnosticAt(name.span, std::format("`{}` takes {} argument{}, not {}", name.text, wanted,
                                             wanted == 1 ? "" : "s", call.argumentCount));
}

std::vector<Diagnostic> warningsOfUnusedRoutines(const Program& program, const RoutineTable& routines) {
  std::vector<Diagnostic> warnings;
  for (const RoutineSyntax& routine : program.syntax.routines) {
    const Mentions mentions(routine);
    for (const CallSyntax& call : mentions.calls) {
      std::optional<Diagnostic> mistake = mistakeInCall(call, program.functions, routines);
      if (!mistake) continue;
      mistake->message += std::format("; this becomes an error once `{}` is called", routine.name.text);
      mistake->warning = true;
      warnings.push_back(std::move(*mistake));
      if (warnings.size() == limits::kMistakes) return warnings;
    }
  }
  return warnings;
}

}  // namespace graft::core
