
#include <algorithm>
#include <format>

#include "maps/map_syntax.h"
#include "syntax/expression_parser.h"

namespace graft::core {
namespace {

using Kind = Token::Kind;

const std::vector<std::string>& declarationKeywords() {
  static const std::vector<std::string> words = {"input", "output", "lookup", "param", "use", "function", "block"};
  return words;
}

// A statement with a mistake is kept where its start is understood, with an Invalid expression, so that the checker
// does not also miss what it declares.
class MapParser : public ExpressionParser {
 public:
  MapParser(MapSyntax& map, Mistakes& mistakes) : ExpressionParser(*map.source, mistakes), map_(map) {}

  void run() {
    parseFile([&] {
      if (atDeclaration()) {
        parseDeclaration();
      } else {
        parseStatement(map_.statements);
      }
    });
  }

 private:
  bool atTarget() const {
    const Token& after = peek(1);
    return after.is("=") || after.is("{") || after.is("for") || after.is("when") || (after.is("/") && !after.spaced);
  }

  bool atDeclaration() const {
    const std::vector<std::string>& words = declarationKeywords();
    return !atTarget() && !peek(1).is("(") &&
           std::ranges::any_of(words, [&](const std::string& word) { return at(word); });
  }

  void parseDeclaration() {
    const Token& keyword = take();
    if (keyword.is("input")) {
      if (map_.input) fail(keyword.span, "a map has one `input`", "further inputs are `lookup $name STRUCTURE`");
      map_.input = parseStructureName();
    } else if (keyword.is("output")) {
      if (map_.output) fail(keyword.span, "a map has one `output`", "each child of its root can go to its own file");
      parseOutput(keyword.span);
    } else if (keyword.is("lookup")) {
      LookupSyntax lookup{.variable = expectVariable(), .structure = parseStructureName()};
      if (accept("=")) lookup.file = expectWord(Kind::Text, "a file's path in quotes");
      lookup.span = spanFrom(keyword.span);
      map_.lookups.push_back(std::move(lookup));
    } else if (keyword.is("param")) {
      ParamSyntax param{.variable = expectVariable()};
      if (at(Kind::Name)) param.type = takeWord();
      if (at("=")) param.value = parseRightSide();
      param.span = spanFrom(keyword.span);
      map_.params.push_back(std::move(param));
    } else if (keyword.is("use")) {
      map_.uses.push_back(parseReference("a map"));
    } else {
      parseRoutine(keyword);
    }
  }

  Reference parseStructureName() {
    Reference reference = parseReference("a structure");
    if (atUnspaced("/")) fail(spanFrom(reference.word.span), "a file's path goes in quotes");
    return reference;
  }

  void parseOutput(Span keyword) {
    OutputSyntax output{.structure = parseStructureName()};
    output.list = accept("list");
    if (output.list || !atStatementEnd()) {
      expect("as", "write `output STRUCTURE`, or `output NAME [list] as FORMAT`");
      output.format = parseConfigured("a format");
    }
    output.span = spanFrom(keyword);
    map_.output = std::move(output);
  }

  void parseRoutine(const Token& keyword) {
    RoutineSyntax routine{.name = expectWord(Kind::Name, "a name")};
    expect("(");
    while (!accept(")")) {
      const Word parameter = expectVariable();
      for (const Word& earlier : routine.parameters) {
        if (earlier.text == parameter.text) fail(parameter.span, std::format("`${}` is named twice", parameter.text));
      }
      routine.parameters.push_back(parameter);
      if (!accept(",") && !at(")")) failExpected("`,` or `)`");
    }
    if (keyword.is("block")) {
      parseBlock([&] { parseStatement(routine.body); });
    } else {
      if (!at("=")) failExpected("`=`", "a function is `function Name($x) = EXPR`; statements go in a `block`");
      routine.value = parseRightSide();
    }
    routine.span = spanFrom(keyword.span);
    map_.routines.push_back(std::move(routine));
  }

  // The expression that `part` gives, or an Invalid one.
  Expr parseOrInvalid(Callback<Expr()> part) {
    const Span first = peek().span;
    Expr expr;
    if (!attempt([&] { expr = part(); })) expr = {.span = spanFrom(first)};
    return expr;
  }

  // From the `=`. The value may start on the next line, unless a statement does.
  Expr parseRightSide() {
    take();
    const bool statementFollows = peek(1).is("*") || peek(1).is("}") || peek(2).is("=") || peek(2).is("{");
    if (!statementFollows) skipLineEnds();
    return parseOrInvalid([&] {
      Expr value = parseValue();
      if (!atStatementEnd()) failExpected("an operator or the end of the statement", hintAfterValue());
      return value;
    });
  }

  std::string hintAfterValue() const {
    if (at("when") || at("if") || at("where")) return "write `name when TEST { . = VALUE }`, or IfThen(TEST, VALUE)";
    if (at(",") || peek(1).is("=")) return "statements are parted by `;` or a line end";
    if (at(Kind::Name) && previous().kind == Kind::Name) return "a name with a space goes in backticks";
    if (at("{")) return "a block follows `name`, `name for LOOP` or `name when TEST`, with no `=`";
    return at(Kind::Text) || previous().kind == Kind::Text ? "to join text, write `&`" : "";
  }

