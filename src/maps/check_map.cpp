// Checks what stands above a map's statements, and puts the checker's parts together.
#include "maps/statement_checker.h"

namespace graft::core {
namespace {

std::shared_ptr<const Structure> loadStructure(const Reference& reference, Library& library, Mistakes& mistakes) {
  const std::shared_ptr<const SourceText> source = library.find(reference, "structure", mistakes);
  return source ? library.structure(source, mistakes) : nullptr;
}

void addParameter(Program& program, ExpressionChecker& expressions, const Word& name, Type type, const Term* fallback) {
  Term* term = expressions.terms.make(Term::Kind::Parameter, name.span, {.type = type});
  term->index = program.parameters.size();
  term->name = '$' + name.text;
  program.parameters.push_back({name.text, name.span, type, fallback});
  expressions.addGlobal(name, term);
}

void checkParameter(const ParamSyntax& param, Program& program, ExpressionChecker& expressions, Mistakes& mistakes) {
  TermMaker& terms = expressions.terms;
  const Term* fallback =
      param.value ? terms.one(expressions.check(*param.value, expressions.top()), Wants::Anything) : nullptr;
  if (fallback != nullptr && fallback->readsData) {
    mistakes.add(param.value->span, "a parameter's default cannot read the input", "use `let` for that");
  }
  Type type = fallback == nullptr || fallback->shape.type <= Type::Any ? Type::String : fallback->shape.type;
  if (type == Type::Int64) type = Type::Decimal;  // `param $rate = 1` can be given 1.5
  if (param.type) {
    type = typeNamed(param.type->text).value_or(Type::None);
    if (type <= Type::Any) {
      mistakes.add(param.type->span, "`" + param.type->text + "` is not a type of value",
                   "the types are string, int32, int64, decimal, double, boolean, date, time and datetime");
    }
  }
  addParameter(program, expressions, param.variable, type, fallback);
}

void checkLookup(const LookupSyntax& lookup, Program& program, ExpressionChecker& expressions, Library& library,
                 Mistakes& mistakes) {
  MapLookup result{lookup.variable.text, lookup.variable.span, loadStructure(lookup.structure, library, mistakes)};
  if (!result.structure) return expressions.addGlobal(lookup.variable, expressions.terms.invalid());
  if (lookup.file) result.file = pathFrom(program.syntax.source->name, lookup.file->text);
  result.root = expressions.terms.makeReach(*result.structure->root, static_cast<int>(program.lookups.size()));
  Term* term = expressions.terms.make(Term::Kind::Lookup, lookup.variable.span, {.reaches = {result.root}});
  term->index = program.lookups.size();
  term->name = '$' + result.name;
  program.lookups.push_back(std::move(result));
  expressions.addGlobal(lookup.variable, term);
}

}  // namespace

std::shared_ptr<const Program> checkMap(std::shared_ptr<const SourceText> source, Library& library,
                                        const Registry& functions, Mistakes& mistakes) {
  auto program = std::make_shared<Program>();
  program->functions = functions;
  program->syntax = parseMap(std::move(source), mistakes);
  const MapSyntax& syntax = program->syntax;
  const RoutineTable routines = gatherRoutines(*program, library, mistakes);
  ExpressionChecker expressions(*program, mistakes, routines);

  const bool onlyRoutines = !syntax.input && !syntax.output && syntax.statements.empty() && !syntax.routines.empty();
  if (onlyRoutines) return program;  // a file for `use`, whose routines are checked where they are called
  const Span start{syntax.source.get(), 0, 0};
  if (!syntax.input) mistakes.add(start, "the map does not say what it reads", "add `input STRUCTURE`");
  if (!syntax.output) {
    mistakes.add(start, "the map does not say what it writes", "add `output STRUCTURE` or `output NAME as FORMAT`");
  }
  if (syntax.input) program->input = loadStructure(*syntax.input, library, mistakes);
  if (program->input) program->outside = expressions.terms.makeReach(*program->input->root, -1);
  for (const ParamSyntax& param : syntax.params) checkParameter(param, *program, expressions, mistakes);
  for (const LookupSyntax& lookup : syntax.lookups) checkLookup(lookup, *program, expressions, library, mistakes);
  if (!syntax.output) return program;

  if (syntax.output->format) {
    InferredOutput inferred(syntax);
    program->root =
        StatementChecker(*program, mistakes, expressions, &inferred).root(*inferred.root, syntax.statements);
    program->output = inferred.finish();
    if (syntax.output->list && !inferred.root->content->list && mistakes.empty()) {
      mistakes.add(syntax.output->span, "a `list` holds one child, which repeats",
                   "leave `list` out, or write one loop");
    }
  } else {
    program->output = loadStructure(syntax.output->structure, library, mistakes);
    if (!program->output) return program;
    program->root =
        StatementChecker(*program, mistakes, expressions, nullptr).root(*program->output->root, syntax.statements);
  }
  if (!mistakes.empty()) return program;
  for (Diagnostic& warning : warningsOfUnusedRoutines(*program, routines))
    program->warnings.push_back(std::move(warning));
  return program;
}

std::shared_ptr<const Program> checkFormula(const Expr& expression, const std::vector<std::string>& variables,
                                            const Registry& functions, Mistakes& mistakes) {
  auto program = std::make_shared<Program>();
  program->functions = functions;
  ExpressionChecker expressions(*program, mistakes, {});
  for (const std::string& name : variables) addParameter(*program, expressions, {name}, Type::String, nullptr);
  program->root.value = expressions.check(expression, expressions.top());
  return program;
}

}  // namespace graft::core
