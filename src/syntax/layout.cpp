#include "syntax/layout.h"

#include <algorithm>
#include <array>
#include <format>

#include "diagnostics/limits.h"
#include "syntax/expression_parser.h"
#include "values/ascii.h"

namespace graft::core {
namespace {

using Kind = Token::Kind;

constexpr std::size_t kIndent = 2;
constexpr std::size_t kContinuation = 4;

bool opensBracket(const Token& token) { return token.is("(") || token.is("["); }
bool closesBracket(const Token& token) { return token.is(")") || token.is("]"); }
bool isSlash(const Token& token) { return token.is("/") || token.is("//"); }
bool isLogical(const Token& token) { return token.is("and") || token.is("or") || token.is("not") || token.is("for"); }

// A word that an expression may follow, unless it is an element's name. Only the parser knows which.
bool mayBeKeyword(const Token& token) {
  static constexpr std::array<std::string_view, 14> kWords = {
      "when", "on", "then", "by", "first", "last", "all", "assert", "from", "to", "in", "move", "rejects", "loop"};
  return startsClause(token) || std::ranges::any_of(kWords, [&](auto word) { return token.is(word); });
}

[[noreturn]] void failAt(const Token& token, std::string message) {
  throw Error(Fault::Definition, diagnosticAt(token.span, std::move(message)));
}

// For each token, whether it is a brace whose partner is on another line.
std::vector<bool> findTallBraces(const std::vector<Token>& tokens) {
  std::vector<bool> tall(tokens.size());
  std::vector<std::size_t> open;
  std::size_t lineStart = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (token.kind == Kind::LineEnd) lineStart = i;
    if (opensBracket(token) || token.is("{")) open.push_back(i);
    if (open.size() > limits::kNesting + 2)
      failAt(token, std::format("this is nested more than {} deep", limits::kNesting));
    if (!closesBracket(token) && !token.is("}")) continue;
    if (open.empty()) failAt(token, std::format("this `{}` closes nothing", token.text));
    if (!tokens[open.back()].is(token.is("}") ? "{" : token.is(")") ? "(" : "[")) break;
    tall[i] = tall[open.back()] = token.is("}") && open.back() < lineStart;
    open.pop_back();
  }
  if (!open.empty()) failAt(tokens[open.back()], std::format("this `{}` is never closed", tokens[open.back()].text));
  return tall;
}

std::vector<Line> splitLines(const std::vector<Token>& tokens) {
  const std::vector<bool> tall = findTallBraces(tokens);
  std::vector<Line> lines(1);
  for (std::size_t i = 0; tokens[i].kind != Kind::End; ++i) {
    const Token& token = tokens[i];
    if (token.kind == Kind::LineEnd) {
      const bool afterGap = lines.size() == 1 || lines[lines.size() - 2].blank() || lines[lines.size() - 2].opensBlock;
      if (!lines.back().blank() || !afterGap) lines.emplace_back();
      continue;
    }
    if (token.kind == Kind::Comment) {
      lines.back().comment = ascii::trimmed(token.span.text());
      continue;
    }
    const bool closesBlock = tall[i] && token.is("}");
    if (closesBlock || token.is("{")) {
      const bool startsLine = lines.back().blank();
      while (lines.size() > 1 && lines.back().blank()) lines.pop_back();
      if (!lines.back().blank() && (closesBlock || (startsLine && !lines.back().comment.empty()))) lines.emplace_back();
    }
    if (lines.back().opensBlock) lines.emplace_back();
    lines.back().tokens.push_back(&token);
    lines.back().opensBlock = tall[i] && token.is("{");
  }
  while (!lines.empty() && lines.back().blank()) lines.pop_back();
  return lines;
}

class Spacer {
 public:
  explicit Spacer(DefinitionKind kind) : kind_(kind) {}

  void run(std::vector<Line>& lines) {
    for (Line& line : lines) {
      indent(line);
      for (std::size_t i = 0; i < line.tokens.size(); ++i) {
        const Role role = roleOf(*line.tokens[i]);
        line.spaces.push_back(i > 0 && needsSpace(*line.tokens[i], role));
        follow(line, i, role);
      }
    }
  }

 private:
  // Unsure: `-` or `*` after a word that may be a keyword. Its spaces stay as they are.
  enum class Role { Operand, Binary, Sign, Unsure, Other };

