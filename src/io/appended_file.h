// An addition to a file. It waits until the commit, which replaces the file by one that has both.
#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "io/file_changes.h"
#include "io/output_stages.h"
#include "io/output_target.h"
#include "io/spare_copies.h"
#include "io/spool.h"

namespace graft::core {

struct AppendedFile {
  AppendedFile(OutputTarget target, AppendEncoder encoder) : target(std::move(target)), encoder(std::move(encoder)) {}

  // Prepares the replacement. The folder must be locked until the changes are kept or undone. `spares` may be null.
  void offer(FileChanges& changes, SpareCopies* spares) const;

  OutputTarget target;
  AppendEncoder encoder;
  Spool bytes;
};

// Waits for other runs' appends. The lock is on the folder, since the file may be missing or about to be replaced.
std::vector<Descriptor> lockFolders(const std::set<std::string>& folders);

}  // namespace graft::core
