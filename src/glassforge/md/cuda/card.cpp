#include "glassforge/md/cuda/card.hpp"

#ifdef GLASSFORGE_WITH_CUDA

#include <cuda_runtime_api.h>

namespace glassforge::md::cuda {
namespace {

std::string cuda_version(int number) {
  return fmt::format("{}.{}", number / 1000, number % 1000 / 10);
}

/// Why no card can be opened.
std::string describe_absence(cudaError_t status) {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) return "this machine has no NVIDIA driver";
  if (status == cudaErrorInsufficientDriver) {
    return fmt::format(
        "the NVIDIA driver serves CUDA {}, and this glassforge was built with CUDA {}",
        cuda_version(driver), cuda_version(CUDART_VERSION));
  }
  if (status == cudaErrorNoDevice) {
    return "no NVIDIA card was found (see nvidia-smi and CUDA_VISIBLE_DEVICES)";
  }
  return fmt::format("the card cannot be used ({})", cudaGetErrorString(status));
}

[[noreturn]] void refuse_card(const std::string& cause) {
  refuse("--device cuda: {}; put that right, or use --device cpu", cause);
}

/// All work goes to device 0 and the default stream.
class CudaCard final : public Card {
 public:
  CudaCard() {
    cudaDeviceProp properties{};
    cudaError_t status = cudaSetDevice(0);
    if (status == cudaSuccess) status = cudaGetDeviceProperties(&properties, 0);
    if (status != cudaSuccess) refuse_card(describe_absence(status));
    name_ = properties.name;

    cudaFuncAttributes attributes{};
    status = cudaFuncGetAttributes(&attributes, entries_.front());
    if (status != cudaSuccess) {
      refuse_card(
          fmt::format("the kernels do not load on {} ({}), which takes a build with CUDAARCHS={}{}",
                      name_, cudaGetErrorString(status), properties.major, properties.minor));
    }
  }

  std::string name() const override { return name_; }

  std::size_t free_bytes() const override {
    std::size_t free = 0, total = 0;
    check(cudaMemGetInfo(&free, &total));
    return free;
  }

  void* allocate(std::size_t bytes) override {
    void* memory = nullptr;
    const cudaError_t status = cudaMalloc(&memory, bytes);
    if (status == cudaErrorMemoryAllocation) return nullptr;
    check(status);
    return memory;
  }

  void release(void* memory) noexcept override { cudaFree(memory); }

  void clear(void* memory, std::size_t bytes) override { check(cudaMemset(memory, 0, bytes)); }

  void upload(void* to, const void* from, std::size_t bytes) override {
    check(cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice));
  }

  void download(void* to, const void* from, std::size_t bytes) override {
    check(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost));
  }

  void launch(const Launch& launch, const Arrays& arrays) override {
    void* arguments[] = {const_cast<Arrays*>(&arrays)};
    check(cudaLaunchKernel(entries_[static_cast<std::size_t>(launch.kernel)], dim3(launch.blocks),
                           dim3(kBlockThreads), arguments, launch.shared_bytes, nullptr));
  }

 private:
  void check(cudaError_t status) const {
    if (status != cudaSuccess) fail("{} failed: {}", name_, cudaGetErrorString(status));
  }

  KernelEntries entries_ = kernel_entries();
  std::string name_;
};

}  // namespace

std::unique_ptr<Card> open_card() { return std::make_unique<CudaCard>(); }

}  // namespace glassforge::md::cuda

#else

std::unique_ptr<glassforge::md::cuda::Card> glassforge::md::cuda::open_card() {
  refuse(
      "--device cuda: this glassforge was built without CUDA; put nvcc 12 or later on PATH and "
      "build it again (docs/gpu.md), or use --device cpu");
}

#endif
