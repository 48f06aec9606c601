# What the build and the tests need, from conda-forge. The scripts use it where there is no apt-get.
name: plimsoll
channels: [conda-forge, nodefaults]
dependencies:
- ccache=4.14
- cli11=2.7.2
- cmake=4.4.4
- coin-or-cbc=2.10.13
- coreutils=9
- cxx-compiler=2.0.0
- eigen=5.0.1
- fmt=12.2.0
- libabseil=20260526.0
- libboost-devel=1.90.0
- libiconv=1.18
- libprotobuf=7.35.1
- libutf8proc=2.11.3
- mimalloc=3.4.1
- msgpack-cxx=7.0.0
- ninja=1.13.2
- pkg-config=0.29.2
- re2=2025.11.05
- sed=4
- simdjson=4.6.11
- tbb-devel=2023.1.0
- xxhash=0.8.3
- yaml=0.2.5
- zlib=1.3.2
# For the tests.
- benchmark=1.9.5
- gmock=1.17.0
- jq=1
- python=3.13
- rapidcheck=2023.4.13
