#include "structures/element_values.h"

#include <re2/re2.h>

#include <algorithm>
#include <format>

#include "diagnostics/code_points.h"
#include "diagnostics/fail.h"
#include "structures/value_limits.h"
#include "values/ascii.h"
#include "values/compare.h"
#include "values/decimal.h"

namespace graft::core {
namespace {

constexpr std::size_t kValuesShown = 12;

[[noreturn]] void failNotListed(const Value& value, const ValueLimits& limits) {
  const std::string text = toText(value);
  std::vector<std::string> allowed = limits.texts;
  for (const Value& each : limits.values) allowed.push_back(toText(each));
  std::string hint;
  for (std::size_t i = 0; i < std::min(allowed.size(), kValuesShown); ++i) {
    hint += (i == 0 ? "the values are " : ", ") + (value.isText() ? quotedText(allowed[i]) : allowed[i]);
  }
  if (allowed.size() > kValuesShown) hint += std::format(" and {} more", allowed.size() - kValuesShown);
  failValue(std::format("{} is not one of the allowed values", value.isText() ? quotedText(text) : text), text, hint);
}

void checkLength(std::string_view text, const ValueLimits& limits) {
  // A character has one to four bytes, so most texts need no counting.
  if (text.size() <= limits.maxLength && (text.size() + 3) / 4 >= limits.minLength) return;
  const std::size_t length = countCharacters(text);
  if (length < limits.minLength) {
    failValue(std::format("the text's length is {}, below the minLength of {}", length, limits.minLength), text);
  }
  if (length > limits.maxLength) {
    failValue(std::format("the text's length is {}, above the maxLength of {}", length, limits.maxLength), text,
              std::format("to cut it, use Left(x, {})", limits.maxLength));
  }
}

bool matches(std::string_view text, const ValueLimits& limits) {
  return !limits.matches || RE2::FullMatch({text.data(), text.size()}, *limits.matches);
}

bool isListed(std::string_view text, const ValueLimits& limits) {
  return limits.texts.empty() || std::ranges::binary_search(limits.texts, text);
}

void checkLimits(const Value& value, const ValueLimits& limits) {
  if (value.missing()) return;
  if (value.isText()) {
    const std::string_view text = value.text();
    checkLength(text, limits);
    if (!matches(text, limits)) {
      failValue(std::format("{} does not match '{}'", quotedText(text), limits.matches->pattern()), text);
    }
    if (!isListed(text, limits)) failNotListed(value, limits);
    return;
  }
  if (!limits.min.missing() && compareValues(value, limits.min) < 0) {
    failValue(std::format("{} is below the minimum of {}", toText(value), toText(limits.min)), toText(value));
  }
  if (!limits.max.missing() && compareValues(value, limits.max) > 0) {
    failValue(std::format("{} is above the maximum of {}", toText(value), toText(limits.max)), toText(value));
  }
  const auto same = [&](const Value& allowed) { return equalValues(value, allowed); };
  if (!limits.values.empty() && std::ranges::none_of(limits.values, same)) {
    failNotListed(value, limits);
  }
}

bool spellsNull(std::string_view text, const Content& content) {
  return content.nullText &&
         (text == *content.nullText || (content.type != Type::String && ascii::trimmed(text) == *content.nullText));
}

// The plain way first: that is how a map's own text, and a format's typed values, are spelled.
Value parseEitherWay(std::string_view text, const Content& content) {
  if (!content.spelling.plain()) {
    if (const std::optional<Value> plain = tryConvertValue(Value::ofText(text), content.type)) return *plain;
  }
  return parseValue(text, content.type, content.spelling);
}

Value readByKind(const Node& node) {
  const Value text = Value::ofText(node.text());
  if (node.kind == NodeKind::Text) return text;
  if (node.kind == NodeKind::Boolean) return parseValue(node.text(), Type::Boolean);
  if (node.kind != NodeKind::Number) return toMoment(text);
  return tryConvertValue(text, Type::Decimal) ? toNumber(text) : parseValue(node.text(), Type::Double);
}

Value readAsType(const Node& node, const Content& content, Arena& arena) {
  if (content.type == Type::String) return Value::ofText(node.text());
  if (node.kind == NodeKind::Text || content.spelling.plain()) {
    if (node.kind == NodeKind::Boolean) return convertValue(readByKind(node), content.type, arena);
    return parseValue(node.text(), content.type, content.spelling);
  }
  // The number 20240131 is a date if the pattern says so.
  if (node.kind == NodeKind::Number && isTemporal(content.type)) {
    return parseValue(node.text(), content.type, content.spelling);
  }
  return convertValue(readByKind(node), content.type, arena);
}

Value readUnplaced(const Node& node, Arena& arena) {
  const Content& content = *node.element->content;
  if (node.kind == NodeKind::Null) return Value::null();
  if (node.kind == NodeKind::Broken) failData(std::string(node.text()));
  if (node.kind > NodeKind::DateTime || content.type == Type::None) return {};
  if (content.type == Type::Any) return readByKind(node);
  if (spellsNull(node.text(), content)) return Value::null();
  const Value value = readAsType(node, content, arena);
  if (content.scale && !value.missing() && value.decimal().scale > *content.scale &&
      !rescaled(value.decimal(), *content.scale)) {
    failValue(std::format("{} has more decimals than the scale of {}", toText(value), *content.scale), node.text());
  }
  if (content.limits) checkLimits(value, *content.limits);
  return value;
}

}  // namespace

Value readTypedValue(const Node& node, Arena& arena) {
  try {
    return readUnplaced(node, arena);
  } catch (Error& error) {
    placeAt(error.diagnostics.front(), node);
    throw;
  }
}

Value fitValue(const Value& value, const Content& content, Arena& arena) {
  if (value.missing() || content.type <= Type::Any) return value;
  if (value.isText() && spellsNull(value.text(), content)) return Value::null();
  Value fitted = value.isText() && content.type != Type::String ? parseEitherWay(value.text(), content)
                                                                : convertValue(value, content.type, arena);
  if (content.scale) fitted = withScale(fitted, *content.scale);
  if (content.limits) checkLimits(fitted, *content.limits);
  return fitted;
}

std::optional<Value::Kind> kindThatFits(const Content& content) {
  using Kind = Value::Kind;
  if (content.plainText()) return Kind::Text;
  if (!content.unrestricted()) return std::nullopt;
  if (isTemporal(content.type)) return momentKind(content.type);
  if (content.type == Type::Int64) return Kind::Integer;
  if (content.type == Type::Decimal) return Kind::Decimal;
  if (content.type == Type::Double) return Kind::Double;
  return std::nullopt;
}

bool allowsEmpty(const Content& content) {
  if (content.type != Type::String) return false;
  const ValueLimits* limits = content.limits.get();
  return limits == nullptr || (limits->minLength == 0 && matches("", *limits) && isListed("", *limits));
}

}  // namespace graft::core