  void parseStatement(std::vector<Statement>& statements) {
    Statement statement{.span = peek().span};
    if (accept("*")) {
      statement.kind = Statement::Kind::Star;
      if (accept("from")) statement.value = parseOrInvalid([&] { return parseExpression(); });
    } else if (at("let") && !atTarget()) {
      take();
      statement.kind = Statement::Kind::Let;
      statement.name = expectVariable();
      if (!at("=")) failExpected("`=`");
      statement.value = parseRightSide();
    } else if (at("assert") && !atTarget()) {
      take();
      statement.kind = Statement::Kind::Assert;
      statement.condition = parseExpression();
      expect(",", R"(write `assert TEST, "message"`)");
      statement.value = parseValue();
    } else if (atDeclaration()) {
      fail(peek().span, std::format("`{}` stands outside all blocks", peek().text));
    } else if (at(Kind::Name) && peek(1).is("(") && !at("for")) {
      statement.kind = Statement::Kind::Call;
      statement.name = takeWord();
      statement.arguments = parseArguments();
    } else {
      parseTargeted(statement);
    }
    statement.span = spanFrom(statement.span);
    statements.push_back(std::move(statement));
  }

  std::string hintForStart() const {
    if (at(Kind::Variable)) return "a variable is set once, by `let $x = VALUE`";
    if (at("/") || at("..")) return "the left side is a path down from the enclosing block";
    if (at(Kind::Number) || at(Kind::Text)) return "such a name goes in backticks";
    return precedenceOf(peek()) > 0 ? "to go on over a line end, put the operator before it" : "";
  }

  void parseTarget(Statement& statement) {
    if (at("for") && !atTarget()) fail(peek().span, "a loop starts with the element that it makes: `name for ...`");
    statement.target.push_back(expectWord(Kind::Name, "a statement", hintForStart()));
    while (atUnspaced("/")) {
      take();
      statement.target.push_back(expectWord(Kind::Name, "a name", at("*") ? "write `name { * }`" : ""));
    }
  }

  std::string hintAfterTarget(const Statement& statement) const {
    if (at("==")) return "a value is given with one `=`";
    if (at("[")) return "the left side has no conditions; a further statement adds an occurrence";
    if (at("if") || at("where")) return "write `name when TEST { ... }`, or `name for SOURCE where TEST { ... }`";
    if (startsClause(previous()) || previous().is("and") || previous().is("or")) {
      return "to go on over a line end, put the whole value in parentheses";
    }
    if (at(Kind::Name) && peek(1).is("=")) return "a name with a space goes in backticks";
    return suggestName(statement.target.front().text, declarationKeywords());
  }

  void parseTargeted(Statement& statement) {
    if (accept(".")) {
      if (!at("=")) failExpected("`=`");
    } else {
      parseTarget(statement);
    }
    if (at("=")) {
      statement.value = parseRightSide();
      return;
    }
    statement.kind = Statement::Kind::Container;
    if (at(Kind::LineEnd) && (peek(1).is("{") || peek(1).is("for"))) skipLineEnds();
    bool understood = true;
    if (at("for") || at("when")) {
      understood = parseHeading(statement);
      if (!understood && !at("{")) return;
    } else if (!at("{")) {
      failExpected("`=`, `{`, `for` or `when`", hintAfterTarget(statement));
    }
    statement.braces = parseBlock([&] { parseStatement(statement.body); });
    // Without its loop, the variables that the body uses would seem unknown.
    if (!understood && statement.loop) statement.body.clear();
  }

  // From `for` or `when` to before the `{`.
  bool parseHeading(Statement& statement) {
    const Span first = peek().span;
    const bool loops = at("for");
    const bool parsed = attempt([&] {
      const RunningOn runningOn(*this);
      if (loops) {
        statement.loop = parseLoop();
      } else {
        take();
        statement.condition = parseExpression();
      }
      if (at("{")) return;
      const std::string near = suggestName(peek().text, {"where", "otherwise", "join", "group", "sort", "limit"});
      failExpected("`{`", loops && at(Kind::Name) ? near : "");
    });
    if (parsed) return true;
    while (at(Kind::LineEnd) && (startsClause(peek(1)) || peek(1).is("{"))) {
      skipLineEnds();
      while (!atStatementEnd() && !at("{")) take();
    }
    const Expr invalid{.span = spanFrom(first)};
    if (loops) statement.loop = LoopSyntax{.span = invalid.span, .source = invalid};
    if (!loops) statement.condition = invalid;
    return false;
  }

  MapSyntax& map_;
};

}  // namespace

MapSyntax parseMap(std::shared_ptr<const SourceText> source, Mistakes& mistakes) {
  MapSyntax map{.source = std::move(source)};
  MapParser(map, mistakes).run();
  return map;
}

Expr parseExpressionText(const SourceText& source, Mistakes& mistakes) {
  ExpressionParser parser(source, mistakes);
  Expr expr;
  if (parser.parseWhole([&] { expr = parser.parseValue(); })) return expr;
  return {.span = {&source, 0, static_cast<std::uint32_t>(source.text.size())}};
}

}  // namespace graft::core
