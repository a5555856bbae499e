"""PDF: every page is rendered, read, painted over and written into a new file.

`reader` tells the whole story. `pages`, `glyphs`, `drawings`, `content` and `edits` call PDFium,
and run only in the process that `worker` starts.
"""
