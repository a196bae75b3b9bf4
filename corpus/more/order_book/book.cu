// Replays a market feed on the host and prices the resting orders on the device.
#include <concepts>
#include <cstdint>
#include <cstdio>
#include <deque>
#include <map>
#include <optional>
#include <variant>
#include <vector>

namespace market {

using Price = std::int64_t;
using Add = struct {
  std::uint64_t id;
  Price price;
  int size;
};
struct Cancel {
  std::uint64_t id;
};
using Message = std::variant<Add, Cancel>;
static_assert(std::destructible<Add> && std::copyable<Message>, "messages are queued by value");

class Book {
 public:
  void apply(const Message& message) {
    std::visit([this](const auto& m) { handle(m); }, message);
  }
  std::optional<Price> best() const {
    if (levels_.empty()) return std::nullopt;
    return levels_.rbegin()->first;
  }
  std::vector<float> depth() const {
    std::vector<float> sizes;
    for (const auto& [price, size] : levels_) sizes.push_back(float(size));
    return sizes;
  }

 private:
  void handle(const Add& add) {
    levels_[add.price] += add.size;
    resting_[add.id] = {add.price, add.size};
  }
  void handle(const Cancel& cancel) {
    if (auto found = resting_.find(cancel.id); found != resting_.end()) {
      levels_[found->second.first] -= found->second.second;
      resting_.erase(found);
    }
  }
  std::map<Price, int> levels_;
  std::map<std::uint64_t, std::pair<Price, int>> resting_;
};

__global__ void decay(float* sizes, int count, float rate) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) sizes[i] *= __expf(-rate * float(count - i));
}

}  // namespace market

int main() {
  std::deque<market::Message> feed;
  for (std::uint64_t id = 0; id < 1000; ++id) {
    feed.push_back(market::Add{id, market::Price(100 + id % 17), int(id % 5 + 1)});
    if (id % 3 == 0) feed.push_back(market::Cancel{id / 2});
  }
  market::Book book;
  for (; !feed.empty(); feed.pop_front()) book.apply(feed.front());
  const auto depth = book.depth();
  float* sizes;
  cudaMalloc(&sizes, depth.size() * sizeof(float));
  cudaMemcpy(sizes, depth.data(), depth.size() * sizeof(float), cudaMemcpyHostToDevice);
  market::decay<<<1, 64>>>(sizes, int(depth.size()), 0.1f);
  std::printf("best bid %ld\n", long(book.best().value_or(0)));
}
