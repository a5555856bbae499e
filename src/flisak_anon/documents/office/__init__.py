"""Word, Excel and PowerPoint files (Office Open XML). `reader` tells the order of the work."""
