
#include <charconv>
#include <format>

#include "structures/structure.h"
#include "structures/structure_syntax.h"
#include "syntax/parser.h"

namespace graft::core {
namespace {

using Kind = Token::Kind;

constexpr const char* kOccursHint = "occurrences are written `0..1`, `0..*`, `1..*` or `2..5`, before the type";

class StructureParser : public Parser {
 public:
  using Parser::Parser;

  StructureSyntax run() {
    parseFile([&] { parseDeclaration(); });
    return std::move(structure_);
  }

 private:
  bool atKeyword(std::string_view word) const { return at(word) && !peek(1).is("{"); }

  void parseDeclaration() {
    if (atKeyword("format")) {
      const Span keyword = take().span;
      if (structure_.format) fail(keyword, "the format is given twice");
      structure_.format = parseConfigured("a format");
    } else if (atKeyword("namespace")) {
      parseNamespace();
    } else if (atKeyword("type")) {
      const Span keyword = take().span;
      if (!at(Kind::Name)) failExpected("the type's name");
      parseElement(structure_.types);
      structure_.types.back().span = spanFrom(keyword);
    } else {
      parseRoot();
    }
  }

  void parseRoot() {
    std::vector<ElementSyntax> parsed;
    parseElement(parsed);
    ElementSyntax& root = parsed.front();
    const Word& name = root.path.front();
    if (!structure_.root) {
      structure_.root = std::move(root);
      return;
    }
    const Word& first = structure_.root->path.front();
    std::string hint = suggestName(first.text, {"format", "namespace"});
    // What follows a misspelled keyword is no type.
    if (!hint.empty()) structure_.root->type.reset();
    if (hint.empty()) hint = suggestName(name.text, {"format", "namespace", "type"});
    if (hint.empty()) hint = "put this element inside the root, or make it a `type`";
    report(name.span, std::format("a structure has one root, and `{}` is that already", first.text), std::move(hint));
  }

  void parseNamespace() {
    NamespaceSyntax declared{.span = take().span};
    if (at(Kind::Name)) {
      declared.prefix = take().text;
      expect("=", R"(write `namespace "URI"` or `namespace prefix = "URI"`)");
    }
    Option uris;
    parseOptionValue(uris);
    declared.span = spanFrom(declared.span);
    if (uris.values.empty()) fail(declared.span, "a namespace needs a URI");
    for (Expr& uri : uris.values) {
      if (uri.kind != Expr::Kind::Text) fail(uri.span, "a namespace's URI goes in quotes");
      declared.uris.push_back(std::move(uri.word.text));
    }
    structure_.namespaces.push_back(std::move(declared));
  }

  Word parseName() {
    if (at("*") || at("@*")) return takeWord();
    return expectWord(Kind::Name, "an element's name", at(Kind::Number) ? "such a name goes in backticks" : "");
  }

  void parseSteps(std::vector<Word>& path) {
    while (atUnspaced("/")) {
      take();
      path.push_back(parseName());
    }
  }

  // An element with a mistake keeps its name and children, so that it causes no further ones.
  void parseElement(std::vector<ElementSyntax>& siblings) {
    ElementSyntax element{.span = peek().span};
    element.path.push_back(parseName());
    attempt([&] { parseHeading(element); });
    parseChildren(element);
    siblings.push_back(std::move(element));
  }

  void parseHeading(ElementSyntax& element) {
    parseSteps(element.path);
    if (at(Kind::Number)) element.occurs = parseOccurs();
    if (at(Kind::Name) && !at("inherits")) {
      element.type = parseConfigured("a type");
    } else if (at("(")) {
      const Span open = peek().span;
      element.type = {.name = {"", open}, .options = parseOptions(), .span = spanFrom(open)};
    }
    if (at("inherits")) {
      InheritsSyntax inherits{.span = take().span, .base = parseReference("a type or a structure")};
      parseSteps(inherits.path);
      inherits.span = spanFrom(inherits.span);
      element.inherits = std::move(inherits);
    }
    if (atStatementEnd() || at("{")) return;
    const bool unknownType = element.type && !element.inherits && !typeNamed(element.type->name.text);
    std::string hint = "an element is `name [min..max] [type] [inherits REF] [{ ... }]`";
    if (at(Kind::Name)) hint = "elements on one line are parted by `;`";
    if (at(Kind::Name) && unknownType) hint = "a name with a space goes in backticks";
    if (at(",")) hint = "elements are parted by `;` or a line end";
    if (at(Kind::Number) || at("*") || at("+") || at("[")) hint = kOccursHint;
    element.type.reset();
    failExpected("the end of the element", std::move(hint));
  }

  void parseChildren(ElementSyntax& element) {
    if (at(Kind::LineEnd) && peek(1).is("{")) skipLineEnds();
    if (at("{")) element.braces = parseBlock([&] { parseChild(element); });
    element.span = spanFrom(element.span);
  }

  void parseChild(ElementSyntax& parent) {
    if (!at("one") || !peek(1).is("of")) {
      parseElement(parent.children);
      return;
    }
    ElementSyntax choice{.span = take().span};
    take();
    if (parent.isChoice()) fail(spanFrom(choice.span), "a `one of` cannot stand in another", "list all in one");
    if (at(Kind::Number)) choice.occurs = parseOccurs();
    if (choice.occurs && (choice.occurs->min > 1 || (choice.occurs->max != 1 && choice.occurs->max != kUnbounded))) {
      report(choice.occurs->span, "a `one of` occurs once, `0..1`, `0..*` or `1..*`");
    }
    choice.braces = parseBlock([&] { parseChild(choice); });
    choice.span = spanFrom(choice.span);
    if (choice.children.empty()) report(choice.span, "this `one of` has no alternatives");
    parent.children.push_back(std::move(choice));
  }

  std::uint32_t parseCount() {
    const Word count = expectWord(Kind::Number, "a number or `*`", kOccursHint);
    const char* end = count.text.data() + count.text.size();
    std::uint32_t number = 0;
    const auto parsed = std::from_chars(count.text.data(), end, number);
    if (parsed.ec != std::errc() || parsed.ptr != end) fail(count.span, "this is not a count", kOccursHint);
    return number;
  }

  OccursSyntax parseOccurs() {
    OccursSyntax occurs{.span = peek().span, .min = parseCount()};
    expect("..", kOccursHint);
    occurs.max = accept("*") ? kUnbounded : parseCount();
    occurs.span = spanFrom(occurs.span);
    if (occurs.max == 0) fail(occurs.span, "an element must be able to occur");
    if (occurs.min > occurs.max) fail(occurs.span, "the least count is above the greatest");
    return occurs;
  }

  StructureSyntax structure_;
};

}  // namespace

StructureSyntax parseStructure(const SourceText& source, Mistakes& mistakes) {
  return StructureParser(source, mistakes).run();
}

}  // namespace graft::core
