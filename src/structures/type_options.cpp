#include "structures/type_options.h"

#include <re2/re2.h>

#include <algorithm>
#include <format>
#include <map>

#include "structures/value_limits.h"
#include "syntax/options.h"
#include "values/compare.h"

namespace graft::core {
namespace {

bool staysWithNewType(const std::string& key, Type before, Type after) {
  if (key == "nullable" || before == after) return true;
  if (key == "null") return after != Type::None && after != Type::Any;
  return isNumeric(before) && isNumeric(after) && key != "scale";
}

class OptionApplier {
 public:
  OptionApplier(const Configured& type, Content& content, Mistakes& mistakes)
      : options_(type, mistakes), content_(content), mistakes_(mistakes) {}

  void run() {
    const Type type = content_.type;
    const bool hasValue = type != Type::None && type != Type::Any;
    content_.nullText = hasValue ? options_.text("null") : std::nullopt;
    content_.nullable = options_.boolean("nullable").value_or(false) || content_.nullText;
    content_.scale.reset();
    content_.spelling = {};
    if (type == Type::Decimal) content_.scale = options_.integer("scale", 0, 38);
    if (isNumeric(type)) readMarks();
    if (isTemporal(type)) readPattern();
    if (isNumeric(type) || isTemporal(type)) readRange();
    if (type == Type::String) readTextLimits();
    if (hasValue) readValues();
    content_.limits = std::move(limits_);
    options_.finish();
  }

 private:
  ValueLimits& limits() {
    if (!limits_) limits_ = std::make_shared<ValueLimits>();
    return *limits_;
  }

  std::string readMark(std::string_view key) {
    const std::optional<std::string> mark = options_.text(key);
    if (mark && (mark->empty() || mark->find_first_of("0123456789+-eE") != std::string::npos)) {
      options_.refuse(key, std::format("`{}` is a mark such as \",\" or \".\"", key));
      return {};
    }
    return mark.value_or("");
  }

  void readMarks() {
    Spelling& spelling = content_.spelling;
    spelling.decimalMark = readMark("decimal");
    spelling.groupingMark = readMark("grouping");
    // A whole number has no decimal mark to state, so "1.000" needs only `grouping`.
    const bool whole = content_.type == Type::Int32 || content_.type == Type::Int64;
    if (whole && spelling.groupingMark == "." && spelling.decimalMark.empty()) spelling.decimalMark = ",";
    if (spelling.groupingMark == (spelling.decimalMark.empty() ? "." : spelling.decimalMark)) {
      options_.refuse("grouping", "the grouping mark is also the decimal mark",
                      R"(for 1.234,5 write `decimal = ",", grouping = "."`)");
    }
  }

  void readPattern() {
    const std::optional<std::string> pattern = options_.text("pattern");
    const std::optional<std::string> locale = options_.text("locale");
    if (!pattern) {
      if (locale) options_.refuse("locale", "`locale` gives the names in a `pattern`, and there is none");
      return;
    }
    try {
      content_.spelling.pattern = compileDatePattern(*pattern, locale.value_or(""));
    } catch (const Error& error) {
      options_.refuse("pattern", error.diagnostics.front().message, error.diagnostics.front().hint);
    }
  }

  // The limit of a whole number may have a fraction, or lie outside its type.
  Value readLiteral(const Expr& literal) {
    const Type type = content_.type == Type::Int32 || content_.type == Type::Int64 ? Type::Decimal : content_.type;
    const std::string& text = literal.word.text;
    std::optional<Value> value = tryParseValue(text, type);
    if (!value && literal.kind == Expr::Kind::Text) value = tryParseValue(text, type, content_.spelling);
    if (value && !value->missing()) return tryParseValue(text, content_.type).value_or(*value);
    mistakes_.add(literal.span, std::format("this is not a value of type {}", typeName(content_.type)),
                  isTemporal(type) ? R"(write it as ISO 8601, in quotes: "2024-12-31", "23:59:00")" : "");
    return {};
  }

  Value readBound(std::string_view key) {
    const Option* option = options_.any(key);
    if (option == nullptr) return {};
    if (!option->isList) return readLiteral(option->values.front());
    options_.refuse(key, std::format("`{}` takes one value", key));
    return {};
  }

  void readRange() {
    const Value min = readBound("min");
    const Value max = readBound("max");
    if (!min.missing()) limits().min = min;
    if (!max.missing()) limits().max = max;
    if (!min.missing() && !max.missing() && compareValues(min, max) > 0) options_.refuse("min", "`min` is above `max`");
  }

  void readTextLimits() {
    if (const auto least = options_.integer("minLength", 0, UINT32_MAX)) limits().minLength = *least;
    if (const auto most = options_.integer("maxLength", 0, UINT32_MAX)) limits().maxLength = *most;
    if (limits_ && limits_->minLength > limits_->maxLength) {
      options_.refuse("minLength", "`minLength` is above `maxLength`");
    }
    const std::optional<std::string> pattern = options_.text("matches");
    if (!pattern) return;
    limits().matches = std::make_shared<RE2>(*pattern, RE2::Quiet);
    if (!limits_->matches->ok()) {
      options_.refuse("matches", "this is not a regular expression: " + limits_->matches->error());
    }
  }

  void readValues() {
    const Option* option = options_.any("values");
    if (option == nullptr) return;
    if (option->values.empty()) options_.refuse("values", "`values` allows nothing");
    for (const Expr& literal : option->values) {
      if (content_.type == Type::String) {
        limits().texts.push_back(literal.word.text);
      } else {
        limits().values.push_back(readLiteral(literal));
      }
    }
    std::sort(limits().texts.begin(), limits().texts.end());
  }

  OptionReader options_;
  Content& content_;
  Mistakes& mistakes_;
  std::shared_ptr<ValueLimits> limits_;
};

}  // namespace

std::string suggestType(const std::string& name) {
  static const std::map<std::string, std::string> elsewhere = {
      {"int", "int32"},      {"integer", "int64"}, {"long", "int64"},        {"float", "double"},
      {"number", "decimal"}, {"bool", "boolean"},  {"text", "string"},       {"str", "string"},
      {"varchar", "string"}, {"array", "list"},    {"timestamp", "datetime"}};
  if (const auto found = elsewhere.find(name); found != elsewhere.end()) return "write `" + found->second + '`';
  const std::vector<std::string> types = {"string", "int32", "int64",    "decimal", "double", "boolean",
                                          "date",   "time",  "datetime", "list",    "any"};
  std::string hint = suggestName(name, types);
  if (!hint.empty()) return hint;
  for (const std::string& type : types) hint += (hint.empty() ? "the types are " : ", ") + type;
  return hint + "; a name with a space goes in backticks";
}

bool applyType(const Configured& type, Content& content, Mistakes& mistakes) {
  const Type before = content.type;
  const std::string& name = type.name.text;
  if (!name.empty()) {
    const std::optional<Type> named = name == "list" ? Type::None : typeNamed(name);
    if (!named) return false;
    content.type = *named;
    content.list = name == "list";
  }
  if (type.options.empty() && content.options.empty()) return true;

  Configured merged = type;
  merged.name.text = content.list ? "list" : content.type == Type::None ? "a container" : typeName(content.type);
  for (const Option& old : content.options) {
    const auto replaces = [&](const Option& given) { return given.key.text == old.key.text; };
    if (staysWithNewType(old.key.text, before, content.type) && std::ranges::none_of(type.options, replaces)) {
      merged.options.push_back(old);
    }
  }
  OptionApplier(merged, content, mistakes).run();
  content.options = std::move(merged.options);
  return true;
}

}  // namespace graft::core
