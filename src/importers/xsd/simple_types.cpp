#include "importers/xsd/simple_types.h"

#include "formats/xml/xerces.h"
#include "importers/xsd/schema_set.h"

namespace graft::core::xsd {
namespace {

using Simple = xercesc::XSSimpleTypeDefinition;
using xml::fromXerces;

// Nothing for the built-in types that are strings.
std::optional<std::string> typeOfBuiltIn(const std::string& name) {
  static const std::map<std::string, std::string> kTypes = {
      {"boolean", "boolean"},
      {"byte", "int32"},
      {"date", "date"},
      {"dateTime", "datetime"},
      {"decimal", "decimal"},
      {"double", "double"},
      {"float", "double"},
      {"int", "int32"},
      {"integer", "int64"},
      {"long", "int64"},
      {"negativeInteger", "int64"},
      {"nonNegativeInteger", "int64"},
      {"nonPositiveInteger", "int64"},
      {"positiveInteger", "int64"},
      {"short", "int32"},
      {"time", "time"},
      {"unsignedByte", "int32"},
      {"unsignedInt", "int64"},
      {"unsignedLong", "decimal"},
      {"unsignedShort", "int32"},
  };
  const auto found = kTypes.find(name);
  return found != kTypes.end() ? std::optional(found->second) : std::nullopt;
}

// Nothing for a subtraction of classes, which RE2 would read as something else.
std::optional<std::string> translatePattern(const std::string& pattern) {
  // What XSD's escapes stand for inside brackets, where RE2 lacks them or means less by them.
  static const std::map<char, std::string> kClasses = {
      {'i', R"(\pL_:)"}, {'c', R"(\pL\pM\pN._:\-)"}, {'w', R"(\pL\pM\pN\pS)"}, {'W', R"(\pP\pZ\pC)"}};
  std::string result;
  bool inClass = false;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    const char c = pattern[i];
    if (c == '\\' && i + 1 < pattern.size()) {
      const auto found = kClasses.find(pattern[++i]);
      if (found == kClasses.end()) {
        result += {c, pattern[i]};
      } else {
        result += inClass ? found->second : "[" + found->second + "]";
      }
      continue;
    }
    if (c == '[' && inClass) return std::nullopt;
    if (c == '[' || c == ']') inClass = c == '[';
    if ((c == '^' || c == '$') && !inClass) result += '\\';
    result += c;
  }
  return result;
}

Simple& builtInBase(Simple& type) {
  xercesc::XSTypeDefinition* base = &type;
  while (!isBuiltIn(*base)) base = base->getBaseType();
  return static_cast<Simple&>(*base);
}

std::vector<std::string> textsOf(xercesc::StringList* list) {
  std::vector<std::string> texts;
  for (const XMLCh* text : itemsOf(list)) texts.push_back(fromXerces(text));
  return texts;
}

// A value must match one of the patterns of each step of restriction, and `matches` can hold one step.
void addPatterns(Simple& type, Sketch& sketch, Omissions& omissions) {
  for (Simple* step = &type; !isBuiltIn(*step); step = static_cast<Simple*>(step->getBaseType())) {
    const std::vector<std::string> branches = textsOf(step->getLexicalPattern());
    if (branches.empty() || branches == textsOf(static_cast<Simple*>(step->getBaseType())->getLexicalPattern()))
      continue;
    std::string pattern;
    for (const std::string& branch : branches) pattern += (pattern.empty() ? "" : "|") + branch;
    setPattern(sketch, sketch.options.contains("matches") ? std::nullopt : translatePattern(pattern), pattern,
               omissions);
  }
}

}  // namespace

bool isBuiltIn(xercesc::XSTypeDefinition& type) {
  return fromXerces(type.getNamespace()) == "http://www.w3.org/2001/XMLSchema";
}

void describeSimpleType(Simple& type, Sketch& sketch, Omissions& omissions) {
  sketch.type = "string";
  if (type.getVariety() == Simple::VARIETY_LIST || type.getVariety() == Simple::VARIETY_UNION) {
    const bool list = type.getVariety() == Simple::VARIETY_LIST;
    omissions.note(sketch, list ? "a list of values between spaces" : "a union of types");
    return;
  }
  Simple& base = builtInBase(type);
  const std::string baseName = fromXerces(base.getName());
  if (const auto type = typeOfBuiltIn(baseName)) sketch.type = *type;

  // A facet, unless Graft's type says as much.
  const auto facet = [&](Simple::FACET kind, bool implied) {
    const std::string value = fromXerces(type.getLexicalFacetValue(kind));
    return implied && value == fromXerces(base.getLexicalFacetValue(kind)) ? std::string() : value;
  };
  const auto bound = [&](Simple::FACET kind, const char* option, bool exclusive) {
    const std::string value = facet(kind, baseName == "int" || baseName == "long");
    if (!value.empty()) setBound(sketch, option, value, exclusive, omissions);
  };
  bound(Simple::FACET_MININCLUSIVE, "min", false);
  bound(Simple::FACET_MINEXCLUSIVE, "min", true);
  bound(Simple::FACET_MAXINCLUSIVE, "max", false);
  bound(Simple::FACET_MAXEXCLUSIVE, "max", true);

  const auto length = [&](Simple::FACET kind, const char* option) {
    const std::string value = facet(kind, true);
    if (value.empty()) return;
    if (baseName.ends_with("Binary")) {
      omissions.note(sketch, "a length in bytes", value);
    } else {
      sketch.options[option] = value;
    }
  };
  length(Simple::FACET_MINLENGTH, "minLength");
  length(Simple::FACET_MAXLENGTH, "maxLength");
  length(Simple::FACET_LENGTH, "minLength");
  length(Simple::FACET_LENGTH, "maxLength");

  // `scale` would pad every value to the most digits that it may have.
  if (const std::string digits = facet(Simple::FACET_FRACTIONDIGITS, true); digits == "0") {
    sketch.options["scale"] = digits;
  } else if (!digits.empty()) {
    omissions.note(sketch, "fractionDigits", digits);
  }
  if (const std::string digits = facet(Simple::FACET_TOTALDIGITS, true); !digits.empty()) {
    omissions.note(sketch, "totalDigits", digits);
  }
  addPatterns(type, sketch, omissions);
  setValues(sketch, textsOf(type.getLexicalEnumeration()), omissions);
}

}  // namespace graft::core::xsd
