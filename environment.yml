# For machines without root: `conda env create -f environment.yml`, activate it, then ./run.sh.
name: glassforge
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake>=3.25
  - ninja
  - cli11
  - eigen>=3.4,<4
  - fmt
  - libcurl
  - libhwy
  - libzip
  - nlohmann_json
  - openssl
  - plotly
  - pugixml
  - python>=3.10
  - tomlplusplus
  - voro
  - zlib
  # For ./test.sh
  - gmock
  - gtest
  - pip
  - rapidcheck
