// The sinks behind the outputs of one run.
#pragma once

#include <forward_list>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "api/file_per_record.h"
#include "api/file_store.h"
#include "graft/graft.h"

namespace graft::core {

// The outputs and the store outlive it. In order: open, write, finish, commit the store, publish.
class OutputSinks {
 public:
  explicit OutputSinks(FileStore& store) : store_(store) {}
  OutputSinks(const OutputSinks&) = delete;
  OutputSinks& operator=(const OutputSinks&) = delete;
  ~OutputSinks();

  // For bytes that are written as they are.
  Sink& open(const Output& output);
  // For the bytes of the plan's writers.
  Sink& open(const Output& output, const std::shared_ptr<const WritePlan>& plan);
  Sink& openSeries(const std::shared_ptr<const FilePerRecordPlan>& plan);

  // Sends on what the sinks still hold. They cannot be written to afterwards.
  void finish();
  // Hands over the outputs that go to memory.
  void publish();

 private:
  Sink& keep(std::unique_ptr<Sink> sink);

  FileStore& store_;
  std::vector<std::unique_ptr<Sink>> sinks_;  // each may write to an earlier one
  std::forward_list<std::pair<std::string*, std::string>> texts_;
};

}  // namespace graft::core
