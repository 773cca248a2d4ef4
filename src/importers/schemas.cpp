#include <re2/re2.h>

#include <cerrno>

#include "diagnostics/fail.h"
#include "importers/importers.h"
#include "importers/json_schema/import.h"
#include "importers/loading.h"
#include "importers/xsd/import.h"

namespace graft::core {
namespace {

std::string firstBytes(Input& input) {
  std::string bytes(std::size_t{16} << 10, '\0');
  const std::unique_ptr<Source> source = input.open();
  std::size_t size = 0;
  while (size < bytes.size()) {
    const std::size_t got = source->read(bytes.data() + size, bytes.size() - size);
    if (got == 0) break;
    size += got;
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace

std::optional<SchemaKind> schemaKind(Input& input) {
  const std::string& name = input.name();
  if (name.ends_with(".xsd") || name.ends_with(".XSD")) return SchemaKind::Xsd;
  if (name.ends_with(".schema.json")) return SchemaKind::JsonSchema;

  static const RE2 xsd(
      R"((?s)^[^<]{0,9}(<\?[^>]*>|<!--.*?-->|\s)*<([\w.-]+:)?schema\s[^>]*www\.w3\.org/2001/XMLSchema["'])",
      RE2::Latin1);
  // Data often has a `$schema` too, which names its own schema rather than the standard.
  static const RE2 jsonSchema(R"((?s)^[^\[<{]*\{[^{]*()"
                              R"("\$schema"\s*:\s*"https?:\\?/\\?/json-schema\.org|)"
                              R"(("type"\s*:\s*"object"[^{]*"properties"|"\$defs")\s*:\s*\{\s*"[^"]*"\s*:\s*\{|)"
                              R"re("(definitions|properties)"\s*:\s*\{.*("type"\s*:\s*"object"|json-schema\.org)))re",
                              RE2::Latin1);
  const std::string bytes = firstBytes(input);
  if (RE2::PartialMatch(bytes, xsd)) return SchemaKind::Xsd;
  if (RE2::PartialMatch(bytes, jsonSchema)) return SchemaKind::JsonSchema;
  return std::nullopt;
}

Imported importSchema(SchemaKind kind, const std::string& path, const std::string& root,
                      const DefinitionReader& reader) {
  const std::optional<std::string> text = readSchemaText(path, kind == SchemaKind::Xsd ? "xml" : "json", reader);
  if (!text) failFile(path, "read", ENOENT);
  return kind == SchemaKind::Xsd ? importXsd({path, *text}, root, reader)
                                 : importJsonSchema({path, *text}, root, reader);
}

}  // namespace graft::core
