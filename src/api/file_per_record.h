// A file for each occurrence of a branch. To the runtime it is one document like any other: the writers put each
// occurrence's document, a marker and its path in their bytes, and a sink takes those apart again.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "api/name_pattern.h"
#include "formats/format.h"
#include "io/spool.h"

namespace graft::core {

// A plan for the output root cut down to `branch`, which repeats.
class FilePerRecordPlan : public WritePlan {
 public:
  // Gets each document's path, and its bytes as documentPlan's writer made them.
  using Receiver = std::function<void(const std::string& path, const Spool& bytes)>;

  FilePerRecordPlan(const Format& format, const Element& branch, NamePattern pattern);

  std::unique_ptr<Writer> writer() const override;
  ChildOrder childOrder() const override { return documentPlan_->childOrder(); }
  bool fragmentsNeedPosition() const override { return documentPlan_->fragmentsNeedPosition(); }

  const WritePlan& documentPlan() const { return *documentPlan_; }
  // The sink for the writers' bytes.
  std::unique_ptr<Sink> separate(Receiver receiver) const;

 private:
  class DocumentWriter;

  Element root_;  // the branch, as a document's root
  NamePattern pattern_;
  std::string marker_;  // random, so that no data can imitate it
  std::unique_ptr<WritePlan> documentPlan_;
};

}  // namespace graft::core
