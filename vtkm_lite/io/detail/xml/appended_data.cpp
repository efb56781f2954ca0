// The arrays go through a pipeline in chunks. In each round one thread writes the text of the round
// before, while the others encode and compress the next chunks. So the disk is kept busy, and the
// same few buffers serve a file of any size.

#include "vtkm_lite/io/detail/xml/appended_data.hpp"

#include <algorithm>
#include <array>

#include "virtuals/host_loop.hpp"
#include "vtkm_lite/detail/arrays.hpp"
#include "vtkm_lite/io/detail/xml/base64.hpp"
#include "vtkm_lite/io/detail/xml/compression.hpp"

namespace vtkm_lite::detail {
namespace {

constexpr std::size_t kBlockBytes = std::size_t{1} << 16;
constexpr std::size_t kChunkBlocks = 8;
/// Base64 takes three bytes at a time, so a chunk may pass two on to the next.
constexpr std::size_t kMostCarried = 2;
/// An array's header has these, and then the compressed size of each block.
constexpr std::size_t kHeaderCounts = 3;

/// Consecutive blocks of one array.
struct Chunk {
  std::size_t array;
  std::size_t first;
  std::size_t end;
  bool ends_array;
};

/// The buffers of one chunk in each stage.
struct Slot {
  std::vector<char> room;
  Span<char> packed;  ///< In `room`.
  std::array<std::string, 2> texts;
};

class Pipeline {
 public:
  Pipeline(const Device& host, const std::vector<Values>& arrays, const Output& output)
      : host_(host), arrays_(arrays), output_(output) {
    for (const Values& values : arrays) {
      const std::size_t bytes = bytes_of(values).size();
      const std::size_t blocks = divide_up(bytes, kBlockBytes);
      for (std::size_t first = 0; first == 0 || first < blocks; first += kChunkBlocks) {
        const std::size_t end = (std::min)(blocks, first + kChunkBlocks);
        chunks_.push_back({headers_.size(), first, end, end == blocks});
      }
      headers_.push_back({blocks, kBlockBytes, bytes % kBlockBytes});
      headers_.back().resize(kHeaderCounts + blocks);
    }
    slots_.resize((std::min)(chunks_.size(), 2 * static_cast<std::size_t>(host.threads())));
  }

  std::vector<std::size_t> run(std::size_t start) {
    const std::size_t width = slots_.size();
    for (std::size_t round = 0; round * width < chunks_.size() + 2 * width; ++round) {
      const std::size_t first = round * width;
      for_each_task(host_, 1 + width, [&](std::size_t task) {
        if (task == 0) {
          if (round >= 2) write(first - 2 * width, round % 2);
          return;
        }
        const std::size_t chunk = first + task - 1;
        Slot& slot = slots_[task - 1];
        if (round >= 1 && chunk - width < chunks_.size())
          encode_base64({slot.packed.data(), slot.packed.size()}, slot.texts[1 - round % 2]);
        if (chunk < chunks_.size()) compress(chunks_[chunk], slot);
      });
      for (std::size_t i = 0; i < width && first + i < chunks_.size(); ++i)
        carry(chunks_[first + i], slots_[i].packed);
    }
    std::string text;
    for (std::size_t array = 0; array < headers_.size(); ++array) {
      encode_base64(bytes_of(Array<std::uint64_t>(headers_[array])), text);
      output_.replace(start + offsets_[array], text);
    }
    return offsets_;
  }

 private:
  void compress(const Chunk& chunk, Slot& slot) {
    const Values& values = arrays_[chunk.array];
    slot.room.resize(kMostCarried);
    for (std::size_t block = chunk.first; block < chunk.end; ++block) {
      const std::vector<std::uint8_t> packed = deflate_block(
          bytes_of(values).substr(block * kBlockBytes, kBlockBytes), is_floating(values));
      headers_[chunk.array][kHeaderCounts + block] = packed.size();
      slot.room.insert(slot.room.end(), packed.begin(), packed.end());
    }
    slot.packed = {slot.room.data() + kMostCarried, slot.room.size() - kMostCarried};
  }

  /// Moves the ends of the chunks so that only an array's last needs padding.
  void carry(const Chunk& chunk, Span<char>& packed) {
    char* const begin = packed.data() - carried_.size();
    const std::size_t size = carried_.copy(begin, carried_.size()) + packed.size();
    packed = {begin, chunk.ends_array ? size : size - size % 3};
    carried_.assign(begin + packed.size(), size - packed.size());
  }

  void write(std::size_t first, std::size_t side) {
    for (std::size_t i = 0; i < slots_.size() && first + i < chunks_.size(); ++i) {
      const Chunk& chunk = chunks_[first + i];
      if (chunk.first == 0) {
        // The header follows when the sizes of all blocks are known.
        offsets_.push_back(written_);
        append(std::string(4 * divide_up(8 * headers_[chunk.array].size(), 3), ' '));
      }
      append(slots_[i].texts[side]);
    }
  }

  void append(std::string_view text) {
    output_.append(text);
    written_ += text.size();
  }

  const Device& host_;
  const std::vector<Values>& arrays_;
  const Output& output_;
  std::vector<Chunk> chunks_;
  std::vector<std::vector<std::uint64_t>> headers_;
  std::vector<Slot> slots_;
  std::string carried_;
  std::vector<std::size_t> offsets_;
  std::size_t written_ = 0;
};

}  // namespace

std::vector<std::size_t> write_appended(const Device& host, const std::vector<Values>& arrays,
                                        const Output& output, std::size_t start) {
  return Pipeline(host, arrays, output).run(start);
}

}  // namespace vtkm_lite::detail
