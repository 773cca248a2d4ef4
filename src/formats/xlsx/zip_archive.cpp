#include "formats/xlsx/zip_archive.h"

#include <zip.h>

#include <exception>

#include "diagnostics/fail.h"
#include "diagnostics/limits.h"
#include "io/decoding.h"

namespace graft::core {

// libzip's view of the input. An exception must not pass through C, so it waits here.
struct ZipArchive::Stored {
  std::shared_ptr<const Seekable> bytes;
  std::uint64_t position = 0;
  zip_error_t error{};
  std::exception_ptr failure;

  static zip_int64_t serve(void* self, void* data, zip_uint64_t size, zip_source_cmd_t command) {
    Stored& stored = *static_cast<Stored*>(self);
    switch (command) {
      case ZIP_SOURCE_READ:
        return stored.read(static_cast<char*>(data), size);
      case ZIP_SOURCE_SEEK: {
        const zip_int64_t to =
            zip_source_seek_compute_offset(stored.position, stored.bytes->size(), data, size, &stored.error);
        if (to >= 0) stored.position = to;
        return to < 0 ? -1 : 0;
      }
      case ZIP_SOURCE_TELL:
        return stored.position;
      case ZIP_SOURCE_STAT: {
        auto* const stat = static_cast<zip_stat_t*>(data);
        zip_stat_init(stat);
        stat->size = stored.bytes->size();
        stat->valid = ZIP_STAT_SIZE;
        return sizeof(zip_stat_t);
      }
      case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&stored.error, data, size);
      case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_SEEKABLE;
      default:
        return 0;
    }
  }

  zip_int64_t read(char* into, std::size_t size) {
    try {
      const std::size_t count = position < bytes->size() ? bytes->readAt(position, into, size) : 0;
      position += count;
      return count;
    } catch (...) {
      failure = std::current_exception();
      zip_error_set(&error, ZIP_ER_READ, 0);
      return -1;
    }
  }
};

namespace {

class PartSource final : public Source {
 public:
  PartSource(const ZipArchive& archive, std::string part, zip_file_t* file, std::uint64_t size)
      : archive_(archive), part_(std::move(part)), file_(file, zip_fclose), left_(size) {}

  std::size_t read(char* into, std::size_t size) override {
    const zip_int64_t count = zip_fread(file_.get(), into, size);
    if (count < 0) archive_.failDamaged(part_, zip_file_strerror(file_.get()));
    if (static_cast<std::uint64_t>(count) > left_) archive_.failDamaged(part_, "it is longer than the archive says");
    left_ -= count;
    return count;
  }

 private:
  const ZipArchive& archive_;
  std::string part_;
  std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file_;
  std::uint64_t left_;
};

// An old workbook and an encrypted one are both compound files, whose directory names its streams in UTF-16.
bool hasEncryptedPackage(const Seekable& bytes) {
  std::string name;
  for (const char letter : std::string_view("EncryptedPackage")) name.append({letter, '\0'});
  std::string block(1 << 20, '\0');
  for (std::uint64_t at = 0; at < bytes.size(); at += block.size()) {
    const std::size_t count = bytes.readAt(at, block.data(), block.size());
    if (std::string_view(block.data(), count).contains(name)) return true;
  }
  return false;
}

[[noreturn]] void failNotZip(const std::string& file, const Seekable& bytes, const std::string& why) {
  char first[4] = {};
  const std::string_view start(first, bytes.size() == 0 ? 0 : bytes.readAt(0, first, sizeof first));
  if (start == "\xD0\xCF\x11\xE0") {
    if (hasEncryptedPackage(bytes)) {
      failDataAt({file}, "the workbook is encrypted", "open it in Excel, remove its password and save it again");
    }
    failDataAt({file}, "this is an .xls workbook, in the format of Excel 97-2003", "save it as .xlsx");
  }
  if (start.starts_with("PK")) failDataAt({file}, "the workbook is damaged or cut short: " + why);
  failDataAt({file}, start.empty() ? "the file is empty, and so no xlsx workbook" : "this is not an xlsx workbook",
             "if it is text under another name, say --from csv or --from xml");
}

}  // namespace

ZipArchive::ZipArchive(Input& input) : file_(input.name()), stored_(std::make_unique<Stored>()) {
  stored_->bytes = input.seekable();
  zip_error_t error;
  zip_error_init(&error);
  zip_source_t* const source = zip_source_function_create(Stored::serve, stored_.get(), &error);
  if (source != nullptr && stored_->bytes->size() != 0) archive_ = zip_open_from_source(source, ZIP_RDONLY, &error);
  const std::string why = zip_error_strerror(&error);
  zip_error_fini(&error);
  if (archive_ != nullptr) return;
  zip_source_free(source);
  if (stored_->failure) std::rethrow_exception(stored_->failure);
  failNotZip(file_, *stored_->bytes, why);
}

ZipArchive::~ZipArchive() { zip_discard(archive_); }

bool ZipArchive::has(const std::string& part) const {
  return zip_name_locate(archive_, part.c_str(), ZIP_FL_NOCASE) >= 0;
}

std::unique_ptr<Source> ZipArchive::open(const std::string& part) const {
  zip_stat_t stat;
  if (zip_stat(archive_, part.c_str(), ZIP_FL_NOCASE, &stat) != 0) failDamaged(part, "it is missing");
  const std::uint64_t storedSize = std::min<std::uint64_t>(stat.comp_size, stored_->bytes->size());
  if (stat.size > limits::kInflationFloor && stat.size / limits::kInflation > storedSize) {
    failDataAt({file_}, "the workbook's part " + quotedText(part) + " would inflate to more than " +
                            std::to_string(limits::kInflation) + " times its size");
  }
  zip_file_t* const file = zip_fopen_index(archive_, stat.index, 0);
  if (file == nullptr) failDamaged(part, zip_strerror(archive_));
  return decodeText(std::make_unique<PartSource>(*this, part, file, stat.size), {});
}

void ZipArchive::failDamaged(const std::string& part, const std::string& why) const {
  if (stored_->failure) std::rethrow_exception(stored_->failure);
  failDataAt({file_}, "the workbook is damaged: cannot read its part " + quotedText(part) + ": " + why,
             "open it in Excel and save it again");
}

}  // namespace graft::core
