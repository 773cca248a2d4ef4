#include "importers/json_schema/combine.h"

#include <algorithm>

namespace graft::core::json_schema {
namespace {

bool has(const Json& list, const Json& value) { return std::ranges::contains(list, value); }

Json united(Json left, const Json& right) {
  for (const Json& value : right) {
    if (!has(left, value)) left.push_back(value);
  }
  return left;
}

Json shared(const Json& left, const Json& right) {
  Json common = Json::array();
  for (const Json& value : left) {
    if (has(right, value)) common.push_back(value);
  }
  return common;
}

Json withIntegers(const Json& types) { return has(types, "number") ? united(types, {"integer"}) : types; }

Json joined(const char* keyword, const Json& left, const Json& right) {
  return left == right ? left : Json{{keyword, Json::array({left, right})}};
}

bool holdsSchema(const std::string& key) { return key == "items" || key == "additionalProperties"; }

bool holdsSchemas(const std::string& key) { return key == "properties" || key == "patternProperties"; }

Json joinedByName(const char* keyword, Json left, const Json& right) {
  if (!left.is_object() || !right.is_object()) return left;
  for (const auto& entry : right.items()) {
    left[entry.key()] = left.contains(entry.key()) ? joined(keyword, left[entry.key()], entry.value()) : entry.value();
  }
  return left;
}

Json bothValues(const std::string& key, const Json& left, const Json& right) {
  const bool lists = left.is_array() && right.is_array();
  const bool numbers = left.is_number() && right.is_number();
  if (holdsSchemas(key) || key == Schemas::kLost) return joinedByName("allOf", left, right);
  if (holdsSchema(key)) return joined("allOf", left, right);
  if (lists && key == "type") return shared(withIntegers(left), withIntegers(right));
  if (lists && key == "enum") return shared(left, right);
  if (lists && key == "required") return united(left, right);
  if (numbers && (key.starts_with("min") || key == "exclusiveMinimum")) return std::max(left, right);
  if (numbers && (key.starts_with("max") || key == "exclusiveMaximum")) return std::min(left, right);
  return left;
}

// Null if the keyword must go.
Json eitherValues(const std::string& key, const Json& left, const Json& right) {
  const bool lists = left.is_array() && right.is_array();
  if (holdsSchemas(key) || key == Schemas::kLost) return joinedByName("anyOf", left, right);
  if (holdsSchema(key)) return joined("anyOf", left, right);
  if (lists && (key == "type" || key == "enum")) return united(left, right);
  if (lists && key == "required") return shared(left, right);
  return left == right ? left : Json();
}

}  // namespace

Json both(Json left, const Json& right) {
  for (const auto& entry : right.items()) {
    const std::string& key = entry.key();
    left[key] = left.contains(key) ? bothValues(key, left[key], entry.value()) : entry.value();
  }
  return left;
}

Json either(const Json& left, const Json& right) {
  const std::set<std::string> onlyNull = {"null"};
  if (typesOf(left) == onlyNull && typesOf(right) != onlyNull) return either(right, left);
  if (typesOf(right) == onlyNull) {
    Json result = left;
    if (!typesOf(left).empty()) result["type"] = united(typesOf(left), {"null"});
    return result;
  }
  Json result = Json::object();
  for (const Json* side : {&left, &right}) {
    for (const auto& entry : side->items()) {
      const std::string& key = entry.key();
      if (left.contains(key) && right.contains(key)) {
        if (Json value = eitherValues(key, left[key], right[key]); !value.is_null()) result[key] = std::move(value);
      } else if (holdsSchemas(key) || key == Schemas::kLost || key == "additionalProperties") {
        result[key] = entry.value();
      }
    }
  }
  if (!typesOf(left).empty() && !typesOf(right).empty()) result["type"] = united(typesOf(left), typesOf(right));
  return result;
}

}  // namespace graft::core::json_schema
