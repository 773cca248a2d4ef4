#include "jobs/job_syntax.h"
#include "syntax/expression_parser.h"

namespace graft::core {
namespace {

using ClauseKind = ClauseSyntax::Kind;

class JobParser : public ExpressionParser {
 public:
  using ExpressionParser::ExpressionParser;

  JobSyntax run() {
    JobSyntax job;
    parseFile([&] { at("param") ? parseParam(job.params) : parseStep(job.steps); });
    return job;
  }

 private:
  void parseParam(std::vector<ParamSyntax>& params) {
    const Span keyword = take().span;
    ParamSyntax& param = params.emplace_back(ParamSyntax{.variable = expectVariable()});
    if (at(Token::Kind::Name)) param.type = takeWord();
    if (accept("=")) param.value = parseValue();
    param.span = spanFrom(keyword);
  }

  void parseStep(std::vector<StepOfJob>& steps) {
    StepOfJob step{.span = peek().span};
    if (accept("run")) {
      step.definition = parseReference("a map");
      parseClauses(step);
    } else if (accept("convert")) {
      step.kind = StepOfJob::Kind::Convert;
      parseClauses(step);
    } else if (accept("each")) {
      parseEach(step);
    } else if (accept("move")) {
      step.kind = StepOfJob::Kind::Move;
      step.clauses.push_back({.kind = ClauseKind::From, .span = step.span, .value = parseExpression()});
      step.clauses.push_back({.kind = ClauseKind::To, .span = expect("to"), .value = parseExpression()});
    } else {
      failAmong("a step", {"run", "convert", "each", "move"});
    }
    steps.push_back(std::move(step));
  }

  void parseEach(StepOfJob& step) {
    const Nested nested(*this);
    step.kind = StepOfJob::Kind::Each;
    step.variable = expectVariable();
    const Span keyword = expect("in", "write `each $file in \"in/*.xml\" { ... }`");
    step.clauses.push_back({.kind = ClauseKind::From, .span = keyword, .value = parseValue()});
    parseBlock([&] { parseStep(step.body); });
  }

  void parseClauses(StepOfJob& step) {
    std::size_t unfinished = 0;
    parseBlock([&] {
      ++unfinished;
      parseClause(step);
      --unfinished;
    });
    step.whole = unfinished == 0;
  }

  void parseClause(StepOfJob& step) {
    const bool runsMap = step.kind == StepOfJob::Kind::Run;
    if (accept("from")) {
      parseValueClause(step, ClauseKind::From);
    } else if (accept("to")) {
      parseValueClause(step, ClauseKind::To);
    } else if (accept("rejects")) {
      parseValueClause(step, ClauseKind::Rejects);
    } else if (accept("validate")) {
      step.validate = true;
    } else if (runsMap && accept("lookup")) {
      parseValueClause(step, ClauseKind::Lookup);
    } else if (runsMap && accept("param")) {
      parseValueClause(step, ClauseKind::Param);
    } else if (runsMap) {
      failAmong("a line of `run`", {"from", "to", "lookup", "param", "rejects", "validate"});
    } else if (accept("structure")) {
      step.definition = parseReference("a structure");
    } else if (accept("types")) {
      step.types = true;
    } else if (accept("loop")) {
      const Expr path = parseExpression();
      step.loop = path.kind == Expr::Kind::Text ? path.word.text : std::string(path.span.text());
    } else {
      failAmong("a line of `convert`", {"from", "to", "structure", "types", "loop", "rejects", "validate"});
    }
  }

  void parseValueClause(StepOfJob& step, ClauseKind kind) {
    ClauseSyntax clause{.kind = kind, .span = previous().span};
    if (kind == ClauseKind::Lookup || kind == ClauseKind::Param) {
      clause.name = expectVariable();
      expect("=");
    } else if (kind == ClauseKind::To && at(Token::Kind::Name) && peek(1).is("=")) {
      clause.name = takeWord();
      take();
    }
    clause.value = parseValue();
    const bool takesFormat = kind != ClauseKind::Param && kind != ClauseKind::Rejects;
    const bool takesAppend = kind == ClauseKind::To || kind == ClauseKind::Rejects;
    clause.append = takesAppend && accept("append");
    if (takesFormat && accept("as")) clause.format = parseConfigured("a format");
    clause.append = clause.append || (takesAppend && accept("append"));
    step.clauses.push_back(std::move(clause));
  }

  [[noreturn]] void failAmong(std::string_view what, const std::vector<std::string>& keywords) {
    std::string list;
    for (const std::string& keyword : keywords) list += (list.empty() ? "it starts with one of: " : ", ") + keyword;
    const std::string near = suggestName(peek().text, keywords);
    failExpected(what, near.empty() ? list : near);
  }
};

}  // namespace

JobSyntax parseJob(const SourceText& source, Mistakes& mistakes) { return JobParser(source, mistakes).run(); }

}  // namespace graft::core
