"""Generated graphs with made-up names, whose texts can be read back exactly."""
