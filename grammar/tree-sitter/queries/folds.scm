[(block) (table) (list) (arguments)] @fold
