
#include <algorithm>
#include <filesystem>
#include <format>
#include <mutex>

#include "api/authoring/sources.h"
#include "api/definition_files.h"
#include "api/format_choice.h"
#include "diagnostics/fail.h"
#include "io/output_files.h"
#include "structures/library.h"

namespace graft::authoring {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostEntries = 20'000;

std::optional<FileKind> kindOf(std::string_view path) {
  if (path.ends_with(".structure")) return FileKind::Structure;
  if (path.ends_with(".map")) return FileKind::Map;
  if (path.ends_with(".job")) return FileKind::Job;
  const auto has = [path](std::string_view extension) { return core::hasExtension(path, extension); };
  if (has(".xsd") || has(".schema.json")) return FileKind::Schema;
  const bool readable = !core::formatOfExtension(path).empty() && !has(".xls");
  if (readable || has(".gpx") || has(".osm") || has(".rss") || has(".atom")) return FileKind::Sample;
  return std::nullopt;
}

void requireDefinition(const std::string& path) {
  if (!core::isDefinitionName(path))
    core::failUsage(std::format("{} is not a structure, map or job", core::quotedText(path)));
}

// Makes a check and the write that depends on it one step, among this process's threads.
std::mutex writing;

}  // namespace

Folder::Folder(const std::string& path) {
  std::error_code error;
  root_ = fs::canonical(path, error).string();
  if (error || !fs::is_directory(root_, error))
    core::failFile(path, "open the folder", error ? error.value() : ENOTDIR);
}

bool Folder::holds(const std::string& path) const {
  if (path.contains('\0')) return false;
  std::error_code error;
  const fs::path root = root_;
  const fs::path real = fs::weakly_canonical((root / path).lexically_normal(), error);
  if (error || std::ranges::mismatch(root, real).in1 != root.end()) return false;
  // A link that is still in the path leads nowhere yet, and a write would follow it.
  for (fs::path part = real; part != root && part.has_relative_path(); part = part.parent_path()) {
    if (fs::is_symlink(part, error)) return false;
  }
  return true;
}

std::string Folder::locate(const std::string& path) const {
  if (!holds(path)) throw Error(Fault::Definition, leadsOutside({}, core::quotedText(shorten(path))));
  return (fs::path(root_) / path).lexically_normal().string();
}

std::string Folder::shorten(const std::string& path) const {
  return fs::path(path).is_absolute() ? fs::path(path).lexically_relative(root_).string() : path;
}

std::vector<FileEntry> Folder::list() const {
  std::vector<FileEntry> files;
  std::vector<fs::path> folders = {root_};
  std::size_t seen = 0;
  std::error_code error;
  // Level by level, so that what is left out of a vast folder is the deepest.
  for (std::size_t i = 0; i < folders.size() && seen < kMostEntries; ++i) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folders[i], error)) {
      const std::string name = entry.path().filename().string();
      if (++seen > kMostEntries) break;
      if (name.starts_with('.') || name == "node_modules") continue;
      const bool link = entry.is_symlink(error);
      if (!link && entry.is_directory(error)) folders.push_back(entry.path());
      const std::optional<FileKind> kind = kindOf(name);
      if (!kind || !entry.is_regular_file(error) || (link && !holds(entry.path().string()))) continue;
      const std::uint64_t size = entry.file_size(error);
      const auto changed = entry.last_write_time(error).time_since_epoch().count();
      files.push_back({shorten(entry.path().string()), *kind, size, std::format("{}/{}", size, changed)});
    }
  }
  std::ranges::sort(files, [](const FileEntry& a, const FileEntry& b) { return a.path < b.path; });
  return files;
}

std::optional<std::string> Folder::read(const std::string& path) const {
  const std::string located = locate(path);
  requireDefinition(path);
  return core::readDefinitionFile(located);
}

bool Folder::save(const std::string& path, std::string_view text, const std::optional<std::string>& expected) const {
  requireDefinition(path);
  core::OutputFiles files;
  files.create(locate(path)).write(text);
  const std::lock_guard<std::mutex> lock(writing);
  if (read(path) != expected) return false;
  files.commit();
  return true;
}

bool Folder::store(const std::string& path, bool replace, const std::function<void(const Write&)>& produce) const {
  const std::string located = locate(path);
  // Under a name that ends in .gz, the bytes would be compressed a second time.
  if (!kindOf(path) || core::isDefinitionName(path) || core::endsIgnoringCase(path, ".gz")) {
    core::failUsage(
        std::format("{} is not a kind of file that can be dropped here", core::quotedText(path)),
        "drop an .xml, .json, .jsonl, .csv, .tsv or .xlsx sample, an .xsd or a .schema.json; copy any other "
        "into the folder");
  }
  core::OutputFiles files;
  core::Sink& sink = files.create(located);
  produce([&](std::string_view bytes) { sink.write(bytes); });
  const std::lock_guard<std::mutex> lock(writing);
  std::error_code ignored;
  if (!replace && fs::exists(located, ignored)) return false;
  files.commit();
  return true;
}

}  // namespace graft::authoring
