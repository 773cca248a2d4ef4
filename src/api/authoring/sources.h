// The definitions that a Subject stands for. Inside, every file goes by its absolute path.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "graft/authoring.h"
#include "maps/program.h"

namespace graft::authoring {

using core::Element;
using core::Expr;
using core::Span;
using core::Statement;

class Sources {
 public:
  explicit Sources(const Subject& subject);
  Sources(const Sources&) = delete;
  Sources& operator=(const Sources&) = delete;

  // Reads drafts, and files in the folder. To it there is no file outside.
  core::DefinitionReader reader();
  const Folder& folder() const { return folder_; }
  const std::string& path() const { return path_; }
  core::Library& library() { return library_; }

  // The subject's own text. Throws if there is none.
  std::shared_ptr<const core::SourceText> own();
  // Another text in the subject's place.
  std::shared_ptr<const core::SourceText> standIn(std::string text) const;
  // Throws its mistakes.
  std::shared_ptr<const core::Structure> structure(const std::string& path);
  // The last few programs are kept, since one edit is followed by several questions about the same texts.
  std::shared_ptr<const core::Program> check(std::shared_ptr<const core::SourceText> map, core::Mistakes& mistakes);

  // How the subject names that structure file: by its name if that finds it, else by its path.
  std::string referenceTo(const std::string& structure);
  // The path of `file` from the subject's folder.
  std::string pathTo(const std::string& file) const;
  // With its files named as the user knows them.
  Diagnostic shown(Diagnostic diagnostic) const;

 private:
  std::optional<std::string> read(const std::string& path);

  const Folder& folder_;
  const std::map<std::string, std::string>& drafts_;
  std::string path_;
  std::map<std::string, std::optional<std::string>> read_;  // what the reader has given, but for the subject
  std::vector<std::string> outside_;                        // the paths that the reader has refused
  core::Library library_;
};

// The diagnostic, with the message that `what` leads out of the folder.
Diagnostic leadsOutside(Diagnostic diagnostic, const std::string& what);

std::string stemOf(const std::string& path);

// Throws the first of `after` that is not among `before`, wherever in the text they are.
void refuseNewMistakes(const core::Mistakes& before, const core::Mistakes& after);

}  // namespace graft::authoring
