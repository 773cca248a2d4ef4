// Joining, cutting and searching text.

#include <format>

#include "diagnostics/fail.h"
#include "diagnostics/limits.h"
#include "functions/declare.h"
#include "functions/families.h"
#include "functions/text_work.h"

namespace graft::core {
namespace {

class Concat final : public Expression {
 public:
  explicit Concat(Arguments arguments) : parts_(expressionsOf(arguments)) {}
  Value evaluate(Evaluation& evaluation) const override {
    auto* texts = reinterpret_cast<Text*>(evaluation.arena->allocate(parts_.size() * sizeof(Text)));
    std::size_t size = 0;
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      const Value part = parts_[i]->evaluate(evaluation);
      size += (new (texts + i) Text(part.missing() ? Text() : part.text()))->size();
    }
    checkTextSize(size);
    char* const result = evaluation.arena->allocate(size);
    char* to = result;
    for (std::size_t i = 0; i < parts_.size(); ++i) to = Buffer::copyBytes(to, texts[i]);
    return Value::ofText({result, size});
  }

 private:
  std::vector<const Expression*> parts_;
};

class Split final : public Sequence {
 public:
  explicit Split(Arguments arguments) : text_(arguments[0].expression), separator_(arguments[1].expression) {}
  bool each(Evaluation& evaluation, ValueVisitor visit) const override {
    const Value whole = text_->evaluate(evaluation);
    const Value mark = separator_->evaluate(evaluation);
    if (whole.missing() || mark.missing() || whole.text().empty()) return true;
    const Text separator = mark.text();
    for (Text rest = whole.text();;) {
      const std::size_t end = separator.empty() ? firstCharacters(rest, 1).size() : findText(rest, separator);
      if (end >= rest.size()) return visit(Value::ofText(rest));
      if (!visit(Value::ofText(rest.substr(0, end)))) return false;
      rest.remove_prefix(end + separator.size());
    }
  }

