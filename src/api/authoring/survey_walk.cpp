#include <algorithm>

#include "api/authoring/survey.h"

namespace graft::authoring {
namespace {

// Blocks that each call the next twice would never end.
constexpr std::size_t kMostSteps = 50'000;

using Trails = std::vector<Trail>;

void addOnce(Trails& trails, const Trail& trail) {
  if (!std::ranges::contains(trails, trail)) trails.push_back(trail);
}

class Walker {
 public:
  explicit Walker(Survey& survey) : survey_(survey), program_(*survey.program) {}

  void run() {
    for (const core::MapParameter& parameter : program_.parameters) global_.variables[parameter.name] = {};
    for (const Trail& root : survey_.roots) {
      if (root.origin.empty()) global_.current = root;
      if (!root.origin.empty()) global_.variables[root.origin.substr(1)] = {.trail = root};
    }
    Site& top =
        survey_.sites.emplace_back(Site{.target = rootOf(*program_.output), .outer = global_, .inner = global_});
    walk(program_.syntax.statements, top, global_);
  }

 private:
  void walk(const std::vector<Statement>& statements, Site& parent, Scope scope) {
    for (const Statement& statement : statements) {
      if (++steps_ > kMostSteps) return;
      site_ = &parent;
      if (statement.kind == Statement::Kind::Call) {
        walkCall(statement, parent, scope);
      } else if (statement.kind == Statement::Kind::Let && statement.value) {
        scope.variables[statement.name.text] = variableFor(*statement.value, scope);
      } else if (statement.kind == Statement::Kind::Assert) {
        note(Role::Filter, statement.condition, scope);
        note(Role::Filter, statement.value, scope);
      } else {
        walkSite(statement, parent, scope);
      }
    }
  }

  void walkSite(const Statement& statement, Site& parent, const Scope& scope) {
    Site& site = survey_.sites.emplace_back(Site{&statement, &parent, parent.target, scope, scope});
    site_ = &site;
    parent.inside.push_back(&site);
    if (!calls_.empty()) site.block = calls_.back()->name.text;
    for (const core::Word& step : statement.target) site.target = site.target.down(step.text);
    if (statement.loop) {
      site.inner = readLoop(*statement.loop, scope, [&](Role role, const Trail& source) { note(role, source); });
      for (const core::JoinSyntax& join : statement.loop->joins) {
        if (join.on) noteKeys(*join.on, site.inner);
      }
    }
    note(Role::Filter, statement.condition, scope);
    note(Role::Value, statement.value, scope);
    if (site.is(Statement::Kind::Star)) {
      site.copied = statement.value ? survey_.resolve(*statement.value, scope) : scope.current;
    }
    walk(statement.body, site, site.inner);
  }

  const core::RoutineSyntax* blockNamed(const std::string& name) const {
    const auto in = [&](const core::MapSyntax& map) -> const core::RoutineSyntax* {
      for (const core::RoutineSyntax& routine : map.routines) {
        if (routine.name.text == name) return &routine;
      }
      return nullptr;
    };
    const core::RoutineSyntax* found = in(program_.syntax);
    for (const core::MapSyntax& used : program_.used) found = found == nullptr ? in(used) : found;
    return found;
  }

  void walkCall(const Statement& call, Site& parent, const Scope& scope) {
    const core::RoutineSyntax* block = blockNamed(call.name.text);
    if (block == nullptr || std::ranges::contains(calls_, block)) return;
    Scope inner = scope;
    inner.variables = global_.variables;
    for (std::size_t i = 0; i < call.arguments.size() && i < block->parameters.size(); ++i) {
      inner.variables[block->parameters[i].text] = variableFor(call.arguments[i], scope);
    }
    calls_.push_back(block);
    walk(block->body, parent, std::move(inner));
    calls_.pop_back();
  }

  Variable variableFor(const Expr& value, const Scope& scope) {
    Variable variable{.trail = survey_.resolve(value, scope)};
    read(value, scope, variable.sources);
    return variable;
  }

  void note(Role role, const Trail& source) { survey_.readings.push_back({source, site_, role}); }

  void note(Role role, const std::optional<Expr>& expr, const Scope& scope) {
    Trails sources;
    if (expr) read(*expr, scope, sources);
    for (const Trail& source : sources) note(role, source);
  }

