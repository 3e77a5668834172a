// Prints the Young's modulus of each alloy on the command line.

#include <glassforge/alloy/model.hpp>
#include <iostream>

int main(int argc, char** argv) {
  using namespace glassforge;
  try {
    const auto model = alloy::load_model();
    for (int index = 1; index < argc; ++index) {
      const Composition glass = parse_formula(argv[index]);
      const alloy::Estimate modulus = model->predict(glass)[alloy::Quantity::E];
      std::cout << glass.formula() << ": " << modulus.value << " GPa, from " << modulus.low
                << " to " << modulus.high << '\n';
    }
  } catch (const Error& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
