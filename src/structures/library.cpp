#include "structures/library.h"

#include <array>
#include <cerrno>
#include <filesystem>
#include <format>
#include <fstream>

#include "diagnostics/fail.h"
#include "diagnostics/limits.h"
#include "structures/builder.h"

namespace graft::core {
namespace {

namespace fs = std::filesystem;

std::string normal(const fs::path& path) { return path.lexically_normal().generic_string(); }

// Where NAME.kind may be, nearest first.
std::vector<std::string> placesFor(const std::string& namingFile, const std::string& name, std::string_view kind) {
  const std::string file = std::format("{}.{}", name, kind);
  const std::string subfolder = std::format("{}s", kind);
  std::vector<std::string> places = {pathFrom(namingFile, file)};
  fs::path folder = fs::path(namingFile).parent_path();
  std::error_code ignored;
  const fs::path above = fs::absolute(folder / ".", ignored).lexically_normal();
  for (const fs::path& level : above) {
    if (level.empty()) continue;
    places.push_back(normal(folder / subfolder / file));
    folder /= "..";
  }
  return places;
}

}  // namespace

std::optional<std::string> readDefinitionFile(const std::string& path) {
  std::error_code ignored;
  if (!fs::exists(path, ignored) || fs::is_directory(path, ignored)) return std::nullopt;
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::array<char, 16384> block{};
  while (file && text.size() <= limits::kDefinitionBytes) {
    file.read(block.data(), block.size());
    text.append(block.data(), file.gcount());
  }
  if (text.size() > limits::kDefinitionBytes) {
    failUsage(std::format("{} is larger than a definition may be ({} MB)", path, limits::kDefinitionBytes >> 20),
              "is it a data file?");
  }
  if (!file.eof()) failUsage(std::format("cannot read {}: {}", path, std::generic_category().message(errno)));
  return text;
}

std::string pathFrom(const std::string& file, const std::string& path) {
  return normal(fs::path(file).parent_path() / path);
}

std::shared_ptr<const SourceText> Library::source(const std::string& path) {
  std::string name = normal(path);
  if (const auto known = sources_.find(name); known != sources_.end()) return known->second;
  std::optional<std::string> text = reader_(name);
  if (!text) return nullptr;
  auto source = std::make_shared<const SourceText>(SourceText{name, std::move(*text)});
  sources_.emplace(std::move(name), source);
  return source;
}

std::shared_ptr<const SourceText> Library::find(const Reference& reference, std::string_view kind, Mistakes& mistakes) {
  const Word& name = reference.word;
  const std::string namingFile = name.span.source == nullptr ? std::string() : name.span.source->name;
  if (reference.isPath) {
    const std::string path = pathFrom(namingFile, name.text);
    std::shared_ptr<const SourceText> found = source(path);
    if (found == nullptr) {
      mistakes.add(name.span, std::format("there is no file {}", quotedText(path)),
                   "a path in quotes starts at the folder of this file, and has its extension");
    }
    return found;
  }
  for (const std::string& place : placesFor(namingFile, name.text, kind)) {
    if (std::shared_ptr<const SourceText> found = source(place)) return found;
  }
  const bool hasExtension = name.text.ends_with(std::format(".{}", kind));
  mistakes.add(name.span, std::format("there is no {} `{}`", kind, name.text),
               hasExtension ? "leave out the extension, or put the file's path in quotes"
                            : std::format("{0}.{1} is neither beside this file nor in a folder {1}s/ here or above",
                                          name.text, kind));
  return nullptr;
}

void Library::adopt(const Library& other) {
  sources_.insert(other.sources_.begin(), other.sources_.end());
  structures_.insert(other.structures_.begin(), other.structures_.end());
}

bool Library::isLoading(const std::shared_ptr<const SourceText>& source) const {
  const auto found = structures_.find(source);
  return found != structures_.end() && found->second.loading;
}

std::shared_ptr<const Structure> Library::structure(const std::shared_ptr<const SourceText>& source,
                                                    Mistakes& mistakes) {
  const auto [entry, isNew] = structures_.try_emplace(source);
  Loaded& loaded = entry->second;
  if (isNew) {
    try {
      loaded.structure = buildStructure(source, *this, loaded.mistakes);
    } catch (...) {
      structures_.erase(entry);
      throw;
    }
    loaded.loading = false;
  }
  for (Diagnostic& mistake : loaded.mistakes.sorted()) mistakes.add(std::move(mistake));
  return loaded.structure;
}

}  // namespace graft::core
