plimsoll_folder(base
  PUBLIC absl::flat_hash_map absl::flat_hash_set absl::hash fmt::fmt
  PRIVATE absl::strings absl::time)
