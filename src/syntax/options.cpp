#include "syntax/options.h"

#include <algorithm>
#include <charconv>
#include <format>
#include <set>

#include "syntax/parser.h"

namespace graft::core {
namespace {

bool isSingle(const Option& option, Expr::Kind kind) { return !option.isList && option.values.front().kind == kind; }

}  // namespace

Configured parseConfigured(const SourceText& source, Mistakes& mistakes) {
  Configured configured;
  Parser parser(source, mistakes);
  parser.parseWhole([&] { configured = parser.parseConfigured("a format"); });
  return configured;
}

const Option* OptionReader::any(std::string_view key) {
  if (!std::ranges::contains(asked_, key)) asked_.emplace_back(key);
  for (const Option& option : configured_.options) {
    if (option.key.text == key) return &option;
  }
  return nullptr;
}

std::optional<std::string> OptionReader::text(std::string_view key) {
  const Option* option = any(key);
  if (option == nullptr) return std::nullopt;
  if (isSingle(*option, Expr::Kind::Text)) return option->values.front().word.text;
  refuse(key, std::format("`{}` takes text in quotes", key));
  return std::nullopt;
}

std::optional<bool> OptionReader::boolean(std::string_view key) {
  const Option* option = any(key);
  if (option == nullptr) return std::nullopt;
  if (isSingle(*option, Expr::Kind::True)) return true;
  if (isSingle(*option, Expr::Kind::False)) return false;
  refuse(key, std::format("`{}` is `true` or `false`, without quotes", key));
  return std::nullopt;
}

std::optional<std::int64_t> OptionReader::integer(std::string_view key, std::int64_t least, std::int64_t most) {
  const Option* option = any(key);
  if (option == nullptr) return std::nullopt;
  if (isSingle(*option, Expr::Kind::Number)) {
    const std::string& digits = option->values.front().word.text;
    const char* end = digits.data() + digits.size();
    std::int64_t number = 0;
    const auto parsed = std::from_chars(digits.data(), end, number);
    if (parsed.ec == std::errc() && parsed.ptr == end && number >= least && number <= most) return number;
  }
  refuse(key, std::format("`{}` takes a whole number from {} to {}", key, least, most));
  return std::nullopt;
}

void OptionReader::refuse(std::string_view key, std::string message, std::string hint) {
  const Option* option = any(key);
  mistakes_.add(option == nullptr ? configured_.span : option->key.span, std::move(message), std::move(hint));
}

void OptionReader::finish() {
  std::set<std::string_view> seen;
  for (const Option& option : configured_.options) {
    const std::string& key = option.key.text;
    if (!seen.insert(key).second) mistakes_.add(option.key.span, std::format("`{}` is given twice", key));
    if (std::ranges::contains(asked_, key)) continue;
    std::string hint = suggestName(key, asked_);
    if (hint.empty()) {
      for (const std::string& known : asked_) hint += (hint.empty() ? "its options are " : ", ") + known;
    }
    mistakes_.add(option.key.span, std::format("{} has no option `{}`", configured_.name.text, key), std::move(hint));
  }
}

}  // namespace graft::core
