plimsoll_folder(processors PUBLIC plimsoll_predicates PRIVATE simdjson::simdjson)
