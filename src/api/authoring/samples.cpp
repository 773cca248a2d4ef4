// Samples, and the definitions that start from them.

#include <algorithm>
#include <format>

#include "api/authoring/data_files.h"
#include "api/format_choice.h"
#include "api/importing.h"
#include "syntax/printing.h"

namespace graft::authoring {
namespace {

constexpr std::size_t kValueBytes = 200;
constexpr std::size_t kMostValues = 5000;
constexpr std::size_t kMostCandidates = 200;
constexpr std::size_t kProbeBytes = 4096;

class ValueGatherer {
 public:
  explicit ValueGatherer(std::size_t record) : record_(record) {}

  void gather(const core::Node& node, const std::string& key, bool inRecord) {
    if (result.values.size() >= kMostValues) return;
    if (node.kind == core::NodeKind::Null) {
      result.values.try_emplace(key, "null");
    } else if (node.element->content->type != core::Type::None && node.kind < core::NodeKind::Container) {
      result.values.try_emplace(key, clipped(node.text(), kValueBytes));
    }
    for (const Element* child : node.element->content->children) {
      const core::Node* chosen = node.child(child->index);
      if (chosen == nullptr) continue;
      if (child->repeats() && !inRecord) {
        std::size_t count = 0;
        for (const core::Node* each = chosen; each != nullptr; each = each->next) {
          if (count++ <= record_) chosen = each;
        }
        result.records = std::max(result.records, count);
      }
      gather(*chosen, key + '/' + core::spellName(child->name), inRecord || child->repeats());
    }
  }

  SampleValues result;

 private:
  std::size_t record_;
};

SampleValues readFirstBatch(const core::Projections& projections, const core::FormattedInput& sample,
                            std::size_t batchBytes, std::size_t record) {
  const std::unique_ptr<core::ReadPlan> plan = sample.format->readPlan(projections);
  core::Document document(sample.input->name(), 0);
  core::Batch batch;
  const std::unique_ptr<core::Cutter> cutter = plan->open(*sample.input, document, batchBytes);
  cutter->next(batch);
  const std::unique_ptr<core::BatchParser> parser = plan->parser();
  core::Arena arena;
  core::ParsedBatch parsed;
  parser->parse(batch, document, arena, parsed);
  ValueGatherer gatherer(record);
  if (parsed.root != nullptr) gatherer.gather(*parsed.root, "", false);
  return std::move(gatherer.result);
}

}  // namespace

SampleValues readSample(const Subject& structure, const std::string& sample, std::size_t record) {
  Sources sources(structure);
  const auto loaded = sources.structure(structure.path);
  return readFirstBatch(core::projectAll(*loaded->root, false), openData(structure.folder, sample, *loaded).front(),
                        kPreviewBytes / 2, record);
}

std::optional<std::string> findSample(const Subject& structure) {
  Sources sources(structure);
  const auto loaded = sources.structure(structure.path);
  const core::Projections projections = core::projectAll(*loaded->root, false);
  std::vector<FileEntry> files = structure.folder.list();
  std::erase_if(files, [](const FileEntry& file) { return file.kind != FileKind::Sample; });
  // Namesakes are tried first, and win a tie.
  std::ranges::stable_partition(files,
                                [&](const FileEntry& file) { return loaded->name.starts_with(stemOf(file.path)); });
  files.resize(std::min(files.size(), kMostCandidates));
  std::optional<std::string> best;
  std::size_t mostValues = 0;
  for (const FileEntry& file : files) {
    std::size_t values = 0;
    try {
      values = readFirstBatch(projections, openData(structure.folder, file.path, *loaded).front(), kProbeBytes, 0)
                   .values.size();
    } catch (const Error&) {
      continue;  // It is a sample of something else.
    }
    if (values > 0 && stemOf(file.path) == loaded->name) return file.path;
    if (values > mostValues) best = file.path;
    mostValues = std::max(mostValues, values);
  }
  return best;
}

std::string importFile(const Folder& folder, const std::string& path, const std::string& root) {
  const auto read = [&](const std::string& wanted) { return core::readDefinitionFile(folder.locate(wanted)); };
  return core::importInputs({{core::fileInput(folder.locate(path))}}, {.root = root}, read).text;
}

std::string startStructure(const std::string& root, const std::string& format) {
  const bool rows = core::FormatChoice().choose(format, "") != nullptr && format != "xml" && format != "json";
  const std::string name =
      root == "type" || root == "format" || root == "namespace" ? core::spellInBackticks(root) : core::spellName(root);
  return std::format("format {}\n\n{}{}", format, name, rows ? " list {\n  row 0..* {\n  }\n}\n" : " {\n}\n");
}

std::string startMap(const Subject& map, const std::string& input, const std::string& output) {
  Sources sources(map);
  return std::format("input  {}\noutput {}\n", sources.referenceTo(input), sources.referenceTo(output));
}

}  // namespace graft::authoring
