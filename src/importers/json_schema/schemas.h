// JSON Schemas with their references and combinations worked out, one level at a time.
#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <string_view>

#include "structures/library.h"

namespace graft::core::json_schema {

using Json = nlohmann::ordered_json;

// The value at `key` if `schema` has one of that kind, or else an empty one.
const Json& field(const Json& schema, std::string_view key, Json::value_t kind);
// The names of the types that a flattened schema allows; none if it allows all.
std::set<std::string> typesOf(const Json& flat);

class Schemas {
 public:
  // Keys that flatten adds.
  static constexpr const char* kLost = "graft:lost";      // {kind: detail} of what it passed over
  static constexpr const char* kChoice = "graft:choice";  // properties of which there must be exactly one

  Schemas(const SourceText& first, const DefinitionReader& reader);

  // A reference is "path#pointer", and every `$ref` in the schemas has been made so.
  const std::string& firstPath() const { return firstPath_; }
  // Null if it leads nowhere.
  const Json* find(const std::string& reference);

  // An object with no `$ref`, `allOf`, `anyOf`, `oneOf` or `if` of its own, which allows at least what `schema` does.
  // Its `type` is a list, and its `const` an `enum`. Its properties and items are not flattened.
  Json flatten(const Json& schema);

 private:
  void add(const std::string& path, const std::string& text);
  void prepare(Json& schema, const std::string& path, const std::string& pointer);
  Json flattenReference(const std::string& reference);
  Json flattenAlternatives(const Json& alternatives, bool exclusive);

  const DefinitionReader& reader_;
  std::string firstPath_;
  std::map<std::string, Json> files_;
  std::map<std::string, std::string> aliases_;  // references by `$id` and `$anchor`
  std::map<std::string, Json> flattened_;
  std::size_t depth_ = 0;
};

}  // namespace graft::core::json_schema
