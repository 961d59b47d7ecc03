; inherits: ppart
