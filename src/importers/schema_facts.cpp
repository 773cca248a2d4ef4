#include "importers/schema_facts.h"

#include <re2/re2.h>

#include "syntax/printing.h"

namespace graft::core {
namespace {

std::optional<Value> valueFor(const Sketch& sketch, const std::string& text) {
  const std::optional<Type> type = typeNamed(sketch.type);
  if (!type || *type == Type::Any) return std::nullopt;
  const std::optional<Value> value = tryParseValue(text, *type);
  return value && !value->missing() ? value : std::nullopt;
}

std::string spellLiteral(const Value& value) {
  const std::string text = toText(value);
  const bool digits = value.isNumber() && text.find_first_not_of("-.0123456789") == std::string::npos;
  return digits || value.kind() == Value::Kind::Boolean ? text : spellText(text);
}

}  // namespace

void Omissions::note(Sketch& sketch, const std::string& kind, const std::string& detail) {
  kinds_.insert(kind);
  addComment(sketch, "Not expressed: " + kind + (detail.empty() ? "" : " " + detail));
}

std::vector<Diagnostic> Omissions::warnings(const std::string& file) const {
  if (kinds_.empty()) return {};
  std::string kinds;
  for (const std::string& kind : kinds_) kinds += (kinds.empty() ? "" : "; ") + kind;
  return {{.place = {file},
           .message = "the structure does not express: " + kinds,
           .hint = "a comment that begins \"Not expressed\" marks each place",
           .warning = true}};
}

void setBound(Sketch& sketch, const std::string& option, const std::string& value, bool exclusive,
              Omissions& omissions) {
  std::optional<Value> bound = valueFor(sketch, value);
  if (!bound || !(bound->isNumber() || bound->isMoment())) {
    omissions.note(sketch, option + "imum", value);
    return;
  }
  if (exclusive) {
    const std::int64_t extreme = sketch.type == "int32" ? INT32_MAX : INT64_MAX;
    if (bound->kind() == Value::Kind::Integer && bound->integer() < extreme && bound->integer() > -extreme) {
      bound = Value::ofInteger(bound->integer() + (option == "min" ? 1 : -1));
    } else {
      omissions.note(sketch, "an exclusive bound", "(" + value + " itself is not allowed)");
    }
  }
  sketch.options[option] = spellLiteral(*bound);
}

void setValues(Sketch& sketch, const std::vector<std::string>& values, Omissions& omissions) {
  std::vector<std::string> literals;
  for (const std::string& text : values) {
    if (const std::optional<Value> value = valueFor(sketch, text)) literals.push_back(spellLiteral(*value));
  }
  if (literals.size() != values.size()) {
    omissions.note(sketch, "the allowed values", spellList(values));
  } else if (!literals.empty()) {
    sketch.options["values"] = spellList(literals);
  }
}

void setPattern(Sketch& sketch, const std::optional<std::string>& expression, const std::string& original,
                Omissions& omissions) {
  if (sketch.type != "string" || !expression || !RE2(*expression, RE2::Quiet).ok()) {
    omissions.note(sketch, "a pattern", original);
    return;
  }
  const bool raw = expression->find_first_of("'\n\r\t") == std::string::npos;
  sketch.options["matches"] = raw ? "'" + *expression + "'" : spellText(*expression);
}

}  // namespace graft::core
