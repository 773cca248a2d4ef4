// Where a run's files go. A job puts its own store in place of the plain one, to gather and record them.
#pragma once

#include <memory>
#include <string>

#include "formats/writing.h"
#include "io/output_files.h"

namespace graft::core {

// The sinks belong to the store, and are as those of OutputFiles.
class FileStore {
 public:
  virtual ~FileStore() = default;
  virtual Sink& create(const std::string& path) = 0;
  virtual Sink& createInSeries(const std::string& path) = 0;
  // It takes the bytes of the plan's writer, not yet encoded.
  virtual Sink& append(const std::string& path, std::shared_ptr<const WritePlan> plan) = 0;
};

// The stage that fits the plan's bytes to what the file holds already, or null if they need none.
inline std::unique_ptr<Sink> encodeForAppend(const WritePlan& plan, Input* existing, Sink& file) {
  return existing == nullptr ? plan.encode(file) : plan.encodeAfter(*existing, file);
}

class DiskStore : public FileStore {
 public:
  Sink& create(const std::string& path) override { return files_.create(path); }
  Sink& createInSeries(const std::string& path) override { return files_.createInSeries(path); }
  Sink& append(const std::string& path, std::shared_ptr<const WritePlan> plan) override {
    return files_.append(path, [plan](Input* existing, Sink& file) { return encodeForAppend(*plan, existing, file); });
  }
  void commit() { files_.commit(); }

 private:
  OutputFiles files_;
};

}  // namespace graft::core