  void indent(Line& line) {
    const Token* first = line.tokens.empty() ? nullptr : line.tokens.front();
    line.continues = !brackets_.empty() || inHeading_ || role_ == Role::Binary || (last_ != nullptr && last_->is(","));
    if (first != nullptr && (first->is("}") || first->is("{"))) line.continues = false;
    line.depth = depth_ - (first != nullptr && first->is("}") ? 1 : 0);
    line.indent = line.depth * kIndent + (line.continues ? kContinuation : 0);
    if (!brackets_.empty()) line.indent = brackets_.back() + (first != nullptr && closesBracket(*first) ? 0 : kIndent);
    if (line.continues) return;
    last_ = nullptr;
    role_ = Role::Other;
  }

  Role roleOf(const Token& token) const {
    const bool isStep = last_ != nullptr && isSlash(*last_) && !token.spaced;
    if (token.is("=")) return Role::Binary;
    if (kind_ == DefinitionKind::Structure) return token.is("-") ? Role::Sign : Role::Operand;
    if (token.is("-") || token.is("*")) {
      if (role_ == Role::Operand) return mayBeKeyword(*last_) ? Role::Unsure : Role::Binary;
      return token.is("-") ? Role::Sign : Role::Operand;
    }
    if (isSlash(token))
      return role_ == Role::Operand && token.spaced && !mayBeKeyword(*last_) ? Role::Binary : Role::Other;
    if (isLogical(token) && !isStep && last_ != nullptr) return precedenceOf(token) > 0 ? Role::Binary : Role::Other;
    if (token.kind != Kind::Symbol || closesBracket(token) || token.is(".") || token.is("..") || token.is("@*")) {
      return Role::Operand;
    }
    return precedenceOf(token) > 0 ? Role::Binary : Role::Other;
  }

  bool needsSpace(const Token& token, Role role) const {
    const Token& last = *last_;
    if (closesBracket(token) || token.is(",") || token.is(";") || opensBracket(last)) return false;
    if (token.is("}")) return !last.is("{");
    if (token.is("{") || last.is("{") || last.is(",") || last.is(";") || last.is("=")) return true;
    // The spaces around a slash tell a path from a division.
    if (isSlash(last)) return token.spaced;
    if (role_ == Role::Binary) return true;
    if (isSlash(token) || role == Role::Unsure || role_ == Role::Unsure) return token.spaced;
    if (role_ == Role::Sign) return false;
    if (kind_ == DefinitionKind::Structure) {
      if (token.is("..") || last.is(".."))
        return last.kind != Kind::Number && token.kind != Kind::Number && !token.is("*");
      return !token.is("(") || afterElementName_;
    }
    if (!opensBracket(token) || role_ != Role::Operand) return true;
    return mayBeKeyword(last) && token.spaced;
  }

  void follow(const Line& line, std::size_t index, Role role) {
    const Token& token = *line.tokens[index];
    const bool startsStatement = last_ == nullptr || last_->is("{") || last_->is(";");
    afterElementName_ = startsStatement || isSlash(*last_) || token.kind != Kind::Name;
    if (kind_ == DefinitionKind::Map && startsStatement) {
      const std::size_t after = index + pathLength(line.tokens, index);
      inHeading_ = after > index && after < line.tokens.size() &&
                   (line.tokens[after]->is("for") || line.tokens[after]->is("when"));
    }
    if (token.is("{") || token.is("}")) inHeading_ = false;
    if (token.is("{")) ++depth_;
    if (token.is("}")) --depth_;
    if (opensBracket(token)) brackets_.push_back(line.indent);
    if (closesBracket(token)) brackets_.pop_back();
    last_ = &token;
    role_ = role;
  }

  DefinitionKind kind_;
  const Token* last_ = nullptr;  // of this statement
  Role role_ = Role::Other;      // of that token
  std::size_t depth_ = 0;
  std::vector<std::size_t> brackets_;  // the indentation of the line of each open one
  bool afterElementName_ = false;      // or its occurrences, rather than after its type
  bool inHeading_ = false;             // between `for` or `when` and its `{`
};

}  // namespace

std::vector<Line> layOut(const std::vector<Token>& tokens, DefinitionKind kind) {
  std::vector<Line> lines = splitLines(tokens);
  Spacer(kind).run(lines);
  return lines;
}

std::size_t pathLength(const std::vector<const Token*>& tokens, std::size_t first) {
  const auto isName = [&](std::size_t i) {
    return i < tokens.size() &&
           (tokens[i]->kind == Kind::Name || tokens[i]->is("*") || tokens[i]->is("@*") || tokens[i]->is("."));
  };
  if (!isName(first)) return 0;
  std::size_t end = first + 1;
  while (isName(end + 1) && tokens[end]->is("/") && !tokens[end]->spaced) end += 2;
  return end - first;
}

}  // namespace graft::core