 private:
  const Expression* text_;
  const Expression* separator_;
};

Text substring(Text text, Integer start, std::optional<Integer> length) {
  if (start < 1)
    failData(std::format("Substring cannot start at {}", start),
             "the first character is 1; to count from the end, use Right");
  text.remove_prefix(firstCharacters(text, start - 1).size());
  return length ? firstCharacters(text, *length) : text;
}

Text substringBefore(Text text, Text mark) {
  const std::size_t at = findText(text, mark);
  return at == Text::npos ? Text() : text.substr(0, at);
}

Text substringAfter(Text text, Text mark) {
  const std::size_t at = findText(text, mark);
  return at == Text::npos ? Text() : text.substr(at + mark.size());
}

Text left(Text text, Integer count) { return firstCharacters(text, count); }

Text right(Text text, Integer count) {
  std::size_t start = text.size();
  while (start > 0 && count > 0) count -= startsCharacter(text[--start]) ? 1 : 0;
  return text.substr(start);
}

Integer stringLength(Maybe<Wants::Text> text) { return text.missing() ? 0 : countCharacters(text.text()); }

Integer indexOf(Text text, Text part) {
  const std::size_t at = findText(text, part);
  return at == Text::npos ? 0 : countCharacters(text.substr(0, at)) + 1;
}

bool contains(Text text, Text part) { return findText(text, part) != Text::npos; }
bool startsWith(Text text, Text part) { return text.starts_with(part); }
bool endsWith(Text text, Text part) { return text.ends_with(part); }

template <bool OnTheLeft>
Text pad(Arena& arena, Text text, Integer width, std::optional<Text> given) {
  if (width > static_cast<Integer>(limits::kPadWidth)) {
    failData(std::format("cannot pad to {} characters: the limit is {}", width, limits::kPadWidth));
  }
  const Text fill = given.value_or(" ");
  if (fill.empty()) failData("cannot pad with empty text");
  const Integer length = countCharacters(text);
  if (width <= length) return text;
  Buffer& out = scratchBuffer();
  if (!OnTheLeft) out.append(text);
  const Integer fillLength = countCharacters(fill);
  Integer lacking = width - length;
  for (; lacking >= fillLength; lacking -= fillLength) out.append(fill);
  out.append(firstCharacters(fill, lacking));
  if (OnTheLeft) out.append(text);
  return arena.copy(out.view());
}

Text replace(Arena& arena, Text text, Text part, Text replacement) {
  if (part.empty()) return text;
  std::size_t matches = 0;
  for (std::size_t at = findText(text, part); at != Text::npos; at = findText(text, part, at + part.size())) ++matches;
  if (matches == 0) return text;
  const std::size_t size = text.size() - matches * part.size() + matches * replacement.size();
  checkTextSize(size);
  char* const result = arena.allocate(size);
  char* to = result;
  for (; matches > 0; --matches) {
    const std::size_t at = findText(text, part);
    to = Buffer::copyBytes(Buffer::copyBytes(to, text.substr(0, at)), replacement);
    text.remove_prefix(at + part.size());
  }
  Buffer::copyBytes(to, text);
  return {result, size};
}

void addCutting(Family& family) {
  family.add<substring>({
      .name = "Substring",
      .summary = "The characters from `start`, counted from 1: `length` of them, or all the rest.",
      .parameters = {"text", "start", "length"},
      .examples = {{R"(Substring("2024-12-31", 6, 2))", "12"}, {R"(Substring("mañana", 3))", "ñana"}},
  });
  family.add<substringBefore>({
      .name = "SubstringBefore",
      .summary = "The text before the first `mark`. Empty if there is none.",
      .parameters = {"text", "mark"},
      .examples = {{R"(SubstringBefore("ann@example.com", "@"))", "ann"}},
  });
  family.add<substringAfter>({
      .name = "SubstringAfter",
      .summary = "The text after the first `mark`. Empty if there is none.",
      .parameters = {"text", "mark"},
      .examples = {{R"(SubstringAfter("a=b=c", "="))", "b=c"}},
  });
  family.add<left>({
      .name = "Left",
      .summary = "The first `count` characters, or as many as there are.",
      .parameters = {"text", "count"},
      .examples = {{R"(Left("DE89370400", 2))", "DE"}},
  });
  family.add<right>({
      .name = "Right",
      .summary = "The last `count` characters, or as many as there are.",
      .parameters = {"text", "count"},
      .examples = {{R"(Right("café", 2))", "fé"}},
  });
  family.addNode<Split>({
      .name = "Split",
      .summary = "The pieces between the separators, as several values. Empty text has none; an empty separator gives "
                 "each character.",
      .parameters = {{"text", Wants::Text}, {"separator", Wants::Text}},
      .examples = {{R"(Split("red,green", ","))", "red\ngreen"}, {R"(Count(Split("a,,b,", ",")))", "4"}},
      .givesSeveral = true,
      .check = always<Type::String>,
  });
}

void addSearching(Family& family) {
  family.add<stringLength>({
      .name = "StringLength",
      .summary = "The number of characters (code points). 0 for no value.",
      .parameters = {"text"},
      .examples = {{R"(StringLength("café"))", "4"}, {"StringLength(null)", "0"}},
  });
  family.add<indexOf>({
      .name = "IndexOf",
      .summary = "Where `part` first starts, counted from 1. 0 if the text does not contain it.",
      .parameters = {"text", "part"},
      .examples = {{R"(IndexOf("año-1", "-"))", "4"}, {R"(IndexOf("abc", "x"))", "0"}},
  });
  family.add<contains>({
      .name = "Contains",
      .summary = "Whether `part` occurs in the text. Case matters.",
      .parameters = {"text", "part"},
      .examples = {{R"(Contains("Main Street", "Street"))", "true"}, {R"(Contains(null, "a"))", "false"}},
  });
  family.add<startsWith>({
      .name = "StartsWith",
      .summary = "Whether the text begins with `part`.",
      .parameters = {"text", "part"},
      .examples = {{R"(StartsWith("DE89", "DE"))", "true"}},
  });
  family.add<endsWith>({
      .name = "EndsWith",
      .summary = "Whether the text ends with `part`.",
      .parameters = {"text", "part"},
      .examples = {{R"(EndsWith("orders.xml", ".csv"))", "false"}},
  });
}

}  // namespace

void addTextFunctions(Registry& registry) {
  Family family(registry, "text");
  family.addNode<Concat>({
      .name = "Concat",
      .summary = "`a & b`. Joins texts; no value counts as empty.",
      .parameters = {{"text", Wants::Text}},
      .repeated = 1,
      .examples = {{R"("No. " & 7)", "No. 7"}, {R"(Concat("a", null, "b"))", "ab"}},
      .check = always<Type::String>,
  });
  addCutting(family);
  addSearching(family);
  family.add<pad<true>>({
      .name = "PadLeft",
      .summary =
          "Lengthens text to `width` characters by filling on the left, with spaces or `fill`. Never shortens it.",
      .parameters = {"text", "width", "fill"},
      .examples = {{R"(PadLeft(42, 5, "0"))", "00042"}, {R"(PadLeft("123456", 5, "0"))", "123456"}},
  });
  family.add<pad<false>>({
      .name = "PadRight",
      .summary =
          "Lengthens text to `width` characters by filling on the right, with spaces or `fill`. Never shortens it.",
      .parameters = {"text", "width", "fill"},
      .examples = {{R"(PadRight("né", 4) & "|")", "né  |"}},
  });
  family.add<replace>({
      .name = "Replace",
      .summary = "Replaces every `part`, which is plain text, from left to right.",
      .parameters = {"text", "part", "replacement"},
      .examples = {{R"(Replace("1.2.3", ".", "-"))", "1-2-3"}},
  });
}

}  // namespace graft::core
