#pragma once

#include "glassforge/md/cuda/list_kernels.hpp"
#include "glassforge/md/cuda/step_kernels.hpp"

namespace glassforge::md::cuda {

template <typename Block>
GLASSFORGE_DEVICE void run_kernel(Kernel kernel, Block& block, const Arrays& arrays) {
  switch (kernel) {
    case Kernel::move:
      return move_atoms(block, arrays);
    case Kernel::count_cells:
      return count_cells(block, arrays);
    case Kernel::offset_cells:
      return offset_cells(block, arrays);
    case Kernel::fill_cells:
      return fill_cells(block, arrays);
    case Kernel::order_cells:
      return order_cells(block, arrays);
    case Kernel::build_lists:
      return build_lists(block, arrays);
    case Kernel::density:
      return sum_densities(block, arrays);
    case Kernel::force:
      return sum_forces(block, arrays);
    case Kernel::conclude:
      return conclude_step(block, arrays);
  }
}

}  // namespace glassforge::md::cuda
