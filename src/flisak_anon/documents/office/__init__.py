"""Word, Excel and PowerPoint files (Office Open XML). Start reading at `reader`."""
