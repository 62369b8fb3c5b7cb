RANKERS = {"posterior": None}
