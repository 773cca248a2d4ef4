// Regular expressions, in RE2's syntax and in time linear in the text.
#include <re2/re2.h>

#include <algorithm>
#include <format>

#include "diagnostics/fail.h"
#include "functions/declare.h"
#include "functions/families.h"
#include "functions/text_work.h"
#include "values/ascii.h"

namespace graft::core {
namespace {

class Regex {
 public:
  static constexpr std::size_t kTexts = 1;

  explicit Regex(Text pattern) : regex_(pattern, RE2::Quiet) {
    if (regex_.ok()) return;
    const bool unsupported = regex_.error_code() == RE2::ErrorBadPerlOp || regex_.error_code() == RE2::ErrorBadEscape;
    failUsage(std::format("{} is not a regular expression: {}", quotedText(pattern), regex_.error()),
              unsupported ? "the syntax is RE2's, which has no look-around and no back-references" : "");
  }

  int groups() const { return regex_.NumberOfCapturingGroups(); }
  void checkGroup(Integer group) const {
    if (group < 0 || group > groups()) {
      failData(std::format("the regular expression {} has no group {}", quotedText(regex_.pattern()), group));
    }
  }
  // Fills in the match and its first groups.
  bool find(Text text, std::size_t from, std::span<re2::StringPiece> pieces) const {
    // Empty text may have no address, which is how RE2 says that a group took no part.
    if (text.empty()) text = "";
    return regex_.Match(text, from, text.size(), RE2::UNANCHORED, pieces.data(), static_cast<int>(pieces.size()));
  }

 private:
  RE2 regex_;
};

Text textOf(re2::StringPiece piece) { return {piece.data(), piece.size()}; }

// Calls `literal` with each character of a replacement, and `group` with the number of each $1 or \1.
template <class Literal, class Group>
void readReplacement(Text replacement, Literal literal, Group group) {
  const auto isEscape = [](char letter) { return letter == '$' || letter == '\\'; };
  for (std::size_t i = 0; i < replacement.size(); ++i) {
    const char next = isEscape(replacement[i]) && i + 1 < replacement.size() ? replacement[i + 1] : ' ';
    if (ascii::isDigit(next)) {
      group(replacement[++i] - '0');
    } else {
      literal(isEscape(next) ? replacement[++i] : replacement[i]);
    }
  }
}

bool matches(Text text, const Regex& regex) { return regex.find(text, 0, {}); }

Text regexReplace(Arena& arena, Text text, const Regex& regex, Text replacement) {
  int lastGroup = 0;
  readReplacement(replacement, [](char /*letter*/) {}, [&](int group) { lastGroup = std::max(lastGroup, group); });
  regex.checkGroup(lastGroup);
  if (text.empty()) text = "";
  re2::StringPiece pieces[10];
  Buffer& out = scratchBuffer();
  std::size_t copied = 0;
  bool matched = false;
  for (std::size_t from = 0; from <= text.size() && regex.find(text, from, {pieces, pieces + lastGroup + 1});) {
    const std::size_t start = pieces[0].data() - text.data();
    // An empty match straight after another is not one of its own.
    if (!pieces[0].empty() || !matched || start != copied) {
      out.append(text.substr(copied, start - copied));
      const auto appendGroup = [&](int group) {
        checkTextSize(out.size() + pieces[group].size());
        out.append(textOf(pieces[group]));
      };
      readReplacement(replacement, [&](char letter) { out.append(letter); }, appendGroup);
      checkTextSize(out.size());
    }
    matched = true;
    copied = start + pieces[0].size();
    from = copied + (pieces[0].empty() ? std::max<std::size_t>(1, firstCharacters(text.substr(copied), 1).size()) : 0);
  }
  if (!matched) return text;
  out.append(text.substr(copied));
  return arena.copy(out.view());
}

std::optional<Text> regexExtract(Arena& arena, Text text, const Regex& regex, std::optional<Integer> wanted) {
  const Integer group = wanted.value_or(std::min(regex.groups(), 1));
  regex.checkGroup(group);
  const std::size_t count = group + 1;
  auto* pieces = reinterpret_cast<re2::StringPiece*>(arena.allocate(count * sizeof(re2::StringPiece)));
  std::uninitialized_default_construct_n(pieces, count);
  if (!regex.find(text, 0, {pieces, count}) || pieces[group].data() == nullptr) return std::nullopt;
  return textOf(pieces[group]);
}

}  // namespace

void addRegexFunctions(Registry& registry) {
  Family family(registry, "text");
  family.add<matches>({
      .name = "Matches",
      .summary =
          "Whether the regular expression, in RE2's syntax, matches somewhere in the text. `^` and `$` tie it to the "
          "ends, and `(?i)` ignores case. `\\w` is only ASCII; `\\pL` is a letter of any script.",
      .parameters = {"text", "regex"},
      .examples = {{R"(Matches("DE89", '^[A-Z]{2}\d+$'))", "true"}, {R"(Matches("Order 7", '(?i)order'))", "true"}},
  });
  family.add<regexReplace>({
      .name = "RegexReplace",
      .summary = "Replaces every match. In the replacement `$1` to `$9` are the groups, `$0` is the match and `$$` a "
                 "dollar sign.",
      .parameters = {"text", "regex", "replacement"},
      .examples = {{R"(RegexReplace("tel 555-0100", '\D', ""))", "5550100"},
                   {R"(RegexReplace("Lee, Ann", '(\w+), (\w+)', "$2 $1"))", "Ann Lee"}},
  });
  family.add<regexExtract>({
      .name = "RegexExtract",
      .summary =
          "A group of the first match: the first group unless one is given, or the whole match if there are none. No "
          "value if nothing matches.",
      .parameters = {"text", "regex", "group"},
      .examples = {{R"(RegexExtract("invoice 4711 paid", '\d+'))", "4711"},
                   {R"x(RegexExtract("12x34", '(\d+)x(\d+)', 2))x", "34"}},
  });
}

}  // namespace graft::core
