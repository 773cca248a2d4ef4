#include "maps/routines.h"

#include <set>

namespace graft::core {
namespace {

// The names that a routine calls; `..` stands among them if it has such a step.
class Mentions {
 public:
  explicit Mentions(const RoutineSyntax& routine) {
    add(routine.value);
    add(routine.body);
  }

  std::set<std::string> names;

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
    if (expr.kind == Expr::Kind::Call) names.insert(expr.word.text);
    add(expr.arguments);
    for (const StepSyntax& step : expr.steps) {
      if (step.axis == StepSyntax::Axis::Parent) names.insert("..");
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
    if (statement.kind == Statement::Kind::Call) names.insert(statement.name.text);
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
  std::map<std::string, std::set<std::string>> reached;
  for (const auto& [name, facts] : table) reached[name] = Mentions(*facts.syntax).names;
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

}  // namespace graft::core
