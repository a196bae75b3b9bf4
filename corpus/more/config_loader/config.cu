// Reads launch settings from a file, and keeps them in a pool that destroys them by hand.
#include <filesystem>
#include <fstream>
#include <functional>
#include <memory_resource>
#include <optional>
#include <ranges>
#include <regex>
#include <unordered_map>

namespace tune {
namespace detail { using Launch = struct { unsigned grid, block; std::size_t shared; }; }
using detail::Launch;

class Pool {
 public:
  Launch* make(unsigned grid, unsigned block) {
    auto* launch = new (arena_.allocate(sizeof(Launch))) Launch{grid, block, 0};
    undo_.emplace_back([this, launch] { release(launch); });
    return launch;
  }
  ~Pool() { for (auto& undo : undo_ | std::views::reverse) undo(); }
 private:
  void release(Launch* launch) {
    if (auto found = std::ranges::find_if(names_, [&](auto& entry) { return entry.second == launch; }); found != names_.end()) {
      found->second->~Launch();
      names_.erase(found);
    }
  }
  std::pmr::monotonic_buffer_resource arena_;
  std::vector<std::function<void()>> undo_;
  std::unordered_map<std::string, Launch*> names_;
};

std::optional<Launch> load(const std::filesystem::path& path, Pool& pool) {
  std::ifstream in(path);
  const std::regex setting(R"((\w+)\s*=\s*(\d+)x(\d+))");
  std::smatch match;
  for (std::string line; std::getline(in, line);)
    if (std::regex_search(line, match, setting)) return *pool.make(std::stoi(match[2]), std::stoi(match[3]));
  return std::nullopt;
}
}  // namespace tune

__global__ void fill(float* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; }
int main(int, char** argv) {
  tune::Pool pool;
  if (auto launch = tune::load(argv[1], pool)) fill<<<launch->grid, launch->block>>>(nullptr);
}
