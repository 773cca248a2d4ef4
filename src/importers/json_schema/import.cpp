#include "importers/json_schema/import.h"

#include <algorithm>
#include <array>
#include <deque>

#include "diagnostics/fail.h"
#include "importers/json_schema/schemas.h"
#include "importers/schema_facts.h"

namespace graft::core {
namespace json_schema {
namespace {

using Kind = Json::value_t;

// Combinations of recursive schemas have no name to stop at, so they are spelled out only so far.
constexpr std::size_t kMostDepth = 40;
constexpr std::size_t kMostElements = 100'000;

constexpr auto kAnnotations = std::to_array<std::string_view>(
    {"title", "description", "$comment", "examples", "example", "readOnly", "writeOnly", "deprecated", "default"});
constexpr std::array kUnexpressed = {"contains",         "default",     "dependencies",  "dependentRequired",
                                     "dependentSchemas", "if",          "maxProperties", "minProperties",
                                     "multipleOf",       "not",         "prefixItems",   "propertyNames",
                                     "uniqueItems",      "$dynamicRef", "$recursiveRef"};

std::string textOf(const Json& value) { return value.is_string() ? value.get<std::string>() : value.dump(); }

std::optional<std::uint32_t> countAt(const Json& flat, const std::string& key) {
  const Json& count = field(flat, key, Kind::number_unsigned);
  if (count.is_null()) return std::nullopt;
  return std::min<std::uint64_t>(count.get<std::uint64_t>(), kUnbounded);
}

// The one type besides null that a flattened schema allows, or "".
std::string soleType(const Json& flat) {
  std::set<std::string> types = typesOf(flat);
  types.erase("null");
  return types.size() == 1 ? *types.begin() : "";
}

// The reference that is all that a schema says, other than that it may be null; or "".
std::string soleReference(const Json& schema) {
  std::vector<const Json*> parts;
  std::string reference;
  if (!schema.is_object()) return "";
  for (const auto& entry : schema.items()) {
    const std::string& key = entry.key();
    if (key == "$ref" && entry.value().is_string()) {
      reference = entry.value();
    } else if (key == "allOf" || key == "anyOf" || key == "oneOf") {
      for (const Json& part : entry.value()) {
        if (key == "allOf" || field(part, "type", Kind::string) != "null") parts.push_back(&part);
      }
    } else if (!std::ranges::contains(kAnnotations, key)) {
      return "";
    }
  }
  if (parts.empty()) return reference;
  return parts.size() == 1 && reference.empty() ? soleReference(*parts.front()) : "";
}

void addDocumentation(const Json& schema, Sketch& sketch) {
  for (const char* key : {"title", "description"}) {
    const Json& text = field(schema, key, Kind::string);
    if (!text.is_null() && text != sketch.local) sketch.comments.push_back(text);
  }
}

class Importer {
 public:
  Importer(const SourceText& schema, const DefinitionReader& reader) : schemas_(schema, reader) {}

  Imported import(const std::string& rootName) {
    const Json& root = *schemas_.find(findRoot(rootName));
    StructureSketch structure{.format = "json", .root = {.local = "root"}};
    addDocumentation(root, structure.root);
    describeSingle(root, structure.root, "row");
    if (structure.root.type == "list") structure.root.local = "rows";
    for (; !pending_.empty(); pending_.pop_front()) {
      const Json& definition = *pending_.front();
      Sketch& type = structure.types.emplace_back(Sketch{.local = names_[&definition]});
      addDocumentation(definition, type);
      describeValue(schemas_.flatten(definition), type);
    }
    return {printSketch(structure), omissions_.warnings(schemas_.firstPath())};
  }

 private:
  std::string findRoot(const std::string& name) {
    std::string file = schemas_.firstPath() + "#";
    std::vector<std::string> names;
    for (const char* place : {"/$defs", "/definitions", "/components/schemas"}) {
      const Json* definitions = schemas_.find(file + place);
      if (definitions == nullptr || !definitions->is_object()) continue;
      if (!name.empty() && definitions->contains(name)) return file + (Json::json_pointer(place) / name).to_string();
      for (const auto& entry : definitions->items()) names.push_back(entry.key());
    }
    if (!name.empty()) failUsage("the schema has no definition `" + name + "`", suggestName(name, names));
    if (names.empty() || !typesOf(schemas_.flatten(*schemas_.find(file))).empty()) return file;
    failUsage("the schema has only definitions", "name one with --root, such as " + names.front());
  }

