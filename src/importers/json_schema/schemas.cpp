#include "importers/json_schema/schemas.h"

#include <algorithm>
#include <charconv>

#include "diagnostics/fail.h"
#include "diagnostics/limits.h"
#include "importers/json_schema/combine.h"
#include "importers/loading.h"

namespace graft::core::json_schema {
namespace {

using Kind = Json::value_t;

std::string percentDecoded(const std::string& text) {
  std::string decoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    unsigned byte = 0;
    const bool escape = text[i] == '%' && i + 2 < text.size() &&
                        std::from_chars(&text[i + 1], &text[i + 3], byte, 16).ptr == &text[i + 3];
    decoded += escape ? static_cast<char>(byte) : text[i];
    if (escape) i += 2;
  }
  return decoded;
}

// An address stands for the file of that name beside the one that has it.
std::string resolve(const std::string& path, const std::string& reference) {
  const std::size_t mark = std::min(reference.find('#'), reference.size());
  std::string file = percentDecoded(reference.substr(0, mark));
  if (file.contains("://")) file.erase(0, file.rfind('/') + 1);
  const std::string fragment = mark < reference.size() ? percentDecoded(reference.substr(mark + 1)) : "";
  return (mark == 0 ? path : pathFrom(path, file)) + "#" + fragment;
}

std::string typeOfValue(const Json& value) { return value.is_number_integer() ? "integer" : value.type_name(); }

// The properties of `{"required": ["a"]}, {"required": ["b"]}`: the one that each alternative alone requires.
Json distinguishing(const std::vector<Json>& alternatives) {
  std::map<Json, int> counts;
  for (const Json& alternative : alternatives) {
    for (const Json& name : field(alternative, "required", Kind::array)) ++counts[name];
  }
  Json names = Json::array();
  for (const Json& alternative : alternatives) {
    const Json& required = field(alternative, "required", Kind::array);
    const auto isOwn = [&counts](const Json& name) { return counts[name] == 1; };
    if (std::count_if(required.begin(), required.end(), isOwn) != 1) return {};
    // Alternatives that are told apart by a constant can have each other's properties.
    for (const Json& property : field(alternative, "properties", Kind::object)) {
      if (property.contains("const") || property.contains("enum")) return {};
    }
    names.push_back(*std::ranges::find_if(required, isOwn));
  }
  return names;
}

}  // namespace

const Json& field(const Json& schema, std::string_view key, Kind kind) {
  static const Json nothing;
  const auto found = schema.find(key);
  return found != schema.end() && found->type() == kind ? *found : nothing;
}

std::set<std::string> typesOf(const Json& flat) {
  std::set<std::string> types;
  for (const Json& type : field(flat, "type", Kind::array)) {
    if (type.is_string()) types.insert(type.get<std::string>());
  }
  if (types.empty()) {
    for (const Json& value : field(flat, "enum", Kind::array)) types.insert(typeOfValue(value));
  }
  if (types.empty() && (flat.contains("properties") || flat.contains("patternProperties"))) types.insert("object");
  if (types.empty() && flat.contains("items")) types.insert("array");
  if (types.contains("number")) types.erase("integer");
  return types;
}

Schemas::Schemas(const SourceText& first, const DefinitionReader& reader)
    : reader_(reader), firstPath_(pathFrom({}, first.name)) {
  add(firstPath_, first.text);
}

void Schemas::add(const std::string& path, const std::string& text) {
  Json& schema = files_[path] = Json::parse(text, nullptr, false);
  if (!schema.is_object() && !schema.is_boolean()) failDataAt({path}, "this is no JSON Schema: it is not an object");
  prepare(schema, path, "");
}

void Schemas::prepare(Json& schema, const std::string& path, const std::string& pointer) {
  if (!schema.is_structured()) return;
  const std::string here = path + "#" + pointer;
  for (const auto& entry : schema.items()) {
    const std::string& key = entry.key();
    Json& value = entry.value();
    if (value.is_structured()) prepare(value, path, pointer + (Json::json_pointer() / key).to_string());
    if (!value.is_string()) continue;
    const std::string text = value.get<std::string>();
    if (key == "$ref") value = resolve(path, text);
    if (key == "$id" || (key == "id" && pointer.empty())) aliases_.emplace(resolve(path, text), here);
    if (key == "$anchor") aliases_.emplace(resolve(path, "#" + text), here);
  }
}

