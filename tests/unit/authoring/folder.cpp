#include <unistd.h>

#include <catch2/catch.hpp>
#include <filesystem>

#include "graft/authoring.h"
#include "graft/tools.h"

using namespace graft::authoring;
using Catch::Contains;

namespace {

class ScratchFolder {
 public:
  ScratchFolder() { std::filesystem::create_directory(path); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  // A name that ends in .gz is compressed.
  void add(const std::string& name, std::string_view text) const {
    graft::writeText(graft::Output::file(path / name), text);
  }

  const std::filesystem::path path =
      std::filesystem::temp_directory_path() / ("graft-authoring-" + std::to_string(getpid()));
};

}  // namespace

TEST_CASE("a folder lists what can be read, in any case and also compressed") {
  const ScratchFolder scratch;
  for (const char* name : {"a.CSV.GZ", "b.xlsm", "c.XSD", "d.schema.json", "e.map", "old.xls", "notes.txt"}) {
    scratch.add(name, "x");
  }
  std::map<std::string, FileKind> kinds;
  for (const FileEntry& file : Folder(scratch.path).list()) kinds[file.path] = file.kind;
  CHECK(kinds == std::map<std::string, FileKind>{{"a.CSV.GZ", FileKind::Sample},
                                                 {"b.xlsm", FileKind::Sample},
                                                 {"c.XSD", FileKind::Schema},
                                                 {"d.schema.json", FileKind::Schema},
                                                 {"e.map", FileKind::Map}});
}

TEST_CASE("a compressed file cannot be dropped, since it would be compressed again") {
  const ScratchFolder scratch;
  const Folder folder(scratch.path);
  for (const char* name : {"a.csv.gz", "A.CSV.GZ"}) {
    CHECK_THROWS_WITH(folder.store(name, false, [](const Folder::Write& write) { write("x"); }), Contains("dropped"));
  }
  CHECK(folder.list().empty());
}

TEST_CASE("the editor imports a compressed schema, and one definition of OpenAPI") {
  const ScratchFolder scratch;
  const std::string pet = R"({"type": "object", "required": ["id"], "properties": {"id": {"type": "integer"}}})";
  scratch.add("pet.schema.json.gz", pet);
  scratch.add("api.json", R"({"components": {"schemas": {"Pet": )" + pet + "}}}");
  const Folder folder(scratch.path);
  const std::string wanted = "format json\n\nroot {\n  id int64\n}\n";
  CHECK(importFile(folder, "pet.schema.json.gz", "") == wanted);
  CHECK(importFile(folder, "api.json", "Pet") == wanted);
}