  std::string nameFor(const std::string& reference, const Json& definition) {
    const auto [entry, isNew] = names_.try_emplace(&definition);
    if (!isNew) return entry->second;
    const bool wholeFile = reference.ends_with('#');
    std::string name = reference.substr(0, reference.size() - (wholeFile ? 1 : 0));
    name.erase(0, name.find_last_of("/#") + 1);
    if (wholeFile) name = name.substr(0, name.find('.'));
    pending_.push_back(&definition);
    return entry->second = claimTypeName(name, taken_);
  }

  // For a place where an array must be a `list`: the root, or an array's item.
  void describeSingle(const Json& schema, Sketch& sketch, const std::string& itemName) {
    const Json flat = schemas_.flatten(schema);
    if (soleType(flat) != "array" || !enter(schema, flat)) {
      describeOther(schema, flat, sketch);
      return;
    }
    describeItems(flat, sketch);
    open_.pop_back();
    wrapInList(sketch, itemName, countAt(flat, "minItems").value_or(0), std::max(2U, mostItems(flat)));
    if (typesOf(flat).contains("null")) sketch.options["nullable"] = "true";
  }

  Sketch describeProperty(const std::string& name, const Json& schema, bool required) {
    Sketch sketch{.local = name, .min = required ? 1U : 0U};
    addDocumentation(schema, sketch);
    const Json flat = schemas_.flatten(schema);
    if (name.starts_with('@')) {
      sketch.kind = Sketch::Kind::Attribute;
      sketch.local.erase(0, 1);
      const std::string type = soleType(flat);
      describeValue(type == "object" || type == "array" ? Json::object() : flat, sketch);
    } else if (soleType(flat) == "array" && enter(schema, flat)) {
      describeItems(flat, sketch);
      open_.pop_back();
      const bool nullable = typesOf(flat).contains("null");

      sketch.min = required && !nullable ? countAt(flat, "minItems").value_or(0) : 0;
      sketch.max = std::max(2U, mostItems(flat));  // with a greatest count of 1 it would be no array
    } else {
      describeOther(schema, flat, sketch);
    }
    return sketch;
  }

  static std::uint32_t mostItems(const Json& flat) {
    return std::max(countAt(flat, "maxItems").value_or(kUnbounded), countAt(flat, "minItems").value_or(0));
  }

  // False if the schema is inside itself with no named type between, or too much has been spelled out.
  bool enter(const Json& schema, const Json& flat) {
    const bool scalar = !flat.contains("items") && soleType(flat) != "object";
    const bool endless = open_.size() >= kMostDepth || ++elements_ > kMostElements ||
                         std::ranges::any_of(open_, [&schema](const Json* outer) { return *outer == schema; });
    if (endless && !scalar) return false;
    open_.push_back(&schema);
    return true;
  }

  void describeItems(const Json& flat, Sketch& sketch) {
    noteOmissions(flat, sketch);
    if (!field(flat, "items", Kind::array).is_null()) omissions_.note(sketch, "items by position");
    describeSingle(flat.contains("prefixItems") ? Json() : field(flat, "items", Kind::object), sketch, "item");
  }

  void describeOther(const Json& schema, const Json& flat, Sketch& sketch) {
    const std::string reference = soleReference(schema);
    const Json* definition = reference.empty() || soleType(flat) == "array" ? nullptr : schemas_.find(reference);
    if (definition != nullptr) {
      sketch.base = nameFor(reference, *definition);
      if (typesOf(flat).contains("null")) sketch.options["nullable"] = "true";
    } else if (enter(schema, flat)) {
      describeValue(flat, sketch);
      open_.pop_back();
    } else {
      describeValue(Json::object(), sketch);
      omissions_.note(sketch, "a recursion with no named object");
    }
  }

  void noteOmissions(const Json& flat, Sketch& sketch) {
    for (const std::string key : kUnexpressed) {
      if (!flat.contains(key) || (key == "uniqueItems" && flat[key] == false)) continue;
      omissions_.note(sketch, "`" + key + "`", flat[key].is_structured() ? "" : flat[key].dump());
    }
    for (const auto& lost : field(flat, Schemas::kLost, Kind::object).items()) {
      omissions_.note(sketch, lost.key(), lost.value().is_string() ? lost.value().get<std::string>() : "");
    }
  }

