plimsoll_folder(formats
  PUBLIC plimsoll_cluster
  PRIVATE absl::strings simdjson::simdjson TBB::tbb ZLIB::ZLIB PkgConfig::utf8proc PkgConfig::xxhash
          PkgConfig::yaml ${CSV_LIBRARY})