  // Each equality of a join's condition links the two keys.
  void noteKeys(const Expr& condition, const Scope& scope) {
    if (condition.kind == Expr::Kind::Call && condition.word.text == "And") {
      for (const Expr& part : condition.arguments) noteKeys(part, scope);
      return;
    }
    const bool equality = condition.word.text == "Equal" && condition.arguments.size() == 2;
    Trails left;
    Trails right;
    read(equality ? condition.arguments[0] : condition, scope, left);
    if (equality) read(condition.arguments[1], scope, right);
    if (left.size() == 1 && right.size() == 1) {
      survey_.readings.push_back({left.front(), site_, Role::Join, right.front()});
      return;
    }
    for (const Trail& source : left) note(Role::Join, source);
    for (const Trail& source : right) note(Role::Join, source);
  }

  // Passes on what each clause reads, but for the conditions of joins, and gives the scope inside the loop.
  Scope readLoop(const core::LoopSyntax& loop, const Scope& outer, core::Callback<void(Role, const Trail&)> found) {
    const auto clause = [&](Role role, const Expr& expr, const Scope& scope) {
      Trails sources;
      read(expr, scope, sources);
      for (const Trail& source : sources) found(role, source);
      return sources;
    };
    Scope inner = survey_.enter(loop, outer);
    inner.itemSources = clause(Role::Loop, loop.source, outer);
    if (loop.variable) inner.variables[loop.variable->text].sources = inner.itemSources;
    for (const core::JoinSyntax& join : loop.joins) clause(Role::Join, join.source, inner);
    if (loop.where) clause(Role::Filter, *loop.where, inner);
    for (const core::CarrySyntax& carry : loop.carries) {
      Trails sources;
      read(carry.start, outer, sources);
      read(carry.next, inner, sources);
      inner.variables[carry.variable.text].sources = sources;
    }
    for (const Expr& key : loop.groupBy) clause(Role::Loop, key, inner);
    for (const Expr& key : loop.distinctBy) clause(Role::Loop, key, inner);
    for (const core::SortKeySyntax& sort : loop.sortBy) clause(Role::Loop, sort.key, inner);
    if (loop.limit) clause(Role::Loop, *loop.limit, outer);
    return inner;
  }

  // Adds the elements that the expression's value is made of.
  void read(const Expr& expr, const Scope& scope, Trails& sources) {
    if (expr.kind == Expr::Kind::Path) {
      readPath(expr, scope, sources);
    } else if (expr.kind == Expr::Kind::For) {
      const Scope inner = readLoop(*expr.loop, scope, [&](Role, const Trail& source) { addOnce(sources, source); });
      for (const core::JoinSyntax& join : expr.loop->joins) {
        if (join.on) read(*join.on, inner, sources);
      }
      read(expr.arguments.front(), inner, sources);
    } else {
      for (const Expr& argument : expr.arguments) read(argument, scope, sources);
    }
  }

  void readPath(const Expr& path, const Scope& scope, Trails& sources) {
    const std::optional<Trail> trail = survey_.resolve(path, scope);
    const auto variable = scope.variables.find(path.word.text);
    const bool relative = path.origin == Expr::Origin::Current;
    if (relative && calls_.empty()) survey_.relativePaths.push_back({&path, site_, scope.mover, trail});
    if (trail) {
      addOnce(sources, *trail);
    } else if (relative && scope.current) {
      addOnce(sources, *scope.current);
    } else if (relative || variable != scope.variables.end()) {
      for (const Trail& source : relative ? scope.itemSources : variable->second.sources) addOnce(sources, source);
    }
    Expr start{.kind = Expr::Kind::Path, .word = path.word, .origin = path.origin};
    for (const core::StepSyntax& step : path.steps) {
      start.steps.push_back({step.axis, step.name});
      for (const Expr& condition : step.conditions) {
        read(condition, {survey_.resolve(start, scope), &step, {}, scope.variables}, sources);
      }
    }
  }

  Survey& survey_;
  const core::Program& program_;
  Scope global_;
  const Site* site_ = nullptr;
  std::vector<const core::RoutineSyntax*> calls_;
  std::size_t steps_ = 0;
};

}  // namespace

void walkStatements(Survey& survey) { Walker(survey).run(); }

}  // namespace graft::authoring