const Json* Schemas::find(const std::string& reference) {
  std::string target = reference;
  const std::size_t split = target.find('#') + 1;
  if (const auto whole = aliases_.find(target); whole != aliases_.end()) {
    target = whole->second;
  } else if (const auto file = aliases_.find(target.substr(0, split)); file != aliases_.end()) {
    target = file->second + target.substr(split);
  }
  const std::string path = target.substr(0, target.find('#'));
  if (!files_.contains(path)) {
    const std::optional<std::string> text = readSchemaText(path, "json", reader_);
    if (!text) return nullptr;
    add(path, *text);
    return find(reference);
  }
  try {
    return &files_[path].at(Json::json_pointer(target.substr(path.size() + 1)));
  } catch (const Json::exception&) {
    return nullptr;
  }
}

// A schema that refers to itself with nothing in between adds nothing by that.
Json Schemas::flattenReference(const std::string& reference) {
  const auto [entry, isNew] = flattened_.emplace(reference, Json::object());
  if (!isNew) return entry->second;
  const Json* target = find(reference);
  if (target == nullptr) return entry->second = {{kLost, {{"a `$ref` that no local file answers", reference}}}};
  return entry->second = flatten(*target);
}

Json Schemas::flattenAlternatives(const Json& alternatives, bool exclusive) {
  std::vector<Json> flat;
  for (const Json& alternative : alternatives) flat.push_back(flatten(alternative));
  if (flat.empty()) return Json::object();
  Json result = flat.front();
  for (std::size_t i = 1; i < flat.size(); ++i) result = either(result, flat[i]);
  if (result.size() > 1 && flat.size() > 1) result.erase("title");
  const auto isPlain = [](const Json& one) {
    return one.contains("enum") || typesOf(one) == std::set<std::string>{"null"};
  };
  const auto rich = std::count_if(flat.begin(), flat.end(), std::not_fn(isPlain));
  if (const Json names = exclusive && flat.size() > 1 ? distinguishing(flat) : Json(); !names.empty()) {
    result[kChoice] = names;
  } else if (rich > 1) {
    result[kLost]["what belongs to which alternative of `oneOf` or `anyOf`"] = "";
  }
  return result;
}

Json Schemas::flatten(const Json& schema) {
  Json flat = Json::object();
  if (!schema.is_object()) return flat;
  if (++depth_ > limits::kNesting) failDataAt({firstPath_}, "the schema's references nest too deep");
  static const std::set<std::string> combining = {"$ref", "allOf", "anyOf", "oneOf",
                                                  "then", "else",  "$defs", "definitions"};
  Json own = Json::object();
  for (const auto& entry : schema.items()) {
    if (!combining.contains(entry.key()) && !entry.key().starts_with("graft:")) own[entry.key()] = entry.value();
  }
  if (own.contains("const")) own["enum"] = Json::array({own["const"]});
  if (!field(own, "type", Kind::string).is_null()) own["type"] = Json::array({own["type"]});

  // What a schema is built on comes before its own properties.
  if (const Json& reference = field(schema, "$ref", Kind::string); !reference.is_null()) {
    flat = flattenReference(reference.get<std::string>());
  }
  for (const Json& part : field(schema, "allOf", Kind::array)) flat = both(flat, flatten(part));
  flat = both(flat, own);
  flat = both(flat, flattenAlternatives(field(schema, "oneOf", Kind::array), true));
  flat = both(flat, flattenAlternatives(field(schema, "anyOf", Kind::array), false));
  for (const char* branch : {"then", "else"}) {
    const Json conditional = flatten(field(schema, branch, Kind::object));
    for (const auto& property : field(conditional, "properties", Kind::object).items()) {
      if (flat["properties"].is_null()) flat["properties"] = Json::object();
      if (flat["properties"].is_object()) flat["properties"].emplace(property.key(), Json(property.value()));
    }
  }
  if (field(own, "nullable", Kind::boolean) == true) flat = either(flat, {{"type", {"null"}}});
  --depth_;
  return flat;
}

}  // namespace graft::core::json_schema