  void describeValue(const Json& flat, Sketch& sketch) {
    noteOmissions(flat, sketch);
    const std::string type = soleType(flat);
    if (type == "object") {
      describeObject(flat, sketch);
    } else if (type == "string") {
      describeString(flat, sketch);
    } else if (type == "integer" || type == "number") {
      describeNumber(flat, sketch, type == "integer");
    } else {
      sketch.type = type == "boolean" ? type : "any";
      if (type.empty() && typesOf(flat).size() > 1)
        omissions_.note(sketch, "a choice of types", Json(typesOf(flat)).dump());
    }
    const bool anything = typesOf(flat).empty();
    if (anything || typesOf(flat).contains("null")) sketch.options["nullable"] = "true";
    std::vector<std::string> values;
    for (const Json& value : field(flat, "enum", Kind::array)) {
      if (!value.is_null()) values.push_back(textOf(value));
    }
    setValues(sketch, values, omissions_);
  }

  void describeString(const Json& flat, Sketch& sketch) {
    sketch.type = "string";
    if (const Json& format = field(flat, "format", Kind::string); !format.is_null()) {
      static const std::map<std::string, std::string> kFormats = {
          {"date", "date"}, {"date-time", "datetime"}, {"time", "time"}};
      const auto found = kFormats.find(format);
      if (found != kFormats.end()) sketch.type = found->second;
      if (found == kFormats.end()) sketch.remark = "format " + format.dump();
    }
    for (const char* key : {"minLength", "maxLength"}) {
      const std::optional<std::uint32_t> length = countAt(flat, key);
      if (length && sketch.type == "string") sketch.options[key] = std::to_string(*length);
    }
    if (const Json& pattern = field(flat, "pattern", Kind::string); !pattern.is_null()) {
      // A schema's pattern may match anywhere, and `matches` must match all.
      const std::string text = pattern;
      const bool anchored = text.starts_with('^') && text.ends_with('$') && !text.contains('|');
      setPattern(sketch, anchored ? text : "(?s:.*)(?:" + text + ")(?s:.*)", text, omissions_);
    }
  }

  void describeNumber(const Json& flat, Sketch& sketch, bool whole) {
    const Json& format = field(flat, "format", Kind::string);
    sketch.type = whole ? (format == "int32" ? "int32" : "int64")
                        : (format == "double" || format == "float" ? "double" : "decimal");
    const auto bound = [&](const char* option, const char* inclusive, const char* exclusive) {
      const Json strict = flat.value(exclusive, Json());  // a flag in draft 4, and a number since
      const Json limit = strict.is_number() ? strict : flat.value(inclusive, Json());
      if (limit.is_number()) setBound(sketch, option, limit.dump(), strict.is_number() || strict == true, omissions_);
    };
    bound("min", "minimum", "exclusiveMinimum");
    bound("max", "maximum", "exclusiveMaximum");
  }

  void describeObject(const Json& flat, Sketch& sketch) {
    const Json& required = field(flat, "required", Kind::array);
    const Json& alternatives = field(flat, Schemas::kChoice, Kind::array);
    Sketch choice{.kind = Sketch::Kind::Choice};
    for (const auto& property : field(flat, "properties", Kind::object).items()) {
      if (property.value() == false) continue;
      const auto isIn = [&property](const Json& names) {
        return std::count(names.begin(), names.end(), property.key()) > 0;
      };
      (isIn(alternatives) ? choice : sketch)
          .children.push_back(describeProperty(property.key(), property.value(), isIn(required) || isIn(alternatives)));
    }
    if (choice.children.size() < alternatives.size()) choice.min = 0;
    if (!choice.children.empty()) sketch.children.push_back(std::move(choice));

    Json others = Json::array();
    for (const Json& schema : field(flat, "patternProperties", Kind::object)) others.push_back(schema);
    if (!others.empty()) omissions_.note(sketch, "the patterns of `patternProperties`");
    const Json additional = flat.value("additionalProperties", Json());
    if (additional.is_object() || additional == true) others.push_back(additional);
    if (others.empty() && sketch.children.empty() && additional != false) sketch.type = "any";
    if (others.empty()) return;
    Sketch wildcard = describeProperty("", others.size() == 1 ? others.front() : Json{{"anyOf", others}}, false);
    wildcard.wildcard = true;
    wildcard.max = kUnbounded;
    sketch.children.push_back(std::move(wildcard));
  }

  Schemas schemas_;
  Omissions omissions_;
  std::map<const Json*, std::string> names_;
  std::set<std::string> taken_;
  std::deque<const Json*> pending_;
  std::vector<const Json*> open_;
  std::size_t elements_ = 0;
};

}  // namespace
}  // namespace json_schema

Imported importJsonSchema(const SourceText& schema, const std::string& root, const DefinitionReader& reader) {
  return json_schema::Importer(schema, reader).import(root);
}

}  // namespace graft::core
