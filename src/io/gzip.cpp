#include "io/gzip.h"

#define ZLIB_CONST
#include <isa-l/igzip_lib.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <new>
#include <stdexcept>

#include "diagnostics/fail.h"
#include "io/descriptors.h"

namespace graft::core {
namespace {

constexpr int kGzipWindow = MAX_WBITS + 16;
constexpr std::size_t kLargestCall = std::size_t{1} << 30;  // both libraries count in 32 bits
using Block = std::array<char, std::size_t{64} << 10>;

class GzipSource : public Source {
 public:
  GzipSource(std::unique_ptr<Source> source, std::string name) : source_(std::move(source)), name_(std::move(name)) {
    if (inflateInit2(&stream_, kGzipWindow) != Z_OK) throw std::bad_alloc();
  }
  ~GzipSource() override { inflateEnd(&stream_); }

  std::size_t read(char* into, std::size_t size) override {
    size = std::min(size, kLargestCall);
    stream_.next_out = reinterpret_cast<Bytef*>(into);
    stream_.avail_out = size;
    while (size > 0 && stream_.avail_out == size) {
      if (stream_.avail_in == 0 && !refill()) {
        if (!inMember_) break;
        failDataAt({.file = name_}, "the gzip data ends too early", "the file is cut short: copy or download it again");
      }
      // Tape and block devices pad a file with zeros.
      if (!inMember_ && *stream_.next_in == 0) {
        ++stream_.next_in;
        --stream_.avail_in;
      } else {
        inflateSome();
      }
    }
    return size - stream_.avail_out;
  }

 private:
  bool refill() {
    stream_.next_in = reinterpret_cast<const Bytef*>(block_.data());
    stream_.avail_in = source_->read(block_.data(), block_.size());
    return stream_.avail_in > 0;
  }

  void inflateSome() {
    const int status = inflate(&stream_, Z_NO_FLUSH);
    inMember_ = status != Z_STREAM_END;
    if (status == Z_STREAM_END) {
      inflateReset(&stream_);
    } else if (status == Z_MEM_ERROR) {
      throw std::bad_alloc();
    } else if (status != Z_OK) {
      failDataAt({.file = name_},
                 std::string("the gzip data is damaged: ") + (stream_.msg != nullptr ? stream_.msg : zError(status)));
    }
  }

  std::unique_ptr<Source> source_;
  std::string name_;
  z_stream stream_{};
  bool inMember_ = true;
  Block block_;
};

// ISA-L compresses six times as fast as zlib's quick levels, which would hold up every other thread.
class GzipSink : public Sink {
 public:
  explicit GzipSink(Sink& sink) : sink_(sink) {
    isal_deflate_init(&stream_);
    stream_.gzip_flag = IGZIP_GZIP;
    stream_.level = 2;
    stream_.level_buf = workspace_.data();
    stream_.level_buf_size = workspace_.size();
  }

  void write(std::string_view bytes) override {
    for (std::size_t done = 0; done < bytes.size(); done += kLargestCall) {
      const std::string_view part = bytes.substr(done, kLargestCall);
      stream_.next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(part.data()));
      stream_.avail_in = part.size();
      while (stream_.avail_in > 0) compress();
    }
  }
  void finish() override {
    stream_.end_of_stream = 1;
    while (stream_.internal_state.state != ZSTATE_END) compress();
  }

 private:
  void compress() {
    stream_.next_out = reinterpret_cast<std::uint8_t*>(block_.data());
    stream_.avail_out = block_.size();
    if (isal_deflate(&stream_) != COMP_OK) throw std::logic_error("the gzip stream is set up wrongly");
    if (stream_.avail_out < block_.size()) sink_.write({block_.data(), block_.size() - stream_.avail_out});
  }

  Sink& sink_;
  isal_zstream stream_{};  // isal_deflate_init leaves the input unset, and an empty output never sets it
  std::array<std::uint8_t, ISAL_DEF_LVL2_DEFAULT> workspace_{};
  Block block_;
};

}  // namespace

bool hasGzipAt(int file, std::uint64_t offset, std::string_view name) {
  char start[2];
  return startsAsGzip({start, readAtOffset(file, offset, start, sizeof start, name)});
}

std::unique_ptr<Source> gunzip(std::unique_ptr<Source> source, std::string name) {
  return std::make_unique<GzipSource>(std::move(source), std::move(name));
}

std::unique_ptr<Sink> gzipSink(Sink& sink) { return std::make_unique<GzipSink>(sink); }

}  // namespace graft::core
