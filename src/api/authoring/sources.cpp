#include "api/authoring/sources.h"

#include <algorithm>
#include <filesystem>
#include <format>
#include <mutex>

#include "diagnostics/fail.h"
#include "syntax/printing.h"

namespace graft::authoring {
namespace {

struct Checked {
  std::shared_ptr<const core::Program> program;
  core::Mistakes mistakes;
  std::map<std::string, std::optional<std::string>> files;  // that it depends on, also by their absence
  core::Library library = core::Library();
};

class RecentChecks {
 public:
  std::vector<std::shared_ptr<const Checked>> all() {
    const std::lock_guard lock(mutex_);
    return checks_;
  }

  void add(Checked checked) {
    const std::lock_guard lock(mutex_);
    checks_.insert(checks_.begin(), std::make_shared<const Checked>(std::move(checked)));
    checks_.resize(std::min(checks_.size(), kKept));
  }

 private:
  static constexpr std::size_t kKept = 4;

  std::mutex mutex_;
  std::vector<std::shared_ptr<const Checked>> checks_;
};

RecentChecks recentChecks;

}  // namespace

Sources::Sources(const Subject& subject)
    : folder_(subject.folder), drafts_(subject.drafts), path_(folder_.locate(subject.path)), library_(reader()) {}

std::optional<std::string> Sources::read(const std::string& path) {
  // The search for a name goes on above the folder, so this is no error yet.
  if (!folder_.holds(path)) {
    outside_.push_back(path);
    return std::nullopt;
  }
  const auto draft = drafts_.find(folder_.shorten(path));
  return draft == drafts_.end() ? core::readDefinitionFile(folder_.locate(path)) : draft->second;
}

core::DefinitionReader Sources::reader() {
  return [this](const std::string& path) { return path == path_ ? read(path) : read_[path] = read(path); };
}

std::shared_ptr<const core::SourceText> Sources::own() {
  std::shared_ptr<const core::SourceText> source = library_.source(path_);
  if (source == nullptr) core::failUsage(std::format("there is no file {}", folder_.shorten(path_)));
  return source;
}

std::shared_ptr<const core::SourceText> Sources::standIn(std::string text) const {
  return std::make_shared<const core::SourceText>(core::SourceText{path_, std::move(text)});
}

std::shared_ptr<const core::Structure> Sources::structure(const std::string& path) {
  const std::shared_ptr<const core::SourceText> source = library_.source(folder_.locate(path));
  if (source == nullptr) core::failUsage(std::format("there is no file {}", folder_.shorten(path)));
  core::Mistakes mistakes;
  std::shared_ptr<const core::Structure> structure = library_.structure(source, mistakes);
  mistakes.raise();
  return structure;
}

std::shared_ptr<const core::Program> Sources::check(std::shared_ptr<const core::SourceText> map,
                                                    core::Mistakes& mistakes) {
  const auto unchanged = [&](const auto& file) { return read(file.first) == file.second; };
  std::vector<std::shared_ptr<const Checked>> recent = recentChecks.all();
  std::ranges::stable_partition(recent,
                                [&](const auto& known) { return known->program->syntax.source->text == map->text; });
  for (const std::shared_ptr<const Checked>& known : recent) {
    const core::SourceText& source = *known->program->syntax.source;
    if (source.name != map->name || !std::all_of(known->files.begin(), known->files.end(), unchanged)) continue;
    if (source.text == map->text) {
      mistakes = known->mistakes;
      return known->program;
    }
    library_.adopt(known->library);
    read_.insert(known->files.begin(), known->files.end());
    break;
  }
  std::shared_ptr<const core::Program> program =
      core::checkMap(std::move(map), library_, core::Registry::builtIn(), mistakes);
  Checked checked{program, mistakes, read_};
  checked.library.adopt(library_);
  recentChecks.add(std::move(checked));
  return program;
}

std::string Sources::referenceTo(const std::string& structure) {
  const core::SourceText naming{path_, ""};
  core::Mistakes notFound;
  const auto found = library_.find({.word = {stemOf(structure), {&naming}}}, "structure", notFound);
  const bool byName = found != nullptr && found->name == folder_.locate(structure);
  return byName ? core::spellName(stemOf(structure)) : core::spellText(pathTo(structure));
}

std::string Sources::pathTo(const std::string& file) const {
  const std::filesystem::path located = folder_.locate(file);
  return located.lexically_relative(std::filesystem::path(path_).parent_path()).string();
}

Diagnostic Sources::shown(Diagnostic diagnostic) const {
  diagnostic.place.file = folder_.shorten(diagnostic.place.file);
  for (const std::string& path : outside_) {
    if (diagnostic.message.ends_with(core::quotedText(path))) return leadsOutside(std::move(diagnostic), "this path");
  }
  const std::string prefix = folder_.root() + '/';
  for (std::string* text : {&diagnostic.message, &diagnostic.hint}) {
    for (std::size_t at = text->find(prefix); at != std::string::npos; at = text->find(prefix, at)) {
      text->erase(at, prefix.size());
    }
  }
  return diagnostic;
}

Diagnostic leadsOutside(Diagnostic diagnostic, const std::string& what) {
  diagnostic.message = what + " leads outside the folder that is being edited";
  diagnostic.hint = "move the file into it, or edit a folder that holds both";
  return diagnostic;
}

std::string stemOf(const std::string& path) { return std::filesystem::path(path).stem().string(); }

void refuseNewMistakes(const core::Mistakes& before, const core::Mistakes& after) {
  std::vector<Diagnostic> known = before.sorted();
  for (const Diagnostic& mistake : after.sorted()) {
    const auto same = [&](const Diagnostic& other) { return other.message == mistake.message; };
    const auto found = std::ranges::find_if(known, same);
    if (found == known.end()) core::failUsage(mistake.message, mistake.hint);
    known.erase(found);
  }
}

}  // namespace graft::authoring
